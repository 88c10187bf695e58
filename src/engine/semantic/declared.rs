//! The project's own declarations of names that the mapping tables know.

use std::ops::RangeInclusive;

use super::index::{Fact, Name};
use super::signatures::argument_counts;
use crate::engine::mapping::{Mappings, is_vendor_name};
use crate::engine::preprocess::Reach;
use crate::engine::source::Source;
use crate::engine::syntax::{Binding, Entity, Place, Syntax};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    Global,
    /// Empty where the class has no name.
    Class(Name),
    Namespace(Name),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Declared {
    pub entity: Entity,
    pub owner: Owner,
    pub reach: Reach,
    /// Its definition mentions the name's HIP equivalent, as an alias does.
    pub names_twin: bool,
    /// Its file declares API functions in place of including the toolkit.
    pub is_beside_api: bool,
    /// For a function, how many arguments a call may have.
    pub argument_counts: Option<RangeInclusive<usize>>,
}

impl Declared {
    pub fn is_function(&self) -> bool {
        matches!(self.entity, Entity::Function | Entity::Prototype)
    }
}

pub fn survey<'a>(source: &Source, syntax: &'a Syntax<'a>, mappings: &Mappings) -> Vec<Fact<Declared>> {
    let tokens = source.tokens();
    let defines = |found: &&Binding| found.entity == Entity::Function;
    let defined: rustc_hash::FxHashSet<_> =
        source.bindings.iter().filter(defines).map(|found| tokens.word(found.token)).collect();
    let is_beside_api = source
        .bindings
        .iter()
        .any(|found| !defined.contains(tokens.word(found.token)) && is_api(source, syntax, found));
    let declared = |found: &Binding| {
        let owner = match found.place {
            Place::Local(_) => return None,
            Place::Member(name) => {
                Owner::Class(name.map_or(Name::default(), |name| tokens.word(name).into()))
            }
            Place::Namespace(name) => Owner::Namespace(tokens.word(name).into()),
            Place::Global => Owner::Global,
        };
        let reach = source.conditions.reach(found.token);
        let extent = source
            .directive_of(found.token)
            .cloned()
            .unwrap_or_else(|| syntax.tokens_of_statement(found.token));
        let twin =
            mappings.find(tokens.word(found.token)).and_then(|known| mappings.entry(known, "")?.rocm_name);
        let names_twin = twin.is_some_and(|twin| tokens.words(extent).any(|word| word == twin.as_bytes()));
        let function =
            matches!(owner, Owner::Namespace(_)).then(|| syntax.declarator_at(found.token)).flatten();
        let argument_counts = function.and_then(|function| argument_counts(tokens, function));
        let declared =
            Declared { entity: found.entity, owner, reach, names_twin, is_beside_api, argument_counts };
        Some(Fact::at(source, found.token, declared))
    };
    source.bindings.iter().filter_map(declared).collect()
}

/// Whether a prototype is the library's own, and not that of a project's function with the same name. Only the
/// prototype decides, since a unit may see nothing else. Every such function returns a status or a text.
fn is_api<'a>(source: &Source, syntax: &'a Syntax<'a>, found: &Binding) -> bool {
    let tokens = source.tokens();
    let is_own = || {
        let declarator = syntax.declarator_at(found.token)?;
        let result = tokens.word(declarator.type_name()?.name()?);
        Some(
            matches!(result, b"void" | b"bool" | b"float" | b"double")
                && declarator.indirections() == 0
                && !takes_vendor_type(source, declarator.tokens())
                || declarator.declaration.specifier(b"static").is_some(),
        )
    };
    found.entity == Entity::Prototype
        && found.place == Place::Global
        && is_vendor_name(tokens.word(found.token))
        && is_own() != Some(true)
}

/// The first cuBLAS functions return nothing, and take its types.
fn takes_vendor_type(source: &Source, declarator: std::ops::Range<usize>) -> bool {
    source.sites_within(declarator).len() > 1
}
