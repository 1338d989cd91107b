//! Acting as the tool of other NVTX clients, further copies of this library among them.

use super::discover;
use super::tool::{self, Origin, Tool};
use super::{attachment, contain};
use crate::abi::*;
use crate::os::{self, copies};
use nvtxide_setup::settings::INJECTION_PATH;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// The entry points for later copies, which may be of any version.
#[repr(C)]
struct CopyEntries {
    core: NvtxInitializeInjectionNvtxFunc_t,
    extension: NvtxExtInitializeInjectionFunc_t,
}

static COPY_ENTRIES: CopyEntries =
    CopyEntries { core: Some(core_for_copy), extension: Some(extension_for_copy) };
copies::mark_this_copy!(COPY_ENTRIES);

/// Whether the tool in `NVTX_INJECTION64_PATH` has passed a client on to this library.
static IS_CHAINED: AtomicBool = AtomicBool::new(false);

/// The copy that was loaded before this one, as a tool.
pub fn earlier_copy() -> Option<Tool> {
    let entries = copies::first()? as *const CopyEntries;
    // SAFETY: each copy's note points to its entries, and the first copy stays loaded.
    let CopyEntries { core, extension } = *unsafe { &*entries };
    (!std::ptr::eq(entries, &COPY_ENTRIES)).then(|| Tool {
        name: "the first copy of nvtxide".into(),
        origin: Origin::Loaded,
        core,
        extension,
    })
}

fn for_copy(attach: impl FnOnce(&Tool) -> bool) -> c_int {
    let client = discover::default_client();
    contain(|| attachment(Some(&client)).and_then(|found| found.tool()).is_some_and(attach)).into()
}

unsafe extern "C" fn core_for_copy(get_export_table: NvtxGetExportTableFunc_t) -> c_int {
    // SAFETY: the other copy follows the injection protocol.
    for_copy(|tool| unsafe { tool.attach_core(get_export_table) })
}

unsafe extern "C" fn extension_for_copy(info: *mut nvtxExtModuleInfo_t) -> c_int {
    // SAFETY: the other copy follows the injection protocol.
    for_copy(|tool| unsafe { tool.attach_extension(info) })
}

/// Who is to hear a client that calls the exported entry points.
enum Audience {
    Everyone(&'static Tool),
    /// Clients go to the tool in `NVTX_INJECTION64_PATH`, so this one came through that tool, and
    /// passing its calls back would be a loop. This is the one tool beside it.
    Rest(Option<&'static Tool>),
}

/// `offer` is the address that the client passed.
fn audience(offer: usize) -> Option<Audience> {
    if tool::is_being_offered(offer) {
        os::log("a tool tried to attach nvtxide to itself");
        return None;
    }
    let found = attachment(None)?;
    let (first, rest) = found.tools.split_first()?;
    let is_named = || os::setting(INJECTION_PATH).is_some_and(|path| *path == *first.name);
    Some(if first.origin == Origin::Injected && is_named() {
        Audience::Rest(rest.first().filter(|_| rest.len() == 1))
    } else {
        Audience::Everyone(found.tool()?)
    })
}

/// # Safety
/// `get_export_table` follows the injection protocol.
pub unsafe fn serve_core(get_export_table: NvtxGetExportTableFunc_t) -> bool {
    contain(|| {
        let tool = match audience(get_export_table.map_or(0, |get| get as usize)) {
            Some(Audience::Everyone(tool)) => tool,
            Some(Audience::Rest(Some(tool))) => {
                IS_CHAINED.store(true, SeqCst);
                tool
            }
            Some(Audience::Rest(None)) => {
                os::log("a tool that passes calls to nvtxide can have exactly one tool behind it");
                return false;
            }
            None => return false,
        };
        // SAFETY: the caller's promise.
        unsafe { tool.attach_core(get_export_table) }
    })
}

/// # Safety
/// `info` follows the injection protocol.
pub unsafe fn serve_extension(info: *mut nvtxExtModuleInfo_t) -> bool {
    contain(|| {
        let tool = match audience(info.addr()) {
            Some(Audience::Everyone(tool)) => tool,
            Some(Audience::Rest(Some(tool))) if IS_CHAINED.load(SeqCst) => tool,
            // The client looked in a tool that has no such entry point but is linked to nvtxide.
            Some(Audience::Rest(_)) => return true,
            None => return false,
        };
        // SAFETY: the caller's promise.
        unsafe { tool.attach_extension(info) }
    })
}
