//! Which ranges the user means by a name.

use crate::grouping::{self, GroupId, Grouper, Groups};
use nvtxide_reader::{DomainId, Name, Trace};

/// Whether `wanted` is this name, perhaps as a pattern, or with its domain as a table shows it.
pub fn is_named(wanted: &str, domain: Option<&str>, name: &str) -> bool {
    let bare = domain.and_then(|domain| wanted.strip_prefix(domain)?.strip_prefix(':'));
    grouping::fits(wanted, name) || bare.is_some_and(|bare| grouping::fits(bare, name))
}

/// How a range stands to the wanted name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Match {
    No,
    /// It shares a row with the wanted true name.
    SameRow,
    Yes,
}

/// Tells the wanted ranges from the others.
pub struct Target<'a> {
    name: &'a str,
    /// The row that it has, if it is a true name.
    row: String,
    trace: &'a Trace,
    pub grouper: Grouper<'a>,
    /// By group, for the domain in which it came last.
    matches: Vec<Option<(DomainId, Match)>>,
}

impl<'a> Target<'a> {
    pub fn new(name: &'a str, groups: &'a Groups, trace: &'a Trace) -> Self {
        let row = groups.of(name).into_owned();
        Self { name, row, trace, grouper: Grouper::new(groups), matches: Vec::new() }
    }

    #[inline(always)]
    pub fn classify(&mut self, name: &Name, domain: DomainId) -> (GroupId, Match) {
        let group = self.grouper.entry(name).group;
        let found = match self.matches.get(group as usize) {
            Some(&Some((known, found))) if known == domain => found,
            _ => self.classify_group(group, domain),
        };
        let is_true_name = found == Match::SameRow && name.as_str() == self.name;
        (group, if is_true_name { Match::Yes } else { found })
    }

    #[inline(never)]
    fn classify_group(&mut self, group: GroupId, domain: DomainId) -> Match {
        let row = self.grouper.name(group);
        let found = if is_named(self.name, self.trace.domain_name(domain), row) {
            Match::Yes
        } else if **row == *self.row {
            Match::SameRow
        } else {
            Match::No
        };
        self.matches.resize(self.matches.len().max(group as usize + 1), None);
        self.matches[group as usize] = Some((domain, found));
        found
    }
}
