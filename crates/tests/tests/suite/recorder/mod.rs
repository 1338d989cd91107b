//! The recorder, from a program's calls to what the reader makes of them.

mod clients;
mod command;
mod control;
mod counters;
mod damage;
mod deferred;
mod events;
mod lives;
mod payloads;
mod robustness;
mod runs;
mod samples;
mod shared_disks;
mod sizes;
mod windows;
mod workers;

use nvtxide_reader::{Event, Filter, Findings, Kind, Process, Thread, Trace, Value, Visitor};
use nvtxide_tests::{Build, Nvtx, Run, command, prefix, scratch};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use tempfile::TempDir;

/// A program of `tests-c/recorder/`, built once for all tests.
fn program(name: &'static str, nvtx: Nvtx) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, Arc<OnceLock<PathBuf>>>> = Mutex::new(BTreeMap::new());
    let key = format!("{name}-{nvtx:?}");
    let once = BUILT.lock().unwrap().entry(key.clone()).or_default().clone();
    let build = || {
        let out = fresh_folder(&key);
        let source = format!("tests-c/recorder/{name}.c");
        Build::new(source, nvtx)
            .args(["-O0", "-rdynamic", "-lm", "-idirafter"])
            .arg(prefix("include"))
            .program(out)
    };
    once.get_or_init(build).clone()
}

/// A folder for what is built once, and serves many tests.
fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("recorder-{name}"));
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// A scenario of a program linked to our library, set to record into `folder`.
fn linked(name: &'static str, scenario: &str, folder: impl AsRef<Path>) -> Command {
    let mut run = command(program(name, Nvtx::Shared));
    run.arg(scenario).env("NVTXIDE_OUTPUT", folder.as_ref());
    run
}

/// `nvtxide record`, to which the program is to be added.
fn record(folder: impl AsRef<Path>, flags: &[&str]) -> Command {
    let mut record = command(prefix("bin/nvtxide"));
    record.args(["record", "-o"]).arg(folder.as_ref()).args(flags).arg("--");
    record
}

fn recorded(name: &'static str, scenario: &str, settings: &[(&str, &str)]) -> (Seen, TempDir) {
    let folder = scratch();
    linked(name, scenario, &folder).envs(settings.iter().copied()).quietly();
    (Seen::of(&folder), folder)
}

/// Exports a trace into a folder inside its own.
fn exported(trace: &TempDir, extension: &str) -> PathBuf {
    let file = trace.path().join("exports/out").with_extension(extension);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    command(prefix("bin/nvtxide")).arg("export").arg(trace.path()).arg("-o").arg(&file).succeed();
    file
}

/// What a verb prints for a trace. `words` are the verb and its flags.
fn printed(trace: &TempDir, words: &str) -> String {
    let mut words = words.split(' ');
    let mut run = command(prefix("bin/nvtxide"));
    run.args(words.next()).arg(trace.path()).args(words).succeed().stdout
}

/// The values that the records of one list have for `keys`, in what a verb prints as JSON.
fn listed(trace: &TempDir, words: &str, list: &str, keys: &str) -> serde_json::Value {
    let text = printed(trace, &format!("{words} --format json"));
    let all: serde_json::Value = serde_json::from_str(&text).unwrap();
    let values = |record: &serde_json::Value| {
        serde_json::Value::from_iter(keys.split(' ').map(|key| record[key].clone()))
    };
    all[list].as_array().unwrap().iter().map(values).collect()
}

fn trace_files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some(OsStr::new("nvtxide"))).collect()
}

fn trace_size(folder: impl AsRef<Path>) -> u64 {
    trace_files(folder).iter().map(|file| file.metadata().unwrap().len()).sum()
}

struct Row {
    kind: Kind,
    id: u64,
    parent_id: Option<u64>,
    /// `domain:name`, or the name alone in the default domain.
    label: String,
    category: Option<String>,
    color: Option<u32>,
    payload: Option<Value>,
    start_ns: u64,
    duration_ns: Option<u64>,
    self_ns: u64,
    depth: u32,
    cut: bool,
    thread: Thread,
    end_thread: Option<Thread>,
    scope: Option<String>,
    /// Of a sample, each as `title value unit`.
    levels: Vec<String>,
}

impl Row {
    /// All that does not vary from run to run.
    fn line(&self) -> String {
        let mut line = format!("{:?} {} {}", self.kind, self.depth, self.label);
        let extras = [
            self.category.clone(),
            self.color.map(|color| format!("#{color:08x}")),
            self.payload.as_ref().map(spelled),
            self.cut.then(|| "cut".into()),
            self.duration_ns.is_none().then(|| "open".into()),
        ];
        line.extend(extras.into_iter().flatten().map(|extra| format!(" {extra}")));
        line
    }
}

fn spelled(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("'{text}'"),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(spelled)).join(" ")),
        Value::Fields(fields) => {
            let fields = fields.iter().map(|(key, value)| format!("{key}={}", spelled(value)));
            format!("{{{}}}", Vec::from_iter(fields).join(" "))
        }
        other => other.as_f64().map_or("null".into(), |number| number.to_string()),
    }
}

#[derive(Default)]
struct Seen {
    /// By start.
    rows: Vec<Row>,
    processes: Vec<Process>,
    findings: Findings,
    begun: usize,
}

impl Seen {
    fn of(path: impl AsRef<Path>) -> Self {
        Self::read(&Trace::open(path, &Filter::default()).unwrap())
    }

    fn read(trace: &Trace) -> Self {
        let mut seen = Self { processes: trace.processes().to_vec(), ..Self::default() };
        let Ok(findings) = trace.read(&mut seen);
        assert_eq!(seen.begun, seen.rows.iter().filter(|row| row.kind == Kind::PushPop).count());
        seen.rows.sort_by_key(|row| (row.start_ns, row.depth));
        Self { findings, ..seen }
    }

    fn lines(&self) -> Vec<String> {
        self.rows.iter().map(Row::line).collect()
    }

    fn all(&self, label: &str) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| row.label == label)
    }

    fn count(&self, label: &str) -> usize {
        self.all(label).count()
    }

    fn first(&self, label: &str) -> &Row {
        self.all(label).next().unwrap_or_else(|| panic!("no {label} in {:#?}", self.lines()))
    }

    fn losses(&self) -> String {
        self.findings
            .losses
            .iter()
            .map(|loss| format!("{:?}: {}\n", loss.kind, loss.detail))
            .collect()
    }

    fn unkept(&self) -> Vec<(&str, u64)> {
        self.findings.unkept.iter().map(|unkept| (&*unkept.what, unkept.count)).collect()
    }
}

impl Visitor for Seen {
    type Error = std::convert::Infallible;
    const PATHS: bool = true;

    fn begin(&mut self, _: &Event<'_>) -> Result<(), Self::Error> {
        self.begun += 1;
        Ok(())
    }

    fn event(&mut self, event: &Event<'_>) -> Result<(), Self::Error> {
        let name = event.name.as_str();
        let (mut levels, mut title) = (Vec::new(), String::new());
        event.each_level(|level| {
            level.write_title(name, &mut title);
            levels.push(format!("{title} {} {}", level.value, level.unit.unwrap_or("-")));
        });
        self.rows.push(Row {
            kind: event.kind,
            id: event.id,
            parent_id: event.parent_id,
            label: event.domain_name.map_or(name.into(), |domain| format!("{domain}:{name}")),
            category: event.category_name.map(Into::into),
            color: event.color,
            payload: event.payload.cloned(),
            start_ns: event.start_ns,
            duration_ns: event.duration_ns(),
            self_ns: event.self_ns,
            depth: event.depth,
            cut: event.cut,
            thread: event.thread.clone(),
            end_thread: event.end_thread.cloned(),
            scope: event.scope().map(Into::into),
            levels,
        });
        Ok(())
    }
}
