//! Sanitizers and valgrind find nothing in our headers, nor in what the library does for a host.

use super::*;
use nvtxide_tests::Compiler;

/// A source, and the arguments of each of its runs.
type Program = (&'static str, &'static [&'static str]);

const THREADED: Program =
    ("tests-c/recorder/robustness/threads.c", &["racing 3", "detached 20", "outside_main"]);

const PROGRAMS: [Program; 10] = [
    ("tests-c/every_call.c", &[""]),
    ("tests-cpp/whole_api.cpp", &[""]),
    THREADED,
    ("tests-cpp/payload_helper.c", &[""]),
    ("tests-cpp/rapidsmpf.cpp", &[""]),
    ("tests-c/outputs/every_kind.c", &[""]),
    ("tests-c/recorder/events.c", &["varied", "objects"]),
    ("tests-c/recorder/payloads.c", &["fields", "counters", "deferred"]),
    ("tests-c/recorder/control.c", &["domains", "pauses", "steps"]),
    ("tests-c/recorder/robustness/bad_calls.c", &["sizes", "stale_handles", "wild_calls 3000 1"]),
];

fn build(source: &str, nvtx: Nvtx) -> Build {
    let standard = if source.ends_with(".cpp") { "-std=c++20" } else { "-std=gnu11" };
    let flags = ["-O0", "-w", standard, "-lm", "-idirafter"];
    Build::new(source, nvtx).with_cuda().args(flags).arg(prefix("include"))
}

/// A checker's report goes to stderr, and fails the run.
fn assert_clean(checked: impl Fn() -> Command, runs: &[&str], ways: &[Way]) {
    for (arguments, way) in runs.iter().flat_map(|run| ways.iter().map(move |way| (run, way))) {
        let folder = scratch();
        way.set_up(checked(), &folder).args(arguments.split_whitespace()).quietly();
        assert_eq!(Seen::of(&folder).processes.len(), 1);
    }
}

fn sanitize(checks: &str, compiler: Compiler, (source, runs): Program) {
    let out = scratch();
    for nvtx in Nvtx::OURS.into_iter().filter(|&nvtx| is_full_size() || nvtx != Nvtx::Static) {
        let flags = [&format!("-fsanitize={checks}"), "-fno-sanitize-recover=all"];
        let program = build(source, nvtx).compiler(compiler).args(flags).program(&out);
        let ways: &[_] =
            if nvtx == Nvtx::HeaderOnly { &[Way::Injected] } else { &[Way::Linked, Way::FanOut] };
        assert_clean(|| command(&program), runs, ways);
    }
}

#[test]
fn address_and_undefined_behaviour_sanitizers_of_gcc() {
    for program in &PROGRAMS[..sized(1, PROGRAMS.len())] {
        sanitize("address,undefined", Compiler::Gcc, *program);
    }
}

#[test]
fn address_and_undefined_behaviour_sanitizers_of_clang() {
    for program in &PROGRAMS[sized(1..2, 0..3)] {
        sanitize("address,undefined", Compiler::Clang, *program);
    }
}

#[test]
fn thread_sanitizers() {
    Compiler::BOTH.into_iter().for_each(|compiler| sanitize("thread", compiler, THREADED));
}

/// The library itself, instrumented, and the sanitizer's runtime from Rust's own toolchain.
fn sanitize_the_library(sanitizer: &str, runtime: &str, programs: &[Program]) {
    let (target, triple) =
        (fresh_folder(sanitizer), format!("{}-unknown-linux-gnu", std::env::consts::ARCH));
    let flags =
        format!("-Zsanitizer={sanitizer} -Cunsafe-allow-abi-mismatch=sanitizer -Cdebug-assertions");
    let mut cargo = command(env!("CARGO"));
    cargo.current_dir(nvtxide_tests::repo("")).env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", flags);
    cargo.args(["rustc", "--locked", "--package=nvtxide", "--lib", "--crate-type=staticlib"]);
    cargo
        .args(["--config=profile.dev.opt-level=1", "--target", &triple, "--target-dir"])
        .arg(&target)
        .succeed();
    let libraries = command("rustc").args(["--print", "target-libdir"]).quietly();
    let mut libraries = std::fs::read_dir(libraries.trim()).unwrap().map(|it| it.unwrap().path());
    let runtime = libraries.find(|it| it.to_string_lossy().ends_with(runtime)).unwrap();

    for (source, runs) in programs {
        let build = build(source, Nvtx::HeaderOnly)
            .args(["-Wl,--undefined=nvtxideResolve", "-Wl,--whole-archive"]);
        let build = build
            .arg(&runtime)
            .arg("-Wl,--no-whole-archive")
            .arg(target.join(&triple).join("debug/libnvtxide.a"));
        let program = build.args(["-lstdc++", "-lm"]).program(&target);
        assert_clean(|| command(&program), runs, &[Way::Linked, Way::FanOut]);
    }
}

#[test]
#[ignore = "builds the library again: make stress"]
fn address_sanitizer_on_the_rust_side() {
    sanitize_the_library("address", "_rt.asan.a", &PROGRAMS);
}

#[test]
#[ignore = "builds the library again: make stress"]
fn thread_sanitizer_on_the_rust_side() {
    sanitize_the_library("thread", "_rt.tsan.a", &[THREADED]);
}

#[test]
fn valgrind() {
    let out = scratch();
    for (source, runs) in &PROGRAMS[..sized(1, PROGRAMS.len())] {
        for way in [Way::FanOut, Way::Injected] {
            let program = build(source, way.nvtx()).program(&out);
            let checked = || {
                let mut valgrind = command("valgrind");
                valgrind.args(["--quiet", "--leak-check=full", "--error-exitcode=9"]);
                valgrind.arg(&program);
                valgrind
            };
            assert_clean(checked, runs, &[way]);
        }
    }
}
