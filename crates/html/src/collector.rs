//! Collects events into a timeline. They wait in a buffer, and are merged a chunk at a time.

use crate::sample::{self, Sample};
use crate::search::Search;
use crate::span::{MOST_ROWS, Span, flags};
use crate::styles::{Entry, Styles};
use crate::text;
use crate::timeline::{
    self, Chunk, CounterKey, MARKS, NESTED, OVERLAPPING, RowKey, ThreadEvents, Timeline,
    merge_lanes,
};
use nvtxide_reader::{DomainId, Event, Kind, Thread, ThreadId, Value, Visitor};
use nvtxide_stats::Groups;
use std::collections::{BTreeMap, HashMap};

const MOST_TRACKS: usize = 100_000;
/// Of one track. Far more than it has rows, and the rest are merged into the last.
const MOST_OPEN: usize = 2000;
const MOST_COLORS: usize = 20_000;
const MOST_ROWS_OF_MATCHES: usize = 20_000;
/// The buffers of all threads hold this many chunks' events.
const BUFFERED_CHUNKS: usize = 16;
/// The integers that JavaScript can subtract exactly.
const EXACT_INTEGERS: std::ops::Range<i64> = -(1 << 50)..1 << 50;

#[derive(Clone, Copy)]
pub enum Detail {
    /// Runs are shorter than this many nanoseconds.
    Grain(u64),
    /// Each chunk is merged into at most this many spans, however much time it covers.
    SpansPerChunk(usize),
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub detail: Detail,
    pub chunk_events: usize,
    /// The first this many events keep any payload, and later ones only an integer. An overview
    /// also leaves them unmerged.
    pub whole_events: u64,
    pub groups: Option<&'a Groups>,
    pub search: Option<&'a Search>,
    pub kept_ns: Option<&'a HashMap<ThreadId, Vec<u64>>>,
    /// Asked now and then.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            detail: Detail::Grain(0),
            chunk_events: 8192,
            whole_events: u64::MAX,
            groups: None,
            search: None,
            kept_ns: None,
            is_cancelled: &|| false,
        }
    }
}

#[derive(Debug)]
pub struct Cancelled;

struct TrackBuffer {
    domain: DomainId,
    /// Whether the search finds all of it.
    is_found: bool,
    lanes: Vec<Vec<Span<u32>>>,
}

struct ThreadBuffer {
    thread: Thread,
    rank: Option<u32>,
    tracks: Vec<TrackBuffer>,
    counters: BTreeMap<CounterKey, Vec<Sample>>,
    chunk: Chunk,
    /// The most events that it has held, which its lists still have room for.
    room: u64,
}

const EMPTY_CHUNK: Chunk =
    Chunk { first_ns: u64::MAX, last_ns: 0, grain_ns: 0, events: 0, matches: 0 };

pub struct Collector<'a> {
    pub options: Options<'a>,
    pub timeline: Timeline,
    /// Roughly what has been added to the timeline's memory.
    pub bytes: usize,
    buffers: Vec<ThreadBuffer>,
    positions: HashMap<ThreadId, usize>,
    /// The positions of the last event's thread and track.
    latest: (usize, usize),
    styles: Styles<'a>,
    room: usize,
    events: u64,
    tracks: usize,
    payload: String,
}

impl<'a> Collector<'a> {
    pub fn new(options: Options<'a>) -> Self {
        Self {
            options,
            timeline: Timeline::default(),
            bytes: 0,
            buffers: Vec::new(),
            positions: HashMap::new(),
            latest: (0, 0),
            styles: Styles::new(options.groups, options.search),
            room: 0,
            events: 0,
            tracks: 0,
            payload: String::new(),
        }
    }

    pub fn finish(mut self) -> Timeline {
        self.flush_all();
        self.timeline.sort();
        self.timeline
    }

    /// The position of the event's thread, which is also left in `latest`.
    #[inline]
    fn find_thread(&mut self, event: &Event<'_>) -> usize {
        let id = event.thread.id;
        if self.buffers.get(self.latest.0).is_none_or(|buffer| buffer.thread.id != id) {
            self.latest.0 = *self.positions.entry(id).or_insert_with(|| {
                self.buffers.push(ThreadBuffer {
                    thread: event.thread.clone(),
                    rank: event.process.rank,
                    tracks: Vec::new(),
                    counters: BTreeMap::new(),
                    chunk: EMPTY_CHUNK,
                    room: 0,
                });
                self.buffers.len() - 1
            });
        }
        self.latest.0
    }

    #[inline]
    fn find_track(&mut self, thread: usize, event: &Event<'_>) -> Option<usize> {
        let tracks = &self.buffers[thread].tracks;
        if tracks.get(self.latest.1).is_none_or(|track| track.domain != event.domain) {
            self.latest.1 = match tracks.binary_search_by_key(&event.domain, |it| it.domain) {
                Ok(at) => at,
                Err(at) => self.add_track(thread, at, event)?,
            };
        }
        Some(self.latest.1)
    }

    #[cold]
    fn add_track(&mut self, thread: usize, at: usize, event: &Event<'_>) -> Option<usize> {
        let known = self.timeline.threads.get(&event.thread.id);
        if !known.is_some_and(|it| it.tracks.contains_key(&event.domain)) && !self.take_a_track() {
            return None;
        }
        let is_found = self.options.search.is_some_and(|search| search.finds_track(event));
        let track = TrackBuffer { domain: event.domain, is_found, lanes: Vec::new() };
        self.buffers[thread].tracks.insert(at, track);
        Some(at)
    }

    fn take_a_track(&mut self) -> bool {
        self.tracks += 1;
        self.timeline.counts.lacks_tracks |= self.tracks > MOST_TRACKS;
        !self.timeline.counts.lacks_tracks
    }

    #[inline]
    fn span_of(&mut self, event: &Event<'_>) -> Span<u32> {
        let mut span = Span {
            start_ns: event.start_ns,
            end_ns: event.end_ns.unwrap_or(event.start_ns),
            self_or_total_ns: event.self_ns,
            payload_or_longest: 0,
            count: 1,
            matches: 0,
            style: 0,
            flags: if event.cut { flags::CUT } else { 0 },
        };
        let (mut is_found, mut payload) = (false, None);
        if let Some(value) = event.payload {
            let is_kept = self.events < self.options.whole_events || event.end_ns.is_none();
            let search = self.options.search;
            if let Some(integer) = integer_of(value) {
                span.payload_or_longest = integer;
                span.flags |= flags::INTEGER_PAYLOAD;
                is_found = search.is_some_and(|search| search.finds_integer(integer));
            } else if is_kept {
                text::write_payload(&mut self.payload, value);
                payload = Some(&*self.payload);
            } else if let Some(search) = search {
                text::write_payload(&mut self.payload, value);
                is_found = search.is_in(&self.payload);
            }
        }
        span.style = self.styles.position(event, payload);
        span.matches = u32::from(is_found || self.styles.entries[span.style as usize].is_found);
        span
    }

    #[inline]
    fn add_span(&mut self, thread: usize, event: &Event<'_>) {
        let counts = &mut self.timeline.counts;
        let lane = match event.kind {
            Kind::PushPop => NESTED + event.depth as usize,
            Kind::StartEnd => OVERLAPPING,
            Kind::Mark | Kind::Counter => MARKS,
        };
        if lane >= NESTED + MOST_ROWS {
            match event.end_ns {
                Some(_) => counts.too_deep += 1,
                None => counts.too_deep_and_open += 1,
            }
            return;
        }
        if lane == MARKS {
            counts.marks += 1;
        } else if event.end_ns.is_some() {
            counts.ranges += 1;
            counts.cut += u64::from(event.cut);
        }
        let Some(track) = self.find_track(thread, event) else { return };
        let mut span = self.span_of(event);
        let buffer = &mut self.buffers[thread];
        let track = &mut buffer.tracks[track];
        span.matches |= u32::from(track.is_found);
        if event.end_ns.is_none() {
            return self.add_open(event, lane, span);
        }
        if track.lanes.len() <= lane {
            track.lanes.resize_with(lane + 1, Vec::new);
        }
        track.lanes[lane].push(span);
        buffer.chunk.matches += u64::from(span.matches);
        self.count(thread, span.end_ns);
    }

    #[cold]
    fn add_open(&mut self, event: &Event<'_>, lane: usize, mut span: Span<u32>) {
        span.flags |= flags::OPEN;
        let span = span.with_style(&self.styles.entries[span.style as usize].style);
        let events = events_of(&mut self.timeline, event.thread);
        let open = &mut events.tracks.entry(event.domain).or_default().open;
        match open.get_mut(MOST_OPEN..).and_then(|rest| rest.iter_mut().find(|it| it.0 == lane)) {
            Some((_, last)) => {
                let mut run = last.borrowed();
                run.start_ns = run.start_ns.min(span.start_ns);
                run.absorb(span);
                *last = run.owned();
            }
            None => {
                open.push((lane, span.owned()));
                self.bytes += size_of::<Span>() + span.style.bytes();
            }
        }
    }

    /// A counter that is a group of fields or an array has a graph for each number in it.
    fn add_samples(&mut self, thread: usize, event: &Event<'_>) {
        let mut key = (event.domain, String::new(), None);
        event.each_level(|level| {
            if level.value.is_finite() {
                level.write_title(text::kept(event.name.as_str()), &mut key.1);
                key.1.truncate(text::kept(&key.1).len());
                key.2 = level.unit.map(text::shortened);
                self.add_sample(thread, &key, event.start_ns, level.value);
            }
        });
    }

    fn add_sample(&mut self, thread: usize, key: &CounterKey, ns: u64, number: f64) {
        if !self.buffers[thread].counters.contains_key(key) {
            let known = self.timeline.threads.get(&self.buffers[thread].thread.id);
            if !known.is_some_and(|it| it.counters.contains_key(key)) && !self.take_a_track() {
                return;
            }
            self.buffers[thread].counters.insert(key.clone(), Vec::new());
        }
        if let Some(samples) = self.buffers[thread].counters.get_mut(key) {
            samples.push(Sample::new(ns, number));
        }
        self.count(thread, ns);
    }

    #[inline]
    fn count(&mut self, thread: usize, end_ns: u64) {
        let ThreadBuffer { chunk, room, .. } = &mut self.buffers[thread];
        chunk.first_ns = chunk.first_ns.min(end_ns);
        chunk.last_ns = chunk.last_ns.max(end_ns);
        chunk.events += 1;
        if chunk.events > *room {
            *room += 1;
            self.room += 1;
        }
        self.events += 1;
    }

    /// Empties every buffer, and frees what they and their styles take.
    fn flush_all(&mut self) {
        (0..self.buffers.len()).for_each(|thread| self.flush(thread));
        for entry in &self.styles.entries {
            if self.timeline.colors.len() < MOST_COLORS {
                let style = &entry.style;
                self.timeline.colors.insert((entry.domain, style.name.clone(), style.color));
            }
        }
        self.styles.clear();
        self.buffers.clear();
        self.positions.clear();
        self.room = 0;
    }

    /// Merges a thread's buffer into the timeline.
    fn flush(&mut self, thread: usize) {
        if self.buffers[thread].chunk.events == 0 {
            return;
        }
        self.count_matches(thread);
        for spans in self.buffers[thread].tracks.iter_mut().flat_map(|track| &mut track.lanes) {
            timeline::sort_by_start(spans);
        }
        let (grain_ns, merged) = self.merged(&self.buffers[thread]);
        let buffer = &mut self.buffers[thread];
        let events = events_of(&mut self.timeline, &buffer.thread);
        let mut items = 0;
        for (track, lanes) in buffer.tracks.iter_mut().zip(merged) {
            track.lanes.iter_mut().for_each(Vec::clear);
            let track = events.tracks.entry(track.domain).or_default();
            for (lane, spans) in lanes.into_iter().enumerate() {
                items += spans.len();
                self.bytes += spans.iter().map(timeline::bytes_of).sum::<usize>();
                track.lane_mut(lane).extend(spans);
            }
        }
        for (key, samples) in buffer.counters.iter_mut().filter(|(_, it)| !it.is_empty()) {
            sample::merge(samples, grain_ns);
            items += samples.len();
            self.bytes += size_of_val(&samples[..]);
            events.counters.entry(key.clone()).or_default().append(samples);
        }
        let chunk = std::mem::replace(&mut buffer.chunk, EMPTY_CHUNK);
        let has_runs = (items as u64) < chunk.events;
        events.chunks.push(Chunk { grain_ns: if has_runs { grain_ns } else { 0 }, ..chunk });
    }

    /// The grain for a buffer, and the lanes of each of its tracks at that grain.
    fn merged(&self, buffer: &ThreadBuffer) -> (u64, Vec<Vec<Vec<Span>>>) {
        let kept_ns = self.options.kept_ns.and_then(|kept| kept.get(&buffer.thread.id));
        let style_of = |span: &Span<u32>| &self.styles.entries[span.style as usize].style;
        let merge = |grain_ns| {
            Vec::from_iter(buffer.tracks.iter().map(|track| {
                let lanes = track.lanes.iter();
                let lanes = lanes.map(|spans| spans.iter().map(|it| it.with_style(style_of(it))));
                timeline::owned(merge_lanes(lanes, grain_ns, kept_ns.map_or(&[], Vec::as_slice)))
            }))
        };
        let most_spans = match self.options.detail {
            Detail::Grain(grain_ns) => return (grain_ns, merge(grain_ns)),
            Detail::SpansPerChunk(_) if self.events <= self.options.whole_events => {
                return (0, merge(0));
            }
            Detail::SpansPerChunk(most) => most,
        };
        let lanes = buffer.tracks.iter().flat_map(|track| &track.lanes);
        let lanes = lanes.filter(|spans| !spans.is_empty()).count() + buffer.counters.len();
        // A buffer that is not full gets its share, and no lane can have less than one span.
        let share = most_spans * buffer.chunk.events as usize / self.options.chunk_events;
        let most_spans = share.max(4 * lanes);
        let extent_ns = buffer.chunk.last_ns - buffer.chunk.first_ns;
        let mut grain_ns = (extent_ns / most_spans as u64 + 1).saturating_mul(2 * lanes as u64);
        loop {
            let merged = merge(grain_ns);
            let spans: usize = merged.iter().flatten().map(Vec::len).sum();
            if spans <= most_spans || grain_ns == u64::MAX {
                return (grain_ns, merged);
            }
            grain_ns = grain_ns.saturating_mul(2);
        }
    }

    fn count_matches(&mut self, thread: usize) {
        let buffer = &self.buffers[thread];
        if buffer.chunk.matches == 0 {
            return;
        }
        // For each style, of ranges and of marks.
        let mut by_style = vec![[0; 2]; self.styles.entries.len()];
        for (lane, spans) in buffer.tracks.iter().flat_map(|track| track.lanes.iter().enumerate()) {
            for span in spans {
                by_style[span.style as usize][usize::from(lane == MARKS)] +=
                    u64::from(span.matches);
            }
        }
        let rows = &mut self.timeline.matches;
        for (Entry { style, domain, .. }, counts) in self.styles.entries.iter().zip(by_style) {
            for (is_mark, count) in [false, true].into_iter().zip(counts).filter(|it| it.1 > 0) {
                let name = style.row_name().into();
                let key = RowKey { name, domain: *domain, rank: buffer.rank, is_mark };
                if rows.len() < MOST_ROWS_OF_MATCHES || rows.contains_key(&key) {
                    *rows.entry(key).or_default() += count;
                }
            }
        }
    }
}

impl Visitor for Collector<'_> {
    type Error = Cancelled;
    const SPLITS: bool = true;

    /// The next segment may be far from this one, and a chunk must have no gaps.
    fn end_segment(&mut self) -> Result<(), Cancelled> {
        (0..self.buffers.len()).for_each(|thread| self.flush(thread));
        Ok(())
    }

    #[inline]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Cancelled> {
        let thread = self.find_thread(event);
        match event.kind {
            Kind::Counter => self.add_samples(thread, event),
            _ => self.add_span(thread, event),
        }
        let chunk_events = self.options.chunk_events;
        if self.room.max(4 * self.styles.entries.len()) >= BUFFERED_CHUNKS * chunk_events {
            self.flush_all();
        } else if self.buffers[thread].chunk.events >= chunk_events as u64 {
            self.flush(thread);
        } else {
            return Ok(());
        }
        if (self.options.is_cancelled)() { Err(Cancelled) } else { Ok(()) }
    }
}

fn events_of<'t>(timeline: &'t mut Timeline, thread: &Thread) -> &'t mut ThreadEvents {
    timeline.threads.entry(thread.id).or_insert_with(|| ThreadEvents::new(thread.clone()))
}

#[inline]
fn integer_of(payload: &Value) -> Option<i64> {
    let integer = match *payload {
        Value::I64(number) => number,
        Value::U64(number) => number.try_into().ok()?,
        Value::I32(number) => number.into(),
        Value::U32(number) => number.into(),
        _ => return None,
    };
    EXACT_INTEGERS.contains(&integer).then_some(integer)
}
