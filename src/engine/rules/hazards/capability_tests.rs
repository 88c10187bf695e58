//! Tests of the compute capability. One that some AMD GPU answers unlike `--cuda-arch` gets a warning, the rest a note.
//!
//! ```cpp
//! if (properties.major >= 9) use_clusters();   // warning: gfx90a passes too
//! if (properties.major < 6) exit(1);           // note: every AMD GPU answers as an Ampere does
//! ```

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::{Declarator, Expr, ExprKind, Stmt, StmtKind};

/// What gfx90a, gfx942, gfx950, gfx1030, gfx1100 and gfx1200 report.
const AMD_CAPABILITIES: [(i64, i64); 6] = [(9, 0), (9, 4), (9, 5), (10, 3), (11, 0), (12, 0)];

/// How many statements around a read, or tokens before it, are looked at.
const MAX_STEPS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Number {
    Major,
    Minor,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Differs,
    Computed,
    /// The number goes where it can't be followed.
    Leaves,
    /// Every AMD GPU gives the answer of the assumed architecture, or the limit is a variable.
    Minimum,
}

/// The expressions that read either number, by their last tokens.
type Reads<'a> = FxHashMap<usize, (Expr<'a>, Number)>;

pub fn apply<'a>(cx: &mut Context<'a>) {
    let reads = find_reads(cx);
    let judged = |(&at, &(read, number)): (&usize, &(Expr<'a>, Number))| {
        let verdict = judge(cx, &reads, read, number).filter(|_| !is_for_other_gpus(cx, &reads, read))?;
        Some((read.statement().map_or(at, |statement| statement.tokens().start), number, verdict, at))
    };
    let mut verdicts: Vec<_> = reads.iter().filter_map(judged).collect();
    // `major > 8 || major == 8 && minor >= 6` is one test.
    verdicts.sort_unstable();
    verdicts.dedup_by_key(|&mut (statement, ..)| statement);
    for (_, _, verdict, at) in verdicts {
        let (code, message) = match verdict {
            Verdict::Differs => {
                (Code::CapabilityTest, "this test of the compute capability gets AMD's gfx number")
            }
            Verdict::Computed => {
                (Code::CapabilityTest, "a compute capability is computed from AMD's gfx number")
            }
            Verdict::Leaves => {
                (Code::CapabilityTest, "AMD's gfx number is handed on as a compute capability")
            }
            Verdict::Minimum => (Code::PortingNote, "every AMD GPU counts as a recent one in this test"),
        };
        let advice = "gfx90a reports 9.0 and gfx1100 reports 11.0; ask for the feature itself";
        cx.report(code, at, "major", message.into(), advice);
    }
}

fn find_reads<'a>(cx: &Context<'a>) -> Reads<'a> {
    let tokens = cx.tokens;
    // Most reads are only printed, which needs no parsing to tell.
    let is_only_printed = |at: usize| {
        tokens.is_punct(back(at, 3), b',')
            && matches!(tokens.kind(at + 1), Kind::Punct(b',') | Kind::Close(b')'))
            && follows_format(cx, at)
    };
    let members = cx
        .source
        .marked(Mark::Major)
        .filter(|&at| tokens.is_member_access(at) && !is_only_printed(at) && cx.is_cuda_code(at));
    // An object of unknown type counts, unless it is more likely one of the project's own with such a member.
    let names_properties = cx.source.marked(Mark::Major).next().is_some()
        && cx.source.sites.iter().any(|site| tokens.word(site.token) == b"cudaDeviceProp");
    let read = |at: usize| {
        let member = cx.syntax.expression_at(at)?;
        let is_property = cx
            .semantics
            .is_device_property(member)
            .unwrap_or_else(|| names_properties || !cx.file.has_own_member(tokens.word(at)));
        is_property.then_some((
            at,
            (member, if tokens.word(at) == b"major" { Number::Major } else { Number::Minor }),
        ))
    };
    let mut reads: Reads<'a> = members.filter_map(read).collect();
    let copies = reads.values().filter_map(|&(read, number)| Some((receiver(cx, read)?, number)));
    let mut waiting: Vec<_> =
        copies.chain(cx.source.sites.iter().flat_map(|site| queried(cx, site.token))).collect();
    waiting.sort_by_key(|(variable, number)| (variable.tokens().start, Reverse(*number)));
    let mut followed = FxHashSet::default();
    while let Some((variable, number)) = waiting.pop() {
        let is_new = followed.insert(variable.tokens().start);
        for at in is_new
            .then(|| cx.semantics.uses(variable))
            .into_iter()
            .flatten()
            .filter(|&at| cx.is_cuda_code(at))
        {
            let Some(read) = cx.syntax.expression_at(at) else { continue };
            reads.insert(at, (read, number));
            waiting.extend(receiver(cx, read).map(|copy| (copy, number)));
        }
    }
    reads
}

/// The variable in `variable = properties.major`, or the parameter in `function(properties.major)`.
fn receiver<'a>(cx: &Context<'a>, read: Expr<'a>) -> Option<Declarator<'a>> {
    let value = read.with_casts();
    match value.parent().map(Expr::kind) {
        Some(ExprKind::Assignment { target, operator: b"=", .. }) if target != value => declared(cx, target),
        Some(ExprKind::Call { .. }) => {
            let (call, position) = value.as_argument()?;
            let parameters =
                cx.syntax.quietly(|| Some(cx.semantics.definition(call.callee_name()?)?.parameters()))?;
            parameters.get(position)?.declarators().first().copied()
        }
        _ => value.initializes(),
    }
}

fn declared<'a>(cx: &Context<'a>, target: Expr<'a>) -> Option<Declarator<'a>> {
    match target.bare().kind() {
        ExprKind::Name(name) => cx.semantics.variable(name),
        ExprKind::Member { member, .. } => cx.semantics.member(None, cx.tokens.word(member)),
        _ => None,
    }
}

/// The variables that a query of an attribute, or `cuDeviceComputeCapability`, fills.
fn queried<'a>(cx: &Context<'a>, site: usize) -> Vec<(Declarator<'a>, Number)> {
    let receiving_call = || Some(cx.syntax.expression_at(site)?.as_argument()?.0);
    let (call, numbers): (_, &[_]) = match cx.tokens.word(site) {
        b"cudaDevAttrComputeCapabilityMajor" | b"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR" => {
            (receiving_call(), &[Number::Major])
        }
        b"cudaDevAttrComputeCapabilityMinor" | b"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR" => {
            (receiving_call(), &[Number::Minor])
        }
        b"cuDeviceComputeCapability" => (cx.syntax.call_of(site), &[Number::Major, Number::Minor]),
        _ => return Vec::new(),
    };
    let filled = |(argument, &number): (Expr<'a>, &Number)| match argument.bare().kind() {
        ExprKind::Unary { operator: b"&", operand } => Some((declared(cx, operand)?, number)),
        _ => None,
    };
    call.map(Expr::arguments).unwrap_or_default().into_iter().zip(numbers).filter_map(filled).collect()
}

/// What to say of one read, if anything.
fn judge<'a>(cx: &Context<'a>, reads: &Reads<'a>, read: Expr<'a>, number: Number) -> Option<Verdict> {
    let is_arithmetic = |outer: &Expr<'a>| match outer.kind() {
        ExprKind::Binary { operator: b"<<", left, .. } => is_number(cx, reads, left),
        ExprKind::Binary { operator, .. } => matches!(operator, b"*" | b"+" | b"|"),
        kind => matches!(kind, ExprKind::Parenthesized(_) | ExprKind::Cast { .. }),
    };
    let whole = std::iter::successors(Some(read), |inner| inner.parent().filter(is_arithmetic)).last()?;
    if let Some(test) = whole.parent().filter(|&user| is_comparison(user)) {
        // The whole condition is tried where it has nothing but these numbers and constants.
        let is_logic = |outer: &Expr<'a>| {
            matches!(
                outer.kind(),
                ExprKind::Parenthesized(_) | ExprKind::Binary { operator: b"&&" | b"||", .. }
            )
        };
        let tests: Vec<_> =
            std::iter::successors(Some(test), |inner| inner.parent().filter(is_logic)).collect();
        let assumed = (i64::from(cx.options.cuda_arch / 100), i64::from(cx.options.cuda_arch / 10 % 10));
        let differs = tests.into_iter().rev().find_map(|test| {
            let expected = outcome(cx, reads, test, assumed)?;
            AMD_CAPABILITIES
                .into_iter()
                .try_fold(false, |differs, amd| Some(differs || outcome(cx, reads, test, amd)? != expected))
        });
        // A limit that is a variable is most often a minimum, which every AMD GPU meets. The minor number is
        // judged only where it stands alone.
        return Some(if differs == Some(true) || number == Number::Minor {
            Verdict::Differs
        } else {
            Verdict::Minimum
        });
    }
    let is_paired = whole.as_argument().and_then(|(call, _)| call.callee_name()).is_some_and(|callee| {
        matches!(cx.tokens.word(callee), b"make_pair" | b"make_tuple" | b"tie" | b"pair" | b"tuple")
    });
    let is_switched = || matches!(whole.statement().map(|around| around.kind()), Some(StmtKind::Switch { value }) if value == whole);
    let value = |capability| outcome(cx, reads, whole, capability);
    // As in `major * 10 + minor`, where the major number leaves room for the other.
    let is_minor = |part: Expr<'a>| matches!(reads.get(&(part.tokens().end - 1)), Some((_, Number::Minor)));
    let is_combined = || {
        whole.parts().any(is_minor)
            || value((2, 0)).zip(value((1, 0))).is_some_and(|(two, one)| two.saturating_sub(one) >= 10)
    };
    if number != Number::Major || !(is_paired || is_switched() || is_combined()) {
        return (number == Number::Major && leaves(cx, whole)).then_some(Verdict::Leaves);
    }
    // A local that only holds the result is judged by what is done with it.
    let is_fixed = |&variable: &Declarator<'a>| {
        cx.semantics.is_private(variable) && cx.semantics.values(variable).len() == 1
    };
    let Some(variable) = whole.initializes().filter(is_fixed) else { return Some(Verdict::Computed) };
    let of_use = |at: usize| match cx.syntax.quietly(|| cx.syntax.expression_at(at)).map(Expr::with_casts) {
        Some(used) if is_printed(cx, used) => None,
        Some(used) if used.parent().is_some_and(is_comparison) => judge(cx, reads, used, number),
        _ => Some(Verdict::Computed),
    };
    cx.semantics.uses(variable).filter_map(of_use).min()
}

/// Whether a value is returned, stored or passed to where another function or file may compare it.
fn leaves<'a>(cx: &Context<'a>, value: Expr<'a>) -> bool {
    let is_passed_on = |outer: &Expr<'a>| match outer.kind() {
        ExprKind::Conditional { condition, .. } => !condition.tokens().contains(&value.tokens().start),
        kind => matches!(kind, ExprKind::Parenthesized(_) | ExprKind::Cast { .. }),
    };
    let whole = std::iter::successors(Some(value), |inner| inner.parent().filter(is_passed_on))
        .last()
        .unwrap_or(value);
    if let Some(variable) = receiver(cx, whole) {
        return cx.file.is_included() && !cx.semantics.is_private(variable);
    }
    match whole.parent().map(|user| (user, user.kind())) {
        // A call with a text prints the number, and one of the standard library's can't know what it means.
        Some((call, ExprKind::Call { callee })) => {
            let is_text = |at: usize| cx.tokens.kind(at) == Kind::String;
            !call.tokens().any(is_text)
                && cx.tokens.word(callee.tokens().start) != b"std"
                && call.callee_name().is_none_or(|name| cx.tokens.word(name) != b"to_string")
        }
        Some((_, ExprKind::Assignment { target, .. })) => target != whole,
        Some((_, kind)) => matches!(kind, ExprKind::List { .. }),
        // Outside any body, it initializes a member.
        None => {
            cx.syntax.function_at(whole.tokens().start).is_none()
                || whole.statement().is_some_and(|around| matches!(around.kind(), StmtKind::Return))
        }
    }
}

fn is_comparison(expression: Expr<'_>) -> bool {
    matches!(
        expression.kind(),
        ExprKind::Binary { operator: b"<" | b"<=" | b">" | b">=" | b"==" | b"!=", .. }
    )
}

/// Whether a token lies among the arguments after a format, such as `"%d.%d"` or `"{}.{}"`.
fn follows_format(cx: &Context<'_>, at: usize) -> bool {
    let is_format = |before: usize| {
        cx.tokens.kind(before) == Kind::String
            && memchr::memchr2(b'%', b'{', cx.tokens.spelling(before)).is_some()
    };
    let list = cx.tokens.enclosing(at).filter(|&open| cx.tokens.kind(open) == Kind::Open(b'('));
    list.is_some_and(|open| (open + 1..at).take(MAX_STEPS).any(is_format))
}

fn is_printed<'a>(cx: &Context<'a>, value: Expr<'a>) -> bool {
    follows_format(cx, value.tokens().start)
        || matches!(value.parent().map(Expr::kind), Some(ExprKind::Binary { operator: b"<<", left, right })
            if right == value && cx.semantics.constant(left).is_none())
}

/// Whether a read lies in a branch that no AMD GPU takes, as the one for `major < 3`, or in a `switch` over the major
/// number, which has a warning of its own.
fn is_for_other_gpus<'a>(cx: &Context<'a>, reads: &Reads<'a>, read: Expr<'a>) -> bool {
    let at = read.tokens().start;
    let excludes = |outer: Stmt<'a>| match outer.kind() {
        StmtKind::If { condition, then, .. } if at >= then.tokens().start => {
            let skips = |amd| {
                outcome(cx, reads, condition, amd)
                    .is_some_and(|value| (value != 0) != then.tokens().contains(&at))
            };
            AMD_CAPABILITIES.into_iter().all(skips)
        }
        StmtKind::Switch { value } => {
            at >= value.tokens().end
                && matches!(reads.get(&(value.tokens().end - 1)), Some((_, Number::Major)))
        }
        _ => false,
    };
    cx.syntax.quietly(|| {
        read.statement().is_some_and(|statement| statement.outwards().take(MAX_STEPS).any(excludes))
    })
}

/// Tells `major << 4` from `stream << major`.
fn is_number<'a>(cx: &Context<'a>, reads: &Reads<'a>, operand: Expr<'a>) -> bool {
    outcome(cx, reads, operand, (0, 0)).is_some()
}

fn outcome<'a>(
    cx: &Context<'a>,
    reads: &Reads<'a>,
    expression: Expr<'a>,
    (major, minor): (i64, i64),
) -> Option<i64> {
    let given =
        |part: Expr<'a>| match reads.get(&(part.tokens().end - 1)).filter(|(read, _)| *read == part)? {
            (_, Number::Major) => Some(major),
            (_, Number::Minor) => Some(minor),
        };
    cx.semantics.evaluate(expression, &given)
}
