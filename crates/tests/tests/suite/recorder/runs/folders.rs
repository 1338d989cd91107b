//! Which folder a run goes to, and how the verbs choose among its runs.

use super::*;

fn exported(shell: &Shell, arguments: &str) -> (String, String) {
    let ran = shell.run(&format!("nvtxide export -o - {arguments}"));
    let rows =
        ran.stdout.lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap());
    let mut names = Vec::from_iter(rows.map(|row| row["name"].as_str().unwrap().to_owned()));
    names.sort();
    (names.join(" "), ran.stderr)
}

#[test]
fn diff_of_one_folder_compares_its_last_two_runs() {
    let ran = Shell::new().run(
        "for name in a b c; do nvtxide record -o t -- app push:$name pop; done
        nvtxide diff t ./t --format csv",
    );
    let mut rows = Vec::from_iter(ran.stdout.lines().skip(1).map(|line| {
        let fields = Vec::from_iter(line.split(','));
        (fields[1], fields.contains(&"gone"), fields.contains(&"new"))
    }));
    rows.sort();
    assert_eq!(rows, [("b", true, false), ("c", false, true)]);
}

#[test]
fn diff_says_when_its_check_compares_a_run_with_itself() {
    let shell = Shell::new();
    let is_told = |line: &str| shell.run(line).stderr.contains("a run with itself");
    let record_and_check =
        "nvtxide record -o t -- app push:a pop; nvtxide diff t t --fail-above 10";
    assert!(is_told(record_and_check));
    assert!(!is_told(record_and_check));
    assert!(is_told("nvtxide diff t t --fail-above 10 --run 1"));
}

#[test]
fn verbs_read_the_latest_run_and_mention_the_others() {
    let shell = Shell::new();
    assert!(!shell.run("nvtxide record -o t -- app a").stderr.contains("--run"));
    assert_eq!(exported(&shell, "t"), ("a".into(), String::new()));
    assert!(shell.run("nvtxide record -o t -- app b").stderr.contains("--run all"));
    shell.run("nvtxide record -o t --append -- app c; NVTXIDE_APPEND=yes NVTXIDE_OUTPUT=t app d");

    let (names, note) = exported(&shell, "t");
    assert_eq!(names, "b c d");
    assert!(
        note.lines().count() == 1 && note.contains("2 runs") && note.contains("--run"),
        "{note}"
    );
    assert_eq!(exported(&shell, "t --run 1"), ("a".into(), String::new()));
    assert_eq!(exported(&shell, "t --run all"), ("a b c d".into(), String::new()));
    for bad in ["0", "3", "first"] {
        let ran = shell.command(&format!("nvtxide stats t --run {bad}")).finish();
        assert!(ran.status.code() == Some(2) && ran.stderr.contains("run"), "{ran:?}");
    }
}

#[test]
fn a_folder_of_format_1_is_one_run_and_its_subfolders_are_mentioned() {
    let shell = Shell::new();
    let sample = nvtxide_tests::repo("crates/reader/samples/format-1");
    shell.run(&format!("cp -r '{0}' t; cp -r '{0}' t/run-2", sample.display()));
    let (old, note) = exported(&shell, "t");
    assert!(note.lines().count() == 1 && note.contains("t/run-2"), "{note}");
    assert_eq!(shell.runs("t").len(), 1);

    shell.run("nvtxide record -o t --append -- app zz; nvtxide record -o t -- app new");
    assert_eq!(exported(&shell, "t --run 1").0, format!("{old} zz"));
    assert_eq!(exported(&shell, "t").0, "new");
    shell.run("nvtxide record -o t --force -- app newer");
    assert_eq!(shell.runs("t"), ["newer"]);
}

#[test]
fn without_the_command_a_family_is_one_run() {
    let script = "NVTXIDE_OUTPUT=t sh -c 'app a & app b; wait; app c'; NVTXIDE_OUTPUT=t app d; NVTXIDE_OUTPUT=t app e";
    assert_eq!(runs_of(script), ["a b c", "d", "e"]);
    assert_eq!(runs_of("app set:NVTXIDE_OUTPUT=t a 'run:RANK=1 app b'"), ["a b@1"]);
}

#[test]
fn a_schedulers_workers_are_one_run_while_their_lives_overlap() {
    let script = "export NVTXIDE_OUTPUT=t NVTXIDE_FORCE=$force
        app a touch:1 await:2 raise:9 & app await:1; app b; app c touch:2; wait";
    for force in [0, 1] {
        assert_eq!(runs_of(&format!("force={force}; {script}")), ["a b c"]);
    }
}

#[test]
fn forks_of_an_older_program_stay_out_of_the_trace_that_replaced_its_own() {
    for start in ["nvtxide record -o t --", "env NVTXIDE_OUTPUT=t"] {
        let runs = runs_of(&format!(
            "{start} app old touch:1 await:2 fork:1 late touch:3 &
            app await:1; rm -r t; {start} app new touch:2 await:3 new; wait"
        ));
        assert_eq!(runs, ["late", "new new"], "{start}");
    }
}

#[test]
fn a_relative_folder_is_the_same_one_from_anywhere() {
    for script in [
        "NVTXIDE_OUTPUT=t app a 'run:cd sub && app b'",
        "NVTXIDE_OUTPUT=./t/ env PWD=/ app a cd:sub 'run:app b'",
        "NVTXIDE_OUTPUT=t bash -c 'app a; cd sub; exec app b'",
        "NVTXIDE_OUTPUT=t sh -c '(cd sub; exec app a); app b; true'",
        "app set:NVTXIDE_OUTPUT=t a cd:sub 'run:app b'",
        "HOME=$PWD; cd sub; NVTXIDE_OUTPUT='~/t ' app a b",
        "HOME=$PWD; cd sub; nvtxide record --output=~/t -- app a b",
    ] {
        let shell = Shell::new();
        shell.run(&format!("mkdir sub; {script}"));
        assert_eq!(shell.runs("t"), ["a b"], "{script}");
        assert_eq!(std::fs::read_dir(shell.path("sub")).unwrap().count(), 0, "{script}");
    }
}

#[test]
fn the_default_folder_is_a_new_one_for_each_run_and_one_for_a_job() {
    let shell = Shell::new();
    shell.run(
        "nvtxide record -- app touch:1 await:2 a & app await:1; nvtxide record -- app b touch:2; wait
        hydra 1 nvtxide record -- app c; nvtxide record -- app d; hydra 0 nvtxide record -- app c",
    );
    for (suffix, run) in [("", "a"), ("-2", "b"), ("-3", "c@0 c@1"), ("-4", "d")] {
        assert_eq!(shell.runs(&format!("nvtxide-trace{suffix}")), [run]);
    }
}

#[test]
fn a_bad_folder_stops_a_lone_program_and_never_a_rank() {
    let shell = Shell::new();
    let record = "nvtxide record -o /dev/null/t -- echo ran";
    let (alone, rank) = (shell.command(record).finish(), shell.run(&format!("pals 1 {record}")));
    assert_eq!((alone.status.code(), &*alone.stdout, &*rank.stdout), (Some(2), "", "ran\n"));
    assert!(rank.stderr.contains("cannot record into /dev/null/t"));
}

#[test]
fn pause_and_resume_say_when_the_recording_has_finished() {
    let shell = Shell::new();
    shell.run("nvtxide record -o t --paused -- app touch:1 await:2 a & app await:1; nvtxide resume t; touch 2; wait");
    assert_eq!(shell.runs("t"), ["a"]);
    for verb in ["pause", "resume"] {
        let ran = shell.command(&format!("nvtxide {verb} t")).finish();
        assert!(ran.status.code() == Some(2) && ran.stderr.contains("finished"), "{ran:?}");
    }
}

#[test]
fn a_command_does_not_outlast_its_run() {
    let runs = runs_of(
        "slurm 0 nvtxide record -o t -- sh -c 'app a; nvtxide pause t; app paused'
        slurm 0 nvtxide record -o t -- app b; true",
    );
    assert_eq!(runs, ["a@0", "b@0"]);
}
