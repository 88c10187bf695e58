//! `compile_commands.json`: how the CUDA build compiles each file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::fs::absolute;
use crate::load::config::read_text;
use crate::toolchain::Language;
use crate::toolchain::nvcc::{self, split_words};

/// Flags whose value is a folder to search, and those whose value is a file to read first.
pub const FOLDER_FLAGS: &[&str] = &["-I", "-isystem", "-iquote", "-idirafter"];
pub const FILE_FLAGS: &[&str] = &["-include", "-imacros"];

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
    pub fn translate(&self) -> Result<Option<(Language, Vec<String>)>> {
        let words = self.arguments.clone().or_else(|| self.command.as_deref().map(split_words));
        let words = words.ok_or_else(|| Error::new("it has neither `arguments` nor `command`"))?;
        let mut read = |file: &str| read_text(&self.directory.join(file));
        // A launcher such as ccache may come first.
        let mut programs = words.iter().take_while(|word| !word.starts_with('-'));
        let is_nvcc = |word: &String| {
            Path::new(word).file_name().is_some_and(|name| name == "nvcc" || name == "nvcc.exe")
        };
        let Some(position) = programs.position(is_nvcc) else { return self.of_other_compiler(&words, read) };

        let call = nvcc::parse(&words[position + 1..], &mut read)?;
        Ok(call.language_of(&self.file.to_string_lossy()).map(|language| {
            let flags = call.compile_flags(language);
            match language {
                nvcc::Language::Cuda => (Language::Hip, flags),
                nvcc::Language::Cxx => (Language::Cxx, portable(flags)),
                nvcc::Language::C => (Language::C, portable(flags)),
            }
        }))
    }

    fn of_other_compiler(
        &self,
        words: &[String],
        read: impl Fn(&str) -> Result<String>,
    ) -> Result<Option<(Language, Vec<String>)>> {
        let mut all = Vec::new();
        for word in words {
            match word.strip_prefix('@') {
                Some(file) => all.extend(split_words(&read(file)?)),
                None => all.push(word.clone()),
            }
        }
        let joined = |(at, word): (usize, &'_ String)| match word.strip_prefix("-x")? {
            "" => all.get(at + 1).cloned(),
            name => Some(name.to_owned()),
        };
        let language = match all.iter().enumerate().rev().find_map(joined).as_deref() {
            Some("cu" | "cuda" | "hip") => Some(Language::Hip),
            Some("c++") => Some(Language::Cxx),
            _ => Language::by_name(&self.file),
        };
        Ok(language.map(|language| (language, portable(all))))
    }
}

/// The flags that decide what the code means, and that clang shares with gcc.
fn portable(words: Vec<String>) -> Vec<String> {
    const WITH_VALUE: [&[&str]; 3] = [FOLDER_FLAGS, FILE_FLAGS, &["-D", "-U"]];
    const ALONE: &[&str] = &["-std=", "-pthread", "-march=", "-mavx", "-msse", "-mfma", "-mf16c", "-mbmi"];

    let (mut kept, mut words) = (Vec::new(), words.into_iter());
    while let Some(word) = words.next() {
        let mut with_value = WITH_VALUE.iter().copied().flatten();
        if word == "-Xclang" || word == "-include-pch" {
            words.next();
        } else if with_value.clone().any(|flag| word == *flag) {
            kept.extend([Some(word), words.next()].into_iter().flatten());
        } else if word.starts_with("-std=") && word.contains("++") {
            kept.push(format!("-std={}", nvcc::at_least_17(word.strip_prefix("-std="))));
        } else if with_value.any(|flag| word.starts_with(flag))
            || ALONE.iter().any(|flag| word.starts_with(flag))
        {
            kept.push(word);
        }
    }
    kept
}
