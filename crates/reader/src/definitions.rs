//! The names that one process gave.

use crate::file::ProcessFile;
use crate::names::Interner;
use crate::{Counter, DomainId, Name, Process, Resource};
use foldhash::HashMap;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::v1::file::DEFINITIONS;
use nvtxide_format::v1::record::{Blob, MAX_BLOB, MAX_DOMAINS, Record};
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::sync::Arc;

/// NVTX's resource types that name a thread.
const THREAD_RESOURCES: [u32; 2] = [0x1_0003, 0x1_0004];

/// Joins the parts of a long blob.
#[derive(Default)]
pub struct Joiner {
    parts: Vec<u8>,
}

impl Joiner {
    /// Calls `whole` once a blob is complete.
    #[inline]
    pub fn add(&mut self, kind: Blob, bytes: &[u8], whole: impl FnOnce(&[u8])) {
        if kind != Blob::Part && self.parts.is_empty() {
            return whole(bytes);
        }
        self.parts.extend(&bytes[..bytes.len().min(MAX_BLOB - self.parts.len())]);
        if kind != Blob::Part {
            whole(&std::mem::take(&mut self.parts));
        }
    }
}

pub struct Definitions {
    strings: HashMap<u32, Arc<str>>,
    unknown: Arc<str>,
    /// By the process's own domain numbers.
    domains: Vec<DomainId>,
    categories: HashMap<(u16, u32), Arc<str>>,
    /// Each with its position among the namings, since the last one wins.
    threads: HashMap<(bool, u32), (usize, Arc<str>)>,
    resources: BTreeMap<(u16, u32, u64), Arc<str>>,
    /// The description and the unit.
    counters: BTreeMap<(u16, u32), [Option<String>; 2]>,
    count: usize,
}

/// The domains of a trace. The default one has no name, and id 0.
pub type Domains = Interner<Option<Arc<str>>>;

pub fn domain_id(domains: &mut Domains, name: Option<Arc<str>>) -> DomainId {
    DomainId(domains.id(&name, || name.clone()))
}

impl Definitions {
    pub fn read(source: &mut ProcessFile, domains: &mut Domains) -> io::Result<Self> {
        let mut this = Self {
            strings: HashMap::default(),
            unknown: Name::UNKNOWN.into(),
            domains: vec![DomainId::DEFAULT],
            categories: HashMap::default(),
            threads: HashMap::default(),
            resources: BTreeMap::new(),
            counters: BTreeMap::new(),
            count: 0,
        };
        let (file, mut records, mut joiner) =
            (File::open(&source.path)?, Vec::new(), Joiner::default());
        for block in source.streams.remove(&DEFINITIONS).unwrap_or_default() {
            let mut loss = source.load(&file, &block, &mut records);
            let (mut input, mut is_sound) = (&records[..], true);
            while !input.is_empty() {
                let Some(Record::Blob { kind, bytes, .. }) = Record::decode(&mut input) else {
                    is_sound = false;
                    break;
                };
                joiner.add(kind, bytes, |whole| match Definition::decode(whole) {
                    Some(definition) => this.define(definition, domains),
                    None => is_sound = false,
                });
            }
            if !is_sound {
                loss.get_or_insert_with(|| source.damage(&block, "holds a damaged name"));
            }
            if let Some(loss) = loss {
                source.losses.push(loss);
                joiner = Joiner::default();
            }
        }
        Ok(this)
    }

    fn define(
        &mut self,
        Definition { subject, domain, key, id, text: bytes }: Definition<'_>,
        domains: &mut Domains,
    ) {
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
            Subject::Domain
            | Subject::SystemThread
            | Subject::OpenRange
            | Subject::OpenRangeByString => {}
            Subject::Category => _ = self.categories.insert((domain, key), text),
            Subject::OwnThread | Subject::OtherThread => {
                self.threads.insert((subject == Subject::OwnThread, key), (self.count, text));
            }
            Subject::Resource | Subject::ResourceByString => {
                if THREAD_RESOURCES.contains(&key) {
                    self.threads.insert((false, id as u32), (self.count, text.clone()));
                }
                self.resources.insert((domain, key, id), text);
            }
            Subject::Counter | Subject::CounterUnit => {
                let texts = self.counters.entry((domain, key)).or_default();
                texts[usize::from(subject == Subject::CounterUnit)] =
                    (!text.is_empty()).then(|| text.to_string());
            }
        }
    }

    /// Moves the resources and counters into `process`.
    pub fn describe(&mut self, process: &mut Process) {
        for ((domain, kind, identifier), name) in std::mem::take(&mut self.resources) {
            let (domain, kind) = (self.domain(domain), resource_kind(kind));
            process.resources.push(Resource { domain, kind, identifier, name });
        }
        for ((domain, name), [description, unit]) in std::mem::take(&mut self.counters) {
            let (domain, name) = (self.domain(domain), self.string(name).clone());
            process.counters.push(Counter { domain, name, description, unit });
        }
    }

    pub fn string(&self, id: u32) -> &Arc<str> {
        self.known_string(id).unwrap_or(&self.unknown)
    }

    pub fn known_string(&self, id: u32) -> Option<&Arc<str>> {
        self.strings.get(&id)
    }

    #[inline]
    pub fn domain(&self, number: u16) -> DomainId {
        self.domains.get(usize::from(number)).copied().unwrap_or(DomainId::DEFAULT)
    }

    #[inline]
    pub fn category(&self, domain: u16, category: u32) -> Option<&str> {
        (category != 0).then(|| self.categories.get(&(domain, category)))?.map(|name| &**name)
    }

    pub fn thread_name(&self, owner: u32, tid: u32, pthread: u32) -> Option<Arc<str>> {
        let keys = [(true, owner), (false, tid), (false, pthread)];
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
