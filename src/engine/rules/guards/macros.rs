//! Renames the macros that nvcc and the toolkit define. HIP's headers read the originals.
//!
//! ```text
//! #if defined(__CUDACC__) && __CUDA_ARCH__ >= 800
//! #if defined(__HIPCC__) && HIPIFY_CUDA_ARCH >= 800
//! ```
//!
//! Each macro has one replacement, with the original's value in each pass, so no two tests can disagree.

use rustc_hash::FxHashSet;

use super::HEADER;
use crate::engine::mapping::Action;
use crate::engine::preprocess::{Port, Predefined, Side, is_tested_for_definition, unset_name};
use crate::engine::rules::Context;
use crate::engine::rules::api::torch::is_host_unit;
use crate::engine::source::Site;
use crate::engine::translation::ChangeKind;

const ARCH: &[u8] = b"__CUDA_ARCH__";

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    let definitions = source.directives.iter().filter(|line| tokens.word(line.start + 1) == b"define");
    let names = definitions.map(|line| line.start + 2);
    let (own, redefined): (Vec<_>, Vec<_>) = names.partition(|&name| makes_own(cx, name));
    let [own, redefined] = [own, redefined]
        .map(|names| names.into_iter().map(|name| tokens.word(name)).collect::<FxHashSet<_>>());
    for &site in &source.sites {
        let (at, word) = (site.token, tokens.word(site.token));
        let Some(target) = replacement(cx, site, &own) else { continue };
        // A port that defines `__CUDA_ARCH__` or a version means the tests in the common code to see that.
        let is_redefined = target.starts_with("HIPIFY_") && redefined.contains(word);
        if (cx.reach(at).is_amd_only && !is_redefined) || (word == ARCH && is_host_unit(cx)) {
            continue;
        }
        let test = source.conditions.condition_of(at).map(|branch| source.conditions.test(branch));
        if let Some((name, test)) = Predefined::of(word).zip(test)
            && cx.file.port().keeps(name, test)
        {
            if test.side != Side::Amd && !test.is_verbatim {
                cx.rename(at, &unset_name(word), ChangeKind::Guard, None);
            }
            continue;
        }
        let target = match word {
            // Code asks whether the version is defined to learn whether the toolkit's header was included.
            b"CUDA_VERSION" | b"CUDART_VERSION" if is_tested_for_definition(tokens, at) => "HIP_VERSION",
            _ => target,
        };
        // The include also tells a second translation that the tests of HIP's macros are ours.
        if target.starts_with("HIPIFY_") || cx.file.port() == Port::LeftOut {
            cx.need_header(HEADER);
        }
        if is_redefined {
            cx.need_header("hipify/redefined.h");
        }
        cx.rename(at, target, ChangeKind::Guard, None);
    }
}

fn replacement<'a>(cx: &Context<'a>, site: Site, own: &FxHashSet<&[u8]>) -> Option<&'a str> {
    let word = cx.tokens.word(site.token);
    // Code defines the compiler's macros to humour an editor or another compiler. They never become its own.
    let action = if word == ARCH || word == b"__NVCC__" || word.starts_with(b"__CUDACC") {
        cx.mappings.entry(site.known, "")?.action
    } else if matches!(word, [b'_' | b'A'..=b'Z', ..]) && !own.contains(word) {
        cx.semantics.name(site)?.action
    } else {
        None
    };
    match action? {
        Action::Guard(target) => Some(target),
        _ => None,
    }
}

/// Whether a definition makes a macro the project's own. One in a dead branch counts for nothing. One of the
/// toolkit's version in any branch may not be compiled, and the tests then still mean the toolkit's.
fn makes_own(cx: &Context<'_>, name: usize) -> bool {
    let reach = cx.reach(name);
    match Predefined::of(cx.tokens.word(name)) {
        Some(Predefined::Version(_)) => reach.is_live && !reach.is_conditional && !reach.is_amd_only,
        Some(_) => false,
        None => reach.is_live,
    }
}
