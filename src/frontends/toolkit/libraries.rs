//! A file and a pkg-config package for each of CUDA's libraries that this ROCm can replace.
//!
//! The files are linker scripts. A link through `wrap` replaces their names anyway; another linker reads them.
//! A program that loads one by name gets an error, and never ROCm's functions in place of NVIDIA's.

use super::active::{self, Toolkit};
use super::folder::Plan;
use super::rocm::Rocm;
use crate::engine::Engine;
use crate::frontends::wrap::Libraries;

/// NVIDIA ships these as archives, though their names don't say so.
const ARCHIVES: [&str; 3] = ["cublas_device", "cudadevrt", "culibos"];
/// These come with NVIDIA's driver, so builds also look for them under `stubs`.
const OF_DRIVER: [&str; 2] = ["cuda", "nvidia-ml"];

pub fn add(plan: &mut Plan, toolkit: &Toolkit, engine: &Engine, rocm: &Rocm) {
    let (folder, cuda) = (active::library_folder(), engine.options().cuda_version);
    let release = format!("{}.{}", cuda.major, cuda.minor);
    let libraries = Libraries::new(engine.mappings());
    for (name, twin) in libraries.iter().filter(|(_, twin)| twin.is_empty() || rocm.has_library(twin)) {
        let is_archive = name.contains("_static") || ARCHIVES.contains(&name);
        let file = format!("lib{name}.{}", if is_archive { "a" } else { "so" });
        plan.text(&format!("{folder}/{file}"), linker_script(twin, rocm));
        if OF_DRIVER.contains(&name) {
            plan.link(&format!("{folder}/stubs/{file}"), format!("../{file}"));
        }
        if !is_archive {
            let root = toolkit.root().replace('$', "$$").replace('#', "\\#");
            let package = format!(
                "cudaroot={root}\nlibdir=${{cudaroot}}/lib64\nincludedir=${{cudaroot}}/include\n\n\
                 Name: {name}\nDescription: {name} for AMD GPUs, through hipify-rs\nVersion: {release}\n\
                 Libs: \"-L${{libdir}}\" -l{name}\nCflags: \"-I${{includedir}}\"\n"
            );
            plan.text(&format!("{folder}/pkgconfig/{name}-{release}.pc"), package.clone());
            plan.text(&format!("{folder}/pkgconfig/{name}.pc"), package);
        }
    }
}

fn linker_script(twin: &str, rocm: &Rocm) -> String {
    let file =
        rocm.library_file(twin).map(|file| file.display().to_string()).filter(|file| !file.contains('"'));
    let input = match file {
        _ if twin.is_empty() => return "!<arch>\n".into(),
        Some(file) => format!("\"{file}\""),
        None => format!("-l{twin}"),
    };
    format!("/* A linker script, made by `hipify-rs toolkit`. */\nINPUT({input})\n")
}
