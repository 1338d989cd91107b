//! A folder on a real FUSE mount, which has no shared mappings, and which another host can empty.

use super::*;
use std::fs;

/// `disk` is what the server has, and so what another host sees. `mount` is this host's view of it.
struct SharedDisk(TempDir);

impl SharedDisk {
    fn new() -> Self {
        let this = Self(scratch());
        for folder in ["disk", "mount"] {
            fs::create_dir(this.0.path().join(folder)).unwrap();
        }
        let options = ["-o", "direct_io", "--no-allow-other", "disk", "mount"];
        command("bindfs").args(options).current_dir(&this.0).succeed();
        this
    }

    fn here(&self) -> PathBuf {
        self.0.path().join("mount/trace")
    }

    /// The trace under other file names, so that this host cannot add to it.
    fn as_from_elsewhere(&self) -> Seen {
        let copy = scratch();
        for file in trace_files(self.0.path().join("disk/trace")) {
            fs::copy(&file, copy.path().join(format!("x{}", file.file_name().unwrap().display())))
                .unwrap();
        }
        Seen::of(&copy)
    }

    fn assert_nothing_is_left_on_this_host(&self) {
        let files = trace_files(self.here());
        let is_left = |file: &PathBuf| nvtxide_setup::local::path_for(file).unwrap().exists();
        assert!(!files.is_empty() && !files.iter().any(is_left));
    }
}

impl Drop for SharedDisk {
    fn drop(&mut self) {
        command("fusermount3").args(["-uz", "mount"]).current_dir(&self.0).finish();
    }
}

#[test]
fn the_command_brings_over_every_call_that_returned_before_any_death() {
    for death in ["9", "exit"] {
        let disk = SharedDisk::new();
        let mut run = record(disk.here(), &[]);
        run.arg(program("lives", Nvtx::Shared)).args(["dies", death]).current_dir(&disk.0).finish();
        let seen = disk.as_from_elsewhere();
        assert_eq!((seen.count("step"), seen.losses()), (30_000, String::new()));
        assert_eq!(seen.first("last words").line(), "PushPop 0 last words open");
        disk.assert_nothing_is_left_on_this_host();
    }
}

#[test]
fn without_the_command_a_program_and_its_children_are_whole_once_it_exits() {
    let disk = SharedDisk::new();
    linked("lives", "forks", disk.here()).quietly();
    let seen = disk.as_from_elsewhere();
    assert_eq!((seen.rows.len(), seen.losses()), (100_021, String::new()));
    disk.assert_nothing_is_left_on_this_host();
}

#[test]
fn calls_from_destructors_reach_the_folder() {
    let disk = SharedDisk::new();
    let counted = linked("robustness/threads", "outside_main", disk.here()).quietly();
    let steps = counted.split_whitespace().next().unwrap().parse();
    assert_eq!(Ok(disk.as_from_elsewhere().rows.len()), steps);
}

#[test]
fn after_a_kill_another_host_is_told_what_is_missing_and_this_one_mends_it() {
    let disk = SharedDisk::new();
    linked("lives", "dies", disk.here()).arg("9").finish();
    let partial = disk.as_from_elsewhere();
    assert!(
        partial.count("step") > 25_000 && partial.losses().contains("host"),
        "{}",
        partial.losses()
    );
    // Reading a copy first takes nothing from the original.
    let copy = disk.0.path().join("mount/copy");
    command("cp").arg("-r").arg(disk.here()).arg(&copy).succeed();
    for seen in [Seen::of(&copy), Seen::of(disk.here()), disk.as_from_elsewhere()] {
        assert_eq!((seen.count("step"), seen.losses()), (30_000, String::new()));
    }
    disk.assert_nothing_is_left_on_this_host();
}

#[test]
fn another_host_may_empty_or_delete_the_files() {
    let disk = SharedDisk::new();
    let mut run = linked("lives", "until_killed", disk.here()).spawn().unwrap();
    let on_server = disk.0.path().join("disk/trace");
    while !on_server.exists() || trace_size(&on_server) < 100_000 {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let file = trace_files(&on_server).remove(0);
    let maps = fs::read_to_string(format!("/proc/{}/maps", run.id())).unwrap();
    fs::File::create(&file).unwrap();
    fs::remove_dir_all(on_server).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(100));
    let has_died = run.try_wait().unwrap().is_some();
    run.kill().unwrap();
    run.wait().unwrap();
    fs::remove_file(nvtxide_setup::local::path_for(&file).unwrap()).unwrap();
    assert!(!has_died && !maps.contains("mount/trace"), "{maps}");
}

#[test]
fn pause_and_resume_reach_the_processes_of_this_host() {
    let disk = SharedDisk::new();
    let mut run = record(disk.here(), &["--paused"]);
    run.arg(program("control", Nvtx::Shared)).arg("commanded").arg(prefix("bin/nvtxide")).succeed();
    assert_eq!(disk.as_from_elsewhere().lines(), ["Mark 0 during"]);
}
