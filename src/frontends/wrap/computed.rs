//! One of CUDA's headers that a macro names, as in `#include CUDA_HEADER`. That line can't be translated, so the
//! mirror gets a file of the header's name, which holds the translated include.

use std::path::Path;

use crate::engine::mapping::Mappings;

/// The place of the search folder with those files.
pub const PLACE: &str = "_hipify/computed";
/// A folder in it, to which the toolkit's own file leads on if the macro gave its whole path.
pub const FOR_TOOLKIT: &str = "hipify-translated";
/// Defined while the preprocessor only looks for such includes, so that the toolkit's file raises no error.
pub const PROBING: &str = "HIPIFY_PROBING";

/// The place and the text of the file for a header that the preprocessor read or missed, if that is one of CUDA's.
pub fn file_for(need: &str, mappings: &Mappings) -> Option<(String, String)> {
    let path = Path::new(need);
    let (folder, name) = if path.is_file() {
        let holder = path.ancestors().find(|folder| folder.join("crt/host_config.h").is_file())?;
        (format!("{PLACE}/{FOR_TOOLKIT}"), path.strip_prefix(holder).ok()?.to_str()?)
    } else {
        (PLACE.to_owned(), need)
    };
    mappings.header(name)?.target()?;
    Some((format!("{folder}/{name}"), format!("#include <{name}>\n")))
}
