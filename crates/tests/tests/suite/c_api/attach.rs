//! When and whether a tool attaches.

use super::run_under;
use nvtxide_tests::*;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::PathBuf;
use std::process::Command;

fn host(nvtx: Nvtx) -> Build {
    Build::new("tests-c/clients/plugin_host.c", nvtx).arg(repo("tests-c/clients/plugin.c"))
}

/// Runs `check` on the racing program under the awkward tool, for each way to build.
fn with_awkward_tool(mode: &str, check: impl Fn(&mut Command) + Sync) {
    let out = scratch();
    let tool = Build::new("tests-c/tools/awkward_tool.c", Nvtx::Unlinked).shared_library(&out);
    let programs: [PathBuf; 3] = Nvtx::OURS
        .map(|nvtx| Build::new("tests-c/attach/race.c", nvtx).arg("-rdynamic").program(&out));
    std::thread::scope(|scope| {
        for program in &programs {
            scope.spawn(|| {
                check(
                    command(program.as_path())
                        .env("NVTX_INJECTION64_PATH", &tool)
                        .env("AWKWARD", mode),
                );
            });
        }
    });
}

const OWN_CALLS: &str = "loading -2\nempty -2\nfilled 0\n";

#[test]
fn racing_threads_wait_for_one_initialisation_that_may_call_nvtx() {
    with_awkward_tool("slow", |run| assert_eq!(run.quietly(), format!("{OWN_CALLS}served 64\n")));
}

#[test]
fn a_tool_may_wait_for_a_thread_that_calls_nvtx() {
    with_awkward_tool("thread", |run| {
        assert_eq!(run.arg("1").quietly(), format!("{OWN_CALLS}thread 0\nserved 1\n"));
    });
}

#[test]
fn a_child_forked_during_initialisation_runs_on() {
    with_awkward_tool("fork", |run| {
        assert_eq!(run.quietly(), format!("{OWN_CALLS}child 7\nserved 64\n"));
    });
}

#[test]
fn the_first_call_may_come_before_main_or_during_exit() {
    let out = scratch();
    let moments = ["constructor", "atexit", "destructor"];
    for nvtx in Nvtx::OURS {
        let program = Build::new("tests-c/attach/outside_main.c", nvtx).program(&out);
        for first in 0..moments.len() {
            let mut run = command(&program);
            run.env("NVTX_INJECTION64_PATH", log_tool()).env("FIRST", moments[first]);
            let marks = moments[first..].iter().map(|moment| format!("nvtxMarkA \"{moment}\"\n"));
            assert_eq!(run.quietly(), String::from_iter(marks), "{nvtx:?}");
        }
    }
}

#[test]
fn a_bad_tool_is_silent_unless_the_log_is_on() {
    let out = scratch();
    let no_entry = Build::new("tests-c/clients/plugin.c", Nvtx::HeaderOnly).shared_library(&out);
    let only_links_us = Build::new("tests-c/clients/plugin.c", Nvtx::Shared).shared_library(&out);
    for nvtx in Nvtx::OURS {
        let program = host(nvtx).program(&out);
        for (tool, reason) in [
            (PathBuf::from("/no/such/tool.so"), "No such file"),
            (repo("Cargo.toml"), "invalid ELF header"),
            (no_entry.clone(), "InitializeInjectionNvtx"),
            (only_links_us.clone(), "no tool is attached"),
            (prefix("lib/libnvtxide.so"), "no tool is attached"),
            (log_tool_with(&["-DREFUSE"]), "refused to attach"),
        ] {
            assert_eq!(run_under(&tool, &program), "");
            let mut logged = command(&program);
            let log = logged.env("NVTX_INJECTION64_PATH", &tool).env("NVTXIDE_LOG", "1").succeed();
            assert!(log.stderr.contains(reason), "{nvtx:?} {tool:?}: {}", log.stderr);
        }
    }
}

#[test]
fn switches_keep_tools_out() {
    let out = scratch();
    let tool = log_tool_build(&["-DSTATIC"]).object(&out);
    for nvtx in Nvtx::OURS {
        assert!(run_under(log_tool(), &host(nvtx).program(&out)).contains("plugin"));
        for switch in ["-DNVTX_SUPPORT_ENV_VARS=0", "-DNVTX_SUPPORT_DYNAMIC_INJECTION_LIBRARY=0"] {
            assert_eq!(run_under(log_tool(), &host(nvtx).arg(switch).program(&out)), "");
        }
        let program = host(nvtx).arg("-DNVTX_SUPPORT_STATIC_INJECTION_LIBRARY=0").arg(&tool);
        assert_eq!(command(program.program(&out)).quietly(), "");
    }
}

#[test]
fn a_tool_may_arrive_after_none_was_found() {
    let out = scratch();
    let program = Build::new("tests-c/attach/late_export_table.c", Nvtx::Shared).program(&out);
    assert_eq!(command(program).quietly(), "-2 42 -2");

    for nvtx in [Nvtx::Shared, Nvtx::HeaderOnly] {
        let plugin = Build::new("tests-c/clients/plugin.c", nvtx).shared_library(&out);
        for switch in ["-DASSIGNED", "-DNVTX_STATIC_INJECTION_IMPL"] {
            let build = Build::new("tests-c/attach/late_static_tool.c", nvtx).arg(switch);
            assert_eq!(command(build.arg(&plugin).program(&out)).quietly(), "heard program\n");
        }
    }
}

#[test]
fn a_setuid_program_loads_nothing_from_the_environment() {
    // Temporary folders are often mounted nosuid.
    let out = tempfile::tempdir_in(repo("build")).unwrap();
    for nvtx in [Nvtx::Static, Nvtx::HeaderOnly] {
        let program = host(nvtx).program(&out);
        let mut run = command(&program);
        run.env("NVTX_INJECTION64_PATH", log_tool()).env("NVTXIDE_TOOLS", log_tool());
        run.env("LD_LIBRARY_PATH", prefix("lib"));
        assert!(run.quietly().contains("plugin"));

        // Changing the group is as privileged to the kernel, and needs no root.
        let own = program.metadata().unwrap().gid();
        let groups = command("id").arg("-G").quietly();
        let mut groups =
            groups.split_whitespace().map(|group| group.parse().unwrap()).chain([65534]);
        chown(&program, None, groups.find(|group| *group != own))
            .expect("this test needs root, or a user with a second group");
        std::fs::set_permissions(&program, PermissionsExt::from_mode(0o2755)).unwrap();
        let trace = out.path().join("trace");
        assert_eq!(run.env("NVTXIDE_OUTPUT", &trace).quietly(), "");
        assert!(!trace.exists());
    }
}
