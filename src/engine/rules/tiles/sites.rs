//! The statements that are an `mma` or an `ldmatrix`: the `asm` itself, or a call of what wraps it.

use std::collections::BTreeMap;

use super::elements::Element;
use crate::engine::lex::Kind;
use crate::engine::ptx::{Registers, matrix_registers};
use crate::engine::rules::Context;
use crate::engine::semantic::wrappers::{Form, Wrapper};
use crate::engine::source::Mark;
use crate::engine::syntax::{ExprKind, Stmt, StmtKind};

pub struct Site<'a> {
    /// The `asm`, or the wrapper's name.
    pub token: usize,
    pub statement: Stmt<'a>,
    /// `None` for an `asm`.
    pub form: Option<Form>,
    pub registers: Registers<Option<Element<'a>>>,
}

impl Site<'_> {
    pub fn is_product(&self) -> bool {
        matches!(self.registers, Registers::Product { .. })
    }
}

/// In order. The second list has the calls of wrappers of `mma` that can't be read.
pub fn find<'a>(cx: &Context<'a>, wrapped: &[usize]) -> (Vec<Site<'a>>, Vec<usize>) {
    let keywords = cx.source.marked(Mark::Asm).filter(|at| wrapped.binary_search(at).is_err());
    let mut sites: Vec<_> = keywords.filter_map(|keyword| inline(cx, keyword)).collect();
    let mut overloads = BTreeMap::<_, Vec<_>>::new();
    cx.file
        .matrix_wrappers()
        .into_iter()
        .for_each(|wrapper| overloads.entry(&wrapper.name).or_default().push(wrapper));
    let mut unread = Vec::new();
    for (name, all) in overloads {
        let is_call = |&at: &usize| {
            (cx.tokens.is_called(at) || cx.tokens.is_punct(at + 1, b'<'))
                && !cx.tokens.is_member_access(at)
                && cx
                    .source
                    .macro_of(at)
                    .map_or_else(|| cx.syntax.function_at(at).is_some(), |found| found.name != at)
        };
        let multiplies = all.iter().any(|wrapper| matches!(wrapper.registers, Registers::Product { .. }));
        for at in cx.source.occurrences(name, 0..usize::MAX).filter(is_call) {
            match call(cx, at, &all) {
                Some(site) => sites.push(site),
                None => unread.extend(multiplies.then_some(at)),
            }
        }
    }
    sites.sort_by_key(|site| site.token);
    unread.sort_unstable();
    (sites, unread)
}

fn inline<'a>(cx: &Context<'a>, keyword: usize) -> Option<Site<'a>> {
    let (registers, _) = matrix_registers(cx.tokens, keyword)?;
    let statement = own_statement(cx, keyword).filter(|statement| statement.tokens().start == keyword)?;
    let registers = registers.map(|operand| Element::read(cx, operand.clone(), None));
    Some(Site { token: keyword, statement, form: None, registers })
}

fn call<'a>(cx: &Context<'a>, name: usize, overloads: &[&Wrapper]) -> Option<Site<'a>> {
    let (call, statement) = (cx.syntax.call_of(name)?, own_statement(cx, name)?);
    let arguments = call.arguments();
    let mut fitting = overloads.iter().filter(|wrapper| wrapper.parameters == arguments.len());
    let wrapper = fitting.next().filter(|first| fitting.all(|other| other == *first))?;
    let is_whole = matches!(statement.kind(), StmtKind::Expression(value) if value == call);
    let is_hidden = cx.semantics.variable(name).is_some_and(|found| found.parameters().is_none());
    let registers = wrapper.registers.map(|passed| {
        let argument = arguments[passed.parameter];
        // A macro's subscript may bind to the last part of such an argument.
        let is_loose = matches!(argument.kind(), ExprKind::Unary { .. } | ExprKind::Binary { .. });
        Element::read(cx, argument.tokens(), passed.element)
            .filter(|_| wrapper.form != Form::Macro || !is_loose)
    });
    (is_whole && !is_hidden).then_some(Site { token: name, statement, form: Some(wrapper.form), registers })
}

/// The statement around a token, where text can be added: not in a macro's definition, or in what may be its arguments.
fn own_statement<'a>(cx: &Context<'a>, token: usize) -> Option<Stmt<'a>> {
    let tokens = cx.tokens;
    let mut around = std::iter::successors(tokens.enclosing(token), |&open| tokens.enclosing(open));
    let is_plain = !tokens.in_directive(token)
        && cx.is_cuda_code(token)
        && cx.reach(token).is_in_device_pass
        && !cx.source.controls.is_off(tokens.range(token).start)
        && around.all(|open| tokens.kind(open) == Kind::Open(b'{'));
    cx.syntax.statement_at(token).filter(|found| is_plain && tokens.is_punct(found.tokens().end - 1, b';'))
}
