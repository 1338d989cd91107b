//! Where output goes, and what is left when writing it fails.

use super::{Recording, nvtxide, perfetto_rows, python_rows};
use nvtxide_tests::{Run, command, prefix, sqlite_rows};
use serde_json::json;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

const FILES: [&str; 4] = ["out.jsonl", "out.pftrace", "out.parquet", "out.sqlite"];

#[test]
fn a_failed_export_leaves_the_old_file_and_nothing_else() {
    let recording = Recording::of_script("thread distinct 100000");
    for name in FILES {
        fs::write(recording.path(name), "old").unwrap();
        let mut limited = command("sh");
        limited
            .current_dir(&recording.folder)
            .args(["-c", "ulimit -f 200; exec \"$0\" export trace -o $1"]);
        let ran = limited.arg(prefix("bin/nvtxide")).arg(name).finish();
        assert!(
            ran.status.code() == Some(2) && ran.stderr.contains(&format!("cannot write {name}")),
            "{ran:?}"
        );
        assert_eq!(fs::read_to_string(recording.path(name)).unwrap(), "old");
        fs::remove_file(recording.path(name)).unwrap();
        assert_eq!(fs::read_dir(&recording.folder).unwrap().count(), 1, "{name}");
    }
}

#[test]
fn a_hang_up_leaves_no_hidden_file_and_nohup_holds() {
    let recording = Recording::of_script("distinct 400000");
    for (launcher, outlives) in [("env --default-signal", false), ("nohup", true)] {
        let script = format!(
            "{launcher} \"$0\" export trace -o out.sqlite &
            until [ -e .nvtxide-* -o -e out.sqlite ]; do :; done; kill -HUP $!; wait $!"
        );
        let mut shell = command("sh");
        shell.current_dir(&recording.folder).args(["-c", &script]).arg(prefix("bin/nvtxide"));
        assert!(shell.finish().status.success() || !outlives);
        let _ = fs::remove_file(recording.path("out.sqlite"));
        assert_eq!(fs::read_dir(&recording.folder).unwrap().count(), 1, "{launcher}");
    }
}

#[test]
fn an_export_keeps_a_link_and_a_private_mode() {
    let recording = Recording::of_script("mark only");
    let target = recording.path("private");
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&target, recording.path("link.jsonl")).unwrap();
    assert!(recording.export("link.jsonl").is_symlink());
    assert!(fs::read_to_string(&target).unwrap().contains("only"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn an_empty_selection_gives_valid_files() {
    let recording = Recording::of_script("mark only");
    for name in FILES {
        let ran = recording.command("export", "--from 1h -o").arg(name).succeed();
        assert!(ran.stderr.contains("no event in this window"), "{ran:?}");
    }
    assert_eq!(fs::read(recording.path("out.jsonl")).unwrap(), b"");
    assert_eq!(
        perfetto_rows(&recording.path("out.pftrace"), ["select name from slice"]),
        [json!([])]
    );
    assert_eq!(sqlite_rows(&recording.path("out.sqlite"), "select * from NVTX_EVENTS"), json!([]));
    let script = "import duckdb\nrows = duckdb.sql(\"select name from 'out.parquet'\").fetchall()";
    assert_eq!(python_rows(&recording.folder, script), json!([]));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let recording = Recording::of_script("distinct 20000");
    let exports = ["jsonl", "pftrace", "parquet"]
        .map(|format| recording.command("export", &format!("-o - --format {format}")));
    let tables = ["table", "csv", "json"]
        .map(|format| recording.command("stats", &format!("--format {format}")));
    let mut completions = nvtxide("completions");
    completions.arg("bash");
    for mut verb in
        exports.into_iter().chain(tables).chain([recording.command("diff", "trace"), completions])
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = verb.stdout(writer).output().unwrap();
        assert!(ran.status.success() && ran.stderr.is_empty(), "{verb:?}: {ran:?}");
    }
}

#[test]
fn a_bad_destination_is_explained() {
    let recording = Recording::of_script("mark only");
    for (flags, cause) in [
        ("-o out.txt", ".jsonl, .pftrace"),
        ("-o missing/out.jsonl", "No such file"),
        ("-o trace --format jsonl", "Is a directory"),
        ("-o - --format sqlite", "regular file"),
        ("-o /dev/full --format jsonl", "No space left"),
    ] {
        let ran = recording.command("export", flags).finish();
        assert!(ran.status.code() == Some(2) && ran.stderr.contains(cause), "{flags}: {ran:?}");
    }
}

#[test]
fn every_verb_has_examples_and_completions() {
    let script = nvtxide("completions").arg("bash").quietly();
    for verb in ["stats", "slowest", "stacks", "top", "export", "view", "diff"] {
        assert!(
            nvtxide(verb)
                .arg("--help")
                .quietly()
                .contains(&format!("Examples:\n  nvtxide {verb} "))
        );
        assert!(script.contains(&format!("nvtxide,{verb})")));
    }
}
