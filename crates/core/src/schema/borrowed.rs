//! The structs of a call, converted once. All that they point to is then reached in safe code.

use super::Region;
use crate::abi::*;
use std::ffi::CStr;
use std::marker::PhantomData;
use std::mem::{MaybeUninit, offset_of};

/// A longer list of semantics must be a ring.
pub const MAX_SEMANTICS: usize = 64;

/// A struct of the program whose pointers are, during `'a`, as valid as NVTX demands.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Borrowed<'a, T>(T, PhantomData<&'a ()>);

impl<T> std::ops::Deref for Borrowed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Structs of the program that lie `stride` bytes apart. The stride is the size that the program
/// knows the struct to have, which may be smaller or larger than ours.
#[derive(Clone, Copy)]
pub struct Array<'a, T> {
    region: Region<'a>,
    stride: usize,
    count: usize,
    item: PhantomData<T>,
}

impl<'a, T: Copy> Array<'a, T> {
    /// # Safety
    /// `start` is NULL or such an array, whose pointers are valid as NVTX defines them, during
    /// `'a`. `T` is a struct of NVTX, for which any bytes are a value.
    #[inline(always)]
    unsafe fn strided(start: *const T, count: usize, stride: usize) -> Self {
        let size = count.checked_mul(stride).filter(|size| *size < isize::MAX as usize / 2);
        let size = if start.is_null() { 0 } else { size.unwrap_or(0) };
        // SAFETY: the caller's promise.
        let region = unsafe { Region::new(start.cast(), size) };
        Self { region, stride, count: if size == 0 { 0 } else { count }, item: PhantomData }
    }

    /// # Safety
    /// `start` is NULL or `count` structs of NVTX, whose pointers are valid as NVTX defines them,
    /// during `'a`.
    #[inline(always)]
    pub unsafe fn new(start: *const T, count: usize) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::strided(start, count, size_of::<T>()) }
    }

    /// # Safety
    /// As for `new`, with a count of 1.
    #[inline(always)]
    pub unsafe fn one(start: *const T) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::new(start, 1) }
    }

    /// One struct that states its own size. Many tools forgive a size left 0, and so does this.
    ///
    /// # Safety
    /// As for `new`, but the struct need only be as large as it states.
    #[inline(always)]
    pub unsafe fn sized(start: *const T) -> Self
    where
        T: StatesSize,
    {
        // SAFETY: the caller's promise, and every version of the struct has its size field.
        unsafe {
            let stated = if start.is_null() { 0 } else { T::stated_size(start) };
            Self::strided(start, 1, if stated == 0 { size_of::<T>() } else { stated })
        }
    }

    pub fn region(self) -> Region<'a> {
        self.region
    }

    pub fn stride(self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn first(self) -> Option<Borrowed<'a, T>> {
        self.iter().next()
    }

    /// The 64-bit words that a smaller struct lacks, in whole or in part, are zero.
    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Borrowed<'a, T>> {
        (0..self.count).map(
            #[inline(always)]
            move |index| {
                let item = self.region.start().wrapping_byte_add(index * self.stride).cast::<T>();
                // SAFETY: the item is readable for `stride` bytes, and any bytes are a `T`.
                let value = unsafe {
                    if self.stride >= size_of::<T>() {
                        item.read_unaligned()
                    } else {
                        let mut padded = MaybeUninit::<T>::zeroed();
                        padded
                            .as_mut_ptr()
                            .cast::<u8>()
                            .copy_from(item.cast(), self.stride / 8 * 8);
                        padded.assume_init()
                    }
                };
                Borrowed(value, PhantomData)
            },
        )
    }
}

/// A struct with a field that holds its size.
pub trait StatesSize {
    /// # Safety
    /// `this` is readable up to the end of that field.
    unsafe fn stated_size(this: *const Self) -> usize;
}

macro_rules! states_size {
    ($field:ident: $($type:ty),*) => { $(impl StatesSize for $type {
        #[inline(always)]
        unsafe fn stated_size(this: *const Self) -> usize {
            // SAFETY: the caller's promise.
            unsafe { (&raw const (*this).$field).read_unaligned() as usize }
        }
    })* };
}
states_size!(size: nvtxEventAttributes_t, nvtxResourceAttributes_t, nvtxSyncUserAttributes_t);
states_size!(structSize: nvtxScopeAttr_t, nvtxCounterAttr_t, nvtxSemanticsHeader_t);
states_size!(structSize: nvtxMemHeapDesc_t, nvtxMemRegionsRegisterBatch_t);
states_size!(structSize: nvtxMemRegionsUnregisterBatch_t, nvtxMemRegionsNameBatch_t);
states_size!(structSize: nvtxMemPermissionsAssignBatch_t, nvtxwSessionAttributes_t);
states_size!(structSize: nvtxwDomainAttributes_t, nvtxwStreamAttributes_t);

/// Methods that follow a struct's pointers. `$this` is the struct.
macro_rules! pointees {
    ($($type:ty { $(fn $name:ident($this:ident) -> $result:ty = $value:expr;)* })*) => {
        $(impl<'a> Borrowed<'a, $type> { $(
            #[inline(always)]
            pub fn $name(&self) -> $result {
                let $this = &self.0;
                // SAFETY: the pointers of a borrowed struct are valid as NVTX defines them.
                unsafe { $value }
            }
        )* })*
    };
}

type Links<'a> = Array<'a, nvtxSemanticsHeader_t>;

pointees! {
    nvtxPayloadData_t {
        fn region(data) -> Region<'a> = Region::new(data.payload, data.size);
    }
    nvtxPayloadSchemaAttr_t {
        fn name(schema) -> Option<&'a CStr> =
            if schema.fieldMask & NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NAME == 0 { None } else { text(schema.name) };
        fn entries(schema) -> Array<'a, nvtxPayloadSchemaEntry_t> =
            Array::new(schema.entries, schema.numEntries);
    }
    nvtxPayloadSchemaEntry_t {
        fn name(entry) -> Option<&'a CStr> = text(entry.name);
        fn semantics(entry) -> Links<'a> = Array::sized(entry.semantics);
    }
    nvtxPayloadEnumAttr_t {
        fn entries(names) -> Array<'a, nvtxPayloadEnum_t> =
            Array::new(names.entries, names.numEntries);
    }
    nvtxPayloadEnum_t {
        fn name(named) -> Option<&'a CStr> = text(named.name);
    }
    nvtxSemanticsHeader_t {
        fn next(link) -> Links<'a> = Array::sized(link.next);
    }
    nvtxSemanticsCounter_t {
        fn unit(semantics) -> Option<&'a CStr> = text(semantics.unit);
    }
    nvtxScopeAttr_t {
        fn path(scope) -> Option<&'a CStr> = text(scope.path);
    }
    nvtxCounterAttr_t {
        fn name(counter) -> Option<&'a CStr> = text(counter.name);
        fn description(counter) -> Option<&'a CStr> = text(counter.description);
        fn semantics(counter) -> Links<'a> = Array::sized(counter.semantics);
    }
    nvtxwSessionAttributes_t {
        fn config(session) -> Option<&'a CStr> = text(session.configString);
    }
    nvtxwDomainAttributes_t {
        fn name(domain) -> Option<&'a CStr> = text(domain.name);
    }
    nvtxEventBatch_t {
        fn events(batch) -> Payload<'a> =
            Payload::new(batch.eventSchemaId, batch.events, batch.size);
        fn flex(batch) -> Option<Flex<'a>> = (!batch.flexData.is_null()).then(|| Flex {
            whole: Region::new(
                batch.flexData,
                batch.flexDataOffset.saturating_add(batch.flexDataSize),
            ),
            skipped: batch.flexDataOffset,
        });
    }
    nvtxCounterBatch_t {
        fn timestamps(batch) -> Region<'a> =
            Array::new(batch.timestamps, batch.timestampsSize / size_of::<i64>()).region;
    }
    nvtxEventAttributes_t {
        fn payloads(event) -> &'a [Payload<'a>] = match event.payloadType {
            NVTX_PAYLOAD_TYPE_EXT => Payload::list(
                std::ptr::with_exposed_provenance(event.payload.ullValue as usize),
                event.reserved0.max(0) as usize,
            ),
            _ => &[],
        };
    }
    nvtxMemRegionsUnregisterBatch_t {
        fn regions(batch) -> Array<'a, nvtxMemRegionRef_t> =
            Array::strided(batch.refElements, batch.refCount, batch.refElementSize);
    }
    nvtxMemRegionsNameBatch_t {
        fn regions(batch) -> Array<'a, nvtxMemRegionNameDesc_t> =
            Array::strided(batch.regionElements, batch.regionCount, batch.regionElementSize);
    }
    nvtxMemPermissionsAssignBatch_t {
        fn regions(batch) -> Array<'a, nvtxMemPermissionsAssignRegionDesc_t> =
            Array::strided(batch.regionElements, batch.regionCount, batch.regionElementSize);
    }
}

/// # Safety
/// `text` is NULL or a C string that lives during `'a`.
unsafe fn text<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

impl<'a> Borrowed<'a, nvtxCounterBatch_t> {
    /// The samples, which have the schema that their counter was registered with.
    pub fn samples(&self, counter_schema: u64) -> Payload<'a> {
        // SAFETY: the pointers of a borrowed struct are valid as NVTX defines them.
        unsafe { Payload::new(counter_schema, self.counters, self.countersSize) }
    }
}

impl<'a> Links<'a> {
    /// The first struct in this list of semantics that has `id`, and reaches past its header.
    fn find(self, id: u16) -> Option<Self> {
        let links = std::iter::successors(Some(self), |link| Some(link.first()?.next()));
        links.take(MAX_SEMANTICS).find(|link| {
            link.stride > size_of::<nvtxSemanticsHeader_t>()
                && link.first().is_some_and(|header| header.semanticId == id)
        })
    }

    pub fn scope(self) -> Option<u64> {
        self.find(NVTX_SEMANTIC_ID_SCOPE_V1)?.region.word(offset_of!(nvtxSemanticsScope_t, scopeId))
    }

    pub fn time_domain(self) -> Option<u64> {
        let offset = offset_of!(nvtxSemanticsTime_t, timeDomainId);
        self.find(NVTX_SEMANTIC_ID_TIME_V1)?.region.word(offset)
    }

    pub fn counter(self) -> Option<Borrowed<'a, nvtxSemanticsCounter_t>> {
        let link = self.find(NVTX_SEMANTIC_ID_COUNTERS_V1)?;
        // SAFETY: the id says which struct the header begins.
        unsafe { Array::strided(link.region.start().cast(), 1, link.stride) }.first()
    }
}

impl Borrowed<'_, nvtxSemanticsCounter_t> {
    /// Their type, and the bits of each that the flags ask for.
    pub fn limits(&self) -> [u64; 3] {
        let has = |flag: u64| self.flags & flag != 0;
        // SAFETY: each member of a limit is 64 bits of a number.
        let (min, max) = unsafe { (self.min.u64, self.max.u64) };
        [
            if has(NVTX_COUNTER_FLAG_LIMITS) { self.limitType as u64 } else { 0 },
            if has(NVTX_COUNTER_FLAG_LIMIT_MIN) { min } else { 0 },
            if has(NVTX_COUNTER_FLAG_LIMIT_MAX) { max } else { 0 },
        ]
    }
}

/// Some bytes, and the id of the schema that explains them.
pub type Payload<'a> = Borrowed<'a, nvtxPayloadData_t>;

impl<'a> Payload<'a> {
    /// # Safety
    /// `bytes` is NULL, or is as `size` and the schema say during `'a`.
    #[inline(always)]
    pub unsafe fn new(schema: u64, bytes: *const c_void, size: usize) -> Self {
        Self(nvtxPayloadData_t { schemaId: schema, size, payload: bytes }, PhantomData)
    }

    /// # Safety
    /// `list` is NULL, or `count` payloads that are as their sizes and schemas say during `'a`.
    #[inline(always)]
    pub unsafe fn list(list: *const nvtxPayloadData_t, count: usize) -> &'a [Self] {
        if list.is_null() || !list.is_aligned() || count > isize::MAX as usize / size_of::<Self>() {
            return &[];
        }
        // SAFETY: the caller's promise, and `Borrowed` is transparent.
        unsafe { std::slice::from_raw_parts(list.cast(), count) }
    }

    /// The bytes of a list of payloads itself.
    pub fn as_array(list: &'a [Self]) -> Array<'a, nvtxPayloadData_t> {
        // SAFETY: each is borrowed already.
        unsafe { Array::new(list.as_ptr().cast(), list.len()) }
    }

    /// One item of an array of payloads: at most `size` bytes from `offset`.
    pub(super) fn item(&self, offset: usize, size: usize) -> Option<Self> {
        let item = self.region().after(offset)?.up_to(size);
        // SAFETY: it lies within this payload.
        Some(unsafe { Self::new(self.schemaId, item.start(), item.length()?) })
    }
}

/// The data of varying size that the events of a batch refer to.
#[derive(Clone, Copy)]
pub struct Flex<'a> {
    /// Offsets count from its start.
    pub whole: Region<'a>,
    /// The bytes at its start that are not for events.
    pub skipped: usize,
}
