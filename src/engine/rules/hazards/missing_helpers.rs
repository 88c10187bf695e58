//! Uses of another file's macro or inline function that calls a function which ROCm lacks. The build fails only there.
//!
//! ```cpp
//! inline void quiet() { cusolverDnLoggerForceDisable(); }   // in a header
//! int main() { quiet(); }                                   // warning
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::semantic::helpers;

pub fn apply(cx: &mut Context<'_>) {
    for helper in cx.file.missing_helpers() {
        let is_use = |&at: &usize| {
            let is_test = cx.tokens.in_directive(at) && cx.source.macro_of(at).is_none();
            !is_test && !cx.tokens.is_member_access(at) && cx.reach(at).is_live
        };
        let uses: Vec<_> = cx.source.occurrences(helper, 0..usize::MAX).filter(is_use).collect();
        // In the helper's own file, the call itself has the warning.
        if uses.iter().any(|&at| helpers::is_declared_at(cx.source, cx.syntax, at)) {
            continue;
        }
        // Helpers of helpers aren't followed into a third file.
        let is_needed =
            |&at: &usize| cx.file.is_included() || helpers::leading_to(cx.source, cx.syntax, at).is_none();
        if let Some(at) = uses.into_iter().find(is_needed) {
            let name = cx.spelling(at);
            let message = format!("`{name}` calls a function that ROCm lacks");
            cx.report(
                Code::UnsupportedName,
                at,
                &name,
                message,
                "the warning in its definition names that function",
            );
        }
    }
}
