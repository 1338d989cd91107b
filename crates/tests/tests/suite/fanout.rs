//! Several tools at once. The measure: each hears exactly what it would hear alone.

use nvtxide_tests::*;
use std::path::{Path, PathBuf};
use std::process::Command;

fn tagged(tag: u32, switches: &[&str]) -> PathBuf {
    log_tool_with(&[&[format!("-DTAG={tag}").as_str()], switches].concat())
}

fn heard_by(tag: u32, output: &str) -> Vec<&str> {
    output.lines().filter(|line| line.starts_with(&format!("{tag}: "))).collect()
}

/// A run with `injected` in `NVTX_INJECTION64_PATH` and `further` in `NVTXIDE_TOOLS`.
fn with_tools(program: &Path, injected: &Path, further: &[&Path]) -> Command {
    let mut run = command(program);
    run.env("NVTX_INJECTION64_PATH", injected);
    run.env("NVTXIDE_TOOLS", std::env::join_paths(further).unwrap());
    // Where the headers find the library, in a program that is not linked to it.
    run.env("LD_LIBRARY_PATH", prefix("lib"));
    run
}

fn each_hears_what_it_would_alone(source: &str) {
    let out = scratch();
    let build = |nvtx| Build::new(source, nvtx).with_cuda().arg("-O0").program(&out);
    let (prebuilt, ours) = (build(Nvtx::Nvidia), prefix("lib/libnvtxide.so"));
    let [one, two] = [1, 2].map(|tag| tagged(tag, &[]));
    let alone = [&one, &two].map(|tool| with_tools(&prebuilt, tool, &[]).quietly());

    for mut run in [
        with_tools(&build(Nvtx::Shared), &one, &[&two]),
        with_tools(&build(Nvtx::Static), &ours, &[&one, &two]),
        with_tools(&prebuilt, &ours, &[&one, &two]),
    ] {
        let output = run.quietly();
        for (tag, alone) in (1..).zip(&alone) {
            assert!(heard_by(tag, alone).len() > 8);
            assert_eq!(heard_by(tag, &output), heard_by(tag, alone), "{run:?}");
        }
    }
}

#[test]
fn each_tool_gets_its_own_ids_in_every_call() {
    each_hears_what_it_would_alone("tests-c/every_call.c");
}

#[test]
fn each_tool_gets_its_own_ids_inside_payloads() {
    each_hears_what_it_would_alone("tests-c/fanout_ids.c");
}

#[test]
fn a_struct_is_read_and_translated_as_far_as_its_size() {
    let out = scratch();
    let source = |nvtx| Build::new("tests-c/fanout_short.c", nvtx);
    let [one, two] = [1, 2].map(|tag| {
        source(Nvtx::Nvidia).args([&format!("-DTOOL={tag}"), "-DNVTX_NO_IMPL"]).shared_library(&out)
    });
    let mut run = with_tools(&source(Nvtx::Shared).program(&out), &one, &[&two]);
    let output = run.env("NVTXIDE_OUTPUT", out.path().join("trace")).quietly();
    let prebuilt = source(Nvtx::Nvidia).program(&out);
    for (tag, tool) in [(1, &one), (2, &two)] {
        let alone = with_tools(&prebuilt, tool, &[]).quietly();
        assert_eq!(heard_by(tag, &alone).len(), 13);
        assert_eq!(heard_by(tag, &output), heard_by(tag, &alone));
    }
}

#[test]
fn other_tools_faults_and_gaps_change_nothing() {
    let out = scratch();
    let program = Build::new("tests-c/every_call.c", Nvtx::Shared).with_cuda().program(&out);
    let (full, refusing) = (tagged(1, &[]), log_tool_with(&["-DREFUSE"]));
    let partial = Build::new("tests-c/tools/strict_tool.c", Nvtx::Unlinked)
        .arg("-DENTRY=InitializeInjectionNvtx2")
        .shared_library(&out);
    let (link, itself) = (out.path().join("link.so"), prefix("lib/libnvToolsExt.so"));
    std::os::unix::fs::symlink(&full, &link).unwrap();

    let further = [&partial, &full, &link, &itself, Path::new("/no/such/tool.so"), &full];
    let mut run = with_tools(&program, &refusing, &further);
    let output = run.quietly();
    let alone = with_tools(&program, &full, &[]).quietly();
    assert_eq!(heard_by(1, &output), heard_by(1, &alone));
    assert!(!output.contains("\nnvtx"), "the refusing tool was called");
    assert!(output.contains("end -1 in -1"), "{output}");

    let log = run.env("NVTXIDE_LOG", "1").succeed().stderr;
    for note in ["refused to attach", "named twice", "it is nvtxide", "No such file", "attached"] {
        assert!(log.contains(note), "{log}");
    }
}

#[test]
fn one_tool_is_called_directly() {
    let out = scratch();
    let tool = log_tool();
    for nvtx in [Nvtx::Shared, Nvtx::Static, Nvtx::Nvidia] {
        let program = Build::new("tests-c/every_call.c", nvtx).with_cuda().arg("-O0").program(&out);
        // Through a fan-out, the program would print other ids than the tool's.
        assert_eq!(
            with_tools(&program, &prefix("lib/libnvtxide.so"), &[&tool, &tool]).quietly(),
            with_tools(&program, &tool, &[]).quietly()
        );
    }
}

#[test]
fn handles_are_good_in_every_copy_of_nvtx() {
    let out = scratch();
    let [one, two] = [1, 2].map(|tag| tagged(tag, &[]));
    let build = |program, library| {
        let source = |nvtx| Build::new("tests-c/fanout_handles.c", nvtx).arg("-O0");
        source(program).arg(source(library).arg("-DLIBRARY").shared_library(&out)).program(&out)
    };
    let prebuilt = build(Nvtx::Nvidia, Nvtx::Nvidia);
    let alone = [&one, &two].map(|tool| with_tools(&prebuilt, tool, &[]).quietly());
    for (program, library) in
        [(Nvtx::Static, Nvtx::Static), (Nvtx::Static, Nvtx::Shared), (Nvtx::Shared, Nvtx::Static)]
    {
        let output = with_tools(&build(program, library), &one, &[&two]).quietly();
        for (tag, alone) in (1..).zip(&alone) {
            assert_eq!(heard_by(tag, &output), heard_by(tag, alone), "{program:?} {library:?}");
        }
    }

    // NVIDIA's NVTX 2 library has its own loader, and smaller tables.
    let old = Build::new("tests-c/fanout_handles.c", Nvtx::NvidiaV2);
    let old = old.clone().arg(old.arg("-DLIBRARY").object(&out)).program(&out);
    let output = with_tools(&old, &prefix("lib/libnvtxide.so"), &[&one, &two]).quietly();
    assert_eq!(heard_by(2, &output), heard_by(2, &alone[1]));

    // NVIDIA's copy calls the first tool directly, and the second hears nothing of it.
    let output = with_tools(&build(Nvtx::Shared, Nvtx::Nvidia), &one, &[&two]).quietly();
    assert_eq!(heard_by(1, &output), heard_by(1, &alone[0]));
    let own_calls = &heard_by(2, &alone[1])[..3];
    assert_eq!(heard_by(2, &output), [own_calls, &["2: nvtxDomainDestroy 0"]].concat());
}

#[test]
fn a_tool_that_passes_calls_to_nvtxide_makes_no_loop() {
    let out = scratch();
    let chaining = Build::new("tests-c/tools/chaining_tool.c", Nvtx::Unlinked).shared_library(&out);
    let (ours, log) = (prefix("lib/libnvtxide.so"), log_tool());
    for nvtx in [Nvtx::Shared, Nvtx::Nvidia] {
        let host = Build::new("tests-c/clients/plugin_host.c", nvtx);
        let program = host.args([repo("tests-c/clients/plugin.c"), "-O0".into()]).program(&out);
        let marks = |injected: &Path, further: &[&Path]| {
            let output = with_tools(&program, injected, further).env("NEXT", &ours).quietly();
            Vec::from_iter(output.lines().filter(|line| line.contains("plugin"))).join(", ")
        };
        let both = "chained plugin, nvtxMarkA \"plugin\"";
        assert_eq!(marks(&chaining, &[]), "chained plugin", "{nvtx:?}");
        assert_eq!(marks(&ours, &[&chaining]), "chained plugin", "{nvtx:?}");
        assert_eq!(marks(&chaining, &[&log]), both, "{nvtx:?}");
        assert_eq!(marks(&ours, &[&chaining, &log]), both, "{nvtx:?}");
    }
}

fn counting_tools(out: &Path) -> [PathBuf; 2] {
    ["-DBASE=100000000ul", "-DBASE=300000000ul"].map(|base| {
        Build::new("tests-c/tools/counting_tool.c", Nvtx::Unlinked).arg(base).shared_library(out)
    })
}

#[test]
fn malloc_may_be_annotated() {
    let out = scratch();
    let [one, two] = counting_tools(out.path());
    for nvtx in Nvtx::OURS {
        let program = Build::new("tests-c/attach/allocator.c", nvtx).arg("-O0").program(&out);
        assert_eq!(command(&program).quietly(), "first alone, then alone\n", "{nvtx:?}");
        // The loader allocates.
        let output = with_tools(&program, &one, &[&two]).quietly();
        assert!(output.starts_with("first nested, then alone\n"), "{nvtx:?}: {output}");
        assert!(output.ends_with("balance 0, strangers 0\n"), "{nvtx:?}: {output}");
    }
}

#[test]
fn a_leak_checker_finds_nothing() {
    let out = scratch();
    let [one, two] = [1, 2].map(|tag| tagged(tag, &[]));
    for nvtx in Nvtx::OURS {
        let build = Build::new("tests-c/fanout_ids.c", nvtx).args(["-O0", "-fsanitize=leak"]);
        let mut run = with_tools(&build.program(&out), &one, &[&two]);
        run.env("NVTXIDE_OUTPUT", out.path().join(format!("{nvtx:?}")));
        assert!(run.quietly().contains("counter"));
    }
}

#[test]
fn memory_stays_bounded_and_a_stale_id_ends_nothing() {
    let out = scratch();
    let [one, two] = counting_tools(out.path());
    let program = Build::new("tests-c/fanout_churn.c", Nvtx::Shared).program(&out);
    let report = "started 2000001, ended 2000001, balance 0, strangers 1\n";
    assert_eq!(
        with_tools(&program, &one, &[&two]).quietly(),
        format!("bounded 1\n{report}{report}")
    );
}
