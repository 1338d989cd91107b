//! Seeded pairs of runs whose truth is known. `--nocapture` prints the rates of each kind.

use super::change::{Calls, Judge, Verdict};
use crate::series::Series;
use fastrand::Rng;

const MS: f64 = 1e6;
const LIMIT: f64 = 10.0;
/// Twice the limit.
const RISE: f64 = 0.2;
const PAIRS: u32 = 1000;

#[derive(Clone, Copy)]
struct Job {
    ranks: u32,
    calls: u32,
    call_ns: f64,
    /// The standard deviation of a call, and of the speed of a whole run, as shares.
    jitter: f64,
    drift: f64,
    /// The first call takes up to this many times as long, differently in each run.
    warm_up: f64,
    /// The share of the calls that lose up to 8 ms to another process.
    busy: f64,
    /// One call in each run may take up to this many times as long.
    hiccup: f64,
}

#[derive(Clone, Copy)]
enum Fault {
    None,
    Shift,
    /// One call in so many bears all of the rise.
    Every(u32),
    /// The same, at random.
    OneIn(u32),
    SlowRank,
    SecondHalf,
}

fn normal(random: &mut Rng) -> f64 {
    ((0..4).map(|_| random.f64()).sum::<f64>() - 2.0) * 3f64.sqrt()
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Job {
    fn any(random: &mut Rng) -> Self {
        Self {
            ranks: 1,
            calls: pick(random, &[20, 30, 50, 100, 300, 1000]),
            call_ns: pick(random, &[1.0, 3.0, 10.0, 100.0]) * MS,
            jitter: pick(random, &[0.01, 0.03, 0.05]),
            drift: 0.01,
            warm_up: 1.0,
            busy: 0.0,
            hiccup: 1.0,
        }
    }

    fn run(&self, fault: Fault, random: &mut Rng) -> Calls {
        let speed = 1.0 + self.drift * normal(random);
        let warm_up = 1.0 + (self.warm_up - 1.0) * (0.5 + random.f64() / 2.0);
        let hiccup = (random.u32(..2 * self.calls), 1.0 + (self.hiccup - 1.0) * random.f64());
        let phase = random.u32(..);
        let mut calls = Calls::default();
        for rank in 0..self.ranks {
            let mut series = Series::default();
            for call in 0..self.calls {
                let rise = match fault {
                    Fault::Shift => 1.0,
                    Fault::Every(period) if call % period == phase % period => period.into(),
                    Fault::OneIn(period) if random.u32(..period) == 0 => period.into(),
                    Fault::SlowRank if rank == 0 => self.ranks.into(),
                    Fault::SecondHalf if call >= self.calls / 2 => 2.0,
                    _ => 0.0,
                };
                let mut ns = self.call_ns * speed * (1.0 + RISE * rise);
                ns *= 1.0 + self.jitter * normal(random);
                ns += self.call_ns * if call == 0 { warm_up - 1.0 } else { 0.0 };
                ns += self.call_ns * if call == hiccup.0 { hiccup.1 - 1.0 } else { 0.0 };
                ns += if random.f64() < self.busy { 8.0 * MS * random.f64() } else { 0.0 };
                series.add(ns as u64, call.into(), 512);
            }
            calls.add_rank(series);
        }
        calls
    }
}

fn verdict(before: &Calls, after: &Calls) -> (Verdict, bool) {
    let judge = Judge::new(Some(LIMIT), [[before, after]].into_iter());
    let (verdict, estimate) = judge.judge([before, after]);
    (verdict, verdict == Verdict::Slower && estimate.percent() > LIMIT)
}

type Kind = (&'static str, fn(&mut Rng) -> (Job, Fault));

/// The percentages of regressions caught, of regressions called the same, and of false alarms.
fn rates((name, case): Kind) -> [f64; 3] {
    let random = &mut Rng::with_seed(name.len() as u64);
    let mut counts = [0; 3];
    for _ in 0..PAIRS {
        let (job, fault) = case(random);
        let [before, equal, worse] =
            [Fault::None, Fault::None, fault].map(|it| job.run(it, random));
        let (said, fails) = verdict(&before, &worse);
        counts[0] += u32::from(fails);
        counts[1] += u32::from(said == Verdict::Same);
        counts[2] += u32::from(verdict(&before, &equal).1);
    }
    let rates = counts.map(|count| 100.0 * f64::from(count) / f64::from(PAIRS));
    println!(
        "{name:24} caught {:5.1}%, same {:3.1}%, false alarms {:3.1}%",
        rates[0], rates[1], rates[2]
    );
    rates
}

#[test]
fn regressions_are_caught_and_equal_runs_pass() {
    let kinds: [Kind; 11] = [
        ("shift", |random| (Job::any(random), Fault::Shift)),
        ("uneven calls", |random| {
            (
                Job { calls: pick(random, &[200, 1000]), jitter: 0.25, ..Job::any(random) },
                Fault::Shift,
            )
        }),
        ("recurring stall", |random| {
            let (period, stalls) =
                (pick(random, &[5, 10, 25, 50]), pick(random, &[3, 4, 5, 7, 10, 20]));
            (Job { calls: period * stalls, ..Job::any(random) }, Fault::Every(period))
        }),
        ("random stalls", |random| {
            (Job { calls: pick(random, &[500, 1000]), ..Job::any(random) }, Fault::OneIn(10))
        }),
        ("slow rank", |random| {
            let (ranks, calls) = (pick(random, &[2, 8, 32]), pick(random, &[10, 20, 50]));
            (Job { ranks, calls, ..Job::any(random) }, Fault::SlowRank)
        }),
        ("few calls", |random| {
            let (calls, jitter) = (random.u32(1..=6), pick(random, &[0.01, 0.02, 0.03]));
            (Job { calls, jitter, call_ns: 100.0 * MS, ..Job::any(random) }, Fault::Shift)
        }),
        ("warm-up", |random| {
            (Job { warm_up: pick(random, &[5.0, 50.0]), ..Job::any(random) }, Fault::Shift)
        }),
        ("warm-up and stalls", |random| {
            let calls = pick(random, &[50, 100, 300]);
            (Job { calls, warm_up: 30.0, ..Job::any(random) }, Fault::Every(10))
        }),
        ("one hiccup", |random| (Job { hiccup: 100.0, ..Job::any(random) }, Fault::Shift)),
        ("busy machine", |random| {
            let (busy, call_ns) =
                (pick(random, &[0.02, 0.1, 0.3]), pick(random, &[3.0, 10.0, 100.0]) * MS);
            (Job { busy, call_ns, ..Job::any(random) }, Fault::Shift)
        }),
        ("slower second half", |random| {
            (Job { calls: pick(random, &[50, 300]), ..Job::any(random) }, Fault::SecondHalf)
        }),
    ];
    let rates = kinds.map(rates);
    let mean = |of: usize| rates.iter().map(|rates| rates[of]).sum::<f64>() / rates.len() as f64;
    assert!(mean(0) >= 99.0 && mean(1) < 0.1 && mean(2) < 0.5, "{rates:?}");
    assert!(rates.iter().all(|&[caught, _, alarms]| caught >= 97.0 && alarms < 1.0), "{rates:?}");
}

#[test]
fn where_the_data_cannot_tell_a_regression_is_not_called_the_same() {
    let kinds: [Kind; 5] = [
        ("one short call", |random| {
            (Job { calls: 1, call_ns: 4.0 * MS, busy: 0.3, ..Job::any(random) }, Fault::Shift)
        }),
        ("few calls, busy", |random| {
            (
                Job { calls: random.u32(2..12), call_ns: 4.0 * MS, busy: 0.3, ..Job::any(random) },
                Fault::Shift,
            )
        }),
        ("few uneven calls", |random| {
            (Job { calls: random.u32(3..30), jitter: 0.15, ..Job::any(random) }, Fault::Shift)
        }),
        ("short calls, busy", |random| {
            let busy = pick(random, &[0.05, 0.3, 0.6]);
            (Job { busy, call_ns: MS, ..Job::any(random) }, Fault::Shift)
        }),
        ("one or two stalls", |random| {
            (Job { calls: pick(random, &[25, 50]), ..Job::any(random) }, Fault::Every(25))
        }),
    ];
    let rates = kinds.map(rates);
    assert!(rates.iter().all(|&[_, same, alarms]| same < 1.0 && alarms < 1.0), "{rates:?}");
}

#[test]
fn runs_may_differ_in_length() {
    let random = &mut Rng::with_seed(1);
    for (short, long) in [(20, 2000), (30, 100), (50, 100_000)].repeat(10) {
        let job = Job::any(random);
        let [short, long] = [short, long].map(|calls| Job { calls, ..job });
        let [before, after] = [short, long].map(|job| job.run(Fault::Every(10), random));
        assert!(!verdict(&before, &after).1 && !verdict(&after, &before).1);
        assert!(verdict(&short.run(Fault::None, random), &long.run(Fault::Shift, random)).1);
    }
}
