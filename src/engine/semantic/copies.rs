//! What device functions and macros do to asynchronous copies: start them, group them or wait for them.
//!
//! Functions are told apart by name alone. One that is unknown may do anything, and so counts as waiting.

use std::cell::RefCell;
use std::ops::{BitOr, Range};

use rustc_hash::{FxHashMap, FxHashSet};

use super::FileView;
use super::index::{Fact, Name};
use crate::engine::lex::{Kind, back};
use crate::engine::preprocess::Macro;
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::{Scope, ScopeKind, Syntax, is_name};

/// A longer chain of calls counts as unknown.
const MAX_DEPTH: usize = 32;
/// So does a longer lambda, since each is read again with those around it.
const MAX_LAMBDA_TOKENS: usize = 4096;
const MAX_NAMES: usize = 8;
/// The name that all implicit definitions share.
const IMPLICIT: &[u8] = b"()";

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Effects(u8);

impl Effects {
    pub const COPIES: Self = Self(1);
    pub const COMMITS: Self = Self(2);
    /// It waits for all but some of the newest groups.
    pub const WAITS_FOR_GROUPS: Self = Self(4);
    pub const WAITS_OTHERWISE: Self = Self(8);
    pub const UNKNOWN: Self = Self(16);
    /// It may read or write memory, apart from its copies.
    pub const WORKS: Self = Self(32);
    /// It is a barrier or the like, across which the optimiser follows no value through memory.
    pub const ORDERS: Self = Self(64);
    /// It has PTX's `mma`.
    pub const MULTIPLIES: Self = Self(128);

    pub const WAITS: Self = Self(Self::WAITS_FOR_GROUPS.0 | Self::WAITS_OTHERWISE.0);
    pub const MAY_WAIT: Self = Self(Self::WAITS.0 | Self::UNKNOWN.0);

    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What some code does itself, and the functions and macros that it calls.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Summary {
    own: Effects,
    calls: Vec<Name>,
}

/// The summaries that a header offers. One under the empty name says that the file starts copies.
pub(super) fn survey<'a>(source: &'a Source, syntax: &'a Syntax<'a>) -> Vec<Fact<Summary>> {
    let (reader, mut facts) = (Reader::new(source, syntax), Vec::new());
    let first_copy = reader.own_copies().next();
    let has_device_code =
        [Mark::DeviceQualifier, Mark::Asm].iter().any(|&mark| source.marked(mark).next().is_some());
    // Macros may hide the qualifiers. Reading too many files only costs time.
    let may_wait = || ["wait", "Wait", "WAIT"].iter().any(|text| reader.has(text));
    if !source.is_cuda_unit() && (has_device_code || first_copy.is_some() || may_wait()) {
        for found in reader.definitions() {
            let summary = reader.summary_of(&found);
            facts.extend(
                found.is_implicit.then(|| Fact::named(source, found.body.start, IMPLICIT, summary.clone())),
            );
            facts.extend(found.names.iter().map(|&name| Fact::at(source, name, summary.clone())));
        }
    }
    facts.extend(first_copy.map(|at| Fact::named(source, at, b"", Summary::default())));
    facts
}

struct Definition {
    /// More than one where a macro with arguments stands in its header.
    names: Vec<usize>,
    header: Range<usize>,
    body: Range<usize>,
    is_macro: bool,
    /// It runs where no call is spelled: an operator, a constructor, a destructor or a macro without parameters.
    is_implicit: bool,
}

struct Reader<'a> {
    source: &'a Source,
    syntax: &'a Syntax<'a>,
    /// The file makes pipelines, each for one thread. The others tell other threads of a commit.
    has_private_pipelines: bool,
    names_copies: bool,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, syntax: &'a Syntax<'a>) -> Self {
        let has = |text: &str| memchr::memmem::find(source.text(), text.as_bytes()).is_some();
        let names_copies = (!source.sites.is_empty() && has("memcpy_async"))
            || (source.marked(Mark::Asm).next().is_some() && has("cp.async"));
        let has_private_pipelines = names_copies && has("make_pipeline") && !has("pipeline_shared_state");
        Self { source, syntax, has_private_pipelines, names_copies }
    }

    fn has(&self, text: &str) -> bool {
        memchr::memmem::find(self.source.text(), text.as_bytes()).is_some()
    }

    fn own_copies(&self) -> impl Iterator<Item = usize> {
        let searched = if self.names_copies { self.source.tokens().len() } else { 0 };
        (0..searched).filter(|&at| self.built_in(at).is_some_and(|effects| effects.any(Effects::COPIES)))
    }

    /// The macros and the functions. One function inside another is left unknown, so that no token is read twice.
    fn definitions(&self) -> Vec<Definition> {
        let (source, tokens) = (self.source, self.source.tokens());
        let of_macro = |Macro { name, parameters, body }| {
            let may_act = body.clone().any(|at| matches!(tokens.kind(at), Kind::Word | Kind::String));
            let is_implicit = parameters.is_none();
            let header = name..body.start;
            (may_act || !is_implicit).then(|| Definition {
                names: vec![name],
                header,
                body,
                is_macro: true,
                is_implicit,
            })
        };
        let macros =
            source.directives.iter().filter_map(|directive| of_macro(Macro::parse(tokens, directive)?));
        let (mut all, mut at) = (Vec::from_iter(macros), 0);
        while at < tokens.len() {
            let is_brace = tokens.kind(at) == Kind::Open(b'{') && !tokens.in_directive(at);
            let function = is_brace.then(|| self.function(at)).flatten();
            at = function.as_ref().map_or(0, |found| found.body.end).max(at + 1);
            all.extend(function);
        }
        all
    }

    fn function(&self, open: usize) -> Option<Definition> {
        let (syntax, tokens) = (self.syntax, self.source.tokens());
        let Scope { kind: ScopeKind::Function, header, is_lambda: false, .. } = syntax.scope(open) else {
            return None;
        };
        let starts_initializers =
            |at: usize| tokens.is_punct(at, b':') && tokens.kind_before(at) == Kind::Close(b')');
        let parts = || tokens.outermost(header.clone()).take_while(|&at| !starts_initializers(at));
        let names: Vec<_> = parts().filter(|&at| self.is_call(at)).take(MAX_NAMES).collect();
        let is_of_class = |&name: &usize| {
            let class = match tokens.kind_before(name) {
                // The arguments of a template may lie between.
                Kind::Scope => parts().find(|&at| at < name && tokens.word(at) == tokens.word(name)),
                _ => syntax.scopes(name).next().and_then(|scope| scope.name),
            };
            tokens.is_punct(back(name, 1), b'~')
                || class.is_some_and(|class| tokens.word(class) == tokens.word(name))
        };
        let is_operator = parts().any(|at| tokens.word(at) == b"operator");
        let is_implicit = is_operator || names.is_empty() || names.iter().any(is_of_class);
        let body = header.start..tokens.skip(open);
        let after_parameters =
            tokens.outermost(body.clone()).find(|&at| at == open || starts_initializers(at));
        let body = after_parameters.unwrap_or(open)..body.end;
        Some(Definition { names, header: header.start..body.start, body, is_macro: false, is_implicit })
    }

    fn summary_of(&self, definition: &Definition) -> Summary {
        let (tokens, mut summary) = (self.source.tokens(), Summary::default());
        if tokens.words(definition.header.clone()).any(|word| word.ends_with(b"noinline__")) {
            summary.own = Effects::ORDERS;
        }
        let lists = tokens.outermost(definition.header.clone()).filter_map(|at| tokens.inside(at));
        let parameters: FxHashSet<_> = lists.flat_map(|list| tokens.words(list)).collect();
        // Such a macro may stand for a function's name.
        let is_alias = definition.is_macro && definition.is_implicit;
        for at in definition.body.clone() {
            let is_live = || self.source.conditions.reach(at).is_live;
            if let Some(effects) = self.built_in(at) {
                summary.own = summary.own | effects;
            } else if (self.is_call(at) || (is_alias && is_name(tokens.word(at)))) && is_live() {
                match parameters.contains(tokens.word(at)) {
                    true => summary.own = summary.own | Effects::UNKNOWN,
                    false => summary.calls.push(tokens.word(at).into()),
                }
            }
        }
        summary.calls.sort_unstable();
        summary.calls.dedup();
        summary
    }

    /// Whether a name is followed by arguments, or is a statement by itself, which only a macro can be.
    fn is_call(&self, at: usize) -> bool {
        let tokens = self.source.tokens();
        let is_alone = || {
            let starts = matches!(
                tokens.kind_before(at),
                Kind::Punct(b';') | Kind::Open(b'{') | Kind::Close(b'}' | b')') | Kind::EndOfDirective
            );
            (starts || tokens.word_before(at) == b"else") && tokens.is_punct(at + 1, b';')
        };
        let after = || self.syntax.closing_angle(at + 1).map_or(at + 1, |close| close + 1);
        tokens.kind(at) == Kind::Word
            && (tokens.kind(after()) == Kind::Open(b'(') || is_alone())
            && is_name(tokens.word(at))
            && !matches!(tokens.word_before(at), b"define" | b"pragma")
            && tokens.word(at) != b"defined"
    }

    /// The effects of a token that needs no definition. `None` for any other name.
    fn built_in(&self, at: usize) -> Option<Effects> {
        let tokens = self.source.tokens();
        let is_comparing = |at: usize| matches!(tokens.kind(at), Kind::Punct(b'=' | b'<' | b'>' | b'!'));
        Some(match tokens.kind(at) {
            Kind::String => of_ptx(tokens.spelling(at)),
            Kind::Word => return self.of_word(at),
            Kind::HeaderName => Effects::UNKNOWN,
            // What an array, a pointer or another call gives is called.
            Kind::Close(bracket) if tokens.kind(at + 1) == Kind::Open(b'(') => {
                let open = tokens.partner(at)?;
                let is_called = match bracket {
                    b']' => matches!(tokens.kind_before(open), Kind::Word | Kind::Close(_)),
                    _ => tokens.is_punct(open + 1, b'*') || is_name(tokens.word_before(open)),
                };
                if is_called { Effects::UNKNOWN } else { Effects::default() }
            }
            Kind::Punct(b'=') if is_comparing(back(at, 1)) || tokens.is_punct(at + 1, b'=') => {
                Effects::default()
            }
            Kind::Punct(b'=' | b'*') | Kind::Open(b'[') | Kind::Arrow => Effects::WORKS,
            _ => Effects::default(),
        })
    }

    fn of_word(&self, at: usize) -> Option<Effects> {
        let word = self.source.tokens().word(at);
        let is_private = self.has_private_pipelines;
        Some(match word {
            b"__pipeline_memcpy_async" => Effects::COPIES,
            b"memcpy_async" if is_private => Effects::COPIES,
            b"__pipeline_commit" => Effects::COMMITS,
            b"producer_commit" if is_private => Effects::COMMITS,
            b"producer_acquire" | b"consumer_release" | b"aligned_size_t" if is_private => Effects::default(),
            b"__pipeline_wait_prior" | b"pipeline_consumer_wait_prior" => Effects::WAITS_FOR_GROUPS,
            b"__pipeline_arrive_on"
            | b"pipeline_producer_commit"
            | b"producer_commit"
            | b"consumer_wait"
            | b"consumer_wait_for"
            | b"consumer_wait_until" => Effects::WAITS_OTHERWISE,
            b"return" => Effects::WORKS,
            _ => return None,
        })
    }
}

/// A string's instructions. Text that a macro completes may be any form of `cp.async`.
fn of_ptx(text: &[u8]) -> Effects {
    let of_instruction = |instruction: &[u8]| {
        let has = |wanted: &str| memchr::memmem::find(instruction, wanted.as_bytes()).is_some();
        match () {
            () if !instruction.contains(&b'.') => Effects::default(),
            () if has("cp.async.ca") || has("cp.async.cg") => Effects::COPIES,
            () if has("cp.async.commit_group") => Effects::COMMITS,
            () if has("cp.async.wait_") => Effects::WAITS_FOR_GROUPS,
            () if has("cp.async") => Effects::WAITS_OTHERWISE,
            () if has("mma.sync") => Effects::WORKS | Effects::ORDERS | Effects::MULTIPLIES,
            () if ["sync", "bar.", "fence."].iter().any(|part| has(part)) => Effects::WORKS | Effects::ORDERS,
            () => Effects::WORKS,
        }
    };
    text.split(|&byte| byte == b';').map(of_instruction).fold(Effects::default(), BitOr::bitor)
}

/// The functions and types of CUDA and C, where the project defines none of that name.
fn of_library(name: &[u8]) -> Effects {
    const MATH: &str = "abs ceil cos erf exp exp2 fabs floor fma fmax fmin half half2 hexp isinf isnan log log2 max min \
                        pow rint round rsqrt sin sqrt tanh trunc";
    let starts = |prefixes: &str| prefixes.split(' ').any(|prefix| name.starts_with(prefix.as_bytes()));
    let is_math =
        MATH.split(' ').map(str::as_bytes).any(|math| name == math || name.strip_suffix(b"f") == Some(math));
    let is_among = |names: &str| names.split(' ').any(|one| name == one.as_bytes());
    if starts("__sync __threadfence __mbarrier atomic")
        || is_among("assert printf sync mma_sync load_matrix_sync store_matrix_sync fill_fragment")
    {
        Effects::WORKS | Effects::ORDERS
    } else if is_math
        || starts("__")
        || name.ends_with(b"_t")
        || name.ends_with(b"_cast")
        || Mark::of_word(name) == Some(Mark::BuiltIn)
    {
        Effects::WORKS
    } else {
        Effects::UNKNOWN
    }
}

/// The effects of the code in one file, through all the definitions that it sees.
pub struct Copies<'a> {
    reader: Reader<'a>,
    file: FileView<'a>,
    own: FxHashMap<&'a [u8], Vec<Summary>>,
    known: RefCell<FxHashMap<Name, Effects>>,
}

impl<'a> Copies<'a> {
    /// `None` if nothing in the file's translation units starts a copy.
    pub fn new(source: &'a Source, syntax: &'a Syntax<'a>, file: FileView<'a>) -> Option<Self> {
        file.copies(b"").first()?;
        let (reader, tokens) = (Reader::new(source, syntax), source.tokens());
        let lambda = |open: usize| {
            let function = syntax
                .function_with_body(open)
                .filter(|function| function.is_lambda && function.body().len() <= MAX_LAMBDA_TOKENS)?;
            let start =
                tokens.outermost(function.tokens()).find(|&at| tokens.kind(at) == Kind::Open(b'['))?;
            let (names, header, body) = (vec![back(start, 2)], start..open, function.body());
            let found = Definition { names, header, body, is_macro: false, is_implicit: false };
            tokens.is_punct(back(start, 1), b'=').then_some(found)
        };
        let braces = (0..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Open(b'{'));
        let mut own = FxHashMap::<_, Vec<_>>::default();
        for found in reader.definitions().into_iter().chain(braces.filter_map(lambda)) {
            let summary = reader.summary_of(&found);
            if found.is_implicit {
                own.entry(IMPLICIT).or_default().push(summary.clone());
            }
            for &name in &found.names {
                own.entry(tokens.word(name)).or_default().push(summary.clone());
            }
        }
        Some(Self { reader, file, own, known: RefCell::default() })
    }

    /// Whether code may wait where it spells no call.
    pub fn has_implicit_waits(&self) -> bool {
        self.of_name(IMPLICIT, 0).any(Effects::WAITS)
    }

    /// The first copy that the file spells in an operator or the like, where no caller can be seen to start it.
    pub fn implicit_copy(&self) -> Option<usize> {
        self.reader.own_copies().next().filter(|_| self.of_name(IMPLICIT, 0).any(Effects::COPIES))
    }

    pub fn at(&self, token: usize) -> Effects {
        let word = self.reader.source.tokens().word(token);
        match self.reader.built_in(token) {
            Some(effects) => effects,
            None if self.reader.is_call(token) => self.of_name(word, 0),
            // A macro with no arguments, or a function that is handed to another.
            None => Effects(self.of_name(word, 0).0 & Effects::WAITS.0),
        }
    }

    fn of_name(&self, name: &[u8], depth: usize) -> Effects {
        if let Some(&effects) = self.known.borrow().get(name) {
            return effects;
        }
        if depth > MAX_DEPTH {
            return Effects::UNKNOWN;
        }
        // A function that calls itself is unknown.
        self.known.borrow_mut().insert(name.into(), Effects::UNKNOWN);
        let summaries = self.own.get(name).into_iter().flatten().chain(self.file.copies(name));
        // An overload often calls another of its name, whose effects are counted already.
        let of_summary = |summary: &Summary| {
            let callees = summary.calls.iter().filter(|&callee| **callee != *name);
            callees.map(|callee| self.of_name(callee, depth + 1)).fold(summary.own, BitOr::bitor)
        };
        let effects = summaries.map(of_summary).reduce(BitOr::bitor).unwrap_or_else(|| of_library(name));
        self.known.borrow_mut().insert(name.into(), effects);
        effects
    }
}
