//! The two ways in which a text falls into arguments. No shell is ever run.

/// Splits a command line or an option file as a POSIX shell would, expanding nothing.
pub fn split_words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut rest = text.chars().peekable();
    while let Some(next) = rest.next() {
        match (next, quote) {
            _ if quote == Some(next) => quote = None,
            ('\\', None | Some('"')) => {
                let is_escaped = |c: &char| quote.is_none() || "\"\\$`\n".contains(*c);
                match rest.next_if(is_escaped) {
                    Some('\n') => {}
                    escaped => word.get_or_insert_default().push(escaped.unwrap_or('\\')),
                }
            }
            ('"' | '\'', None) => {
                quote = Some(next);
                word.get_or_insert_default();
            }
            (_, None) if next.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(next),
        }
    }
    words.extend(word);
    words
}

/// Splits the value of a list flag at its commas. Double quotes, which stay, and `\,` protect a comma.
///
/// nvcc also splits `-DF(a,b)=a`, into two macros that no compiler takes. Here parentheses protect too.
pub fn split_list(value: &str) -> Vec<String> {
    let (mut items, mut item, mut is_quoted, mut depth) = (Vec::new(), String::new(), false, 0usize);
    let mut rest = value.chars().peekable();
    while let Some(next) = rest.next() {
        match next {
            '\\' => item.push(rest.next_if(|c| matches!(c, ',' | '"' | '\\')).unwrap_or('\\')),
            ',' if !is_quoted && depth == 0 => items.push(std::mem::take(&mut item)),
            _ => {
                is_quoted ^= next == '"';
                if !is_quoted {
                    depth = (depth + usize::from(next == '(')).saturating_sub(usize::from(next == ')'));
                }
                item.push(next);
            }
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// An argument as a shell would need it, for showing a command.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:=@_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_split_as_in_a_shell() {
        let text = "-DA=\"x y\"  'b\\ \"' c\\ d \\\n \"\" \"\\n\\\"\" $(e)";
        assert_eq!(split_words(text), ["-DA=x y", "b\\ \"", "c d", "", "\\n\"", "$(e)"]);
        for word in ["", "a b", "it's", "$x\\"] {
            assert_eq!(split_words(&quoted(word)), [word]);
        }
    }

    #[test]
    fn lists_split_at_bare_commas() {
        assert_eq!(split_list(r#",A=1,S="a,b",T=a\,b,F(a,b)=a"#), ["A=1", r#"S="a,b""#, "T=a,b", "F(a,b)=a"]);
    }
}
