//! Requests for more shared memory than AMD GPUs have.

use std::ops::Range;

use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens};
use crate::engine::preprocess::{Belief, value};
use crate::engine::rules::Context;

/// What a block has on every AMD GPU before gfx950.
const SHARED_BYTES: i64 = 64 << 10;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for at in cx.source.sites.iter().map(|site| site.token) {
        let is_request = matches!(
            tokens.word(at),
            b"cudaFuncAttributeMaxDynamicSharedMemorySize"
                | b"CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
        ) && tokens.kind(at + 1) == Kind::Punct(b',');
        let Some(close) = tokens.enclosing(at).filter(|_| is_request).and_then(|open| tokens.partner(open))
        else {
            continue;
        };
        if constant(tokens, &(at + 2..close)).is_some_and(|bytes| bytes > SHARED_BYTES) {
            let message =
                "a block has 64 KiB of shared memory on AMD GPUs before gfx950, and this asks for more";
            let advice = "size the tiles by `sharedMemPerBlock`";
            cx.report(Code::BehavesDifferently, at, "shared memory", message.into(), advice);
        }
    }
}

fn constant(tokens: Tokens<'_>, expression: &Range<usize>) -> Option<i64> {
    (expression.len() <= 32).then(|| value(tokens, expression.clone(), &|_| Belief::default()))?
}
