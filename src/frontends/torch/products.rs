//! The files that a call writes. Other builds may be writing and compiling the same ones.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::places::{Destination, takes_marker};
use super::reach::MARKER;
use crate::engine::lex::bom_length;
use crate::engine::options::Options;
use crate::engine::source::line_end;
use crate::engine::translation::Translation;
use crate::engine::{Source, compat};
use crate::error::Result;
use crate::fs::{Attempt, files::write_like_if_changed};

struct Product {
    name: PathBuf,
    bytes: Vec<u8>,
    /// `None` for a compatibility header.
    source: Option<PathBuf>,
    /// It is a header that this build doesn't read.
    is_spare: bool,
}

#[derive(Default)]
pub struct Products {
    by_folder: BTreeMap<PathBuf, Vec<Product>>,
    /// For each folder of compatibility headers, those that outputs include from it.
    included: BTreeMap<PathBuf, BTreeSet<&'static str>>,
}

impl Products {
    pub fn add(
        &mut self,
        place: &Destination,
        source: &Source,
        translation: &Translation,
        source_path: &Path,
        is_spare: bool,
    ) {
        let bytes = translation.output.as_deref().unwrap_or(source.bytes());
        let bytes = if takes_marker(source) { marked(bytes) } else { bytes.to_vec() };
        self.push(Product {
            name: place.output.clone(),
            bytes,
            source: Some(source_path.to_owned()),
            is_spare,
        });
        self.included.entry(place.compat.clone()).or_default().extend(&translation.compat_headers);
    }

    pub fn add_compat_headers(&mut self, options: &Options) {
        for (folder, included) in std::mem::take(&mut self.included) {
            for header in compat::closure(included) {
                let bytes = compat::contents(header, options).into_owned().into();
                self.push(Product { name: folder.join(header), bytes, source: None, is_spare: false });
            }
        }
    }

    fn push(&mut self, product: Product) {
        let folder = product.name.parent().unwrap_or(&product.name).to_owned();
        self.by_folder.entry(folder).or_default().push(product);
    }

    /// Those of the files, and of the folders above them, that don't exist: each folder ahead of what it holds.
    pub fn missing_paths(&self) -> Vec<PathBuf> {
        let mut missing = BTreeSet::new();
        for product in self.by_folder.values().flatten() {
            for path in product.name.ancestors() {
                if missing.contains(path) || path.exists() {
                    break;
                }
                missing.insert(path);
            }
        }
        missing.into_iter().map(Path::to_owned).collect()
    }

    /// Returns the files that were created or replaced. Each appears whole or not at all.
    pub fn write(&self) -> Result<BTreeSet<&Path>> {
        let folders = self.by_folder.par_iter().map(|(folder, products)| write_folder(folder, products));
        Ok(folders.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

fn write_folder<'a>(folder: &Path, products: &'a [Product]) -> Result<Vec<&'a Path>> {
    fs::create_dir_all(folder).failed_to("create", folder)?;
    // Keeps the test for another build's output and the write together, where the file system can lock.
    let _lock = File::open(folder).and_then(|file| file.lock().map(|()| file));
    let mut written = Vec::new();
    for product in products.iter().filter(|product| !product.gives_way()) {
        if write_like_if_changed(
            &product.name,
            &product.bytes,
            product.source.as_ref().unwrap_or(&product.name),
        )? {
            written.push(product.name.as_path());
        }
    }
    Ok(written)
}

impl Product {
    /// A build that reads a header knows its includers, and so translates it better than one that doesn't.
    fn gives_way(&self) -> bool {
        let modified = |path: &Path| fs::metadata(path).and_then(|found| found.modified()).ok();
        self.is_spare && self.source.as_deref().is_some_and(|source| modified(&self.name) > modified(source))
    }
}

/// The text under the marker, with its lines keeping their numbers.
fn marked(bytes: &[u8]) -> Vec<u8> {
    let ((bom, text), end) = (bytes.split_at(bom_length(bytes)), line_end(bytes));
    [bom, format!("{MARKER}{end}#line 1{end}").as_bytes(), text].concat()
}
