//! Ranks and jobs, under real launchers and under their variables alone.

use super::*;
use nvtxide_tests::dep;

const OPEN_MPI: &str = "mpirun --allow-run-as-root --oversubscribe -n 2";

/// MPICH's launcher, with a proxy for each of two hosts.
fn mpich() -> String {
    format!("'{}' -launcher fork -hosts a,b -n 2", dep("mpich/env/bin/mpiexec.hydra").display())
}

/// Each way of recording a job of two ranks, twice over and then with `--force`.
fn check_launcher(launch: &str) {
    for start in [
        format!("{launch} nvtxide record -o t --"),
        format!("nvtxide record -o t -- {launch}"),
        format!("NVTXIDE_OUTPUT=t {launch}"),
        format!("{launch} env NVTXIDE_OUTPUT=t"),
    ] {
        let shell = Shell::new();
        shell.run(&format!("{start} app a; {start} app b; true"));
        assert_eq!(shell.runs("t"), ["a@0 a@1", "b@0 b@1"], "{start}");
        shell.run(&format!("NVTXIDE_FORCE=1 {start} app c"));
        assert_eq!(shell.runs("t"), ["c@0 c@1"], "{start}");
    }
}

#[test]
fn open_mpi() {
    check_launcher(OPEN_MPI);
}

#[test]
fn mpich_on_two_hosts() {
    check_launcher(&mpich());
}

#[test]
fn a_late_rank_of_mpich_joins_the_default_folder() {
    let shell = Shell::new();
    let rank = "[ $PMI_RANK = 0 ] || app await:1; nvtxide record -- app a; touch 1";
    shell.run(&format!("{} sh -c '{rank}'; test ! -e nvtxide-trace-2", mpich()));
    assert_eq!(shell.runs("nvtxide-trace"), ["a@0 a@1"]);
}

#[test]
fn open_mpi_twice_in_fresh_pid_namespaces() {
    let job =
        format!("unshare --map-root-user --pid --fork --mount-proc {OPEN_MPI} nvtxide record -o t");
    assert_eq!(runs_of(&format!("{job} -- app a; {job} -- app b")), ["a@0 a@1", "b@0 b@1"]);
}

#[test]
fn a_stale_rank_loses_to_the_launchers() {
    for launch in [
        format!("RANK=0 {OPEN_MPI}"),
        format!("RANK=0 WORLD_SIZE=8 TORCHELASTIC_RUN_ID=old {OPEN_MPI}"),
        format!("PMIX_RANK=5 {}", mpich()),
        format!("OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=9 {}", mpich()),
    ] {
        assert_eq!(runs_of(&format!("NVTXIDE_OUTPUT=t {launch} app a")), ["a@0 a@1"], "{launch}");
    }
}

#[test]
fn of_variables_that_were_set_at_once_the_inner_launchers_count() {
    for (variables, rank) in [
        ("RANK=0 OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2", 1),
        ("RANK=5 WORLD_SIZE=8 OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2", 5),
        ("PMIX_RANK=7 PMI_RANK=1 PMI_SIZE=2", 1),
        ("SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 MV2_COMM_WORLD_RANK=3", 3),
        ("SLURM_PROCID=0 RANK=2", 2),
        ("SLURM_PROCID=6 SLURM_STEP_NUM_TASKS=8 LOCAL_RANK=2 NODE_RANK=1", 6),
        ("RANK=3 WORLD_SIZE=4 env LOCAL_RANK=0", 3),
        ("RANK=first PMIX_RANK=4", 4),
    ] {
        let runs = runs_of(&format!("NVTXIDE_OUTPUT=t {variables} app a"));
        assert_eq!(runs, [format!("a@{rank}")], "{variables}");
    }
}

#[test]
fn a_worker_may_set_its_rank_late() {
    let workers = "app parent fork:3 initialize set:RANK=0 a fork:3 initialize set:RANK=1 a";
    assert_eq!(runs_of(&format!("nvtxide record -o t -- {workers}")), ["a@0 a@1 parent"]);
    assert_eq!(runs_of(&format!("slurm 1 nvtxide record -o t -- {workers}")), ["a@0 a@1 parent@1"]);
}

#[test]
fn lightning_numbers_its_workers_by_node() {
    let runs = runs_of(
        "for node in 0 1; do
            NODE_RANK=$node nvtxide record -o t -- app initialize set:WORLD_SIZE=4 set:LOCAL_RANK=0 a \
                'run:LOCAL_RANK=1 app a'
        done",
    );
    assert_eq!(runs, ["a@0 a@1 a@2 a@3"]);
}

#[test]
fn two_commands_in_one_step_are_two_runs_though_one_rank_is_ahead() {
    let script = "for rank in 0 1; do for name in a b; do slurm $rank nvtxide record -o t -- app $name; done; done";
    assert_eq!(runs_of(script), ["a@0 a@1", "b@0 b@1"]);
}

#[test]
fn the_slurm_batch_script_is_no_job() {
    let script = "export SLURM_PROCID=0 SLURM_JOB_ID=7 SLURMD_NODENAME=n
        NVTXIDE_OUTPUT=t sh -c 'app a; app b'";
    assert_eq!(runs_of(script), ["a@0 b@0"]);
}

#[test]
#[ignore = "make test-real"]
fn torchrun() {
    let torchrun = format!(
        "env PYTHONPATH='{}' python3 -m torch.distributed.run --no-python --nproc-per-node 2",
        dep("extra-torch/python").display()
    );
    check_launcher(&format!("{torchrun} --standalone"));

    let shell = Shell::new();
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let nodes = |name| {
        format!(
            "for node in 0 1; do
                nvtxide record --force -- {torchrun} --nnodes 2 --node-rank $node \
                    --master-addr 127.0.0.1 --master-port {port} app {name} &
            done; wait"
        )
    };
    shell.run(&nodes("old"));
    shell.run(&nodes("a"));
    assert_eq!(shell.runs("nvtxide-trace"), ["a@0 a@1 a@2 a@3"]);

    let worker = "app try$TORCHELASTIC_RESTART_COUNT; [ $TORCHELASTIC_RESTART_COUNT = 1 ]";
    let restarts = format!("{torchrun} --standalone --max-restarts 1");
    let runs = runs_of(&format!("{restarts} nvtxide record -o t --force -- sh -c '{worker}'"));
    assert_eq!(runs, ["try0@0 try0@1 try1@0 try1@1"]);
}
