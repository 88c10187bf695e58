//! What each file still needs, counting what its includes hold.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Summary;
use crate::engine::diagnostic::{Diagnostic, Impact};

/// A file keeps this many inherited causes, the gravest first. The bound keeps the search linear.
const MOST_INHERITED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It doesn't build until a person acts.
    Blocked,
    /// It builds, and may behave differently.
    Review,
    Ready,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Blocked, Self::Review, Self::Ready];

    pub fn of(diagnostic: &Diagnostic) -> Self {
        match diagnostic.impact {
            Impact::Blocks => Self::Blocked,
            Impact::Differs => Self::Review,
            Impact::Informs => Self::Ready,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Review => "review",
            Self::Ready => "ready",
        }
    }
}

/// Diagnostics that repeat one another: one thing to do.
pub struct Cause<'a> {
    /// Never empty, and in the order of the tree.
    pub sites: Vec<&'a Diagnostic>,
    /// The files that hold a site or include one that does.
    pub files: usize,
}

impl<'a> Cause<'a> {
    /// Groups diagnostics, the gravest first and otherwise in order. Leaves `files` at 0.
    pub fn group(diagnostics: &'a [Diagnostic]) -> Vec<Self> {
        Self::group_by(diagnostics, |diagnostic| {
            (diagnostic.code, diagnostic.impact, &diagnostic.subject, &diagnostic.message)
        })
    }

    /// Larger groups, whose subjects may differ: those that get the same advice.
    pub fn group_by_advice(diagnostics: &'a [Diagnostic]) -> Vec<Self> {
        Self::group_by(diagnostics, |diagnostic| (diagnostic.code, diagnostic.impact, &diagnostic.advice))
    }

    fn group_by<K: Hash + Eq>(diagnostics: &'a [Diagnostic], key: impl Fn(&'a Diagnostic) -> K) -> Vec<Self> {
        let mut causes: Vec<Self> = Vec::new();
        let mut known = FxHashMap::default();
        for diagnostic in diagnostics {
            let index = *known.entry(key(diagnostic)).or_insert_with(|| {
                causes.push(Self { sites: Vec::new(), files: 0 });
                causes.len() - 1
            });
            causes[index].sites.push(diagnostic);
        }
        causes.sort_by_key(Self::status);
        causes
    }

    pub fn first(&self) -> &'a Diagnostic {
        self.sites[0]
    }

    pub fn status(&self) -> Status {
        Status::of(self.first())
    }
}

pub struct Statuses<'a> {
    /// The gravest first; among equals, the one that holds up the most files.
    pub causes: Vec<Cause<'a>>,
    /// For each of the summary's files, the nearest site of each warning's cause, the gravest first.
    pub reasons: Vec<Vec<&'a Diagnostic>>,
    /// Each file's place in the summary, by name.
    pub places: FxHashMap<&'a str, usize>,
}

impl<'a> Statuses<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        Self::with_causes(summary, Cause::group(&summary.diagnostics))
    }

    pub fn with_causes(summary: &'a Summary, mut causes: Vec<Cause<'a>>) -> Self {
        let places: FxHashMap<_, _> = summary.files.iter().map(|file| file.path.as_str()).zip(0..).collect();
        let mut includers = vec![Vec::new(); summary.files.len()];
        for (place, file) in summary.files.iter().enumerate() {
            for &included in file.includes.iter().filter_map(|name| places.get(name.as_str())) {
                includers[included].push(place);
            }
        }
        let mut reasons = vec![Vec::new(); summary.files.len()];
        let mut last_cause = vec![usize::MAX; summary.files.len()];
        for (number, cause) in causes.iter_mut().enumerate() {
            let is_warning = cause.status() != Status::Ready;
            let mut waiting: VecDeque<_> =
                cause.sites.iter().filter_map(|site| Some((*places.get(site.file())?, *site))).collect();
            while let Some((place, site)) = waiting.pop_front() {
                if std::mem::replace(&mut last_cause[place], number) == number {
                    continue;
                }
                cause.files += 1;
                if is_warning {
                    reasons[place].push(site);
                }
                if is_warning && reasons[place].len() <= MOST_INHERITED {
                    let has_room = |includer: &&usize| reasons[**includer].len() < MOST_INHERITED;
                    waiting
                        .extend(includers[place].iter().filter(has_room).map(|&includer| (includer, site)));
                }
            }
        }
        causes.sort_by_key(|cause| (cause.status(), Reverse(cause.files), Reverse(cause.sites.len())));
        Self { causes, reasons, places }
    }

    pub fn of(&self, place: usize) -> Status {
        self.reasons[place].first().map_or(Status::Ready, |site| Status::of(site))
    }

    /// The number of files with this status.
    pub fn count(&self, status: Status) -> usize {
        (0..self.reasons.len()).filter(|&place| self.of(place) == status).count()
    }
}
