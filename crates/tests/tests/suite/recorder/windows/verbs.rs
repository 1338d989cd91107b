//! `nvtxide.exe`.

use super::*;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Stdio};

/// Run in `folder`, so that relative paths mean the same to both systems.
fn nvtxide(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut verb = bare_wine(tree("bin/nvtxide.exe"));
    verb.current_dir(folder).args(arguments);
    verb
}

fn record_host(folder: impl AsRef<Path>, way: Way, scenario: &str) -> Command {
    nvtxide(folder, &["record", "-o", "a след", "--", &dos(host(way)), scenario])
}

/// A program that is told things, and answers each with a line.
struct Talking(Child, BufReader<ChildStdout>);

impl Talking {
    fn start(program: &mut Command) -> Self {
        program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = program.process_group(0).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        line.trim().to_owned()
    }

    fn tell(&mut self, word: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{word}").unwrap();
        assert_eq!(self.line(), "done");
    }
}

impl Drop for Talking {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "make test-windows"]
fn record_passes_on_arguments_and_the_exit_code() {
    let words = ["two words", "\"quoted\"", "ends in \\", "跡", "--force", "%PATH%"];
    for way in [Way::Nvidia, Way::Headers, Way::OldDll] {
        let out = scratch();
        let ran = record_host(&out, way, "echo").arg("7").args(words).finish();
        assert_eq!(ran.status.code(), Some(7), "{ran:?}");
        assert!(ran.stderr.contains("\"a след\"") && !ran.stderr.contains("background"), "{ran:?}");
        let seen = Seen::of(out.path().join("a след"));
        assert_eq!(Vec::from_iter(seen.rows.iter().map(|row| &*row.label)), words);
    }

    // Only another Windows program can see all 32 bits.
    let out = scratch();
    let (verb, host) = (dos(tree("bin/nvtxide.exe")), dos(host(Way::Dll)));
    let script = format!("@\"{verb}\" record \"{host}\" echo 0xc0000005\r\n@echo %errorlevel%\r\n");
    std::fs::write(out.path().join("run.bat"), script).unwrap();
    let ran = bare_wine("cmd").args(["/c", "run.bat"]).current_dir(&out).finish();
    assert_eq!(ran.stdout.trim(), (0xc000_0005_u32 as i32).to_string());
    assert_eq!(nvtxide(&out, &["record", "no-such-program"]).finish().status.code(), Some(127));
}

#[test]
#[ignore = "make test-windows"]
fn record_follows_children_and_replaces_a_run() {
    let out = scratch();
    let child = dos(host(Way::Nvidia));
    let record = ["record", "--force", "-o", "trace", &dos(host(Way::Dll)), "parent", &child];
    for _ in 0..2 {
        nvtxide(&out, &record).succeed();
        let seen = Seen::of(out.path().join("trace"));
        assert_eq!((seen.count("parent"), seen.count("step")), (1, 3));
        assert_eq!(trace_files(out.path().join("trace")).len(), 2);
    }
}

#[test]
#[ignore = "make test-windows"]
fn ctrl_c_reaches_the_program_and_record_outlives_it() {
    let out = scratch();
    let mut record = Talking::start(&mut record_host(&out, Way::Dll, "interrupted"));
    assert_eq!(record.line(), "ready");
    // Wine turns this signal into Ctrl-C, which a console sends to all of its processes.
    let program = Seen::of(out.path().join("a след")).processes.len();
    assert_eq!(program, 1);
    command("kill").args(["-INT", "--", &format!("-{}", record.0.id())]).succeed();
    assert_eq!(record.0.wait().unwrap().code(), Some(5));
    assert!(Seen::of(out.path().join("a след")).first("waiting").duration_ns.is_some());
}

#[test]
#[ignore = "make test-windows"]
fn a_running_program_can_be_watched_and_paused() {
    let out = scratch();
    let is_alive = || {
        let stacks = nvtxide(&out, &["stacks", "a след", "--format", "json"]).succeed().stdout;
        let stacks: serde_json::Value = serde_json::from_str(&stacks).unwrap();
        stacks["stacks"][0]["alive"].as_bool().unwrap()
    };
    let mut record = Talking::start(&mut record_host(&out, Way::Dll, "obey"));
    assert_eq!(record.line(), "ready");
    assert!(is_alive());
    for (verb, word) in [("pause", "unheard"), ("resume", "heard")] {
        nvtxide(&out, &[verb, "a след"]).succeed();
        record.tell(word);
    }
    assert!(record.0.wait().unwrap().success());
    let seen = Seen::of(out.path().join("a след"));
    assert_eq!([seen.count("unheard"), seen.count("heard")], [0, 1]);
}

#[test]
#[ignore = "make test-windows"]
fn the_verbs_that_read_say_what_they_say_on_linux() {
    let out = scratch();
    linked("events", "varied", out.path().join("from linux")).quietly();
    record_host(&out, Way::Dll, "steps").succeed();
    for (trace, name) in [("from linux", "outer"), ("a след", "step")] {
        let on_linux = |arguments: &[&str]| {
            command(prefix("bin/nvtxide")).args(arguments).current_dir(&out).succeed().stdout
        };
        let verbs: [&[&str]; 4] = [
            &["stats", trace, "--tree"],
            &["slowest", trace, name, "--format", "json"],
            &["diff", trace, trace, "--format", "json"],
            &["export", trace, "--format", "jsonl", "-o", "-"],
        ];
        for verb in verbs {
            let said = nvtxide(&out, verb).succeed().stdout;
            assert!(said.contains(name), "{verb:?}: {said}");
            assert_eq!(said, on_linux(verb), "{verb:?}");
        }

        for extension in ["html", "parquet", "sqlite", "pftrace", "nvtxide"] {
            let [ours, linuxs] = ["跡 w", "跡 l"].map(|stem| format!("{stem}.{extension}"));
            nvtxide(&out, &["export", trace, "-o", &ours]).succeed();
            on_linux(&["export", trace, "-o", &linuxs]);
            let read = |name| std::fs::read(out.path().join(name)).unwrap();
            assert!(read(&ours) == read(&linuxs), "{trace}: the {extension} files differ");
        }
    }
}

#[test]
#[ignore = "make test-windows"]
fn view_serves_its_page() {
    let out = scratch();
    record_host(&out, Way::Dll, "steps").succeed();
    let mut view = Talking::start(&mut nvtxide(&out, &["view", "a след", "--no-open", "--port=0"]));
    let line = view.line();
    let (address, path) = line.split_once("http://").unwrap().1.split_once('/').unwrap();
    let mut server = TcpStream::connect(address).unwrap();
    write!(server, "GET /{path} HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
    let mut page = String::new();
    server.read_to_string(&mut page).unwrap();
    assert!(page.contains(" 200 ") && page.contains("<canvas"), "{page:.300}");
}
