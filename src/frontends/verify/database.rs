//! `compile_commands.json`: how the CUDA build compiles each file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::fs::absolute;
use crate::load::config::read_text;
use crate::toolchain::gcc::{Argument, Call, affects_meaning};
use crate::toolchain::nvcc::{self, split_words};
use crate::toolchain::{Language, response_files};

pub struct Database {
    pub path: PathBuf,
    pub entries: Vec<CompileCommand>,
}

/// Its paths are absolute once it is read.
#[derive(Deserialize)]
pub struct CompileCommand {
    pub directory: PathBuf,
    pub file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl Database {
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join("compile_commands.json") } else { path.to_owned() };
        let mut entries: Vec<CompileCommand> = serde_json::from_str(&read_text(&path)?)
            .map_err(|cause| Error::at(&path, format_args!("it is not a compilation database: {cause}")))?;
        for entry in &mut entries {
            entry.directory = absolute(&path.with_file_name("").join(&entry.directory))?;
            entry.file = absolute(&entry.directory.join(&entry.file))?;
        }
        Ok(Self { path, entries })
    }
}

impl CompileCommand {
    /// The file's language, and clang's flags for it. `None` for a language that is not C, C++ or CUDA.
    pub fn translate(&self) -> Result<Option<(Language, Vec<Argument>)>> {
        let words = self.arguments.clone().or_else(|| self.command.as_deref().map(split_words));
        let words = words.ok_or_else(|| Error::new("it has neither `arguments` nor `command`"))?;
        // A launcher such as ccache may come first.
        let mut programs = words.iter().take_while(|word| !word.starts_with('-'));
        let is_nvcc = |word: &String| {
            Path::new(word).file_name().is_some_and(|name| name == "nvcc" || name == "nvcc.exe")
        };
        let Some(position) = programs.position(is_nvcc) else { return self.of_other_compiler(&words) };

        let call = nvcc::parse(&words[position + 1..], &mut response_files::reader(&self.directory))?;
        Ok(call.language_of(&self.file.to_string_lossy()).map(|language| {
            let flags = Call::new("", &call.compile_flags(language)).arguments;
            match language {
                nvcc::Language::Cuda => (Language::Hip, flags),
                nvcc::Language::Cxx => (Language::Cxx, portable(flags)),
                nvcc::Language::C => (Language::C, portable(flags)),
            }
        }))
    }

    fn of_other_compiler(&self, words: &[String]) -> Result<Option<(Language, Vec<Argument>)>> {
        let words = response_files::expand(words, &self.directory)?;
        if let Some(name) = words.iter().find_map(|word| word.strip_prefix('@')) {
            return Err(Error::at(self.directory.join(name), "there is no such response file"));
        }
        let call = Call::new("", &words);
        let language = match call.value("-x") {
            Some("cu" | "cuda" | "hip") => Some(Language::Hip),
            Some("c++") => Some(Language::Cxx),
            _ => Language::by_name(&self.file),
        };
        Ok(language.map(|language| (language, portable(call.arguments))))
    }
}

/// The flags that decide what the code means, and that clang shares with gcc.
fn portable(arguments: Vec<Argument>) -> Vec<Argument> {
    let keep = |argument: Argument| match argument {
        Argument::Other(word) if word.starts_with("-std=") && word.contains("++") => {
            Some(Argument::Other(format!("-std={}", nvcc::at_least_17(word.strip_prefix("-std=")))))
        }
        Argument::Other(ref word) => affects_meaning(word).then_some(argument),
        Argument::Source { .. } | Argument::Valued { .. } => None,
        _ => Some(argument),
    };
    arguments.into_iter().filter_map(keep).collect()
}
