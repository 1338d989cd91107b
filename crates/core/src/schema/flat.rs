//! Structs of plain numbers and enums, the usual payloads, whose fields need no [`Walk`](super::Walk).

use super::entry::{Count, Place, Role};
use super::scalar::{Element, unsigned};
use super::{Payload, Type, Types};
use nvtxide_format::token::Token;

impl Types {
    /// Shows each field's label and value. Breaks off with `None` if `show` does, or at a field
    /// that takes a walk.
    #[inline(always)]
    pub fn show_flat(
        &self,
        domain: u64,
        payload: &Payload<'_>,
        mut show: impl FnMut(u32, Token<'static>) -> Option<()>,
    ) -> Option<()> {
        let schema = self.schema(domain, payload.schemaId).filter(|schema| schema.is_flat)?;
        for entry in &schema.entries {
            let at = payload.region().after(entry.offset?)?;
            let token = match entry.element {
                Element::Scalar(scalar, size) => Token::Number(scalar.number(at.first(size)?)?),
                Element::Registered(id) => {
                    let Type::Enum(names) = self.get(domain, id)? else { return None };
                    Token::String(names.label_of(unsigned(at.first(names.size)?))?)
                }
                Element::Letter(_) => return None,
            };
            show(entry.label, token)?;
        }
        Some(())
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
