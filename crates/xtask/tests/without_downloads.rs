//! What gives `cargo test` the end-to-end suite: it builds a fresh tree, and runs each test on it
//! in a process of its own. A test that asks for a download ends there, and counts as ignored.
//! `make test` fetches the downloads and runs the suite directly.

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};
use tinyjson::JsonValue;

/// As in crates/tests/src/paths.rs.
const NEEDS_DOWNLOAD: i32 = 77;

fn main() -> ExitCode {
    let work = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let tree = work.join("prefix");
    stdout_of(Command::new(env!("CARGO_BIN_EXE_xtask")).arg("tree").arg(&tree));

    let mut trials = Vec::new();
    for program in test_programs() {
        let list = stdout_of(Command::new(&program).args(["--list", "--format=terse"]));
        for name in list.lines().filter_map(|line| line.strip_suffix(": test")) {
            let mut test = Command::new(&program);
            test.args(["--exact", name]).env("NVTXIDE_TEST_PREFIX", &tree);
            let folder =
                env::temp_dir().join(format!("nvtxide-{}-{}", std::process::id(), trials.len()));
            trials.push(Trial::ignorable_test(name, move || run(test, &folder)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn stdout_of(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn test_programs() -> Vec<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--locked", "--release", "--no-run", "--message-format=json"]);
    cargo.args(["--package=nvtxide-tests", "--package=nvtxide-headergen"]);
    let program_in = |message: &str| {
        let JsonValue::Object(fields) = message.parse().ok()? else { return None };
        fields.get("executable")?.get::<String>().map(PathBuf::from)
    };
    stdout_of(&mut cargo).lines().filter_map(program_in).collect()
}

/// A test that ends early cleans nothing up, so it gets a temporary folder of its own.
fn run(mut test: Command, folder: &Path) -> Result<Completion, Failed> {
    fs::create_dir_all(folder)?;
    let output = test.env("NVTXIDE_TEST_WITHOUT_DOWNLOADS", "1").env("TMPDIR", folder).output()?;
    let _ = fs::remove_dir_all(folder);
    let report = String::from_utf8_lossy(&output.stdout);
    match output.status.code() {
        Some(0) if report.contains("1 passed") => Ok(Completion::Completed),
        Some(0) => Ok(Completion::ignored_with("slow")),
        Some(NEEDS_DOWNLOAD) => Ok(Completion::ignored_with("needs `make test`")),
        _ => Err(report.into()),
    }
}
