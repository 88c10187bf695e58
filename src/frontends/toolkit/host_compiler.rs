//! `gcc`, `g++` and the like in the toolkit's `bin`: the real compiler, behind `wrap`. Its other programs start here too.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use super::tools::TOOLS;
use super::{active, gcc_stages};
use crate::error::{Error, Result};
use crate::frontends::Exit;
use crate::frontends::nvcc::{as_text, save_input, scratch_folder};
use crate::frontends::wrap;
use crate::fs::Attempt;
use crate::load::Provider;
use crate::report::terminal;
use crate::toolchain::gcc::Call;

/// The word on our command line that the toolkit's scripts use.
pub const WORD: &str = "toolkit-compiler";

/// The first argument is the program's name.
pub fn run(arguments: &[OsString]) -> Result<Exit> {
    let (program, rest) = arguments.split_first().ok_or_else(|| Error::new("no compiler was named"))?;
    active::leave_path();
    if let Some((_, tool)) = TOOLS.iter().find(|(name, _)| program == name) {
        return terminal::print(tool(&as_text(rest)?)?.as_bytes()).map(|()| Exit::DONE);
    }
    let words: Option<Vec<_>> = arguments.iter().map(|word| word.to_str().map(String::from)).collect();
    if let Some(stage) = gcc_stages::STAGES.iter().find(|stage| program == **stage) {
        return match words {
            Some(words) => gcc_stages::run(stage, &words[1..]),
            None => {
                let (_, real) = gcc_stages::real_programs(stage)?;
                become_program(Command::new(&real).args(rest)).failed_to("run", Path::new(&real))
            }
        };
    }
    match words {
        Some(words) if !is_hip_already(&words) => translate_and_run(words),
        _ => become_program(Command::new(program).args(rest)).failed_to("run", Path::new(program)),
    }
}

/// A configure script may pipe its probe in. That goes to a file first, if it can see the toolkit's headers.
fn translate_and_run(mut words: Vec<String>) -> Result<Exit> {
    let is_input = |&at: &usize| words[at] == "-" && !["-o", "-MF"].contains(&words[at - 1].as_str());
    let sees_toolkit = || -> Result<bool> {
        let folders = wrap::search_folders(&Call::new(&words[0], &words[1..]))?;
        Ok(folders.iter().any(|folder| folder.owner == Provider::Toolkit))
    };
    let at = match (1..words.len()).find(is_input) {
        Some(at) if sees_toolkit()? => at,
        _ => return wrap::command::wrap(None, &words),
    };
    let scratch = scratch_folder()?;
    // The compiler names its output after the source, and searches the current folder for piped text.
    words.splice(at..=at, ["-iquote".into(), ".".into(), save_input(&scratch, "-.c")?]);
    wrap::command::wrap(None, &words)
}

/// The project's own HIP code, or what we translated a moment ago.
fn is_hip_already(words: &[String]) -> bool {
    let call = Call::new(&words[0], &words[1..]);
    call.is_hip() || call.sources().any(|(path, _)| wrap::is_in_cache(path))
}

#[cfg(unix)]
fn become_program(command: &mut Command) -> io::Result<Exit> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn become_program(command: &mut Command) -> io::Result<Exit> {
    command.status().map(|status| Exit::of_check(status.success()))
}
