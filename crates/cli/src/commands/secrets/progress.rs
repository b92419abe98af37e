//! A progress bar on stderr, for runs long enough to want one.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);

/// Draws only on a terminal, and clears itself when dropped.
pub(crate) struct Progress {
    unit: &'static str,
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub(crate) fn new(unit: &'static str) -> Self {
        Self {
            unit,
            started: Instant::now(),
            bar: OnceLock::new(),
        }
    }

    pub(crate) fn show(&self, done: usize, total: usize) {
        if self.started.elapsed() < DELAY {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style =
                ProgressStyle::with_template("scanning {pos}/{len} {msg} {wide_bar} {elapsed}");
            ProgressBar::no_length()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_message(self.unit)
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}
