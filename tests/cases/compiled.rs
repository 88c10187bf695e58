//! The checks that need the HIP compiler.
//!
//! Parsing HIP's headers is most of the cost, so the runtime header is precompiled, and the source is compiled
//! once for the host and once for each GPU. Linking, assembling and running all start from that IR.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Failed;

use crate::case::Case;
use crate::common::precompiled::{self, Pass};
use crate::common::{Rocm, repository, run};
use crate::{text, values};

const SOURCE: &str = "out/main.cu";
const IR: &str = "device.ll";

pub fn check(case: &Case, rocm: &Rocm) -> Result<(), Failed> {
    let work = text::translate(case)?;
    let work = work.path();
    let mut archs: Vec<&str> = match (case.archs.as_slice(), case.computes) {
        ([], true) => vec!["gfx90a", "gfx1100"],
        ([], false) => vec!["gfx90a"],
        (named, _) => named.iter().map(String::as_str).collect(),
    };
    if rocm.is_tested_in_full() || case.only_release.is_some() {
        run(compiler(rocm, Pass::Host, work)?.args(["-S", "-emit-llvm", "-o", "host.ll"]))?;
    } else {
        archs.truncate(1);
    }
    for arch in &archs {
        // Each family has instructions of its own, so without 'archs' the assembly is gfx90a's.
        let assembles = !case.archs.is_empty() || *arch == archs[0];
        check_device(case, rocm, work, arch, assembles).map_err(|error| format!("on {arch}: {error}"))?;
    }
    Ok(())
}

fn compiler(rocm: &Rocm, pass: Pass<'_>, work: &Path) -> Result<Command, String> {
    let source = fs::read(work.join(SOURCE)).map_err(|error| format!("{SOURCE}: {error}"))?;
    let source = String::from_utf8_lossy(&source);
    let first = source.lines().find(|line| !line.is_empty() && !line.starts_with("//"));
    // Any other file must show that it brings in the runtime header itself.
    let mut hipcc = match first {
        Some("#include \"_hipify/include/hipify/implicit.h\"") => {
            precompiled::after_runtime_header(rocm, pass)?
        }
        _ => pass.hipcc(rocm),
    };
    hipcc.current_dir(work).args(["-w", "@out/_hipify/clang.rsp", SOURCE]);
    Ok(hipcc)
}

fn check_device(case: &Case, rocm: &Rocm, work: &Path, arch: &str, assembles: bool) -> Result<(), String> {
    run(compiler(rocm, Pass::Device(arch), work)?.args(["-S", "-emit-llvm", "-o", IR]))?;

    let mut backend = rocm.clang();
    backend.current_dir(work).arg(format!("-mcpu={arch}"));
    backend.args(["--target=amdgcn-amd-amdhsa", "-nogpulib", "-w", "-O2", "-Xclang", "-disable-llvm-passes"]);
    let reads_assembly = assembles && !case.assembly.is_empty();
    run(backend.args(reads_assembly.then_some("-save-temps")).args([IR, "-o", "device.co"]))?;

    if reads_assembly {
        let assembly = fs::read_to_string(work.join("device.s")).map_err(|error| error.to_string())?;
        if let Some((text, wanted)) =
            case.assembly.iter().find(|(text, wanted)| assembly.contains(text) != *wanted)
        {
            return Err(format!("the assembly {} '{text}'", if *wanted { "lacks" } else { "has" }));
        }
    }
    if case.computes {
        let recording = case.recording();
        let cuda =
            fs::read_to_string(&recording).map_err(|error| format!("{}: {error}", recording.display()))?;
        let mut model = Command::new(repository("tools/wave-run"));
        let ours = run(model.current_dir(work).args([IR, "--arch", arch, "--rocm", rocm.release]))?;
        values::compare(&ours, &cuda, &case.tolerances)?;
    }
    Ok(())
}
