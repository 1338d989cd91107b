//! Tools that attach through the CUDA driver, against NVIDIA's headers, with a stand-in driver.

use nvtxide_tests::*;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCE: &str = "tests-c/attach/cuda_driver.c";
const FOR_HOST: &str = "/run/nvidia/nvtx/nvtx-cuda.yaml";
const FOR_ROOT: &str = "/run/nvidia/nvtx/user.0/nvtx-cuda.yaml";
const FOR_USER: &str = "/made/up/nvidia/nvtx/nvtx-cuda.yaml";

/// The folder of the stand-in.
fn driver(out: &Path) -> PathBuf {
    let built = Build::new(SOURCE, Nvtx::Nvidia).arg("-DDRIVER").shared_library(out);
    std::fs::rename(&built, built.with_file_name("libcuda.so.1")).unwrap();
    built.with_file_name("")
}

fn run(program: &Path, driver: &Path, settings: &[(&str, &str)]) -> Command {
    let mut run = command(program);
    run.env("LD_LIBRARY_PATH", driver).env("XDG_RUNTIME_DIR", "/made/up");
    run.envs([("USER_ID", "1000"), ("ONLY_FILE", FOR_HOST), ("ANSWERS", "12")]);
    run.envs(settings.iter().copied());
    run
}

#[test]
fn the_driver_is_asked_when_nvidias_headers_ask_it() {
    let out = scratch();
    let driver = driver(out.path());
    let tool = log_tool_with(&["-DCORE_ONLY"]);
    let linked = log_tool_build(&["-DSTATIC"]).object(&out);
    let cases: [&[(&str, &str)]; 15] = [
        &[],
        &[("ONLY_FILE", "none")],
        &[("ONLY_FILE", FOR_USER)],
        &[("ONLY_FILE", FOR_USER), ("XDG_RUNTIME_DIR", "")],
        &[("ONLY_FILE", FOR_USER), ("USER_ID", "0")],
        &[("ONLY_FILE", FOR_ROOT), ("USER_ID", "0")],
        &[("ONLY_FILE", FOR_ROOT)],
        &[("ANSWERS", "")],
        &[("ANSWERS", "1")],
        &[("ANSWERS", "2")],
        &[("ANSWERS", "12e")],
        &[("LD_LIBRARY_PATH", "")],
        &[("NVTX_INJECTION64_PATH", "./.")],
        &[("NVTX_INJECTION64_PATH", "/no/such/tool.so")],
        &[("NVTX_INJECTION64_PATH", tool.to_str().unwrap())],
    ];
    for (switch, is_asked) in [
        ("-DNOTHING", true),
        ("-DNVTX_SUPPORT_ENV_VARS=0", true),
        ("-DNVTX_SUPPORT_CUDA_DRIVER_INJECTION_LIBRARY=0", false),
        ("-DNVTX_SUPPORT_DYNAMIC_INJECTION_LIBRARY=0", false),
        (linked.to_str().unwrap(), false),
    ] {
        let build = |nvtx| {
            Build::new(SOURCE, nvtx).args(["-O0", "-rdynamic", "-Wno-unused", switch]).program(&out)
        };
        let [original, with_library, alone] =
            [Nvtx::Nvidia, Nvtx::Shared, Nvtx::Unlinked].map(build);
        assert_eq!(
            run(&original, &driver, &[]).quietly().contains("is asked"),
            is_asked,
            "{switch}"
        );
        let is_asked_anyway = |program: &Path| {
            run(program, &driver, &[("NVTX_INJECTION64_PATH", "")]).quietly().contains("is asked")
        };
        assert_eq!(
            [&with_library, &alone].map(|it| is_asked_anyway(it)),
            [is_asked_anyway(&original); 2]
        );
        for case in cases {
            let expected = run(&original, &driver, case).quietly();
            for ours in [&with_library, &alone] {
                assert_eq!(run(ours, &driver, case).quietly(), expected, "{switch} {case:?}");
            }
        }
    }
}

#[test]
fn recording_does_not_displace_the_drivers_tool() {
    let out = scratch();
    let program = Build::new(SOURCE, Nvtx::Nvidia).args(["-O0", "-rdynamic"]).program(&out);
    let mut run = run(&program, &driver(out.path()), &[]);
    let trace = out.path().join("trace");
    run.env("NVTX_INJECTION64_PATH", prefix("lib/libnvtxide.so")).env("NVTXIDE_OUTPUT", &trace);
    assert!(run.quietly().contains("the driver's tool hears range"));
    let mut export = command(prefix("bin/nvtxide"));
    assert!(
        export
            .arg("export")
            .arg(&trace)
            .args(["-o", "-"])
            .succeed()
            .stdout
            .contains(r#""name":"range""#)
    );
}
