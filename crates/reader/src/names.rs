//! Small numbers for names, domains and call paths. They are dense from 0 and hold for one
//! [`Trace`](crate::Trace), across its processes and readings; which text gets which may vary.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NameId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DomainId(pub u32);

impl DomainId {
    pub const DEFAULT: Self = Self(0);
}

/// A parent's id is lower than its children's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PathId(pub u32);

/// A node of the call tree. Ranges nest within a domain, and start/end ranges are roots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PathNode {
    pub parent: Option<PathId>,
    pub domain: DomainId,
    pub name: NameId,
}

/// An event's name. Invalid UTF-8 has been replaced; control characters have not.
#[derive(Debug)]
pub struct Name {
    text: String,
}

impl Name {
    /// Stands for a name that the trace does not hold.
    pub const UNKNOWN: &str = "(unknown)";

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Equal for equal text. Costs a load when the name repeats. The trace keeps each name whose
    /// id was asked for, so an export that must stay small on endless new names uses `as_str`.
    pub fn id(&self) -> NameId {
        unimplemented!()
    }
}
