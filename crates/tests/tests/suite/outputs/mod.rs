//! The verbs that read a trace, checked with the programs that users open their output in.

mod diff;
mod files;
mod hostile_names;
mod perfetto;
mod sqlite;
mod stats;
mod tables;
mod view;

use nvtxide_tests::{Build, Nvtx, Run, command, dep, prefix, repo, scratch};
use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tempfile::TempDir;

pub static SCRIPTED: LazyLock<PathBuf> = LazyLock::new(|| build("scripted"));
pub static EVERY_KIND: LazyLock<PathBuf> = LazyLock::new(|| build("every_kind"));

fn build(name: &str) -> PathBuf {
    Build::new(format!("tests-c/outputs/{name}.c"), Nvtx::Nvidia)
        .program(env!("CARGO_TARGET_TMPDIR"))
}

pub fn nvtxide(verb: &str) -> Command {
    let mut nvtxide = command(prefix("bin/nvtxide"));
    nvtxide.arg(verb);
    nvtxide
}

/// A scratch folder with a trace in it.
pub struct Recording {
    folder: TempDir,
    /// What `record` printed.
    summary: String,
}

impl Recording {
    fn of(program: impl AsRef<OsStr>, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        Self::with_flags("", program, args)
    }

    fn with_flags(
        flags: &str,
        program: impl AsRef<OsStr>,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Self {
        let folder = scratch();
        let mut record = nvtxide("record");
        record.args(flags.split_whitespace());
        record.current_dir(&folder).args(["-o", "trace", "--"]).arg(program).args(args);
        Self { summary: record.finish().stderr, folder }
    }

    pub fn of_every_kind() -> Self {
        Self::of(&*EVERY_KIND, [""; 0])
    }

    /// The words are those of tests-c/outputs/scripted.c.
    fn of_script(script: &str) -> Self {
        Self::of(&*SCRIPTED, script.split_whitespace())
    }

    /// One script for each rank, from 0. The launcher's own process has no rank.
    fn of_ranks(scripts: &[&str]) -> Self {
        let ranks = scripts
            .iter()
            .enumerate()
            .map(|(rank, script)| format!("RANK={rank} \"$0\" {script}; "));
        let launcher = ranks.collect::<String>() + "\"$0\" push launch pop";
        Self::of("sh", [OsStr::new("-c"), launcher.as_ref(), SCRIPTED.as_ref()])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A verb with the trace as its first argument, to run in the scratch folder.
    fn command(&self, verb: &str, flags: &str) -> Command {
        let mut nvtxide = nvtxide(verb);
        nvtxide.current_dir(&self.folder).arg("trace").args(flags.split_whitespace());
        nvtxide
    }

    fn export(&self, name: &str) -> PathBuf {
        self.command("export", "-o").arg(name).quietly();
        self.path(name)
    }

    /// The rows of JSON Lines, by start.
    pub fn events(&self, flags: &str) -> Vec<Value> {
        let lines = self.command("export", flags).args(["-o", "-"]).quietly();
        let mut events = Vec::from_iter(lines.lines().map(json));
        events.sort_by_key(|event| (event["start_ns"].as_u64(), event["depth"].as_u64()));
        events
    }

    fn stats(&self, flags: &str) -> Value {
        json(&self.command("stats", flags).args(["--format", "json"]).quietly())
    }
}

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {text}"))
}

/// The chosen members of each object, as an array of arrays.
pub fn columns<'a>(objects: impl IntoIterator<Item = &'a Value>, keys: &str) -> Value {
    let member = |object: &Value, key| {
        object.get(key).unwrap_or_else(|| panic!("{object} has no {key}")).clone()
    };
    objects
        .into_iter()
        .map(|object| Value::from_iter(keys.split(' ').map(|key| member(object, key))))
        .collect()
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

pub fn sorted(mut rows: Value) -> Value {
    rows.as_array_mut().unwrap().sort_by_cached_key(Value::to_string);
    rows
}

/// Runs Python with DuckDB and Spark at hand, and returns what it left in `rows`.
fn python_rows(folder: impl AsRef<Path>, script: &str) -> Value {
    let script = format!("{script}\nimport json\nprint()\nprint(json.dumps(rows))");
    let mut python = command("python3");
    python.current_dir(folder).env("PYTHONPATH", dep("sql-engines/python"));
    python.env("SPARK_HOME", dep("sql-engines/python/pyspark")).env("SPARK_LOCAL_IP", "127.0.0.1");
    python.env(
        "JAVA_TOOL_OPTIONS",
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.ui.enabled=false",
    );
    // DuckDB may draw a progress bar first.
    json(python.arg("-c").arg(script).succeed().stdout.lines().last().unwrap())
}

/// The rows of each query, from Perfetto's trace processor, which must have dropped nothing.
pub fn perfetto_rows<const N: usize>(trace: &Path, queries: [&str; N]) -> [Value; N] {
    let troubles = "select name from stats where value > 0 and (severity != 'info'
        or name in ('track_event_tokenizer_errors', 'track_event_parser_errors', 'tokenizer_skipped_packets'))";
    let mut node = command("node");
    node.arg(repo("crates/tests/tools/perfetto-sql.mjs")).arg(dep("perfetto/engine")).arg(trace);
    let results = node.arg(troubles).args(queries).succeed().stdout;
    let mut results = results.split_terminator('\n').map(json);
    assert_eq!(results.next().unwrap(), serde_json::json!([]));
    queries.map(|_| results.next().unwrap())
}

/// The code blocks of one language in docs/exports.md.
fn documented(language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(repo("docs/exports.md")).unwrap();
    let blocks =
        page.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    blocks.map(str::to_owned).collect()
}
