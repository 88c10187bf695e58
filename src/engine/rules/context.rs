//! What a rule reads, and where it puts its edits and diagnostics.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::engine::diagnostic::{Code, Diagnostic, Impact};
use crate::engine::edit::{self, Edit};
use crate::engine::lex::Tokens;
use crate::engine::mapping::{LibraryId, LibrarySet, Mappings};
use crate::engine::options::Options;
use crate::engine::preprocess::Reach;
use crate::engine::semantic::FileView;
use crate::engine::semantic::resolve::Resolver;
use crate::engine::source::{Lines, Source};
use crate::engine::syntax::{ScopeKind, Space, Syntax};
use crate::engine::translation::{Change, ChangeKind, Translation, excerpt};

/// How far a snippet reaches to either side of its place.
const SNIPPET_REACH: usize = 160;

struct Recorded {
    edit: Edit,
    /// `None` for the later edits of one change.
    change: Option<(ChangeKind, Option<LibraryId>)>,
}

pub struct Context<'a> {
    pub source: &'a Source,
    pub tokens: Tokens<'a>,
    pub syntax: &'a Syntax<'a>,
    pub resolver: &'a Resolver<'a>,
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
    /// The branches that a rule has turned on or off: their ends and states, by their first tokens.
    switched: BTreeMap<usize, (usize, bool)>,
    edits: Vec<Recorded>,
    /// How many edits are in order, and so can be searched.
    settled: usize,
    diagnostics: Vec<Diagnostic>,
    reported_once: FxHashSet<(Code, String)>,
    lines: OnceCell<Lines>,
}

impl<'a> Context<'a> {
    pub fn new(resolver: &'a Resolver<'a>, options: &'a Options) -> Self {
        Self {
            source: resolver.source,
            tokens: resolver.source.tokens(),
            syntax: resolver.syntax,
            file: resolver.file,
            mappings: resolver.mappings,
            resolver,
            options,
            needed_headers: BTreeSet::new(),
            included_headers: BTreeMap::new(),
            aliases: BTreeMap::new(),
            claimed: FxHashSet::default(),
            libraries: LibrarySet::default(),
            switched: BTreeMap::new(),
            untranslatable_ptx: OnceCell::new(),
            edits: Vec::new(),
            settled: 0,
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

    /// Where the function around a token runs, also where the project's macros hide its qualifiers.
    pub fn space(&self, token: usize) -> Option<Space> {
        let functions = self.syntax.scopes(token).filter(|scope| scope.kind == ScopeKind::Function);
        functions
            .map(|function| self.space_of(function.header))
            .reduce(|inner, outer| if inner == Space::Unmarked { outer } else { inner })
    }

    pub fn space_of(&self, header: Range<usize>) -> Space {
        let has = |test: &dyn Fn(&[u8]) -> bool| {
            self.tokens
                .outermost(header.clone())
                .any(|at| self.file.aliases().means(self.tokens.word(at), test))
        };
        match (has(&|word| matches!(word, b"__device__" | b"__global__")), has(&|word| word == b"__host__")) {
            (false, _) => Space::Unmarked,
            (true, false) => Space::Device,
            (true, true) => Space::HostAndDevice,
        }
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(self.source.text()))
    }

    /// A token's spelling, for a message.
    pub fn spelling(&self, token: usize) -> Cow<'a, str> {
        String::from_utf8_lossy(self.tokens.spelling(token))
    }

    /// Replaces bytes, and reports that as one change. The text must hold as many line ends as they did.
    /// An edit swallows those that lie inside it.
    pub fn replace(
        &mut self,
        bytes: Range<usize>,
        text: impl Into<Vec<u8>>,
        kind: ChangeKind,
        library: Option<LibraryId>,
    ) {
        self.edits.push(Recorded {
            edit: Edit { range: bytes, text: text.into().into() },
            change: Some((kind, library)),
        });
    }

    /// Inserts text ahead of whatever else is inserted at that offset.
    pub fn insert_first(&mut self, offset: usize, text: String, kind: ChangeKind) {
        self.replace(offset..offset, text, kind, None);
        self.edits.rotate_right(1);
        self.settled = 0;
    }

    /// Replaces bytes as a further part of the last change.
    pub fn also_replace(&mut self, bytes: Range<usize>, text: impl Into<Vec<u8>>) {
        self.edits.push(Recorded { edit: Edit { range: bytes, text: text.into().into() }, change: None });
    }

    /// Gives a word another spelling.
    pub fn rename(&mut self, token: usize, target: &str, kind: ChangeKind, library: Option<LibraryId>) {
        let spelling = self.tokens.spelling(token);
        if spelling == target.as_bytes() {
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

    /// Puts the edits so far in order.
    pub fn settle(&mut self) {
        if self.settled < self.edits.len() {
            edit::settle(&mut self.edits, |recorded| &recorded.edit);
            self.settled = self.edits.len();
        }
    }

    pub fn finish(mut self) -> Translation {
        self.settle();
        let change = |Recorded { edit, change }: &Recorded| {
            let (kind, library) = (*change)?;
            let (line, column) = self.lines().position(edit.range.start);
            let (from, to) =
                (excerpt(self.source.text(), edit.range.clone()), excerpt(&edit.text, 0..edit.text.len()));
            Some(Change { line, column, kind, library, from, to })
        };
        let changes = self.edits.iter().filter_map(change).collect();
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
