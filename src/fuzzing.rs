//! What the fuzz targets in `tools/.fuzz` run. Each panics where an input breaks a promise.

use crate::engine::Engine;
use crate::engine::lex::{self, Tokens};
use crate::engine::options::{LaunchStyle, Options};
use crate::engine::source::Lines;
use crate::toolchain::nvcc::{self, Language};

/// Tokens lie in order, brackets pair both ways, and every rule runs.
pub fn source(bytes: &[u8]) {
    let lexed = lex::lex(bytes);
    let tokens = Tokens { text: bytes, list: &lexed.tokens };
    for at in 0..tokens.len() {
        assert!(tokens.range(at).start <= tokens.range(at).end);
        assert!(tokens.range(at).end <= tokens.range(at + 1).start);
        if let Some(inside) = tokens.inside(at) {
            assert_eq!(tokens.partner(inside.end), Some(at));
        }
    }
    let launch = if bytes.len().is_multiple_of(2) { LaunchStyle::Macro } else { LaunchStyle::Chevrons };
    translate(
        bytes.to_vec(),
        Options { launch, strings: bytes.len().is_multiple_of(3), ..Options::default() },
    );
}

/// The bytes are the text of an `asm` statement.
pub fn ptx(bytes: &[u8]) {
    let escaped = String::from_utf8_lossy(bytes).replace(['\\', '"', '\r'], " ").replace('\n', "\\n\"\n\"");
    let operands = r#": "+r"(a), "=f"(b), "=l"(c), "=h"(d) : "r"(e), "f"(f), "l"(g), "n"(4), "d"(h)"#;
    translate(
        format!("__device__ void f() {{\n  asm volatile(\"{escaped}\" {operands});\n}}\n").into(),
        Options::default(),
    );
}

/// The bytes are nvcc's command line, and the text of any option file that it names.
pub fn nvcc_flags(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let words = nvcc::split_words(&text);
    let quoted: Vec<_> = words.iter().map(|word| nvcc::quoted(word)).collect();
    assert_eq!(nvcc::split_words(&quoted.join(" ")), words);
    let mut files_left = 256;
    let mut read = |name: &str| {
        files_left -= 1;
        Ok(if files_left > 0 { nvcc::split_words(&name.replace(';', " ")) } else { Vec::new() })
    };
    if let Ok(call) = nvcc::parse(&words, &mut read) {
        call.cuda_arch(800);
        for file in call.files() {
            call.compile_flags(call.language_of(file).unwrap_or(Language::Cuda));
        }
    }
}

/// No edit but the lines added near the top changes the number of lines.
fn translate(bytes: Vec<u8>, options: Options) {
    let Ok(engine) = Engine::new(options, &[]) else { return };
    let Ok(source) = engine.analyse("fuzz.cu", bytes) else { return };
    let translation = engine.translate(&source, &engine.link(vec![(engine.survey(&source), Vec::new())]));
    let lines = |text: &[u8]| Lines::new(text).number(text.len());
    for edit in translation.edits.iter().filter(|_| source.text() == source.bytes()) {
        let is_prologue = edit.range.is_empty() && memchr::memmem::find(&edit.text, b"#line").is_some();
        assert!(is_prologue || lines(&edit.text) == lines(&source.text()[edit.range.clone()]));
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn inputs_that_a_fuzzer_found_break_nothing() {
        let targets =
            [("source", super::source as fn(&[u8])), ("ptx", super::ptx), ("nvcc_flags", super::nvcc_flags)];
        for (name, target) in targets {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/fuzz").join(name);
            for input in folder.read_dir().unwrap() {
                target(&std::fs::read(input.unwrap().path()).unwrap());
            }
        }
    }
}
