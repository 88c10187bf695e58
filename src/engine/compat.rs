//! The compatibility headers under `include/`, embedded in the program.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::engine::options::{Options, Warp};

/// Sorted by path.
const HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));
const CONFIG: &str = "hipify/config.h";

/// Where the headers go, under the root of an output tree.
pub const FOLDER: &str = "_hipify/include";

/// The embedded path that equals one such as `hipify/warp.h`.
pub fn find(path: &str) -> Option<&'static str> {
    lookup(path).map(|(path, _)| path)
}

/// The path and the text of each header in a folder, sorted by path.
pub fn under(folder: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    HEADERS.iter().copied().filter(move |(path, _)| path.starts_with(folder))
}

fn lookup(path: &str) -> Option<(&'static str, &'static str)> {
    HEADERS.binary_search_by_key(&path, |(path, _)| path).ok().map(|index| HEADERS[index])
}

/// A header's text for these settings.
pub fn contents(path: &str, options: &Options) -> Cow<'static, str> {
    let text = lookup(path).map_or("", |(_, text)| text);
    if path != CONFIG {
        return text.into();
    }
    let settings = [
        ("HIPIFY_TARGET_ARCH", options.cuda_arch),
        ("HIPIFY_CUDA_VERSION", options.cuda_version_number()),
        ("HIPIFY_WARP_NATIVE", u32::from(options.warp == Warp::Native)),
    ];
    let with_setting = |line: &str| {
        let name = line.strip_prefix("#define ").and_then(|rest| rest.split(' ').next());
        match settings.iter().find(|(setting, _)| Some(*setting) == name) {
            Some((name, value)) => format!("#define {name} {value}\n"),
            None => format!("{line}\n"),
        }
    };
    text.lines().map(with_setting).collect::<String>().into()
}

/// The embedded header that a line of another includes.
fn included_by(header: &str, line: &str) -> Option<&'static str> {
    let operand = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    let (relative, _) = operand.trim_start().strip_prefix('"')?.split_once('"')?;
    find(&crate::engine::tree_path::join(crate::engine::tree_path::folder(header), relative)?)
}

/// The ROCm header that one of ours extends, as `hipify/device/fp16.h` does `hip/hip_fp16.h`.
/// `None` too where ours must keep its place among the system's headers.
pub fn extended_header(path: &str) -> Option<&'static str> {
    let (path, text) = lookup(path).filter(|(_, text)| !text.contains("__has_include"))?;
    let file = path.rsplit('/').next()?;
    let mut included = text.lines().filter_map(|line| line.strip_prefix("#include <")?.strip_suffix('>'));
    included.find(|header| header.starts_with("hip") && header.ends_with(file))
}

/// These headers and all that they include.
pub fn closure(headers: impl IntoIterator<Item = &'static str>) -> BTreeSet<&'static str> {
    let mut found = BTreeSet::new();
    let mut waiting: Vec<_> = headers.into_iter().collect();
    while let Some(next) = waiting.pop() {
        if let Some((path, text)) = lookup(next).filter(|_| found.insert(next)) {
            waiting.extend(text.lines().filter_map(|line| included_by(path, line)));
        }
    }
    found
}

/// The text of these headers with their includes of one another expanded.
pub fn amalgamate(headers: impl IntoIterator<Item = &'static str>, options: &Options) -> String {
    if options.is_for_hiprtc {
        return super::hiprtc::carried(Vec::from_iter(headers), |headers, adapt| {
            amalgamate_with(headers, options, adapt)
        });
    }
    amalgamate_with(headers, options, |_, line| line.into())
}

/// Changes a line of a header.
pub type Adapt = for<'a> fn(&'static str, &'a str) -> Cow<'a, str>;

fn amalgamate_with(
    headers: impl IntoIterator<Item = &'static str>,
    options: &Options,
    adapt: Adapt,
) -> String {
    let mut amalgam =
        Amalgam { options, adapt, text: String::new(), certain: BTreeSet::new(), open: Vec::new() };
    for header in headers {
        amalgam.expand(header, true);
    }
    // Compilers let an unused static function pass in a header, but not in the file that they compile.
    let hush = ["push", "ignored \"-Wunused-function\"", "ignored \"-Wunused-variable\""];
    let hush = hush.map(|order| format!("#pragma GCC diagnostic {order}\n")).concat();
    format!("{hush}{}#pragma GCC diagnostic pop\n", amalgam.text)
}

struct Amalgam<'a> {
    options: &'a Options,
    adapt: Adapt,
    text: String,
    /// Headers expanded under no condition. Any other is expanded again, and its guard sorts that out.
    certain: BTreeSet<&'static str>,
    open: Vec<&'static str>,
}

impl Amalgam<'_> {
    fn expand(&mut self, header: &'static str, is_certain: bool) {
        if self.certain.contains(header) || self.open.contains(&header) {
            return;
        }
        self.open.push(header);
        let mut depth = 0;
        for line in contents(header, self.options).lines() {
            let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
            depth += i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
            match included_by(header, line) {
                // The include guard is the one condition that always holds.
                Some(inner) => self.expand(inner, is_certain && depth <= 1),
                None => self.text.extend([&(self.adapt)(header, line), "\n"]),
            }
        }
        self.open.pop();
        if is_certain {
            self.certain.insert(header);
        }
    }
}
