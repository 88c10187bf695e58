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
    for Definition { wrapper, name, keywords } in wrappers::definitions(cx.source, &unlinked) {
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
            cx.also_replace(end..end, ", [[maybe_unused]] HipifyTiles hipify_given_tiles = {}");
        }
        let given = if wrapper.form == Form::Macro { "hipify_tiles" } else { "hipify_given_tiles" };
        cx.ptx_tiles.extend(keywords.iter().map(|&keyword| (keyword, given.to_owned())));
        cx.need_header(HEADER);
        wrapped.extend(keywords);
    }
    wrapped.sort_unstable();
    wrapped
}

/// Declares the tiles and passes them to the instructions. Gives the products that lack some.
fn hand_out_tiles<'a>(cx: &mut Context<'a>, sites: &[Site<'a>], held: &[Held<'a>]) -> Vec<usize> {
    let (tokens, mut slow) = (cx.tokens, Vec::new());
    let mut wraps: Vec<_> = held.iter().filter_map(|found| declared(cx, found)).collect();
    // Each with the start of the call that gives its tiles.
    let mut passed = Vec::new();
    for site in sites {
        match &site.registers {
            Registers::Load { targets } => {
                passed.extend(load_tiles(cx, site, targets, held).map(|text| (site, text)))
            }
            Registers::Product { d, a, b, .. } => {
                let roles = arrays::roles(cx, &site.registers);
                let tile = |list: &[Option<Element<'a>>], role| {
                    let first = list.first()?.as_ref()?;
                    holder(held, site, first)
                        .filter(|found| Some(found.role) == role)
                        .map(|found| tile(cx, first, found.role))
                };
                let tiles = [tile(d, roles[0]), tile(a, roles[1]), tile(b, roles[2])];
                let is_any_held = tiles.iter().any(Option::is_some);
                // An `asm` that gets no tiles has the note of its table.
                slow.extend(
                    (tiles.contains(&None) && (is_any_held || site.form.is_some())).then_some(site.token),
                );
                let arguments =
                    tiles.map(|tile| tile.unwrap_or_else(|| "hipify_ptx::no_tile{}".to_owned())).join(", ");
                passed.extend(is_any_held.then(|| (site, format!("hipify_ptx::multiply_tiles({arguments}"))));
            }
        }
    }
    let is_instruction = |at: usize| sites.binary_search_by_key(&at, |site| site.token).is_ok();
    let operations = passed.iter().map(|(site, _)| (site.token, site.statement));
    let mut nests = nests(cx, &is_instruction, operations);
    let products: Vec<_> =
        passed.iter().filter(|(site, _)| site.is_product()).map(|(site, _)| site.token).collect();
    nests.retain(|nest| {
        products
            .get(products.partition_point(|&at| at < nest.tokens.start))
            .is_some_and(|at| nest.tokens.contains(at))
    });
    for (site, text) in &mut passed {
        let nest = nests.get(nests.partition_point(|nest| nest.tokens.end <= site.token));
        *text +=
            if nest.is_some_and(|nest| nest.tokens.contains(&site.token)) { ", hipify_check)" } else { ")" };
    }
    for Nest { before, tokens: inside, conditions } in nests {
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

fn tile<'a>(cx: &Context<'a>, first: &Element<'a>, role: Role) -> String {
    let registers = match role {
        Role::A(_) => 4,
        Role::B { .. } => 2,
        Role::Sums { registers, .. } => registers,
    };
    format!("hipify_held_{}{}", cx.spelling(first.name), first.tile(cx, registers))
}

fn load_tiles<'a>(
    cx: &Context<'a>,
    site: &Site<'a>,
    targets: &[Option<Element<'a>>],
    held: &[Held<'a>],
) -> Option<String> {
    let role = holder(held, site, targets.first()?.as_ref()?)?.role;
    let tiles = arrays::loaded(cx, targets, role)?;
    let matrices: Vec<_> = tiles.iter().flat_map(|found| &found.matrices).map(usize::to_string).collect();
    let arguments: Vec<_> = tiles.iter().map(|found| tile(cx, found.first, role)).collect();
    Some(format!("hipify_ptx::load_tiles<{}>({}", matrices.join(", "), arguments.join(", ")))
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
