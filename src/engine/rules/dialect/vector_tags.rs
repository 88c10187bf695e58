//! CUDA's vector types are structures with names, and ours are other names for a template's instances.
//!
//! ```cpp
//! struct float3;   void show(struct int2 at);                                              // before
//! template <class, unsigned> struct HIP_vector_type; typedef HIP_vector_type<float, 3> float3;
//! void show(int2 at);                                                                      // after
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::{Mark, is_vector_type};
use crate::engine::syntax::{Entity, ScopeKind};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let (tokens, around) = (cx.tokens, cx.file.traits_around());
    for keyword in cx.source.marked(Mark::Class).filter(|&at| is_vector_type(tokens.word(at + 1))) {
        let name = cx.spelling(keyword + 1);
        let is_own = cx
            .file
            .declarations(name.as_bytes())
            .iter()
            .any(|found| found.reach.is_live && found.entity == Entity::Other);
        if is_own || !around.has_toolkit || !cx.is_cuda_code(keyword) {
            continue;
        }
        match tokens.kind(keyword + 2) {
            Kind::Open(b'{') | Kind::Punct(b':') => {}
            Kind::Punct(b';') if tokens.word_before(keyword) != b"friend" => {
                let is_global = cx.syntax.scopes(keyword).all(|scope| scope.kind == ScopeKind::Linkage);
                if is_global && !around.has_c_unit {
                    let text = format!(
                        "extern \"C++\" {{ template <class, unsigned> struct HIP_vector_type; }} typedef {}",
                        instance(&name)
                    );
                    cx.rename(keyword, &text, ChangeKind::Declaration, None);
                }
            }
            _ => {
                cx.insert_before(keyword, "", ChangeKind::Declaration);
                cx.also_remove(keyword);
            }
        }
    }
}

fn instance(name: &str) -> String {
    let (stem, length) = name.split_at(name.len() - 1);
    let (sign, stem) = stem.strip_prefix('u').map_or(("", stem), |rest| ("unsigned ", rest));
    format!("HIP_vector_type<{sign}{}, {length}>", stem.replace("longlong", "long long"))
}
