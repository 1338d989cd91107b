//! Every worker is in the trace, under its own name.

use super::*;

#[test]
fn the_capture_range_holds_for_forked_and_spawned_workers() {
    let step = |name: &str| format!("push:{name} fork:1 forked 'run:app spawned' pop");
    let steps = ["warm-up", "step", "step", "step"].map(step).join(" ");
    for (range, runs) in [("step@train", "forked spawned train:step"), ("step@other", "")] {
        let flags = format!("--capture-range {range} --capture-skip 1 --capture-count 1");
        assert_eq!(runs_of(&format!("nvtxide record -o t {flags} -- app {steps}")), [runs]);
    }
}

#[test]
fn each_rank_counts_its_own_capture_ranges() {
    let runs = runs_of(
        "for rank in 0 1; do
            slurm $rank nvtxide record -o t --capture-range step --capture-skip 1 -- \
                app push:step first pop push:step second pop
        done",
    );
    assert_eq!(runs, ["second@0 second@1 train:step@0 train:step@1"]);
}

#[test]
fn a_helper_shows_its_parent_and_its_latest_name() {
    let shell = Shell::new();
    shell.run(
        "RANK=0 nvtxide record -o t -- app main fork:3 initialize title:loader forked \
            'run:exec app spawned' 'run:RANK=1 exec app worker'",
    );
    let seen = Seen::of(shell.path("t"));
    let process = |mark| &seen.processes[seen.first(mark).thread.process];
    let main = process("main").pid;
    let described = |mark| (&*process(mark).command, process(mark).role.clone());
    assert_eq!(described("main"), ("app", None));
    assert_eq!(described("forked"), ("loader", Some(format!("fork of {main}"))));
    assert_eq!(described("spawned"), ("app", Some(format!("child of {main}"))));
    assert_eq!((described("worker"), process("worker").parent_pid), (("app", None), Some(main)));

    shell.run(&format!(
        "nvtxide export t -o t.pftrace; grep -qF 'loader (rank 0, fork of {main})' t.pftrace"
    ));
}

#[test]
fn a_thread_takes_its_name_from_the_system() {
    let shell = Shell::new();
    shell.run("nvtxide record -o t -- app main thread:io-1 thread:io-2");
    let names = Seen::of(shell.path("t")).rows.into_iter().map(|row| row.thread.name);
    assert_eq!(Vec::from_iter(names), [None, Some("io-1".into()), Some("io-2".into())]);
}

#[test]
fn a_fork_that_may_not_write_to_the_folder_is_recorded() {
    // Root is stopped by giving up its privileges, and anyone else by the folder's mode.
    let runs = runs_of(
        "[ $(id -u) = 0 ] && lose=become:65534 || lose='run:chmod a-w t'
        nvtxide record -o t -- app parent fork:2 \"$lose\" child; chmod u+w t",
    );
    assert_eq!(runs, ["child parent"]);
}
