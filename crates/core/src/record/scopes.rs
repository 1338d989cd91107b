//! Scopes, which say where an event or a sample comes from. In the trace a scope is its path, as the
//! number of a string. 0 is no scope.
#![forbid(unsafe_code)]

use super::details::Message;
use super::names::Namespace;
use super::{changes, process};
use crate::abi::*;
use crate::os::{self, PageVec};
use crate::schema::{Borrowed, Table};
use nvtxide_format::definition::{Definition, Subject};
use std::io::Write;

const ROOT: &[u8] = b"/";
/// A longer path is cut. Each scope below it would else repeat it.
const MAX_PATH: usize = 1024;

static REGISTERED: Table<u32> = Table::new();
/// By the id of a scope of the hardware, and the logical core.
static HARDWARE: Table<u32> = Table::new();

/// `None` for want of memory.
pub fn register(space: Namespace, id: u64, given: Borrowed<'_, nvtxScopeAttr_t>) -> Option<()> {
    let own = given.path().map_or(&[][..], |path| path.to_bytes());
    REGISTERED.insert(space.key(), id, define_below(path_of(space, given.parentScope), own)?)
}

/// The path of a process and a thread within the scope `parent`. An id of 0 is left out.
pub fn of_ids(parent: u32, pid: u32, tid: u32) -> u32 {
    let path = match (pid, tid) {
        (0, 0) => None,
        (_, 0) => define_formatted(parent, format_args!("process[{pid}]")),
        (0, _) => define_formatted(parent, format_args!("thread[{tid}]")),
        _ => define_formatted(parent, format_args!("process[{pid}]/thread[{tid}]")),
    };
    path.unwrap_or(parent)
}

fn define_below(parent: u32, mut own: &[u8]) -> Option<u32> {
    while let [b'/', rest @ ..] = own {
        own = rest;
    }
    match (text(parent), own) {
        (b"" | ROOT, b"") => define(ROOT),
        (b"" | ROOT, only) | (only, b"") => define(only),
        (parent, own) => {
            let mut path = PageVec::new();
            [parent, b"/", own].into_iter().try_for_each(|part| path.extend(part))?;
            define(&path)
        }
    }
}

/// Whether a scope's path depends on the thread that asks, or on where that runs.
pub fn is_changing(id: u64) -> bool {
    is_own_thread(id) || is_own_hardware(id)
}

fn is_own_hardware(id: u64) -> bool {
    matches!(
        id,
        NVTX_SCOPE_CURRENT_HW_SOCKET
            | NVTX_SCOPE_CURRENT_HW_CPU_PHYSICAL
            | NVTX_SCOPE_CURRENT_HW_CPU_LOGICAL
            | NVTX_SCOPE_CURRENT_HW_INNERMOST
    )
}

pub fn is_own_thread(id: u64) -> bool {
    matches!(id, NVTX_SCOPE_CURRENT_SW_THREAD | NVTX_SCOPE_CURRENT_SW_INNERMOST)
}

/// Also sees to it that this process's file has the path.
pub fn path_of(space: Namespace, id: u64) -> u32 {
    let path = match id {
        NVTX_SCOPE_NONE => None,
        NVTX_SCOPE_ROOT => define(ROOT),
        NVTX_SCOPE_CURRENT_HW_MACHINE => define(b"machine"),
        NVTX_SCOPE_CURRENT_HYPERVISOR => define(b"hypervisor"),
        NVTX_SCOPE_CURRENT_VM => define(b"VM"),
        NVTX_SCOPE_CURRENT_KERNEL => define(b"kernel"),
        NVTX_SCOPE_CURRENT_CONTAINER => define(b"container"),
        NVTX_SCOPE_CURRENT_OS => define(b"OS"),
        NVTX_SCOPE_CURRENT_SW_PROCESS => define(b"process"),
        _ if is_own_thread(id) => define_formatted(0, format_args!("thread[{}]", os::thread::id())),
        _ if is_own_hardware(id) => hardware(id, os::thread::cpu()),
        _ => REGISTERED.get(space.key(), id).copied().and_then(inherit),
    };
    path.unwrap_or(0)
}

fn hardware(id: u64, cpu: u32) -> Option<u32> {
    if let Some(&path) = HARDWARE.get(id, cpu.into()) {
        return inherit(path);
    }
    let path = match id {
        NVTX_SCOPE_CURRENT_HW_SOCKET => match os::thread::socket_and_core(cpu) {
            Some([socket, _]) => define_formatted(0, format_args!("socket[{socket}]")),
            None => define(b"socket"),
        },
        NVTX_SCOPE_CURRENT_HW_CPU_PHYSICAL => match os::thread::socket_and_core(cpu) {
            Some([socket, core]) => {
                define_formatted(0, format_args!("socket[{socket}]/core[{core}]"))
            }
            None => define(b"core"),
        },
        _ => define_formatted(0, format_args!("CPU[{cpu}]")),
    }?;
    HARDWARE.insert(id, cpu.into(), path).map(|()| path)
}

/// For a path that may have been defined before a fork.
fn inherit(path: u32) -> Option<u32> {
    if changes::generation() == 1 { Some(path) } else { define(text(path)) }
}

fn define_formatted(parent: u32, text: std::fmt::Arguments<'_>) -> Option<u32> {
    let mut path = std::io::Cursor::new([0; 40]);
    path.write_fmt(text).ok()?;
    define_below(parent, &path.get_ref()[..path.position() as usize])
}

/// Empty for no scope.
pub fn text(path: u32) -> &'static [u8] {
    Message::Registered(path).text()
}

fn define(path: &[u8]) -> Option<u32> {
    let path = &path[..path.len().min(MAX_PATH)];
    process::with(|process| {
        let id = process.register_string(path)?;
        process.define(Definition { id: id.into(), ..Definition::new(Subject::String, path) })?;
        Some(id)
    })
}
