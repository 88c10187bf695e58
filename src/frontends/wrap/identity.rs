//! Makes preprocessed text differ wherever the object would, for ccache and sccache.
//!
//! They run a compile with `-E` and take the text for all that matters. But the GPUs come from the environment,
//! the text shows one pass of two, and this program may have changed behind a script.

use std::fs;

use super::cache::Contents;
use crate::fs::Fingerprint;
use crate::toolchain::gcc::{Argument, Call};

/// The place of a header that is read first.
pub const PLACE: &str = "_hipify/identity.h";

/// `unseen` is whatever else decides the object.
pub fn header(call: &Call, contents: &Contents, unseen: &str) -> Vec<u8> {
    let compiler = fs::metadata(&call.program).and_then(|program| program.modified()).ok();
    let mut all = Fingerprint::default();
    all.bytes(env!("HIPIFY_BUILD_ID")).bytes(unseen).bytes(format!("{} {compiler:?}", call.program));
    all.digest(contents.digest());
    for word in call.arguments.iter().filter(|argument| !argument.is_about_output()).flat_map(Argument::words)
    {
        all.bytes(word);
    }
    // Both tools skip even `-E` while the files that it named are unchanged, but not if one of those is missing.
    format!("#line 1 \"/hipify-rs/no-such-file\"\n#ident \"hipify-rs {}\"\n", all.finish()).into()
}
