//! Collects events into tracks in one pass, merging more and more to stay within a page's size.

use crate::samples::{self, Sample};
use crate::spans::{self, Grain, MOST_ROWS, Span, Style};
use crate::text;
use nvtxide_reader::{DomainId, Event, Kind, Thread, ThreadId, Value, Visitor};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::convert::Infallible;
use std::rc::Rc;

/// Roughly what a span or a sample adds to the page, in bytes.
const ITEM_WEIGHT: usize = 20;
const HEAVIEST: usize = 16_000_000;
const MOST_TRACKS: usize = 20_000;

/// The events of one thread in one domain.
pub struct Track {
    pub thread: Thread,
    pub domain: DomainId,
    /// By depth.
    pub nested: Vec<Vec<Span>>,
    pub overlapping: Vec<Span>,
    pub marks: Vec<Span>,
}

impl Track {
    fn lists(&mut self) -> impl Iterator<Item = &mut Vec<Span>> {
        self.nested.iter_mut().chain([&mut self.overlapping, &mut self.marks])
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct CounterKey {
    pub process: usize,
    pub domain: DomainId,
    pub name: String,
}

pub struct Timeline<'a> {
    pub tracks: Vec<Track>,
    pub counters: BTreeMap<CounterKey, Vec<Sample>>,
    pub grain: Grain,
    pub start_ns: u64,
    /// By process, the time of its last event.
    pub end_ns: Vec<u64>,
    /// Ranges below the last row of their track.
    pub too_deep: u64,
    /// Whether there were more tracks or counters than a page holds.
    pub lacks_tracks: bool,
    positions: HashMap<(ThreadId, DomainId), usize>,
    latest_track: usize,
    styles: HashSet<Rc<Style>>,
    weight: usize,
    progress: &'a (dyn Fn(u64) + Sync),
}

impl<'a> Timeline<'a> {
    pub fn new(progress: &'a (dyn Fn(u64) + Sync)) -> Self {
        Self {
            tracks: Vec::new(),
            counters: BTreeMap::new(),
            grain: Grain::default(),
            start_ns: u64::MAX,
            end_ns: Vec::new(),
            too_deep: 0,
            lacks_tracks: false,
            positions: HashMap::new(),
            latest_track: 0,
            styles: HashSet::new(),
            weight: 0,
            progress,
        }
    }

    /// Merges what the grain allows, and sorts every list by time.
    pub fn merge(&mut self) {
        self.weight = 0;
        for list in self.tracks.iter_mut().flat_map(Track::lists) {
            spans::merge(list, self.grain);
            self.weight += list.iter().map(span_weight).sum::<usize>();
        }
        for list in self.counters.values_mut() {
            samples::merge(list, self.grain);
            self.weight += list.len() * ITEM_WEIGHT;
        }
        self.styles.retain(|style| Rc::strong_count(style) > 1);
        self.weight += self.styles.iter().map(|style| style_weight(style)).sum::<usize>();
    }

    /// Sheds at least a quarter of the weight: by merging, or as a last resort by dropping tracks.
    #[cold]
    pub fn shrink(&mut self) {
        let goal = self.weight / 4 * 3;
        while self.weight > goal {
            match self.grain.coarser() {
                Some(coarser) => self.grain = coarser,
                None => self.drop_half_the_tracks(),
            }
            self.merge();
        }
        if goal == 0 {
            self.drop_half_the_tracks();
        }
    }

    fn drop_half_the_tracks(&mut self) {
        let kept = self.tracks.len() / 2;
        self.tracks.truncate(kept);
        self.positions.retain(|_, &mut position| position < kept);
        for _ in 0..self.counters.len().div_ceil(2) {
            self.counters.pop_last();
        }
        self.lacks_tracks = true;
    }

    fn has_room_for_a_track(&mut self) -> bool {
        self.lacks_tracks |= self.tracks.len() + self.counters.len() >= MOST_TRACKS;
        !self.lacks_tracks
    }

    #[inline]
    fn track_of(&mut self, event: &Event<'_>) -> Option<usize> {
        let key = (event.thread.id, event.domain);
        let latest = self.tracks.get(self.latest_track);
        if latest.is_none_or(|track| (track.thread.id, track.domain) != key) {
            self.latest_track = match self.positions.get(&key) {
                Some(&position) => position,
                None => self.add_track(event)?,
            };
        }
        Some(self.latest_track)
    }

    fn add_track(&mut self, event: &Event<'_>) -> Option<usize> {
        self.has_room_for_a_track().then(|| {
            self.positions.insert((event.thread.id, event.domain), self.tracks.len());
            self.tracks.push(Track {
                thread: event.thread.clone(),
                domain: event.domain,
                nested: Vec::new(),
                overlapping: Vec::new(),
                marks: Vec::new(),
            });
            self.tracks.len() - 1
        })
    }

    #[inline]
    fn add_span(&mut self, event: &Event<'_>) {
        let Some(position) = self.track_of(event) else { return };
        let (track, depth) = (&mut self.tracks[position], event.depth as usize);
        let list = match event.kind {
            Kind::PushPop if depth >= MOST_ROWS => return self.too_deep += 1,
            Kind::PushPop => {
                if track.nested.len() <= depth {
                    track.nested.resize(depth + 1, Vec::new());
                }
                &mut track.nested[depth]
            }
            Kind::StartEnd => &mut track.overlapping,
            Kind::Mark | Kind::Counter => &mut track.marks,
        };

        let (start_ns, ns) = (event.start_ns, event.duration_ns().unwrap_or(0));
        let place = self.grain.cell(start_ns, ns).map(|cell| (cell, event.end_ns.is_none()));
        let mut style = || shared_style(&mut self.styles, &mut self.weight, event);
        match list.last_mut() {
            Some(last) if place.is_some() && last.place(self.grain) == place => {
                last.widen(start_ns, start_ns + ns, 1, ns);
                let name = text::kept(event.name.as_str());
                let is_same = text::kept(&last.style.name) == name;
                last.has_other_names |= !is_same;
                if ns > last.longest_ns {
                    last.longest_ns = ns;
                    if !is_same {
                        last.style = style();
                    }
                }
            }
            _ => {
                let span = Span {
                    start_ns,
                    end_ns: start_ns + ns,
                    count: 1,
                    busy_ns: ns,
                    longest_ns: ns,
                    style: style(),
                    payload: event.payload.map(|payload| text::of_payload(payload).into()),
                    has_other_names: false,
                    is_open: event.end_ns.is_none(),
                    is_cut: event.cut,
                };
                self.weight += span_weight(&span);
                list.push(span);
            }
        }
    }

    /// A counter that is a group of fields or an array has a graph for each number in it.
    fn add_samples(&mut self, event: &Event<'_>, name: &str, value: &Value) {
        if let Value::Fields(fields) = value {
            for (key, field) in fields {
                self.add_samples(event, &format!("{}.{key}", text::kept(name)), field);
            }
        } else if let Value::List(items) = value {
            for (index, item) in items.iter().enumerate() {
                self.add_samples(event, &format!("{}[{index}]", text::kept(name)), item);
            }
        }
        let Some(number) = value.as_f64().filter(|number| number.is_finite()) else { return };
        let name = text::shortened(name);
        let key = CounterKey { process: event.process.index, domain: event.domain, name };
        if self.counters.contains_key(&key) || self.has_room_for_a_track() {
            let list = self.counters.entry(key).or_default();
            let sample = Sample::new(event.start_ns, number);
            if !list.last_mut().is_some_and(|last| last.absorb(&sample, self.grain)) {
                list.push(sample);
                self.weight += ITEM_WEIGHT;
            }
        }
    }
}

impl Visitor for Timeline<'_> {
    type Error = Infallible;

    #[inline]
    fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
        let process = event.process.index;
        if self.end_ns.len() <= process {
            self.end_ns.resize(process + 1, 0);
        }
        self.start_ns = self.start_ns.min(event.start_ns);
        self.end_ns[process] = self.end_ns[process].max(event.end_ns.unwrap_or(event.start_ns));
        match (event.kind, event.payload) {
            (Kind::Counter, Some(value)) => self.add_samples(event, event.name.as_str(), value),
            (Kind::Counter, None) => {}
            _ => self.add_span(event),
        }
        if self.weight > HEAVIEST {
            self.shrink();
        }
        Ok(())
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}

fn shared_style(
    styles: &mut HashSet<Rc<Style>>,
    weight: &mut usize,
    event: &Event<'_>,
) -> Rc<Style> {
    let number = || (event.category != 0).then(|| event.category.to_string());
    let style = Style {
        name: text::shortened(event.name.as_str()),
        category: event.category_name.map(text::shortened).or_else(number),
        color: event.color,
    };
    styles.get(&style).cloned().unwrap_or_else(|| {
        *weight += style_weight(&style);
        let shared = Rc::new(style);
        styles.insert(shared.clone());
        shared
    })
}

fn span_weight(span: &Span) -> usize {
    ITEM_WEIGHT + span.payload.as_ref().map_or(0, |payload| payload.len())
}

fn style_weight(style: &Style) -> usize {
    2 * ITEM_WEIGHT + style.name.len() + style.category.as_ref().map_or(0, String::len)
}
