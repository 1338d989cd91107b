//! `--force` deletes what is earlier and finished, and nothing else.

use super::*;

/// The two ways to ask for it.
const FORCING: [&str; 2] =
    ["nvtxide record -o t --force --", "env NVTXIDE_OUTPUT=t NVTXIDE_FORCE=1"];

#[test]
fn finished_runs_go_and_other_files_stay() {
    for force in FORCING {
        let shell = Shell::new();
        shell.run(&format!(
            "nvtxide record -o t -- app a; NVTXIDE_OUTPUT=t app b raise:9 || true
            for rank in 0 1; do pals $rank nvtxide record -o t -- app c; done
            touch t/notes; {force} sh -c 'app d; app e'; test -e t/notes"
        ));
        assert_eq!(shell.runs("t"), ["d e"], "{force}");
    }
}

#[test]
fn neither_a_live_run_nor_a_newer_one_goes() {
    for force in FORCING {
        // The pause is more than the unit in which the kernel tells when a process was born.
        let runs = runs_of(&format!(
            "{force} sh -c 'app old touch:1; app await:2; app old' &
            app await:1; sleep 0.02; {force} app new; touch 2; wait"
        ));
        assert_eq!(runs, ["old old", "new"], "{force}");
    }
}

#[test]
fn a_rank_keeps_its_predecessor_while_that_launch_goes_on() {
    let runs = runs_of(
        r#"export PMI_SIZE=2
        sh -c 'PMI_RANK=0 nvtxide record -o t -- app old; PMI_RANK=1 nvtxide record -o t -- app old touch:1 await:2; true' &
        app await:1; for rank in 0 1; do PMI_RANK=$rank nvtxide record -o t --force -- app new; done; touch 2; wait"#,
    );
    assert_eq!(runs, ["old@0 old@1", "new@0 new@1"]);
}

#[test]
fn a_job_stays_whole_while_one_rank_runs() {
    let runs = runs_of(
        "pals 0 nvtxide record -o t -- app job
        pals 1 nvtxide record -o t -- app job touch:1 await:2 &
        app await:1; nvtxide record -o t --force -- app new; touch 2; wait",
    );
    assert_eq!(runs, ["job@0 job@1", "new"]);
}

#[test]
fn a_rank_replaces_its_predecessor_and_no_fellow() {
    for launcher in ["deepspeed", "pals", "hydra", "flux", "slurm"] {
        for force in FORCING {
            let runs = runs_of(&format!(
                "nvtxide record -o t -- app unranked
                for name in old new; do for rank in 1 0; do {launcher} $rank {force} app $name; done; done; true"
            ));
            assert_eq!(runs, ["new@0 new@1"], "{launcher} {force}");
        }
    }
}

#[test]
fn a_node_replaces_its_predecessor_and_no_fellow() {
    let runs = runs_of(
        r#"export WORLD_SIZE=4 MASTER_ADDR=head MASTER_PORT=1
        for name in old new; do for ranks in "0 1" "2 3"; do
            nvtxide record -o t --force -- sh -c "app driver; for r in $ranks; do RANK=\$r app $name; done"
        done; done"#,
    );
    assert_eq!(runs, ["driver driver new@0 new@1 new@2 new@3"]);
}

#[test]
fn a_rank_that_the_program_sets_replaces_its_predecessor_and_no_fellow() {
    for steps in ["set:RANK=$rank $name", "$name set:RANK=$rank"] {
        let shell = Shell::new();
        shell.run(&format!(
            "export WORLD_SIZE=2 MASTER_ADDR=head MASTER_PORT=1; nvtxide record -o t -- app unranked
            for name in old new; do for rank in 1 0; do
                nvtxide record -o t --force -- app {steps}
            done; done"
        ));
        assert_eq!(shell.runs("t"), ["new@0 new@1"], "{steps}");
        shell.run("nvtxide record -o t --force -- app alone");
        assert_eq!(shell.runs("t"), ["alone"], "{steps}");
    }
}

#[test]
fn a_restarted_worker_keeps_what_it_recorded_before() {
    let runs = runs_of(
        "export TORCHELASTIC_RUN_ID=job
        for rank in 0 1; do deepspeed $rank nvtxide record -o t --force -- app first; done
        TORCHELASTIC_RESTART_COUNT=1 deepspeed 1 nvtxide record -o t --force -- app again",
    );
    assert_eq!(runs, ["again@1 first@0 first@1"]);
}

#[test]
fn a_process_in_another_container_is_seen_to_run_and_to_end() {
    for force in FORCING {
        let shell = Shell::new();
        let contained = "unshare --map-root-user --pid --fork --mount-proc";
        shell.run(&format!(
            "{contained} {force} app live touch:1 await:2 &
            app await:1; nvtxide record -o t --force -- app new; touch 2; wait"
        ));
        assert_eq!(shell.runs("t"), ["live", "new"], "{force}");
        shell.run(&format!("sleep 0.02; {contained} {force} app last"));
        assert_eq!(shell.runs("t"), ["last"], "{force}");
    }
}
