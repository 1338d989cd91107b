//! Forks, threads, signals and plugins.

use super::*;

const FORKS: &str = "robustness/forks";
const THREADS: &str = "robustness/threads";
const INTERRUPTIONS: &str = "robustness/interruptions";

fn plugin(nvtx: Nvtx, out: &TempDir) -> PathBuf {
    let build = Build::new("tests-c/recorder/robustness/reloading.c", nvtx);
    build.args(["-O0", "-DPLUGIN"]).shared_library(out)
}

#[test]
fn forks_while_other_threads_initialise_and_record() {
    for way in Way::ALL.repeat(sized(3, 30)) {
        let folder = scratch();
        let mut run = way.host(FORKS, &folder);
        let (unheard, _) = assert_steps_kept(run.args(["while_initialising", "8"]), &folder);
        // The headers' own loader does not enter a tool again that a fork has cut off.
        assert!(unheard == 0 || way == Way::Injected, "{run:?}");
    }
}

#[test]
fn forks_that_run_no_handlers() {
    (0..sized(1, 15)).for_each(|_| assert_whole(FORKS, "without_handlers", 15));
}

#[test]
fn fork_handlers_that_wait_for_annotated_threads_and_annotate() {
    (0..sized(1, 15)).for_each(|_| assert_whole(FORKS, "with_the_hosts_handlers", 15));
}

#[test]
fn forks_of_forks() {
    assert_whole(FORKS, "generations", sized(5, 80));
}

#[test]
fn spawn_vfork_and_exec_pass_on_no_descriptor() {
    assert_whole(FORKS, "spawns", 1);
}

#[test]
fn calls_before_main_and_from_every_kind_of_destructor() {
    assert_whole(THREADS, "outside_main", 1);
}

#[test]
fn sixty_four_threads_race_the_first_call() {
    (0..sized(1, 30)).for_each(|_| assert_whole(THREADS, "racing", 100));
}

#[test]
fn short_threads_take_neither_memory_nor_disk() {
    let threads = sized(1000, 100_000);
    for way in Way::ALL {
        let folder = scratch();
        let mut run = way.host(THREADS, &folder);
        assert_eq!(
            assert_steps_kept(run.arg("short_lived").arg(threads.to_string()), &folder).0,
            0
        );
        assert!(trace_files(&folder).len() == 1 && trace_size(&folder) < (3 << 20) + 100 * threads);
    }
}

#[test]
fn the_smallest_stack_holds_the_first_call_and_the_deepest_payload() {
    assert_whole(THREADS, "tiny_stack", 1);
}

#[test]
fn no_call_is_a_cancellation_point() {
    assert_whole(THREADS, "cancelled", 1);
}

#[test]
fn floating_point_traps_and_flags_stay_the_hosts() {
    for way in Way::ALL {
        let folder = scratch();
        assert_steps_kept(way.host(THREADS, &folder).arg("trapping_arithmetic"), &folder);
    }
}

#[test]
fn signal_handlers_annotate_while_their_thread_registers() {
    assert_whole(INTERRUPTIONS, "while_registering", sized(100, 3000));
}

#[test]
fn the_first_call_of_a_thread_or_a_child_needs_no_malloc() {
    assert_whole(INTERRUPTIONS, "as_first_call_of_a_thread_or_child", 1);
}

#[test]
fn a_handler_that_jumps_out_leaves_no_lock_held() {
    assert_whole(INTERRUPTIONS, "jumping_out", sized(50, 1000));
}

#[test]
fn a_plugin_is_closed_and_loaded_again() {
    let (out, rounds) = (scratch(), sized(10, 300));
    let host = program("robustness/reloading", Nvtx::Unlinked);
    let ways = [(Nvtx::Shared, Way::FanOut), (Nvtx::Static, Way::Linked)];
    for (nvtx, way) in ways.into_iter().chain([(Nvtx::HeaderOnly, Way::Injected)]) {
        let (folder, plugin) = (scratch(), plugin(nvtx, &out));
        command(&host).arg(&plugin).arg(rounds.to_string()).quietly();
        way.set_up(command(&host), &folder).arg(&plugin).arg(rounds.to_string()).quietly();
        let seen = Seen::of(&folder);
        // A plugin that holds the recorder stays loaded.
        let loads = if nvtx == Nvtx::Static { 1 } else { rounds };
        assert_eq!(
            [seen.count("plugin:step"), seen.count("step")],
            [rounds, 2 * loads],
            "{nvtx:?}"
        );
        assert_eq!(seen.processes.len(), 1);
    }
}

#[test]
fn a_timer_source_outlives_its_plugin() {
    let folder = scratch();
    let mut run = Way::Linked.host(THREADS, &folder);
    run.args(["clock_of_a_closed_plugin", "1"]).arg(plugin(Nvtx::Nvidia, &folder));
    assert_eq!(assert_steps_kept(&mut run, &folder).1.unkept, []);
}
