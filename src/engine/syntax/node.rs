//! The file's syntax tree, which grows by one statement whenever a view needs it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cut::{Cutter, MAX_TOKENS, Piece};
use super::grammar::{self, Field, Parsed, Rule};
use super::shape::{Setting, Shape};
use super::words::{is_name, is_specifier};
use super::{MAX_NESTING, ScopeKind, Syntax};
use crate::engine::lex::Kind;

/// Views recurse, so a deeper statement counts as unreadable.
const MAX_DEPTH: usize = 256;

#[derive(Clone)]
struct Stored {
    rule: Rule,
    field: Field,
    tokens: Range<usize>,
    parent: Option<usize>,
    /// The index after its last descendant.
    end: usize,
    /// It is a pair of brackets whose inside is parsed apart.
    is_hollow: bool,
}

#[derive(Default)]
pub struct Forest {
    /// Each comes before its children.
    nodes: Vec<Stored>,
    /// The brackets that lie in a piece which is too long, so that it isn't cut again for each token in them.
    too_long: rustc_hash::FxHashSet<usize>,
    /// For each token that was parsed, the outermost node around it.
    roots: FxHashMap<usize, usize>,
    /// The tokens of the pieces that were tried, each with its bracket, so that none is tried twice.
    tried: rustc_hash::FxHashSet<(usize, Option<usize>)>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub syntax: &'a Syntax<'a>,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Syntax<'a> {
    /// The innermost node around a token.
    pub(super) fn node_at(&'a self, token: usize) -> Option<Node<'a>> {
        let mut node = self.root_at(token)?;
        while let Some(child) = node.own_children().find(|child| child.tokens().contains(&token)) {
            node = child;
        }
        Some(node)
    }

    /// The statements or elements between two brackets, from every branch of an `#if`.
    pub(super) fn nodes_within(&'a self, open: usize) -> impl Iterator<Item = Node<'a>> {
        let tokens = self.tokens;
        let is_code = move |&at: &usize| {
            let is_directive = tokens.in_directive(at) && !tokens.in_directive(open);
            !is_directive && !matches!(tokens.kind(at), Kind::Punct(b',' | b';'))
        };
        let mut last = None;
        (tokens.outermost(tokens.inside(open).unwrap_or_default()).filter(is_code))
            .filter_map(|at| self.root_at(at))
            .filter(move |&root| last.replace(root) != Some(root))
    }

    /// The expressions that some tokens list, parsed apart from what is around them.
    pub(super) fn parse_list(&'a self, list: Range<usize>) -> Option<Vec<Range<usize>>> {
        let cut = Cutter { syntax: self, target: list.start }.all_of(list);
        let shape = Shape::new(self, &cut, Setting::Arguments, false);
        let parsed = grammar::parse(&shape.text, shape.bytes.clone()).filter(|_| cut.len() <= MAX_TOKENS)?;
        let elements = parsed.iter().filter(|node| node.depth == parsed[0].depth);
        Some(elements.filter_map(|node| shape.tokens_of(&node.bytes)).collect())
    }

    fn root_at(&'a self, token: usize) -> Option<Node<'a>> {
        let known = || self.forest.borrow().roots.get(&token).map(|&index| Node { syntax: self, index });
        let tokens = self.tokens;
        if tokens.in_directive(token)
            && self.source.macro_of(token).is_none_or(|found| token < found.body.start)
        {
            return None;
        }
        known().or_else(|| {
            let mut anchors = vec![tokens.partner(token).map_or(token, |partner| partner.min(token))];
            while let Some(open) =
                tokens.enclosing(*anchors.last()?).filter(|&open| !self.is_parsed_apart(open))
            {
                anchors.push(open);
                if anchors.len() > MAX_NESTING {
                    return self.give_up(token);
                }
            }
            // The whole statement first, and then ever smaller parts of it.
            let found = anchors.into_iter().rev().find_map(|anchor| {
                self.parse_around(anchor, token);
                known()
            });
            found.or_else(|| self.give_up(token))
        })
    }

    fn parse_around(&'a self, anchor: usize, target: usize) {
        let bracket = self.tokens.enclosing(anchor);
        let is_tried =
            |forest: &Forest| forest.tried.contains(&(target, bracket)) || forest.too_long.contains(&anchor);
        if is_tried(&self.forest.borrow()) {
            return;
        }
        let scope =
            bracket.filter(|&open| self.tokens.kind(open) == Kind::Open(b'{')).map(|open| self.scope(open));
        let is_in_function = || self.quietly(|| self.function_at(anchor)).is_some();
        let (piece, settings): (_, &[_]) = match scope.map(|scope| scope.kind) {
            Some(ScopeKind::Class) => (Piece::Statement, &[Setting::Members]),
            Some(ScopeKind::Enum { .. }) => (Piece::Element, &[Setting::Enumerators]),
            Some(ScopeKind::Initializer) => (Piece::Element, &[Setting::Arguments]),
            // Outside a function these are most often parameters, and inside one `a & b` is no declaration.
            None if bracket.is_some() && is_in_function() => {
                (Piece::Element, &[Setting::Arguments, Setting::Block])
            }
            None if bracket.is_some() => (Piece::Element, &[Setting::Statements, Setting::Arguments]),
            None if self.tokens.in_directive(anchor) => {
                (Piece::Statement, &[Setting::Statements, Setting::Members, Setting::Arguments])
            }
            Some(ScopeKind::Function | ScopeKind::Block) => (Piece::Statement, &[Setting::Block]),
            _ => (Piece::Statement, &[Setting::Statements]),
        };
        let cut = Cutter { syntax: self, target }.cut(anchor, piece);
        let mut forest = self.forest.borrow_mut();
        forest.tried.extend(cut.iter().chain([&target]).map(|&token| (token, bracket)));
        if cut.len() > MAX_TOKENS {
            forest.too_long.insert(anchor);
            return;
        }
        // Last, without a macro that may stand for the head of a loop: `FOR_EACH(i) *out++ = i;`.
        let tokens = self.tokens;
        let head = cut.first().filter(|&&first| is_name(tokens.word(first)) && tokens.is_called(first));
        let rest = head.map(|&name| &cut[cut.partition_point(|&at| at < tokens.skip(name + 1))..]);
        let forms = [(&cut[..], true), (&cut[..], false)]
            .into_iter()
            .chain(rest.filter(|rest| rest.len() > 1).map(|rest| (rest, true)));
        for ((cut, has_arguments), &setting) in
            forms.flat_map(|form| settings.iter().map(move |setting| (form, setting)))
        {
            let shape = Shape::new(self, cut, setting, has_arguments);
            let parsed = grammar::parse(&shape.text, shape.bytes.clone());
            if let Some(parsed) = parsed.filter(|nodes| nodes.iter().all(|node| node.depth < MAX_DEPTH)) {
                return forest.plant(self, &shape, &parsed, cut);
            }
        }
    }
}

impl Forest {
    fn plant(&mut self, syntax: &Syntax<'_>, shape: &Shape, parsed: &[Parsed], cut: &[usize]) {
        let (first, mut ancestors) = (self.nodes.len(), Vec::<(usize, usize)>::new());
        for node in parsed {
            let Some(tokens) = shape.tokens_of(&node.bytes) else { continue };
            ancestors.truncate(ancestors.partition_point(|&(depth, _)| depth < node.depth));
            let index = self.nodes.len();
            let is_hollow = shape.within(&node.bytes).len() == 2
                && tokens.len() > 2
                && syntax.tokens.inside(tokens.start).is_some();
            let parent = ancestors.last().map(|&(_, parent)| parent);
            self.nodes.push(Stored {
                rule: node.rule,
                field: node.field,
                tokens,
                parent,
                end: index + 1,
                is_hollow,
            });
            ancestors.push((node.depth, index));
        }
        for index in (first..self.nodes.len()).rev() {
            if let Some(parent) = self.nodes[index].parent {
                self.nodes[parent].end = self.nodes[parent].end.max(self.nodes[index].end);
            }
        }
        // What the shape left out counts as part of the node after it, unless it lies in brackets of its own.
        let mut root = first;
        let outermost = cut.first().map(|&token| syntax.tokens.enclosing(token));
        for &token in cut.iter().filter(|_| first < self.nodes.len()) {
            while self.nodes[root].tokens.end <= token && self.nodes[root].end < self.nodes.len() {
                root = self.nodes[root].end;
            }
            let spelled = shape.spelled.partition_point(|spelled| spelled.tokens.end <= token);
            let is_spelled = shape.spelled.get(spelled).is_some_and(|spelled| spelled.tokens.start <= token);
            let is_decoration = syntax.is_decoration(token);
            if is_spelled || is_decoration || Some(syntax.tokens.enclosing(token)) == outermost {
                self.roots.entry(token).or_insert(root);
            }
        }
    }
}

impl<'a> Node<'a> {
    fn stored(self) -> Stored {
        self.syntax.forest.borrow().nodes[self.index].clone()
    }

    pub fn rule(self) -> Rule {
        self.stored().rule
    }

    pub fn field(self) -> Field {
        self.stored().field
    }

    pub fn tokens(self) -> Range<usize> {
        self.stored().tokens
    }

    /// The node around this one, as far as the body of a function or a class.
    pub fn parent(self) -> Option<Self> {
        let (syntax, stored) = (self.syntax, self.stored());
        stored.parent.map(|index| Self { syntax, index }).or_else(|| {
            let is_inner = |&open: &usize| {
                syntax.tokens.kind(open) != Kind::Open(b'{')
                    || matches!(syntax.scope(open).kind, ScopeKind::Block | ScopeKind::Initializer)
            };
            let open = syntax.tokens.enclosing(stored.tokens.start).filter(is_inner)?;
            // A macro with no semicolon has no node, and its brackets count as part of the next statement.
            syntax.node_at(open).filter(|outer| outer.tokens().contains(&open))
        })
    }

    /// This node and those around it, from the inside out.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        let all = std::iter::successors(Some(self), |node| node.parent());
        all.enumerate().map_while(move |(steps, node)| {
            if steps < MAX_DEPTH { Some(node) } else { self.syntax.give_up(self.tokens().start) }
        })
    }

    fn own_children(self) -> impl Iterator<Item = Self> {
        let (end, at) = (self.stored().end, move |index| Self { index, ..self });
        let within = move |index: usize| (index < end).then(|| at(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.stored().end))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let stored = self.stored();
        let apart = stored.is_hollow.then(|| self.syntax.nodes_within(stored.tokens.start));
        self.own_children().chain(apart.into_iter().flatten())
    }

    pub fn child(self, field: Field) -> Option<Self> {
        self.own_children().find(|child| child.field() == field)
    }

    pub fn child_of_rule(self, rule: Rule) -> Option<Self> {
        self.own_children().find(|child| child.rule() == rule)
    }

    /// This node and all inside it, in the order of the text. Blocks are parsed as they are reached.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut open: Vec<Box<dyn Iterator<Item = Self> + 'a>> = vec![Box::new(std::iter::once(self))];
        std::iter::from_fn(move || {
            loop {
                let Some(node) = open.last_mut()?.next() else {
                    open.pop();
                    continue;
                };
                if open.len() > MAX_DEPTH {
                    return self.syntax.give_up(self.tokens().start);
                }
                if node.rule() != Rule::Unevaluated {
                    open.push(Box::new(node.children()));
                }
                return Some(node);
            }
        })
    }

    /// The last identifier of a name such as `a::b<c>::d<e>`.
    pub fn last_name(self) -> Option<usize> {
        match self.rule() {
            Rule::Qualified | Rule::Template | Rule::TemplateFunction | Rule::Class => {
                self.own_children().filter(|child| child.field() == Field::Name).last()?.last_name()
            }
            Rule::Dependent => self.own_children().next()?.last_name(),
            Rule::Identifier
            | Rule::FieldIdentifier
            | Rule::TypeIdentifier
            | Rule::SpecialName
            | Rule::Conversion => Some(self.tokens().start),
            Rule::Builtin => self.tokens().rfind(|&at| !is_specifier(self.syntax.tokens.word(at))),
            _ => None,
        }
    }
}
