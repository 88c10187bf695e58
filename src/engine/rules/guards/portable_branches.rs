//! Where the branch that the device would take can't be translated, takes another that does the same work.
//!
//! ```text
//! #if __CUDA_ARCH__ >= 800          #if 0 && (HIPIFY_CUDA_ARCH >= 800)
//!   asm("...");                       asm("...");
//! #else                             #else
//!   sum = a + b;                      sum = a + b;
//! #endif                            #endif
//! ```

use std::ops::Range;

use super::{HEADER, prefix_condition, reach_of};
use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::mapping::Action;
use crate::engine::preprocess::{Branch, Chain, Port, Predefined, Side};
use crate::engine::rules::Context;
use crate::engine::rules::api::ptx;
use crate::engine::source::Mark;

/// Larger chains are too unlikely to be several ways of doing one thing.
const MAX_BRANCH_TOKENS: usize = 4096;
const MAX_BRANCHES: usize = 16;
/// How the language and CUDA say that code gives up.
const REFUSALS: [&str; 9] = [
    "abort",
    "assert",
    "error",
    "printf",
    "static_assert",
    "__assertfail",
    "__builtin_trap",
    "__builtin_unreachable",
    "__trap",
];

pub fn apply(cx: &mut Context<'_>) {
    for chain in &cx.source.conditions.chains {
        if (2..=MAX_BRANCHES).contains(&chain.branches.len()) {
            choose(cx, chain);
        }
    }
}

fn choose(cx: &mut Context<'_>, chain: &Chain) -> Option<()> {
    let (conditions, branches) = (&cx.source.conditions, &chain.branches);
    let is_suitable = branches.iter().any(|branch| conditions.test(branch).names(Predefined::is_nvccs))
        && branches.iter().all(|branch| branch.body.len() < MAX_BRANCH_TOKENS);
    let stuck = branches.iter().position(|branch| is_suitable && reach_of(cx, branch).is_in_device_pass)?;
    let has_ptx = |branch: &Branch| ptx::holds_untranslatable(cx, branch.body.clone());
    let is_for_amd = |&at: &usize| {
        let test = conditions.test(&branches[at]);
        test.side == Side::Amd
            && !test.names(|name| matches!(name, Predefined::Amd(name) if !name.is_everywhere()))
    };
    // The authors' own answer comes first, then the next older architecture, then the newer ones.
    let own = (0..branches.len()).find(is_for_amd).filter(|_| cx.file.port() == Port::LeftOut);
    let (chosen, message) = match own {
        Some(own) if has_ptx(&branches[stuck]) || names_unsupported(cx, &branches[stuck]) => {
            (own, "this branch can't be translated, so AMD builds take the project's own branch for AMD")
        }
        _ if has_ptx(&branches[stuck]) => {
            let is_portable = |&at: &usize| {
                let branch = &branches[at];
                !reach_of(cx, branch).is_amd_only
                    && !has_ptx(branch)
                    && does_work(cx, branch.body.clone())
                    && (!is_for_host(cx, chain, at) || is_arithmetic(cx, &branches[stuck], branch))
            };
            let portable = (stuck + 1..branches.len()).chain((0..stuck).rev()).find(is_portable)?;
            (portable, "this branch holds PTX that can't be translated, so AMD builds take the portable one")
        }
        _ => return None,
    };
    let advice = "nothing needs doing if the branches compute the same";
    cx.report(Code::PortableBranch, branches[stuck].directive.start + 1, "#if", message.into(), advice);
    // The host pass keeps its own branch, where it has one.
    let is_shared = reach_of(cx, &branches[stuck]).is_in_host_pass;
    let (pass, fail) = match is_shared {
        true => ("1 ||", "0 &&"),
        false => ("defined(HIPIFY_CUDA_ARCH) ||", "!defined(HIPIFY_CUDA_ARCH) &&"),
    };
    cx.need_header(HEADER);
    for (at, branch) in branches.iter().enumerate() {
        if at == chosen {
            prefix_condition(cx, branch, pass);
        } else if (stuck..chosen).contains(&at) {
            prefix_condition(cx, branch, if at == stuck { "0 &&" } else { fail });
        }
        if at == chosen || is_shared || !reach_of(cx, branch).is_in_host_pass {
            cx.set_live(branch.directive.end..branch.body.end, at == chosen);
        }
    }
    Some(())
}

fn names_unsupported(cx: &Context<'_>, branch: &Branch) -> bool {
    let is_unsupported = |action| matches!(action, Some(Action::Unsupported(_)));
    let includes = &cx.source.includes;
    let first = includes.partition_point(|include| include.token < branch.body.start);
    let mut includes = includes[first..].iter().take_while(|include| include.token < branch.body.end);
    let mut sites = cx.source.sites_within(branch.body.clone()).iter();
    // A macro that nothing expands does no harm.
    sites.any(|&site| {
        !cx.tokens.in_directive(site.token)
            && cx.reach(site.token).is_live
            && cx.semantics.name(site).is_some_and(|entry| is_unsupported(entry.action))
    }) || includes.any(|include| {
        cx.reach(include.token).is_live
            && cx.mappings.header(&include.path).is_some_and(|entry| is_unsupported(entry.action))
    })
}

/// Whether nvcc gives a branch to no GPU at all.
fn is_for_host(cx: &Context<'_>, chain: &Chain, position: usize) -> bool {
    let on_any_gpu = |branch: &Branch| cx.source.conditions.test(branch).holds_on_any_gpu();
    chain.branches[..position].iter().any(|earlier| on_any_gpu(earlier) == Some(true))
        || on_any_gpu(&chain.branches[position]) == Some(false)
}

/// The host's version of an atomic, a barrier or a special register is no version for a GPU, and nor is a call.
fn is_arithmetic(cx: &Context<'_>, device: &Branch, host: &Branch) -> bool {
    let tokens = cx.tokens;
    let has_effects = |at: usize| {
        let text = tokens.spelling(at);
        matches!(text, b"volatile" | b"__volatile__" | b"\"memory\"")
            || (tokens.kind(at) == Kind::String && text.windows(2).any(|pair| pair == b"%%" || pair == b"[%"))
    };
    let calls = |at: usize| {
        let word = tokens.word(at);
        tokens.is_called(at)
            && !word.is_empty()
            && !crate::engine::syntax::is_keyword(word)
            && !word.starts_with(b"__builtin_")
            && !word.ends_with(b"_t")
    };
    !device.body.clone().any(has_effects)
        && !host.body.clone().any(calls)
        && cx.source.marked_within(Mark::Asm, host.body.clone()).next().is_none()
}

/// Whether a branch computes something. `return 0;`, `(void)x;` and a lone macro are how code gives up.
fn does_work(cx: &Context<'_>, body: Range<usize>) -> bool {
    let tokens = cx.tokens;
    let is_macro = |at: usize| !tokens.word(at).iter().any(u8::is_ascii_lowercase);
    let refuses = |at: usize| {
        let takes_nothing = match tokens.inside(at + 1) {
            Some(arguments) => tokens.words(arguments).next().is_none(),
            None => tokens.is_punct(at + 1, b';'),
        };
        let starts_statement =
            matches!(tokens.kind_before(at), Kind::Punct(b';') | Kind::EndOfDirective | Kind::Open(b'{'));
        REFUSALS.iter().any(|refusal| refusal.as_bytes() == tokens.word(at))
            || (tokens.kind(at) == Kind::Word && is_macro(at) && starts_statement && takes_nothing)
    };
    let is_constant = |at: usize| tokens.kind(at) != Kind::Word && tokens.is_punct(tokens.skip(at), b';');
    let computes = |at: usize| match tokens.word(at) {
        b"return" => !tokens.is_punct(at + 1, b';') && !tokens.is_punct(at + 2, b';'),
        b"" => (tokens.is_punct(at, b'=') && !is_constant(at + 1)) || tokens.kind(at) == Kind::String,
        _ => tokens.is_called(at) && !is_macro(at),
    };
    body.clone().any(computes) && !body.clone().any(refuses)
}
