//! This process and its machine.

use std::ffi::{CStr, c_char};

pub use crate::unix::process::host_name;

/// The last part of `argv[0]`. The arguments may hold secrets, so they are left alone.
pub fn command_name() -> &'static [u8] {
    unsafe extern "C" {
        static program_invocation_short_name: *const c_char;
    }
    // SAFETY: the C library points it at a C string before any other code runs.
    unsafe { CStr::from_ptr(program_invocation_short_name).to_bytes() }
}

/// The name that `exec` gave the process's first thread.
pub fn first_thread_name() -> super::thread::Name {
    // SAFETY: getauxval has no preconditions, and this entry is 0 or a C string.
    let path = unsafe {
        let path = libc::getauxval(libc::AT_EXECFN) as *const c_char;
        if path.is_null() { c"" } else { CStr::from_ptr(path) }
    };
    let file = path.to_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let mut name = super::thread::Name::default();
    let length = file.len().min(name.len() - 1);
    name[..length].copy_from_slice(&file[..length]);
    name
}

pub fn parent_id() -> u32 {
    std::os::unix::process::parent_id()
}

/// Equal for processes that see each other under their pids. 0 if the system does not tell.
pub fn pid_space() -> u64 {
    super::clock::namespace_id("/proc/self/ns/pid")
}

/// When this process was created, in the system's own unit, or 0.
pub fn birth() -> u64 {
    Status::read("self").map_or(0, |status| status.birth)
}

/// `None` if it cannot be told from here, as for a process of another host or container.
pub fn is_alive(pid: u32, birth: u64, space: u64) -> Option<bool> {
    if space == 0 || space != pid_space() {
        return None;
    }
    Some(Status::read(pid).is_some_and(|status| status.birth == birth && !status.has_ended))
}

/// Has `work` run when the process exits in good order.
pub fn at_exit(work: extern "C" fn()) {
    // SAFETY: the library that holds the recorder stays loaded.
    unsafe { libc::atexit(work) };
}

pub(super) struct Status {
    pub parent: u32,
    pub birth: u64,
    has_ended: bool,
}

impl Status {
    pub fn read(pid: impl std::fmt::Display) -> Option<Self> {
        let mut buffer = [0; 512];
        let line = super::file::read_start(&format!("/proc/{pid}/stat"), &mut buffer);
        // The command name, in parentheses, may hold anything.
        let after_name = line.rsplit(|&byte| byte == b')').next()?;
        let mut fields = str::from_utf8(after_name).ok()?.split_ascii_whitespace();
        let (state, parent) = (fields.next()?, fields.next()?.parse().ok()?);
        let (threads, birth) = (fields.nth(15)?, fields.nth(1)?.parse().ok()?);
        // A process whose first thread has ended is a zombie too, while its others run on.
        Some(Self { parent, birth, has_ended: state == "Z" && threads == "1" })
    }
}
