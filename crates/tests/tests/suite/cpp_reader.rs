//! `nvtxide/trace.hpp`, checked against the command line's outputs.

use nvtxide_tests::{Build, Nvtx, Run, command, dep, prefix, repo, scratch};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static READER: LazyLock<PathBuf> = LazyLock::new(|| {
    let reader = Build::new("tests-cpp/read_trace.cpp", Nvtx::Shared);
    let reader = reader.args(["-O0", "-std=c++17", "-Wpedantic"]);
    reader.arg(prefix("lib/libnvtxide_trace.so")).program(env!("CARGO_TARGET_TMPDIR"))
});

fn record(trace: &Path) -> String {
    command(&*READER).arg("own").env("NVTXIDE_OUTPUT", trace).quietly()
}

fn words(row: &Value, columns: &[(&str, &str)]) -> String {
    let word = |&(column, if_null): &(&str, &str)| match &row[column] {
        Value::Null => if_null.into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    columns.iter().map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_program_reads_its_own_running_recording() {
    let out = scratch();
    let expected = r#"steps 50000 then 50001, unclosed 1
net -5 2.5 node7
the payload of "send" has no number "peer"
the range "running" was never closed
sum 1249975000, totals agree 1
no range "send" closed in the default domain, but one did in the domain "io"
"#;
    assert_eq!(record(&out.path().join("linked")), expected);

    let mut injected = command(prefix("bin/nvtxide"));
    injected.args(["record", "-o"]).arg(out.path().join("injected")).arg("--").arg(&*READER);
    assert_eq!(injected.arg("own").succeed().stdout, expected);
}

#[test]
fn one_run_or_all_are_read() {
    let out = scratch();
    // It counts a range that each run has once.
    record(out.path());
    record(out.path());
    assert_eq!(command(&*READER).arg("runs").arg(out.path()).quietly(), "2 1 1 2");
}

#[test]
fn a_stored_trace_reads_as_it_exports() {
    let out = scratch();
    let (trace, export) = (out.path().join("trace"), out.path().join("rows.jsonl"));
    record(&trace);
    let nvtxide = |verb| {
        let mut nvtxide = command(prefix("bin/nvtxide"));
        nvtxide.arg(verb).arg(&trace);
        nvtxide
    };
    let read =
        |verb, domains: &[&str]| command(&*READER).arg(verb).arg(&trace).args(domains).quietly();

    nvtxide("export").arg("-o").arg(&export).succeed();
    let names =
        ["kind", "name", "domain", "start_ns", "end_ns", "depth", "color", "pid", "tid", "host"];
    let columns = names.map(|name| (name, if name == "color" { "0" } else { "" }));
    let rows = fs::read_to_string(export).unwrap();
    let mut exported: Vec<String> =
        rows.lines().map(|row| words(&serde_json::from_str(row).unwrap(), &columns)).collect();
    let mut events: Vec<String> = read("events", &[]).lines().map(Into::into).collect();
    exported.sort();
    events.sort();
    assert_eq!(events.len(), 50_004);
    assert!(events == exported, "{:?} {:?}", events.first(), exported.first());
    assert!(read("events", &["io"]).lines().map(|line| &line[..13]).eq(["range send io"]));
    assert_eq!(read("events", &["absent"]), "");

    let table = nvtxide("stats").args(["--format", "csv"]).succeed().stdout;
    let table: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    let wanted =
        ["name", "count", "total_ns", "self_ns", "median_ns", "p99_ns", "min_ns", "max_ns"];
    let wanted = wanted.map(|name| table[0].iter().position(|&title| title == name).unwrap());
    let expected: String =
        table[1..].iter().map(|row| wanted.map(|at| row[at]).join(" ") + "\n").collect();
    assert_eq!(read("stats", &[]), expected);
}

#[test]
fn long_names_are_read_in_bounded_memory() {
    let out = scratch();
    let mut limited = command("sh");
    limited.args(["-c", "ulimit -d 200000; exec \"$0\" long"]).arg(&*READER);
    assert_eq!(limited.env("NVTXIDE_OUTPUT", out.path()).quietly(), "400\n");
}

#[test]
fn errors_are_exceptions_that_name_the_cause() {
    let out = scratch();
    let failure = |args: &[&Path]| {
        let ran = command(&*READER).args(args).finish();
        assert_eq!(ran.status.code(), Some(3), "{ran:?}");
        ran.stderr
    };
    assert!(failure(&["own".as_ref()]).contains("NVTXIDE_OUTPUT"));
    assert!(failure(&["stats".as_ref(), out.path()]).contains("holds no trace"));
    assert!(failure(&["events".as_ref(), &out.path().join("missing")]).contains("missing"));
}

#[test]
fn cmake_finds_the_reader() {
    let out = scratch();
    let cmake = || command(dep("cmake/oldest/cmake/data/bin/cmake"));
    let mut configure = cmake();
    configure.arg("-S").arg(repo("tests-cpp/reader-project")).arg("-B").arg(out.path());
    configure.arg(format!("-DCMAKE_PREFIX_PATH={}", prefix("").display())).succeed();
    cmake().arg("--build").arg(out.path()).succeed();
    let mut program = command(out.path().join("count_steps"));
    assert_eq!(program.env("NVTXIDE_OUTPUT", out.path().join("trace")).quietly(), "3 steps\n");
}

#[test]
fn only_the_readers_own_names_are_exported_and_c_users_link_no_cpp() {
    let mut nm = command("nm");
    let exports =
        nm.args(["-DCj", "--defined-only"]).arg(prefix("lib/libnvtxide_trace.so")).quietly();
    assert!(exports.contains("nvtxide::trace::stats"), "{exports}");
    assert!(exports.lines().all(|name| name.contains("nvtxide::")), "{exports}");
    assert!(!command("ldd").arg(prefix("lib/libnvtxide.so")).quietly().contains("libstdc++"));
}
