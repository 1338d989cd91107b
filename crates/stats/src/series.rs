//! A range's calls in the order of time, in bounded memory.

/// Calls that follow each other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch {
    pub calls: u64,
    pub total_ns: u64,
    /// Of the last call.
    pub end_ns: u64,
}

impl Batch {
    pub fn extend(&mut self, later: &Self) {
        self.calls += later.calls;
        self.total_ns = self.total_ns.saturating_add(later.total_ns);
        self.end_ns = self.end_ns.max(later.end_ns);
    }

    pub fn mean_ns(&self) -> f64 {
        self.total_ns as f64 / self.calls.max(1) as f64
    }
}

/// Each call is a batch of its own until there are too many. Then neighbours are joined.
#[derive(Clone, Debug)]
pub struct Series {
    pub batches: Vec<Batch>,
    pub calls_per_batch: u64,
}

impl Default for Series {
    fn default() -> Self {
        Self { batches: Vec::new(), calls_per_batch: 1 }
    }
}

impl Series {
    pub fn add(&mut self, duration_ns: u64, end_ns: u64, most_batches: usize) {
        let call = Batch { calls: 1, total_ns: duration_ns, end_ns };
        match self.batches.last_mut() {
            Some(last) if last.calls < self.calls_per_batch => last.extend(&call),
            // Under `--group none`, millions of names have one call each.
            None => self.batches = vec![call],
            Some(_) => self.batches.push(call),
        }
        if self.batches.len() > most_batches {
            self.coarsen(2 * self.calls_per_batch);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.calls_per_batch = self.calls_per_batch.max(other.calls_per_batch);
        self.batches.extend(other.batches);
    }

    /// Threads are read one after another, so their calls have to be sorted once all are in.
    pub fn sort(&mut self) {
        self.batches.sort_by_key(|batch| batch.end_ns);
    }

    pub fn coarsen(&mut self, calls_per_batch: u64) {
        self.calls_per_batch = calls_per_batch;
        self.batches.dedup_by(|later, earlier| {
            let has_room = earlier.calls < calls_per_batch;
            if has_room {
                earlier.extend(later);
            }
            has_room
        });
    }
}
