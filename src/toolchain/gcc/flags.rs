//! What is known about the flags of gcc and clang.

/// The flags that name search folders, in the order of the search.
pub const SEARCH_FLAGS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];

/// Their value is a file to read before the source.
pub const FORCED_FLAGS: [&str; 2] = ["-include", "-imacros"];

/// Further flags whose value matters to a translation. It is joined to the flag, or is the next argument.
pub const VALUED_FLAGS: [&str; 7] = ["-D", "-U", "-o", "-MF", "-MT", "-MQ", "-x"];

/// Other flags whose value is the next argument, which must not be taken for a source or a flag.
pub const TAKE_NEXT: &[&str] = &[
    "--param",
    "--sysroot",
    "-L",
    "-Xassembler",
    "-Xclang",
    "-Xlinker",
    "-Xpreprocessor",
    "-arch",
    "-aux-info",
    "-dumpbase",
    "-include-pch",
    "-iprefix",
    "-isysroot",
    "-ivfsoverlay",
    "-iwithprefix",
    "-l",
    "-main-file-name",
    "-mllvm",
    "-target",
];

/// Besides macros and search folders, these decide what code means, and clang shares them with gcc.
const AFFECT_MEANING: &[&str] =
    &["-std=", "-pthread", "-march=", "-mavx", "-msse", "-mfma", "-mf16c", "-mbmi"];

/// nvcc keeps these from device code, where they would change results or be refused.
const HOST_ONLY: &[&str] = &[
    "-O",
    "-g",
    "-pg",
    "--coverage",
    "-fassociative-math",
    "-fcf-protection",
    "-fcoverage-",
    "-ffast-math",
    "-ffinite-math-only",
    "-ffp-contract",
    "-finstrument-functions",
    "-fno-fast-math",
    "-fno-finite-math-only",
    "-fno-inline",
    "-fno-sanitize",
    "-fno-signed-zeros",
    "-fprofile-",
    "-freciprocal-math",
    "-frounding-math",
    "-fsanitize",
    "-fstack-clash-protection",
    "-fstack-protector",
    "-ftest-coverage",
    "-ftrapping-math",
    "-ftrapv",
    "-funsafe-math-optimizations",
];

/// gcc's own, which clang refuses. None changes what a program computes.
const GCC_ONLY: &[&str] = &[
    "-fabi-version",
    "-fconcepts",
    "-fconstexpr-loop-limit",
    "-fconstexpr-ops-limit",
    "-fdevirtualize-at-ltrans",
    "-fdump-",
    "-ffat-lto-objects",
    "-fgraphite",
    "-fipa-",
    "-floop-",
    "-flto",
    "-fno-aggressive-loop-optimizations",
    "-fno-canonical-system-headers",
    "-fno-fat-lto-objects",
    "-fno-gnu-unique",
    "-fno-ipa-",
    "-fno-lifetime-dse",
    "-fno-tree-",
    "-fopt-info",
    "-fpredictive-commoning",
    "-ftrack-macro-expansion",
    "-ftree-loop-",
    "-ftree-vectorizer-verbose",
    "-fuse-linker-plugin",
    "-fvect-cost-model",
    "-mno-avx256-split-",
    "-specs=",
];

/// Warnings that mean the same to gcc and to clang, each with the flag that also turns it on.
const SHARED_WARNINGS: &[(&str, &str)] = &[
    ("format", "-Wall"),
    ("reorder", "-Wall"),
    ("return-type", "-Werror"),
    ("sign-compare", "-Wextra"),
    ("unused-but-set-variable", "-Wall"),
    ("unused-label", "-Wall"),
    ("unused-parameter", "-Wextra"),
    ("unused-variable", "-Wall"),
];

/// For the link, or for code that is compiled as C.
fn is_for_another_step(flag: &str) -> bool {
    flag.starts_with("-Wl,") || (flag.starts_with("-std=") && !flag.contains("++"))
}

fn starts_with_any(flag: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| flag.starts_with(prefix))
}

pub fn affects_meaning(flag: &str) -> bool {
    starts_with_any(flag, AFFECT_MEANING)
}

/// Those that clang knows.
pub fn for_clang(flags: &[String]) -> impl Iterator<Item = &String> {
    flags.iter().filter(|flag| !starts_with_any(flag, GCC_ONLY))
}

/// The host compiler's flags, for a clang that compiles host and device code in one call.
pub fn for_hip(flags: &[String]) -> Vec<String> {
    let (errors, mut kept) = (as_errors(flags), Vec::new());
    let others = for_clang(flags).filter(|flag| !is_for_another_step(flag) && *flag != "-Werror");
    for flag in errors.iter().chain(others) {
        let is_warning = flag.starts_with("-W") && !flag.starts_with("-Wno-") && !flag.contains(',');
        if is_warning || (starts_with_any(flag, HOST_ONLY) && !flag.starts_with("-gcc-")) {
            kept.push("-Xarch_host".into());
        }
        kept.push(flag.clone());
    }
    kept
}

/// What stands for `-Werror`. Code that gcc passes must not fail on a warning that only clang has.
fn as_errors(flags: &[String]) -> Vec<String> {
    let has = |wanted: &str| flags.iter().any(|flag| flag == wanted);
    if flags
        .iter()
        .rfind(|flag| *flag == "-Werror" || *flag == "-Wno-error")
        .is_none_or(|last| last != "-Werror")
    {
        return Vec::new();
    }
    let on = SHARED_WARNINGS.iter().filter(|(name, group)| has(group) || has(&format!("-W{name}")));
    // clang counts these among unused variables and bad formats.
    let clangs_own = ["unused-const-variable", "unneeded-internal-declaration", "format-security"];
    let errors = on.map(|(name, _)| format!("-Werror={name}"));
    errors.chain(clangs_own.map(|name| format!("-Wno-error={name}"))).collect()
}
