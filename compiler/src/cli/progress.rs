//! The progress bar, which shows only on a terminal.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::Console;
use crate::build::Progress;

/// It clears itself when dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(console: &Console) -> Self {
        let target = if console.is_json() {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        };
        let style = ProgressStyle::with_template("{bar:32.cyan/dim} {pos}/{len} {wide_msg}")
            .expect("a valid template");
        let bar =
            ProgressBar::with_draw_target(None, target).with_style(style.progress_chars("━╸─"));
        Self(bar.with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn begin(&self, plans: usize) {
        self.0.set_length(plans as u64);
        self.0.set_position(0);
    }

    fn advance(&self, plan_id: &str) {
        self.0.set_message(crate::text::printable(plan_id));
        self.0.inc(1);
    }
}
