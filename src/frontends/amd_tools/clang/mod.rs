//! `hipify-clang`: its flags and warnings.

mod statistics;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::flags::{Effect, Flag, Flags, Grammar, switch, value};
use super::targets::{suffixed, write_named};
use super::{Request, SHARED_FLAGS, Warning};
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::frontends::Exit;
use crate::report::terminal;
use crate::toolchain::gcc::Call;
use crate::toolchain::response_files;
use statistics::Statistics;

const FLAGS: Flags =
    Flags { tool: "hipify-clang", grammar: Grammar::Llvm, list: &[SHARED_FLAGS, OWN_FLAGS, PARSER_FLAGS] };

const OWN_FLAGS: &[Flag] = &[
    value("o-dir", "DIR", "Write into DIR", |request, folder| request.output_folder = Some(folder.into())),
    switch("no-backup", "With -inplace, keep no FILE.prehip", |request| request.no_backup = true),
    switch("print-stats-csv", "Write statistics to FILE.csv, or sum_stat.csv for several", |request| {
        request.write_statistics = true;
    }),
    value("o-stats", "FILE", "Write statistics to FILE, as CSV", |request, file| {
        (request.write_statistics, request.statistics_file) = (true, Some(file.into()));
    }),
    value("I", "DIR", "Look for the project's headers in DIR", add_include_dir),
    value("include-path", "DIR", "", add_include_dir),
    value("exclude-path", "PATH", "Pass over this file or folder", |request, path| {
        request.excluded_folders.push(path.into());
    }),
    value("extra-arg", "FLAG", "", add_compiler_flag),
    value("extra-arg-before", "FLAG", "", add_compiler_flag),
    switch("h", "", |request| request.help = true),
    switch("help-hidden", "", |request| request.help = true),
    switch("help-list", "", |request| request.help = true),
    switch("help-list-hidden", "", |request| request.help = true),
    switch("versions", "", |request| request.version = true),
    generator("csv"),
    generator("md"),
    generator("perl"),
    generator("python"),
];

/// These steer hipify-clang's parser and its generators. We need no toolkit, and translate every branch.
const PARSER_FLAGS: &[Flag] = &[
    idle_value("D"),
    idle_value("U"),
    idle_value("clang-resource-directory"),
    idle_value("cuda-gpu-arch"),
    idle_value("cuda-path"),
    idle_value("doc-format"),
    idle_value("doc-roc"),
    idle_value("hip-path"),
    idle_value("o-hipify-perl-dir"),
    idle_value("o-python-map-dir"),
    idle_value("p"),
    idle_value("temp-dir"),
    idle("amap"),
    idle("default-preprocessor"),
    idle("no-undocumented-features"),
    idle("no-warnings-on-undocumented-features"),
    idle("save-temps"),
    idle("show-progress"),
    idle("skip-excluded-preprocessor-conditional-blocks"),
    idle("use-hip-data-types"),
    idle("v"),
];

const fn idle(name: &'static str) -> Flag {
    switch(name, "", |_| {})
}

const fn idle_value(name: &'static str) -> Flag {
    value(name, "", "", |_, _| {})
}

const fn generator(name: &'static str) -> Flag {
    let why = "generates a part of AMD's HIPIFY, which hipify-rs can't; `hipify-rs explain` shows a mapping";
    Flag { name, help: "", effect: Effect::Refused(why) }
}

fn add_include_dir(request: &mut Request, folder: &OsStr) {
    request.include_dirs.push(folder.into());
}

fn add_compiler_flag(request: &mut Request, flag: &OsStr) {
    request.compiler_flags.push(flag.into());
}

const USAGE: &str = "\
Translates CUDA files to HIP. This is hipify-rs, standing in for hipify-clang.

Usage: hipify-clang [FLAG]... FILE... [-- COMPILER-FLAG...]
       hipify-clang -inplace|-examine [FLAG]... DIR

Without -o, -o-dir or -inplace, each translation goes to FILE.hip. A flag takes one dash or two.
Flags that only steer Clang, such as -D, -p and -cuda-path, are accepted and have no effect.

";

pub fn run(arguments: &[OsString]) -> Result<Exit> {
    run_from(Request::default(), arguments)
}

/// `hipexamine.sh`.
pub fn examine(arguments: &[OsString]) -> Result<Exit> {
    run_from(Request { no_output: true, print_statistics: true, ..Request::default() }, arguments)
}

/// `hipconvertinplace.sh`.
pub fn convert_in_place(arguments: &[OsString]) -> Result<Exit> {
    run_from(Request { in_place: true, print_statistics: true, ..Request::default() }, arguments)
}

fn run_from(mut request: Request, arguments: &[OsString]) -> Result<Exit> {
    let started = Instant::now();
    FLAGS.parse(arguments, &mut request)?;
    if request.help || request.version {
        let version = concat!("hipify-rs ", env!("CARGO_PKG_VERSION"), ", as hipify-clang\n");
        let text = if request.help { USAGE.to_owned() + &FLAGS.help() } else { version.to_owned() };
        return terminal::print(text.as_bytes()).map(|()| Exit::DONE);
    }
    if request.in_place && (request.output.is_some() || request.output_folder.is_some()) {
        return Err(Error::new("-inplace can't go with -o or -o-dir"));
    }
    request.writes_beside = true;
    request.include_dirs.extend(include_dirs_of(&request.compiler_flags)?);
    let csv_file = csv_file(&request);
    request.run(csv_file.as_ref(), |outcomes| {
        let place = |name: &str, at: &Diagnostic| format!("{name}:{}:{}", at.line, at.column);
        terminal::tell(&outcomes.iter().map(|one| one.warning_lines(place, wording)).collect::<String>());
        let statistics = Statistics::new(outcomes, started.elapsed());
        if request.print_statistics {
            terminal::tell(&statistics.text);
        }
        csv_file.as_ref().map_or(Ok(()), |path| write_named(path, statistics.csv.as_bytes()))
    })
}

fn include_dirs_of(compiler_flags: &[OsString]) -> Result<Vec<PathBuf>> {
    let words: Vec<_> = compiler_flags.iter().map(|flag| flag.to_string_lossy().into_owned()).collect();
    let call = Call::new("", &response_files::expand(&words, Path::new(""))?);
    Ok(call.search_folders().into_iter().map(|(_, folder)| folder.into()).collect())
}

fn csv_file(request: &Request) -> Option<PathBuf> {
    let usual = || match &request.paths[..] {
        [path] if path.is_file() => suffixed(Path::new(path.file_name().unwrap_or_default()), ".csv"),
        _ => "sum_stat.csv".into(),
    };
    let file = request.write_statistics.then(|| request.statistics_file.clone().unwrap_or_else(usual))?;
    Some(request.output_folder.clone().unwrap_or_default().join(file))
}

fn wording(warning: &Warning) -> String {
    let (subject, family) = (&warning.diagnostic.subject, warning.family);
    match warning.diagnostic.code {
        Code::UnsupportedName => format!("'{subject}' is unsupported in '{family}'."),
        Code::UnsupportedHeader => format!("'{subject}' is unsupported header in '{family}'."),
        _ => warning.own_text(),
    }
}
