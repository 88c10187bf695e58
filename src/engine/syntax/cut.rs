//! Finds the tokens of the statement, or of the argument, that holds a token.
//!
//! Blocks are stepped over, since each statement in them is cut out alone. Where an `#if` lies inside a statement,
//! one branch is followed: the one that holds the token, or else the first that is live.

use super::{ScopeKind, Syntax};
use crate::engine::lex::{Kind, back};
use crate::engine::preprocess::{Branch, Chain};

/// A statement with more tokens, apart from those in its blocks, is not parsed.
pub const MAX_TOKENS: usize = 4096;
/// A longer initializer is a table, whose elements are parsed one by one.
const MAX_INITIALIZER: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Statement,
    /// An argument, a parameter, an enumerator or an element of a table.
    Element,
}

pub struct Cutter<'a> {
    pub syntax: &'a Syntax<'a>,
    /// The token that was asked about.
    pub target: usize,
}

impl Syntax<'_> {
    /// Whether the inside of a bracket is parsed apart from what is around it.
    pub(super) fn is_parsed_apart(&self, open: usize) -> bool {
        self.tokens.kind(open) == Kind::Open(b'{')
            && (self.scope(open).kind != ScopeKind::Initializer
                || self.tokens.inside(open).is_none_or(|inside| inside.len() > MAX_INITIALIZER))
    }

    /// The first token of the macro's body that holds a token, or else 0.
    pub(super) fn floor(&self, token: usize) -> usize {
        let within = self.tokens.in_directive(token).then(|| self.source.macro_of(token)).flatten();
        within.map_or(0, |definition| definition.body.start)
    }
}

impl Cutter<'_> {
    /// The tokens of the piece in which `anchor` lies in no bracket. Both braces stand for a block.
    /// There are more than [`MAX_TOKENS`] where the piece is too long.
    pub fn cut(&self, anchor: usize, piece: Piece) -> Vec<usize> {
        let (mut start, closers) = self.boundary_before(anchor, piece);
        loop {
            let found = self.read_from(start, piece, &closers);
            match found.last() {
                Some(&last) if last < anchor && found.len() <= MAX_TOKENS => start = self.code_from(last + 1),
                // The next tokens of a piece that is too long are known to be so too.
                _ if found.len() > MAX_TOKENS => return [found, self.read_from(anchor, piece, &[])].concat(),
                _ => return found,
            }
        }
    }

    /// The tokens of a range, in the same form.
    pub fn all_of(&self, range: std::ops::Range<usize>) -> Vec<usize> {
        let next =
            |&at: &usize| match self.syntax.tokens.partner(at).filter(|_| self.syntax.is_parsed_apart(at)) {
                Some(close) => Some(close),
                None => Some(self.code_from(at + 1)),
            };
        std::iter::successors(Some(range.start), next)
            .take_while(|&at| at < range.end)
            .take(MAX_TOKENS + 1)
            .collect()
    }

    /// A token at which some piece starts, at or before `anchor`, and the closing brackets on the way there.
    /// Two branches of an `#if` may close one block, and its `{` knows only the last.
    fn boundary_before(&self, anchor: usize, piece: Piece) -> (usize, Vec<usize>) {
        let (tokens, floor) = (self.syntax.tokens, self.syntax.floor(anchor));
        let (mut start, mut closers) = (anchor, Vec::new());
        for _ in 0..MAX_TOKENS {
            let Some(at) = self.code_before(start).filter(|_| start > floor) else { break };
            if piece == Piece::Statement && tokens.word(start) == b"case" {
                break;
            }
            // The `while` may end a `do`, which only reading forwards can tell.
            let may_end_do = tokens.word(start) == b"while" && tokens.is_punct(tokens.skip(start + 1), b';');
            start = match tokens.kind(at) {
                Kind::Open(_) => break,
                _ if self.ends(at, start, piece) && !may_end_do => break,
                Kind::Close(_) => match tokens.partner(at) {
                    Some(open) => {
                        closers.extend((tokens.partner(open) != Some(at)).then_some(at));
                        open
                    }
                    None => break,
                },
                _ => at,
            };
        }
        (start, closers)
    }

    fn read_from(&self, start: usize, piece: Piece, closers: &[usize]) -> Vec<usize> {
        let tokens = self.syntax.tokens;
        let (mut found, mut at) = (Vec::with_capacity(64), start);
        let (mut depth, mut open_dos) = (0_usize, 0_usize);
        let is_label = piece == Piece::Statement
            && matches!(tokens.word(start), b"case" | b"default" | b"public" | b"protected" | b"private");
        while found.len() <= MAX_TOKENS {
            match tokens.kind(at) {
                Kind::Edge | Kind::EndOfDirective => break,
                Kind::Close(_) if depth == 0 => break,
                Kind::Close(_) => depth -= 1,
                Kind::Open(_) if self.syntax.is_parsed_apart(at) => {
                    found.push(at);
                    // Two branches of an `#if` may open one block, and only the first has the partner.
                    let passed = closers.iter().copied().find(|&close| tokens.partner(close) == Some(at));
                    let Some(close) = passed.or(tokens.partner(at)) else { break };
                    at = close;
                }
                Kind::Open(_) => depth += 1,
                Kind::Word if depth == 0 && tokens.word(at) == b"do" => open_dos += 1,
                _ => {}
            }
            found.push(at);
            let next = self.code_from(at + 1);
            if depth == 0 && (self.ends(at, next, piece) || (is_label && tokens.is_punct(at, b':'))) {
                if open_dos == 0 || tokens.word(next) != b"while" {
                    break;
                }
                open_dos -= 1;
            }
            at = next;
        }
        found
    }

    /// Whether a piece ends between two tokens that lie in none of its brackets.
    fn ends(&self, at: usize, next: usize, piece: Piece) -> bool {
        let tokens = self.syntax.tokens;
        let goes_on = matches!(tokens.word(next), b"else" | b"catch");
        match tokens.kind(at) {
            Kind::Punct(b',') => piece == Piece::Element,
            Kind::Punct(b';') => !goes_on,
            Kind::Close(b'}') => {
                let Some(open) = tokens.partner(at) else { return true };
                let scope = self.syntax.scope(open);
                let is_operand = scope.is_lambda
                    || matches!(
                        scope.kind,
                        ScopeKind::Class | ScopeKind::Enum { .. } | ScopeKind::Initializer
                    );
                !goes_on && !is_operand
            }
            _ => false,
        }
    }

    /// The first token of code at or after a token.
    fn code_from(&self, mut at: usize) -> usize {
        let (tokens, source) = (self.syntax.tokens, self.syntax.source);
        while let Some(line) = source.directive_of(at).filter(|_| tokens.kind(at) == Kind::Directive) {
            let chain = source.conditions.chain_of(at);
            let after =
                chain.and_then(|chain| chain.endif.as_ref()).map_or(tokens.len(), |endif| endif.end + 1);
            at = match (chain, tokens.word(at + 1)) {
                (Some(chain), b"if" | b"ifdef" | b"ifndef") => {
                    self.followed(chain).map_or(after, |branch| branch.body.start)
                }
                (Some(_), b"else" | b"elif" | b"elifdef" | b"elifndef") => after,
                _ => line.end + 1,
            };
        }
        at
    }

    /// The last token of code before a token. A directive that can't lie inside a statement ends the search.
    pub fn code_before(&self, token: usize) -> Option<usize> {
        let (tokens, source) = (self.syntax.tokens, self.syntax.source);
        let mut at = token.checked_sub(1)?;
        for _ in 0..MAX_TOKENS {
            if tokens.kind(at) != Kind::EndOfDirective {
                return Some(at);
            }
            let hash = source.directive_of(back(at, 1))?.start;
            let opening = |chain: &Chain| chain.branches[0].directive.start;
            let resumes = match (source.conditions.chain_of(hash), tokens.word(hash + 1)) {
                (Some(chain), b"endif") => {
                    self.followed(chain).map_or(opening(chain), |branch| branch.body.end)
                }
                (Some(chain), b"else" | b"elif" | b"elifdef" | b"elifndef") => opening(chain),
                (_, b"if" | b"ifdef" | b"ifndef" | b"pragma" | b"line") => hash,
                _ => return None,
            };
            at = resumes.checked_sub(1)?;
        }
        None
    }

    fn followed<'c>(&self, chain: &'c Chain) -> Option<&'c Branch> {
        let branches = &chain.branches;
        let holder = branches[..branches.partition_point(|branch| branch.body.start <= self.target)].last();
        (holder.filter(|branch| self.target < branch.body.end)).or_else(|| {
            branches
                .iter()
                .take(MAX_TOKENS)
                .find(|branch| self.syntax.source.conditions.reach(branch.body.start).is_live)
        })
    }
}
