//! Builds `libnvidia-ml.so.1` from the NVML compatibility headers, for tools that load NVML by name.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::{env, fs, io};

use super::Exit;
use crate::engine::compat;
use crate::engine::options::Options;
use crate::error::{Error, Result};
use crate::fs::{Attempt, absolute};
use crate::report::terminal;
use crate::toolchain::{c_compiler, joined};

const LIBRARY: &str = "libnvidia-ml.so.1";
/// A symbol that only our library has.
const OWN_SYMBOL: &[u8] = b"hipify_nvml_session";

pub fn run(folder: &Path) -> Result<Exit> {
    let library = folder.join(LIBRARY);
    refuse_to_replace_another(&library)?;
    let mut compiler = compiler()?;
    fs::create_dir_all(folder).writing(folder)?;

    // A running program may have the old library loaded, so the new one takes its place by a rename.
    let unfinished = absolute(folder)?.join(format!(".{LIBRARY}.{}", process::id()));
    let built = compile(compiler.arg("-o").arg(&unfinished))
        .and_then(|()| fs::rename(&unfinished, &library).writing(&library));
    let _ = fs::remove_file(&unfinished);
    built?;
    terminal::note(format!("built {}; put its folder on LD_LIBRARY_PATH", library.display()));
    Ok(Exit::DONE)
}

fn refuse_to_replace_another(library: &Path) -> Result<()> {
    match fs::read(library) {
        Ok(bytes) if memchr::memmem::find(&bytes, OWN_SYMBOL).is_some() => Ok(()),
        Ok(_) => Err(Error::at(library, "hipify-rs didn't build this file, so it won't replace it")
            .help("choose another folder with -o")),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(cause) => Err(cause).reading(library),
    }
}

/// `None` leaves AMD SMI to the compiler's own search.
fn rocm() -> Result<Option<PathBuf>> {
    let has_smi = |root: &Path| root.join("include/amd_smi/amdsmi.h").is_file();
    let Some(root) = env::var_os("ROCM_PATH").filter(|root| !root.is_empty()).map(PathBuf::from) else {
        return Ok(Some(PathBuf::from("/opt/rocm")).filter(|root| has_smi(root)));
    };
    if has_smi(&root) {
        return absolute(&root).map(Some);
    }
    Err(Error::new(format!("ROCM_PATH is {}, which has no include/amd_smi/amdsmi.h", root.display()))
        .help("install ROCm's amd-smi-lib package"))
}

fn compiler() -> Result<Command> {
    let mut command = c_compiler();
    command.args(["-shared", "-fPIC", "-O2", "-pthread", "-DHIPIFY_NVML_LIBRARY"]);
    command.arg(format!("-Wl,-soname,{LIBRARY},--no-undefined"));
    if let Some(root) = rocm()? {
        command.arg(joined("-I", &root.join("include")));
        for folder in ["lib", "lib64"].map(|name| root.join(name)).iter().filter(|folder| folder.is_dir()) {
            command.arg(joined("-L", folder)).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
        }
    }
    command.args(["-x", "c", "-", "-lamd_smi"]);
    Ok(command)
}

fn compile(command: &mut Command) -> Result<()> {
    let program = PathBuf::from(command.get_program());
    let source = compat::amalgamate(["hipify/nvml.h"], &Options::default());
    let mut child = (command.stdin(Stdio::piped()).spawn().failed_to("run", &program))
        .map_err(|error| error.help("install a C compiler, or name one in CC"))?;
    // A compiler that stops reading has failed, and its status says so.
    let _ = child.stdin.take().map(|mut input| input.write_all(source.as_bytes()));
    if child.wait().failed_to("run", &program)?.success() {
        return Ok(());
    }
    Err(Error::new(format!("{} could not build {LIBRARY}", program.display()))
        .help("install AMD SMI (amd-smi-lib, or Debian's libamd-smi-dev), or set ROCM_PATH to its ROCm"))
}
