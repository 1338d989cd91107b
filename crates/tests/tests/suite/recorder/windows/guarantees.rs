//! The recorder keeps every call, and does its host no harm.

use super::*;
use crate::recorder::events::{VARIED, assert_lines};
use crate::recorder::payloads::{COUNTERS, FIELDS};

/// A scenario of a program of Linux's tests.
fn shared_scenario(name: &str, way: Way, scenario: &str) -> Command {
    let flags = ["-include", "tests-c/windows/posix.h", "-lpthread", "-Wno-overflow"];
    let mut program = wine(mingw(&format!("tests-c/recorder/{name}.c"), way, &flags));
    program.arg(scenario);
    if way == Way::Nvidia {
        program.env("NVTX_INJECTION64_PATH", dos(tree("bin/nvtxide.dll")));
    }
    program
}

fn plugin(way: Way) -> String {
    dos(mingw("tests-c/windows/plugin.c", way, &["-shared"]))
}

#[test]
#[ignore = "make test-windows"]
fn every_way_in_gives_the_trace_that_linux_gives() {
    for way in [Way::Nvidia, Way::Headers, Way::Archive, Way::Dll, Way::OldDll] {
        let seen = record_with(&mut shared_scenario("events", way, "varied"));
        assert_lines(&seen, &VARIED);
        let handed = seen.first("handed over");
        assert_eq!(handed.thread.name.as_deref(), Some("main"));
        assert_eq!(handed.end_thread.as_ref().unwrap().name.as_deref(), Some("worker"));
    }
    for way in [Way::Nvidia, Way::Headers] {
        assert_lines(&record_with(&mut shared_scenario("payloads", way, "fields")), &FIELDS);
        assert_lines(&record_with(&mut shared_scenario("payloads", way, "counters")), &COUNTERS);
    }
    let seen = record_with(&mut shared_scenario("events", Way::Dll, "deep"));
    assert_eq!(seen.count("level"), 100_000);
}

#[test]
#[ignore = "make test-windows"]
fn the_types_of_windows_have_their_sizes() {
    let expected = [
        "Mark 0 α 😀",
        "Mark 0 types: {negative=-2 large=4000000000 text='😀b' precise=0.75 last=7}",
    ];
    // MSVC's `long double` is a `double`.
    let like_msvc = ["-municode", "-mlong-double-64"];
    let built_like_msvc = |way| mingw("tests-c/windows/host.cpp", way, &like_msvc);
    let mut programs = Vec::from([Way::Nvidia, Way::Headers].map(built_like_msvc));
    programs.extend([Way::Nvidia, Way::Headers, Way::ArchiveExports, Way::Dll].map(host));

    // For calls of the exports, the version of the linker tells.
    let out = scratch();
    let mut image = std::fs::read(built_like_msvc(Way::Dll)).unwrap();
    let headers = usize::from(u16::from_le_bytes([image[0x3c], image[0x3d]]));
    image[headers + 26] = 14;
    programs.push(out.path().join("host.exe"));
    std::fs::write(out.path().join("host.exe"), image).unwrap();

    for program in programs {
        let mut run = wine(program);
        run.arg("types").env("NVTX_INJECTION64_PATH", dos(tree("bin/nvtxide.dll")));
        assert_lines(&record_with(&mut run), &expected);
    }
}

#[test]
#[ignore = "make test-windows"]
fn every_call_survives_termination_and_a_crash() {
    for scenario in ["terminated", "crashed"] {
        let out = scratch();
        let ran = wine(host(Way::Dll)).arg(scenario).env("NVTXIDE_OUTPUT", dos(&out)).finish();
        assert!(!ran.status.success());
        let seen = Seen::of(&out);
        assert_eq!([seen.count("main"), seen.count("other")], [100_000, 150_000], "{scenario}");
        assert_eq!(seen.first("last").duration_ns, None);
    }
}

#[test]
#[ignore = "make test-windows"]
fn the_last_error_and_errno_stay_as_they_were() {
    for way in [Way::Headers, Way::Dll] {
        assert_eq!(record_with(wine(host(way)).arg("errors")).count("wide α"), 60_000);
    }
}

#[test]
#[ignore = "make test-windows"]
fn threads_that_end_give_their_room_to_the_next() {
    for way in [Way::Dll, Way::Archive] {
        let out = scratch();
        wine(host(way)).arg("churn").env("NVTXIDE_OUTPUT", dos(&out)).quietly();
        let seen = Seen::of(&out);
        let closed = |name| seen.all(name).filter(|row| row.duration_ns.is_some()).count();
        assert_eq!([closed("brief"), closed("whole thread"), closed("left open")], [300, 300, 0]);
        assert_eq!(seen.count("left open"), 300);
        // A buffer for each thread that ends inside a range would take more.
        assert!(trace_size(&out) < 600 * 1024, "{way:?}: {}", trace_size(&out));
    }
}

#[test]
#[ignore = "make test-windows"]
fn a_thread_and_its_process_have_the_names_that_windows_gives() {
    let seen = record_with(wine(host(Way::Dll)).arg("described"));
    assert_eq!(seen.first("step").thread.name.as_deref(), Some("loader α"));
    assert_eq!(seen.processes[0].command, "host.exe");
}

#[test]
#[ignore = "make test-windows"]
fn a_dll_that_calls_may_be_unloaded() {
    for way in [Way::Headers, Way::Archive, Way::OldDll] {
        wine(host(Way::Nvidia)).arg("reload").arg(plugin(way)).quietly();
        let seen = record_with(wine(host(Way::Nvidia)).arg("reload").arg(plugin(way)));
        assert_eq!((seen.count("plugin"), seen.processes.len()), (10, 1), "{way:?}");
    }
}

/// Windows moves every DLL from its preferred address. Wine does so only for a second copy.
#[test]
#[ignore = "make test-windows"]
fn all_copies_in_a_process_share_one_recorder() {
    let plugins = [Way::Headers, Way::Archive, Way::Dll, Way::OldDll].map(plugin);
    for way in [Way::Archive, Way::OldDll] {
        let seen = record_with(wine(host(way)).arg("share").args(&plugins));
        assert_eq!(Vec::from_iter(seen.all("plugin").map(|row| row.depth)), [1; 4], "{way:?}");
        assert_eq!((seen.count("unloaded"), seen.processes.len()), (4, 1));
    }
}

#[test]
#[ignore = "make test-windows"]
fn exit_does_not_wait_for_a_thread_that_it_has_stopped() {
    for _ in 0..10 {
        let seen = record_with(wine(host(Way::Dll)).arg("exit_while_busy").arg(plugin(Way::Dll)));
        assert_eq!(seen.count("unloaded"), 1);
    }
}

#[test]
#[ignore = "make test-windows"]
fn a_flight_recorder_keeps_to_its_size() {
    let out = scratch();
    let mut program = shared_scenario("events", Way::Dll, "plain");
    program.envs([("NVTXIDE_MAX_SIZE", "512K"), ("NVTXIDE_KEEP_NEWEST", "1")]);
    program.env("NVTXIDE_OUTPUT", dos(&out)).quietly();
    assert!(trace_size(&out) <= 512 << 10);
    assert!((10_000..200_000).contains(&Seen::of(&out).count("plain")));
}

#[test]
#[ignore = "make test-windows"]
fn a_folder_on_a_share_gets_every_call() {
    let out = scratch();
    let (mut alone, mut record) = (wine(host(Way::Dll)), wine(tree("bin/nvtxide.exe")));
    // Wine takes what lies here for the shares of a server.
    let server = repo("build/windows/wine/dosdevices/unc/server");
    let share = out.path().file_name().unwrap();
    std::fs::create_dir_all(&server).unwrap();
    std::os::unix::fs::symlink(out.path(), server.join(share)).unwrap();
    let on_share = |name| format!(r"\\server\{}\{name}", share.display());

    alone.arg("steps").env("NVTXIDE_OUTPUT", on_share("exited")).quietly();
    record.args(["record", "-o", &on_share("killed"), &dos(host(Way::Dll)), "terminated"]).finish();
    std::fs::remove_file(server.join(share)).unwrap();

    for (folder, name, count) in [("exited", "step", 3), ("killed", "other", 150_000)] {
        let folder = out.path().join(folder);
        let file = &nvtxide_reader::ProcessFile::read(&trace_files(&folder)[0]).unwrap()[0];
        assert_ne!(file.header.flags & nvtxide_format::file::FileHeader::LOCAL_BUFFERS, 0);
        let seen = Seen::of(folder);
        assert_eq!((seen.count(name), seen.losses()), (count, String::new()));
    }
}
