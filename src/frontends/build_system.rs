//! Which build system a project has, and the command that builds it for AMD GPUs.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::fs::absolute;
use crate::report::scan::Build;
use crate::toolchain::nvcc::quoted;

const ACTIVATE: &str = "hipify-rs toolkit ~/cuda-for-amd && . ~/cuda-for-amd/activate";

/// PyTorch chooses HIP by itself, so its extensions need only its translator replaced.
const EXTENSION: &str = "python -c \"import hipify_rs, runpy; hipify_rs.install(); \
                         runpy.run_path('setup.py', run_name='__main__')\" build_ext --inplace";

/// A system's name, its file, a word that the file must have, and its usual command.
/// A system that drives another comes first, and one whose file another generates comes later.
const SYSTEMS: &[(&str, &str, &str, &str)] = &[
    ("a PyTorch extension", "setup.py", "cpp_extension", EXTENSION),
    ("Cargo", "Cargo.toml", "", "cargo build --release"),
    ("CMake", "CMakeLists.txt", "project", "cmake -B build && cmake --build build"),
    ("Meson", "meson.build", "project", "meson setup build && meson compile -C build"),
    ("Autotools", "configure", "", "./configure && make"),
    ("Autotools", "configure.ac", "", "autoreconf -i && ./configure && make"),
    ("Make", "GNUmakefile", "", "make"),
    ("Make", "Makefile", "", "make"),
    ("Make", "makefile", "", "make"),
    ("pip", "setup.py", "", "pip install ."),
    ("pip", "pyproject.toml", "build-system", "pip install ."),
];

/// Looks in the tree's root and the folders above it, as far as the repository or the current folder goes,
/// and takes the nearest. Then it looks one level down.
pub fn find(root: &Path, paths: &[PathBuf]) -> Result<Build> {
    let (root, here) = (absolute(root)?, absolute(Path::new(""))?);
    let is_top = |folder: &Path| folder.join(".git").exists() || folder == here;
    let above = root.ancestors().take(root.ancestors().position(is_top).unwrap_or(0) + 1);
    let mut below: Vec<_> =
        fs::read_dir(&root).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    below.retain(|folder| folder.ends_with("src") || folder.ends_with("cuda"));
    below.sort();
    let found = above.map(Path::to_owned).chain(below).find_map(|folder| Some((system_in(&folder)?, folder)));
    let Some(((system, usual), folder)) = found else {
        let paths: Vec<_> = paths.iter().map(|path| word(path)).collect();
        let command =
            format!("hipify-rs {} -o build/hip/src && hipify-rs verify build/hip/src", paths.join(" "));
        return Ok(Build { system: None, command });
    };
    let enter =
        (folder != here).then(|| format!("cd {}", word(folder.strip_prefix(&here).unwrap_or(&folder))));
    let steps = [(usual != EXTENSION).then_some(ACTIVATE), enter.as_deref(), Some(usual)];
    Ok(Build { system: Some(system), command: Vec::from_iter(steps.into_iter().flatten()).join(" && ") })
}

fn system_in(folder: &Path) -> Option<(&'static str, &'static str)> {
    let has = |file: &str, word: &str| {
        let path = folder.join(file);
        let says =
            |text: Vec<u8>| memchr::memmem::find(&text.to_ascii_lowercase(), word.as_bytes()).is_some();
        path.is_file() && (word.is_empty() || fs::read(path).is_ok_and(says))
    };
    // A CMake project's inner lists speak of `${PROJECT_SOURCE_DIR}`, and only its top one calls `project`.
    let calls = |file: &str, name: &str| has(file, &format!("{name}(")) || has(file, &format!("{name} ("));
    let is_there = |file, word| if word == "project" { calls(file, word) } else { has(file, word) };
    SYSTEMS
        .iter()
        .find(|(_, file, word, _)| is_there(file, *word))
        .map(|&(system, .., usual)| (system, usual))
}

/// A path that a shell takes for one word, and no program for a flag.
fn word(path: &Path) -> String {
    let text = path.to_string_lossy();
    quoted(&if text.starts_with('-') { format!("./{text}") } else { text.into_owned() })
}
