//! Tells a member of `cudaDeviceProp` from a member of the same name in another structure.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::rules::Context;
use crate::engine::syntax::is_keyword;

#[derive(Default)]
pub struct DeviceProperties<'a> {
    /// The variables and functions that the file declares with that type.
    declared: OnceCell<FxHashSet<&'a [u8]>>,
    /// Those that it declares with some other class.
    others: OnceCell<FxHashSet<&'a [u8]>>,
}

impl<'a> DeviceProperties<'a> {
    /// Whether the word at a token is a member of something that is declared as, or named like, properties.
    pub fn has_member(&self, cx: &Context<'a>, member: usize) -> bool {
        let name = object_name(cx.tokens, member);
        cx.tokens.is_member_access(member)
            && (holds(name, "prop") || self.declared.get_or_init(|| declared_names(cx)).contains(name))
    }

    /// The same, or where nothing in the file says that the object is something else.
    pub fn may_have_member(&self, cx: &Context<'a>, member: usize) -> bool {
        let name = object_name(cx.tokens, member);
        self.has_member(cx, member)
            || (cx.tokens.is_member_access(member)
                && !["ver", "release"].iter().any(|part| holds(name, part))
                && !self.others.get_or_init(|| names_of_other_classes(cx.tokens)).contains(name))
    }
}

fn holds(name: &[u8], part: &str) -> bool {
    name.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}

fn object_name<'a>(tokens: Tokens<'a>, member: usize) -> &'a [u8] {
    let object = back(member, 2);
    match tokens.partner(object).filter(|&open| open < object) {
        Some(open) if tokens.kind_before(open) == Kind::Word => tokens.word(open - 1),
        Some(_) => tokens.word(object - 1),
        None => tokens.word(object),
    }
}

fn names_of_other_classes<'a>(tokens: Tokens<'a>) -> FxHashSet<&'a [u8]> {
    let is_class = |&at: &usize| {
        let word = tokens.word(at);
        !word.is_empty() && !is_keyword(word) && !holds(word, "prop")
    };
    let declarator =
        |at: usize| at + 1 + usize::from(matches!(tokens.kind(at + 1), Kind::Punct(b'*' | b'&')));
    let declarators = (0..tokens.len()).filter(is_class).map(declarator);
    declarators.filter(|&at| !tokens.is_member_access(at + 2)).map(|at| tokens.word(at)).collect()
}

fn declared_names<'a>(cx: &Context<'a>) -> FxHashSet<&'a [u8]> {
    let tokens = cx.tokens;
    let is_between = |&at: &usize| {
        matches!(tokens.kind(at), Kind::Punct(b'*' | b'&' | b'>')) || tokens.word(at) == b"const"
    };
    let types = cx.source.sites.iter().filter(|site| tokens.word(site.token) == b"cudaDeviceProp");
    let declarators = types.filter_map(|site| (site.token + 1..site.token + 8).find(|at| !is_between(at)));
    declarators.map(|at| tokens.word(at)).filter(|name| !name.is_empty()).collect()
}
