//! `hipify-clang`'s statistics, as text and as CSV with semicolons.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::time::Duration;

use crate::frontends::amd_tools::Outcome;
use crate::frontends::amd_tools::counts::{Counts, Reference, References, grouped};
use crate::report::terminal::printable;

/// A function of the runtime or the driver has the type of the first of these words in its name.
const TYPES_BY_WORD: &[(&str, &str)] = &[
    ("Error", "error"),
    ("Graphics", "graphics"),
    ("Graph", "graph"),
    ("Occupancy", "occupancy"),
    ("Peer", "peer"),
    ("Tex", "texture"),
    ("Surf", "surface"),
    ("Stream", "stream"),
    ("Event", "event"),
    ("Mem", "memory"),
    ("Malloc", "memory"),
    ("Free", "memory"),
    ("Host", "memory"),
    ("Array", "memory"),
    ("Module", "module"),
    ("Ctx", "context"),
    ("Version", "version"),
    ("Init", "init"),
    ("Profiler", "profiler"),
    ("Thread", "thread"),
    ("Device", "device"),
    ("Launch", "execution"),
    ("Func", "execution"),
];

/// The constants that a name's shape doesn't give away.
const CONSTANT_PREFIXES: &[&str] = &["cudaSuccess", "cudaError", "cudaMemcpyHostTo", "cudaMemcpyDeviceTo"];

#[derive(Default)]
pub struct Statistics {
    pub text: String,
    pub csv: String,
}

impl Statistics {
    pub fn new(outcomes: &[Outcome], elapsed: Duration) -> Self {
        let mut all = Self::default();
        for outcome in outcomes {
            all.file(&outcome.name, &outcome.counts, elapsed);
        }
        if outcomes.len() > 1 {
            all.file("GLOBAL", &Counts::sum(outcomes.iter().map(|outcome| &outcome.counts)), elapsed);
            all.title("TOTAL statistics:");
            let converted = outcomes.iter().filter(|outcome| !outcome.counts.converted.is_empty());
            all.row("CONVERTED files", converted.count());
            all.row("PROCESSED files", outcomes.len());
        }
        all
    }

    fn file(&mut self, name: &str, counts: &Counts, elapsed: Duration) {
        let [converted, unconverted] =
            [&counts.converted, &counts.unconverted].map(|references| references.values().sum::<usize>());
        let percent = |part: usize, whole: usize| format!("{:.1}", 100.0 * part as f64 / whole.max(1) as f64);
        self.title(&format!("file '{name}' statistics:"));
        self.row("CONVERTED refs count", converted);
        self.row("UNCONVERTED refs count", unconverted);
        self.row("CONVERSION %", percent(converted, converted + unconverted));
        self.row("REPLACED bytes", counts.replaced_bytes);
        self.row("TOTAL bytes", counts.bytes);
        self.row("CHANGED lines of code", counts.changed_lines);
        self.row("TOTAL lines of code", counts.lines);
        self.row("CODE CHANGED (in bytes) %", percent(counts.replaced_bytes, counts.bytes));
        self.row("CODE CHANGED (in lines) %", percent(counts.changed_lines, counts.lines));
        self.row("TIME ELAPSED s", format_args!("{:.2}", elapsed.as_secs_f64()));
        self.tables("CONVERTED", &counts.converted);
        self.tables("UNCONVERTED", &counts.unconverted);
    }

    fn tables(&mut self, state: &str, references: &References) {
        let mut table = |by: &str, column: &str, rows: BTreeMap<String, usize>| {
            let _ = writeln!(self.text, "[HIPIFY] info: {state} refs by {by}:");
            let _ = writeln!(self.csv, "\n{column};Count");
            rows.iter().for_each(|(name, count)| self.row(&printable(name), count));
        };
        if !references.is_empty() {
            table("type", "CUDA ref type", grouped(references, |one| type_of(one).to_owned()));
            table("API", "CUDA API", grouped(references, api_of));
            table("names", "CUDA ref name", grouped(references, |one| one.name.clone()));
        }
    }

    fn title(&mut self, title: &str) {
        let _ = writeln!(self.text, "\n[HIPIFY] info: {title}");
        let _ = writeln!(self.csv, "\n{}", cell(title));
    }

    fn row(&mut self, name: &str, value: impl Display) {
        let _ = writeln!(self.text, "  {name}: {value}");
        let _ = writeln!(self.csv, "{};{value}", cell(name));
    }
}

/// Text that a spreadsheet takes for one cell, and not for a formula.
fn cell(text: &str) -> String {
    let text = if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() };
    if text.contains([';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

fn api_of(reference: &Reference) -> String {
    match reference.library.as_str() {
        "CUDA runtime" | "CUDA device library" => "CUDA RT API".into(),
        "CUDA driver" => "CUDA Driver API".into(),
        title => format!("{title} API"),
    }
}

/// The tables hold no category, so it is told from the name.
fn type_of(reference: &Reference) -> &'static str {
    let name = reference.name.as_str();
    if reference.is_header {
        let is_main = matches!(name, "cuda.h" | "cuda_runtime.h");
        return if is_main { "include_cuda_main_header" } else { "include" };
    }
    let is_driver_type = name.starts_with("CU") && name.contains(char::is_lowercase);
    if name.ends_with("_t") || is_driver_type {
        "type"
    } else if !name.contains(char::is_lowercase) || CONSTANT_PREFIXES.iter().any(|it| name.starts_with(it)) {
        "numeric_literal"
    } else if reference.library == "CUDA device library" {
        "device_function"
    } else {
        let is_core = matches!(reference.library.as_str(), "CUDA runtime" | "CUDA driver");
        let by_word = TYPES_BY_WORD.iter().find(|(word, _)| is_core && name.contains(word));
        by_word.map_or(if is_core { "other" } else { "library_function" }, |(_, kind)| kind)
    }
}
