//! nvcc's flags in the middle of a command for clang.
//!
//! CMake builds a CUDA target as HIP with the options that its authors wrote for nvcc. The CMake module
//! puts a mark before them. It is a macro, so any tool that reads the command can pass it by.

use super::mixed::CLANGS_PREFIXES;
use super::{Language, parse};
use crate::engine::options::Options;
use crate::error::Result;

const MARK: &str = "-DHIPIFY_NVCC_FLAGS";
/// What CMake's own part of the command starts with.
const ENDS: [&str; 2] = ["-MD", "-o"];

/// Returns the command with clang's flags after the mark, and the `__CUDA_ARCH__` that the old ones name.
pub fn convert_marked(
    mut words: Vec<String>,
    read: &mut dyn FnMut(&str) -> Result<Vec<String>>,
) -> Result<(Vec<String>, Option<u32>)> {
    let Some(begin) = words.iter().position(|word| word == MARK) else { return Ok((words, None)) };
    let end = begin + words[begin..].iter().take_while(|word| !ENDS.contains(&word.as_str())).count();
    // The converted flags settle the level and the dialect, so they must hear what CMake chose.
    // The bare `-O` of its Debug builds is there for device code, which is optimised anyway.
    let is_choice = |word: &&String| (word.starts_with("-O") && *word != "-O") || word.starts_with("-std=");
    let chosen = words[..begin].iter().filter(is_choice);
    let mut flags = vec!["--forward-unknown-to-host-compiler".to_owned()];
    let (mut marked, mut clangs) = (chosen.chain(&words[begin + 1..end]).peekable(), Vec::new());
    while let Some(word) = marked.next() {
        // Options that were written for HIP are among them, and these take a flag as their value.
        if CLANGS_PREFIXES.contains(&word.as_str()) {
            clangs.extend([word].into_iter().chain(marked.next()).cloned());
        } else if word == "-Werror" && marked.peek().is_none_or(|next| next.starts_with('-')) {
            clangs.push(word.clone());
        } else {
            flags.push(word.clone());
        }
    }
    let call = parse(&flags, read)?;
    let mut converted = call.compile_flags(Language::Cuda);
    converted.extend(call.amd_targets.iter().map(|target| format!("--offload-arch={target}")));
    converted.extend(call.files().map(String::from).chain(clangs));
    words.splice(begin..end, converted);
    Ok((words, call.cuda_arch(Options::default().cuda_arch)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::nvcc::split_words;

    #[test]
    fn only_the_marked_flags_are_nvccs() {
        let line = "-DA=1,2 -Os -O -DHIPIFY_NVCC_FLAGS -Xcompiler=-Wall -arch=sm_75 -Werror=return-type -mllvm -x \
                    -Werror -std=gnu++14 -MD -o a.o -x hip -c a.cu";
        let (words, arch) = convert_marked(split_words(line), &mut |_| unreachable!()).unwrap();
        let line = words.join(" ");
        assert!(line.starts_with("-DA=1,2 -Os -O -O3 "), "{line}");
        assert!(
            line.contains(" -Xarch_host -Os -Xarch_host -Wall -Xarch_host -Werror=return-type "),
            "{line}"
        );
        assert!(line.ends_with(" -std=gnu++17 -mllvm -x -Werror -MD -o a.o -x hip -c a.cu"), "{line}");
        assert_eq!(arch, Some(750));
    }
}
