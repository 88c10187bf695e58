use std::fs;
use std::process::Command;

use crate::common::{ARCHS, Rocm, hipify_rs, releases, repository};
use crate::succeed;

#[test]
#[ignore = "needs gcc and the HIP compiler"]
fn the_trainer_compiles_untouched() {
    let work = tempfile::tempdir().unwrap();
    let run = |command: &mut Command| succeed(command.current_dir(work.path()));
    let sources = ["src", "envs"].map(|folder| repository("fixtures/trainer").join(folder));
    run(hipify_rs().args(sources).args(["--deny", "warnings"]));

    // The C file has a float3 of its own, and is built with no ROCm in sight.
    run(Command::new("gcc").args(["-Wall", "-Werror", "-c", "build/hip/src/envs/maze.c"]));
    for release in releases() {
        // The bfloat16 build calls cublasSetWorkspace, whose equivalent came in ROCm 7.0.
        let precision = if release == "6.4" { "-DSINGLE_PRECISION" } else { "-USINGLE_PRECISION" };
        run(Rocm::get(release).hipcc(ARCHS[0]).args([
            precision,
            "-O1",
            "-Werror",
            "-c",
            "build/hip/src/src/trainer.cu",
        ]));
    }

    // ROCm's libraries aren't here to link with, so its header vouches for what the C file declares by hand.
    let undefined = run(Command::new("nm").args(["--undefined-only", "--format=just-symbols", "maze.o"]));
    let calls: Vec<_> =
        undefined.lines().filter(|name| name.starts_with("hip") || name.starts_with("cuda")).collect();
    assert_eq!(calls.len(), 13, "{undefined}");
    let proof = format!("#include <hip/hip_runtime_api.h>\nvoid* calls[] = {{&{}}};\n", calls.join(", &"));
    fs::write(work.path().join("proof.c"), proof).unwrap();
    let mut gcc = Command::new("gcc");
    run(gcc
        .args(["-D__HIP_PLATFORM_AMD__", "-fsyntax-only", "proof.c", "-isystem"])
        .arg(Rocm::newest().include()));
}
