//! Holds the operands and sums of `mma.sync` in the layout of AMD's matrix units, where no other code sees them.
//!
//! ```text
//! unsigned a[4];
//! for (…) { load(a, row); multiply(sums, a, b); }
//!
//! unsigned a[4]; hipify_ptx::held<decltype(a), hipify_ptx::content::a> hipify_held_a;
//! { hipify_ptx::held_sums<decltype(sums), hipify_ptx::content::sums> hipify_held_sums(sums);
//! for (…) { load(a, row, hipify_ptx::load_tiles<0, 1, 2, 3>(hipify_held_a[0]));
//!   multiply(sums, a, b, hipify_ptx::multiply_tiles(hipify_held_sums[0], hipify_held_a[0], hipify_ptx::no_tile{})); } }
//! ```
//!
//! A function that wraps the instruction gets a last parameter for the tiles, and a macro finds them by name. Whatever
//! this rule can't read keeps NVIDIA's layout, and gets a note that this is slow.

mod aliases;
mod arrays;
mod elements;
mod sites;

use std::cmp::Reverse;
use std::ops::Range;

use crate::engine::diagnostic::Code;
use crate::engine::ptx::Registers;
use crate::engine::rules::Context;
use crate::engine::rules::fragments::{Nest, code_before, nests};
use crate::engine::semantic::wrappers::{self, Definition, Form};
use crate::engine::source::Mark;
use crate::engine::syntax::{Expr, ExprKind};
use crate::engine::translation::ChangeKind;
use arrays::{Held, Role};
use elements::Element;
use sites::Site;

const HEADER: &str = "hipify/ptx/tiles.h";

/// Text for both ends of some bytes.
struct Wrap {
    bytes: Range<usize>,
    before: String,
    after: &'static str,
}

pub fn apply(cx: &mut Context<'_>) {
    let has_asm = cx.source.marked(Mark::Asm).next().is_some();
    if !cx.file.has_matrix_instructions() || (!has_asm && cx.file.matrix_wrappers().is_empty()) {
        return;
    }
    let syntax = cx.syntax;
    syntax.quietly(|| {
        let wrapped = open_wrappers(cx);
        let (sites, mut slow) = sites::find(cx, &wrapped);
        let held = arrays::held(cx, &sites);
        slow.extend(hand_out_tiles(cx, &sites, &held));
        if let Some(&first) = slow.iter().filter(|&&at| cx.reach(at).is_in_device_pass).min() {
            let message = "PTX's `mma` takes a slow path here: lanes exchange their values around each product";
            let advice = "for the fast one, keep the sums in a local array that only `mma` uses in the loop, and the \
                          operands in local arrays that only `ldmatrix` writes";
            cx.report_once(Code::PortingNote, first, "mma", message.to_owned(), advice);
        }
    });
}

/// Lets the file's wrappers take tiles, and gives their `asm` keywords.
fn open_wrappers(cx: &mut Context<'_>) -> Vec<usize> {
    let (tokens, known, mut wrapped) = (cx.tokens, cx.file.matrix_wrappers(), Vec::new());
    // The facts were found before the project's macros were known, and this must find the same.
    let unlinked = crate::engine::syntax::Syntax::new(cx.source);
    for Definition { wrapper, name, keywords, .. } in wrappers::definitions(cx.source, &unlinked) {
        let function = unlinked.function_at(keywords[0]).filter(|_| wrapper.form != Form::Macro);
        if !known.contains(&&wrapper) {
            continue;
        } else if let Some(start) = function.map(|function| function.tokens().start) {
            let parameter = "class HipifyTiles = hipify_ptx::no_tile";
            match unlinked.template_at(start).filter(|_| wrapper.form == Form::Template) {
                Some(template) => {
                    cx.insert_before(template.head.end, format!(", {parameter}"), ChangeKind::Ptx)
                }
                None => cx.insert_first(
                    tokens.range(start).start,
                    format!("template <{parameter}> "),
                    ChangeKind::Ptx,
                ),
            }
            let end = tokens.range(tokens.skip(name + 1) - 1).start;
            cx.also_replace(
                end..end,
                ", [[maybe_unused]] hipify_ptx::given<HipifyTiles> hipify_given_tiles = {}",
            );
        }
        let given = if wrapper.form == Form::Macro { "hipify_tiles" } else { "hipify_given_tiles" };
        cx.ptx_tiles.extend(keywords.iter().map(|&keyword| (keyword, given.to_owned())));
        cx.need_header(HEADER);
        wrapped.extend(keywords);
    }
    wrapped.sort_unstable();
    wrapped
}

/// The call that gives an instruction its tiles.
struct Handed<'s, 'a> {
    site: &'s Site<'a>,
    function: String,
    /// The first register of each tile, and `None` for an operand that has none.
    tiles: Vec<Option<(&'s Element<'a>, Role)>>,
}

/// Declares the tiles and passes them to the instructions. Gives the products that lack some.
fn hand_out_tiles<'a>(cx: &mut Context<'a>, sites: &[Site<'a>], held: &[Held<'a>]) -> Vec<usize> {
    let (tokens, mut slow, mut all) = (cx.tokens, Vec::new(), Vec::new());
    let mut wraps: Vec<_> = held.iter().filter_map(|found| declared(cx, found)).collect();
    for handed in sites.iter().filter_map(|site| handed(cx, site, held)) {
        let count = handed.tiles.iter().flatten().count();
        // An `asm` that gets no tiles has the note of its table.
        slow.extend(
            (count < handed.tiles.len() && (count > 0 || handed.site.form.is_some()))
                .then_some(handed.site.token),
        );
        all.extend((count > 0).then_some(handed));
    }
    let is_instruction = |at: usize| sites.binary_search_by_key(&at, |site| site.token).is_ok();
    let mut nests =
        nests(cx, &is_instruction, all.iter().map(|handed| (handed.site.token, handed.site.statement)));
    nests.retain(|nest| {
        let from = all.partition_point(|handed| handed.site.token < nest.tokens.start);
        all[from..]
            .iter()
            .take_while(|handed| handed.site.token < nest.tokens.end)
            .any(|handed| handed.site.is_product())
    });
    let call = |handed: &Handed<'_, 'a>| {
        let nest = nests.get(nests.partition_point(|nest| nest.tokens.end <= handed.site.token));
        call(cx, handed, nest.filter(|nest| nest.tokens.contains(&handed.site.token)))
    };
    let passed: Vec<_> = all.iter().map(|handed| (handed.site, call(handed))).collect();
    for Nest { before, tokens: inside, conditions, .. } in nests {
        let bytes = tokens.range(before).end..tokens.span(inside).end;
        wraps.push(Wrap { bytes, before: " HIPIFY_BEGIN_PRODUCTS".into(), after: " HIPIFY_END_PRODUCTS" });
        wraps.extend(conditions.into_iter().map(|bytes| Wrap {
            bytes,
            before: "hipify_check(".into(),
            after: ")",
        }));
    }
    for (site, text) in passed {
        let statement = site.statement.tokens();
        match site.form {
            None => _ = cx.ptx_tiles.insert(site.token, text),
            Some(Form::Macro) => wraps.push(Wrap {
                bytes: tokens.span(statement),
                before: format!("{{ const auto hipify_tiles = {text}; "),
                after: " }",
            }),
            Some(_) => wraps.push(Wrap {
                bytes: tokens.range(statement.end - 2),
                before: format!(", {text}"),
                after: "",
            }),
        }
    }
    insert(cx, wraps);
    slow
}

fn holder<'h, 'a>(held: &'h [Held<'a>], site: &Site<'a>, element: &Element<'a>) -> Option<&'h Held<'a>> {
    let first = held.partition_point(|found| found.array.tokens().start < element.array.tokens().start);
    let mut of_array = held[first..].iter().take_while(|found| found.array == element.array);
    of_array.find(|found| found.only_in.is_none_or(|statement| statement.tokens().contains(&site.token)))
}

fn handed<'s, 'a>(cx: &Context<'a>, site: &'s Site<'a>, held: &[Held<'a>]) -> Option<Handed<'s, 'a>> {
    match &site.registers {
        Registers::Load { targets } => {
            let role = holder(held, site, targets.first()?.as_ref()?)?.role;
            let tiles = arrays::loaded(cx, targets, role)?;
            let matrices: Vec<_> =
                tiles.iter().flat_map(|found| &found.matrices).map(usize::to_string).collect();
            let function = format!("load_tiles<{}>", matrices.join(", "));
            Some(Handed {
                site,
                function,
                tiles: tiles.iter().map(|found| Some((found.first, role))).collect(),
            })
        }
        Registers::Product { d, a, b, .. } => {
            let tile = |(list, role): (&'s Vec<Option<Element<'a>>>, Option<Role>)| {
                let first = list.first()?.as_ref()?;
                Some((first, holder(held, site, first)?.role)).filter(|(_, found)| Some(*found) == role)
            };
            let tiles = [d, a, b].into_iter().zip(arrays::roles(cx, &site.registers)).map(tile).collect();
            Some(Handed { site, function: "multiply_tiles".to_owned(), tiles })
        }
    }
}

fn call<'a>(
    cx: &Context<'a>,
    Handed { function, tiles, .. }: &Handed<'_, 'a>,
    nest: Option<&Nest>,
) -> String {
    // Two warps that load a B together must also pick the same one.
    let may_differ = |index: Expr<'a>| {
        let is_open = |nest: &Nest, part: Expr<'a>| matches!(part.kind(), ExprKind::Name(name) if !cx.tokens.word(name).ends_with(b"_cast") && cx.semantics.binding_of(name).is_none_or(|found| !nest.counters.contains(&found.token)));
        nest.is_some_and(|nest| index.parts().any(|part| is_open(nest, part)))
    };
    let text = |tile: &Option<(&Element<'a>, Role)>| {
        let Some((first, role)) = tile else { return "hipify_ptx::no_tile{}".to_owned() };
        let subscripts = match role {
            Role::A(_) => first.tile(cx, 4, |_| false),
            Role::B { .. } => first.tile(cx, 2, may_differ),
            Role::Sums { registers, .. } => first.tile(cx, *registers, |_| false),
        };
        format!("hipify_held_{}{subscripts}", cx.spelling(first.name))
    };
    let arguments: Vec<_> = tiles.iter().map(text).chain(nest.map(|_| "hipify_check".to_owned())).collect();
    format!("hipify_ptx::{function}({})", arguments.join(", "))
}

/// The declaration of an array's tiles: after the array's own, or in a block around the loop.
fn declared<'a>(cx: &Context<'a>, Held { array, role, only_in }: &Held<'a>) -> Option<Wrap> {
    let (tokens, name) = (cx.tokens, cx.spelling(array.name()?));
    let what = match role {
        Role::A(_) => "a",
        Role::B { is_spread: false } => "b",
        Role::B { is_spread: true } => "b, 4",
        Role::Sums { registers: 2, .. } => "half_sums",
        Role::Sums { has_float_bits: true, .. } => "float_bits",
        Role::Sums { .. } => "sums",
    };
    let arguments = format!("decltype({name}), hipify_ptx::content::{what}");
    let Some(statement) = only_in else {
        let bytes = tokens.span(array.declaration.tokens()).end..usize::MAX;
        return Some(Wrap {
            bytes,
            before: format!(" hipify_ptx::held<{arguments}> hipify_held_{name};"),
            after: "",
        });
    };
    let class = if *what == *"a" {
        format!("held_copy<decltype({name})>")
    } else {
        format!("held_sums<{arguments}>")
    };
    let bytes = tokens.range(code_before(cx, *statement)?).end..tokens.span(statement.tokens()).end;
    Some(Wrap { bytes, before: format!(" {{ hipify_ptx::{class} hipify_held_{name}({name});"), after: " }" })
}

/// Makes one change of them all. Of two around the same bytes, the earlier is the outer.
fn insert(cx: &mut Context<'_>, mut wraps: Vec<Wrap>) {
    wraps.sort_by_key(|wrap| (wrap.bytes.start, Reverse(wrap.bytes.end)));
    let closings =
        wraps.iter().rev().filter(|wrap| !wrap.after.is_empty()).map(|wrap| (wrap.bytes.end, wrap.after));
    let mut texts: Vec<_> =
        closings.chain(wraps.iter().map(|wrap| (wrap.bytes.start, wrap.before.as_str()))).collect();
    texts.sort_by_key(|&(offset, _)| offset);
    for (index, (offset, text)) in texts.into_iter().enumerate() {
        match index {
            0 => cx.replace(offset..offset, text, ChangeKind::Ptx, None),
            _ => cx.also_replace(offset..offset, text),
        }
        cx.need_header(HEADER);
    }
}
