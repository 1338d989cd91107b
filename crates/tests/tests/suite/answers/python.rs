//! `nvtxide.read`, with the libraries that its users hand the table to.

use super::*;
use nvtxide_tests::{command, dep, prefix, repo};
use std::env;

const SCRIPT: &str = r#"
import json, sys, nvtxide, polars
table = nvtxide.read(sys.argv[1])
frame = table.to_pandas()
pairs = frame.merge(frame, left_on="parent_id", right_on="id", suffixes=("", "_parent"))
try:
    nvtxide.read("-missing")
except nvtxide.ReadError as error:
    message = str(error)
print(json.dumps([
    sorted(map(list, zip(pairs["name"], pairs["name_parent"]))),
    polars.from_arrow(table).group_by("rank").len().sort("rank").rows(),
    nvtxide.read(sys.argv[1], ranks=[1], domains=["default"], start="2ms")["name"].to_pylist(),
    "cannot read -missing" in message,
]))
"#;

#[test]
fn a_trace_is_an_arrow_table_whose_rows_know_their_parents() {
    let job = Job::of_ranks(2, |program, rank| {
        program.push(&format!("step {rank}")).range("load", 1).range("net/send", 2).pop();
    });
    let mut python = command("python3");
    python.env("PYTHONPATH", env::join_paths([repo("python"), dep("data-frames/python")]).unwrap());
    let path = env::var_os("PATH").unwrap();
    let path = [prefix("bin")].into_iter().chain(env::split_paths(&path));
    python.env("PATH", env::join_paths(path).unwrap());
    let output = python.args(["-B", "-c", SCRIPT]).arg(job.folder.path()).quietly();
    assert_eq!(
        json(&output),
        json!([[["load", "step 0"], ["load", "step 1"]], [[0, 3], [1, 3]], ["step 1"], true])
    );
}
