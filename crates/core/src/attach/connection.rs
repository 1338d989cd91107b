//! Offering one table to one tool, module by module and once each.
#![forbid(unsafe_code)]

use super::export_tables;
use super::once::{Attempt, Once};
use super::table::{TABLES, Table};
use super::tool::{self, Origin, Tool};
use crate::abi::*;
use crate::os;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

pub struct Connection {
    /// An index into `TABLES`.
    table: usize,
    /// By module number. All core modules share the step of `Module::Core`.
    steps: [Once; NVTXIDE_MODULES],
    has_offered_extension: AtomicBool,
}

impl Connection {
    pub const fn new(table: usize) -> Self {
        Self {
            table,
            steps: [const { Once::new() }; NVTXIDE_MODULES],
            has_offered_extension: AtomicBool::new(false),
        }
    }

    pub fn table(&self) -> &'static Table {
        &TABLES[self.table]
    }

    /// Whether the tool has accepted the module. `None` while it is still deciding.
    pub fn connect(&self, tool: Option<&Tool>, module: Module) -> Option<bool> {
        let Some(tool) = tool else { return Some(false) };
        let core =
            self.steps[Module::Core as usize].run(|attempt| self.offer_core(tool, attempt))?;
        let Some(extension) = module.extension() else { return Some(core) };
        self.steps[module as usize]
            .run(|attempt| self.offer_extension(tool, module, extension, attempt))
    }

    fn offer_core(&self, tool: &Tool, attempt: Attempt) -> bool {
        let is_accepted =
            may_enter(tool, attempt) && tool.attach(export_tables::core_offer(self.table));
        if is_accepted {
            os::log(format_args!("attached {}", tool.name));
        } else if tool.core.is_some() {
            os::log(format_args!("{} refused to attach", tool.name));
            Module::CORE.into_iter().for_each(|module| self.table().clear(module));
        }
        is_accepted
    }

    fn offer_extension(
        &self,
        tool: &Tool,
        module: Module,
        extension: Extension,
        attempt: Attempt,
    ) -> bool {
        extern "C" fn always_enabled(_: nvtxDomainHandle_t) -> u8 {
            1
        }

        self.announce_extension(tool);
        let table = self.table();
        let is_accepted = may_enter(tool, attempt)
            && export_tables::with_extension_offer(self.table, module, extension, |offer| {
                tool.attach(offer)
            });
        if !is_accepted {
            os::log(format_args!("{} does not take the {module:?} extension", tool.name));
            table.clear(module);
        } else if module == Module::Payload
            && table.callback(Function::nvtxDomainIsEnabled).is_none()
        {
            let callback = always_enabled as *const () as usize;
            table.set_callback(Function::nvtxDomainIsEnabled, callback);
        }
        is_accepted
    }

    /// NVTX calls `nvtxInitialize` each time that it has to look for the extension entry point.
    /// The tools of a fan-out get that call from the fan-out's client.
    fn announce_extension(&self, tool: &Tool) {
        let is_entry_known =
            self.has_offered_extension.swap(true, SeqCst) && tool.extension.is_some();
        if self.table == 0 && !is_entry_known {
            tool::call_initialize(self.table());
        }
    }
}

/// A foreign tool that a fork caught while it initialised may hold locks that nobody will release.
fn may_enter(tool: &Tool, attempt: Attempt) -> bool {
    attempt == Attempt::First || tool.origin == Origin::BuiltIn
}
