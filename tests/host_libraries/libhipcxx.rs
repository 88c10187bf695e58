use std::fs;

use crate::common::{Rocm, run};
use crate::{Work, double, succeed};

#[test]
#[ignore = "needs g++ and ROCm's headers"]
fn it_supplies_what_ours_lacks_where_it_is_installed() {
    let work = Work::new();
    for folder in ["hipcxx/hip/std", "hipcxx/cuda/std"].map(|folder| work.path(folder)) {
        fs::create_dir_all(&folder).unwrap();
        for header in ["functional", "iterator", "tuple", "type_traits", "utility", "variant", "version"] {
            fs::write(folder.join(header), format!("#include {:?}\n", double("libhipcxx.h"))).unwrap();
        }
    }
    let build = |flags: &[&str]| {
        let mut gcc = work.host_compiler("g++", Rocm::newest());
        run(gcc.args(["-std=c++17", "out/libhipcxx/variant.cpp", "-o", "variant"]).args(flags))
    };
    assert!(build(&[]).unwrap_err().contains("cuda/std/variant"));
    build(&["-Ihipcxx"]).unwrap();
    succeed(&mut work.command(work.path("variant")));
}
