//! The names that PyTorch's hipify gives to files.

use crate::engine::tree_path::{file_name, folder};

/// Holds the compatibility headers of outputs that lie beside their sources. It ends like a tree's own
/// folder, so that the rules know includes of it, and differs, since it marks no folder as generated.
pub const OWN_FOLDER: &str = "_torch_hipify";

/// PyTorch's own build rewrites the files of these folders where they stand.
#[cfg(feature = "cli")]
const REWRITTEN_IN_PLACE: [&str; 3] = ["torch/", "third_party/nvfuser/", "tools/autograd/templates/"];

#[cfg(feature = "cli")]
pub fn is_out_of_place(path: &str) -> bool {
    !REWRITTEN_IN_PLACE.iter().any(|folder| path.starts_with(folder))
}

/// The stem, and the extension with its dot.
fn split_extension(name: &str) -> (&str, &str) {
    let leading_dots = name.len() - name.trim_start_matches('.').len();
    name.split_at(name.rfind('.').filter(|&dot| dot >= leading_dots).unwrap_or(name.len()))
}

fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// A path with HIP's words for CUDA's in its folders and its stem. It may be the same path.
pub fn with_hip_words(path: &str) -> String {
    let (stem, extension) = split_extension(file_name(path));
    let stem = joined(folder(path), stem).replace("cuda", "hip").replace("CUDA", "HIP").replace("THC", "THH");
    stem + if extension == ".cu" { ".hip" } else { extension }
}

/// The path with `_hip` after its stem.
#[cfg(feature = "cli")]
pub fn with_suffix(path: &str) -> String {
    let (stem, extension) = split_extension(file_name(path));
    joined(folder(path), &format!("{stem}_hip{extension}"))
}

/// The output's path for a source's, both relative to the project.
#[cfg(feature = "cli")]
pub fn hip_path(path: &str, is_extension: bool) -> String {
    let renamed = with_hip_words(path);
    match is_extension {
        true if renamed == path => with_suffix(path),
        false if !is_out_of_place(path) => path.to_owned(),
        false if folder(&renamed) == folder(path) => {
            joined(&joined(folder(path), "hip"), file_name(&renamed))
        }
        _ => renamed,
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn names_are_those_recorded_from_pytorch() {
        let recorded = include_str!("../../fixtures/pytorch/file-names.txt");
        for line in recorded.lines().filter(|line| !line.starts_with('#')) {
            let row: Vec<_> = line.split_whitespace().collect();
            assert_eq!([hip_path(row[0], true), hip_path(row[0], false)], row[1..]);
        }
    }
}
