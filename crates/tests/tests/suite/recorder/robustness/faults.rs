//! Whatever fails, the host ends with its own status, and the loss is reported.

use super::*;
use std::fs;

const FAULTS: &str = "robustness/faults";
const STATUS: Option<i32> = Some(42);
const STEPS: usize = 100_000;

/// The fan-out adds nothing to how the file is written.
const WAYS: [Way; 2] = [Way::Linked, Way::Injected];

#[derive(Debug)]
struct Outcome {
    steps: usize,
    /// What stderr and the trace say about losses.
    report: String,
}

impl Outcome {
    fn of(run: &mut Command, folder: &TempDir) -> Self {
        let ran = run.current_dir(folder).finish();
        assert_eq!(ran.status.code(), STATUS, "{run:?}: {ran:?}");
        let own_file = fs::read(folder.path().join("own")).unwrap_or_default();
        assert!(own_file == vec![0; own_file.len()], "{run:?} wrote into the host's file");
        let (mut steps, mut report) = (0, ran.stderr);
        let trace = folder.path().join("trace");
        if trace.exists() {
            let findings = each_event(trace, |event| steps += usize::from(event.end_ns.is_some()));
            report.extend(findings.losses.iter().map(|it| format!("{:?}: {it}\n", it.kind)));
            report.extend(findings.unkept.iter().map(|it| format!("{}\n", it.what)));
        }
        assert!(!report.contains("Damaged"), "{report}");
        Self { steps, report }
    }

    #[track_caller]
    fn assert_whole(&self) {
        assert_eq!((self.steps, &*self.report), (STEPS, ""));
    }

    #[track_caller]
    fn assert_reports(&self, cause: &str) {
        assert!(self.steps < STEPS && self.report.contains(cause), "{self:?}");
    }
}

fn meet(way: Way, fault: &str, number: usize) -> Outcome {
    let folder = scratch();
    Outcome::of(way.host(FAULTS, "trace").arg(fault).arg(number.to_string()), &folder)
}

/// A script whose mounts nothing else can see.
fn in_own_mounts(way: Way, folder: &str, script: &str) -> Command {
    let mut run = way.set_up(command("unshare"), folder);
    run.args(["--map-root-user", "--mount", "sh", "-c", script, "sh"]);
    run
}

fn on_own_disk(way: Way, options: &str, scenario: &str) -> Outcome {
    let script = r#"mkdir disk && mount -t tmpfs -o "$1" none disk || exit
        "$2" "$3"; status=$?; [ ! -d disk/trace ] || cp -r disk/trace .; exit $status"#;
    let mut run = in_own_mounts(way, "disk/trace", script);
    Outcome::of(run.arg(options).arg(program(FAULTS, way.nvtx())).arg(scenario), &scratch())
}

#[test]
fn a_full_disk() {
    let sizes = sized(vec![4, 12, 16, 600], Vec::from_iter((4..400).step_by(12)));
    for (kib, way) in sizes.into_iter().zip(WAYS.into_iter().cycle()) {
        let outcome = on_own_disk(way, &format!("size={kib}k"), "job");
        outcome.assert_reports(if kib < 8 { "No space left" } else { "the disk is nearly full" });
        assert!(outcome.steps > 20_000 || kib < 600, "{outcome:?}");
    }
    let outcome = on_own_disk(Way::Linked, "size=4m", "fills_the_disk_itself");
    outcome.assert_reports("the disk is nearly full");
}

#[test]
fn a_read_only_folder() {
    for way in WAYS {
        let outcome = on_own_disk(way, "ro", "job");
        outcome.assert_reports("Read-only file system");
        assert_eq!(outcome.report.lines().count(), 1);
    }
}

#[test]
fn a_deleted_folder() {
    for way in WAYS {
        let outcome = meet(way, "deleted_folder", 0);
        outcome.assert_reports("was removed\nnvtxide: cannot record into");
        assert_eq!(outcome.report.lines().count(), 2);
    }
}

#[test]
fn a_counter_that_the_kernel_distrusts() {
    let script = r#"echo hpet >source; clocks=/sys/devices/system/clocksource/clocksource0
        mount --bind source $clocks/current_clocksource && "$@""#;
    let mut run = in_own_mounts(Way::Linked, "trace", script);
    run.arg(program(FAULTS, Nvtx::Shared)).arg("on_the_system_clock");
    Outcome::of(&mut run, &scratch()).assert_whole();
}

#[test]
fn writes_that_fail_or_fall_short() {
    for writes in 0..8 {
        meet(Way::Linked, "failing_disk", writes).assert_reports("Input/output error");
    }
    meet(Way::Linked, "flaky_disk", 0).assert_whole();
}

#[test]
fn no_shared_mappings() {
    for way in WAYS {
        meet(way, "no_shared_mappings", 0).assert_reports("cannot be mapped");
    }
}

#[test]
fn a_low_limit_on_descriptors() {
    meet(Way::Linked, "few_descriptors", 3).assert_reports("Too many open files");
    for way in WAYS {
        meet(way, "few_descriptors", 5).assert_whole();
    }
}

#[test]
fn a_low_limit_on_file_size() {
    for way in WAYS {
        // At 0 the warning itself is past the limit, since stderr is a file.
        assert_eq!(meet(way, "small_files", 0).report, "");
        meet(way, "small_files", 1000).assert_reports("file too large");
        for bytes in [4096, 10_000, 140_000, 500_000] {
            meet(way, "small_files", bytes).assert_reports("ulimit -f");
        }
    }
}

#[test]
fn a_low_limit_on_memory() {
    for kib in (0..2000).step_by(sized(250, 20)) {
        let outcome = meet(Way::Linked, "little_address_space", kib);
        if outcome.steps < STEPS {
            outcome.assert_reports("memory");
        }
    }
    meet(Way::Linked, "little_address_space", 4000).assert_whole();
}

#[test]
fn malloc_fails_at_any_point() {
    for allocations in (0..sized(30, 100)).step_by(sized(3, 1)) {
        let outcome = meet(Way::Linked, "failing_malloc", allocations);
        assert!(outcome.steps == 3 || outcome.report.contains("cannot record"), "{outcome:?}");
        // Without memory the loader may fail to load a tool, which NVTX passes over in silence.
        for way in [Way::Injected, Way::FanOut] {
            meet(way, "failing_malloc", allocations);
        }
    }
}

#[test]
fn the_hosts_descriptors_get_nothing_of_ours() {
    for way in WAYS {
        meet(way, "closed_standard_descriptors", 0).assert_whole();
        meet(way, "descriptor_lost_meanwhile", 0).assert_whole();
        meet(way, "file_in_place_of_stderr", 0);
        meet(way, "stderr_without_reader", 0);
    }
}

#[test]
fn the_command_keeps_the_status_and_names_the_loss() {
    let faults = [("small_files", "ulimit -f"), ("deleted_folder", "was removed")];
    for (fault, cause) in faults.into_iter().chain([("no_shared_mappings", "cannot be mapped")]) {
        let (mut run, folder) = (record("trace", &[]), scratch());
        run.arg(program(FAULTS, Nvtx::HeaderOnly)).args([fault, "500000"]);
        let ran = run.current_dir(&folder).finish();
        assert!(ran.status.code() == STATUS && ran.stderr.contains(cause), "{ran:?}");
    }
}
