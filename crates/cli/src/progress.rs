//! A progress bar on a terminal, once work has taken long enough to need one.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use nvtxide_export::Progress;
use nvtxide_reader::Trace;
use nvtxide_stats::{Query, Stats};
use std::sync::Once;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(400);

/// Runs `work`, which reports its way to `total`.
pub fn shown<T>(doing: &'static str, total: u64, work: impl FnOnce(Progress<'_>) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
        .with_style(style.expect("the template is valid"))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear);
    let reveal = Once::new();
    work(&|done| {
        if bar.elapsed() > PATIENCE {
            reveal.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(done);
        // Some answers take more than one reading.
        if bar.position() > total {
            bar.reset_eta();
            bar.set_position(done);
        }
    })
}

pub fn stats(trace: &Trace, query: &Query) -> Stats {
    shown("Reading", trace.size(), |progress| Stats::of(trace, query, progress))
}
