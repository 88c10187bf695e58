//! Make rules that list what a target depends on, as a compiler writes them for `-M`.

use rustc_hash::FxHashSet;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Rule {
    /// As they were written, since the user chose their escapes.
    targets: Vec<u8>,
    pub needs: Vec<Vec<u8>>,
    /// The first need is the file that is compiled.
    has_source: bool,
    /// Each need but the source has an empty rule, as `-MP` asks.
    has_phony_targets: bool,
}

pub fn parse(text: &[u8]) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    for line in logical_lines(text) {
        let ends_targets =
            |&at: &usize| line[at] == b':' && line.get(at + 1).is_none_or(u8::is_ascii_whitespace);
        let Some(colon) = (0..line.len()).find(ends_targets) else { continue };
        let needs = unescape(&line[colon + 1..]);
        match rules.last_mut() {
            Some(last) if needs.is_empty() => last.has_phony_targets = true,
            _ => rules.push(Rule {
                targets: line[..colon].trim_ascii().into(),
                needs,
                has_source: true,
                has_phony_targets: false,
            }),
        }
    }
    rules
}

fn logical_lines(text: &[u8]) -> Vec<Vec<u8>> {
    let (mut lines, mut open) = (Vec::new(), Vec::new());
    for line in text.split(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\\") {
            Some(start) => open.extend([start, b" "].concat()),
            None => lines.push([&std::mem::take(&mut open), line].concat()),
        }
    }
    lines
}

fn unescape(text: &[u8]) -> Vec<Vec<u8>> {
    let (mut names, mut name) = (Vec::new(), Vec::new());
    let mut rest = text.iter().copied().peekable();
    while let Some(byte) = rest.next() {
        match byte {
            b'\\' => name.push(rest.next_if(|next| b" \t#".contains(next)).unwrap_or(byte)),
            b'$' => name.push(rest.next_if_eq(&b'$').unwrap_or(byte)),
            b' ' | b'\t' | b'\r' => names.push(std::mem::take(&mut name)),
            _ => name.push(byte),
        }
    }
    names.push(name);
    names.retain(|name| !name.is_empty());
    names
}

fn escape(name: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(name.len());
    for &byte in name {
        match byte {
            b' ' | b'\t' | b'#' => escaped.extend([b'\\', byte]),
            b'$' => escaped.extend(b"$$"),
            _ => escaped.push(byte),
        }
    }
    escaped
}

/// Whether Make and Ninja both read the escaped name as that of a file. They share no escape for the rest.
pub fn is_speakable(name: &[u8]) -> bool {
    let is_plain =
        |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b" #$/._-+,@".contains(byte);
    // Make takes names such as `.SILENT` for orders.
    let is_order = match name.strip_prefix(b"./").unwrap_or(name) {
        [b'.', rest @ ..] => {
            !rest.is_empty() && rest.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_')
        }
        _ => false,
    };
    !is_order && name.iter().all(|byte| is_plain(byte) || (cfg!(windows) && *byte == b':'))
}

impl Rule {
    /// A rule with no source of its own, which survives the deletion of anything that it needs.
    pub fn new(target: &[u8], needs: Vec<Vec<u8>>) -> Self {
        Self { targets: escape(target), needs, has_source: false, has_phony_targets: true }
    }

    /// Names each need once. `wants_phony_targets` is for a rule that had too few needs to show it.
    pub fn text(&self, wants_phony_targets: bool) -> Vec<u8> {
        let mut seen = FxHashSet::default();
        let mut needs = self.needs.iter().filter(|need| seen.insert(*need)).map(|need| escape(need));
        let (mut text, mut phony) = ([&self.targets[..], b":"].concat(), Vec::new());
        for source in needs.by_ref().take(self.has_source.into()) {
            text.extend([b" ", &source[..]].concat());
        }
        for need in needs {
            text.extend([b" \\\n  ", &need[..]].concat());
            phony.extend([b"\n", &need[..], b":\n"].concat());
        }
        text.push(b'\n');
        text.extend(phony.iter().filter(|_| self.has_phony_targets || wants_phony_targets));
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_read_and_written_with_their_escapes() {
        let rules = parse(b"a\\ b.o $(X) : a\\ b.c \\\n c\\#$$:.h c\\#$$:.h\n\nc\\#$$:.h:\nd.o: d.c\n");
        assert_eq!(rules[0].needs[..2], [&b"a b.c"[..], b"c#$:.h"]);
        assert_eq!(rules[0].text(false), b"a\\ b.o $(X): a\\ b.c \\\n  c\\#$$:.h\n\nc\\#$$:.h:\n");
        assert_eq!(rules[1].text(false), b"d.o: d.c\n");
    }
}
