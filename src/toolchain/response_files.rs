//! Files that hold more of a command's arguments: `@FILE`, and nvcc's `--options-file`.

use std::collections::VecDeque;
use std::path::Path;

use super::nvcc::split_words;
use crate::error::{Error, Result};
use crate::load::config::read_text;

/// They may name one another, but not for ever.
const MOST_FILES: usize = 256;

/// Gives the arguments in each file that it is asked for. `folder` is where the command runs.
pub fn reader(folder: &Path) -> impl FnMut(&str) -> Result<Vec<String>> {
    let mut files_read = 0;
    move |name| {
        files_read += 1;
        if files_read > MOST_FILES {
            return Err(Error::at(name, "option files name one another without end"));
        }
        read_text(&folder.join(name)).map(|text| split_words(&text))
    }
}

/// Replaces each `@FILE` by its arguments. As with gcc, the word stays where there is no such file.
pub fn expand(words: &[String], folder: &Path) -> Result<Vec<String>> {
    let (mut read, mut expanded) = (reader(folder), Vec::new());
    let mut rest: VecDeque<_> = words.iter().cloned().collect();
    while let Some(word) = rest.pop_front() {
        match word.strip_prefix('@').filter(|name| folder.join(name).is_file()) {
            Some(name) => read(name)?.into_iter().rev().for_each(|word| rest.push_front(word)),
            None => expanded.push(word),
        }
    }
    Ok(expanded)
}
