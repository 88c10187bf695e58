//! Decides what a word means where it stands: a library's name, a library's namespace, or the project's own.

use std::cell::{OnceCell, RefCell};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::heads::Overloads;
use super::index::Name;
use super::pastes::Pattern;
use super::{Declared, FileView, NamespaceUse, Owner, Space};
use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::mapping::{Action, Entry, Known, Mappings, is_vendor_name};
use crate::engine::source::{Site, Source};
use crate::engine::syntax::{
    Binding, Entity, Expr, Place, Scope, ScopeKind, Syntax, is_decoration, is_keyword,
};

/// No library has a namespace that lies deeper.
const MAX_QUALIFIER: usize = 8;

/// A name, and the first token of the function that it is searched in.
type Search<'a> = (&'a [u8], Option<usize>);
type Memo<Question, Answer> = RefCell<FxHashMap<Question, Answer>>;

pub struct Semantics<'a> {
    pub source: &'a Source,
    pub syntax: &'a Syntax<'a>,
    pub file: FileView<'a>,
    pub mappings: &'a Mappings,
    pub(super) tokens: Tokens<'a>,
    /// For each name, the tokens in which a local hides it: in order and disjoint.
    locals: FxHashMap<&'a [u8], Vec<Range<usize>>>,
    namespace_uses: OnceCell<Vec<NamespaceUse>>,
    words: Memo<&'a [u8], Rc<Word<'a>>>,
    /// By the first token of the function's body.
    pub(super) spaces: Memo<usize, Space>,
    pub(super) expansions: Memo<Name, Option<Rc<[&'a [u8]]>>>,
    pub(super) overloads: Memo<Name, Rc<Overloads<'a>>>,
    pub(super) patterns: Memo<Name, Option<Rc<[Pattern]>>>,
    pub(super) bindings: Memo<Search<'a>, Rc<[Binding]>>,
    /// The tokens of a class's explicit instantiations, by its name.
    pub(super) instantiations: Memo<Name, Rc<[usize]>>,
    /// By the first token of the variable's declarator.
    pub(super) values: Memo<usize, Rc<[Expr<'a>]>>,
}

/// What holds for a word throughout the file.
struct Word<'a> {
    entry: Option<Rc<Entry<'a>>>,
    is_in_namespaces: bool,
    own: Own<'a>,
}

/// What the project has declared under a name.
#[derive(Default)]
pub struct Own<'a> {
    /// The classes and namespaces that have a member of this name, which stays as it is.
    owners: Vec<&'a [u8]>,
    /// The argument counts of its functions of this name that a `using namespace` brings beside the library's.
    beside_library: Vec<RangeInclusive<usize>>,
    /// A namespace has an overload of a device function, which is renamed with the library's.
    is_renamed_member: bool,
    /// A global of the project's that has nothing to do with the library.
    is_unrelated: bool,
    /// Some global declaration, even one that stands in for the library's.
    pub is_global: bool,
    pub is_macro: bool,
    /// A branch written for AMD defines it, and may be compiled.
    pub is_aliased: bool,
    /// Such a branch defines it, if only for the project's own port.
    pub is_aliased_for_amd: bool,
    /// Every AMD build defines it, and as something other than its usual equivalent.
    is_redirected: bool,
    /// A header declares it, so that the toolkit's isn't needed.
    pub is_declared_by_hand: bool,
}

impl Own<'_> {
    pub fn is_member(&self) -> bool {
        !self.owners.is_empty()
    }
}

pub enum Meaning<'a> {
    Name(Rc<Entry<'a>>),
    Namespace(Rc<Entry<'a>>),
}

impl<'a> Semantics<'a> {
    pub fn new(
        source: &'a Source,
        syntax: &'a Syntax<'a>,
        file: FileView<'a>,
        mappings: &'a Mappings,
    ) -> Self {
        let tokens = source.tokens();
        let mut locals: FxHashMap<_, Vec<Range<usize>>> = FxHashMap::default();
        for declaration in &source.bindings {
            let Place::Local(range) = &declaration.place else { continue };
            let ranges = locals.entry(tokens.word(declaration.token)).or_default();
            match ranges.last_mut().filter(|last| range.start < last.end) {
                Some(last) => last.end = last.end.max(range.end),
                None => ranges.push(range.clone()),
            }
        }
        Self {
            source,
            syntax,
            file,
            mappings,
            tokens,
            locals,
            namespace_uses: OnceCell::new(),
            words: Memo::default(),
            spaces: Memo::default(),
            expansions: Memo::default(),
            patterns: Memo::default(),
            bindings: Memo::default(),
            instantiations: Memo::default(),
            overloads: Memo::default(),
            values: Memo::default(),
        }
    }

    /// The declaration of a name that the tables know, if a token is one.
    pub fn binding_at(&self, token: usize) -> Option<&'a Binding> {
        let declarations = &self.source.bindings;
        declarations.binary_search_by_key(&token, |found| found.token).ok().map(|index| &declarations[index])
    }

    /// Asks about the project's declarations of the word at a site.
    pub fn own<T>(&self, site: Site, ask: impl FnOnce(&Own<'a>) -> T) -> T {
        ask(&self.word(site).own)
    }

    /// The entry of a library's name; `None` for a namespace or for a word of the project's.
    pub fn name(&self, site: Site) -> Option<Rc<Entry<'a>>> {
        match self.meaning(site)? {
            Meaning::Name(entry) => Some(entry),
            Meaning::Namespace(_) => None,
        }
    }

    pub fn meaning(&self, site: Site) -> Option<Meaning<'a>> {
        let (tokens, at) = (self.tokens, site.token);
        if tokens.kind(at + 1) == Kind::Paste || tokens.kind_before(at) == Kind::Paste {
            return None;
        }
        let word = self.word(site);
        if let Some(member) = word.is_in_namespaces.then(|| self.namespace_member(site)).flatten() {
            return Some(if member.namespace.is_some() {
                Meaning::Namespace(member.into())
            } else {
                Meaning::Name(member.into())
            });
        }
        let entry = word.entry.clone()?;
        if entry.namespace.is_some() && self.is_library_namespace(at, &entry) {
            // The project's own `geometry::cub`, named from inside `geometry`.
            let is_hidden = word.own.is_member()
                && entry.namespace.is_some_and(|namespace| !namespace.is_shared)
                && tokens.kind_before(at) != Kind::Scope
                && self.is_inside(at, &word.own.owners);
            return (!is_hidden).then_some(Meaning::Namespace(entry));
        }
        let says_more = entry.action.is_some() || entry.namespace.is_none();
        let is_own = || self.is_own(at, &word.own, &entry);
        // Where the word keeps its spelling either way, code that can't be read loses nothing.
        let is_own = || {
            if only_brings_header(&entry, tokens.word(at)) { self.syntax.quietly(is_own) } else { is_own() }
        };
        (says_more && !is_own()).then_some(Meaning::Name(entry))
    }

    fn word(&self, site: Site) -> Rc<Word<'a>> {
        let spelling = self.tokens.word(site.token);
        let describe = || {
            let entry = self.mappings.entry(site.known, "").filter(|entry| self.applies(entry));
            let own = entry.as_ref().map(|entry| self.own_declarations(spelling, entry)).unwrap_or_default();
            Rc::new(Word {
                entry: entry.map(Rc::new),
                is_in_namespaces: self.mappings.is_in_namespaces(site.known),
                own,
            })
        };
        self.words.borrow_mut().entry(spelling).or_insert_with(describe).clone()
    }

    fn applies(&self, entry: &Entry<'_>) -> bool {
        !entry.needs_include || self.file.traits_around().libraries.contains(entry.library)
    }

    fn own_declarations(&self, name: &[u8], entry: &Entry<'_>) -> Own<'a> {
        let mut own = Own::default();
        let keeps_name = entry.target().is_some_and(|target| target.as_bytes() == name);
        for declared in self.file.declarations(name) {
            // What a declaration is renamed to may not depend on a `using namespace`, which only some units have.
            let is_opened = matches!(&declared.owner, Owner::Namespace(owner) if declared.is_function() && (self.is_used_namespace(owner) || self.is_used_name(owner, name)));
            own.beside_library
                .extend(declared.argument_counts.clone().filter(|_| is_opened && is_vendor_name(name)));
            match &declared.owner {
                Owner::Namespace(_) if is_opened && keeps_name => own.is_global = true,
                // Calls of the project's overloads and of the library's look alike. Renaming both keeps them apart.
                Owner::Namespace(_) if declared.is_function() && !keeps_name && !is_vendor_name(name) => {
                    (own.is_global, own.is_renamed_member) = (true, true)
                }
                Owner::Class(owner) | Owner::Namespace(owner) if !own.owners.contains(&&owner[..]) => {
                    own.owners.push(owner)
                }
                Owner::Class(_) | Owner::Namespace(_) => {}
                Owner::Global if declared.reach.is_amd_only => {
                    own.is_aliased |= declared.reach.is_live;
                    own.is_aliased_for_amd = true;
                    own.is_redirected |=
                        declared.reach.is_certain && !declared.names_twin && entry.header().is_none();
                }
                Owner::Global if !declared.reach.is_live => {}
                Owner::Global => {
                    own.is_global |= declared.reach.is_in_device_pass;
                    own.is_macro |= declared.entity == Entity::Macro && declared.reach.is_in_device_pass;
                    own.is_declared_by_hand |= declared.is_beside_api;
                    own.is_unrelated |= self.is_unrelated(declared, entry);
                }
            }
        }
        own.is_unrelated &= !own.is_declared_by_hand;
        own
    }

    /// Whether one of the file's units has a `using namespace` that ends in this word.
    pub fn is_used_namespace(&self, name: &[u8]) -> bool {
        let opened = self.namespace_uses().iter().filter(|used| used.alias.is_none());
        opened.filter_map(|used| used.target.rsplit("::").next()).any(|last| last.as_bytes() == name)
    }

    /// Whether one of the file's units has `using owner::name;`. With an empty owner, `using ::name;`.
    pub fn is_used_name(&self, owner: &[u8], name: &[u8]) -> bool {
        self.namespace_uses().iter().any(|used| {
            used.alias.as_ref().is_some_and(|alias| alias.as_bytes() == name)
                && used.target.rsplit("::").nth(1).unwrap_or_default().as_bytes() == owner
        })
    }

    pub(super) fn is_namespace_alias(&self, name: &[u8]) -> bool {
        self.namespace_uses()
            .iter()
            .any(|used| used.alias.as_ref().is_some_and(|alias| alias.as_bytes() == name))
    }

    /// The file's own come first, since two units may give one alias different meanings.
    fn namespace_uses(&self) -> &[NamespaceUse] {
        self.namespace_uses.get_or_init(|| {
            let own = super::file::namespace_uses(self.source).map(|(_, used)| used);
            let mut seen = rustc_hash::FxHashSet::default();
            own.chain(self.file.namespace_uses().into_iter().cloned())
                .filter(|used| seen.insert(used.clone()))
                .collect()
        })
    }

    /// Whether an unqualified call is of the project's function that a `using namespace` brings, by its arguments.
    fn calls_opened_function(&self, at: usize, own: &Own<'_>) -> bool {
        let count = (!own.beside_library.is_empty())
            .then(|| self.syntax.arguments(at))
            .flatten()
            .map(|all| all.len());
        count.is_some_and(|count| own.beside_library.iter().any(|counts| counts.contains(&count)))
    }

    /// Whether a global only happens to share its name with a library that the code doesn't include.
    fn is_unrelated(&self, declared: &Declared, entry: &Entry<'_>) -> bool {
        let around = self.file.traits_around();
        let is_implicit = matches!(self.mappings.library(entry.library).id.as_str(), "runtime" | "device");
        let is_included = around.libraries.contains(entry.library) || (is_implicit && around.has_toolkit);
        let stands_in = declared.reach.is_conditional
            || declared.entity == Entity::Opaque
            || (is_implicit && declared.is_function() && entry.header().is_none());
        !is_included && !stands_in && !entry.is_users
    }

    fn is_own(&self, at: usize, own: &Own<'_>, entry: &Entry<'_>) -> bool {
        let tokens = self.tokens;
        // A vendor's name is renamed even as a member of a class that the tree doesn't declare, since
        // macros and other translated trees make such members. An ordinary word is not.
        let is_foreign_member =
            || !own.owners.is_empty() || !(entry.is_users || is_vendor_name(tokens.word(at)));
        if tokens.is_member_access(at) {
            return is_foreign_member();
        }
        if tokens.kind_before(at) == Kind::Scope {
            return match self.qualifier_end(at) {
                None => own.is_unrelated || own.is_redirected,
                // `cudaMemcpyKind::cudaMemcpyDefault`
                Some(owner)
                    if is_vendor_name(tokens.word(owner))
                        && self.mappings.find(tokens.word(owner)).is_some_and(|known| {
                            self.mappings.entry(known, "").is_some_and(|owner| owner.action.is_some())
                        }) =>
                {
                    own.is_unrelated
                }
                Some(owner) if own.is_renamed_member => {
                    let owner = tokens.word(owner);
                    own.owners.contains(&owner) || owner == b"std" || self.mappings.find(owner).is_some()
                }
                Some(_) => is_foreign_member(),
            };
        }
        // A macro may be used inside the owner. Where the library's has no translation, only the project's can work.
        let is_only_choice = own.is_member()
            && tokens.in_directive(at)
            && matches!(entry.action, Some(Action::Unsupported(_)));
        self.is_local(at)
            || is_only_choice
            || own.is_unrelated
            || own.is_redirected
            || (!own.owners.is_empty() && self.is_inside(at, &own.owners))
            || self.calls_opened_function(at, own)
    }

    /// Whether a local declaration of the word is in scope.
    fn is_local(&self, at: usize) -> bool {
        self.locals.get(self.tokens.word(at)).is_some_and(|ranges| {
            ranges[..ranges.partition_point(|range| range.start <= at)]
                .last()
                .is_some_and(|range| at < range.end)
        })
    }

    /// Whether the function or the class around hides a library's name, as `using BlockScan = cub::BlockScan<int, 64>`
    /// does. Only the library's takes template arguments.
    fn is_hidden_here(&self, at: usize) -> bool {
        let class = |declared: &'a Declared| match &declared.owner {
            Owner::Class(owner) => Some(&owner[..]),
            _ => None,
        };
        let classes: Vec<_> =
            self.file.declarations(self.tokens.word(at)).into_iter().filter_map(class).collect();
        !self.tokens.is_punct(at + 1, b'<')
            && (self.is_local(at) || (!classes.is_empty() && self.is_inside(at, &classes)))
    }

    /// The last token of the qualifier in `qualifier::word`; `None` for `::word`.
    fn qualifier_end(&self, at: usize) -> Option<usize> {
        let end = back(at, 2);
        let is_qualifier = match self.tokens.kind(end) {
            // `#define LARGEST ::cuda::std::…`
            Kind::Word if self.tokens.in_directive(end) && self.tokens.word_before(end) == b"define" => false,
            Kind::Word => !is_keyword(self.tokens.word(end)) && !is_decoration(self.tokens.word(end)),
            Kind::Punct(b'>') => self.tokens.touches_next(end),
            _ => false,
        };
        is_qualifier.then_some(end)
    }

    /// Whether a token lies in one of these classes or namespaces, in a derived class, or in a method.
    fn is_inside(&self, at: usize, owners: &[&[u8]]) -> bool {
        let (tokens, syntax) = (self.tokens, self.syntax);
        let is_owner =
            |token: usize| tokens.kind(token) == Kind::Word && owners.contains(&tokens.word(token));
        let is_declared_here = self.binding_at(at).is_some_and(|found| found.place != Place::Global);
        let names_owner = |scope: Scope| {
            matches!(scope.kind, ScopeKind::Namespace | ScopeKind::Class | ScopeKind::Enum { .. })
                && tokens.outermost(scope.header).any(is_owner)
        };
        // A constructor's initializers, and the parameters, come before the body.
        let method = || match syntax.functions_around(at).last() {
            Some(function) => function.has_qualified_name().then(|| function.declarator())?,
            None => std::iter::successors(syntax.declaration_at(at), |inner| inner.owner())
                .last()?
                .declarators()
                .first()
                .copied(),
        };
        is_declared_here
            || syntax.scopes(at).any(names_owner)
            || method().is_some_and(|method| {
                method.qualifier().is_some() && tokens.outermost(method.qualified_name()).any(is_owner)
            })
    }

    fn is_library_namespace(&self, at: usize, entry: &Entry<'_>) -> bool {
        let tokens = self.tokens;
        if tokens.kind_before(at) == Kind::Scope && self.qualifier_end(at).is_some() {
            return false;
        }
        let is_shared = entry.namespace.is_some_and(|namespace| namespace.is_shared);
        let first = if tokens.kind_before(at) == Kind::Scope { at - 1 } else { at };
        let is_aliased = tokens.is_punct(back(first, 1), b'=') && tokens.word(back(first, 3)) == b"namespace";
        let is_used = tokens.word_before(first) == b"namespace" && tokens.word(back(first, 2)) == b"using";
        match tokens.kind(at + 1) {
            Kind::Scope if is_shared => {
                let scope = String::from_utf8_lossy(tokens.word(at));
                self.mappings
                    .find(tokens.word(at + 2))
                    .and_then(|known| self.mappings.entry(known, &scope))
                    .is_some()
            }
            Kind::Scope => true,
            // Code reopens the library's namespace to specialise a template. `namespace cub = hipcub;` stays.
            Kind::Open(b'{') => {
                tokens.word_before(at) == b"namespace" && !is_shared && tokens.enclosing(at).is_none()
            }
            // `#define PRIMITIVES cub`
            Kind::EndOfDirective => {
                tokens.word(back(first, 2)) == b"define"
                    && !is_shared
                    && self.file.traits_around().libraries.contains(entry.library)
            }
            _ => is_aliased || is_used,
        }
    }

    /// The entry of a key such as `cub::WarpReduce`, seen through aliases and `using namespace`.
    fn namespace_member(&self, site: Site) -> Option<Entry<'a>> {
        let tokens = self.tokens;
        if tokens.is_member_access(site.token) {
            return None;
        }
        let mut path = Vec::new();
        let mut at = site.token;
        while tokens.kind_before(at) == Kind::Scope && path.len() < MAX_QUALIFIER {
            let Some(end) = self.qualifier_end(at) else { break };
            path.push(std::str::from_utf8(tokens.word(end)).ok().filter(|word| !word.is_empty())?);
            at = end;
        }
        path.reverse();
        if let Some(first) = path.first_mut()
            && [&b"cub"[..], b"CUB_NS_QUALIFIER"].iter().any(|cub| self.means(first.as_bytes(), cub))
        {
            *first = "cub";
        }
        let uses = self.namespace_uses();
        if path.is_empty()
            && (uses.is_empty() || self.word(site).own.is_global || self.binding_at(site.token).is_some())
        {
            return None;
        }
        let written = expand_alias(&path.join("::"), uses);
        let opened =
            uses.iter().filter(|used| used.alias.is_none()).map(|used| expand_alias(&used.target, uses));
        let inside =
            opened.map(|outer| if written.is_empty() { outer } else { format!("{outer}::{written}") });
        let entry_in = |scope: &str| self.member_entry(site.known, scope);
        // Of two members with one name, only the project's can be meant if ROCm lacks the library's.
        let is_own = |entry: &Entry<'_>| {
            let word = tokens.word(site.token);
            path.is_empty()
                && matches!(entry.action, Some(Action::Unsupported(_)))
                && (self.locals.contains_key(word)
                    || self.file.declarations(word).into_iter().next().is_some())
        };
        let opened = || inside.into_iter().find_map(|scope| entry_in(&scope)).filter(|entry| !is_own(entry));
        let opened = || opened().filter(|_| !path.is_empty() || !self.is_hidden_here(site.token));
        entry_in(&written).or_else(opened)
    }

    fn member_entry(&self, known: Known, scope: &str) -> Option<Entry<'a>> {
        if scope.is_empty() {
            return None;
        }
        self.mappings.entry(known, scope).filter(|entry| self.applies(entry))
    }
}

fn expand_alias(path: &str, uses: &[NamespaceUse]) -> String {
    let (first, rest) = path.split_at(path.find("::").unwrap_or(path.len()));
    // Where branches give an alias two targets, ROCm's own is the one that needs no translating.
    let mut targets =
        uses.iter().filter(|used| used.alias.as_deref() == Some(first)).map(|used| &used.target);
    targets
        .find(|target| !target.starts_with("hip"))
        .map_or_else(|| path.to_owned(), |target| format!("{target}{rest}"))
}

/// Whether an entry asks for nothing but a compatibility header.
pub fn only_brings_header(entry: &Entry<'_>, word: &[u8]) -> bool {
    matches!(entry.action, Some(Action::Rename { target, header: Some(_) }) if target.as_bytes() == word)
}
