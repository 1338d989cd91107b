//! The labels of the block at hand.

use crate::emitter::{Emitter, Label};
use crate::value::StructLayout;
use crate::{Name, Value, Visitor};
use nvtxide_format::label;
use nvtxide_format::record::{NO_LABEL, Payload};
use std::rc::Rc;

#[derive(Default)]
pub struct Labels {
    labels: Vec<Label>,
    /// By the number of the label. Few have one.
    layouts: Vec<(u16, Option<StructLayout>)>,
    /// The names of the block before. They save two allocations where every event has a new name.
    spare: Vec<Rc<Name>>,
    pub has_lost_payload: bool,
}

impl Labels {
    pub fn clear(&mut self) {
        self.spare.clear();
        self.spare.extend(self.labels.drain(..).map(|label| label.name));
        self.layouts.clear();
    }

    #[inline(always)]
    pub fn get(&self, number: u16) -> Option<&Label> {
        self.labels.get(usize::from(number))
    }

    pub fn all(&self) -> &[Label] {
        &self.labels
    }

    /// Takes in the label that `records` begin with, and returns the rest. `None` if there is none.
    #[inline(never)]
    pub fn take<'r, V: Visitor>(
        &mut self,
        mut records: &'r [u8],
        out: &Emitter<'_, V>,
    ) -> Option<&'r [u8]> {
        let label = label::Label::take(&mut records)?;
        self.add(&label, out);
        Some(records)
    }

    #[inline(always)]
    pub fn add<V: Visitor>(&mut self, label: &label::Label<'_>, out: &Emitter<'_, V>) {
        if self.labels.len() >= NO_LABEL.into() {
            return;
        }
        let name = match label.name {
            label::Name::None => None,
            label::Name::Text(text) => Some(out.name(text, false, self.spare.pop())),
            label::Name::Registered { text, .. } => Some(out.name(text, true, self.spare.pop())),
        };
        if V::PAYLOADS && !label.layout.is_empty() {
            self.layouts.push((self.labels.len() as u16, StructLayout::decode(label.layout)));
        }
        self.labels.push(out.label(name, label.domain, label.category, label.color));
    }

    /// The payload of an event with the label `number`.
    #[inline(always)]
    pub fn value<V: Visitor>(
        &mut self,
        payload: Option<Payload<'_>>,
        number: u16,
        out: &Emitter<'_, V>,
    ) -> Option<Value> {
        let value = match payload.filter(|_| V::PAYLOADS)? {
            Payload::Number(number) => return Some(Value::of_number(number)),
            Payload::Tokens(tokens) => Value::decode(tokens, &out.source.definitions),
            Payload::Struct(bytes) => self.layout(number).map(|layout| layout.value_of(bytes)),
        };
        self.has_lost_payload |= value.is_none();
        value
    }

    fn layout(&self, number: u16) -> Option<&StructLayout> {
        let position = self.layouts.binary_search_by_key(&number, |(number, _)| *number).ok()?;
        self.layouts[position].1.as_ref()
    }
}
