//! Who a thread is. Programs name threads, rename the process and set its rank at any time, and no
//! call tells us, so each thread looks again now and then.

use crate::os::{self, Undisturbed};
use crate::record::changes;
use crate::record::process::{self, ShortName, ThreadIds};
use nvtxide_format::definition::{Definition, Subject};
use nvtxide_format::record::{Record, Thread};
use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const LOOK_INTERVAL_NS: i64 = 100_000_000;
/// The main thread also looks at each of its first so many new names: a worker may be short-lived.
const EARLY_LOOKS: u8 = 64;

/// The generation whose first thread has looked. Only that and the main thread read the
/// environment, which is not safe while another thread changes it.
static LOOKED_FOR_RANK: AtomicU32 = AtomicU32::new(0);

thread_local! {
    // No destructor: calls may come from other thread-local destructors, and from `atexit`.
    static OWNER: Cell<u32> = const { Cell::new(0) };
}

pub struct Identity {
    ids: ThreadIds,
    serial: u32,
    is_main: bool,
    /// What the next thread record says.
    name: ShortName,
    has_nvtx_name: bool,
    system_name: os::thread::Name,
    next_look_ns: i64,
    early_looks: u8,
}

impl Identity {
    /// Introduces the calling thread to the process.
    pub fn of_this_thread(now_ns: i64) -> Self {
        let serial = next_serial();
        if OWNER.get() == 0 {
            OWNER.set(serial);
        }
        let (tid, handle) = (os::thread::id(), os::thread::handle() as u32);
        let ids = ThreadIds { owner: OWNER.get(), tid, handle };
        let (is_main, system_name) = (os::thread::is_main(tid), os::thread::name());
        let mut this = Self {
            ids,
            serial,
            is_main,
            name: ShortName::new(b""),
            has_nvtx_name: false,
            system_name,
            next_look_ns: now_ns + LOOK_INTERVAL_NS,
            early_looks: if is_main { EARLY_LOOKS } else { 0 },
        };
        let generation = changes::generation();
        if LOOKED_FOR_RANK.swap(generation, Relaxed) != generation || is_main {
            process::update_rank();
        }
        process::with(|process| {
            this.name = ShortName::new(process.system_name.thread_name(&system_name, is_main));
            if let Some(name) = process.roster.enter(ids) {
                (this.name, this.has_nvtx_name) = (name, true);
                process.name_owner(ids.owner, name.text())?;
            }
            Some(())
        });
        this
    }

    pub fn record(&self) -> Record<'_> {
        let ThreadIds { owner, tid, .. } = self.ids;
        Record::Thread(Thread { serial: self.serial, owner, tid, name: self.name.text() })
    }

    /// The thread has named itself. Returns whether that changes its record.
    pub fn set_name(&mut self, name: &[u8]) -> bool {
        let earlier = std::mem::replace(&mut self.name, ShortName::new(name));
        self.has_nvtx_name = true;
        process::with(|process| process.name_owner(self.ids.owner, name));
        earlier.text() != self.name.text()
    }

    #[inline(always)]
    pub fn look_again_if_new(&mut self) {
        if self.early_looks > 0 {
            self.early_looks -= 1;
            self.look_again();
        }
    }

    pub fn look_again_if_due(&mut self, now_ns: i64) {
        if now_ns >= self.next_look_ns {
            self.next_look_ns = now_ns + LOOK_INTERVAL_NS;
            self.look_again();
        }
    }

    /// The thread is ending.
    pub fn leave(&mut self) {
        self.look_again();
        process::with(|process| {
            process.roster.leave(self.ids.owner);
            Some(())
        });
    }

    #[cold]
    pub fn look_again(&mut self) {
        let _host = Undisturbed::new();
        if self.is_main {
            process::update_rank();
        }
        let system_name = os::thread::name();
        if std::mem::replace(&mut self.system_name, system_name) == system_name {
            return;
        }
        process::with(|process| {
            let name = process.system_name.thread_name(&system_name, self.is_main);
            if self.has_nvtx_name {
                return Some(());
            }
            self.name = ShortName::new(name);
            let definition = Definition::new(Subject::SystemThread, name);
            process.definitions.name(Definition { key: self.ids.owner, ..definition })
        });
    }
}

fn next_serial() -> u32 {
    static SERIAL: AtomicU32 = AtomicU32::new(1);
    SERIAL.fetch_add(1, Relaxed)
}
