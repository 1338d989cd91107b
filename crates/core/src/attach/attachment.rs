//! Attaching the process's tools to the library's own slots.
#![forbid(unsafe_code)]

use super::connection::Connection;
use super::table::OWN_TABLE;
use super::tool::Tool;
use super::{export_tables, fanout, tool_list};
use crate::abi::*;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static CONNECTION: Connection = Connection::new(0);

/// Set once `nvtxGetExportTable` has been called: from then on anyone may fill a slot.
static IS_EXPOSED: AtomicBool = AtomicBool::new(false);

/// One tool is called directly, and several through the fan-out.
pub fn receiver(tools: &'static [Tool]) -> Option<&'static Tool> {
    if tools.len() > 1 { Some(&fanout::TOOL) } else { tools.first() }
}

/// Offers a module to the tools, unless that has happened, and sets its gate. The gate stays
/// unknown if the caller is itself part of that offer.
pub fn attach(module: Module, client: &nvtxideClient) {
    if module == Module::Payload {
        note_long_double(client.otherSources & NVTXIDE_USES_WIDE_LONG_DOUBLE != 0);
    }
    while let Some(tools) = tool_list::get_or_search(client) {
        let Some(is_live) = CONNECTION.connect(receiver(tools), module) else { return };
        OWN_TABLE.set_gate(module, is_live);
        if IS_EXPOSED.load(SeqCst) {
            OWN_TABLE.wake_core();
        }
        // Otherwise another thread has found tools meanwhile, and the gate is wrong.
        if tools.len() == tool_list::get().len() {
            return;
        }
    }
}

pub fn expose_export_table(id: u32) -> *const c_void {
    IS_EXPOSED.store(true, SeqCst);
    OWN_TABLE.wake_core();
    export_tables::get_export_table::<0>(id)
}
