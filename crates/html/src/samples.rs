//! The points of a counter's graph.

use crate::spans::Grain;

/// One sample, or all those of a cell, so that merging hides no spike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub ns: u64,
    pub last: f64,
    pub low: f64,
    pub high: f64,
}

impl Sample {
    pub fn new(ns: u64, value: f64) -> Self {
        Self { ns, last: value, low: value, high: value }
    }

    /// Takes in a later sample of the same cell, or returns false.
    pub fn absorb(&mut self, later: &Self, grain: Grain) -> bool {
        let cell = grain.cell(self.ns, 0);
        let absorbs = cell.is_some() && cell == grain.cell(later.ns, 0) && self.ns <= later.ns;
        if absorbs {
            *self =
                Self { low: self.low.min(later.low), high: self.high.max(later.high), ..*later };
        }
        absorbs
    }
}

/// Merges what `grain` allows, and sorts by time.
pub fn merge(samples: &mut Vec<Sample>, grain: Grain) {
    samples.sort_by_key(|sample| sample.ns);
    samples.dedup_by(|later, earlier| earlier.absorb(later, grain));
    samples.shrink_to(samples.len() * 2);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_keeps_the_extremes_and_the_last_value() {
        let mut samples = [(3, 5.0), (0, 1.0), (2, -4.0), (1, 9.0)]
            .map(|(ns, value)| Sample::new(ns, value))
            .to_vec();
        let grain = (0..3).fold(Grain::default(), |grain, _| grain.coarser().unwrap());
        merge(&mut samples, grain);
        assert_eq!(samples, [Sample { ns: 3, last: 5.0, low: -4.0, high: 9.0 }]);
    }
}
