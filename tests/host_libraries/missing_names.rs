use std::fs;

use crate::common::{self, Rocm, hipify_rs};
use crate::{Work, succeed};

const SOURCE: &str = "#include <cusolverDn.h>
#include <stdio.h>
static inline int quiet(void) {
#ifdef __cplusplus
  struct Guard { ~Guard() { puts(\"done\"); } } guard;
#endif
  return cusolverDnLoggerForceDisable();
}
int main(void) {
#ifdef NEEDED
  quiet();
#endif
}
";

#[test]
#[ignore = "needs gcc, clang and ROCm's headers"]
fn only_a_call_that_is_needed_fails_to_build_and_the_error_names_it() {
    let work = Work::new();
    fs::write(work.path("quiet.c"), SOURCE).unwrap();
    succeed(hipify_rs().arg(work.path("quiet.c")).arg("-o").arg(work.path("quiet")));
    let rocm = Rocm::newest();
    for (mut command, language) in
        [(work.command("gcc"), "-xc"), (work.command("g++"), "-xc++"), (rocm.clang(), "-xc++")]
    {
        command.current_dir(work.path("quiet")).arg("-isystem").arg(rocm.include());
        succeed(command.args(["-D__HIP_PLATFORM_AMD__", language, "-c", "quiet.c"]));
        let error = common::run(command.arg("-DNEEDED")).unwrap_err().to_string();
        assert!(error.contains("cusolverDnLoggerForceDisable"), "{error}");
    }
}
