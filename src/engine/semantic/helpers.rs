//! Code that a translation unit may never use: macros, templates, and inline, `static` and `__device__` functions.
//! A compiler makes nothing of such a helper until it is used, so a missing function or PTX instruction in it
//! fails the build only then.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Space;
use super::index::Name;
use super::resolve::Semantics;
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, back};
use crate::engine::source::Mark;
use crate::engine::syntax::{Declaration, Function, Place, Scope, ScopeKind, is_keyword};

/// Past so many uses of the helpers around one token, some use is taken to be compiled.
const MAX_USES: usize = 256;
/// So many of a file's `##` are compared with each helper's name.
const MAX_PASTES: usize = 1024;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Helper {
    pub name: Name,
    pub form: Form,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    Macro,
    Function,
    /// With the name of its class.
    Method(Name),
    /// It stands for its constructors, operators, virtual methods, `begin` and `end`, which are used without their names.
    Class,
}

/// A helper that fails the build of whatever uses it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FailingHelper {
    pub helper: Helper,
    /// The file that defines it, and the code of the warning there.
    pub file: String,
    pub code: Code,
    /// Other functions have its name, or that of one that it calls, so a use may mean one of those.
    pub is_overloaded: bool,
}

impl<'a> Semantics<'a> {
    /// The innermost helper that holds a token.
    pub fn helper_around(&self, at: usize) -> Option<Helper> {
        let (tokens, syntax) = (self.tokens, self.syntax);
        let named = |name: usize, form| Helper { name: tokens.word(name).into(), form };
        if let Some(definition) = self.source.macro_of(at) {
            return Some(named(definition.name, Form::Macro));
        }
        syntax.quietly(|| {
            let scopes: Vec<_> = syntax.scopes(at).collect();
            let outer = scopes.iter().rev().take_while(|scope| scope.kind != ScopeKind::Function);
            let class = outer.filter(|scope| scope.kind == ScopeKind::Class).last();
            let function = syntax.functions_around(at).last().or_else(|| self.function_with_header(at));
            let Some(function) = function.filter(|found| !found.is_lambda) else {
                let alias = || {
                    syntax.declaration_at(at).filter(|found| found.is_alias())?.declarators().first()?.name()
                };
                return Some(named(
                    class.map_or_else(alias, |class| self.name_of_unused_class(class))?,
                    Form::Class,
                ));
            };
            if class.is_none() && !self.is_compiled_on_use(function) {
                return None;
            }
            let name = function.declarator()?.name()?;
            let owner = class.map_or_else(|| function.qualifier(), |class| self.name_of_unused_class(class));
            let is_called_unnamed = tokens.kind(name) != Kind::Word
                || matches!(tokens.word(name), b"begin" | b"end")
                || owner.is_some_and(|owner| tokens.word(owner) == tokens.word(name))
                || self.says(function, &[b"operator", b"virtual", b"override", b"final"]);
            match (owner, is_called_unnamed) {
                (_, true) => Some(named(owner?, Form::Class)),
                (Some(owner), false) => Some(named(name, Form::Method(tokens.word(owner).into()))),
                (None, false) => class.is_none().then(|| named(name, Form::Function)),
            }
        })
    }

    /// `None` where the definition makes an object too, as in `struct Setup { … } setup;`.
    fn name_of_unused_class(&self, class: &Scope) -> Option<usize> {
        class.name.filter(|_| self.tokens.is_punct(self.tokens.skip(class.header.end), b';'))
    }

    /// The function that is defined with a token in its result, its name, its parameters or its initializers.
    fn function_with_header(&self, at: usize) -> Option<Function<'a>> {
        let tokens = self.tokens;
        let list =
            |&inner: &usize| tokens.enclosing(inner).filter(|&open| tokens.kind(open) == Kind::Open(b'('));
        let close =
            self.syntax.definition_end(std::iter::successors(Some(at), list).take(MAX_USES).last()?) - 1;
        self.syntax
            .function_with_body(tokens.partner(close).filter(|_| tokens.kind(close) == Kind::Close(b'}'))?)
    }

    fn says(&self, function: Function<'a>, wanted: &[&[u8]]) -> bool {
        function.header_words().any(|word| wanted.iter().any(|wanted| self.means(word, wanted)))
    }

    fn is_compiled_on_use(&self, function: Function<'a>) -> bool {
        let (tokens, start) = (self.tokens, function.tokens().start);
        if tokens.word(start) == b"template" && !tokens.is_punct(start + 2, b'>') {
            return true;
        }
        let is_in_unnamed_namespace = || {
            self.syntax.scopes(start).any(|scope| scope.kind == ScopeKind::Namespace && scope.name.is_none())
        };
        let is_kept = |word: &[u8]| matches!(word, b"constructor" | b"destructor" | b"used");
        !self.is_kernel(function)
            && !tokens.words(start..function.body().start).any(is_kept)
            && (self.says(function, &[b"inline", b"__inline__", b"__forceinline__", b"constexpr", b"static"])
                || self.space_of(function.header_words()) == Space::Device
                || is_in_unnamed_namespace())
    }

    /// A helper and those of the file that use it, directly or not. `None` if code that is always compiled uses one.
    pub fn with_users(&self, helper: Helper, is_live: impl Fn(usize) -> bool) -> Option<Vec<Helper>> {
        let (mut helpers, mut seen) = (vec![helper.clone()], FxHashSet::from_iter([helper]));
        let (mut next, mut count) = (0, 0);
        while let Some(helper) = helpers.get(next).cloned() {
            for at in self.uses_of_helper(&helper).filter(|&at| is_live(at)) {
                count += 1;
                let user = self.helper_around(at).filter(|_| count <= MAX_USES)?;
                // Whatever calls a class's method has used the class already.
                let is_its_method = helper.form == Form::Class
                    && matches!(&user.form, Form::Method(class) if *class == helper.name);
                helpers.extend((!is_its_method && seen.insert(user.clone())).then_some(user));
            }
            next += 1;
        }
        Some(helpers)
    }

    /// The tokens that may have a helper compiled.
    pub fn uses_of_helper<'h>(&'h self, helper: &'h Helper) -> impl Iterator<Item = usize> + use<'a, 'h> {
        let tokens = self.tokens;
        let instantiations = match &helper.form {
            Form::Method(class) => self.instantiations_of(class).to_vec(),
            _ => Vec::new(),
        };
        let pastes =
            self.source.marked(Mark::Paste).take(MAX_PASTES).filter(|&at| self.may_build(at, &helper.name));
        let is_use = move |&at: &usize| match helper.form {
            _ if tokens.in_directive(at) && self.source.macro_of(at).is_none_or(|it| it.name == at) => false,
            Form::Macro => true,
            Form::Class => {
                let is_head = matches!(tokens.word_before(at), b"class" | b"struct" | b"union")
                    && tokens.kind(at + 1) != Kind::Word;
                let makes_no_object = is_head
                    || self.is_in_prototype(at)
                    || matches!(tokens.kind(at + 1), Kind::Punct(b'*' | b'&'));
                !makes_no_object || self.is_explicitly_instantiated(at)
            }
            Form::Function => !tokens.is_member_access(at) && self.is_function_used(at),
            Form::Method(_) => {
                let may_be_call = tokens.is_called(at) || tokens.is_punct(at + 1, b'<');
                (may_be_call || tokens.kind_before(at) == Kind::Scope) && self.is_function_used(at)
            }
        };
        self.source
            .occurrences(&helper.name, 0..usize::MAX)
            .filter(is_use)
            .chain(instantiations)
            .chain(pastes)
    }

    /// Whether the `##` at a token may build a name, as `run_##kind` may build `run_fast`.
    fn may_build(&self, paste: usize, name: &[u8]) -> bool {
        let (before, after) = (self.tokens.word_before(paste), self.tokens.word(paste + 1));
        let is_parameter = |word: &[u8]| {
            let parameters = self.source.macro_of(paste).and_then(|found| found.parameters);
            parameters.is_some_and(|list| self.tokens.words(list).any(|parameter| parameter == word))
        };
        let is_fixed = |word: &[u8]| !word.is_empty() && word.len() < name.len() && !is_parameter(word);
        (name.starts_with(before) && is_fixed(before)) || (name.ends_with(after) && is_fixed(after))
    }

    fn is_in_prototype(&self, at: usize) -> bool {
        let declaration = || self.syntax.declaration_at(at).map(|found| found.owner().unwrap_or(found));
        self.syntax.function_at(at).is_none()
            && self.syntax.quietly(declaration).is_some_and(|found| {
                // `Entry entry(name);` looks like one, and makes an object.
                let is_parameter = |one: &Declaration<'a>| {
                    let written = one.tokens();
                    written.len() > 1 || written.start == at || is_keyword(self.tokens.word(written.start))
                };
                let parameters = found.declarators().first().and_then(|first| first.parameters());
                let is_function = parameters.is_some_and(|all| all.iter().all(is_parameter));
                is_function && found.body().is_none()
            })
    }

    fn is_function_used(&self, at: usize) -> bool {
        let syntax = self.syntax;
        syntax.quietly(|| {
            if syntax.function_at(at).is_none() && !self.tokens.in_directive(at) {
                let is_declared = syntax.declarator_at(at).is_some()
                    || self.tokens.word(syntax.statement_start(at)) == b"using";
                if is_declared {
                    return self.is_explicitly_instantiated(at);
                }
            }
            let is_local = || self.binding_of(at).is_some_and(|found| matches!(found.place, Place::Local(_)));
            (self.tokens.is_member_access(at) || !is_local())
                && syntax.expression_at(at).is_none_or(|found| found.is_evaluated())
        })
    }

    fn instantiations_of(&self, class: &Name) -> Rc<[usize]> {
        let find = || {
            self.source
                .occurrences(class, 0..usize::MAX)
                .filter(|&at| self.is_explicitly_instantiated(at))
                .collect()
        };
        self.instantiations.borrow_mut().entry(class.clone()).or_insert_with(find).clone()
    }

    /// `template void f<int>();` or `template class Box<int>;`
    fn is_explicitly_instantiated(&self, name: usize) -> bool {
        let start = self.syntax.statement_start(name);
        self.tokens.word(start) == b"template"
            && !self.tokens.is_punct(start + 1, b'<')
            && !matches!(self.tokens.kind(back(start, 1)), Kind::Scope | Kind::Arrow | Kind::Punct(b'.'))
    }

    /// How many functions or macros the file defines under a helper's name, in code that may be compiled.
    pub fn definitions_of_helper(&self, helper: &Helper, is_live: impl Fn(usize) -> bool) -> usize {
        let defines = |&at: &usize| match helper.form {
            Form::Class => false,
            Form::Macro => self.tokens.word_before(at) == b"define",
            _ => self.syntax.quietly(|| {
                self.syntax.function_at(at).is_none()
                    && self.syntax.declarator_at(at).is_some_and(|found| found.declaration.body().is_some())
            }),
        };
        let names = self.source.occurrences(&helper.name, 0..usize::MAX);
        names.filter(|&at| is_live(at)).take(MAX_USES).filter(defines).count()
    }
}
