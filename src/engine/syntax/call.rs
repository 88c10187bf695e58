//! The token ranges of a call's arguments, and the parts of a launch.

use std::ops::Range;

use super::cut::MAX_TOKENS;
use super::{Expr, ExprKind, Syntax};
use crate::engine::lex::Kind;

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

impl<'a> Syntax<'a> {
    /// The arguments of the call of a word. `None` where it isn't called, or they can't be counted.
    pub fn arguments(&'a self, callee: usize) -> Option<Vec<Range<usize>>> {
        let tokens = self.tokens;
        let list = tokens.inside(callee + 1).filter(|_| tokens.is_called(callee))?;
        let (mut has_less, mut is_ambiguous) = (false, false);
        for at in tokens.outermost(list.clone()) {
            match tokens.kind(at) {
                Kind::Directive => return None,
                Kind::Word if tokens.word(at) == b"__VA_ARGS__" => return None,
                Kind::Punct(b'<') => has_less = true,
                Kind::Punct(b'>') => is_ambiguous |= has_less,
                _ => {}
            }
        }
        // Only a comma between `<` and `>` needs the grammar.
        if is_ambiguous { self.parse_list(list) } else { Some(self.split_at_commas(list)) }
    }

    /// Splits a macro's arguments, where every comma outside parentheses counts.
    pub fn macro_arguments(&self, name: usize) -> Option<Vec<Range<usize>>> {
        Some(self.split_at_commas(self.tokens.inside(name + 1).filter(|_| self.tokens.is_called(name))?))
    }

    fn split_at_commas(&self, list: Range<usize>) -> Vec<Range<usize>> {
        let tokens = self.tokens;
        let commas = || tokens.outermost(list.clone()).filter(|&at| tokens.is_punct(at, b','));
        let starts = std::iter::once(list.start).chain(commas().map(|comma| comma + 1));
        starts
            .zip(commas().chain([list.end]))
            .map(|(start, end)| start..end)
            .filter(|_| !list.is_empty())
            .collect()
    }

    /// The launch whose `<<<` starts at a token, if it is closed.
    pub fn launch(&self, opening: usize) -> Option<Launch> {
        let tokens = self.tokens;
        let is_greater = |at| tokens.is_punct(at, b'>');
        let ends = |at: usize| match tokens.kind(at) {
            Kind::EndOfDirective => tokens.in_directive(opening),
            kind => matches!(kind, Kind::Punct(b';') | Kind::Close(_)),
        };
        let reaches_next = |at: usize| (at..at + 3).all(|at| tokens.is_punct(at, b'<'));
        let rest =
            tokens.outermost(opening + 3..tokens.len()).take_while(|&at| !ends(at) && !reaches_next(at));
        let closing =
            rest.take(MAX_TOKENS).find(|&at| (at..at + 3).all(is_greater) && !is_greater(at + 3))?;
        Some(Launch { opening, closing })
    }

    /// The whole of a launch, its kernel, and the two to four parts of its configuration.
    pub fn launch_parts(&'a self, launch: &Launch) -> Option<(Expr<'a>, Expr<'a>, Vec<Expr<'a>>)> {
        let configured = self.expression_at(launch.opening)?;
        let ExprKind::Call { callee: kernel } = configured.kind() else { return None };
        let whole = configured.parent().filter(|whole| whole.tokens().start == kernel.tokens().start)?;
        (kernel.tokens().end == launch.opening).then(|| (whole, kernel, configured.arguments()))
    }
}
