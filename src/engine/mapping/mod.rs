//! Looks names and headers up in the built-in mapping files and the user's.

mod compile;
mod entry;
mod header_paths;
mod library;
mod missing;
mod schema;
mod table;

use std::path::PathBuf;

use compile::Tier;
pub use entry::{Action, Entry};
pub use library::{Library, LibraryId, LibrarySet};
pub use missing::Missing;
pub use schema::Layer;
use schema::MappingFile;
use table::{FILES_KEY, Fact, FactKind, PATTERNS_KEY, Record, Table, feature_key, header_key};

use crate::engine::options::Options;
use crate::engine::version::Version;
use crate::error::{Error, Result};

const BUILT_IN: Table<'static> = Table(include_bytes!(concat!(env!("OUT_DIR"), "/mappings.bin")));

/// A mapping file of the user's. The path is for error messages.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct UserMapping {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Debug, Clone, Copy)]
struct FileInfo {
    tier: Tier,
    library: LibraryId,
    needs_include: bool,
    is_enabled: bool,
}

/// A word that the tables know: its records among the built-in files and among the user's.
#[derive(Debug, Clone, Copy)]
pub struct Known([Option<Record>; 2]);

pub struct Mappings {
    user_table: Vec<u8>,
    /// For each table, its files.
    files: [Vec<FileInfo>; 2],
    libraries: Vec<Library>,
    rocm: Version,
    /// The first two bytes of each pattern for headers. Most includes start otherwise, and needn't meet the patterns.
    pattern_starts: Vec<Vec<u8>>,
}

impl Mappings {
    pub fn new(options: &Options, user: &[UserMapping]) -> Result<Self> {
        let has_header = |path: &str| crate::engine::compat::find(path).is_some();
        let parse = |mapping: &UserMapping| match MappingFile::parse(&mapping.text, &has_header) {
            Ok(file) => Ok((Tier::User, file)),
            Err(cause) => Err(Error::at(&mapping.path, cause)),
        };
        let user_files = user.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let user_table = if user_files.is_empty() { Vec::new() } else { compile::compile(&user_files) };
        let mut libraries = vec![Library { id: "other".into(), title: "Other".into(), ..Library::default() }];
        let files =
            [BUILT_IN, Table(&user_table)].map(|table| describe_files(table, options, &mut libraries));
        let mut pattern_starts = Vec::new();
        for table in [BUILT_IN, Table(&user_table)] {
            let patterns =
                table.find(PATTERNS_KEY.as_bytes()).into_iter().flat_map(|record| table.facts(record));
            pattern_starts.extend(patterns.map(|fact| fact.scope.bytes().take(2).collect::<Vec<_>>()));
        }
        pattern_starts.sort_unstable();
        pattern_starts.dedup();
        Ok(Self { user_table, files, libraries, rocm: options.rocm, pattern_starts })
    }

    pub fn libraries(&self) -> &[Library] {
        &self.libraries
    }

    pub fn library(&self, id: LibraryId) -> &Library {
        &self.libraries[id.index()]
    }

    fn tables(&self) -> [Table<'_>; 2] {
        [BUILT_IN, Table(&self.user_table)]
    }

    #[inline]
    pub fn find(&self, word: &[u8]) -> Option<Known> {
        let records = [BUILT_IN.find(word), Table(&self.user_table).find(word)];
        records.iter().any(Option::is_some).then_some(Known(records))
    }

    /// Whether the word means something outside a namespace.
    pub fn stands_alone(&self, known: Known) -> bool {
        self.tables()
            .iter()
            .zip(known.0)
            .any(|(table, record)| record.is_some_and(|at| table.has_plain_fact(at)))
    }

    /// Whether the word is listed as a member of some namespace.
    pub fn is_in_namespaces(&self, known: Known) -> bool {
        self.facts(known).any(|(fact, _)| !fact.scope.is_empty())
    }

    fn facts(&self, known: Known) -> impl Iterator<Item = (Fact<'_>, FileInfo)> {
        let per_table = self.tables().into_iter().zip(known.0).zip(&self.files);
        per_table
            .filter_map(|((table, record), files)| {
                Some(table.facts(record?).map(|fact| (self.in_release(fact), files[fact.file])))
            })
            .flatten()
            .filter(|(_, file)| file.is_enabled)
    }

    /// A equivalent that a later release brings is an ordinary one where the target is that release.
    fn in_release<'a>(&self, fact: Fact<'a>) -> Fact<'a> {
        let has_come = fact.kind == FactKind::Later
            && fact.detail.parse().is_ok_and(|first: Version| first <= self.rocm);
        if has_come { Fact { kind: FactKind::Rename, detail: "", ..fact } } else { fact }
    }

    /// The entry of a word inside a namespace such as `cuda::std`; with `""`, of the word alone.
    pub fn entry(&self, known: Known, scope: &str) -> Option<Entry<'_>> {
        Entry::gather(self.facts(known).filter(|(fact, _)| fact.scope == scope))
    }

    /// Looks up `cudaMalloc` or `cub::WarpReduce`.
    pub fn lookup(&self, name: &str) -> Option<Entry<'_>> {
        let (scope, word) = name.rsplit_once("::").unwrap_or(("", name));
        self.entry(self.find(word.as_bytes())?, scope)
    }

    /// The advice for a feature under `[once]`, which an unsupported name gives in place of its own.
    pub fn feature_advice(&self, feature: &str) -> Option<&str> {
        self.facts(self.find(feature_key(feature).as_bytes())?).last().map(|(fact, _)| fact.value)
    }

    /// The headers that the built-in files list by their whole names.
    #[cfg(feature = "cli")]
    pub fn header_names(&self) -> impl Iterator<Item = &'static str> {
        let start = header_key("");
        BUILT_IN.keys().filter_map(move |key| key.strip_prefix(&start))
    }

    /// The entry of a toolkit header, given as an include spells it.
    pub fn header(&self, path: &str) -> Option<Entry<'_>> {
        let exact = self.find(header_key(path).as_bytes()).and_then(|known| self.entry(known, ""));
        exact.filter(|entry| entry.action.is_some()).or_else(|| {
            self.pattern_starts.iter().find(|start| path.as_bytes().starts_with(start))?;
            let per_table =
                self.tables().into_iter().zip(self.find(PATTERNS_KEY.as_bytes())?.0).zip(&self.files);
            let matching = per_table.filter_map(|((table, record), files)| {
                Some(table.facts_that_begin(record?, path).map(|fact| (fact, files[fact.file])))
            });
            let longest = matching
                .flatten()
                .filter(|(_, file)| file.is_enabled)
                .max_by_key(|(fact, _)| fact.scope.len());
            Entry::gather(longest.into_iter())
        })
    }
}

/// Whether a word has one of NVIDIA's prefixes, so that it can't be valid HIP or an ordinary word.
pub fn is_vendor_name(word: &[u8]) -> bool {
    let stem = word
        .strip_prefix(b"make_")
        .or_else(|| word.strip_prefix(b"__"))
        .or_else(|| word.strip_prefix(b"PFN_"))
        .unwrap_or(word);
    matches!(stem, [b'c' | b'C', b'u' | b'U', ..] | [b'n' | b'N', b'v' | b'V', ..])
        || stem.starts_with(b"nccl")
}

fn describe_files(table: Table<'_>, options: &Options, libraries: &mut Vec<Library>) -> Vec<FileInfo> {
    let mut files: Vec<FileInfo> = Vec::new();
    for fact in table.find(FILES_KEY.as_bytes()).into_iter().flat_map(|record| table.facts(record)) {
        if fact.kind == FactKind::File {
            let digit = |at: usize| usize::from(fact.detail.as_bytes()[at] - b'0');
            files.push(FileInfo {
                tier: Tier::ALL[digit(0)],
                library: library_named(fact.value, libraries),
                needs_include: digit(2) == 1,
                is_enabled: Layer::ALL.get(digit(1)).is_none_or(|&layer| options.enables(layer)),
            });
            continue;
        }
        let Some(file) = files.last().filter(|file| file.is_enabled) else { continue };
        let library = &mut libraries[file.library.index()];
        if fact.kind == FactKind::Link {
            library.links.retain(|(cuda, _)| cuda != fact.value);
            library.links.push((fact.value.into(), fact.detail.into()));
        } else if file.library != LibraryId::OTHER {
            for (field, text) in [(&mut library.title, fact.value), (&mut library.twin, fact.detail)] {
                if !text.is_empty() {
                    *field = text.into();
                }
            }
        }
    }
    files
}

fn library_named(id: &str, libraries: &mut Vec<Library>) -> LibraryId {
    if let Some(index) = libraries.iter().position(|library| library.id == id) {
        return LibraryId(index as u8);
    }
    if id.is_empty() || libraries.len() == LibrarySet::CAPACITY {
        return LibraryId::OTHER;
    }
    libraries.push(Library { id: id.into(), title: id.into(), ..Library::default() });
    LibraryId(libraries.len() as u8 - 1)
}
