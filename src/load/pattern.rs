//! One glob with `*`, `**`, `?` and `[a-z]`. Braces and backslashes stand for themselves.

use globset::{GlobBuilder, GlobMatcher};

#[derive(Clone, Debug)]
pub struct Pattern {
    matcher: GlobMatcher,
    letters: Letters,
}

/// globset's `?` and `[]` take one byte, and its braces are syntax. So other characters become control codes.
#[derive(Clone, Debug)]
struct Letters {
    /// Those in the glob, sorted. Each one's position gives its code.
    known: Vec<char>,
    counts_characters: bool,
}

impl Pattern {
    /// With `stops_at_slashes`, only `**` matches a `/`.
    pub fn new(glob: &str, stops_at_slashes: bool) -> Result<Self, globset::ErrorKind> {
        let mut letters = Letters { known: Vec::new(), counts_characters: glob.contains(['?', '[']) };
        letters.known = glob.chars().filter(|&letter| letters.needs_code(letter)).collect();
        letters.known.sort_unstable();
        letters.known.dedup();
        let text = letters.coded(glob);
        let built =
            GlobBuilder::new(&text).literal_separator(stops_at_slashes).backslash_escape(false).build();
        Ok(Self { matcher: built.map_err(|error| error.kind().clone())?.compile_matcher(), letters })
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matcher.is_match(self.letters.coded(text))
    }
}

impl Letters {
    fn needs_code(&self, letter: char) -> bool {
        matches!(letter, '{' | '}') || (self.counts_characters && !letter.is_ascii())
    }

    fn coded(&self, text: &str) -> String {
        let code = |letter| self.known.binary_search(&letter).ok().and_then(|at| ('\x01'..' ').nth(at));
        text.chars().map(|it| if self.needs_code(it) { code(it).unwrap_or('\x7F') } else { it }).collect()
    }
}
