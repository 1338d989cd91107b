//! Each library file is whole by itself, and any mix of them is one NVTX.

use super::*;

const NAMES: [&str; 3] = ["libnvToolsExt.so.1", "libnvtx3interop.so.1", "libnvtxide.so.1"];

/// Builds `./dlopen`, and copies each library into a folder of its own.
fn scatter(workspace: &Workspace) -> [PathBuf; 3] {
    workspace.shell("cc dlopen.c -o dlopen -ldl").quietly();
    NAMES.map(|name| {
        shell(workspace, r#"mkdir $0.d; cp "$P/lib/$0" $0.d"#).arg(name).quietly();
        workspace.path(&format!("{name}.d/{name}"))
    })
}

#[test]
fn each_file_works_alone_as_a_library_and_as_a_tool() {
    let workspace = workspace();
    let prebuilt = Build::new(workspace.path("app.c"), Nvtx::Nvidia).program(workspace.path(""));
    for library in scatter(&workspace) {
        assert_eq!(recorded_steps(command(workspace.path("dlopen")).arg(&library)), 1);
        assert_eq!(recorded_steps(command(&prebuilt).env("NVTX_INJECTION64_PATH", library)), 1);
    }
}

/// The program fails unless each range nests in that of the library before.
#[test]
fn any_mix_of_copies_has_one_state_and_attaches_a_tool_once() {
    let workspace = workspace();
    let mut copies = scatter(&workspace).to_vec();
    let with_archive = r#"cc -shared -fPIC -I"$P/include" -DNVTX_EXPORT_API -o with_archive.so \
        -xc "$P/include/nvtx3/nvToolsExt.h" -xnone "$P/lib/libnvtxide.a""#;
    shell(&workspace, with_archive).quietly();
    copies.push(workspace.path("with_archive.so"));

    let program = workspace.path("dlopen");
    for _ in 0..copies.len() {
        copies.rotate_left(1);
        assert_eq!(recorded_steps(command(&program).args(&copies)), 4);
        assert_eq!(steps_under_record(&program, &copies), 4);
        let mut listed = command(&program);
        listed.args(&copies).env("NVTXIDE_TOOLS", log_tool()).env("NVTXIDE_LOG", "1");
        assert_eq!(listed.succeed().stderr.matches("attached").count(), 1);
    }
}

#[test]
fn record_offers_nvidias_names_and_nothing_else_of_the_trees_lib() {
    let workspace = workspace();
    scatter(&workspace);
    let names = ["libnvToolsExt.so", "libnvToolsExt.so.1", "libnvtx3interop.so.1"];
    assert_eq!(steps_under_record(&workspace.path("dlopen"), &names.map(PathBuf::from)), 3);
    let other = r#""$P/bin/nvtxide" record -- ./dlopen libnvtxide_trace.so.1"#;
    let said = shell(&workspace, other).finish().stderr;
    assert!(said.contains("libnvtxide_trace.so.1: cannot open"), "{said}");
}

#[test]
fn the_archive_leaves_a_program_any_name_that_it_defines() {
    let workspace = workspace();
    let script = r#"echo 'int nvtxRangePop(void) { return 0; }' >pop.c
        cc -shared -fPIC -I"$P/include" -DNVTX_NO_IMPL step.c pop.c -o libstep.so -Wl,-z,defs \
            -Wl,--undefined=nvtxideResolve "$P/lib/libnvtxide.a" -lpthread -ldl
        c++ call_step.cpp "$PWD/libstep.so"
        nm -D --defined-only --format=just-symbols libstep.so
        NVTX_INJECTION64_PATH=$0 ./a.out"#;
    let output = shell(&workspace, script).arg(log_tool()).quietly();
    assert_eq!(output, "nvtxRangePop\nstep\nnvtxRangePushA \"step\"\n");
}

/// The shared libraries load the unwinder only when they need it.
#[test]
fn an_exception_from_a_tool_reaches_the_program_through_an_export() {
    let out = scratch();
    for nvtx in [Nvtx::NvidiaInterop, Nvtx::Shared, Nvtx::Static] {
        let build = Build::new("tests-cpp/throwing_tool.cpp", nvtx).arg("-DNVTX_NO_IMPL");
        let tool = build.clone().arg("-DTOOL").shared_library(&out);
        let mut run = command(build.program(&out));
        assert_eq!(run.env("NVTX_INJECTION64_PATH", tool).quietly(), "caught 1\ncaught 2\n");
    }
}

/// musl's loader takes a library that was built for glibc, if it needs nothing that musl lacks.
#[test]
fn musl_links_and_loads_the_library() {
    let workspace = workspace();
    let script = r#"cc -nostdinc -isystem "$0/include" -I"$P/include" -nostdlib -Wl,--no-as-needed \
        "$0"/start/{Scrt1,crti}.o app.c "${@:1}" "$0/libc.so" "$0/start/crtn.o" \
        -Wl,--dynamic-linker,"$0/libc.so",-rpath,"$P/lib",--allow-shlib-undefined -L"$P/lib""#;
    for flags in [&["-lnvToolsExt", "-DNVTX_NO_IMPL"][..], &["-lnvToolsExt"], &[]] {
        shell(&workspace, script).arg(dep("musl")).args(flags).succeed();
        assert_eq!(recorded_steps(&mut command(workspace.path("a.out"))), 1, "{flags:?}");
        assert_eq!(steps_under_record(&workspace.path("a.out"), &[]), 1, "{flags:?}");
    }
}
