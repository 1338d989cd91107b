//! `libnvtxide.a`.
//!
//! Its main member is the library with every name made local but a few of our own, so that it
//! links beside other Rust archives. Each NVTX function is a further member, which only jumps into
//! the main one. The linker takes that only for a name that the program has left undefined, so a
//! program may define any of them itself. All names are hidden, so that a library which contains
//! the archive exports nothing of it.

use crate::Result;
use crate::process::Run;
use crate::tree::Builder;
use std::fs;
use std::path::Path;

/// What the headers refer to, weakly.
const RESOLVE: &str = "nvtxideResolve";
/// The headers make this a common symbol, for which a linker does take a member from an archive.
const BAIT: &str = "nvtxideArchive";

pub fn build(builder: &Builder, rust_archive: &Path, shared: &Path, archive: &Path) -> Result {
    // Only the shared library can be a tool. A static tool defines the same entry points, too.
    let exports = builder.binutil("nm")?.args(["-D", "--defined-only"]).arg(shared).read()?;
    let names = exports.lines().filter_map(|line| line.split(' ').nth(2));
    let functions = Vec::from_iter(
        names.filter(|name| name.starts_with("nvtx") && !name.starts_with("nvtxide")),
    );

    main_member(builder, rust_archive, &functions)?;
    let jump = if builder.cargo.target.starts_with("aarch64") { "b" } else { "jmp" };
    for name in &functions {
        let code = format!(
            ".text\n.balign 16\n.weak {name}\n.hidden {name}\n.type {name}, %function\n\
             {name}: {jump} {}\n.size {name}, . - {name}\n\
             .section .note.GNU-stack, \"\", %progbits\n",
            inner_name(name)
        );
        fs::write(builder.scratch.path().join(format!("{name}.s")), code)?;
    }
    builder.cc().arg("-c").args(functions.iter().map(|name| format!("{name}.s"))).run()?;

    let mut ar = builder.binutil("ar")?;
    ar.arg("crsD").arg(archive).arg("nvtxide.o");
    ar.args(functions.iter().map(|name| format!("{name}.o"))).run()
}

fn inner_name(function: &str) -> String {
    format!("nvtxide_{function}")
}

fn main_member(builder: &Builder, rust_archive: &Path, functions: &[&str]) -> Result {
    let roots = || functions.iter().copied().chain([RESOLVE]);

    // A hidden reference to a symbol hides its definition.
    let mut source = format!("#pragma GCC visibility push(hidden)\nchar {BAIT} = 1;\n");
    for name in roots() {
        source += &format!("extern char {name};\nvoid* const uses_{name} = &{name};\n");
    }
    fs::write(builder.scratch.path().join("hide.c"), source)?;
    builder.cc().args(["-c", "-fPIC", "-fdata-sections", "hide.c"]).run()?;

    let mut ld = builder.binutil("ld")?;
    ld.args(["-r", "--gc-sections", "--force-group-allocation", "-o", "nvtxide.o"]);
    ld.args(roots().chain([BAIT]).map(|name| format!("--undefined={name}")));
    ld.arg("hide.o").arg(rust_archive).run()?;

    let mut objcopy = builder.binutil("objcopy")?;
    objcopy.args(["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]);
    objcopy.args(["--keep-global-symbol", RESOLVE, "--keep-global-symbol", BAIT]);
    for name in functions {
        objcopy.arg(format!("--redefine-sym={name}={}", inner_name(name)));
        objcopy.arg(format!("--keep-global-symbol={}", inner_name(name)));
    }
    objcopy.arg("nvtxide.o").run()
}
