//! `ptxas` and `fatbinary`. What our nvcc wrote for them is finished code already, so they only pass it on.

use std::path::Path;

use super::Arguments;
use crate::engine::options::Options;
use crate::error::{Error, Result};
use crate::frontends::nvcc::{self, code_file};
use crate::fs::{behind_link, replace_file};

/// The other flags tune NVIDIA's assembler.
const OF_PTXAS: [(&str, &str); 3] = [("output-file=", "o"), ("fmad=", "fmad"), ("version", "V")];

const OF_FATBINARY: [(&str, &str); 14] = [
    ("64", "64"),
    ("cicc-cmdline=", "cicc-cmdline"),
    ("cmdline=", "cmdline"),
    ("compress", "compress"),
    ("compress-all", "compress-all"),
    ("compress-mode=", "compress-mode"),
    ("create=", "create"),
    ("cuda", "cuda"),
    ("debug", "g"),
    ("ident=", "ident"),
    ("image=", "im"),
    ("image3=", "image3"),
    ("no-asm", "no-asm"),
    ("version", "V"),
];

pub fn ptxas(words: &[String]) -> Result<String> {
    let arguments = Arguments::parse(words, &OF_PTXAS)?;
    if arguments.has("version") {
        return nvcc::version("ptxas");
    }
    if arguments.value("fmad") == Some("false") {
        return Err(Error::new("the code is already compiled, so it is too late for `--fmad false`")
            .help("give that flag to nvcc"));
    }
    // The operands include the values of flags that are not listed.
    let files: Vec<_> = arguments.operands.iter().filter(|word| Path::new(word).is_file()).collect();
    let [input] = files[..] else { return Err(Error::new("ptxas takes one file, which must exist")) };
    pass_on(input, arguments.value("output-file").unwrap_or("elf.o"))
}

pub fn fatbinary(words: &[String]) -> Result<String> {
    let arguments = Arguments::parse(words, &OF_FATBINARY)?;
    arguments.refuse_unknown("fatbinary")?;
    if arguments.has("version") {
        return nvcc::version("fatbinary");
    }
    let images = arguments.values("image").chain(arguments.values("image3"));
    let images = images.map(architecture_and_file).collect::<Result<Vec<_>>>()?;
    // Each image has code for all the AMD GPUs. This is the one that a single call of nvcc would have made.
    let usual = Options::default().cuda_arch / 10;
    let chosen = images.iter().filter(|(arch, _)| *arch <= usual).max().or(images.iter().min());
    match (chosen, arguments.value("create")) {
        (Some((_, input)), Some(output)) => pass_on(input, output),
        _ => Err(Error::new("fatbinary needs `--create` and an `--image`")),
    }
}

/// Reads `profile=sm_80,file=a.cubin` or `kind=elf,sm=80,file=a.cubin`.
fn architecture_and_file(image: &str) -> Result<(u32, &str)> {
    let part = |key: &str| image.split(',').find_map(|part| part.strip_prefix(key));
    let arch = part("profile=").or_else(|| part("sm="));
    let arch = arch.and_then(|name| name.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok());
    arch.zip(part("file="))
        .ok_or_else(|| Error::new(format!("the image `{image}` needs an architecture and a file")))
}

fn pass_on(input: &str, output: &str) -> Result<String> {
    let output = behind_link(Path::new(output));
    replace_file(&output, &code_file::read(input)?, &output).map(|_| String::new())
}
