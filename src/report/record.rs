//! Diagnostics as JSON has them.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::engine::diagnostic::{Code, Diagnostic, Impact};

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    code: Cow<'a, str>,
    #[serde(skip_deserializing)]
    severity: &'a str,
    #[serde(default)]
    impact: Cow<'a, str>,
    file: Cow<'a, str>,
    line: u32,
    column: u32,
    subject: Cow<'a, str>,
    message: Cow<'a, str>,
    advice: Cow<'a, str>,
    snippet: Cow<'a, str>,
    highlight: (usize, usize),
}

pub fn serialize<S: Serializer>(diagnostics: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(diagnostics.iter().map(|diagnostic| {
        Record {
            code: diagnostic.code().into(),
            severity: diagnostic.severity().name(),
            impact: match diagnostic.impact {
                Impact::Blocks => "blocks",
                Impact::BlocksIfUsed => "blocks-if-used",
                Impact::Differs => "differs",
                Impact::Slows => "slows",
                Impact::Informs => "informs",
            }
            .into(),
            file: diagnostic.file().into(),
            line: diagnostic.line,
            column: diagnostic.column,
            subject: diagnostic.subject.as_str().into(),
            message: diagnostic.message().into(),
            advice: diagnostic.advice().into(),
            snippet: diagnostic.snippet.as_str().into(),
            highlight: (diagnostic.highlight.start, diagnostic.highlight.end),
        }
    }))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Diagnostic>, D::Error> {
    let restore = |record: Record<'_>| {
        let code = Code::from_name(&record.code).ok_or_else(|| de::Error::custom("unknown code"))?;
        Ok(Diagnostic {
            code,
            impact: match &*record.impact {
                "blocks-if-used" => Impact::BlocksIfUsed,
                "differs" => Impact::Differs,
                "slows" => Impact::Slows,
                _ => code.impact(),
            },
            file: record.file.into(),
            line: record.line,
            column: record.column,
            subject: record.subject.into(),
            message: record.message.into(),
            advice: record.advice.into(),
            snippet: record.snippet.into(),
            highlight: record.highlight.0..record.highlight.1,
        })
    };
    Vec::deserialize(deserializer)?.into_iter().map(restore).collect()
}

#[cfg(feature = "cli")]
impl Diagnostic {
    /// Whether it is an error that `verify` got from the compiler.
    pub(crate) fn is_compilers(&self) -> bool {
        self.code == Code::CompileError
    }

    /// The snippet before, in and after the highlight.
    pub(crate) fn snippet_parts(&self) -> (&str, &str, &str) {
        let (before, rest) =
            self.snippet.split_at_checked(self.highlight.start).unwrap_or(("", &self.snippet));
        let (marked, after) = rest.split_at_checked(self.highlight.len()).unwrap_or((rest, ""));
        (before, marked, after)
    }
}
