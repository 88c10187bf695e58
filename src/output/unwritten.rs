//! Translations that write no tree.

use crate::error::Result;
use crate::load::{Inputs, Observer, Survey, Translated, Translator};
use crate::report::{Contribution, Summary, Tally};

/// Translates a tree for its summary. Also returns what `each` makes of every source, in order.
pub fn summarise<T: Send>(
    translator: &Translator,
    inputs: &Inputs,
    observer: &dyn Observer,
    each: impl Fn(&Translated<'_>) -> T + Sync,
) -> Result<(Summary, Vec<T>)> {
    let (mut tally, mut results) = (Tally::default(), Vec::new());
    Survey::new(translator, inputs, observer)?.translate(
        |_, translated| Ok((translated.as_ref().map(Contribution::new), translated.as_ref().map(&each))),
        |_, (entry, result)| {
            tally.add(entry);
            results.extend(result);
            Ok(())
        },
    )?;
    Ok((tally.finish(translator.engine()?), results))
}
