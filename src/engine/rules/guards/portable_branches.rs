//! Where the branch that an AMD build would take holds PTX that can't be translated, takes a portable one.

use std::ops::Range;

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::preprocess::{Branch, Chain, directive_name};
use crate::engine::rules::Context;
use crate::engine::rules::api::ptx;
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

/// Larger branches are too unlikely to be two ways of doing one thing.
const MAX_BRANCH_TOKENS: usize = 4096;
/// Words by which a branch says that it gives up.
const REFUSALS: [&str; 9] =
    ["abort", "assert", "error", "invalid", "no_device", "trap", "unreachable", "unsupported", "unused"];

pub fn apply(cx: &mut Context<'_>) {
    let source = cx.source;
    let mut done = None;
    for statement in source.marked(Mark::Asm) {
        let Some(chain) = source.conditions.chain_of(statement) else { continue };
        let start = Some(chain.branches[0].directive.start);
        if std::mem::replace(&mut done, start) != start && chain.branches.len() <= 16 {
            choose(cx, chain);
        }
    }
}

fn choose(cx: &mut Context<'_>, chain: &Chain) -> Option<()> {
    let tokens = cx.tokens;
    let branches = &chain.branches;
    let tests_cuda = |branch: &Branch| {
        tokens
            .words(branch.directive.clone())
            .any(|word| word.starts_with(b"__CUDA") || word.starts_with(b"CUDA"))
    };
    let is_suitable = branches.iter().any(tests_cuda)
        && cx.reach(branches[0].directive.start).is_live
        && branches.iter().all(|branch| branch.body.len() < MAX_BRANCH_TOKENS && !branch.reach.is_amd_only);
    let is_stuck = |branch: &Branch| ptx::holds_untranslatable(cx, branch.body.clone());
    let stuck = branches
        .iter()
        .position(|branch| branch.reach.is_live)
        .filter(|&at| is_suitable && is_stuck(&branches[at]))?;
    // The next older architecture comes first, then the newer ones.
    let mut others = (stuck + 1..branches.len()).chain((0..stuck).rev());
    let portable = others.find(|&at| !is_stuck(&branches[at]) && does_work(cx, branches[at].body.clone()))?;

    let message = "this branch holds PTX that can't be translated, so AMD builds take the portable one";
    let advice = "nothing needs doing if the branches compute the same";
    cx.report(Code::PortableBranch, branches[stuck].directive.start + 1, "#if", message.into(), advice);
    for (at, branch) in branches.iter().enumerate() {
        if at == portable || (stuck..portable).contains(&at) {
            force(cx, branch, at == portable);
        }
        cx.set_live(branch.body.clone(), at == portable);
    }
    Some(())
}

fn does_work(cx: &Context<'_>, body: Range<usize>) -> bool {
    let tokens = cx.tokens;
    let refuses = |word: &[u8]| {
        let word = String::from_utf8_lossy(word).to_ascii_lowercase();
        REFUSALS.iter().any(|refusal| word.contains(refusal))
    };
    // More than `return 0;` and `(void)x;`.
    let computes = |at: usize| {
        tokens.is_punct(at, b'=')
            || (tokens.kind(at) == Kind::Word && tokens.is_called(at))
            || (tokens.word(at) == b"return"
                && !tokens.is_punct(at + 2, b';')
                && !tokens.is_punct(at + 1, b';'))
    };
    body.clone().any(computes) && !tokens.words(body).any(refuses)
}

/// Fixes a condition's outcome, and keeps its text for the reader.
fn force(cx: &mut Context<'_>, branch: &Branch, outcome: bool) {
    let (tokens, directive) = (cx.tokens, &branch.directive);
    let (keyword, test) = match directive_name(tokens, directive) {
        b"else" => return,
        b"ifdef" => ("if", "defined"),
        b"ifndef" => ("if", "!defined"),
        b"elifdef" => ("elif", "defined"),
        b"elifndef" => ("elif", "!defined"),
        b"if" => ("if", ""),
        _ => ("elif", ""),
    };
    let forced = if outcome { "1 ||" } else { "0 &&" };
    cx.replace(tokens.range(directive.start + 1), format!("{keyword} {forced}"), ChangeKind::Guard, None);
    cx.surround(directive.start + 2..directive.end, &format!("{test}("), ")");
}
