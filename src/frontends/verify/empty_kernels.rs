//! The kernels that compile to nothing, though their source has a body.
//!
//! clang can report the registers of each kernel. One that uses no vector register can't write to memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Output;

use super::Pass;
use super::messages::{self, Position};
use super::origin::TranslatedTree;
use crate::fs::absolute;
use crate::report::counted;
use crate::report::terminal::{BLUE, BOLD, YELLOW, printable};

/// Without optimisation even an empty kernel copies its arguments. The build's own level comes later, and wins.
pub const FLAGS: [&str; 2] = ["-O1", "-Rpass-analysis=kernel-resource-usage"];

const ADVICE: &str = "check the `#if`s around its work against `--cuda-arch` and the build's macros";

pub struct EmptyKernels<'a> {
    tree: &'a TranslatedTree,
    /// By the file's name in the tree and the line.
    kernels: BTreeMap<(String, u32), Forms>,
}

/// The symbols of a kernel, of which a template has many.
#[derive(Default)]
struct Forms {
    all: BTreeSet<String>,
    empty: BTreeSet<String>,
    /// The translated file.
    compiled: PathBuf,
}

impl<'a> EmptyKernels<'a> {
    pub fn new(tree: &'a TranslatedTree) -> Self {
        Self { tree, kernels: BTreeMap::new() }
    }

    pub fn add(&mut self, pass: &Pass<'_>, output: &Output) {
        let said = String::from_utf8_lossy(&output.stderr);
        let mut symbol = "";
        for (Position { file, line }, label, value) in messages::remarks(&said) {
            if label == "Function Name" {
                symbol = value;
            } else if label == "VGPRs"
                && let Ok(path) = absolute(&pass.unit.folder.join(file))
                && let Some(name) = self.tree.name_of(&path)
            {
                let forms = self.kernels.entry((name, line)).or_default();
                forms.compiled = path;
                forms.all.insert(symbol.to_owned());
                forms.empty.extend((value == "0").then(|| symbol.to_owned()));
            }
        }
    }

    /// The warnings, and a line for the summary if there are any.
    pub fn render(&self) -> (String, Option<String>) {
        let (mut text, mut count) = (String::new(), 0);
        for ((name, line), forms) in self.kernels.iter().filter(|(_, forms)| !forms.empty.is_empty()) {
            let path = self.tree.original(name);
            let source = fs::read(&path).unwrap_or_default();
            let source = String::from_utf8_lossy(&source);
            let compiled = fs::read(&forms.compiled).unwrap_or_default();
            let line = original_line(*line, &String::from_utf8_lossy(&compiled), &source);
            let lines: Vec<_> = source.lines().skip(line.saturating_sub(1) as usize).collect();
            if has_empty_body(&lines) {
                continue;
            }
            count += 1;
            let gutter = " ".repeat(line.to_string().len());
            let extent = match forms.all.len() {
                1 => String::new(),
                all => format!(" in {} of its {all} instantiations", forms.empty.len()),
            };
            let place = printable(&format!("{}:{line}", path.display())).to_string();
            let _ =
                writeln!(text, "{YELLOW}warning{YELLOW:#}{BOLD}: this kernel does nothing{extent}{BOLD:#}");
            let _ = writeln!(text, "{gutter}{BLUE}-->{BLUE:#} {place}");
            let _ = writeln!(text, "{gutter} {BLUE}={BLUE:#} {BOLD}help{BOLD:#}: {ADVICE}\n");
        }
        (text, (count > 0).then(|| counted(count, "kernel")))
    }
}

/// clang takes a kernel's original line for a line of the translated file, and applies `#line` to it again. This undoes that.
fn original_line(reported: u32, compiled: &str, source: &str) -> u32 {
    let (mut presumed, mut candidates) = (1, Vec::new());
    for (number, text) in (1..).zip(compiled.lines()) {
        candidates.extend((presumed == reported).then_some(number));
        let set = text.strip_prefix("#line ").and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        presumed = set.unwrap_or(presumed.saturating_add(1));
    }
    // The lines before a `#line` share their numbers with some after it.
    let has_parameters =
        |&&number: &&u32| source.lines().nth(number as usize - 1).is_some_and(|text| text.contains('('));
    candidates.iter().find(has_parameters).or(candidates.last()).copied().unwrap_or(reported)
}

/// Whether the first braces in some lines hold only comments, as those of a kernel that warms the GPU up do.
fn has_empty_body(lines: &[&str]) -> bool {
    let code = lines.iter().flat_map(|line| line.split("//").next().unwrap_or_default().chars());
    let mut body = code.skip_while(|&letter| letter != '{').skip(1);
    body.find(|letter| !letter.is_whitespace()) == Some('}')
}
