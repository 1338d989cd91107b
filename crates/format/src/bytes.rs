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

/// Fills a buffer that is known to be large enough, so that the bounds checks fold away.
pub struct Put<'a, const N: usize> {
    out: &'a mut [u8; N],
    pub length: usize,
}

impl<'a, const N: usize> Put<'a, N> {
    #[inline(always)]
    pub fn new(out: &'a mut [u8; N]) -> Self {
        Self { out, length: 0 }
    }

    #[inline(always)]
    pub fn put<T: Pod>(&mut self, number: T) -> &mut Self {
        self.out[self.length..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&number));
        self.length += size_of::<T>();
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
