//! The values of one column in a row group, kept in the form in which they will be encoded.

use crate::columns::{Cell, Type};
use crate::dictionary::Dictionary;
use crate::json;
use foldhash::HashMap;

/// In place of a value's number.
pub const NULL: u32 = u32::MAX;

/// A value holds from the row where it is set until the next is.
#[derive(Default)]
pub struct Values {
    /// The row at which each run starts, and its value's number among `texts` or `integers`. A
    /// flag's number is 0 or 1, and in a series every number but [`NULL`] is 0.
    runs: Vec<(u32, u32)>,
    /// That of the last run, and for an integer or a word what it stands for.
    latest: Option<u32>,
    latest_key: i64,
    pub texts: Dictionary,
    /// The distinct ones, or else all of a series.
    pub integers: Vec<i64>,
    numbers: HashMap<i64, u32>,
    /// The texts of earlier row groups, from which a name's memo counts on.
    earlier_texts: u32,
    json: Vec<u8>,
}

impl Values {
    #[inline(always)]
    pub fn set(&mut self, row: u32, kind: Type, cell: Cell<'_>) {
        let number = match cell {
            Cell::Null => NULL,
            Cell::Flag(flag) => flag.into(),
            Cell::Integer(integer) if matches!(kind, Type::Series32 | Type::Series64) => {
                self.integers.push(integer);
                0
            }
            Cell::Integer(integer) if self.repeats(integer) => return,
            Cell::Integer(integer) => self.number_of_integer(integer),
            Cell::Word(word) if self.repeats(word.as_ptr().addr() as i64) => return,
            Cell::Word(word) => {
                self.latest_key = word.as_ptr().addr() as i64;
                self.number_of_text(word)
            }
            Cell::Text(text) => self.number_of_text(text),
            Cell::Name(name) => {
                let memo = name.memo();
                if memo.get().wrapping_sub(self.earlier_texts) >= self.texts.len() {
                    memo.set(self.number_of_text(name.as_str()) + self.earlier_texts);
                }
                memo.get() - self.earlier_texts
            }
            Cell::Payload(payload) => {
                self.texts.number(json::payload_text(&mut self.json, payload))
            }
        };
        if self.latest != Some(number) {
            self.latest = Some(number);
            self.runs.push((row, number));
        }
    }

    #[inline(always)]
    fn repeats(&self, key: i64) -> bool {
        self.latest_key == key && self.latest.is_some_and(|number| number != NULL)
    }

    #[inline(never)]
    fn number_of_integer(&mut self, integer: i64) -> u32 {
        self.latest_key = integer;
        *self.numbers.entry(integer).or_insert_with(|| {
            self.integers.push(integer);
            self.integers.len() as u32 - 1
        })
    }

    #[inline(never)]
    fn number_of_text(&mut self, text: &str) -> u32 {
        match self.latest {
            Some(latest) if latest != NULL && self.texts.holds(latest, text) => latest,
            _ => self.texts.number(text),
        }
    }

    /// Each run's number and length.
    pub fn runs(&self, rows: u32) -> impl Iterator<Item = (u32, usize)> {
        let ends = self.runs.iter().skip(1).map(|&(start, _)| start).chain([rows]);
        self.runs.iter().zip(ends).map(|(&(start, number), end)| (number, (end - start) as usize))
    }

    pub fn clear(&mut self) {
        // Names last only as long as their segment, so the count may start again long after.
        self.earlier_texts = (self.earlier_texts + self.texts.len()) % (1 << 31);
        self.latest = None;
        self.runs.clear();
        self.texts.clear();
        self.integers.clear();
        self.numbers.clear();
    }
}
