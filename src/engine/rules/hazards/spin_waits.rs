//! Device loops that do nothing but wait for another thread.

use std::ops::Range;

use super::{MAX_SEARCHED, condition_before, function_body, is_write, starts_around, statement_at};
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::{ScopeKind, Space, is_keyword};

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for keyword in cx.source.marked(Mark::While) {
        let Some(head) = tokens.inside(keyword + 1).filter(|inside| inside.len() < MAX_SEARCHED) else {
            continue;
        };
        let Some(body) = body_of(tokens, keyword, &head) else { continue };
        let is_endless = head.clone().all(|at| matches!(tokens.spelling(at), b";" | b"true" | b"1"));
        let (condition, waits) = match exit_test(tokens, body.clone()).filter(|_| is_endless) {
            Some((test, rest)) => (test.clone(), only_waits(tokens, test, rest)),
            None => (head.clone(), !is_endless && only_waits(tokens, head, body)),
        };
        if !waits || cx.reach(keyword).is_amd_only {
            continue;
        }
        let on_device = match cx.space(keyword) {
            Some(Space::Device | Space::HostAndDevice) => true,
            // A macro from outside the tree may hide the qualifier.
            _ => tokens.words(condition.clone()).any(is_device_atomic),
        };
        let is_alone = starts_around(cx, keyword).any(|arm| {
            let has_else = statement_at(tokens, arm).is_some_and(|first| tokens.word(first.end) == b"else");
            !has_else && condition_before(tokens, arm).is_some_and(|test| picks_one_thread(tokens, test))
        });
        let waits_for_others = is_alone || is_in_uniform_kernel(cx, keyword);
        if on_device && (!waits_for_others || reads_shared_memory(cx, condition)) {
            let message = "this loop waits for another thread, and never ends if they share a wavefront";
            let advice = "wait only for other blocks, or do the guarded work inside the loop";
            cx.report(Code::SpinWait, keyword, "while", message.into(), advice);
        }
    }
}

/// The test in a body that starts with `if (test) break;`, and the rest of the body.
fn exit_test(tokens: Tokens<'_>, body: Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
    let is_brace = |at: usize| usize::from(tokens.kind(at) == Kind::Open(b'{'));
    let keyword = body.start + is_brace(body.start);
    let test = tokens.inside(keyword + 1).filter(|_| tokens.word(keyword) == b"if")?;
    let arm = statement_at(tokens, test.end + 1)?;
    matches!(tokens.word(arm.start + is_brace(arm.start)), b"break" | b"return")
        .then_some((test, arm.end..body.end))
}

/// Whether a condition names a `__shared__` variable of its function, which only the same block can write.
fn reads_shared_memory(cx: &Context<'_>, condition: Range<usize>) -> bool {
    let tokens = cx.tokens;
    let start = function_body(cx, condition.start).map_or(condition.start, |body| body.start);
    let before = start.max(condition.start.saturating_sub(MAX_SEARCHED))..condition.start;
    let is_declarator =
        |&at: &usize| matches!(tokens.kind(at + 1), Kind::Punct(b';' | b',') | Kind::Open(b'['));
    before
        .filter(|&at| tokens.word(at) == b"__shared__")
        .filter_map(|at| statement_at(tokens, at)?.find(is_declarator))
        .any(|name| {
            tokens
                .words(condition.start..condition.end.min(condition.start + 64))
                .any(|word| word == tokens.word(name))
        })
}

fn body_of(tokens: Tokens<'_>, keyword: usize, condition: &Range<usize>) -> Option<Range<usize>> {
    let do_block = tokens.partner(back(keyword, 1)).filter(|&open| tokens.word_before(open) == b"do");
    let ends_plain_do = tokens.is_punct(back(keyword, 1), b';')
        && (1..32)
            .map(|steps| back(keyword, steps + 1))
            .take_while(|&at| !tokens.is_punct(at, b';'))
            .any(|at| tokens.word(at) == b"do" && tokens.kind(at + 1) != Kind::Open(b'{'));
    statement_at(tokens, do_block.unwrap_or(condition.end + 1)).filter(|_| !ends_plain_do)
}

/// Whether a token is in a kernel whose threads all do the same, and so wait for the host or another kernel.
fn is_in_uniform_kernel(cx: &Context<'_>, token: usize) -> bool {
    let tokens = cx.tokens;
    let tells_threads_apart = |at: usize| {
        let word = tokens.word(at);
        let is_call = tokens.is_called(at) && !word.is_empty() && !is_keyword(word) && !is_pause(word);
        is_call || word == b"threadIdx"
    };
    cx.syntax.scopes(token).filter(|scope| scope.kind == ScopeKind::Function).last().is_some_and(|function| {
        tokens.words(function.header.clone()).any(|word| word == b"__global__")
            && statement_at(tokens, function.header.end)
                .is_some_and(|mut body| !body.any(tells_threads_apart))
    })
}

fn is_pause(word: &[u8]) -> bool {
    word == b"__nanosleep" || word.starts_with(b"__threadfence")
}

fn is_device_atomic(word: &[u8]) -> bool {
    word.strip_prefix(b"atomic").is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_uppercase))
}

fn reads_memory(word: &[u8]) -> bool {
    let word_parts = ["load", "acquire", "lock", "volatile", "ready", "poll"];
    let lower = String::from_utf8_lossy(word).to_ascii_lowercase();
    is_device_atomic(word)
        || word.starts_with(b"__ld")
        || matches!(word, b"exchange" | b"test_and_set")
        || (word_parts.iter().any(|part| lower.contains(part))
            && !lower.contains("clock")
            && !lower.contains("block"))
}

/// Whether the loop's only way out is a store by someone else.
fn only_waits(tokens: Tokens<'_>, condition: Range<usize>, body: Range<usize>) -> bool {
    let callees = |range: Range<usize>| {
        range
            .filter(move |&at| tokens.is_called(at))
            .map(move |at| tokens.word(at))
            .filter(|word| !word.is_empty() && !is_keyword(word))
    };
    let writes = |range: Range<usize>| range.filter(|&at| is_write(tokens, at)).count();
    // Backing off, or counting the tries, is no progress.
    let changes_condition = || {
        let is_read = |word: &[u8]| tokens.words(condition.clone()).take(64).any(|read| read == word);
        tokens.words(body.clone()).any(is_read)
    };
    let only_pauses = callees(body.clone()).all(is_pause)
        && !tokens.words(body.clone()).any(|word| matches!(word, b"break" | b"return" | b"goto"));
    let is_idle = match writes(body.clone()) {
        1.. if only_pauses => {
            callees(body.clone()).chain(callees(condition.clone())).next().is_some() && !changes_condition()
        }
        0 => {
            only_pauses
                && condition.clone().any(|at| tokens.kind(at) == Kind::Word)
                && !tokens.words(condition.clone()).eq([&b"false"[..]])
        }
        // `do { seen = flag.load(); } while (seen == 0);`. A retry of `atomicCAS` with what it saw makes progress.
        1 => {
            let names = tokens.words(condition.clone()).count();
            let mut work = callees(body).filter(|word| !is_pause(word));
            work.next().is_some_and(|word| reads_memory(word) && (word != b"atomicCAS" || names == 1))
                && work.next().is_none()
                && (names == 1
                    || condition.clone().any(|at| matches!(tokens.kind(at), Kind::Punct(b'=' | b'!'))))
        }
        _ => false,
    };
    is_idle && writes(condition.clone()) == 0 && callees(condition).all(reads_memory)
}

/// Whether a condition lets one thread of a block through, which can then only be waiting for another block.
fn picks_one_thread(tokens: Tokens<'_>, condition: Range<usize>) -> bool {
    let names_thread = |word: &[u8]| matches!(word, b"threadIdx" | b"thread_rank" | b"tid");
    let is_lane_or_warp = condition.clone().any(|at| match tokens.kind(at) {
        Kind::Punct(b'%' | b'/') => true,
        Kind::Punct(b'&' | b'>') => tokens.integer(at + 1).is_some_and(|number| number > 0),
        _ => false,
    });
    let equals_zero = |at: usize| tokens.is_punct(at, b'=') && tokens.integer(at + 1) == Some(0);
    tokens.words(condition.clone()).any(names_thread)
        && condition.clone().any(equals_zero)
        && !is_lane_or_warp
}
