//! Which arrays can be held as tiles, and in which statements.

use std::collections::BTreeMap;

use super::aliases::may_reach_into;
use super::elements::Element;
use super::sites::Site;
use crate::engine::lex::Kind;
use crate::engine::ptx::Registers;
use crate::engine::rules::Context;
use crate::engine::rules::fragments::{code_before, is_in_one_branch};
use crate::engine::syntax::{Declarator, Function, Stmt, StmtKind};

/// An array with more uses, or in a longer block, keeps NVIDIA's layout.
const MAX_USES: usize = 1024;
const MAX_TOKENS: usize = 1 << 15;

/// What a product takes an array's elements for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// With the place of each register among four neighbours.
    A([i64; 4]),
    /// Its two registers are neighbours, or else two apart.
    B {
        is_spread: bool,
    },
    Sums {
        registers: i64,
        has_float_bits: bool,
    },
}

const A_IN_ORDER: Role = Role::A([0, 1, 2, 3]);

/// An array that is held as tiles throughout its scope, or in one loop.
pub struct Held<'a> {
    pub array: Declarator<'a>,
    pub role: Role,
    pub only_in: Option<Stmt<'a>>,
}

/// The first register of a tile that an instruction reads or writes.
pub struct Tile<'s, 'a> {
    pub first: &'s Element<'a>,
    /// For an `ldmatrix`, the matrix of each block.
    pub matrices: Vec<usize>,
}

/// An operand of an instruction that is a whole tile, or two.
struct Use<'s, 'a> {
    site: &'s Site<'a>,
    elements: Vec<&'s Element<'a>>,
    /// `None` where `ldmatrix` writes it.
    role: Option<Role>,
}

/// The roles of a product's sums, A and B.
pub fn roles<'a>(cx: &Context<'a>, registers: &Registers<Option<Element<'a>>>) -> [Option<Role>; 3] {
    let Registers::Product { d, a, b, c, has_float_bits } = registers else { return [None; 3] };
    let registers = d.len() as i64;
    let sums = Element::places(cx, &[&d[..], c].concat(), registers)
        .filter(|places| places.iter().copied().eq((0..registers).chain(0..registers)));
    let of_a = Element::places(cx, a, 4).and_then(|places| <[i64; 4]>::try_from(places).ok());
    let of_b = match (Element::places(cx, b, 2).as_deref(), Element::places(cx, b, 4).as_deref()) {
        (Some([0, 1]), _) => Some(Role::B { is_spread: false }),
        (_, Some([0, 2] | [1, 3])) => Some(Role::B { is_spread: true }),
        _ => None,
    };
    [
        sums.map(|_| Role::Sums { registers, has_float_bits: *has_float_bits }),
        of_a.filter(|places| (0..4).all(|place| places.contains(&place))).map(Role::A),
        of_b,
    ]
}

/// The tiles that an `ldmatrix` writes, if it writes whole ones.
pub fn loaded<'s, 'a>(
    cx: &Context<'a>,
    targets: &'s [Option<Element<'a>>],
    role: Role,
) -> Option<Vec<Tile<'s, 'a>>> {
    let tile = |matrices: Vec<usize>| Some(Tile { first: targets.get(matrices[0])?.as_ref()?, matrices });
    let among_four = |wanted: &[i64]| {
        let places = Element::places(cx, targets, 4).filter(|places| places.len() == 4)?;
        tile(
            wanted
                .iter()
                .map(|place| places.iter().position(|found| found == place))
                .collect::<Option<_>>()?,
        )
    };
    let pair = |at: usize| {
        Element::places(cx, targets.get(at..at + 2)?, 2).filter(|places| places == &[0, 1])?;
        tile(vec![at, at + 1])
    };
    match role {
        Role::A(places) => Some(vec![among_four(&places)?]),
        Role::B { is_spread: true } => Some(vec![among_four(&[0, 2])?, among_four(&[1, 3])?]),
        Role::B { is_spread: false } => (0..targets.len())
            .step_by(2)
            .map(pair)
            .collect::<Option<_>>()
            .or_else(|| Some(vec![among_four(&[0, 1])?, among_four(&[2, 3])?])),
        Role::Sums { .. } => None,
    }
}

pub fn held<'a>(cx: &Context<'a>, sites: &[Site<'a>]) -> Vec<Held<'a>> {
    let mut by_array = BTreeMap::<usize, Vec<Use<'_, 'a>>>::new();
    for site in sites {
        let operands = match &site.registers {
            Registers::Load { targets } => vec![(targets.iter().collect::<Vec<_>>(), None)],
            Registers::Product { d, a, b, c, .. } => {
                let lists = [d.iter().chain(c).collect(), a.iter().collect(), b.iter().collect()];
                lists.into_iter().zip(roles(cx, &site.registers)).filter(|(_, role)| role.is_some()).collect()
            }
        };
        for (list, role) in operands {
            let Some(elements) = list.into_iter().map(Option::as_ref).collect::<Option<Vec<_>>>() else {
                continue;
            };
            if let Some(first) =
                elements.first().filter(|first| elements.iter().all(|one| one.array == first.array))
            {
                by_array.entry(first.array.tokens().start).or_default().push(Use { site, elements, role });
            }
        }
    }
    by_array.into_values().filter_map(|uses| plan(cx, &uses)).flatten().collect()
}

fn plan<'a>(cx: &Context<'a>, uses: &[Use<'_, 'a>]) -> Option<Vec<Held<'a>>> {
    let (tokens, array) = (cx.tokens, uses[0].elements[0].array);
    let (name, role) = (array.name()?, uses.iter().find_map(|found| found.role)?);
    let opening = tokens.enclosing(name).filter(|&open| tokens.kind(open) == Kind::Open(b'{'))?;
    let scope = name..tokens.partner(opening).filter(|closing| closing - opening <= MAX_TOKENS)?;
    let may_hide_use = |at: usize| {
        matches!(tokens.word(at), b"goto" | b"include")
            || (tokens.is_called(at) && cx.file.may_paste(tokens.word(at)))
    };
    let is_plain = cx.semantics.is_private(array)
        && !array.declaration.is_parameter()
        && !cx.file.is_free_in_macro(tokens.word(name))
        && is_in_one_branch(cx, array.declaration.tokens())
        && !(opening..scope.end).any(may_hide_use);
    // Another declaration hides the array only from code that is compiled with it.
    let means_another = |at: usize| {
        cx.semantics
            .binding_of(at)
            .is_some_and(|found| found.token > name && is_compiled_with(cx, found.token, at))
    };
    let mentions: Vec<_> = (cx.source.occurrences(tokens.word(name), name + 1..scope.end))
        .filter(|&at| !tokens.is_member_access(at) && cx.reach(at).is_in_device_pass && !means_another(at))
        .take(MAX_USES + 1)
        .collect();
    if !is_plain || mentions.len() > MAX_USES || !mentions.iter().all(|&at| is_compiled_with(cx, name, at)) {
        return None;
    }
    let others = |fitting: &[&Use<'_, 'a>]| -> Vec<usize> {
        let mut names: Vec<_> =
            fitting.iter().flat_map(|found| &found.elements).map(|element| element.name).collect();
        names.sort_unstable();
        let is_shared = |at: usize| {
            // One argument of a wrapper may be several operands, of which some don't fit.
            let count = names.iter().filter(|&&name| name == at).count();
            let site = fitting.iter().find(|found| found.site.statement.tokens().contains(&at));
            site.is_none_or(|found| {
                found.site.registers.all().flatten().filter(|one| one.name == at).count() != count
            })
        };
        mentions.iter().copied().filter(|&at| names.binary_search(&at).is_err() || is_shared(at)).collect()
    };

    let is_loaded = |found: &&Use<'_, 'a>| match &found.site.registers {
        Registers::Load { targets } => loaded(cx, targets, role).is_some(),
        Registers::Product { .. } => found.role == Some(role),
    };
    let whole: Vec<_> = uses.iter().filter(is_loaded).collect();
    if !matches!(role, Role::Sums { .. })
        && others(&whole).is_empty()
        && can_be_replaced(cx, array, &mentions)
    {
        return Some(vec![Held { array, role, only_in: None }]);
    } else if !matches!(role, Role::Sums { .. } | A_IN_ORDER) {
        return None;
    }

    let products: Vec<_> = uses.iter().filter(|found| found.role == Some(role)).collect();
    let (others, mut loops) = (others(&products), Vec::<Stmt<'a>>::new());
    for product in products {
        if loops.last().is_none_or(|last| !last.tokens().contains(&product.site.token)) {
            loops.extend(loop_around(cx, product.site, name, &others));
        }
    }
    let is_unaliased = |found: &Stmt<'a>| {
        mentions.iter().all(|&at| !may_reach_into(cx, name, at, others.binary_search(&at).is_err(), *found))
    };
    Some(
        loops
            .into_iter()
            .filter(is_unaliased)
            .map(|found| Held { array, role, only_in: Some(found) })
            .collect(),
    )
}

/// Whether a later token lies in the `#if` branch of a declaration.
fn is_compiled_with(cx: &Context<'_>, declared: usize, at: usize) -> bool {
    let branches = cx.source.conditions.chain_of(declared).map_or(&[][..], |chain| &chain.branches);
    branches
        .iter()
        .find(|branch| branch.body.contains(&declared))
        .is_none_or(|branch| branch.body.contains(&at))
}

/// Whether tiles that start as zeros can be declared right after an array, and each use can reach them.
fn can_be_replaced<'a>(cx: &Context<'a>, array: Declarator<'a>, mentions: &[usize]) -> bool {
    let (tokens, declaration) = (cx.tokens, array.declaration.tokens());
    let is_zero = |at: usize| {
        matches!(tokens.spelling(at), b"=" | b"{" | b"}" | b"," | b";") || tokens.integer(at) == Some(0)
    };
    let mut initializer = (array.tokens().end..declaration.end).take_while(|&at| {
        !tokens.is_punct(at, b',') || tokens.enclosing(at) != tokens.enclosing(declaration.start)
    });
    let captures_by_reference = |lambda: Function<'a>| {
        let is_list = |at: usize| {
            tokens.kind(at) == Kind::Open(b'[')
                && tokens.is_punct(at + 1, b'&')
                && tokens.partner(at) == Some(at + 2)
        };
        lambda.is_lambda && (lambda.tokens().start..lambda.body().start).any(is_list)
    };
    let reaches = |&at: &usize| {
        cx.syntax
            .functions_around(at)
            .take_while(|inner| !inner.body().contains(&declaration.start))
            .all(captures_by_reference)
    };
    let block = tokens.enclosing(declaration.start).and_then(|open| tokens.inside(open)).unwrap_or(0..0);
    tokens.is_punct(declaration.end - 1, b';')
        && !cx.source.controls.is_off(tokens.range(declaration.end - 1).start)
        && initializer.all(is_zero)
        && mentions.iter().all(reaches)
        && !tokens.outermost(block).any(|at| matches!(tokens.word(at), b"case" | b"default"))
}

/// The outermost loop around a product in which nothing else names the array, and that no thread leaves but at its end.
fn loop_around<'a>(cx: &Context<'a>, site: &Site<'a>, declared: usize, others: &[usize]) -> Option<Stmt<'a>> {
    let is_own = |outer: &Stmt<'a>| {
        let range = outer.tokens();
        range.start > declared
            && !others.iter().any(|at| range.contains(at))
            && !cx.tokens.words(range).any(|word| word == b"return")
    };
    let can_be_wrapped = |outer: &Stmt<'a>| {
        let is_entered = |part: Stmt<'a>| {
            let switch = || part.outwards().find(|around| matches!(around.kind(), StmtKind::Switch { .. }));
            matches!(part.kind(), StmtKind::Case { .. })
                && switch().is_none_or(|found| found.tokens().start < outer.tokens().start)
        };
        matches!(outer.kind(), StmtKind::Loop(_))
            && code_before(cx, *outer).is_some_and(|before| is_in_one_branch(cx, before..outer.tokens().end))
            && !outer.parts().any(is_entered)
    };
    let around: Vec<_> = site.statement.outwards().take_while(is_own).collect();
    around.into_iter().rev().find(can_be_wrapped)
}
