//! `nvtxide record`.

use super::*;
use std::os::unix::process::ExitStatusExt;

#[test]
fn the_summary_shows_the_ranges_and_what_to_do_next() {
    let folder = scratch();
    let summary =
        record(&folder, &[]).arg(program("events", Nvtx::Shared)).arg("varied").succeed().stderr;
    assert!(summary.contains("outer") && summary.contains("nvtxide stats"), "{summary}");
}

#[test]
fn stdio_status_and_signals_pass_through() {
    let folder = scratch();
    let shell = |script| record(&folder, &[]).args(["sh", "-c", script]).finish();
    let ran = record(&folder, &[]).args(["sh", "-c", "echo out; echo err >&2; exit 7"]).finish();
    assert_eq!((ran.status.code(), &*ran.stdout), (Some(7), "out\n"));
    assert!(ran.stderr.starts_with("err\nnvtxide: no NVTX call reached"), "{}", ran.stderr);
    assert_eq!(shell("kill -KILL $$").status.signal(), Some(9));
    assert_eq!(
        shell("trap 'exit 5' TERM; kill $PPID; while :; do sleep 0.01; done").status.code(),
        Some(5)
    );
    assert_eq!(record(&folder, &[]).arg("/no/such/program").finish().status.code(), Some(127));
}

#[test]
fn a_schedulers_warning_signals_reach_the_program() {
    let folder = scratch();
    for signal in ["XCPU", "URG", "RTMIN+3"] {
        let wait = "for i in {1..999}; do sleep 0.01; done";
        let script = format!("trap 'exit 5' {signal}; kill -s {signal} $PPID; {wait}");
        let ran = record(&folder, &[]).args(["bash", "-c", &script]).finish();
        assert_eq!(ran.status.code(), Some(5), "{signal}");
    }
}

#[test]
fn all_copies_of_nvtx_in_a_process_share_one_recorder() {
    let folder = scratch();
    let source = "tests-c/recorder/copy.c";
    let copies = [Nvtx::Shared, Nvtx::Static, Nvtx::HeaderOnly, Nvtx::Nvidia, Nvtx::Nvidia129];
    let libraries = copies.map(|nvtx| Build::new(source, nvtx).shared_library(&folder));
    let host = Build::new(source, Nvtx::Static).program(&folder);
    record(&folder, &[]).arg(host).args(libraries).succeed();
    let seen = Seen::of(&folder);
    assert_eq!(seen.processes.len(), 1);
    assert_eq!(
        seen.lines(),
        Vec::from_iter((0..6).map(|depth| format!("PushPop {depth} copy open")))
    );
}

#[test]
fn the_environment_stays_out_of_the_trace() {
    let (_, folder) = recorded("events", "varied", &[("TOKEN", "hunter2")]);
    let bytes = std::fs::read(&trace_files(&folder)[0]).unwrap();
    assert!(!bytes.windows(7).any(|window| window == b"hunter2"));
}

#[test]
fn only_the_first_rank_prints_a_table() {
    let folder = scratch();
    let said = |rank| {
        let mut record = record(&folder, &[]);
        record.arg(program("events", Nvtx::Shared)).arg("plain").env("RANK", rank).succeed().stderr
    };
    let [first, second] = ["0", "1"].map(said);
    assert!(first.contains("plain") && first.contains("Next:"), "{first}");
    assert!(second.contains("from rank 1") && second.lines().count() == 1, "{second}");
}
