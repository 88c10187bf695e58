//! A case: its files, and the lines of its source that say what to check.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::files_under;
use crate::values::Tolerance;

/// What the translated files and the diagnostics must show.
pub enum TextExpectation {
    Has(String),
    Lacks(String),
    Warns { line: u64, code: Option<String> },
    NoWarnings,
}

#[derive(Default)]
pub struct Case {
    path: PathBuf,
    pub flags: Vec<String>,
    pub text: Vec<TextExpectation>,
    pub compiles: bool,
    pub computes: bool,
    pub runs: bool,
    /// Texts, each with whether the assembly must have it or lack it.
    pub assembly: Vec<(String, bool)>,
    pub only_release: Option<String>,
    pub archs: Vec<String>,
    pub tolerances: Vec<Tolerance>,
}

/// Whether a line of a case is addressed to the runner, and is not part of the code under test.
pub fn is_expectation(line: &str) -> bool {
    line.starts_with("// expect: ")
}

impl Case {
    /// Reads `NAME.cu`, or `NAME/main.cu`.
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut case = Self { path: path.to_owned(), ..Self::default() };
        let main = case.main();
        let bytes = fs::read(&main).map_err(|error| format!("{}: {error}", main.display()))?;
        for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
            case.read_line(line).ok_or_else(|| format!("cannot understand the line '{line}'"))?;
        }
        if case.text.is_empty() && !case.needs_compiler() {
            return Err("the case has no expectation".into());
        }
        Ok(case)
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
        match line.split_once(": ") {
            Some(("// expect", rest)) => self.read_expectation(rest)?,
            Some(("// flags", rest)) => self.flags.extend(words(rest)),
            Some(("// archs", rest)) => self.archs.extend(words(rest)),
            Some(("// rocm", rest @ ("7.2" | "6.4"))) => self.only_release = Some(rest.into()),
            Some(("// rocm", _)) => return None,
            Some(("// tolerance", rest)) => self.tolerances.push(Tolerance::parse(rest)?),
            _ => {}
        }
        Some(())
    }

    fn read_expectation(&mut self, expectation: &str) -> Option<()> {
        match expectation.split_once(' ').unwrap_or((expectation, "")) {
            ("compiles", "") => self.compiles = true,
            ("computes", "") => self.computes = true,
            ("runs", "") => self.runs = true,
            ("no-warnings", "") => self.text.push(TextExpectation::NoWarnings),
            (_, "") => return None,
            (kind @ ("isa-has" | "isa-lacks"), text) => self.assembly.push((text.into(), kind == "isa-has")),
            ("has" | "keeps", text) => self.text.push(TextExpectation::Has(text.into())),
            ("lacks", text) => self.text.push(TextExpectation::Lacks(text.into())),
            ("warns", line) => {
                self.text.push(TextExpectation::Warns { line: line.parse().ok()?, code: None })
            }
            ("code", rest) => {
                let (code, line) = rest.split_once(' ')?;
                self.text.push(TextExpectation::Warns { line: line.parse().ok()?, code: Some(code.into()) });
            }
            _ => return None,
        }
        Some(())
    }

    pub fn needs_compiler(&self) -> bool {
        self.compiles || self.computes || self.runs || !self.assembly.is_empty()
    }

    /// What the kernel stored on an NVIDIA GPU.
    pub fn recording(&self) -> PathBuf {
        self.path.with_extension("out")
    }

    /// The expected output and diagnostics.
    pub fn snapshot(&self) -> PathBuf {
        self.path.with_extension("snap")
    }

    pub fn main(&self) -> PathBuf {
        if self.path.is_dir() { self.path.join("main.cu") } else { self.path.clone() }
    }

    pub fn copy_to(&self, folder: &Path) -> std::io::Result<()> {
        for (file, name) in self.files() {
            let copy = folder.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::write(copy, fs::read(file)?)?;
        }
        Ok(())
    }

    /// Each file of the case, with the name that it has in the tree to translate.
    pub fn files(&self) -> Vec<(PathBuf, PathBuf)> {
        if self.path.is_dir() {
            files_under(&self.path).into_iter().map(|name| (self.path.join(&name), name)).collect()
        } else {
            vec![(self.path.clone(), "main.cu".into())]
        }
    }
}
