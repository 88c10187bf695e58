//! What the project's classes do that clang is stricter about than nvcc.

use rustc_hash::FxHashSet;

use super::Pass;
use super::index::{Fact, Name};
use super::resolve::Semantics;
use super::signatures::{argument_counts, signature};
use crate::engine::lex::{Kind, Tokens};
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::{Declaration, Declarator, Syntax, is_keyword};
use crate::engine::tree_path;

#[derive(Default)]
pub struct Classes {
    /// By the class's name. Under no name, as parts, the classes with work of their own that a kernel may hold.
    pub constructions: Vec<Fact<Construction>>,
    /// By the method's name: those that may be declared for the device and are defined elsewhere, with their overloads.
    pub methods: Vec<Fact<Method>>,
}

/// Why making an object of a class may take work.
#[derive(PartialEq, Eq, Hash)]
pub enum Construction {
    /// Its default constructor, or an initializer of a member, does something.
    Own,
    /// It has a base or a member of the class with this name, or is another name for that class.
    Part(Name),
}

#[derive(PartialEq, Eq, Hash)]
pub struct Method {
    pub class: Name,
    /// The namespaces and classes around its class.
    pub outer: Vec<Name>,
    pub signature: u64,
    pub parameter_count: usize,
    /// The one pass that compiles its declaration, if only one does.
    pub pass: Option<Pass>,
    /// The words before its name, among which are its qualifiers or the macros for them.
    pub qualifiers: Vec<Name>,
}

impl Classes {
    pub fn new<'a>(source: &Source, syntax: &'a Syntax<'a>) -> Self {
        let (tokens, mut classes) = (source.tokens(), Self::default());
        if source.path().contains(crate::engine::compat::FOLDER) {
            return classes;
        }
        for (alias, class) in source.marked(Mark::Alias).filter_map(|keyword| syntax.class_alias_at(keyword))
        {
            classes.constructions.push(Fact::at(
                source,
                alias,
                Construction::Part(tokens.word(class).into()),
            ));
        }
        for keyword in source.marked(Mark::Class) {
            let Some(class) = syntax.class_at(keyword).filter(|_| source.conditions.reach(keyword).is_live)
            else {
                continue;
            };
            let name = tokens.word(class.name);
            // Only the members that may matter are parsed.
            let parts: Vec<_> =
                tokens.outermost(class.body.clone()).filter(|&at| !tokens.in_directive(at)).collect();
            let may_construct = |&&at: &&usize| match tokens.kind(at) {
                Kind::Word => {
                    tokens.word(at) == name && tokens.is_called(at) && may_take_nothing(tokens, at + 1)
                }
                Kind::Punct(b'=') | Kind::Open(b'{') => {
                    tokens.kind_before(at) == Kind::Word && !is_keyword(tokens.word_before(at))
                }
                _ => false,
            };
            let mut members = parts.iter().filter(may_construct).filter_map(|&at| syntax.declaration_at(at));
            if members
                .any(|member| class.body.contains(&member.tokens().start) && constructs(tokens, name, member))
            {
                classes.constructions.push(Fact::at(source, class.name, Construction::Own));
                let has_qualifiers =
                    source.marked_within(Mark::DeviceQualifier, class.body.clone()).next().is_some();
                if has_qualifiers || tree_path::has_extension(source.path(), &["cu", "cuh"]) {
                    classes.constructions.push(Fact::named(
                        source,
                        class.name,
                        b"",
                        Construction::Part(name.into()),
                    ));
                }
            } else {
                let held = class.part_types(tokens, &parts).collect::<FxHashSet<_>>().into_iter();
                classes
                    .constructions
                    .extend(held.map(|part| Fact::at(source, class.name, Construction::Part(part.into()))));
            }
            let outer =
                || syntax.scopes(keyword).filter_map(|scope| Some(tokens.word(scope.name?).into())).collect();
            let has_parameters = |at: usize| tokens.kind(tokens.skip(at)) == Kind::Open(b'(');
            let is_qualified =
                |&&at: &&usize| has_parameters(at) && syntax.may_be_qualified_prototype(at, name);
            let qualified: FxHashSet<_> =
                parts.iter().filter(is_qualified).map(|&at| method_word(tokens, at)).collect();
            let overloads =
                parts.iter().filter(|&&at| has_parameters(at) && qualified.contains(method_word(tokens, at)));
            for &at in overloads.filter(|_| !qualified.is_empty()) {
                let declarator =
                    syntax.declaration_at(at).and_then(|member| member.declarators().first().copied());
                let method = declarator.and_then(|declarator| Method::new(source, name, outer(), declarator));
                classes
                    .methods
                    .extend(method.map(|method| Fact::named(source, at, method_word(tokens, at), method)));
            }
        }
        classes
    }
}

impl<'a> Semantics<'a> {
    /// Whether one of the file's templates may be given a class whose default constructor does something.
    pub fn may_instantiate_with_constructor(&self) -> bool {
        let is_named = |class: &[u8]| self.source.occurrences(class, 0..usize::MAX).next().is_some();
        (self.file.constructions(b"").into_iter()).any(
            |found| matches!(found, Construction::Part(class) if self.file.is_included() || is_named(class)),
        )
    }

    /// Whether making an object of the class with this name runs any code.
    pub fn needs_construction(&self, class: &'a [u8]) -> bool {
        let (mut waiting, mut seen) = (vec![class], FxHashSet::default());
        while let Some(class) = waiting.pop() {
            seen.insert(class);
            for construction in self.file.constructions(class) {
                match construction {
                    Construction::Own => return true,
                    Construction::Part(part) => waiting.push(part),
                }
            }
            if matches!(class, b"dim3" | b"complex" | b"pair" | b"tuple") {
                return true;
            }
            waiting.extend(self.file.macro_words(class));
            waiting.retain(|class| !seen.contains(class));
        }
        false
    }
}

/// The word under which the method whose name ends at a token is listed.
pub fn method_word<'a>(tokens: Tokens<'a>, last: usize) -> &'a [u8] {
    if tokens.kind(last) == Kind::Word { tokens.word(last) } else { b"operator" }
}

impl Method {
    fn new<'a>(
        source: &'a Source,
        class: &[u8],
        outer: Vec<Name>,
        declarator: Declarator<'a>,
    ) -> Option<Self> {
        let tokens = source.tokens();
        let words = declarator.declaration.specifiers().map(|at| tokens.word(at));
        Some(Self {
            class: class.into(),
            outer,
            signature: signature(tokens, declarator),
            parameter_count: declarator.parameters()?.len(),
            pass: Pass::only(source.conditions.reach(declarator.tokens().start)),
            qualifiers: words.filter(|word| !word.is_empty() && !is_keyword(word)).map(Name::from).collect(),
        })
    }
}

fn may_take_nothing(tokens: Tokens<'_>, open: usize) -> bool {
    tokens
        .inside(open)
        .is_some_and(|list| list.len() <= 1 || tokens.outermost(list).any(|at| tokens.is_punct(at, b'=')))
}

/// Whether a member is a default constructor that does something, or a variable with an initializer.
fn constructs(tokens: Tokens<'_>, class: &[u8], member: Declaration<'_>) -> bool {
    member.declarators().into_iter().any(|declarator| match argument_counts(tokens, declarator) {
        Some(counts) => {
            let has_statements =
                member.body().and_then(|open| tokens.inside(open)).is_some_and(|body| !body.is_empty());
            declarator.name().is_some_and(|name| tokens.word(name) == class)
                && counts.contains(&0)
                && (has_statements || member.initializes_members())
        }
        None => !member.is_alias() && member.specifier(b"static").is_none() && declarator.has_initializer(),
    })
}
