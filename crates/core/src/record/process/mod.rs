//! What all threads share, how it comes to be, and how a forked child makes it its own.
//!
//! No lock is held across a fork, so each change leaves the process usable wherever a fork cuts it
//! off.
#![forbid(unsafe_code)]

mod clock_facts;
mod control;
mod definitions;
mod description;
mod inherited;
mod roster;

use super::changes;
use super::file::{self, TraceFile, Unkept};
use super::names::{DOMAINS, Domain, STRINGS};
use crate::os::clock::{self, Reading};
use crate::os::{self, Arena, Locked, PageVec, Undisturbed, allocator};
use clock_facts::ClockFacts;
use control::Control;
use definitions::{Definitions, domain_definition};
use description::SystemName;
use nvtxide_format::block::DEFINITIONS;
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::file::{HEADER_SIZE, Origin};
use nvtxide_setup::control::RunControl;
use nvtxide_setup::settings::{self, Settings};
use nvtxide_setup::{folder, run};
use roster::Roster;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub use clock_facts::{ReadClock, Source};
pub use description::update_rank;
pub use inherited::Inherited;
pub use roster::{ShortName, ThreadIds};

pub struct Process {
    settings: &'static Settings,
    /// Absolute, since the host may change its folder.
    folder: PathBuf,
    origin: Origin,
    generation: u32,
    /// When recording began, here or in an ancestor.
    pub began: Reading,
    next_stream: u32,
    pub definitions: Definitions,
    pub clock_facts: ClockFacts,
    pub control: Control,
    pub roster: Roster,
    pub system_name: SystemName,
    pub arena: Arena,
    /// For turning a wide string into UTF-8.
    pub scratch: PageVec<u8>,
}

enum State {
    Untried,
    Failed,
    Recording(Box<Process>),
}

static STATE: Locked<State> = Locked::new(os::fork::lock(), State::Untried);

/// Starts recording, once, and then calls `on_start`. Returns whether this process records.
pub fn start(default_folder: &str, on_start: impl FnOnce()) -> bool {
    let _host = Undisturbed::new();
    os::fork::watch();
    let is_recording = STATE.with(|state| {
        if matches!(state, State::Untried) {
            let process = allocator::avoiding_malloc(|| Process::new(default_folder));
            if process.is_some() {
                on_start();
            }
            *state = process.map_or(State::Failed, State::Recording);
        }
        matches!(state, State::Recording(_))
    });
    is_recording.unwrap_or(false)
}

/// Runs `work` under the process's lock. `work` gives `None` for want of memory.
pub fn with<T>(work: impl FnOnce(&mut Process) -> Option<T>) -> Option<T> {
    let result = STATE.with(|state| {
        let State::Recording(process) = state else { return None };
        if changes::generation() == 0 {
            allocator::avoiding_malloc(|| process.adopt_fork());
        }
        work(process)
    });
    match result {
        None => Unkept::Reentered.count(),
        Some(None) => Unkept::NoMemory.count(),
        Some(Some(_)) => {}
    }
    result?
}

impl Process {
    /// Says on stderr why, if it fails.
    fn new(default_folder: &str) -> Option<Box<Self>> {
        os::note_stderr();
        clock::choose();
        let began = clock::read_ticks();
        let settings: &Settings = Box::leak(Box::new(Settings::from_environment()));
        let output = os::setting(settings::OUTPUT).unwrap_or_else(|| default_folder.into());
        let begun = match os::file::size_limit() < HEADER_SIZE as u64 {
            true => Err(ErrorKind::FileTooLarge.into()),
            false => run::begin(settings, &output),
        };
        let (folder, origin) =
            begun.inspect_err(|error| cannot_record(output.as_ref(), error)).ok()?;
        let run = Box::leak(Box::new(RunControl::open(&folder, &origin)));
        let first_stream = DEFINITIONS + 1;
        let file = description::with_header(&origin, first_stream, false, |header, host| {
            TraceFile::create(
                folder.join(folder::file_name(host, header.pid, &origin)),
                header,
                settings,
            )
        });
        let file = file.inspect_err(|error| cannot_record(&folder, error)).ok()?;

        let mut arena = Arena::new();
        if DOMAINS.intern(Domain::CONTROL_NAME, &mut arena).is_none() {
            cannot_record(&folder, &ErrorKind::OutOfMemory.into());
            return None;
        }
        Domain::DEFAULT.exclude(!settings.records_domain(None));
        Domain::CONTROL.exclude(true);
        let mut process = Box::new(Self {
            settings,
            folder,
            origin,
            generation: 0,
            began,
            next_stream: first_stream,
            definitions: Definitions::new(settings.max_size.filter(|_| settings.keep_newest)),
            clock_facts: ClockFacts::new(),
            control: Control::new(settings, run),
            roster: Roster::new(),
            system_name: SystemName::new(),
            arena,
            scratch: PageVec::new(),
        });
        process.begin_generation(Some(file));
        Some(process)
    }

    /// On a forked child's first call.
    #[cold]
    fn adopt_fork(&mut self) {
        let _host = Undisturbed::new();
        let parents = file::LATEST.get();
        let file =
            description::with_header(&self.origin, self.next_stream, true, |header, host| {
                let path = self.folder.join(folder::file_name(host, header.pid, &self.origin));
                match TraceFile::create(path, header, self.settings) {
                    // It has dropped its privileges, and still has the descriptor of its parent's file.
                    Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                        parents.and_then(|file| file.admit_guest(header)).ok_or(error)
                    }
                    created => created,
                }
            });
        if let Err(error) = &file {
            cannot_record(&self.folder, error);
        }
        if let Some(parents) = parents.filter(|_| !file.as_ref().is_ok_and(TraceFile::is_guest)) {
            match file.as_ref().map_err(io::Error::kind) {
                Err(ErrorKind::PermissionDenied) => Unkept::UnprivilegedChild.count_in(parents),
                Err(_) => Unkept::ForkedChild.count_in(parents),
                Ok(_) => {}
            }
            parents.disown();
        }
        (self.arena, self.system_name) = (Arena::new(), SystemName::new());
        self.definitions.begin_generation();
        self.roster.clear();
        self.begin_generation(file.ok());
    }

    fn begin_generation(&mut self, file: Option<TraceFile>) {
        file::LATEST.set(file.map(|file| &*Box::leak(Box::new(file))));
        self.generation += 1;
        changes::begin_generation(self.generation);
        self.control.begin_generation();
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn take_stream_number(&mut self) -> u32 {
        self.next_stream += 1;
        self.next_stream - 1
    }

    pub fn register_string(&mut self, text: &[u8]) -> Option<u32> {
        STRINGS.intern(text, &mut self.arena)
    }

    pub fn create_domain(&mut self, mut name: &[u8]) -> Option<Domain> {
        if let Some(number) = DOMAINS.find(name) {
            return Some(Domain(number as u16));
        }
        let domain = Domain(DOMAINS.count() as u16 + 1);
        if domain.0 > Domain::OVERFLOW.0 {
            return Some(Domain::OVERFLOW);
        }
        if domain == Domain::OVERFLOW {
            name = b"(further domains)";
        }
        // Both come first, since other threads can use the domain as soon as it has its number.
        domain.exclude(!self.settings.records_domain(Some(name)));
        self.define(domain_definition(domain.0, name))?;
        DOMAINS.intern(name, &mut self.arena).map(|number| Domain(number as u16))
    }

    /// Gives a name that holds in forked children too.
    pub fn define(&mut self, definition: Definition<'_>) -> Option<()> {
        self.definitions.define(definition, &mut self.arena)
    }

    /// Names the thread that has, or will have, this `tid` or `pthread_t`.
    pub fn name_thread(&mut self, id: u32, name: &[u8]) -> Option<()> {
        match self.roster.find_or_wait(id, name) {
            Some(owner) => self.name_owner(owner, name),
            None => {
                let definition = Definition::new(Subject::OtherThread, name);
                self.definitions.name(Definition { key: id, ..definition })
            }
        }
    }

    pub fn name_owner(&mut self, owner: u32, name: &[u8]) -> Option<()> {
        self.definitions
            .name(Definition { key: owner, ..Definition::new(Subject::OwnThread, name) })
    }
}

fn cannot_record(folder: &Path, error: &io::Error) {
    os::warn(format_args!("cannot record into {}: {error}", folder.display()));
}
