//! A progress bar that appears only once a run has proved long, and only on a terminal.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::terminal;
use crate::load::Observer;

const PATIENCE: Duration = Duration::from_millis(400);

pub struct Progress {
    bar: Option<ProgressBar>,
    started: Instant,
    reveal: Once,
}

impl Progress {
    pub fn new(is_wanted: bool) -> Self {
        let bar = (is_wanted && io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{msg:>11} [{bar:30}] {human_pos}/{human_len}");
            ProgressBar::hidden()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "))
        });
        Self { bar, started: Instant::now(), reveal: Once::new() }
    }
}

impl Observer for Progress {
    fn begin(&self, pass: &'static str, files: usize) {
        if let Some(bar) = &self.bar {
            bar.set_message(pass);
            bar.set_position(0);
            bar.set_length(files as u64);
        }
    }

    fn advance(&self) {
        if let Some(bar) = &self.bar {
            if self.started.elapsed() > PATIENCE {
                self.reveal.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
            }
            bar.inc(1);
        }
    }

    fn waiting(&self, folder: &Path) {
        terminal::note(format_args!("waiting for another run on {}", folder.display()));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
