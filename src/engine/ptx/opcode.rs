//! Finds the rows of the table that an opcode fits, and names their C++ functions.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::table::{ADVICE, CLASSES, FLAGS, OWN_FLAGS, OWN_TYPES, SPECIAL_REGISTERS, TOPICS, TYPES, Topic};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Passed,
    Dropped,
    InName,
}

/// One dotted part of a row's opcode.
pub struct Part {
    pub words: Vec<&'static str>,
    pub optional: bool,
    is_type: bool,
    role: Role,
}

/// What a row takes as one operand. A vector with no length has that of the opcode.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Targets(Option<usize>),
    Pair,
    TargetPart,
    Value,
    Optional,
    Part,
    Values(Option<usize>),
    Address,
}

pub struct Form {
    #[cfg(test)]
    pub opcode: &'static str,
    pub topic: &'static Topic,
    pub parts: Vec<Part>,
    pub shapes: Vec<Shape>,
    function: &'static str,
}

pub static INSTRUCTIONS: LazyLock<Forms> = LazyLock::new(|| Forms::new(TOPICS));
pub static REGISTERS: LazyLock<Forms> = LazyLock::new(|| Forms::new(SPECIAL_REGISTERS));

pub struct Forms {
    pub all: Vec<Form>,
    by_root: FxHashMap<&'static str, Vec<usize>>,
}

impl Forms {
    fn new(topics: &'static [Topic]) -> Self {
        let mut forms = Self { all: Vec::new(), by_root: FxHashMap::default() };
        for topic in topics {
            for &(opcode, operands, function) in topic.rows {
                let parts = parts_of(opcode);
                for root in &parts[0].words {
                    forms.by_root.entry(root).or_default().push(forms.all.len());
                }
                forms.all.push(Form {
                    #[cfg(test)]
                    opcode,
                    topic,
                    parts,
                    shapes: operands.split_whitespace().map(shape).collect(),
                    function,
                });
            }
        }
        forms
    }

    pub fn has_root(&self, root: &str) -> bool {
        self.by_root.contains_key(root)
    }

    /// Each form that the opcode fits, with its function and template arguments.
    pub fn fitting<'a>(&'a self, opcode: &'a str) -> impl Iterator<Item = (&'a Form, String)> {
        let rows = self.by_root.get(root(opcode)).into_iter().flatten();
        rows.filter_map(move |&row| Some((&self.all[row], self.all[row].function_for(opcode)?)))
    }
}

fn shape(operand: &str) -> Shape {
    match operand.split_at(1) {
        ("d", "") => Shape::Targets(Some(1)),
        ("d", "|d") => Shape::Pair,
        ("d", length) => Shape::Targets(length.parse().ok()),
        ("v", length) => Shape::Values(length.parse().ok()),
        ("e", _) => Shape::TargetPart,
        ("p", _) => Shape::Part,
        ("m", _) => Shape::Address,
        (_, "?") => Shape::Optional,
        _ => Shape::Value,
    }
}

fn parts_of(opcode: &'static str) -> Vec<Part> {
    let part = |text: &'static str| {
        let names = text.trim_end_matches('{');
        let role = match names.as_bytes()[0] {
            b'_' => Role::Dropped,
            b'$' => Role::InName,
            _ => Role::Passed,
        };
        let words = words_of(names.trim_matches(['_', '$', '}']));
        Part { is_type: is_type(words[0]), optional: names.ends_with('}'), words, role }
    };
    opcode.split('.').map(part).collect()
}

fn words_of(choice: &'static str) -> Vec<&'static str> {
    choice.split('|').flat_map(|word| look_up(CLASSES, word).map_or_else(|| vec![word], words_of)).collect()
}

fn look_up(table: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    table.iter().find(|(key, _)| *key == word).map(|(_, value)| *value)
}

pub fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

pub fn is_type(word: &str) -> bool {
    look_up(TYPES, word).is_some() || listed(OWN_TYPES, word)
}

pub fn type_name(word: &str) -> Option<String> {
    let own = || listed(OWN_TYPES, word).then(|| format!("hipify_ptx::{word}"));
    look_up(TYPES, word).map(String::from).or_else(own)
}

fn flag_name(word: &str) -> Option<String> {
    let name = look_up(FLAGS, word).or(listed(OWN_FLAGS, word).then_some(word))?;
    Some(format!("hipify_ptx::{name}"))
}

pub fn root(opcode: &str) -> &str {
    opcode.split('.').next().unwrap_or(opcode)
}

pub fn has_modifier(opcode: &str, modifier: &str) -> bool {
    opcode.split('.').skip(1).any(|word| word == modifier)
}

/// The number in an opcode's `.v2` or `.x4`.
pub fn vector_length(opcode: &str) -> usize {
    opcode.split('.').skip(1).find_map(|word| word.strip_prefix(['v', 'x'])?.parse().ok()).unwrap_or(1)
}

pub fn advice(name: &str) -> Option<&'static str> {
    let fits = |starts: &str| starts.split(' ').any(|start| name.starts_with(start));
    ADVICE.iter().find(|(starts, _)| fits(starts)).map(|(_, advice)| *advice)
}

impl Form {
    fn function_for(&self, opcode: &str) -> Option<String> {
        // What follows `L1::` or `L2::` only advises a cache.
        let is_hint = |word: &&str| word.starts_with("L1::") || word.starts_with("L2::");
        let words =
            opcode.split('.').filter(|word| !is_hint(word)).map(|word| word.trim_end_matches("::cta"));
        let (types, mut others): (Vec<_>, Vec<_>) = words.partition(|word| is_type(word));
        let mut types = types.into_iter();

        let (mut function, mut arguments, mut flags) = (self.function.to_owned(), Vec::new(), Vec::new());
        for (index, part) in self.parts.iter().enumerate() {
            let word = if part.is_type {
                types.next().filter(|word| part.words.contains(word))?
            } else {
                match others.iter().position(|word| part.words.contains(word)) {
                    Some(at) => others.remove(at),
                    None if part.optional => continue,
                    None => return None,
                }
            };
            match part.role {
                Role::InName => function = function.replacen('$', word, 1),
                Role::Passed if part.is_type => arguments.extend(type_name(word)),
                Role::Passed if index > 0 => flags.extend(flag_name(word)),
                Role::Passed | Role::Dropped => {}
            }
        }
        if types.next().is_some() || !others.is_empty() {
            return None;
        }
        if !flags.is_empty() {
            arguments.push(flags.join(" | "));
        }
        if !arguments.is_empty() {
            let opening = if function.contains('<') { ", " } else { "<" };
            function = format!("{function}{opening}{}>", arguments.join(", "));
        }
        Some(function)
    }
}
