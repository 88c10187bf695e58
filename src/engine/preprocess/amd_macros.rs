//! Recognises the macros by which code tests for AMD.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AmdMacro {
    /// The HIP compiler or its headers define it.
    Predefined,
    /// Defined for some AMD compiles only: the device pass, one target, an old release.
    Sometimes,
    /// A build's own switch, such as `USE_ROCM`. Its authors define it on AMD; our users may not.
    Switch,
    /// HIP on NVIDIA hardware, which is neither of our two worlds.
    Never,
}

pub fn classify(name: &[u8]) -> Option<AmdMacro> {
    match name {
        b"__HIP__"
        | b"__HIPCC__"
        | b"__HIP_PLATFORM_AMD__"
        | b"HIP_VERSION"
        | b"HIP_VERSION_MAJOR"
        | b"HIP_VERSION_MINOR"
        | b"HIP_VERSION_PATCH" => return Some(AmdMacro::Predefined),
        b"__HIP_PLATFORM_NVIDIA__" | b"__HIP_PLATFORM_NVCC__" => return Some(AmdMacro::Never),
        _ => {}
    }
    let prefixes: [&[u8]; 6] = [b"__HIP", b"__AMDGCN", b"__AMDGPU", b"__gfx", b"__GFX", b"__HCC"];
    if prefixes.iter().any(|prefix| name.starts_with(prefix)) {
        return Some(AmdMacro::Sometimes);
    }
    let words = || name.split(|&byte| byte == b'_').filter(|word| !word.is_empty());
    let names_amd =
        words().any(|word| matches!(word, b"HIP" | b"ROCM" | b"HIPBLAS" | b"ROCBLAS" | b"AMDGPU"));
    let is_other = |word: &[u8]| {
        matches!(word, b"NO" | b"NOT" | b"DISABLE" | b"WITHOUT" | b"INCLUDE" | b"H" | b"HPP" | b"CUH")
    };
    (names_amd && !words().any(is_other)).then_some(AmdMacro::Switch)
}
