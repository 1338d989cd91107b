//! The slots that tools write their callbacks into.
#![forbid(unsafe_code)]

use crate::abi::*;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicUsize};

/// Each tool needs export functions of its own, since the protocol passes them no context.
pub const MAX_TOOLS: usize = 16;

/// The library's own table, then one for each tool of the fan-out.
pub static TABLES: [Table; 1 + MAX_TOOLS] = [const { Table::new() }; 1 + MAX_TOOLS];

/// The slots behind the exported functions and the headers.
pub static OWN_TABLE: &Table = &TABLES[0];

/// An `nvtxideTable` that threads share.
#[repr(C)]
pub struct Table {
    gates: [AtomicU8; NVTXIDE_MODULES],
    slots: [[AtomicUsize; NVTXIDE_SLOTS]; NVTXIDE_MODULES],
}

const _: () = assert!(size_of::<Table>() == size_of::<nvtxideTable>());

impl Table {
    pub(super) const fn new() -> Self {
        Self {
            gates: [const { AtomicU8::new(NVTXIDE_GATE_UNKNOWN) }; NVTXIDE_MODULES],
            slots: [const { [const { AtomicUsize::new(0) }; NVTXIDE_SLOTS] }; NVTXIDE_MODULES],
        }
    }

    pub fn as_c(&self) -> *const nvtxideTable {
        std::ptr::from_ref(self).cast()
    }

    #[inline(always)]
    pub fn gate(&self, module: Module) -> u8 {
        self.gates[module as usize].load(Acquire)
    }

    /// The core modules are attached together, so setting one sets all.
    pub fn set_gate(&self, module: Module, is_live: bool) {
        let gate = if is_live { NVTXIDE_GATE_LIVE } else { NVTXIDE_GATE_IDLE };
        let modules = if module.extension().is_some() { &[module][..] } else { &Module::CORE };
        modules.iter().for_each(|module| self.gates[*module as usize].store(gate, SeqCst));
    }

    pub fn forget_gates(&self) {
        self.gates.iter().for_each(|gate| gate.store(NVTXIDE_GATE_UNKNOWN, SeqCst));
    }

    /// Makes core calls look at their slots although no tool was found.
    pub fn wake_core(&self) {
        for module in Module::CORE {
            let gate = &self.gates[module as usize];
            _ = gate.compare_exchange(NVTXIDE_GATE_IDLE, NVTXIDE_GATE_LIVE, SeqCst, SeqCst);
        }
    }

    pub fn slots(&self, module: Module) -> &[AtomicUsize; NVTXIDE_SLOTS] {
        &self.slots[module as usize]
    }

    #[inline(always)]
    pub fn callback(&self, function: Function) -> Option<usize> {
        let slot = self.slots(function.module())[function.id()].load(Acquire);
        (slot > NVTXIDE_SLOT_EMPTY).then_some(slot)
    }

    pub fn set_callback(&self, function: Function, callback: usize) {
        self.slots(function.module())[function.id()].store(callback, Release);
    }

    pub fn clear(&self, module: Module) {
        self.slots(module).iter().for_each(|slot| slot.store(0, Relaxed));
    }
}
