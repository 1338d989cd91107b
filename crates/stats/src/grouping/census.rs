//! Telling the numbers that name a thing, as in `layer.17`, from those that count, as in `step 17`.

use super::numbers::{self, Places};
use super::{Grouping, Groups, loops};
use foldhash::HashMap;
use std::sync::Arc;

/// Fewer names than this do no harm as rows of their own.
const FEWEST_TO_GROUP: usize = 3;
/// More rows than this for one template are of no use, however often each recurs.
const MOST_ROWS: usize = 1024;
/// A loop of a thousand batches that runs three times still counts, and names nothing.
const MOST_ROWS_PER_CALL: f64 = 64.0;
/// A name comes back if its first and last use span this share of its template's time.
const LEAST_SPREAD: f64 = 0.25;

/// The uses of one name.
#[derive(Clone)]
pub struct Uses {
    calls: u64,
    first_ns: u64,
    last_ns: u64,
    /// May hold a process twice.
    processes: Vec<u32>,
}

impl Default for Uses {
    fn default() -> Self {
        Self { calls: 0, first_ns: u64::MAX, last_ns: 0, processes: Vec::new() }
    }
}

impl Uses {
    #[inline]
    pub fn add(&mut self, process: usize, calls: u64, [first_ns, last_ns]: [u64; 2]) {
        self.calls += calls;
        self.first_ns = self.first_ns.min(first_ns);
        self.last_ns = self.last_ns.max(last_ns);
        if self.processes.last() != Some(&(process as u32)) {
            self.processes.push(process as u32);
        }
    }

    fn merge(&mut self, other: &Self) {
        self.calls += other.calls;
        self.first_ns = self.first_ns.min(other.first_ns);
        self.last_ns = self.last_ns.max(other.last_ns);
        self.processes.extend(&other.processes);
    }

    fn span_ns(&self) -> f64 {
        self.last_ns.saturating_sub(self.first_ns) as f64
    }

    fn tidy(&mut self) {
        self.processes.sort_unstable();
        self.processes.dedup();
    }

    /// Eight ranks that each run `step 17` once do not make 17 recur.
    fn calls_per_process(&mut self) -> f64 {
        self.tidy();
        self.calls as f64 / self.processes.len().max(1) as f64
    }
}

#[derive(Default)]
struct Template {
    /// Each with its place in `Census::uses`.
    names: Vec<(Arc<str>, u32)>,
    /// It has more names than are listed.
    is_sampled: bool,
}

/// The uses of the names that hold numbers. Of a template with many names it keeps a sample.
#[derive(Default)]
pub struct Census {
    templates: HashMap<Box<str>, Template>,
    pub uses: Vec<Uses>,
}

impl Census {
    /// Past this many names in all, each template gets only a small sample.
    const ROOM: usize = 1 << 16;
    const SMALL_SAMPLE: usize = 64;

    /// Returns the new name's place in `uses`, or `None` if its template has enough names.
    pub fn admit(&mut self, template: &str, name: &str) -> Option<u32> {
        let known = match self.templates.get_mut(template) {
            Some(known) => known,
            None => self.templates.entry(template.into()).or_default(),
        };
        let most = if self.uses.len() < Self::ROOM { 4 * MOST_ROWS } else { Self::SMALL_SAMPLE };
        if known.names.len() >= most {
            known.is_sampled = true;
            return None;
        }
        let at = self.uses.len() as u32;
        known.names.push((name.into(), at));
        self.uses.push(Uses::default());
        Some(at)
    }

    pub fn has_sampled(&self, template: &str) -> bool {
        self.templates.get(template).is_some_and(|known| known.is_sampled)
    }

    pub fn merge(&mut self, other: Self) {
        for (text, template) in other.templates {
            let known = self.templates.entry(text.clone()).or_default();
            known.is_sampled |= template.is_sampled;
            let places = HashMap::from_iter(known.names.iter().cloned());
            for (name, theirs) in template.names {
                if let Some(at) = places.get(&name).copied().or_else(|| self.admit(&text, &name)) {
                    let uses = &mut self.uses[at as usize];
                    uses.merge(&other.uses[theirs as usize]);
                    uses.tidy();
                }
            }
        }
    }

    pub fn groups(&self, grouping: &Grouping) -> Groups {
        let mut groups = Groups::new(grouping);
        for (text, template) in &self.templates {
            let places = self.places_to_replace(template);
            if places != 0 {
                groups.replaced.insert(text.clone(), places);
            }
        }
        groups
    }

    /// Replaces one number after another until the names that are left recur.
    fn places_to_replace(&self, template: &Template) -> Places {
        if template.names.len() < FEWEST_TO_GROUP {
            return 0;
        }
        let count = numbers::find(&template.names[0].0).count().min(Places::BITS as usize);
        let names = || template.names.iter().map(|(name, _)| &**name);
        let counters = (0..count).filter(|&index| loops::is_counter(names(), index));
        let counters = counters.fold(0, |places, index| places | numbers::place(index));
        let mut rows = self.rows(template, 0);
        if rows.len() < FEWEST_TO_GROUP || (!template.is_sampled && recur(&mut rows)) {
            return counters;
        }
        // The number whose values each last the shortest time is the likeliest to be a counter.
        let mut varying = Vec::new();
        for place in (0..count).map(numbers::place) {
            let values = self.rows(template, !place);
            if values.len() > 1 {
                let span_ns = values.iter().map(Uses::span_ns).sum::<f64>() / values.len() as f64;
                varying.push((span_ns, place));
            }
        }
        varying.sort_by(|left, right| left.0.total_cmp(&right.0));
        let mut replaced = counters;
        for (_, place) in varying {
            replaced |= place;
            if recur(&mut self.rows(template, replaced)) {
                break;
            }
        }
        replaced
    }

    /// The uses of each row that the template would have with these numbers replaced.
    fn rows(&self, template: &Template, replaced: Places) -> Vec<Uses> {
        let mut rows = HashMap::<String, Uses>::default();
        for (name, at) in &template.names {
            let mut row = String::new();
            numbers::write_replaced(name, replaced, &mut row);
            rows.entry(row).or_default().merge(&self.uses[*at as usize]);
        }
        rows.into_values().collect()
    }
}

/// Whether most rows come back as the run goes on, or are few and each used often.
fn recur(rows: &mut [Uses]) -> bool {
    let first_ns = rows.iter().map(|row| row.first_ns).min().unwrap_or(0);
    let last_ns = rows.iter().map(|row| row.last_ns).max().unwrap_or(0);
    let least_span_ns = last_ns.saturating_sub(first_ns) as f64 * LEAST_SPREAD;
    // One long call, such as a warm-up, may take most of the time. The order of uses holds anyway.
    let all_met_ns = rows.iter().map(|row| row.first_ns).max().unwrap_or(0);
    let count = rows.len();
    let mut recurring = 0;
    for row in rows {
        let calls = row.calls_per_process();
        let comes_back = (row.span_ns() >= least_span_ns || row.last_ns > all_met_ns)
            && calls * MOST_ROWS_PER_CALL >= count as f64;
        if calls >= 2.0 && (comes_back || calls >= count as f64) {
            recurring += 1;
        }
    }
    count <= MOST_ROWS && 2 * recurring >= count
}
