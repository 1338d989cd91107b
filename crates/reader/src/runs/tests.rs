//! The grouping, on made-up folders whose true runs are known.

use super::*;
use fastrand::Rng;

const SECOND: i64 = 1_000_000_000;

/// How a run was started.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    /// `record -- app`
    Record,
    /// `mpirun record -- app`
    RecordEachRank,
    /// `record -- torchrun app` on each host
    RecordEachHost,
    /// `NVTXIDE_OUTPUT=t mpirun app`
    Ranks,
    /// A scheduler's workers, each with `NVTXIDE_OUTPUT`
    Workers,
}
const WAYS: [Way; 5] =
    [Way::Record, Way::RecordEachRank, Way::RecordEachHost, Way::Ranks, Way::Workers];

struct Folder {
    rng: Rng,
    /// How far each host's clock is off.
    offsets: [i64; 4],
    /// The most by which a rank starts late.
    delay: i64,
    members: Vec<Member>,
    /// For each member.
    true_runs: Vec<usize>,
}

impl Folder {
    fn new(seed: u64, offset: i64, delay: i64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let offsets = [(); 4].map(|()| rng.i64(-offset..=offset));
        Self { rng, offsets, delay, members: Vec::new(), true_runs: Vec::new() }
    }

    fn id(&mut self) -> u64 {
        self.rng.u64(..) | 1
    }

    /// Two ranks to a host. Run `number` takes the 100 seconds from `100 * number`, and delays that
    /// are longer push a rank's later runs back.
    fn add_run(&mut self, number: usize, way: Way, job: u64, ranks: &[u32], size: u32) {
        let begin = number as i64 * (100 * SECOND + self.delay);
        let (whole, hosts) = (self.id(), [(); 4].map(|()| self.id()));
        for &rank in ranks {
            let (host, own) = (rank as usize / 2, self.id());
            let launched = begin + self.offsets[host];
            let start = launched + self.rng.i64(0..=self.delay);
            let (leader, family, control, start_unix_ns) = match way {
                Way::Record => (whole, whole, whole, begin + self.offsets[0]),
                Way::RecordEachRank => (own, own, hosts[host], start),
                Way::RecordEachHost => (hosts[host], hosts[host], hosts[host], launched),
                Way::Ranks => (own, hosts[host], hosts[host], start),
                Way::Workers => (own, own, own, start),
            };
            let has_rank = way != Way::Workers;
            let origin = Origin {
                leader,
                family,
                control,
                start_unix_ns,
                job: if has_rank { job } else { 0 },
                rank: if has_rank { rank } else { 0 },
                size,
                flags: if matches!(way, Way::Ranks | Way::Workers) { 0 } else { Origin::RECORD },
                ..Origin::default()
            };
            for child in 0..self.rng.u32(1..4) {
                let life = start..start + 50 * SECOND;
                let (rank, is_forked) = (has_rank.then_some(rank), child > 0);
                // In any order, as a folder lists them.
                let place = self.rng.usize(0..=self.members.len());
                self.members.insert(place, Member { origin, rank, is_forked, life });
                self.true_runs.insert(place, number);
            }
        }
    }

    /// For each run that was found, the true runs of its members.
    fn found(&self) -> Vec<BTreeSet<usize>> {
        let runs = group(&self.members);
        let mut all = runs.concat();
        all.sort();
        assert_eq!(all, Vec::from_iter(0..self.members.len()), "each file is in one run");
        runs.iter().map(|run| run.iter().map(|&index| self.true_runs[index]).collect()).collect()
    }
}

fn each_alone(runs: usize) -> Vec<BTreeSet<usize>> {
    (0..runs).map(|number| BTreeSet::from([number])).collect()
}

#[test]
fn whole_launches_are_found_whatever_the_delays_and_clocks() {
    for seed in 0..500 {
        let mut folder = Folder::new(seed, 86_400 * SECOND, 3600 * SECOND);
        let runs = folder.rng.usize(1..6);
        let (way, size) = (WAYS[folder.rng.usize(..4)], folder.rng.u32(1..=8));
        for number in 0..runs {
            let job = if folder.rng.bool() { 1 } else { folder.id() };
            folder.add_run(number, way, job, &Vec::from_iter(0..size), size);
        }
        assert_eq!(folder.found(), each_alone(runs), "seed {seed}");
    }
}

#[test]
fn mixed_and_partial_launches_are_found_if_they_are_further_apart_than_the_clocks() {
    for seed in 0..1000 {
        let mut folder = Folder::new(seed, 10 * SECOND, 10 * SECOND);
        let runs = folder.rng.usize(1..8);
        for number in 0..runs {
            let way = WAYS[folder.rng.usize(..WAYS.len())];
            let job = if folder.rng.bool() { 1 } else { folder.id() };
            let ranks = Vec::from_iter((0..8).filter(|&rank| rank == 0 || folder.rng.u8(..4) > 0));
            folder.add_run(number, way, job, &ranks, 8);
        }
        assert_eq!(folder.found(), each_alone(runs), "seed {seed}");
    }
}

#[test]
fn no_file_is_lost_whatever_the_headers_say() {
    for seed in 0..1000 {
        let mut folder = Folder::new(seed, 0, 0);
        for _ in 0..folder.rng.usize(..24) {
            let rng = &mut folder.rng;
            let mut time = || [i64::MIN, -1, 0, 1, 2, i64::MAX][rng.usize(..6)];
            let (start_unix_ns, life) = (time(), time()..time());
            let mut number = || [0, 1, 2, 3, 1 << 31 | 4097, u32::MAX][rng.usize(..6)];
            let [rank, size, flags, late_rank] = [(); 4].map(|()| number());
            let [leader, family, control, job] = [(); 4].map(|()| rng.u64(..6));
            let origin = Origin {
                leader,
                family,
                control,
                job,
                start_unix_ns,
                rank,
                size,
                flags,
                ..Origin::default()
            };
            let (rank, is_forked) = (rng.bool().then_some(late_rank), rng.bool());
            folder.members.push(Member { origin, rank, is_forked, life });
            folder.true_runs.push(0);
        }
        folder.found();
        for run in group(&folder.members) {
            assert_eq!(global_ranks(&folder.members, &run).len(), run.len());
        }
    }
}

#[test]
fn a_restart_and_an_appended_run_join_the_one_before() {
    for flag in [Origin::RESTART, Origin::APPEND] {
        let mut folder = Folder::new(1, 0, 0);
        folder.add_run(0, Way::RecordEachRank, 1, &[0, 1], 2);
        folder.add_run(1, Way::RecordEachRank, 1, &[0, 1], 2);
        folder.add_run(2, Way::RecordEachRank, 1, &[1], 2);
        assert_eq!(folder.found(), each_alone(3));
        for (member, _) in folder.members.iter_mut().zip(&folder.true_runs).filter(|it| *it.1 == 2)
        {
            member.origin.flags |= flag;
        }
        assert_eq!(folder.found(), [BTreeSet::from([0]), BTreeSet::from([1, 2])]);
    }
}
