//! Braces that fill one of the API's structures by position, where HIP's has its fields in another order.
//!
//! ```cpp
//! cudaMemsetParams fill = {to, 0, 7, 4, n, 1};   // becomes
//! hipMemsetParams fill = {.dst = to, .pitch = 0, .value = 7, .elementSize = 4, .width = n, .height = 1};
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::syntax::{Expr, ExprKind};
use crate::engine::translation::ChangeKind;
use crate::engine::tree_path;

/// In CUDA's order.
fn fields_of(structure: &[u8]) -> Option<&'static [&'static str]> {
    Some(match structure {
        b"cudaMemsetParams" | b"cudaMemsetParamsV2" => {
            &["dst", "pitch", "value", "elementSize", "width", "height"]
        }
        b"cudaKernelNodeParams" | b"cudaKernelNodeParamsV2" => {
            &["func", "gridDim", "blockDim", "sharedMemBytes", "kernelParams", "extra"]
        }
        b"cudaAccessPolicyWindow" | b"CUaccessPolicyWindow" => {
            &["base_ptr", "num_bytes", "hitRatio", "hitProp", "missProp"]
        }
        b"cudaGraphInstantiateParams" | b"CUDA_GRAPH_INSTANTIATE_PARAMS" => {
            &["flags", "uploadStream", "errNode_out", "result_out"]
        }
        _ => return None,
    })
}

pub fn apply(cx: &mut Context<'_>) {
    for at in cx.source.sites.iter().map(|site| site.token) {
        let Some(fields) = fields_of(cx.tokens.word(at)).filter(|_| cx.reach(at).is_live) else { continue };
        for list in lists_of(cx, at) {
            name_fields(cx, list, fields);
        }
    }
}

/// The lists that fill the structure that is named at a token: its own, and those of what it declares.
fn lists_of<'a>(cx: &Context<'a>, structure: usize) -> Vec<Expr<'a>> {
    let is_list = |value: &Expr<'a>| matches!(value.kind(), ExprKind::List { .. });
    if let Some(list) = cx.syntax.quietly(|| cx.syntax.expression_at(structure)).filter(is_list) {
        return vec![list];
    }
    let declarators =
        cx.syntax.declaration_at(structure).map(|found| found.declarators()).unwrap_or_default();
    let mut lists = Vec::new();
    for variable in declarators.into_iter().filter(|variable| variable.is_object()) {
        for &value in cx.semantics.values(variable).iter() {
            let list = match value.kind() {
                ExprKind::Assignment { value, .. } => value,
                // A list of one element counts as that element.
                _ => value.parent().filter(is_list).filter(|_| !is_list(&value)).unwrap_or(value),
            };
            let elements = if variable.indirections() > 0 { list.arguments() } else { vec![list] };
            lists.extend(elements.into_iter().filter(|it| matches!(it.kind(), ExprKind::List { of: None })));
        }
    }
    lists
}

fn name_fields<'a>(cx: &mut Context<'a>, list: Expr<'a>, fields: &[&str]) {
    let (tokens, elements) = (cx.tokens, list.arguments());
    let is_zero = |it: &Expr<'a>| {
        cx.semantics.constant(*it) == Some(0)
            || matches!(tokens.word(it.tokens().start), b"NULL" | b"nullptr")
    };
    let is_copy = matches!(elements[..], [only] if cx.type_of(only).is_some_and(|found| fields_of(found.name).is_some()));
    if is_copy
        || elements.iter().all(is_zero)
        || elements.iter().any(|it| tokens.is_punct(it.tokens().start, b'.'))
    {
        return;
    }
    // g++ takes designators only in the structure's own order.
    if cx.source.is_cuda_unit() || tree_path::has_extension(cx.source.path(), &["c", "cuh"]) {
        for (element, field) in elements.iter().zip(fields) {
            cx.insert_before(element.tokens().start, format!(".{field} = "), ChangeKind::Declaration);
        }
    } else {
        let message = "HIP's structure has its fields in another order, so these values go to the wrong ones";
        let advice = "start from `= {}`, and assign each field by its name";
        cx.report(Code::BehavesDifferently, list.tokens().start, "order of fields", message.into(), advice);
    }
}
