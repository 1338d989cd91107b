//! How each type of argument is made fit for one tool.

use super::translator::Translator;
use super::{ids, payload_bytes};
use crate::abi::*;

pub trait Argument: Copy {
    /// Tells the translator what other arguments of the call depend on.
    fn inform(self, _: &mut Translator) {}

    /// `None` if memory has run out.
    ///
    /// # Safety
    /// The argument is valid as NVTX defines it.
    unsafe fn translate(self, _: &mut Translator) -> Option<Self> {
        Some(self)
    }

    /// Frees the ids that a call has ended.
    ///
    /// # Safety
    /// As for `translate`.
    unsafe fn release(self) {}
}

macro_rules! plain {
    ($($type:ty),*) => { $(impl Argument for $type {})* };
}
plain!(u8, i32, u32, i64, f64, *const c_char, *const wchar_t, *mut c_void);
plain!(*const nvtxSyncPoint_t, Option<unsafe extern "C" fn() -> i64>);
plain!(Option<unsafe extern "C" fn(*mut c_void) -> i64>);

impl Argument for size_t {
    fn inform(self, translator: &mut Translator) {
        translator.count = self;
    }
}

/// Flags are `u64` too, but never look like an id of ours.
macro_rules! id {
    ($($type:ty $(=> $field:ident)?),*) => { $(impl Argument for $type {
        $(fn inform(self, translator: &mut Translator) {
            translator.$field = self as u64;
        })?

        unsafe fn translate(self, translator: &mut Translator) -> Option<Self> {
            Some(ids::value_for(self as u64, translator.tool) as Self)
        }

        unsafe fn release(self) {
            ids::release(self as u64);
        }
    })* };
}
id!(u64 => last_id, nvtxResourceHandle_t, nvtxSyncUser_t);
id!(nvtxMemHeapHandle_t, nvtxMemPermissionsHandle_t);

impl Argument for nvtxDomainHandle_t {
    fn inform(self, translator: &mut Translator) {
        translator.domain = self as u64;
    }

    unsafe fn translate(self, translator: &mut Translator) -> Option<Self> {
        Some(ids::handle_for(self as u64, ids::Handle::Domain, translator.tool) as Self)
    }
}

/// A pointer to one struct. With a field named, that field holds the struct's size, unless the
/// program left it 0, which many tools forgive.
macro_rules! structure {
    ($($type:ty $(: $size:ident)?),*) => { $(impl Argument for $type {
        unsafe fn translate(self, translator: &mut Translator) -> Option<Self> {
            if self.is_null() {
                return Some(self);
            }
            // SAFETY: the caller's promise.
            unsafe {
                let size = [$((&raw const (*self).$size).read_unaligned() as usize,)? size_of_pointee(self)][0];
                let size = if size == 0 { size_of_pointee(self) } else { size };
                Some(translator.array(self, 1, size)? as Self)
            }
        }
    })* };
}
structure!(*const nvtxEventAttributes_t: size, *mut nvtxResourceAttributes_t: size);
structure!(*const nvtxSyncUserAttributes_t: size, *const nvtxPayloadSchemaAttr_t);
structure!(*const nvtxScopeAttr_t: structSize, *const nvtxTimeDomainAttr_t, *const nvtxEventBatch_t);
structure!(*const nvtxCounterAttr_t: structSize, *const nvtxCounterBatch_t);
structure!(*const nvtxMemHeapDesc_t: structSize, *const nvtxMemRegionsRegisterBatch_t: structSize);
structure!(*const nvtxMemRegionsNameBatch_t: structSize);
structure!(*const nvtxMemPermissionsAssignBatch_t: structSize);
plain!(*const nvtxPayloadEnumAttr_t, *const nvtxMemRegionsResizeBatch_t);
plain!(*const nvtxMemMarkInitializedBatch_t);

const fn size_of_pointee<T>(_: *const T) -> usize {
    size_of::<T>()
}

impl Argument for *const nvtxPayloadData_t {
    unsafe fn translate(self, translator: &mut Translator) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { payload_bytes::list(self, translator.count, translator) }
    }
}

/// A counter's sample, or the reserved argument of `nvtxInitialize`, which has no size.
impl Argument for *const c_void {
    unsafe fn translate(mut self, translator: &mut Translator) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe {
            payload_bytes::samples(translator.last_id, &mut self, translator.count, translator)
        }?;
        Some(self)
    }
}
