//! NVTX as a C-ABI library: the client side that programs call, and a tool that records.
