//! What a stream says besides events: whose it is, its epoch and its time, and where blocks end.

use super::Encoder;
use super::clock::ThreadClock;
use super::identity::Identity;
use super::open_ranges::Stack;
use super::preamble::Preamble;
use crate::os::clock::{Reading, ticks};
use crate::record::file::TraceFile;
use crate::record::names::Domain;
use crate::record::process;
use crate::record::stream::Stream;
use nvtxide_format::block::flag;
use nvtxide_format::record::{Record, range_id};

impl Encoder {
    /// Leaves the stream that it had, which after a fork is the parent's, for a new one.
    pub fn open(&mut self, file: Option<&'static TraceFile>, number: u32, origin: Reading) {
        self.writer.stream = file.map_or_else(Stream::closed, |file| Stream::open(file, number));
        (self.writer.clock, self.next_range) =
            (ThreadClock::since(origin), range_id::first(number));
        (self.writer.identity, self.writer.inherited) = (None, process::Inherited::default());
        self.starts.clear();
        self.stacks.for_each(|_, stack| stack.hide());
    }

    /// Whether events are still written.
    pub fn is_open(&mut self) -> bool {
        if self.writer.stream.file().is_some_and(TraceFile::is_stopped) {
            self.writer.stream = Stream::closed();
        }
        self.writer.stream.file().is_some()
    }

    /// Tells the stream of a new thread or epoch, and if `is_recording`, of what was pushed unseen.
    pub fn resume(&mut self, epoch: (u32, i64), is_recording: bool) {
        let now_ns = self.writer.ns_at(ticks());
        let is_new_thread = self.writer.identity.is_none();
        let is_new_epoch = std::mem::replace(&mut self.epoch, epoch) != epoch;
        if is_new_thread {
            self.writer.identity = Some(Identity::of_this_thread(now_ns));
        }
        if is_new_thread || is_new_epoch {
            self.epoch_ns = now_ns;
        }
        if self.writer.stream.is_new() {
            self.next_block(now_ns, 0);
        } else {
            if is_new_thread {
                self.state_thread();
            }
            if is_new_epoch {
                self.state(&Record::Epoch { epoch: epoch.0, since_ns: epoch.1 });
            }
        }
        if is_recording {
            self.reveal_pushes(epoch.1);
        }
        self.finish_stating();
    }

    pub fn name_thread(&mut self, name: &[u8]) {
        let Some(identity) = &mut self.writer.identity else { return };
        let is_new = identity.set_name(name);
        // Its definitions are rationed, so there the block must bring the name.
        if is_new && self.writer.stream.file().is_some_and(TraceFile::keeps_newest) {
            self.state_thread();
            self.finish_stating();
        }
    }

    pub fn look_at_thread_again(&mut self) {
        if let Some(identity) = &mut self.writer.identity {
            identity.look_again();
        }
    }

    /// The thread is ending, and another will take over the stream.
    pub fn release(&mut self) {
        if let Some(mut identity) = self.writer.identity.take() {
            identity.leave();
        }
        if self.stacks.find(|_, stack| stack.recorded() > 0).is_some() {
            self.writer.stream.flag(flag::LEFT_OPEN);
        }
        if !self.starts.listed().is_empty() {
            self.writer.stream.flag(flag::UNLISTED_STARTS);
        }
        self.forget_thread();
    }

    pub fn forget_thread(&mut self) {
        self.writer.identity = None;
        self.stacks.clear();
        self.starts.clear();
    }

    fn reveal_pushes(&mut self, since_ns: i64) {
        let has_hidden = |domain: Domain, stack: &Stack| {
            !domain.is_excluded() && stack.depth() != stack.recorded()
        };
        while let Some(domain) = self.stacks.find(has_hidden) {
            let depth = self.stacks.of(domain).map_or(0, |stack| stack.depth());
            self.writer.inherited.domain(domain);
            // First, or a block that begins here would restate what the one before knows nothing of.
            self.state(&Record::Depth { domain: domain.0, depth, since_ns });
            if let Some(stack) = self.stacks.of(domain) {
                stack.reveal(since_ns);
            }
        }
    }

    fn state_thread(&mut self) {
        self.make_room(self.writer.identity.as_ref().map_or(0, |it| it.record().size()), None);
        if let Some(identity) = &self.writer.identity {
            self.writer.stream.append(&identity.record());
        }
    }

    fn state(&mut self, record: &Record<'_>) {
        self.make_room(record.size(), None);
        self.writer.stream.append(record);
    }

    /// Leaves the stream fit for the fast path.
    fn finish_stating(&mut self) {
        self.make_room(Record::Time(0).size(), None);
        let now_ns = self.writer.ns_at(ticks());
        self.writer.state_time();
        self.writer.settle(now_ns);
    }

    pub(super) fn make_room(&mut self, size: usize, ended: Option<u64>) {
        if self.writer.stream.space(size).is_none() && !self.writer.stream.grow_for(size) {
            let now_ns = self.writer.ns_at(ended.unwrap_or_else(ticks));
            self.next_block(now_ns, size);
        }
    }

    /// Seals the block, and begins one that has room for `size` bytes.
    #[inline(never)]
    fn next_block(&mut self, now_ns: i64, size: usize) {
        self.writer.stated_base_ns = self.writer.clock.base_ns();
        self.preamble.truncate(0);
        let mut preamble = Preamble {
            bytes: &mut self.preamble,
            budget: self.writer.stream.capacity() / 3,
            sequence: self.writer.stream.sequence_of_bytes(),
            block: self.writer.stream.bytes(),
            epoch_ns: self.epoch_ns,
            labels: 0,
            is_abridged: false,
        };
        preamble.put(&Record::Time(self.writer.stated_base_ns));
        if let Some(identity) = &self.writer.identity {
            preamble.put(&identity.record());
        }
        preamble.put(&Record::Epoch { epoch: self.epoch.0, since_ns: self.epoch.1 });
        preamble.put(&Record::NextRange(self.next_range));
        preamble.restate_pushes(&mut self.stacks, now_ns);
        preamble.restate_starts(&mut self.starts);
        let flags = if preamble.is_abridged { flag::ABRIDGED } else { 0 };
        self.writer.labels.begin_block(preamble.labels);
        self.writer.stream.seal(now_ns);
        self.writer.stream.begin(now_ns, &self.preamble, flags, size);
    }
}
