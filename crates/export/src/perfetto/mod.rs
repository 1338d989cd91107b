//! Perfetto's protobuf trace, with track events.

mod arguments;
mod counters;
mod fields;
mod packets;
mod tracks;
mod wire;

use crate::in_order::{self, Encoder};
use crate::{Progress, pids};
use arguments::Pushed;
use counters::Counters;
use fields::{event, process, track};
use foldhash::HashMap;
use nvtxide_reader::{DomainId, Event, Findings, Kind, Process, ThreadId, Trace};
use packets::Packets;
use std::fs::File;
use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use tracks::AllTracks;

pub fn write(trace: &Trace, mut out: &File, progress: Progress<'_>) -> anyhow::Result<Findings> {
    let next_id = AtomicU64::new(trace.processes().len() as u64 + 1);
    let shared = Shared { pids: pids::distinct(trace), next_id, tracks: Mutex::default() };
    out.write_all(&describe_processes(trace, &shared))?;
    let new_sequence = || Sequence {
        shared: &shared,
        packets: Packets::new(shared.new_id()),
        tracks: AllTracks::default(),
        counters: Counters::default(),
    };
    Ok(in_order::write(trace, progress, new_sequence, out)?)
}

struct Shared {
    pids: Vec<u32>,
    next_id: AtomicU64,
    tracks: Mutex<HashMap<(ThreadId, DomainId), u64>>,
}

impl Shared {
    /// For a track or a sequence.
    fn new_id(&self) -> u64 {
        self.next_id.fetch_add(1, Ordering::Relaxed)
    }

    /// For a thread's pushed ranges in one domain. A range may begin and end in two sequences.
    fn track(&self, thread: ThreadId, domain: DomainId) -> u64 {
        let mut tracks = self.tracks.lock().expect("no core has panicked");
        *tracks.entry((thread, domain)).or_insert_with(|| self.new_id())
    }
}

fn process_track(process: &Process) -> u64 {
    process.index as u64 + 1
}

fn describe_processes(trace: &Trace, shared: &Shared) -> Vec<u8> {
    let spans_hosts = trace.processes().windows(2).any(|pair| pair[0].host != pair[1].host);
    let mut packets = Packets::new(shared.new_id());
    for (process, &pid) in trace.processes().iter().zip(&shared.pids) {
        let details = [
            process.rank.map(|rank| format!("rank {rank}")),
            process.role.clone(),
            spans_hosts.then(|| process.host.clone()),
            (pid != process.pid).then(|| format!("pid {}", process.pid)),
        ];
        let name = match Vec::from_iter(details.into_iter().flatten()).join(", ").as_str() {
            "" => process.command.clone(),
            details => format!("{} ({details})", process.command),
        };
        packets.track(process_track(process), |out| {
            out.message(track::PROCESS, |out| {
                out.uint(process::PID, pid.into());
                out.text(process::NAME, &name);
            });
        });
    }
    packets.out.0
}

struct Sequence<'a> {
    shared: &'a Shared,
    packets: Packets,
    tracks: AllTracks,
    counters: Counters,
}

#[inline(always)]
fn open(packets: &mut Packets, kind: u64, track: u64, event: &Event<'_>) {
    let name = packets.name_id(event.name);
    packets.event(kind, track, event.start_ns, |out| {
        out.uint(event::NAME_ID, name);
        arguments::attributes(out, event);
    });
}

impl Encoder for Sequence<'_> {
    const SEGMENT_BYTES: u64 = 256 << 10;

    /// Where times are equal Perfetto goes by the order in the file, so a parent must come first.
    fn begin(&mut self, range: &Event<'_>) {
        let tracks = self.tracks.of(range, &mut self.packets, self.shared);
        // A range that is cut from the first comes after its children, and cannot share their track.
        tracks.pushed.push((!range.cut).then(|| Pushed::new(range)));
        if !range.cut {
            let track = tracks.nested(range, &mut self.packets, self.shared);
            open(&mut self.packets, event::TYPE_BEGIN, track, range);
        }
    }

    fn resume(&mut self, range: &Event<'_>) {
        let tracks = self.tracks.of(range, &mut self.packets, self.shared);
        tracks.pushed.push(Some(Pushed::new(range)));
    }

    fn event(&mut self, event: &Event<'_>) {
        let Self { shared, packets, tracks, counters } = self;
        if event.kind == Kind::Counter {
            return counters.add(packets, event);
        }
        let tracks = tracks.of(event, packets, shared);
        let pushed = if event.kind == Kind::PushPop { tracks.pushed.pop().flatten() } else { None };
        let track = match event.kind {
            Kind::PushPop if pushed.is_some() => tracks.nested(event, packets, shared),
            Kind::PushPop | Kind::StartEnd => {
                let lane = tracks.lane(event, packets, shared);
                open(packets, event::TYPE_BEGIN, lane, event);
                lane
            }
            Kind::Mark | Kind::Counter => {
                let track = tracks.nested(event, packets, shared);
                return open(packets, event::TYPE_INSTANT, track, event);
            }
        };
        if let Some(end_ns) = event.end_ns {
            packets.event(event::TYPE_END, track, end_ns, |out| {
                arguments::ending(out, event);
                if let Some(pushed) = &pushed {
                    pushed.amend(out, event);
                }
            });
        }
    }

    #[inline(always)]
    fn bytes(&mut self) -> &mut Vec<u8> {
        &mut self.packets.out.0
    }

    fn end_segment(&mut self) {
        self.tracks.forget_pushed();
    }
}
