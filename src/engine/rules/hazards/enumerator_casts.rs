//! Numbers that are cast to, or compared with, enumerations that HIP numbers differently.
//!
//! ```cpp
//! auto operation = (cublasOperation_t)transposed;   // warning: HIPBLAS_OP_N is 111
//! if (status == 35) explain();                      // warning
//! ```

use rustc_hash::FxHashSet;

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::syntax::{Declarator, Expr, ExprKind, Place, StmtKind};

/// An enumeration whose values differ, and an example of that.
#[derive(Clone, Copy)]
struct Renumbered<'a> {
    name: &'a [u8],
    example: &'a str,
}

impl Renumbered<'_> {
    /// A status that passed through an integer was HIP's to begin with, and success is 0 everywhere.
    fn is_status(self) -> bool {
        ["Error", "Status", "Result", "result"]
            .iter()
            .any(|word| memchr::memmem::find(self.name, word.as_bytes()).is_some())
    }
}

pub fn apply(cx: &mut Context<'_>) {
    let (mut idle, mut members) = (FxHashSet::default(), FxHashSet::default());
    for (at, enumeration) in mentions(cx) {
        let mut places = Vec::new();
        if cx.syntax.may_convert(at)
            && converted(cx, at).is_some_and(|operand| is_number(cx, operand, enumeration))
        {
            places.push(at);
        }
        for variable in variables_of(cx, at, enumeration, &mut idle) {
            let is_given_number = variable.value().is_some_and(|value| is_literal(cx, value, enumeration));
            places.extend(variable.name().filter(|_| is_given_number));
            // The uses of a member are found by its name, so once for all classes.
            let member = variable.name().filter(|&name| {
                cx.syntax.binding(name).is_some_and(|found| matches!(found.place, Place::Member(_)))
            });
            if member.is_some_and(|name| !members.insert(cx.tokens.word(name))) {
                continue;
            }
            let uses = cx
                .semantics
                .uses(variable)
                .filter(|&used| cx.syntax.may_meet_number(used) && cx.is_cuda_code(used));
            places.extend(uses.flat_map(|used| numbers_met(cx, used, enumeration)));
        }
        for place in places.into_iter().filter(|&place| cx.is_cuda_code(place)).collect::<Vec<_>>() {
            let name = String::from_utf8_lossy(enumeration.name);
            let message = format!("a number stands for a `{name}`, whose values differ in HIP");
            let advice = format!("{}; choose the enumerator by name", enumeration.example);
            cx.report(Code::EnumeratorValue, place, &name, message, &advice);
        }
    }
}

/// The tokens that name such an enumeration, by its own name or by one of the project's.
fn mentions<'a>(cx: &Context<'a>) -> Vec<(usize, Renumbered<'a>)> {
    let tokens = cx.tokens;
    let renumbered = |name: &'a [u8]| {
        let example = cx.mappings.entry(cx.mappings.find(name)?, "")?.renumbered?;
        Some(Renumbered { name, example })
    };
    let sites = cx.source.sites.iter().filter(|site| cx.is_cuda_code(site.token));
    let own_names = sites.filter_map(|&site| {
        Some((
            site.token,
            Renumbered { name: tokens.word(site.token), example: cx.semantics.name(site)?.renumbered? },
        ))
    });
    let mut found: Vec<_> = own_names.collect();
    let local_aliases =
        found.iter().filter(|&&(at, _)| cx.syntax.may_be_alias(at) && cx.syntax.function_at(at).is_some());
    let local_aliases = local_aliases.flat_map(|&(at, enumeration)| {
        let declarators = cx.syntax.declaration_at(at).map(|alias| alias.declarators()).unwrap_or_default();
        declarators
            .into_iter()
            .flat_map(|alias| cx.semantics.uses(alias))
            .map(move |used| (used, enumeration))
    });
    let aliases =
        cx.file.type_aliases().into_iter().filter_map(|(alias, target)| Some((alias, renumbered(target)?)));
    let uses = aliases.flat_map(|(alias, enumeration)| {
        cx.source.occurrences(alias, 0..usize::MAX).map(move |at| (at, enumeration))
    });
    let through_aliases: Vec<_> = local_aliases.chain(uses).collect();
    found.extend(through_aliases);
    found
}

/// What `(Type)x`, `static_cast<Type>(x)`, `Type(x)` or `Type{x}` converts.
fn converted<'a>(cx: &Context<'a>, name: usize) -> Option<Expr<'a>> {
    // Outside a function this is nearly always a parameter, whose header needn't be parsed.
    let is_parameter =
        cx.tokens.kind(name + 1) == Kind::Close(b')') && cx.tokens.is_punct(name.wrapping_sub(1), b',');
    let expression = (!is_parameter).then(|| cx.syntax.expression_at(name))??;
    let only_argument =
        |call: Expr<'a>| Some(call.arguments()).filter(|all| all.len() == 1).map(|all| all[0]);
    match expression.kind() {
        ExprKind::Cast { to, operand } => {
            (to.name() == Some(name) && to.indirections() == 0).then_some(operand)
        }
        ExprKind::List { of: Some(to) } if to.name() == Some(name) => only_argument(expression),
        ExprKind::Name(_) => only_argument(cx.syntax.call_of(name)?),
        _ => None,
    }
}

fn is_literal<'a>(cx: &Context<'a>, value: Expr<'a>, enumeration: Renumbered<'a>) -> bool {
    // A cast to the enumeration has a warning of its own.
    let is_cast =
        value.without_parentheses() != value.bare() && cx.type_of(value).is_some_and(|to| !to.is_number());
    !is_cast && cx.semantics.constant(value).is_some_and(|number| number != 0 || !enumeration.is_status())
}

fn is_number<'a>(cx: &Context<'a>, operand: Expr<'a>, enumeration: Renumbered<'a>) -> bool {
    let names_enumerator =
        || cx.source.sites_within(operand.tokens()).iter().any(|&site| cx.semantics.name(site).is_some());
    let is_that_type = || cx.type_of(operand.bare()).is_some_and(|found| found.name == enumeration.name);
    is_literal(cx, operand, enumeration) || !(enumeration.is_status() || names_enumerator() || is_that_type())
}

/// The variables and parameters of the declaration whose type is at a token. `idle` has the names that are known
/// to meet no number, each with the end of its function.
fn variables_of<'a>(
    cx: &Context<'a>,
    at: usize,
    enumeration: Renumbered<'a>,
    idle: &mut FxHashSet<(&'a [u8], usize)>,
) -> Vec<Declarator<'a>> {
    let Some(name) = cx.syntax.first_declared_after(at).filter(|&name| !cx.tokens.is_called(name)) else {
        return Vec::new();
    };
    // Statuses are everywhere, so their declarations are parsed only where the name may meet a number.
    let function = cx.syntax.function_at(at).or_else(|| cx.syntax.function_with_parameter(at));
    let (word, extent) =
        (cx.tokens.word(name), function.map_or(0..usize::MAX, |function| name..function.tokens().end));
    let meets_number = |used: usize| cx.syntax.may_meet_number(used) && cx.syntax.has_number_in_operand(used);
    if enumeration.is_status()
        && (idle.contains(&(word, extent.end))
            || !cx.source.occurrences(word, extent.clone()).any(meets_number))
    {
        idle.insert((word, extent.end));
        return Vec::new();
    }
    let declaration = cx.syntax.declaration_at(at).filter(|found| !found.is_alias());
    let declaration =
        declaration.filter(|found| found.type_name().and_then(|written| written.name()) == Some(at));
    let declarators = declaration.map(|found| found.declarators()).unwrap_or_default().into_iter();
    declarators.filter(|found| found.indirections() == 0 && found.parameters().is_none()).collect()
}

/// The places where a variable's use is compared with a number, is given one, or is switched over numbers.
fn numbers_met<'a>(cx: &Context<'a>, used: usize, enumeration: Renumbered<'a>) -> Option<usize> {
    let variable = cx.syntax.expression_at(used)?.with_casts();
    let other = match variable.parent().map(Expr::kind) {
        Some(ExprKind::Binary { left, operator: b"==" | b"!=", right }) => {
            if left == variable {
                right
            } else {
                left
            }
        }
        Some(ExprKind::Assignment { target, operator: b"=", value }) if target == variable => value,
        Some(_) => return None,
        None => {
            let switch =
                variable.statement().filter(|around| matches!(around.kind(), StmtKind::Switch { .. }))?;
            let mut labels = cx.source.marked_within(crate::engine::source::Mark::Case, switch.tokens());
            return labels.find(|&label| {
                let is_own = cx.tokens.enclosing(label).is_some_and(|open| cx.tokens.skip(open) == switch.tokens().end);
                is_own && matches!(cx.syntax.statement_at(label).map(|label| label.kind()), Some(StmtKind::Case { value: Some(value) }) if is_literal(cx, value, enumeration))
            });
        }
    };
    is_literal(cx, other, enumeration).then_some(used)
}
