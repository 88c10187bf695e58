//! The mapping files are in canonical form, and all that they promise is in ROCm's headers.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;

use common::{ARCHS, Rocm, files_under, releases, repository};
use schema::{Layer, MappingFile};

#[path = "../src/engine/mapping/schema.rs"]
#[allow(dead_code, reason = "the library uses the rest")]
mod schema;

struct Mapping {
    path: String,
    text: String,
    file: MappingFile,
}

impl Mapping {
    fn all() -> Vec<Self> {
        let root = repository("mappings");
        let read = |name: std::path::PathBuf| {
            let text = fs::read_to_string(root.join(&name)).unwrap();
            let file = MappingFile::parse(&text, &|_| true).unwrap();
            Self { path: name.display().to_string(), text, file }
        };
        files_under(&root).into_iter().map(read).collect()
    }

    fn renames(&self) -> impl Iterator<Item = (&String, &String)> {
        self.file.names.iter().chain(self.file.compat.values().flatten())
    }

    /// Whether the file says that this release has the name's equivalent.
    fn promises(&self, name: &str, release: &str) -> bool {
        self.file.since.get(name).is_none_or(|since| since.as_str() <= release)
            && self.file.until.get(name).is_none_or(|until| release < until.as_str())
    }
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn entries_are_sorted_and_one_a_line() {
    let mut faults = Vec::new();
    for Mapping { path, text, .. } in Mapping::all() {
        let mut previous = None;
        let tables = text.lines().zip(1..).skip_while(|(line, _)| !line.starts_with('['));
        for (line, number) in tables.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
            if line.starts_with('[') {
                previous = None;
                continue;
            }
            let key = line.split_once(" = ").map(|(key, _)| key).filter(|_| line.trim() == line);
            let bare = key.map(|key| key.trim_matches('"'));
            if bare <= previous {
                faults.push(format!("{path}:{number}: not `key = value`, or out of order"));
            }
            previous = bare;
        }
        if !text.lines().any(|line| line == "format = 1") {
            faults.push(format!("{path}: no `format = 1`"));
        }
    }
    assert_none(&faults);
}

#[test]
fn no_name_has_two_meanings() {
    let (mappings, mut faults) = (Mapping::all(), Vec::new());
    // Among files of one tier and setting, only their order would settle a disagreement.
    let mut meanings = BTreeMap::new();
    for mapping in &mappings {
        let (Mapping { path, file, .. }, tier) = (mapping, mapping.path.contains("compat/"));
        let renames = mapping.renames().chain(&file.headers).map(|(name, target)| (name, Some(target)));
        let refusals =
            file.unsupported.keys().chain(file.unsupported_headers.keys()).map(|name| (name, None));
        for (name, meaning) in renames.chain(refusals) {
            let key = (tier, file.when.map(|layer| layer as u8), name);
            if let Some((other, _)) = meanings.insert(key, (path, meaning)).filter(|(_, old)| *old != meaning)
            {
                faults.push(format!("{path}: `{name}` has another meaning in {other}"));
            }
        }
        let renamed: BTreeSet<_> = mapping.renames().chain(&file.headers).map(|(name, _)| name).collect();
        let described = file.since.keys().chain(file.until.keys()).chain(file.values.keys());
        // A namespace's members keep their names.
        let has_target = |name: &&String| renamed.contains(name) || name.contains("::");
        for name in described.chain(file.renumbered.keys()).filter(|name| !has_target(name)) {
            faults.push(format!("{path}: `{name}` is described but has no HIP name"));
        }
    }
    assert_none(&faults);
}

/// A header for each library, and those that hold names which it doesn't bring.
const UMBRELLAS: &str = "
    hip/hip_runtime.h hip/hip_complex.h hip/hip_math_constants.h hip/hip_fp8.h hip/hip_fp6.h hip/hip_fp4.h
    hip/hiprtc.h hipfft/hipfftXt.h hiprand/hiprand.h hiprand/hiprand_kernel.h hiprand/hiprand_mtgp32_host.h
    rccl/rccl.h rocblas/rocblas.h rocsolver/rocsolver.h rocsparse/rocsparse.h rocrand/rocrand.h
    hipcub/hipcub.hpp thrust/execution_policy.h";

/// The targets that a using-declaration can't name, each with C++ that needs it.
const SPECIAL: [(&str, &str); 7] = [
    ("HIP_API_PER_THREAD_DEFAULT_STREAM", "/* A project defines it, and HIP tests it. */"),
    ("HIPCUB_STDERR", "/* A project defines it, and hipCUB tests it. */"),
    ("deferredMappingHipArraySupported", "auto a = &hipDeviceProp_t::deferredMappingHipArraySupported;"),
    ("errNode_out", "auto a = &hipGraphInstantiateParams::errNode_out;"),
    ("requestedHandleType", "auto a = sizeof(hipMemAllocationProp::requestedHandleType);"),
    ("sparseHipArraySupported", "auto a = &hipDeviceProp_t::sparseHipArraySupported;"),
    ("uploadStream", "auto a = &hipGraphInstantiateParams::uploadStream;"),
];

/// Lines of C++ that compile only if a target exists, each with the entry that it proves.
#[derive(Default)]
struct Proof {
    source: String,
    entries: Vec<String>,
}

impl Proof {
    fn add(&mut self, entry: String, lines: &str) {
        self.entries.push(entry);
        writeln!(self.source, "#line {} \"entry\"\n{lines}", self.entries.len() * 10).unwrap();
    }

    fn header(&mut self, entry: String, header: &str) {
        self.add(entry, &format!("#if !__has_include(<{header}>)\n#error missing\n#endif"));
    }

    /// A using-declaration takes a name of any kind.
    fn name(&mut self, entry: String, scope: &str, word: &str) {
        let index = self.entries.len();
        let special = SPECIAL.iter().find(|(target, _)| *target == word);
        let code = special.map_or(format!("using {scope}::{word};"), |(_, code)| code.to_string());
        let declared = format!("namespace proof{index} {{ using namespace thrust; {code} }}");
        self.add(entry, &format!("#if !defined({word}) && __is_identifier({word})\n{declared}\n#endif"));
    }
}

fn proof(mappings: &[Mapping], release: &str) -> Proof {
    let mut proof = Proof::default();
    let namespaces: BTreeMap<_, _> = mappings.iter().flat_map(|mapping| &mapping.file.namespaces).collect();
    // The RCCL that Debian has beside ROCm 6.4 is much older than that release's own.
    for mapping in mappings.iter().filter(|mapping| release != "6.4" || mapping.file.library != "nccl") {
        let Mapping { path, file, .. } = mapping;
        for (name, header) in file.headers.iter().filter(|(name, _)| mapping.promises(name, release)) {
            proof.header(format!("{path}: {name} = {header}"), header);
        }
        let calls = file.calls.iter().flat_map(|(name, call)| {
            call.by_count.values().chain(call.wrap.values()).map(move |target| (name, target))
        });
        for (name, target) in
            mapping.renames().chain(calls).filter(|(name, _)| mapping.promises(name, release))
        {
            let scope = name.rsplit_once("::").map_or("", |(scope, _)| scope);
            let words = scope.split("::").map(|word| namespaces.get(&word.to_owned()).map_or(word, |to| to));
            let scope = words.collect::<Vec<_>>().join("::");
            for word in
                target.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
            {
                proof.name(format!("{path}: {name} = {target}"), &scope, word);
            }
        }
    }
    proof
}

#[test]
#[ignore = "needs the HIP compiler"]
fn every_target_exists() {
    let mut mappings = Mapping::all();
    // Debian has no hipTensor, and PyTorch's headers are not part of ROCm.
    mappings.retain(|mapping| mapping.file.library != "tensor");
    mappings.retain(|mapping| !matches!(mapping.file.when, Some(Layer::Torch | Layer::TorchV1)));
    let ours = files_under(&repository("include"));
    let headers = UMBRELLAS
        .split_whitespace()
        .map(String::from)
        .chain(ours.iter().map(|path| path.display().to_string()));
    let includes: String =
        headers.map(|path| format!("#if __has_include(<{path}>)\n#include <{path}>\n#endif\n")).collect();

    let (work, mut faults) = (tempfile::tempdir().unwrap(), Vec::new());
    for release in releases() {
        let proof = proof(&mappings, release);
        assert!(proof.entries.len() > 8000);
        let source = work.path().join("proof.cu");
        fs::write(&source, format!("#define HIPBLAS_V2\n{includes}{}", proof.source)).unwrap();
        let mut hipcc = Rocm::get(release).hipcc(ARCHS[0]);
        hipcc.args(["--offload-host-only", "-fsyntax-only", "-w", "-ferror-limit=0", "-fno-spell-checking"]);
        hipcc.arg("-I").arg(repository("include")).arg(source);
        let output = hipcc.output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() || messages.contains("error: "), "{messages}");
        // A namespace exists too. ROCm's fp4 and fp6 headers define the same helpers.
        let is_harmless =
            |line: &str| line.contains("refer to a namespace") || line.contains("amd_hip_fp4.h");
        for error in messages.lines().filter(|line| line.contains("error: ") && !is_harmless(line)) {
            let line =
                error.strip_prefix("entry:").and_then(|rest| rest.split(':').next()?.parse::<usize>().ok());
            faults.push(format!(
                "ROCm {release}: {}",
                line.map_or(error, |line| &proof.entries[line / 10 - 1])
            ));
        }
    }
    assert_none(&faults);
}
