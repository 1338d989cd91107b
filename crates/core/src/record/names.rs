//! Registered strings and domains. A handle is a small number, so a stale or made-up one is harmless.
#![forbid(unsafe_code)]

use super::interner::Interner;
use crate::abi::nvtxDomainHandle_t;
use nvtxide_format::record::MAX_DOMAINS;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub static STRINGS: Interner = Interner::new();
/// The first is [`Domain::CONTROL`].
pub static DOMAINS: Interner = Interner::new();

static EXCLUDED: [AtomicBool; MAX_DOMAINS] = [const { AtomicBool::new(false) }; MAX_DOMAINS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain(pub u16);

/// Where the ids hold that a program gives or gets: those of schemas, scopes, counters, clocks,
/// categories and ranges. Each NVTXW session has its own in each domain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Namespace {
    pub domain: Domain,
    /// 0 for NVTX's own calls.
    pub session: u32,
}

impl Namespace {
    #[inline(always)]
    pub fn of(handle: nvtxDomainHandle_t) -> Self {
        Domain::of(handle).into()
    }

    /// For a [`Table`](crate::schema::Table). The odd factor spreads the sessions over its buckets.
    #[inline(always)]
    pub fn key(self) -> u64 {
        u64::from(self.session) * (MAX_DOMAINS as u64 + 1) + u64::from(self.domain.0)
    }
}

impl From<Domain> for Namespace {
    #[inline(always)]
    fn from(domain: Domain) -> Self {
        Self { domain, session: 0 }
    }
}

/// How a call gives its domain.
pub trait InDomain: Copy {
    /// Not checked.
    fn handle(self) -> usize;

    /// An unknown handle means the default domain.
    #[inline(always)]
    fn domain(self) -> Domain {
        Domain(if self.handle() <= DOMAINS.count() as usize { self.handle() as u16 } else { 0 })
    }
}

impl InDomain for nvtxDomainHandle_t {
    #[inline(always)]
    fn handle(self) -> usize {
        self.addr()
    }
}

impl InDomain for Domain {
    #[inline(always)]
    fn handle(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    fn domain(self) -> Domain {
        self
    }
}

/// For the calls that take no handle, which thus get code of their own.
#[derive(Clone, Copy)]
pub struct DefaultDomain;

impl InDomain for DefaultDomain {
    #[inline(always)]
    fn handle(self) -> usize {
        0
    }

    #[inline(always)]
    fn domain(self) -> Domain {
        Domain::DEFAULT
    }
}

impl Domain {
    pub const DEFAULT: Self = Self(0);
    /// Its marks are commands, and nothing in it is recorded.
    pub const CONTROL: Self = Self(1);
    pub const CONTROL_NAME: &[u8] = b"nvtxide.control";
    /// Shared by all domains past the limit.
    pub const OVERFLOW: Self = Self(MAX_DOMAINS as u16 - 1);

    #[inline(always)]
    pub fn of(handle: nvtxDomainHandle_t) -> Self {
        handle.domain()
    }

    pub fn to_handle(self) -> nvtxDomainHandle_t {
        std::ptr::without_provenance_mut(self.0.into())
    }

    /// `None` for the default domain.
    pub fn name(self) -> Option<&'static [u8]> {
        DOMAINS.text(self.0.into())
    }

    #[inline(always)]
    pub fn is_excluded(self) -> bool {
        EXCLUDED[usize::from(self.0) % MAX_DOMAINS].load(Relaxed)
    }

    pub fn exclude(self, is_excluded: bool) {
        EXCLUDED[usize::from(self.0)].store(is_excluded, Relaxed);
    }
}
