//! Finding an event's group quickly, in memory that follows the groups and not the names.

use super::{Census, Groups, numbers};
use foldhash::HashMap;
use nvtxide_reader::{Event, Name};
use std::sync::Arc;

/// Dense from 0, for one [`Grouper`].
pub type GroupId = u32;
pub const NO_GROUP: GroupId = GroupId::MAX;

/// Further names are worked out anew each time that the trace spells them.
const MOST_REMEMBERED: usize = 1 << 17;
const NONE: u32 = u32::MAX;

struct Group {
    name: Arc<str>,
    /// It holds an event of another name.
    is_grouped: bool,
    /// The entry of those of its names that the census does not count.
    entry: u32,
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// Or `NO_GROUP`, if there are too many.
    pub group: GroupId,
    /// The name's place in the census, or `NONE`.
    pub uses: u32,
}

pub struct Grouper<'a> {
    rules: &'a Groups,
    pub census: Option<Census>,
    most_groups: usize,
    pub has_too_many_groups: bool,
    groups: Vec<Group>,
    ids: HashMap<Arc<str>, GroupId>,
    entries: Vec<Entry>,
    /// By stem.
    remembered: HashMap<Box<str>, u32>,
    text: String,
}

impl<'a> Grouper<'a> {
    pub fn new(rules: &'a Groups) -> Self {
        Self {
            rules,
            census: None,
            most_groups: usize::MAX,
            has_too_many_groups: false,
            groups: Vec::new(),
            ids: HashMap::default(),
            entries: Vec::new(),
            remembered: HashMap::default(),
            text: String::new(),
        }
    }

    /// Also takes a census, which tells afterwards whether the rules were right.
    pub fn with_census(self, is_wanted: bool) -> Self {
        let is_wanted = is_wanted && self.rules.grouping.replaces_numbers();
        Self { census: is_wanted.then(Census::default), ..self }
    }

    pub fn with_most_groups(self, most_groups: usize) -> Self {
        Self { most_groups, ..self }
    }

    #[inline(always)]
    pub fn entry(&mut self, name: &Name) -> Entry {
        match self.entries.get(name.memo().get() as usize) {
            Some(&entry) => entry,
            None => self.first_entry(name),
        }
    }

    #[inline(never)]
    fn first_entry(&mut self, name: &Name) -> Entry {
        let at = self.find_entry(name.as_str());
        name.memo().set(at);
        self.entries.get(at as usize).copied().unwrap_or(Entry { group: NO_GROUP, uses: NONE })
    }

    /// Counts the event in the census, and returns its group.
    pub fn count(&mut self, event: &Event<'_>) -> GroupId {
        let entry = self.entry(event.name);
        self.count_use(entry.uses, event.process.index, event.start_ns);
        entry.group
    }

    /// As `count`, for a name that no reading gave.
    #[cfg(test)]
    pub fn count_text(&mut self, name: &str, process: usize, ns: u64) -> GroupId {
        let at = self.find_entry(name);
        let entry = self.entries[at as usize];
        self.count_use(entry.uses, process, ns);
        entry.group
    }

    #[inline(always)]
    pub fn count_use(&mut self, uses: u32, process: usize, ns: u64) {
        self.count_uses(uses, process, 1, [ns; 2]);
    }

    /// `span` has the first and the last start of the calls.
    #[inline(always)]
    pub fn count_uses(&mut self, uses: u32, process: usize, calls: u64, span: [u64; 2]) {
        if uses != NONE
            && let Some(census) = &mut self.census
        {
            census.uses[uses as usize].add(process, calls, span);
        }
    }

    pub fn name(&self, id: GroupId) -> &Arc<str> {
        &self.groups[id as usize].name
    }

    pub fn is_grouped(&self, id: GroupId) -> bool {
        self.groups[id as usize].is_grouped
    }

    /// Takes in the groups and the census of `other`, and returns each group's new id.
    pub fn merge(&mut self, other: Self) -> Vec<GroupId> {
        if let (Some(census), Some(other)) = (&mut self.census, other.census) {
            census.merge(other);
        }
        self.has_too_many_groups |= other.has_too_many_groups;
        let new_id = |group: Group| {
            let id = self.ids.get(&group.name).copied().unwrap_or_else(|| self.add(group.name));
            self.groups[id as usize].is_grouped |= group.is_grouped;
            id
        };
        other.groups.into_iter().map(new_id).collect()
    }

    fn find_entry(&mut self, name: &str) -> u32 {
        let stem = self.rules.grouping.stem(name);
        let at = match self.remembered.get(&*stem) {
            Some(&at) => at,
            None => self.new_entry(&stem),
        };
        if let Some(entry) = self.entries.get(at as usize) {
            let group = &mut self.groups[entry.group as usize];
            group.is_grouped = group.is_grouped || *group.name != *name;
        }
        at
    }

    fn new_entry(&mut self, stem: &str) -> u32 {
        if !self.rules.grouping.replaces_numbers() {
            return self.shared_entry(stem);
        }
        let mut text = std::mem::take(&mut self.text);
        numbers::write_template(stem, &mut text);
        let mut replaced = self.rules.replaced.get(text.as_str()).copied().unwrap_or(0);
        let mut remembers = self.remembered.len() < MOST_REMEMBERED;
        let mut uses = None;
        if let Some(census) = self.census.as_mut().filter(|_| text != stem) {
            if remembers {
                uses = census.admit(&text, stem);
                remembers = uses.is_some();
            }
            // The rules are wrong, so the trace will be read again. Until then, save the memory.
            if uses.is_none() && replaced == 0 && census.has_sampled(&text) {
                replaced = numbers::ALL;
            }
        }
        numbers::write_replaced(stem, replaced, &mut text);
        let mut at = self.shared_entry(&text);
        self.text = text;
        if let (Some(uses), Some(&shared)) = (uses, self.entries.get(at as usize)) {
            at = self.entries.len() as u32;
            self.entries.push(Entry { uses, ..shared });
        }
        if remembers {
            self.remembered.insert(stem.into(), at);
        }
        at
    }

    fn shared_entry(&mut self, group_name: &str) -> u32 {
        let id = match self.ids.get(group_name) {
            Some(&id) => id,
            None if self.groups.len() < self.most_groups => self.add(group_name.into()),
            None => {
                self.has_too_many_groups = true;
                return NONE;
            }
        };
        self.groups[id as usize].entry
    }

    fn add(&mut self, name: Arc<str>) -> GroupId {
        let (id, entry) = (self.groups.len() as GroupId, self.entries.len() as u32);
        self.entries.push(Entry { group: id, uses: NONE });
        self.ids.insert(name.clone(), id);
        self.groups.push(Group { name, is_grouped: false, entry });
        id
    }
}
