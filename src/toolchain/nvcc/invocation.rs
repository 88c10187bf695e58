//! What a call of nvcc asks for, and clang's flags for it.

use std::path::Path;

use crate::engine::clang_flags;
use crate::toolchain::{LENIENCE, gcc};

/// Where to stop. If a call names several, the first in this order wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Help,
    Version,
    /// The architectures, with this prefix.
    List(&'static str),
    Dependencies,
    Preprocess,
    Ptx,
    Cubin,
    Fatbin,
    Compile,
    DeviceLink,
    Archive,
    Run,
    #[default]
    Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    Cuda,
}

/// In the order of the command line, which matters to a linker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    File(String),
    /// A flag for the compiler that links, such as `-lm`.
    LinkFlag(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependencies {
    /// `-M`, `-MM`, `-MD` or `-MMD`.
    pub kind: Option<&'static str>,
    pub file: Option<String>,
    pub target: Option<String>,
    pub has_phony_targets: bool,
}

/// `None` where no flag says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arithmetic {
    pub is_fast: bool,
    pub flushes_denormals: Option<bool>,
    pub divides_precisely: Option<bool>,
    pub takes_roots_precisely: Option<bool>,
    pub fuses: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    pub phase: Phase,
    pub operands: Vec<Operand>,
    pub language: Option<Language>,
    pub output: Option<String>,
    pub output_folder: Option<String>,
    pub dependencies: Dependencies,

    /// For every compile: macros, search folders and the like, as gcc spells them.
    pub common: Vec<String>,
    /// For CUDA sources only, as clang spells them.
    pub hip: Vec<String>,
    /// For host code and the link, as the host compiler spells them.
    pub host: Vec<String>,
    pub standard: Option<String>,
    pub arithmetic: Arithmetic,
    pub debugs_device: bool,
    pub optimizes_device: bool,
    pub is_relocatable: bool,
    pub has_stream_per_thread: bool,
    /// Values of `__CUDA_ARCH__`.
    pub cuda_archs: Vec<u32>,
    /// Such as `gfx90a`.
    pub amd_targets: Vec<String>,

    pub host_compiler: Option<String>,
    pub archiver: Option<String>,
    pub archiver_options: Vec<String>,
    pub run_arguments: Vec<String>,
    pub omits_runtime: bool,
    pub omits_device_link: bool,

    pub is_dry_run: bool,
    pub is_verbose: bool,
    pub is_quiet: bool,
}

impl Invocation {
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::File(path) => Some(path.as_str()),
            Operand::LinkFlag(_) => None,
        })
    }

    /// `None` for a file that goes to the linker.
    pub fn language_of(&self, path: &str) -> Option<Language> {
        let extension = Path::new(path).extension().and_then(|extension| extension.to_str());
        match extension.unwrap_or_default() {
            "o" | "obj" | "a" | "lib" | "so" | "lo" | "res" => None,
            _ if self.language.is_some() && !path.contains(".so.") => self.language,
            "cu" | "hip" => Some(Language::Cuda),
            "c" | "i" => Some(Language::C),
            "cc" | "cpp" | "cxx" | "c++" | "C" | "ii" => Some(Language::Cxx),
            _ => None,
        }
    }

    /// The flags that compile a source, less the GPUs, the phase and the names of files.
    /// They are clang's for CUDA, and the host compiler's for C and C++.
    pub fn compile_flags(&self, language: Language) -> Vec<String> {
        let mut flags = Vec::new();
        if language == Language::Cuda {
            flags.push(self.device_optimization().into());
            flags.extend(self.device_flags());
            // nvcc optimises device code whatever -O says, and host code only if it is asked to.
            flags.extend(["-Xarch_host".into(), "-O0".into()]);
            // The object must suit whichever compiler links it, and some make position-independent programs.
            flags.push("-fPIC".into());
            flags.extend(clang_flags::FLAGS.map(String::from));
            flags.extend(gcc::for_hip(&self.host));
            flags.extend(LENIENCE.iter().map(|flag| flag.to_string()));
        } else {
            flags.extend(self.has_stream_per_thread.then(|| "-DHIP_API_PER_THREAD_DEFAULT_STREAM".into()));
            // clang links the result, and can't read gcc's intermediate code.
            flags.extend(self.host.iter().filter(|flag| !flag.starts_with("-flto")).cloned());
        }
        // CMake's FindCUDA defines what nvcc defines anyway, and ROCm's headers would take clang for nvcc.
        let is_nvccs_own = |flag: &&String| {
            ["-D__CUDACC__", "-D__NVCC__"].contains(&flag.split('=').next().unwrap_or_default())
        };
        flags.extend(self.common.iter().filter(|flag| !is_nvccs_own(flag)).cloned());
        if language != Language::C {
            flags.push(format!("-std={}", at_least_17(self.named_standard())));
        }
        flags
    }

    fn named_standard(&self) -> Option<&str> {
        self.standard
            .as_deref()
            .or_else(|| self.host.iter().rev().find_map(|flag| flag.strip_prefix("-std=")))
    }

    /// Whether C++ is compiled under a later standard than the call names.
    pub fn raises_standard(&self) -> bool {
        self.named_standard().is_some_and(|named| at_least_17(Some(named)) != named)
    }

    /// clang's flags for only what the call names, for a build that has defaults of its own.
    pub fn named_flags(&self) -> Vec<String> {
        let mut flags = self.device_flags();
        flags.extend(gcc::for_hip(&self.host).into_iter().chain(self.common.iter().cloned()));
        flags.extend(self.standard.as_deref().map(|named| format!("-std={}", at_least_17(Some(named)))));
        flags.extend(self.amd_targets.iter().map(|target| format!("--offload-arch={target}")));
        flags
    }

    /// The level for device code, in a compile and in a link.
    pub fn device_optimization(&self) -> &'static str {
        if self.debugs_device && !self.optimizes_device { "-Og" } else { "-O3" }
    }

    fn device_flags(&self) -> Vec<String> {
        let Arithmetic { is_fast, flushes_denormals, divides_precisely, takes_roots_precisely, fuses } =
            self.arithmetic;
        // clang has one switch for both, and a precise result is right for either.
        let is_precise = [divides_precisely, takes_roots_precisely].map(|flag| flag.unwrap_or(!is_fast));
        let choices: [(bool, &[&str]); 7] = [
            // Not -ffast-math: that also reorders sums and assumes there is no NaN, which nvcc never does.
            (is_fast, &["-fgpu-approx-transcendentals"]),
            (flushes_denormals.unwrap_or(is_fast), &["-fgpu-flush-denormals-to-zero"]),
            (is_precise == [false; 2], &["-fno-hip-fp32-correctly-rounded-divide-sqrt"]),
            (fuses == Some(false), &["-ffp-contract=off"]),
            (self.debugs_device, &["-Xarch_device", "-g", "-D__CUDACC_DEBUG__"]),
            (self.is_relocatable, &["-fgpu-rdc", "--no-offload-new-driver"]),
            (self.has_stream_per_thread, &["-fgpu-default-stream=per-thread"]),
        ];
        let chosen = choices.into_iter().filter(|(applies, _)| *applies).flat_map(|(_, flags)| flags);
        chosen.copied().chain(self.hip.iter().flat_map(|flag| flag.split(' '))).map(String::from).collect()
    }

    /// One of the architectures that the build names, so that the code sees what its authors compile:
    /// the newest up to `usual`, because later ones switch on instructions that only NVIDIA has.
    pub fn cuda_arch(&self, usual: u32) -> Option<u32> {
        let named = || self.cuda_archs.iter().copied();
        named().filter(|&arch| arch <= usual).max().or_else(|| named().min())
    }
}

/// ROCm's headers need C++17.
pub fn at_least_17(standard: Option<&str>) -> String {
    let standard = standard.unwrap_or("gnu++17");
    match standard.split_once("++") {
        Some((dialect, "98" | "03" | "0x" | "11" | "1y" | "14")) => format!("{dialect}++17"),
        _ => standard.to_owned(),
    }
}
