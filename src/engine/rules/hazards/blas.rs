//! Uses of cuBLAS that depend on more than a name.
//!
//! ```cpp
//! cublasGemmEx(handle, ..., a, CUDA_R_8I, ..., c, CUDA_R_32F, ...);   // warning: rocBLAS refuses these types
//! auto light = (cublasLtHandle_t)handle;                              // note: it gets a handle of its own
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::syntax::{Expr, ExprKind};

/// The position of A's type in each of these calls.
const INPUT_TYPE: usize = 8;

pub fn apply(cx: &mut Context<'_>) {
    for at in cx.source.sites.iter().map(|site| site.token) {
        let word = cx.tokens.word(at);
        match word.strip_suffix(b"_64").unwrap_or(word) {
            b"cublasGemmEx" | b"cublasGemmBatchedEx" | b"cublasSgemmEx" => check_types(cx, at, 15),
            b"cublasGemmStridedBatchedEx" => check_types(cx, at, 17),
            b"cublasLtHandle_t" => check_cast(cx, at),
            _ => {}
        }
    }
}

fn check_types(cx: &mut Context<'_>, name: usize, result_type: usize) {
    // Nearly no file has such a product, and those needn't be parsed.
    if !cx.is_cuda_code(name) || cx.source.occurrences(b"CUDA_R_8I", 0..usize::MAX).next().is_none() {
        return;
    }
    let arguments = cx.syntax.call_of(name).map(Expr::arguments).unwrap_or_default();
    let is = |position: usize, wanted: &[u8]| {
        let Some(written) = arguments.get(position).and_then(|argument| argument.name()) else {
            return false;
        };
        let value = cx.semantics.only_value(written).and_then(Expr::name).unwrap_or(written);
        cx.tokens.word(value) == wanted
    };
    if is(INPUT_TYPE, b"CUDA_R_8I") && is(result_type, b"CUDA_R_32F") {
        let message = "rocBLAS doesn't multiply 8-bit integers into floats, so this call fails";
        let advice = "ask for `CUDA_R_32I` with `CUBLAS_COMPUTE_32I`, and convert the result";
        cx.report(Code::BehavesDifferently, name, "8-bit product", message.into(), advice);
    }
}

fn check_cast(cx: &mut Context<'_>, name: usize) {
    let is_from_blas = |cast| match Expr::kind(cast) {
        ExprKind::Cast { operand, .. } => {
            cx.type_of(operand.bare()).is_some_and(|found| found.name == b"cublasHandle_t")
        }
        _ => false,
    };
    let cast = || cx.syntax.quietly(|| cx.syntax.expression_at(name).is_some_and(is_from_blas));
    if cx.is_cuda_code(name) && cx.syntax.may_convert(name) && cast() {
        let message = "a cuBLAS handle is no cuBLASLt handle on ROCm, so it gets one at its first use";
        let advice = "that allocates: use it once before any stream capture, or call `cublasLtCreate`";
        cx.report_once(Code::PortingNote, name, "cublasLtHandle_t", message.into(), advice);
    }
}
