//! The functions through which headers, tools and other NVTX clients connect.

use nvtxide_abi::*;
use nvtxide_core::attach::{self, OWN_TABLE};

/// Lets a tool attach by itself, as with NVTX 2's library.
#[unsafe(no_mangle)]
pub extern "C" fn nvtxGetExportTable(exportTableId: u32) -> *const c_void {
    attach::export_table(exportTableId)
}

/// Called by the inline functions of the headers until the module's gate is known.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvtxideResolve(
    module: c_uint,
    client: *const nvtxideClient,
) -> *const nvtxideTable {
    let Some(module) = Module::from_number(module) else { return OWN_TABLE.as_c() };
    // SAFETY: the header passes a struct on its stack.
    attach::resolve(module, unsafe { client.as_ref() }).as_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn InitializeInjectionNvtx2(exportTable: NvtxGetExportTableFunc_t) -> c_int {
    // SAFETY: the client follows the injection protocol.
    unsafe { attach::serve_core(exportTable) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn InitializeInjectionNvtxExtension(info: *mut nvtxExtModuleInfo_t) -> c_int {
    // SAFETY: the client follows the injection protocol.
    unsafe { attach::serve_extension(info) }
}

/// Tells this library from a tool that merely contains the archive, which leaves the name out.
#[unsafe(no_mangle)]
pub extern "C" fn nvtxide_shared_library() {}
