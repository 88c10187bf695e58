//! Gives a warp matrix the layout of AMD's matrix units, for as long as no code can see its elements.
//!
//! ```text
//! wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
//! for (…) wmma::mma_sync(sum, a, b, sum);
//! out[lane] = sum.x[0];
//!
//! hipify_nvcuda::wmma::unseen<wmma::fragment<wmma::accumulator, 16, 16, 16, float>> sum;
//! for (…) wmma::mma_sync(sum, a, b, sum); { HIPIFY_SEE(sum)
//! out[lane] = sum.x[0]; }
//! ```
//!
//! The other type has no `x` and converts to nothing, so a use that this rule overlooked can't compute a wrong value.
//! Whatever it can't read keeps NVIDIA's layout, and the tables' note on `mma_sync` says that this is slow.

mod nests;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::syntax::{Declarator, Expr, TypeName};
use crate::engine::translation::ChangeKind;
pub use nests::{Nest, code_before, nests};
pub use uses::is_in_one_branch;
use uses::{Calls, Sight};

/// A call of `mma_sync` whose four arguments are variables of the type `fragment`, or their elements.
struct Product<'a> {
    name: usize,
    call: Expr<'a>,
    fragments: Vec<Declarator<'a>>,
}

/// Of the texts that go at one place, those of an earlier kind come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Closing,
    ClosingBlock,
    Seeing,
    SeeingBriefly,
    Opening,
}

type Insertion = (usize, Turn, String);

pub fn apply(cx: &mut Context<'_>) {
    let calls = Calls::new(cx);
    // The tables list these only to tell them from the project's own. They need no header but `mma.h`.
    cx.claimed.extend(calls.others());
    // Under a switch of the project's, the same calls may be rocWMMA's.
    let has_rocwmma = || cx.source.occurrences(b"rocwmma", 0..usize::MAX).any(|at| cx.reach(at).is_live);
    if calls.products().next().is_some() && has_rocwmma() {
        return;
    }
    let syntax = cx.syntax;
    let (fast, mut insertions) = syntax.quietly(|| plan(cx, &calls));
    cx.claimed.extend(fast);
    insertions.sort();
    for (index, (offset, _, text)) in insertions.into_iter().enumerate() {
        match index {
            0 => cx.replace(offset..offset, text, ChangeKind::Declaration, None),
            _ => cx.also_replace(offset..offset, text),
        }
    }
}

/// The products that need no note, and the text to insert.
fn plan<'a>(cx: &Context<'a>, calls: &Calls) -> (Vec<usize>, Vec<Insertion>) {
    let key = |variable: &Declarator<'_>| variable.declaration.tokens().start;
    let (mut products, mut seen) = (Vec::new(), BTreeSet::new());
    for name in calls.products() {
        let Some(call) = cx.syntax.call_of(name) else { continue };
        let arguments = call.arguments();
        let fragments: Vec<_> =
            arguments.iter().take(4).filter_map(|&argument| uses::variable_in(cx, argument)).collect();
        let is_fragment = |&variable: &Declarator<'a>| {
            cx.semantics.type_of_declared(variable).is_some_and(|found| found.name == b"fragment")
        };
        if fragments.len() == 4 && fragments.iter().all(is_fragment) {
            products.push(Product { name, call, fragments });
        } else {
            seen.extend(fragments.iter().map(key));
        }
    }

    let mut hidden = BTreeMap::new();
    for variable in products.iter().flat_map(|product| &product.fragments) {
        if !hidden.contains_key(&key(variable)) && !seen.contains(&key(variable)) {
            let all = variable.declaration.declarators().into_iter();
            match all.map(|each| uses::sights_of(cx, calls, each)).collect::<Option<Vec<_>>>() {
                Some(sights) => _ = hidden.insert(key(variable), (variable.declaration, sights)),
                None => _ = seen.insert(key(variable)),
            }
        }
    }
    // The fragments of one product share a layout.
    let mut partners = BTreeMap::<usize, Vec<usize>>::new();
    for product in &products {
        for variable in &product.fragments {
            partners.entry(key(variable)).or_default().extend(product.fragments.iter().map(key));
        }
    }
    let mut pending = Vec::from_iter(seen);
    while let Some(declaration) = pending.pop() {
        hidden.remove(&declaration);
        pending.extend(partners.remove(&declaration).unwrap_or_default());
    }

    let mut insertions = nest_insertions(cx, calls, &products);
    for (declaration, sights) in hidden.values() {
        let written = cx.tokens.span(declaration.type_name().map_or(0..0, |written| written.tokens()));
        insertions.push((written.start, Turn::Opening, "hipify_nvcuda::wmma::unseen<".into()));
        insertions.push((written.end, Turn::Closing, ">".into()));
        for &Sight { name, before, last, is_brief } in sights.iter().flatten() {
            let (turn, see) = if is_brief {
                (Turn::SeeingBriefly, "HIPIFY_SEE_BRIEFLY")
            } else {
                (Turn::Seeing, "HIPIFY_SEE")
            };
            insertions.push((cx.tokens.range(before).end, turn, format!(" {{ {see}({})", cx.spelling(name))));
            // A brace can't share the line of a directive, so it goes before the block's own.
            let is_directive = cx.tokens.kind(last) == Kind::EndOfDirective;
            let closing =
                if is_directive { cx.tokens.range(last + 1).start } else { cx.tokens.range(last).end };
            insertions.push((closing, Turn::ClosingBlock, " }".into()));
        }
    }
    let fast = products.iter().filter(|product| {
        hidden.contains_key(&key(&product.fragments[0])) && is_16_cubed(cx, product.fragments[0])
    });
    (fast.map(|product| product.name).collect(), insertions)
}

fn nest_insertions<'a>(cx: &Context<'a>, calls: &Calls, products: &[Product<'a>]) -> Vec<Insertion> {
    let (end, mut insertions) = (|token: usize| cx.tokens.range(token).end, Vec::new());
    let statements = products.iter().filter_map(|product| Some((product.name, product.call.statement()?)));
    for Nest { before, tokens, conditions, .. } in nests(cx, &|name| calls.has(name), statements) {
        insertions.push((end(before), Turn::Opening, " HIPIFY_BEGIN_PRODUCTS".into()));
        insertions.push((end(tokens.end - 1), Turn::Closing, " HIPIFY_END_PRODUCTS".into()));
        let first = products.partition_point(|product| product.name < tokens.start);
        for inner in products[first..].iter().take_while(|inner| inner.name < tokens.end) {
            insertions.push((end(inner.name + 1), Turn::Opening, "hipify_check, ".into()));
        }
        for bytes in conditions {
            insertions.push((bytes.start, Turn::Opening, "hipify_check(".into()));
            insertions.push((bytes.end, Turn::Closing, ")".into()));
        }
    }
    insertions
}

/// Only that shape has another layout. The header tells, so this only decides the note.
fn is_16_cubed<'a>(cx: &Context<'a>, variable: Declarator<'a>) -> bool {
    let named = |written: TypeName<'a>| cx.semantics.variable(written.name()?)?.type_name();
    let mut spellings = std::iter::successors(variable.type_name(), |&written| named(written)).take(8);
    let Some(name) =
        spellings.find_map(|written| written.name().filter(|&name| cx.tokens.word(name) == b"fragment"))
    else {
        return false;
    };
    let tokens = cx.tokens;
    let after_use = tokens.outermost(name..name + 16).find(|&at| tokens.is_punct(at, b','));
    after_use.is_some_and(|comma| {
        [1, 3, 5].map(|step| comma + step).iter().all(|&at| {
            let value = tokens.integer(at).or_else(|| cx.semantics.constant(cx.semantics.only_value(at)?));
            value == Some(16) && tokens.is_punct(at + 1, b',')
        })
    })
}
