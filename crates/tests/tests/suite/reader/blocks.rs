//! Random programs in format 2 read back as they ran: whole, in segments, through windows, while
//! they grow, and after damage.

use fastrand::Rng;
use nvtxide_format::block::BlockHeader;
use nvtxide_format::file::{ALIGNMENT, FileHeader, HEADER_SIZE};
use nvtxide_format::token::Number;
use nvtxide_reader::{
    Event, Filter, Findings, Kind, LossKind, Name, Segment, ThreadId, Trace, Value, Visitor,
};
use nvtxide_stats::{Query, Row as Figures, Stats};
use nvtxide_tests::scratch;
use nvtxide_writer::{DeferredKind, Label, Limits, Payload, ProcessInfo, ThreadKey, Writer};
use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::fs;
use std::path::Path;

const CALLS: usize = 700;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub start_ns: u64,
    depth: u32,
    pub end_ns: Option<u64>,
    self_ns: u64,
    kind: Kind,
    name: String,
    pub domain: Option<String>,
    payload: Option<u64>,
    tid: u32,
    cut: bool,
}

impl Row {
    pub fn touches(&self, from_ns: u64, to_ns: u64) -> bool {
        self.start_ns <= to_ns && self.end_ns.is_none_or(|end| end >= from_ns)
    }
}

struct Open {
    row: Row,
    children_ns: u64,
    epoch: u32,
}

struct Thread {
    key: ThreadKey,
    tid: u32,
    stacks: [Vec<Open>; 2],
}

/// Writes random calls, and works out what a reader must make of them.
struct Program {
    writer: Writer,
    random: Rng,
    threads: Vec<Thread>,
    /// With their ids and threads.
    started: Vec<(Open, u64, usize)>,
    rows: Vec<Row>,
    ns: u64,
    epoch: u32,
    /// Its bits allow the rarer calls, which make a reader fall back on slower ways.
    features: u64,
}

/// Returns the rows, sorted. With fewer `calls`, the file is an earlier state of the same program.
pub fn write_random(path: &Path, seed: u64, calls: usize) -> Vec<Row> {
    let mut random = Rng::with_seed(seed);
    let mut writer = Writer::create(path, &ProcessInfo::default()).unwrap();
    let restated = if random.bool() { 4 } else { 1000 };
    writer.limits = Limits { block_bytes: random.usize(20..400), restated };
    assert_eq!(writer.domain("named"), Some(1));
    let thread = |tid| Thread { key: writer.add_thread(tid, ""), tid, stacks: Default::default() };
    let threads = (1..=random.u32(1..=3)).map(thread).collect();
    let (features, started, rows) = (random.u64(..), Vec::new(), Vec::new());
    let mut program = Program { writer, random, threads, started, rows, ns: 0, epoch: 0, features };
    (0..calls).for_each(|_| program.call());
    program.finish()
}

impl Program {
    fn call(&mut self) {
        let scale = self.random.u32(1..26);
        self.ns += self.random.u64(1..=1 << scale);
        let (index, domain) = (self.random.usize(..self.threads.len()), self.random.u16(..2));
        let allows = |feature: u32| self.features >> feature & 1 == 1;
        let (crosses, defers, pauses, replaces) = (allows(0), allows(1), allows(2), allows(3));
        let (name, number) = (format!("name {}", self.random.u8(..9)), self.random.u64(..4));
        let label = Label::new(domain, nvtxide_writer::Name::Text(name.as_bytes()));
        let payload = (number == 0).then_some(Payload::Number(Number::unsigned(self.ns)));
        let (ns, epoch, thread) = (self.ns, self.epoch, &mut self.threads[index]);
        let stack = &mut thread.stacks[usize::from(domain)];
        let row = Row {
            start_ns: ns,
            depth: stack.len() as u32,
            end_ns: None,
            self_ns: 0,
            kind: Kind::PushPop,
            name: name.clone(),
            domain: (domain == 1).then(|| "named".into()),
            payload: payload.map(|_| ns),
            tid: thread.tid,
            cut: false,
        };
        let endable = self.started.iter().rposition(|start| crosses || start.2 == index);
        let writer = &mut self.writer;
        match (self.random.u8(..100), endable) {
            (0..36, _) if !stack.is_empty() => {
                writer.at(thread.key, ns as i64).pop(domain);
                let closed = stack.pop().unwrap().closed(ns, epoch);
                if let Some(parent) = stack.last_mut() {
                    parent.children_ns += ns - closed.start_ns;
                }
                self.rows.push(closed);
            }
            (36..45, Some(position)) => {
                let (open, id, _) = self.started.remove(position);
                writer.at(thread.key, ns as i64).end(domain, id);
                self.rows.push(open.closed(ns, epoch));
            }
            (45..53, _) => {
                let id = writer.at(thread.key, ns as i64).start(label, payload);
                let row = Row { kind: Kind::StartEnd, depth: 0, ..row };
                self.started.push((Open { row, children_ns: 0, epoch }, id, index));
            }
            (53..60, _) => {
                writer.at(thread.key, ns as i64).mark(label, payload);
                self.rows.push(Row { kind: Kind::Mark, end_ns: Some(ns), ..row });
            }
            (60..63, _) => {
                writer.at(thread.key, ns as i64).sample(label, payload);
                self.rows.push(Row { kind: Kind::Counter, depth: 0, end_ns: Some(ns), ..row });
            }
            (63, _) if defers => {
                let (start_ns, self_ns) = (self.random.u64(..1 << 31), self.random.u64(..1 << 26));
                let times = [start_ns as i64, (start_ns + self_ns) as i64];
                writer.at(thread.key, ns as i64).deferred(
                    DeferredKind::Range,
                    times,
                    label,
                    payload,
                );
                let (kind, end_ns) = (Kind::StartEnd, Some(start_ns + self_ns));
                self.rows.push(Row { kind, depth: 0, start_ns, end_ns, self_ns, ..row });
            }
            (64, _) if pauses => self.pause(index, domain, row),
            (65, _) if replaces => {
                thread.tid += 10;
                writer.replace_thread(thread.key, ns as i64, thread.tid, "");
                let open = thread.stacks.iter_mut().flat_map(std::mem::take);
                self.rows.extend(open.filter_map(|open| open.never_closed(epoch)));
            }
            _ => {
                writer.at(thread.key, ns as i64).push(label, payload);
                stack.push(Open { row, children_ns: 0, epoch });
            }
        }
    }

    /// One thread pushes twice meanwhile.
    fn pause(&mut self, pusher: usize, domain: u16, row: Row) {
        self.epoch += 1;
        for (index, thread) in self.threads.iter_mut().enumerate() {
            let unseen = if index == pusher { 2 } else { 0 };
            self.writer.at(thread.key, self.ns as i64).resume(domain, unseen);
            for depth in (row.depth..).take(unseen) {
                let row = Row { name: Name::UNKNOWN.into(), payload: None, depth, ..row.clone() };
                thread.stacks[usize::from(domain)].push(Open { row, children_ns: 0, epoch: 0 });
            }
        }
    }

    fn finish(self) -> Vec<Row> {
        let Self { writer, threads, started, mut rows, epoch, .. } = self;
        writer.finish().unwrap();
        let pushed = threads.into_iter().flat_map(|thread| thread.stacks).flatten();
        let open = pushed.chain(started.into_iter().map(|(open, ..)| open));
        rows.extend(open.filter_map(|open| open.never_closed(epoch)));
        rows.sort();
        rows
    }
}

impl Open {
    fn closed(self, ns: u64, epoch: u32) -> Row {
        let self_ns = ns - self.row.start_ns - self.children_ns;
        Row { end_ns: Some(ns), self_ns, cut: epoch != self.epoch, ..self.row }
    }

    fn never_closed(self, epoch: u32) -> Option<Row> {
        (self.row.name != Name::UNKNOWN).then_some(Row { cut: epoch != self.epoch, ..self.row })
    }
}

/// Checks that `begin`, `resume` and `event` nest.
#[derive(Default)]
struct Rows<const SPLITS: bool> {
    rows: Vec<(Row, u64, Option<u64>)>,
    threads: BTreeMap<u32, ThreadId>,
    open: HashMap<(ThreadId, u32), Vec<u64>>,
    begun: usize,
    continuing_segments: usize,
    is_always_full: bool,
}

impl<const SPLITS: bool> Visitor for Rows<SPLITS> {
    type Error = Infallible;
    const SPLITS: bool = SPLITS;

    fn begin_segment(&mut self, segment: Segment) -> Result<(), Infallible> {
        self.continuing_segments += usize::from(segment.continues);
        self.open.clear();
        Ok(())
    }

    fn begin(&mut self, range: &Event<'_>) -> Result<(), Infallible> {
        self.begun += 1;
        self.resume(range)
    }

    fn resume(&mut self, range: &Event<'_>) -> Result<(), Infallible> {
        self.open.entry((range.thread.id, range.domain.0)).or_default().push(range.start_ns);
        Ok(())
    }

    fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
        let &Event { start_ns, end_ns, self_ns, depth, kind, cut, thread, .. } = event;
        if kind == Kind::PushPop {
            let open = self.open.get_mut(&(thread.id, event.domain.0));
            assert_eq!(open.and_then(Vec::pop), Some(start_ns));
        }
        let (name, domain) = (event.name.as_str().into(), event.domain_name.map(Into::into));
        let payload = event.payload.and_then(Value::as_f64).map(|number| number as u64);
        let tid = thread.tid;
        let row = Row { start_ns, depth, end_ns, self_ns, kind, name, domain, payload, tid, cut };
        self.rows.push((row, event.id, event.parent_id));
        self.threads.insert(tid, thread.id);
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.is_always_full
    }
}

pub struct Read {
    pub rows: Vec<Row>,
    /// Each row's own and its parent's.
    ids: Vec<(u64, Option<u64>)>,
    pub findings: Findings,
    threads: BTreeMap<u32, ThreadId>,
    continuing_segments: usize,
}

/// Reads in segments on all cores, and a record at a time, which must give the same.
#[track_caller]
pub fn read(trace: &Trace) -> Read {
    let mut slowly = Rows::<false> { is_always_full: true, ..Rows::default() };
    let Ok(slow_findings) = trace.read(&mut slowly);
    let Ok((visitors, findings)) = trace.read_parallel(Rows::<true>::default);
    assert_eq!(findings.losses, slow_findings.losses);
    let begun: usize = visitors.iter().map(|visitor| visitor.begun).sum();
    let continuing_segments = visitors.iter().map(|visitor| visitor.continuing_segments).sum();
    let mut all = Vec::from_iter(visitors.into_iter().flat_map(|visitor| visitor.rows));
    all.sort();
    slowly.rows.sort();
    let (rows, ids): (Vec<_>, _) = all.into_iter().map(|it| (it.0, (it.1, it.2))).unzip();
    assert_same(&rows, &Vec::from_iter(slowly.rows.into_iter().map(|it| it.0)), "in segments");
    assert_eq!(begun, rows.iter().filter(|row| row.kind == Kind::PushPop).count());
    Read { rows, ids, findings, threads: slowly.threads, continuing_segments }
}

#[track_caller]
pub fn assert_same(got: &[Row], expected: &[Row], context: &str) {
    let differing = (0..got.len().max(expected.len())).find(|&at| got.get(at) != expected.get(at));
    if let Some(at) = differing {
        panic!("{context}:\n     got {:?}\nexpected {:?}", got.get(at), expected.get(at));
    }
}

pub fn open(path: &Path) -> Trace {
    Trace::open(path, &Filter::default()).unwrap()
}

pub fn only(rows: &[Row], is_kept: impl Fn(&Row) -> bool) -> Vec<Row> {
    rows.iter().filter(|row| is_kept(row)).cloned().collect()
}

/// Compares random windows, which may be an instant or most of the trace.
pub fn check_windows(trace: &Trace, expected: &[Row], seed: u64) {
    let mut random = Rng::with_seed(seed);
    for _ in 0..4 {
        let from = expected[random.usize(..expected.len())].start_ns + random.u64(..2);
        let to = from + (1 << random.u32(..32)) - 1;
        let inside = only(expected, |row| row.touches(from, to));
        assert_same(&read(&trace.window(from, to)).rows, &inside, &format!("seed {seed}, window"));
    }
}

#[test]
fn every_event_comes_back_and_a_view_only_leaves_some_out() {
    let folder = scratch();
    let path = folder.path().join("random.nvtxide");
    let mut continuing_segments = 0;
    for seed in 0..100 {
        let expected = write_random(&path, seed, CALLS);
        let trace = open(&path);
        let whole = read(&trace);
        assert_same(&whole.rows, &expected, &format!("seed {seed}"));
        assert!(whole.findings.losses.is_empty() && whole.findings.strays.is_empty());
        continuing_segments += whole.continuing_segments;
        check_windows(&trace, &expected, seed);

        let (&tid, &thread) = whole.threads.last_key_value().unwrap();
        check_windows(&trace.of_thread(thread), &only(&expected, |row| row.tid == tid), seed);
        let filter = Filter { domains: vec!["named".into()], ..Filter::default() };
        let named = only(&expected, |row| row.domain.is_some());
        check_windows(&Trace::open(&path, &filter).unwrap(), &named, seed);
    }
    assert!(continuing_segments > 1000, "threads are cut into segments");
}

/// Plain statistics take most ranges in batches, and those with a depth take them one by one.
#[test]
fn batches_give_the_same_statistics() {
    let folder = scratch();
    let path = folder.path().join("random.nvtxide");
    for seed in 0..40 {
        let rows = write_random(&path, seed, CALLS);
        let window = open(&path).window(rows[100].start_ns, rows[300].start_ns);
        for trace in [open(&path), window] {
            let figures = |depth| {
                let grouping = if seed % 2 == 0 { "none" } else { "\\d" }.parse().unwrap();
                let query = Query { depth, grouping, ..Query::default() };
                let rows = Stats::of(&trace, &query, &|_| ()).rows.into_iter();
                Vec::from_iter(rows.map(
                    |Figures { name, durations, total_ns, self_ns, .. }| {
                        (name, durations.count(), durations.median(), total_ns, self_ns)
                    },
                ))
            };
            assert_eq!(figures(None), figures(Some(u32::MAX)), "seed {seed}");
        }
    }
}

#[test]
fn ids_are_unique_and_lead_to_the_range_around() {
    let folder = scratch();
    let path = folder.path().join("random.nvtxide");
    for seed in 0..30 {
        write_random(&path, seed, CALLS);
        let Read { rows, ids, .. } = read(&open(&path));
        let by_id = HashMap::<_, _>::from_iter(ids.iter().map(|(id, _)| *id).zip(&rows));
        assert_eq!(by_id.len(), rows.len(), "seed {seed}");
        for (row, (_, parent_id)) in rows.iter().zip(ids) {
            let is_around = |other: &&Row| {
                (other.kind, other.tid, other.depth + 1) == (Kind::PushPop, row.tid, row.depth)
                    && other.domain == row.domain
                    && other.touches(row.start_ns, row.start_ns)
                    && other.name != Name::UNKNOWN
            };
            assert_eq!(parent_id.map(|id| by_id[&id]), rows.iter().find(is_around), "seed {seed}");
        }
    }
}

#[test]
fn following_gives_each_event_once_and_the_open_ranges_each_time() {
    let folder = scratch();
    let path = folder.path().join("random.nvtxide");
    for seed in 0..40 {
        let mut before = write_random(&path, seed, 100);
        let mut earlier = open(&path);
        for calls in [101, 101, 400, CALLS] {
            let all = write_random(&path, seed, calls);
            let later = earlier.refresh().unwrap();
            let new = read(&later.since(&earlier)).rows;
            let is_closed = |row: &Row| row.end_ns.is_some();
            let expected = only(&all, |row| is_closed(row) && !before.contains(row));
            assert_same(&only(&new, is_closed), &expected, &format!("seed {seed}"));

            for state in later.thread_states() {
                let is_open = |row: &Row| {
                    !is_closed(row) && (row.tid, row.kind) == (state.thread.tid, Kind::PushPop)
                };
                assert_same(&only(&new, is_open), &only(&all, is_open), &format!("seed {seed}"));
                let open = only(&all, is_open);
                let got = state.ranges.iter().filter(|it| it.kind == Kind::PushPop);
                let got = got.map(|range| (&*range.name, range.start_ns));
                assert!(got.eq(open.iter().map(|row| (&*row.name, row.start_ns))), "seed {seed}");
            }
            (before, earlier) = (all, later);
        }
    }
}

pub fn blocks_in(bytes: &[u8]) -> Vec<(usize, BlockHeader)> {
    let header_at =
        |at: usize| (at, bytemuck::pod_read_unaligned(&bytes[at..][..BlockHeader::SIZE]));
    let offsets = (HEADER_SIZE..bytes.len()).step_by(ALIGNMENT);
    offsets.filter(|&at| bytes[at..].starts_with(&BlockHeader::MAGIC)).map(header_at).collect()
}

#[test]
fn damage_is_named_spares_other_blocks_and_invents_nothing() {
    let folder = scratch();
    let path = folder.path().join("random.nvtxide");
    for seed in 0..200 {
        let expected = write_random(&path, seed, CALLS);
        let (mut bytes, mut random) = (fs::read(&path).unwrap(), Rng::with_seed(!seed));
        let mut blocks = blocks_in(&bytes);
        blocks.retain(|(_, block)| block.stream != 0);
        let (start, block) = blocks[random.usize(..blocks.len())];
        let length = BlockHeader::SIZE + block.used as usize;
        match seed % 3 {
            0 if block.is_buffer() => bytes[start + block.size as usize - 4] ^= 1,
            0 | 1 if !block.is_buffer() => bytes[start + random.usize(..length)] ^= 0x55,
            _ => bytes[start..][..length].fill(0),
        }
        fs::write(&path, bytes).unwrap();

        let Read { rows, findings, .. } = read(&open(&path));
        assert!(findings.losses.iter().any(|loss| loss.kind == LossKind::Damaged), "seed {seed}");
        assert!(findings.strays.is_empty(), "seed {seed}: {findings:?}");
        for row in rows.iter().filter(|row| !row.cut && row.end_ns.is_some()) {
            assert!(expected.contains(row), "seed {seed} invented {row:?}");
        }
        let last_ns = if block.is_buffer() { u64::MAX } else { block.last_ns as u64 };
        for row in expected.iter().filter(|row| row.kind == Kind::Mark) {
            let is_spared = !row.touches(block.first_ns as u64, last_ns);
            assert!(rows.contains(row) || !is_spared, "seed {seed} lost {row:?}");
        }
    }
}

/// One thread's steps, of a microsecond each, inside one range.
fn write_steps(path: &Path, process: &ProcessInfo<'_>, steps: i64) -> Writer {
    let mut writer = Writer::create(path, process).unwrap();
    writer.limits.block_bytes = 100;
    let thread = writer.add_thread(1, "main");
    let label = |name| Label::new(0, nvtxide_writer::Name::Text(name));
    let start_ns = process.start_ns;
    writer.at(thread, start_ns).push(label(b"run"), None);
    for step in 0..steps {
        writer.at(thread, start_ns + step * 1000 + 100).push(label(b"step"), None);
        writer.at(thread, start_ns + step * 1000 + 900).pop(0);
    }
    writer.at(thread, start_ns + steps * 1000).pop(0);
    writer
}

#[test]
fn a_window_reads_no_block_between_itself_and_the_end_of_its_ranges() {
    let folder = scratch();
    let path = folder.path().join("steps.nvtxide");
    write_steps(&path, &ProcessInfo::default(), 5000).finish().unwrap();
    // The records of the blocks around the window are spoilt, which only reading them would show.
    let mut bytes = fs::read(&path).unwrap();
    for (start, block) in blocks_in(&bytes) {
        if !block.is_buffer() && (block.last_ns < 2_000_000 || block.first_ns > 2_050_000) {
            bytes[start + BlockHeader::SIZE + block.used as usize - 1] ^= 1;
        }
    }
    fs::write(&path, bytes).unwrap();
    let window = open(&path).window(2_000_000, 2_003_000);
    let Read { rows, findings, .. } = read(&window);
    assert!(findings.losses.is_empty() && window.size() < 600, "{findings:?}");
    assert_eq!((rows.len(), rows[0].end_ns, rows[0].self_ns), (4, Some(5_000_000), 1_000_000));
    assert_eq!(window.end_ns(), 5_000_000);
}

#[test]
fn processes_of_one_clock_keep_their_order_when_the_wall_clock_steps_back() {
    let folder = scratch();
    let starts = [(1, 7, 1000, 9_000_000), (2, 7, 3000, 5_000_000), (3, 8, 0, 9_000_500)];
    for (pid, clock_id, start_ns, start_unix_ns) in starts {
        let process = ProcessInfo { pid, start_ns, start_unix_ns, ..ProcessInfo::default() };
        let mut writer = write_steps(&folder.path().join(format!("{pid}.nvtxide")), &process, 1);
        writer.header = FileHeader { clock_id, ..writer.header };
        writer.finish().unwrap();
    }
    let trace = open(folder.path());
    let starts = Vec::from_iter(trace.processes().iter().map(|it| (it.pid, it.start_ns)));
    assert_eq!(starts, [(1, 0), (3, 500), (2, 2000)]);
}
