//! Random programs read back as they ran: whole, through a filter, and after damage.

use super::*;
use fastrand::Rng;
use nvtxide_format::token::Number;
use nvtxide_format::v1::record::{RangeRef, range_id};
use nvtxide_reader::{Event, Filter, Findings, Kind, LossKind, Trace, Value, Visitor};
use nvtxide_tests::scratch;
use std::convert::Infallible;

/// On both sides of the limits of the short encodings.
const DOMAINS: [u16; 4] = [0, 14, 15, 4095];
const STRINGS: [u32; 4] = [1, 61_438, 61_439, u32::MAX];

#[derive(Clone, Debug, PartialEq)]
struct Row {
    start_ns: u64,
    end_ns: Option<u64>,
    self_ns: u64,
    depth: u32,
    kind: Kind,
    name: String,
    domain: Option<String>,
    category: u32,
    color: Option<u32>,
    payload: Option<Value>,
    tid: u32,
    cut: bool,
}

/// A stream and a sequence number.
type BlockKey = (u32, usize);

#[derive(Default)]
struct Program {
    file: Forged,
    /// By start, with the blocks of their first and last records.
    rows: Vec<(Row, [BlockKey; 2])>,
    /// Positions in `rows` with the time of their children, by stream and domain.
    pushed: BTreeMap<(u32, u16), Vec<(usize, u64)>>,
    started: Vec<(usize, u64)>,
    /// By stream.
    latest_ns: [u64; 4],
    starts: [u64; 4],
}

impl Program {
    fn random(random: &mut Rng) -> Self {
        let mut program = Self::default();
        for id in STRINGS {
            program.file.define(Subject::String, 0, id.into(), format!("string {id}").as_bytes());
        }
        for id in &DOMAINS[1..] {
            program.file.define(Subject::Domain, 0, (*id).into(), id.to_string().as_bytes());
        }
        let mut ns = 0;
        for _ in 0..600 {
            ns += random.u64(1..100_000);
            let stream = random.u32(1..=3);
            if !program.file.streams.contains_key(&stream) || random.u8(..40) == 0 {
                program.begin_block(stream);
            }
            program.call(random, stream, ns);
        }
        program
    }

    fn next_range(&self, stream: u32) -> u64 {
        range_id::first(stream) + self.starts[stream as usize]
    }

    fn begin_block(&mut self, stream: u32) {
        self.file.begin_block(stream, self.latest_ns[stream as usize]);
        self.file.note(stream, Note::NextRange(self.next_range(stream)));
        for (&(_, domain), open) in self.pushed.range((stream, 0)..(stream + 1, 0)) {
            self.file.note(stream, Note::Depth { domain: domain.into(), depth: open.len() as u32 });
        }
    }

    fn call(&mut self, random: &mut Rng, stream: u32, ns: u64) {
        let domain = DOMAINS[random.usize(..4)];
        let delta = (ns - std::mem::replace(&mut self.latest_ns[stream as usize], ns)) as u32;
        let mut event = record::Event { delta, ..record::Event::new(Action::Pop, domain) };
        let (block, next_range) =
            ((stream, self.file.streams[&stream].len() - 1), self.next_range(stream));
        let pushed = self.pushed.entry((stream, domain)).or_default();
        let mut close = |at: usize, children_ns: u64| {
            let (row, blocks) = &mut self.rows[at];
            (row.end_ns, row.self_ns, blocks[1]) =
                (Some(ns), ns - row.start_ns - children_ns, block);
            ns - row.start_ns
        };
        let (kind, depth, end_ns);
        (event.action, kind, depth, end_ns) = match random.u8(..10) {
            0..3 if !pushed.is_empty() => {
                let (at, children_ns) = pushed.pop().unwrap();
                let duration = close(at, children_ns);
                pushed.last_mut().into_iter().for_each(|parent| parent.1 += duration);
                return self.file.event(stream, event);
            }
            3 if !self.started.is_empty() => {
                let (at, id) = self.started.swap_remove(random.usize(..self.started.len()));
                close(at, 0);
                let range = match range_id::stream(id) == stream {
                    true => RangeRef::Recent((next_range - id) as u16),
                    false => RangeRef::Id(id),
                };
                return self
                    .file
                    .event(stream, record::Event { action: Action::End, range, ..event });
            }
            4 => {
                self.started.push((self.rows.len(), next_range));
                self.starts[stream as usize] += 1;
                (Action::Start, Kind::StartEnd, 0, None)
            }
            5 => (Action::Mark, Kind::Mark, pushed.len(), Some(ns)),
            6 => (Action::Counter, Kind::Counter, 0, Some(ns)),
            7 => {
                event.times_ns = [ns as i64, ns as i64 + random.i64(0..1 << 40)];
                (Action::DeferredRange, Kind::StartEnd, 0, Some(event.times_ns[1] as u64))
            }
            _ => {
                pushed.push((self.rows.len(), 0));
                (Action::Push, Kind::PushPop, pushed.len() - 1, None)
            }
        };
        (event.category, event.color) = (random.u32(..3), random.bool().then(|| random.u32(..)));
        let row = Row {
            start_ns: ns,
            end_ns,
            self_ns: end_ns.map_or(0, |end| end - ns),
            depth: depth as u32,
            kind,
            name: self.name(random, stream, &mut event),
            domain: (domain != 0).then(|| domain.to_string()),
            category: event.category,
            color: event.color,
            payload: self.payload(random, stream, &mut event),
            tid: stream,
            cut: false,
        };
        self.rows.push((row, [block; 2]));
        self.file.event(stream, event);
    }

    fn name(&mut self, random: &mut Rng, stream: u32, event: &mut record::Event) -> String {
        let name;
        (event.name, name) = match random.usize(..8) {
            at @ 0..4 => (NameRef::String(STRINGS[at]), format!("string {}", STRINGS[at])),
            4 => (NameRef::None, String::new()),
            _ => {
                let slot = [0, 1, 4095][random.usize(..3)];
                let bytes = Vec::from_iter((0..random.u8(..20)).map(|_| random.u8(..)));
                self.file.blob(stream, Blob::Name, slot, &bytes);
                (NameRef::Slot(slot), String::from_utf8_lossy(&bytes).into())
            }
        };
        name
    }

    fn payload(
        &mut self,
        random: &mut Rng,
        stream: u32,
        event: &mut record::Event,
    ) -> Option<Value> {
        let mut tokens = Vec::new();
        let value = random.bool().then(|| random_value(random, 3, &mut tokens));
        match tokens[..] {
            [] => {}
            [Token::Number(number)] => event.payload = Payload::Number(number),
            _ => {
                event.payload = Payload::Attached;
                self.file.payload(stream, tokens);
            }
        }
        value
    }
}

fn random_value(random: &mut Rng, nesting: u8, tokens: &mut Vec<Token<'_>>) -> Value {
    let (bits, choice) = (random.u64(..), random.u8(..if nesting == 0 { 7 } else { 10 }));
    let (last, value) = match choice {
        0 => (Token::Null, Value::Null),
        1 => (Token::Number(Number::unsigned(bits)), Value::U64(bits)),
        2 => (Token::Number(Number::signed(bits as i64)), Value::I64(bits as i64)),
        3 => (Token::Number(Number::float(bits as f32)), Value::F32(bits as f32)),
        4 => (Token::Text(b"a\xff"), Value::Text("a\u{fffd}".into())),
        5 => (Token::Bytes(&[1, 254]), Value::Text("01fe".into())),
        6 => (Token::String(1), Value::Text("string 1".into())),
        7 => {
            tokens.push(Token::List);
            let items = (0..bits % 4).map(|_| random_value(random, nesting - 1, tokens));
            (Token::End, Value::List(items.collect()))
        }
        _ => {
            tokens.push(Token::Fields);
            let fields = STRINGS[..bits as usize % 4].iter().map(|&id| {
                tokens.push(Token::Key(id));
                (format!("string {id}").into(), random_value(random, nesting - 1, tokens))
            });
            (Token::End, Value::Fields(fields.collect()))
        }
    };
    tokens.push(last);
    value
}

#[derive(Default)]
struct Rows {
    all: Vec<Row>,
    is_always_full: bool,
}

impl Visitor for Rows {
    type Error = Infallible;

    fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
        let &Event { start_ns, end_ns, self_ns, depth, kind, category, color, cut, .. } = event;
        let (name, domain) = (event.name.as_str().into(), event.domain_name.map(Into::into));
        let (payload, tid) = (event.payload.cloned(), event.thread.tid);
        self.all.push(Row {
            start_ns,
            end_ns,
            self_ns,
            depth,
            kind,
            name,
            domain,
            category,
            color,
            payload,
            tid,
            cut,
        });
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.is_always_full
    }
}

/// By start. Reads a record at a time too, which must give the same.
fn read(path: &Path, filter: &Filter) -> (Vec<Row>, Findings) {
    let trace = Trace::open(path, filter).unwrap();
    let mut slowly = Rows { is_always_full: true, ..Rows::default() };
    let Ok(slow_findings) = trace.read(&mut slowly);
    let Ok((parts, findings)) = trace.read_parallel(Rows::default);
    let mut rows = Vec::from_iter(parts.into_iter().flat_map(|part| part.all));
    assert_eq!((&rows, &findings.losses), (&slowly.all, &slow_findings.losses));
    rows.sort_by_key(|row| row.start_ns);
    (rows, findings)
}

#[test]
fn every_event_comes_back_and_a_filter_only_leaves_some_out() {
    let folder = scratch();
    let path = folder.path().join("random.nvtxide");
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let program = Program::random(random);
        program.file.write(&path);
        let mut expected = Vec::from_iter(program.rows.into_iter().map(|(row, _)| row));
        let (rows, findings) = read(&path, &Filter::default());
        assert_eq!(rows, expected, "seed {seed}");
        assert!(findings.losses.is_empty() && findings.strays.is_empty(), "{findings:?}");

        let from = expected[random.usize(..expected.len())].start_ns;
        let to = from + random.u64(..1 << 22);
        let domains = vec!["default".into(), "15".into()];
        let filter = Filter { from_ns: Some(from), to_ns: Some(to), domains, ..Filter::default() };
        expected.retain(|row| row.start_ns <= to && row.end_ns.is_none_or(|end| end >= from));
        expected.retain(|row| matches!(row.domain.as_deref(), None | Some("15")));
        assert_eq!(read(&path, &filter).0, expected, "seed {seed}");
    }
}

#[test]
fn damage_is_named_spares_other_blocks_and_invents_nothing() {
    let folder = scratch();
    let path = folder.path().join("random.nvtxide");
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let program = Program::random(random);
        let slots = program.file.write(&path);
        let slot = random.usize(1..slots.len());
        let (stream, sequence) = slots[slot];
        let blocks = &program.file.streams[&stream];
        let (start, length) = (slot * SLOT_SIZE, size_of::<BlockHeader>() + blocks[sequence].len());
        let file = File::options().read(true).write(true).open(&path).unwrap();
        let hit = match seed % 3 {
            0 => {
                file.set_len((start + random.usize(..length)) as u64).unwrap();
                &slots[slot..]
            }
            1 if sequence + 1 < blocks.len() => {
                let (at, mut byte) = ((start + random.usize(..length)) as u64, [0]);
                file.read_exact_at(&mut byte, at).unwrap();
                file.write_all_at(&[!byte[0]], at).unwrap();
                &slots[slot..=slot]
            }
            _ => {
                file.write_all_at(&vec![0; length], start as u64).unwrap();
                &slots[slot..=slot]
            }
        };

        let (mut rows, findings) = read(&path, &Filter::default());
        assert!(findings.losses.iter().any(|loss| loss.kind == LossKind::Damaged), "seed {seed}");
        assert!(findings.strays.is_empty(), "seed {seed}: {findings:?}");
        // Whose block held a start's end cannot be known.
        rows.retain(|row| !row.cut && (row.end_ns.is_some() || row.kind == Kind::PushPop));
        let mut rows = rows.iter().peekable();
        for (row, [first, last]) in &program.rows {
            let is_intact = first == last && !hit.contains(first) && row.end_ns.is_some();
            assert!(rows.next_if_eq(&row).is_some() || !is_intact, "seed {seed} lost {row:?}");
        }
        assert_eq!(rows.next(), None, "seed {seed}");
    }
}
