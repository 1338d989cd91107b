//! Runs: which processes make one, what `--force` deletes, and how `record` treats its program.
//!
//! Each test is a shell script, in which `app` is `tests-c/recorder/steps.c`. Its processes keep in
//! step through files, and never by sleeping.

mod folders;
mod force;
mod launchers;
mod supervision;
mod workers;

use super::*;
use nvtxide_reader::RunChoice;
use nvtxide_tests::Ran;

/// Ranks with only the variables that each launcher sets: `NAME RANK COMMAND...`.
const LAUNCHERS: &str = r#"
deepspeed() { RANK=$1 WORLD_SIZE=2 MASTER_ADDR=127.0.0.1 MASTER_PORT=29500 "${@:2}"; }
pals() { PALS_APID=a PALS_RANKID=$1 PALS_LOCAL_SIZE=1 "${@:2}"; }
hydra() { sh -c 'PMI_RANK=$0 PMI_SIZE=2 "$@"; true' "$@"; }
flux() { FLUX_JOB_ID=f FLUX_JOB_SIZE=2 FLUX_TASK_RANK=$1 "${@:2}"; }
slurm() { SLURM_STEP_NUM_TASKS=2 SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_PROCID=$1 "${@:2}"; }
"#;

struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        let folder = scratch();
        std::fs::create_dir(folder.path().join("bin")).unwrap();
        for (name, target) in
            [("app", program("steps", Nvtx::Shared)), ("nvtxide", prefix("bin/nvtxide"))]
        {
            std::os::unix::fs::symlink(target, folder.path().join("bin").join(name)).unwrap();
        }
        Self(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, script: &str) -> Command {
        let mut bash = command("bash");
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        bash.arg("-ec").arg(format!("{LAUNCHERS}{script}")).env("PATH", path).current_dir(&self.0);
        bash
    }

    #[track_caller]
    fn run(&self, script: &str) -> Ran {
        self.command(script).succeed()
    }

    /// For each run, oldest first, its marks as `name` or `name@rank`.
    fn runs(&self, folder: &str) -> Vec<String> {
        let open =
            |run| Trace::open(self.path(folder), &Filter { run, ..Filter::default() }).unwrap();
        let marks_of = |number| {
            let seen = Seen::read(&open(RunChoice::Number(number)));
            let mark = |row: &Row| match seen.processes[row.thread.process].rank {
                Some(rank) => format!("{}@{rank}", row.label),
                None => row.label.clone(),
            };
            let mut marks = Vec::from_iter(seen.rows.iter().map(mark));
            marks.sort();
            marks.join(" ")
        };
        (1..=open(RunChoice::Latest).run_count()).map(marks_of).collect()
    }
}

/// The runs that `script` leaves in the folder `t`.
#[track_caller]
fn runs_of(script: &str) -> Vec<String> {
    let shell = Shell::new();
    shell.run(script);
    shell.runs("t")
}
