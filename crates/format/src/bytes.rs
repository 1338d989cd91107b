//! Little-endian numbers in byte slices.
#![forbid(unsafe_code)]

use bytemuck::Pod;

#[inline(always)]
pub fn take<T: Pod>(input: &mut &[u8]) -> Option<T> {
    input.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

/// Takes a 32-bit length and as many bytes.
pub fn take_counted<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = take::<u32>(input)?;
    input.split_off(..length as usize)
}

/// Takes a 16-bit length and as many bytes.
pub fn take_short<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = take::<u16>(input)?;
    input.split_off(..usize::from(length))
}

/// Takes a number of 7 bits a byte, the lowest first.
pub fn take_varint(input: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = take::<u8>(input)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// Where encoded bytes go.
pub trait Output {
    fn put_bytes(&mut self, bytes: &[u8]) -> &mut Self;

    #[inline(always)]
    fn put<T: Pod>(&mut self, number: T) -> &mut Self {
        self.put_bytes(bytemuck::bytes_of(&number))
    }

    /// The inverse of [`take_varint`].
    fn put_varint(&mut self, mut number: u64) -> &mut Self {
        while number >= 0x80 {
            self.put(number as u8 | 0x80);
            number >>= 7;
        }
        self.put(number as u8)
    }

    /// The inverse of [`take_short`]. A longer text is cut.
    fn put_short(&mut self, bytes: &[u8]) -> &mut Self {
        let length = u16::try_from(bytes.len()).unwrap_or(u16::MAX);
        self.put(length).put_bytes(&bytes[..usize::from(length)])
    }
}

impl Output for Vec<u8> {
    fn put_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.extend_from_slice(bytes);
        self
    }
}

/// Only measures.
#[derive(Default)]
pub struct ByteCount(pub usize);

impl Output for ByteCount {
    #[inline(always)]
    fn put_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0 += bytes.len();
        self
    }
}

/// Fills a buffer that is known to be large enough. For an array, the bounds checks fold away.
pub struct Put<'a> {
    out: &'a mut [u8],
    pub length: usize,
}

impl<'a> Put<'a> {
    #[inline(always)]
    pub fn new(out: &'a mut [u8]) -> Self {
        Self { out, length: 0 }
    }
}

impl Output for Put<'_> {
    #[inline(always)]
    fn put_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.out[self.length..][..bytes.len()].copy_from_slice(bytes);
        self.length += bytes.len();
        self
    }
}

/// Defines an enum that is stored as one byte.
macro_rules! byte_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$each:meta])* $variant:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$each])* $variant = $code,)*
        }

        impl $name {
            #[inline(always)]
            pub fn from_code(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use byte_enum;
