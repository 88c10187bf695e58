//! A file for each of CUDA's headers. Builds search for them and read their versions.
//! A compiler reads one only where a macro names it by its path.

use std::path::Path;

use super::active;
use super::folder::Plan;
use super::rocm::Rocm;
use crate::engine::{Engine, compat};
use crate::frontends::wrap::computed;
use crate::toolchain::{c_compiler, defined_number};

const COMMENT: &str = "// Made by `hipify-rs toolkit`, so that a build finds this name. A translated file includes ROCm's header instead.";
const ERROR: &str = "this include of a CUDA header was not translated: use the toolkit's nvcc, gcc or g++, or put 'hipify-rs wrap' before the compiler";

const PACKAGE: &str = include_str!("files/cccl-config.cmake");
const PACKAGE_VERSION: &str = include_str!("files/cccl-config-version.cmake");

pub fn add(plan: &mut Plan, engine: &Engine, rocm: &Rocm) {
    let (mappings, versions) = (engine.mappings(), versions(engine, rocm));
    let headers = mappings.header_names().filter(|name| {
        let Some(entry) = mappings.header(name).filter(|entry| entry.target().is_some()) else {
            return false;
        };
        let links = &mappings.library(entry.library).links;
        links.is_empty() || links.iter().any(|(_, twin)| rocm.has_library(twin))
    });
    let has_version = versions.iter().filter(|(name, ..)| name.contains('/')).map(|&(name, ..)| name);
    for name in headers.chain(has_version) {
        let macros = versions.iter().filter(|(header, ..)| *header == name);
        let macros: String = macros.map(|(_, name, value)| format!("#define {name} {value}\n")).collect();
        let translated = format!("<{}/{name}>", computed::FOR_TOOLKIT);
        let text = format!(
            "{COMMENT}\n#if __has_include({translated})\n#include {translated}\n#else\n\
             #ifndef {}\n#error \"{ERROR}\"\n#endif\n{macros}#endif\n",
            computed::PROBING
        );
        plan.text(&format!("{}/{name}", active::include_folder()), text);
    }

    let Some((.., number)) = versions.iter().find(|(_, name, _)| *name == "THRUST_VERSION") else { return };
    let version = format!("{}.{}.{}", number / 100_000, number / 100 % 1000, number % 100);
    for package in ["cccl", "cub", "libcudacxx", "thrust"] {
        let start = format!("{}/cmake/{package}/{package}-config", active::library_folder());
        plan.text(&format!("{start}.cmake"), PACKAGE);
        plan.text(
            &format!("{start}-version.cmake"),
            format!("set(PACKAGE_VERSION {version})\n{PACKAGE_VERSION}"),
        );
    }
}

/// nvcc reads CUDA sources with gcc's search path. The rest of that folder would clash with clang's own headers.
pub fn link_gccs_own(plan: &mut Plan) {
    let Ok(answer) = c_compiler().arg("-print-file-name=include").output() else { return };
    let folder = String::from_utf8_lossy(&answer.stdout);
    for name in ["backtrace.h", "backtrace-supported.h", "quadmath.h", "quadmath_weak.h"] {
        let header = format!("{}/{name}", folder.trim_end());
        if Path::new(&header).is_absolute() && Path::new(&header).is_file() {
            plan.link(&format!("{}/{name}", active::GCC_HEADERS), header);
        }
    }
}

/// The macros that finders read as text: the header, the name, and the value that translated code sees.
fn versions(engine: &Engine, rocm: &Rocm) -> Vec<(&'static str, &'static str, u32)> {
    let options = engine.options();
    let (cuda, number) = (options.cuda_version, options.cuda_version_number());
    let mut found = vec![
        ("cuda.h", "CUDA_VERSION", number),
        ("cuda_runtime_api.h", "CUDART_VERSION", number),
        ("cublas_api.h", "CUBLAS_VER_MAJOR", cuda.major.into()),
        ("cublas_api.h", "CUBLAS_VER_MINOR", cuda.minor.into()),
        ("cublas_api.h", "CUBLAS_VER_PATCH", 0),
    ];
    let ours: String =
        compat::closure(["hipify/cudnn.h"]).iter().map(|path| compat::contents(path, options)).collect();
    let of_rocm = |name| rocm.header(name).unwrap_or_default();
    let cudnn = &["CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"][..];
    let sources = [
        ("cudnn_version.h", cudnn, ours.clone()),
        ("cudnn.h", cudnn, ours),
        ("nccl.h", &["NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH", "NCCL_VERSION_CODE"], of_rocm("rccl/rccl.h")),
        ("thrust/version.h", &["THRUST_VERSION"], of_rocm("thrust/version.h")),
    ];
    for (header, names, text) in sources {
        for &name in names {
            let translated = engine.mappings().lookup(name).and_then(|entry| entry.target()).unwrap_or(name);
            found.extend(defined_number(&text, translated).map(|value| (header, name, value)));
        }
    }
    // They are released together.
    let thrust = found.iter().find(|(_, name, _)| *name == "THRUST_VERSION").map(|&(.., value)| value);
    found.extend(thrust.map(|value| ("cub/version.cuh", "CUB_VERSION", value)));
    let as_cccl = |value: u32| value / 100_000 * 1_000_000 + value / 100 % 1000 * 1000 + value % 100;
    found.extend(thrust.map(|value| ("cuda/std/version", "CCCL_VERSION", as_cccl(value))));
    found
}
