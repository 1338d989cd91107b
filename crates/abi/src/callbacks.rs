//! The tool's side of injection: a set of callbacks, and writing it into a client's slots.

use super::*;
use std::sync::atomic::{AtomicUsize, Ordering};

macro_rules! define_callbacks {
    ($($module:ident { $(
        $(#[$doc:meta])* $id:literal $name:ident($($arg:ident: $type:ty),*) $(-> $ret:ty)?;
    )* })*) => {
        /// The type of each function's callback. A tool may unwind through it, as when its
        /// thread is cancelled.
        pub mod signature {
            use super::*;
            $($(pub type $name = unsafe extern "C-unwind" fn($($type),*) $(-> $ret)?;)*)*
        }

        /// What a tool handles.
        #[derive(Clone, Copy)]
        pub struct Callbacks {
            $($(pub $name: Option<signature::$name>,)*)*
        }

        impl Callbacks {
            pub const NONE: Self = Self { $($($name: None,)*)* };

            fn address(&self, function: Function) -> Option<usize> {
                match function {
                    $($(Function::$name => self.$name.map(|callback| callback as usize),)*)*
                }
            }
        }
    };
}
for_each_function!(define_callbacks);

impl Callbacks {
    /// Does the work of `InitializeInjectionNvtx2`. Fills as much as the client's tables hold,
    /// and tells whether there was any.
    ///
    /// # Safety
    /// `get_export_table` is NULL or follows the injection protocol.
    pub unsafe fn install_core(&self, get_export_table: NvtxGetExportTableFunc_t) -> bool {
        use NvtxCallbackModule::*;
        let Some(get_export_table) = get_export_table else { return false };
        // SAFETY: the client returns NULL or a table that starts with its own size.
        let get_module = unsafe {
            get_export_table(NvtxExportTableID::NVTX_ETID_CALLBACKS as u32)
                .cast::<NvtxExportTableCallbacks>()
                .as_ref()
                .filter(|table| table.struct_size >= size_of::<NvtxExportTableCallbacks>())
                .and_then(|table| table.GetModuleFunctionTable)
        };
        let Some(get_module) = get_module else { return false };

        let numbers = [
            NVTX_CB_MODULE_CORE,
            NVTX_CB_MODULE_CUDA,
            NVTX_CB_MODULE_OPENCL,
            NVTX_CB_MODULE_CUDART,
            NVTX_CB_MODULE_CORE2,
            NVTX_CB_MODULE_SYNC,
        ];
        let mut installed = false;
        for (module, number) in Module::CORE.into_iter().zip(numbers) {
            let (mut table, mut size) = (std::ptr::null_mut(), 0);
            // SAFETY: on success `table` holds `size` pointers, each NULL or to a slot.
            unsafe {
                if get_module(number, &mut table, &mut size) != 0 && !table.is_null() {
                    self.fill(module, size as usize, |id| table.add(id).read().cast());
                    installed = true;
                }
            }
        }
        installed
    }

    /// Does the work of `InitializeInjectionNvtxExtension`. Refuses an extension that it does not
    /// know, or one of another ABI.
    ///
    /// # Safety
    /// `info` is NULL or follows the injection protocol.
    pub unsafe fn install_extension(&self, info: *mut nvtxExtModuleInfo_t) -> bool {
        // SAFETY: the caller's promise.
        let Some(info) = (unsafe { info.as_ref() }) else { return false };
        let Some(module) = info.module() else { return false };
        // SAFETY: `segments` holds `segmentsCount` segments of `slotCount` slots each.
        unsafe {
            let Some(segment) = info.segments.as_ref().filter(|_| info.segmentsCount > 0) else {
                return false;
            };
            if segment.functionSlots.is_null() {
                return false;
            }
            self.fill(module, segment.slotCount, |id| segment.functionSlots.add(id).cast());
        }
        true
    }

    /// # Safety
    /// Below `size`, `slot` returns NULL or a slot.
    unsafe fn fill(&self, module: Module, size: usize, slot: impl Fn(usize) -> *mut usize) {
        for function in module.functions().filter(|function| function.id() < size) {
            let slot = slot(function.id());
            if let Some(address) = self.address(function).filter(|_| !slot.is_null()) {
                // SAFETY: the caller's promise. Other threads may be reading the slot.
                unsafe { AtomicUsize::from_ptr(slot) }.store(address, Ordering::Release);
            }
        }
    }
}

impl nvtxExtModuleInfo_t {
    /// The extension that this introduces, if its major ABI version is ours.
    pub fn module(&self) -> Option<Module> {
        let module = Module::from_extension_id(self.moduleId)?;
        (module.extension()?.compat_id >> 8 == self.compatId >> 8).then_some(module)
    }
}
