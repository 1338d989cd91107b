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

#[test]
fn a_thread_whose_blocks_were_all_overwritten_between_two_of_them_is_no_damage() {
    use nvtxide_format::block::{BlockHeader, DEFINITIONS};
    use nvtxide_format::file::FileHeader;
    use std::mem::offset_of;

    let folder = scratch();
    let mut run = Way::ALL[0].host("robustness/killed", &folder);
    run.envs([("NVTXIDE_MAX_SIZE", "1M"), ("NVTXIDE_KEEP_NEWEST", "1")]);
    run.arg("200000").arg(folder.path().join("tally")).finish();
    let mut paths = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let path = paths.find(|path| path.extension().is_some_and(|it| it == "nvtxide")).unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    let word = |at: usize| u64::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    let mut buffer = word(offset_of!(FileHeader, newest_buffer));
    while word(buffer + offset_of!(BlockHeader, stream)) as u32 == DEFINITIONS {
        buffer = word(buffer + offset_of!(BlockHeader, link));
    }
    // The buffer is empty, and the block before it is nowhere.
    let sequence = buffer + offset_of!(BlockHeader, sequence);
    bytes[sequence..][..4].copy_from_slice(&(1u32 << 20).to_le_bytes());
    bytes[buffer + offset_of!(BlockHeader, used)..][..4].fill(0);
    let previous = buffer + offset_of!(BlockHeader, previous);
    bytes[previous..][..8].copy_from_slice(&2048u64.to_le_bytes());
    std::fs::write(&path, bytes).unwrap();

    let losses = each_event(&folder, |_| {}).losses;
    assert!(losses.iter().all(|loss| loss.kind == LossKind::Overwritten), "{losses:?}");
}
