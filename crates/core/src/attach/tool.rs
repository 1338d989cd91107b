//! A tool, as a pair of entry points.

use crate::abi::*;
use std::borrow::Cow;
use std::cell::Cell;
use std::mem::transmute;

thread_local! {
    /// The argument of the entry point that this thread is in.
    static OFFER: Cell<usize> = const { Cell::new(0) };
}

/// Whether a tool is handing back the very slots that it is being offered.
pub fn is_being_offered(argument: usize) -> bool {
    argument != 0 && OFFER.get() == argument
}

fn offer(argument: usize, enter: impl FnOnce() -> c_int) -> bool {
    let outer = OFFER.replace(argument);
    let answer = enter();
    OFFER.set(outer);
    answer != 0
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The recorder or the fan-out.
    BuiltIn,
    /// Named in `NVTX_INJECTION64_PATH`, so header-only clients call it directly.
    Injected,
    /// Loaded from another path.
    Loaded,
    /// Static or pre-injected.
    Linked,
}

pub struct Tool {
    pub name: Cow<'static, str>,
    pub origin: Origin,
    pub core: NvtxInitializeInjectionNvtxFunc_t,
    pub extension: NvtxExtInitializeInjectionFunc_t,
}

impl Tool {
    /// `entries` are the addresses of the core and the extension entry point.
    pub fn at(name: Cow<'static, str>, origin: Origin, entries: [Option<usize>; 2]) -> Self {
        let [core, extension] = entries.map(|entry| entry.unwrap_or(0));
        // SAFETY: the protocol fixes the type of each entry point, and 0 is `None`.
        let (core, extension) = unsafe {
            (
                transmute::<usize, NvtxInitializeInjectionNvtxFunc_t>(core),
                transmute::<usize, NvtxExtInitializeInjectionFunc_t>(extension),
            )
        };
        Self { name, origin, core, extension }
    }

    pub fn entries(&self) -> [Option<usize>; 2] {
        [self.core.map(|entry| entry as usize), self.extension.map(|entry| entry as usize)]
    }

    /// # Safety
    /// `get_export_table` follows the injection protocol.
    pub unsafe fn attach_core(&self, get_export_table: NvtxGetExportTableFunc_t) -> bool {
        let argument = get_export_table.map_or(0, |get| get as usize);
        // SAFETY: the caller's promise.
        self.core.is_some_and(|entry| offer(argument, || unsafe { entry(get_export_table) }))
    }

    /// As in NVTX, a loaded tool that knows no extensions counts as accepting them: it handles
    /// none of their calls, and its domains are enabled.
    ///
    /// # Safety
    /// `info` follows the injection protocol.
    pub unsafe fn attach_extension(&self, info: *mut nvtxExtModuleInfo_t) -> bool {
        let is_loaded = matches!(self.origin, Origin::Injected | Origin::Loaded);
        // SAFETY: the caller's promise.
        self.extension.map_or(is_loaded, |entry| offer(info.addr(), || unsafe { entry(info) }))
    }
}
