//! Reports a name that ROCm lacks, and points it at our declaration so that it stops only its own use.
//!
//! ```text
//! cusolverPrecType_t precision;   ->   hipify_missing_cusolverPrecType_t precision;
//! ```

use crate::engine::diagnostic::{Code, Impact};
use crate::engine::mapping::{Entry, Missing};
use crate::engine::preprocess::directive_name;
use crate::engine::rules::{Context, unused_code};
use crate::engine::syntax::{Expr, Place};
use crate::engine::translation::ChangeKind;
use crate::engine::version::Version;

const FIRST_WITH_LIBHIPCXX: Version = Version::new(10, 1);
const GENERAL_ADVICE: &str =
    "put it under `#ifndef __HIP_PLATFORM_AMD__`, or name a replacement in a mapping file";

/// For a name that is written out at `at`.
pub fn translate(cx: &mut Context<'_>, at: usize, name: &str, entry: &Entry<'_>, advice: &str) {
    let missing = entry.missing(name.as_bytes()).filter(|_| cx.reach(at).is_live);
    // A test such as `#ifdef NAME` asks for the feature, and must still find it absent.
    let is_tested =
        cx.source.directive_of(at).is_some_and(|line| directive_name(cx.tokens, line) != b"define");
    // A global that holds the function's address would get as far as the loader of a shared library.
    let is_bare =
        || cx.tokens.enclosing(at).is_none() && !cx.tokens.in_directive(at) && !cx.tokens.is_called(at);
    let missing = missing.filter(|missing| !(missing.is_function && is_bare()));
    if let Some(missing) = missing.filter(|_| !is_tested) {
        cx.need_header(missing.header);
        cx.rename(at, missing.target, ChangeKind::Name, Some(entry.library));
    }
    let is_evaluated = || cx.syntax.quietly(|| cx.syntax.expression_at(at)).is_none_or(Expr::is_evaluated);
    let is_function = missing.is_some_and(|missing| missing.is_function);
    if is_function && is_own_pointer(cx, at) {
        return;
    }
    let mut impact = match is_function {
        _ if is_tested => Impact::Differs,
        true if is_evaluated() => unused_code::impact(cx, Code::UnsupportedName, at),
        true => Impact::Differs,
        false => impact(missing),
    };
    if cx.mappings.library(entry.library).id == "libcudacxx" && !entry.is_users {
        cx.need_header("hipify/libcudacxx/amd.h");
        if cx.options.rocm >= FIRST_WITH_LIBHIPCXX {
            impact = Impact::Differs;
        }
    }
    report(cx, at, name, entry, advice, impact);
}

/// A member in the project's table of function pointers, such as `int (*cuInit)(unsigned)`, or a use of one.
fn is_own_pointer(cx: &Context<'_>, at: usize) -> bool {
    let declares_member = || {
        matches!(cx.syntax.place(at), Place::Member(_))
            && cx.syntax.declarator_at(at).is_some_and(|found| found.indirections() > 0)
    };
    cx.tokens.is_member_access(at) || cx.syntax.quietly(declares_member)
}

/// For a name that the macro at `at` builds with `##`.
pub fn alias(cx: &mut Context<'_>, at: usize, name: &str, entry: &Entry<'_>, advice: &str) {
    let missing = entry.missing(name.as_bytes()).filter(|_| cx.reach(at).is_live);
    if let Some(missing) = missing {
        cx.need_header(missing.header);
        cx.aliases.insert(name.to_owned(), missing.target);
    }
    report(cx, at, name, entry, advice, impact(missing));
}

fn impact(missing: Option<Missing>) -> Impact {
    if missing.is_none_or(|missing| missing.is_function) { Impact::Blocks } else { Impact::Differs }
}

fn report(cx: &mut Context<'_>, at: usize, name: &str, entry: &Entry<'_>, advice: &str, impact: Impact) {
    let with_release = |advice: &str| match entry.later {
        Some(release) => {
            format!("{advice}\nROCm {release} has it: translate with `--rocm-version {release}`")
        }
        None => advice.to_owned(),
    };
    cx.with_impact(impact, |cx| {
        if let Some(shared) = cx.mappings.feature_advice(advice) {
            let message = format!("`{name}` is part of {advice}, which ROCm lacks");
            cx.report_first(Code::UnsupportedName, at, advice, name, message, &with_release(shared));
            cx.worsen_first(Code::UnsupportedName, at, shared, impact);
            return;
        }
        let library = cx.mappings.library(entry.library);
        let place = if library.twin.is_empty() { "ROCm" } else { &library.twin };
        let message = format!("`{name}` has no equivalent in {place}");
        cx.report(
            Code::UnsupportedName,
            at,
            name,
            message,
            &with_release(if advice.is_empty() { GENERAL_ADVICE } else { advice }),
        );
    });
}
