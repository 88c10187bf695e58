//! Groups of diagnostics, in the order in which to deal with them.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::engine::diagnostic::{Diagnostic, Impact};

/// Diagnostics that repeat one another: one thing to do.
pub struct Cause<'a> {
    /// Never empty, and in the order of the tree.
    pub sites: Vec<&'a Diagnostic>,
}

impl<'a> Cause<'a> {
    /// Groups diagnostics by rank, and otherwise in order.
    pub fn group(diagnostics: &'a [Diagnostic]) -> Vec<Self> {
        Self::group_by(diagnostics, |diagnostic| {
            (diagnostic.code, diagnostic.impact, &diagnostic.subject, &diagnostic.message)
        })
    }

    /// Larger groups, whose subjects may differ: those that get the same advice.
    #[cfg(feature = "cli")]
    pub fn group_by_advice(diagnostics: &'a [Diagnostic]) -> Vec<Self> {
        // Each of the compiler's messages is another thing to do.
        let message = |diagnostic: &'a Diagnostic| diagnostic.is_compilers().then_some(&diagnostic.subject);
        Self::group_by(diagnostics, |diagnostic| {
            (diagnostic.code, diagnostic.impact, &diagnostic.advice, message(diagnostic))
        })
    }

    fn group_by<K: Hash + Eq>(diagnostics: &'a [Diagnostic], key: impl Fn(&'a Diagnostic) -> K) -> Vec<Self> {
        let mut causes: Vec<Self> = Vec::new();
        let mut known = FxHashMap::default();
        for diagnostic in diagnostics {
            let index = *known.entry(key(diagnostic)).or_insert_with(|| {
                causes.push(Self { sites: Vec::new() });
                causes.len() - 1
            });
            causes[index].sites.push(diagnostic);
        }
        causes.sort_by_key(Self::rank);
        causes
    }

    pub fn first(&self) -> &'a Diagnostic {
        self.sites[0]
    }

    pub fn rank(&self) -> u8 {
        rank(self.first())
    }
}

/// A wrong result comes first, since nothing else would show it. Then comes what won't build, and then speed.
pub fn rank(diagnostic: &Diagnostic) -> u8 {
    match diagnostic.impact {
        Impact::Differs => 0,
        Impact::Blocks => 1,
        Impact::BlocksIfUsed => 2,
        Impact::Slows => 3,
        Impact::Informs => 4,
    }
}
