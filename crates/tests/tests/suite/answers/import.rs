//! Profiles of the real Nsight Systems, against nvtxide's recording of the same program.

use super::*;
use crate::outputs::{EVERY_KIND, Recording, SCRIPTED, sorted};
use nvtxide_tests::{command, dep, nsys, sqlite_rows};
use std::fs;
use std::path::{Path, PathBuf};

fn import(exports: &[&Path]) -> Job {
    let job = Job::new();
    nvtxide("import").args(exports).arg("-o").arg(job.folder.path()).succeed();
    job
}

fn events(job: &Job) -> Vec<Value> {
    job.command("export", "-o -").quietly().lines().map(json).collect()
}

fn profile(report: &Path, rank: Option<&str>, program: &Path, script: &str) -> PathBuf {
    let mut profile = nsys(report);
    profile.arg("--force-overwrite=true").envs(rank.map(|rank| ("RANK", rank)));
    profile.arg(program).args(script.split_whitespace());
    // On a busy machine, the first nsys to start sometimes loses the connection to its own agent.
    if !(0..2).any(|_| profile.finish().status.success()) {
        profile.succeed();
    }
    let export = report.with_extension("sqlite");
    let mut nsys = command(dep("nsys/bin/nsys"));
    nsys.args(["export", "--type=sqlite", "--include-json=true", "-o"]).arg(&export);
    nsys.arg(report.with_extension("nsys-rep")).succeed();
    export
}

#[test]
fn an_nsys_profile_gives_the_events_that_a_recording_does() {
    let folder = scratch();
    let export = profile(&folder.path().join("report"), None, &EVERY_KIND, "");
    let imported = events(&import(&[&export]));
    let keys = "kind name domain category category_name color payload depth style thread rank";
    let recorded = Recording::of_every_kind().events("");
    let recorded = recorded.iter().filter(|event| event["kind"] != "counter");
    assert_eq!(sorted(columns(&imported, keys)), sorted(columns(recorded, keys)));

    let (closed, unclosed): (Vec<_>, Vec<_>) =
        imported.iter().partition(|it| !it["end_ns"].is_null());
    assert_eq!(sorted(columns(unclosed, "name")), json!([["never ended"], ["never popped"]]));
    let query = "select start, coalesce(end, start), globalTid & 0xffffff from NVTX_EVENTS
        where eventType in (34, 59, 60) and coalesce(text, '') not like 'never%'";
    assert_eq!(sorted(columns(closed, "start_ns end_ns tid")), sorted(sqlite_rows(&export, query)));

    let ran = nvtxide("stats").arg(folder.path().join("report.nsys-rep")).finish();
    assert!(ran.stderr.contains("`nsys export --type sqlite -o "), "{ran:?}");
}

#[test]
fn the_profiles_of_several_ranks_make_one_run() {
    let folder = scratch();
    let exports =
        [("3", "push step push work pop pop"), ("5", "push step push work pop push stuck")].map(
            |(rank, script)| profile(&folder.path().join(rank), Some(rank), &SCRIPTED, script),
        );
    let job = import(&[&exports[0], &exports[1]]);
    assert_eq!(
        job.rows("--by-rank --tree --sort name", "rank depth name count"),
        json!([
            [3, 0, "step", 1],
            [3, 1, "work", 1],
            [5, 0, "step", 0],
            [5, 1, "stuck", 0],
            [5, 1, "work", 1]
        ])
    );
}

#[test]
fn the_sqlite_export_of_a_trace_imports_as_that_trace() {
    let job = Job::of_ranks(2, |program, rank| {
        program.push("outer").range("net/first", 1).range("inner", rank.into()).wait(1).pop();
        program.thread(9, "worker").push("open").mark("here").range("empty", 0);
    });
    let folder = scratch();
    let export = folder.path().join("trace.sqlite");
    job.command("export", "-o").arg(&export).quietly();
    let keys = "name domain start_ns end_ns self_ns depth pid tid thread host rank";
    let [before, after] = [job, import(&[&export])].map(|job| sorted(columns(&events(&job), keys)));
    assert_eq!(before, after);
}

#[test]
fn an_empty_folder_is_filled_and_not_replaced() {
    let job = Job::of(|program| _ = program.range("work", 1));
    let folder = scratch();
    let (export, output) = (folder.path().join("a.sqlite"), folder.path().join("trace"));
    job.command("export", "-o").arg(&export).quietly();
    fs::create_dir_all(output.join(".nvtxide-interrupted.partial")).unwrap();
    let script = r#""$0" import "$1" -o . && "$0" stats ."#;
    let mut shell = command("sh");
    shell.args(["-c", script]).arg(nvtxide_tests::prefix("bin/nvtxide")).arg(export);
    assert!(shell.current_dir(output).succeed().stdout.contains("work"));
}

#[test]
fn an_interrupted_import_leaves_nothing() {
    use std::os::unix::process::ExitStatusExt;
    let job = Job::of(|program| _ = program.range("work", 1));
    let (folder, out) = (scratch(), scratch());
    job.command("export", "-o").arg(folder.path().join("a.sqlite")).quietly();
    let mut import = nvtxide("import");
    import.current_dir(&folder).args(vec!["a.sqlite"; 20_000]).arg("-o").arg(out.path());
    let mut import = import.spawn().unwrap();
    let entries = || out.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    while !entries().any(|hidden| hidden.join("trace/nsys-1.nvtxide").exists()) {
        assert_eq!(import.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    // A job in a script's background ignores SIGINT itself.
    command("kill").args(["-TERM", &import.id().to_string()]).succeed();
    assert_eq!(import.wait().unwrap().signal(), Some(15));
    assert_eq!(entries().next(), None);
}

#[test]
fn another_kind_of_file_is_named_with_what_to_do() {
    let job = Job::of(|program| _ = program.range("work", 1));
    let folder = scratch();
    let path = |name: &str| folder.path().join(name);
    for name in ["a.sqlite", "a.parquet", "a.jsonl", "a.html", "a.pftrace"] {
        job.command("export", "-o").arg(path(name)).quietly();
    }
    job.command("export", "--partitioned -o").arg(path("parts")).quietly();
    for (flags, name) in [("-cf", "a.tar"), ("-czf", "a.tgz")] {
        command("tar")
            .arg(flags)
            .arg(path(name))
            .arg("-C")
            .arg(job.folder.path())
            .arg(".")
            .succeed();
    }
    for (name, advice) in [
        ("a.sqlite", "nvtxide import"),
        ("a.parquet", "is a Parquet file"),
        ("parts", "is a Parquet data set"),
        ("a.jsonl", "is a JSON file"),
        ("a.html", "is an HTML page"),
        ("a.pftrace", "is a Perfetto trace"),
        ("a.tar", "is an archive. Unpack it"),
        ("a.tgz", "is an archive. Unpack it"),
    ] {
        let ran = nvtxide("stats").arg(path(name)).finish();
        assert!(ran.status.code() == Some(2) && ran.stderr.contains(advice), "{ran:?}");
    }

    sqlite_rows(&path("other.db"), "create table t (x)");
    sqlite_rows(&path("cuda.sqlite"), "create table StringIds (id, value)");
    fs::write(path("cut.sqlite"), &fs::read(path("a.sqlite")).unwrap()[..5000]).unwrap();
    let files = fs::read_dir(folder.path()).unwrap().count();
    for (name, output, cause) in [
        ("a.tgz", "new", "is an archive"),
        ("missing", "new", "cannot read"),
        ("other.db", "new", "not an export of nsys"),
        ("cuda.sqlite", "new", "no NVTX events"),
        ("cut.sqlite", "new", "malformed"),
        ("a.sqlite", "parts", "exists already"),
    ] {
        let ran = nvtxide("import").arg(path(name)).arg("-o").arg(path(output)).finish();
        assert!(ran.status.code() == Some(2) && ran.stderr.contains(cause), "{ran:?}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files);
}
