//! HIP's runtime header, precompiled. Parsing it takes a small file four fifths of its time.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use super::{ARCHS, Rocm, run};

/// One of the compiler's runs over a HIP file.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    Host,
    /// For that GPU, at `-O2`.
    Device(&'a str),
}

impl Pass<'_> {
    pub fn hipcc(self, rocm: &Rocm) -> Command {
        let (arch, flags) = match self {
            Self::Host => (ARCHS[0], ["--offload-host-only", "-O0"]),
            Self::Device(arch) => (arch, ["--offload-device-only", "-O2"]),
        };
        let mut hipcc = rocm.hipcc(arch);
        hipcc.args(flags).arg("-Wno-unused-command-line-argument");
        hipcc
    }
}

/// A compiler that has already read `hipify/implicit.h`, and with it `hip/hip_runtime.h`.
pub fn after_runtime_header(rocm: &Rocm, pass: Pass<'_>) -> Result<Command, String> {
    type Outcome = Arc<OnceLock<Result<PathBuf, String>>>;
    static BUILT: Mutex<BTreeMap<String, Outcome>> = Mutex::new(BTreeMap::new());
    let target = match pass {
        Pass::Host => "host",
        Pass::Device(arch) => arch,
    };
    let name = format!("runtime-{}-{target}", rocm.release);
    let outcome = Arc::clone(BUILT.lock().unwrap().entry(name.clone()).or_default());
    let header = outcome.get_or_init(|| build(rocm, pass, &name)).clone()?;
    let mut hipcc = pass.hipcc(rocm);
    hipcc.args(["-Xclang", "-include-pch", "-Xclang"]).arg(header);
    Ok(hipcc)
}

/// Every test program builds it afresh, so it is never older than the compiler.
fn build(rocm: &Rocm, pass: Pass<'_>, name: &str) -> Result<PathBuf, String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let header = folder.join(format!("{name}.pch"));
    let mut hipcc = pass.hipcc(rocm);
    hipcc
        .args(["-S", "-emit-llvm", "-Xclang", "-emit-pch", "-fpch-instantiate-templates", "-o"])
        .arg(&header);
    run(hipcc.arg(super::repository("fixtures/device/runtime.hip")))?;
    Ok(header)
}
