//! Floats that become unsigned bytes on the device. Below zero C++ leaves that undefined: NVIDIA's GPUs give 0, and
//! AMD's wrap round to a bright pixel. Through `unsigned`, both give the same for every value.
//!
//! ```cpp
//! pixel = (unsigned char)sharpened;   // becomes
//! pixel = (unsigned char)unsigned(sharpened);
//! ```

use std::collections::BTreeMap;

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::{Space, Type};
use crate::engine::syntax::{Declarator, Expr, ExprKind, StmtKind, TypeName};
use crate::engine::translation::ChangeKind;

const BYTES: [&[u8]; 3] = [b"uint8_t", b"uchar", b"u_char"];
const VECTORS: [&[u8]; 4] = [b"uchar1", b"uchar2", b"uchar3", b"uchar4"];
const MAKERS: [&[u8]; 4] = [b"make_uchar1", b"make_uchar2", b"make_uchar3", b"make_uchar4"];
/// Functions whose result is a float if an argument is. Their forms that end in `f` always give one.
const ROUNDINGS: [&[u8]; 11] =
    [b"ceil", b"floor", b"fma", b"fmax", b"fmin", b"max", b"min", b"nearbyint", b"rint", b"round", b"trunc"];

pub fn apply(cx: &mut Context<'_>) {
    if !cx.semantics.may_have_device_code() {
        return;
    }
    let named = |word: &'static [u8]| cx.source.occurrences(word, 0..usize::MAX);
    let spelled_out = named(b"char").filter(|&at| cx.tokens.word_before(at) == b"unsigned");
    let mentions = [&BYTES[..], &VECTORS, &MAKERS].concat().into_iter().flat_map(named).chain(spelled_out);
    let around = |at| {
        cx.syntax.function_at(at).or_else(|| cx.syntax.quietly(|| cx.syntax.function_with_parameter(at)))
    };
    let functions: BTreeMap<_, _> =
        mentions.filter_map(around).map(|function| (function.body().start, function)).collect();
    let mut floats = BTreeMap::new();
    for (start, function) in functions {
        let has_floats = || {
            cx.tokens
                .words(function.tokens())
                .any(|word| matches!(word, b"float" | b"double" | b"float2" | b"float3" | b"float4"))
        };
        if cx.space(start) != Some(Space::Device) || !has_floats() {
            continue;
        }
        // A program that counts on this is already outside C++, so code that can't be read gets no warning.
        cx.syntax.quietly(|| {
            let statements = || function.statements().flat_map(|statement| statement.parts());
            let declared = statements().flat_map(|statement| match statement.kind() {
                StmtKind::Declaration(declaration) => declaration.declarators(),
                _ => Vec::new(),
            });
            let is_byte_variable = |it: &Declarator<'_>| {
                it.is_object() && it.type_name().is_some_and(|written| is_byte(cx, written))
            };
            let initializers = declared.filter(is_byte_variable).filter_map(|it| it.value());
            let operands = function
                .statements()
                .flat_map(|statement| statement.expressions())
                .flat_map(|it| made_bytes(cx, it));
            let values = initializers
                .chain(operands)
                .filter(|&value| is_float(cx, value) && value.parts().any(|part| part.name().is_some()));
            floats.extend(values.map(|value| ((value.tokens().start, value.tokens().end), value.tokens())));
        });
    }
    for tokens in floats.into_values() {
        if cx.is_cuda_code(tokens.start) {
            // `uint8_t a(unsigned(b));` would declare a function.
            let is_alone = cx.tokens.kind_before(tokens.start) == Kind::Open(b'(')
                && cx.tokens.kind(tokens.end) == Kind::Close(b')');
            cx.insert_before(
                tokens.start,
                if is_alone { "static_cast<unsigned>(" } else { "unsigned(" },
                ChangeKind::Call,
            );
            let end = cx.tokens.range(tokens.end - 1).end;
            cx.also_replace(end..end, ")");
        }
    }
}

/// The operands that an expression converts to unsigned bytes.
fn made_bytes<'a>(cx: &Context<'a>, expression: Expr<'a>) -> Vec<Expr<'a>> {
    match expression.kind() {
        ExprKind::Cast { to, operand } if to.indirections() == 0 && is_byte(cx, to) => vec![operand],
        ExprKind::Assignment { target, operator: b"=", value } if holds_byte(cx, target) == Some(true) => {
            vec![value]
        }
        ExprKind::Call { .. } => {
            let name = expression.callee_name().map(|name| cx.tokens.word(name));
            if name.is_some_and(|name| MAKERS.contains(&name) || BYTES.contains(&name)) {
                expression.arguments()
            } else {
                Vec::new()
            }
        }
        _ => Vec::new(),
    }
}

fn is_byte(cx: &Context<'_>, written: TypeName<'_>) -> bool {
    let has = |word: &[u8]| cx.tokens.words(written.tokens()).any(|it| it == word);
    written.arguments().is_empty() && (BYTES.into_iter().any(has) || (has(b"unsigned") && has(b"char")))
}

/// Whether a variable, an element of one or a vector's member is an unsigned byte.
fn holds_byte<'a>(cx: &Context<'a>, place: Expr<'a>) -> Option<bool> {
    if let ExprKind::Member { .. } = place.kind() {
        return Some(VECTORS.contains(&cx.semantics.class_of(place)?.name));
    }
    let variable = cx.semantics.variable(place.parts().find_map(Expr::name)?)?;
    Some(cx.type_of(place)?.indirections == 0 && is_byte(cx, variable.type_name()?))
}

fn is_float<'a>(cx: &Context<'a>, value: Expr<'a>) -> bool {
    let is_named = |found: Option<Type<'_>>, names: &[&[u8]]| {
        found.is_some_and(|it| it.indirections == 0 && names.contains(&it.name))
    };
    match value.kind() {
        ExprKind::Literal(token) => {
            cx.tokens.spelling(token).contains(&b'.') && !cx.tokens.spelling(token).ends_with(b"'")
        }
        ExprKind::Binary { operator: b"+" | b"-" | b"*" | b"/", .. }
        | ExprKind::Unary { operator: b"-", .. }
        | ExprKind::Parenthesized(_) => value.operands().into_iter().any(|operand| is_float(cx, operand)),
        ExprKind::Conditional { then, otherwise, .. } => is_float(cx, then) || is_float(cx, otherwise),
        ExprKind::Member { .. }
            if is_named(cx.semantics.class_of(value), &[b"float2", b"float3", b"float4"]) =>
        {
            true
        }
        _ => match value.callee_name().map(|name| cx.tokens.word(name)) {
            Some(name) if ROUNDINGS.contains(&name) => {
                value.arguments().into_iter().any(|it| is_float(cx, it))
            }
            Some(name) if name.strip_suffix(b"f").is_some_and(|stem| ROUNDINGS.contains(&stem)) => true,
            _ => is_named(cx.type_of(value), &[b"float", b"double"]),
        },
    }
}
