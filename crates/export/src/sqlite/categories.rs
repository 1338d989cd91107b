//! The ids of categories.
//!
//! A query finds a category's name by its id, but NVTXW sessions may use one number for different
//! categories. The bits above the number tell those apart.

use nvtxide_reader::{DomainId, Event, Trace};
use std::collections::HashMap;

type Map<K, V> = HashMap<K, V, foldhash::fast::RandomState>;

/// By process, domain and number, the position of each of the names.
pub struct Categories<'a>(Map<(usize, DomainId, u32), Map<&'a str, usize>>);

impl<'a> Categories<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let mut all = Map::<_, Map<_, _>>::default();
        for process in trace.processes() {
            for category in &process.categories {
                let names =
                    all.entry((process.index, category.domain, category.number)).or_default();
                let next = names.len();
                names.entry(&*category.name).or_insert(next);
            }
        }
        Self(all)
    }

    /// 0 is no category.
    #[inline]
    pub fn id(&self, event: &Event<'_>) -> i64 {
        if event.category == 0 {
            return 0;
        }
        let Some(names) = self.0.get(&(event.process.index, event.domain, event.category)) else {
            return event.category.into();
        };
        let position = match event.category_name {
            None => names.len(),
            Some(_) if names.len() == 1 => 0,
            Some(name) => names.get(name).copied().unwrap_or(names.len()),
        };
        (position as i64) << 32 | i64::from(event.category)
    }
}
