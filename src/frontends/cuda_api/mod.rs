//! `libcuda` and `libcudart` over HIP, for callers that no translation reaches: Rust, above all.
//!
//! Their sources are CUDA code in C with a few lines to expand from `facts.toml`:
//!
//! | A line that starts with | Is repeated for | With |
//! | --- | --- | --- |
//! | `EACH(CUlimit)` | Each member of that enumeration that this ROCm has | `MEMBER`, and CUDA's `NUMBER` |
//! | `EACH_OF_CUDA(CUlimit)` | Every member | The same |
//! | `EACH_LAYOUT` | Each `RELEASE` of `cudaDeviceProp` | Its size as `NUMBER` |
//! | `EACH_FIELD`, `EACH_FIELD(name)` | Each field of those that HIP has, or that one | `MEMBER`, and its offset |
//!
//! An `EXPORT` line is left out if it needs a name that this ROCm lacks. Every function of CUDA's that no line
//! defines answers "not supported".

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::engine::Engine;
use crate::engine::options::{CompatStyle, Options};
use crate::error::{Error, Result};

const COMMON: &str = include_str!("common.h");

/// The fields of `cudaDeviceProp` that get values of our own, and those that HIP lacks.
const NOT_COPIED: &[&str] = &[
    "major",
    "minor",
    "warpSize",
    "deferredMappingCudaArraySupported",
    "deviceNumaConfig",
    "deviceNumaId",
    "gpuPciDeviceID",
    "gpuPciSubsystemID",
    "hostNumaId",
    "hostNumaMultinodeIpcSupported",
    "mpsEnabled",
    "sparseCudaArraySupported",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "a build script links only the runtime"))]
    Driver,
    Runtime,
}

impl Library {
    #[cfg(feature = "cli")]
    pub const ALL: [Self; 2] = [Self::Driver, Self::Runtime];
    /// For the C compiler. Only the library's own functions are exported.
    pub const FLAGS: [&str; 6] =
        ["-std=gnu11", "-O1", "-w", "-fPIC", "-fvisibility=hidden", "-D__HIP_PLATFORM_AMD__=1"];

    /// The linker's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Driver => "cuda",
            Self::Runtime => "cudart",
        }
    }

    fn template(self) -> &'static str {
        match self {
            Self::Driver => include_str!("cuda.c"),
            Self::Runtime => include_str!("cudart.c"),
        }
    }

    /// One file of C that needs only ROCm's headers.
    pub fn source(self, options: &Options) -> Result<Vec<u8>> {
        let facts: Facts =
            toml::from_str(include_str!("facts.toml")).map_err(|cause| Error::at("facts.toml", cause))?;
        let engine = Engine::new(Options { compat: CompatStyle::Inline, ..options.clone() }, &[])?;
        let (major, minor) = (options.cuda_arch / 100, options.cuda_arch / 10 % 10);
        let mut text =
            format!("{COMMON}enum {{ CAPABILITY_MAJOR = {major}, CAPABILITY_MINOR = {minor} }};\n");
        for line in self.template().lines() {
            facts.expand(line.trim_start(), &engine).iter().for_each(|line| text.extend([line, "\n"]));
        }
        let mut refusals = String::new();
        for name in facts.functions.get(self.name()).into_iter().flatten() {
            if !text.contains(&format!("\"{name}\", (")) {
                let _ = writeln!(refusals, "EXPORT(\"{name}\", (void), hipErrorNotSupported)");
            }
        }
        let (source, translation) = engine.translate_alone(&format!("{}.c", self.name()), text.into())?;
        let translated = translation.output.as_deref().unwrap_or(source.bytes());
        Ok([translated, refusals.as_bytes()].concat())
    }
}

#[derive(Deserialize)]
struct Facts {
    functions: BTreeMap<String, Vec<String>>,
    enums: BTreeMap<String, BTreeMap<String, i64>>,
    properties: Vec<Layout>,
}

#[derive(Deserialize)]
struct Layout {
    major: u32,
    size: i64,
    offsets: BTreeMap<String, i64>,
}

impl Facts {
    fn expand(&self, line: &str, engine: &Engine) -> Vec<String> {
        let is_in_rocm = |name: &str| {
            let entry = engine.mappings().lookup(name);
            entry.map(|entry| entry.target().is_some() && entry.exists_in(engine.options().rocm))
        };
        let (head, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (keyword, subject) = head.trim_end_matches(')').split_once('(').unwrap_or((head, ""));
        let fill = |release: u32, member: &str, number: i64| {
            let text = rest.replace("RELEASE", &release.to_string()).replace("NUMBER", &number.to_string());
            text.replace("MEMBER", member)
        };
        match keyword {
            "EACH" | "EACH_OF_CUDA" => {
                let mut members = Vec::from_iter(self.enums.get(subject).into_iter().flatten());
                members.retain(|(name, _)| keyword != "EACH" || is_in_rocm(name) == Some(true));
                members.sort_by_key(|&(_, number)| number);
                members.into_iter().map(|(name, &number)| fill(0, name, number)).collect()
            }
            "EACH_LAYOUT" => {
                self.properties.iter().map(|layout| fill(layout.major, "", layout.size)).collect()
            }
            "EACH_FIELD" => {
                let is_wanted = |name: &str| {
                    if subject.is_empty() { !NOT_COPIED.contains(&name) } else { name == subject }
                };
                let mut lines = Vec::new();
                for layout in &self.properties {
                    let fields = layout.offsets.iter().filter(|(name, _)| is_wanted(name));
                    lines.extend(fields.map(|(name, &offset)| fill(layout.major, name, offset)));
                }
                lines
            }
            "EXPORT" => {
                let mut words = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                let is_possible = !words.any(|word| is_in_rocm(word) == Some(false));
                Vec::from_iter(is_possible.then(|| line.to_owned()))
            }
            _ => vec![line.to_owned()],
        }
    }
}
