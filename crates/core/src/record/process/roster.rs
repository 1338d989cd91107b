//! Which thread a program means when it names one by an id. The C library gives a `pthread_t` to
//! one thread after another, so this has to be settled at the time.

use crate::os::PageVec;

/// So many names wait for their threads. Past that, the oldest is dropped.
const MAX_WAITING: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadIds {
    /// As in the trace's thread records.
    pub owner: u32,
    pub tid: u32,
    /// The lower half of its `pthread_t`.
    pub handle: u32,
}

/// As much of a thread's name as a fixed place holds.
#[derive(Clone, Copy)]
pub struct ShortName {
    bytes: [u8; 255],
    length: u8,
}

impl ShortName {
    pub fn new(text: &[u8]) -> Self {
        Self { bytes: nvtxide_format::file::padded(text), length: text.len().min(255) as u8 }
    }

    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
}

pub struct Roster {
    /// The running threads that have called the recorder.
    running: PageVec<ThreadIds>,
    /// Names for ids that none of them had, oldest first.
    waiting: PageVec<(u32, ShortName)>,
}

impl Roster {
    pub const fn new() -> Self {
        Self { running: PageVec::new(), waiting: PageVec::new() }
    }

    pub fn clear(&mut self) {
        self.running.truncate(0);
        self.waiting.truncate(0);
    }

    /// Returns the name that was waiting for the thread.
    pub fn enter(&mut self, thread: ThreadIds) -> Option<ShortName> {
        // A thread that has one of these ids is this one, or is gone.
        self.running.retain(|other| other.tid != thread.tid && other.handle != thread.handle);
        self.running.push(thread);
        let is_for_it = |&(id, _): &(u32, ShortName)| id == thread.tid || id == thread.handle;
        let name = self.waiting.iter().rfind(|waiting| is_for_it(waiting))?.1;
        self.waiting.retain(|waiting| !is_for_it(waiting));
        Some(name)
    }

    pub fn leave(&mut self, owner: u32) {
        self.running.retain(|thread| thread.owner != owner);
    }

    /// The owner of the running thread with this id. If there is none, the name waits for one.
    pub fn find_or_wait(&mut self, id: u32, name: &[u8]) -> Option<u32> {
        let found = self.running.iter().find(|thread| thread.tid == id || thread.handle == id);
        if let Some(thread) = found {
            return Some(thread.owner);
        }
        let oldest = self.waiting.first().filter(|_| self.waiting.len() >= MAX_WAITING);
        let dropped = oldest.map_or(id, |oldest| oldest.0);
        self.waiting.retain(|waiting| waiting.0 != id && waiting.0 != dropped);
        self.waiting.push((id, ShortName::new(name)));
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_handle_names_only_the_thread_that_has_it_now_or_next() {
        let mut roster = Roster::new();
        assert!(roster.enter(ThreadIds { owner: 1, tid: 10, handle: 7 }).is_none());
        assert_eq!(roster.find_or_wait(7, b"first"), Some(1));
        roster.leave(1);
        assert_eq!(roster.find_or_wait(7, b"second"), None);
        let name = roster.enter(ThreadIds { owner: 2, tid: 11, handle: 7 });
        assert_eq!(name.unwrap().text(), b"second");
        assert!(roster.enter(ThreadIds { owner: 3, tid: 12, handle: 7 }).is_none());
    }
}
