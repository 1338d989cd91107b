//! Taking an array of payloads of one schema apart.

use super::{Element, Flex, Payload, Sink, Types, Walk};

/// Takes no notice of what it is shown.
struct Measure;

impl Sink for Measure {
    type Mark = ();
}

impl Types {
    /// The items of `array`, or `None` if its schema is unknown. Those of a dynamic schema follow
    /// each other with no padding.
    pub fn items<'a>(
        &'a self,
        domain: u64,
        array: Payload<'a>,
        flex: Option<Flex<'a>>,
    ) -> Option<impl Iterator<Item = Payload<'a>> + Clone> {
        let stride = self.layout(domain, Element::of(array.schemaId))?.size;
        let (mut offset, length) = (0, array.region().length().unwrap_or(0));
        Some(std::iter::from_fn(move || {
            let rest = array.item(offset, length)?;
            let size = match stride {
                Some(stride) => stride,
                None => {
                    let payloads = [rest];
                    let mut measure = Measure;
                    let mut walk = Walk::new(self, domain, &payloads, flex, &mut measure);
                    // An item that cannot be measured takes the rest, and is found faulty later.
                    walk.payload(&rest, false).ok().flatten().unwrap_or(rest.size).min(rest.size)
                }
            };
            if size == 0 || size > rest.size {
                return None;
            }
            offset += size;
            rest.item(0, size)
        }))
    }
}
