//! Which track a slice goes on. Slices of one track must nest.

use super::arguments::Pushed;
use super::fields::{thread, track};
use super::packets::Packets;
use super::{Shared, process_track};
use foldhash::{HashMap, HashSet};
use nvtxide_reader::{DomainId, Event, ThreadId};
use std::collections::BTreeSet;

/// Ranges that come against the order of time would each keep a lane. The earliest are given up.
const MOST_LANES: usize = 4096;

/// The tracks of one domain in one thread.
pub struct Tracks {
    thread: u64,
    /// For pushed ranges and marks. The default domain's is the thread's own.
    nested: Option<u64>,
    /// The open ranges; `None` for one whose beginning was not recorded.
    pub pushed: Vec<Option<Pushed>>,
    /// For ranges that may overlap: when each lane is free, and its id. The UI shows lanes of one
    /// name as one track.
    lanes: BTreeSet<(u64, u64)>,
}

impl Tracks {
    #[inline]
    pub fn nested(&mut self, event: &Event<'_>, packets: &mut Packets, shared: &Shared) -> u64 {
        *self.nested.get_or_insert_with(|| {
            let Some(domain) = event.domain_name else { return self.thread };
            let id = shared.track(event.thread.id, event.domain);
            packets.child_track(id, self.thread, domain, |_| ());
            id
        })
    }

    /// A lane that is free for the whole of `range`.
    pub fn lane(&mut self, range: &Event<'_>, packets: &mut Packets, shared: &Shared) -> u64 {
        let free = self.lanes.range(..=(range.start_ns, u64::MAX)).next_back().copied();
        let id = if let Some(lane) = free {
            self.lanes.remove(&lane);
            lane.1
        } else {
            let id = shared.new_id();
            let name =
                range.domain_name.map_or("start/end".into(), |name| format!("{name} start/end"));
            packets.child_track(id, self.thread, &name, |_| ());
            id
        };
        self.lanes.extend(range.end_ns.map(|end| (end, id)));
        if self.lanes.len() > MOST_LANES {
            self.lanes.pop_first();
        }
        id
    }
}

#[derive(Default)]
pub struct AllTracks {
    threads: HashMap<ThreadId, u64>,
    all: Vec<Tracks>,
    positions: HashMap<(ThreadId, DomainId), usize>,
    latest: Option<((ThreadId, DomainId), usize)>,
    /// The positions that the segment at hand has used.
    used: HashSet<usize>,
}

impl AllTracks {
    #[inline(always)]
    pub fn of(&mut self, event: &Event<'_>, packets: &mut Packets, shared: &Shared) -> &mut Tracks {
        let position = match self.latest {
            Some((key, position)) if key == (event.thread.id, event.domain) => position,
            _ => self.find(event, packets, shared),
        };
        &mut self.all[position]
    }

    #[inline(never)]
    fn find(&mut self, event: &Event<'_>, packets: &mut Packets, shared: &Shared) -> usize {
        let key = (event.thread.id, event.domain);
        let position = *self.positions.entry(key).or_insert_with(|| {
            let thread = self.threads.entry(event.thread.id);
            let thread = *thread.or_insert_with(|| describe_thread(event, packets, shared));
            self.all.push(Tracks {
                thread,
                nested: None,
                pushed: Vec::new(),
                lanes: BTreeSet::new(),
            });
            self.all.len() - 1
        });
        self.latest = Some((key, position));
        self.used.insert(position);
        position
    }

    /// The ranges that are open will end in another segment.
    pub fn forget_pushed(&mut self) {
        self.latest = None;
        self.used.drain().for_each(|position| self.all[position].pushed.clear());
    }
}

#[cold]
fn describe_thread(event: &Event<'_>, packets: &mut Packets, shared: &Shared) -> u64 {
    let Event { process, thread, .. } = event;
    let pid = shared.pids[process.index];
    // Perfetto knows the main thread by a tid that equals the pid.
    let tid = if thread.tid == process.pid { pid } else { thread.tid };
    let id = shared.track(thread.id, DomainId::DEFAULT);
    if thread.id.is_track() {
        packets.child_track(id, process_track(process), &thread.title(), |_| ());
        return id;
    }
    packets.track(id, |out| {
        out.uint(track::PARENT, process_track(process));
        out.message(track::THREAD, |out| {
            out.uint(thread::PID, pid.into());
            out.uint(thread::TID, tid.into());
            if let Some(name) = &thread.name {
                out.text(thread::NAME, name);
            }
        });
    });
    id
}
