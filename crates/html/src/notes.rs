//! What a reader of the page must know in order to trust it.

use crate::data::MOST_SUMMARY_ROWS;
use crate::spans::MOST_ROWS;
use crate::text;
use crate::timeline::Timeline;
use nvtxide_stats::{MOST_NAMES, Stats};

const MOST_LOSSES: usize = 5;

pub fn of(stats: &Stats, timeline: &Timeline) -> Vec<String> {
    let losses = &stats.findings.losses;
    let listed = losses.iter().take(MOST_LOSSES);
    let mut notes: Vec<String> = listed.map(|loss| text::shortened(&loss.to_string())).collect();

    let unclosed = stats.unclosed.iter().map(|open| open.count).sum();
    let strays = stats.findings.strays.iter().map(|stray| stray.count).sum();
    let unlisted_names = stats.rows.len().saturating_sub(MOST_SUMMARY_ROWS) as u64;
    let too_deep = format!("Ranges nested more than {MOST_ROWS} deep, which are not drawn");
    let counted = [
        (
            "Further losses, which nvtxide stats lists",
            losses.len().saturating_sub(MOST_LOSSES) as u64,
        ),
        ("Ranges never closed, drawn to the end and left out of the summary", unclosed),
        ("Ranges recorded only in part, and left out of the summary", stats.totals.cut),
        ("Pops and ends that matched no range", strays),
        (&too_deep, timeline.too_deep),
        ("Names with the least total time, which the summary leaves out", unlisted_names),
    ];
    let present = counted.iter().filter(|(_, count)| *count > 0);
    notes.extend(present.map(|(what, count)| format!("{what}: {count}.")));
    if stats.has_too_many_names {
        notes.push(format!(
            "The summary covers only the first {MOST_NAMES} distinct names; nvtxide stats has all."
        ));
    }
    if timeline.lacks_tracks {
        notes.push(
            "Some threads are not drawn, as there are too many. Export fewer ranks or domains."
                .into(),
        );
    }
    notes
}
