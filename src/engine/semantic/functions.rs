//! What one declaration of a function says of its side, which nvcc applies to the others and clang doesn't.

use rustc_hash::{FxHashMap, FxHashSet};

use super::FileView;
use super::heads::{self, KnownHead};
use super::index::{Fact, Name};
use super::passes::Pass;
use super::signatures::signature;
use crate::engine::lex::{Kind, back};
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::{Function, ScopeKind, Syntax, is_keyword, is_name};

#[derive(PartialEq, Eq, Hash)]
pub struct Declarations {
    pub kind: FunctionKind,
    /// The words before its name, among which are its qualifiers or the macros for them.
    pub qualifiers: Vec<Name>,
}

#[derive(PartialEq, Eq, Hash)]
pub enum FunctionKind {
    /// A template outside all classes.
    Template,
    /// A function with no body that spells a qualifier, by its signature and the name of its namespace.
    Prototype(u64, Name),
    /// Any other declaration that spells `__global__`. It has no name where a macro builds or hides that.
    Kernel,
    /// A template for both sides calls a method of this name, in every build.
    CalledOnBothSides,
    /// One pass alone defines a function with this name. These are listed under [`ONE_PASS`].
    OnlyIn(Pass, Name),
    /// Any declaration or definition outside all functions.
    Head(KnownHead),
    /// A class of this name has that base, with or without template arguments.
    Base(Name, bool),
}

const ONE_PASS: &[u8] = b"#";

pub fn survey<'a>(source: &Source, syntax: &'a Syntax<'a>) -> Vec<Fact<Declarations>> {
    let (tokens, mut facts) = (source.tokens(), heads::survey(source, syntax));
    let mut add = |name: usize, kind, words: std::ops::Range<usize>| {
        let words = tokens.outermost(words).map(|at| tokens.word(at));
        let qualifiers = words.filter(|word| !word.is_empty() && !is_keyword(word)).map(Name::from).collect();
        facts.push(Fact::at(source, name, Declarations { kind, qualifiers }));
    };
    for template in source.marked(Mark::Template).filter_map(|keyword| syntax.template_at(keyword)) {
        let Some((name, open)) = syntax.function_name_after(template.declaration.start) else { continue };
        let specifiers = template.declaration.start..name;
        if !template.head.is_empty() && namespace_of(source, syntax, name).is_some() {
            add(name, FunctionKind::Template, specifiers.clone());
        }
        let may_be_macro =
            |at: usize| is_name(tokens.word(at)) && tokens.kind(at + 1) == Kind::Word && at + 1 < name;
        if tokens.outermost(specifiers).any(|at| tokens.word(at) == b"__host__" || may_be_macro(at)) {
            let reach = source.conditions.reach(name);
            let calls = (open..template.declaration.end)
                .filter(|&at| tokens.is_member_access(at) && tokens.is_called(at));
            for call in calls.filter(|&at| source.conditions.reach(at) == reach) {
                add(call, FunctionKind::CalledOnBothSides, template.declaration.start..name);
            }
        }
    }
    let mut hidden = None;
    for qualifier in source.marked(Mark::DeviceQualifier) {
        let found = syntax.function_name_after(qualifier).filter(|_| !tokens.in_directive(qualifier));
        let Some((name, open)) =
            found.filter(|&(_, open)| tokens.kind(tokens.skip(open)) != Kind::Open(b'('))
        else {
            hidden = hidden.or((tokens.word(qualifier) == b"__global__").then_some(qualifier));
            continue;
        };
        if tokens.word(qualifier) == b"__global__" {
            add(name, FunctionKind::Kernel, 0..0);
        }
        let namespace =
            tokens.is_punct(tokens.skip(open), b';').then(|| namespace_of(source, syntax, name)).flatten();
        let prototype =
            namespace.and_then(|namespace| Some((namespace, syntax.quietly(|| syntax.declarator_at(name))?)));
        if let Some((namespace, prototype)) = prototype.filter(|_| tokens.kind(name + 1) == Kind::Open(b'('))
        {
            let kind = FunctionKind::Prototype(signature(tokens, prototype), namespace.into());
            add(name, kind, prototype.declaration.tokens().start..name);
        }
    }
    let kernel = || Declarations { kind: FunctionKind::Kernel, qualifiers: Vec::new() };
    facts.extend(hidden.map(|at| Fact::named(source, at, b"", kernel())));
    facts.extend(functions_of_one_pass(source, syntax));
    facts
}

fn functions_of_one_pass<'a>(source: &Source, syntax: &'a Syntax<'a>) -> Vec<Fact<Declarations>> {
    let pass_at = |at: usize| Pass::only(source.conditions.reach(at));
    if source.conditions.stretches(source.tokens().len()).all(|stretch| pass_at(stretch.start).is_none()) {
        return Vec::new();
    }
    let fact = |function: Function<'a>| {
        let pass = pass_at(function.body().start - 1)?;
        let name = syntax.quietly(|| function.declarator()?.name())?;
        let kind = FunctionKind::OnlyIn(pass, source.tokens().word(name).into());
        Some(Fact::named(source, name, ONE_PASS, Declarations { kind, qualifiers: Vec::new() }))
    };
    syntax.free_functions().filter_map(fact).collect()
}

impl<'a> FileView<'a> {
    /// The names of the functions that the device pass defines, and for which the host pass has none of its own.
    pub fn functions_of_device_pass(self) -> Vec<&'a [u8]> {
        let names = |wanted| {
            self.functions(ONE_PASS).into_iter().filter_map(move |found| match &found.kind {
                FunctionKind::OnlyIn(pass, name) if *pass == wanted => Some(&**name),
                _ => None,
            })
        };
        let on_host: FxHashSet<_> = names(Pass::Host).collect();
        names(Pass::Device).filter(|name| !on_host.contains(name) && *name != b"operator").collect()
    }
}

/// The name of the innermost namespace around a token, which may be empty. `None` in a class or a function.
pub fn namespace_of<'s>(source: &'s Source, syntax: &Syntax<'_>, token: usize) -> Option<&'s [u8]> {
    match syntax.scopes(token).find(|scope| scope.kind != ScopeKind::Linkage) {
        Some(scope) if scope.kind != ScopeKind::Namespace => None,
        scope => Some(scope.and_then(|scope| scope.name).map_or(&[], |name| source.tokens().word(name))),
    }
}

/// The libraries' types that are all `void*` in ROCm.
fn is_untyped_handle(word: &[u8]) -> bool {
    let is_library = [&b"cublas"[..], b"cusparse", b"cusolver"].iter().any(|prefix| word.starts_with(prefix));
    is_library
        && ["Handle_t", "Descr_t", "Params_t", "jInfo_t"]
            .iter()
            .any(|suffix| word.ends_with(suffix.as_bytes()))
}

/// Whether two such types come first in the parameters of one function, or in the arguments of one template.
pub fn overloads_on_handles(source: &Source, syntax: &Syntax<'_>) -> bool {
    let (tokens, mut seen) = (source.tokens(), FxHashMap::default());
    source.sites.iter().map(|site| site.token).filter(|&at| is_untyped_handle(tokens.word(at))).any(|at| {
        let open = back(at, 1 + usize::from(tokens.word_before(at) == b"const"));
        let is_listed = match tokens.kind(open) {
            Kind::Open(b'(') => syntax.function_at(at).is_none(),
            // A specialization, and no use of the template.
            Kind::Punct(b'<') => {
                matches!(tokens.word(back(open, 2)), b"struct" | b"class") || tokens.is_called(at + 1)
            }
            _ => false,
        };
        let owner = tokens.spelling(back(open, 1));
        is_listed
            && !owner.ends_with(b"_cast")
            && *seen.entry(owner).or_insert(tokens.word(at)) != tokens.word(at)
    })
}
