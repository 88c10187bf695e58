//! What a link needs to know about its objects and archives.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;

/// Begins the name of a section of relocatable device code. The GPU's name ends it.
const DEVICE_SECTION: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa-";
/// A section that only the result of a device link has.
const LINKED_SECTION: &[u8] = b".hip_gpubin_handle\0";
/// Begins the symbol by which one object's host code finds its linked device code.
const UNIT_SYMBOL: &[u8] = b"__hip_fatbin_";

#[derive(Debug, Default)]
pub struct Objects {
    /// The GPUs that there is relocatable device code for.
    pub targets: BTreeSet<String>,
    /// CUDA's NVTX 3 needs no library, so no build names one, but ROCTx does.
    pub use_roctx: bool,
    /// Some host code calls the OpenMP runtime by clang's names.
    pub use_clangs_openmp: bool,
    /// Some host code is still gcc's intermediate code, from `-flto`.
    pub use_gccs_lto: bool,
    relocatable: BTreeSet<Vec<u8>>,
    linked: BTreeSet<Vec<u8>>,
}

impl Objects {
    /// Reads the objects and static libraries among a compiler's arguments. The linker reports missing ones.
    pub fn of_link(words: &[String]) -> Self {
        let folders: Vec<_> =
            words.iter().filter_map(|word| word.strip_prefix("-L")).map(Path::new).collect();
        let library = |name: &str| {
            let names = [format!("lib{name}.so"), format!("lib{name}.a")];
            let mut paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
            paths.find(|path| path.is_file())
        };
        let mut objects = Self::default();
        for (index, word) in words.iter().enumerate() {
            let path = match word.strip_prefix("-l") {
                Some(name) => library(name),
                None => (index == 0 || words[index - 1] != "-o").then(|| PathBuf::from(word)),
            };
            let is_static = |path: &PathBuf| path.is_file() && !path.to_string_lossy().contains(".so");
            let bytes = path.filter(is_static).and_then(|path| fs::read(path).ok()).unwrap_or_default();
            members(&bytes)
                .into_iter()
                .filter(|member| member.starts_with(b"\x7fELF"))
                .for_each(|member| objects.add(member));
        }
        objects
    }

    fn add(&mut self, object: &[u8]) {
        let endings = |start: &'static [u8]| {
            let rest = memmem::find_iter(object, start).map(move |at| &object[at + start.len()..]);
            rest.filter_map(|rest| Some(&rest[..memchr::memchr(0, &rest[..rest.len().min(128)])?]))
        };
        let is_unit = |name: &&[u8]| !name.is_empty() && name.iter().all(u8::is_ascii_hexdigit);
        let units = endings(UNIT_SYMBOL).filter(is_unit).map(Vec::from);
        let targets: Vec<_> = endings(DEVICE_SECTION)
            .filter_map(|name| Some(str::from_utf8(&name[memmem::find(name, b"gfx")?..]).ok()?.to_owned()))
            .collect();
        if !targets.is_empty() {
            // The empty name stands for the one symbol, with no ending, that older compilers use.
            self.relocatable.extend(units.chain([Vec::new()]));
            self.targets.extend(targets);
        } else if memmem::find(object, LINKED_SECTION).is_some() {
            self.linked.extend(units.chain([Vec::new()]));
        }
        self.use_gccs_lto |= memmem::find(object, b"\0__gnu_lto_slim\0").is_some();
        self.use_roctx |= memmem::find(object, b"\0roctx").is_some();
        self.use_clangs_openmp |= memmem::find(object, super::openmp::CLANGS_CALLS).is_some();
    }

    /// Whether some relocatable device code has been through no `-dlink`.
    pub fn need_device_link(&self) -> bool {
        !self.relocatable.is_subset(&self.linked)
    }
}

/// The members of an archive, or else the file itself.
pub fn members(file: &[u8]) -> Vec<&[u8]> {
    const HEADER_BYTES: usize = 60;
    let Some(mut rest) = file.strip_prefix(b"!<arch>\n") else { return vec![file] };
    let mut next = || {
        let size: usize = str::from_utf8(rest.get(48..58)?).ok()?.trim().parse().ok()?;
        let (member, after) = rest.get(HEADER_BYTES..)?.split_at_checked(size)?;
        rest = after.get(size % 2..).unwrap_or_default();
        Some(member)
    };
    std::iter::from_fn(&mut next).collect()
}
