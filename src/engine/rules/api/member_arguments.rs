//! The project's members that are spelled like API names, where a macro is given one by its bare name.
//!
//! ```cpp
//! #define COUNT(call) ++counts.call
//! COUNT(cudaMalloc);   // stays, since it names the member
//! ```

use super::pasted_names;
use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;

pub fn apply(cx: &mut Context<'_>) {
    for &site in &cx.source.sites {
        let is_argument = matches!(cx.tokens.kind_before(site.token), Kind::Open(b'(') | Kind::Punct(b','));
        if is_argument && cx.resolver.own(site, |own| own.is_member()) && !cx.claimed.contains(&site.token) {
            claim_member(cx, site.token);
        }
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
