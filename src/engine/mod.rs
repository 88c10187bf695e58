//! The translator's core: pure functions from bytes to bytes, with no I/O.
//!
//! Each file is analysed and surveyed alone, the surveys are linked once, and each file is then
//! translated alone. An [`Engine`] and a [`ProjectFacts`] can be shared between threads.

pub mod clang_flags;
pub mod compat;
pub mod diagnostic;
pub mod edit;
pub mod hiprtc;
pub mod lex;
pub mod mapping;
pub mod options;
pub mod preprocess;
pub mod ptx;
mod rules;
pub mod semantic;
pub mod source;
pub mod syntax;
pub mod torch_paths;
pub mod translation;
pub mod tree_path;
pub mod version;

use std::collections::BTreeSet;

use mapping::{Mappings, UserMapping};
use options::Options;
use preprocess::Reach;
use semantic::helpers::FailingHelper;
pub use semantic::{FileFacts, ProjectFacts};
pub use source::Source;
use translation::Translation;

use crate::error::{Error, Result};

/// The largest source file, in bytes.
pub const MAX_SOURCE_BYTES: u64 = 256 << 20;

/// The extensions, in either case, of the files that are translated. Others are copied.
pub const SOURCE_EXTENSIONS: &[&str] = &[
    "cu", "cuh", "cuinl", "hip", "c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "h++", "inl",
    "inc", "ipp", "tpp", "tcc", "txx", "icc",
];

pub fn is_source_path(path: &str) -> bool {
    tree_path::has_extension(path, SOURCE_EXTENSIONS)
}

pub struct Engine {
    options: Options,
    mappings: Mappings,
}

impl Engine {
    pub fn new(options: Options, user_mappings: &[UserMapping]) -> Result<Self> {
        Ok(Self { mappings: Mappings::new(&options, user_mappings)?, options })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn mappings(&self) -> &Mappings {
        &self.mappings
    }

    /// Reads one file. `path` is relative to the root of the tree, with `/` between folders.
    pub fn analyse(&self, path: &str, bytes: Vec<u8>) -> Result<Source> {
        if bytes.len() as u64 > MAX_SOURCE_BYTES {
            return Err(Error::at(path, "a source file may hold at most 256 MiB"));
        }
        if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
            return Err(Error::at(
                path,
                "it is in UTF-32, which HIP's compiler can't read; save it as UTF-8",
            ));
        }
        let mut source = Source::new(path, bytes, &self.options, &self.mappings);
        source.bindings = {
            let syntax = syntax::Syntax::new(&source);
            // A `using namespace` may bring a library's member beside one of the project's.
            let is_bare = |site: &source::Site| source.tokens().kind_before(site.token) != lex::Kind::Scope;
            let alone =
                source.sites.iter().filter(|site| self.mappings.stands_alone(site.known) || is_bare(site));
            alone.filter_map(|site| syntax.binding(site.token)).collect()
        };
        Ok(source)
    }

    /// What other files need to know about this one. It is small, and outlives the [`Source`].
    pub fn survey(&self, source: &Source) -> FileFacts {
        FileFacts::new(source, &self.mappings)
    }

    /// Joins the facts of every file. Each comes with the targets of its includes, as indices into this list.
    /// An include that has none is one of a file outside the project.
    pub fn link(&self, files: Vec<(FileFacts, Vec<Option<usize>>)>) -> ProjectFacts {
        ProjectFacts::new(files, &self.options)
    }

    /// The macros and functions of a file that fail the build where they are used. [`ProjectFacts`] must be told of them.
    pub fn failing_helpers(&self, source: &Source, project: &ProjectFacts) -> BTreeSet<FailingHelper> {
        let of = |file| rules::failing_helpers(source, file, &self.options, &self.mappings);
        project.view(source.path()).map(of).unwrap_or_default()
    }

    pub fn translate(&self, source: &Source, project: &ProjectFacts) -> Translation {
        rules::run(source, project, &self.options, &self.mappings)
    }

    /// Which AMD builds compile a token.
    pub fn reach(&self, source: &Source, project: &ProjectFacts, token: usize) -> Reach {
        let reach = source.conditions.reach(token);
        project.view(source.path()).map_or(reach, |file| file.settle(reach))
    }

    /// Translates a file that has no project around it.
    pub fn translate_alone(&self, path: &str, bytes: Vec<u8>) -> Result<(Source, Translation)> {
        let source = self.analyse(path, bytes)?;
        let translation = self.translate(&source, &self.link(vec![(self.survey(&source), Vec::new())]));
        Ok((source, translation))
    }
}
