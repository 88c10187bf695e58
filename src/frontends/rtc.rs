//! Translates one string for hipRTC, which has HIP's device headers built in and may have no others.

use std::collections::BTreeSet;

use memchr::{memchr, memmem};

use crate::engine::diagnostic::Diagnostic;
use crate::engine::edit::{self, Edit};
use crate::engine::options::{CompatStyle, Options};
use crate::engine::source::CARRIED;
use crate::engine::{Engine, hiprtc};
use crate::error::Error;

const FILE_NAME: &str = "kernel.cu";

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
    let engine =
        Engine::new(Options { compat: CompatStyle::Inline, is_for_hiprtc: true, ..Options::default() }, &[])?;
    let bytes = source.trim_start_matches('\u{FEFF}').as_bytes();
    let (_, translation) = engine.translate_alone(FILE_NAME, bytes.to_owned())?;
    let output = translation.output.unwrap_or_else(|| bytes.to_owned());
    let code = hide_built_in(&engine, bytes, output)?;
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

/// Takes out the includes that hipRTC would fail on. Other compilers get them after the compatibility code.
fn hide_built_in(engine: &Engine, original: &[u8], translated: Vec<u8>) -> Result<String, Error> {
    let source = engine.analyse(FILE_NAME, translated)?;
    let (text, tokens) = (source.text(), source.tokens());
    let carried = memmem::find(text, CARRIED.as_bytes())
        .and_then(|start| Some(start + memmem::find(&text[start..], b"hipify: on */")?));
    let top = carried.and_then(|end| Some(end + memchr(b'\n', &text[end..])? + 1));
    let (mut edits, mut hidden) = (Vec::new(), BTreeSet::new());
    for include in
        source.includes.iter().filter(|include| !include.is_probe && hiprtc::lacks_file(&include.path))
    {
        let Some(directive) = source.directive_of(include.token) else { continue };
        let range = tokens.range(directive.start).start..tokens.range(include.token).end;
        if range.start >= top.unwrap_or(0) {
            hidden.insert(format!("#include <{}>\n", include.path));
            let line_breaks = text[range.clone()].iter().copied().filter(|&byte| byte == b'\n');
            edits.push(Edit { range, text: Vec::from_iter(line_breaks).into() });
        }
    }
    let declarations = integer_types(original, &text[top.unwrap_or(0)..]);
    if !hidden.is_empty() || !declarations.is_empty() {
        // The lines after the compatibility code get their numbers back from the `#line` that ends it.
        let (start, numbering) = top.map_or((0, "#line 1\n"), |top| (top, ""));
        let lines =
            format!("#ifndef __HIPCC_RTC__\n{}#endif\n{declarations}{numbering}", String::from_iter(hidden));
        edits.insert(0, Edit { range: start..start, text: lines.into_bytes().into() });
    }
    Ok(String::from_utf8_lossy(&edit::apply(text, 0..text.len(), &edits)).into_owned())
}
