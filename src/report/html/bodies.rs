//! The files' parts of the page, within a size that a browser opens at once.

/// The files with diagnostics have this much room, and the others have it again.
const MOST_BYTES: usize = 4 << 20;
const LEFT_OUT: &[u8] = b"<p class=cut>The page is full. See changes.diff and report.json.</p>";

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

    /// Empty for a file with nothing to show.
    pub fn get(&self, place: usize) -> &[u8] {
        self.parts.get(place).map_or(&[], |part| part.as_deref().unwrap_or(LEFT_OUT))
    }
}
