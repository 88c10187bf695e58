//! `hipify-rs FILE --stdout`: one file, with the compatibility code that it needs.

use std::io;
use std::path::Path;

use super::Exit;
use crate::error::{Error, Result};
use crate::fs::{read_opened_source, read_source};
use crate::load::config::Config;
use crate::load::{Loose, loose_root, translate_loose};
use crate::report::findings::{Choices, Stream};
use crate::report::{Contribution, Tally, terminal};

pub const STANDARD_INPUT: &str = "-";

/// `stdin_name` is the name that standard input is taken to have.
pub fn run(mut config: Config, stdin_name: &Path, choices: &Choices) -> Result<Exit> {
    config.self_contained = Some(true);
    let [path] = &config.paths[..] else {
        return Err(
            Error::new("standard output takes one file").help("translate several to a folder, with -o")
        );
    };
    if path.is_dir() {
        return Err(
            Error::at(path, "it is a folder, and --stdout takes one file").help("translate a folder with -o")
        );
    }
    let (path, bytes) = if path.as_os_str() == STANDARD_INPUT {
        (stdin_name, read_opened_source(io::stdin(), 0, Path::new("standard input"))?)
    } else {
        (path.as_path(), read_source(path)?)
    };
    let root = config.root.as_deref().filter(|root| path.starts_with(root)).or(path.parent());
    let translator = config.translator(&loose_root()?, &mut terminal::note)?;
    let policy = choices.policy(&config)?;
    let file = Loose { path: path.to_owned(), bytes };
    let (mut output, mut tally) = (Vec::new(), Tally::default());
    for (text, entry) in translate_loose(&translator, vec![file], root, |file| {
        (file.output().to_vec(), Contribution::new(file))
    })? {
        output = text;
        tally.add(Some(entry));
    }
    let mut summary = tally.finish(translator.engine()?);
    terminal::print(&output)?;
    let findings = policy.judge(&mut summary, root.unwrap_or(Path::new("")))?;
    findings.show(
        &summary,
        Stream::Error,
        &findings.tally().map(|tally| tally + "\n").unwrap_or_default(),
    )?;
    Ok(Exit::of_check(findings.passed()))
}
