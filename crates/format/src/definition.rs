//! The names of a process. They are recorded even while paused, and never overwritten.
//! Where two name the same thing, the later one holds, for earlier events too.
#![forbid(unsafe_code)]

use crate::bytes::{Output, Put, byte_enum, take};

byte_enum! {
    /// What a text is the name of.
    Subject {
        /// `id` is the string's, from 1.
        String = 1,
        /// `id` is the domain's.
        Domain = 2,
        /// `key` is the category, and `id` the NVTXW session that named it, or 0.
        Category = 3,
        /// `key` is the thread's `owner`.
        OwnThread = 4,
        /// `key` is the thread id that the program gave. From version 2, no running thread had it,
        /// and the name is for a thread with that `tid` and no other name.
        OtherThread = 5,
        /// `key` is NVTX's resource type, and `id` the object.
        Resource = 6,
        /// Version 1 only. `key` is the string that names the counter, and the text describes it.
        Counter = 7,
        /// Version 1 only. `key` as for `Counter`.
        CounterUnit = 8,
        /// Version 1 only. As `Resource`, with the 4 bytes of a string's id for text.
        ResourceByString = 9,
        /// Version 1 only, at the start of a flight recorder's block: a push that is still open.
        /// `key` is its depth, and `id` its time.
        OpenRange = 10,
        /// As `OpenRange`, with the 4 bytes of a string's id for text.
        OpenRangeByString = 11,
        /// `key` is the `owner` of a thread whose name in the operating system has changed. It
        /// counts if the thread has no NVTX name.
        SystemThread = 12,
        /// `key` is what its samples have for a category. The text is a [counter](crate::counter).
        DescribedCounter = 13,
        /// These three are [facts](crate::deferred::ClockFact) about the clock `id` of the NVTXW
        /// session `key`, or 0. All of them hold.
        TimeDomain = 14,
        SyncPoint = 15,
        ClockReading = 16,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition<'a> {
    pub subject: Subject,
    pub domain: u16,
    pub key: u32,
    pub id: u64,
    pub text: &'a [u8],
}

impl<'a> Definition<'a> {
    pub const HEAD: usize = 15;

    pub fn new(subject: Subject, text: &'a [u8]) -> Self {
        Self { subject, domain: 0, key: 0, id: 0, text }
    }

    /// What precedes the text.
    pub fn head(&self) -> [u8; Definition::HEAD] {
        let mut head = [0; Definition::HEAD];
        Put::new(&mut head).put(self.subject as u8).put(self.domain).put(self.key).put(self.id);
        head
    }

    pub fn decode(mut bytes: &'a [u8]) -> Option<Self> {
        let input = &mut bytes;
        let subject = Subject::from_code(take(input)?)?;
        Some(Self {
            subject,
            domain: take(input)?,
            key: take(input)?,
            id: take(input)?,
            text: bytes,
        })
    }
}
