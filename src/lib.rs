//! NVTX as a C-ABI library: the client side that programs call, and a tool that records.

mod abi;
mod api;
mod attach;
mod os;
mod record;
mod schema;
