//! The tools of this process. Once there are any, the list never changes.
#![forbid(unsafe_code)]

use super::discover::discover;
use super::table::OWN_TABLE;
use super::tool::Tool;
use crate::abi::nvtxideClient;
use crate::os::{self, race_checker};
use once_cell::race::OnceBox;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static TOOLS: OnceBox<Vec<Tool>> = OnceBox::new();

pub fn get() -> &'static [Tool] {
    TOOLS.get().map_or(&[], Vec::as_slice)
}

/// Looks for tools unless there are some: a library that calls later may bring its own, or other
/// switches. `None` if a tool's constructor calls NVTX from within that search.
///
/// Racing threads each search, and one publishes. Waiting instead could deadlock, since the waiter
/// may hold the loader's lock. Finding no tool calls no `malloc`, which may be the caller.
pub fn get_or_search(client: &nvtxideClient) -> Option<&'static [Tool]> {
    thread_local!(static IS_SEARCHING: Cell<bool> = const { Cell::new(false) });
    if get().is_empty() {
        if IS_SEARCHING.replace(true) {
            return None;
        }
        let found = discover(client);
        publish(found.tools, &found.notes);
        IS_SEARCHING.set(false);
    }
    let tools = get();
    race_checker::acquired(&TOOLS);
    Some(tools)
}

fn publish(tools: Vec<Tool>, notes: &[String]) {
    static HAS_FOUND_NONE: AtomicBool = AtomicBool::new(false);
    if tools.is_empty() {
        if !HAS_FOUND_NONE.swap(true, SeqCst) {
            notes.iter().for_each(os::log);
            os::log("no tool is attached");
        }
        return;
    }
    let tools = Box::new(tools);
    race_checker::released(&TOOLS);
    if TOOLS.set(tools).is_ok() {
        OWN_TABLE.forget_gates();
        notes.iter().for_each(os::log);
    }
}
