//! Builds the toolkit's `libcuda` and `libcudart`, shared and static.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::active;
use super::folder::{Folder, Plan};
use super::rocm::Rocm;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::frontends::cuda_api::Library;
use crate::frontends::nvcc::scratch_folder;
use crate::fs::{Attempt, Fingerprint};
use crate::toolchain::{c_compiler, joined};

pub fn archive_name(library: Library) -> String {
    format!("lib{}_static.a", library.name())
}

pub fn add(plan: &mut Plan, folder: &Folder, engine: &Engine, rocm: &Rocm) -> Result<()> {
    let in_toolkit = |name: &str| format!("{}/{name}", active::library_folder());
    for library in Library::ALL {
        let plain = format!("lib{}.so", library.name());
        let soname = match (library, engine.options().cuda_version.major) {
            (Library::Driver, _) => format!("{plain}.1"),
            (Library::Runtime, 11) => format!("{plain}.11.0"),
            (Library::Runtime, major) => format!("{plain}.{major}"),
        };
        let source = library.source(engine.options())?;
        let mut recipe = Fingerprint::default();
        recipe.bytes(&source).bytes(format!("{:?} {:?}", rocm.compiler, rocm.header("hip/hip_version.h")));
        let (recipe, recipe_file) = (recipe.finish().to_string(), in_toolkit(&format!(".{plain}.recipe")));

        let names = [in_toolkit(&soname), in_toolkit(&archive_name(library))];
        let is_current = folder.read(&recipe_file).is_some_and(|old| old == recipe.as_bytes());
        let [shared, archive] = match names.each_ref().map(|name| folder.read(name)) {
            [Some(shared), Some(archive)] if is_current => [shared, archive],
            _ => build(&source, &soname, rocm)?,
        };
        plan.program(&names[0], shared);
        plan.text(&names[1], archive);
        plan.link(&in_toolkit(&plain), soname);
        plan.text(&recipe_file, recipe);
    }
    Ok(())
}

/// The shared library and the archive.
fn build(source: &[u8], soname: &str, rocm: &Rocm) -> Result<[Vec<u8>; 2]> {
    let scratch = scratch_folder()?;
    let [text, object, shared, archive] =
        ["api.c", "api.o", "api.so", "api.a"].map(|name| scratch.path().join(name));
    fs::write(&text, source).writing(&text)?;

    let mut compile = c_compiler();
    compile
        .args(Library::FLAGS)
        .args(rocm.compiler.include_folder().map(|folder| joined("-isystem", &folder)));
    run(compile.arg("-c").arg(&text).arg("-o").arg(&object))?;
    let mut link = c_compiler();
    link.args(["-shared", &format!("-Wl,-soname,{soname}")]).arg(&object);
    for folder in rocm.compiler.library_folders() {
        link.arg(joined("-L", &folder)).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
    }
    run(link.args(["-lamdhip64", "-o"]).arg(&shared))?;
    run(Command::new("ar").arg("qcsD").arg(&archive).arg(&object))?;
    Ok([fs::read(&shared).reading(&shared)?, fs::read(&archive).reading(&archive)?])
}

fn run(command: &mut Command) -> Result<()> {
    let done = command.output().failed_to("run", Path::new(command.get_program()))?;
    if done.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&done.stderr);
    let first: Vec<_> = said.lines().take(12).collect();
    Err(Error::at(command.get_program(), format_args!("it failed\n{}", first.join("\n"))))
}
