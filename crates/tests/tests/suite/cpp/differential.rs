//! A tool hears the same from our headers as from NVIDIA's.

use super::{build, heard, heard_from};
use nvtxide_tests::{Build, Compiler, Nvtx, Run, command, log_tool, scratch};

#[test]
fn the_whole_api_sends_what_nvidias_sends() {
    let out = scratch();
    let original = build("whole_api.cpp", Nvtx::Nvidia).program(&out);
    let (with_tool, without) = (heard_from(&original), command(&original).quietly());
    for sent in [
        "wide registered",
        "function_ranges",
        "height",
        "nvtxCounterBatchSubmit",
        "nvtxDomainRangeEnd",
    ] {
        assert!(with_tool.contains(sent), "{sent} is not in:\n{with_tool}");
    }

    for (nvtx, compiler, flags) in [
        (Nvtx::Shared, Compiler::Gcc, ["-O2", "-std=c++17"]),
        (Nvtx::Shared, Compiler::Clang, ["-O2", "-std=c++20"]),
        (Nvtx::Static, Compiler::Gcc, ["-O0", "-std=c++20"]),
        (Nvtx::HeaderOnly, Compiler::Clang, ["-O0", "-std=c++17"]),
        (Nvtx::HeaderOnly, Compiler::Gcc, ["-O2", "-fno-rtti"]),
    ] {
        let ours = build("whole_api.cpp", nvtx).compiler(compiler).args(flags).program(&out);
        assert_eq!(heard_from(&ours), with_tool, "{nvtx:?} {compiler:?}");
        assert_eq!(command(&ours).quietly(), without, "{nvtx:?} {compiler:?}");
    }
}

#[test]
fn disabled_the_whole_api_behaves_as_nvidias() {
    let disabled = |nvtx| heard(build("whole_api.cpp", nvtx).arg("-DNVTX_DISABLE"));
    let ours = disabled(Nvtx::Unlinked);
    assert!(ours.contains("conditions evaluated: 4") && !ours.contains("nvtx"), "{ours}");
    assert_eq!(ours, disabled(Nvtx::Nvidia));
}

#[test]
fn the_switches_work_as_nvidias() {
    let original = heard(build("switches.cpp", Nvtx::Nvidia));
    assert_eq!(original.matches(": refused").count(), 4, "{original}");
    assert_eq!(heard(build("switches.cpp", Nvtx::Shared)), original);
}

#[test]
fn the_payload_helper_describes_structs_as_nvidias() {
    let helper = |nvtx| Build::new("tests-cpp/payload_helper.c", nvtx).arg("-O0");
    let original = heard(helper(Nvtx::Nvidia));
    assert!(original.contains("peer (-): flags 0"), "{original}");
    for nvtx in Nvtx::OURS {
        assert_eq!(heard(helper(nvtx)), original, "{nvtx:?}");
    }
    for compiler in Compiler::BOTH {
        let ours = helper(Nvtx::Shared).compiler(compiler).args(["-fsyntax-only", "-Wpedantic"]);
        ours.clone().arg("-std=c99").command().quietly();
        let mut as_cpp = compiler.command(true);
        as_cpp.args(["-x", "c++", "-std=c++11"]).args(ours.command().get_args()).quietly();
    }
}

#[test]
fn without_a_tool_no_attributes_are_built() {
    let out = scratch();
    for nvtx in Nvtx::OURS {
        let program = build("idle.cpp", nvtx).program(&out);
        assert_eq!(command(&program).quietly(), "conversions: 0\n", "{nvtx:?}");
        assert!(heard_from(&program).contains("conversions: 4\n"), "{nvtx:?}");
    }
}

#[test]
fn a_late_tool_gets_no_stray_pop_and_all_registrations() {
    let out = scratch();
    let log = command(build("late_tool.cpp", Nvtx::Shared).program(&out)).arg(log_tool()).quietly();
    let calls: Vec<_> = log.lines().filter_map(|line| line.split(' ').next()).collect();
    let expected = ["CreateA", "RegisterStringA", "RangePushEx", "RangePop"];
    assert_eq!(calls, expected.map(|call| format!("nvtxDomain{call}")), "{log}");
}
