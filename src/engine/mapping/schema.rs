//! A mapping file as it is written; `docs/mappings.md` explains each key. `build.rs` shares this file.

use std::collections::BTreeMap;

use serde::Deserialize;

const FORMAT: u32 = 1;

/// The setting under which a file applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    #[serde(rename = "warp-32")]
    Warp32,
    WarpNative,
    Torch,
    TorchV1,
    Roc,
    Miopen,
}

impl Layer {
    pub const ALL: [Self; 6] =
        [Self::Warp32, Self::WarpNative, Self::Torch, Self::TorchV1, Self::Roc, Self::Miopen];
}

pub type Pairs = BTreeMap<String, String>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MappingFile {
    format: Option<u32>,
    pub library: String,
    pub title: String,
    pub twin: String,
    pub links: Pairs,
    pub when: Option<Layer>,
    pub needs_include: bool,
    pub reserved: Vec<String>,
    pub names: Pairs,
    pub namespaces: Pairs,
    pub compat: BTreeMap<String, Pairs>,
    pub guards: Pairs,
    pub headers: Pairs,
    pub unsupported: Pairs,
    pub unsupported_headers: Pairs,
    pub once: Pairs,
    pub cautions: Pairs,
    pub notes: Pairs,
    pub calls: BTreeMap<String, Call>,
    pub since: Pairs,
    pub until: Pairs,
    pub later: BTreeMap<String, (String, String)>,
    pub values: BTreeMap<String, (i64, i64)>,
    pub renumbered: Pairs,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Call {
    pub by_count: Pairs,
    pub wrap: Pairs,
    pub header: String,
}

impl MappingFile {
    /// `has_header` says whether a compatibility header exists.
    pub fn parse(text: &str, has_header: &dyn Fn(&str) -> bool) -> Result<Self, String> {
        let file: Self = toml::from_str(text).map_err(|error| {
            let cause = error.message().trim_end();
            error
                .span()
                .map_or(cause.to_owned(), |span| format!("line {}: {cause}", line_of(text, span.start)))
        })?;
        match file.first_fault(has_header) {
            Some((culprit, cause)) => {
                Err(format!("line {}: `{culprit}` {cause}", line_of(text, offset_of(text, culprit))))
            }
            None => Ok(file),
        }
    }

    fn first_fault(&self, has_header: &dyn Fn(&str) -> bool) -> Option<(&str, &'static str)> {
        if self.format.is_some_and(|format| format != FORMAT) {
            return Some(("format", "is not 1, the only one that this release reads"));
        }
        let renames =
            [&self.names, &self.namespaces, &self.guards].into_iter().chain(self.compat.values()).flatten();
        let call_rules = || self.calls.values().flat_map(|call| call.by_count.iter().chain(&call.wrap));
        let compat_headers = (self.compat.keys())
            .chain(self.calls.values().map(|call| &call.header).filter(|header| !header.is_empty()))
            .chain(self.headers.values().filter(|target| target.starts_with("hipify/")));
        let is_release = |text: &str| {
            matches!(text.split('.').count(), 2 | 3)
                && text.split('.').all(|part| part.parse::<u16>().is_ok())
        };
        let is_header = |path: &str| !path.is_empty() && !path.contains(['\n', '\r', '"', '<', '>']);
        let is_name = |name: &str| {
            name.split("::")
                .all(|word| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_$".contains(c)))
        };
        let is_text = |target: &str| !target.trim().is_empty() && !target.contains(['\n', '\r']);

        let mut checks: [(Box<dyn Iterator<Item = &String>>, &'static str); 6] = [
            (Box::new(renames.clone().map(|(name, _)| name).filter(|name| !is_name(name))), "is not a name"),
            (
                Box::new(
                    renames
                        .chain(call_rules())
                        .chain(self.later.iter().map(|(name, (_, to))| (name, to)))
                        .filter(|(_, to)| !is_text(to))
                        .map(|(name, _)| name),
                ),
                "needs a target on one line",
            ),
            (
                Box::new(
                    call_rules().map(|(count, _)| count).filter(|count| count.parse::<usize>().is_err()),
                ),
                "is not a number",
            ),
            (
                Box::new(self.headers.iter().filter(|(_, to)| !is_header(to)).map(|(header, _)| header)),
                "needs a header's path as its target, with no quotes or angle brackets",
            ),
            (Box::new(compat_headers.filter(|header| !has_header(header))), "is not a compatibility header"),
            (
                Box::new(
                    (self
                        .since
                        .values()
                        .chain(self.until.values())
                        .chain(self.later.values().map(|(release, _)| release)))
                    .filter(|release| !is_release(release)),
                ),
                "is not a release number such as 7.2",
            ),
        ];
        checks.iter_mut().find_map(|(faults, cause)| Some((faults.next()?.as_str(), *cause)))
    }
}

/// Where a key or a value stands as a whole word, outside comment lines.
fn offset_of(text: &str, word: &str) -> usize {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let stands_alone = |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let line = before.rsplit('\n').next().unwrap_or_default();
        !before.ends_with(is_in_word) && !after.starts_with(is_in_word) && !line.trim_start().starts_with('#')
    };
    text.match_indices(word).map(|(at, _)| at).find(stands_alone).unwrap_or(0)
}

fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
