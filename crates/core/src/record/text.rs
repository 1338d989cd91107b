//! The forms in which a program hands over a string.

use super::unkept::Unkept;
use crate::abi::{c_char, nvtxMessageType_t::*, nvtxMessageValue_t, wchar_t};
use crate::os::PageVec;
use nvtxide_format::v1::record::MAX_BLOB;

/// Leaves room in a blob for what goes with the text.
const MAX_TEXT: usize = MAX_BLOB - 64;

#[derive(Clone, Copy)]
pub enum Text {
    None,
    Narrow(*const c_char),
    Wide(*const wchar_t),
    Registered(u32),
    /// Already in the buffer that [`Text::bytes`] will be given.
    Buffered,
}

impl From<*const c_char> for Text {
    #[inline(always)]
    fn from(text: *const c_char) -> Self {
        if text.is_null() { Self::None } else { Self::Narrow(text) }
    }
}

impl From<*const wchar_t> for Text {
    #[inline(always)]
    fn from(text: *const wchar_t) -> Self {
        if text.is_null() { Self::None } else { Self::Wide(text) }
    }
}

impl Text {
    /// An unknown type is no text.
    #[inline(always)]
    pub fn of_message(kind: i32, message: &nvtxMessageValue_t) -> Self {
        // SAFETY: the type says which member is set.
        unsafe {
            match kind {
                _ if kind == NVTX_MESSAGE_TYPE_REGISTERED as i32 => {
                    Self::of_handle(message.registered.addr() as u64)
                }
                _ if kind == NVTX_MESSAGE_TYPE_ASCII as i32 => message.ascii.into(),
                _ if kind == NVTX_MESSAGE_TYPE_UNICODE as i32 => message.unicode.into(),
                _ => Self::None,
            }
        }
    }

    /// A handle that we never gave out reads back as an unknown name.
    #[inline(always)]
    pub fn of_handle(handle: u64) -> Self {
        if handle == 0 {
            Self::None
        } else {
            Self::Registered(handle.try_into().unwrap_or(u32::MAX))
        }
    }

    /// The bytes of an unregistered text. A wide one is converted in `buffer`.
    ///
    /// # Safety
    /// A pointer points to a terminated string, which outlives the result.
    #[inline(always)]
    pub unsafe fn bytes(self, buffer: &mut PageVec<u8>) -> &[u8] {
        let bytes = match self {
            Self::None | Self::Registered(_) => &[][..],
            // SAFETY: the caller's promise.
            Self::Narrow(text) => unsafe { std::ffi::CStr::from_ptr(text) }.to_bytes(),
            // SAFETY: the caller's promise.
            Self::Wide(text) => unsafe { narrow(text, buffer) },
            Self::Buffered => buffer,
        };
        if bytes.len() > MAX_TEXT {
            Unkept::LongText.count();
            return &bytes[..MAX_TEXT];
        }
        bytes
    }
}

/// # Safety
/// `text` is a terminated string.
#[inline(never)]
unsafe fn narrow(text: *const wchar_t, buffer: &mut PageVec<u8>) -> &[u8] {
    // SAFETY: the caller's promise.
    let units = unsafe { std::slice::from_raw_parts(text.cast::<u32>(), libc::wcslen(text)) };
    buffer.truncate(0);
    let converted = if units.iter().fold(0, |bits, unit| bits | unit) < 0x80 {
        buffer.extend_with(units.len(), |index| units[index] as u8)
    } else {
        append_utf8(buffer, units.iter().map(|&unit| char::from_u32(unit)))
    };
    if converted.is_none() {
        Unkept::NoMemory.count();
    }
    buffer
}

/// `None` among the letters stands for an invalid one.
pub fn append_utf8(
    out: &mut PageVec<u8>,
    letters: impl Iterator<Item = Option<char>>,
) -> Option<()> {
    let mut letters = letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER));
    letters.try_for_each(|letter| out.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()))
}
