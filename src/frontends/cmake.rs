//! `hipify-rs cmake`: hands out the CMake module, and answers its one question.

use std::path::PathBuf;

use super::Exit;
use super::wrap::command::Runner;
use crate::error::Result;
use crate::report::terminal;

const MODULE: &str = include_str!("../../cmake/HipifyRs.cmake");

pub fn print_module() -> Result<Exit> {
    terminal::print(MODULE.as_bytes()).map(|()| Exit::DONE)
}

pub fn print_libraries(config_file: Option<PathBuf>) -> Result<Exit> {
    let libraries = Runner { config_file, ..Runner::default() }.libraries()?;
    let text: String = libraries.iter().map(|(cuda, rocm)| format!("{cuda}={rocm}\n")).collect();
    terminal::print(text.as_bytes()).map(|()| Exit::DONE)
}
