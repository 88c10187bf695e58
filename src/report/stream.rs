//! Writes `changes.diff`, `report.json` and `report.html` as files are translated.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::diff::{Diff, Span};
use super::{Sink, Summary, html, push_labelled, summary};
use crate::engine::edit::Edit;
use crate::error::Result;
use crate::fs::{Attempt, Digest, Hashing};
use crate::load::Translated;

const BUFFER: usize = 1 << 16;

/// In `report.json`, the summary follows this.
const END_OF_CHANGES: &[u8] = b"\n],";

/// One source's part of each report.
pub struct Fragments {
    diff: Vec<u8>,
    json: Vec<u8>,
    html: Vec<u8>,
    has_diagnostics: bool,
}

fn spans(edits: &[Edit]) -> Vec<Span> {
    let (mut old_end, mut new_end) = (0, 0);
    let span = |edit: &Edit| {
        let new_start = new_end + (edit.range.start - old_end);
        (old_end, new_end) = (edit.range.end, new_start + edit.text.len());
        Span { old: edit.range.clone(), new: new_start..new_end }
    };
    edits.iter().map(span).collect()
}

/// An element of the report's `changes`, or nothing. A tree has many, so only the texts go through serde.
fn changes_json(file: &Translated<'_>) -> Vec<u8> {
    const USUAL_RECORD: usize = 128;
    let changes = &file.translation.changes;
    let mut json = Vec::with_capacity(changes.len() * USUAL_RECORD);
    if changes.is_empty() {
        return json;
    }
    push_text(&mut json, "{\"file\":", &file.input.name.to_string());
    let mut opening = ",\"edits\":[{\"line\":";
    for change in changes {
        push_labelled(&mut json, std::mem::replace(&mut opening, "},{\"line\":"), change.line);
        push_labelled(&mut json, ",\"column\":", change.column);
        push_text(&mut json, ",\"kind\":", change.kind.name());
        if let Some(library) = change.library {
            push_text(&mut json, ",\"library\":", &file.engine.mappings().library(library).id);
        }
        push_text(&mut json, ",\"from\":", &change.from);
        push_text(&mut json, ",\"to\":", &change.to);
    }
    json.extend_from_slice(b"}]}");
    json
}

#[inline]
fn push_text(json: &mut Vec<u8>, label: &str, text: &str) {
    json.extend_from_slice(label.as_bytes());
    let _ = serde_json::to_writer(json, text);
}

struct Draft {
    path: PathBuf,
    out: BufWriter<Hashing<File>>,
}

impl Draft {
    fn new(path: PathBuf) -> Result<Self> {
        let file = File::create_new(&path).writing(&path)?;
        Ok(Self { path, out: BufWriter::with_capacity(BUFFER, Hashing::new(file)) })
    }

    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).writing(&self.path)
    }

    fn finish(mut self) -> Result<Digest> {
        self.out.flush().writing(&self.path)?;
        Ok(self.out.get_ref().digest())
    }
}

pub struct Reports {
    diff: Draft,
    json: Draft,
    page: Draft,
    json_separator: &'static str,
    /// The page opens with the totals, so the files' parts wait here until those are known.
    bodies: html::Bodies,
}

impl Sink for Reports {
    const FILES: &[&str] = super::REPORTS;
    type Part = Fragments;

    fn open(drafts: &[PathBuf]) -> Result<Self> {
        let draft = |number: usize| Draft::new(drafts[number].clone());
        let (diff, mut json, page) = (draft(0)?, draft(1)?, draft(2)?);
        json.add(format!("{}\"changes\":[", summary::JSON_START).as_bytes())?;
        Ok(Self { diff, json, page, json_separator: "\n", bodies: html::Bodies::default() })
    }

    fn part(file: &Translated<'_>) -> Fragments {
        let spans = spans(&file.translation.edits);
        let diff = Diff::from_spans(file.original(), file.output(), &spans, b'\n');
        let mut unified = Vec::new();
        diff.write_unified(Some(&file.input.name), Some(&file.input.output), &mut unified);
        Fragments {
            diff: unified,
            json: changes_json(file),
            html: html::file_body(file, &diff, &spans),
            has_diagnostics: !file.translation.diagnostics.is_empty(),
        }
    }

    fn add(&mut self, fragments: Fragments) -> Result<()> {
        self.diff.add(&fragments.diff)?;
        if !fragments.json.is_empty() {
            self.json.add(std::mem::replace(&mut self.json_separator, ",\n").as_bytes())?;
            self.json.add(&fragments.json)?;
        }
        self.bodies.push(fragments.html, fragments.has_diagnostics);
        Ok(())
    }

    fn finish(mut self, summary: &Summary, summary_json: &[u8]) -> Result<Vec<Digest>> {
        self.json.add(END_OF_CHANGES)?;
        self.json.add(&summary_json[summary::JSON_START.len()..])?;
        html::write_page(summary, &self.bodies, &mut self.page.out).writing(&self.page.path)?;
        [self.diff, self.json, self.page].into_iter().map(Draft::finish).collect()
    }
}

/// `report.json` or `report.html` with its files' changes as they were, and all else from another summary.
pub fn with_summary(name: &str, old: &[u8], summary: &Summary) -> Vec<u8> {
    if name.ends_with(".json") {
        let changes = memchr::memmem::find(old, END_OF_CHANGES)
            .map_or(&[][..], |end| &old[..end + END_OF_CHANGES.len()]);
        let start = if changes.is_empty() { summary::JSON_START.as_bytes() } else { changes };
        return [start, &summary.to_json()[summary::JSON_START.len()..]].concat();
    }
    let (bodies, mut page) =
        (html::Bodies::of_page(&String::from_utf8_lossy(old), summary.files.len()), Vec::new());
    let _ = html::write_page(summary, &bodies, &mut page);
    page
}
