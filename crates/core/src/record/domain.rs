//! Domains. A handle is a small number, so a stale or made-up one is harmless.
#![forbid(unsafe_code)]

use crate::abi::nvtxDomainHandle_t;
use nvtxide_format::v1::record::MAX_DOMAINS;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

static COUNT: AtomicUsize = AtomicUsize::new(2);
static EXCLUDED: [AtomicBool; MAX_DOMAINS] = [const { AtomicBool::new(false) }; MAX_DOMAINS];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Domain(pub u16);

impl Domain {
    pub const DEFAULT: Self = Self(0);
    /// Its marks are commands, and nothing in it is recorded.
    pub const CONTROL: Self = Self(1);
    pub const CONTROL_NAME: &[u8] = b"nvtxide.control";
    /// Shared by all domains past the limit.
    pub const OVERFLOW: Self = Self(MAX_DOMAINS as u16 - 1);

    /// An unknown handle means the default domain.
    #[inline(always)]
    pub fn of(handle: nvtxDomainHandle_t) -> Self {
        Self(if handle.addr() < Self::count() { handle.addr() as u16 } else { 0 })
    }

    pub fn handle(self) -> nvtxDomainHandle_t {
        std::ptr::without_provenance_mut(self.0.into())
    }

    #[inline(always)]
    pub fn count() -> usize {
        COUNT.load(Relaxed)
    }

    /// Makes the next number, `Self(count())`, valid.
    pub fn add() {
        COUNT.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % MAX_DOMAINS
    }

    #[inline(always)]
    pub fn is_excluded(self) -> bool {
        EXCLUDED[self.index()].load(Relaxed)
    }

    pub fn exclude(self, is_excluded: bool) {
        EXCLUDED[self.index()].store(is_excluded, Relaxed);
    }
}
