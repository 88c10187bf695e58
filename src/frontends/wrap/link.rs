//! A link of translated code: ROCm's libraries for CUDA's, and what else its objects need.

use std::path::Path;

use super::command::Runner;
use super::{Libraries, Objects, link_probe, openmp};
use crate::error::Result;
use crate::frontends::toolkit::Toolkit;
use crate::load::Translator;
use crate::toolchain::Compiler;

impl Runner {
    fn translator(&self) -> Result<Translator> {
        self.config(None)?.translator(Path::new(""), &mut drop)
    }

    pub fn libraries(&self) -> Result<Libraries> {
        Ok(Libraries::new(self.translator()?.engine()?.mappings()))
    }

    /// A link's arguments with ROCm's libraries in place of CUDA's, and the folders to find them in.
    pub fn with_rocm_libraries(&self, words: &[String]) -> Result<Vec<String>> {
        let translator = self.translator()?;
        let mappings = translator.engine()?.mappings();
        let mut replaced = Libraries::new(mappings).replace(words);
        let toolkit =
            Toolkit::active().filter(|_| !words.iter().any(|word| word == "-r" || word == "-static"));
        // rustc copies a static runtime into its own archives, and then only the folder is left on the line.
        let names_cuda =
            replaced != words || toolkit.as_ref().is_some_and(|toolkit| toolkit.is_searched_by(words));
        let mixes_openmp = openmp::meets_shared_library(words);
        if !names_cuda && !mixes_openmp {
            return Ok(replaced);
        }
        replaced.extend(link_probe::answers(&replaced, mappings));
        let (objects, compiler) = (Objects::of_link(&replaced), Compiler::find().ok());
        let mut folders = compiler.as_ref().map(Compiler::library_folders).unwrap_or_default();
        replaced.extend(objects.use_roctx.then(|| "-lroctx64".into()));
        let needs_openmp = objects.use_clangs_openmp || mixes_openmp;
        if let Some(library) = compiler.filter(|_| needs_openmp).and_then(|found| found.openmp_library()) {
            replaced.retain(|word| !openmp::is_gccs_library(word));
            folders.extend(library.parent().map(Path::to_owned));
            replaced.extend(
                [
                    "-x",
                    "none",
                    "-Wl,--push-state,--no-as-needed",
                    &library.to_string_lossy(),
                    "-Wl,--pop-state",
                ]
                .map(String::from),
            );
        }
        if let Some(toolkit) = toolkit {
            replaced.extend(
                ["-x", "none", "-Wl,--push-state,--no-whole-archive,--as-needed,-Bdynamic"].map(String::from),
            );
            replaced.extend(toolkit.api_archives());
            replaced.extend(["-lamdhip64", "-Wl,--pop-state"].map(String::from));
        }
        for folder in folders {
            // CUDA's runtime is static by default, so nothing in a build sets a search path for it.
            let folder = folder.to_string_lossy();
            replaced.extend(
                [&format!("-L{folder}"), "-Xlinker", "-rpath", "-Xlinker", &folder].map(String::from),
            );
        }
        Ok(replaced)
    }
}
