//! What a rule reads, and where it puts its edits and diagnostics.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::engine::diagnostic::{Code, Diagnostic, Impact};
use crate::engine::edit::{self, Edit, Part};
use crate::engine::lex::Tokens;
use crate::engine::mapping::{LibraryId, LibrarySet, Mappings};
use crate::engine::options::Options;
use crate::engine::preprocess::Reach;
use crate::engine::semantic::FileView;
use crate::engine::semantic::resolve::Semantics;
use crate::engine::semantic::{Space, Type};
use crate::engine::source::{Lines, Source};
use crate::engine::syntax::{Expr, Syntax};
use crate::engine::translation::{Change, ChangeKind, Translation, excerpt};

/// How far a snippet reaches to either side of its place.
const SNIPPET_REACH: usize = 160;

/// What the report says of a change, at the start of its first edit.
struct Recorded {
    kind: ChangeKind,
    library: Option<LibraryId>,
    range: Range<usize>,
}

pub struct Context<'a> {
    pub source: &'a Source,
    pub tokens: Tokens<'a>,
    pub syntax: &'a Syntax<'a>,
    pub semantics: &'a Semantics<'a>,
    pub file: FileView<'a>,
    pub options: &'a Options,
    pub mappings: &'a Mappings,
    /// The compatibility headers to include near the top.
    pub needed_headers: BTreeSet<&'static str>,
    /// The compatibility headers that the file's own includes name, and the first token that does.
    pub included_headers: BTreeMap<&'static str, usize>,
    /// The `#define`s to put near the top, for names that can't be renamed where they stand.
    pub aliases: BTreeMap<String, &'a str>,
    /// The words that an earlier rule has dealt with, which the renaming leaves alone.
    pub claimed: FxHashSet<usize>,
    pub libraries: LibrarySet,
    /// The keywords of the `asm` statements that have no translation, once a rule has asked.
    pub untranslatable_ptx: OnceCell<Vec<usize>>,
    /// The tiles that each `mma` or `ldmatrix` is to be given, by its keyword.
    pub ptx_tiles: BTreeMap<usize, String>,
    pub failing: super::unused_code::Failing<'a>,
    /// The branches that a rule has turned on or off: their ends and states, by their first tokens.
    switched: BTreeMap<usize, (usize, bool)>,
    changes: Vec<Recorded>,
    edits: Vec<Part>,
    /// How many edits are in order, and so can be searched, and how many changes those came from.
    settled: usize,
    settled_changes: usize,
    diagnostics: Vec<Diagnostic>,
    reported_once: FxHashSet<(Code, String)>,
    lines: OnceCell<Lines>,
}

impl<'a> Context<'a> {
    pub fn new(semantics: &'a Semantics<'a>, options: &'a Options) -> Self {
        Self {
            source: semantics.source,
            tokens: semantics.source.tokens(),
            syntax: semantics.syntax,
            file: semantics.file,
            mappings: semantics.mappings,
            semantics,
            options,
            needed_headers: BTreeSet::new(),
            included_headers: BTreeMap::new(),
            aliases: BTreeMap::new(),
            claimed: FxHashSet::default(),
            libraries: LibrarySet::default(),
            switched: BTreeMap::new(),
            untranslatable_ptx: OnceCell::new(),
            ptx_tiles: BTreeMap::new(),
            failing: Default::default(),
            edits: Vec::new(),
            changes: Vec::new(),
            settled: 0,
            settled_changes: 0,
            diagnostics: Vec::new(),
            reported_once: FxHashSet::default(),
            lines: OnceCell::new(),
        }
    }

    pub fn reach(&self, token: usize) -> Reach {
        let reach = self.file.settle(self.source.conditions.reach(token));
        match self.switched.range(..=token).next_back() {
            Some((_, &(end, is_live))) if token < end => reach.switched(is_live),
            _ => reach,
        }
    }

    /// Says whether AMD builds compile a branch, now that its condition is rewritten.
    pub fn set_live(&mut self, body: Range<usize>, is_live: bool) {
        self.switched.insert(body.start, (body.end, is_live));
    }

    /// Whether an AMD build may compile a token, and its authors wrote it for CUDA.
    pub fn is_cuda_code(&self, token: usize) -> bool {
        let reach = self.reach(token);
        reach.is_live && !reach.is_amd_only
    }

    /// Where the function around a token runs. `None` outside all functions.
    pub fn space(&self, token: usize) -> Option<Space> {
        self.semantics.space(token)
    }

    pub fn type_of(&self, expression: Expr<'a>) -> Option<Type<'a>> {
        self.semantics.type_of(expression)
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(self.source.text()))
    }

    /// A token's spelling, for a message.
    pub fn spelling(&self, token: usize) -> Cow<'a, str> {
        String::from_utf8_lossy(self.tokens.spelling(token))
    }

    /// Replaces bytes, as the start of a change. The text must hold as many line ends as they did.
    /// To cover what earlier rules changed, make the text with [`Self::translated`].
    pub fn replace(
        &mut self,
        bytes: Range<usize>,
        text: impl Into<Vec<u8>>,
        kind: ChangeKind,
        library: Option<LibraryId>,
    ) {
        self.changes.push(Recorded { kind, library, range: bytes.clone() });
        self.also_replace(bytes, text);
    }

    pub fn insert_before(&mut self, token: usize, text: impl Into<Vec<u8>>, kind: ChangeKind) {
        let offset = self.tokens.range(token).start;
        self.replace(offset..offset, text, kind, None);
    }

    pub fn insert_after(&mut self, token: usize, text: impl Into<Vec<u8>>, kind: ChangeKind) {
        let offset = self.tokens.range(token).end;
        self.replace(offset..offset, text, kind, None);
    }

    /// Inserts text ahead of whatever else is inserted at that offset.
    pub fn insert_first(&mut self, offset: usize, text: String, kind: ChangeKind) {
        self.replace(offset..offset, text, kind, None);
        self.edits.rotate_right(1);
        self.settled = 0;
    }

    /// Replaces bytes as a further part of the last change, which applies whole or not at all.
    pub fn also_replace(&mut self, bytes: Range<usize>, text: impl Into<Vec<u8>>) {
        let edit = Edit { range: bytes, text: text.into().into() };
        self.edits.push(Part { edit, change: self.changes.len().saturating_sub(1) });
    }

    /// Takes a token out as a part of the last change, with the space after it.
    pub fn also_remove(&mut self, token: usize) {
        let Range { start, end } = self.tokens.range(token);
        self.also_replace(start..end + usize::from(self.source.text().get(end) == Some(&b' ')), "");
    }

    /// Gives a word another spelling.
    pub fn rename(&mut self, token: usize, target: &str, kind: ChangeKind, library: Option<LibraryId>) {
        let spelling = self.tokens.spelling(token);
        if spelling == target.as_bytes() {
            // Edits that follow are still a change of their own.
            self.changes.push(Recorded { kind, library, range: self.tokens.range(token) });
            return;
        }
        let mut text = target.as_bytes().to_vec();
        // The splices inside a word move behind it, so that lines keep their numbers.
        text.extend(spelling.iter().filter(|&&byte| !crate::engine::lex::is_word_byte(byte)));
        self.replace(self.tokens.range(token), text, kind, library);
    }

    /// Puts text on both sides of some tokens, as part of the last change.
    pub fn surround(&mut self, tokens: Range<usize>, before: &str, after: &str) {
        let bytes = self.tokens.span(tokens);
        self.also_replace(bytes.start..bytes.start, before);
        self.also_replace(bytes.end..bytes.end, after);
    }

    /// The same as a change of its own, unless a comment keeps either end as it is.
    pub fn enclose(&mut self, tokens: Range<usize>, before: &str, after: &str, kind: ChangeKind) {
        let Range { start, end } = self.tokens.span(tokens);
        if !self.source.controls.is_off(start) && !self.source.controls.is_off(end.saturating_sub(1)) {
            self.replace(start..start, before, kind, None);
            self.also_replace(end..end, after);
        }
    }

    /// Some bytes as the earlier rules left them, for a rule that moves code.
    pub fn translated(&self, bytes: Range<usize>) -> Vec<u8> {
        let settled = &self.edits[..self.settled];
        let first = settled.partition_point(|recorded| recorded.edit.range.start < bytes.start);
        let inside = settled[first..]
            .iter()
            .map(|recorded| &recorded.edit)
            .take_while(|edit| edit.range.end <= bytes.end);
        edit::apply(self.source.text(), bytes.clone(), inside)
    }

    /// The same for some tokens, without the comments and line ends between them.
    pub fn translated_on_one_line(&self, tokens: Range<usize>) -> Vec<u8> {
        let spaced = |at: usize| {
            let is_apart = at + 1 < tokens.end && !self.tokens.touches_next(at);
            self.translated(self.tokens.range(at)).into_iter().chain(is_apart.then_some(b' '))
        };
        tokens.clone().flat_map(spaced).collect()
    }

    pub fn need_header(&mut self, header: &str) {
        self.needed_headers.extend(crate::engine::compat::find(header));
    }

    /// The host pass compiles device code too, but nothing that it makes of it runs.
    fn matters(&self, code: Code, token: usize) -> bool {
        let reach = self.reach(token);
        reach.is_in_device_pass
            || (reach.is_live
                && (code.impact() == Impact::Blocks || self.space(token) != Some(Space::Device)))
    }

    /// Whether [`Self::report`] would keep a diagnostic at a token.
    pub fn is_reportable(&self, code: Code, token: usize) -> bool {
        self.matters(code, token)
            && !self.source.controls.allows(code, self.lines().number(self.tokens.range(token).start))
    }

    /// Reports a token, unless no AMD build compiles it or a comment allows the code there.
    pub fn report(&mut self, code: Code, token: usize, subject: &str, message: String, advice: &str) {
        if self.matters(code, token) {
            self.report_bytes(code, self.tokens.range(token), subject, message, advice);
        }
    }

    /// Gives what is reported inside another impact than its code's usual one.
    pub fn with_impact(&mut self, impact: Impact, report: impl FnOnce(&mut Self)) {
        let before = self.diagnostics.len();
        report(self);
        self.diagnostics[before..].iter_mut().for_each(|diagnostic| diagnostic.impact = impact);
    }

    /// Gives the one warning with this advice the impact of the use at `token`, where that is worse.
    pub fn worsen_first(&mut self, code: Code, token: usize, advice: &str, impact: Impact) {
        if self.matters(code, token) && self.reported_once.insert((code, format!("{impact:?}: {advice}"))) {
            let shared = |found: &&mut Diagnostic| found.code == code && found.advice.starts_with(advice);
            self.diagnostics
                .iter_mut()
                .filter(shared)
                .for_each(|found| found.impact = found.impact.min(impact));
        }
    }

    /// Reports a subject only the first time in a file.
    pub fn report_once(&mut self, code: Code, token: usize, subject: &str, message: String, advice: &str) {
        self.report_first(code, token, subject, subject, message, advice);
    }

    /// Reports only the first in a file of the subjects that form a group.
    pub fn report_first(
        &mut self,
        code: Code,
        token: usize,
        group: &str,
        subject: &str,
        message: String,
        advice: &str,
    ) {
        if self.matters(code, token) && self.reported_once.insert((code, group.to_owned())) {
            self.report(code, token, subject, message, advice);
        }
    }

    pub fn report_bytes(
        &mut self,
        code: Code,
        bytes: Range<usize>,
        subject: &str,
        message: String,
        advice: &str,
    ) {
        let text = self.source.text();
        let (line, column) = self.lines().position(bytes.start);
        if self.source.controls.allows(code, line) {
            return;
        }
        let whole = self.lines().range(line, text);
        let end = whole.end.min(bytes.start + SNIPPET_REACH);
        let start = whole.start.max(bytes.start.saturating_sub(SNIPPET_REACH)).min(bytes.start);
        let [before, place, after] =
            [start..bytes.start, bytes.start..bytes.end.min(end), bytes.end.min(end)..end]
                .map(|range| String::from_utf8_lossy(&text[range]).replace(['\r', '\n'], ""));
        self.diagnostics.push(Diagnostic {
            code,
            impact: code.impact(),
            file: self.source.path().to_owned(),
            line,
            column,
            subject: subject.to_owned(),
            message,
            advice: advice.to_owned(),
            highlight: before.len()..before.len() + place.len(),
            snippet: before + &place + &after,
        });
    }

    /// Ends a rule: puts the edits so far in order, and reports all that it gave up on. `task` says what it is for.
    pub fn settle(&mut self, task: &str) {
        let mut lost = self.syntax.take_unread();
        if self.settled < self.edits.len() {
            let dropped = edit::settle(&mut self.edits, self.settled_changes);
            let token_at = |offset| self.tokens.list.partition_point(|token| token.end() <= offset);
            lost.extend(dropped.iter().map(|part| token_at(self.changes[part.change].range.start)));
        }
        (self.settled, self.settled_changes) = (self.edits.len(), self.changes.len());
        lost.retain(|&token| !self.reach(token).is_amd_only);
        lost.sort_unstable();
        lost.dedup_by_key(|token| self.lines().number(self.tokens.range(*token).start));
        for token in lost {
            let message = format!("this code could not be read far enough to {task}");
            let advice = "check it yourself, or spell it without the macro or `#if` that cuts through it";
            self.report(Code::Unparsed, token, task, message, advice);
        }
        // Reporting asks where code runs, which is no rule's question.
        self.syntax.take_unread();
    }

    pub fn finish(mut self) -> Translation {
        let change = |Part { edit, change }: &Part| {
            let Recorded { kind, library, .. } =
                *self.changes.get(*change).filter(|first| first.range == edit.range)?;
            let (line, column) = self.lines().position(edit.range.start);
            let (from, to) =
                (excerpt(self.source.text(), edit.range.clone()), excerpt(&edit.text, 0..edit.text.len()));
            Some(Change { line, column, kind, library, from, to })
        };
        let mut parts: Vec<_> = self.edits.iter().collect();
        parts.dedup_by(|next, first| next.change == first.change && next.edit.range == first.edit.range);
        let changes = parts.into_iter().filter_map(change).collect();
        self.diagnostics.sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
        let (output, edits) =
            self.source.finish(self.edits.into_iter().map(|recorded| recorded.edit).collect());
        let mut compat_headers = self.needed_headers;
        compat_headers.extend(self.included_headers.keys());
        Translation {
            output,
            edits,
            changes,
            diagnostics: self.diagnostics,
            compat_headers,
            libraries: self.libraries,
        }
    }
}
