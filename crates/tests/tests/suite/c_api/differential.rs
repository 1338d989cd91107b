//! A tool hears the same from us as from NVIDIA's builds, and the program gets the same back.

use super::libraries::exported_functions;
use super::run_under;
use nvtxide_tests::*;
use std::path::Path;

fn every_call(nvtx: Nvtx) -> Build {
    Build::new("tests-c/every_call.c", nvtx).with_cuda().arg("-O0")
}

/// The output with a full tool, a tool with no extensions, a refusing one, a missing one, a library
/// that is no tool, an empty path and no path.
fn outputs(program: &Path) -> Vec<String> {
    let tools = [log_tool(), log_tool_with(&["-DCORE_ONLY"]), log_tool_with(&["-DREFUSE"])];
    let mut outputs: Vec<_> = tools.iter().map(|tool| run_under(tool, program)).collect();
    outputs.extend(["/no/such/tool.so", "libm.so.6", ""].map(|path| run_under(path, program)));
    outputs.push(command(program).quietly());
    outputs
}

#[test]
fn every_function_behaves_as_in_nvidias_builds() {
    let out = scratch();
    let expected = outputs(&every_call(Nvtx::Nvidia).program(&out));
    for function in exported_functions(&Nvtx::NvidiaInterop.library().unwrap()) {
        let is_call = |line: &str| line.split(' ').next() == Some(&function);
        assert!(expected[0].lines().any(is_call), "the tool never heard {function}");
    }
    assert_ne!(expected[5], expected[6], "an empty path enables the domains");
    assert_eq!(outputs(&every_call(Nvtx::NvidiaInterop).program(&out)), expected);

    for nvtx in Nvtx::OURS {
        assert_eq!(outputs(&every_call(nvtx).arg("-O2").program(&out)), expected, "{nvtx:?}");
    }
    for nvtx in [Nvtx::Shared, Nvtx::Static] {
        let program = every_call(nvtx).arg("-DNVTX_NO_IMPL").program(&out);
        assert_eq!(outputs(&program), expected, "the exports of {nvtx:?}");
    }
}

#[test]
fn nvtx2_programs_behave_as_with_nvidias_library() {
    let out = scratch();
    let output = |nvtx| run_under(log_tool(), &every_call(nvtx).arg("-DCORE_ONLY").program(&out));
    let expected = output(Nvtx::NvidiaV2);
    assert!(expected.contains("nvtxDomainSyncUserReleasing"));
    Nvtx::OURS.into_iter().for_each(|nvtx| assert_eq!(output(nvtx), expected, "{nvtx:?}"));
}

#[test]
fn a_tool_is_handed_the_same_tables() {
    let out = scratch();
    let tool = Build::new("tests-c/tools/survey_tool.c", Nvtx::Unlinked).shared_library(&out);
    // NVIDIA's table of entry types is complete from C++20 on.
    let output = |nvtx| {
        let source = Build::new("tests-c/attach/each_module.cpp", nvtx);
        run_under(&tool, &source.args(["-O0", "-std=c++20"]).program(&out))
    };
    let expected = output(Nvtx::Nvidia);
    assert_eq!(expected.matches("extension ").count(), 3);
    Nvtx::OURS.into_iter().for_each(|nvtx| assert_eq!(output(nvtx), expected, "{nvtx:?}"));
}

#[test]
fn static_and_preinjected_tools_hear_the_same() {
    let out = scratch();
    let tool = log_tool_build(&["-DSTATIC"]).object(&out);
    let preload = log_tool_with(&["-DPREINJECT"]);
    let expected = run_under(log_tool(), &every_call(Nvtx::Nvidia).program(&out));
    let idle =
        command(every_call(Nvtx::Shared).program(&out)).env("LD_PRELOAD", &preload).quietly();
    assert!(!idle.contains("nvtx"), "pre-injection is opt-in");

    for nvtx in Nvtx::OURS {
        let program = every_call(nvtx).arg(&tool).program(&out);
        assert_eq!(command(&program).quietly(), expected, "{nvtx:?}");
        assert_eq!(run_under("/no/such/tool.so", &program), idle, "the variable comes first");

        let program =
            every_call(nvtx).arg("-DNVTX_SUPPORT_ALREADY_INJECTED_LIBRARY=1").program(&out);
        assert_eq!(command(program).env("LD_PRELOAD", &preload).quietly(), expected, "{nvtx:?}");
    }

    // With no header to hand the tool over, the library finds it by a weak reference.
    let exports = |nvtx| every_call(nvtx).arg("-DNVTX_NO_IMPL").arg(&tool);
    let lib = prefix("lib").display().to_string();
    let other_name = [format!("-L{lib}"), format!("-Wl,-rpath,{lib}"), "-lnvToolsExt".into()];
    for build in
        [exports(Nvtx::Shared), exports(Nvtx::Static), exports(Nvtx::Unlinked).args(other_name)]
    {
        assert_eq!(command(build.program(&out)).quietly(), expected);
    }
}

#[test]
fn the_header_only_root_can_export_the_api() {
    let out = scratch();
    let library = Build::new("tests-c/all_headers.c", Nvtx::HeaderOnly)
        .with_cuda()
        .args(["-DNVTX_EXPORT_API", "-fvisibility=hidden"])
        .shared_library(&out);
    assert_eq!(
        exported_functions(&library),
        exported_functions(&Nvtx::NvidiaInterop.library().unwrap())
    );
    let program = every_call(Nvtx::Unlinked).arg("-DNVTX_NO_IMPL").arg(library).program(&out);
    assert_eq!(outputs(&program), outputs(&every_call(Nvtx::NvidiaInterop).program(&out)));
}
