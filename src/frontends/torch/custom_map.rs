//! hipify_torch's custom map: replacements of text, made before the translation.

use std::collections::BTreeMap;
use std::path::Path;

use memchr::memmem;
use serde::Deserialize;

use crate::engine::edit::{self, Edit};
use crate::engine::lex::is_word_byte;
use crate::error::{Error, Result};
use crate::load::config::read_text;

/// The file that applies if the project's folder has it and the request names no other.
pub const DEFAULT_FILE: &str = "custom_hipify_mapping.json";

#[derive(Default, Deserialize)]
pub struct CustomMap {
    custom_map: BTreeMap<String, String>,
}

impl CustomMap {
    pub fn read(path: &Path) -> Result<Self> {
        let map: Self = serde_json::from_str(&read_text(path)?).map_err(|cause| Error::at(path, cause))?;
        if map.custom_map.contains_key("") {
            return Err(Error::at(path, "a key of `custom_map` is empty"));
        }
        Ok(map)
    }

    /// `None` where no key occurs. A key matches no part of a longer word, and the longest key wins.
    pub fn apply(&self, text: &[u8]) -> Option<Vec<u8>> {
        let splits_word = |at: usize| {
            at > 0 && text.get(at - 1..=at).is_some_and(|pair| pair.iter().copied().all(is_word_byte))
        };
        let mut edits = Vec::new();
        for (key, target) in &self.custom_map {
            let places = memmem::find_iter(text, key).map(|start| start..start + key.len());
            let whole = places.filter(|range| !splits_word(range.start) && !splits_word(range.end));
            edits.extend(whole.map(|range| Edit { range, text: target.clone().into_bytes().into() }));
        }
        edits.sort_by_key(|edit| (edit.range.start, std::cmp::Reverse(edit.range.end)));
        edits.dedup_by(|next, kept| next.range.start < kept.range.end);
        (!edits.is_empty()).then(|| edit::apply(text, 0..text.len(), &edits)).filter(|mapped| mapped != text)
    }
}
