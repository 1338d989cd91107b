//! `nsys profile nvtxide record -- app` gives a complete trace in both.

use nvtxide_tests::*;
use serde_json::{Value, json};
use std::ffi::OsStr;
use std::path::Path;

/// The closed ranges as `[domain, name]` from nsys, and the recorder's JSON Lines rows.
fn record_in_both(nvtxide: &Path, program: &[&dyn AsRef<OsStr>]) -> (Value, Vec<Value>) {
    let out = scratch();
    let (trace, rows) = (out.path().join("trace"), out.path().join("rows.jsonl"));
    let record: [&dyn AsRef<OsStr>; 5] = [&nvtxide, &"record", &"-o", &trace, &"--"];
    let report = nsys_profile(out.path(), &[&record, program].concat());
    let query = "select (select text from NVTX_EVENTS where eventType = 75 and domainId = it.domainId),
                        coalesce(text, (select value from StringIds where id = textId))
                 from NVTX_EVENTS it where end is not null and eventType in (59, 60) order by start";
    command(nvtxide).arg("export").arg(&trace).arg("-o").arg(&rows).succeed();
    let rows = std::fs::read_to_string(rows).unwrap();
    let mut rows: Vec<Value> = rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    rows.sort_by_key(|row| row["start_ns"].as_i64());
    (sqlite_rows(&report, query), rows)
}

fn names(rows: &[Value]) -> Value {
    rows.iter().map(|row| json!([row["domain"], row["name"]])).collect()
}

#[test]
fn linked_and_prebuilt_programs_reach_both() {
    let out = scratch();
    let moved = out.path().join("a prefix");
    command("cp").arg("-a").arg(prefix("")).arg(&moved).succeed();
    for (nvtx, tree) in
        [(Nvtx::Shared, prefix("")), (Nvtx::Static, prefix("")), (Nvtx::Nvidia, moved)]
    {
        let program = Build::new("tests-c/beside_nsys.c", nvtx).program(&out);
        // The shell makes the program a grandchild.
        let (in_nsys, rows) =
            record_in_both(&tree.join("bin/nvtxide"), &[&"sh", &"-c", &"\"$0\"; true", &program]);
        let expected =
            json!([["library", "registered"], [null, "around"], ["library", "deferred"]]);
        assert_eq!(names(&rows), expected, "{nvtx:?}");
        assert_eq!(in_nsys.as_array().unwrap()[..2], expected.as_array().unwrap()[..2], "{nvtx:?}");

        // The timestamps were nsys's, which counts in other units.
        let [around, deferred] =
            [1, 2].map(|row| ["start_ns", "end_ns"].map(|end| rows[row][end].as_i64().unwrap()));
        assert!(around[0] < deferred[0] && deferred[1] < around[1], "{around:?} {deferred:?}");
        assert!(deferred[1] - deferred[0] > 29_000_000);
    }
}

#[test]
fn nccl_reaches_both() {
    let script = "import ctypes as c, sys
nccl = c.CDLL(sys.argv[1])
nccl.ncclGroupStart()
nccl.ncclAllReduce(None, None, c.c_size_t(1000), 7, 2, None, None)";
    let nccl = dep("clients/nccl/nvidia/nccl/lib/libnccl.so.2");
    let (in_nsys, rows) =
        record_in_both(&prefix("bin/nvtxide"), &[&"python3", &"-c", &script, &nccl]);
    assert_eq!(in_nsys, json!([["NCCL", "ncclGroupStart"], ["NCCL", "ncclAllReduce"]]));
    assert_eq!(names(&rows), in_nsys);
    assert_eq!(rows[1]["payload"]["Message size [bytes]"], 4000);
}
