//! `nvtxide record`, and who may share a folder.

use super::*;
use std::os::unix::process::ExitStatusExt;

const EVENTS: usize = events::VARIED.len();

fn varied(run: &mut Command) -> &mut Command {
    run.arg(program("events", Nvtx::Shared)).arg("varied")
}

fn mpirun() -> Command {
    let mut mpirun = command("mpirun");
    mpirun.args(["--allow-run-as-root", "--oversubscribe", "-n", "3"]);
    mpirun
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
fn an_earlier_trace_is_replaced_or_added_to_only_when_asked() {
    let folder = scratch();
    let summary = varied(&mut record(&folder, &[])).succeed().stderr;
    assert!(summary.contains("outer") && summary.contains("nvtxide stats"), "{summary}");
    let refused = varied(&mut record(&folder, &[])).finish();
    assert!(refused.status.code() == Some(2) && refused.stderr.contains("holds an earlier trace"));
    varied(&mut record(&folder, &["--append"])).succeed();
    assert_eq!(Seen::of(&folder).rows.len(), 2 * EVENTS);
    varied(&mut record(&folder, &["--force"])).succeed();
    assert_eq!(Seen::of(&folder).rows.len(), EVENTS);
}

#[test]
fn the_default_folder_is_a_new_one() {
    let folder = scratch();
    for name in ["nvtxide-trace", "nvtxide-trace-2"] {
        varied(command(prefix("bin/nvtxide")).arg("record")).current_dir(&folder).succeed();
        assert_eq!(Seen::of(folder.path().join(name)).rows.len(), EVENTS);
    }
}

#[test]
fn without_the_command_one_run_shares_a_folder_and_the_next_goes_beside_it() {
    let folder = scratch();
    let mut script = command("sh");
    varied(script.args(["-c", r#""$@" & "$@"; wait"#, "sh"]))
        .env("NVTXIDE_OUTPUT", folder.path())
        .quietly();
    assert!(linked("events", "varied", &folder).succeed().stderr.contains("run-2"));
    assert_eq!(Seen::of(&folder).rows.len(), 2 * EVENTS);
    assert_eq!(Seen::of(folder.path().join("run-2")).rows.len(), EVENTS);
}

#[test]
fn ranks_share_a_folder_whichever_way_they_are_launched() {
    let folders = [(); 3].map(|()| scratch());
    let each_rank = |flags| {
        let record = record(&folders[0], flags);
        varied(mpirun().arg(record.get_program()).args(record.get_args())).finish().status.success()
    };
    assert!(each_rank(&[]) && !each_rank(&[]) && each_rank(&["--force"]));
    varied(record(&folders[1], &[]).arg("mpirun").args(mpirun().get_args())).succeed();
    varied(mpirun().arg("env").arg(format!("NVTXIDE_OUTPUT={}", folders[2].path().display())))
        .succeed();
    for folder in &folders {
        let seen = Seen::of(folder);
        assert_eq!(Vec::from_iter(seen.processes.iter().map(|it| it.rank)), [0, 1, 2].map(Some));
        assert_eq!(seen.rows.len(), 3 * EVENTS);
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
