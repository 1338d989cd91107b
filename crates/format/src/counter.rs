//! The text of a [counter's definition](crate::definition::Subject::DescribedCounter): its name, its
//! description, and then a [`Meaning`] for itself and for each field that has one of its own.
#![forbid(unsafe_code)]

use crate::bytes::{Output, take, take_short};

/// So many of a group's counters have a [`Meaning`] even if it is a plain one. Thus a reader can tell
/// a group from a plain counter, and a group of one from a larger one.
pub const ALWAYS_LISTED: usize = 2;

/// How to read some numbers of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meaning<'a> {
    /// The keys that lead to the field, each after a dot. Empty for the counter as a whole.
    pub path: &'a [u8],
    pub unit: &'a [u8],
    pub scope: &'a [u8],
    /// NVTX's flags for a counter.
    pub flags: u64,
    /// A value times this fraction, and divided by `full_scale`, is in the unit.
    pub numerator: u64,
    pub denominator: u64,
    /// The integer that stands for 1, if the values are normalised, or else 1.
    pub full_scale: u64,
    /// NVTX's type of the limits, and the bits of the lower and the upper one.
    pub limits: [u64; 3],
    /// False for a field that describes the sample, as a thread's id does.
    pub is_counter: bool,
}

pub fn put_names(out: &mut impl Output, name: &[u8], description: &[u8]) {
    out.put_short(name).put_short(description);
}

/// The name and the description.
pub fn take_names<'a>(input: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    Some((take_short(input)?, take_short(input)?))
}

impl<'a> Meaning<'a> {
    pub fn encode(&self, out: &mut impl Output) {
        out.put([self.flags, self.numerator, self.denominator, self.full_scale]);
        out.put(self.limits).put(u8::from(self.is_counter));
        out.put_short(self.path).put_short(self.unit).put_short(self.scope);
    }

    pub fn decode(input: &mut &'a [u8]) -> Option<Self> {
        let [flags, numerator, denominator, full_scale] = take(input)?;
        let (limits, is_counter) = (take(input)?, take::<u8>(input)? != 0);
        let (path, unit, scope) = (take_short(input)?, take_short(input)?, take_short(input)?);
        Some(Self {
            path,
            unit,
            scope,
            flags,
            numerator,
            denominator,
            full_scale,
            limits,
            is_counter,
        })
    }
}
