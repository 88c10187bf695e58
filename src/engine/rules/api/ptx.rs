//! Rewrites inline PTX as C++. The work is done in [`crate::engine::ptx`].
//!
//! ```cpp
//! asm("popc.b32 %0, %0;" : "+r"(x));     // before
//! x = hipify_ptx::popc<uint32_t>(x);     // after
//! ```

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::engine::ptx::{self, Finding, Outcome, Surroundings};
use crate::engine::rules::{Context, unused_code};
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

/// The most warnings for one statement.
const MOST_FAILURES: usize = 8;

pub fn apply(cx: &mut Context<'_>) {
    for Outcome { keyword, edit, is_stand_in, headers, findings } in outcomes(cx) {
        let is_live = cx.reach(keyword).is_live;
        if let Some((bytes, text)) = edit.filter(|_| is_live || !is_stand_in) {
            cx.replace(bytes, text, ChangeKind::Ptx, None);
            headers.iter().for_each(|header| cx.need_header(header));
        }
        let mut reported = FxHashSet::default();
        for finding in &findings {
            let Finding { code, place, subject, message, advice } = finding;
            let token = token_at(cx, *place).max(keyword);
            if !cx.reach(token).is_in_device_pass {
                continue;
            } else if !finding.is_failure() {
                cx.report_once(*code, token, subject, message.clone(), advice);
            } else if reported.len() < MOST_FAILURES && reported.insert(message) {
                let is_spelled = cx.source.text()[*place..].starts_with(subject.as_bytes());
                let end = place + if is_spelled { subject.len() } else { 1 };
                let impact = unused_code::impact(cx, *code, keyword);
                cx.with_impact(impact, |cx| {
                    cx.report_bytes(*code, *place..end, subject, message.clone(), advice)
                });
            }
        }
    }
}

/// Whether some tokens hold inline PTX that [`apply`] can't translate.
pub fn holds_untranslatable(cx: &Context<'_>, tokens: Range<usize>) -> bool {
    if cx.source.marked_within(Mark::Asm, tokens.clone()).next().is_none() {
        return false;
    }
    // A statement can use the registers of an earlier one, so the whole file is judged, once.
    let keywords = cx.untranslatable_ptx.get_or_init(|| {
        let fails = |outcome: &&Outcome| {
            let is_dead = !cx.reach(outcome.keyword).is_in_device_pass;
            let counts =
                |finding: &Finding| is_dead || cx.reach(token_at(cx, finding.place)).is_in_device_pass;
            outcome.findings.iter().any(|finding| finding.is_failure() && counts(finding))
        };
        outcomes(cx).iter().filter(fails).map(|outcome| outcome.keyword).collect()
    });
    keywords.get(keywords.partition_point(|&at| at < tokens.start)).is_some_and(|at| tokens.contains(at))
}

fn outcomes(cx: &Context<'_>) -> Vec<Outcome> {
    let keywords: Vec<_> = cx.source.marked(Mark::Asm).filter(|&at| !cx.reach(at).is_amd_only).collect();
    ptx::translate(cx.tokens, &keywords, cx)
}

fn token_at(cx: &Context<'_>, offset: usize) -> usize {
    cx.tokens.list.partition_point(|token| token.start() <= offset).saturating_sub(1)
}

impl Surroundings for Context<'_> {
    fn translated(&self, bytes: Range<usize>) -> Vec<u8> {
        Context::translated(self, bytes)
    }

    fn tiles(&self, keyword: usize) -> Option<&str> {
        self.ptx_tiles.get(&keyword).map(String::as_str)
    }

    fn is_device_code(&self, token: usize) -> bool {
        self.space(token) == Some(Space::Device)
    }

    fn is_in_kernel(&self, token: usize) -> bool {
        self.syntax.function_at(token).is_some_and(|function| self.semantics.is_kernel(function))
    }
}
