//! What must hold in every interleaving.

use crate::arena::Arena;
use crate::ids::{self, Handle, Life};
use crate::interner::Interner;
use crate::lock::OwnerLock;
use crate::once::Once;
use crate::pool::Pool;
use crate::reserve::Reserve;
use crate::table::Table;
use std::alloc::Layout;
use std::rc::Rc;

fn model(execution: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(if std::env::var_os("STRESS").is_some() { 3 } else { 2 });
    builder.check(move || {
        crate::atomic::begin_execution();
        crate::os::memory::MAPPED.take();
        execution();
    });
}

/// Runs `work` with 1 and with 2, side by side.
fn race<T: 'static>(work: impl Fn(u64) -> T + 'static) -> [T; 2] {
    let work = Rc::new(work);
    let shared = work.clone();
    let other = loom::thread::spawn(move || shared(2));
    [work(1), other.join().unwrap()]
}

/// Plain memory: loom fails the test if two threads reach it in no order.
#[derive(Default)]
struct Plain(loom::cell::Cell<u64>);

// SAFETY: that is what is being checked.
unsafe impl Sync for Plain {}

impl Plain {
    fn bump(&self) -> u64 {
        self.0.replace(self.0.get() + 1)
    }
}

impl PartialEq for Plain {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

#[test]
fn the_lock_excludes_others_and_refuses_its_owner() {
    static LOCK: OwnerLock = OwnerLock::new();
    model(|| {
        let count = Plain::default();
        let mut seen = race(move |_| LOCK.hold(|| (count.bump(), LOCK.hold(|| ()))));
        seen.sort();
        assert_eq!(seen, [Some((0, None)), Some((1, None))]);
    });
}

#[test]
fn a_step_runs_once_and_all_see_its_work() {
    static ONCE: Once = Once::new();
    model(|| {
        let runs = Plain::default();
        let seen = race(move |_| (ONCE.run(|_| runs.bump() == 0), runs.0.get()));
        assert_eq!(seen, [(Some(true), 1); 2]);
    });
}

#[test]
fn an_item_of_a_pool_has_one_user_at_a_time() {
    static POOL: Pool<Plain> = Pool::new();
    model(|| {
        // SAFETY: the item is fresh, and then this thread's until it is given back.
        let use_one = || unsafe {
            let item = POOL.take(|| Some(Plain::default())).unwrap();
            item.as_ref().bump();
            Pool::give_back(item);
            item
        };
        let mut items = race(move |_| [use_one(), use_one()]).concat();
        items.sort();
        items.dedup();
        assert!(items.len() <= 3);
    });
}

#[test]
fn a_block_of_the_reserve_has_one_user_at_a_time() {
    static RESERVE: Reserve<16> = Reserve::new();
    model(|| {
        let layout = Layout::new::<u8>();
        let first = RESERVE.take(layout).unwrap();
        RESERVE.give_back(first);
        let contents = [Plain::default(), Plain::default()];
        race(move |_| {
            for _ in 0..2 {
                let block = RESERVE.take(layout).unwrap();
                contents[(block.addr() - first.addr()) / 16].bump();
                assert!(RESERVE.give_back(block));
            }
        });
    });
}

#[test]
fn a_table_loses_no_entry_and_shows_none_half_made() {
    static TABLE: Table<Plain> = Table::new();
    const SAME_BUCKET: u64 = 1 << 20;
    model(|| {
        let get = |key| TABLE.get(0, key * SAME_BUCKET).map(|value| value.0.get());
        race(move |me| {
            TABLE.insert(0, me * SAME_BUCKET, Plain(loom::cell::Cell::new(me)));
            assert!(get(3 - me).is_none_or(|other| other == 3 - me));
        });
        assert_eq!([get(1), get(2)], [Some(1), Some(2)]);
    });
}

#[test]
fn a_text_is_found_whole_or_not_at_all_while_its_table_grows() {
    static INTERNER: Interner = Interner::new();
    model(|| {
        assert_eq!(INTERNER.intern(b"first", &mut Arena::new()), Some(1));
        race(|me| {
            if me == 1 {
                return assert_eq!(INTERNER.intern(b"second", &mut Arena::new()), Some(2));
            }
            assert_eq!(INTERNER.find(b"first"), Some(1));
            if let Some(number) = INTERNER.find(b"second") {
                assert_eq!((number, INTERNER.text(number)), (2, Some(&b"second"[..])));
            }
        });
    });
}

#[test]
fn recycled_ids_never_stand_for_two_ranges() {
    model(|| {
        let stale = [7, 8].map(|value| ids::issue(&[value; 2], Life::UntilReleased));
        stale.into_iter().for_each(ids::release);
        let kept = race(|me| {
            let brief = (me == 1).then(|| ids::issue(&[9; 2], Life::UntilReleased));
            let kept = ids::issue(&[me, 10 * me], Life::UntilReleased);
            brief.into_iter().for_each(ids::release);
            kept
        });
        ids::issue(&[9; 2], Life::UntilReleased);
        assert_eq!(kept.map(|id| ids::value_for(id, 1)), [10, 20]);
        assert_eq!(stale.map(|id| ids::value_for(id, 1)), [0, 0]);
    });
}

#[test]
fn an_id_that_two_threads_release_is_freed_once() {
    model(|| {
        let id = ids::issue(&[7; 2], Life::UntilReleased);
        let kept = race(move |me| {
            ids::release(id);
            ids::issue(&[me; 2], Life::UntilReleased)
        });
        assert_eq!(kept.map(|id| ids::value_for(id, 0)), [1, 2]);
    });
}

#[test]
fn threads_that_register_one_name_get_one_handle() {
    model(|| {
        let seen = race(|_| {
            let handle = ids::issue_handle(&[5, 6], Handle::String);
            (handle, ids::handle_for(handle, Handle::String, 1))
        });
        assert_eq!(seen, [(5, 6); 2]);
    });
}
