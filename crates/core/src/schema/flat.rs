//! Structs of plain numbers and enums, the usual payloads, whose fields need no [`Walk`](super::Walk).

use super::entry::{Count, Place, Role};
use super::scalar::{Element, Scalar};
use super::{Enum, Type, Types};
use nvtxide_format::layout::FieldKind;

pub struct FlatField<'a> {
    pub label: u32,
    pub offset: usize,
    pub kind: FieldKind,
    pub size: usize,
    /// Of an enum.
    pub names: Option<&'a Enum>,
}

impl Types {
    /// `None`, for the whole or for a field, if the schema takes a walk.
    pub fn flat_fields(
        &self,
        domain: u64,
        id: u64,
    ) -> Option<impl Iterator<Item = Option<FlatField<'_>>>> {
        let schema = self.schema(domain, id).filter(|schema| schema.is_flat)?;
        Some(schema.entries.iter().map(move |entry| {
            let (kind, size, names) = match entry.element {
                Element::Scalar(Scalar::Unsigned, size) => (FieldKind::Unsigned, size, None),
                Element::Scalar(Scalar::Signed, size) => (FieldKind::Signed, size, None),
                Element::Scalar(Scalar::Float | Scalar::Double, size) => {
                    (FieldKind::Float, size, None)
                }
                Element::Registered(id) => {
                    let Type::Enum(names) = self.get(domain, id)? else { return None };
                    (FieldKind::Unsigned, names.size, Some(names))
                }
                Element::Scalar(..) | Element::Letter(_) => return None,
            };
            Some(FlatField { label: entry.label, offset: entry.offset?, kind, size, names })
        }))
    }
}

impl super::Entry {
    pub(super) fn is_flat(&self) -> bool {
        self.role == Role::Data
            && self.semantics.scope == 0
            && !self.is_hidden
            && self.count == Count::One
            && self.place == Place::Embedded
    }
}
