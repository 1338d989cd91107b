//! The binaries of a Windows tree, built with mingw.

use crate::Result;
use crate::cargo::Artifact;
use crate::files::publish;
use crate::process::Run;
use crate::tree::Builder;
use std::fs;
use std::path::Path;
use std::process::Command;

pub const TARGET: &str = "x86_64-pc-windows-gnu";

/// NVIDIA's name up to CUDA 11.
const OLD_NAME: &str = "nvToolsExt64_1";

/// The archive and mingw's import library are built beside it.
const LIBRARY: Artifact =
    Artifact { package: "nvtxide", profile: "library", kind: &["--lib"], file: "nvtxide.dll" };
const COMMAND: Artifact = Artifact {
    package: "nvtxide-cli",
    profile: "release",
    kind: &["--bin", "nvtxide"],
    file: "nvtxide.exe",
};

/// Only the DLL can be a tool, and another Rust archive has the last name too.
const RENAMED_IN_ARCHIVE: [&str; 4] = [
    "InitializeInjectionNvtx2",
    "InitializeInjectionNvtxExtension",
    "nvtxide_shared_library",
    "rust_eh_personality",
];

const LINK_LINES: &str = "\
Libs: -L${libdir} -lnvtxide
Libs.private: -Wl,--undefined=nvtxideArchive,--exclude-libs=libnvtxide.a -lntdll -luserenv -lws2_32
";

/// Where Debian keeps the notices of the start-up code that mingw links in.
const RUNTIME_NOTICES: &str = "/usr/share/doc/mingw-w64-common/copyright";

/// Rust's name for what a C compiler's `-dumpmachine` names, if that is mingw for x86-64.
pub fn rust_target(machine: &str) -> Option<String> {
    (machine.trim() == "x86_64-w64-mingw32").then(|| TARGET.into())
}

pub fn add_binaries(builder: &mut Builder, tree: &Path) -> Result {
    let dll = builder.cargo.build(&LIBRARY, &["-Wl,--strip-debug".into()])?;
    let exports = exports(builder, &dll.with_file_name("libnvtxide.dll.a"))?;
    // Each is a whole copy, since programs ship one file alone.
    for name in ["nvtxide", OLD_NAME] {
        publish(&dll, &tree.join(format!("bin/{name}.dll")))?;
        write_import_library(builder, name, &exports, &tree.join(format!("lib/{name}.lib")))?;
    }
    // For `-lnvtxide`, mingw's linker would take the archive before a `.lib`.
    publish(&tree.join("lib/nvtxide.lib"), &tree.join("lib/libnvtxide.dll.a"))?;
    // Where projects look below NVTOOLSEXT_PATH.
    for (folder, extension) in [("bin", "dll"), ("lib", "lib")] {
        let (folder, file) = (tree.join(folder), format!("{OLD_NAME}.{extension}"));
        publish(&folder.join(&file), &folder.join("x64").join(&file))?;
    }
    write_archive(builder, &dll.with_file_name("libnvtxide.a"), &tree.join("lib/libnvtxide.a"))?;
    replace_link_lines(&tree.join("lib/pkgconfig/nvtxide.pc"))?;

    if builder.options.notices && Path::new(RUNTIME_NOTICES).is_file() {
        publish(RUNTIME_NOTICES.as_ref(), &tree.join("share/nvtxide/MINGW-W64-NOTICES"))?;
    }
    if !builder.options.library_only {
        publish(&builder.cargo.build(&COMMAND, &[])?, &tree.join("bin").join(COMMAND.file))?;
    }
    Ok(())
}

/// One name a line.
fn exports(builder: &Builder, import_library: &Path) -> Result<String> {
    let symbols = builder.binutil("nm")?.arg("--defined-only").arg(import_library).read()?;
    let names = symbols.lines().filter_map(|line| Some(line.split_once(" __imp_")?.1));
    Ok(Vec::from_iter(names).join("\n"))
}

/// In Microsoft's own format, which mingw's linker takes too. The reverse does not hold.
fn write_import_library(builder: &Builder, name: &str, exports: &str, library: &Path) -> Result {
    let definition = builder.scratch.path().join("exports.def");
    fs::write(&definition, format!("LIBRARY {name}.dll\nEXPORTS\n{exports}\n"))?;
    let mut dlltool = Command::new("llvm-dlltool");
    dlltool.args(["-m", "i386:x86-64", "-d"]).arg(definition).arg("-l").arg(library).run()
}

fn write_archive(builder: &Builder, rust_archive: &Path, archive: &Path) -> Result {
    let mut objcopy = builder.binutil("objcopy")?;
    objcopy.args(["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]);
    objcopy.args(RENAMED_IN_ARCHIVE.map(|name| format!("--redefine-sym={name}=nvtxide_{name}")));
    objcopy.arg("-D").arg(rust_archive).arg(archive).run()?;

    let mut cc = builder.cc();
    cc.args(["-c", "-O1", "-I"]).arg(builder.source("c/include"));
    cc.arg(builder.source("crates/xtask/src/windows/bind.c")).run()?;
    builder.binutil("ar")?.arg("rsD").arg(archive).arg("bind.o").run()
}

fn replace_link_lines(package: &Path) -> Result {
    let text = fs::read_to_string(package)?;
    let kept = text.lines().filter(|line| !line.starts_with("Libs") && !line.starts_with('#'));
    Ok(fs::write(package, Vec::from_iter(kept).join("\n") + "\n" + LINK_LINES)?)
}
