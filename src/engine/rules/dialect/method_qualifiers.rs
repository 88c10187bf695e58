//! Repeats a method's `__device__` on its definition outside the class. nvcc carries it over, and clang doesn't.
//!
//! ```cpp
//! struct Sum { __device__ float twice() const; };
//! float Sum::twice() const { … }              // before
//! float __device__ Sum::twice() const { … }   // after
//! ```

use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::syntax::Function;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.has_methods() || !cx.file.traits_around().uses_cuda {
        return;
    }
    for function in cx.syntax.free_functions() {
        let may_be_method = cx.semantics.may_be_device_method(function);
        if may_be_method && cx.semantics.space_of(function.header_words()) == Space::Unmarked {
            qualify(cx, function);
        }
    }
}

fn qualify<'a>(cx: &mut Context<'a>, function: Function<'a>) -> Option<()> {
    let method = cx.is_cuda_code(function.body().start).then(|| function.declarator())??;
    // A macro from outside the tree may be the qualifiers. Saying them twice does no harm.
    let qualifiers = match cx.semantics.space_in_class(method)? {
        Space::Unmarked => return None,
        Space::Device => "__device__ ",
        Space::HostAndDevice => "__host__ __device__ ",
    };
    cx.insert_before(method.qualified_name().start, qualifiers, ChangeKind::Declaration);
    Some(())
}
