//! What compiles, what does not, and what is left in the object.

use super::build;
use nvtxide_tests::{Build, Compiler, Nvtx, Run, command, repo, scratch};
use std::fs;

const STRICT: [&str; 9] = [
    "-fsyntax-only",
    "-Wpedantic",
    "-Wshadow",
    "-Wconversion",
    "-Wsign-conversion",
    "-Wold-style-cast",
    "-Wzero-as-null-pointer-constant",
    "-Wundef",
    "-Wextra-semi",
];

#[test]
fn every_standard_compiles_without_a_warning() {
    for compiler in Compiler::BOTH {
        for standard in ["11", "14", "17", "20", "2b"] {
            let properties =
                build("properties.cpp", Nvtx::Unlinked).compiler(compiler).args(STRICT);
            let whole_api = ["-include".into(), repo("tests-cpp/whole_api.cpp")];
            properties.arg(format!("-std=c++{standard}")).args(whole_api).command().quietly();
        }
    }
}

#[test]
fn the_asserted_properties_are_nvidias() {
    build("properties.cpp", Nvtx::Nvidia).args(["-fsyntax-only", "-std=c++20"]).command().quietly();
}

#[test]
fn code_for_other_copies_compiles() {
    for switch in ["-UNVTX_DISABLE", "-DNVTX_DISABLE"] {
        let lenient = build("leniency.cpp", Nvtx::Unlinked).compiler(Compiler::Clang);
        lenient.args(STRICT).arg(switch).command().quietly();
    }
}

#[test]
fn mistakes_are_rejected_with_a_reason() {
    let source = fs::read_to_string(repo("tests-cpp/rejected.cpp")).unwrap();
    let lines = source.lines().zip(1..);
    let mistakes: Vec<(&str, u32)> = lines
        .filter_map(|(line, number)| Some((line.strip_prefix("// \"")?.strip_suffix('"')?, number)))
        .collect();
    assert!(mistakes.len() > 10);

    let errors = |nvtx, compiler| {
        let rejected = build("rejected.cpp", nvtx).compiler(compiler).arg("-fsyntax-only");
        rejected.command().finish().stderr
    };
    for compiler in Compiler::BOTH {
        let ours = errors(Nvtx::Unlinked, compiler);
        for (reason, _) in &mistakes {
            assert!(ours.contains(reason), "{reason} is not in:\n{ours}");
        }
    }
    let original = errors(Nvtx::Nvidia, Compiler::Gcc);
    for (reason, comment) in mistakes {
        let at = |line| original.contains(&format!("rejected.cpp:{line}:"));
        assert!(at(comment + 1) || at(comment + 2), "NVIDIA's header accepts: {reason}");
    }
}

#[test]
fn disabled_leaves_no_symbol_and_no_code() {
    let out = scratch();
    for compiler in Compiler::BOTH {
        let disabled =
            build("disabled.cpp", Nvtx::Unlinked).compiler(compiler).arg("-DNVTX_DISABLE");
        let symbols = command("nm").arg(disabled.clone().object(&out)).quietly();
        assert!(!symbols.contains("nvtx"), "{symbols}");

        let assembly = disabled.args(["-O2", "-S", "-o", "-"]);
        let instructions = |build: Build| -> Vec<String> {
            let text = build.command().quietly();
            text.lines()
                .filter(|line| !line.trim().starts_with(['.', '#']))
                .map(Into::into)
                .collect()
        };
        assert_eq!(instructions(assembly.clone()), instructions(assembly.arg("-DNO_ANNOTATIONS")));
    }
}

#[test]
fn including_alone_needs_no_library_and_adds_little_code() {
    let out = scratch();
    let source = out.path().join("include_only.cpp");
    fs::write(&source, "#include <nvtx3/nvtx3.hpp>\nint main() {}\n").unwrap();
    let unoptimised = Build::new(&source, Nvtx::Unlinked).arg("-O0").program(&out);
    command(unoptimised).quietly();

    for nvtx in [Nvtx::Shared, Nvtx::HeaderOnly] {
        let sizes = command("size").arg(Build::new(&source, nvtx).object(&out)).quietly();
        let code: u32 = sizes.split_whitespace().find_map(|word| word.parse().ok()).unwrap();
        assert!(code <= 3300, "{nvtx:?}: {sizes}");
    }
}

#[test]
fn the_payload_helper_is_harmless_without_variadic_macros() {
    let out = scratch();
    for (name, standard) in [("old.c", "-std=c90"), ("old.cpp", "-std=c++98")] {
        let source = out.path().join(name);
        fs::write(&source, "#include <nvtx3/nvToolsExtPayloadHelper.h>\n").unwrap();
        for compiler in Compiler::BOTH {
            let old = Build::new(&source, Nvtx::Unlinked).compiler(compiler);
            old.args([standard, "-Wpedantic", "-fsyntax-only"]).command().quietly();
        }
    }
}
