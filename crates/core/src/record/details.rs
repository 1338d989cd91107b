//! Reading what a call says about its event. Nothing is read for an event that is not kept.

use super::domain::Domain;
use super::payload::{Encoder, encode_flat};
use super::text::Text;
use crate::abi::*;
use crate::os::PageVec;
use nvtxide_format::token::{Number, NumberKind, Token};
use nvtxide_format::v1::record::{MAX_BLOB, Payload};

/// A lane's working space. All zeros is an empty one.
pub struct Scratch {
    pub text: PageVec<u8>,
    /// An attached payload.
    pub tokens: PageVec<u8>,
}

impl Scratch {
    /// Appends a token, if it fits.
    #[inline(always)]
    pub fn put(&mut self, token: Token<'_>) -> bool {
        let mut bytes = &[][..];
        let head = self.tokens.extend_in_place(|head| {
            let length;
            (length, bytes) = token.encode(head);
            length
        });
        head.is_some()
            && (bytes.is_empty()
                || (self.tokens.len() + bytes.len() < MAX_BLOB
                    && self.tokens.extend(bytes).is_some()))
    }
}

#[derive(Clone, Copy)]
pub struct Details {
    pub message: Text,
    pub category: u32,
    pub color: Option<u32>,
    pub payload: Payload,
}

impl Details {
    pub const NONE: Self =
        Self { message: Text::None, category: 0, color: None, payload: Payload::None };
}

/// The arguments of the current call, whose pointers are as valid as NVTX demands.
pub trait Call: Copy {
    fn details(self, domain: Domain, scratch: &mut Scratch) -> Details;

    /// The message, if it can be had without decoding a payload.
    #[inline(always)]
    fn plain_message(self) -> Option<Text> {
        None
    }
}

/// A call that says nothing.
impl Call for () {
    #[inline(always)]
    fn details(self, _: Domain, _: &mut Scratch) -> Details {
        Details::NONE
    }
}

impl<Unit> Call for *const Unit
where
    Self: Into<Text>,
{
    #[inline(always)]
    fn details(self, _: Domain, _: &mut Scratch) -> Details {
        Details { message: self.into(), ..Details::NONE }
    }

    #[inline(always)]
    fn plain_message(self) -> Option<Text> {
        Some(self.into())
    }
}

#[derive(Clone, Copy)]
pub struct Attributes(pub *const nvtxEventAttributes_t);

impl Call for Attributes {
    #[inline(always)]
    fn details(self, domain: Domain, scratch: &mut Scratch) -> Details {
        // SAFETY: NULL, or a struct that starts with its version and size.
        unsafe {
            if self.0.is_null() {
                Details::NONE
            } else if usize::from((*self.0).size) >= size_of::<nvtxEventAttributes_t>() {
                of_attributes(&*self.0, domain, scratch)
            } else {
                of_short_attributes(self.0, domain, scratch)
            }
        }
    }

    #[inline(always)]
    fn plain_message(self) -> Option<Text> {
        // SAFETY: NULL, or a struct that starts with its version and size.
        let given = unsafe {
            let is_whole = !self.0.is_null()
                && usize::from((*self.0).size) >= size_of::<nvtxEventAttributes_t>();
            is_whole.then(|| &*self.0)?
        };
        (given.payloadType != NVTX_PAYLOAD_TYPE_EXT)
            .then(|| Text::of_message(given.messageType, &given.message))
    }
}

#[cold]
unsafe fn of_short_attributes(
    attributes: *const nvtxEventAttributes_t,
    domain: Domain,
    scratch: &mut Scratch,
) -> Details {
    // SAFETY: the caller's struct has the size that it states.
    of_attributes(&unsafe { widen(attributes, (*attributes).size.into()) }, domain, scratch)
}

/// Copies a struct that may be smaller or larger than ours. Missing 64-bit words are zero. A size
/// of 0 is one that the program did not fill in.
///
/// # Safety
/// `source` is valid for `size` bytes, or is a `T` if that is 0, and all zeros is a valid `T`.
pub unsafe fn widen<T>(source: *const T, size: usize) -> T {
    let mut copy = std::mem::MaybeUninit::<T>::zeroed();
    // SAFETY: the caller's promise.
    unsafe {
        let length = if size == 0 { size_of::<T>() } else { size.min(size_of::<T>()) / 8 * 8 };
        copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(source.cast(), length);
        copy.assume_init()
    }
}

#[inline(always)]
fn of_attributes(given: &nvtxEventAttributes_t, domain: Domain, scratch: &mut Scratch) -> Details {
    let mut details = Details {
        message: Text::of_message(given.messageType, &given.message),
        category: given.category,
        color: (given.colorType == nvtxColorType_t::NVTX_COLOR_ARGB as i32).then_some(given.color),
        payload: Payload::None,
    };
    if given.payloadType == nvtxPayloadType_t::NVTX_PAYLOAD_UNKNOWN as i32 {
        return details;
    }
    // SAFETY: the type says which member is set.
    unsafe {
        if given.payloadType == NVTX_PAYLOAD_TYPE_EXT {
            let list = std::ptr::with_exposed_provenance(given.payload.ullValue as usize);
            return Payloads(list, given.reserved0.max(0) as usize)
                .add_to(details, domain, scratch);
        }
        if let Some(kind) = u8::try_from(given.payloadType).ok().and_then(NumberKind::from_code) {
            let is_wide = matches!(kind, NumberKind::U64 | NumberKind::I64 | NumberKind::F64);
            let bits = if is_wide { given.payload.ullValue } else { given.payload.uiValue.into() };
            details.payload = Payload::Number(Number { kind, bits });
        }
    }
    details
}

/// A list of payloads, and its length.
#[derive(Clone, Copy)]
pub struct Payloads(pub *const nvtxPayloadData_t, pub usize);

impl Payloads {
    pub fn list(&self) -> &[crate::schema::Payload<'_>] {
        // SAFETY: the program's promise.
        unsafe { crate::schema::Payload::list(self.0, self.1) }
    }

    #[inline(always)]
    fn add_to(self, details: Details, domain: Domain, scratch: &mut Scratch) -> Details {
        match encode_flat(domain, self.list(), scratch) {
            Some(()) => Details { payload: Payload::Attached, ..details },
            None => self.walk(details, domain, scratch),
        }
    }

    #[inline(never)]
    fn walk(self, details: Details, domain: Domain, scratch: &mut Scratch) -> Details {
        Encoder::new(details, scratch, false).encode(domain, self.list(), None).details
    }
}

impl Call for Payloads {
    #[inline(always)]
    fn details(self, domain: Domain, scratch: &mut Scratch) -> Details {
        self.add_to(Details::NONE, domain, scratch)
    }
}
