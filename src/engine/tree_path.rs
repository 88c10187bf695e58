//! Paths inside a source tree: relative to its root, with `/` between folders, on every platform.

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let actual = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|extension| extension.eq_ignore_ascii_case(actual))
}

/// Resolves `.` and `..`. `None` where the result lies outside the tree.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// How many leading folders two paths share.
pub fn shared_depth(one: &str, other: &str) -> usize {
    folder(one).split('/').zip(folder(other).split('/')).take_while(|(a, b)| a == b && !a.is_empty()).count()
}

/// The path by which the file `from` includes the file `to`.
pub fn relative(from: &str, to: &str) -> String {
    let shared = shared_depth(from, to);
    let rest = to.splitn(shared + 1, '/').last().unwrap_or(to);
    "../".repeat(from.matches('/').count() - shared) + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_join_and_part() {
        assert_eq!(join("a/b", "../c/./d.h").as_deref(), Some("a/c/d.h"));
        assert_eq!(join("a", "../../d.h"), None);
        assert_eq!(relative("a/b/x.cu", "a/c/d.h"), "../c/d.h");
        assert_eq!(relative("x.cu", "c/d.h"), "c/d.h");
    }
}
