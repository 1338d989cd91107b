//! The built-in tool.

use crate::abi::{NvtxGetExportTableFunc_t, c_int, nvtxExtModuleInfo_t};

pub fn is_requested() -> bool {
    false
}

pub unsafe extern "C" fn attach_core(_: NvtxGetExportTableFunc_t) -> c_int {
    0
}

pub unsafe extern "C" fn attach_extension(_: *mut nvtxExtModuleInfo_t) -> c_int {
    0
}
