//! Compiles `mappings/` into a hash table and lists `include/`, so that the program starts at once.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[path = "src/engine/mapping"]
#[allow(dead_code, reason = "the library uses the rest")]
mod mapping {
    pub mod compile;
    pub mod schema;
    pub mod table;
}

use mapping::compile::{Tier, compile};
use mapping::schema::MappingFile;

/// The files under a folder, sorted, with `/` in their paths.
fn files_under(folder: &str) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = format!("{folder}/{}", entry?.file_name().to_string_lossy());
        if Path::new(&path).is_dir() {
            files.extend(files_under(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn mapping_table(paths: &[String]) -> Result<Vec<u8>, Box<dyn Error>> {
    // Within a tier the file's name decides the order, whether it is written or generated.
    let mut paths: Vec<_> = paths.iter().filter(|path| path.ends_with(".toml")).collect();
    paths.sort_by_key(|path| Path::new(*path).file_name());
    let mut files = Vec::new();
    for path in paths {
        let has_header = |header: &str| Path::new("include").join(header).is_file();
        let file = MappingFile::parse(&fs::read_to_string(path)?, &has_header)
            .map_err(|cause| format!("{path}: {cause}"))?;
        let tier = match file.when {
            Some(_) => Tier::Layer,
            None if path.contains("/compat/") => Tier::Compat,
            None => Tier::Base,
        };
        files.push((tier, file));
    }
    files.sort_by_key(|(tier, file)| (*tier, file.when.map(|layer| layer as u8)));
    Ok(compile(&files))
}

fn header_list(paths: &[String]) -> Result<String, std::fmt::Error> {
    let mut list = String::from("&[\n");
    for path in paths {
        let name = path.trim_start_matches("include/");
        writeln!(list, "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),")?;
    }
    Ok(list + "]\n")
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    let mut identity = DefaultHasher::new();
    let mut watch = |folder: &str| -> io::Result<Vec<String>> {
        println!("cargo::rerun-if-changed={folder}");
        let files = files_under(folder)?;
        for path in &files {
            identity.write(&fs::read(path)?);
        }
        Ok(files)
    };
    fs::write(out.join("mappings.bin"), mapping_table(&watch("mappings")?)?)?;
    fs::write(out.join("headers.rs"), header_list(&watch("include")?)?)?;
    watch("src")?;
    // Tells a manifest whether the program that wrote it would give the same output as this one.
    println!("cargo::rustc-env=HIPIFY_BUILD_ID={:016x}", identity.finish());
    // What the cc crate compiles for where no Cargo tells it.
    println!("cargo::rustc-env=HIPIFY_TARGET={}", env::var("TARGET")?);
    Ok(())
}
