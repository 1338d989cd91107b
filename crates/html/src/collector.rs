//! Collects events into a timeline. They wait in buffers, and are merged a chunk at a time.

use crate::buffer::{Buffer, Detail, Pending, TrackBuffer};
use crate::sample::Sample;
use crate::search::Search;
use crate::span::{MOST_ROWS, Span, flags};
use crate::styles::Styles;
use crate::text;
use crate::timeline::{CounterKey, Drawing, MARKS, NESTED, OVERLAPPING, ThreadEvents, Timeline};
use nvtxide_reader::{DomainId, Event, Kind, Thread, ThreadId, Value, Visitor};
use nvtxide_stats::Groups;
use std::collections::{BTreeMap, HashMap};

const MOST_TRACKS: usize = 100_000;
/// Of one track. Far more than it has rows, and the rest are merged into the last.
const MOST_OPEN: usize = 2000;
const MOST_COLORS: usize = 20_000;
/// The sizes of the buffers are looked at after each this many events.
const EVENTS_BETWEEN_LOOKS: u64 = 1024;
/// All buffers are emptied and freed once there are more, or they have room for more chunks.
const MOST_BUFFERS: usize = 256;
const MOST_BUFFERED_CHUNKS: usize = 32;
const MOST_STYLES: usize = 32_000;
/// The integers that JavaScript can subtract exactly.
const EXACT_INTEGERS: std::ops::Range<i64> = -(1 << 50)..1 << 50;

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

/// Where the last event went.
#[derive(Clone, Copy)]
struct Place {
    key: (ThreadId, DomainId),
    buffer: usize,
    track: usize,
}

pub struct Collector<'a> {
    pub options: Options<'a>,
    pub timeline: Timeline,
    /// Roughly what has been added to the timeline's memory.
    pub bytes: usize,
    buffers: Vec<Buffer>,
    positions: foldhash::HashMap<ThreadId, usize>,
    latest: Option<Place>,
    styles: Styles<'a>,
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
            positions: foldhash::HashMap::default(),
            latest: None,
            styles: Styles::new(options.groups, options.search),
            events: 0,
            tracks: 0,
            payload: String::new(),
        }
    }

    pub fn finish(mut self) -> Timeline {
        self.free_buffers();
        self.timeline.sort();
        self.timeline
    }

    fn buffer_of(&mut self, event: &Event<'_>) -> usize {
        *self.positions.entry(event.thread.id).or_insert_with(|| {
            let (thread, rank) = (event.thread.clone(), event.process.rank);
            self.buffers.push(Buffer { thread, rank, tracks: vec![], counters: BTreeMap::new() });
            self.buffers.len() - 1
        })
    }

    #[inline(never)]
    fn find_place(&mut self, event: &Event<'_>) -> Option<Place> {
        let (buffer, domain) = (self.buffer_of(event), event.domain);
        let found = self.buffers[buffer].tracks.binary_search_by_key(&domain, |it| it.domain);
        if let Err(at) = found {
            let known = self.timeline.threads.get(&event.thread.id);
            if !known.is_some_and(|it| it.tracks.contains_key(&domain)) && !self.take_a_track() {
                return None;
            }
            let is_found = self.options.search.is_some_and(|search| search.finds_track(event));
            self.buffers[buffer].tracks.insert(at, TrackBuffer { domain, is_found, lanes: vec![] });
        }
        let (Ok(track) | Err(track)) = found;
        self.latest = Some(Place { key: (event.thread.id, domain), buffer, track });
        self.latest
    }

    fn take_a_track(&mut self) -> bool {
        self.tracks += 1;
        self.timeline.counts.lacks_tracks |= self.tracks > MOST_TRACKS;
        !self.timeline.counts.lacks_tracks
    }

    /// The usual event: a closed, nested range in the track of the one before, in a known style.
    #[inline(always)]
    fn add_plain(&mut self, event: &Event<'_>) -> Option<()> {
        let place = self.latest.filter(|place| place.key == (event.thread.id, event.domain))?;
        if event.kind != Kind::PushPop || event.payload.is_some() || event.cut {
            return None;
        }
        let (style, is_found) = self.styles.remembered(event)?;
        let track = self.buffers.get_mut(place.buffer)?.tracks.get_mut(place.track)?;
        track.lanes.get_mut(NESTED + event.depth as usize)?.push(Span {
            start_ns: event.start_ns,
            end_ns: event.end_ns?,
            self_or_total_ns: event.self_ns,
            payload_or_longest: 0,
            count: 1,
            matches: u32::from(is_found | track.is_found),
            style,
            flags: 0,
        });
        self.timeline.counts.ranges += 1;
        Some(())
    }

    /// It takes a copy, so that the usual event need not be put together in memory.
    #[inline(never)]
    fn add_any(&mut self, event: Event<'_>) {
        let event = &event;
        let lane = match event.kind {
            Kind::PushPop => NESTED + event.depth as usize,
            Kind::StartEnd => OVERLAPPING,
            Kind::Mark => MARKS,
            Kind::Counter => return self.add_counter(event),
        };
        let counts = &mut self.timeline.counts;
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
        let latest = self.latest.filter(|place| place.key == (event.thread.id, event.domain));
        let Some(place) = latest.or_else(|| self.find_place(event)) else { return };
        let mut span = self.span_of(event);
        let track = &mut self.buffers[place.buffer].tracks[place.track];
        span.matches |= u32::from(track.is_found);
        if event.end_ns.is_none() {
            return self.add_open(event, lane, span);
        }
        if track.lanes.len() <= lane {
            track.lanes.resize_with(lane + 1, Vec::new);
        }
        track.lanes[lane].push(span);
    }

    #[inline]
    fn span_of(&mut self, event: &Event<'_>) -> Pending {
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

    #[cold]
    fn add_open(&mut self, event: &Event<'_>, lane: usize, mut span: Pending) {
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
    fn add_counter(&mut self, event: &Event<'_>) {
        let buffer = self.buffer_of(event);
        let mut key = (event.domain, String::new(), None, Drawing::default());
        event.each_level(|level| {
            if level.value.is_finite() {
                level.write_title(event.name.as_str(), &mut key.1);
                key.1.truncate(text::kept(&key.1).len());
                key.2 = level.unit.map(text::shortened);
                let limits = level.limits.map(|limit| limit.map(f64::to_bits));
                key.3 = Drawing { limits, interpolation: level.interpolation };
                self.add_sample(buffer, &key, event.start_ns, level.value);
            }
        });
    }

    fn add_sample(&mut self, buffer: usize, key: &CounterKey, ns: u64, number: f64) {
        if !self.buffers[buffer].counters.contains_key(key) {
            let known = self.timeline.threads.get(&self.buffers[buffer].thread.id);
            if !known.is_some_and(|it| it.counters.contains_key(key)) && !self.take_a_track() {
                return;
            }
            self.buffers[buffer].counters.insert(key.clone(), Vec::new());
        }
        if let Some(samples) = self.buffers[buffer].counters.get_mut(key) {
            samples.push(Sample::new(ns, number));
        }
    }

    #[inline(never)]
    fn flush_what_is_full(&mut self) -> Result<(), Cancelled> {
        let chunk_events = self.options.chunk_events;
        let capacity: usize = self.buffers.iter().map(Buffer::capacity).sum();
        if capacity > MOST_BUFFERED_CHUNKS * chunk_events
            || self.buffers.len() > MOST_BUFFERS
            || self.styles.entries.len() > MOST_STYLES
        {
            self.free_buffers();
        } else {
            self.flush(chunk_events);
        }
        if (self.options.is_cancelled)() { Err(Cancelled) } else { Ok(()) }
    }

    /// Merges each buffer with at least this many events into the timeline.
    fn flush(&mut self, least_events: usize) {
        let Options { search, kept_ns, whole_events, mut detail, .. } = self.options;
        if matches!(detail, Detail::EventsPerSpan(_)) && self.events <= whole_events {
            detail = Detail::Grain(0);
        }
        for buffer in self.buffers.iter_mut().filter(|buffer| buffer.len() >= least_events) {
            if search.is_some() {
                buffer.count_matches(&self.styles.entries, &mut self.timeline.matches);
            }
            let kept_ns = kept_ns.and_then(|kept| kept.get(&buffer.thread.id));
            let kept_ns = kept_ns.map_or(&[][..], Vec::as_slice);
            let events = events_of(&mut self.timeline, &buffer.thread);
            self.bytes += buffer.flush(events, &self.styles.entries, detail, kept_ns);
        }
    }

    fn free_buffers(&mut self) {
        self.flush(1);
        for entry in &self.styles.entries {
            if self.timeline.colors.len() < MOST_COLORS {
                let style = &entry.style;
                self.timeline.colors.insert((entry.domain, style.name.clone(), style.color));
            }
        }
        self.styles.clear();
        self.buffers.clear();
        self.positions.clear();
        self.latest = None;
    }
}

impl Visitor for Collector<'_> {
    type Error = Cancelled;
    const SPLITS: bool = true;

    /// The next segment may be far from this one, and a chunk must have no gaps.
    fn end_segment(&mut self) -> Result<(), Cancelled> {
        self.flush(1);
        Ok(())
    }

    #[inline(always)]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Cancelled> {
        if self.add_plain(event).is_none() {
            self.add_any(*event);
        }
        self.events += 1;
        if self.events.is_multiple_of(EVENTS_BETWEEN_LOOKS) {
            self.flush_what_is_full()
        } else {
            Ok(())
        }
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
