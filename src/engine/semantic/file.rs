//! What other files need to know about one file.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::classes::Classes;
use super::copies::{self, Summary};
use super::functions::{self, Declarations};
use super::index::Fact;
use super::macros::Macros;
use super::pastes::{self, Paste};
use super::standard_names::{self, StandardName};
use super::types::Types;
use super::wrappers::Wrappers;
use super::{Declared, Habit, declared, habits};
use crate::engine::lex::{Kind, back};
use crate::engine::mapping::{LibraryId, LibrarySet, Mappings, is_vendor_name};
use crate::engine::preprocess::{Include, Outline};
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::{Place, Syntax};
use crate::engine::tree_path;

/// The small headers whose declarations a rule may need for any device code.
const FOR_DEVICE_CODE: [&str; 7] = [
    "hipify/device/exit.h",
    "hipify/device/shifts.h",
    "hipify/dialect.h",
    "hipify/indices.h",
    "hipify/launch_bounds.h",
    "hipify/other_side.h",
    "hipify/shared.h",
];

pub struct FileFacts {
    pub path: String,
    pub includes: Vec<IncludeFact>,
    pub traits: Traits,
    /// The compatibility headers that its names call for, in case it is included inside braces.
    pub wanted_headers: BTreeSet<&'static str>,
    pub(super) outline: Arc<Outline>,
    pub(super) declared: Vec<Fact<Declared>>,
    pub(super) macros: Macros,
    pub(super) namespace_uses: Vec<Fact<NamespaceUse>>,
    pub(super) pastes: Vec<Fact<Paste>>,
    pub(super) classes: Classes,
    pub(super) functions: Vec<Fact<Declarations>>,
    pub(super) standard_names: Vec<Fact<StandardName>>,
    pub(super) members: Vec<Fact<()>>,
    pub(super) types: Types,
    pub(super) wrappers: Wrappers,
    pub(super) copies: Vec<Fact<Summary>>,
    pub(super) habits: Vec<Fact<Habit>>,
    /// Under the path of each include.
    pub(super) headers: Vec<Fact<()>>,
}

pub struct IncludeFact {
    /// It lies inside braces, where no other header can be included.
    pub is_nested: bool,
    /// The library whose header has this path.
    pub library: Option<LibraryId>,
}

/// What passes along includes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Traits {
    /// The libraries whose headers are included.
    pub libraries: LibrarySet,
    /// Some header of CUDA or HIP is included, by the code or by nvcc.
    pub has_toolkit: bool,
    /// A compatibility header is included, so the code has been translated before.
    pub has_compat: bool,
    pub uses_cuda: bool,
    /// Device code that no `#if` hides from a host compiler.
    pub has_device_code: bool,
    /// The code defines `__device__` away, so a host compiler can read it.
    pub defines_qualifiers: bool,
    /// The code names the API, or is a `.cuh` file, so it counts on headers that the tree may not hold.
    pub expects_toolkit: bool,
    /// API functions are declared in place of including the toolkit.
    pub declares_api: bool,
    /// An AMD build shuffles or votes, so a warp's width matters.
    pub uses_warp_functions: bool,
    /// A macro spells a qualifier for the device.
    pub hides_device_code: bool,
    /// Functions are found in a library by their names.
    pub looks_up_names: bool,
    /// A C compiler reads it.
    pub has_c_unit: bool,
    pub includes_stdbool_h: bool,
    pub names_c_bool: bool,
    /// Functions or templates differ only in handles that are one type in ROCm.
    pub overloads_on_handles: bool,
    /// A function that ROCm lacks is named.
    pub names_missing_function: bool,
    pub has_asm: bool,
    /// A name for the width of the hardware's wavefront is used, which even code without CUDA may do.
    pub names_hardware_warp_size: bool,
}

impl Traits {
    /// Whether the toolkit's declarations are in scope, whoever includes them.
    pub fn sees_toolkit(self) -> bool {
        let does_without = self.declares_api || self.defines_qualifiers;
        self.has_toolkit || ((self.expects_toolkit || self.has_device_code) && !does_without)
    }
}

impl std::ops::BitOr for Traits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            libraries: self.libraries | other.libraries,
            has_toolkit: self.has_toolkit | other.has_toolkit,
            has_compat: self.has_compat | other.has_compat,
            uses_cuda: self.uses_cuda | other.uses_cuda,
            has_device_code: self.has_device_code | other.has_device_code,
            defines_qualifiers: self.defines_qualifiers | other.defines_qualifiers,
            expects_toolkit: self.expects_toolkit | other.expects_toolkit,
            declares_api: self.declares_api | other.declares_api,
            uses_warp_functions: self.uses_warp_functions | other.uses_warp_functions,
            hides_device_code: self.hides_device_code | other.hides_device_code,
            looks_up_names: self.looks_up_names | other.looks_up_names,
            has_c_unit: self.has_c_unit | other.has_c_unit,
            includes_stdbool_h: self.includes_stdbool_h | other.includes_stdbool_h,
            names_c_bool: self.names_c_bool | other.names_c_bool,
            overloads_on_handles: self.overloads_on_handles | other.overloads_on_handles,
            names_missing_function: self.names_missing_function | other.names_missing_function,
            has_asm: self.has_asm | other.has_asm,
            names_hardware_warp_size: self.names_hardware_warp_size | other.names_hardware_warp_size,
        }
    }
}

/// `namespace alias = target;`, or with no alias `using namespace target;`. `using a::b;` makes `b` an alias too.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct NamespaceUse {
    pub alias: Option<String>,
    pub target: String,
}

impl FileFacts {
    pub fn new(source: &Source, mappings: &Mappings) -> Self {
        let syntax = Syntax::new(source);
        let include = |include: &Include| IncludeFact {
            is_nested: source
                .directive_of(include.token)
                .is_some_and(|line| source.tokens().enclosing(line.start).is_some()),
            library: mappings.header(&mappings.header_name(&include.path)).map(|entry| entry.library),
        };
        let mut facts = Self {
            path: source.path().to_owned(),
            includes: source.includes.iter().map(include).collect(),
            traits: traits(source),
            declared: declared::survey(source, &syntax, mappings),
            macros: Macros::new(source),
            namespace_uses: namespace_uses(source)
                .map(|(at, used)| Fact::named(source, at, b"", used))
                .collect(),
            pastes: pastes::survey(source, &syntax),
            classes: Classes::new(source, &syntax),
            functions: functions::survey(source, &syntax),
            standard_names: standard_names::survey(source, &syntax),
            members: version_members(source, &syntax),
            types: Types::new(source, &syntax),
            wrappers: Wrappers::new(source, &syntax),
            copies: copies::survey(source, &syntax),
            habits: habits::survey(source, &syntax),
            headers: source
                .includes
                .iter()
                .map(|one| Fact::named(source, one.token, one.path.as_bytes(), ()))
                .collect(),
            outline: source.conditions.outline.clone(),
            wanted_headers: BTreeSet::new(),
        };
        facts.traits.declares_api = facts.declared.iter().any(|found| found.value.is_beside_api);
        facts.traits.overloads_on_handles = functions::overloads_on_handles(source, &syntax);
        facts.note_names(source, mappings);
        facts.traits.expects_toolkit |=
            facts.traits.uses_cuda && tree_path::has_extension(source.path(), &["cuh"]);
        facts
    }

    fn note_names(&mut self, source: &Source, mappings: &Mappings) {
        let tokens = source.tokens();
        let mut seen = FxHashSet::default();
        let own: FxHashSet<_> = source.bindings.iter().map(|found| tokens.word(found.token)).collect();
        let sites = source.sites.iter().filter(|site| !tokens.is_member_access(site.token));
        for site in sites.filter(|site| seen.insert(tokens.word(site.token))) {
            let Some(entry) = mappings.entry(site.known, "").filter(|entry| !entry.needs_include) else {
                continue;
            };
            let word = tokens.word(site.token);
            if let Some(missing) = entry.missing(word) {
                self.wanted_headers.insert(missing.header);
                self.traits.names_missing_function |= missing.is_function;
            }
            let Some(target) = entry.target() else { continue };
            let is_plain_word = !is_vendor_name(word)
                && (own.contains(word) || (entry.header().is_some() && target.as_bytes() == word));
            let is_api = is_vendor_name(word) && !word.starts_with(b"__") && !own.contains(word);
            self.traits.uses_cuda |= !is_plain_word;
            self.traits.expects_toolkit |= is_api
                && !source.conditions.reach(site.token).is_conditional
                && !tokens.in_directive(site.token);
            let guards = target.starts_with("HIPIFY_").then_some("hipify/guards.h");
            self.wanted_headers.extend(
                entry.header().or(entry.call_header).or(guards).and_then(crate::engine::compat::find),
            );
        }
        if source.marked(Mark::Asm).next().is_some() {
            let has_matrices = || {
                let mut strings = source.marked(Mark::String).map(|at| tokens.spelling(at));
                strings.any(|text| text.windows(4).any(|part| matches!(part, b"mma." | b"trix")))
            };
            let headers = crate::engine::compat::under("hipify/ptx/").map(|(path, _)| path);
            self.wanted_headers.extend(
                headers
                    .filter(|path| !(path.contains("/matrix") || path.contains("/tiles")) || has_matrices()),
            );
        }
        if source.marked(Mark::DeviceQualifier).next().is_some() {
            self.wanted_headers.extend(FOR_DEVICE_CODE.into_iter().filter_map(crate::engine::compat::find));
        }
    }
}

fn traits(source: &Source) -> Traits {
    let tokens = source.tokens();
    let device_code = || source.marked(Mark::DeviceQualifier).chain(source.marked(Mark::Launch));
    let includes =
        |paths: [&str; 2]| source.includes.iter().any(|include| paths.contains(&include.path.as_str()));
    Traits {
        hides_device_code: source.marked(Mark::DeviceQualifier).any(|at| tokens.in_directive(at)),
        looks_up_names: source.marked(Mark::Lookup).next().is_some(),
        has_asm: source.marked(Mark::Asm).next().is_some(),
        names_hardware_warp_size: source.marked(Mark::HardwareWarpSize).next().is_some(),
        has_c_unit: tree_path::has_extension(source.path(), &["c"]),
        includes_stdbool_h: includes(["stdbool.h", "cstdbool"]),
        names_c_bool: source.marked(Mark::CBool).next().is_some(),
        has_toolkit: source.is_cuda_unit()
            || source.includes.iter().any(|include| include.path.starts_with("hip/")),
        has_compat: source
            .includes
            .iter()
            .any(|include| include.path.contains(crate::engine::compat::FOLDER)),
        uses_cuda: device_code().chain(source.marked(Mark::BuiltIn)).next().is_some(),
        has_device_code: device_code()
            .any(|at| !tokens.in_directive(at) && !source.conditions.reach(at).is_conditional),
        defines_qualifiers: source
            .marked(Mark::DeviceQualifier)
            .any(|at| tokens.word_before(at) == b"define"),
        uses_warp_functions: (source.sites.iter()).any(|site| {
            is_warp_function(tokens.word(site.token)) && source.conditions.reach(site.token).is_live
        }),
        ..Traits::default()
    }
}

fn is_warp_function(word: &[u8]) -> bool {
    let prefixes = [&b"shfl"[..], b"ballot", b"any", b"all", b"match", b"reduce_", b"activemask"];
    word.strip_prefix(b"__").is_some_and(|rest| prefixes.iter().any(|prefix| rest.starts_with(prefix)))
}

fn version_members<'a>(source: &Source, syntax: &'a Syntax<'a>) -> Vec<Fact<()>> {
    let is_member =
        |&at: &usize| syntax.binding(at).is_some_and(|found| matches!(found.place, Place::Member(_)));
    source.marked(Mark::Major).filter(is_member).map(|at| Fact::at(source, at, ())).collect()
}

/// Each with its keyword.
pub fn namespace_uses(source: &Source) -> impl Iterator<Item = (usize, NamespaceUse)> {
    let tokens = source.tokens();
    let text = move |at: usize| String::from_utf8_lossy(tokens.word(at)).into_owned();
    let namespace_use = move |keyword: usize| {
        let (alias, first) = match (tokens.word_before(keyword), tokens.is_punct(keyword + 2, b'=')) {
            (b"using", _) => (None, keyword + 1),
            (_, true) => (Some(text(keyword + 1)), keyword + 3),
            _ => return None,
        };
        let path = (first..).take_while(|&at| matches!(tokens.kind(at), Kind::Word | Kind::Scope));
        let target =
            path.filter(|&at| tokens.kind(at) == Kind::Word).map(text).collect::<Vec<_>>().join("::");
        (target != "std").then_some((keyword, NamespaceUse { alias, target }))
    };
    // Only the names that the tables know matter, and none lies deeper.
    const MAX_TOKENS: usize = 32;
    let name_use = move |keyword: usize| {
        let end = (keyword + 1..keyword + MAX_TOKENS)
            .find(|&at| !matches!(tokens.kind(at), Kind::Word | Kind::Scope))?;
        let is_qualified = tokens.is_punct(end, b';') && tokens.kind(back(end, 2)) == Kind::Scope;
        let is_known = is_qualified && !source.sites_within(end - 1..end).is_empty();
        (is_known && tokens.word(keyword) == b"using" && tokens.word(keyword + 1) != b"namespace").then(
            || {
                let path = (keyword + 1..end).filter(|&at| tokens.kind(at) == Kind::Word).map(text);
                (
                    keyword,
                    NamespaceUse { alias: Some(text(end - 1)), target: path.collect::<Vec<_>>().join("::") },
                )
            },
        )
    };
    source
        .marked(Mark::Namespace)
        .filter_map(namespace_use)
        .chain(source.marked(Mark::Alias).filter_map(name_use))
}
