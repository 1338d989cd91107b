//! Structs of plain numbers and enums, the usual payloads, whose fields need no [`Walk`](super::Walk).

use super::compile::{Count, Entry, Kind, Place, Role, Schema};
use super::scalar::{Element, unsigned};
use super::{Region, Type, Types};
use crate::abi::nvtxPayloadData_t;
use nvtxide_format::token::Token;

impl Types {
    /// Shows each field's label and value. Breaks off with `None` if `show` does, or at a field
    /// that takes a walk.
    ///
    /// # Safety
    /// The payload is readable.
    #[inline(always)]
    pub unsafe fn show_flat(
        &self,
        domain: u64,
        data: &nvtxPayloadData_t,
        mut show: impl FnMut(u32, Token<'static>) -> Option<()>,
    ) -> Option<()> {
        let Schema { entries, kind: Kind::Struct, .. } = self.schema(domain, data.schemaId)? else {
            return None;
        };
        let region = Region::new(data.payload, data.size);
        for entry in entries {
            let &Entry {
                role: Role::Data,
                is_hidden: false,
                count: Count::One,
                place: Place::Embedded,
                offset: Some(offset),
                ..
            } = entry
            else {
                return None;
            };
            // SAFETY: the caller's promise.
            let bytes = |size| unsafe { region.after(offset)?.first(size) };
            match entry.element {
                Element::Scalar(scalar, size) => {
                    show(entry.label, Token::Number(scalar.number(bytes(size)?)?))?;
                }
                Element::Registered(id) => {
                    let Type::Enum(names) = self.get(domain, id)? else { return None };
                    show(
                        entry.label,
                        Token::String(names.label_of(unsigned(bytes(names.size)?))?),
                    )?;
                }
                Element::Letter(_) | Element::Text { .. } => return None,
            }
        }
        Some(())
    }
}
