//! The rules. Each looks at a file's sites and marks, and adds edits and diagnostics to a [`Context`].

mod api;
mod context;
mod dialect;
mod fragments;
mod guards;
mod hazards;
mod header_order;
mod prologue;
mod speed;
mod tiles;
mod unused_code;

use std::collections::BTreeSet;

use context::Context;

use crate::engine::mapping::Mappings;
use crate::engine::options::Options;
use crate::engine::semantic::helpers::FailingHelper;
use crate::engine::semantic::resolve::Semantics;
use crate::engine::semantic::{FileFacts, FileView, ProjectFacts};
use crate::engine::source::Source;
use crate::engine::syntax::Syntax;
use crate::engine::translation::Translation;

/// A rule, and what it is for, in words that end 'this code could not be read far enough to'.
type Rule = (fn(&mut Context<'_>), &'static str);

/// A rule that claims words comes before the names, and one that moves code comes after them.
const RULES: &[Rule] = &[
    (guards::portable_branches::apply, "choose a branch without PTX"),
    (api::includes::apply, "translate its include"),
    (api::pasted_names::apply, "translate the names that it builds with `##`"),
    (api::member_arguments::apply, "tell a member from a CUDA name"),
    (guards::amd_port::apply, "choose between its CUDA and AMD code"),
    (guards::macros::apply, "translate its test of CUDA's macros"),
    (guards::brought_headers::apply, "add the headers that its branch needs"),
    (guards::pass_qualifiers::apply, "prepare it for the host pass"),
    (guards::other_side::apply, "prepare it for the other side's pass"),
    (guards::amd_warps::apply, "give its AMD code 32-lane warps"),
    (guards::lost_kernels::apply, "look for kernels that are left out"),
    (api::warp_size::apply, "make its warp size 32"),
    (api::absent_features::apply, "answer its query"),
    (api::handle_bits::apply, "keep its bit operations on a handle"),
    (api::plan_numbers::apply, "look for cuFFT plans that are used as numbers"),
    (api::merged_names::apply, "keep apart names that are one in HIP"),
    (api::torch::apply, "translate PyTorch's names"),
    (api::device_runtime::apply, "translate its calls in device code"),
    (fragments::apply, "choose the layout of its warp matrices"),
    (api::implied_includes::apply, "find the parts of libcu++ that CUB brings"),
    (api::names::apply, "tell CUDA's names from the project's"),
    (dialect::own_overloads::apply, "let its overload win over HIP's"),
    (dialect::bare_returns::apply, "give `return;` a value"),
    (dialect::built_in_indices::apply, "pass a thread's index whole"),
    (dialect::amd_vector_code::apply, "give it HIP's vector operators"),
    (dialect::unroll_pragmas::apply, "check its `#pragma unroll`"),
    (dialect::method_qualifiers::apply, "repeat its method's qualifiers"),
    (dialect::shared_variables::apply, "check its `__shared__` variable"),
    (dialect::constant_members::apply, "name its constant through the class"),
    (dialect::dependent_templates::apply, "add a missing `template`"),
    (dialect::device_methods::apply, "let the host compile its method"),
    (dialect::matching_qualifiers::apply, "match its first declaration's qualifiers"),
    (dialect::absent_headers::apply, "look for headers that clang lacks"),
    (dialect::own_texture::apply, "tell its `texture` from HIP's"),
    (dialect::redeclarations::apply, "match its other declarations' qualifiers"),
    (dialect::host_calls::apply, "put off its call of a host function"),
    (dialect::dependent_bases::apply, "find the methods of its base class"),
    (dialect::case_scopes::apply, "keep a `case` from jumping past its variable"),
    (dialect::pointer_numbers::apply, "convert its pointer to a number"),
    (dialect::misplaced_qualifiers::apply, "move its qualifiers"),
    (dialect::random_states::apply, "look for members of cuRAND's states"),
    (dialect::rtc_vectors::apply, "give it CUDA's vector types"),
    (dialect::run_time_arrays::apply, "initialize its array"),
    (dialect::standard_names::apply, "tell its names from those in `std`"),
    (dialect::temporary_references::apply, "bind its reference member"),
    (dialect::undeclared_kernels::apply, "look for kernels that nothing declares"),
    (dialect::unnamed_classes::apply, "name its structure"),
    (dialect::vector_tags::apply, "drop `struct` before a vector type"),
    (dialect::c_bool::apply, "supply `_Bool`"),
    (dialect::byte_casts::apply, "convert its floats to bytes"),
    (dialect::wide_shifts::apply, "check its shift"),
    (dialect::void_arithmetic::apply, "step its `void*` in bytes"),
    (dialect::late_defaults::apply, "drop its default argument"),
    (api::field_order::apply, "name the fields that its braces fill"),
    (api::discarded_statuses::apply, "look for a status that is dropped"),
    (api::strings::apply, "check its strings"),
    (api::loaded_names::apply, "look for functions that are loaded by name"),
    (api::launch_bounds::apply, "convert its launch bounds"),
    (api::launches::apply, "translate its launch"),
    (tiles::apply, "choose the layout of its matrix instructions"),
    (dialect::result_types::apply, "take the result type of the other side's function"),
    (api::ptx::apply, "translate its PTX"),
    (unused_code::apply, "look for calls that ROCm lacks"),
    (speed::held_copies::apply, "keep its copies in flight"),
    (speed::shuffle_loops::apply, "shorten its loop of shuffles"),
    (header_order::apply, "order its headers"),
    (prologue::apply, "add the headers that it needs"),
];

pub fn run(source: &Source, project: &ProjectFacts, options: &Options, mappings: &Mappings) -> Translation {
    let Some(file) = project.view(source.path()) else {
        return run(
            source,
            &ProjectFacts::new(vec![(FileFacts::new(source, mappings), Vec::new())], options),
            options,
            mappings,
        );
    };
    with_context(source, file, options, mappings, |mut cx| {
        apply_all(&mut cx);
        cx.finish()
    })
}

/// The file's helpers that fail the build of whatever uses them, given those that `file` knows of so far.
pub fn failing_helpers(
    source: &Source,
    file: FileView<'_>,
    options: &Options,
    mappings: &Mappings,
) -> BTreeSet<FailingHelper> {
    with_context(source, file, options, mappings, |mut cx| {
        let is_named = |other: &&FailingHelper| {
            other.file != file.path()
                && source.occurrences(&other.helper.name, 0..usize::MAX).next().is_some()
        };
        if file.own_traits().names_missing_function
            || file.failing_helpers().iter().any(is_named)
            || api::ptx::holds_untranslatable(&cx, 0..usize::MAX)
        {
            cx.untranslatable_ptx.take();
            apply_all(&mut cx);
        }
        cx.failing.helpers
    })
}

fn with_context<T>(
    source: &Source,
    file: FileView<'_>,
    options: &Options,
    mappings: &Mappings,
    work: impl FnOnce(Context<'_>) -> T,
) -> T {
    let is_qualifier_macro = |word: &[u8]| file.is_qualifier_macro(word);
    let syntax = Syntax::new(source).with_qualifier_macros(&is_qualifier_macro);
    let semantics = Semantics::new(source, &syntax, file, mappings);
    work(Context::new(&semantics, options))
}

fn apply_all(cx: &mut Context<'_>) {
    let has_hazards = cx.file.traits_around().uses_cuda || cx.file.own_traits().names_hardware_warp_size;
    for (rule, task) in RULES.iter().chain(if has_hazards { hazards::RULES } else { &[] }) {
        rule(cx);
        cx.settle(task);
    }
}
