//! Supplies `_Bool`, which gcc's `<stdbool.h>` defines for C++ and clang's doesn't.
//!
//! ```text
//! #include <stdbool.h>     #include "_hipify/include/hipify/c_bool.h"
//! _Bool done;           →  #include <stdbool.h>
//!                          _Bool done;
//! ```

use crate::engine::rules::Context;

pub fn apply(cx: &mut Context<'_>) {
    let below = cx.file.traits_below();
    let is_for_nvcc = cx.source.is_cuda_unit() || cx.file.own_traits().has_device_code;
    if is_for_nvcc && below.uses_cuda && below.names_c_bool && below.includes_stdbool_h {
        cx.need_header("hipify/c_bool.h");
    }
}
