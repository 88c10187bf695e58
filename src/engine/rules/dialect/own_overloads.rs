//! Lets the project's own intrinsics and operators on halves win over HIP's.
//!
//! CUDA's headers lack some overloads, so projects write them. HIP
//! has them too, and not always with the same meaning. Marking the project's as preferred makes each a
//! separate overload that wins a tie, so nothing is removed.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::lex::{Kind, back};
use crate::engine::mapping::Entry;
use crate::engine::preprocess::Macro;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::{Mark, is_vector_type};
use crate::engine::syntax::{Binding, Entity, Place, ScopeKind, is_keyword};
use crate::engine::translation::ChangeKind;

const MARKER: &str = "HIPIFY_PREFERRED";
const HEADER: &str = "hipify/preferred.h";
/// No operator or intrinsic has a longer parameter list.
const MAX_PARAMETER_TOKENS: usize = 64;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().sees_toolkit() && !cx.file.own_traits().has_device_code {
        return;
    }
    let tokens = cx.tokens;
    let has_own_half = LazyCell::new(|| {
        (0..tokens.len())
            .any(|at| tokens.word(at) == b"half" && matches!(tokens.word_before(at), b"class" | b"struct"))
    });
    for keyword in cx.source.marked(Mark::Operator) {
        // A macro's parameter may give the symbol, as in `operator op##=`.
        let within = cx.source.macro_of(keyword);
        let is_symbol = |&at: &usize| {
            matches!(tokens.kind(at), Kind::Punct(_) | Kind::Paste)
                || within.as_ref().is_some_and(|found| found.parameter(tokens, tokens.word(at)).is_some())
        };
        let symbols = (keyword + 1..keyword + 4).take_while(is_symbol).count();
        let is_free = || {
            cx.syntax
                .scopes(keyword)
                .all(|scope| matches!(scope.kind, ScopeKind::Namespace | ScopeKind::Linkage))
        };
        // A friend without the mark would be another function.
        if symbols == 0
            || tokens.kind_before(keyword) == Kind::Scope
            || tokens.is_member_access(keyword)
            || !(is_free() || follows(cx, keyword, b"friend"))
        {
            continue;
        }
        let Some(function) = Function::read(cx, keyword, keyword + 1 + symbols) else { continue };
        let names_half = tokens.words(function.parameters.clone()).any(|word| word == b"half");
        if function.takes(Type::Half)
            && !function.takes(Type::Own)
            && !follows(cx, keyword, b"template")
            && !(names_half && *has_own_half)
        {
            mark(cx, function.end, HEADER);
        }
    }
    let mut prototypes = FxHashMap::default();
    for declaration in &cx.source.bindings {
        let (at, name) = (declaration.token, tokens.word(declaration.token));
        if !matches!(declaration.entity, Entity::Function | Entity::Prototype) {
            continue;
        }
        let has_prototype = *prototypes.entry(name).or_insert_with(|| {
            cx.file.declarations(name).iter().any(|found| found.entity == Entity::Prototype)
        });
        if meets_hips(cx, declaration, has_prototype)
            && is_for_device(cx, at, has_prototype)
            && let Some(function) = Function::read(cx, at, at + 1)
            && may_tie(cx, at, &function)
        {
            mark(cx, function.end, HEADER);
        }
    }
}

struct Function {
    parameters: Range<usize>,
    types: Vec<Type>,
    /// The last token of the declarator.
    end: usize,
}

impl Function {
    /// `None` where there is no place for the mark, or no need of one.
    fn read(cx: &Context<'_>, name: usize, open: usize) -> Option<Self> {
        let tokens = cx.tokens;
        let parameters = tokens.inside(open).filter(|list| list.len() <= MAX_PARAMETER_TOKENS)?;
        let end = parameters.end + usize::from(tokens.word(parameters.end + 1) == b"noexcept");
        let ends = |&at: &usize| matches!(tokens.kind(at), Kind::Open(b'{') | Kind::Punct(b';'));
        // The mark goes after a trailing return type.
        let end = match tokens.kind(end + 1) {
            Kind::Arrow => tokens.outermost(end + 1..end + MAX_PARAMETER_TOKENS).find(ends)? - 1,
            _ => end,
        };
        let ends_declarator = ends(&(end + 1)) && tokens.word(end) != MARKER.as_bytes();
        if tokens.kind(open) != Kind::Open(b'(') || !ends_declarator || cx.reach(name).is_amd_only {
            return None;
        }
        let within = cx.source.macro_of(name);
        let types = type_words(cx, parameters.clone()).map(|word| classify(cx, word, within.as_ref()));
        Some(Self { types: types.collect(), parameters, end })
    }

    fn takes(&self, wanted: Type) -> bool {
        self.types.contains(&wanted)
    }
}

fn mark(cx: &mut Context<'_>, end: usize, header: &str) {
    let offset = cx.tokens.range(end).end;
    cx.replace(offset..offset, format!(" {MARKER}"), ChangeKind::Declaration, None);
    cx.need_header(header);
}

/// Whether a word comes before a token in its declaration.
fn follows(cx: &Context<'_>, at: usize, wanted: &[u8]) -> bool {
    cx.tokens.outermost(cx.syntax.statement_start(at)..at).any(|before| cx.tokens.word(before) == wanted)
}

/// Whether one call can find both this function and one of HIP's.
fn meets_hips(cx: &Context<'_>, declaration: &Binding, has_prototype: bool) -> bool {
    let at = declaration.token;
    let Some(&site) = cx.source.sites_within(at..at + 1).first() else { return false };
    let is_taken = |entry: &Entry<'_>| entry.is_reserved || entry.header().is_some();
    let is_in_namespace =
        || cx.syntax.scopes(at).any(|scope| scope.kind == ScopeKind::Namespace && scope.name.is_some());
    match declaration.place {
        Place::Global => cx.resolver.name(site).is_some_and(|entry| is_taken(&entry)),
        // After a prototype, the definition may be a qualified one, which is not marked.
        Place::Namespace(name) => {
            !has_prototype
                && cx.resolver.is_used_namespace(cx.tokens.word(name))
                && cx.resolver.name(site).is_some_and(|entry| is_taken(&entry))
        }
        Place::Member(_) => {
            follows(cx, at, b"friend")
                && !is_in_namespace()
                && cx.mappings.entry(site.known, "").is_some_and(|entry| is_taken(&entry))
        }
        Place::Local(_) => false,
    }
}

fn is_intrinsic(name: &[u8]) -> bool {
    name.starts_with(b"__") || name.windows(6).any(|part| part.eq_ignore_ascii_case(b"atomic"))
}

/// Macros often hide the qualifiers. Since all of a function's declarations must agree, a guess is made only
/// for a name that host code has no use for, or where there is just the one.
fn is_for_device(cx: &Context<'_>, at: usize, has_prototype: bool) -> bool {
    let tokens = cx.tokens;
    let header = cx.syntax.statement_start(at)..at;
    let is_macro = |word: usize| {
        tokens.kind(word) == Kind::Word
            && !is_keyword(tokens.word(word))
            && tokens.kind(word + 1) == Kind::Word
            && word + 1 < at
            && tokens.word(word + 1) != b"const"
    };
    cx.resolver.space_of(tokens.outermost(header.clone()).map(|at| tokens.word(at))) != Space::Unmarked
        || ((is_intrinsic(tokens.word(at)) || !has_prototype) && tokens.outermost(header).any(is_macro))
}

/// Whether HIP may have an overload that fits the same arguments equally well.
fn may_tie(cx: &Context<'_>, at: usize, function: &Function) -> bool {
    let name = cx.tokens.word(at);
    if follows(cx, at, b"template") {
        // HIP's only templates that projects write too are `T min(T, T)` and `T max(T, T)`.
        let types: Vec<_> =
            type_words(cx, function.parameters.clone()).filter(|&word| word != b"const").collect();
        return matches!(name, b"min" | b"max")
            && matches!(types[..], [first, second] if [first, second].iter().all(|word| classify(cx, word, None) == Type::Own));
    }
    // A typedef may stand for one of HIP's types.
    is_intrinsic(name) || !(function.takes(Type::Own) || function.takes(Type::Vector))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Scalar,
    Vector,
    Half,
    /// HIP has no overload for a type of the project's.
    Own,
}

/// The words of a parameter list that aren't the parameters' names.
fn type_words<'a>(cx: &Context<'a>, parameters: Range<usize>) -> impl Iterator<Item = &'a [u8]> {
    let tokens = cx.tokens;
    let is_name = move |at: usize| {
        let follows_type = !matches!(tokens.kind_before(at), Kind::Open(_) | Kind::Punct(b','))
            && (tokens.word_before(at) != b"const"
                || !matches!(tokens.kind(back(at, 2)), Kind::Open(_) | Kind::Punct(b',')));
        follows_type && matches!(tokens.kind(at + 1), Kind::Punct(b',' | b'=') | Kind::Close(_))
    };
    parameters.filter(move |&at| tokens.kind(at) == Kind::Word && !is_name(at)).map(move |at| tokens.word(at))
}

fn classify(cx: &Context<'_>, word: &[u8], within: Option<&Macro>) -> Type {
    let stem = word.strip_prefix(b"__").unwrap_or(word);
    let is_macro_parameter = within.is_some_and(|definition| definition.parameter(cx.tokens, word).is_some());
    if is_vector_type(word)
        || cx.file.macro_words(word).into_iter().any(is_vector_type)
        || matches!(
            word,
            b"cuComplex" | b"cuFloatComplex" | b"cuDoubleComplex" | b"cufftComplex" | b"cufftDoubleComplex"
        )
    {
        Type::Vector
    } else if matches!(stem, b"half" | b"half2" | b"nv_bfloat16" | b"nv_bfloat162") {
        Type::Half
    } else if is_keyword(word)
        || word.starts_with(b"__restrict")
        || matches!(word, b"uint" | b"ushort" | b"uchar" | b"size_t")
        || is_sized_integer(word)
    {
        Type::Scalar
    } else if is_macro_parameter
        && cx.source.marked(Mark::BuiltIn).take(4096).any(|at| is_vector_type(cx.tokens.word(at)))
    {
        Type::Vector
    } else {
        Type::Own
    }
}

fn is_sized_integer(word: &[u8]) -> bool {
    matches!(word.strip_prefix(b"u").unwrap_or(word), b"int8_t" | b"int16_t" | b"int32_t" | b"int64_t")
}
