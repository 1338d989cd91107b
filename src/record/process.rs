//! What all threads share, how it comes to be, and how a forked child makes it its own.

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
use crate::os::memory::{OwnPages, PageVec};
use crate::os::{OwnerLock, Undisturbed};
use nvtxide_format::file::DEFINITIONS;
use std::cell::UnsafeCell;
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

/// All zeros in a forked child.
#[repr(C)]
struct Unforked {
    /// Changes whenever lanes must look at the process again. Every call reads it.
    version: AtomicU64,
    _rest_of_cache_line: [u64; 15],
    lock: OwnerLock,
    locked_for_fork: AtomicBool,
}

static UNFORKED: OwnPages<Unforked> = OwnPages(Unforked {
    version: AtomicU64::new(0),
    _rest_of_cache_line: [0; 15],
    lock: OwnerLock::new(),
    locked_for_fork: AtomicBool::new(false),
});

enum State {
    Unstarted,
    Failed,
    Started(&'static mut Process),
}

struct Locked(UnsafeCell<State>);
// SAFETY: it is used only under the lock.
unsafe impl Sync for Locked {}

static STATE: Locked = Locked(UnsafeCell::new(State::Unstarted));
static FILE: AtomicPtr<TraceFile> = AtomicPtr::new(std::ptr::null_mut());

/// Starts recording, once. Returns whether this process records.
pub fn start() -> bool {
    static WATCHES_FORKS: AtomicBool = AtomicBool::new(false);
    let _host = Undisturbed::new();
    // Before the lock is first taken, or a child could inherit it from a thread that it lacks.
    if !WATCHES_FORKS.swap(true, Ordering::Relaxed) {
        watch_forks();
    }
    locked(|state| {
        if let State::Unstarted = state {
            *state = State::Failed;
            if let Some(process) = Process::new() {
                *state = State::Started(Box::leak(Box::new(process)));
            }
        }
        matches!(state, State::Started(_))
    })
    .unwrap_or(false)
}

/// Runs `work` under the process's lock. `work` gives `None` for want of memory.
pub fn with<T>(work: impl FnOnce(&mut Process) -> Option<T>) -> Option<T> {
    let result = locked(|state| {
        let State::Started(process) = state else { return None };
        if version() >> 32 == 0 {
            process.open_file();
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
    UNFORKED.0.version.load(Ordering::Relaxed)
}

/// Makes each lane look at the process before its next event.
pub fn announce_change() {
    let next =
        |version: u64| Some(version >> 32 << 32 | u64::from((version as u32).wrapping_add(1)));
    let _ = UNFORKED.0.version.fetch_update(Ordering::Release, Ordering::Relaxed, next);
}

/// `None` also in a forked child that has not yet made a file of its own.
pub fn file() -> Option<&'static TraceFile> {
    // SAFETY: the pointer is null or leaked.
    unsafe { FILE.load(Ordering::Acquire).as_ref() }.filter(|_| version() >> 32 != 0)
}

impl Process {
    fn new() -> Option<Self> {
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
        if let Some(parents) = unsafe { FILE.swap(std::ptr::null_mut(), Ordering::AcqRel).as_ref() }
        {
            parents.disown();
        }
        self.generation += 1;
        UNFORKED.0.version.store(u64::from(self.generation) << 32, Ordering::Release);
        match TraceFile::create(self.config, self.next_stream) {
            Err(error) => cannot_record(&self.config.folder, &error),
            Ok(file) => {
                let file: &TraceFile = Box::leak(Box::new(file));
                FILE.store(std::ptr::from_ref(file).cast_mut(), Ordering::Release);
                self.registry.stream = Stream::open(file, DEFINITIONS).unwrap_or(Stream::CLOSED);
                self.registry.replay();
            }
        }
        self.control.begin_epoch();
    }
}

fn locked<T>(work: impl FnOnce(&mut State) -> T) -> Option<T> {
    // SAFETY: the lock is held, and is not re-entered.
    contain(|| UNFORKED.0.lock.hold(|| work(unsafe { &mut *STATE.0.get() })))?
}

/// The lock is held across a fork, so that the child finds no change half made.
fn watch_forks() {
    extern "C" fn before() {
        if UNFORKED.0.lock.acquire() {
            UNFORKED.0.locked_for_fork.store(true, Ordering::Relaxed);
        }
    }
    extern "C" fn in_parent() {
        if UNFORKED.0.locked_for_fork.swap(false, Ordering::Relaxed) {
            UNFORKED.0.lock.release();
        }
    }
    extern "C" fn in_child() {
        UNFORKED.0.version.store(0, Ordering::Relaxed);
        in_parent();
    }
    // SAFETY: the handlers stay loaded, and zeros are a valid `Unforked`.
    unsafe {
        UNFORKED.wipe_on_fork();
        libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child));
    }
}
