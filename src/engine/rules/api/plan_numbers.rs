//! A cuFFT plan that is used as a number. `cufftHandle` is an `int`, and hipFFT's handle is a pointer.
//!
//! ```cpp
//! cufftHandle plan = -1;          // warning
//! int plan; cufftCreate(&plan);   // warning
//! cufftHandle plan = 0;           // none: that is a null pointer too
//! ```

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::syntax::{Expr, ExprKind, Place};

const HANDLE: &[u8] = b"cufftHandle";
/// Each class whose plan has the same name takes a search of the whole file.
const MAX_CLASSES: usize = 16;

pub fn apply(cx: &mut Context<'_>) {
    let (mut places, mut members) = (BTreeSet::new(), BTreeMap::new());
    for at in cx.source.sites.iter().map(|site| site.token) {
        let word = cx.tokens.word(at);
        if word == HANDLE {
            places.extend(
                cx.syntax.quietly(|| numbers_beside_plans(cx, at, &mut members)).into_iter().flatten(),
            );
        } else if word.starts_with(b"cufft") && cx.tokens.is_called(at) && takes_plan_first(word) {
            places.extend(cx.syntax.quietly(|| number_as_plan(cx, at)));
        }
    }
    for at in places.into_iter().filter(|&at| cx.is_cuda_code(at)).collect::<Vec<_>>() {
        let message = "this takes a cuFFT plan for a number, and hipFFT's plans are pointers".to_owned();
        let advice = "hold a plan in a `cufftHandle`, and mark a missing one with 0";
        cx.report(Code::UnsupportedName, at, "cufftHandle", message, advice);
    }
}

fn takes_plan_first(function: &[u8]) -> bool {
    let starts = ["cufftCreate", "cufftDestroy", "cufftExec", "cufftMakePlan", "cufftPlan", "cufftSet"];
    starts.iter().any(|start| function.starts_with(start.as_bytes()))
}

/// The first argument of a call, if that is an integer or its address.
fn number_as_plan(cx: &Context<'_>, callee: usize) -> Option<usize> {
    let plan = *cx.syntax.call_of(callee)?.arguments().first()?;
    let value = match plan.without_parentheses().kind() {
        ExprKind::Unary { operator: b"&", operand } => operand,
        _ => plan,
    };
    cx.type_of(value)?.is_integer().then_some(plan.tokens().start)
}

/// Where the plans that are declared with the type at a token are given a number, or are compared with one.
/// `members` counts the classes that have a plan of each name.
fn numbers_beside_plans<'a>(
    cx: &Context<'a>,
    type_name: usize,
    members: &mut BTreeMap<&'a [u8], usize>,
) -> Option<Vec<usize>> {
    cx.syntax.first_declared_after(type_name)?;
    let declaration = cx.syntax.declaration_at(type_name).filter(|found| !found.is_alias())?;
    declaration.type_name().filter(|written| written.name() == Some(type_name))?;
    // Only a literal 0 converts to a pointer.
    let is_number = |value: Expr<'a>| cx.semantics.constant(value).is_some_and(|number| number != 0);
    let meets_number = |&used: &usize| {
        let plan = cx.syntax.expression_at(used).map(Expr::with_parentheses);
        let is_plan = |&plan: &Expr<'a>| cx.type_of(plan).is_some_and(|found| found.name == HANDLE);
        plan.filter(is_plan).and_then(Expr::parent).is_some_and(|user| match user.kind() {
            ExprKind::Assignment { value, .. } => is_number(value),
            ExprKind::Binary { operator: b"==" | b"!=", left, right } => is_number(left) || is_number(right),
            ExprKind::Binary { operator, left, right } => {
                matches!(operator, b"<" | b"<=" | b">" | b">=")
                    && [left, right].into_iter().any(|side| cx.semantics.constant(side).is_some())
            }
            _ => false,
        })
    };
    let mut places = Vec::new();
    for plan in declaration.declarators().into_iter().filter(|one| one.indirections() == 0) {
        places.extend(plan.value().filter(|&value| is_number(value)).and(plan.name()));
        let is_member = !declaration.is_parameter() && matches!(cx.syntax.place(type_name), Place::Member(_));
        let classes = members.entry(cx.tokens.word(plan.name()?)).or_default();
        *classes += usize::from(is_member);
        if is_member && *classes > MAX_CLASSES {
            continue;
        }
        let uses = cx.semantics.uses(plan).filter(|&used| cx.syntax.may_meet_number(used));
        places.extend(uses.filter(meets_number));
    }
    Some(places)
}
