//! Each way of use, by compiler and linker, by C library. Ours must pass wherever NVIDIA's does.

use super::*;

/// A name, the compiler's arguments, and whether the program then reaches the Rust library.
/// `$V3` and `$V2` are the include folders, and `$LIB` holds the libraries.
const WAYS: [(&str, &str, bool); 9] = [
    ("include path", r#"app.c -I"$V3" -ldl"#, false),
    ("-lnvToolsExt", r#"legacy.c -I"$V2" -L"$LIB" -lnvToolsExt"#, true),
    ("-lnvToolsExt, kept", r#"legacy.c -I"$V2" -L"$LIB" -Wl,--no-as-needed -lnvToolsExt"#, true),
    ("-lnvtx3interop", r#"app.c -I"$V3" -DNVTX_NO_IMPL -L"$LIB" -lnvtx3interop"#, true),
    ("dlopen", "dlopen.c -ldl", true),
    ("two files", r#"step.c -Dstep=other app.c -I"$V3" -Wl,--gc-sections -ldl"#, false),
    ("the archive", r#"app.c -I"$V3" $ARCHIVE -lpthread -ldl"#, true),
    (
        "the other's library",
        r#"legacy.c -I"$V2" -L"$OTHER_LIB" -Wl,--no-as-needed -lnvToolsExt"#,
        true,
    ),
    (
        "the other's headers",
        r#"legacy.c -I"$OTHER_V2" -L"$OTHER_LIB" -Wl,--no-as-needed -lnvToolsExt"#,
        true,
    ),
];

const TOOLCHAINS: [&str; 9] = [
    "gcc -O2",
    "gcc -O0 -fno-pie -no-pie",
    "gcc -O2 -flto",
    "gcc -O2 -fuse-ld=gold -fno-pie -no-pie",
    "gcc -O2 -fuse-ld=mold",
    "g++ -O2 -fuse-ld=lld -fno-pie -no-pie",
    "clang -O2",
    "clang -O2 -fuse-ld=lld -flto",
    "clang++ -O0 -xc++ -fuse-ld=mold -fno-pie -no-pie",
];

/// A C library: what to build against it with, and what runs a program on it.
struct System {
    name: &'static str,
    flags: String,
    loader: String,
    /// nvtxide's libraries for it.
    libraries: PathBuf,
}

fn systems(workspace: &Workspace) -> [System; 3] {
    let sysroot = dep("glibc/sysroot");
    let mut xtask = command(repo("build/xtask.bin"));
    xtask.arg("tree").arg(workspace.path("old")).arg("--library-only");
    xtask.env("NVTXIDE_SYSROOT", &sysroot).current_dir(repo("")).succeed();

    let (sysroot, debian) = (sysroot.display(), dep("debian-11/root").display().to_string());
    let debian =
        [format!("{debian}/lib/x86_64-linux-gnu"), format!("{debian}/usr/lib/x86_64-linux-gnu")];
    let old = |name, loader: String, folder: &str| System {
        name,
        flags: format!(
            "--sysroot={sysroot} -isystem {sysroot}/usr/include -B{sysroot}/usr/lib64 \
             -L{sysroot}/usr/lib64 -Wl,--allow-shlib-undefined"
        ),
        loader: format!("{loader} --library-path {folder}:{}:{}:$LIB", debian[0], debian[1]),
        libraries: workspace.path("old/lib"),
    };
    [
        System {
            name: "this glibc",
            flags: String::new(),
            loader: String::new(),
            libraries: prefix("lib"),
        },
        old("glibc 2.31", format!("{}/ld-2.31.so", debian[0]), &debian[0]),
        old("glibc 2.28", format!("{sysroot}/lib64/ld-2.28.so"), &format!("{sysroot}/lib64")),
    ]
}

struct Cell<'a> {
    workspace: &'a Workspace,
    system: &'a System,
    toolchain: &'a str,
    arguments: &'a str,
}

impl Cell<'_> {
    fn shell(&self, side: Side, script: &str) -> Command {
        let (ours, nvidia) = (&self.system.libraries, &self.workspace.path("nvidia"));
        let mut shell = shell(self.workspace, script);
        shell.env("V3", side.headers()).env("V2", side.nvtx2_headers());
        // The control has nobody else's files.
        if side == Side::Ours {
            shell.env("LIB", ours).env("OTHER_LIB", nvidia);
            shell.env(
                "ARCHIVE",
                format!("-Wl,--undefined=nvtxideResolve -L{} -l:libnvtxide.a", ours.display()),
            );
        } else {
            shell.env("LIB", nvidia).env("OTHER_LIB", nvidia);
        }
        shell.env("OTHER_V2", Side::Nvidia.nvtx2_headers());
        shell
    }

    fn run(&self, side: Side) -> Command {
        self.shell(side, &format!("LD_LIBRARY_PATH=$LIB {} ./a.out", self.system.loader))
    }

    /// Builds the program, and checks that a tool hears it.
    fn attempt(&self, side: Side) -> Result<(), String> {
        let build = format!("{} -w {} {}", self.toolchain, self.system.flags, self.arguments);
        let built = self.shell(side, &build).finish();
        if !built.status.success() {
            return Err(built.stderr);
        }
        let ran = self.run(side).env("NVTX_INJECTION64_PATH", "./tool.so").finish();
        if ran.status.success() && ran.stdout == "step\n" && ran.stderr.is_empty() {
            Ok(())
        } else {
            Err(format!("{ran:?}"))
        }
    }
}

#[test]
#[ignore = "make test-swap"]
fn every_cell_that_nvidias_passes() {
    let workspace = workspace();
    nvidias_libraries(&workspace);
    let systems = systems(&workspace);
    let tool = format!(r#"cc -shared -fPIC {} -I"$0" "$TOOL" -o tool.so"#, systems[2].flags);
    shell(&workspace, &tool).arg(Side::Nvidia.headers()).quietly();

    let (mut passed, mut failures) = (0, String::new());
    for system in &systems {
        for toolchain in TOOLCHAINS {
            for (way, arguments, has_library) in WAYS {
                let cell = Cell { workspace: &workspace, system, toolchain, arguments };
                if cell.attempt(Side::Nvidia).is_err() {
                    continue;
                }
                match cell.attempt(Side::Ours) {
                    Ok(()) => passed += 1,
                    Err(error) => {
                        failures += &format!("{way}; {toolchain}; {}: {error}\n", system.name);
                        continue;
                    }
                }
                if has_library {
                    assert_eq!(recorded_steps(&mut cell.run(Side::Ours)), 1, "{way}; {toolchain}");
                }
            }
        }
    }
    println!("{passed} cells pass on both sides");
    assert!(failures.is_empty(), "{failures}");
    assert!(passed > 150, "the control passes only {passed} cells");
}
