//! Both sides of NVTX: the client side, which attaches tools, and a tool that records.

pub mod attach;
pub mod edge;
mod record;
mod schema;

pub use record::WRITER_INTERFACE;

use nvtxide_abi as abi;
use nvtxide_os as os;

// Its `thread_local!` takes the place of the standard one.
#[cfg(windows)]
#[macro_use]
extern crate nvtxide_os;
