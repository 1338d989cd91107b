//! What all threads share, how it comes to be, and how a forked child makes it its own.
//!
//! No lock is held across a fork: the host's own fork handlers may wait for a thread that is
//! calling NVTX. Instead, each change leaves the process usable wherever a fork cuts it off.

use super::config::{Config, cannot_record};
use super::control::Control;
use super::domain::Domain;
use super::file::TraceFile;
use super::registry::Registry;
use super::stream::Stream;
use super::time_domains::TimeDomains;
use super::unkept::Unkept;
use super::{contain, threads, timing};
use crate::os::clock::{self, Reading};
use crate::os::{self, PageVec, Undisturbed, allocator};
use nvtxide_format::v1::file::DEFINITIONS;
use nvtxide_setup::folder;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, Ordering};

pub struct Process {
    pub config: &'static Config,
    /// 1, and one more in each forked child.
    pub generation: u32,
    /// When recording began, here or in an ancestor.
    pub origin: Reading,
    pub next_stream: u32,
    pub registry: Registry,
    pub control: Control,
    pub time_domains: TimeDomains,
    /// For turning a wide string into UTF-8.
    pub scratch: PageVec<u8>,
}

/// Used only under the lock.
static PROCESS: AtomicPtr<Process> = AtomicPtr::new(std::ptr::null_mut());
static FILE: AtomicPtr<TraceFile> = AtomicPtr::new(std::ptr::null_mut());

/// Starts recording, once. Returns whether this process records.
pub fn start() -> bool {
    static HAS_TRIED: AtomicBool = AtomicBool::new(false);
    let _host = Undisturbed::new();
    // Before the lock is first taken, or a child could inherit it from a thread that it lacks.
    os::fork::watch();
    let is_started = locked(|| {
        if !HAS_TRIED.load(Ordering::Relaxed) && PROCESS.load(Ordering::Relaxed).is_null() {
            let process = allocator::avoiding_malloc(|| Process::new().map(Box::new));
            PROCESS.store(process.map_or(std::ptr::null_mut(), Box::into_raw), Ordering::Release);
            HAS_TRIED.store(true, Ordering::Release);
        }
        !PROCESS.load(Ordering::Relaxed).is_null()
    });
    is_started.unwrap_or(false)
}

/// Runs `work` under the process's lock. `work` gives `None` for want of memory.
pub fn with<T>(work: impl FnOnce(&mut Process) -> Option<T>) -> Option<T> {
    let result = locked(|| {
        // SAFETY: the pointer is null or leaked. The lock is held, and is not re-entered.
        let process = unsafe { PROCESS.load(Ordering::Relaxed).as_mut() }?;
        if version() >> 32 == 0 {
            allocator::avoiding_malloc(|| process.open_file());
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

#[inline(always)]
pub fn version() -> u64 {
    os::fork::word().load(Ordering::Relaxed)
}

/// Makes each lane look at the process before its next event.
pub fn announce_change() {
    let next =
        |version: u64| Some(version >> 32 << 32 | u64::from((version as u32).wrapping_add(1)));
    let _ = os::fork::word().fetch_update(Ordering::Release, Ordering::Relaxed, next);
}

/// `None` also in a forked child that has not yet made a file of its own.
pub fn file() -> Option<&'static TraceFile> {
    // SAFETY: the pointer is null or leaked.
    unsafe { FILE.load(Ordering::Acquire).as_ref() }.filter(|_| version() >> 32 != 0)
}

impl Process {
    fn new() -> Option<Self> {
        os::note_stderr();
        clock::choose();
        let origin = timing::read_ticks();
        let time_domains = TimeDomains::new();
        let config: &Config = Box::leak(Box::new(Config::load()?));
        Domain::DEFAULT.exclude(!config.settings.records_domain(None));
        Domain::CONTROL.exclude(true);
        threads::watch_exits();
        let mut process = Self {
            config,
            generation: 0,
            origin,
            next_stream: DEFINITIONS + 1,
            registry: Registry::new(),
            control: Control::new(&config.settings),
            time_domains,
            scratch: PageVec::new(),
        };
        process.open_file();
        file().map(|_| process)
    }

    /// At the start, and on a forked child's first call.
    #[cold]
    fn open_file(&mut self) {
        let _host = Undisturbed::new();
        self.registry.stream.close();
        // SAFETY: the pointer is null or leaked.
        let parents = unsafe { FILE.swap(std::ptr::null_mut(), Ordering::AcqRel).as_ref() };
        parents.into_iter().for_each(TraceFile::disown);
        self.generation += 1;
        os::fork::word().store(u64::from(self.generation) << 32, Ordering::Release);
        match TraceFile::create(self.config, self.next_stream) {
            Err(error) => {
                parents.into_iter().for_each(|file| Unkept::ForkedChild.count_in(file));
                cannot_record(&self.config.folder, &error);
            }
            Ok(file) => {
                let file: &TraceFile = Box::leak(Box::new(file));
                FILE.store(std::ptr::from_ref(file).cast_mut(), Ordering::Release);
                self.registry.stream = Stream::open(file, DEFINITIONS).unwrap_or(Stream::CLOSED);
            }
        }
        self.registry.replay();
        self.control.obey(folder::latest_command(&self.config.folder));
        self.control.begin_epoch();
    }
}

fn locked<T>(work: impl FnOnce() -> T) -> Option<T> {
    contain(|| os::fork::lock().hold(work))?
}
