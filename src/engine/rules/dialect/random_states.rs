//! Reports the members of cuRAND's states. hipRAND's states have others, and hide them.
//!
//! ```cpp
//! saved = state.v[4];   // warning
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::syntax::ExprKind;

const MEMBERS: &str = "boxmuller_extra boxmuller_extra_double boxmuller_flag boxmuller_flag_double c ctr d \
                       direction_vectors i k key offset output pIdx s s1 s2 STATE v x";

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let is_state = |word: &[u8]| word.starts_with(b"curandState");
    let sees_state = cx.source.sites.iter().any(|site| is_state(tokens.word(site.token)))
        || cx.file.type_aliases().iter().any(|(_, target)| is_state(target));
    let is_member = |&at: &usize| {
        tokens.is_member_access(at)
            && MEMBERS.split_whitespace().any(|name| name.as_bytes() == tokens.word(at))
    };
    for member in (0..if sees_state { tokens.len() } else { 0 }).filter(is_member) {
        let access = cx.syntax.quietly(|| cx.syntax.expression_at(member));
        let access = access.filter(|access| matches!(access.kind(), ExprKind::Member { .. }));
        if access.and_then(|access| cx.semantics.class_of(access)).is_some_and(|class| is_state(class.name)) {
            let name = cx.spelling(member);
            let message = format!("hipRAND's states have no member `{name}`");
            let advice = "copy the state whole, and set it with curand_init";
            cx.report(Code::UnsupportedName, member, &name, message, advice);
        }
    }
}
