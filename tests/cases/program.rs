//! The check of a whole program, on AMD's runtime over the wavefront model.

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::Failed;

use crate::case::Case;
use crate::common::{repository, run};
use crate::text;

const FLAGS: &str = "out/_hipify/clang.rsp";

/// Builds every source of the case into one program, which must succeed on each GPU.
pub fn check(case: &Case) -> Result<(), Failed> {
    let work = text::translate(case)?;
    let archs = if case.archs.is_empty() { "gfx90a,gfx1100".to_owned() } else { case.archs.join(",") };
    let is_source =
        |name: &PathBuf| name.extension().is_some_and(|end| end == "cu" || end == "cpp" || end == "c");
    let sources = case.files().into_iter().map(|(_, name)| Path::new("out").join(name)).filter(is_source);
    let mut program = Command::new(repository("tools/program-run"));
    program.current_dir(work.path()).env("ARCH", archs).args(sources);
    run(program.args(work.path().join(FLAGS).exists().then(|| format!("@{FLAGS}"))))?;
    Ok(())
}
