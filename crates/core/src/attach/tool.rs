//! A tool, as a pair of entry points, and the calls into it.

use super::table::Table;
use crate::abi::*;
use crate::os::loader::{self, Library};
use std::borrow::Cow;
use std::cell::Cell;
use std::ffi::CStr;
use std::mem::transmute;

thread_local! {
    /// The address of the offer whose entry point this thread is in.
    static CURRENT_OFFER: Cell<usize> = const { Cell::new(0) };
}

/// A client's slots, as the argument of an entry point.
pub struct Offer(Argument);

enum Argument {
    Core(NvtxGetExportTableFunc_t),
    Extension(*mut nvtxExtModuleInfo_t),
}

impl Offer {
    /// # Safety
    /// `get_export_table` follows the injection protocol.
    pub unsafe fn core(get_export_table: NvtxGetExportTableFunc_t) -> Self {
        Self(Argument::Core(get_export_table))
    }

    /// # Safety
    /// `info` follows the injection protocol, and outlives the offer.
    pub unsafe fn extension(info: *mut nvtxExtModuleInfo_t) -> Self {
        Self(Argument::Extension(info))
    }

    pub fn is_core(&self) -> bool {
        matches!(self.0, Argument::Core(_))
    }

    /// Whether a tool is handing back the very slots that it is being offered.
    pub fn is_in_progress(&self) -> bool {
        self.address() != 0 && self.address() == CURRENT_OFFER.get()
    }

    fn address(&self) -> usize {
        match self.0 {
            Argument::Core(get_export_table) => get_export_table.map_or(0, |get| get as usize),
            Argument::Extension(info) => info.addr(),
        }
    }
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
    /// The entry points that `library` has under the names of the core's and the extensions'.
    pub fn in_library(name: Cow<'static, str>, library: &Library, names: [&CStr; 2]) -> Self {
        // SAFETY: the protocol fixes the type of what has these names.
        unsafe { Self::at(name, Origin::Loaded, names.map(|name| library.symbol(name))) }
    }

    /// The entry points that the program has put into the `*_fnptr` variables.
    pub fn in_program() -> Self {
        // SAFETY: the protocol fixes the type of those variables.
        unsafe { Self::at("the static tool".into(), Origin::Linked, loader::static_tool()) }
    }

    /// # Safety
    /// `entries` are the addresses of a core and an extension entry point.
    unsafe fn at(name: Cow<'static, str>, origin: Origin, entries: [Option<usize>; 2]) -> Self {
        let [core, extension] = entries.map(|entry| entry.unwrap_or(0));
        // SAFETY: each is such a function, or 0, which is `None`.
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

    pub fn has_entries(&self) -> bool {
        self.core.is_some() || self.extension.is_some()
    }

    /// Tells whether the tool accepts. As in NVTX, a loaded tool that knows no extensions counts as
    /// accepting them: it handles none of their calls, and its domains are enabled.
    pub fn attach(&self, offer: Offer) -> bool {
        let outer = CURRENT_OFFER.replace(offer.address());
        let is_accepted = match (offer.0, self.core, self.extension) {
            // SAFETY: an offer follows the protocol.
            (Argument::Core(get_export_table), Some(core), _) => unsafe {
                core(get_export_table) != 0
            },
            // SAFETY: as above.
            (Argument::Extension(info), _, Some(extension)) => unsafe { extension(info) != 0 },
            (Argument::Core(_), None, _) => false,
            (Argument::Extension(_), _, None) => {
                matches!(self.origin, Origin::Injected | Origin::Loaded)
            }
        };
        CURRENT_OFFER.set(outer);
        is_accepted
    }
}

/// Calls the `nvtxInitialize` callback of the tool that has attached to `table`, if it has one.
pub fn call_initialize(table: &Table) {
    if let Some(callback) = table.callback(Function::nvtxInitialize) {
        // SAFETY: a tool puts a callback of this type into this slot.
        unsafe { transmute::<usize, signature::nvtxInitialize>(callback)(std::ptr::null()) }
    }
}
