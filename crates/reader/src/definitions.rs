//! The names that one process gave.

use crate::blocks::Blocks;
use crate::decoder::Decoder;
use crate::emitter::Label;
use crate::names::Interner;
use crate::{Category, Counter, DomainId, Name, Process, Resource};
use foldhash::HashMap;
use nvtxide_format::deferred::ClockFact;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::record::MAX_DOMAINS;
use std::collections::BTreeMap;
use std::fs::File;
use std::sync::Arc;

/// NVTX's resource types that name a thread.
const THREAD_RESOURCES: [u32; 2] = [0x1_0003, 0x1_0004];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ThreadKey {
    Owner(u32),
    /// An owner, for the name that the operating system has.
    System(u32),
    Id(u32),
}

pub struct Definitions {
    /// Whether a resource that is a thread names it too. From version 2 the recorder sees to that.
    resources_name_threads: bool,
    strings: HashMap<u32, Arc<str>>,
    unknown: Arc<str>,
    /// By the process's own domain numbers.
    domains: Vec<DomainId>,
    /// Positions in `category_names`, by domain, NVTXW session and category.
    categories: HashMap<(u16, u32, u32), u32>,
    category_names: Vec<Arc<str>>,
    /// Each with its position among the namings, since the last one wins.
    threads: HashMap<ThreadKey, (usize, Arc<str>)>,
    resources: BTreeMap<(u16, u32, u64), Arc<str>>,
    /// The description and the unit.
    counters: BTreeMap<(u16, u32), [Option<String>; 2]>,
    described_counters: Vec<(u16, u32, Vec<u8>)>,
    /// Positions in [`Process::counters`], by domain and key, and in version 1 by domain and name.
    counter_keys: HashMap<(u16, u32), usize>,
    counter_names: HashMap<(u16, Arc<str>), usize>,
    pub clock_facts: Vec<ClockFact>,
    count: usize,
}

/// The domains of a trace. The default one has no name, and id 0.
pub type Domains = Interner<Option<Arc<str>>>;

pub fn domain_id(domains: &mut Domains, name: Option<Arc<str>>) -> DomainId {
    DomainId(domains.id(&name, || name.clone()))
}

impl Definitions {
    pub fn read(blocks: &mut Blocks, file: &File, domains: &mut Domains) -> Self {
        let mut this = Self {
            resources_name_threads: !blocks.have_preambles(),
            strings: HashMap::default(),
            unknown: Name::UNKNOWN.into(),
            domains: vec![DomainId::DEFAULT],
            categories: HashMap::default(),
            category_names: Vec::new(),
            threads: HashMap::default(),
            resources: BTreeMap::new(),
            counters: BTreeMap::new(),
            described_counters: Vec::new(),
            counter_keys: HashMap::default(),
            counter_names: HashMap::default(),
            clock_facts: Vec::new(),
            count: 0,
        };
        let Some(stream) = &blocks.definitions else { return this };
        let all = blocks.history(file, stream).all();
        let (mut decoder, mut records, mut losses) = (Decoder::new(blocks), Vec::new(), Vec::new());
        if let missing @ 1.. = u64::from(stream.newest.sequence) + 1 - all.len() as u64 {
            losses.push(blocks.missing(missing));
        }
        for block in &all {
            let mut loss = blocks.load(file, block, &mut records);
            if !decoder.definitions(&records, |definition| this.define(definition, domains)) {
                loss.get_or_insert_with(|| blocks.damage(block, "holds a damaged name"));
            }
            if let Some(loss) = loss {
                losses.push(loss);
                decoder = Decoder::new(blocks);
            }
        }
        blocks.process.losses.extend(losses);
        this
    }

    fn define(&mut self, definition: Definition<'_>, domains: &mut Domains) {
        let Definition { subject, domain, key, id, text: bytes } = definition;
        let text: Arc<str> = match (subject, bytes.try_into()) {
            (Subject::ResourceByString, Ok(id)) => self.string(u32::from_le_bytes(id)).clone(),
            _ => String::from_utf8_lossy(bytes).into(),
        };
        self.count += 1;
        match subject {
            Subject::String => _ = self.strings.insert(id as u32, text),
            Subject::Domain if (1..MAX_DOMAINS as u64).contains(&id) => {
                let length = self.domains.len().max(id as usize + 1);
                self.domains.resize(length, DomainId::DEFAULT);
                self.domains[id as usize] = domain_id(domains, Some(text));
            }
            Subject::Domain | Subject::OpenRange | Subject::OpenRangeByString => {}
            Subject::Category => {
                let next = self.category_names.len() as u32;
                let index = *self.categories.entry((domain, id as u32, key)).or_insert(next);
                match self.category_names.get_mut(index as usize) {
                    Some(name) => *name = text,
                    None => self.category_names.push(text),
                }
            }
            Subject::OwnThread => self.name_thread(ThreadKey::Owner(key), text),
            Subject::SystemThread => self.name_thread(ThreadKey::System(key), text),
            Subject::OtherThread => self.name_thread(ThreadKey::Id(key), text),
            Subject::Resource | Subject::ResourceByString => {
                if self.resources_name_threads && THREAD_RESOURCES.contains(&key) {
                    self.name_thread(ThreadKey::Id(id as u32), text.clone());
                }
                self.resources.insert((domain, key, id), text);
            }
            Subject::DescribedCounter => self.described_counters.push((domain, key, bytes.into())),
            Subject::TimeDomain | Subject::SyncPoint | Subject::ClockReading => {
                self.clock_facts.extend(ClockFact::of_definition(definition));
            }
            Subject::Counter | Subject::CounterUnit => {
                let texts = self.counters.entry((domain, key)).or_default();
                texts[usize::from(subject == Subject::CounterUnit)] =
                    (!text.is_empty()).then(|| text.to_string());
            }
        }
    }

    fn name_thread(&mut self, key: ThreadKey, name: Arc<str>) {
        self.threads.insert(key, (self.count, name));
    }

    /// Moves the resources and counters into `process`, and lists the categories there.
    pub fn describe(&mut self, process: &mut Process) {
        for (&(domain, _, number), &index) in BTreeMap::from_iter(&self.categories) {
            let (domain, name) = (self.domain(domain), self.category_names[index as usize].clone());
            process.categories.push(Category { domain, number, name });
        }
        for ((domain, kind, identifier), name) in std::mem::take(&mut self.resources) {
            let (domain, kind) = (self.domain(domain), resource_kind(kind));
            process.resources.push(Resource { domain, kind, identifier, name });
        }
        for ((domain, name), [description, unit]) in std::mem::take(&mut self.counters) {
            let name = self.string(name).clone();
            self.counter_names.insert((domain, name.clone()), process.counters.len());
            process.counters.push(Counter::new(self.domain(domain), name, description, unit));
        }
        for (domain, key, text) in std::mem::take(&mut self.described_counters) {
            if let Some(counter) = Counter::decode(self.domain(domain), &text) {
                self.counter_keys.insert((domain, key), process.counters.len());
                process.counters.push(counter);
            }
        }
    }

    /// The position among the process's counters of the one whose samples have this label.
    pub fn counter(&self, label: &Label) -> Option<usize> {
        match self.counter_keys.get(&(label.domain_number, label.category)) {
            None if !self.counter_names.is_empty() => {
                self.counter_names.get(&(label.domain_number, label.name.as_str().into())).copied()
            }
            position => position.copied(),
        }
    }

    /// For a thread id that a deferred event gives.
    pub fn name_of_tid(&self, tid: u32) -> Option<Arc<str>> {
        self.threads.get(&ThreadKey::Id(tid)).map(|(_, name)| name.clone())
    }

    pub fn string(&self, id: u32) -> &Arc<str> {
        self.known_string(id).unwrap_or(&self.unknown)
    }

    /// The path of a scope. The root, which holds everything, is as good as none.
    pub fn scope(&self, id: u32) -> Option<&Arc<str>> {
        self.known_string(id).filter(|path| &***path != "/")
    }

    pub fn known_string(&self, id: u32) -> Option<&Arc<str>> {
        self.strings.get(&id)
    }

    #[inline]
    pub fn domain(&self, number: u16) -> DomainId {
        self.domains.get(usize::from(number)).copied().unwrap_or(DomainId::DEFAULT)
    }

    /// For [`Self::category_name`], which then takes no hashing.
    #[inline]
    pub fn category_index(&self, domain: u16, session: u32, category: u32) -> u32 {
        if category == 0 {
            return u32::MAX;
        }
        self.categories.get(&(domain, session, category)).copied().unwrap_or(u32::MAX)
    }

    #[inline(always)]
    pub fn category_name(&self, index: u32) -> Option<&str> {
        self.category_names.get(index as usize).map(|name| &**name)
    }

    /// `first` is the name that the thread's own records have, or empty.
    pub fn thread_name(&self, owner: u32, tid: u32, first: &[u8]) -> Option<Arc<str>> {
        let named = |key| self.threads.get(&key).map(|(_, name)| name.clone());
        let first = || (!first.is_empty()).then(|| String::from_utf8_lossy(first).into());
        named(ThreadKey::Owner(owner))
            .or_else(|| named(ThreadKey::System(owner)))
            .or_else(first)
            .or_else(|| named(ThreadKey::Id(tid)))
    }

    /// In version 1, the last naming wins, however it knew the thread.
    pub fn latest_thread_name(&self, owner: u32, tid: u32, pthread: u32) -> Option<Arc<str>> {
        let keys = [ThreadKey::Owner(owner), ThreadKey::Id(tid), ThreadKey::Id(pthread)];
        let namings = keys.iter().filter_map(|key| self.threads.get(key));
        namings.max_by_key(|(position, _)| position).map(|(_, name)| name.clone())
    }
}

fn resource_kind(resource_type: u32) -> String {
    let (class, first, kinds): (_, _, &[_]) = match resource_type >> 16 {
        1 => ("generic", 1, &["pointer", "handle", "native thread", "POSIX thread"]),
        2 => (
            "Linux",
            1,
            &["mutex", "futex", "semaphore", "completion", "spinlock", "seqlock", "RCU"],
        ),
        3 => ("pthread", 1, &["mutex", "condition", "rwlock", "barrier", "spinlock", "once"]),
        4 => ("CUDA", 1, &["device", "context", "stream", "event"]),
        5 => ("CUDA", 0, &["device", "stream", "event"]),
        6 => {
            ("OpenCL", 1, &["device", "context", "queue", "memory", "sampler", "program", "event"])
        }
        _ => ("", 0, &[]),
    };
    match (resource_type as u16 as usize).checked_sub(first).and_then(|index| kinds.get(index)) {
        Some(kind) => format!("{class} {kind}"),
        None => format!("type {resource_type:#x}"),
    }
}
