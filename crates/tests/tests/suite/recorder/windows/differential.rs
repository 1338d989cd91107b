//! A tool DLL hears the same from us as from NVIDIA's headers.

use super::*;

const OURS: [Way; 5] = [Way::Headers, Way::Archive, Way::ArchiveExports, Way::Dll, Way::OldDll];

fn log_tool(switch: &str) -> String {
    dos(mingw("tests-c/tools/log_tool.c", Way::Nvidia, &["-shared", switch]))
}

fn heard(tool: &str, program: &Path) -> String {
    wine(program).env("NVTX_INJECTION64_PATH", tool).quietly()
}

#[test]
#[ignore = "make test-windows"]
fn every_c_function_behaves_as_with_nvidias_headers() {
    let tools = ["-DTAG=0", "-DCORE_ONLY", "-DREFUSE"].map(log_tool);
    let outputs = |way| {
        let program = mingw("tests-c/every_call.c", way, &[]);
        let mut outputs = Vec::from_iter(tools.iter().map(|tool| heard(tool, &program)));
        outputs.extend([heard("no such tool.dll", &program), wine(&program).quietly()]);
        outputs
    };
    let expected = outputs(Way::Nvidia);
    for call in ["nvtxMarkW", "nvtxMemHeapRegister", "nvtxMarkPayload", "nvtxCounterSample"] {
        assert!(expected[0].contains(call), "the tool never heard {call}");
    }
    for way in OURS {
        assert_eq!(outputs(way), expected, "{way:?}");
    }
}

#[test]
#[ignore = "make test-windows"]
fn the_cpp_api_sends_what_nvidias_sends() {
    let output = |way| heard(&log_tool("-DTAG=0"), &mingw("tests-cpp/whole_api.cpp", way, &[]));
    let expected = output(Way::Nvidia);
    assert!(expected.contains("wide registered"), "{expected}");
    for way in [Way::Headers, Way::Archive] {
        assert_eq!(output(way), expected, "{way:?}");
    }
}

#[test]
#[ignore = "make test-windows"]
fn a_tool_is_handed_the_same_tables() {
    let tool = dos(mingw("tests-c/tools/survey_tool.c", Way::Headers, &["-shared"]));
    let output = |way| heard(&tool, &mingw("tests-c/attach/each_module.cpp", way, &["-std=c++20"]));
    let expected = output(Way::Nvidia);
    assert_eq!(expected.matches("extension ").count(), 3);
    for way in [Way::Headers, Way::Archive] {
        assert_eq!(output(way), expected, "{way:?}");
    }
}

#[test]
#[ignore = "make test-windows"]
fn several_tools_and_the_recorder_hear_one_program() {
    let out = scratch();
    let tools = [log_tool("-DTAG=1"), log_tool("-DTAG=2")].join(";");
    let mut program = wine(host(Way::Dll));
    program.arg("steps").env("NVTXIDE_TOOLS", tools).env("NVTXIDE_OUTPUT", dos(&out));
    let log = program.quietly();
    assert_eq!(
        ["1: nvtxRangePushA", "2: nvtxRangePushA"].map(|it| log.matches(it).count()),
        [3; 2]
    );
    assert_eq!(Seen::of(&out).count("step"), 3);
}
