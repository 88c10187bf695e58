//! The toolkit's programs, and `activate`.

use std::collections::BTreeSet;
use std::env::{self, consts::ARCH};
use std::fs;
use std::path::Path;

use super::active::{self, Toolkit};
use super::folder::Plan;
use super::rocm::Rocm;
use super::tools::TOOLS;
use super::{gcc_stages, host_compiler};
use crate::engine::options::Options;
use crate::error::{Error, Result};
use crate::fs::Attempt;
use crate::toolchain::{Targets, outer_path};

const ACTIVATE: &str = include_str!("files/activate.sh");
const HEAD: &str = "#!/bin/sh\n# Made by `hipify-rs toolkit`, which replaces this file.\n";
const HOST_COMPILERS: [&str; 6] = ["cc", "c++", "gcc", "g++", "clang", "clang++"];

pub fn add(
    plan: &mut Plan,
    toolkit: &Toolkit,
    rocm: &Rocm,
    targets: Option<&Targets>,
    options: &Options,
) -> Result<()> {
    let program = path_word(&env::current_exe().failed_to("find", Path::new("hipify-rs"))?)?;
    let root = shell_word(toolkit.root());
    let capability = options.cuda_arch / 10;
    let targets = targets.map(|targets| shell_word(&Vec::from_iter(targets.iter()).join(";")));

    // A build folder that is configured once keeps working in a shell that has activated nothing.
    let mut start = format!("{HEAD}export {}={root}\n", active::VARIABLE);
    start += &format!("[ -n \"$HIPCXX$ROCM_PATH\" ] || export {}\n", compiler_variables(rocm)?);
    let choice = targets.as_ref().map(|targets| {
        format!(
            "# Only a choice that was made after `activate` wins over --arch.\n\
             [ \"${{HIPIFY_TOOLKIT_TARGETS:-$AMDGPU_TARGETS}}\" != \"$AMDGPU_TARGETS\" ] && \
             [ -n \"$AMDGPU_TARGETS\" ] || export AMDGPU_TARGETS={targets}\n"
        )
    });
    plan.program("bin/nvcc", format!("{start}{}exec {program} nvcc \"$@\"\n", choice.unwrap_or_default()));
    plan.program("bin/__nvcc_device_query", format!("{HEAD}printf {capability}\n"));
    plan.program("bin/cu++filt", format!("{HEAD}exec c++filt \"$@\"\n"));
    let in_bin = installed_host_compilers().into_iter().chain(TOOLS.map(|(name, _)| name.into()));
    let stages = gcc_stages::STAGES.map(|name| (gcc_stages::FOLDER, name.to_owned()));
    for (folder, name) in in_bin.map(|name| ("bin", name)).chain(stages) {
        let line = format!("exec {program} {} {name} \"$@\"\n", host_compiler::WORD);
        plan.program(&format!("{folder}/{name}"), format!("{start}{line}"));
    }

    let mut activate =
        format!("# Source this file, then build as for NVIDIA's GPUs.\nHIPIFY_TOOLKIT={root}\n");
    activate += &format!("export CUDA_COMPUTE_CAP={capability}\n");
    activate
        .extend(targets.map(|list| format!("export AMDGPU_TARGETS={list} HIPIFY_TOOLKIT_TARGETS={list}\n")));
    plan.text("activate", activate + ACTIVATE);
    Ok(())
}

/// Assignments that lead to the compiler that was found now.
fn compiler_variables(rocm: &Rocm) -> Result<String> {
    let program = rocm.compiler.program();
    let program = program.to_str().ok_or_else(|| Error::at(program, "the name is not UTF-8"))?;
    let named = env::var("HIPCXX").unwrap_or_default();
    // Flags may follow the program's name.
    let flags =
        named.split_once(' ').filter(|_| !Path::new(&named).exists()).map(|(_, flags)| format!(" {flags}"));
    let mut assignments =
        format!("HIPCXX={}", shell_word(&format!("{program}{}", flags.unwrap_or_default())));
    if let Some(root) = env::var_os("ROCM_PATH").filter(|root| !root.is_empty()) {
        assignments += &format!(" ROCM_PATH={}", path_word(&crate::fs::absolute(root.as_ref())?)?);
    }
    Ok(assignments)
}

/// Only those that exist, or a build would choose a compiler that isn't there.
fn installed_host_compilers() -> BTreeSet<String> {
    let entries = outer_path().into_iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten();
    let named = entries.flatten().filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry)));
    named
        .filter(|(name, entry)| is_host_compiler(name) && entry.path().is_file())
        .map(|(name, _)| name)
        .collect()
}

/// `g++`, `g++-13` or `x86_64-linux-gnu-g++`, which is what Python's setuptools runs.
fn is_host_compiler(name: &str) -> bool {
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let unversioned = unversioned.strip_suffix('-').unwrap_or(name);
    let (prefix, tool) = unversioned.rsplit_once('-').unwrap_or(("", unversioned));
    let is_plain = prefix.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let is_native = prefix.is_empty() || (prefix.starts_with(ARCH) && prefix.contains("linux"));
    HOST_COMPILERS.contains(&tool) && is_plain && is_native
}

fn path_word(path: &Path) -> Result<String> {
    path.to_str().map(shell_word).ok_or_else(|| Error::at(path, "the name is not UTF-8"))
}

/// Text that a shell reads as one word, whatever is in it.
pub fn shell_word(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+".contains(c)) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compilers_are_told_from_their_tools() {
        for name in ["cc", "g++-13", "clang++-22", &format!("{ARCH}-conda-linux-gnu-c++")] {
            assert!(is_host_compiler(name), "{name}");
        }
        for name in
            ["gcc-ar", "gcc-ar-12", "clang-format-22", "c++filt", "cc1", "avr-gcc", "hipcc", "c89-gcc"]
        {
            assert!(!is_host_compiler(name), "{name}");
        }
    }
}
