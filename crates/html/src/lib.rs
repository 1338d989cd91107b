//! The page that shows a trace: a zoomable timeline, a search and a summary.
//!
//! [`write`] puts the page and the trace into one file. [`Viewer`] answers the same page from a
//! trace of any size. Both collect events into a `Timeline`, take `Picture`s of it, and pack these
//! into tiles.
#![forbid(unsafe_code)]

mod buffer;
mod collector;
mod export;
mod extent;
mod outline;
mod overview;
mod page;
mod picture;
mod sample;
mod search;
mod sketch;
mod span;
mod stepping;
mod styles;
mod summary;
mod text;
mod tile;
mod timeline;
mod viewer;

pub use export::write;
pub use page::served as served_page;
pub use viewer::{Refusal, Viewer};

fn json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every key is text")
}
