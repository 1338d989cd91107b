//! The distribution of a range's durations, in memory that stops growing after a few kilobytes.

/// A duration keeps its leading bit and this many more, so the middle of its bucket is within 0.8%.
const PRECISION: u32 = 6;
/// A longer list of buckets takes more room than counting them.
const LONGEST_LIST: usize = 4096;
const SHORT_LIST: usize = 11;

type Bucket = u16;

#[inline]
fn bucket_of(ns: u64) -> Bucket {
    let dropped = (ns | 1 << PRECISION).ilog2() - PRECISION;
    ((u64::from(dropped) << PRECISION) + (ns >> dropped)) as Bucket
}

fn middle_of(bucket: Bucket) -> u64 {
    let dropped = u32::from(bucket >> PRECISION).saturating_sub(1);
    let leading_bits = u64::from(bucket) - (u64::from(dropped) << PRECISION);
    (leading_bits << dropped) + ((1 << dropped) >> 1)
}

/// Most names of a trace with millions of them occur a few times, and need no allocation.
#[derive(Clone, Debug)]
enum Buckets {
    Short { len: u8, list: [Bucket; SHORT_LIST] },
    List(Vec<Bucket>),
    Counts { first: Bucket, counts: Box<[u64]> },
}

impl Buckets {
    #[inline]
    fn add(&mut self, bucket: Bucket, times: u64) {
        match self {
            Self::Counts { first, counts } => {
                if let Some(count) = counts.get_mut(usize::from(bucket.wrapping_sub(*first))) {
                    return *count += times;
                }
            }
            Self::List(list) if times == 1 && list.len() < LONGEST_LIST => {
                return list.push(bucket);
            }
            Self::Short { len, list } if times == 1 && usize::from(*len) < SHORT_LIST => {
                list[usize::from(*len)] = bucket;
                return *len += 1;
            }
            _ => {}
        }
        self.grow_and_add(bucket, times);
    }

    #[cold]
    fn grow_and_add(&mut self, bucket: Bucket, times: u64) {
        if let (Self::Short { list, .. }, 1) = (&*self, times) {
            let mut longer = Vec::with_capacity(32);
            longer.extend(list.iter().chain([&bucket]));
            return *self = Self::List(longer);
        }
        let (mut first, mut last) = (bucket, bucket);
        self.for_each(|known, _| (first, last) = (first.min(known), last.max(known)));
        // Whole octaves, so that a slow drift does not copy the counts for every new bucket.
        let octave = (1 << PRECISION) - 1;
        (first, last) = (first & !octave, last | octave);
        let mut counts = vec![0; usize::from(last - first) + 1].into_boxed_slice();
        self.for_each(|known, count| counts[usize::from(known - first)] += count);
        counts[usize::from(bucket - first)] += times;
        *self = Self::Counts { first, counts };
    }

    /// Visits buckets in no particular order, some perhaps several times.
    fn for_each(&self, mut visit: impl FnMut(Bucket, u64)) {
        match self {
            Self::Short { len, list } => {
                list[..usize::from(*len)].iter().for_each(|&b| visit(b, 1))
            }
            Self::List(list) => list.iter().for_each(|&bucket| visit(bucket, 1)),
            Self::Counts { first, counts } => (*first..)
                .zip(counts)
                .filter(|&(_, &count)| count > 0)
                .for_each(|(bucket, &count)| visit(bucket, count)),
        }
    }

    /// The bucket of the duration that has `index` shorter ones before it.
    fn nth(&self, index: u64) -> Bucket {
        match self {
            Self::Short { len, list } => {
                *list.to_owned()[..usize::from(*len)].select_nth_unstable(index as usize).1
            }
            Self::List(list) => *list.clone().select_nth_unstable(index as usize).1,
            Self::Counts { first, counts } => {
                let running = counts.iter().scan(0, |seen, count| {
                    *seen += count;
                    Some(*seen)
                });
                first + running.take_while(|&seen| seen <= index).count() as Bucket
            }
        }
    }
}

/// Durations in nanoseconds. Count, total, mean, minimum and maximum are exact, and quantiles are
/// within 1%. With no duration, every figure is 0.
#[derive(Clone, Debug)]
pub struct Durations {
    count: u64,
    total: u64,
    min: u64,
    max: u64,
    buckets: Buckets,
}

impl Default for Durations {
    fn default() -> Self {
        let buckets = Buckets::Short { len: 0, list: [0; SHORT_LIST] };
        Self { count: 0, total: 0, min: u64::MAX, max: 0, buckets }
    }
}

impl Durations {
    #[inline]
    pub fn add(&mut self, ns: u64) {
        self.count += 1;
        self.total = self.total.saturating_add(ns);
        self.min = self.min.min(ns);
        self.max = self.max.max(ns);
        self.buckets.add(bucket_of(ns), 1);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.total = self.total.saturating_add(other.total);
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
        other.buckets.for_each(|bucket, times| self.buckets.add(bucket, times));
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn min(&self) -> u64 {
        self.min.min(self.max)
    }

    pub fn max(&self) -> u64 {
        self.max
    }

    pub fn mean(&self) -> f64 {
        self.total as f64 / self.count.max(1) as f64
    }

    /// For an even count, halfway between the two middle durations.
    pub fn median(&self) -> u64 {
        self.nth(self.count.saturating_sub(1) / 2).midpoint(self.nth(self.count / 2))
    }

    /// The shortest duration that at least 99% of them do not exceed.
    pub fn p99(&self) -> u64 {
        self.nth((self.count - self.count / 100).saturating_sub(1))
    }

    /// The duration that has `index` shorter ones before it. Past the end it is the longest.
    pub fn nth(&self, index: u64) -> u64 {
        match index {
            0 => self.min(),
            _ if index + 1 >= self.count => self.max,
            _ => middle_of(self.buckets.nth(index)).clamp(self.min, self.max),
        }
    }
}

impl FromIterator<u64> for Durations {
    fn from_iter<I: IntoIterator<Item = u64>>(nanoseconds: I) -> Self {
        let mut durations = Self::default();
        nanoseconds.into_iter().for_each(|ns| durations.add(ns));
        durations
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_within_one_percent(found: u64, exact: u64) {
        assert!(found.abs_diff(exact) <= exact / 100, "{found} for {exact}");
    }

    #[test]
    fn every_magnitude_has_a_close_bucket() {
        let edges = (0..64).flat_map(|bit| [(1 << bit) - 1, 1 << bit, (1 << bit) + 1]);
        for ns in (0..100_000).chain(edges).chain([u64::MAX]) {
            assert_within_one_percent(middle_of(bucket_of(ns)), ns);
        }
    }

    #[test]
    fn merged_parts_agree_with_a_sorted_list() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [1, 2, 3, 11, 12, 13, 100, 101, 4096, 4097, 30_000] {
            for _ in 0..8 {
                let octaves = random.u32(1..40);
                let mut exact: Vec<u64> =
                    (0..count).map(|_| random.u64(..1 << 40) >> random.u32(..octaves)).collect();
                let (left, right) = exact.split_at(random.usize(..=count));
                let mut found: Durations = left.iter().copied().collect();
                found.merge(&right.iter().copied().collect());

                exact.sort_unstable();
                assert_eq!((found.count(), found.total()), (count as u64, exact.iter().sum()));
                assert_eq!((found.min(), found.max()), (exact[0], exact[count - 1]));
                let median = (exact[(count - 1) / 2] + exact[count / 2]) / 2;
                assert_within_one_percent(found.median(), median);
                assert_within_one_percent(found.p99(), exact[(count * 99).div_ceil(100) - 1]);
            }
        }
    }

    #[test]
    fn no_duration_gives_zeros() {
        let none = Durations::default();
        assert_eq!([none.min(), none.median(), none.p99(), none.max()], [0; 4]);
        assert_eq!(none.mean(), 0.0);
    }
}
