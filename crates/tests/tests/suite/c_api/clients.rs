//! Programs and tools written as real users write them.

use super::run_under;
use nvtxide_tests::*;
use serde_json::json;
use std::path::Path;

const PADDLE_LOG: &str = r#"nvtxRangePushA "train"
nvtxRangePushEx v3/48 "load data"
nvtxRangePop
nvtxRangePushA "step"
nvtxRangePushEx v3/48 "forward"
"#;

fn paddle(nvtx: Nvtx) -> Build {
    Build::new("tests-c/clients/paddle.cpp", nvtx).arg("-O0")
}

#[test]
fn paddle_loads_either_name_and_links_nothing() {
    let out = scratch();
    for (switch, name) in [("-DV2", "libnvToolsExt.so"), ("-DNVTX3_PATH", "libnvtx3interop.so.1")] {
        let mut run = command(paddle(Nvtx::Unlinked).arg(switch).program(&out));
        run.arg(name)
            .env("LD_LIBRARY_PATH", prefix("lib"))
            .env("NVTX_INJECTION64_PATH", log_tool());
        let log = run.quietly();
        assert!(log.starts_with(PADDLE_LOG) && log.lines().count() == 16, "{log}");
    }
}

#[test]
fn paddle_xpu_calls_through_the_functions_addresses() {
    let out = scratch();
    for nvtx in Nvtx::OURS {
        let log = run_under(log_tool(), &paddle(nvtx).arg("-DDIRECT").program(&out));
        assert!(log.starts_with(PADDLE_LOG) && log.lines().count() == 16, "{nvtx:?}: {log}");
    }
}

#[test]
fn hypre_keeps_its_colours() {
    let out = scratch();
    let expected = r#"nvtxNameCudaStreamA 0x1 "compute"
nvtxDomainRangePushEx 0 v3/48 "solve" color1=0x00ff0000
nvtxDomainRangePushEx 0 v3/48 "relax" color1=0x000000ff
nvtxRangePop
nvtxRangePop
"#;
    for nvtx in Nvtx::OURS {
        let program = Build::new("tests-c/clients/hypre.c", nvtx).with_cuda().program(&out);
        assert_eq!(run_under(log_tool(), &program), expected);
    }
}

#[test]
fn fortran_binds_to_both_libraries() {
    let out = scratch();
    let program = out.path().join("ranges");
    let expected = r#"nvtxRangePushA "outer"
nvtxRangePushEx v1/48 "inner" color1=0x000000ff
nvtxRangePop
nvtxRangePop
"#;
    for library in ["-lnvToolsExt", "-l:libnvtxide.a"] {
        let mut compile = command("gfortran");
        compile.arg(repo("tests-c/clients/ranges.f90")).arg("-o").arg(&program);
        compile
            .arg("-L")
            .arg(prefix("lib"))
            .arg(library)
            .env("LD_RUN_PATH", prefix("lib"))
            .succeed();
        assert_eq!(run_under(log_tool(), &program), expected);
    }
}

#[test]
fn a_strict_tool_attaches_in_all_three_ways() {
    let out = scratch();
    let tool = |entry: &str| {
        Build::new("tests-c/tools/strict_tool.c", Nvtx::Unlinked).arg(format!("-DENTRY={entry}"))
    };
    let dynamic = tool("InitializeInjectionNvtx2").shared_library(&out);
    let linked = tool("InitializeInjectionNvtx2").arg("-DSTATIC").object(&out);
    let preloaded = tool("InitializeInjectionNvtx2Preinject").shared_library(&out);
    let expected = "initialize 0\ndomain library\nstart work in -1\nend -1 in -1\n";
    for nvtx in Nvtx::OURS {
        let client = Build::new("tests-c/clients/domain_range.c", nvtx)
            .arg("-DNVTX_SUPPORT_ALREADY_INJECTED_LIBRARY=1");
        let program = client.program(&out);
        assert_eq!(run_under(&dynamic, &program), expected);
        assert_eq!(command(&program).env("LD_PRELOAD", &preloaded).quietly(), expected);
        assert_eq!(command(client.arg(&linked).program(&out)).quietly(), expected);
    }
}

#[test]
fn the_example_tool_and_nsys_see_the_demo_nested_alike() {
    let out = scratch();
    let demo = Build::new("examples/nested_ranges.c", Nvtx::Shared).program(&out);
    let tool = Build::new("examples/tree_tool.c", Nvtx::Unlinked).shared_library(&out);
    let step = "  step\n    forward\n    backward\n";
    assert_eq!(run_under(tool, &demo), format!("train\n  load data\n{step}{step}  * checkpoint\n"));

    let query = "select text, (select count(*) from NVTX_EVENTS around
                               where around.start < it.start and around.end > it.end)
                 from NVTX_EVENTS it where end is not null order by start";
    let ranges = |report: &Path| sqlite_rows(report, query);
    let expected = json!([
        ["train", 0],
        ["load data", 1],
        ["step", 1],
        ["forward", 2],
        ["backward", 2],
        ["step", 1],
        ["forward", 2],
        ["backward", 2],
    ]);
    assert_eq!(ranges(&nsys_profile(out.path(), &[&demo])), expected);
    let (loader, library) = (paddle(Nvtx::Unlinked).program(&out), prefix("lib/libnvToolsExt.so"));
    assert_eq!(ranges(&nsys_profile(out.path(), &[&loader, &library])), expected);
}

#[test]
fn pypis_nvtx_builds_against_our_headers() {
    let out = scratch();
    let prebuilt = dep("python-nvtx/python");
    command("cp").arg("-r").arg(prebuilt.join("nvtx")).arg(out.path()).quietly();
    let settings =
        "import sysconfig as s; print(s.get_path('include'), s.get_config_var('EXT_SUFFIX'))";
    let settings = command("python3").args(["-c", settings]).quietly();
    let (include, suffix) = settings.trim().rsplit_once(' ').unwrap();
    for module in ["counters", "lib", "profiler", "time", "writer"] {
        let stem = out.path().join("nvtx/_lib").join(module);
        let build =
            Build::new(stem.with_extension("c"), Nvtx::HeaderOnly).args(["-O0", "-I", include]);
        let built = build.args(["-Wno-unused", "-Wno-extra"]).shared_library(&out);
        std::fs::rename(built, format!("{}{suffix}", stem.display())).unwrap();
    }

    let script = "import nvtx, nvtx.writer; nvtx.mark('built', color=1, domain='D', payload=2)";
    let heard = |package: &std::path::Path| {
        let mut python = command("python3");
        python.args(["-B", "-c", script]).env("PYTHONPATH", package);
        let log = python.env("NVTX_INJECTION64_PATH", log_tool()).quietly();
        // Whether a domain is destroyed at exit depends on Python's garbage collector.
        let calls = log.lines().filter(|line| line.contains("Domain") && !line.contains("Destroy"));
        Vec::from_iter(calls.map(String::from))
    };
    let original = heard(&prebuilt);
    assert!(original.iter().any(|line| line.starts_with("nvtxDomainMarkEx")), "{original:?}");
    assert_eq!(heard(out.path()), original);
}
