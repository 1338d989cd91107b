//! A tool that passes every call on to several tools, each with its own handles and ids.
#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod arguments;
#[allow(unsafe_code)]
mod copies;
#[allow(unsafe_code)]
mod forward;
mod ids;
mod payloads;
mod results;
mod structs;

use super::connection::Connection;
use super::table::MAX_TOOLS;
use super::tool::{Origin, Tool};
use crate::abi::Module;
use copies::Arena;
use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub static TOOL: Tool = Tool {
    name: Cow::Borrowed("the fan-out"),
    origin: Origin::BuiltIn,
    core: Some(forward::attach_core),
    extension: Some(forward::attach_extension),
};

/// One per tool. However many clients the process has, each tool attaches once, to its own table.
static CONNECTIONS: [Connection; MAX_TOOLS] = {
    let mut connections = [const { Connection::new(0) }; MAX_TOOLS];
    let mut index = 0;
    while index < MAX_TOOLS {
        connections[index] = Connection::new(1 + index);
        index += 1;
    }
    connections
};

/// The length of `tools()`. It is set before any client can call the fan-out.
static TOOL_COUNT: AtomicUsize = AtomicUsize::new(0);

/// What each tool returned from one call, or 0.
type PerTool = [u64; MAX_TOOLS];

fn tools() -> &'static [Tool] {
    super::tool_list::get()
}

#[inline(always)]
fn tool_count() -> usize {
    TOOL_COUNT.load(Relaxed).min(MAX_TOOLS)
}

/// Whether any tool takes the module, or may yet: a tool that is initialising can itself be the
/// client that asks.
fn connect(module: Module) -> bool {
    TOOL_COUNT.store(tools().len(), Relaxed);
    let mut is_wanted = false;
    for (tool, connection) in tools().iter().zip(&CONNECTIONS) {
        let outcome = connection.connect(Some(tool), module);
        if let Some(is_live) = outcome {
            connection.table().set_gate(module, is_live);
        }
        is_wanted |= outcome != Some(false);
    }
    is_wanted
}

/// What some arguments of a call need to know of the others, as the client gave them.
#[derive(Clone, Copy, Default)]
struct Context {
    domain: u64,
    /// The last plain id.
    id: u64,
    /// The `size_t` argument: the length of a list, or the size of a sample.
    count: usize,
}

/// Makes a call's arguments fit for one tool.
#[derive(Clone, Copy)]
struct Translator<'a> {
    tool: usize,
    context: Context,
    /// Holds the copies until the tool has been called.
    arena: &'a Arena,
}
