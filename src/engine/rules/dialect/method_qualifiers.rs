//! Repeats a method's `__device__` on its definition outside the class. nvcc carries it over, and clang doesn't.

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::syntax::{ScopeKind, Space};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.has_device_methods() || !cx.file.traits_around().uses_cuda {
        return;
    }
    let tokens = cx.tokens;
    let mut at = 0;
    while at < tokens.len() {
        if tokens.kind(at) == Kind::Scope && tokens.is_called(at + 1) && !tokens.in_directive(at) {
            qualify(cx, at + 1);
        }
        let holds_definitions = tokens.kind(at) == Kind::Open(b'{')
            && tokens.kind_before(at) != Kind::Close(b')')
            && matches!(cx.syntax.scope(at).kind, ScopeKind::Namespace | ScopeKind::Linkage);
        at = if holds_definitions { at + 1 } else { tokens.skip(at).max(at + 1) };
    }
}

fn qualify(cx: &mut Context<'_>, name: usize) -> Option<()> {
    let tokens = cx.tokens;
    let mut methods = cx.file.device_methods(tokens.word(name)).peekable();
    methods.peek()?;
    let statement = cx.syntax.statement_start(name)..name;
    // Qualifiers may be spelled out, or hidden in a macro. After `=` or a constructor's `:`, this is a call.
    let rules_out = |at: usize| {
        let word = tokens.word(at);
        matches!(tokens.kind(at), Kind::Punct(b'=' | b':'))
            || word.starts_with(b"__")
            || (word.len() > 1
                && !word.iter().any(u8::is_ascii_lowercase)
                && tokens.kind(at + 1) == Kind::Word)
    };
    let has_body = tokens.kind_before(cx.syntax.definition_end(name)) == Kind::Close(b'}');
    if !has_body || tokens.outermost(statement).any(rules_out) || cx.reach(name).is_amd_only {
        return None;
    }
    let start = cx.syntax.operand_start(name + 1)?;
    let method = methods.find(|method| tokens.words(start..name).any(|word| word == method.class))?;
    let qualifiers = if method.space == Space::Device { "__device__ " } else { "__host__ __device__ " };
    let offset = tokens.range(start).start;
    cx.replace(offset..offset, qualifiers, ChangeKind::Declaration, None);
    Some(())
}
