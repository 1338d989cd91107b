//! What the header of a process's file says of the process.

use crate::os::clock::{self, Reading, SystemClock};
use crate::os::{self, thread::Name};
use crate::record::file;
use nvtxide_format::file::{FileHeader, MAGIC, Origin, VERSION, padded};
use nvtxide_setup::launcher;
use std::io;

/// Shows `create` a header for this process. It is on the heap, since the stack may be small.
pub fn with_header<T>(
    origin: &Origin,
    first_stream: u32,
    is_forked: bool,
    create: impl FnOnce(&mut FileHeader, &str) -> io::Result<T>,
) -> io::Result<T> {
    let mut words = Vec::new();
    words.try_reserve_exact(size_of::<FileHeader>() / 8)?;
    words.resize(size_of::<FileHeader>() / 8, 0u64);
    let header: &mut FileHeader = bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(&mut words));

    let (host, now) = (os::process::host_name(), Reading::of(|| clock::now_ns(SystemClock::Wall)));
    (header.magic, header.version) = (MAGIC, VERSION);
    (header.pid, header.parent_pid) = (std::process::id(), os::process::parent_id());
    (header.pid_space, header.birth) = (os::process::pid_space(), os::process::birth());
    (header.start_ns, header.start_unix_ns) = (now.monotonic_ns, now.other);
    (header.clock_id, header.earliest_ns) = (clock::id(), now.monotonic_ns);
    (header.origin, header.first_stream) = (*origin, first_stream);
    header.flags = if is_forked { FileHeader::FORKED } else { 0 };
    header.rank = launcher::rank().map_or(FileHeader::NO_RANK, u64::from);
    header.host = padded(host.as_bytes());
    header.command = padded(os::process::command_name());
    create(header, &host)
}

/// A worker may set its rank long after its first call.
pub fn update_rank() {
    if let (Some(file), Some(rank)) = (file::current(), launcher::rank()) {
        file.set_rank(rank);
    }
}

/// The process's name in the operating system, which is that of its main thread.
pub struct SystemName {
    /// What `exec` gave it.
    first: Name,
    latest: Name,
}

impl SystemName {
    pub fn new() -> Self {
        let first = os::process::first_thread_name();
        Self { first, latest: first }
    }

    /// Notes a name that the process has given itself, as `setproctitle` does.
    pub fn update(&mut self, name: Name) {
        if name != self.latest
            && name[0] != 0
            && let Some(file) = file::current()
        {
            let command = os::process::command_name();
            // The system keeps only the beginning of a long title.
            let is_cut = command.starts_with(unpadded(&name));
            file.set_command(if is_cut || name == self.first { command } else { unpadded(&name) });
            self.latest = name;
        }
    }

    /// Of a thread with this name in the operating system. Empty if it has only inherited it.
    pub fn thread_name<'a>(&mut self, name: &'a Name, is_main: bool) -> &'a [u8] {
        if is_main {
            self.update(*name);
        } else if *name != self.latest {
            self.update(os::thread::main_name());
        }
        if *name == self.first || (!is_main && *name == self.latest) { &[] } else { unpadded(name) }
    }
}

fn unpadded(name: &Name) -> &[u8] {
    name.split(|&byte| byte == 0).next().unwrap_or_default()
}
