//! Whether code runs on the host or on the device. Macros that stand for the qualifiers are seen through.

use super::classes::{Method, method_word};
use super::resolve::Semantics;
use super::signatures::signature;
use super::{FileView, Pass};
use crate::engine::lex::Kind;
use crate::engine::source::Mark;
use crate::engine::syntax::{Declarator, Function, is_decoration};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// Host code, unless a macro from outside the tree hides a qualifier.
    Unmarked,
    Device,
    HostAndDevice,
}

impl Space {
    /// What the qualifiers among some words say, as they are spelled.
    pub fn spelled_in<'w>(words: impl Iterator<Item = &'w [u8]>) -> Self {
        let (mut has_device, mut has_host) = (false, false);
        for word in words {
            has_device |= matches!(word, b"__device__" | b"__global__");
            has_host |= word == b"__host__";
        }
        match (has_device, has_host) {
            (false, _) => Self::Unmarked,
            (true, false) => Self::Device,
            (true, true) => Self::HostAndDevice,
        }
    }
}

impl<'a> Semantics<'a> {
    /// Where the function around a token runs. A lambda with no qualifier runs where its function does.
    pub fn space(&self, token: usize) -> Option<Space> {
        let spaces = self.syntax.functions_around(token).map(|function| self.space_of_function(function));
        spaces.reduce(|inner, outer| if inner == Space::Unmarked { outer } else { inner })
    }

    /// What the qualifiers among some words say, with those that the project's macros stand for.
    pub fn space_of<'w>(&self, words: impl Iterator<Item = &'w [u8]>) -> Space
    where
        'a: 'w,
    {
        let expanded = |word: &'w [u8]| {
            self.expansion(word).map_or(Vec::new(), |all| all.to_vec()).into_iter().chain([word])
        };
        Space::spelled_in(words.flat_map(expanded))
    }

    pub fn is_kernel(&self, function: Function<'a>) -> bool {
        function.header_words().any(|word| self.means(word, b"__global__"))
    }

    fn space_of_function(&self, function: Function<'a>) -> Space {
        let read = || match self.space_of(function.header_words()) {
            Space::Unmarked if self.may_be_device_method(function) => {
                let method = self.syntax.quietly(|| function.declarator());
                method.and_then(|method| self.space_in_class(method)).unwrap_or(Space::Unmarked)
            }
            space => space,
        };
        let known = self.spaces.borrow().get(&function.body().start).copied();
        known.unwrap_or_else(|| {
            let space = read();
            self.spaces.borrow_mut().insert(function.body().start, space);
            space
        })
    }

    /// Whether a function's name is qualified, and is that of a method for the device in a class that it names.
    pub fn may_be_device_method(&self, function: Function<'a>) -> bool {
        let is_meant = |method: &&Method| {
            function.header_words().any(|word| *word == *method.class)
                && self.space_of_method(method) != Space::Unmarked
        };
        let is_listed = |word| self.file.methods(word).iter().any(is_meant);
        self.file.has_methods() && function.has_qualified_name() && function.header_words().any(is_listed)
    }

    /// Whether the file spells a qualifier for the device, or sees a macro that does.
    pub fn may_have_device_code(&self) -> bool {
        self.source.marked(Mark::DeviceQualifier).next().is_some()
            || self.file.traits_around().hides_device_code
    }

    /// The tokens that say `__shared__`, by themselves or as a macro, outside the macros that only stand for it.
    pub fn spellings_of_shared(&self) -> Vec<usize> {
        let (source, tokens) = (self.source, self.tokens);
        let own = source.marked(Mark::BuiltIn).filter(|&at| tokens.word(at) == b"__shared__");
        let hidden = self
            .file
            .macros_for_shared()
            .into_iter()
            .flat_map(|name| source.occurrences(name, 0..usize::MAX));
        let declares = |&at: &usize| {
            !tokens.in_directive(at) || source.macro_of(at).is_some_and(|found| found.parameters.is_some())
        };
        own.chain(hidden)
            .filter(declares)
            .filter(|&at| !source.controls.is_off(tokens.range(at).start))
            .collect()
    }

    fn space_of_method(&self, method: &Method) -> Space {
        self.space_of(method.qualifiers.iter().map(|word| &**word))
    }

    /// Whether a method's class declares it for the device in the device pass, and for the host in the host pass.
    pub fn is_declared_for_each_side(&self, method: Declarator<'a>) -> bool {
        let Some(class) = method.qualifier().map(|class| self.tokens.word(class)) else { return false };
        let overloads = self.file.methods(method_word(self.tokens, method.qualified_name().end - 1));
        let count = method.parameters().map(|all| all.len());
        let has = |pass, space| {
            overloads.iter().any(|other| {
                *other.class == *class
                    && Some(other.parameter_count) == count
                    && other.pass == Some(pass)
                    && self.space_of_method(other) == space
            })
        };
        has(Pass::Device, Space::Device) && has(Pass::Host, Space::Unmarked)
    }

    /// What its class says of a method that is defined outside it. `None` where overloads that disagree may be meant.
    pub fn space_in_class(&self, method: Declarator<'a>) -> Option<Space> {
        let (tokens, name) = (self.tokens, method.name()?);
        let class = tokens.word(method.qualifier()?);
        let word = method_word(tokens, method.qualified_name().end - 1);
        let (own, count) = (signature(tokens, method), method.parameters()?.len());
        let mut overloads = self.file.methods(word);
        overloads.retain(|other| *other.class == *class && other.parameter_count == count);
        // Each pass may declare the method for its own side.
        let pass = Pass::only(self.source.conditions.reach(name));
        overloads.retain(|other| pass.zip(other.pass).is_none_or(|(own, other)| own == other));
        // Another namespace may have a class of the same name.
        let written = tokens
            .outermost(method.qualified_name().start..method.qualifier()?)
            .filter(|&at| tokens.kind(at) == Kind::Word)
            .last();
        if let Some(outer) = written.or_else(|| self.syntax.scopes(name).find_map(|scope| scope.name)) {
            let is_alias = || self.is_namespace_alias(tokens.word(outer));
            overloads.retain(|other| {
                other.outer.iter().any(|known| **known == *tokens.word(outer))
                    || is_alias()
                    || tokens.is_punct(outer + 1, b'>')
            });
        }
        // A typedef can spell the same parameters in another way.
        if overloads.iter().any(|other| other.signature == own) {
            overloads.retain(|other| other.signature == own);
        }
        let mut spaces = overloads.iter().map(|other| self.space_of_method(other));
        let first = spaces.next().unwrap_or(Space::Unmarked);
        if spaces.all(|space| space == first) { Some(first) } else { self.syntax.give_up(name) }
    }
}

impl FileView<'_> {
    /// Whether a word is a macro for CUDA's qualifiers, with no type among them.
    pub fn is_qualifier_macro(self, word: &[u8]) -> bool {
        let words = self.macro_words(word);
        let is_qualifier = |word: &&[u8]| {
            is_decoration(word) || matches!(*word, b"inline" | b"static" | b"constexpr" | b"volatile")
        };
        words.iter().any(|word| is_decoration(word)) && words.iter().all(is_qualifier)
    }
}
