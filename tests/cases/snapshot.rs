//! What a case is translated to, stored beside it, so that every change of output shows in review.

use std::fmt::Write;

use similar::TextDiff;

use crate::case::Case;

/// The changed lines of each file, and then the diagnostics. With the case, that fixes the whole output.
#[derive(Default)]
pub struct Snapshot(String);

impl Snapshot {
    pub fn add_file(&mut self, name: &str, source: &[u8], output: &[u8]) {
        let (source, output) = (String::from_utf8_lossy(source), String::from_utf8_lossy(output));
        let diff = TextDiff::from_lines(&source, &output);
        self.0 += &diff.unified_diff().context_radius(0).header(name, name).to_string().replace('\r', "␍");
    }

    pub fn add_line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.0, "{line}").expect("a string takes any text");
    }

    /// Fails where `NAME.snap` differs. With `UPDATE_EXPECT=1`, writes that file instead.
    pub fn compare(&self, case: &Case) {
        expect_test::expect_file![case.snapshot()].assert_eq(&self.0);
    }
}
