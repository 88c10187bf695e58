//! Translates one string for hipRTC, which has HIP's device headers built in and may have no others.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Write;

use crate::engine::diagnostic::Diagnostic;
use crate::engine::options::Options;
use crate::engine::{Engine, compat};
use crate::error::Error;

const FILE_NAME: &str = "kernel.cu";
const TRAITS: &str = "hipify/rtc.h";

/// hipRTC has read what a kernel can use of these before the source begins, and can't find their files.
const BUILT_IN: &[&str] = &[
    "hip/device_functions.h",
    "hip/driver_types.h",
    "hip/hip_bfloat16.h",
    "hip/hip_complex.h",
    "hip/hip_cooperative_groups.h",
    "hip/hip_fp16.h",
    "hip/hip_math_constants.h",
    "hip/hip_runtime.h",
    "hip/hip_runtime_api.h",
    "hip/hip_vector_types.h",
    "hip/hip_version.h",
    "hip/library_types.h",
    "hip/math_functions.h",
];

/// The starts of the names of the compatibility headers that only host code can use.
const HOST_ONLY: &[&str] = &["hipify/host_api/common.h", "hipify/cudnn", "hipify/nv", "hipify/profiler.h"];

/// These are built on the standard library, so they need its headers under hipRTC too.
const ON_STANDARD_LIBRARY: &str = "hipify/libcudacxx/";

/// What [`translate`] makes of a source.
#[derive(Clone, Debug)]
pub struct Translated {
    code: String,
    diagnostics: Vec<Diagnostic>,
}

impl Translated {
    /// The HIP source.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The warnings and notes, in order. They call the source `kernel.cu`.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// Translates the text of one CUDA file, for a kernel that is compiled at run time. Does no I/O.
///
/// The result carries the compatibility code that it needs, and its lines keep their numbers. hipRTC
/// compiles it with no standard headers, and so does hipcc with them. The 16-bit and 8-bit floats and warp
/// matrices need ROCm's `include` folder among hipRTC's options, as they need the toolkit's among NVRTC's.
///
/// ```
/// let hip = hipify_rs::translate(r#"
///     extern "C" __global__ void vote(unsigned* out) { *out = __ballot_sync(0xffffffff, threadIdx.x % 2); }
/// "#)?;
///
/// assert!(hip.code().contains("hipify_ballot_sync(0xffffffff"));
/// assert!(hip.diagnostics().is_empty());
/// # Ok::<(), hipify_rs::Error>(())
/// ```
///
/// # Errors
///
/// Only if the source is over 256 MiB. Code that needs a person is no error: see
/// [`Translated::diagnostics`].
pub fn translate(source: &str) -> Result<Translated, Error> {
    let engine = Engine::new(Options::default(), &[])?;
    let bytes = source.trim_start_matches('\u{FEFF}').as_bytes();
    let (_, translation) = engine.translate_alone(FILE_NAME, bytes.to_owned())?;
    let output = translation.output.unwrap_or_else(|| bytes.to_owned());
    let code = inline_includes(&engine, &integer_types(bytes, &output), output)?;
    Ok(Translated { code, diagnostics: translation.diagnostics })
}

/// Declares the fixed-width types that translated PTX names. A source that names one has its own.
fn integer_types(source: &[u8], output: &[u8]) -> String {
    let names = |text: &[u8], name: &str| {
        let mut words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        words.any(|word| word == name.as_bytes())
    };
    let types =
        [8, 16, 32, 64].into_iter().flat_map(|bits| [format!("int{bits}_t"), format!("uint{bits}_t")]);
    let new = types.filter(|name| names(output, name) && !names(source, name));
    new.map(|name| format!("typedef __{}_TYPE__ {name};\n", name.trim_end_matches("_t").to_uppercase()))
        .collect()
}

/// Takes out the includes that hipRTC would fail on, and puts what they stand for in place of the first.
fn inline_includes(engine: &Engine, declarations: &str, translated: Vec<u8>) -> Result<String, Error> {
    let source = engine.analyse(FILE_NAME, translated)?;
    let (text, tokens) = (source.text(), source.tokens());
    let (mut ours, mut built_in, mut removed) = (Vec::new(), BTreeSet::new(), Vec::new());
    for include in source.includes.iter().filter(|include| !include.is_probe) {
        let Some(directive) = source.directive_of(include.token) else { continue };
        match include.path.strip_prefix(compat::FOLDER).and_then(|rest| compat::find(rest.get(1..)?)) {
            Some(header) => ours.push(header),
            None if BUILT_IN.contains(&&*include.path) => drop(built_in.insert(&*include.path)),
            None => continue,
        }
        removed.push(tokens.range(directive.start).start..tokens.range(include.token).end);
    }

    let (mut code, mut copied) = (String::new(), 0);
    let line_breaks = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
    for (index, range) in removed.into_iter().enumerate() {
        code += &String::from_utf8_lossy(text.get(copied..range.start).unwrap_or_default());
        if index == 0 {
            code += &prelude(&ours, &built_in, engine.options());
            let _ = writeln!(code, "{declarations}#line {}", 1 + line_breaks(&text[..range.start]));
        }
        code += &"\n".repeat(line_breaks(&text[range.clone()]));
        copied = range.end;
    }
    Ok(code + &String::from_utf8_lossy(&text[copied..]))
}

fn prelude(ours: &[&'static str], built_in: &BTreeSet<&str>, options: &Options) -> String {
    let is_host_only = |header: &&'static str| {
        compat::closure([*header]).iter().any(|path| HOST_ONLY.iter().any(|start| path.starts_with(start)))
    };
    let (host, device): (Vec<_>, Vec<_>) = ours.iter().copied().partition(is_host_only);
    let mut text = String::new();
    if !device.is_empty() {
        text += &compat::amalgamate_with([TRAITS].into_iter().chain(device), options, adapt);
    }
    text += "#ifndef __HIPCC_RTC__\n";
    text.extend(built_in.iter().map(|path| format!("#include <{path}>\n")));
    text.extend((!host.is_empty()).then(|| compat::amalgamate(host, options)));
    text + "#endif\n"
}

/// Makes a line of a compatibility header do without the headers that hipRTC lacks.
fn adapt<'a>(header: &'static str, line: &'a str) -> Cow<'a, str> {
    let uses_own_traits = header != TRAITS && !header.starts_with(ON_STANDARD_LIBRARY);
    let included = line.strip_prefix("#include <").and_then(|rest| rest.split('>').next());
    match included {
        Some(path) if BUILT_IN.contains(&path) || (uses_own_traits && !path.contains('/')) => {
            format!("#ifndef __HIPCC_RTC__\n{line}\n#endif").into()
        }
        _ if uses_own_traits && line.contains("std::") => line.replace("std::", "hipify_std::").into(),
        _ => line.into(),
    }
}
