//! What MPI, Slurm, torchrun and their like tell a process through its environment.
//!
//! Launchers nest, and variables go stale, so a process may have several ranks. The one that was
//! set last counts, which the environments of its ancestors show.

use nvtxide_format::hash;
use nvtxide_os::env;
use nvtxide_os::lineage::{Environment, Process};
use std::ffi::CStr;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The job of processes that gave themselves a rank. No launcher's key is even.
pub const NO_LAUNCHER: u64 = 2;

struct Launcher {
    rank: &'static CStr,
    size: Option<&'static CStr>,
    /// Equal for all ranks of a launch.
    key: &'static [&'static CStr],
}

/// Of those that were set at once, the first counts. MPI runs under a scheduler, and sets the
/// variables of the interfaces that it serves.
static LAUNCHERS: [Launcher; 9] = [
    // torchrun, DeepSpeed, Accelerate, Ray Train, Kubeflow
    Launcher { rank: c"RANK", size: Some(c"WORLD_SIZE"), key: &[c"MASTER_ADDR", c"MASTER_PORT"] },
    Launcher {
        rank: c"OMPI_COMM_WORLD_RANK",
        size: Some(c"OMPI_COMM_WORLD_SIZE"),
        key: &[
            c"PMIX_NAMESPACE",
            c"OMPI_MCA_orte_precondition_transports",
            c"OMPI_MCA_ess_base_jobid",
        ],
    },
    // Hydra, of MPICH and Intel MPI
    Launcher { rank: c"PMI_RANK", size: Some(c"PMI_SIZE"), key: &[c"PMI_JOBID", c"PMI_KVSNAME"] },
    Launcher { rank: c"MV2_COMM_WORLD_RANK", size: Some(c"MV2_COMM_WORLD_SIZE"), key: &[] },
    Launcher { rank: c"PALS_RANKID", size: None, key: &[c"PALS_APID"] },
    Launcher { rank: c"FLUX_TASK_RANK", size: Some(c"FLUX_JOB_SIZE"), key: &[c"FLUX_JOB_ID"] },
    Launcher { rank: c"PMIX_RANK", size: None, key: &[c"PMIX_NAMESPACE"] },
    Launcher {
        rank: c"SLURM_PROCID",
        size: Some(c"SLURM_STEP_NUM_TASKS"),
        key: &[c"SLURM_JOB_ID", c"SLURM_STEP_ID", c"SLURM_RESTART_COUNT"],
    },
    // Lightning, which sets NODE_RANK too
    Launcher {
        rank: c"LOCAL_RANK",
        size: Some(c"WORLD_SIZE"),
        key: &[c"MASTER_ADDR", c"MASTER_PORT"],
    },
];
const TORCH: usize = 0;
const MPI_AND_SCHEDULERS: Range<usize> = 1..8;
const SLURM: usize = 7;
const LIGHTNING: usize = 8;

/// Set by torchrun. It is `none` unless the job was given an id.
const TORCHRUN_ID: &CStr = c"TORCHELASTIC_RUN_ID";

/// A bit for each index in [`LAUNCHERS`].
type Launchers = u16;

/// What [`find`] saw and chose, so that [`rank`] can tell what the program has set since.
static FIRST_TORCH_RANK: AtomicU64 = AtomicU64::new(u64::MAX);
static CHOSEN: AtomicUsize = AtomicUsize::new(usize::MAX);

/// One rank of a launch.
pub(crate) struct Launch {
    /// Equal for all its ranks.
    pub key: u64,
    pub rank: u32,
    pub size: u32,
    pub is_restart: bool,
    launcher: &'static Launcher,
}

impl Launch {
    /// Whether a process that was started with `environment` is of this rank too.
    pub fn includes(&self, environment: &Environment) -> bool {
        self.launcher.fingerprint(Some(environment)) == self.launcher.fingerprint(None)
    }
}

/// The launch that this process is a part of, unless it is the only one.
pub(crate) fn find() -> Option<Launch> {
    let found = LAUNCHERS.each_ref().map(|launcher| launcher.fingerprint(None));
    let present = usable(those(|index| found[index] != 0));
    let mut latest = present;
    if present.count_ones() > 1 {
        for ancestor in std::iter::successors(Some(Process::own()), Process::parent) {
            let environment = ancestor.environment();
            let differs =
                |index: usize| LAUNCHERS[index].fingerprint(Some(&environment)) != found[index];
            let set_since = those(|index| present & 1 << index != 0 && differs(index));
            if set_since != 0 {
                latest = set_since;
                break;
            }
        }
    }
    let index = first(latest)?;
    FIRST_TORCH_RANK.store(rank_from(TORCH).map_or(u64::MAX, u64::from), Relaxed);
    CHOSEN.store(index, Relaxed);

    let launcher = &LAUNCHERS[index];
    let size = launcher.size();
    // Slurm gives a batch script rank 0 too.
    let is_batch = index == SLURM && is_set(c"SLURMD_NODENAME") && !is_set(c"SLURM_STEP_ID");
    if size == 1 || is_batch {
        return None;
    }
    let is_restart = index == TORCH && number(c"TORCHELASTIC_RESTART_COUNT") > Some(0);
    Some(Launch { key: key_of(index), rank: rank_from(index)?, size, is_restart, launcher })
}

/// This process's rank now: the program may have set one since it began to record. It takes no
/// lock and no memory.
pub fn rank() -> Option<u32> {
    let torch = rank_from(TORCH);
    if torch.is_some_and(|rank| u64::from(rank) != FIRST_TORCH_RANK.load(Relaxed)) {
        return torch;
    }
    let chosen = || Some(CHOSEN.load(Relaxed)).filter(|&index| index < LAUNCHERS.len());
    let lightning = rank_from(LIGHTNING).filter(|_| usable(1 << LIGHTNING) != 0);
    lightning.or_else(|| rank_from(chosen()?))
}

/// The variables that hold a rank, the most telling first.
pub fn rank_variables() -> impl Iterator<Item = &'static str> {
    LAUNCHERS.iter().filter_map(|launcher| launcher.rank.to_str().ok())
}

/// The rank of a process that does not record.
pub fn own_rank() -> Option<u32> {
    find();
    rank()
}

/// Lightning numbers the workers of each node, and does not tell how many a node has. The reader
/// sees them all and works the rank out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeRank {
    pub node: u32,
    pub local: u32,
}

impl NodeRank {
    const MARK: u32 = 1 << 31;
    const LOCAL_BITS: u32 = 12;

    /// On the first node, that is the rank itself.
    pub fn encode(self) -> Option<u32> {
        if self.node == 0 {
            return Some(self.local);
        }
        let fits =
            self.local >> Self::LOCAL_BITS == 0 && self.node < Self::MARK >> Self::LOCAL_BITS;
        fits.then_some(Self::MARK | self.node << Self::LOCAL_BITS | self.local)
    }

    pub fn decode(rank: u32) -> Self {
        if rank & Self::MARK == 0 {
            return Self { node: 0, local: rank };
        }
        Self {
            node: (rank - Self::MARK) >> Self::LOCAL_BITS,
            local: rank % (1 << Self::LOCAL_BITS),
        }
    }
}

impl Launcher {
    fn size(&self) -> u32 {
        self.size.and_then(number).unwrap_or(0)
    }

    /// Of its variables in `environment`, or else in this process. 0 if they give no rank.
    fn fingerprint(&self, environment: Option<&Environment>) -> u64 {
        let hash_of = |name: &CStr, seed: u64| match environment {
            Some(it) => it.get(name).map(|value| hash(value.as_encoded_bytes(), seed)),
            None => env::with(name, |value| hash(value, seed)),
        };
        let Some(rank) = hash_of(self.rank, 0) else { return 0 };
        let others = self.size.iter().chain(self.key);
        others.fold(rank, |seed, name| hash_of(name, seed).unwrap_or(seed)) | 1
    }
}

fn those(is_wanted: impl Fn(usize) -> bool) -> Launchers {
    (0..LAUNCHERS.len()).filter(|&index| is_wanted(index)).map(|index| 1 << index).sum()
}

/// The largest launch of MPI or a scheduler that this process has variables of.
fn mpi_size() -> u32 {
    let ranked = LAUNCHERS[MPI_AND_SCHEDULERS].iter().filter(|it| number(it.rank).is_some());
    ranked.map(Launcher::size).max().unwrap_or(0)
}

/// Leaves out what is no number, and what a script has only copied from the real launcher.
fn usable(launchers: Launchers) -> Launchers {
    let is_copy = |index| match index {
        TORCH => {
            let torch = (number(c"RANK"), LAUNCHERS[TORCH].size());
            let mut others = LAUNCHERS[MPI_AND_SCHEDULERS].iter();
            !is_set(TORCHRUN_ID)
                && torch.1 > 1
                && others.any(|other| (number(other.rank), other.size()) == torch)
        }
        LIGHTNING => {
            let is_several = |it: &Launcher| it.size.is_none() || it.size() > 1;
            is_set(c"RANK")
                || LAUNCHERS[MPI_AND_SCHEDULERS].iter().any(|it| is_set(it.rank) && is_several(it))
        }
        _ => false,
    };
    those(|index| launchers & 1 << index != 0 && rank_from(index).is_some() && !is_copy(index))
}

/// Chooses among launchers whose variables were set at once.
fn first(mut launchers: Launchers) -> Option<usize> {
    // A launcher within MPI has more ranks than MPI. Any other RANK is a leftover.
    let has_others = launchers & !(1 << TORCH) != 0;
    if has_others && !is_set(TORCHRUN_ID) && mpi_size() >= LAUNCHERS[TORCH].size().max(2) {
        launchers &= !(1 << TORCH);
    }
    (launchers != 0).then(|| launchers.trailing_zeros() as usize)
}

fn rank_from(index: usize) -> Option<u32> {
    let rank = number(LAUNCHERS[index].rank).filter(|&rank| rank < NodeRank::MARK)?;
    if index != LIGHTNING {
        return Some(rank);
    }
    NodeRank { node: number(c"NODE_RANK").unwrap_or(0), local: rank }.encode()
}

fn key_of(index: usize) -> u64 {
    // An elastic job keeps its id, while a restart may change its size and its port.
    let id = env::with(TORCHRUN_ID, |id| (id != b"none").then(|| hash(id, 0))).flatten();
    if let (TORCH, Some(id)) = (index, id) {
        return id | 1;
    }
    let launcher = &LAUNCHERS[index];
    let start = hash(launcher.rank.to_bytes(), launcher.size().into());
    let add = |key, name: &&CStr| env::with(name, |value| hash(value, key)).unwrap_or(key);
    launcher.key.iter().fold(start, add) | 1
}

fn number(variable: &CStr) -> Option<u32> {
    env::with(variable, |value| str::from_utf8(value).ok()?.trim().parse().ok())?
}

fn is_set(variable: &CStr) -> bool {
    env::with(variable, |_| ()).is_some()
}
