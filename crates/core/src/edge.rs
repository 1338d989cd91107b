//! The one policy for panics: none leaves the library, and the call gives what it would with no tool.
#![forbid(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Every function that C calls runs its work through this.
#[inline(always)]
pub fn guard<T>(fallback: T, work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(fallback)
}
