//! From the ticks of one clock to those of another.

/// One instant on both clocks.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub from: i64,
    pub to: i64,
    /// The ratio of the clocks' rates from here on, if it is stated.
    pub slope: Option<f64>,
}

impl Point {
    pub fn new(from: i64, to: i64) -> Self {
        Self { from, to, slope: None }
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, slope: self.slope.map(f64::recip) }
    }
}

/// Straight lines between points. Before the first and after the last, the nearest line goes on.
#[derive(Clone, Debug)]
pub struct Conversion {
    /// By `from`, and never empty. Each has a slope.
    points: Vec<Point>,
}

impl Conversion {
    /// `stated_slope` is for a lone point that has none. `None` if the rate is not known.
    pub fn through(mut points: Vec<Point>, stated_slope: Option<f64>) -> Option<Self> {
        // Of two points at one time, the later word holds.
        points.reverse();
        points.sort_by_key(|point| point.from);
        points.dedup_by_key(|point| point.from);
        for index in 0..points.len() {
            let first = index.min(points.len().saturating_sub(2));
            let measured = points.get(first + 1).map(|next| {
                distance(points[first].to, next.to) / distance(points[first].from, next.from)
            });
            let slope = points[index].slope.or(measured).or(stated_slope);
            points[index].slope = Some(slope.filter(|slope| slope.is_finite())?);
        }
        (!points.is_empty()).then_some(Self { points })
    }

    pub fn linear(from: i64, to: i64, slope: f64) -> Self {
        Self { points: vec![Point { from, to, slope: Some(slope) }] }
    }

    pub fn convert(&self, ticks: i64) -> i64 {
        let after = self.points.partition_point(|point| point.from <= ticks);
        let Point { from, to, slope } = self.points[after.saturating_sub(1)];
        // A double cannot hold nanoseconds over months, so whole slopes are applied as integers.
        let scaled = match slope.unwrap_or(1.0) {
            slope if slope.fract() == 0.0 => {
                ticks.saturating_sub(from).saturating_mul(slope as i64)
            }
            slope => (distance(from, ticks) * slope).round() as i64,
        };
        to.saturating_add(scaled)
    }
}

fn distance(from: i64, to: i64) -> f64 {
    (i128::from(to) - i128::from(from)) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_counts_in_whatever_order() {
        let points = [(200, 1400), (0, 1000), (100, 1100)].map(|(from, to)| Point::new(from, to));
        let conversion = Conversion::through(points.into(), Some(7.0)).unwrap();
        let converted = [-10, 50, 100, 150, 210].map(|ticks| conversion.convert(ticks));
        assert_eq!(converted, [990, 1050, 1100, 1250, 1430]);
    }

    #[test]
    fn a_lone_point_needs_a_rate() {
        assert!(Conversion::through(vec![Point::new(5, 50); 2], None).is_none());
        let conversion = Conversion::through(vec![Point::new(5, 50)], Some(0.5)).unwrap();
        assert_eq!(conversion.convert(105), 100);
    }

    #[test]
    fn times_of_years_apart_stay_exact() {
        assert_eq!(Conversion::linear(0, 1, 1.0).convert((1 << 61) + 1), (1 << 61) + 2);
    }
}
