//! The small programs beside `nvcc` that builds run.

mod bin2c;
mod gpu_query;
mod packing;

use crate::error::{Error, Result};

/// Takes the arguments, and returns what to print.
pub type Tool = fn(&[String]) -> Result<String>;

pub const TOOLS: [(&str, Tool); 4] = [
    ("bin2c", bin2c::run),
    ("fatbinary", packing::fatbinary),
    ("nvidia-smi", gpu_query::run),
    ("ptxas", packing::ptxas),
];

/// A command line in the style of NVIDIA's tools, where a value follows `=` or is the next argument.
#[derive(Default)]
struct Arguments {
    /// By their long names. The value of a switch is empty.
    flags: Vec<(&'static str, String)>,
    operands: Vec<String>,
    unknown: Vec<String>,
}

impl Arguments {
    /// Each known flag is its long and its short name, and the long one ends in `=` if it takes a value.
    fn parse(words: &[String], known: &[(&'static str, &str)]) -> Result<Self> {
        let (mut parsed, mut rest) = (Self::default(), words.iter());
        while let Some(word) = rest.next() {
            let Some(body) = word.strip_prefix("--").or_else(|| word.strip_prefix('-')) else {
                parsed.operands.push(word.clone());
                continue;
            };
            let (name, joined) = body.split_once('=').map_or((body, None), |(name, it)| (name, Some(it)));
            let flag = known.iter().find(|(long, short)| [long.trim_end_matches('='), short].contains(&name));
            match flag.map(|(long, _)| (*long, long.strip_suffix('='))) {
                None => parsed.unknown.push(word.clone()),
                Some((long, None)) => parsed.flags.push((long, String::new())),
                Some((_, Some(long))) => {
                    let value = joined.or_else(|| rest.next().map(String::as_str));
                    let value = value.ok_or_else(|| Error::new(format!("`{word}` needs a value")))?;
                    parsed.flags.push((long, value.into()));
                }
            }
        }
        Ok(parsed)
    }

    fn values(&self, wanted: &str) -> impl Iterator<Item = &str> {
        self.flags.iter().filter(move |(name, _)| *name == wanted).map(|(_, value)| value.as_str())
    }

    fn value(&self, wanted: &str) -> Option<&str> {
        self.values(wanted).last()
    }

    fn has(&self, wanted: &str) -> bool {
        self.value(wanted).is_some()
    }

    fn refuse_unknown(&self, tool: &str) -> Result<()> {
        self.unknown
            .first()
            .map_or(Ok(()), |flag| Err(Error::new(format!("this toolkit's {tool} has no flag `{flag}`"))))
    }
}
