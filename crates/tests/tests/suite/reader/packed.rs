//! A packed file reads as its folder does, and a bad one is refused.

use super::blocks::{assert_same, check_windows, only, open, read, write_random};
use fastrand::Rng;
use nvtxide_reader::{Error, Filter, Trace};
use nvtxide_tests::{repo, scratch};
use nvtxide_writer::{Label, Name, ProcessInfo, Writer};
use std::fs::{self, File};
use std::path::Path;

fn pack(trace: &Trace, path: &Path) -> Trace {
    trace.pack(File::create(path).unwrap(), &|_| ()).unwrap();
    open(path)
}

#[test]
fn it_has_every_event_or_those_of_its_window() {
    let folder = scratch();
    let [plain, whole, part] =
        ["a", "b", "c"].map(|it| folder.path().join(format!("{it}.nvtxide")));
    for seed in 0..16 {
        let expected = write_random(&plain, seed, 500);
        let packed = pack(&open(&plain), &whole);
        assert_same(&read(&packed).rows, &expected, &format!("seed {seed}"));
        check_windows(&packed, &expected, seed);

        let [from, to] = [100, 130].map(|row| expected[row].start_ns);
        let inside = only(&expected, |row| row.touches(from, to) && row.domain.is_some());
        let filter = Filter { domains: vec!["named".into()], ..Filter::default() };
        let source = Trace::open(if seed % 2 == 0 { &plain } else { &whole }, &filter).unwrap();
        let packed = pack(&source.window(from, to), &part);
        let got = read(&packed);
        assert_same(&got.rows, &inside, &format!("seed {seed}, packed window"));
        assert!(got.findings.losses.is_empty(), "seed {seed}: {:?}", got.findings);
        let middle = expected[115].start_ns;
        let at_middle = only(&inside, |row| row.touches(middle, middle));
        assert_same(
            &read(&packed.window(middle, middle)).rows,
            &at_middle,
            &format!("seed {seed}"),
        );
    }
    assert_eq!(open(folder.path()).processes().len(), 1, "packed files are no part of a folder");
}

#[test]
fn format_1_keeps_its_events_processes_and_findings() {
    let (folder, trace) = (scratch(), open(&repo("crates/reader/samples/format-1")));
    let packed = pack(&trace, &folder.path().join("packed"));
    let (before, after) = (read(&trace), read(&packed));
    assert_same(&after.rows, &before.rows, "format 1");
    check_windows(&packed, &before.rows, 0);
    assert_eq!(after.findings.unkept, before.findings.unkept);
    assert_eq!(after.findings.strays.len(), before.findings.strays.len());
    let processes = |trace: &Trace| {
        let all = trace.processes().iter();
        Vec::from_iter(all.map(|it| (it.pid, it.rank, it.start_ns, it.counters.clone())))
    };
    assert_eq!(processes(&packed), processes(&trace));
    assert_eq!(packed.start_unix_ns(), trace.start_unix_ns());
}

#[test]
fn damage_before_or_after_packing_is_named() {
    let folder = scratch();
    let [plain, packed] = ["a.nvtxide", "b.nvtxide"].map(|name| folder.path().join(name));
    write_random(&plain, 1, 500);
    pack(&open(&plain), &packed);
    let (sound, mut random) = (fs::read(&packed).unwrap(), Rng::with_seed(1));
    for _ in 0..60 {
        let mut bytes = sound.clone();
        bytes[random.usize(12..sound.len())] ^= 0x10;
        fs::write(&packed, bytes).unwrap();
        match Trace::open(&packed, &Filter::default()) {
            Ok(trace) => assert!(!read(&trace).findings.losses.is_empty()),
            Err(error) => assert!(matches!(error, Error::Packed { .. }), "{error}"),
        }
    }

    let mut bytes = fs::read(&plain).unwrap();
    bytes[4096 + 5 * 2048 + 100] ^= 1;
    fs::write(&plain, bytes).unwrap();
    let (before, after) = (read(&open(&plain)), read(&pack(&open(&plain), &packed)));
    assert_same(&after.rows, &before.rows, "damaged");
    assert_eq!((before.findings.losses.len(), after.findings.losses.len()), (1, 1));
}

#[test]
fn a_file_that_claims_too_much_or_is_cut_off_is_refused() {
    let folder = scratch();
    let [plain, packed] = ["a.nvtxide", "b.nvtxide"].map(|name| folder.path().join(name));
    let mut writer = Writer::create(&plain, &ProcessInfo::default()).unwrap();
    let thread = writer.add_thread(1, "");
    writer.at(thread, 1).mark(Label::new(0, Name::Text(&vec![b'x'; 8 << 20])), None);
    writer.finish().unwrap();
    assert_eq!(read(&pack(&open(&plain), &packed)).rows.len(), 1, "however well it compresses");

    let sound = fs::read(&packed).unwrap();
    let trailer = sound.len() - 32;
    let with_index_size =
        |size: u64| [&sound[..trailer + 8], &size.to_le_bytes(), &sound[trailer + 16..]].concat();
    let without_padding = [&sound[..4000], &sound[sound.len() - 4000..]].concat();
    for (bytes, cause) in [
        (with_index_size(1 << 40), "claims to hold more"),
        (with_index_size(100 << 20), "claims to hold more"),
        (with_index_size(10), "index is damaged"),
        (without_padding, "claims to hold more"),
        (sound[..sound.len() - 1].to_vec(), "cut off"),
        ([&sound[..8], &[9], &sound[9..]].concat(), "a newer nvtxide"),
    ] {
        fs::write(&packed, bytes).unwrap();
        let error = Trace::open(&packed, &Filter::default()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
