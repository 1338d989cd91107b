//! Which copy of the library serves the process.
//!
//! Each library file is a whole copy, and so is each binary with the archive in it. Later copies
//! leave everything to the one that was loaded first, so the process has one set of slots and tools.

use super::table::Table;
use super::{discover, tool_list};
use crate::abi::*;
use crate::os::copies;
use once_cell::race::OnceRef;
use std::cell::Cell;

/// How one copy calls another, which may be of any release. A change needs a new type of note in
/// `os::copies`.
#[repr(C)]
pub struct Entries {
    pub resolve: extern "C" fn(c_uint, &nvtxideClient) -> &'static Table,
    pub export_table: extern "C" fn(u32) -> *const c_void,
    pub serve_core: unsafe extern "C" fn(NvtxGetExportTableFunc_t) -> c_int,
    pub serve_extension: unsafe extern "C" fn(*mut nvtxExtModuleInfo_t) -> c_int,
}

static FIRST: OnceRef<'static, Entries> = OnceRef::new();

/// The copy that is to serve `client`: the first one, or `own`. `None` if the search for it has
/// itself led to the call, as through an annotated `malloc`.
pub fn serving(own: &'static Entries, client: &nvtxideClient) -> Option<&'static Entries> {
    thread_local!(static IS_SEARCHING: Cell<bool> = const { Cell::new(false) });
    if let Some(first) = FIRST.get() {
        return Some(first);
    }
    if !tool_list::get().is_empty() {
        return Some(own);
    }
    if IS_SEARCHING.replace(true) {
        return None;
    }
    let landmark = std::ptr::from_ref(own).addr();
    let first = if wants_to_share(client) { copies::first_unless(landmark) } else { None };
    IS_SEARCHING.set(false);
    // SAFETY: each copy's note points to its entries, and the first copy stays loaded.
    let first = first.map(|address| unsafe { &*(address as *const Entries) });
    Some(first.map_or(own, |first| FIRST.get_or_init(|| first)))
}

/// The archive stands in for NVIDIA's headers, with which each binary has its own static tool and
/// can be unloaded. It gives that up only for what must be single: the recorder and the fan-out.
fn wants_to_share(client: &nvtxideClient) -> bool {
    !copies::is_from_archive() || discover::wants_own_tools(client)
}
