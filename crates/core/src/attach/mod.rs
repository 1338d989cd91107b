//! Finding tools, and connecting them to the library's own slots and to other NVTX clients.

mod clients;
mod connection;
mod discover;
mod export_tables;
mod fanout;
mod once;
mod table;
mod tool;

use crate::abi::*;
use crate::os::{self, Undisturbed, allocator, race_checker};
use connection::Connection;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};
use table::{TABLES, Table};
use tool::Tool;

pub use clients::{serve_core, serve_extension};

/// The slots behind the exported functions and the headers.
pub static OWN_TABLE: &Table = &TABLES[0];

/// The outcome of discovery. Once published it is never freed, and replaced only if it has no tool.
struct Attachment {
    client: nvtxideClient,
    tools: Vec<Tool>,
    own: Connection,
}

static ATTACHMENT: AtomicPtr<Attachment> = AtomicPtr::new(std::ptr::null_mut());

/// Set once `nvtxGetExportTable` has been called: from then on anyone may fill a slot.
static IS_EXPOSED: AtomicBool = AtomicBool::new(false);

/// Offers a module to the tools, unless that has happened, and sets its gate. The gate stays
/// unknown if the caller is itself part of that offer.
pub fn resolve(module: Module, client: Option<&nvtxideClient>) {
    contain(|| {
        while let Some(attachment) = attachment(client) {
            attachment.set_gates(module);
            if std::ptr::eq(attachment, ATTACHMENT.load(SeqCst)) {
                break;
            }
        }
        true
    });
}

pub fn expose_export_table(id: u32) -> *const c_void {
    IS_EXPOSED.store(true, SeqCst);
    OWN_TABLE.wake_core();
    export_tables::get_export_table::<0>(id)
}

/// Lets neither a panic nor a changed `errno` reach the host, and puts off its cancellation.
fn contain(work: impl FnOnce() -> bool) -> bool {
    let _undisturbed = Undisturbed::new();
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(false)
}

fn published() -> Option<&'static Attachment> {
    // SAFETY: a published attachment is never freed.
    unsafe { ATTACHMENT.load(SeqCst).as_ref() }
}

impl Attachment {
    /// One tool is called directly, and several through the fan-out.
    fn tool(&self) -> Option<&Tool> {
        if self.tools.len() > 1 { Some(&fanout::TOOL) } else { self.tools.first() }
    }

    fn set_gates(&self, module: Module) {
        let Some(is_live) = self.own.connect(self.tool(), module) else { return };
        OWN_TABLE.set_gate(module, is_live);
        if IS_EXPOSED.load(SeqCst) {
            OWN_TABLE.wake_core();
        }
    }
}

/// Discovers the tools if need be. `None` while a tool's constructor calls NVTX from within that.
///
/// Racing threads each discover, and one publishes. Waiting instead could deadlock, since the
/// waiter may hold the loader's lock. Finding no tool calls no `malloc`, which may be the caller.
fn attachment(client: Option<&nvtxideClient>) -> Option<&'static Attachment> {
    thread_local!(static IS_DISCOVERING: Cell<bool> = const { Cell::new(false) });
    loop {
        let current = published();
        race_checker::acquired(&ATTACHMENT);
        // A library that calls later may bring a tool of its own, or other switches.
        let is_new = |current: &Attachment| client.is_some_and(|c| c.key() != current.client.key());
        if current.is_some_and(|current| !current.tools.is_empty() || !is_new(current)) {
            return current;
        }
        if IS_DISCOVERING.replace(true) {
            return None;
        }
        let client = client.copied().unwrap_or_else(discover::default_client);
        let found = discover::discover(&client);
        IS_DISCOVERING.set(false);
        if current.is_some() && found.tools.is_empty() {
            return current;
        }
        let old = current.map_or(std::ptr::null(), std::ptr::from_ref).cast_mut();
        let has_tools = !found.tools.is_empty();
        let new = Attachment { client, tools: found.tools, own: Connection::new(0) };
        let new = Box::into_raw(allocator::reserved_box(new)?);
        race_checker::released(&ATTACHMENT);
        if ATTACHMENT.compare_exchange(old, new, SeqCst, SeqCst).is_ok() {
            OWN_TABLE.forget_gates();
            found.notes.iter().for_each(os::log);
            if !has_tools {
                os::log("no tool is attached");
            }
        } else {
            // SAFETY: no other thread has seen it.
            drop(unsafe { Box::from_raw(new) });
        }
    }
}
