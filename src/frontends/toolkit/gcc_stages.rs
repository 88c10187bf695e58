//! For a gcc that a build names by its path, such as `/usr/bin/g++`, and so gets past the toolkit's `bin`.
//!
//! gcc looks for its compilers and its linker in `COMPILER_PATH`. `activate` puts a folder there with these names.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::error::{Error, Result};
use crate::frontends::Exit;
use crate::frontends::wrap::command::Runner;
use crate::fs::Attempt;
use crate::toolchain::gcc::Call;
use crate::toolchain::response_files;

pub const FOLDER: &str = "gcc-stages";
pub const STAGES: [&str; 3] = ["cc1", "cc1plus", "collect2"];

/// gcc adds these for its compiler, each with a value, and would add them again.
const ADDED_BY_GCC: [&str; 6] =
    ["-dumpbase", "-dumpbase-ext", "-dumpdir", "-imultiarch", "-imultilib", "-iprefix"];

/// gcc's name, and the program that it would have run. Ours has left `COMPILER_PATH` by now.
pub fn real_programs(stage: &str) -> Result<(String, String)> {
    let gcc = env::var("COLLECT_GCC").map_err(|_| Error::at(stage, "only gcc runs this program"))?;
    let mut question = Command::new(&gcc);
    let answer =
        question.arg(format!("-print-prog-name={stage}")).output().failed_to("run", Path::new(&gcc))?;
    Ok((gcc, String::from_utf8_lossy(&answer.stdout).trim_end().into()))
}

pub fn run(stage: &str, words: &[String]) -> Result<Exit> {
    let (gcc, real) = real_programs(stage)?;
    let expanded = response_files::expand(words, Path::new(""))?;
    let mut runner = Runner::default();
    if stage == "collect2" {
        let replaced = runner.with_rocm_libraries(&expanded)?;
        return runner.run(&real, &if replaced == expanded { words.to_vec() } else { for_linker(replaced) });
    }
    let Some(for_gcc) = for_gcc(&expanded, if stage == "cc1" { "c" } else { "c++" }) else {
        return runner.run(&real, words);
    };
    runner.as_given = Some((real, words.to_vec()));
    runner.compile(&Call::new(&gcc, &for_gcc))
}

/// The arguments that make gcc itself do what it asked of its compiler, unless that reads no source.
fn for_gcc(words: &[String], language: &str) -> Option<Vec<String>> {
    let mut kept = vec!["-x".to_owned(), language.into()];
    let mut rest = words.iter().cloned();
    while let Some(word) = rest.next() {
        match word.as_str() {
            "-fpreprocessed" | "-lang-asm" => return None,
            _ if word.starts_with("--output-pch") || word.starts_with("--help") => return None,
            "-quiet" | "-version" => {}
            "-MD" | "-MMD" => kept.extend([word, "-MF".into(), rest.next()?]),
            _ if ADDED_BY_GCC.contains(&word.as_str()) => drop(rest.next()),
            _ => kept.push(word),
        }
    }
    let has = |flags: &[&str]| words.iter().any(|word| flags.contains(&word.as_str()));
    kept.extend((!has(&["-E"])).then(|| "-S".into()));
    if has(&["-MD", "-MMD"]) && !has(&["-MQ", "-MT"]) {
        // Or else the rule's target would be the temporary file of assembly.
        let call = Call::new("", &kept);
        let object = Path::new(Path::new(call.sources().next()?.0).file_name()?).with_extension("o");
        kept.extend(["-MQ".into(), object.display().to_string()]);
    }
    Some(kept)
}

/// What was added to the linker's arguments is in a compiler's spelling.
fn for_linker(words: Vec<String>) -> Vec<String> {
    let (mut plain, mut rest) = (Vec::new(), words.into_iter().peekable());
    while let Some(word) = rest.next() {
        match word.strip_prefix("-Wl,") {
            Some(list) => plain.extend(list.split(',').map(String::from)),
            None if word == "-x" && rest.next_if_eq("none").is_some() => {}
            None if word == "-Xlinker" => plain.extend(rest.next()),
            None => plain.push(word),
        }
    }
    plain
}
