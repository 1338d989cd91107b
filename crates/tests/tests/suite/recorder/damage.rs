//! A damaged trace gives what is intact, and says what is not.

use super::*;
use nvtxide_reader::Error;
use std::fs;

const SLOT: usize = 128 << 10;

#[test]
fn damage_costs_only_the_block_that_it_hits() {
    let (_, folder) = recorded("events", "plain", &[]);
    let file = &trace_files(&folder)[0];
    let original = fs::read(file).unwrap();
    let mut blocks = crate::reader::blocks::blocks_in(&original);
    blocks.retain(|(_, block)| !block.is_buffer());
    let (start, block) = blocks[blocks.len() - 3];
    // A push and a pop take 10 bytes.
    let held = block.used as usize / 10;
    let most = held * 9 / 10..held + 2;
    for (at, lost) in [(start + 999, most.clone()), (start, most), (50, 0..1)] {
        let mut bytes = original.clone();
        bytes[at] ^= 0x55;
        fs::write(file, bytes).unwrap();
        let seen = Seen::of(file);
        assert!(
            lost.contains(&(200_000 - seen.count("plain"))) && seen.losses().starts_with("Damaged")
        );
    }
    fs::write(file, &original[..4 * SLOT + SLOT / 2]).unwrap();
    let seen = Seen::of(file);
    assert!(seen.count("plain") > 50_000 && seen.losses().contains("cut off"));
}

/// `cp` reads the file from its start, so it gets a buffer earlier than the blocks sealed from it.
#[test]
fn a_copy_of_a_live_trace_has_no_hole() {
    let (folder, copy) = (scratch(), scratch());
    let mut program = linked("events", "numbered", &folder).spawn().unwrap();
    let mut copies = Vec::new();
    while copies.len() < 4 {
        if trace_size(&folder) > (copies.len() as u64 + 1) << 19 {
            copies.push(fs::read(&trace_files(&folder)[0]).unwrap());
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    program.wait().unwrap();
    // The slowest copy there can be: all but its start is from after the program's end.
    let mut slowest = fs::read(&trace_files(&folder)[0]).unwrap();
    slowest[..1 << 19].copy_from_slice(&copies[0][..1 << 19]);
    for bytes in copies.into_iter().chain([slowest]) {
        fs::write(copy.path().join("copy.nvtxide"), bytes).unwrap();
        let seen = Seen::of(&copy);
        let numbers = seen.rows.iter().map(|row| row.payload.clone());
        assert!(numbers.eq((0..seen.rows.len() as u64).map(|it| Some(Value::U64(it)))));
        assert!(seen.rows.len() > 1000 && seen.losses().is_empty(), "{}", seen.losses());
    }
}

#[test]
fn a_newer_format_is_refused_and_a_damaged_version_is_not() {
    let (_, folder) = recorded("events", "varied", &[]);
    let file = &trace_files(&folder)[0];
    let mut bytes = fs::read(file).unwrap();
    bytes[8] = 3;
    fs::write(file, &bytes).unwrap();
    let seen = Seen::of(&folder);
    assert!(!seen.rows.is_empty() && seen.losses().contains("the header is damaged"));

    let checksum = nvtxide_format::hash(&bytes[..240], 0);
    bytes[240..248].copy_from_slice(&checksum.to_le_bytes());
    fs::write(file, bytes).unwrap();
    assert!(matches!(
        Trace::open(&folder, &Filter::default()),
        Err(Error::Newer { version: 3, .. })
    ));
}

/// Live blocks have no checksum, so these changes reach the decoder.
#[test]
fn scrambled_records_never_break_the_reader() {
    let mut seed = 1u64;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let folder = scratch();
    let copy = folder.path().join("copy.nvtxide");
    let (_, fresh) = recorded("events", "varied", &[]);
    let samples = trace_files(nvtxide_tests::repo("crates/reader/samples/format-1"));
    let files = samples.into_iter().map(|file| (file, SLOT));
    for (file, second_block) in files.chain([(trace_files(&fresh).remove(0), 6144)]) {
        let original = fs::read(file).unwrap();
        for _ in 0..200 {
            let mut bytes = original.clone();
            for _ in 0..3 {
                bytes[[4096, second_block][random(2)] + random(600)] = random(256) as u8;
            }
            fs::write(&copy, bytes).unwrap();
            assert_eq!(Seen::of(&copy).processes.len(), 1);
        }
    }
}
