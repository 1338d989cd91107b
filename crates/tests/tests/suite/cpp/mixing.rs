//! Our headers and NVIDIA's in one file, and in one program.

use super::{build, heard, heard_from};
use nvtxide_tests::{Build, Compiler, Nvtx, Run, command, prefix, scratch};
use std::fs;
use std::path::Path;

const CORE: &[&str] = &["nvtx3/nvToolsExt.h"];
const PAYLOAD: &[&str] = &["nvtx3/nvToolsExtPayload.h"];
const HELPER: &[&str] = &["nvtx3/nvToolsExtPayloadHelper.h"];
const CPP: &[&str] = &["nvtx3/nvtx3.hpp"];
const NVTX_2: &[&str] = &["nvToolsExt.h", "nvToolsExtCuda.h", "nvToolsExtCudaRt.h"];
const ALL: &[&str] = &[
    "nvtx3/nvtx3.hpp",
    "nvtx3/nvToolsExt.h",
    "nvtx3/nvToolsExtPayload.h",
    "nvtx3/nvToolsExtPayloadHelper.h",
    "nvtx3/nvToolsExtCounters.h",
    "nvtx3/nvToolsExtSync.h",
    "nvtx3/nvToolsExtCuda.h",
    "nvtx3/nvToolsExtCudaRt.h",
    "nvtx3/nvToolsExtOpenCL.h",
    "nvtx3/nvToolsExtMem.h",
    "nvtx3/nvToolsExtMemCudaRt.h",
    "nvtx3/nvToolsExtSemanticsCorrelation.h",
    "nvtx3/nvToolsExtSemanticsCounters.h",
    "nvtx3/nvToolsExtSemanticsScope.h",
    "nvtx3/nvToolsExtSemanticsTime.h",
    "nvtxw3/nvtxw3_helpers.h",
];

type Mix<'a> = [(Nvtx, &'a [&'a str])];

/// `mixed.cpp` after the given headers, less those that a release does not have.
fn mixed(mix: &Mix, linked_with: Nvtx, folder: &Path) -> Build {
    let mut includes = String::new();
    for (nvtx, headers) in mix {
        for path in headers.iter().map(|header| nvtx.include_dir().join(header)) {
            let is_cpp = path.extension().unwrap() == "hpp";
            let condition = if is_cpp { "defined(__cplusplus)" } else { "1" };
            if ![Nvtx::Nvidia129, Nvtx::Nvidia134].contains(nvtx) || path.exists() {
                includes += &format!("#if {condition}\n#include {path:?}\n#endif\n");
            }
        }
    }
    fs::write(folder.join("mix.h"), includes).unwrap();
    build("mixed.cpp", linked_with).with_cuda().arg("-I").arg(folder)
}

/// Each copy of NVTX in a program announces itself to the tool, so a mix may do that twice.
fn annotations(build: Build) -> String {
    heard(build).replace("nvtxInitialize 0\n", "")
}

fn assert_mixes(ours: Nvtx, compiler: Compiler) {
    let folder = scratch();
    let original = annotations(mixed(&[(Nvtx::Nvidia, ALL)], Nvtx::Nvidia, folder.path()));
    for sent in ["c++ range", "nvtxMarkPayload", "nvtxCounterSampleInt64", "opencl device"] {
        assert!(original.contains(sent), "{sent} is not in:\n{original}");
    }

    let (new, previous, old) = (Nvtx::Nvidia, Nvtx::Nvidia134, Nvtx::Nvidia129);
    let mixes: [&Mix; 18] = [
        &[(ours, ALL), (previous, ALL)],
        &[(previous, ALL), (ours, ALL)],
        &[(previous, PAYLOAD), (ours, ALL), (previous, ALL)],
        &[(ours, ALL), (new, ALL), (old, ALL)],
        &[(new, ALL), (ours, ALL)],
        &[(old, ALL), (ours, ALL)],
        &[(ours, CORE), (new, ALL), (ours, ALL)],
        &[(ours, CORE), (old, ALL), (ours, ALL)],
        &[(new, CORE), (ours, ALL), (new, ALL)],
        &[(old, CORE), (ours, ALL), (old, ALL)],
        &[(ours, PAYLOAD), (new, ALL), (ours, ALL)],
        &[(new, PAYLOAD), (ours, ALL), (new, ALL)],
        &[(ours, CORE), (new, PAYLOAD), (ours, ALL)],
        &[(new, HELPER), (ours, ALL)],
        &[(old, CORE), (ours, PAYLOAD), (new, ALL)],
        &[(ours, CPP), (new, ALL)],
        &[(ours, NVTX_2), (ours, ALL), (new, ALL)],
        &[(ours, ALL), (ours, NVTX_2)],
    ];
    for mix in mixes {
        let order: Vec<_> = mix.iter().map(|(nvtx, headers)| (nvtx, headers[0])).collect();
        eprintln!("{order:?}");
        let program = mixed(mix, ours, folder.path()).compiler(compiler);
        assert_eq!(annotations(program.clone().arg("-Wpedantic")), original);

        let in_c = program.args(["-fsyntax-only"]).command();
        // Disabled, CUDA 12.9's headers have unused parameters of their own.
        for switches in [&[][..], &["-DNVTX_DISABLE", "-Wno-unused-parameter"]] {
            let flags = in_c.get_args().filter(|flag| *flag != "-std=c++17");
            compiler.command(false).args(["-x", "c"]).args(flags).args(switches).quietly();
        }
    }
}

#[test]
fn the_linked_root_mixes_with_nvidias_in_any_order() {
    assert_mixes(Nvtx::Shared, Compiler::Gcc);
}

#[test]
fn the_header_only_root_mixes_with_nvidias_in_any_order() {
    assert_mixes(Nvtx::HeaderOnly, Compiler::Clang);
}

#[test]
fn the_built_in_recorder_hears_nvidias_headers_that_follow_ours() {
    let out = scratch();
    let mix = mixed(&[(Nvtx::Shared, CORE), (Nvtx::Nvidia, ALL)], Nvtx::Shared, out.path());
    let trace = out.path().join("trace");
    let printed = command(mix.program(&out)).env("NVTXIDE_OUTPUT", &trace).quietly();
    assert_eq!(printed, "enabled: 1\n");
    let rows =
        command(prefix("bin/nvtxide")).arg("export").arg(&trace).args(["-o", "-"]).succeed().stdout;
    assert_eq!(rows.matches(r#"{"bytes":64}"#).count(), 2, "{rows}");
    assert!(rows.contains("c++ range") && rows.contains("c range"), "{rows}");
}

#[test]
fn objects_of_every_kind_link_into_one_program() {
    let out = scratch();
    let nvidias_core = Nvtx::Nvidia.include_dir().join(CORE[0]);
    let part = |name: &str, nvtx| build("one_definition.cpp", nvtx).arg(format!("-DPART={name}"));
    let mut parts = [
        ("disabled", part("disabled", Nvtx::Unlinked).arg("-DNVTX_DISABLE")),
        ("linked", part("linked", Nvtx::Shared).arg("-DHAS_MAIN")),
        ("header_only", part("header_only", Nvtx::HeaderOnly)),
        ("on_top", part("on_top", Nvtx::Unlinked).arg("-include").arg(nvidias_core)),
        ("old", part("old", Nvtx::Nvidia129)),
        ("new", part("new", Nvtx::Nvidia)),
    ]
    .map(|(name, build)| (name, build.object(&out)));

    // The linker keeps the first copy of each inline function, so every part goes first once.
    for _ in 0..parts.len() {
        parts.rotate_left(1);
        let objects = parts[1..].iter().map(|(_, object)| object);
        let log = heard_from(
            &Build::new(&parts[0].1, Nvtx::Shared).args(objects).arg("-lstdc++").program(&out),
        );
        for (name, _) in &parts {
            for range in ["scoped", "registered", "unique"] {
                let arrived = log.contains(&format!("{range} in {name}"));
                assert_eq!(arrived, *name != "disabled", "{range} in {name}:\n{log}");
            }
        }
        for (sent, times) in [
            ("nvtxDomainRangePushEx", 15),
            ("nvtxDomainRangePop", 15),
            ("nvtxDomainRangeEnd", 5),
            ("in a lambda", 5),
            ("\"from ", 3),
        ] {
            assert_eq!(log.matches(sent).count(), times, "{sent}:\n{log}");
        }
    }
}
