//! Packs pictures for `page/tile.js`. An exported page holds one tile of the whole trace, and the
//! server sends one for each view.
//!
//! A tile is the length of its JSON header as four little-endian bytes, the header, and columns of
//! numbers with an entry for each span, row after row. A number is written seven bits at a time,
//! and each of these bytes goes to a plane of its own, where deflate finds like beside like.

use crate::outline;
use crate::picture::{Frame, Picture};
use crate::sample::{self, Sample};
use crate::span::{MOST_ROWS, SpanRef, Style, flags};
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use serde::Serialize;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

/// Further bits of a span's flags, which say what other columns hold for it.
const RUN: u8 = 16;
const TEXT_PAYLOAD: u8 = 32;
/// Without it, the page finds a range's self time from its children.
const SELF_TIME: u8 = 64;
const MATCHES: u8 = 128;

/// The last plane takes all further bytes.
const PLANES: usize = 4;

#[derive(Default)]
struct Column([Vec<u8>; PLANES]);

impl Column {
    #[inline]
    fn push(&mut self, mut number: u64) {
        let mut plane = 0;
        while number >= 0x80 {
            self.0[plane].push(number as u8 | 0x80);
            number >>= 7;
            plane = (plane + 1).min(PLANES - 1);
        }
        self.0[plane].push(number as u8);
    }
}

/// Distinct values, in the order in which they first came.
struct Table<T> {
    values: Vec<T>,
    /// Each with half of its value's hash, so that growing reads no text.
    positions: HashTable<(u32, u32)>,
}

impl<T: Eq + Hash> Table<T> {
    fn new() -> Self {
        Self { values: Vec::new(), positions: HashTable::new() }
    }

    /// 0 stands for the next new value, so that endless new names cost nothing here.
    fn code(&mut self, value: T) -> u64 {
        let hash = FixedState::default().hash_one(&value) as u32;
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same =
            |&(at, other): &(u32, u32)| other == hash && self.values[at as usize] == value;
        if let Some(&(at, _)) = self.positions.find(widened(hash), is_same) {
            return u64::from(at) + 1;
        }
        let at = self.values.len() as u32;
        self.positions.insert_unique(widened(hash), (at, hash), |it| widened(it.1));
        self.values.push(value);
        0
    }
}

/// Name, group, category and colour.
type StyleData<'a> = (&'a str, Option<&'a str>, Option<&'a str>, Option<u32>);

#[derive(Serialize)]
struct Header<'a> {
    styles: Vec<StyleData<'a>>,
    payloads: Vec<&'a str>,
    tracks: Vec<TrackData>,
    /// For each sample: the time since the one before, its value, and for a run its extremes.
    counters: BTreeMap<String, Vec<Vec<f64>>>,
    /// The lengths of the planes of each column.
    columns: Vec<[usize; PLANES]>,
}

/// The number of spans in each row.
#[derive(Serialize)]
struct TrackData {
    id: String,
    nested: Vec<usize>,
    overlapping: Vec<usize>,
    marks: Vec<usize>,
}

struct Encoder<'a> {
    frame: Frame,
    style_table: Table<StyleData<'a>>,
    payload_table: Table<&'a str>,
    gaps: Column,
    lengths: Column,
    flags: Column,
    styles: Column,
    /// Each less the one before it in its row, with the sign in the lowest bit.
    integers: Column,
    texts: Column,
    /// For a run its count, total and longest; then the self time; then the matches.
    others: Column,
}

impl<'a> Encoder<'a> {
    fn rows(&mut self, rows: &[Vec<SpanRef<'a>>]) -> Vec<usize> {
        for (depth, row) in rows.iter().enumerate() {
            let (mut end_ns, mut integer) = (0, 0);
            for span in row {
                self.gaps.push(span.start_ns - end_ns);
                self.lengths.push(span.length());
                end_ns = span.end_ns;
                let bits = self.details(span, depth + 1 == MOST_ROWS, &mut integer);
                self.flags.push((span.flags | bits).into());
            }
        }
        rows.iter().map(Vec::len).collect()
    }

    /// Returns the flags for what it wrote.
    fn details(&mut self, span: &SpanRef<'a>, is_last_row: bool, last_integer: &mut i64) -> u8 {
        let Style { name, group, category, color, payload } = &**span.style;
        let style = (&**name, group.as_deref(), category.as_deref(), *color);
        self.styles.push(self.style_table.code(style));
        let mut bits = 0;
        if span.is_run() {
            bits |= RUN;
            self.others.push(span.count.into());
            self.others.push(span.total_ns());
            self.others.push(span.longest_ns());
        } else {
            let sticks_out = span.start_ns < self.frame.from_ns || span.end_ns > self.frame.to_ns;
            if sticks_out || is_last_row || span.flags & flags::CUT != 0 {
                bits |= SELF_TIME;
                self.others.push(span.self_or_total_ns);
            }
            if span.flags & flags::INTEGER_PAYLOAD != 0 {
                let step = span.payload_or_longest - *last_integer;
                self.integers.push(((step << 1) ^ (step >> 63)) as u64);
                *last_integer = span.payload_or_longest;
            } else if let Some(payload) = payload {
                bits |= TEXT_PAYLOAD;
                self.texts.push(self.payload_table.code(payload));
            }
        }
        if span.matches > 0 {
            bits |= MATCHES;
            self.others.push(span.matches.into());
        }
        bits
    }
}

/// The header's length, the header, and then each plane.
pub fn encode(pictures: &[Picture<'_>], frame: Frame) -> Vec<Vec<u8>> {
    let mut encoder = Encoder {
        frame,
        style_table: Table::new(),
        payload_table: Table::new(),
        gaps: Column::default(),
        lengths: Column::default(),
        flags: Column::default(),
        styles: Column::default(),
        integers: Column::default(),
        texts: Column::default(),
        others: Column::default(),
    };
    let mut tracks = Vec::new();
    let mut counters = BTreeMap::<String, Vec<Sample>>::new();
    for picture in pictures {
        for track in &picture.tracks {
            tracks.push(TrackData {
                id: outline::track_id(picture.thread.id, track.domain),
                nested: encoder.rows(&track.nested),
                overlapping: encoder.rows(&track.overlapping),
                marks: encoder.rows(&track.marks),
            });
        }
        for (key, samples) in &picture.counters {
            counters.entry(outline::counter_id(picture.thread, key)).or_default().extend(samples);
        }
    }
    let Encoder { gaps, lengths, flags, styles, integers, texts, others, .. } = encoder;
    let columns = [gaps, lengths, flags, styles, integers, texts, others];
    let header = Header {
        styles: encoder.style_table.values,
        payloads: encoder.payload_table.values,
        tracks,
        counters: counters.into_iter().map(|(id, it)| (id, points(it, frame))).collect(),
        columns: columns.iter().map(|column| column.0.each_ref().map(Vec::len)).collect(),
    };
    let json = crate::json(&header);
    let length = (json.len() as u32).to_le_bytes().to_vec();
    [length, json].into_iter().chain(columns.into_iter().flat_map(|column| column.0)).collect()
}

/// Several threads may sample one counter.
fn points(mut samples: Vec<Sample>, frame: Frame) -> Vec<Vec<f64>> {
    sample::merge(&mut samples, frame.grain_ns);
    let mut previous_ns = 0;
    let point = |sample: Sample| {
        let gap = (sample.start_ns - std::mem::replace(&mut previous_ns, sample.start_ns)) as f64;
        let Sample { last, low, high, .. } = sample;
        if low < high { vec![gap, last, low, high] } else { vec![gap, last] }
    };
    samples.into_iter().map(point).collect()
}
