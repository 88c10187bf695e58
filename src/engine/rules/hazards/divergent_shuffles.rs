//! Warp functions that are meant to meet from the two arms of an `if` or a `?:`.

use std::ops::Range;

use super::{MAX_SEARCHED, condition_before, function_body, starts_around, statement_at};
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::rules::Context;

/// No longer mask is compared, and no longer `?:` or `else if` chain followed.
const MAX_PART: usize = 32;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for site in &cx.source.sites {
        let (at, word) = (site.token, tokens.word(site.token));
        let is_warp_function = word == b"__syncwarp" || (word.starts_with(b"__") && word.ends_with(b"_sync"));
        let Some(own_mask) = (is_warp_function && tokens.is_called(at)).then(|| mask(tokens, at)).flatten()
        else {
            continue;
        };
        let meets = |other: usize| tokens.word(other) == word && mask(tokens, other) == Some(own_mask);
        let branches = starts_around(cx, at)
            .filter_map(|arm| condition_before(tokens, arm).zip(other_arms(tokens, arm)))
            .chain(conditional_operator(cx, at));
        let meets_other_arm = { branches }.any(|(condition, other)| {
            cx.source.sites_within(other).iter().any(|site| meets(site.token)) && splits_warp(cx, condition)
        });
        if meets_other_arm && !cx.reach(at).is_amd_only {
            let name = cx.spelling(at);
            let message = format!("on AMD, this `{name}` doesn't meet the one in the other arm");
            let advice = "choose the operand in the branch, and call the function once, after it";
            cx.report(Code::DivergentShuffle, at, &name, message, advice);
        }
    }
}

/// All that follows an `if`'s first arm, through any `else if`.
fn other_arms(tokens: Tokens<'_>, first_arm: usize) -> Option<Range<usize>> {
    let start = statement_at(tokens, first_arm)?.end;
    let mut end = start;
    for _ in 0..MAX_PART {
        let arm = if tokens.word(end + 1) == b"if" { tokens.skip(end + 2) } else { end + 1 };
        match statement_at(tokens, arm).filter(|_| tokens.word(end) == b"else") {
            Some(statement) => end = statement.end,
            None => break,
        }
    }
    Some(start..end)
}

/// The condition and the last operand of the `?:` whose middle operand starts with a call.
fn conditional_operator(cx: &Context<'_>, call: usize) -> Option<(Range<usize>, Range<usize>)> {
    let (tokens, question) = (cx.tokens, back(call, 1));
    let rest = statement_at(tokens, call).filter(|_| tokens.is_punct(question, b'?'))?;
    let colon = tokens.outermost(rest.clone()).take(MAX_PART).find(|&at| tokens.is_punct(at, b':'))?;
    let start = cx.syntax.statement_start(question);
    let assignment = tokens.outermost(start..question).find(|&at| super::is_write(tokens, at));
    Some((assignment.unwrap_or(start)..question, colon..rest.end))
}

#[derive(Clone, Copy, PartialEq)]
enum Mask<'a> {
    Number(i64),
    Spelled(&'a [u8]),
}

/// A call's mask, unless that names only the lanes that are there.
fn mask<'a>(tokens: Tokens<'a>, callee: usize) -> Option<Mask<'a>> {
    let arguments = tokens.inside(callee + 1)?;
    let comma = tokens.outermost(arguments.clone()).take(MAX_PART).find(|&at| tokens.is_punct(at, b','));
    let mask = arguments.start..comma.unwrap_or(arguments.end);
    let number = match (mask.len(), tokens.kind(mask.start), tokens.integer(back(mask.end, 1))) {
        (0, ..) | (2, Kind::Punct(b'~'), Some(0)) | (2, Kind::Punct(b'-'), Some(1)) => Some(0xffff_ffff),
        (1, _, number) => number,
        _ => None,
    };
    let is_computed = mask.len() > MAX_PART || mask.clone().any(|at| tokens.is_called(at));
    let spelled = || (!is_computed).then(|| Mask::Spelled(&tokens.text[tokens.span(mask)]));
    number.map(Mask::Number).or_else(spelled)
}

/// Whether a condition differs between the lanes of a warp, as far as the function's assignments show.
fn splits_warp(cx: &Context<'_>, condition: Range<usize>) -> bool {
    let tokens = cx.tokens;
    let first = function_body(cx, condition.start).map_or(condition.start, |body| body.start);
    let mut varying = Vec::new();
    for at in first.max(condition.start.saturating_sub(MAX_SEARCHED))..condition.start {
        if tokens.kind(at) != Kind::Word || !tokens.is_punct(at + 1, b'=') || tokens.is_punct(at + 2, b'=') {
            continue;
        }
        let ends = |&end: &usize| matches!(tokens.kind(end), Kind::Punct(b';' | b',') | Kind::Close(_));
        let end = tokens.outermost(at + 2..condition.start).take(MAX_PART).find(ends).unwrap_or(at);
        if varying.len() < MAX_PART && varies(tokens, at + 2..end.min(at + 4 * MAX_PART), &varying) {
            varying.push(tokens.word(at));
        }
    }
    varies(tokens, condition, &varying)
}

fn varies(tokens: Tokens<'_>, expression: Range<usize>, varying: &[&[u8]]) -> bool {
    let differs = |at: usize| {
        let word = tokens.word(at);
        let end = match word {
            b"threadIdx" if tokens.word(at + 2) == b"x" => at + 3,
            b"tid" | b"thread_rank" => at + 1,
            _ if word.to_ascii_lowercase().starts_with(b"lane") || varying.contains(&word) => at + 1,
            _ => return false,
        };
        !picks_warps(tokens, end)
    };
    // A vote or a broadcast gives every lane the same.
    !tokens.words(expression.clone()).any(|word| word.ends_with(b"_sync")) && { expression }.any(differs)
}

/// Whether what follows a thread's number is `/ n`, `>> n` or a comparison with whole warps.
fn picks_warps(tokens: Tokens<'_>, after: usize) -> bool {
    let at = (after..).find(|&at| tokens.kind(at) != Kind::Close(b')')).unwrap_or(after);
    let is_whole_warps = |at: usize| {
        tokens.integer(at).is_some_and(|number| number > 0 && number % 32 == 0)
            || tokens.word(at).windows(4).any(|part| part.eq_ignore_ascii_case(b"warp"))
    };
    match (tokens.kind(at), tokens.kind(at + 1)) {
        (Kind::Punct(b'/'), _) | (Kind::Punct(b'>'), Kind::Punct(b'>')) => true,
        (Kind::Punct(b'>'), Kind::Punct(b'=')) => is_whole_warps(at + 2),
        (Kind::Punct(b'<'), _) => is_whole_warps(at + 1),
        _ => false,
    }
}
