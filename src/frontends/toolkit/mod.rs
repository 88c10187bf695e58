//! `hipify-rs toolkit`: makes a folder that a build system takes for a CUDA toolkit.
//!
//! The folder holds names, not NVIDIA's code. Its `nvcc` and host compilers call this program, which
//! translates what they read. Its headers and libraries are there for a build's searches to find.

mod active;
mod api;
mod folder;
mod gcc_stages;
mod headers;
pub mod host_compiler;
mod libraries;
mod rocm;
mod scripts;
mod tools;

use std::path::PathBuf;

pub use active::{Toolkit, leave_path};
use folder::{Folder, Plan};
use rocm::Rocm;

use super::Exit;
use crate::engine::Engine;
use crate::engine::version::Version;
use crate::error::Result;
use crate::load::config::{Config, RocmChoice};
use crate::report::terminal;
use crate::toolchain::{TOOLKIT_SETTINGS, Targets};

pub struct Request {
    pub folder: PathBuf,
    /// Lists of GPUs. With none, each compile chooses.
    pub archs: Vec<String>,
    pub cuda_version: Option<Version>,
}

pub fn run(request: &Request) -> Result<Exit> {
    let targets =
        (!request.archs.is_empty()).then(|| Targets::parse(&request.archs.join(","))).transpose()?;
    let folder = Folder::inspect(&request.folder)?;
    let rocm = Rocm::find()?;

    let mut config = Config::default();
    config.cuda_version = request.cuda_version;
    config.rocm_version = rocm.compiler.release().map(RocmChoice::Release);
    let engine = Engine::new(config.options(&mut terminal::note)?, &[])?;
    let toolkit = Toolkit::at(folder.root());

    let mut plan = Plan::default();
    add_layout(&mut plan, &engine);
    scripts::add(&mut plan, &toolkit, &rocm, targets.as_ref(), engine.options())?;
    headers::add(&mut plan, &engine, &rocm);
    headers::link_gccs_own(&mut plan);
    libraries::add(&mut plan, &toolkit, &engine, &rocm);
    if let Err(cause) = api::add(&mut plan, &folder, &engine, &rocm) {
        terminal::warning(format_args!(
            "C, C++ and CUDA code will build, but not a crate that calls libcuda or libcudart itself: {cause}"
        ));
    }
    folder.write(&plan)?;

    let activate = scripts::shell_word(&format!("{}/activate", toolkit.root()));
    terminal::note(format_args!("the toolkit is ready; before you build, run: . {activate}"));
    Ok(Exit::DONE)
}

/// The folders and version files by which builds recognise a toolkit.
fn add_layout(plan: &mut Plan, engine: &Engine) {
    let options = engine.options();
    let Version { major, minor, patch } = options.cuda_version;
    let version = format!("{major}.{minor}.{patch}");
    plan.text("version.txt", format!("CUDA Version {version}\n"));
    let part = serde_json::json!({ "name": "hipify-rs in place of the CUDA SDK", "version": version });
    let parts = serde_json::json!({ "cuda": part, "cuda_cudart": part, "cuda_nvcc": part });
    plan.text("version.json", format!("{parts:#}\n"));
    plan.text(
        TOOLKIT_SETTINGS,
        format!("cuda-version = \"{version}\"\nrocm-version = \"{}\"\n", options.rocm),
    );
    plan.text("nvvm/libdevice/README", "CMake needs this folder. The device libraries are ROCm's.\n");
    plan.text(active::PROBE_HEADER, include_str!("files/native-probe.h"));
    plan.text(active::CODE_OBJECT_HEADER, include_str!("files/code-object.h"));
    plan.link("include", active::include_folder());
    plan.link("lib", active::library_folder());
    plan.link("lib64", active::library_folder());
}
