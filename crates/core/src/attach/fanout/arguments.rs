//! How each type of argument is made fit for one tool. Pointers become borrowed types here.

use super::{Context, Translator, ids, payloads, structs};
use crate::abi::*;
use crate::schema::{Array, Payload};

pub trait Argument: Copy {
    /// Notes what other arguments of the call depend on.
    #[inline(always)]
    fn add_to(self, _: &mut Context) {}

    /// `None` if memory has run out.
    ///
    /// # Safety
    /// The argument is valid as NVTX defines it, in the translator's context.
    #[inline(always)]
    unsafe fn translate(self, _: &Translator<'_>) -> Option<Self> {
        Some(self)
    }

    /// Frees the ids that a call has ended.
    ///
    /// # Safety
    /// As for `translate`.
    #[inline(always)]
    unsafe fn release(self) {}
}

macro_rules! plain {
    ($($type:ty),*) => { $(impl Argument for $type {})* };
}
plain!(u8, i32, u32, i64, f64, *const c_char, *const wchar_t, *mut c_void);
plain!(*const nvtxSyncPoint_t, Option<unsafe extern "C" fn() -> i64>);
plain!(Option<unsafe extern "C" fn(*mut c_void) -> i64>);
plain!(*const nvtxPayloadEnumAttr_t, *const nvtxMemRegionsResizeBatch_t);
plain!(*const nvtxMemMarkInitializedBatch_t);

impl Argument for size_t {
    fn add_to(self, context: &mut Context) {
        context.count = self;
    }
}

/// Flags are `u64` too, but never look like an id of ours.
macro_rules! id {
    ($($type:ty),*) => { $(impl Argument for $type {
        #[inline(always)]
        fn add_to(self, context: &mut Context) {
            context.id = self as u64;
        }

        #[inline(always)]
        unsafe fn translate(self, translator: &Translator<'_>) -> Option<Self> {
            Some(ids::value_for(self as u64, translator.tool) as Self)
        }

        #[inline(always)]
        unsafe fn release(self) {
            ids::release(self as u64);
        }
    })* };
}
id!(u64, nvtxResourceHandle_t, nvtxSyncUser_t, nvtxMemHeapHandle_t, nvtxMemPermissionsHandle_t);

impl Argument for nvtxDomainHandle_t {
    fn add_to(self, context: &mut Context) {
        context.domain = self as u64;
    }

    #[inline(always)]
    unsafe fn translate(self, translator: &Translator<'_>) -> Option<Self> {
        Some(ids::handle_for(self as u64, ids::Handle::Domain, translator.tool) as Self)
    }
}

/// A pointer to one struct, which `$borrow` converts.
macro_rules! structure {
    (|$this:ident| $borrow:expr; $($type:ty),*) => { $(impl Argument for $type {
        #[inline(never)]
        unsafe fn translate(self, translator: &Translator<'_>) -> Option<Self> {
            let $this = self;
            // SAFETY: the caller's promise.
            Some(structs::translate(unsafe { $borrow }, translator)? as Self)
        }
    })* };
}
structure! {
    |this| Array::one(this);
    *const nvtxPayloadSchemaAttr_t, *const nvtxTimeDomainAttr_t, *const nvtxEventBatch_t,
    *const nvtxCounterBatch_t
}
structure! {
    |this| Array::sized(this);
    *const nvtxEventAttributes_t, *mut nvtxResourceAttributes_t, *const nvtxSyncUserAttributes_t,
    *const nvtxScopeAttr_t, *const nvtxCounterAttr_t, *const nvtxMemHeapDesc_t,
    *const nvtxMemRegionsRegisterBatch_t, *const nvtxMemRegionsNameBatch_t,
    *const nvtxMemPermissionsAssignBatch_t
}

impl Argument for *const nvtxMemRegionsUnregisterBatch_t {
    unsafe fn translate(self, translator: &Translator<'_>) -> Option<Self> {
        // SAFETY: the caller's promise.
        structs::translate(unsafe { Array::sized(self) }, translator)
    }

    unsafe fn release(self) {
        // SAFETY: the caller's promise.
        let Some(batch) = unsafe { Array::sized(self) }.first() else { return };
        if batch.refType == NVTX_MEM_REGION_REF_TYPE_HANDLE {
            for region in batch.regions().iter() {
                // SAFETY: the batch says that this member is set.
                ids::release(unsafe { region.handle } as u64);
            }
        }
    }
}

impl Argument for *const nvtxPayloadData_t {
    unsafe fn translate(self, translator: &Translator<'_>) -> Option<Self> {
        // SAFETY: the caller's promise.
        match unsafe { Payload::list(self, translator.context.count) } {
            [] => Some(self),
            list => payloads::list(list, translator),
        }
    }
}

/// A counter's sample, or the reserved argument of `nvtxInitialize`, which has no size.
impl Argument for *const c_void {
    unsafe fn translate(self, translator: &Translator<'_>) -> Option<Self> {
        let Context { domain, id, count } = translator.context;
        let Some(schema) = payloads::counter_schema(domain, id) else { return Some(self) };
        // SAFETY: the caller's promise.
        let [sample, _] =
            payloads::array(unsafe { Payload::new(schema, self, count) }, None, translator)?;
        Some(sample)
    }
}
