//! What a call says about its event, as borrowed bytes.
#![forbid(unsafe_code)]

use super::names::{Domain, STRINGS};
use crate::os::PageVec;
use nvtxide_format::label::flag;
use nvtxide_format::record::{MAX_BLOB, Payload};
use nvtxide_format::token::Number;

/// Leaves room in a record for what goes with the text.
pub const MAX_TEXT: usize = MAX_BLOB - 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Message<'a> {
    None,
    Text(&'a [u8]),
    Registered(u32),
}

impl<'a> Message<'a> {
    /// A handle that we never gave out reads back as an unknown name.
    #[inline(always)]
    pub fn of_handle(handle: u64) -> Self {
        match handle {
            0 => Self::None,
            _ => Self::Registered(handle.try_into().unwrap_or(u32::MAX)),
        }
    }

    /// Empty if there is none, or none is known.
    pub fn text(self) -> &'a [u8] {
        match self {
            Self::None => &[],
            Self::Text(text) => text,
            Self::Registered(id) => STRINGS.text(id).unwrap_or_default(),
        }
    }
}

/// The encoded [layout](nvtxide_format::layout) of a flat struct.
#[derive(PartialEq)]
pub struct Layout {
    /// No other layout has it. It is below [`Self::MAX_COUNT`].
    pub number: u16,
    /// Never empty.
    pub fields: Vec<u8>,
}

impl Layout {
    pub const MAX_COUNT: u16 = u16::MAX >> flag::WRITERS_SHIFT;
}

#[derive(Clone, Copy)]
pub struct Details<'a> {
    pub message: Message<'a>,
    pub category: u32,
    pub color: Option<u32>,
    pub payload: Option<Payload<'a>>,
    /// Of a [`Payload::Struct`].
    pub layout: Option<&'static Layout>,
}

impl<'a> Details<'a> {
    pub const NONE: Self =
        Self { message: Message::None, category: 0, color: None, payload: None, layout: None };

    /// Whether it says anything that only a label can hold.
    #[inline(always)]
    pub fn needs_label(&self) -> bool {
        self.message != Message::None
            || self.category != 0
            || self.color.is_some()
            || self.layout.is_some()
    }

    #[inline(always)]
    pub fn layout_bytes(&self) -> &'static [u8] {
        self.layout.map_or(&[], |layout| &layout.fields)
    }
}

/// What most calls say besides a number.
#[derive(Clone, Copy)]
pub enum Simple<'a> {
    Text(&'a [u8]),
    StyledText(&'a [u8], Style),
    Registered(u32, Style),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Style {
    pub category: u32,
    pub color: Option<u32>,
}

impl Style {
    pub const NONE: Self = Self { category: 0, color: None };
}

/// A thread's working space, for what does not lie in the program's memory as it is to be recorded.
pub struct Scratch {
    pub text: PageVec<u8>,
    pub payload: PageVec<u8>,
}

/// The arguments of a call. Nothing is read of them for an event that is not kept.
pub trait Call: Copy {
    /// Whether it says nothing, as `()` does.
    const IS_EMPTY: bool = false;

    fn details<'a>(self, domain: Domain, scratch: &'a mut Scratch) -> Details<'a>
    where
        Self: 'a;

    /// The same, if they are as simple as those of most calls.
    #[inline(always)]
    fn simple<'a>(self) -> Option<Simple<'a>>
    where
        Self: 'a,
    {
        None
    }

    /// The payload that goes with [`Self::simple`].
    #[inline(always)]
    fn number(self) -> Option<Number> {
        None
    }

    /// The first byte of the message, or 0 if there is none. `None` if that takes work to tell.
    #[inline(always)]
    fn first_byte(self) -> Option<u8> {
        None
    }
}

/// A call that says nothing.
impl Call for () {
    const IS_EMPTY: bool = true;

    #[inline(always)]
    fn details<'a>(self, _: Domain, _: &'a mut Scratch) -> Details<'a>
    where
        Self: 'a,
    {
        Details::NONE
    }
}

/// `None` among the letters stands for an invalid one.
pub fn append_utf8(
    out: &mut PageVec<u8>,
    letters: impl Iterator<Item = Option<char>>,
) -> Option<()> {
    let mut letters = letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER));
    letters.try_for_each(|letter| out.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()))
}
