//! What each file still needs, counting what its includes hold.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::cause::rank;
use super::{Cause, Summary};
use crate::engine::diagnostic::{Diagnostic, Impact};

/// A file keeps this many inherited causes, those that block it first. The bound keeps the search linear.
const MOST_INHERITED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// No build of it succeeds until a person acts.
    Blocked,
    /// It may behave differently, or it doesn't build with some of the project's options.
    Review,
    Ready,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Blocked, Self::Review, Self::Ready];

    /// Of the code that has this diagnostic, once it is compiled.
    pub fn of(diagnostic: &Diagnostic) -> Self {
        match diagnostic.impact {
            Impact::Blocks => Self::Blocked,
            Impact::BlocksIfUsed | Impact::Differs => Self::Review,
            Impact::Slows | Impact::Informs => Self::Ready,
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

/// A cause that holds up a file, by its nearest site.
#[derive(Clone, Copy)]
pub struct Reason<'a> {
    pub site: &'a Diagnostic,
    pub status: Status,
}

impl Reason<'_> {
    /// Whether the site would block the file, but lies under an `#if` that the build's options decide.
    pub fn is_optional(self) -> bool {
        self.status != Status::of(self.site)
    }
}

/// How far a cause reaches.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// The files that hold a site or include one that does.
    pub files: usize,
    /// It would block a file, but each site lies under an `#if` that the build's options decide.
    pub is_optional: bool,
}

/// Follows a message, for people.
pub fn when(is_optional: bool) -> &'static str {
    if is_optional { " (only with some build options)" } else { "" }
}

pub struct Statuses<'a> {
    /// By rank, and among equals the certain and the widest first.
    pub causes: Vec<(Cause<'a>, Extent)>,
    /// For each of the summary's files, those that block it, and then the others by rank.
    pub reasons: Vec<Vec<Reason<'a>>>,
    /// Each file's place in the summary, by name.
    pub places: FxHashMap<&'a str, usize>,
    /// For each file, whether it holds CUDA or includes a file that does.
    pub has_cuda: Vec<bool>,
}

/// For each file, those that a build may include it from, and whether every build does.
type Includers = Vec<Vec<(usize, bool)>>;

impl<'a> Statuses<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        Self::with_causes(summary, Cause::group(&summary.diagnostics))
    }

    pub fn with_causes(summary: &'a Summary, causes: Vec<Cause<'a>>) -> Self {
        let places: FxHashMap<_, _> = summary.files.iter().map(|file| file.path.as_str()).zip(0..).collect();
        let mut includers = vec![Vec::new(); summary.files.len()];
        for (place, file) in summary.files.iter().enumerate() {
            for name in file.includes.iter().filter(|name| !file.unused_includes.contains(*name)) {
                let link = (place, !file.optional_includes.contains(name));
                places.get(name.as_str()).into_iter().for_each(|&included| includers[included].push(link));
            }
        }
        let mut has_cuda: Vec<_> = summary.files.iter().map(|file| file.has_cuda).collect();
        summary
            .diagnostics
            .iter()
            .filter_map(|site| places.get(site.file()))
            .for_each(|&place| has_cuda[place] = true);
        let mut waiting: Vec<_> = (0..has_cuda.len()).filter(|&place| has_cuda[place]).collect();
        while let Some(place) = waiting.pop() {
            let above = includers[place].iter().map(|&(includer, _)| includer);
            waiting.extend(above.filter(|&includer| !std::mem::replace(&mut has_cuda[includer], true)));
        }

        let causes = causes.into_iter().map(|cause| (cause, Extent::default())).collect();
        let mut statuses = Self { causes, reasons: vec![Vec::new(); summary.files.len()], places, has_cuda };
        let mut counted = FxHashSet::default();
        for status in [Status::Blocked, Status::Review] {
            for number in 0..statuses.causes.len() {
                statuses.spread(summary, &includers, number, status, &mut counted);
            }
        }
        statuses.causes.sort_by_key(|(cause, extent)| {
            (cause.rank(), extent.is_optional, Reverse(extent.files), Reverse(cause.sites.len()))
        });
        statuses
    }

    /// Gives a cause to the files that it leaves with this status. `counted` has the causes that each has already.
    fn spread(
        &mut self,
        summary: &Summary,
        includers: &Includers,
        number: usize,
        status: Status,
        counted: &mut FxHashSet<(usize, usize)>,
    ) {
        let (cause, extent) = &mut self.causes[number];
        let (own_status, blocks) = (Status::of(cause.first()), status == Status::Blocked);
        if blocks && own_status != Status::Blocked {
            return;
        }
        let sites = cause.sites.iter().filter_map(|site| Some((*self.places.get(site.file())?, *site)));
        let is_optional = |place: usize, site: &Diagnostic| {
            !site.is_compilers() && summary.files[place].optional_lines.contains(&site.line)
        };
        let mut waiting: VecDeque<_> =
            sites.filter(|(place, site)| !(blocks && is_optional(*place, site))).collect();
        extent.is_optional |= blocks && waiting.is_empty();
        let mut seen = FxHashSet::default();
        while let Some((place, site)) = waiting.pop_front() {
            if !seen.insert(place) {
                continue;
            }
            let is_new = counted.insert((place, number));
            extent.files += usize::from(is_new);
            if own_status == Status::Ready {
                continue;
            }
            self.reasons[place].extend(is_new.then_some(Reason { site, status }));
            // What the compiler refused in one file's unit says nothing of the others that include that file.
            // A file that uses a failing helper has a warning of its own.
            let is_inherited = !site.is_compilers() && site.impact != Impact::BlocksIfUsed;
            if self.reasons[place].len() <= MOST_INHERITED && is_inherited {
                let above = includers[place].iter().filter(|(includer, is_certain)| {
                    (*is_certain || !blocks) && self.reasons[*includer].len() < MOST_INHERITED
                });
                waiting.extend(above.map(|&(includer, _)| (includer, site)));
            }
        }
    }

    pub fn of(&self, place: usize) -> Status {
        self.reasons[place].first().map_or(Status::Ready, |reason| reason.status)
    }

    /// Sorts files by the rank of their first cause.
    pub fn sort(&self, places: &mut [usize]) {
        places.sort_by_cached_key(|&place| {
            (
                self.reasons[place].iter().map(|reason| rank(reason.site)).min().unwrap_or(u8::MAX),
                self.of(place),
            )
        });
    }

    /// The number of files with this status that hold or include CUDA.
    pub fn count(&self, status: Status) -> usize {
        (0..self.reasons.len()).filter(|&place| self.has_cuda[place] && self.of(place) == status).count()
    }
}
