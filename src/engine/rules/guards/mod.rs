//! Rules that make the translation take the `#if` branches that nvcc takes.

pub mod amd_port;
pub mod amd_warps;
pub mod brought_headers;
pub mod lost_kernels;
pub mod macros;
pub mod other_side;
pub mod pass_qualifiers;
pub mod portable_branches;

use crate::engine::preprocess::{Branch, Reach, directive_name};
use crate::engine::rules::Context;
use crate::engine::translation::ChangeKind;

const HEADER: &str = "hipify/guards.h";

fn reach_of(cx: &Context<'_>, branch: &Branch) -> Reach {
    cx.reach(branch.directive.end)
}

/// Puts text such as `0 &&` before a branch's condition, which stays there for the reader.
fn prefix_condition(cx: &mut Context<'_>, branch: &Branch, prefix: &str) {
    let (tokens, directive) = (cx.tokens, &branch.directive);
    let Some((keyword, test)) = as_expression(directive_name(tokens, directive)) else { return };
    cx.replace(tokens.range(directive.start + 1), format!("{keyword} {prefix}"), ChangeKind::Guard, None);
    cx.surround(directive.start + 2..directive.end, &format!("{test}("), ")");
}

/// The directive that takes an expression in place of another, and the operator that the operand then needs.
fn as_expression(directive: &[u8]) -> Option<(&'static str, &'static str)> {
    Some(match directive {
        b"if" => ("if", ""),
        b"ifdef" => ("if", "defined"),
        b"ifndef" => ("if", "!defined"),
        b"elif" => ("elif", ""),
        b"elifdef" => ("elif", "defined"),
        b"elifndef" => ("elif", "!defined"),
        _ => return None,
    })
}
