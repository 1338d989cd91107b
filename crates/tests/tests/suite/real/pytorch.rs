//! examples/train.py on two ranks under torchrun, each with two loader workers, and `emit_nvtx`.

use super::*;
use crate::outputs::sorted;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

const NEXT_BATCH: &str = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__";

/// `scripts` is the example, after any script that wraps it.
fn record(trace: &Path, scripts: &[&str]) -> Command {
    let mut record = nvtxide("record");
    record.arg("--force").arg("-o").arg(trace).args([
        "--",
        "python3",
        "-m",
        "torch.distributed.run",
    ]);
    record.args(["--standalone", "--nproc-per-node", "2"]).args(scripts.iter().map(repo));
    record.env("PYTHONPATH", dep("extra-torch/python"));
    record
}

/// The traces stay after the tests, to be looked at.
fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("pytorch").join(name)
}

fn recorded(name: &str, flags: &[&str]) -> PathBuf {
    let trace = folder(name);
    record(&trace, &["examples/train.py"]).args(flags).succeed();
    trace
}

fn planted(plant: &str) -> PathBuf {
    recorded(plant, &["--plant", plant])
}

static CLEAN: LazyLock<PathBuf> = LazyLock::new(|| recorded("clean", &[]));

#[test]
#[ignore = "make test-real"]
fn every_rank_worker_and_operator_is_recorded() {
    let rows = |flags, keys| sorted(columns(&list("stats", &CLEAN, flags, "ranges"), keys));
    assert_eq!(
        rows("--by-rank --name aten::addmm --group shapes", "rank count name"),
        json!([
            [0, 30, "aten::addmm, sizes = [[10], [256, 512], [512, 10], [], []]"],
            [0, 30, "aten::addmm, sizes = [[512], [256, 512], [512, 512], [], []]"],
            [1, 30, "aten::addmm, sizes = [[10], [256, 512], [512, 10], [], []]"],
            [1, 30, "aten::addmm, sizes = [[512], [256, 512], [512, 512], [], []]"],
        ])
    );
    // The workers are forks, and inherit `emit_nvtx`.
    let workers = json!([[0, 15], [0, 15], [1, 15], [1, 15]]);
    assert_eq!(rows("--by-process --name aten::randint", "rank count"), workers);

    for problems in ["unclosed", "strays", "losses"] {
        assert_eq!(json!(list("stats", &CLEAN, "", problems)), json!([]), "{problems}");
    }
}

#[test]
#[ignore = "make test-real"]
fn slowest_names_a_stall() {
    assert_eq!(
        sorted(columns(&stalled_steps(&planted("stall")), "rank index cause")),
        json!([[0, 12, NEXT_BATCH], [1, 12, NEXT_BATCH]])
    );
    assert_eq!(json!(stalled_steps(&CLEAN)), json!([]));
}

#[test]
#[ignore = "make test-real"]
fn stats_names_a_straggler_and_not_the_rank_that_waits() {
    let stragglers = |trace: &Path| list("stats", trace, "--by-rank", "stragglers");
    let mut costly = stragglers(&planted("straggler"));
    costly.retain(|late| late["cost_ns"].as_u64() > Some(4_000_000_000));
    assert_eq!(columns(&costly, "rank name"), json!([[1, "forward"]]));

    let paced = folder("paced");
    record(&paced, &["crates/tests/tools/paced-torch.py", "examples/train.py"]).succeed();
    assert_eq!(json!(stragglers(&paced)), json!([]));
}

#[test]
#[ignore = "make test-real"]
fn diff_fails_for_a_regression() {
    assert_optimizer_regressed(&CLEAN, &planted("regression"));
    assert_eq!(regressions(&CLEAN, &recorded("again", &[])), [""; 0]);
}

/// A job that is told to end when it is dropped. SIGKILL would leave its ranks behind.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        command("sh").args(["-c", "kill $0", &self.0.id().to_string()]).finish();
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "make test-real"]
fn stacks_names_a_hang_while_it_lasts_and_afterwards() {
    let trace = scratch();
    let mut record = record(trace.path(), &["examples/train.py"]);
    record.args(["--plant", "hang"]).stdout(Stdio::null()).stderr(Stdio::null());
    let mut job = Running(record.spawn().unwrap());

    let stacks = || {
        let ran = nvtxide("stacks").arg(trace.path()).arg("--format=json").finish();
        if ran.status.success() { items(&json(&ran.stdout)["stacks"]).to_vec() } else { Vec::new() }
    };
    let is_stuck = |stack: &Value| stack["age_ns"].as_u64() > Some(10_000_000_000);
    let started = Instant::now();
    while !stacks().iter().any(|stack| stack["ranks"] == json!([0]) && is_stuck(stack)) {
        assert_eq!(job.0.try_wait().unwrap(), None, "the job ended");
        assert!(started.elapsed() < Duration::from_secs(600), "{:?}", stacks());
        std::thread::sleep(Duration::from_secs(1));
    }

    // PyTorch's own threads, which differ with a GPU, may be in ranges too.
    let assert_hung = |alive| {
        let found = columns(&stacks(), "ranks ranges alive");
        for stack in [
            json!([[1], ["load batch"], alive]),
            json!([[1], ["step 12", "data", NEXT_BATCH], alive]),
            json!([[0], ["step 12", "backward"], alive]),
        ] {
            assert!(items(&found).contains(&stack), "{found} lacks {stack}");
        }
    };
    assert_hung(true);
    drop(job);
    assert_hung(false);

    assert_eq!(json!(list("stacks", &CLEAN, "", "stacks")), json!([]));
}
