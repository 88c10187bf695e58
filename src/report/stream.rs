//! Writes `changes.diff`, `report.json` and `report.html` as files are translated.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::diff::{Diff, Span};
use super::{Summary, html, push_labelled, summary};
use crate::engine::edit::Edit;
use crate::error::Result;
use crate::fs::{Attempt, Digest, Hashing};
use crate::load::Translated;

const BUFFER: usize = 1 << 16;

/// One source's part of each report.
pub struct Fragments {
    diff: Vec<u8>,
    json: Vec<u8>,
    html: Vec<u8>,
}

impl Fragments {
    pub fn new(file: &Translated<'_>) -> Self {
        let spans = spans(&file.translation.edits);
        let diff = Diff::from_spans(file.original(), file.output(), &spans, b'\n');
        let mut unified = Vec::new();
        diff.write_unified(Some(&file.input.name), Some(&file.input.output), &mut unified);
        Self { diff: unified, json: changes_json(file), html: html::file_body(file, &diff, &spans) }
    }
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

    fn finish(mut self, name: &'static str) -> Result<(&'static str, PathBuf, Digest)> {
        self.out.flush().writing(&self.path)?;
        Ok((name, self.path, self.out.get_ref().digest()))
    }
}

pub struct Reports {
    diff: Draft,
    json: Draft,
    json_separator: &'static str,
    /// The page opens with the totals, so the files' parts wait here until those are known.
    html_bodies: Vec<Vec<u8>>,
    html_total: usize,
}

impl Reports {
    /// `scratch` gives an unused path at each call.
    pub fn new(scratch: impl Fn() -> PathBuf) -> Result<Self> {
        let mut json = Draft::new(scratch())?;
        json.add(format!("{}\"changes\":[", summary::JSON_START).as_bytes())?;
        let diff = Draft::new(scratch())?;
        Ok(Self { diff, json, json_separator: "\n", html_bodies: Vec::new(), html_total: 0 })
    }

    /// Adds the next source.
    pub fn add(&mut self, fragments: Fragments) -> Result<()> {
        self.diff.add(&fragments.diff)?;
        if !fragments.json.is_empty() {
            self.json.add(std::mem::replace(&mut self.json_separator, ",\n").as_bytes())?;
            self.json.add(&fragments.json)?;
        }
        let fits = fragments.html.is_empty() || self.html_total < html::LARGEST_PAGE;
        let body = if fits { fragments.html } else { html::LEFT_OUT.to_vec() };
        self.html_total += body.len();
        self.html_bodies.push(body);
        Ok(())
    }

    /// Returns each report's name, scratch file and digest.
    pub fn finish(
        mut self,
        summary: &Summary,
        summary_json: &[u8],
        scratch: PathBuf,
    ) -> Result<Vec<(&'static str, PathBuf, Digest)>> {
        self.json.add(b"\n],")?;
        self.json.add(&summary_json[summary::JSON_START.len()..])?;
        let mut page = Draft::new(scratch)?;
        html::write_page(summary, &self.html_bodies, &mut page.out).writing(&page.path)?;
        Ok(vec![
            self.diff.finish("changes.diff")?,
            self.json.finish("report.json")?,
            page.finish("report.html")?,
        ])
    }
}
