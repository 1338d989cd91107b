//! Payload schemas: where each field of a payload lies, and what it is.
//!
//! A tool compiles what a program registers into its own [`Types`]. A [`Walk`] then shows each
//! field of a payload to a [`Sink`], as bytes in place.

mod compile;
mod flat;
mod region;
mod scalar;
mod table;
mod walk;

pub use compile::{Entry, Enum, MAX_SEMANTICS, Role, Schema, semantics, time_domain};
pub use region::{Region, c_array};
pub use scalar::{Scalar, unsigned};
pub use table::Table;
pub use walk::{Failure, Group, Sink, Walk};

use scalar::Element;

#[derive(PartialEq)]
pub enum Type {
    Schema(Schema),
    Enum(Enum),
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
        self.layout(domain, Element::of(id))?.0
    }

    /// The size and the alignment. `None` for a type that is not registered.
    #[inline(always)]
    fn layout(&self, domain: u64, element: Element) -> Option<(Option<usize>, usize)> {
        Some(match element {
            Element::Scalar(_, size) | Element::Letter(size) => (Some(size), size),
            Element::Text { unit, length } => (unit.checked_mul(length), unit),
            Element::Registered(id) => match self.get(domain, id)? {
                Type::Schema(schema) => (schema.size, schema.align),
                Type::Enum(names) => (Some(names.size), names.size),
            },
        })
    }
}
