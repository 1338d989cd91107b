//! What the calls of one place in a program have in common. A block spells out each label that it
//! uses, once, and its events refer to that.
//!
//! The body is the domain (16 bits), flags (16), category (32) and colour (32). Then come a
//! registered string's id (32), the text, and the layout with its length (16) after it.
#![forbid(unsafe_code)]

use crate::bytes::{Output, take};
use crate::record::{HEAD, head, tag, take_domain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub domain: u16,
    pub category: u32,
    pub color: Option<u32>,
    pub name: Name<'a>,
    /// The [layout](crate::layout) of the events' struct payloads, or empty.
    pub layout: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name<'a> {
    None,
    Text(&'a [u8]),
    Registered { id: u32, text: &'a [u8] },
}

/// The lowest two bits of the flags say which [`Name`] it is.
pub mod flag {
    pub const TEXT: u16 = 1;
    pub const REGISTERED: u16 = 2;
    pub const COLOR: u16 = 4;
    pub const LAYOUT: u16 = 8;
    /// The bits from here up mean nothing to a reader. The recorder tells layouts apart by them.
    pub const WRITERS_SHIFT: u32 = 4;
}

/// The bytes of the body before the id or the text.
pub const FIXED_BYTES: usize = 12;

impl<'a> Name<'a> {
    #[inline(always)]
    pub fn text(&self) -> &'a [u8] {
        match *self {
            Self::Text(text) | Self::Registered { text, .. } => text,
            Self::None => &[],
        }
    }
}

impl<'a> Label<'a> {
    /// A label with a name alone.
    #[inline(always)]
    pub fn new(domain: u16, name: Name<'a>) -> Self {
        Self { domain, category: 0, color: None, name, layout: &[] }
    }

    /// With at most `length` bytes of text.
    pub fn with_text_cut_to(mut self, length: usize) -> Self {
        if let Name::Text(text) | Name::Registered { text, .. } = &mut self.name {
            *text = &text[..text.len().min(length)];
        }
        self
    }

    /// The first [`FIXED_BYTES`] of the body: the domain below the flags, and the category below
    /// the colour.
    #[inline(always)]
    pub fn fixed_fields(&self) -> (u32, u64) {
        let mut flags = match self.name {
            Name::None => 0,
            Name::Text(_) => flag::TEXT,
            Name::Registered { .. } => flag::REGISTERED,
        };
        if self.color.is_some() {
            flags |= flag::COLOR;
        }
        if !self.layout.is_empty() {
            flags |= flag::LAYOUT;
        }
        let color = u64::from(self.color.unwrap_or(0));
        (u32::from(flags) << 16 | u32::from(self.domain), color << 32 | u64::from(self.category))
    }

    #[inline(always)]
    pub fn record_size(&self) -> usize {
        let id = if matches!(self.name, Name::Registered { .. }) { 4 } else { 0 };
        let layout = if self.layout.is_empty() { 0 } else { self.layout.len() + 2 };
        HEAD + FIXED_BYTES + id + self.name.text().len() + layout
    }

    /// As a whole record.
    #[inline(always)]
    pub fn encode(&self, out: &mut impl Output) {
        self.encode_with(self.fixed_fields(), out);
    }

    /// The same, for a writer that has the fixed fields at hand.
    #[inline(always)]
    pub fn encode_with(
        &self,
        (domain_and_flags, category_and_color): (u32, u64),
        out: &mut impl Output,
    ) {
        let head = head(tag::LABEL, (self.record_size() - HEAD) as u32);
        out.put([u64::from(domain_and_flags) << 32 | u64::from(head), category_and_color]);
        if let Name::Registered { id, .. } = self.name {
            out.put(id);
        }
        out.put_bytes(self.name.text());
        if !self.layout.is_empty() {
            out.put_bytes(self.layout).put(self.layout.len() as u16);
        }
    }

    /// Takes a whole record off `input`. `None` if that is damaged, or no label.
    #[inline(always)]
    pub fn take(input: &mut &'a [u8]) -> Option<Self> {
        let head = take::<u32>(input).filter(|&head| head as u8 == tag::LABEL)?;
        Self::decode(input.split_off(..(head >> 8) as usize)?)
    }

    #[inline(always)]
    pub(crate) fn decode(mut body: &'a [u8]) -> Option<Self> {
        let input = &mut body;
        let (domain, flags) = (take_domain(input)?, take::<u16>(input)?);
        let [category, color] = take(input)?;
        let mut layout = &[][..];
        if flags & flag::LAYOUT != 0 {
            let (rest, length) = input.split_last_chunk()?;
            let start = rest.len().checked_sub(u16::from_le_bytes(*length).into())?;
            (*input, layout) = rest.split_at(start);
        }
        let name = match flags & 3 {
            flag::TEXT => Name::Text(body),
            flag::REGISTERED => Name::Registered { id: take(input)?, text: body },
            _ => Name::None,
        };
        let color = (flags & flag::COLOR != 0).then_some(color);
        Some(Self { domain, category, color, name, layout })
    }
}
