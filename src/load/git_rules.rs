//! What Git ignores in a folder.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;

use super::git;

/// What applies in one folder. Paths are absolute, with links resolved.
#[derive(Clone, Default)]
pub struct GitRules {
    /// The outermost first.
    files: Vec<Rc<Gitignore>>,
    repository: Option<Rc<Repository>>,
}

struct Repository {
    top: PathBuf,
    committed: OnceCell<FxHashSet<Vec<u8>>>,
}

impl GitRules {
    /// Those of the folders above, up to the top of the repository. A folder that the user names is wanted,
    /// so if they ignore it as a whole, none of them applies.
    pub fn above(folder: &Path) -> Self {
        let depth = folder.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
        let chain: Vec<_> = folder.ancestors().take(depth + 1).collect();
        let mut rules = Self::default();
        for (level, pair) in chain.windows(2).rev().enumerate() {
            rules = rules.within(pair[1], level == 0, true);
            if rules.ignores(pair[0], true) {
                return Self::default();
            }
        }
        rules
    }

    /// These with a folder's own. The top of a repository, as of a submodule, starts afresh.
    pub fn within(mut self, folder: &Path, is_top: bool, has_rules: bool) -> Self {
        if is_top {
            self.files = vec![Rc::new(GitignoreBuilder::new(folder).build_global().0)];
            self.repository =
                Some(Rc::new(Repository { top: folder.to_owned(), committed: OnceCell::new() }));
            self.add(folder, ".git/info/exclude");
        }
        if has_rules {
            self.add(folder, ".gitignore");
        }
        self
    }

    /// As in Git, a file that can't be read and a line that is no pattern ignore nothing.
    fn add(&mut self, folder: &Path, file: &str) {
        let (mut builder, file) = (GitignoreBuilder::new(folder), folder.join(file));
        if file.is_file() {
            builder.add(file);
            self.files.extend(builder.build().map(Rc::new));
        }
    }

    /// Git ignores no file that was committed, whatever the rules say.
    pub fn is_committed(&self, path: &Path) -> bool {
        let Some(Repository { top, committed }) = self.repository.as_deref() else { return false };
        let committed = committed.get_or_init(|| {
            let names = git::ask(top, ["--git-dir=.git", "ls-files", "-z"]).unwrap_or_default();
            names.split(|&byte| byte == 0).map(Vec::from).collect()
        });
        path.strip_prefix(top).is_ok_and(|name| committed.contains(name.as_os_str().as_encoded_bytes()))
    }

    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.files.iter().rev().map(|rules| rules.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
