//! The entry point of a backend of NVTXW.

use nvtxide_abi::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvtxwGetInterface(
    version: nvtxwInterfaceVersion_t,
    ifaceOut: *mut *const c_void,
) -> nvtxwResultCode_t {
    // SAFETY: it is NULL, or the caller's variable.
    let Some(out) = (unsafe { ifaceOut.as_mut() }) else { return NVTXW_RESULT_INVALID_ARGUMENT };
    if version != NVTXW_INTERFACE_VERSION {
        *out = std::ptr::null();
        return NVTXW_RESULT_INTERFACE_VERSION_NOT_SUPPORTED;
    }
    *out = std::ptr::from_ref(&nvtxide_core::WRITER_INTERFACE).cast();
    NVTXW_RESULT_SUCCESS
}
