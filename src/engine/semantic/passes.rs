//! The macros that mean one thing in the device pass and another in the host pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Fact, Name};
use crate::engine::lex::Tokens;
use crate::engine::preprocess::{Macro, Reach};
use crate::engine::source::Source;
use crate::engine::syntax::is_keyword;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Device,
    Host,
}

impl Pass {
    /// The pass that compiles some CUDA code, if only one does.
    pub fn only(reach: Reach) -> Option<Self> {
        match (reach.is_in_device_pass, reach.is_in_host_pass, reach.is_amd_only) {
            (true, false, false) => Some(Self::Device),
            (false, true, false) => Some(Self::Host),
            _ => None,
        }
    }

    /// Whether a token may be something that only this pass's side can do. A call counts, unless its name
    /// shows a macro, the compiler's own, or a function that both sides have.
    pub fn may_be_needed_by(self, tokens: Tokens<'_>, at: usize) -> bool {
        let word = tokens.word(at);
        let is_anywhere = is_keyword(word)
            || word.starts_with(b"__builtin_")
            || matches!(
                word,
                b"assert" | b"defined" | b"printf" | b"_Pragma" | b"__attribute__" | b"__launch_bounds__"
            );
        let is_call = word.iter().any(u8::is_ascii_lowercase) && !is_anywhere && tokens.is_called(at);
        match self {
            Self::Device => is_call || matches!(word, b"threadIdx" | b"blockIdx" | b"blockDim" | b"gridDim"),
            Self::Host => {
                let is_intrinsic = word.starts_with(b"__") && !word.starts_with(b"__sync_");
                (is_call && !is_intrinsic) || matches!(word, b"throw" | b"try" | b"std")
            }
        }
    }
}

/// How a macro depends on the pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PassMacro {
    /// In one pass it stands for code that may need that side.
    Needs(Pass),
    /// One of [`PassQualifiers::marked_at_uses`].
    Qualifier,
}

impl PassMacro {
    /// What the names of such macros are listed under.
    pub(super) fn key(self) -> &'static [u8] {
        match self {
            Self::Needs(Pass::Device) => b"device",
            Self::Needs(Pass::Host) => b"host",
            Self::Qualifier => b"qualifier",
        }
    }
}

/// A file's macros of qualifiers that say `__device__` in the device pass and not in the host pass.
#[derive(Default)]
pub struct PassQualifiers {
    /// Every definition, in either pass, of those that only functions take.
    pub marked_at_definitions: Vec<Macro>,
    /// The names of those that a variable may take too, or that some other file defines for the host.
    marked_at_uses: Vec<usize>,
}

impl PassQualifiers {
    pub fn new(source: &Source) -> Self {
        let (tokens, reach) = (source.tokens(), |found: &Macro| source.conditions.reach(found.name));
        let macros = || source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive));
        let has = |found: &Macro, wanted: &[&[u8]]| {
            tokens.words(found.body.clone()).any(|word| wanted.contains(&word))
        };
        let is_words = |found: &Macro| {
            tokens
                .outermost(found.body.clone())
                .all(|at| !tokens.word(at).is_empty() || tokens.is_called(at - 1))
        };
        let is_devices =
            |found: &Macro| Pass::only(reach(found)) == Some(Pass::Device) && has(found, &[b"__device__"]);
        let on_device: Vec<_> = macros().filter(is_devices).filter(is_words).collect();
        let mut marks_on_host: FxHashMap<_, bool> = FxHashMap::default();
        for found in macros().filter(|found| !on_device.is_empty() && reach(found).is_in_host_pass) {
            *marks_on_host.entry(tokens.word(found.name)).or_default() |= has(&found, &[b"__device__"]);
        }
        let (mut qualifiers, mut names) = (Self::default(), FxHashSet::default());
        for found in on_device {
            let is_for_functions =
                has(&found, &[b"__host__", b"__forceinline__", b"__noinline__", b"__inline__"]);
            match marks_on_host.get(tokens.word(found.name)) {
                Some(true) => {}
                Some(false) if is_for_functions => names.extend([tokens.word(found.name)]),
                _ => qualifiers.marked_at_uses.push(found.name),
            }
        }
        qualifiers
            .marked_at_definitions
            .extend(macros().filter(|found| names.contains(tokens.word(found.name))));
        qualifiers
    }
}

pub(super) fn find(source: &Source) -> Vec<Fact<Name>> {
    let (tokens, reach) = (source.tokens(), |at| source.conditions.reach(at));
    let mut macros = Vec::new();
    for directive in &source.directives {
        if let Some((pass, found)) = Pass::only(reach(directive.start)).zip(Macro::parse(tokens, directive))
            && stands_for_code_of(tokens, &found, pass)
        {
            macros.push((found.name, PassMacro::Needs(pass)));
        }
    }
    if source.conditions.chains.len() > usize::from(source.conditions.has_include_guard) {
        macros.extend(
            PassQualifiers::new(source).marked_at_uses.into_iter().map(|name| (name, PassMacro::Qualifier)),
        );
    }
    macros
        .into_iter()
        .map(|(name, kind)| Fact::named(source, name, kind.key(), tokens.word(name).into()))
        .collect()
}

/// The markers that a host function gets are less harmless than a device function's, so only an intrinsic counts
/// for the device. The host has `__trap` and `__brkpt` too, and CUDA's qualifiers end as they start.
fn stands_for_code_of(tokens: Tokens<'_>, found: &Macro, pass: Pass) -> bool {
    let is_intrinsic = |at: usize| match tokens.word(at) {
        b"__trap" | b"__brkpt" => false,
        b"threadIdx" | b"blockIdx" | b"blockDim" | b"gridDim" => true,
        word => {
            ((word.starts_with(b"__") && !word.ends_with(b"__")) || word.starts_with(b"atomic"))
                && (found.body.len() == 1 || pass.may_be_needed_by(tokens, at))
        }
    };
    found
        .body
        .clone()
        .any(|at| if pass == Pass::Host { pass.may_be_needed_by(tokens, at) } else { is_intrinsic(at) })
}
