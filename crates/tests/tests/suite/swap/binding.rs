//! The headers need no library, and use it wherever it is.

use super::*;
use crate::packaging::workspace::setting;

fn app(nvtx: Nvtx) -> Build {
    Build::new("crates/tests/packaging/app.c", nvtx)
}

#[test]
fn with_only_the_include_path_the_library_is_found_or_missed_aloud() {
    let out = scratch();
    let program = app(Nvtx::Unlinked).program(&out);
    assert_eq!(steps_under_record(&program, &[]), 1);
    assert_eq!(recorded_steps(command(&program).env("LD_LIBRARY_PATH", prefix("lib"))), 1);
    let preloaded = prefix("lib/libnvToolsExt.so.1");
    assert_eq!(recorded_steps(command(&program).env("LD_PRELOAD", preloaded)), 1);

    let mut alone = command(&program);
    alone.env("NVTX_INJECTION64_PATH", log_tool()).env("NVTXIDE_OUTPUT", out.path().join("trace"));
    let ran = alone.succeed();
    assert_eq!(ran.stdout, "nvtxRangePushA \"step\"\nnvtxRangePop\n");
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
    assert!(ran.stderr.contains("NVTXIDE_OUTPUT") && ran.stderr.contains("libnvtxide.so.1"));
}

#[test]
fn a_library_that_the_linker_dropped_is_found_on_the_run_path() {
    let workspace = workspace();
    let script = r#"mkdir lib; cp "$P/lib/libnvToolsExt.so.1" lib
        cc app.c -I"$P/include" -Wl,--as-needed lib/libnvToolsExt.so.1 -Wl,-rpath,'$ORIGIN/lib' -ldl"#;
    shell(&workspace, script).quietly();
    assert_eq!(recorded_steps(&mut command(workspace.path("a.out"))), 1);
}

#[test]
fn a_program_built_with_ours_runs_with_nvidias_library_first_on_the_path() {
    let workspace = workspace();
    let nvidia = nvidias_libraries(&workspace);
    for flags in [
        "-lnvToolsExt",
        "-lnvtx3interop -fno-pie -no-pie -Wl,-z,now -fuse-ld=gold",
        "-lnvToolsExt -masm=intel",
    ] {
        let script = r#"cc app.c -I"$P/include" -L"$P/lib" -Wl,--no-as-needed $0 -ldl"#;
        shell(&workspace, script).arg(flags).quietly();
        let mut run = command(workspace.path("a.out"));
        run.env("LD_LIBRARY_PATH", &nvidia).env("NVTX_INJECTION64_PATH", log_tool());
        assert_eq!(run.quietly(), "nvtxRangePushA \"step\"\nnvtxRangePop\n", "{flags}");
    }
}

#[test]
fn a_fully_static_program_runs_under_record_and_is_recorded_with_the_archive() {
    let workspace = workspace();
    let build = r#"cc -static step.c call_step.cpp -I"$0" ${1:+"$1"}"#;
    for side in Side::BOTH {
        shell(&workspace, build).arg(side.headers()).succeed();
        let record = r#""$P/bin/nvtxide" record -o "$0" -- sh -c ./a.out"#;
        let said = shell(&workspace, record).arg(format!("{side:?}")).succeed().stderr;
        assert!(said.contains("static program is recorded only if it is linked with"), "{said}");
    }
    shell(&workspace, build).args([prefix("include"), prefix("lib/libnvtxide.a")]).succeed();
    assert_eq!(steps_under_record(&workspace.path("a.out"), &[]), 1);
    assert_eq!(recorded_steps(&mut command(workspace.path("a.out"))), 1);
}

#[test]
fn a_bare_archive_is_taken_after_link_time_optimisation() {
    let workspace = workspace();
    let build = r#"gcc -O2 -flto app.c -I"$P/include" "$P/lib/libnvtxide.a" -lpthread -ldl"#;
    shell(&workspace, build).quietly();
    assert_eq!(recorded_steps(&mut command(workspace.path("a.out"))), 1);
}

#[test]
fn the_headers_alone_can_do_without_a_common_symbol() {
    let workspace = workspace();
    let build = r#"cc app.c step.c -I"$P/include" -DNVTXIDE_HEADER_ONLY -ldl \
        -Wl,--warn-common,--fatal-warnings"#;
    shell(&workspace, build).quietly();
    assert_eq!(steps_under_record(&workspace.path("a.out"), &[]), 1);
}

/// nvcc hands its host compiler preprocessed text, in which no macro excuses anything.
#[test]
fn the_preprocessed_headers_give_no_warning_and_use_no_contextual_keyword() {
    let out = scratch();
    let text = out.path().join("step.ii");
    let build = Build::new("crates/tests/packaging/step.cpp", Nvtx::Unlinked);
    build.compiler(Compiler::Clang).command().args(["-E", "-o"]).arg(&text).quietly();
    command("clang++").args(["-Wall", "-Werror", "-fsyntax-only"]).arg(&text).quietly();

    let text = std::fs::read_to_string(text).unwrap();
    let text = String::from_iter(text.split_inclusive('\n').filter(|line| !line.starts_with('#')));
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    assert_eq!(words.find(|word| ["module", "import"].contains(word)), None);
}

#[test]
fn a_static_library_may_keep_nvtx_out_of_its_export() {
    let workspace = workspace();
    let built = workspace.build("kept-private", &[setting("CMAKE_PREFIX_PATH", prefix(""))]);
    workspace.command("cmake").arg("--install").arg(&built).args(["--prefix", "step"]).succeed();
    std::fs::remove_dir_all(built).unwrap();
    let settings = [setting("CMAKE_PREFIX_PATH", workspace.path("step")), setting("USE_IT", "ON")];
    assert_eq!(steps_under_record(&workspace.build("kept-private", &settings).join("app"), &[]), 1);
}

#[test]
fn our_headers_win_over_a_toolkits() {
    let packages = ["app_nvtx3__nvtx3_c", "app_nvtxide__shared"];
    let cuda = ["app_CUDA__nvtx3", "app_CUDA__nvToolsExt", "app_"];
    for (cmake, programs) in [(Cmake::Oldest, &packages[..]), (Cmake::Newest, &cuda)] {
        let workspace = Workspace::without_rust(cmake);
        let tree = workspace.moved_tree();
        let mut settings = vec![
            setting("CMAKE_PREFIX_PATH", &tree),
            setting("TOOLKIT_INCLUDE", Side::Nvidia.headers()),
        ];
        if programs == cuda {
            let targets = tree.join("lib/cmake/nvtxide/cuda-targets.cmake");
            settings.push(setting("CMAKE_PROJECT_INCLUDE", targets));
        }
        let built = workspace.build("beside-toolkit", &settings);
        for program in programs {
            assert_eq!(recorded_steps(&mut command(built.join(program))), 1, "{program}");
        }
    }
}
