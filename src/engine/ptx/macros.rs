//! The texts that a file's macros can put into the holes of an `asm` statement.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::template::{decode, encode};
use crate::engine::lex::{Kind, Tokens, unspliced};

/// The most ways to fill one statement's holes.
const MOST_VARIANTS: usize = 64;
/// How many macros deep a text is followed.
const DEEPEST: usize = 6;
/// Longer arguments are code, not parts of an instruction.
const LONGEST_ARGUMENT: usize = 128;
/// The bytes and tokens that a whole file's search may handle.
const BUDGET: usize = 4 << 20;

struct Definition<'a> {
    name: usize,
    parameters: Option<FxHashMap<&'a [u8], usize>>,
    body: Range<usize>,
}

#[derive(Clone)]
struct Atom<'a> {
    kind: Kind,
    text: Cow<'a, [u8]>,
    spaced: bool,
}

/// The arguments of one use of a macro. Those that are too long to matter are `None`.
type Arguments<'a> = Vec<Option<Vec<Atom<'a>>>>;

/// A text for each hole.
pub type Filling = Vec<Vec<u8>>;

#[derive(Default)]
struct Index<'a> {
    definitions: Vec<Definition<'a>>,
    by_name: FxHashMap<&'a [u8], Vec<usize>>,
    calls: FxHashMap<&'a [u8], Vec<usize>>,
}

pub struct Macros<'a> {
    tokens: Tokens<'a>,
    index: Index<'a>,
    budget: Cell<usize>,
}

impl<'a> Index<'a> {
    fn new(tokens: Tokens<'a>) -> Self {
        let mut index = Self::default();
        for hash in (0..tokens.len())
            .filter(|&at| tokens.kind(at) == Kind::Directive && tokens.word(at + 1) == b"define")
        {
            let name = hash + 2;
            let end =
                (name..tokens.len()).find(|&at| tokens.kind(at) == Kind::EndOfDirective).unwrap_or(name);
            let list =
                tokens.inside(name + 1).filter(|_| tokens.is_called(name) && tokens.touches_next(name));
            let body = list.as_ref().map_or(name, |list| list.end) + 1..end;
            let parameters = list.map(|list| tokens.words(list).zip(0..).collect());
            index.by_name.entry(tokens.word(name)).or_default().push(index.definitions.len());
            index.definitions.push(Definition { name, parameters, body });
        }
        for at in (0..tokens.len()).filter(|&at| tokens.is_called(at) && tokens.word_before(at) != b"define")
        {
            if index.by_name.contains_key(tokens.word(at)) {
                index.calls.entry(tokens.word(at)).or_default().push(at);
            }
        }
        index
    }
}

impl<'a> Macros<'a> {
    pub fn new(tokens: Tokens<'a>) -> Self {
        Self { tokens, index: Index::new(tokens), budget: Cell::new(BUDGET) }
    }

    fn spend(&self, work: usize) -> Option<()> {
        let left = self.budget.get().checked_sub(work + 1);
        self.budget.set(left.unwrap_or(0));
        left.map(drop)
    }

    fn around(&self, at: usize) -> Option<&Definition<'a>> {
        let definitions = &self.index.definitions;
        let after = definitions.partition_point(|definition| definition.name < at);
        definitions[..after].last().filter(|definition| definition.body.contains(&at))
    }

    /// Which parameter of the macro around it a word is.
    pub fn parameter(&self, at: usize) -> Option<usize> {
        self.around(at)?.parameters.as_ref()?.get(self.tokens.word(at)).copied()
    }

    pub fn has_parameter(&self, at: usize, word: &[u8]) -> bool {
        let parameters = self.around(at).and_then(|definition| definition.parameters.as_ref());
        parameters.is_some_and(|parameters| parameters.contains_key(word))
    }

    /// Whether a word among the operands stands for one constraint, as `POINTER` does in `POINTER(p)`.
    pub fn is_constraint(&self, at: usize) -> bool {
        let (tokens, name) = (self.tokens, self.tokens.word(at));
        let gives_one = |&number: &usize| {
            let Definition { parameters, body, .. } = &self.index.definitions[number];
            let length = if parameters.is_some() { 4 } else { 1 };
            body.len() == length && tokens.kind(body.start) == Kind::String
        };
        let by_name = || has_part(name, b"PTR") || has_part(name, b"CONSTRAINT");
        let definitions = self.index.by_name.get(name);
        self.parameter(at).is_some()
            || definitions.map_or_else(by_name, |all| all.iter().take(16).all(gives_one))
    }

    pub fn end_of_body(&self, at: usize) -> Option<usize> {
        Some(self.around(at)?.body.end)
    }

    pub fn starts_body(&self, at: usize) -> bool {
        self.around(at).is_some_and(|definition| definition.body.start == at)
    }

    /// The ways in which this file fills some holes of one statement, each once.
    pub fn fillings(&self, holes: &[Range<usize>]) -> Option<Vec<Filling>> {
        let mut fillings = Vec::new();
        for arguments in self.arguments_for(holes, DEEPEST)? {
            let choices =
                holes.iter().map(|hole| self.texts(&self.substituted(hole.clone(), &arguments)?, DEEPEST));
            for filling in self.combinations(choices)? {
                if !fillings.contains(&filling) {
                    fillings.push(filling);
                }
            }
            if fillings.len() > MOST_VARIANTS {
                return None;
            }
        }
        Some(fillings)
    }

    /// The arguments of each use of the macro whose parameters some tokens name.
    fn arguments_for(&self, ranges: &[Range<usize>], depth: usize) -> Option<Vec<Arguments<'a>>> {
        self.spend(ranges.iter().map(Range::len).sum())?;
        let Some(parameter) = ranges.iter().cloned().flatten().find(|&at| self.parameter(at).is_some())
        else {
            return Some(vec![Vec::new()]);
        };
        let mut uses = Vec::new();
        for &call in
            self.index.calls.get(self.tokens.word(self.around(parameter)?.name)).into_iter().flatten()
        {
            let inside = self.tokens.inside(call + 1)?;
            let commas = self.tokens.outermost(inside.clone()).filter(|&at| self.tokens.is_punct(at, b','));
            let mut start = inside.start;
            let ranges: Vec<_> =
                commas.chain([inside.end]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect();
            for outer in self.arguments_for(&ranges, depth.checked_sub(1)?)? {
                self.spend(ranges.len())?;
                uses.push(ranges.iter().map(|range| self.substituted(range.clone(), &outer)).collect());
            }
        }
        Some(uses)
    }

    fn substituted(&self, range: Range<usize>, arguments: &Arguments<'a>) -> Option<Vec<Atom<'a>>> {
        let tokens = self.tokens;
        let mut atoms: Vec<Atom> = Vec::new();
        for at in range {
            let spaced = !tokens.touches_next(at - 1);
            let first = atoms.len();
            match self.parameter(at) {
                None => {
                    atoms.push(Atom { kind: tokens.kind(at), text: unspliced(tokens.spelling(at)), spaced })
                }
                Some(number) => atoms.extend_from_slice(arguments.get(number)?.as_ref()?),
            }
            self.spend(atoms[first..].iter().map(|atom| atom.text.len()).sum())?;
            if let Some(atom) = atoms.get_mut(first) {
                atom.spaced = spaced;
            }
            if first > 0 && tokens.is_punct(at - 1, b'#') {
                let text = stringified(&atoms.split_off(first));
                atoms[first - 1].kind = Kind::String;
                atoms[first - 1].text = encode(&text).into_bytes().into();
            }
            if atoms.len() > LONGEST_ARGUMENT {
                return None;
            }
        }
        Some(atoms)
    }

    /// What a run of strings and of macros that make strings can come to.
    fn texts(&self, mut atoms: &[Atom<'a>], depth: usize) -> Option<Vec<Vec<u8>>> {
        let choices = std::iter::from_fn(|| {
            let (first, rest) = atoms.split_first()?;
            let arguments;
            (arguments, atoms) = split_call(rest);
            Some(match first.kind {
                Kind::String if arguments.is_none() => {
                    Some(vec![decode(&first.text).into_iter().map(|(byte, _)| byte).collect()])
                }
                _ => self.expansions(&first.text, arguments, depth),
            })
        });
        Some(self.combinations(choices)?.iter().map(|pieces| pieces.concat()).collect())
    }

    /// The texts that the definitions of a macro give, each once.
    fn expansions(
        &self,
        name: &[u8],
        arguments: Option<Arguments<'a>>,
        depth: usize,
    ) -> Option<Vec<Vec<u8>>> {
        let Some(numbers) = self.index.by_name.get(name) else {
            // The compiler checks this guess, as it does every text.
            let [Some(only)] = &arguments.filter(|_| names_stringifier(name))?[..] else { return None };
            return Some(vec![stringified(only)]);
        };
        let mut texts = Vec::new();
        for definition in numbers.iter().map(|&number| &self.index.definitions[number]) {
            self.spend(texts.len())?;
            if definition.parameters.is_some() != arguments.is_some() {
                return None;
            }
            let body =
                self.substituted(definition.body.clone(), arguments.as_ref().unwrap_or(&Vec::new()))?;
            for text in self.texts(&body, depth.checked_sub(1)?)? {
                if !texts.contains(&text) {
                    texts.push(text);
                }
            }
        }
        Some(texts)
    }

    /// Every way to take one text of each choice.
    fn combinations(&self, choices: impl Iterator<Item = Option<Vec<Vec<u8>>>>) -> Option<Vec<Filling>> {
        let mut ways: Vec<Filling> = vec![Vec::new()];
        for texts in choices {
            let texts = texts.filter(|texts| texts.len() * ways.len() <= MOST_VARIANTS)?;
            let size = |texts: &Filling| texts.iter().map(|text| text.len() + 1).sum::<usize>();
            self.spend(ways.iter().map(size).sum::<usize>() * texts.len() + size(&texts) * ways.len())?;
            ways = ways
                .iter()
                .flat_map(|way| texts.iter().map(move |text| [way, std::slice::from_ref(text)].concat()))
                .collect();
        }
        Some(ways)
    }
}

fn has_part(name: &[u8], part: &[u8]) -> bool {
    name.windows(part.len()).any(|letters| letters.eq_ignore_ascii_case(part))
}

/// Whether a macro's name says that it makes a string of its argument.
pub fn names_stringifier(name: &[u8]) -> bool {
    has_part(name, b"STR")
}

fn stringified(atoms: &[Atom]) -> Vec<u8> {
    let spelled = |atom: &Atom| [&b" "[..usize::from(atom.spaced)], &atom.text].concat();
    atoms.iter().flat_map(spelled).collect::<Vec<_>>().trim_ascii().to_vec()
}

/// The arguments, if some atoms start with a list of them, and the atoms that follow.
fn split_call<'a, 'b>(atoms: &'b [Atom<'a>]) -> (Option<Arguments<'a>>, &'b [Atom<'a>]) {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, atom) in atoms.iter().enumerate() {
        match (atom.kind, depth) {
            (Kind::Open(b'('), _) => depth += 1,
            (_, 0) => break,
            (Kind::Punct(b',') | Kind::Close(b')'), 1) => {
                arguments.push(Some(atoms[std::mem::replace(&mut start, at + 1)..at].to_vec()));
                if atom.kind == Kind::Close(b')') {
                    return (Some(arguments), &atoms[start..]);
                }
            }
            (Kind::Close(b')'), _) => depth -= 1,
            _ => {}
        }
    }
    (None, atoms)
}
