//! Which ranges the user means by a name.

use crate::grouping::{self, GroupId, Grouper, Groups};
use foldhash::HashMap;
use nvtxide_reader::{DomainId, Event};

/// Whether `wanted` is this name, perhaps as a pattern, or with its domain as a table shows it.
pub fn is_named(wanted: &str, domain: Option<&str>, name: &str) -> bool {
    let bare = domain.and_then(|domain| wanted.strip_prefix(domain)?.strip_prefix(':'));
    grouping::fits(wanted, name) || bare.is_some_and(|bare| grouping::fits(bare, name))
}

/// Tells the wanted ranges from the others.
pub struct Target<'a> {
    name: &'a str,
    /// The row that it has, if it is a true name.
    row: String,
    pub grouper: Grouper<'a>,
    verdicts: HashMap<(GroupId, DomainId), bool>,
}

impl<'a> Target<'a> {
    pub fn new(name: &'a str, groups: &'a Groups) -> Self {
        let row = groups.of(name).into_owned();
        Self { name, row, grouper: Grouper::new(groups), verdicts: HashMap::default() }
    }

    /// The range's group, and whether it is wanted.
    pub fn classify(&mut self, range: &Event<'_>) -> (GroupId, bool) {
        let group = self.grouper.entry(range.name).group;
        let verdict = self.verdicts.entry((group, range.domain));
        let is_wanted = verdict
            .or_insert_with(|| is_named(self.name, range.domain_name, self.grouper.name(group)));
        (group, *is_wanted || range.name.as_str() == self.name)
    }

    /// The range's group, and whether it is wanted or shares a row with the wanted true name.
    pub fn classify_by_row(&mut self, range: &Event<'_>) -> (GroupId, bool) {
        let (group, is_wanted) = self.classify(range);
        (group, is_wanted || **self.grouper.name(group) == *self.row)
    }
}
