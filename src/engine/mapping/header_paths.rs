//! Includes that reach a header of the toolkit by more than its name, as `/usr/local/cuda/include/cuda.h` does.

use std::borrow::Cow;

use super::{Mappings, is_vendor_name};

impl Mappings {
    /// The name that the tables have for an include, where its path plainly leads into the toolkit. Otherwise the path.
    pub fn header_name<'p>(&self, path: &'p str) -> Cow<'p, str> {
        if !path.contains(['/', '\\']) || self.header(path).is_some() {
            return path.into();
        }
        let parts = parts(path);
        let mut splits = (0..parts.len()).filter(|&at| at == 0 || is_toolkit_folder(&parts[..at]));
        let name = splits.find_map(|at| Some(parts[at..].join("/")).filter(|it| self.header(it).is_some()));
        name.map_or(path.into(), Cow::Owned)
    }

    /// The header that any other path may mean. Other libraries have a `cuda.h` too, so a name alone says little.
    pub fn likely_header(&self, path: &str) -> Option<String> {
        let parts = parts(path);
        (1..parts.len()).find_map(|at| {
            let (folder, first, name) = (parts[at - 1], parts[at], parts[at..].join("/"));
            let stem = first.split('.').next().unwrap_or(first);
            let is_likely = if at + 1 < parts.len() {
                matches!(first, "cub" | "thrust") && [first, "cccl", "include"].contains(&folder)
            } else {
                (is_vendor_name(stem.as_bytes()) && stem.contains('_'))
                    || folder == "include"
                    || (folder.eq_ignore_ascii_case(stem) && (at == 1 || stem != "cuda"))
            };
            Some(name).filter(|name| is_likely && self.header(name).is_some_and(|entry| !entry.is_users))
        })
    }
}

fn parts(path: &str) -> Vec<&str> {
    /// A longer path names no file.
    const MAX_PARTS: usize = 64;
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).take(MAX_PARTS).collect()
}

/// Whether a folder is the `include` of an installation, such as `cuda-12.4/targets/x86_64-linux/include`.
fn is_toolkit_folder(folder: &[&str]) -> bool {
    let ([above @ .., "include"] | [above @ .., "include", "cccl"]) = folder else { return false };
    let names_product = |part: &&str| {
        let part = part.to_ascii_lowercase();
        let is_release = |rest: &str| rest.bytes().all(|byte| b"-_.0123456789".contains(&byte));
        ["cuda", "cudatoolkit", "cudnn", "nccl", "nvidia"]
            .iter()
            .any(|product| part.strip_prefix(product).is_some_and(is_release))
    };
    matches!(above, ["usr"] | ["usr", "local"]) || above.iter().rev().take(3).any(names_product)
}
