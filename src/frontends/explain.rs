//! `hipify-rs explain`: a diagnostic's page, or what becomes of a CUDA name.

use std::fmt::Write;
use std::path::Path;

use crate::engine::diagnostic::Code;
use crate::engine::mapping::{Action, Entry, LibraryId, Mappings};
use crate::error::{Error, Result};
use crate::frontends::Exit;
use crate::load::config::Config;
use crate::report::terminal;

/// The settings are read only for a name.
pub fn run(subject: Option<&str>, config: impl FnOnce() -> Result<Config>) -> Result<Exit> {
    let text = match subject {
        None => list_codes(),
        Some(subject) => match Code::from_name(subject) {
            Some(code) => code.page().to_owned(),
            None => {
                let translator = config()?.translator(Path::new(""), &mut terminal::note)?;
                explain_name(subject, translator.engine()?.mappings())?
            }
        },
    };
    terminal::print(text.as_bytes()).map(|()| Exit::DONE)
}

fn list_codes() -> String {
    let line = |code: &Code| format!("{:22} {:8} {}\n", code.name(), code.severity().name(), code.title());
    Code::ALL.iter().map(line).collect()
}

fn explain_name(subject: &str, mappings: &Mappings) -> Result<String> {
    let name = subject.trim_start_matches("::").trim_end_matches("()").trim_matches(['<', '>', '"']);
    let Some(entry) = mappings.lookup(name).or_else(|| mappings.header(name)) else {
        return Err(Error::new(format!(
            "`{subject}` is neither a diagnostic code nor a name in the mappings"
        ))
        .help("a name that the mappings lack is left as it is; `hipify-rs explain` lists the codes"));
    };
    let mut text = headline(name, &entry);
    for (label, fact) in facts(&entry, mappings) {
        let _ = write!(text, "\n  {label:10} {fact}");
    }
    Ok(text + "\n")
}

fn headline(name: &str, entry: &Entry<'_>) -> String {
    match (entry.action, entry.namespace) {
        (Some(Action::Unsupported(_)), _) => format!("{name} has no equivalent in ROCm"),
        (Some(Action::Guard(target)), _) => {
            format!("{name} becomes {target} where the preprocessor tests it")
        }
        (Some(Action::Rename { target, .. }), _) if name.rsplit("::").next() != Some(target) => {
            format!("{name} becomes {}", entry.header_target(name).unwrap_or(target.into()))
        }
        (None, Some(namespace)) => format!("The namespace {name} becomes {}", namespace.target),
        _ => format!("{name} keeps its name"),
    }
}

fn facts(entry: &Entry<'_>, mappings: &Mappings) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    let mut add = |label, fact: Option<String>| {
        facts.extend(fact.filter(|fact| !fact.is_empty()).map(|fact| (label, fact)))
    };
    let library =
        Some(entry.library).filter(|&library| library != LibraryId::OTHER).map(|id| mappings.library(id));
    add(
        "library",
        library.map(|library| match library.twin.as_str() {
            "" => library.title.clone(),
            twin => format!("{}, which becomes {twin}", library.title),
        }),
    );
    add("from", entry.is_users.then(|| "one of your mapping files".into()));
    add("applies", entry.needs_include.then(|| "only where one of the library's headers is included".into()));
    add(
        "header",
        entry.header().or(entry.call_header).map(|header| format!("{header}, a compatibility header")),
    );
    for (count, target) in &entry.by_count {
        add("call", Some(format!("becomes {target} with {}", crate::report::counted(*count, "argument"))));
    }
    for (index, wrapper) in &entry.wrap {
        add("call", Some(format!("argument {} is wrapped in {wrapper}(...)", index + 1)));
    }
    add("translated for", entry.later.map(|release| format!("ROCm {release} and later")));
    add("since", entry.since.map(|release| format!("ROCm {release}")));
    add("removed", entry.until.map(|release| format!("in ROCm {release}")));
    add("value", entry.values.map(|(cuda, hip)| format!("{cuda} in CUDA, {hip} in HIP")));
    add("values", entry.renumbered.map(|example| format!("differ: {example}")));
    if let Some(Action::Unsupported(advice)) = entry.action {
        let shared = mappings.feature_advice(advice);
        add("part of", shared.map(|_| format!("{advice}, which a file is warned about once")));
        add("advice", Some(shared.unwrap_or(advice).into()));
    }
    add("caution", entry.caution.map(String::from));
    add("note", entry.note.map(String::from));
    facts
}
