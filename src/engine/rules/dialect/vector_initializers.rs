//! Completes the braces that initialize a vector.
//!
//! CUDA's vectors are plain structures, so missing elements are zero. HIP's have constructors: `float4{1}` sets all
//! four elements, and `= {0}`, `{x, y}`, designators and arrays without inner braces don't compile.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::rules::Context;
use crate::engine::source::{Site, is_vector_type};
use crate::engine::syntax::ScopeKind;
use crate::engine::translation::ChangeKind;
use crate::engine::tree_path;

const HELPER: &str = "hipify_vector";
/// How many tokens of a function are searched for `return {`.
const MAX_BODY: usize = 2048;
const MAX_DECLARATOR_PARTS: usize = 256;
const MAX_RANK: usize = 8;
const MAX_NESTING: usize = 128;

#[derive(Clone, Copy)]
struct Vector<'a> {
    /// As HIP spells it.
    name: &'a str,
    lanes: usize,
}

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().sees_toolkit() || tree_path::has_extension(cx.source.path(), &["c"]) {
        return;
    }
    let tokens = cx.tokens;
    for &site in &cx.source.sites {
        if matches!(tokens.word(site.token), b"__half_raw" | b"__half2_raw") {
            name_no_bits(cx, site);
        }
        let Some(lanes) = lanes(tokens.word(site.token)) else { continue };
        let lists = initializers(cx, site.token);
        let Some(name) = (!lists.is_empty()).then(|| toolkit_type(cx, site)).flatten() else { continue };
        for (open, rank) in lists {
            complete(cx, Vector { name, lanes }, open, rank);
        }
    }
    complete_typedefs(cx);
}

fn complete_typedefs(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    // `None` where branches disagree, or the vector is the project's own.
    let mut typedefs = FxHashMap::<_, Option<usize>>::default();
    for (name, vector) in cx.file.vector_typedefs() {
        let lanes =
            lanes(vector).filter(|_| !cx.file.declarations(vector).any(|(found, _)| found.reach.is_live));
        typedefs.entry(name).and_modify(|known| *known = known.filter(|_| *known == lanes)).or_insert(lanes);
    }
    if typedefs.is_empty() {
        return;
    }
    let uses: Vec<_> = (0..tokens.len()).filter(|&at| typedefs.contains_key(tokens.word(at))).collect();
    // A class, a template parameter or a local typedef may take the name over.
    for &at in &uses {
        let is_declared_anew = matches!(tokens.word_before(at), b"class" | b"struct" | b"typename")
            || (tokens.enclosing(at).is_some() && matches!(tokens.kind(at + 1), Kind::Punct(b';' | b'=')));
        if is_declared_anew {
            typedefs.remove(tokens.word(at));
        }
    }
    for at in uses {
        let is_plain = tokens.kind_before(at) != Kind::Scope
            && !cx.reach(at).is_amd_only
            && !cx.source.controls.is_off(tokens.range(at).start);
        let lanes = typedefs.get(tokens.word(at)).copied().flatten().filter(|_| is_plain);
        let (Some(lanes), Ok(name)) = (lanes, std::str::from_utf8(tokens.word(at))) else { continue };
        for (open, rank) in initializers(cx, at) {
            complete(cx, Vector { name, lanes }, open, rank);
        }
    }
}

/// Our `__half_raw` has constructors too, so `{.x = bits}` loses its designators.
fn name_no_bits(cx: &mut Context<'_>, site: Site) {
    let Some(name) = toolkit_type(cx, site) else { return };
    for (open, _) in initializers(cx, site.token) {
        let values = cx.tokens.inside(open).and_then(|list| cx.syntax.split(list)).unwrap_or_default();
        remove_designators(cx, Vector { name, lanes: 2 }, &values);
    }
}

fn lanes(word: &[u8]) -> Option<usize> {
    match word {
        [.., digit @ b'2'..=b'4'] if is_vector_type(word) => Some(usize::from(digit - b'0')),
        b"cuComplex" | b"cuFloatComplex" | b"cuDoubleComplex" | b"cufftComplex" | b"cufftDoubleComplex" => {
            Some(2)
        }
        _ => None,
    }
}

fn toolkit_type<'a>(cx: &Context<'a>, site: Site) -> Option<&'a str> {
    let is_own = cx.file.declarations(cx.tokens.word(site.token)).any(|(found, _)| found.reach.is_live);
    cx.resolver.name(site).filter(|_| !is_own && !cx.reach(site.token).is_amd_only)?.target()
}

/// The `{` of each list that the type at a token governs, and how many array bounds lie between them.
fn initializers(cx: &Context<'_>, at: usize) -> Vec<(usize, usize)> {
    let tokens = cx.tokens;
    let is_brace = |at: usize| tokens.kind(at) == Kind::Open(b'{');
    if is_brace(at + 1) {
        let is_body =
            tokens.kind_before(at) == Kind::Arrow || cx.syntax.scope(at + 1).kind == ScopeKind::Class;
        return if is_body { Vec::new() } else { vec![(at + 1, 0)] };
    }
    if tokens.kind_before(at) == Kind::Open(b'(') && tokens.kind(at + 1) == Kind::Close(b')') {
        let is_cast = tokens.kind(back(at, 2)) != Kind::Word || tokens.word(back(at, 2)) == b"return";
        return if is_cast && is_brace(at + 2) { vec![(at + 2, 0)] } else { Vec::new() };
    }
    let mut name = at + 1 + usize::from(tokens.word(at + 1) == b"const");
    if tokens.is_called(name) && tokens.kind(name) == Kind::Word {
        return returned_lists(cx, name);
    }
    let mut lists = Vec::new();
    let mut parts = tokens.outermost(name + 1..tokens.len()).take(MAX_DECLARATOR_PARTS);
    // The next declarator follows a comma. In a list of parameters, that is a type and a name, and matches nothing.
    loop {
        if tokens.kind(name) == Kind::Word {
            let bounds = std::iter::successors(Some(name + 1), |&at| Some(tokens.skip(at)));
            let Some((rank, next)) =
                bounds.take(MAX_RANK).enumerate().find(|&(_, at)| tokens.kind(at) != Kind::Open(b'['))
            else {
                break;
            };
            let open = next + usize::from(tokens.is_punct(next, b'='));
            if is_brace(open) {
                lists.push((open, rank));
            } else if open == next && !tokens.is_punct(next, b',') {
                break;
            }
        } else if !tokens.is_punct(name, b'*') {
            break;
        }
        let ends = |&at: &usize| {
            matches!(tokens.kind(at), Kind::Punct(b',' | b';' | b'<') | Kind::Close(_) | Kind::EndOfDirective)
        };
        match parts.find(ends) {
            Some(comma) if tokens.is_punct(comma, b',') && !is_in_parentheses(tokens, comma) => {
                name = comma + 1
            }
            _ => break,
        }
    }
    lists
}

fn is_in_parentheses(tokens: Tokens<'_>, at: usize) -> bool {
    tokens.enclosing(at).is_some_and(|open| tokens.kind(open) != Kind::Open(b'{'))
}

/// The lists in `return {…};`, in the function of this name and outside its lambdas.
fn returned_lists(cx: &Context<'_>, name: usize) -> Vec<(usize, usize)> {
    let tokens = cx.tokens;
    let after = tokens.skip(name + 1);
    let open = (after..after + 3).find(|&at| tokens.kind(at) != Kind::Word).unwrap_or(after);
    let is_local = || {
        cx.syntax
            .scopes(name)
            .next()
            .is_some_and(|scope| matches!(scope.kind, ScopeKind::Function | ScopeKind::Block))
    };
    let Some(body) = tokens.inside(open).filter(|_| tokens.kind(open) == Kind::Open(b'{') && !is_local())
    else {
        return Vec::new();
    };
    let is_own = |at: usize| {
        let function = cx.syntax.scopes(at).find(|scope| {
            scope.kind != ScopeKind::Block || tokens.kind_before(scope.header.end) == Kind::Close(b']')
        });
        function.is_some_and(|scope| scope.header.end == open)
    };
    (body.take(MAX_BODY))
        .filter(|&at| {
            tokens.kind(at) == Kind::Open(b'{') && tokens.word_before(at) == b"return" && is_own(at)
        })
        .map(|at| (at, 0))
        .collect()
}

fn complete(cx: &mut Context<'_>, vector: Vector<'_>, open: usize, rank: usize) {
    let tokens = cx.tokens;
    let Some(mut values) = tokens.inside(open).and_then(|list| cx.syntax.split(list)) else { return };
    values.retain(|value| !value.is_empty());
    if values.is_empty() {
        return;
    }
    if rank == 0 {
        return complete_one(cx, vector, &values);
    }
    if values.iter().all(|value| is_number(tokens, value)) {
        if values.len() == 1 && may_be_macro_argument(tokens, open) {
            return call_helper(cx, vector, values[0].clone());
        }
        // Among the rows of an array of arrays, bare braces would stand for a row.
        let opening = if rank == 1 { "{".to_owned() } else { format!("{}{{", vector.name) };
        for group in values.chunks(vector.lanes) {
            insert(cx, tokens.range(group[0].start).start, opening.clone());
            let end = tokens.span(group[group.len() - 1].clone()).end;
            cx.also_replace(end..end, zeros(vector.lanes - group.len()) + "}");
        }
        return;
    }
    for value in values.iter().filter(|value| tokens.kind(value.start) == Kind::Open(b'{')) {
        complete(cx, vector, value.start, rank - 1);
    }
}

fn complete_one(cx: &mut Context<'_>, vector: Vector<'_>, values: &[Range<usize>]) {
    let tokens = cx.tokens;
    let whole = values[0].start..values[values.len() - 1].end;
    let end = tokens.span(whole.clone()).end;
    if tokens.is_punct(whole.start, b'.') && tokens.kind(whole.start + 1) == Kind::Word {
        if let Some(given) = remove_designators(cx, vector, values).filter(|&given| given < vector.lanes) {
            cx.also_replace(end..end, zeros(vector.lanes - given));
        }
        return;
    }
    let is_unknown =
        |at: usize| tokens.is_punct(at, b';') || (tokens.is_punct(at, b'.') && tokens.is_punct(at + 1, b'.'));
    if values.len() >= vector.lanes
        || tokens.word(whole.start) == HELPER.as_bytes()
        || values.iter().any(|value| tokens.kind(value.start) == Kind::Open(b'{'))
        || tokens.outermost(whole.clone()).any(is_unknown)
    {
        return;
    }
    // A lone value may be a whole vector, and a macro may hold several values.
    let may_be_macro = |value: &Range<usize>| {
        let word = tokens.word(value.start);
        word.len() > 1 && !word.iter().any(u8::is_ascii_lowercase)
    };
    let is_plain =
        values.len() > 1 || (is_number(tokens, &whole) && !may_be_macro_argument(tokens, whole.start));
    if is_plain && !values.iter().any(may_be_macro) {
        insert(cx, end, zeros(vector.lanes - values.len()));
    } else {
        call_helper(cx, vector, whole);
    }
}

/// Braces don't keep a comma from ending a macro's argument.
fn may_be_macro_argument(tokens: Tokens<'_>, at: usize) -> bool {
    let around = std::iter::successors(tokens.enclosing(at), |&open| tokens.enclosing(open));
    around.take(MAX_NESTING).any(|open| tokens.kind(open) == Kind::Open(b'('))
}

fn call_helper(cx: &mut Context<'_>, vector: Vector<'_>, values: Range<usize>) {
    let bytes = cx.tokens.span(values);
    insert(cx, bytes.start, format!("{HELPER}<{}>(", vector.name));
    cx.also_replace(bytes.end..bytes.end, ")");
    cx.need_header("hipify/vector_braces.h");
}

/// Turns `.x = a, .z = b` into `a, 0, b`, and returns how many elements that gives.
fn remove_designators(cx: &mut Context<'_>, vector: Vector<'_>, values: &[Range<usize>]) -> Option<usize> {
    let tokens = cx.tokens;
    let mut edits = Vec::new();
    let mut given = 0;
    for value in values {
        let lane = b"xyzw"[..vector.lanes].iter().position(|name| tokens.word(value.start + 1) == [*name])?;
        if value.len() < 4 || !tokens.is_punct(value.start, b'.') || !tokens.is_punct(value.start + 2, b'=') {
            return None;
        }
        let bytes = tokens.range(value.start).start..tokens.range(value.start + 3).start;
        if cx.source.text()[bytes.clone()].iter().any(|byte| b"\r\n/".contains(byte)) {
            return None;
        }
        edits.push((bytes, "0, ".repeat(lane.checked_sub(given)?)));
        given = lane + 1;
    }
    for (bytes, text) in edits {
        cx.replace(bytes, text, ChangeKind::Declaration, None);
    }
    Some(given)
}

fn is_number(tokens: Tokens<'_>, value: &Range<usize>) -> bool {
    let first = value.start + usize::from(matches!(tokens.kind(value.start), Kind::Punct(b'-' | b'+')));
    first + 1 == value.end && tokens.kind(first) == Kind::Number
}

fn zeros(count: usize) -> String {
    ", 0".repeat(count)
}

fn insert(cx: &mut Context<'_>, offset: usize, text: String) {
    cx.replace(offset..offset, text, ChangeKind::Declaration, None);
}
