//! The flags of a PyTorch extension, which were written for nvcc, for hipcc, or for both.

use super::flags::Takes;
use super::parse::{parse, recognise};
use crate::error::Result;

/// These take a flag as their value.
pub(super) const CLANGS_PREFIXES: [&str; 4] = ["-mllvm", "-Xclang", "-Xarch_device", "-Xarch_host"];

/// nvcc's flags that clang reads in the same way.
const SHARED: &[&str] = &["-D", "-U", "-I", "-O", "-isystem", "-include", "--offload-arch"];

/// Returns clang's flags for nvcc's, and then all others as they were.
pub fn convert_mixed(
    words: &[String],
    read: &mut dyn FnMut(&str) -> Result<Vec<String>>,
) -> Result<Vec<String>> {
    let (mut nvccs, mut kept) = (vec!["--forward-unknown-to-host-compiler".to_owned()], Vec::new());
    let mut rest = words.iter().cloned().peekable();
    while let Some(word) = rest.next() {
        let is_shared = word == "-g" || SHARED.iter().any(|start| word.starts_with(start));
        let is_bare_error = word == "-Werror" && rest.peek().is_none_or(|next| next.starts_with('-'));
        // PyTorch puts its flags into a shell's command, so authors write a flag and its value as one item.
        let (name, value) =
            word.split_once(' ').filter(|(name, _)| !name.contains('=')).unwrap_or((&word, ""));
        match recognise(name).filter(|_| !is_shared && !is_bare_error) {
            Some((flag, joined)) => {
                let needs_value = flag.takes != Takes::Nothing && joined.is_none() && value.is_empty();
                nvccs.push(name.into());
                nvccs.extend(super::split_words(value));
                nvccs.extend(rest.next_if(|_| needs_value));
            }
            None => {
                let value = rest.next_if(|_| CLANGS_PREFIXES.contains(&word.as_str()));
                // Extensions undo PyTorch's own definitions of these, which have HIP's names on ROCm.
                let twin = word.strip_prefix("-U__CUDA_NO_").map(|name| format!("-U__HIP_NO_{name}"));
                kept.extend([word].into_iter().chain(value).chain(twin));
            }
        }
    }
    let mut converted = parse(&nvccs, read)?.named_flags();
    converted.extend(kept);
    Ok(converted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::nvcc::split_words;

    fn converted(line: &str) -> String {
        convert_mixed(&split_words(line), &mut |_| unreachable!()).unwrap().join(" ")
    }

    #[test]
    fn hipccs_flags_stay_as_they_are() {
        let line = "-O3 -g -DA=1,2 -I x -ffast-math -mllvm -x -Werror --offload-arch=gfx942 -fno-gpu-rdc";
        assert_eq!(converted(line), line);
    }

    #[test]
    fn nvccs_flags_become_clangs() {
        let line = "-O3 --expt-relaxed-constexpr -gencode arch=compute_80,code=sm_80 '--threads 4' --fmad=false \
                    -Xcompiler -fopenmp -std=c++14 -U__CUDA_NO_HALF_OPERATORS__";
        assert_eq!(
            converted(line),
            "-ffp-contract=off -fopenmp -std=c++17 -O3 -U__CUDA_NO_HALF_OPERATORS__ -U__HIP_NO_HALF_OPERATORS__"
        );
    }
}
