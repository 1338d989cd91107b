//! `record` between a program and its surroundings.

use super::*;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

fn kill(signal: &str, target: impl std::fmt::Display) {
    command("bash").arg("-c").arg(format!("kill -s {signal} -- {target}")).succeed();
}

#[test]
fn a_signal_arrives_once_whether_it_went_to_the_group_or_to_the_command() {
    for own_group in ["", "own-group"] {
        let shell = Shell::new();
        let mut record =
            shell.command(&format!("exec nvtxide record -o t -- app {own_group} count-signals"));
        let mut record =
            record.process_group(0).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(record.stdout.take().unwrap()).lines();
        lines.next();
        // A real-time signal is queued, so that a second one cannot hide behind the first.
        let sent = [("RTMIN", "-"), ("TERM", ""), ("RTMIN", "-"), ("TERM", "-"), ("RTMIN", "")];
        for (signal, group) in sent {
            kill(signal, format!("{group}{}", record.id()));
            lines.next();
            // Signals are passed on in order, so this one shows that the last has been dealt with.
            kill("RTMIN+1", record.id());
            lines.next();
        }
        kill("RTMAX", record.id());
        assert_eq!(record.wait().unwrap().code(), Some(2 * sent.len() as i32), "{own_group}");
    }
}

#[test]
fn a_daemon_is_announced_and_recorded() {
    let shell = Shell::new();
    let summary = shell.run("nvtxide record -o t -- app daemon await:1 late touch:2").stderr;
    shell.run("app touch:1 await:2");
    assert!(
        summary.contains("running in the background") && !summary.contains("no trace"),
        "{summary}"
    );
    assert_eq!(shell.runs("t"), ["late"]);
    assert!(!shell.run("nvtxide record -o t -- app a").stderr.contains("background"));
}

#[test]
fn the_true_cause_of_no_trace_is_named() {
    let shell = Shell::new();
    for (program, cause) in
        [("app raise:11", "SIGSEGV"), ("sh -c 'exit 3'", "status 3"), ("rm -r t", "removed")]
    {
        let summary = shell
            .command(&format!("ulimit -c 0; nvtxide record -o t -- {program}"))
            .finish()
            .stderr;
        assert!(summary.contains(cause) && !summary.contains("Usual"), "{summary}");
    }
}

#[test]
fn the_true_cause_of_an_empty_trace_is_named() {
    let shell = Shell::new();
    for (rest, cause) in [
        ("-- app initialize raise:9", "killed first, by signal: 9"),
        ("--capture-range step -- app a", "\"step\" never came"),
        ("--paused -- app a", "began paused"),
        ("--exclude-domains default -- app a", "domain filter"),
        ("-- app initialize", "no range or mark"),
    ] {
        let summary = shell.command(&format!("nvtxide record {rest}")).finish().stderr;
        assert!(summary.contains(cause) && summary.lines().count() == 1, "{summary}");
    }
}

#[test]
fn a_program_that_names_another_tool_reaches_both() {
    let named = format!("NVTX_INJECTION64_PATH={}", nvtxide_tests::log_tool().display());
    for nvtx in [Nvtx::Nvidia, Nvtx::Shared] {
        let app = program("steps", nvtx);
        for way in [
            format!("'{}' 'set:{named}'", app.display()),
            format!("env '{named}' '{}'", app.display()),
        ] {
            let shell = Shell::new();
            let log = shell.run(&format!("nvtxide record -o t -- {way} heard")).stdout;
            assert_eq!(log.matches("heard").count(), 1, "{way}: {log}");
            assert_eq!(shell.runs("t"), ["heard"], "{way}");
        }
    }
}

#[test]
fn nsys_within_record_gives_both_traces() {
    let shell = Shell::new();
    let nsys = nvtxide_tests::nsys(&shell.path("report"));
    let mut both = record(shell.path("t"), &[]);
    both.arg(nsys.get_program()).args(nsys.get_args()).arg("--export=sqlite");
    both.arg(program("steps", Nvtx::Nvidia)).arg("heard").succeed();
    assert_eq!(shell.runs("t"), ["heard"]);
    let rows =
        nvtxide_tests::sqlite_rows(&shell.path("report.sqlite"), "select text from NVTX_EVENTS");
    assert_eq!(rows, serde_json::json!([["heard"]]));
}

#[test]
fn the_preloaded_library_lets_a_sanitized_program_start() {
    let shell = Shell::new();
    let build =
        Build::new("tests-c/recorder/steps.c", Nvtx::Nvidia).args(["-O0", "-fsanitize=address"]);
    let sanitized = build.compiler(nvtxide_tests::Compiler::Gcc).program(&shell.0);
    record(shell.path("t"), &[])
        .arg(sanitized)
        .arg("a")
        .env("ASAN_OPTIONS", "detect_leaks=0")
        .succeed();
    assert_eq!(shell.runs("t"), ["a"]);
}
