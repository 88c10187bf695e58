//! Gives `return;` a value in a function that has a result. nvcc only warns about it; clang refuses it.
//!
//! ```cpp
//! int main() { if (failed) return; }   // before
//! int main() { if (failed) return 0; } // after
//! ```

use crate::engine::mapping::is_vendor_name;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.source.is_cuda_unit() && !cx.file.own_traits().has_device_code {
        return;
    }
    for at in cx.source.marked(Mark::BareReturn) {
        if let Some(value) = cx.is_cuda_code(at).then(|| missing_value(cx, at)).flatten() {
            cx.insert_after(at, value, ChangeKind::Declaration);
        }
    }
}

/// `None` also for a type that may stand for `void`.
fn missing_value(cx: &Context<'_>, keyword: usize) -> Option<&'static str> {
    let (written, pointers) = cx.syntax.function_left_by(keyword)?.result()?;
    let result = cx.semantics.type_named(written);
    if pointers > 0 || result.is_some_and(|result| result.is_number() || result.indirections > 0) {
        return Some(" 0");
    }
    let name = result?.name;
    (is_vendor_name(name) && cx.mappings.find(name).is_some() || crate::engine::source::is_vector_type(name))
        .then_some(" {}")
}
