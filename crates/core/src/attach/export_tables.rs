//! What a tool is handed: the export tables for the core, and the module info of an extension.

use super::table::{MAX_TOOLS, TABLES};
use super::tool::Offer;
use crate::abi::*;
use std::ptr::{from_ref, null, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// Room for the ids of the largest core module and a closing NULL.
const POINTERS: usize = 17;

/// The `NvtxFunctionTable` of each table and core module.
static FUNCTION_TABLES: [[[AtomicPtr<usize>; POINTERS]; Module::CORE.len()]; TABLES.len()] =
    [const { [const { [const { AtomicPtr::new(null_mut()) }; POINTERS] }; Module::CORE.len()] };
        TABLES.len()];

/// The core slots of `TABLES[table]`.
pub fn core_offer(table: usize) -> Offer {
    macro_rules! getters {
        ($($table:literal)*) => { [$(get_export_table::<$table>),*] };
    }
    const GETTERS: [extern "C" fn(u32) -> *const c_void; 1 + MAX_TOOLS] =
        getters!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    // SAFETY: the functions below follow the protocol.
    unsafe { Offer::core(Some(GETTERS[table])) }
}

pub extern "C" fn get_export_table<const TABLE: usize>(id: u32) -> *const c_void {
    /// `NvtxExportTableCallbacks`, taking any number for the module: C may pass one that is no
    /// variant of the enum.
    #[repr(C)]
    struct Exported(
        size_t,
        unsafe extern "C" fn(u32, *mut NvtxFunctionTable, *mut c_uint) -> c_int,
    );

    extern "C" fn ignore_version(_: u32) {}
    static VERSION_INFO: NvtxExportTableVersionInfo = NvtxExportTableVersionInfo {
        struct_size: size_of::<NvtxExportTableVersionInfo>(),
        version: NVTX_VERSION as u32,
        reserved0: 0,
        SetInjectionNvtxVersion: Some(ignore_version),
    };

    if id == NvtxExportTableID::NVTX_ETID_CALLBACKS as u32 {
        let callbacks: &'static Exported =
            const { &Exported(size_of::<NvtxExportTableCallbacks>(), get_function_table::<TABLE>) };
        from_ref(callbacks).cast()
    } else if id == NvtxExportTableID::NVTX_ETID_VERSIONINFO as u32 {
        from_ref(&VERSION_INFO).cast()
    } else {
        null()
    }
}

unsafe extern "C" fn get_function_table<const TABLE: usize>(
    module: u32,
    out_table: *mut NvtxFunctionTable,
    out_size: *mut c_uint,
) -> c_int {
    let Some((table, size)) = function_table(TABLE, module) else { return 0 };
    // SAFETY: each output is NULL or writable.
    unsafe {
        if let Some(out) = out_table.as_mut() {
            *out = table;
        }
        if let Some(out) = out_size.as_mut() {
            *out = size;
        }
    }
    1
}

#[inline(never)]
fn function_table(table: usize, module: u32) -> Option<(NvtxFunctionTable, c_uint)> {
    let index = Module::CORE.iter().position(|core| *core as u32 == module)?;
    let (module, pointers) = (Module::CORE[index], &FUNCTION_TABLES[table][index]);
    for id in module.functions().map(Function::id) {
        pointers[id].store(TABLES[table].slots(module)[id].as_ptr(), Relaxed);
    }
    Some((pointers.as_ptr().cast_mut().cast(), module.size() as c_uint))
}

/// Calls `attach` with an extension's slots in `TABLES[table]`.
pub fn with_extension_offer(
    table: usize,
    module: Module,
    extension: Extension,
    attach: impl FnOnce(Offer) -> bool,
) -> bool {
    let mut segment = nvtxExtModuleSegment_t {
        segmentId: extension.segment_id,
        slotCount: NVTXIDE_SLOTS,
        functionSlots: TABLES[table].slots(module).as_ptr().cast_mut().cast(),
    };
    let mut info = nvtxExtModuleInfo_t {
        nvtxVer: NVTX_VERSION,
        structSize: size_of::<nvtxExtModuleInfo_t>() as u16,
        moduleId: extension.module_id,
        compatId: extension.compat_id,
        segmentsCount: 1,
        segments: &mut segment,
        getExportFunction: None,
        extInfo: if module == Module::Payload { entry_types().as_ptr().cast() } else { null() },
    };
    // SAFETY: `info` describes static slots, and `attach` does not keep the offer.
    attach(unsafe { Offer::extension(&mut info) })
}
