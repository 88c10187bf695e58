//! The macros by which code learns its compiler, its GPU and the versions of its libraries.

use super::versions::Versioned;

const UNSET_PREFIX: &str = "HIPIFY_UNSET_";
/// What the tests of a project's switch for AMD are renamed to where its port is asked for.
pub const PORT_SWITCH: &str = "HIPIFY_AMD_PORT";

/// What the tests of a compiler's macro are renamed to where no build is to pass them.
pub fn unset_name(name: &[u8]) -> String {
    format!("{UNSET_PREFIX}{}", String::from_utf8_lossy(name).trim_matches('_'))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Predefined {
    /// `__NVCC__`
    Nvcc,
    /// `__CUDACC__`
    Cudacc,
    /// `__CUDA_ARCH__`
    Arch,
    /// What an earlier translation made of `__CUDA_ARCH__`.
    TranslatedArch,
    Version(Versioned),
    /// What an earlier translation made of a version.
    TranslatedVersion(Versioned),
    /// `NCCL_VERSION(major, minor, patch)`
    NcclVersionOf,
    /// A feature of one NVIDIA GPU, or `__has_include` of a header that ROCm lacks.
    NvidiaOnly,
    /// `__clang__`, which nvcc leaves to the host compiler.
    Clang,
    /// Defined by an editor, or by a compiler that is neither of ours.
    OtherTool,
    /// What HIP's headers define under nvcc.
    HipOnNvidia,
    Amd(AmdMacro),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AmdMacro {
    /// The HIP compiler defines it.
    Compiler,
    /// HIP's headers define it.
    Platform,
    Version(Versioned),
    /// Defined in the device pass, for every GPU.
    DevicePass,
    /// Defined for some GPUs.
    Target,
    /// No current ROCm defines it.
    Retired,
    /// `USE_ROCM`, which PyTorch's builds define.
    UseRocm,
    /// A build's own switch that turns its port on, such as `WITH_HIP`.
    PortSwitch,
    /// A build's own option for its port, such as `HIP_GRAPHS`.
    PortOption,
}

impl AmdMacro {
    /// Whether the device pass has it for every GPU, with no flag.
    pub fn is_everywhere(self) -> bool {
        matches!(self, Self::Compiler | Self::Platform | Self::DevicePass)
    }

    /// Whether the build's flags define it, and neither the compiler nor its headers.
    pub fn is_switch(self) -> bool {
        matches!(self, Self::Retired | Self::UseRocm | Self::PortSwitch | Self::PortOption)
    }
}

impl Predefined {
    pub fn of(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"__NVCC__" => Self::Nvcc,
            b"__CUDACC__" => Self::Cudacc,
            b"__CUDA_ARCH__" | b"CUB_PTX_ARCH" => Self::Arch,
            b"HIPIFY_CUDA_ARCH" => Self::TranslatedArch,
            b"NCCL_VERSION" => Self::NcclVersionOf,
            b"__clang__" => Self::Clang,
            b"__HIP_PLATFORM_NVIDIA__" | b"__HIP_PLATFORM_NVCC__" => Self::HipOnNvidia,
            b"__CUDA__" | b"__NVCOMPILER" | b"_NVHPC_CUDA" | b"__INTELLISENSE__" | b"__CLION_IDE__"
            | b"__JETBRAINS_IDE__" | b"__CDT_PARSER__" => Self::OtherTool,
            b"__CUDA_ARCH_SPECIFIC__" | b"__CUDA_ARCH_FAMILY_SPECIFIC__" => Self::NvidiaOnly,
            _ if name.starts_with(b"__CUDA_ARCH_FEAT_") => Self::NvidiaOnly,
            _ => {
                let other_gpu = || words(name).any(|word| matches!(word, b"MUSA" | b"MUSACC" | b"MACA"));
                return (Versioned::of_nvidia(name).map(Self::Version))
                    .or_else(|| Versioned::of_translated(name).map(Self::TranslatedVersion))
                    .or_else(|| classify(name).map(Self::Amd))
                    .or_else(|| other_gpu().then_some(Self::OtherTool));
            }
        })
    }

    /// Whether it is defined under nvcc, and not for a host compiler alone.
    pub fn is_nvccs(self) -> bool {
        match self {
            Self::Nvcc | Self::Cudacc | Self::Arch => true,
            Self::Version(versioned) => versioned.is_toolkits(),
            _ => false,
        }
    }
}

fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|&byte| byte == b'_').filter(|word| !word.is_empty())
}

/// A build's switches are defined in no file, so the platform's name in theirs is all there is to go by.
pub fn classify(name: &[u8]) -> Option<AmdMacro> {
    let starts_with_any =
        |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
    let has = |wanted: &[&str]| words(name).any(|word| wanted.iter().any(|one| one.as_bytes() == word));
    Some(match name {
        b"__HIP__" | b"__HIPCC__" => AmdMacro::Compiler,
        b"__HIP_PLATFORM_AMD__" => AmdMacro::Platform,
        b"__HIP_DEVICE_COMPILE__" | b"__AMDGCN__" | b"__AMDGPU__" => AmdMacro::DevicePass,
        b"__HIP_PLATFORM_HCC__" | b"__HCC__" | b"__HCC_ACCELERATOR__" => AmdMacro::Retired,
        b"__HIP_PLATFORM_NVIDIA__" | b"__HIP_PLATFORM_NVCC__" => return None,
        b"USE_ROCM" => AmdMacro::UseRocm,
        _ if name == PORT_SWITCH.as_bytes() => AmdMacro::Platform,
        _ if starts_with_any(&[UNSET_PREFIX]) => AmdMacro::Retired,
        _ if starts_with_any(&["__HIP_ARCH_", "__HIPCC_", "__AMDGCN", "__amdgcn", "__gfx", "__GFX"]) => {
            AmdMacro::Target
        }
        _ => match Versioned::of_amd(name) {
            Some(versioned) => AmdMacro::Version(versioned),
            None if !has(&["HIP", "ROCM", "HIPBLAS", "ROCBLAS", "AMDGPU"]) => return None,
            None if has(&["NO", "NOT", "DISABLE", "WITHOUT", "INCLUDE", "H", "HPP", "CUH"]) => return None,
            None if turns_port_on(name) => AmdMacro::PortSwitch,
            None => AmdMacro::PortOption,
        },
    })
}

fn turns_port_on(name: &[u8]) -> bool {
    matches!(
        words(name).collect::<Vec<_>>()[..],
        [.., b"USE" | b"WITH" | b"ENABLE" | b"HAVE" | b"HAS" | b"BUILD", b"HIP" | b"ROCM"]
            | [.., b"HIP" | b"ROCM", b"ENABLED"]
    )
}
