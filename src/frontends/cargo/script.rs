//! What a build script says to Cargo, and what Cargo gives it.

use std::collections::BTreeSet;
use std::env;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::thread::available_parallelism;

use crate::engine::diagnostic::{Diagnostic, Severity};
use crate::fs::absolute;
use crate::load::Inputs;
use crate::report::{Cause, counted};
use crate::toolchain::Jobs;

/// Cargo repeats a script's warnings at every build, so a long list would bury rustc's.
const CAUSES_SHOWN: usize = 50;

#[derive(Clone, Copy)]
pub struct Cargo {
    pub is_silent: bool,
}

impl Cargo {
    pub fn say(self, key: &str, value: impl Display) {
        if !self.is_silent {
            // A line break in a file's name would start a directive of its own.
            println!("cargo:{key}={}", value.to_string().replace(char::is_control, " "));
        }
    }

    pub fn warn(self, message: impl Display) {
        self.say("warning", message);
    }

    /// One line for each cause, at its first place.
    pub fn show(self, diagnostics: &[Diagnostic], root: &Path) {
        let mut causes = Cause::group(diagnostics);
        causes.retain(|cause| cause.first().severity() == Severity::Warning);
        for cause in causes.iter().take(CAUSES_SHOWN) {
            let first @ Diagnostic { file, line, column, message, advice, .. } = cause.first();
            let mut text =
                format!("{}:{line}:{column}: {message} [{}]", root.join(file).display(), first.code());
            text.extend(
                (cause.sites.len() > 1).then(|| format!(" ({})", counted(cause.sites.len(), "place"))),
            );
            text.extend((!advice.is_empty()).then(|| format!("; {advice}")));
            self.warn(text);
        }
        if let Some(more @ 1..) = causes.len().checked_sub(CAUSES_SHOWN) {
            self.warn(format_args!("{}; `hipify-rs scan` lists them all", counted(more, "more warning")));
        }
    }

    /// Cargo searches a folder to any depth, which is how it notices a new file.
    pub fn watch_tree(self, inputs: &Inputs, include_dirs: &[PathBuf], output: &Path) {
        let outputs: Vec<_> = out_dir().into_iter().chain([output.to_owned()]).collect();
        // Such a folder changes with every build.
        let holds_output =
            |folder| absolute(folder).is_ok_and(|it| outputs.iter().any(|out| out.starts_with(&it)));
        let folders: BTreeSet<_> =
            inputs.folders.iter().chain(include_dirs.iter().filter(|it| it.is_dir())).collect();
        let mut watched: Option<&Path> = None;
        for folder in folders {
            if !watched.is_some_and(|above| is_within(folder, above)) && !holds_output(folder) {
                self.watch(folder);
                watched = Some(folder);
            }
        }
        inputs.files.iter().for_each(|input| self.watch(&input.path));
    }

    pub fn watch(self, path: &Path) {
        // What the script itself generates is always newer than its last start.
        if !is_generated(path) {
            self.say("rerun-if-changed", path.display());
        }
    }

    pub fn watch_variables(self, names: &[&str]) {
        names.iter().for_each(|name| self.say("rerun-if-env-changed", name));
    }
}

fn is_within(folder: &Path, above: &Path) -> bool {
    folder.strip_prefix(above).is_ok_and(|rest| !rest.components().any(|part| part == Component::ParentDir))
}

pub fn out_dir() -> Option<PathBuf> {
    absolute(env::var_os("OUT_DIR").filter(|folder| !folder.is_empty())?.as_ref()).ok()
}

pub fn is_generated(path: &Path) -> bool {
    out_dir().is_some_and(|out| absolute(path).is_ok_and(|path| path.starts_with(out)))
}

pub fn jobs() -> Jobs<'static> {
    static SERVER: LazyLock<Option<jobserver::Client>> = LazyLock::new(|| {
        // SAFETY: Cargo keeps the descriptors that it names open for a build script. They are checked to be
        // pipes and then duplicated, so another user of the server in the same script isn't disturbed.
        unsafe { jobserver::Client::from_env_ext(true) }.client.ok()
    });
    let asked = env::var("NUM_JOBS").ok().and_then(|count| count.parse().ok());
    let limit = asked.or_else(|| available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    Jobs { limit, server: SERVER.as_ref() }
}
