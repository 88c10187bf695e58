//! Calls of host functions in functions for the device. nvcc only warns of one in a function for both sides, and
//! ignores one in an inline function that nothing calls. clang is told to wait likewise until device code needs it.
//!
//! ```cpp
//! __host__ __device__ void Grid::save() { write(cells); }                        // before
//! HIPIFY_DEVICE_INLINE __host__ __device__ void Grid::save() { write(cells); }   // after
//!
//! inline __device__ float noise() { return rand(); }                      // before
//! inline __device__ float HIPIFY_HOST_DEVICE noise() { return rand(); }   // after
//! ```
//!
//! `exit` ends the kernel. Eigen's iterative solver makes such calls itself, and gets a warning.

use crate::engine::diagnostic::{Code, Impact};
use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::semantic::heads::{head_word, head_words};
use crate::engine::syntax::{Head, Place};
use crate::engine::translation::ChangeKind;

/// The C library's functions that no GPU has, and that functions for both sides are seen to call.
const HOST_LIBRARY: &str = "atof atoi calloc drand48 fclose fflush fopen fprintf fputs fread fscanf fwrite getenv \
    memcmp memmove perror putchar puts qsort rand realloc snprintf sprintf srand sscanf strcat strcmp strcpy strlen \
    strncmp strncpy";

const MAX_DEPTH: usize = 128;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.semantics.may_have_device_code() || cx.source.conditions.outline.is_translated {
        return;
    }
    for head in cx.syntax.heads() {
        let Some(open) = head.body.filter(|&open| cx.is_cuda_code(open)) else { continue };
        let space = cx.syntax.quietly(|| cx.space(open + 1)).unwrap_or(Space::Unmarked);
        if space == Space::Unmarked {
            continue;
        }
        report_eigen_solver(cx, open..head.end, space);
        if says(cx, head, &[b"__global__"]) {
            continue;
        }
        let is_call = |&at: &usize| {
            tokens.is_called(at)
                && (cx.syntax.is_plain_call(at) || is_in_std(cx, at))
                && cx.reach(at).is_in_device_pass
                && cx.is_cuda_code(at)
                && !cx.source.controls.is_off(tokens.range(at).start)
        };
        let calls: Vec<_> = (open..head.end).filter(is_call).collect();
        for &name in calls.iter().filter(|&&at| tokens.word(at) == b"exit" && space == Space::HostAndDevice) {
            end_kernel(cx, name);
        }
        if let Some(call) = calls.into_iter().find(|&at| is_for_host(cx, at) && is_surely_made(cx, at)) {
            put_off(cx, head, space, call);
        } else if space == Space::HostAndDevice && !is_compiled_on_use(cx, head) && may_call_library(cx, head)
        {
            make_inline(cx, head, "HIPIFY_UNLINKED_INLINE ");
        }
    }
}

/// Only matrices of 2 and 3 rows have a solver that is all device code.
fn report_eigen_solver(cx: &mut Context<'_>, body: std::ops::Range<usize>, space: Space) -> Option<()> {
    const SOLVER: &str = "SelfAdjointEigenSolver";
    let tokens = cx.tokens;
    let name = body.clone().find(|&at| tokens.word(at) == SOLVER.as_bytes())?;
    let is_small = |at: usize| {
        matches!(tokens.spelling(at), b"2" | b"3" | [b'M', b'a', b't', b'r', b'i', b'x', b'2' | b'3', ..])
    };
    let is_direct = tokens.words(body).any(|word| word == b"computeDirect");
    if space == Space::Device && !is_direct && !(name..cx.syntax.closing_angle(name + 1)?).any(is_small) {
        let message =
            format!("for more than 3 rows, Eigen's `{SOLVER}` calls host functions, which clang refuses");
        let advice = "solve on the host or with a function of your own, unless the matrix is that small";
        cx.with_impact(Impact::BlocksIfUsed, |cx| {
            cx.report(Code::CompileError, name, SOLVER, message, advice)
        });
    }
    Some(())
}

fn is_in_std(cx: &Context<'_>, name: usize) -> bool {
    cx.tokens.kind_before(name) == Kind::Scope && cx.tokens.word(back(name, 2)) == b"std"
}

fn says(cx: &Context<'_>, head: &Head, wanted: &[&[u8]]) -> bool {
    head_words(cx.tokens, head).any(|word| wanted.iter().any(|wanted| cx.semantics.means(word, wanted)))
}

fn is_for_host(cx: &Context<'_>, name: usize) -> bool {
    let word = cx.tokens.word(name);
    let is_librarys = || {
        HOST_LIBRARY.split(' ').any(|known| known.as_bytes() == word)
            && cx.semantics.overloads(word).all.is_empty()
            && cx.semantics.expansion(word).is_none()
    };
    let is_variable = || {
        let found = cx.syntax.quietly(|| cx.semantics.binding_of(name));
        found.is_some_and(|found| matches!(found.place, Place::Local(_)) || !cx.tokens.is_called(found.token))
    };
    (is_librarys() || (!is_in_std(cx, name) && cx.semantics.is_for_host_alone(word))) && !is_variable()
}

/// A macro may drop its arguments, or keep them for one pass.
fn is_surely_made(cx: &Context<'_>, name: usize) -> bool {
    let tokens = cx.tokens;
    let may_drop = |word: &[u8]| {
        matches!(word, b"sizeof" | b"decltype" | b"noexcept" | b"assert")
            || (!word.is_empty() && !word.iter().any(u8::is_ascii_lowercase))
            || cx.semantics.expansion(word).is_some()
    };
    let around = std::iter::successors(tokens.enclosing(name), |&open| tokens.enclosing(open));
    !around
        .take(MAX_DEPTH)
        .any(|open| tokens.kind(open) == Kind::Open(b'(') && may_drop(tokens.word_before(open)))
}

fn end_kernel(cx: &mut Context<'_>, name: usize) {
    if cx.semantics.overloads(b"exit").all.is_empty() && cx.semantics.expansion(b"exit").is_none() {
        cx.rename(name, "hipify_exit", ChangeKind::Name, None);
        if is_in_std(cx, name) {
            cx.also_remove(name - 2);
        }
        cx.need_header("hipify/device/exit.h");
    }
}

/// Whether a function calls a method or a function in `std` that the project doesn't declare, and so may be the host's.
fn may_call_library(cx: &Context<'_>, head: &Head) -> bool {
    let tokens = cx.tokens;
    (head.open..head.end).filter(|&at| tokens.is_called(at) && cx.reach(at).is_in_device_pass).any(|at| {
        let word = tokens.word(at);
        (tokens.is_member_access(at)
            || (is_in_std(cx, at) && word != b"exit" && !cx.semantics.may_be_foreign(word)))
            && cx.semantics.overloads(word).few().is_some_and(|all| {
                all.iter().all(|found| cx.semantics.space_of(found.words()) == Space::Unmarked)
            })
            && !cx.source.controls.is_off(tokens.range(at).start)
    })
}

fn is_compiled_on_use(cx: &Context<'_>, head: &Head) -> bool {
    head.class.is_some()
        || cx.tokens.word(head.start) == b"template"
        || says(cx, head, &[b"inline", b"__inline__", b"__forceinline__", b"constexpr", b"static"])
}

/// `inline` can't follow the `*` of a result, as a qualifier can.
fn make_inline(cx: &mut Context<'_>, head: &Head, marker: &str) {
    let tokens = cx.tokens;
    let mut leading =
        tokens.outermost(head.specifiers()).take_while(|&at| !matches!(tokens.kind(at), Kind::Punct(_)));
    let qualifier = leading.find(|&at| {
        !tokens.in_directive(at)
            && [&b"__host__"[..], b"__device__"].iter().any(|side| cx.semantics.means(tokens.word(at), side))
    });
    cx.insert_before(qualifier.unwrap_or(head.start), marker, ChangeKind::Declaration);
    cx.need_header("hipify/guards.h");
}

fn put_off(cx: &mut Context<'_>, head: &Head, space: Space, call: usize) {
    if space == Space::Device {
        // Any other declaration, specialization or override would need the mark too.
        let is_alone = cx.semantics.overloads(head_word(cx.tokens, head)).all.len() == 1;
        if is_compiled_on_use(cx, head) && is_alone && !says(cx, head, &[b"virtual"]) {
            cx.insert_before(head.qualified, "HIPIFY_HOST_DEVICE ", ChangeKind::Declaration);
            cx.need_header("hipify/guards.h");
        }
    } else if !is_compiled_on_use(cx, head) {
        make_inline(cx, head, "HIPIFY_DEVICE_INLINE ");
        let (callee, caller) = (cx.spelling(call), cx.spelling(head.name));
        let message = format!("`{callee}` runs only on the host, so device code can't call this `{caller}`");
        let advice = "if device code does call it, put this call under `#ifndef __CUDA_ARCH__`";
        cx.with_impact(Impact::BlocksIfUsed, |cx| {
            cx.report(Code::CompileError, call, &callee, message, advice)
        });
    }
}
