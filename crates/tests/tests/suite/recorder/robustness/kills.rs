//! SIGKILL at any moment: every call that returned is read back, and none twice.

use super::*;
use nvtxide_reader::LossKind;
use std::os::unix::process::ExitStatusExt;

/// Returns how many calls had returned.
fn kill_after(microseconds: u64, way: Way, keeps_newest: bool) -> u64 {
    let folder = scratch();
    let tally = folder.path().join("tally");
    let mut run = way.host("robustness/killed", &folder);
    if keeps_newest {
        run.envs([("NVTXIDE_MAX_SIZE", "1M"), ("NVTXIDE_KEEP_NEWEST", "1")]);
    }
    let ran = run.arg(microseconds.to_string()).arg(&tally).finish();
    assert_eq!((ran.status.signal(), &*ran.stderr), (Some(9), ""));

    // For each thread: the number of its next event, and its calls up to the last one seen.
    let mut threads = [(None, 0); 4];
    let findings = each_event(&folder, |event| {
        let Some(&Value::U64(number)) = event.payload else {
            return assert!(keeps_newest && event.cut, "{event:?}");
        };
        let (next, calls) = &mut threads[event.category as usize];
        // A flight recorder that dies may not yet have overwritten a block that it had given up.
        let expected = next.unwrap_or(0);
        assert!(number == expected || (keeps_newest && number > expected), "{number} {run:?}");
        let name = event.name.as_str();
        // If the block with a push is overwritten, the next one has only the start of a long name.
        let is_restated = keeps_newest && name.len() == 1024;
        assert!(name[name.len() - 20..].parse() == Ok(number) || is_restated, "{name} {run:?}");
        (*next, *calls) = (Some(number + 1), 2 * number + 1 + u64::from(event.end_ns.is_some()));
    });
    let is_asked = |kind| keeps_newest && kind == LossKind::Overwritten;
    assert!(findings.losses.iter().all(|loss| is_asked(loss.kind)), "{findings:?}");
    assert!(findings.strays.is_empty() && findings.unkept.is_empty(), "{findings:?}");

    let tally = std::fs::read(tally).unwrap();
    let returned = tally.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes));
    for ((next, seen), returned) in threads.into_iter().zip(returned.clone()) {
        // Other threads may have pushed all of this one's events out.
        let is_gone = keeps_newest && next.is_none();
        assert!(seen == returned || seen == returned + 1 || is_gone, "{seen} {returned} {run:?}");
    }
    returned.sum()
}

fn kill_often(kills: u64, keeps_newest: bool) {
    let moments = (1..=kills).map(|kill| 1 + kill.wrapping_mul(0x9e37_79b9_7f4a_7c15) % 12_000);
    let runs = moments.zip(Way::ALL.into_iter().cycle());
    let calls: u64 = runs.map(|(moment, way)| kill_after(moment, way, keeps_newest)).sum();
    assert!(calls > 100 * kills, "the writers never got going");
}

#[test]
fn a_threaded_writer() {
    kill_often(sized(40, 1000), false);
}

#[test]
fn a_flight_recorder() {
    kill_often(sized(15, 300), true);
}
