//! The project's global names that `std` has too, in headers that clang reads before every file and nvcc doesn't.

use super::index::Fact;
use crate::engine::lex::Kind;
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::{Place, Syntax};

#[derive(PartialEq, Eq, Hash, Clone, Copy)]
pub enum StandardName {
    /// Under the name `std`: there is a `using namespace std`.
    Opened,
    GlobalType,
    GlobalVariable,
    /// In a namespace, or a type in a class, where it may be the one that a use means.
    Elsewhere,
}

pub fn survey<'a>(source: &Source, syntax: &'a Syntax<'a>) -> Vec<Fact<StandardName>> {
    let tokens = source.tokens();
    let opens = |&at: &usize| tokens.word_before(at) == b"using" && tokens.word(at + 1) == b"std";
    let opened = source.marked(Mark::Namespace).filter(opens);
    let declared = |at: usize| {
        let is_class = matches!(tokens.word_before(at), b"struct" | b"class" | b"union");
        let may_declare = matches!(
            tokens.kind_before(at),
            Kind::Word | Kind::Punct(b'*' | b',' | b'>') | Kind::Close(b'}')
        ) && matches!(
            tokens.kind(at + 1),
            Kind::Punct(b';' | b',' | b'=' | b':') | Kind::Open(b'[' | b'{')
        ) && tokens.enclosing(at).is_none_or(|open| tokens.kind(open) == Kind::Open(b'{'))
            && !tokens.in_directive(at)
            && !matches!(syntax.place(at), Place::Local(_));
        let is_type = may_declare.then(|| match is_class {
            true => Some(true),
            false => Some(syntax.quietly(|| syntax.declarator_at(at))?.declaration.is_alias()),
        })??;
        let kind = match syntax.place(at) {
            Place::Global if is_type => StandardName::GlobalType,
            Place::Global => StandardName::GlobalVariable,
            Place::Member(_) if !is_type => return None,
            _ => StandardName::Elsewhere,
        };
        Some(Fact::at(source, at, kind))
    };
    let opened = opened.map(|at| Fact::at(source, at + 1, StandardName::Opened));
    opened.chain(source.marked(Mark::StandardName).filter_map(declared)).collect()
}
