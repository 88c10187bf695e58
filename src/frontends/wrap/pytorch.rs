//! The headers of a PyTorch that was built for ROCm. There are thousands, and they need no translation.

use std::fs;
use std::path::Path;

use super::reach::SearchFolder;
use crate::engine::options::Torch;
use crate::load::Provider;
use crate::load::config::Config;
use crate::toolchain::gcc::Argument;

/// Leaves such folders to the compiler, and gives the project's code the names that they use, unless the
/// settings turn PyTorch's names off. Returns what the headers expect on the command line.
pub fn use_as_installed(folders: &mut [SearchFolder], config: &mut Config) -> Option<Argument> {
    let mut found = None;
    for folder in folders.iter_mut().filter(|folder| folder.owner == Provider::PyTorch) {
        let names = folder
            .location
            .real
            .ancestors()
            .take(5)
            .find_map(names_of)
            .filter(|_| config.torch != Some(None));
        // Those of a build for CUDA are translated like the project's own.
        folder.owner = if names.is_some() { Provider::Installed } else { Provider::Project };
        found = found.or(names);
    }
    config.torch = config.torch.or(found.map(Some));
    found.map(|_| Argument::Define("USE_ROCM=1".into()))
}

/// Version 2 of PyTorch's hipify keeps CUDA's names for PyTorch's own classes.
fn names_of(include: &Path) -> Option<Torch> {
    let header = fs::read_to_string(include.join("c10/hip/HIPStream.h")).ok()?;
    Some(if header.contains("_API CUDAStream") { Torch::V2 } else { Torch::V1 })
}
