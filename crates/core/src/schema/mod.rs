//! Payload schemas: where each field of a payload lies, and what it is.
//!
//! A call's pointers become [`Borrowed`] structs and [`Region`]s once, at the C edge. A tool
//! compiles what a program registers into its own [`Types`]. A [`Walk`] then shows each field of a
//! payload to a [`Sink`], as bytes in place.
#![deny(unsafe_code)]

mod batch;
#[allow(unsafe_code)]
mod borrowed;
mod compile;
mod entry;
mod enums;
mod flat;
#[allow(unsafe_code)]
mod region;
mod scalar;
#[allow(unsafe_code)]
mod table;
mod walk;

pub use borrowed::{Array, Borrowed, Flex, MAX_SEMANTICS, Payload};
pub use compile::{EventKind, Schema};
pub use entry::{CounterSemantics, Entry, Moment, Role, Semantics};
pub use enums::Enum;
pub use flat::FlatField;
pub use region::Region;
pub use scalar::{Scalar, largest_integer, unsigned};
pub use table::Table;
pub use walk::{Failure, Group, Sink, Walk};

use scalar::Element;
use std::ffi::CStr;

/// The most entries of a schema or an enum.
const MAX_ENTRIES: usize = 1 << 16;

/// Gives the number by which a tool knows a name. A name that is NULL has the label 0.
pub type Labeller<'a> = &'a dyn Fn(&CStr) -> u32;

#[derive(PartialEq)]
pub enum Type {
    Schema(Schema),
    Enum(Enum),
}

#[derive(Clone, Copy, PartialEq)]
struct Layout {
    /// `None` if it depends on the payload.
    size: Option<usize>,
    align: usize,
}

pub type Types = Table<Type>;

impl Types {
    pub fn schema(&self, domain: u64, id: u64) -> Option<&Schema> {
        match self.get(domain, id)? {
            Type::Schema(schema) => Some(schema),
            Type::Enum(_) => None,
        }
    }

    /// The size of a predefined or registered type, if it has a fixed one.
    pub fn size_of(&self, domain: u64, id: u64) -> Option<usize> {
        self.layout(domain, Element::of(id))?.size
    }

    /// `None` for a type that is not registered.
    #[inline(always)]
    fn layout(&self, domain: u64, element: Element) -> Option<Layout> {
        Some(match element {
            Element::Scalar(_, size) | Element::Letter(size) => {
                Layout { size: Some(size), align: size }
            }
            Element::Registered(id) => match self.get(domain, id)? {
                Type::Schema(schema) => schema.layout,
                Type::Enum(names) => Layout { size: Some(names.size), align: names.size },
            },
        })
    }
}

/// `None` if there are no entries or too many, or for want of memory.
fn collect_entries<T>(entries: impl ExactSizeIterator<Item = T>) -> Option<Vec<T>> {
    if !(1..=MAX_ENTRIES).contains(&entries.len()) {
        return None;
    }
    let mut list = Vec::new();
    list.try_reserve_exact(entries.len()).ok()?;
    list.extend(entries);
    Some(list)
}
