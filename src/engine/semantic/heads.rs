//! Every function of the project, by name: whose it is and which side it is declared for.

use std::rc::Rc;

use super::functions::{Declarations, FunctionKind};
use super::index::{Fact, Name};
use super::resolve::Semantics;
use super::{Pass, Space};
use crate::engine::lex::Tokens;
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::{Head, ScopeKind, Syntax, is_keyword, is_name};

/// The C library's functions for numbers that device code can call too, without their `f` or `l`, and the most
/// common of the standard library's.
const ON_BOTH_SIDES: &str = "abs acos acosh asin asinh assert atan atan2 atanh cbrt ceil clamp clock copysign cos cosh \
    cospi erf erfc erfcinv erfinv exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod forward free frexp get hypot \
    ilogb isfinite isinf isnan j0 j1 jn labs ldexp lgamma llabs llrint llround log log10 log1p log2 logb lrint lround \
    malloc max memcpy memset min modf move nan nearbyint nextafter norm normcdf normcdfinv pow printf rcbrt remainder \
    remquo rint round rsqrt scalbn signbit sin sincos sincospi sinh sinpi sqrt swap tan tanh tgamma trunc y0 y1 yn";

const MAX_OVERLOADS: usize = 128;

#[derive(PartialEq, Eq, Hash)]
pub struct KnownHead {
    /// Its class, or else the innermost namespace, which may have no name.
    pub owner: Name,
    /// It stands in its class, or has a qualified name.
    pub may_be_method: bool,
    pub signature: u64,
    pub has_body: bool,
    /// The one pass that compiles it, if only one does.
    pub pass: Option<Pass>,
}

/// A head, with the words before its name.
#[derive(Clone, Copy)]
pub struct Overload<'a> {
    pub head: &'a KnownHead,
    qualifiers: &'a [Name],
}

impl<'a> Overload<'a> {
    pub fn words(self) -> impl Iterator<Item = &'a [u8]> {
        self.qualifiers.iter().map(|word| &**word)
    }
}

/// Each declaration and definition with one name, in a file's translation units.
pub struct Overloads<'a> {
    /// Sorted by owner and signature.
    pub all: Vec<Overload<'a>>,
    pub has_free_function: bool,
}

impl<'a> Overloads<'a> {
    /// `None` where there are too many to judge for each use of the name.
    pub fn few(&self) -> Option<&[Overload<'a>]> {
        (self.all.len() <= MAX_OVERLOADS).then_some(&self.all)
    }

    /// Those of a class or a namespace, or the first of very many.
    pub fn owned_by(&self, owner: &[u8]) -> impl Iterator<Item = Overload<'a>> {
        let first = self.all.partition_point(|found| *found.head.owner < *owner);
        self.all[first..]
            .iter()
            .copied()
            .take_while(move |found| *found.head.owner == *owner)
            .take(MAX_OVERLOADS)
    }

    /// Those that declare the same function as a head.
    pub fn same_as(&self, head: &KnownHead) -> impl Iterator<Item = Overload<'a>> {
        let first = self.all.partition_point(|found| found.head.order() < head.order());
        let alike =
            self.all[first..].iter().copied().take_while(move |found| found.head.order() == head.order());
        alike.take(MAX_OVERLOADS).filter(move |found| found.head.declares_same(head))
    }
}

impl KnownHead {
    fn order(&self) -> (&[u8], u64) {
        (&self.owner, self.signature)
    }

    pub fn new(source: &Source, syntax: &Syntax<'_>, head: &Head) -> Self {
        let namespace = || syntax.scopes(head.name).find(|scope| scope.kind == ScopeKind::Namespace)?.name;
        Self {
            owner: head.owner.or_else(namespace).map_or(&b""[..], |at| source.tokens().word(at)).into(),
            may_be_method: head.owner.is_some(),
            signature: syntax.signature_of(head),
            has_body: head.body.is_some(),
            pass: Pass::only(source.conditions.reach(head.name)),
        }
    }

    /// Whether one pass may see both, as declarations of one function.
    pub fn declares_same(&self, other: &Self) -> bool {
        self.order() == other.order() && self.pass.zip(other.pass).is_none_or(|(own, other)| own == other)
    }
}

/// The word under which a head is listed. All operators share one, and a destructor has its class's.
pub fn head_word<'a>(tokens: Tokens<'a>, head: &Head) -> &'a [u8] {
    tokens.word(head.name + usize::from(tokens.is_punct(head.name, b'~')))
}

/// The words before a head's name, from every branch of an `#if`.
pub fn head_words<'a>(tokens: Tokens<'a>, head: &Head) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let code = tokens.outermost(head.specifiers()).filter(move |&at| !tokens.in_directive(at));
    code.map(move |at| tokens.word(at)).filter(|word| !word.is_empty())
}

/// Keeps the heads apart from the few other facts under a function's name.
fn key(name: &[u8]) -> Vec<u8> {
    [name, b"("].concat()
}

pub(super) fn survey(source: &Source, syntax: &Syntax<'_>) -> Vec<Fact<Declarations>> {
    let (tokens, mut facts) = (source.tokens(), Vec::new());
    if source.path().contains(crate::engine::compat::FOLDER) {
        return facts;
    }
    for head in syntax.heads() {
        let matters = |word: &&[u8]| !is_keyword(word) || matches!(*word, b"constexpr" | b"static");
        let qualifiers = head_words(tokens, head).filter(matters).map(Name::from).collect();
        let kind = FunctionKind::Head(KnownHead::new(source, syntax, head));
        facts.push(Fact::named(
            source,
            head.name,
            &key(head_word(tokens, head)),
            Declarations { kind, qualifiers },
        ));
    }
    for class in source.marked(Mark::Class).filter_map(|keyword| syntax.class_at(keyword)) {
        for (base, has_arguments) in class.base_names(syntax) {
            let kind = FunctionKind::Base(tokens.word(base).into(), has_arguments);
            facts.push(Fact::at(source, class.name, Declarations { kind, qualifiers: Vec::new() }));
        }
    }
    facts
}

impl<'a> Semantics<'a> {
    pub fn overloads(&self, name: &[u8]) -> Rc<Overloads<'a>> {
        if let Some(known) = self.overloads.borrow().get(name) {
            return known.clone();
        }
        let overload = |found: &'a Declarations| match &found.kind {
            FunctionKind::Head(head) => Some(Overload { head, qualifiers: &found.qualifiers }),
            _ => None,
        };
        let mut all: Vec<_> = self.file.functions(&key(name)).into_iter().filter_map(overload).collect();
        all.sort_by_key(|found| found.head.order());
        let has_free_function = all.iter().any(|found| !found.head.may_be_method);
        let found = Rc::new(Overloads { all, has_free_function });
        self.overloads.borrow_mut().insert(name.into(), found.clone());
        found
    }

    /// The bases of the classes with a name, each with whether it has template arguments.
    pub fn bases(&self, class: &[u8]) -> Vec<(&'a [u8], bool)> {
        let base = |found: &'a Declarations| match &found.kind {
            FunctionKind::Base(name, has_arguments) => Some((&**name, *has_arguments)),
            _ => None,
        };
        self.file.functions(class).into_iter().filter_map(base).collect()
    }

    /// Whether a call of a name may mean something that the project doesn't declare as a function.
    pub fn may_be_foreign(&self, name: &[u8]) -> bool {
        let stem = name.strip_suffix(b"f").or(name.strip_suffix(b"l")).unwrap_or(name);
        name.starts_with(b"_")
            || name.starts_with(b"make_")
            || name.starts_with(b"atomic")
            || self.mappings.find(name).is_some()
            || self.expansion(name).is_some()
            || ON_BOTH_SIDES.split(' ').any(|known| [name, stem].contains(&known.as_bytes()))
    }

    /// Whether a word may be a macro that says `__device__` unseen, such as one from outside the tree.
    fn may_hide_qualifier(&self, word: &[u8]) -> bool {
        is_name(word)
            && word.len() > 2
            && (word.starts_with(b"__") || !word.iter().any(u8::is_ascii_lowercase))
            && self.expansion(word).is_none()
    }

    /// Whether the project has functions of a name, and all of them are surely for the host alone.
    pub fn is_for_host_alone(&self, name: &[u8]) -> bool {
        let is_hosts = |found: &Overload<'a>| {
            *found.head.owner != *name
                && found.head.pass.is_none()
                && self.space_of(found.words()) == Space::Unmarked
                && !found.words().any(|word| self.means(word, b"constexpr") || self.may_hide_qualifier(word))
        };
        self.overloads(name).few().is_some_and(|all| !all.is_empty() && all.iter().all(is_hosts))
            && !self.may_be_foreign(name)
    }

    /// Whether one of the project's functions of a name may be for the device alone.
    pub fn may_be_for_device_alone(&self, name: &[u8]) -> bool {
        self.overloads(name).all.iter().take(MAX_OVERLOADS).any(|found| match self.space_of(found.words()) {
            Space::Unmarked => found.words().any(|word| self.may_hide_qualifier(word)),
            space => space == Space::Device,
        })
    }
}
