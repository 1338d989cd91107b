//! A tool, as a pair of entry points.

use crate::abi::*;
use std::borrow::Cow;
use std::mem::transmute;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The recorder or the fan-out.
    BuiltIn,
    /// Loaded from a path.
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
    pub fn at(name: String, origin: Origin, entries: [Option<usize>; 2]) -> Self {
        let [core, extension] = entries.map(|entry| entry.unwrap_or(0));
        // SAFETY: the protocol fixes the type of each entry point, and 0 is `None`.
        let (core, extension) = unsafe {
            (
                transmute::<usize, NvtxInitializeInjectionNvtxFunc_t>(core),
                transmute::<usize, NvtxExtInitializeInjectionFunc_t>(extension),
            )
        };
        Self { name: name.into(), origin, core, extension }
    }

    pub fn entries(&self) -> [Option<usize>; 2] {
        [self.core.map(|entry| entry as usize), self.extension.map(|entry| entry as usize)]
    }

    /// # Safety
    /// `get_export_table` follows the injection protocol.
    pub unsafe fn attach_core(&self, get_export_table: NvtxGetExportTableFunc_t) -> bool {
        // SAFETY: the caller's promise.
        self.core.is_some_and(|entry| unsafe { entry(get_export_table) } != 0)
    }

    /// As in NVTX, a loaded tool that knows no extensions counts as accepting them: it handles
    /// none of their calls, and its domains are enabled.
    ///
    /// # Safety
    /// `info` follows the injection protocol.
    pub unsafe fn attach_extension(&self, info: *mut nvtxExtModuleInfo_t) -> bool {
        // SAFETY: the caller's promise.
        self.extension.map_or(self.origin == Origin::Loaded, |entry| unsafe { entry(info) } != 0)
    }
}
