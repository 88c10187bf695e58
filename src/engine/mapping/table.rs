//! The compiled form of mapping files: a hash table that is used in place, so start-up costs nothing.
//! `build.rs` shares this file.
//!
//! ```text
//! table  = filter, slot count, slots, records        every number is a little-endian u32
//! filter = a bit for each shape of key
//! slot   = hash, record offset             offset 0 marks a free slot
//! record = key, has a plain fact, fact count, facts
//! fact   = kind, file, scope, value, detail          a text is its length, then its bytes
//! ```

/// The key of the facts that describe each file.
pub const FILES_KEY: &str = "#files";
/// The key of the header patterns that end in `*`.
pub const PATTERNS_KEY: &str = "#patterns";

pub fn header_key(path: &str) -> String {
    format!("<{path}")
}

pub fn feature_key(feature: &str) -> String {
    format!("#feature {feature}")
}

macro_rules! fact_kinds {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum FactKind {
            $($(#[$doc])* $kind,)*
        }

        const FACT_KINDS: &[FactKind] = &[$(FactKind::$kind,)*];
    };
}

fact_kinds! {
    /// A file: its library, then its tier, layer and `needs_include` as three digits.
    File,
    /// A library's CUDA and ROCm names.
    Title,
    /// A linker name and its equivalent.
    Link,
    /// A target, and the compatibility header that declares it, if one does.
    Rename,
    Unsupported,
    Guard,
    Namespace,
    /// A namespace that other code uses too, whose own members are all listed.
    SharedNamespace,
    Caution,
    Note,
    /// A target, and the argument count that selects it.
    ByCount,
    /// A wrapper, and the index of its argument.
    Wrap,
    CallHeader,
    Since,
    Until,
    /// A target, and the release from which it replaces what else the file says of the name.
    Later,
    /// The CUDA and the HIP value.
    Values,
    Renumbered,
    Reserved,
}

/// One entry of one mapping file.
#[derive(Debug, Clone, Copy)]
pub struct Fact<'a> {
    pub kind: FactKind,
    pub file: usize,
    /// The namespace of a key such as `cub::WarpReduce`, or a header pattern.
    pub scope: &'a str,
    pub value: &'a str,
    pub detail: &'a str,
}

pub const FILTER_BYTES: usize = 4096;

/// A key's bit in the filter. Few ordinary words have the length and the ends of a vendor's name, so most
/// look-ups stop there, in memory that stays in the cache.
#[inline]
pub fn shape(key: &[u8]) -> usize {
    let (Some(&first), Some(&last)) = (key.first(), key.last()) else { return 0 };
    (key.len() % 32) << 10 | usize::from(first % 64) << 4 | usize::from(last % 16)
}

/// Takes eight bytes at a time, since names are long.
pub fn hash(key: &[u8]) -> u32 {
    let mix = |state: u64, bytes: [u8; 8]| {
        (state ^ u64::from_le_bytes(bytes)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    };
    let mut state = key.len() as u64;
    if let Some(&last) = key.last_chunk() {
        state = key.as_chunks().0.iter().fold(mix(state, last), |state, &chunk| mix(state, chunk));
    } else {
        state = key.iter().fold(state, |state, &byte| state << 8 | u64::from(byte));
    }
    (mix(state, [0; 8]).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

#[derive(Clone, Copy)]
pub struct Table<'a>(pub &'a [u8]);

/// The place of a key's facts in its table.
#[derive(Debug, Clone, Copy)]
pub struct Record(u32);

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number(&mut self) -> Option<usize> {
        let (number, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u32::from_le_bytes(*number) as usize)
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.0.split_off(..length)
    }

    fn text(&mut self) -> Option<&'a str> {
        match self.bytes()? {
            [] => Some(""),
            bytes => std::str::from_utf8(bytes).ok(),
        }
    }

    fn fact(&mut self) -> Option<Fact<'a>> {
        let kind = *FACT_KINDS.get(self.number()?)?;
        Some(Fact {
            kind,
            file: self.number()?,
            scope: self.text()?,
            value: self.text()?,
            detail: self.text()?,
        })
    }
}

impl<'a> Table<'a> {
    fn at(&self, offset: usize) -> Reader<'a> {
        Reader(self.0.get(offset..).unwrap_or_default())
    }

    #[inline]
    pub fn find(&self, key: &[u8]) -> Option<Record> {
        let shape = shape(key);
        if self.0.get(shape / 8)? >> (shape % 8) & 1 == 0 { None } else { self.search(key) }
    }

    fn search(&self, key: &[u8]) -> Option<Record> {
        let mask = self.at(FILTER_BYTES).number()? - 1;
        let wanted = hash(key) as usize;
        let mut index = wanted & mask;
        loop {
            let mut slot = self.at(FILTER_BYTES + 4 + index * 8);
            let (hash, offset) = (slot.number()?, slot.number().filter(|&offset| offset != 0)?);
            if hash == wanted {
                let mut record = self.at(offset);
                if record.bytes()? == key {
                    return Some(Record((self.0.len() - record.0.len()) as u32));
                }
            }
            index = (index + 1) & mask;
        }
    }

    /// Every key, in no particular order.
    #[cfg(feature = "cli")]
    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        let slots = 0..self.at(FILTER_BYTES).number().unwrap_or(0);
        let offsets = slots.filter_map(move |index| self.at(FILTER_BYTES + 8 + index * 8).number());
        offsets.filter(|&offset| offset != 0).filter_map(move |offset| self.at(offset).text())
    }

    /// Whether some fact holds for the key outside any namespace.
    pub fn has_plain_fact(&self, record: Record) -> bool {
        self.at(record.0 as usize).number() == Some(1)
    }

    /// In the order in which their files were read.
    pub fn facts(&self, record: Record) -> impl Iterator<Item = Fact<'a>> + use<'a> {
        let mut reader = self.at(record.0 as usize + 4);
        let count = reader.number().unwrap_or(0);
        (0..count).map_while(move |_| reader.fact())
    }

    /// The facts whose scope begins a text. It is asked of every include, so it decodes no others.
    pub fn facts_that_begin(self, record: Record, text: &str) -> impl Iterator<Item = Fact<'a>> {
        let mut reader = self.at(record.0 as usize + 4);
        let count = reader.number().unwrap_or(0);
        let step = move |_| {
            let start = Reader(reader.0);
            let (_, _, scope) = (reader.number()?, reader.number()?, reader.bytes()?);
            let _ = (reader.bytes()?, reader.bytes()?);
            Some((start, scope))
        };
        let begins =
            |scope: &[u8]| scope.iter().zip(text.bytes()).all(|(a, b)| *a == b) && scope.len() <= text.len();
        (0..count)
            .map_while(step)
            .filter(move |(_, scope)| begins(scope))
            .filter_map(|(mut start, _)| start.fact())
    }
}
