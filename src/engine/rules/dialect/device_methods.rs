//! Lets the host compile the small methods for the device that its code names and doesn't call.
//!
//! nvcc copies a kernel's argument without its constructor, and accepts a template for both sides that calls a method
//! for the device. In a template it also runs, on the host, the initializers of a constructor for the device.
//! clang needs all these methods on the host.
//!
//! ```cpp
//! __device__ Window(const Window& other) : first(other.first) {}                      // before
//! HIPIFY_HOST_DEVICE __device__ Window(const Window& other) : first(other.first) {}   // after
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::semantic::functions::FunctionKind;
use crate::engine::source::Mark;
use crate::engine::syntax::{Function, is_name};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let has_device_code = cx.semantics.may_have_device_code();
    for keyword in cx.source.marked(Mark::Class).filter(|_| has_device_code) {
        let Some(class) = cx.syntax.class_at(keyword) else { continue };
        let has_bases = (class.name..class.body.start).any(|at| tokens.is_punct(at, b':'));
        let bodies = tokens.outermost(class.body.clone()).filter(|&at| tokens.kind(at) == Kind::Open(b'{'));
        for method in bodies.filter_map(|open| cx.syntax.function_with_body(open)) {
            // All that override a virtual method must be for the same sides.
            let may_be_virtual = has_bases || method.header_words().any(|word| word == b"virtual");
            // The host can compile a body that calls nothing and names nothing of the device's.
            let is_portable = || {
                method.body().all(|at| {
                    !(is_name(tokens.word(at)) && tokens.is_called(at))
                        && Mark::of_word(tokens.word(at)) != Some(Mark::BuiltIn)
                })
            };
            if !may_be_virtual
                && cx.semantics.space_of(method.header_words()) == Space::Device
                && is_portable()
            {
                add_host(
                    cx,
                    method,
                    tokens.word(class.name),
                    tokens.kind_before(keyword) == Kind::Punct(b'>'),
                );
            }
        }
    }
}

fn add_host<'a>(cx: &mut Context<'a>, method: Function<'a>, class: &[u8], is_template: bool) -> Option<()> {
    let tokens = cx.tokens;
    let is_called = |word: &[u8]| {
        let mut callers =
            cx.file.functions(word).into_iter().filter(|found| found.kind == FunctionKind::CalledOnBothSides);
        callers.any(|caller| {
            cx.semantics.space_of(caller.qualifiers.iter().map(|word| &**word)) == Space::HostAndDevice
        })
    };
    let is_special = method.body().is_empty() && method.header_words().any(|word| word == class);
    if !is_special && !method.header_words().any(is_called) {
        return None;
    }
    let declarator = cx.syntax.quietly(|| method.declarator())?;
    let (name, parameters) = (declarator.name()?, declarator.parameters()?);
    let takes_own_class = || match parameters[..] {
        [only] => {
            only.type_name().and_then(|written| written.name()).is_some_and(|at| tokens.word(at) == class)
        }
        _ => false,
    };
    let only_stores = || {
        let mut initializers = declarator.tokens().end..method.body().start;
        let outside = tokens.enclosing(name);
        let is_call =
            |at: usize| is_name(tokens.word(at)) && tokens.is_called(at) && tokens.enclosing(at) != outside;
        !parameters.is_empty()
            && !initializers.any(|at| is_call(at) || Mark::of_word(tokens.word(at)) == Some(Mark::BuiltIn))
    };
    let is_needed = match tokens.word(name) {
        b"" => is_special,
        word if word == class => is_special && (takes_own_class() || (is_template && only_stores())),
        word => is_called(word),
    };
    let qualifier =
        declarator.declaration.specifiers().find(|&at| cx.semantics.means(tokens.word(at), b"__device__"))?;
    let is_done = method.header_words().any(|word| word == b"HIPIFY_HOST_DEVICE");
    if is_needed && !is_done && cx.is_cuda_code(name) && !cx.claimed.contains(&qualifier) {
        // gcc may read the class too, with a macro for the qualifier that is then empty.
        cx.insert_before(qualifier, "HIPIFY_HOST_DEVICE ", ChangeKind::Declaration);
        cx.need_header("hipify/guards.h");
    }
    Some(())
}
