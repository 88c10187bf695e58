//! The macros and inline functions that only hand their parameters to an `mma` or an `ldmatrix`.
//!
//! ```cpp
//! __device__ inline void load(unsigned (&r)[2], unsigned row) {
//!   asm("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(r[0]), "=r"(r[1]) : "r"(row));
//! }
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::index::{Fact, Name};
use crate::engine::lex::{Kind, Tokens};
use crate::engine::preprocess::Macro;
use crate::engine::ptx::{Registers, matrix_registers};
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::{Declaration, Function, ScopeKind, Syntax, is_name};

/// A longer function does more than wrap an instruction.
const MAX_TOKENS: usize = 1024;
/// Macros in a function's header are followed through so many words.
const MAX_QUALIFIERS: usize = 64;
/// A name that stands more often in its own file is not looked at.
const MAX_MENTIONS: usize = 4096;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Wrapper {
    pub name: Name,
    pub form: Form,
    pub parameters: usize,
    pub registers: Registers<Passed>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Macro,
    Function,
    Template,
}

/// A parameter, or an element of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Passed {
    pub parameter: usize,
    pub element: Option<i64>,
}

/// A wrapper in its own file.
pub struct Definition {
    pub wrapper: Wrapper,
    pub name: usize,
    /// Its `asm` statements, which are alternatives.
    pub keywords: Vec<usize>,
    /// The words before a function's name, which may be macros.
    qualifiers: Vec<Name>,
}

/// An instruction, and the tokens of its statement.
type Instruction = (Registers<Range<usize>>, Range<usize>);

#[derive(Default)]
pub(super) struct Wrappers {
    /// All under one key.
    pub found: Vec<Fact<Wrapper>>,
    /// The qualifiers of each of those.
    qualifiers: Vec<Vec<Name>>,
    /// The device functions and macros that are none, and the names that are used without being called.
    pub others: Vec<Fact<()>>,
    /// The words in macros that may name a variable of the code around them.
    pub free_words: Vec<Fact<()>>,
    pub has_instructions: bool,
}

impl Wrappers {
    pub fn new<'a>(source: &'a Source, syntax: &'a Syntax<'a>) -> Self {
        let (tokens, mut all) = (source.tokens(), Self::default());
        all.has_instructions = source.marked(Mark::Asm).any(|at| matrix_registers(tokens, at).is_some());
        let own = if all.has_instructions { definitions(source, syntax) } else { Vec::new() };
        let mut add_other = |name: usize| {
            if own.binary_search_by_key(&name, |found| found.name).is_err() {
                all.others.push(Fact::at(source, name, ()));
            }
        };
        let qualifiers = source.marked(Mark::DeviceQualifier).filter(|&at| !tokens.in_directive(at));
        qualifiers.filter_map(|at| syntax.function_name_after(at)).for_each(|(name, _)| add_other(name));
        if source.marked(Mark::DeviceQualifier).chain(source.marked(Mark::BuiltIn)).next().is_some() {
            let mut seen = FxHashSet::default();
            (1..tokens.len())
                .filter(|&at| is_passed_whole(tokens, syntax, at) && seen.insert(tokens.word(at)))
                .for_each(&mut add_other);
        }
        for found in source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive)) {
            if source.conditions.reach(found.name).is_in_device_pass {
                add_other(found.name);
            }
            let is_free = |&at: &usize| {
                is_name(tokens.word(at))
                    && !tokens.is_called(at)
                    && !tokens.is_member_access(at)
                    && found.parameter(tokens, tokens.word(at)).is_none()
            };
            all.free_words.extend(found.body.clone().filter(is_free).map(|at| Fact::at(source, at, ())));
        }
        let parts =
            |found: Definition| (Fact::named(source, found.name, b"", found.wrapper), found.qualifiers);
        (all.found, all.qualifiers) = own.into_iter().map(parts).unzip();
        all
    }

    /// Drops those whose name `is_taken`, and the functions that another unit may call. `macro_words` gives a macro's words.
    pub fn keep_safe<'m>(
        &mut self,
        is_taken: impl Fn(&[u8]) -> bool,
        macro_words: impl Fn(&[u8]) -> Vec<&'m Name>,
    ) {
        let mut qualifiers = self.qualifiers.iter();
        self.found.retain(|Fact { value: wrapper, .. }| {
            let mut words: Vec<&Name> = qualifiers.next().into_iter().flatten().collect();
            let mut is_local = wrapper.form != Form::Function;
            for _ in 0..MAX_QUALIFIERS {
                let Some(word) = words.pop() else { return is_local && !is_taken(&wrapper.name) };
                match &**word {
                    b"static" | b"inline" | b"__inline__" | b"__forceinline__" => is_local = true,
                    b"void" | b"__device__" | b"__host__" | b"__attribute__" => {}
                    _ if macro_words(word).is_empty() => return false,
                    _ => words.extend(macro_words(word)),
                }
            }
            false
        });
    }
}

/// Whether a name may be that of a function which is passed, or whose address is taken.
fn is_passed_whole(tokens: Tokens<'_>, syntax: &Syntax<'_>, at: usize) -> bool {
    let may_start = matches!(
        tokens.kind_before(at),
        Kind::Open(b'(' | b'{') | Kind::Punct(b',' | b'&' | b'=' | b'<') | Kind::Scope
    );
    may_start && tokens.kind(at) == Kind::Word && {
        let next = syntax.closing_angle(at + 1).unwrap_or(at) + 1;
        matches!(tokens.kind(next), Kind::Close(b')' | b'}') | Kind::Punct(b',' | b';' | b'>'))
    }
}

/// The file's wrappers, in order. One whose name the file uses in any way but to call it is left out.
pub fn definitions<'a>(source: &'a Source, syntax: &'a Syntax<'a>) -> Vec<Definition> {
    let tokens = source.tokens();
    let mut holders = BTreeMap::<usize, Vec<Instruction>>::new();
    for keyword in source.marked(Mark::Asm).filter(|&at| source.conditions.reach(at).is_in_device_pass) {
        let Some((registers, close)) = matrix_registers(tokens, keyword) else { continue };
        let function = || syntax.function_at(keyword).map(|function| function.body().start);
        if let Some(holder) = source.macro_of(keyword).map(|found| found.name).or_else(function) {
            holders.entry(holder).or_default().push((registers, keyword..close + 1));
        }
    }
    let define = |instructions: Vec<Instruction>| {
        let keywords: Vec<_> = instructions.iter().map(|(_, statement)| statement.start).collect();
        let (name, wrapper, qualifiers) = match source.macro_of(keywords[0]) {
            Some(found) => (found.name, of_macro(tokens, &found, &instructions)?, Vec::new()),
            None => of_function(source, syntax, syntax.function_at(keywords[0])?, &instructions)?,
        };
        Some(Definition { wrapper, name, keywords, qualifiers })
    };
    let mut found: Vec<_> = syntax.quietly(|| holders.into_values().filter_map(define).collect());
    found.sort_by_key(|definition| definition.name);
    let names: Vec<_> = found.iter().map(|definition| definition.name).collect();
    let is_harmless = |at: usize| {
        let is_call = tokens.is_called(at) || tokens.is_punct(at + 1, b'<');
        let is_in_code = source.macro_of(at).is_some() || syntax.function_at(at).is_some();
        names.binary_search(&at).is_ok() || (is_call && is_in_code)
    };
    let mut known = BTreeMap::new();
    found.retain(|Definition { name, wrapper, .. }| {
        let mut mentions = source.occurrences(tokens.word(*name), 0..usize::MAX).enumerate();
        let is_only_called = || mentions.all(|(count, at)| count < MAX_MENTIONS && is_harmless(at));
        wrapper.form == Form::Macro || *known.entry(tokens.word(*name)).or_insert_with(is_only_called)
    });
    found
}

fn of_macro(tokens: Tokens<'_>, found: &Macro, instructions: &[Instruction]) -> Option<Wrapper> {
    let ([(_, statement)], Some(list)) = (instructions, found.parameters.clone()) else { return None };
    let is_around = |at: usize| statement.contains(&at) || matches!(tokens.word(at), b"" | b"do" | b"while");
    if !found.body.clone().all(is_around) || list.clone().any(|at| tokens.is_punct(at, b'.')) {
        return None;
    }
    let parameters: Vec<_> = tokens.words(list).collect();
    let registers = passed(tokens, &parameters, found.body.clone(), instructions)?;
    Some(Wrapper {
        name: tokens.word(found.name).into(),
        form: Form::Macro,
        parameters: parameters.len(),
        registers,
    })
}

/// Only what can take one more parameter and be a template.
fn of_function<'a>(
    source: &Source,
    syntax: &'a Syntax<'a>,
    function: Function<'a>,
    instructions: &[Instruction],
) -> Option<(usize, Wrapper, Vec<Name>)> {
    let (tokens, start) = (source.tokens(), function.tokens().start);
    let (name, header) = (function.declarator()?.name()?, start..function.body().start);
    let template = syntax.template_at(start).filter(|_| tokens.word(start) == b"template");
    let is_odd = |at: usize| {
        tokens.in_directive(at)
            || source.controls.is_off(tokens.range(at).start)
            || tokens.is_punct(at, b'.')
            || (at > name && tokens.is_punct(at, b'='))
    };
    // A call must run its instruction once, in each warp that makes the call.
    let may_branch = |at: usize| match tokens.word(at) {
        b"if" => !tokens.in_directive(at) && tokens.word(at + 1) != b"constexpr",
        word => matches!(word, b"for" | b"while" | b"switch" | b"return" | b"goto"),
    };
    let is_plain = function.tokens().len() <= MAX_TOKENS
        && tokens.is_called(name)
        && function.qualifier().is_none()
        && syntax.scopes(start).all(|scope| scope.kind == ScopeKind::Namespace)
        && template.as_ref().is_none_or(|found| !found.head.is_empty())
        && !header.clone().any(is_odd)
        && !function.body().any(may_branch);
    if !is_plain {
        return None;
    }
    let declared = function.parameters();
    let declarator = |parameter: &Declaration<'a>| parameter.declarators().first().copied();
    let name_of = |parameter| {
        declarator(parameter).and_then(|found| found.name()).map_or(&[][..], |at| tokens.word(at))
    };
    let parameters: Vec<_> = declared.iter().map(name_of).collect();
    let is_compiled = |&at: &usize| source.conditions.reach(at).is_in_device_pass;
    let registers = passed(tokens, &parameters, function.body().filter(is_compiled), instructions)?;
    let reaches_caller = |passed: &Passed| {
        passed.element.is_some()
            || declarator(&declared[passed.parameter]).is_some_and(|found| found.is_reference())
    };
    let specifiers = tokens.outermost(template.as_ref().map_or(start, |found| found.declaration.start)..name);
    let qualifiers =
        specifiers.map(|at| tokens.word(at)).filter(|word| !word.is_empty()).map(Name::from).collect();
    let form = if template.is_some() { Form::Template } else { Form::Function };
    (registers.written().iter().all(reaches_caller)).then(|| {
        (
            name,
            Wrapper { name: tokens.word(name).into(), form, parameters: parameters.len(), registers },
            qualifiers,
        )
    })
}

/// What each register is, if the instructions agree and nothing else in the body names those parameters.
fn passed(
    tokens: Tokens<'_>,
    parameters: &[&[u8]],
    mut body: impl Iterator<Item = usize>,
    instructions: &[Instruction],
) -> Option<Registers<Passed>> {
    let read = |expression: &Range<usize>| {
        let is_parenthesis = |&at: &usize| matches!(tokens.kind(at), Kind::Open(b'(') | Kind::Close(b')'));
        let parts: Vec<_> = expression.clone().filter(|at| !is_parenthesis(at)).take(5).collect();
        let element = match parts[1.min(parts.len())..] {
            [] => None,
            [open, index, _] if tokens.kind(open) == Kind::Open(b'[') => Some(tokens.integer(index)?),
            _ => return None,
        };
        let name = Some(tokens.word(*parts.first()?)).filter(|word| !word.is_empty())?;
        Some(Passed { parameter: parameters.iter().position(|&parameter| parameter == name)?, element })
    };
    let mut each = instructions.iter().map(|(registers, _)| registers.map(read));
    let first =
        each.next().filter(|first| first.all().all(Option::is_some) && each.all(|other| other == *first))?;
    let registers = first.map(|passed| passed.unwrap_or(Passed { parameter: 0, element: None }));
    let is_register =
        |at: usize| registers.all().any(|passed| parameters[passed.parameter] == tokens.word(at));
    let is_operand =
        |at: usize| instructions.iter().any(|(found, _)| found.all().any(|operand| operand.contains(&at)));
    body.all(|at| !is_register(at) || is_operand(at)).then_some(registers)
}
