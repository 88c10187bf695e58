//! `bin2c`: prints a file as an array in C.

use std::fs;
use std::path::Path;

use super::Arguments;
use crate::error::{Error, Result};
use crate::frontends::nvcc;
use crate::fs::Attempt;

const FLAGS: [(&str, &str); 10] = [
    ("alignment=", "a"),
    ("const", "c"),
    ("length", "l"),
    ("name=", "n"),
    ("padd=", "p"),
    ("section=", "s"),
    ("static", "st"),
    ("stdint", "stdint"),
    ("type=", "t"),
    ("version", "V"),
];
const BYTES_IN_LINE: usize = 16;

pub fn run(words: &[String]) -> Result<String> {
    let arguments = Arguments::parse(words, &FLAGS)?;
    arguments.refuse_unknown("bin2c")?;
    if arguments.has("version") {
        return nvcc::version("bin2c");
    }
    let [file] = &arguments.operands[..] else { return Err(Error::new("bin2c takes one file")) };
    let mut bytes = fs::read(file).reading(Path::new(file))?;
    for text in arguments.values("padd").flat_map(|list| list.split(',')) {
        let byte = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u8::from_str_radix(hex, 16));
        bytes.push(byte.map_err(|_| Error::new(format!("`--padd` takes bytes, not `{text}`")))?);
    }
    let (element, size) = match arguments.value("type").unwrap_or("char") {
        "char" => ("unsigned char", 1),
        "short" => ("unsigned short", 2),
        "int" => ("unsigned int", 4),
        "longlong" if arguments.has("stdint") => ("uint64_t", 8),
        "longlong" => ("unsigned long long", 8),
        other => {
            return Err(Error::new(format!("`--type` takes char, short, int or longlong, not `{other}`")));
        }
    };
    bytes.resize(bytes.len().next_multiple_of(size), 0);

    let if_given = |flag: &str, text: &'static str| if arguments.has(flag) { text } else { "" };
    let (name, storage) = (arguments.value("name").unwrap_or("imageBytes"), if_given("static", "static "));
    let mut text = format!(
        "#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{}",
        if_given("stdint", "#include <stdint.h>\n\n")
    );
    text.extend(arguments.value("alignment").map(|bytes| format!("__attribute__((aligned({bytes})))\n")));
    text.extend(arguments.value("section").map(|section| format!("__attribute__((section({section:?})))\n")));
    let lines: Vec<_> = bytes.chunks(BYTES_IN_LINE).map(|line| numbers(line, size)).collect();
    text += &format!(
        "{storage}{}{element} {name}[] = {{\n{}\n}};\n\n",
        if_given("const", "const "),
        lines.join(",\n")
    );
    if arguments.has("length") {
        text += &format!("{storage}uint32_t {name}Length = {};\n\n", bytes.len() / size);
    }
    Ok(text + "#ifdef __cplusplus\n}\n#endif\n\n")
}

fn numbers(bytes: &[u8], size: usize) -> String {
    let number = |element: &[u8]| {
        let value = element.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        format!("0x{value:00$x}{1}", 2 * size, if size == 8 { "ULL" } else { "" })
    };
    bytes.chunks(size).map(number).collect::<Vec<_>>().join(",")
}
