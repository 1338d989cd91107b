//! What the exported functions call. Each passes its work to the copy that serves the process.

use super::copies::{self, Entries};
use super::table::{OWN_TABLE, Table};
use super::tool::Offer;
use super::{attachment, clients, discover};
use crate::abi::*;
use crate::edge;
use crate::os::{self, Undisturbed, loader};
use once_cell::race::OnceRef;
use std::ptr::null;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static OWN_ENTRIES: Entries = Entries {
    resolve: resolve_here,
    export_table: export_table_here,
    serve_core: serve_core_here,
    serve_extension: serve_extension_here,
};
os::copies::mark_this_copy!(OWN_ENTRIES);

/// Offers a module to the tools, unless that has happened. Returns the process's table.
pub fn resolve(module: Module, client: Option<&nvtxideClient>) -> &'static Table {
    if is_in_static_program() {
        OWN_TABLE.set_gate(module, false);
        return OWN_TABLE;
    }
    let client = client.copied().unwrap_or_else(discover::default_client);
    serving(&client).map_or(OWN_TABLE, |copy| (copy.resolve)(module as c_uint, &client))
}

/// The table for an exported function whose own gate is unknown. In a later copy it always is.
#[inline(always)]
pub fn table_for_exports(module: Module) -> &'static Table {
    static FIRST_COPYS_TABLE: OnceRef<'static, Table> = OnceRef::new();

    #[cold]
    #[inline(never)]
    fn resolve_and_remember(module: Module) -> &'static Table {
        let table = resolve(module, None);
        if !std::ptr::eq(table, OWN_TABLE) {
            let _ = FIRST_COPYS_TABLE.set(table);
        }
        table
    }

    match FIRST_COPYS_TABLE.get() {
        Some(table) if table.gate(module) != NVTXIDE_GATE_UNKNOWN => table,
        _ => resolve_and_remember(module),
    }
}

pub fn export_table(id: u32) -> *const c_void {
    (serving(&discover::default_client()).unwrap_or(&OWN_ENTRIES).export_table)(id)
}

/// # Safety
/// `get_export_table` follows the injection protocol.
pub unsafe fn serve_core(get_export_table: NvtxGetExportTableFunc_t) -> c_int {
    // SAFETY: the other copy's function has the same rule.
    serving(&discover::default_client())
        .map_or(0, |copy| unsafe { (copy.serve_core)(get_export_table) })
}

/// # Safety
/// `info` follows the injection protocol.
pub unsafe fn serve_extension(info: *mut nvtxExtModuleInfo_t) -> c_int {
    // SAFETY: the other copy's function has the same rule.
    serving(&discover::default_client()).map_or(0, |copy| unsafe { (copy.serve_extension)(info) })
}

fn serving(client: &nvtxideClient) -> Option<&'static Entries> {
    if is_in_static_program() {
        return None;
    }
    undisturbed(None, || copies::serving(&OWN_ENTRIES, client))
}

/// A fully static program loads a library with a second C library, under which thread-local
/// variables, thread exits and forks do not work.
fn is_in_static_program() -> bool {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    let is_static = loader::is_loaded_by_static_program();
    if is_static && crate::record::is_requested() && !HAS_WARNED.swap(true, SeqCst) {
        os::warn("a fully static program is recorded only if it is linked with libnvtxide.a");
    }
    is_static
}

/// Lets neither a panic nor a changed `errno` reach the host, and puts off its cancellation.
fn undisturbed<T>(fallback: T, work: impl FnOnce() -> T) -> T {
    let _undisturbed = Undisturbed::new();
    edge::guard(fallback, work)
}

extern "C" fn resolve_here(module: c_uint, client: &nvtxideClient) -> &'static Table {
    if let Some(module) = Module::from_number(module) {
        undisturbed((), || attachment::attach(module, client));
    }
    OWN_TABLE
}

extern "C" fn export_table_here(id: u32) -> *const c_void {
    edge::guard(null(), || attachment::expose_export_table(id))
}

unsafe extern "C" fn serve_core_here(get_export_table: NvtxGetExportTableFunc_t) -> c_int {
    // SAFETY: the client follows the injection protocol.
    let offer = unsafe { Offer::core(get_export_table) };
    undisturbed(false, || clients::serve(offer)).into()
}

unsafe extern "C" fn serve_extension_here(info: *mut nvtxExtModuleInfo_t) -> c_int {
    // SAFETY: the client follows the injection protocol, and waits for this call.
    let offer = unsafe {
        note_entry_types(info);
        Offer::extension(info)
    };
    undisturbed(false, || clients::serve(offer)).into()
}
