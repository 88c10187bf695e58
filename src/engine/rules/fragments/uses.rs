//! Who can see the elements of a fragment, and from where on.

use std::collections::BTreeSet;
use std::ops::Range;

use super::nests::code_before;
use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::syntax::{Declarator, Expr, ExprKind, Stmt, StmtKind};

/// A variable with more uses, or in a longer block, keeps NVIDIA's layout.
const MAX_USES: usize = 512;
const MAX_TOKENS: usize = 1 << 15;

/// The tokens that call the wmma functions.
pub struct Calls {
    products: BTreeSet<usize>,
    others: BTreeSet<usize>,
}

impl Calls {
    pub fn new(cx: &Context<'_>) -> Self {
        let mut calls = Self { products: BTreeSet::new(), others: BTreeSet::new() };
        for &site in &cx.source.sites {
            let list = match cx.tokens.word(site.token) {
                b"mma_sync" => &mut calls.products,
                b"fill_fragment" | b"load_matrix_sync" | b"store_matrix_sync" => &mut calls.others,
                _ => continue,
            };
            let is_plain = cx.tokens.is_called(site.token) && !cx.tokens.in_directive(site.token);
            if is_plain && cx.semantics.name(site).is_some() && !is_overloaded(cx, site.token) {
                list.insert(site.token);
            }
        }
        calls
    }

    pub fn products(&self) -> impl Iterator<Item = usize> {
        self.products.iter().copied()
    }

    pub fn others(&self) -> impl Iterator<Item = usize> {
        self.others.iter().copied()
    }

    pub fn has(&self, name: usize) -> bool {
        self.products.contains(&name) || self.others.contains(&name)
    }
}

/// Some statements of a variable's block in which it has NVIDIA's layout.
pub struct Sight {
    pub name: usize,
    /// The token before them, and their last one.
    pub before: usize,
    pub last: usize,
    /// Whether products follow.
    pub is_brief: bool,
}

/// Whether the file has a function of its own by that name.
fn is_overloaded(cx: &Context<'_>, name: usize) -> bool {
    cx.semantics.binding_of(name).is_some()
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Factor,
    Sum,
    /// It is filled, loaded or stored.
    Moved,
    Seen,
}

/// The variable that an argument is, or is an element of.
pub fn variable_in<'a>(cx: &Context<'a>, mut argument: Expr<'a>) -> Option<Declarator<'a>> {
    while let ExprKind::Subscript { object } | ExprKind::Parenthesized(object) = argument.kind() {
        argument = object;
    }
    match argument.kind() {
        ExprKind::Name(name) if argument.tokens().len() == 1 => cx.semantics.variable(name),
        _ => None,
    }
}

fn with_subscripts(mut array: Expr<'_>) -> Expr<'_> {
    while let Some(outer) = array
        .parent()
        .filter(|outer| matches!(outer.kind(), ExprKind::Subscript { object } | ExprKind::Parenthesized(object) if object == array))
    {
        array = outer;
    }
    array
}

fn role_of(cx: &Context<'_>, calls: &Calls, name: usize) -> Option<Role> {
    let argument = with_subscripts(cx.syntax.expression_at(name)?);
    let call = argument.parent()?;
    let callee = call.callee_name().filter(|&callee| calls.has(callee))?;
    match (cx.tokens.word(callee), call.arguments().iter().position(|&each| each == argument)?) {
        (b"mma_sync", 0 | 3) => Some(Role::Sum),
        (b"mma_sync", 1 | 2) => Some(Role::Factor),
        (b"fill_fragment" | b"load_matrix_sync", 0) | (b"store_matrix_sync", 1) => Some(Role::Moved),
        _ => None,
    }
}

/// `None` where the variable must keep NVIDIA's layout throughout.
pub fn sights_of<'a>(cx: &Context<'a>, calls: &Calls, variable: Declarator<'a>) -> Option<Vec<Sight>> {
    let (tokens, name) = (cx.tokens, variable.name()?);
    let block_end = end_of_scope(cx, name)?;
    let is_plain = variable.is_object()
        && variable.value().is_none()
        && !variable.declaration.is_parameter()
        && !variable.type_name()?.is_deduced()
        && cx.semantics.is_private(variable)
        && is_in_one_branch(cx, variable.declaration.tokens().start..block_end);
    if !is_plain || is_named_by_macro(cx, name) {
        return None;
    }
    let role = |at| (at, role_of(cx, calls, at).unwrap_or(Role::Seen));
    let uses: Vec<_> = cx.semantics.uses(variable).take(MAX_USES + 1).map(role).collect();
    let with = |wanted: Role| uses.iter().filter(move |(_, role)| *role == wanted).map(|&(at, _)| at);
    // Its name would come to stand for a reference.
    let gives_type = |at: usize| matches!(tokens.word(back(at, 2)), b"decltype" | b"typeof" | b"__typeof__");
    if uses.len() > MAX_USES || with(Role::Seen).any(gives_type) {
        return None;
    } else if with(Role::Seen).next().is_none() {
        return Some(Vec::new());
    }

    // The layout changes only between the statements of the block, where the warp that multiplies is together.
    let block: Vec<_> = match cx.syntax.statement_at(name)?.outwards().nth(1) {
        Some(block) => block.statements().collect(),
        None => cx.syntax.function_at(name)?.statements().collect(),
    };
    let statements = &block[block.partition_point(|each| each.tokens().end <= uses[0].0)..];
    let last_product = with(Role::Sum).next_back()?;
    let early = &statements[..=statements.iter().position(|each| each.tokens().contains(&last_product))?];
    let end = early.last()?.tokens().end;
    let function = |at: usize| cx.syntax.function_at(at).map(|function| function.body());
    let is_read =
        |at: usize| function(at) == function(name) && early.iter().any(|each| each.tokens().contains(&at));
    let is_in_order = uses.iter().all(|&(at, _)| at >= end || is_read(at))
        && block.iter().all(|each| !matches!(each.kind(), StmtKind::Case { .. }))
        && !tokens.words(name..block_end).any(|word| word == b"goto")
        && !early.iter().any(|&each| may_leave(cx, each));
    if !is_in_order {
        return None;
    }

    let mut sights = Vec::new();
    for &statement in early {
        let range = statement.tokens();
        let mut seen = with(Role::Seen).filter(|at| range.contains(at)).peekable();
        if seen.peek().is_some() {
            let before = code_before(cx, statement)?;
            let is_alone = !matches!(statement.kind(), StmtKind::Declaration(_))
                && !with(Role::Sum).any(|at| range.contains(&at))
                && seen.all(|at| is_passing_look(cx, at))
                && is_in_one_branch(cx, before..range.end);
            sights.push(is_alone.then_some(Sight { name, before, last: range.end - 1, is_brief: true })?);
        }
    }
    if with(Role::Seen).any(|at| at >= end) {
        let sight = Sight { name, before: end - 1, last: block_end - 1, is_brief: false };
        let is_closed =
            !tokens.in_directive(block_end) || tokens.kind_before(block_end) != Kind::EndOfDirective;
        sights.push((is_closed && is_in_one_branch(cx, name..end)).then_some(sight)?);
    }
    Some(sights)
}

/// The `}` of a variable's block, or the directive that ends its branch of an `#if` which ends the block.
fn end_of_scope(cx: &Context<'_>, name: usize) -> Option<usize> {
    let tokens = cx.tokens;
    let opening = tokens.enclosing(name).filter(|&open| tokens.kind(open) == Kind::Open(b'{'))?;
    let closing = tokens.partner(opening).filter(|closing| closing - opening <= MAX_TOKENS)?;
    let Some(chain) =
        cx.source.conditions.chain_of(name).filter(|chain| chain.branches[0].directive.start > opening)
    else {
        return Some(closing);
    };
    let branch = chain.branches.iter().find(|branch| branch.body.contains(&name))?;
    (chain.endif.as_ref()?.end + 1 == closing).then_some(branch.body.end)
}

/// Whether a use takes an element or their number, and so leaves no pointer to the fragment behind.
fn is_passing_look(cx: &Context<'_>, name: usize) -> bool {
    let Some(member) = cx.syntax.expression_at(name).and_then(|name| with_subscripts(name).parent()) else {
        return false;
    };
    let element = with_subscripts(member);
    let is_address = |outer: Expr<'_>| matches!(outer.kind(), ExprKind::Unary { operator: b"&", .. });
    match member.kind() {
        ExprKind::Member { member: word, is_arrow: false, .. } if cx.tokens.word(word) == b"x" => {
            element != member.with_parentheses()
                && !std::iter::successors(element.parent(), |outer| outer.parent()).any(is_address)
                && element.with_casts().initializes().is_none_or(|variable| !variable.is_reference())
        }
        ExprKind::Member { member: word, .. } => {
            matches!(cx.tokens.word(word), b"num_elements" | b"num_storage_elements")
        }
        _ => false,
    }
}

/// Whether some lanes might not reach the statement after this one.
fn may_leave(cx: &Context<'_>, statement: Stmt<'_>) -> bool {
    let is_loop = matches!(statement.kind(), StmtKind::Loop(_));
    cx.tokens
        .words(statement.tokens())
        .any(|word| word == b"return" || (!is_loop && matches!(word, b"break" | b"continue")))
}

fn is_named_by_macro(cx: &Context<'_>, name: usize) -> bool {
    let word = cx.tokens.word(name);
    let mut places = cx.source.occurrences(word, 0..usize::MAX).take(16 * MAX_USES);
    places.any(|at| cx.source.macro_of(at).is_some_and(|found| found.parameter(cx.tokens, word).is_none()))
}

/// Whether each `#if` that starts or ends among some tokens does both there, and nothing is included.
pub fn is_in_one_branch(cx: &Context<'_>, range: Range<usize>) -> bool {
    let directives = &cx.source.directives;
    let first = directives.partition_point(|directive| directive.start < range.start);
    let mut inside = directives[first..].iter().take_while(|directive| directive.start < range.end);
    let depth = inside.try_fold(0_usize, |depth, directive| match cx.tokens.word(directive.start + 1) {
        b"if" | b"ifdef" | b"ifndef" => Some(depth + 1),
        b"else" | b"elif" | b"elifdef" | b"elifndef" => Some(depth).filter(|&depth| depth > 0),
        b"endif" => depth.checked_sub(1),
        b"include" => None,
        _ => Some(depth),
    });
    depth == Some(0)
}
