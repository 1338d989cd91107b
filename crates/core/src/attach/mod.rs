//! Finding tools, and connecting them to the library's own slots and to other NVTX clients.
//!
//! A first call arrives in `entry`, which passes it to the copy of the library that `copies` names.
//! There `tool_list` has `discover` look for tools, and `attachment` offers them the `table` of
//! slots through a `connection`: to one `tool` directly, or to the `fanout`. `clients` does the
//! same for the slots of others.

mod attachment;
mod clients;
mod connection;
mod copies;
mod cuda_driver;
mod discover;
mod entry;
mod export_tables;
mod fanout;
mod once;
mod table;
mod tool;
mod tool_list;

pub use entry::{export_table, resolve, serve_core, serve_extension, table_for_exports};
pub use table::{OWN_TABLE, Table};
