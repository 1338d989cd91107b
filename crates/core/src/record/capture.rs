//! `--capture-range`: which ranges are its occurrences, and which of those are kept.
#![forbid(unsafe_code)]

use super::names::Domain;
use crate::os::PageVec;

/// What PyTorch's `emit_nvtx` puts after an operator's name.
const PYTORCH_SUFFIXES: [&[u8]; 3] = [b", seq = ", b", op_id = ", b", sizes = "];

/// `NAME` or `NAME@DOMAIN`. In either part, `*` stands for any text and `#` for a number.
#[derive(Clone, Copy)]
pub struct Pattern<'a>(pub &'a [u8]);

impl Pattern<'_> {
    /// Rules out most names by their first byte, without reading the rest.
    #[inline(always)]
    pub fn may_start_with(self, byte: u8) -> bool {
        self.0.first().is_none_or(|&first| first == byte || matches!(first, b'*' | b'#'))
    }

    /// `domain` is `None` for the default domain.
    pub fn matches(self, name: &[u8], domain: Option<&[u8]>) -> bool {
        let is_name = |pattern| fits(pattern, name) || fits(pattern, without_suffix(name));
        // A name may have an `@` of its own.
        let at = self.0.iter().rposition(|&byte| byte == b'@');
        is_name(self.0)
            || at.is_some_and(|at| {
                fits(&self.0[at + 1..], domain.unwrap_or(b"default")) && is_name(&self.0[..at])
            })
    }
}

fn without_suffix(name: &[u8]) -> &[u8] {
    let is_suffix = |&at: &usize| PYTORCH_SUFFIXES.iter().any(|it| name[at..].starts_with(it));
    let mut commas = (0..name.len()).filter(|&at| name[at] == b',');
    &name[..commas.find(is_suffix).unwrap_or(name.len())]
}

fn fits(mut pattern: &[u8], mut text: &[u8]) -> bool {
    // Where to try again, with the latest `*` taking one more byte.
    let mut retry = None;
    loop {
        let taken = match (pattern.first(), text.first()) {
            (None, None) => return true,
            (Some(b'*'), _) => {
                retry = text.get(1..).map(|rest| (pattern, rest));
                pattern = &pattern[1..];
                continue;
            }
            (Some(wanted), Some(found)) if wanted == found => 1,
            (Some(b'#'), _) => number_length(text),
            _ => 0,
        };
        if taken > 0 {
            (pattern, text) = (&pattern[1..], &text[taken..]);
        } else if let Some(later) = retry.take() {
            (pattern, text) = later;
        } else {
            return false;
        }
    }
}

/// Of the decimal or hexadecimal number that `text` starts with, or 0.
fn number_length(text: &[u8]) -> usize {
    let prefix = if text.starts_with(b"0x") { 2 } else { 0 };
    let digits = text[prefix..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    let number = &text[..prefix + digits];
    if number.iter().any(u8::is_ascii_digit) { number.len() } else { 0 }
}

/// A process's count of the occurrences.
pub struct Occurrences {
    to_skip: u64,
    to_keep: u64,
    /// The kept ones that are open.
    open: u64,
    /// The ids of those that are start/end ranges, which a program may end twice.
    started: PageVec<u64>,
    has_met_one: bool,
}

impl Occurrences {
    pub fn new(to_skip: u64, to_keep: u64) -> Self {
        Self { to_skip, to_keep, open: 0, started: PageVec::new(), has_met_one: false }
    }

    pub fn wants_more(&self) -> bool {
        self.to_keep > 0
    }

    /// A process that has the range itself, as each rank of a job does, goes by its own. Any other,
    /// such as a data loader, goes by those of the whole run.
    pub fn is_capturing(&self, open_in_run: u64) -> bool {
        if self.has_met_one { self.open > 0 } else { open_in_run > 0 }
    }

    /// Returns whether it is one to keep.
    pub fn begin(&mut self) -> bool {
        self.has_met_one = true;
        if self.to_skip > 0 || self.to_keep == 0 {
            self.to_skip = self.to_skip.saturating_sub(1);
            return false;
        }
        self.to_keep -= 1;
        self.open += 1;
        true
    }

    /// Of a kept one. Returns whether one was open.
    pub fn end(&mut self) -> bool {
        let was_open = self.open > 0;
        self.open -= u64::from(was_open);
        was_open
    }

    pub fn note_started(&mut self, id: u64) -> Option<()> {
        self.started.push(id)
    }

    /// Returns whether the range with this id was open.
    pub fn take_started(&mut self, id: u64) -> bool {
        let found = self.started.iter().position(|&open| open == id);
        found.map(|index| self.started.swap_remove(index)).is_some()
    }

    /// In a forked child, what is open is the parent's.
    pub fn forget_open(&mut self) {
        (self.open, self.has_met_one) = (0, false);
        self.started.truncate(0);
    }
}

/// The occurrence that a thread has pushed. Those inside it do not count.
#[derive(Clone, Copy)]
pub struct Pushed {
    pub domain: Domain,
    /// How many ranges are open in the domain while it is the innermost.
    pub depth: u32,
    pub is_kept: bool,
}

impl Pushed {
    #[inline(always)]
    pub fn is_innermost(self, domain: Domain, depth: u32) -> bool {
        (self.domain, self.depth) == (domain, depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns() {
        let cases = [
            ("step", "step", None, true),
            ("step", "step", Some("train"), true),
            ("step", "steps", None, false),
            ("step@train", "step", Some("train"), true),
            ("step@train", "step", None, false),
            ("step@default", "step", None, true),
            ("step@*", "step", None, true),
            ("me@home", "me@home", None, true),
            ("step #", "step 17", None, true),
            ("step #", "step #", None, true),
            ("step #", "step ace", None, false),
            ("step #", "step 17 b", None, false),
            ("request #", "request 0x9f3c", None, true),
            ("*.forward", "a.forward.forward", None, true),
            ("a*b*c", "abxbcx", None, false),
            ("aten::mm", "aten::mm, seq = 12, op_id = 345", None, true),
            ("aten::mm", "aten::mm, other", None, false),
        ];
        for (pattern, name, domain, expected) in cases {
            let pattern = Pattern(pattern.as_bytes());
            let matches = pattern.matches(name.as_bytes(), domain.map(str::as_bytes));
            assert_eq!(matches, expected, "{name} in {domain:?}");
            assert!(!matches || pattern.may_start_with(name.as_bytes()[0]));
        }
    }

    #[test]
    fn a_process_follows_the_run_until_it_meets_the_range_itself() {
        let mut occurrences = Occurrences::new(1, 1);
        assert!(occurrences.is_capturing(1) && !occurrences.is_capturing(0));
        assert!(!occurrences.begin() && !occurrences.is_capturing(1));
        assert!(occurrences.begin() && occurrences.is_capturing(1) && !occurrences.wants_more());
        assert!(occurrences.end() && !occurrences.end() && !occurrences.is_capturing(1));
        assert!(!occurrences.begin());
    }
}
