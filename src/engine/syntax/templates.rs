//! The view of a template's head, and of the angle brackets that the lexer doesn't pair.

use std::ops::Range;

use super::Syntax;
use super::words::is_name;
use crate::engine::lex::Kind;

/// No list between angle brackets has more parts.
const MAX_PARTS: usize = 256;

/// `template <…>` and the declaration after it.
pub struct Template {
    /// The tokens between the angle brackets.
    pub head: Range<usize>,
    /// From after the head to after the `;` or the body.
    pub declaration: Range<usize>,
}

impl Syntax<'_> {
    /// The template that starts at the keyword. `None` for an explicit instantiation, and in `a.template b<…>`.
    pub fn template_at(&self, keyword: usize) -> Option<Template> {
        let is_outermost = !matches!(self.tokens.kind_before(keyword), Kind::Punct(b'<' | b','));
        let close = self.closing_angle(keyword + 1).filter(|_| is_outermost)?;
        Some(Template {
            head: keyword + 2..close,
            declaration: close + 1..self.end_of_declaration(close + 1),
        })
    }

    /// The `>` that closes the `<` at a token, if no statement ends before it.
    pub fn closing_angle(&self, open: usize) -> Option<usize> {
        let (tokens, mut depth) = (self.tokens, 0_usize);
        for at in tokens.outermost(open..tokens.len()).take(MAX_PARTS) {
            match tokens.kind(at) {
                Kind::Punct(b'<') => depth += 1,
                _ if depth == 0 => return None,
                Kind::Punct(b'>') if depth == 1 => return Some(at),
                Kind::Punct(b'>') => depth -= 1,
                Kind::Punct(b';') | Kind::Close(_) | Kind::EndOfDirective => return None,
                _ => {}
            }
        }
        None
    }

    /// The names of a template's parameters, and of the parameters of those.
    pub fn template_parameters(&self, template: &Template) -> impl Iterator<Item = usize> {
        let tokens = self.tokens;
        let follows_type =
            move |at| matches!(tokens.kind_before(at), Kind::Word | Kind::Punct(b'.' | b'*' | b'&'));
        let ends = move |at: usize| matches!(tokens.kind(at + 1), Kind::Punct(b',' | b'=' | b'>'));
        (tokens.outermost(template.head.clone()))
            .filter(move |&at| is_name(tokens.word(at)) && follows_type(at) && ends(at))
    }

    /// The name of the function whose declaration starts at a token, and the `(` of its parameters.
    /// It needs no parsing. `None` for a method that is defined outside its class, an operator and anything else.
    pub fn function_name_after(&self, start: usize) -> Option<(usize, usize)> {
        let (tokens, mut at) = (self.tokens, start);
        for _ in 0..MAX_PARTS {
            let is_named = is_name(tokens.word(at));
            let after =
                if is_named { self.closing_angle(at + 1).map_or(at + 1, |close| close + 1) } else { at };
            let follows_type = at > start && matches!(tokens.kind_before(at), Kind::Word | Kind::Punct(_));
            match tokens.kind(at) {
                _ if is_named && follows_type && tokens.kind(after) == Kind::Open(b'(') => {
                    // A macro with arguments may stand among the specifiers.
                    let next = tokens.skip(after);
                    if !is_name(tokens.word(next))
                        || !matches!(tokens.kind(next + 1), Kind::Open(b'(') | Kind::Word)
                    {
                        return Some((at, after));
                    }
                }
                Kind::Punct(b';' | b'=' | b':')
                | Kind::Open(b'{')
                | Kind::Close(_)
                | Kind::EndOfDirective => return None,
                Kind::Word if tokens.word(at) == b"operator" => return None,
                _ => {}
            }
            at = if is_named { after } else { tokens.skip(at) };
        }
        None
    }

    fn end_of_declaration(&self, start: usize) -> usize {
        let tokens = self.tokens;
        let ends = |&at: &usize| match tokens.kind(at) {
            Kind::Punct(b';') | Kind::Close(_) => true,
            Kind::EndOfDirective => tokens.in_directive(start),
            // A constructor may initialize members with braces.
            Kind::Open(b'{') => !matches!(tokens.kind(tokens.skip(at)), Kind::Punct(b',') | Kind::Open(b'{')),
            _ => false,
        };
        let parts = tokens.outermost(start..tokens.len());
        parts.take(16 * MAX_PARTS).find(ends).map_or(start, |last| tokens.skip(last))
    }
}
