//! The arguments of a call, as types that borrow from it.

use crate::abi::{nvtxMessageType_t::*, *};
use crate::os::PageVec;
use crate::record::details::{
    Call, Details, MAX_TEXT, Message, Scratch, Simple, Style, append_utf8,
};
use crate::record::file::Unkept;
use crate::record::names::Domain;
use crate::record::payload;
use crate::schema::{self, Array, Borrowed};
use nvtxide_format::record::Payload;
use nvtxide_format::token::{Number, NumberKind};
use std::ffi::CStr;
use std::marker::PhantomData;

/// A unit of the program's strings.
pub trait Letter: Copy + 'static {
    /// # Safety
    /// `text` is a terminated string that outlives the result.
    unsafe fn to_utf8(text: *const Self, buffer: &mut PageVec<u8>) -> &[u8];

    fn ascii(self) -> Option<u8>;

    /// # Safety
    /// As for [`Text::new`].
    unsafe fn any_text<'a>(text: *const Self) -> AnyText<'a>;
}

impl Letter for c_char {
    #[inline(always)]
    unsafe fn to_utf8(text: *const Self, _: &mut PageVec<u8>) -> &[u8] {
        // SAFETY: it is terminated, and lives long enough.
        unsafe { CStr::from_ptr(text) }.to_bytes()
    }

    #[inline(always)]
    fn ascii(self) -> Option<u8> {
        Some(self as u8)
    }

    #[inline(always)]
    unsafe fn any_text<'a>(text: *const Self) -> AnyText<'a> {
        AnyText::Narrow(Text(text, PhantomData))
    }
}

impl Letter for wchar_t {
    #[inline(never)]
    unsafe fn to_utf8(text: *const Self, buffer: &mut PageVec<u8>) -> &[u8] {
        // SAFETY: it is terminated, and wcslen counts the units before that.
        let units = unsafe { std::slice::from_raw_parts(text, libc::wcslen(text)) };
        buffer.truncate(0);
        let converted = if units.iter().fold(0, |bits, &unit| bits | unit as u32) < 0x80 {
            buffer.extend_with(units.len(), |index| units[index] as u8)
        } else if size_of::<Self>() == 2 {
            append_utf8(buffer, char::decode_utf16(units.iter().map(|&it| it as _)).map(Result::ok))
        } else {
            append_utf8(buffer, units.iter().map(|&unit| char::from_u32(unit as u32)))
        };
        if converted.is_none() {
            Unkept::NoMemory.count();
        }
        buffer
    }

    #[inline(always)]
    fn ascii(self) -> Option<u8> {
        u8::try_from(self).ok().filter(u8::is_ascii)
    }

    #[inline(always)]
    unsafe fn any_text<'a>(text: *const Self) -> AnyText<'a> {
        AnyText::Wide(Text(text, PhantomData))
    }
}

/// A string of the program, or NULL. Unlike a `&CStr`, it is not measured until it is read.
#[derive(Clone, Copy)]
pub struct Text<'a, L>(*const L, PhantomData<&'a L>);

impl<'a, L: Letter> Text<'a, L> {
    /// # Safety
    /// `text` is NULL, or a terminated string that lives during `'a`.
    #[inline(always)]
    pub unsafe fn new(text: *const L) -> Self {
        Self(text, PhantomData)
    }

    #[inline(always)]
    pub fn message(self, buffer: &'a mut PageVec<u8>) -> Message<'a> {
        if self.0.is_null() {
            return Message::None;
        }
        // SAFETY: `new` was promised that.
        Message::Text(unsafe { L::to_utf8(self.0, buffer) })
    }
}

impl<'a> Text<'a, c_char> {
    #[inline(always)]
    fn bytes(self) -> Option<&'a [u8]> {
        if self.0.is_null() {
            return None;
        }
        // SAFETY: `new` was promised that.
        Some(unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }
}

impl<L: Letter> Call for Text<'_, L> {
    #[inline(always)]
    fn details<'a>(self, _: Domain, scratch: &'a mut Scratch) -> Details<'a>
    where
        Self: 'a,
    {
        Details { message: self.message(&mut scratch.text), ..Details::NONE }
    }

    #[inline(always)]
    fn simple<'a>(self) -> Option<Simple<'a>>
    where
        Self: 'a,
    {
        // SAFETY: `new` was promised that.
        match unsafe { L::any_text(self.0) } {
            AnyText::Narrow(text) => text.bytes().map(Simple::Text),
            _ => None,
        }
    }

    #[inline(always)]
    fn first_byte(self) -> Option<u8> {
        // SAFETY: a terminated string has at least one unit.
        unsafe { self.0.as_ref() }.map_or(Some(0), |first| first.ascii())
    }
}

/// A message in any of the forms that NVTX's structs have for one.
#[derive(Clone, Copy)]
pub enum AnyText<'a> {
    Narrow(Text<'a, c_char>),
    Wide(Text<'a, wchar_t>),
    /// 0 is none.
    Registered(u64),
}

impl<'a> AnyText<'a> {
    /// An unknown `kind` is no text.
    ///
    /// # Safety
    /// The member of `message` that `kind` names is NULL, or is valid during `'a`.
    #[inline(always)]
    pub unsafe fn new(kind: i32, message: &nvtxMessageValue_t) -> Self {
        // SAFETY: `kind` says which member is set.
        unsafe {
            if kind == NVTX_MESSAGE_TYPE_ASCII as i32 {
                Self::Narrow(Text::new(message.ascii))
            } else if kind == NVTX_MESSAGE_TYPE_REGISTERED as i32 {
                Self::Registered(message.registered.addr() as u64)
            } else if kind == NVTX_MESSAGE_TYPE_UNICODE as i32 {
                Self::Wide(Text::new(message.unicode))
            } else {
                Self::Registered(0)
            }
        }
    }

    #[inline(always)]
    pub fn message(self, buffer: &'a mut PageVec<u8>) -> Message<'a> {
        match self {
            Self::Narrow(text) => text.message(buffer),
            Self::Wide(text) => text.message(buffer),
            Self::Registered(handle) => Message::of_handle(handle),
        }
    }

    /// As a name that is to be kept: no longer than a record can hold.
    pub fn name(self, buffer: &'a mut PageVec<u8>) -> &'a [u8] {
        let text = self.message(buffer).text();
        if text.len() > MAX_TEXT {
            Unkept::LongText.count();
        }
        &text[..text.len().min(MAX_TEXT)]
    }
}

/// The attributes of an event, or NULL.
#[derive(Clone, Copy)]
pub struct Attributes<'a>(*const nvtxEventAttributes_t, PhantomData<&'a ()>);

impl<'a> Attributes<'a> {
    /// # Safety
    /// `given` is NULL, or has the size that it states and is valid, with all that it points to,
    /// during `'a`.
    #[inline(always)]
    pub unsafe fn new(given: *const nvtxEventAttributes_t) -> Self {
        Self(given, PhantomData)
    }

    /// The struct in place, if it is at least as large as ours.
    #[inline(always)]
    fn whole(self) -> Option<&'a Borrowed<'a, nvtxEventAttributes_t>> {
        // SAFETY: every version has its size, and `Borrowed` is transparent.
        unsafe {
            let is_whole = !self.0.is_null()
                && usize::from((*self.0).size) >= size_of::<nvtxEventAttributes_t>();
            is_whole.then(|| &*self.0.cast())
        }
    }

    #[cold]
    #[inline(never)]
    fn padded(self) -> Option<Borrowed<'a, nvtxEventAttributes_t>> {
        // SAFETY: `new` was promised that.
        unsafe { Array::sized(self.0) }.first()
    }
}

#[inline(always)]
fn text_of<'a>(given: &Borrowed<'a, nvtxEventAttributes_t>) -> AnyText<'a> {
    // SAFETY: the pointers of a borrowed struct are valid.
    unsafe { AnyText::new(given.messageType, &given.message) }
}

#[inline(always)]
fn style_of(given: &nvtxEventAttributes_t) -> Style {
    let has_color = given.colorType == nvtxColorType_t::NVTX_COLOR_ARGB as i32;
    Style { category: given.category, color: has_color.then_some(given.color) }
}

#[inline(always)]
fn number_of(given: &nvtxEventAttributes_t) -> Option<Number> {
    if given.payloadType == 0 {
        return None;
    }
    let kind = NumberKind::from_code(given.payloadType.try_into().ok()?)?;
    // SAFETY: the type says how many of the union's bytes are set.
    let bits = unsafe {
        if kind.has_64_bits() { given.payload.ullValue } else { given.payload.uiValue.into() }
    };
    Some(Number { kind, bits })
}

impl Call for Attributes<'_> {
    #[inline(always)]
    fn details<'a>(self, domain: Domain, scratch: &'a mut Scratch) -> Details<'a>
    where
        Self: 'a,
    {
        let padded;
        let given = match self.whole() {
            Some(whole) => whole,
            None => {
                padded = self.padded();
                let Some(padded) = &padded else { return Details::NONE };
                padded
            }
        };
        let message = text_of(given).message(&mut scratch.text);
        let Style { category, color } = style_of(given);
        let details = Details { message, category, color, ..Details::NONE };
        if given.payloadType == NVTX_PAYLOAD_TYPE_EXT {
            return payload::add(details, domain, given.payloads(), &mut scratch.payload);
        }
        Details { payload: number_of(given).map(Payload::Number), ..details }
    }

    #[inline(always)]
    fn simple<'a>(self) -> Option<Simple<'a>>
    where
        Self: 'a,
    {
        let given = self.whole().filter(|given| given.payloadType != NVTX_PAYLOAD_TYPE_EXT)?;
        match text_of(given) {
            AnyText::Narrow(text) => Some(Simple::StyledText(text.bytes()?, style_of(given))),
            AnyText::Registered(handle) => {
                Some(Simple::Registered(handle.try_into().ok()?, style_of(given)))
            }
            AnyText::Wide(_) => None,
        }
    }

    #[inline(always)]
    fn number(self) -> Option<Number> {
        number_of(self.whole()?)
    }

    #[inline(always)]
    fn first_byte(self) -> Option<u8> {
        // A payload may bring the message.
        match text_of(self.whole().filter(|given| given.payloadType != NVTX_PAYLOAD_TYPE_EXT)?) {
            AnyText::Narrow(text) => text.first_byte(),
            AnyText::Wide(text) => text.first_byte(),
            AnyText::Registered(handle) => {
                Some(Message::of_handle(handle).text().first().copied().unwrap_or(0))
            }
        }
    }
}

impl Call for &[schema::Payload<'_>] {
    #[inline(always)]
    fn details<'a>(self, domain: Domain, scratch: &'a mut Scratch) -> Details<'a>
    where
        Self: 'a,
    {
        payload::add(Details::NONE, domain, self, &mut scratch.payload)
    }
}
