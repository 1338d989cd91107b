//! The points of a counter's graph.

/// One sample, or a run of them with its extremes, so that merging hides no spike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub start_ns: u64,
    pub end_ns: u64,
    pub last: f64,
    pub low: f64,
    pub high: f64,
}

impl Sample {
    pub fn new(ns: u64, value: f64) -> Self {
        Self { start_ns: ns, end_ns: ns, last: value, low: value, high: value }
    }
}

/// Sorts by time, and merges into runs that are shorter than the grain.
pub fn merge(samples: &mut Vec<Sample>, grain_ns: u64) {
    samples.sort_by_key(|sample| sample.start_ns);
    samples.dedup_by(|next, run| {
        let fits = next.end_ns - run.start_ns < grain_ns;
        if fits {
            if next.end_ns >= run.end_ns {
                (run.end_ns, run.last) = (next.end_ns, next.last);
            }
            (run.low, run.high) = (run.low.min(next.low), run.high.max(next.high));
        }
        fits
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_keeps_its_extremes_and_its_last_value() {
        let points = [(9, 2.0), (1, 5.0), (3, 90.0), (4, -7.0), (20, 1.0)];
        let mut samples = Vec::from(points.map(|(ns, value)| Sample::new(ns, value)));
        merge(&mut samples, 10);
        let run = Sample { start_ns: 1, end_ns: 9, last: 2.0, low: -7.0, high: 90.0 };
        assert_eq!(samples, [run, Sample::new(20, 1.0)]);
    }
}
