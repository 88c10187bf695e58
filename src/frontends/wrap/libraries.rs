//! CUDA's libraries on a link line, and their ROCm equivalents.

use std::collections::BTreeMap;

use crate::engine::mapping::Mappings;
use crate::engine::tree_path;

/// Support code of NVIDIA's libraries, for which ROCm's need nothing.
const NEEDLESS: [&str; 6] = [
    "cublas_device",
    "culibos",
    "cusolver_lapack_static",
    "cusolver_metis_static",
    "nvJitLink",
    "nvrtc-builtins",
];

/// Linker names: CUDA's to ROCm's, which is empty where nothing takes the library's place.
pub struct Libraries(BTreeMap<String, String>);

impl Libraries {
    pub fn new(mappings: &Mappings) -> Self {
        let links = mappings.libraries().iter().flat_map(|library| library.links.iter().cloned());
        Self(NEEDLESS.iter().map(|name| (name.to_string(), String::new())).chain(links).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(cuda, rocm)| (cuda.as_str(), rocm.as_str()))
    }

    fn twin(&self, name: &str) -> Option<&str> {
        self.0.get(name).or_else(|| self.0.get(name.strip_suffix("_static")?)).map(String::as_str)
    }

    /// The equivalent of `-lcublas`, `-l:libcublas.so.12` or `/usr/local/cuda/lib64/libcublas_static.a`.
    fn twin_of_word(&self, word: &str) -> Option<&str> {
        let file = match word.strip_prefix("-l") {
            Some(name) if !name.starts_with(':') => return self.twin(name),
            Some(name) => &name[1..],
            None if word.starts_with('-') => return None,
            None => tree_path::file_name(word),
        };
        let (name, extension) = file.strip_prefix("lib")?.split_once('.')?;
        self.twin(name).filter(|_| matches!(extension, "a" | "so") || extension.starts_with("so."))
    }

    /// A compiler's arguments with each of CUDA's libraries replaced.
    pub fn replace(&self, words: &[String]) -> Vec<String> {
        let (mut replaced, mut rest) = (Vec::new(), words.iter());
        let mut is_static = false;
        while let Some(word) = rest.next() {
            let mode = |part| ["-Bdynamic", "-Bstatic"].iter().position(|mode| *mode == part);
            is_static = word.rsplit(',').find_map(mode).map_or(is_static, |mode| mode == 1);
            // ROCm's libraries are all shared.
            let is_turned = is_static && self.twin_of_word(word).is_some();
            let flag = |twin: &str| match twin {
                "" => None,
                _ if is_turned => Some(format!("-Wl,--push-state,-Bdynamic,-l{twin},--pop-state")),
                _ => Some(format!("-l{twin}")),
            };
            let replace = |word: &str| self.twin_of_word(word).map_or_else(|| Some(word.to_owned()), flag);
            let is_prefix = ["-l", "-o", "-Xlinker"].contains(&word.as_str());
            match (word.as_str(), is_prefix.then(|| rest.next()).flatten()) {
                ("-l", Some(name)) => replaced.extend(replace(&format!("-l{name}"))),
                ("-Xlinker", Some(value)) if value.starts_with("-l") => {
                    replaced.extend(replace(value).into_iter().flat_map(|value| [word.clone(), value]));
                }
                (_, Some(value)) => replaced.extend([word.clone(), value.clone()]),
                _ if word.starts_with("-Wl,") => {
                    let part =
                        |part: &str| if part.starts_with("-l") { replace(part) } else { Some(part.into()) };
                    let parts: Vec<_> = word.split(',').filter_map(part).collect();
                    replaced.extend((parts.len() > 1).then(|| parts.join(",")));
                }
                _ => replaced.extend(replace(word)),
            }
        }
        replaced
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::options::Options;
    use crate::toolchain::nvcc::split_words;

    #[test]
    fn every_spelling_of_a_library_is_replaced() {
        let libraries = Libraries::new(&Mappings::new(&Options::default(), &[]).unwrap());
        let line = "-o libcuda.so -lcublas -l cufft -lculibos -l:libnccl.so.2 /x/libcudnn_static.a -Wl,-z,now,-lcuda \
                    -Xlinker -lnvrtc -lm libcuda.o";
        assert_eq!(
            libraries.replace(&split_words(line)).join(" "),
            "-o libcuda.so -lhipblas -lhipfft -lrccl -lMIOpen -Wl,-z,now,-lamdhip64 -Xlinker -lhiprtc -lm libcuda.o"
        );
        assert_eq!(
            libraries.replace(&split_words("-Wl,-Bstatic -lcudart_static -Wl,-Bdynamic -lcuda")).join(" "),
            "-Wl,-Bstatic -Wl,--push-state,-Bdynamic,-lamdhip64,--pop-state -Wl,-Bdynamic -lamdhip64"
        );
    }
}
