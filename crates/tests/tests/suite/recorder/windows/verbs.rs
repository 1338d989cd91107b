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

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_unstable();
    lines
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
fn record_finds_a_program_as_cmd_does() {
    let out = scratch();
    let path = |name| out.path().join(name);
    std::fs::create_dir(path("on path")).unwrap();
    for name in ["a.exe", "v1.2.exe", "on path/far.exe"] {
        std::fs::copy(host(Way::Nvidia), path(name)).unwrap();
    }
    // `a.exe` comes before the first three.
    for name in ["a", "a.bat", "on path/a.cmd"] {
        std::fs::write(path(name), "@exit 3\r\n").unwrap();
    }
    for name in ["near.bat", "on path/script.cmd"] {
        std::fs::write(path(name), "@a.exe echo 0 *.exe\r\n").unwrap();
    }
    let record = |name| {
        let mut record = nvtxide(&out, &["record", "-o", "trace", name, "echo", "0", "*.exe"]);
        record.env("WINEPATH", dos(path("on path")));
        record
    };
    for name in ["a.exe", "a", r".\a", "v1.2", "far", "on path/far", "near", "near.bat", "script"] {
        record(name).succeed();
        assert_eq!(Seen::of(path("trace")).count("*.exe"), 1, "{name}");
        std::fs::remove_dir_all(path("trace")).unwrap();
    }
    let ruled_out = record("v1.2").env("NoDefaultCurrentDirectoryInExePath", "1").finish();
    assert_eq!(ruled_out.status.code(), Some(127));
}

#[test]
#[ignore = "make test-windows"]
fn import_expands_wildcards_and_fills_an_empty_folder() {
    let out = scratch();
    record_host(&out, Way::Dll, "steps").succeed();
    for folder in ["job[1]", "job[2]", "empty"] {
        std::fs::create_dir(out.path().join(folder)).unwrap();
    }
    for export in [r"job[1]\Rank0.sqlite", r"job[1]\rank1.sqlite", r"job[2]\rank2.sqlite"] {
        nvtxide(&out, &["export", "a след", "-o", export]).succeed();
    }
    let cases = [(r"job[1]\rank?.sqlite", "empty", 2), ("*/*.sqlite", "new", 3)];
    for (pattern, folder, files) in cases {
        nvtxide(&out, &["import", pattern, "-o", folder]).succeed();
        assert_eq!(Seen::of(out.path().join(folder)).count("step"), 3 * files);
        assert_eq!(out.path().join(folder).read_dir().unwrap().count(), files);
    }
    let ran = nvtxide(&out, &["import", "*.db", "-o", "none"]).finish();
    assert!(ran.stderr.contains("cannot read *.db"), "{ran:?}");
}

#[test]
#[ignore = "make test-windows"]
fn ctrl_c_leaves_nothing_of_an_export() {
    let out = scratch();
    for _ in 0..10 {
        linked("events", "plain", out.path().join("trace")).quietly();
    }
    let exports = out.path().join("exports");
    std::fs::create_dir(&exports).unwrap();
    let files = || exports.read_dir().unwrap().map(Result::unwrap);
    for name in ["exports/a.sqlite", "exports/a.jsonl"] {
        let arguments = ["export", "trace", "--run", "all", "-o", name];
        let mut export = Talking::start(&mut nvtxide(&out, &arguments));
        while !files().any(|file| file.metadata().is_ok_and(|it| it.len() > 0)) {
            assert_eq!(export.0.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        command("kill").args(["-INT", &export.0.id().to_string()]).succeed();
        export.0.wait().unwrap();
        // It may have finished first.
        let _ = std::fs::remove_file(out.path().join(name));
        assert_eq!(files().next().map(|file| file.file_name()), None, "{name}");
    }
}

#[test]
#[ignore = "make test-windows"]
fn ctrl_c_leaves_nothing_of_an_import() {
    let out = scratch();
    linked("events", "plain", out.path().join("trace")).quietly();
    nvtxide(&out, &["export", "trace", "-o", "a.sqlite"]).succeed();
    let mut import = nvtxide(&out, &["import", "-o", "copy"]);
    let copy = out.path().join("copy");
    std::fs::create_dir(&copy).unwrap();
    let mut import = Talking::start(import.args(["a.sqlite"; 500]));
    let entries = || copy.read_dir().unwrap().map(|entry| entry.unwrap().path());
    while !entries().any(|hidden| hidden.join("trace/nsys-1.nvtxide").exists()) {
        assert_eq!(import.0.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    command("kill").args(["-INT", &import.0.id().to_string()]).succeed();
    import.0.wait().unwrap();
    assert_eq!(entries().next(), None);
}

#[test]
#[ignore = "make test-windows"]
fn record_notes_that_a_silent_program_is_alive() {
    let out = scratch();
    let mut record = Talking::start(&mut record_host(&out, Way::Dll, "obey"));
    assert_eq!(record.line(), "ready");
    let file = &trace_files(out.path().join("a след"))[0];
    let seen_alive_ns = || nvtxide_reader::ProcessFile::read(file).unwrap()[0].header.seen_alive_ns;
    let first = seen_alive_ns();
    let is_noted = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        seen_alive_ns() > first
    });
    assert!(is_noted);
}

#[test]
#[ignore = "make test-windows"]
fn an_export_may_go_to_a_device() {
    let out = scratch();
    record_host(&out, Way::Dll, "steps").succeed();
    nvtxide(&out, &["export", "a след", "--format", "jsonl", "-o", "NUL"]).succeed();
    assert_eq!(out.path().read_dir().unwrap().count(), 1);
}

/// Wine takes such paths in any form, so this shows only that the form for Windows is right.
#[test]
#[ignore = "make test-windows"]
fn a_path_may_be_longer_than_max_path() {
    let out = scratch();
    let folder = vec!["long след".repeat(10); 4].join("/");
    let [trace, export, copy] = ["trace", "a.sqlite", "copy"].map(|it| format!("{folder}/{it}"));
    nvtxide(&out, &["record", "-o", &trace, &dos(host(Way::Dll)), "steps"]).succeed();
    let files = trace_files(out.path().join(&trace));
    let header = &nvtxide_reader::ProcessFile::read(&files[0]).unwrap()[0].header;
    assert_eq!(header.flags & nvtxide_format::file::FileHeader::LOCAL_BUFFERS, 0);

    // The second replaces the first.
    for _ in 0..2 {
        nvtxide(&out, &["export", &trace, "-o", &export]).succeed();
    }
    nvtxide(&out, &["import", &export, "-o", &copy]).succeed();
    assert_eq!(Seen::of(out.path().join(copy)).count("step"), 3);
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
    let top = nvtxide(&out, &["top", "a след"]).succeed().stdout;
    assert!(top.contains("1 process, running") && top.contains("obeying"), "{top}");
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
            assert_eq!(sorted_lines(&said), sorted_lines(&on_linux(verb)), "{verb:?}");
        }

        // With several threads, the order of events in these depends on which core is first.
        let unordered = if name == "step" { &["parquet", "sqlite", "pftrace"][..] } else { &[] };
        for extension in ["html", "nvtxide"].iter().chain(unordered) {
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
