//! A command line of gcc or clang, sorted into what a translation must follow and what it leaves alone.

use std::path::Path;

use super::flags::{FORCED_FLAGS, SEARCH_FLAGS, TAKE_NEXT, VALUED_FLAGS};
use crate::engine::tree_path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    Source {
        path: String,
        is_hip: bool,
    },
    /// `rank` is an index into [`SEARCH_FLAGS`].
    Folder {
        rank: usize,
        path: String,
    },
    /// `-include` or `-imacros`.
    Forced {
        flag: &'static str,
        path: String,
    },
    /// `NAME` or `NAME=VALUE`.
    Define(String),
    Undefine(String),
    /// `-o`, `-MF`, `-MT`, `-MQ` or `-x`.
    Valued {
        flag: &'static str,
        value: String,
    },
    Other(String),
}

impl Argument {
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Source { path: word, .. } | Self::Other(word) => vec![word.clone()],
            Self::Folder { rank, path } => vec![SEARCH_FLAGS[*rank].into(), path.clone()],
            Self::Forced { flag, path: value } | Self::Valued { flag, value } => {
                vec![flag.to_string(), value.clone()]
            }
            Self::Define(definition) => vec![format!("-D{definition}")],
            Self::Undefine(name) => vec![format!("-U{name}")],
        }
    }

    /// Whether it says what to write, or where.
    pub fn is_about_output(&self) -> bool {
        match self {
            Self::Valued { flag, .. } => *flag != "-x",
            Self::Other(word) => {
                ["-c", "-S", "-E"].contains(&word.as_str())
                    || word.starts_with("-M")
                    || word.starts_with("-Wp,-M")
            }
            _ => false,
        }
    }
}

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct Call {
    pub program: String,
    pub arguments: Vec<Argument>,
}

impl Call {
    pub fn new(program: &str, words: &[String]) -> Self {
        let (mut arguments, mut language) = (Vec::new(), String::from("none"));
        let mut rest = words.iter();
        while let Some(word) = rest.next() {
            if TAKE_NEXT.contains(&word.as_str()) {
                arguments.extend([word].into_iter().chain(rest.next()).cloned().map(Argument::Other));
                continue;
            }
            let argument = flag_with_value(word, &mut rest).unwrap_or_else(|| operand(word, &language));
            if let Argument::Valued { flag: "-x", value } = &argument {
                language.clone_from(value);
            }
            arguments.push(argument);
        }
        Self { program: program.into(), arguments }
    }

    pub fn words(&self) -> Vec<String> {
        self.arguments.iter().flat_map(Argument::words).collect()
    }

    /// The folders that it searches for includes, in the order of the search.
    pub fn search_folders(&self) -> Vec<(usize, &str)> {
        let mut folders = Vec::new();
        for argument in &self.arguments {
            if let Argument::Folder { rank, path } = argument {
                folders.push((*rank, path.as_str()));
            }
        }
        folders.sort_by_key(|(rank, _)| *rank);
        folders
    }

    /// Each with whether it is compiled as HIP.
    pub fn sources(&self) -> impl Iterator<Item = (&str, bool)> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Source { path, is_hip } => Some((path.as_str(), *is_hip)),
            _ => None,
        })
    }

    pub fn is_hip(&self) -> bool {
        self.sources().any(|(_, is_hip)| is_hip)
    }

    pub fn has(&self, flags: &[&str]) -> bool {
        self.others().any(|word| flags.contains(&word))
    }

    pub fn links(&self) -> bool {
        !self.has(&["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--offload-device-only"])
    }

    fn others(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Other(word) => Some(word.as_str()),
            _ => None,
        })
    }

    /// The last value of `-o`, `-x` or the like.
    pub fn value(&self, wanted: &str) -> Option<&str> {
        self.arguments.iter().rev().find_map(|argument| match argument {
            Argument::Valued { flag, value } if *flag == wanted => Some(value.as_str()),
            _ => None,
        })
    }

    /// Where the compiler may write Make rules. `-` is standard output.
    pub fn dependency_files(&self) -> Vec<String> {
        let passed_on =
            |word| ["-Wp,-MD,", "-Wp,-MMD,"].iter().find_map(|flag| str::strip_prefix(word, flag));
        if let Some(file) = self.others().find_map(passed_on) {
            return file.split(',').take(1).map(String::from).collect();
        }
        let with_d = |path: &str| Path::new(path).with_extension("d").to_string_lossy().into_owned();
        if self.has(&["-M", "-MM"]) {
            let file = self.value("-MF").or(self.value("-o")).filter(|file| *file != "/dev/stdout");
            vec![file.unwrap_or("-").into()]
        } else if !self.has(&["-MD", "-MMD"]) {
            Vec::new()
        } else if let Some(file) = self.value("-MF").map(String::from).or(self.value("-o").map(with_d)) {
            vec![file]
        } else {
            self.sources().map(|(path, _)| with_d(tree_path::file_name(path))).collect()
        }
    }
}

fn flag_with_value<'a>(word: &str, rest: &mut impl Iterator<Item = &'a String>) -> Option<Argument> {
    let known = SEARCH_FLAGS.iter().chain(&FORCED_FLAGS).chain(&VALUED_FLAGS);
    let (flag, joined) = known.copied().find_map(|flag| Some((flag, word.strip_prefix(flag)?)))?;
    // `-I-` and `-isystem-after` are flags of their own.
    if joined.starts_with('-') {
        return None;
    }
    let value = if joined.is_empty() { rest.next()?.clone() } else { joined.to_owned() };
    Some(match (flag, SEARCH_FLAGS.iter().position(|search| *search == flag)) {
        (_, Some(rank)) => Argument::Folder { rank, path: value },
        _ if FORCED_FLAGS.contains(&flag) => Argument::Forced { flag, path: value },
        ("-D", _) => Argument::Define(value),
        ("-U", _) => Argument::Undefine(value),
        _ => Argument::Valued { flag, value },
    })
}

fn operand(word: &str, language: &str) -> Argument {
    let has_extension = |extensions| tree_path::has_extension(word, extensions);
    let is_source = match language {
        _ if word.starts_with('-') => false,
        "none" => has_extension(&["c", "cc", "cpp", "cxx", "c++", "cu", "hip", "h", "hh", "hpp", "hxx"]),
        _ => ["c", "c++", "hip", "c-header", "c++-header"].contains(&language),
    };
    let is_hip = language == "hip" || (language == "none" && has_extension(&["cu", "hip"]));
    if is_source { Argument::Source { path: word.into(), is_hip } } else { Argument::Other(word.into()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::nvcc::split_words;

    fn call(line: &str) -> Call {
        Call::new("cc", &split_words(line))
    }

    #[test]
    fn sources_are_told_from_values() {
        let call =
            call("g++ -include a.h -MT b.c -Xclang -include -Xclang c.h d.cpp e.o -xhip f.cpp -x none g.S");
        assert_eq!(call.sources().collect::<Vec<_>>(), [("d.cpp", false), ("f.cpp", true)]);
    }

    #[test]
    fn dependency_files_are_found() {
        for (line, expected) in [
            ("-c a.c", &[][..]),
            ("-MM a.c", &["-"]),
            ("-M a.c -o deps", &["deps"]),
            ("-MD -c a.c -o out/a.c.o", &["out/a.c.d"]),
            ("-MMD -MFx -c a.c -o a.o", &["x"]),
            ("-MMD -c src/a.c b.c", &["a.d", "b.d"]),
            ("-Wp,-MMD,.a.d -c a.c", &[".a.d"]),
        ] {
            assert_eq!(call(line).dependency_files(), expected, "{line}");
        }
    }
}
