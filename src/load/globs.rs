//! Globs that choose files.

use std::path::Path;

use super::pattern::Pattern;
use crate::error::{Error, Result};
use crate::fs::absolute;

/// Braces multiply, so a short pattern could stand for millions.
const MOST_ALTERNATIVES: usize = 1024;

/// A list of globs. One without a slash matches a name at any depth; one that matches a folder
/// covers all that is in it.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    names: Vec<Pattern>,
    paths: Vec<Pattern>,
    /// Only these see the folders above the tree, so `**/tests/**` spares a project that lies in `tests`.
    full_paths: Vec<Pattern>,
}

impl Globs {
    pub fn new(globs: &[String]) -> Result<Self> {
        let mut all = Self::default();
        for glob in globs {
            let invalid = |cause: &str| Error::new(format!("the glob '{glob}' is not valid: {cause}"));
            for alternative in expand_braces(glob).ok_or_else(|| invalid("it has too many alternatives"))? {
                let text = alternative.trim_end_matches('/');
                let list = if text.contains('/') { &mut all.paths } else { &mut all.names };
                let text = text.strip_prefix("./").unwrap_or(text);
                let pattern = |text| Pattern::new(text, true).map_err(|cause| invalid(&cause.to_string()));
                list.push(pattern(text.strip_prefix('/').unwrap_or(text))?);
                if Path::new(text).is_absolute() {
                    all.full_paths.push(pattern(text)?);
                }
            }
        }
        Ok(all)
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.paths.is_empty()
    }

    /// The glob that starts from an absolute folder. `None` for one that matches a name at any depth.
    pub fn anchored(glob: &str, folder: &Path) -> Option<String> {
        let folder = globset::escape(folder.to_str()?.trim_end_matches('/'));
        let rest = glob.trim_start_matches("./").trim_start_matches('/');
        glob.trim_end_matches('/').contains('/').then(|| format!("{folder}/{rest}"))
    }

    /// Whether a glob covers the file, named from the tree's root, as the user reaches it, or in full.
    pub fn covers(&self, in_tree: &Path, as_given: &Path) -> bool {
        if self.is_empty() {
            return false;
        }
        let any = |patterns: &[Pattern], text: &Path| {
            patterns.iter().any(|pattern| pattern.matches(&text.to_string_lossy()))
        };
        let as_given = as_given.strip_prefix(".").unwrap_or(as_given);
        let depth = in_tree.components().count();
        let any_above =
            |patterns: &[Pattern], path: &Path| path.ancestors().take(depth).any(|path| any(patterns, path));
        in_tree.iter().any(|name| any(&self.names, Path::new(name)))
            || any_above(&self.paths, in_tree)
            || (as_given.is_relative() && any_above(&self.paths, as_given))
            || (!self.full_paths.is_empty()
                && absolute(as_given).is_ok_and(|full| any_above(&self.full_paths, &full)))
    }
}

/// Turns `*.{cu,cuh}` into `*.cu` and `*.cuh`. Each alternative is a name or a path by its own slashes.
fn expand_braces(glob: &str) -> Option<Vec<String>> {
    let (mut waiting, mut done) = (vec![glob.to_owned()], Vec::new());
    while let Some(text) = waiting.pop() {
        let innermost = text.split_once('}').and_then(|(head, after)| Some((head.rsplit_once('{')?, after)));
        match innermost {
            Some(((before, choices), after)) => {
                waiting.extend(choices.split(',').map(|choice| format!("{before}{choice}{after}")));
            }
            None => done.push(text),
        }
        if waiting.len() + done.len() > MOST_ALTERNATIVES {
            return None;
        }
    }
    Some(done)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(glob: &str, name: &str) -> bool {
        Globs::new(&[glob.to_owned()]).unwrap().covers(Path::new(name), &Path::new("./src").join(name))
    }

    #[test]
    fn globs_match_names_paths_and_folders() {
        for glob in
            ["*.cu", "*.{h,cu}", "b", "b/", "a/b", "/a", "./a/b", "a/**", "**/b/*", "src/a/b", "a/*/c.cu"]
        {
            assert!(covers(glob, "a/b/c.cu"), "{glob}");
        }
        for glob in ["*.cuh", "b/c.cu", "/b", "a/*.cu", "src", "C.cu"] {
            assert!(!covers(glob, "a/b/c.cu"), "{glob}");
        }
    }

    #[test]
    fn braces_backslashes_and_wide_characters_keep_their_meaning() {
        for (glob, name) in [
            ("{x/y,b}", "a/b/c.cu"),
            ("{/a/,z}", "a/c.cu"),
            ("c.cu{,h}", "c.cu"),
            ("*.{c{u,pp},h}", "c.cpp"),
            ("a{b", "a{b"),
            ("a\\b", "a\\b"),
            ("caf?.cu", "café.cu"),
            ("[èé]?", "é表"),
        ] {
            assert!(covers(glob, name), "{glob}");
        }
        assert!(!covers("caf??.cu", "café.cu") && !covers("[è]", "é"));
    }
}
