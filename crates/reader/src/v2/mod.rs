//! The second version of the format, whose blocks stand alone and lead to the earlier ones.

mod batch;
pub mod blocks;
pub mod decoder;
mod labels;
pub mod preamble;
