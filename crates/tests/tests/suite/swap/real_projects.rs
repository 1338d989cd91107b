//! Real tools and programs: nvcc, auditwheel, Thrust and our own first release.

use super::*;
use crate::packaging::workspace::setting;

fn nvcc() -> PathBuf {
    dep("extra-cuda/env/bin/nvcc")
}

#[test]
#[ignore = "make test-swap"]
fn the_cmake_recipe_records_every_target_beside_a_real_toolkit() {
    let workspace = workspace();
    let settings = [
        setting("CMAKE_CUDA_COMPILER", nvcc()),
        setting("CMAKE_CUDA_ARCHITECTURES", "80"),
        setting("CMAKE_PREFIX_PATH", prefix("")),
        setting("CMAKE_PROJECT_INCLUDE", prefix("lib/cmake/nvtxide/cuda-targets.cmake")),
    ];
    let built = workspace.build("nvcc", &settings);
    let ways = ["by_toolkit", "by_target", "by_folder"];
    let programs = ["app_c", "step_cu"].map(|source| ways.map(|way| format!("{source}_{way}")));
    for program in programs.concat().into_iter().chain(["step_cu_by_package".into()]) {
        assert_eq!(recorded_steps(&mut command(built.join(&program))), 1, "{program}");
    }
}

#[test]
#[ignore = "make test-swap"]
fn nvcc_with_clang_behind_it_gives_no_warning() {
    let workspace = workspace();
    let script = r#""$0" -ccbin clang++ -Xcompiler -Werror -Werror all-warnings -I"$1" step.cu"#;
    for side in Side::BOTH {
        shell(&workspace, script).args([nvcc(), side.headers()]).quietly();
        assert_eq!(steps_under_record(&workspace.path("a.out"), &[]), 1);
    }
}

#[test]
#[ignore = "make test-swap"]
fn a_wheel_that_links_the_library_works_after_auditwheel() {
    let script = r#"mkdir -p wheel/step wheel/step-1.dist-info
        cc -shared -fPIC -w -I"$1" $3 step.c -L"$0" -Wl,--no-as-needed -lnvToolsExt -o wheel/step/libstep.so
        printf 'Metadata-Version: 2.1\nName: step\nVersion: 1\n' >wheel/step-1.dist-info/METADATA
        printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-linux_x86_64\n' >wheel/step-1.dist-info/WHEEL
        export PYTHONPATH=$2 PATH=$2/bin:$PATH
        python3 -m wheel pack wheel
        LD_LIBRARY_PATH=$0 python3 -m auditwheel repair step-*.whl
        python3 -m zipfile -e wheelhouse/*.whl installed
        ls installed/step.libs"#;
    for (side, switch) in
        [(Side::Nvidia, "-DNVTX_NO_IMPL"), (Side::Ours, "-DNVTX_NO_IMPL"), (Side::Ours, "")]
    {
        let workspace = workspace();
        let libraries =
            if side == Side::Ours { prefix("lib") } else { nvidias_libraries(&workspace) };
        let mut repair = shell(&workspace, script);
        repair.args([libraries, side.headers(), dep("extra-swap/python")]).arg(switch);
        assert!(repair.succeed().stdout.contains("libnvToolsExt-"));

        let library = workspace.path("installed/step/libstep.so");
        let call =
            ["-c".into(), "import ctypes, sys; ctypes.CDLL(sys.argv[1]).step()".into(), library];
        assert_eq!(steps_under_record("python3".as_ref(), &call), 1, "{side:?}");
        if side == Side::Ours {
            assert_eq!(recorded_steps(command("python3").args(&call)), 1);
        }
    }
}

#[test]
#[ignore = "make test-swap"]
fn thrust_annotates_itself_with_only_the_include_path() {
    let script = r#"c++ -std=c++17 -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP -I"$0" -I"$1" thrust.cpp
        "$P/bin/nvtxide" record -o trace -- ./a.out
        "$P/bin/nvtxide" stats trace --format csv | cut -d, -f1-3 | sort"#;
    let [theirs, ours] = Side::BOTH.map(|side| {
        let cccl = dep("cpp-clients/cccl/nvidia/cu13/include/cccl");
        shell(&workspace(), script).args([side.headers(), cccl]).succeed().stdout
    });
    assert!(theirs.contains("thrust::sort"), "{theirs}");
    assert_eq!(ours, theirs);
}

/// Its headers call `nvtxideResolve` by a strong reference, under each library's symbol version.
#[test]
#[ignore = "make test-swap"]
fn programs_of_release_0_1_keep_running() {
    let workspace = workspace();
    shell(&workspace, r#"git -C "$0" archive 7304973 c/include | tar -x"#).arg(repo("")).quietly();
    for flag in ["-lnvtxide", "-lnvToolsExt", "-lnvtx3interop", "-DNVTXIDE_HEADER_ONLY"] {
        let build = r#"cc -Ic/include app.c -L"$P/lib" -Wl,-rpath,"$P/lib" $0"#;
        shell(&workspace, build).arg(flag).quietly();
        assert_eq!(steps_under_record(&workspace.path("a.out"), &[]), 1, "{flag}");
    }
}
