//! The kernels that compile to nothing, though their source has a body.
//!
//! clang can report the registers of each kernel. One that uses no vector register can't write to memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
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
                && let Some(name) =
                    absolute(&pass.unit.folder.join(file)).ok().and_then(|path| self.tree.name_of(&path))
            {
                let forms = self.kernels.entry((name, line)).or_default();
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

/// Whether the first braces in some lines hold only comments, as those of a kernel that warms the GPU up do.
fn has_empty_body(lines: &[&str]) -> bool {
    let code = lines.iter().flat_map(|line| line.split("//").next().unwrap_or_default().chars());
    let mut body = code.skip_while(|&letter| letter != '{').skip(1);
    body.find(|letter| !letter.is_whitespace()) == Some('}')
}
