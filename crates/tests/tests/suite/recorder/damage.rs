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
    for (at, lost) in [(5 * SLOT + 999, 9000..12_000), (5 * SLOT, 9000..12_000), (50, 0..1)] {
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
    assert!(seen.count("plain") > 25_000 && seen.losses().contains("cut off"));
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
    for file in trace_files(nvtxide_tests::repo("crates/reader/samples/format-1")) {
        let original = fs::read(file).unwrap();
        for _ in 0..200 {
            let mut bytes = original.clone();
            for _ in 0..3 {
                bytes[[4096, SLOT][random(2)] + random(600)] = random(256) as u8;
            }
            fs::write(&copy, bytes).unwrap();
            assert_eq!(Seen::of(&copy).processes.len(), 1);
        }
    }
}
