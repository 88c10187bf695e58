//! What a run tells about itself: the summary, and the three reports beside the tree.
//!
//! Each file's part is made in parallel, as a [`Contribution`] and a [`Sink`]'s part, and then added in order.
//! Reports hold no path outside the tree and no time, so the same input gives the same bytes.

#[cfg(feature = "cli")]
pub mod baseline;
mod cause;
#[cfg(feature = "cli")]
mod ci_formats;
#[cfg(feature = "cli")]
mod diff;
mod file_traits;
#[cfg(feature = "cli")]
pub mod findings;
#[cfg(feature = "cli")]
mod html;
#[cfg(feature = "cli")]
pub mod human;
#[cfg(feature = "cli")]
pub mod left_out;
mod levels;
#[cfg(feature = "cli")]
pub mod progress;
mod record;
#[cfg(feature = "cli")]
pub mod releases;
#[cfg(feature = "cli")]
pub mod scan;
mod sink;
#[cfg(feature = "cli")]
mod status;
#[cfg(feature = "cli")]
mod stream;
mod summary;
#[cfg(feature = "cli")]
pub mod terminal;

pub use cause::Cause;
#[cfg(feature = "cli")]
pub use diff::Diff;
pub use levels::{Level, Levels};
#[cfg(feature = "cli")]
pub use record::serialize as serialize_diagnostics;
pub use sink::{REPORTS, Sink};
#[cfg(feature = "cli")]
pub use status::{Status, Statuses};
#[cfg(feature = "cli")]
pub use stream::{Reports, with_summary};
pub use summary::{Contribution, Summary, Tally};
#[cfg(feature = "cli")]
pub use summary::{LibraryUse, Totals};

/// `1 file`, `1,200 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
pub fn grouped(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// Appends a text and a number, far faster than `write!`.
#[cfg(feature = "cli")]
#[inline]
fn push_labelled(out: &mut Vec<u8>, label: &str, number: impl itoa::Integer) {
    out.extend_from_slice(label.as_bytes());
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
