//! Turns mapping files into a table. `build.rs` shares this file.

use std::collections::BTreeMap;

use super::schema::{Layer, MappingFile, Pairs};
use super::table::{FILES_KEY, FILTER_BYTES, FactKind, PATTERNS_KEY, feature_key, hash, header_key, shape};

/// A later tier's target for a name cancels all that earlier tiers say about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Base,
    Compat,
    Layer,
    User,
}

impl Tier {
    pub const ALL: [Self; 4] = [Self::Base, Self::Compat, Self::Layer, Self::User];
}

#[derive(Default)]
struct Facts {
    count: usize,
    has_plain: bool,
    bytes: Vec<u8>,
}

#[derive(Default)]
struct Compiler {
    records: BTreeMap<String, Facts>,
    file: usize,
}

/// The files must be in the order in which they take effect.
pub fn compile(files: &[(Tier, MappingFile)]) -> Vec<u8> {
    let mut compiler = Compiler::default();
    for (index, (tier, file)) in files.iter().enumerate() {
        compiler.file = index;
        compiler.describe(*tier, file);
        compiler.add_names(file);
        compiler.add_headers(file);
    }
    compiler.finish()
}

fn put_number(out: &mut Vec<u8>, number: usize) {
    out.extend((number as u32).to_le_bytes());
}

fn put_text(out: &mut Vec<u8>, text: &str) {
    put_number(out, text.len());
    out.extend(text.as_bytes());
}

impl Compiler {
    fn add(&mut self, key: &str, kind: FactKind, [scope, value, detail]: [&str; 3]) {
        let facts = self.records.entry(key.to_owned()).or_default();
        facts.count += 1;
        facts.has_plain |= scope.is_empty();
        put_number(&mut facts.bytes, kind as usize);
        put_number(&mut facts.bytes, self.file);
        for text in [scope, value, detail] {
            put_text(&mut facts.bytes, text);
        }
    }

    fn add_name(&mut self, name: &str, kind: FactKind, value: &str, detail: &str) {
        let (scope, word) = name.rsplit_once("::").unwrap_or(("", name));
        self.add(word, kind, [scope, value, detail]);
    }

    fn add_pairs(&mut self, pairs: &Pairs, kind: FactKind, detail: &str) {
        for (name, value) in pairs {
            self.add_name(name, kind, value, detail);
        }
    }

    fn describe(&mut self, tier: Tier, file: &MappingFile) {
        let layer = Layer::ALL.iter().position(|&layer| Some(layer) == file.when).unwrap_or(9);
        let digits = format!("{}{layer}{}", tier as u8, u8::from(file.needs_include));
        self.add(FILES_KEY, FactKind::File, ["", &file.library, &digits]);
        self.add(FILES_KEY, FactKind::Title, ["", &file.title, &file.twin]);
        for (cuda, rocm) in &file.links {
            self.add(FILES_KEY, FactKind::Link, ["", cuda, rocm]);
        }
    }

    fn add_names(&mut self, file: &MappingFile) {
        self.add_pairs(&file.unsupported, FactKind::Unsupported, "");
        for (feature, advice) in &file.once {
            self.add(&feature_key(feature), FactKind::Unsupported, ["", advice, ""]);
        }
        self.add_pairs(&file.names, FactKind::Rename, "");
        for (header, names) in &file.compat {
            self.add_pairs(names, FactKind::Rename, header);
        }
        self.add_pairs(&file.guards, FactKind::Guard, "");
        for (name, target) in &file.namespaces {
            let prefix = format!("{name}::");
            let is_shared = file.needs_include && file.names.keys().any(|member| member.starts_with(&prefix));
            self.add_name(
                name,
                if is_shared { FactKind::SharedNamespace } else { FactKind::Namespace },
                target,
                "",
            );
        }
        self.add_pairs(&file.cautions, FactKind::Caution, "");
        self.add_pairs(&file.notes, FactKind::Note, "");
        for (releases, kind) in [(&file.since, FactKind::Since), (&file.until, FactKind::Until)] {
            for (name, release) in releases.iter().filter(|(name, _)| !file.headers.contains_key(*name)) {
                self.add_name(name, kind, release, "");
            }
        }
        for (name, (release, target)) in &file.later {
            if name.contains('/') {
                self.add(&header_key(name), FactKind::Later, ["", target, release]);
            } else {
                self.add_name(name, FactKind::Later, target, release);
            }
        }
        self.add_pairs(&file.renumbered, FactKind::Renumbered, "");
        for name in &file.reserved {
            self.add_name(name, FactKind::Reserved, "", "");
        }
        for (name, (cuda, hip)) in &file.values {
            self.add_name(name, FactKind::Values, &cuda.to_string(), &hip.to_string());
        }
        for (name, call) in &file.calls {
            for (count, target) in &call.by_count {
                self.add_name(name, FactKind::ByCount, target, count);
            }
            for (index, wrapper) in &call.wrap {
                self.add_name(name, FactKind::Wrap, wrapper, index);
            }
            if !call.header.is_empty() {
                self.add_name(name, FactKind::CallHeader, &call.header, "");
            }
        }
    }

    fn add_headers(&mut self, file: &MappingFile) {
        for (path, advice) in &file.unsupported_headers {
            match path.strip_suffix('*') {
                Some(prefix) => self.add(PATTERNS_KEY, FactKind::Unsupported, [prefix, advice, ""]),
                None => self.add(&header_key(path), FactKind::Unsupported, ["", advice, ""]),
            }
        }
        for (path, target) in &file.headers {
            match path.strip_suffix('*') {
                Some(prefix) => self.add(PATTERNS_KEY, FactKind::Rename, [prefix, target, ""]),
                None => self.add(&header_key(path), FactKind::Rename, ["", target, ""]),
            }
            for (releases, kind) in [(&file.since, FactKind::Since), (&file.until, FactKind::Until)] {
                if let Some(release) = releases.get(path) {
                    self.add(&header_key(path), kind, ["", release, ""]);
                }
            }
        }
    }

    fn finish(self) -> Vec<u8> {
        let slot_count = (self.records.len() * 2 + 1).next_power_of_two();
        let mut slots = vec![(0, 0); slot_count];
        let mut table = vec![0; FILTER_BYTES];
        let mut records = Vec::new();
        for (key, facts) in &self.records {
            let hash = hash(key.as_bytes()) as usize;
            let mut index = hash % slot_count;
            while slots[index].1 != 0 {
                index = (index + 1) % slot_count;
            }
            table[shape(key.as_bytes()) / 8] |= 1 << (shape(key.as_bytes()) % 8);
            slots[index] = (hash, FILTER_BYTES + 4 + slot_count * 8 + records.len());
            put_text(&mut records, key);
            put_number(&mut records, usize::from(facts.has_plain));
            put_number(&mut records, facts.count);
            records.extend(&facts.bytes);
        }
        put_number(&mut table, slot_count);
        for (hash, offset) in slots {
            put_number(&mut table, hash);
            put_number(&mut table, offset);
        }
        table.extend(records);
        table
    }
}
