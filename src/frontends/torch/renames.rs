//! Which files get another name: those that change, and all that include one of them.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::engine::lex::is_word_byte;
use crate::engine::mapping::Mappings;
use crate::engine::source::Mark;
use crate::engine::tree_path::{folder, has_extension};
use crate::engine::{Source, torch_paths};
use crate::error::Result;
use crate::fs::TreePath;
use crate::load::{Inputs, Observer, Translated, Translator};
use crate::output::summarise;

/// Besides the libraries' names.
const CHANGING_WORDS: [&[u8]; 6] =
    [b"__global__", b"__shared__", b"__syncthreads", b"__CUDACC__", b"CUDA_VERSION", b"USE_CUDA"];
/// PyTorch's hipify takes the `std` off these in CUDA files.
const MATH_FUNCTIONS: [&[u8]; 11] =
    [b"max", b"min", b"ceil", b"floor", b"exp", b"log", b"pow", b"fabs", b"fmod", b"remainder", b"frexp"];

/// Whether PyTorch's hipify would change a file, as it does for a name in a comment. Build files spell
/// out the names that it gives, so such a file gets its new name here too, even with the same content.
pub fn pytorch_would_change(source: &Source, mappings: &Mappings) -> bool {
    let text = source.text();
    let is_renamed = |word: &[u8]| {
        let has_prefix =
            [&b"cu"[..], b"CU", b"nv", b"NV", b"__nv"].iter().any(|prefix| word.starts_with(prefix));
        let twin = || mappings.entry(mappings.find(word)?, "")?.rocm_name;
        CHANGING_WORDS.contains(&word) || (has_prefix && twin().is_some_and(|twin| twin.as_bytes() != word))
    };
    let has_math = || {
        let mut members = memchr::memmem::find_iter(text, b"std::").map(|at| &text[at + "std::".len()..]);
        members.any(|rest| {
            MATH_FUNCTIONS
                .iter()
                .any(|name| rest.strip_prefix(*name).is_some_and(|rest| rest.starts_with(b"(")))
        })
    };
    let is_mapped =
        |path: &str| mappings.header(path).and_then(|entry| entry.target()).is_some_and(|to| to != path);
    source.marked(Mark::Launch).next().is_some()
        || source.includes.iter().any(|include| !include.is_quoted && is_mapped(&include.path))
        || text.split(|&byte| !is_word_byte(byte)).any(is_renamed)
        || (has_extension(source.path(), &["cu", "cuh"]) && has_math())
}

/// Marks every file that includes a marked one, directly or not.
pub fn spread_to_includers(is_marked: &mut [bool], includes: &[&[usize]]) {
    let mut includers = vec![Vec::new(); includes.len()];
    for (file, included) in includes.iter().enumerate() {
        included.iter().for_each(|&other| includers[other].push(file));
    }
    let mut waiting: Vec<_> = (0..is_marked.len()).filter(|&file| is_marked[file]).collect();
    while let Some(file) = waiting.pop() {
        waiting
            .extend(includers[file].iter().filter(|&&next| !std::mem::replace(&mut is_marked[next], true)));
    }
}

/// Gives the outputs of a tree the names that PyTorch's hipify gives to an extension's files.
pub fn rename_outputs(translator: &Translator, inputs: &mut Inputs, observer: &dyn Observer) -> Result<()> {
    let changes = |done: &Translated<'_>| {
        let name = done.source.path();
        done.translation.output.is_some()
            || folder(&torch_paths::with_hip_words(name)) != folder(name)
            || pytorch_would_change(&done.source, done.engine.mappings())
    };
    let (summary, mut is_renamed) = summarise(translator, inputs, observer, changes)?;
    let places: FxHashMap<_, _> = summary.files.iter().map(|file| file.path.as_str()).zip(0..).collect();
    let includes: Vec<Vec<usize>> = (summary.files.iter())
        .map(|file| file.includes.iter().filter_map(|name| places.get(name.as_str()).copied()).collect())
        .collect();
    spread_to_includers(&mut is_renamed, &includes.iter().map(Vec::as_slice).collect::<Vec<_>>());
    for input in &mut inputs.files {
        if places.get(input.name.as_str()).is_some_and(|&place| is_renamed[place]) {
            let renamed = TreePath::new(Path::new(&torch_paths::hip_path(input.name.as_str(), true)));
            input.output = renamed.unwrap_or_else(|| input.name.clone());
        }
    }
    Ok(())
}
