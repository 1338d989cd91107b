//! A packed file reads as its folder does, and a bad one is refused.

use super::blocks::{assert_same, check_windows, only, open, read, write_random};
use fastrand::Rng;
use nvtxide_reader::{Error, Event, Filter, Trace, Visitor};
use nvtxide_tests::{repo, scratch};
use nvtxide_writer::{DeferredKind, Label, Name, Payload, ProcessInfo, Writer};
use std::convert::Infallible;
use std::fs::{self, File};
use std::io::Read;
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

/// All that a packed file holds: each zstd frame in it, unpacked.
fn unpacked(path: &Path) -> String {
    let bytes = fs::read(path).unwrap();
    let mut all = Vec::new();
    for start in (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"\x28\xb5\x2f\xfd")) {
        let mut frame = zstd::Decoder::new(&bytes[start..]).unwrap().single_frame();
        frame.read_to_end(&mut all).unwrap();
    }
    String::from_utf8_lossy(&all).into()
}

#[test]
fn a_part_holds_no_name_or_payload_that_it_does_not_show() {
    let folder = scratch();
    let [plain, part] = ["a.nvtxide", "b.nvtxide"].map(|name| folder.path().join(name));
    let mut writer = Writer::create(&plain, &ProcessInfo::default()).unwrap();
    writer.limits.block_bytes = 700;
    let (thread, hidden_domain) =
        (writer.add_thread(1, ""), writer.domain("secret domain").unwrap());
    let label = |domain, name: &'static str| Label::new(domain, Name::Text(name.as_bytes()));
    let text =
        |text: &str| [&[7], &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat();
    writer.at(thread, 0).push(label(0, "run"), None);
    writer.at(thread, 0).push(label(hidden_domain, "secret run"), None);
    for step in 0..20 {
        for domain in [0, hidden_domain] {
            let word = if (step, domain) == (10, 0) { "shown" } else { "secret" };
            let (ns, category) = (100 * step + 10 * i64::from(domain), step as u32 + 1);
            let (first, last) = (text(&format!("{word} first")), text(&format!("{word} last")));
            let (first, last) = (Some(Payload::Tokens(&first)), Some(Payload::Tokens(&last)));
            let named = Label { category, ..label(domain, word) };
            writer.name_category(domain, category, &format!("{word} category"));
            writer.at(thread, ns + 1).push(named, first);
            let id = writer.at(thread, ns + 2).start(named, first);
            writer.at(thread, ns + 3).mark(named, first);
            writer.at(thread, ns + 4).sample(named, first);
            writer.at(thread, ns + 5).amend(Some(named), last).end(domain, id);
            writer.at(thread, ns + 6).amend(Some(named), last).pop(domain);
            writer.at(thread, ns + 7).deferred(DeferredKind::Push, [ns, 0], named, first);
            writer.at(thread, ns + 7).deferred(DeferredKind::Pop, [ns + 5, 0], named, last);
        }
    }
    writer.at(thread, 5000).amend(Some(label(0, "renamed")), None).pop(0);
    writer.finish().unwrap();

    let filter = Filter { domains: vec!["default".into()], ..Filter::default() };
    let source = Trace::open(&plain, &filter).unwrap().window(1000, 1099);
    let packed = pack(&source, &part);
    assert_eq!((described(&packed), described(&packed).len()), (described(&source), 6));
    assert!(packed.thread_states().iter().all(|state| state.ranges.is_empty()));
    assert!(unpacked(&part).contains("shown last") && !unpacked(&part).contains("secret"));
}

#[test]
fn a_part_of_format_1_holds_only_its_own_names() {
    let (folder, sample) = (scratch(), repo("crates/reader/samples/format-1"));
    let part = folder.path().join("part");
    let (rows, all) = (read(&open(&sample)).rows, described(&open(&sample)));
    let mut hidden = 0;
    for row in rows.iter().step_by(rows.len() / 12) {
        let domains = vec![row.domain.clone().unwrap_or("default".into())];
        let source = Trace::open(&sample, &Filter { domains, ..Filter::default() }).unwrap();
        let source = source.window(row.start_ns, row.start_ns + 2000);
        let shown = described(&source);
        assert_eq!(described(&pack(&source, &part)), shown);
        let (bytes, shown) = (unpacked(&part), format!("{shown:?} {:?}", source.processes()));
        for (name, _) in all.iter().filter(|(name, _)| name.len() > 6 && !shown.contains(name)) {
            assert!(!bytes.contains(name), "{name}");
            hidden += 1;
        }
    }
    assert!(hidden > 12);
}

/// Each event's name, and all else that it shows.
fn described(trace: &Trace) -> Vec<(String, String)> {
    struct Texts(Vec<(String, String)>);
    impl Visitor for Texts {
        type Error = Infallible;
        fn event(&mut self, it: &Event<'_>) -> Result<(), Infallible> {
            let times = (it.start_ns, it.end_ns, it.self_ns, it.depth, it.cut);
            let rest = (it.domain_name, it.category_name, it.color, it.payload, it.sample);
            self.0.push((it.name.as_str().into(), format!("{times:?} {rest:?}")));
            Ok(())
        }
    }
    let mut texts = Texts(Vec::new());
    let Ok(_) = trace.read(&mut texts);
    texts.0.sort();
    texts.0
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
        ([&sound[..8], &[9], &sound[9..]].concat(), "header is damaged"),
        ([&sound[..8], &[1], &sound[9..]].concat(), "header is damaged"),
        ([&sound[..8], &[9], &with_index_size(10)[9..]].concat(), "a newer nvtxide"),
    ] {
        fs::write(&packed, bytes).unwrap();
        let error = Trace::open(&packed, &Filter::default()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
