use std::ops::Range;
use std::path::Path;

use super::opcode::{INSTRUCTIONS, REGISTERS};
use super::{Outcome, Surroundings, translate};
use crate::engine::diagnostic::Code;
use crate::engine::edit::{self, Edit};
use crate::engine::lex::{self, Tokens};
use crate::engine::source::Lines;

/// A file of device code that no other rule changes.
struct Plain<'a>(&'a [u8]);

impl Surroundings for Plain<'_> {
    fn translated(&self, bytes: Range<usize>) -> Vec<u8> {
        self.0[bytes].to_vec()
    }

    fn is_device_code(&self, _: usize) -> bool {
        true
    }

    fn is_in_kernel(&self, _: usize) -> bool {
        false
    }
}

fn run(text: &[u8]) -> (Vec<u8>, Vec<Outcome>) {
    let lexed = lex::lex(text);
    let tokens = Tokens { text, list: &lexed.tokens };
    let keywords: Vec<_> = (0..tokens.len()).filter(|&at| tokens.word(at) == b"asm").collect();
    let outcomes = translate(tokens, &keywords, &Plain(text));
    let edits = outcomes.iter().filter_map(|outcome| outcome.edit.clone());
    let edits: Vec<_> = edits.map(|(range, text)| Edit { range, text: text.into() }).collect();
    (edit::apply(text, 0..text.len(), &edits), outcomes)
}

fn written(text: &str) -> String {
    String::from_utf8(run(text.as_bytes()).0).unwrap().replace("hipify_ptx::", "")
}

fn fixtures(folder: &Path) -> Vec<Vec<u8>> {
    let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).sort_by_file_name();
    let files = files.into_iter().map(|entry| entry.unwrap().into_path());
    let is_source =
        |path: &std::path::PathBuf| path.extension().is_some_and(|end| end == "cu" || end == "cuh");
    files.filter(is_source).map(|path| std::fs::read(path).unwrap()).collect()
}

#[test]
fn statements_take_the_simplest_form_that_is_right() {
    for (cuda, hip) in [
        (r#"asm("bfe.u32 %0, %1, 4, 8;" : "=r"(r) : "r"(x));"#, "r = bfe<uint32_t>(x, 4, 8);"),
        (r#"asm("neg.s32 %[to], %[from];" : [to] "=r"(r) : [from] "r"(x));"#, "r = neg<int32_t>(x);"),
        (r#"asm("mov.s64 %0, -0x80000000;" : "=l"(r));"#, "r = mov<int64_t>(-0x80000000ll);"),
        (r#"asm("st.u32 [%0-8], 1U;" :: "l"(p));"#, "st<uint32_t>(offset(p, -8ll), 1u);"),
        (
            r#"asm("not.b32 %0, %0;" : "+r"(*next()));"#,
            "[&](auto ptx_0) { ptx_0 = bit_not<uint32_t>(ptx_0); }(inout(*next()));",
        ),
        (
            r#"asm("not.b32 %0, %1;" : "=r"(r) : "0"(x));"#,
            "[&](auto ptx_0, auto ptx_1) { ptx_0 = ptx_1; ptx_0 = bit_not<uint32_t>(ptx_0); }(out(r), in(x));",
        ),
        (
            "#define F(n) asm(\"bar.sync \" #n \";\")\nF(1); F(LAST);",
            "#define F(n) bar_sync((n))\nF(1); F(LAST);",
        ),
        ("asm(\"trap;\"\r\n    ::: \"memory\");\r\nf();", "trap();\r\n\r\nf();"),
        (r#"asm("trap; // */ ends");"#, "/* * / ends */ trap();"),
    ] {
        assert_eq!(written(cuda), hip);
    }
}

#[test]
fn faults_are_named_where_they_stand() {
    for (ptx, code, place) in [
        ("add.u32 %0, %0, 1", Code::MalformedPtx, "add"),
        ("add.u32 %0, %7, 1;", Code::MalformedPtx, "%7"),
        ("add.u32 %0, %0, 09;", Code::MalformedPtx, "09"),
        ("add.u32 %0, %0, (1 + 2;", Code::MalformedPtx, "2;"),
        ("add.u32 %0, %0 %0, 1;", Code::UnsupportedPtx, "%0 %0"),
        ("add.u32 %0, , 1;", Code::MalformedPtx, "add"),
        ("add.u32 3, %0, 1;", Code::MalformedPtx, "add"),
        ("{ .reg .u32 ; }", Code::MalformedPtx, ".reg"),
        ("{ mov.u32 %0, 1;", Code::MalformedPtx, "{"),
        ("mov.u32 %0, 1; }", Code::MalformedPtx, "}"),
        ("mov.u32 %0, nowhere;", Code::UnsupportedPtx, "nowhere"),
        ("mov.u32 %0, 1; add.u32.fast %0, %0, 1;", Code::UnsupportedPtx, "add.u32.fast"),
        (r#"mov.u32 %0, 1;" ELSEWHERE ".u32 %0, %0;"#, Code::UnsupportedPtx, "ELSEWHERE"),
        ("mov.u32 %0, 1; bra AWAY;", Code::UnsupportedPtx, "bra"),
    ] {
        let text = format!("; asm(\"{ptx}\" : \"+r\"(r));");
        let findings = run(text.as_bytes()).1.remove(0).findings;
        assert_eq!(findings.len(), 1, "{ptx}: {findings:?}");
        assert_eq!(findings[0].code, code, "{ptx}");
        assert!(text[findings[0].place..].starts_with(place), "{ptx}: {findings:?}");
    }
}

#[test]
fn every_row_of_the_table_has_a_case() {
    let text =
        String::from_utf8(fixtures(Path::new("fixtures/cases/ptx")).concat()).unwrap().replace("%%", "%");
    let words: Vec<_> = text.split([' ', '"', ';', ',', '\n']).collect();
    let mut unused = Vec::new();
    for forms in [&INSTRUCTIONS, &REGISTERS] {
        let used: Vec<_> =
            words.iter().flat_map(|word| forms.fitting(word)).map(|(form, _)| form.opcode).collect();
        unused.extend(forms.all.iter().map(|form| form.opcode).filter(|opcode| !used.contains(opcode)));
    }
    assert!(unused.is_empty(), "{unused:#?}");
}

#[test]
fn damaged_statements_keep_their_lines_and_never_panic() {
    const NOISE: [&[u8]; 24] = [
        b"{",
        b"}",
        b"[",
        b"]",
        b"(",
        b")",
        b",",
        b";",
        b":",
        b"%",
        b"@",
        b"!",
        b"|",
        b".",
        b"\"",
        b"\\",
        b"\\\n",
        b"\n",
        b"\r",
        b"#",
        b"\xc3\xa9",
        b"\xff",
        b"/*",
        b"0",
    ];
    let sources = fixtures(Path::new("fixtures/cases/ptx"));
    let lines: Vec<_> =
        sources.iter().flat_map(|text| text.split_inclusive(|&byte| byte == b'\n').take(150)).collect();
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    for _ in 0..1500 {
        let first = below(lines.len() - 8);
        let mut text = lines[first..first + 8].concat();
        for _ in 0..=below(8) {
            let at = below(text.len());
            text.splice(at..text.len().min(at + below(3)), NOISE[below(NOISE.len())].iter().copied());
        }
        let count = |text: &[u8]| Lines::new(text).number(usize::MAX);
        assert_eq!(count(&run(&text).0), count(&text), "{}", text.escape_ascii());
    }
}
