//! The project's members that are spelled like API names, where a macro is given one by its bare name.
//!
//! ```cpp
//! #define COUNT(call) ++counts.call
//! COUNT(cudaMalloc);   // stays, since it names the member
//! ```

use super::pasted_names;
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, back};
use crate::engine::options::Warp;
use crate::engine::rules::Context;

pub fn apply(cx: &mut Context<'_>) {
    for &site in &cx.source.sites {
        let is_argument = matches!(cx.tokens.kind_before(site.token), Kind::Open(b'(') | Kind::Punct(b','));
        if is_argument && cx.semantics.own(site, |own| own.is_member()) && !cx.claimed.contains(&site.token) {
            claim_member(cx, site.token);
        } else if is_argument && cx.tokens.word(site.token) == b"warpSize" {
            claim_property(cx, site.token);
        }
    }
}

/// `warpSize` is also a member of the device's properties, which then holds the hardware's width.
fn claim_property(cx: &mut Context<'_>, at: usize) {
    claim_member(cx, at);
    if cx.claimed.contains(&at) && cx.options.warp == Warp::Lanes32 {
        let message =
            "through this macro `warpSize` is the hardware's, which may be 64, and not 32".to_owned();
        cx.report(Code::BehavesDifferently, at, "warpSize", message, "name the member outside the macro");
    }
}

fn claim_member(cx: &mut Context<'_>, at: usize) -> Option<()> {
    let tokens = cx.tokens;
    let callee = back(tokens.enclosing(at)?, 1);
    let is_definition = |&name: &usize| tokens.word_before(name) == b"define";
    let definition = cx.source.occurrences(tokens.word(callee), 0..callee).find(is_definition);
    let found = definition.and_then(|name| cx.source.macro_of(name));
    if found.is_none() && tokens.word(callee) != b"offsetof" {
        return None;
    }
    let position =
        cx.syntax.macro_arguments(callee)?.iter().position(|argument| *argument == (at..at + 1))?;
    let Some(found) = found else {
        cx.claimed.extend((position == 1).then_some(at));
        return None;
    };
    let is_use = |&used: &usize| {
        found.parameter(tokens, tokens.word(used)) == Some(position) && tokens.spelling(back(used, 1)) != b"#"
    };
    let (members, others): (Vec<_>, Vec<_>) =
        found.body.clone().filter(is_use).partition(|&used| tokens.is_member_access(used));
    if !members.is_empty() {
        cx.claimed.insert(at);
        // As in `table.f = f`. Only a macro gives the member and the function one new name.
        if !others.is_empty() {
            pasted_names::alias(cx, at, tokens.word(at));
        }
    }
    Some(())
}
