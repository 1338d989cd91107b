//! Private copies of a call's arguments, in which ids are rewritten for one tool.

use super::ids;
use std::mem::MaybeUninit;

/// Enough for attributes and a few payloads, which then need no allocation.
const INLINE_WORDS: usize = 16;

/// Aligned for any payload field.
type Word = MaybeUninit<u128>;

/// The copies live as long as this does, and it must not move meanwhile.
pub struct Translator {
    pub tool: usize,
    /// The call's `size_t` argument: the length of its list, or the size of its sample.
    pub count: usize,
    /// The call's domain, and its last plain id, as the client knows them.
    pub domain: u64,
    pub last_id: u64,
    inline: [Word; INLINE_WORDS],
    used: usize,
    spilled: Vec<Vec<Word>>,
}

/// A struct with ids inside.
pub trait HoldsIds {
    /// Rewrites the ids in this copy, and points it to copies of the structs that hold more.
    /// `None` if memory has run out.
    ///
    /// # Safety
    /// The struct's pointers are valid as NVTX defines them.
    unsafe fn rewrite(&mut self, translator: &mut Translator) -> Option<()>;
}

impl Translator {
    pub fn new(tool: usize) -> Self {
        let inline = [Word::uninit(); INLINE_WORDS];
        Self { tool, count: 0, domain: 0, last_id: 0, inline, used: 0, spilled: Vec::new() }
    }

    pub fn id(&self, id: &mut u64) {
        *id = ids::value_for(*id, self.tool);
    }

    pub fn handle<T>(&self, handle: &mut *mut T) {
        *handle = ids::value_for(*handle as u64, self.tool) as *mut T;
    }

    /// # Safety
    /// `source` is readable for `bytes`.
    #[inline(always)]
    pub unsafe fn copy_bytes(&mut self, source: *const u8, bytes: usize) -> Option<*mut u8> {
        let words = bytes.div_ceil(size_of::<Word>());
        let copy = if words <= INLINE_WORDS - self.used {
            self.used += words;
            (&raw mut self.inline).cast::<Word>().wrapping_add(self.used - words)
        } else {
            self.spill(words)?
        };
        // SAFETY: the caller's promise, and `copy` has room for `words`.
        unsafe { source.copy_to_nonoverlapping(copy.cast(), bytes) };
        Some(copy.cast())
    }

    #[cold]
    fn spill(&mut self, words: usize) -> Option<*mut Word> {
        let mut block = Vec::new();
        block.try_reserve_exact(words).ok()?;
        self.spilled.try_reserve(1).ok()?;
        self.spilled.push(block);
        Some(self.spilled.last_mut()?.as_mut_ptr())
    }

    /// A rewritten copy of `count` structs that lie `stride` bytes apart. What is NULL, empty or
    /// not laid out as we know it is left as it is.
    ///
    /// # Safety
    /// `source` is NULL or such an array, whose pointers are valid as NVTX defines them.
    pub unsafe fn array<T: HoldsIds>(
        &mut self,
        source: *const T,
        count: usize,
        stride: usize,
    ) -> Option<*const T> {
        if source.is_null()
            || count == 0
            || stride < size_of::<T>()
            || (count > 1 && !stride.is_multiple_of(align_of::<T>()))
        {
            return Some(source);
        }
        // SAFETY: the caller's promise, and the copy is aligned for `T` at every stride.
        unsafe {
            let copy = match count.checked_mul(stride)? {
                // A known size spares `memcpy`, whose masked stores stall the loads that follow.
                bytes if bytes == size_of::<T>() => {
                    self.copy_bytes(source.cast(), size_of::<T>())?
                }
                bytes => self.copy_bytes(source.cast(), bytes)?,
            };
            for index in 0..count {
                (*copy.add(index * stride).cast::<T>()).rewrite(self)?;
            }
            Some(copy.cast())
        }
    }

    /// # Safety
    /// As for `array`.
    pub unsafe fn list<T: HoldsIds>(&mut self, source: *const T, count: usize) -> Option<*const T> {
        // SAFETY: the caller's promise.
        unsafe { self.array(source, count, size_of::<T>()) }
    }
}
