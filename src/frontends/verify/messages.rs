//! Reads the errors out of what clang and its linker print.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u32,
}

/// A place, with the source line and the carets that clang shows for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quoted<'a> {
    pub place: Position<'a>,
    pub snippet: Vec<&'a str>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct CompileError<'a> {
    pub message: &'a str,
    /// The driver's and the linker's errors have none.
    pub at: Option<Quoted<'a>>,
    /// The calls and instantiations that led there, then the includes: the nearest first.
    pub callers: Vec<Quoted<'a>>,
    pub includers: Vec<Position<'a>>,
}

/// How the notes begin that name the code which caused an error elsewhere.
const CALLER_NOTES: &[&str] =
    &["in instantiation of", "called by", "while substituting", "in call to", "in implicit"];

pub fn errors(text: &str) -> Vec<CompileError<'_>> {
    let mut errors: Vec<CompileError<'_>> = Vec::new();
    // clang prints the chain of includes only where it differs from the one before.
    let (mut chain, mut chain_of) = (Vec::new(), None);
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(includer) = line.strip_prefix("In file included from ") {
            if chain_of.take().is_some() {
                chain.clear();
            }
            chain.extend(place(includer.trim_end_matches(':')));
            continue;
        }
        let Some((at, is_error, message)) = split(line).filter(|_| snippet_line(line).is_none()) else {
            continue;
        };
        let mut snippet = Vec::new();
        while let Some(next) = lines.next_if(|next| snippet_line(next).is_some()) {
            snippet.extend(snippet_line(next));
        }
        let file = at.map_or("", |at| at.file);
        if chain_of.replace(file).is_some_and(|earlier| earlier != file) {
            chain.clear();
        }
        let at = at.map(|place| Quoted { place, snippet });
        let is_summary =
            message.starts_with("too many errors") || message.contains("command failed with exit");
        if is_error && (errors.is_empty() || !is_summary) {
            let includers = chain.iter().rev().copied().collect();
            errors.push(CompileError { message, at, callers: Vec::new(), includers });
        } else if let Some(error) =
            errors.last_mut().filter(|_| CALLER_NOTES.iter().any(|it| message.starts_with(it)))
        {
            error.callers.extend(at);
        }
    }
    errors
}

/// The place, the label and the value of each `a.cu:2:1: remark: VGPRs: 4 [-Rpass-analysis=...]`.
pub fn remarks(text: &str) -> impl Iterator<Item = (Position<'_>, &str, &str)> {
    text.lines().filter_map(|line| {
        let (at, remark) = line.split_once(": remark: ")?;
        let (label, value) = remark.rsplit_once(" [-R")?.0.split_once(": ")?;
        Some((place(at)?, label.trim(), value))
    })
}

/// The place of a message, whether it is an error rather than a note, and its text.
fn split(line: &str) -> Option<(Option<Position<'_>>, bool, &str)> {
    if let Some(message) = line.strip_prefix("error: ").or_else(|| line.strip_prefix("fatal error: ")) {
        // The code generator puts the place second.
        let placed = message.split_once(": ").and_then(|(start, rest)| Some((place(start)?, rest)));
        return Some(placed.map_or((None, true, message), |(at, rest)| (Some(at), true, rest)));
    }
    let labels = [": fatal error: ", ": error: ", ": note: "];
    let (at, label) = labels.into_iter().filter_map(|label| Some((line.find(label)?, label))).min()?;
    Some((place(&line[..at]), label != ": note: ", &line[at + label.len()..]))
}

/// Reads `file:line` or `file:line:column`.
fn place(text: &str) -> Option<Position<'_>> {
    fn numbered(text: &str) -> Option<Position<'_>> {
        let (file, line) = text.rsplit_once(':')?;
        Some(Position { file, line: line.parse().ok()? })
    }
    let last = numbered(text)?;
    Some(numbered(last.file).unwrap_or(last))
}

/// What follows the gutter of `   12 | code` or `      | ^~~`.
fn snippet_line(line: &str) -> Option<&str> {
    let (gutter, code) = line.split_once(" |")?;
    gutter.trim().bytes().all(|byte| byte.is_ascii_digit()).then(|| code.strip_prefix(' ').unwrap_or(code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_keep_their_includes_and_callers() {
        let text = "\
In file included from a.cu:1:
In file included from b.h:2:
/rocm/c.h:30:5: error: first
   30 | puts(\"x.h:1:1: error: no\");
      | ^
/rocm/c.h:31:5: fatal error: second
a.cu:7:3: note: in instantiation of function template specialization 'f<int>' requested here
a.cu:9:1: error: third
lld: error: undefined hidden symbol: g()
clang++: error: amdgcn-link command failed with exit code 1 (use -v to see invocation)
";
        let found = errors(text);
        let messages: Vec<_> = found.iter().map(|error| error.message).collect();
        assert_eq!(messages, ["first", "second", "third", "undefined hidden symbol: g()"]);
        assert_eq!(found[0].at.as_ref().unwrap().snippet.len(), 2);
        assert_eq!(
            found[1].includers,
            [Position { file: "b.h", line: 2 }, Position { file: "a.cu", line: 1 }]
        );
        assert_eq!(found[1].callers[0].place, Position { file: "a.cu", line: 7 });
        assert!(found[2].includers.is_empty() && found[3].at.is_none());
    }
}
