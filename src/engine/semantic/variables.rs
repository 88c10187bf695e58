//! From the use of a name to its declaration in the same file, and back.

use std::ops::Range;
use std::rc::Rc;

use super::resolve::Semantics;
use crate::engine::syntax::{Binding, Declarator, Entity, Expr, ExprKind, Function, Place};

/// A use is compared with this many of the declarations of its name before it.
const MAX_SHADOWED: usize = 256;

impl<'a> Semantics<'a> {
    /// The declarator of the variable, parameter, function or type alias that a name stands for.
    pub fn variable(&self, name: usize) -> Option<Declarator<'a>> {
        let binding = self.binding_of(name)?;
        self.syntax.quietly(|| self.syntax.declarator_at(binding.token))
    }

    pub fn binding_of(&self, name: usize) -> Option<Binding> {
        let word = self.tokens.word(name);
        let locals = self.bindings(word, Some(self.outermost_function(name)));
        let before =
            locals[..locals.partition_point(|local| local.token <= name)].iter().rev().take(MAX_SHADOWED);
        let holds = |local: &&Binding| matches!(&local.place, Place::Local(range) if range.contains(&name));
        // Each branch of an `#if` may declare the name, and a use that is compiled means one that is compiled.
        let is_live = |at: usize| self.file.settle(self.source.conditions.reach(at)).is_live;
        let first_compiled = |all: &mut dyn Iterator<Item = &Binding>| match all.next()? {
            first if !is_live(first.token) && is_live(name) => {
                all.filter(|other| is_live(other.token)).chain([first]).next().cloned()
            }
            first => Some(first.clone()),
        };
        first_compiled(&mut before.filter(holds))
            .or_else(|| self.class_around(name).and_then(|class| self.member_binding(Some(class), word)))
            .or_else(|| {
                let all = self.bindings(word, None);
                let is_free = |found: &&Binding| {
                    !matches!(found.place, Place::Member(_)) && found.entity != Entity::Macro
                };
                first_compiled(&mut all.iter().take(MAX_SHADOWED).filter(is_free))
            })
    }

    /// The declarator of a class's member, or of any class's where `class` isn't known and only one has the name.
    pub fn member(&self, class: Option<&[u8]>, name: &'a [u8]) -> Option<Declarator<'a>> {
        let binding = self.member_binding(class, name)?;
        self.syntax.quietly(|| self.syntax.declarator_at(binding.token))
    }

    fn member_binding(&self, class: Option<&[u8]>, name: &'a [u8]) -> Option<Binding> {
        let all = self.bindings(name, None);
        let mut members = all.iter().take(MAX_SHADOWED).filter(|found| match found.place {
            Place::Member(owner) => {
                class.is_none_or(|class| owner.is_none_or(|owner| self.tokens.word(owner) == class))
            }
            _ => false,
        });
        members.next().filter(|_| class.is_some() || members.next().is_none()).cloned()
    }

    /// The name of the class whose body or whose method holds a token.
    pub fn class_around(&self, token: usize) -> Option<&'a [u8]> {
        let function = self.syntax.functions_around(token).last();
        let name = match self.syntax.place(function.map_or(token, |function| function.body().start - 1)) {
            Place::Member(name) => name,
            _ => self.syntax.quietly(|| function?.qualifier()),
        };
        name.map(|name| self.tokens.word(name))
    }

    /// The header and the body of the outermost function around a token, or the macro that holds it.
    fn outermost_function(&self, token: usize) -> Range<usize> {
        match (self.source.directive_of(token), self.syntax.functions_around(token).last()) {
            (Some(directive), _) => directive.clone(),
            (_, Some(function)) => function.tokens(),
            _ => {
                let outermost =
                    self.tokens.enclosing(token).filter(|&open| self.tokens.is_called(open.wrapping_sub(1)));
                outermost.map_or(token..token, |open| open..self.tokens.skip(open))
            }
        }
    }

    /// The declarations of a name in one function, or else those outside all functions, in order.
    fn bindings(&self, word: &'a [u8], function: Option<Range<usize>>) -> Rc<[Binding]> {
        let key = (word, function.as_ref().map(|function| function.start));
        if let Some(known) = self.bindings.borrow().get(&key) {
            return known.clone();
        }
        let is_wanted = |&at: &usize| {
            self.syntax.may_be_declared(at)
                && (function.is_some()
                    || (!self.is_in_parentheses(at) && self.syntax.function_at(at).is_none()))
        };
        let candidates = self.source.occurrences(word, function.clone().unwrap_or(0..usize::MAX));
        let found: Rc<[_]> = self
            .syntax
            .quietly(|| candidates.filter(is_wanted).filter_map(|at| self.syntax.binding(at)).collect());
        self.bindings.borrow_mut().insert(key, found.clone());
        found
    }

    fn is_in_parentheses(&self, token: usize) -> bool {
        self.tokens.enclosing(token).is_some_and(|open| self.tokens.is_called(open.wrapping_sub(1)))
    }

    /// Whether a declarator is a parameter or a local, which no other thread can change.
    pub fn is_private(&self, variable: Declarator<'a>) -> bool {
        let is_local =
            |name| self.syntax.binding(name).is_some_and(|found| matches!(found.place, Place::Local(_)));
        let is_static = |at: usize| {
            let word = self.tokens.word(at);
            matches!(word, b"static" | b"extern") || self.means(word, b"__shared__")
        };
        variable.name().is_some_and(is_local)
            && !variable.is_reference()
            && !variable.declaration.specifiers().any(is_static)
    }

    /// The tokens that name what a declarator declares, apart from its own.
    pub fn uses(&self, variable: Declarator<'a>) -> impl Iterator<Item = usize> {
        let (tokens, name) = (self.tokens, variable.name().unwrap_or(usize::MAX));
        let place = self.syntax.binding(name).map(|binding| binding.place);
        let (extent, is_member) = match place {
            Some(Place::Local(range)) => (range, false),
            other => (0..usize::MAX, matches!(other, Some(Place::Member(_)))),
        };
        self.source.occurrences(tokens.word(name), extent).filter(move |&at| {
            match tokens.is_member_access(at) {
                true => is_member,
                false => at != name && self.binding_of(at).is_some_and(|found| found.token == name),
            }
        })
    }

    /// Each expression that gives a variable a value: its initializer, and the assignments to it.
    pub fn values(&self, variable: Declarator<'a>) -> Rc<[Expr<'a>]> {
        let key = variable.tokens().start;
        if let Some(known) = self.values.borrow().get(&key) {
            return known.clone();
        }
        let change = |at: usize| {
            let target = self.syntax.expression_at(at)?.with_parentheses();
            let is_address =
                |outer: &Expr<'a>| matches!(outer.kind(), ExprKind::Unary { operator: b"&", .. });
            target.parent().filter(|outer| outer.written() == Some(target) || is_address(outer))
        };
        let changes = self.uses(variable).filter(|&at| self.syntax.may_be_written(at)).filter_map(change);
        let found: Rc<[_]> = self.syntax.quietly(|| variable.value().into_iter().chain(changes).collect());
        self.values.borrow_mut().insert(key, found.clone());
        found
    }

    /// The function that a name calls, where the file defines it.
    pub fn definition(&self, name: usize) -> Option<Function<'a>> {
        let all = self.bindings(self.tokens.word(name), None);
        let found = all.iter().find(|found| found.entity == Entity::Function)?;
        self.syntax
            .function_with_body(self.syntax.quietly(|| self.syntax.declaration_at(found.token))?.body()?)
    }

    /// The calls of a function from the file's other functions.
    pub fn calls(&self, function: Function<'a>) -> impl Iterator<Item = Expr<'a>> {
        let name = self
            .syntax
            .quietly(|| function.declarator()?.name())
            .map_or(&b""[..], |name| self.tokens.word(name));
        let is_elsewhere =
            move |&at: &usize| !function.tokens().contains(&at) && self.syntax.function_at(at).is_some();
        let names = self.source.occurrences(name, 0..usize::MAX).filter(is_elsewhere);
        names.filter_map(|at| self.syntax.quietly(|| self.syntax.call_of(at)))
    }
}
