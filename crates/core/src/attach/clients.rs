//! Acting as the tool of other NVTX clients, such as programs with NVIDIA's headers.
#![forbid(unsafe_code)]

use super::tool::{Offer, Origin, Tool};
use super::{attachment, discover, tool_list};
use crate::os;
use nvtxide_setup::settings::INJECTION_PATH;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// Attaches the process's tools to a client's slots. Tells whether they took them.
pub fn serve(offer: Offer) -> bool {
    if offer.is_in_progress() {
        os::log("a tool tried to attach nvtxide to itself");
        return false;
    }
    let tools = tool_list::get_or_search(&discover::default_client()).unwrap_or_default();
    match tools {
        [first, rest @ ..] if is_named_by_injection_path(first) => serve_behind_tool(offer, rest),
        _ => attachment::receiver(tools).is_some_and(|tool| tool.attach(offer)),
    }
}

fn is_named_by_injection_path(tool: &Tool) -> bool {
    tool.origin == Origin::Injected
        && os::setting(INJECTION_PATH).is_some_and(|path| *path == *tool.name)
}

/// Clients go to the tool in `NVTX_INJECTION64_PATH`, so this one came through that tool, and
/// passing its calls back would be a loop. Only the `rest` of the tools may hear it.
fn serve_behind_tool(offer: Offer, rest: &[Tool]) -> bool {
    /// Whether that tool has passed a client's core on to this library.
    static IS_CHAINED: AtomicBool = AtomicBool::new(false);

    match rest {
        [tool] if offer.is_core() => {
            IS_CHAINED.store(true, SeqCst);
            tool.attach(offer)
        }
        [tool] if IS_CHAINED.load(SeqCst) => tool.attach(offer),
        _ if offer.is_core() => {
            os::log("a tool that passes calls to nvtxide can have exactly one tool behind it");
            false
        }
        // The client looked in a tool that has no such entry point but is linked to nvtxide.
        _ => true,
    }
}
