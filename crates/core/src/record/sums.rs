//! The running sums of counters whose values are changes. Each sample brings them, so that its level
//! is known although earlier samples were not recorded, or have been dropped.
#![forbid(unsafe_code)]

use super::counters::MOST_FIELDS;
use super::names::Domain;
use super::payload::put_token;
use super::process;
use crate::os::{PageVec, clock, with_default_float};
use crate::schema::Table;
use nvtxide_format::hash;
use nvtxide_format::record::Payload;
use nvtxide_format::token::{MAX_NESTING, Number, Token};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

/// By series and path. Each holds the bits of a double, but for the count of a series' samples.
static SUMS: Table<Word> = Table::new();
const COUNT: u64 = 0;
/// The path of a payload as a whole.
const ROOT: u64 = 1;

struct Word(AtomicU64);

impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The samples of one counter in one scope, from all sessions.
#[derive(Clone, Copy)]
pub struct Series(u64);

impl Series {
    pub fn new(domain: Domain, counter: u32, scope: u32) -> Self {
        Self(hash(&(u64::from(counter) << 32 | u64::from(scope)).to_le_bytes(), domain.0.into()))
    }

    /// Returns how many samples came before this one. `None` for want of memory.
    pub fn add(self, sample: Payload<'_>) -> Option<u64> {
        each_number(sample, &mut |path, change| {
            let add = |sum: u64| {
                // One NaN in the sum would hide every later level.
                let change = Some(change.to_f64()).filter(|change| change.is_finite())?;
                Some((f64::from_bits(sum) + change).to_bits())
            };
            let sum = self.word(path)?;
            _ = with_default_float(|| sum.fetch_update(SeqCst, SeqCst, add));
            Some(())
        })?;
        Some(self.word(COUNT)?.fetch_add(1, SeqCst))
    }

    /// Writes the payload of a [change](nvtxide_format::deferred::DeferredKind::Change), and returns
    /// the time. That is read first, so the latest sample of any thread has all changes in its sums.
    pub fn put_with_sums(self, sample: Payload<'_>, out: &mut PageVec<u8>) -> Option<i64> {
        let now_ns = clock::monotonic_ns();
        let put = |out: &mut PageVec<u8>, token| put_token(out, token).then_some(());
        out.truncate(0);
        put(out, Token::List)?;
        match sample {
            Payload::Number(number) => put(out, Token::Number(number))?,
            Payload::Tokens(tokens) | Payload::Struct(tokens) => out.extend(tokens)?,
        }
        each_number(sample, &mut |path, _| {
            put(out, Token::Number(Number::double(f64::from_bits(self.word(path)?.load(SeqCst)))))
        })?;
        put(out, Token::End)?;
        (out.len() < nvtxide_format::record::MAX_BLOB).then_some(now_ns)
    }

    fn word(self, path: u64) -> Option<&'static AtomicU64> {
        if let Some(word) = SUMS.get(self.0, path) {
            return Some(&word.0);
        }
        // Under the lock, since a second one would hide the first.
        process::with(|_| match SUMS.get(self.0, path) {
            Some(_) => Some(()),
            None => SUMS.insert(self.0, path, Word(AtomicU64::new(0))),
        })?;
        SUMS.get(self.0, path).map(|word| &word.0)
    }
}

/// Shows the first [`MOST_FIELDS`] numbers of a sample, each with a hash of the way to it.
#[inline(never)]
fn each_number(
    sample: Payload<'_>,
    visit: &mut dyn FnMut(u64, Number) -> Option<()>,
) -> Option<()> {
    let mut tokens = match sample {
        Payload::Number(number) => return visit(ROOT, number),
        Payload::Tokens(tokens) | Payload::Struct(tokens) => tokens,
    };
    // For each open group, what the path of its next item is made from.
    let mut groups = [ROOT; MAX_NESTING];
    let (mut depth, mut key, mut count) = (0, &[][..], 0);
    while let Some(token) = Token::decode(&mut tokens).filter(|_| count < MOST_FIELDS) {
        match token {
            Token::TextKey(text) => key = text,
            Token::End => depth = usize::saturating_sub(depth, 1),
            value => {
                let group = groups.get_mut(depth)?;
                let path = hash(std::mem::take(&mut key), *group);
                *group = group.wrapping_add(1);
                match value {
                    Token::Number(number) => {
                        visit(path, number)?;
                        count += 1;
                    }
                    Token::List | Token::Fields => {
                        depth += 1;
                        *groups.get_mut(depth)? = path;
                    }
                    // A reader makes one text of these.
                    Token::Flags => while Token::decode(&mut tokens)? != Token::End {},
                    _ => {}
                }
            }
        }
    }
    Some(())
}
