//! Compressing one block.
//!
//! Times are noise, and all else repeats. So the events' times are taken out, as steps from the
//! event before, and each of their bytes goes into a column of its own. Numbers that tend to count
//! up are replaced by their steps where they stand. Each column is a zstd frame after its length.

use nvtxide_format::record::{Payload, Record};
use nvtxide_format::v1::record as v1;
use nvtxide_format::{Output, take_counted};
use std::cell::RefCell;
use std::io;
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::CParameter;

const LEVEL: i32 = 3;
/// In noise, a shorter match costs more than its bytes.
const SHORTEST_TIME_MATCH: u32 = 7;

thread_local! {
    /// Making one takes as long as a block does.
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

pub struct Encoder {
    for_records: Compressor<'static>,
    for_times: Compressor<'static>,
}

impl Encoder {
    pub fn new() -> io::Result<Self> {
        let mut for_times = Compressor::new(1)?;
        for_times.set_parameter(CParameter::MinMatch(SHORTEST_TIME_MATCH))?;
        Ok(Self { for_records: Compressor::new(LEVEL)?, for_times })
    }

    /// Leaves `records` spoilt.
    pub fn encode(&mut self, version: u32, records: &mut [u8]) -> io::Result<Vec<u8>> {
        let mut times: [Vec<u8>; 4] = Default::default();
        let take_out = |time: u32, previous: u32, mask: u32| {
            let step = time.wrapping_sub(previous) & mask;
            times.iter_mut().zip(step.to_le_bytes()).for_each(|(column, byte)| column.push(byte));
            (0, time)
        };
        rewrite(version, records, take_out, |number, previous| {
            (number.wrapping_sub(previous), number)
        });
        let mut packed = Vec::new();
        let mut append = |frame: Vec<u8>| _ = packed.put(frame.len() as u32).put_bytes(&frame);
        append(self.for_records.compress(records)?);
        for column in &times {
            let is_empty = column.iter().all(|&byte| byte == 0);
            append(if is_empty { Vec::new() } else { self.for_times.compress(column)? });
        }
        Ok(packed)
    }
}

/// `size` is that of the records. `None` means damage.
pub fn decode(mut packed: &[u8], version: u32, size: usize, records: &mut Vec<u8>) -> Option<()> {
    without_times(&mut packed, size, records)?;
    let mut times: [Vec<u8>; 4] = Default::default();
    for column in &mut times {
        // No event is shorter than 4 bytes.
        decompress(take_counted(&mut packed)?, size / 4, column)?;
    }
    let mut count = 0;
    let put_back = |_, previous: u32, mask: u32| {
        let step = times.each_ref().map(|column| column.get(count).copied().unwrap_or(0));
        count += 1;
        let time = previous.wrapping_add(u32::from_le_bytes(step)) & mask;
        (time, time)
    };
    let add = |step: u64, previous: u64| (step.wrapping_add(previous), step.wrapping_add(previous));
    rewrite(version, records, put_back, add);
    Some(())
}

/// Decodes the first column, in which a preamble lacks only its numeric payloads.
pub fn without_times(packed: &mut &[u8], size: usize, records: &mut Vec<u8>) -> Option<()> {
    decompress(take_counted(packed)?, size, records).filter(|()| records.len() == size)
}

fn decompress(frame: &[u8], most_bytes: usize, out: &mut Vec<u8>) -> Option<()> {
    out.clear();
    if !frame.is_empty() {
        out.reserve_exact(most_bytes);
        DECOMPRESSOR.with_borrow_mut(|it| it.decompress_to_buffer(frame, out)).ok()?;
    }
    Some(())
}

/// What a record has of the things that are treated apart.
#[derive(Default)]
struct Parts {
    /// The upper bits of its first word, from this one on, are a time.
    time_shift: Option<u32>,
    /// Whether the next time counts from 0, and not from the one before it.
    restarts_time: bool,
    /// Its last bytes are numbers: the first of the series that they belong to, how many they are,
    /// and the size of each.
    numbers: Option<(usize, usize, usize)>,
}

const PAYLOADS: usize = 0;
const RANGE_IDS: usize = 1;
/// And the ends after it.
const DEFERRED_STARTS: usize = 2;

/// Replaces the times and numbers, up to the first damaged record. That does not change how the
/// records parse. Each function gets what is stored and the true value before it, and returns what
/// to store and the true value. `time` also gets the mask of its bits.
#[inline(always)]
fn rewrite(
    version: u32,
    mut records: &mut [u8],
    mut time: impl FnMut(u32, u32, u32) -> (u32, u32),
    number: impl Fn(u64, u64) -> (u64, u64),
) {
    let (mut previous_time, mut previous_numbers) = (0, [0; 4]);
    loop {
        let mut rest = &*records;
        let parts = if version == 1 { parts_in_version_1(&mut rest) } else { parts(&mut rest) };
        let (Some(parts), length) = (parts, records.len() - rest.len()) else { return };
        let record;
        (record, records) = records.split_at_mut(length);
        if let (Some(shift), Some(first)) = (parts.time_shift, record.first_chunk_mut()) {
            let word = u32::from_le_bytes(*first);
            let stored;
            (stored, previous_time) = time(word >> shift, previous_time, u32::MAX >> shift);
            *first = (stored << shift | word & !(u32::MAX << shift)).to_le_bytes();
        }
        if parts.restarts_time {
            previous_time = 0;
        }
        if let Some((series, count, size)) = parts.numbers {
            let places = record[length - count * size..].chunks_mut(size);
            for (place, previous) in places.zip(&mut previous_numbers[series..]) {
                let mut bytes = [0; 8];
                bytes[..size].copy_from_slice(place);
                let (stored, value) = number(u64::from_le_bytes(bytes), *previous);
                place.copy_from_slice(&stored.to_le_bytes()[..size]);
                *previous = value & u64::MAX >> (64 - 8 * size);
            }
        }
    }
}

#[inline(always)]
fn parts(input: &mut &[u8]) -> Option<Parts> {
    let (none, event) = (Parts::default(), Parts { time_shift: Some(8), ..Parts::default() });
    Some(match Record::decode(input)? {
        Record::Push { .. }
        | Record::Pop { .. }
        | Record::Mark { .. }
        | Record::Sample { .. }
        | Record::Start { .. }
        | Record::End { .. } => event,
        Record::EndById { .. } => Parts { numbers: Some((RANGE_IDS, 1, 8)), ..event },
        Record::Time(_) => Parts { restarts_time: true, ..none },
        Record::Deferred(_) => Parts { numbers: Some((DEFERRED_STARTS, 2, 8)), ..none },
        Record::Payload(Payload::Number(number)) => {
            let size = if number.kind.has_64_bits() { 8 } else { 4 };
            Parts { numbers: Some((PAYLOADS, 1, size)), ..none }
        }
        _ => none,
    })
}

/// Its times are steps already.
#[inline(always)]
fn parts_in_version_1(input: &mut &[u8]) -> Option<Parts> {
    let v1::Record::Event(event) = v1::Record::decode(input)? else {
        return Some(Parts::default());
    };
    let numbers = match (event.action, event.range, event.payload) {
        (v1::Action::End, v1::RangeRef::Id(_), _) => Some((RANGE_IDS, 1, 8)),
        (v1::Action::End, v1::RangeRef::Recent(_), _) => None,
        (action, ..) if action.is_deferred() => Some((DEFERRED_STARTS, 2, 8)),
        (.., v1::Payload::Number(_)) => Some((PAYLOADS, 1, 8)),
        _ => None,
    };
    Some(Parts { time_shift: Some(4), restarts_time: true, numbers })
}
