//! `nvtxDetail/nvtxideBinding.h`: what the inline functions of the headers share with the library.
//! Compiled programs depend on all of it, so a change needs a new SONAME.

use super::*;

/// One more than the highest module number.
pub const NVTXIDE_MODULES: usize = 10;
/// The slots of one module.
pub const NVTXIDE_SLOTS: usize = 63;

/// A gate whose module has not been offered to a tool yet.
pub const NVTXIDE_GATE_UNKNOWN: u8 = 0;
/// A gate whose module has no tool.
pub const NVTXIDE_GATE_IDLE: u8 = 1;
/// A gate whose module's slots are ready to be called.
pub const NVTXIDE_GATE_LIVE: u8 = 2;

/// A slot up to this value holds no callback. Tools switch a core function off with 0, and an
/// extension's with 1.
pub const NVTXIDE_SLOT_EMPTY: usize = 1;

/// Where calls go, by module number and callback id.
#[repr(C)]
pub struct nvtxideTable {
    pub gates: [u8; NVTXIDE_MODULES],
    pub slots: [[usize; NVTXIDE_SLOTS]; NVTXIDE_MODULES],
}

/// Where else a client takes a tool from. With the last, a request for the CUDA driver may also lie
/// where a variable says.
pub const NVTXIDE_USES_PREINJECTED: u8 = 1;
pub const NVTXIDE_USES_CUDA_DRIVER: u8 = 2;
pub const NVTXIDE_USES_RUNTIME_FOLDER: u8 = 4;

/// Beside those: `long double` is wider than `double`, on which the compilers for Windows differ.
pub const NVTXIDE_USES_WIDE_LONG_DOUBLE: u8 = 8;

/// A program's `NVTX_SUPPORT_*` switches, and the tool that is linked into it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nvtxideClient {
    pub useEnvironment: u8,
    /// `NVTXIDE_USES_*`.
    pub otherSources: u8,
    pub staticCore: NvtxInitializeInjectionNvtxFunc_t,
    pub staticExtension: NvtxExtInitializeInjectionFunc_t,
}
