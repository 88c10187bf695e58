//! The files' parts of the page, within a size that a browser opens at once.

use std::io::{self, Write};

/// The files with diagnostics have this much room, and the others have it again.
const MOST_BYTES: usize = 4 << 20;
const LEFT_OUT: &[u8] = b"<p class=cut>The page is full. See changes.diff and report.json.</p>";

/// Around each body in the page. No text of the user's has a `<` there.
const START: &str = "<!--body ";
const END: &str = "<!--end-->";

/// One for each source, in order.
#[derive(Default)]
pub struct Bodies {
    /// `None` where there was no room.
    parts: Vec<Option<Vec<u8>>>,
    used: [usize; 2],
}

impl Bodies {
    pub fn push(&mut self, body: Vec<u8>, has_diagnostics: bool) {
        let used = &mut self.used[usize::from(has_diagnostics)];
        let fits = body.is_empty() || *used < MOST_BYTES;
        *used += body.len();
        self.parts.push(fits.then_some(body));
    }

    /// Takes them out of an earlier page, which was made of this many sources.
    pub fn of_page(page: &str, sources: usize) -> Self {
        let mut parts = vec![Some(Vec::new()); sources];
        for (number, rest) in page.split(START).skip(1).filter_map(|piece| piece.split_once("-->")) {
            if let Some(part) = number.parse().ok().and_then(|place: usize| parts.get_mut(place)) {
                *part = rest.split(END).next().map(Vec::from);
            }
        }
        Self { parts, ..Self::default() }
    }

    pub fn write(place: usize, body: &[u8], out: &mut impl Write) -> io::Result<()> {
        write!(out, "{START}{place}-->")?;
        out.write_all(body)?;
        out.write_all(END.as_bytes())
    }

    /// Empty for a file with nothing to show.
    pub fn get(&self, place: usize) -> &[u8] {
        self.parts.get(place).map_or(&[], |part| part.as_deref().unwrap_or(LEFT_OUT))
    }
}
