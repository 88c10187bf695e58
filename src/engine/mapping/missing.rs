//! The names without an equivalent that a header under `hipify/missing/` declares. The headers are the only list.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::engine::compat;
use crate::engine::lex::is_word_byte;

const PREFIX: &str = "hipify_missing_";

#[derive(Debug, Clone, Copy)]
pub struct Missing {
    /// Its name in the header.
    pub target: &'static str,
    pub header: &'static str,
    /// A call of it doesn't build.
    pub is_function: bool,
}

/// Read at the first name without an equivalent, so that other trees pay nothing.
static DECLARED: LazyLock<FxHashMap<&'static str, Missing>> = LazyLock::new(|| {
    let mut declared = FxHashMap::default();
    // `driver.h` comes before `driver_pointers.h`, which includes it and uses its names.
    for (header, text) in compat::under("hipify/missing/") {
        for (start, _) in text.match_indices(PREFIX) {
            let length = text[start..].bytes().take_while(|&byte| is_word_byte(byte)).count();
            let target = &text[start..start + length];
            let is_function = text[..start].ends_with("HIPIFY_MISSING_FUNCTION(");
            declared.entry(&target[PREFIX.len()..]).or_insert(Missing { target, header, is_function });
        }
    }
    declared
});

pub(super) fn find(name: &[u8]) -> Option<Missing> {
    DECLARED.get(std::str::from_utf8(name).ok()?).copied()
}
