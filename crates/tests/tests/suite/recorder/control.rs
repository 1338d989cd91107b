//! Choosing what is recorded.

use super::events::assert_lines;
use super::*;

pub const PAUSES: [&str; 5] = [
    "PushPop 0 around cut",
    "PushPop 1 into the pause cut",
    "PushPop 1 (unknown) cut",
    "StartEnd 0 (unknown) cut",
    "PushPop 2 registered while paused",
];

#[test]
fn domains_are_included_and_excluded() {
    let cases = [
        ("NVTXIDE_INCLUDE_DOMAINS", "default,b", "101", ["", "b:"].as_slice()),
        ("NVTXIDE_EXCLUDE_DOMAINS", "default,b", "010", &["a:"]),
    ];
    for (variable, value, enabled, kept) in cases {
        let folder = scratch();
        assert_eq!(linked("control", "domains", &folder).env(variable, value).quietly(), enabled);
        let lines = kept
            .iter()
            .flat_map(|it| [format!("PushPop 0 {it}pushed"), format!("StartEnd 0 {it}started")]);
        let seen = Seen::of(&folder);
        assert_eq!((seen.lines(), seen.findings.strays.len()), (lines.collect(), 0));
    }
}

#[test]
fn a_program_pauses_an_own_or_an_injected_recorder_or_none() {
    assert_lines(&recorded("control", "pauses", &[]).0, &PAUSES);
    for nvtx in [Nvtx::Static, Nvtx::Nvidia] {
        let folder = scratch();
        command(program("control", nvtx)).arg("pauses").quietly();
        record(&folder, &[]).arg(program("control", nvtx)).arg("pauses").succeed();
        assert_lines(&Seen::of(&folder), &PAUSES);
    }
}

#[test]
fn the_control_header_serves_cpp_from_the_header_only_root() {
    let folder = scratch();
    let build = Build::new("tests-cpp/recorder_control.cpp", Nvtx::HeaderOnly);
    record(&folder, &[]).arg(build.args(["-std=c++98", "-Wpedantic"]).program(&folder)).succeed();
    assert_eq!(Seen::of(&folder).lines(), ["Mark 0 during"]);
}

#[test]
fn the_command_resumes_and_pauses_at_once() {
    let folder = scratch();
    let mut run = record(&folder, &["--paused"]);
    run.arg(program("control", Nvtx::Shared)).arg("commanded").arg(prefix("bin/nvtxide")).succeed();
    assert_eq!(Seen::of(&folder).lines(), ["Mark 0 during"]);
}

#[test]
fn the_command_holds_for_processes_that_start_later() {
    let (folder, script) = (scratch(), r#""$1" pause "$NVTXIDE_OUTPUT" && "$2" varied"#);
    let mut run = record(&folder, &[]);
    run.args(["sh", "-c", script, "sh"]).arg(prefix("bin/nvtxide"));
    run.arg(program("events", Nvtx::Shared)).succeed();
    let seen = Seen::of(&folder);
    assert_eq!((seen.processes.len(), seen.rows.len()), (1, 0));
}

#[test]
fn a_capture_range_skips_and_keeps_occurrences() {
    let settings = [
        ("NVTXIDE_CAPTURE_RANGE", "step"),
        ("NVTXIDE_CAPTURE_SKIP", "2"),
        ("NVTXIDE_CAPTURE_COUNT", "3"),
    ];
    let stages = ["PushPop 0 stage 2", "PushPop 0 stage 3", "PushPop 0 stage 4"];
    let steps = ["PushPop 0 step", "StartEnd 0 step", "PushPop 0 step"];
    assert_lines(&recorded("control", "steps", &settings).0, &[stages, steps].concat());
}

#[test]
fn a_capture_range_inside_itself_is_one_occurrence() {
    let settings = [
        ("NVTXIDE_CAPTURE_RANGE", "step"),
        ("NVTXIDE_CAPTURE_SKIP", "1"),
        ("NVTXIDE_CAPTURE_COUNT", "1"),
    ];
    let expected = ["PushPop 0 step", "PushPop 1 step", "PushPop 1 step", "Mark 1 second"];
    assert_eq!(recorded("control", "recursive_steps", &settings).0.lines(), expected);
}

#[test]
fn ending_one_occurrence_twice_does_not_end_another() {
    let (seen, _folder) =
        recorded("control", "step_ended_twice", &[("NVTXIDE_CAPTURE_RANGE", "step")]);
    assert_eq!(seen.lines(), ["StartEnd 0 step", "StartEnd 0 step", "Mark 0 inside"]);
}

#[test]
fn naming_objects_in_every_step_does_not_outgrow_a_flight_recorder() {
    let settings = [("NVTXIDE_MAX_SIZE", "1M"), ("NVTXIDE_KEEP_NEWEST", "1")];
    let (seen, folder) = recorded("control", "naming_in_every_step", &settings);
    assert!(trace_size(&folder) <= 1 << 20 && seen.count("step") > 30_000);
    assert_eq!(seen.first("step").thread.name.as_deref(), Some("main"));
    assert_eq!(seen.processes[0].resources.len() as u64 + seen.unkept()[0].1, 50_000);
}

#[test]
fn a_maximum_size_keeps_the_oldest_or_the_newest() {
    for (newest, loss) in [("0", "Stopped"), ("1", "Overwritten")] {
        let settings = [("NVTXIDE_MAX_SIZE", "1M"), ("NVTXIDE_KEEP_NEWEST", newest)];
        let (seen, folder) = recorded("control", "numbered", &settings);
        assert!(trace_size(&folder) <= 1 << 20 && seen.losses().starts_with(loss));
        let whole = Vec::from_iter(seen.rows.iter().filter(|row| !row.cut));
        let first = if newest == "1" { 200_000 - whole.len() } else { 0 };
        assert!(whole.len() > 30_000 && seen.findings.strays.is_empty());
        for (row, index) in whole.iter().zip(first..) {
            assert_eq!(
                row.line(),
                format!("PushPop 1 {} {index}", ["spelled", "early"][index % 2])
            );
        }
        assert!(seen.rows[0].line().starts_with("PushPop 0 job cut"));
    }
}

#[test]
fn a_bad_value_stops_the_command_but_not_a_host() {
    let folder = scratch();
    let refused = record(&folder, &["--max-size", "lots"]).arg("true").finish();
    assert!(
        refused.status.code() == Some(2) && refused.stderr.contains("--max-size must be a size")
    );
    let ran = linked("events", "varied", &folder).env("NVTXIDE_MAX_SIZE", "lots").succeed();
    assert!(ran.stderr.contains("NVTXIDE_MAX_SIZE must be") && ran.stderr.lines().count() == 1);
    assert_lines(&Seen::of(&folder), &events::VARIED);
}
