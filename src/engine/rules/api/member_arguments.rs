//! The project's members that are spelled like API names, where a macro is given one by its bare name.

use super::pasted_names;
use crate::engine::lex::{Kind, back};
use crate::engine::preprocess::Macro;
use crate::engine::rules::Context;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let mut macros = None;
    for &site in &cx.source.sites {
        let at = site.token;
        let is_argument = matches!(tokens.kind_before(at), Kind::Open(b'(') | Kind::Punct(b','))
            && matches!(tokens.kind(at + 1), Kind::Close(b')') | Kind::Punct(b','));
        if !is_argument || !cx.resolver.own(site, |own| own.is_member()) || cx.claimed.contains(&at) {
            continue;
        }
        let Some(open) = tokens.enclosing(at).filter(|&open| at - open < 64) else { continue };
        let callee = tokens.word_before(open);
        let position = tokens.outermost(open + 1..at).filter(|&comma| tokens.is_punct(comma, b',')).count();
        if callee == b"offsetof" && position == 1 {
            cx.claimed.insert(at);
            continue;
        }
        let macros: &rustc_hash::FxHashMap<_, _> = macros.get_or_insert_with(|| {
            let all = cx.source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive));
            all.map(|found| (tokens.word(found.name), found)).collect()
        });
        let Some(found) = macros.get(callee) else { continue };
        let is_use = |&used: &usize| {
            found.parameter(tokens, tokens.word(used)) == Some(position)
                && tokens.spelling(back(used, 1)) != b"#"
        };
        let (members, others): (Vec<_>, Vec<_>) =
            found.body.clone().take(256).filter(is_use).partition(|&used| tokens.is_member_access(used));
        if !members.is_empty() && others.is_empty() {
            cx.claimed.insert(at);
        } else if !members.is_empty() {
            // As in `table.f = f`. Only a macro gives the member and the function one new name.
            cx.claimed.insert(at);
            pasted_names::alias(cx, at, tokens.word(at));
        }
    }
}
