//! The headers on Windows, macOS and musl, each beside NVIDIA's.

use super::*;
use crate::packaging::workspace::setting;

const STRICT: &str = "-O2 -Wall -Wextra -Werror";

/// `$V3` is the side's include folder, and `$EVERY` includes all headers that need no CUDA.
fn cross_shell(workspace: &Workspace, side: Side, script: &str) -> Command {
    let headers = ["", "Sync", "Payload", "PayloadHelper", "Counters", "Mem"];
    let every = headers.map(|name| format!("-include nvtx3/nvToolsExt{name}.h")).join(" ");
    let mut shell = shell(workspace, script);
    shell.env("V3", side.headers()).env("EVERY", every).env("STRICT", STRICT);
    shell
        .env("ZIG", dep("extra-swap/zig/ziglang/zig"))
        .env("ZIG_GLOBAL_CACHE_DIR", repo("build/zig"));
    shell.env("WINEPREFIX", repo("build/wine")).env("WINEDEBUG", "-all");
    shell
}

#[test]
#[ignore = "make test-swap"]
fn mingw_builds_and_a_tool_attaches_under_wine() {
    let workspace = workspace();
    let script = r#"cc="x86_64-w64-mingw32-gcc $STRICT -I$V3" cxx="x86_64-w64-mingw32-g++ $STRICT -I$V3 -static"
        $cc -I"$0" -shared "$TOOL" -static -o tool.dll
        $cc -DNVTX_DISABLE $EVERY app.c -o disabled.exe
        $cc -std=c99 app.c -o c.exe
        $cxx $EVERY step.cpp call_step.cpp -o cpp.exe
        $cc -DNVTX_EXPORT_API -shared -xc "$V3/nvtx3/nvToolsExt.h" -o api.dll
        $cc -DNVTX_NO_IMPL app.c api.dll -o declared.exe
        wine cpp.exe
        for program in c declared; do NVTX_INJECTION64_PATH=tool.dll wine $program.exe; done"#;
    for side in Side::BOTH {
        let ran = cross_shell(&workspace, side, script).arg(Side::Nvidia.headers()).succeed();
        assert_eq!(ran.stdout, "step\r\nstep\r\n", "{side:?}");
    }
    // NVIDIA's headers fail this one.
    let two_c_files = r#"x86_64-w64-mingw32-gcc $STRICT -I"$V3" $EVERY app.c step.c -o two.exe"#;
    cross_shell(&workspace, Side::Ours, two_c_files).succeed();
}

/// There a callback of another calling convention is an error.
#[test]
#[ignore = "make test-swap"]
fn the_types_of_32_bit_windows_are_nvidias() {
    let workspace = workspace();
    let script = r#"cat >tool.c <<'C'
#include <nvtx3/nvToolsExt.h>
static int __stdcall push(const char* name) { return nvtxRangePushA(name); }
static int __stdcall attach(const void* (__stdcall* get)(uint32_t)) { return !get(0); }
nvtxRangePushA_impl_fntype callbacks[] = {push, nvtxRangePushA};
NvtxInitializeInjectionNvtxFunc_t entry = attach;
C
        "$ZIG" cc -target x86-windows-gnu $STRICT -I"$V3" $EVERY -c tool.c -o tool.o"#;
    for side in Side::BOTH {
        cross_shell(&workspace, side, script).succeed();
    }
}

#[test]
#[ignore = "make test-swap"]
fn zig_links_for_macos() {
    let workspace = workspace();
    let script = r#"cc="$ZIG cc -target aarch64-macos $STRICT -I$V3"
        $cc $EVERY app.c step.c -o app
        $cc -shared step.c -o step.dylib
        $cc -xc++ -fno-exceptions -nostdinc++ app.c -o app_cpp
        "$ZIG" c++ -target x86_64-macos $STRICT -I"$V3" -c step.cpp -o step.o
        od -An -tx4 -N4 app"#;
    for side in Side::BOTH {
        assert_eq!(cross_shell(&workspace, side, script).succeed().stdout.trim(), "feedfacf");
    }
}

#[test]
#[ignore = "make test-swap"]
fn zig_links_for_musl_and_a_tool_attaches() {
    let workspace = workspace();
    let script = r#"cc="$ZIG cc -target x86_64-linux-musl $STRICT -I$V3"
        $cc -I"$0" -dynamic -shared "$TOOL" -o tool.so
        $cc -dynamic $EVERY app.c -o dynamic
        NVTX_INJECTION64_PATH=./tool.so "$1" ./dynamic
        echo 'int InitializeInjectionNvtx2(); void* InitializeInjectionNvtx2_fnptr = InitializeInjectionNvtx2;' >static.c
        $cc -static -Wno-deprecated-non-prototype app.c static.c "$TOOL" -o static
        ./static"#;
    for side in Side::BOTH {
        let mut run = cross_shell(&workspace, side, script);
        let ran = run.args([Side::Nvidia.headers(), dep("musl/libc.so")]).succeed();
        assert_eq!(ran.stdout, "step\nstep\n", "{side:?}");
    }

    let link = r#""$ZIG" cc -target x86_64-linux-musl -dynamic -I"$V3" -DNVTX_NO_IMPL app.c -L"$P/lib" -lnvToolsExt"#;
    cross_shell(&workspace, Side::Ours, link).succeed();
    let mut run = command(dep("musl/libc.so"));
    run.arg(workspace.path("a.out")).env("LD_LIBRARY_PATH", prefix("lib"));
    assert_eq!(recorded_steps(&mut run), 1);
}

#[test]
#[ignore = "make test-swap"]
fn a_vendored_copy_serves_a_target_without_the_library() {
    let workspace = Workspace::with_rust(Cmake::Newest);
    let settings = [
        setting("NVTX_SOURCE", repo("")),
        setting("CMAKE_SYSTEM_NAME", "Windows"),
        setting("CMAKE_C_COMPILER", "x86_64-w64-mingw32-gcc"),
        setting("NVTXIDE_CARGO", "false"),
    ];
    let said = workspace.configure("vendors", &settings).succeed().stdout;
    assert!(said.contains("nvtxide: using the headers alone"), "{said}");
    assert!(workspace.build("vendors", &settings).join("app.exe").is_file());
}
