//! Running the same tests for aarch64, under qemu. The test binary itself stays native.

use crate::dep;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::process::Command;

/// Whether `make test-aarch64` is running the tests.
pub fn is_emulated() -> bool {
    std::env::var_os("NVTXIDE_TEST_AARCH64").is_some()
}

/// The program itself, or under emulation its cross version, or qemu running it.
pub(crate) fn for_target(program: &OsStr) -> Command {
    let with_argument = |program: &OsStr, argument: &OsStr| {
        let mut command = Command::new(program);
        command.arg(argument);
        command
    };
    let cross = |tool: &str| Command::new(format!("aarch64-linux-gnu-{tool}"));
    match program.to_str().unwrap_or_default() {
        _ if !is_emulated() => Command::new(program),
        "cc" => cross("gcc"),
        "c++" => cross("g++"),
        tool @ ("gcc" | "g++" | "gfortran" | "nm" | "objdump" | "size" | "strip") => cross(tool),
        "clang" | "clang++" => with_argument(program, "--target=aarch64-linux-gnu".as_ref()),
        "rustc" => {
            let rustc = dep("extra-aarch64/env/bin/rustc");
            with_argument(rustc.as_ref(), "--target=aarch64-unknown-linux-gnu".as_ref())
        }
        // A static qemu ignores LD_PRELOAD and the like, and passes them on.
        _ if is_aarch64_elf(program) => with_argument("qemu-aarch64-static".as_ref(), program),
        _ => Command::new(program),
    }
}

fn is_aarch64_elf(path: &OsStr) -> bool {
    const EM_AARCH64: u16 = 183;
    let mut header = [0; 20];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header.starts_with(b"\x7fELF")
        && header.ends_with(&EM_AARCH64.to_le_bytes())
}
