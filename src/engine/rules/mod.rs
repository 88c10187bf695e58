//! The rules. Each looks at a file's sites and marks, and adds edits and diagnostics to a [`Context`].

mod api;
mod context;
mod device_properties;
mod dialect;
mod guards;
mod hazards;
mod header_order;
mod prologue;

use context::Context;

use crate::engine::mapping::Mappings;
use crate::engine::options::Options;
use crate::engine::semantic::resolve::Resolver;
use crate::engine::semantic::{FileFacts, ProjectFacts};
use crate::engine::source::Source;
use crate::engine::syntax::Syntax;
use crate::engine::translation::Translation;

/// A rule that claims words comes before the names, and one that moves code comes after them.
const RULES: &[fn(&mut Context<'_>)] = &[
    guards::portable_branches::apply,
    api::includes::apply,
    api::pasted_names::apply,
    api::member_arguments::apply,
    guards::amd_port::apply,
    guards::macros::apply,
    guards::brought_headers::apply,
    guards::host_pass::apply,
    guards::device_bodies::apply,
    guards::lost_kernels::apply,
    api::warp_size::apply,
    api::absent_features::apply,
    api::handle_bits::apply,
    api::merged_names::apply,
    api::torch::apply,
    api::device_runtime::apply,
    api::names::apply,
    dialect::own_overloads::apply,
    dialect::bare_returns::apply,
    dialect::built_in_indices::apply,
    dialect::amd_vector_code::apply,
    dialect::unroll_pragmas::apply,
    dialect::method_qualifiers::apply,
    dialect::shared_variables::apply,
    dialect::c_bool::apply,
    api::discarded_statuses::apply,
    api::strings::apply,
    api::loaded_names::apply,
    hazards::apply,
    api::launch_bounds::apply,
    api::launches::apply,
    api::ptx::apply,
    header_order::apply,
    prologue::apply,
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
    let syntax = Syntax::new(source);
    let resolver = Resolver::new(source, &syntax, file, mappings);
    let mut cx = Context::new(&resolver, options);
    for rule in RULES {
        rule(&mut cx);
        cx.settle();
    }
    cx.finish()
}
