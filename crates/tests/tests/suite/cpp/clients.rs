//! The ways in which real projects use `nvtx3.hpp`.

use super::{build, heard};
use nvtxide_tests::{Build, Compiler, Nvtx, Run, command, dep, scratch};
use std::fs;

#[track_caller]
fn assert_pattern_works(pattern: impl Fn(Nvtx) -> Build, sent: &str) {
    let with = |nvtx, compiler| {
        let braces = (compiler == Compiler::Clang).then_some("-Wmissing-braces");
        pattern(nvtx).compiler(compiler).args(braces)
    };
    let original = heard(pattern(Nvtx::Nvidia));
    assert!(original.contains(sent), "{original}");
    for (nvtx, compiler) in [
        (Nvtx::Shared, Compiler::Gcc),
        (Nvtx::Static, Compiler::Clang),
        (Nvtx::HeaderOnly, Compiler::Clang),
    ] {
        assert_eq!(heard(with(nvtx, compiler)), original, "{nvtx:?}");
    }
    for compiler in Compiler::BOTH {
        assert_eq!(heard(with(Nvtx::Unlinked, compiler).arg("-DNVTX_DISABLE")), "");
    }
}

#[test]
fn tensorrt_llm() {
    assert_pattern_works(|nvtx| build("tensorrt_llm.cpp", nvtx), "layer 1");
}

#[test]
fn rapidsmpf() {
    assert_pattern_works(|nvtx| build("rapidsmpf.cpp", nvtx).arg("-std=c++20"), "spilled share");
}

#[test]
fn the_helper_headers_of_rmm_and_cccl() {
    let with = |nvtx| {
        build("rmm_and_cccl.cpp", nvtx)
            .args(["-DRMM_NVTX", "-isystem"])
            .arg(dep("cpp-clients/cccl/nvidia/cu13/include/cccl"))
            .arg("-isystem")
            .arg(dep("cpp-clients/rmm/librmm/include"))
    };
    let original = heard(with(Nvtx::Nvidia));
    assert!(original.contains("librmm") && original.contains("cub::DeviceReduce"), "{original}");
    assert_eq!(heard(with(Nvtx::Shared)), original);
    assert_eq!(heard(with(Nvtx::HeaderOnly)), original);
}

#[test]
fn nvcc_compiles_every_header() {
    let out = scratch();
    for nvtx in [Nvtx::Shared, Nvtx::HeaderOnly] {
        let root = nvtx.include_dir();
        let files = [&root, &root.join("nvtx3")].map(|folder| fs::read_dir(folder).unwrap());
        let headers = files.into_iter().flatten().map(|file| file.unwrap().path());
        let includes: String = headers
            .filter(|path| path.is_file())
            .map(|path| format!("#include {path:?}\n"))
            .collect();
        fs::write(out.path().join("all_headers.h"), includes).unwrap();

        let object = out.path().join("launch.o");
        let mut nvcc = command(dep("nvcc/env/bin/nvcc"));
        nvcc.args(["-c", "-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]);
        nvcc.arg("-DCL_TARGET_OPENCL_VERSION=300");
        for folder in [&root, out.path(), &dep("nvidia/cuda/nvidia/cu13/include")] {
            nvcc.arg("-I").arg(folder);
        }
        nvcc.arg(nvtxide_tests::repo("tests-cpp/every_header.cu")).arg("-o").arg(&object).quietly();
        assert!(command("nm").arg(&object).quietly().contains("nvtxide_abi1"));
    }
}
