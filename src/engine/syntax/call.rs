//! The arguments of a call, and the parts of a launch.

use std::ops::Range;

use tree_sitter::Node;

use super::Syntax;
use super::fragment::{Answer, Fragment, keyword};
use crate::engine::lex::{Kind, back};

/// The most outermost tokens in a launch's configuration or in its kernel's name.
const MAX_PART: usize = 256;

/// `kernel<<<configuration>>>(arguments)`, as token indices.
pub struct Launch {
    /// The first `<`.
    pub opening: usize,
    /// The first `>`.
    pub closing: usize,
}

impl Launch {
    pub fn configuration(&self) -> Range<usize> {
        self.opening + 3..self.closing
    }
}

impl Syntax<'_> {
    /// The arguments of the call of a word. `None` where it isn't called, or they can't be told apart.
    pub fn arguments(&self, callee: usize) -> Option<Vec<Range<usize>>> {
        self.split(self.tokens.inside(callee + 1).filter(|_| self.tokens.is_called(callee))?)
    }

    /// Splits a list of expressions at its commas.
    pub fn split(&self, list: Range<usize>) -> Option<Vec<Range<usize>>> {
        let tokens = self.tokens;
        let mut commas = Vec::new();
        let (mut has_less, mut is_ambiguous) = (false, false);
        for at in tokens.outermost(list.clone()) {
            match tokens.kind(at) {
                Kind::Directive => return None,
                Kind::Word if tokens.word(at) == b"__VA_ARGS__" => return None,
                Kind::Punct(b',') => commas.push(at),
                Kind::Punct(b'<') => has_less = true,
                Kind::Punct(b'>') => is_ambiguous |= has_less && !commas.is_empty(),
                _ => {}
            }
        }
        if is_ambiguous {
            let mut fragment = Fragment::new("int v = f(");
            fragment.push_tokens(tokens, list.clone());
            fragment.push_text(");");
            commas = fragment
                .ask("commas", outer_commas)?
                .into_iter()
                .filter_map(|at| fragment.token_at(at))
                .collect();
        }
        Some(pieces(list, &commas))
    }

    /// Splits a macro's arguments, where every comma outside parentheses counts.
    pub fn macro_arguments(&self, name: usize) -> Option<Vec<Range<usize>>> {
        let tokens = self.tokens;
        let list = tokens.inside(name + 1).filter(|_| tokens.is_called(name))?;
        let commas: Vec<_> = tokens.outermost(list.clone()).filter(|&at| tokens.is_punct(at, b',')).collect();
        Some(pieces(list, &commas))
    }

    /// The launch whose `<<<` starts at a token, if it is closed.
    pub fn launch(&self, opening: usize) -> Option<Launch> {
        let tokens = self.tokens;
        let is_greater = |at| tokens.is_punct(at, b'>');
        let closing = (tokens.outermost(opening + 3..tokens.len()).take(MAX_PART))
            .take_while(|&at| {
                let ends_macro = tokens.kind(at) == Kind::EndOfDirective && tokens.in_directive(opening);
                !ends_macro && !matches!(tokens.kind(at), Kind::Punct(b';') | Kind::Close(_))
            })
            .find(|&at| (at..at + 3).all(is_greater) && !is_greater(at + 3))?;
        Some(Launch { opening, closing })
    }

    /// The first token of the postfix expression, such as `a::b<c>` or `table[i].entry`, that ends before `end`.
    pub fn operand_start(&self, end: usize) -> Option<usize> {
        let tokens = self.tokens;
        let mut start = end;
        let mut angles = 0;
        let floor = self.source.macro_of(end).map_or(0, |definition| definition.body.start);
        for _ in 0..MAX_PART {
            let at = back(start, 1);
            let wants_operand = start == end
                || matches!(
                    tokens.kind(start),
                    Kind::Scope | Kind::Arrow | Kind::Paste | Kind::Punct(b'.' | b'<') | Kind::Open(_)
                );
            let is_name = tokens.kind(at) == Kind::Word && keyword(tokens.word(at)).is_none();
            start = match tokens.kind(at) {
                _ if start <= floor => break,
                Kind::Edge | Kind::EndOfDirective | Kind::Open(_) | Kind::Punct(b';') => break,
                Kind::Close(b')' | b']') if angles > 0 || wants_operand => {
                    let open = tokens.partner(at)?;
                    if angles == 0
                        && matches!(tokens.word_before(open), b"if" | b"for" | b"while" | b"constexpr")
                    {
                        break;
                    }
                    open
                }
                Kind::Punct(b'>')
                    if angles > 0
                        || start == end
                        || tokens.kind(start) == Kind::Scope
                        || tokens.kind(start) == Kind::Open(b'(') =>
                {
                    angles += 1;
                    at
                }
                Kind::Punct(b'<') if angles > 0 => {
                    angles -= 1;
                    at
                }
                _ if angles > 0 => at,
                Kind::Word if is_name && wants_operand => at,
                Kind::Scope | Kind::Arrow | Kind::Paste | Kind::Punct(b'.') if !wants_operand => at,
                _ => break,
            };
        }
        if start == end || angles > 0 {
            return None;
        }
        // The walk only proposes; the grammar confirms that the whole is one operand.
        let mut fragment = Fragment::new("int v = ");
        fragment.push_tokens(tokens, start..end);
        fragment.push_text("(x);");
        fragment.ask("operand", |root, _| {
            initializer(root).filter(|value| value.kind() == "call_expression").map(|_| Vec::new())
        })?;
        Some(start)
    }
}

fn pieces(list: Range<usize>, commas: &[usize]) -> Vec<Range<usize>> {
    if list.is_empty() {
        return Vec::new();
    }
    let starts = std::iter::once(list.start).chain(commas.iter().map(|comma| comma + 1));
    starts.zip(commas.iter().copied().chain([list.end])).map(|(start, end)| start..end).collect()
}

/// The value in `int v = …;`.
fn initializer(root: Node<'_>) -> Option<Node<'_>> {
    root.child(0)?.child_by_field_name("declarator")?.child_by_field_name("value")
}

fn outer_commas(root: Node<'_>, _: &str) -> Answer {
    let list = initializer(root)?.child_by_field_name("arguments")?;
    Some(
        list.children(&mut list.walk())
            .filter(|child| child.kind() == ",")
            .map(|comma| comma.start_byte())
            .collect(),
    )
}
