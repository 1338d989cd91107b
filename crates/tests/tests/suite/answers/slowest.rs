use super::*;

/// Each rank warms up for three steps. Then rank 2 stalls in `read`, and rank 5 in no descendant.
fn job() -> Job {
    Job::of_ranks(8, |program, rank| {
        for step in 0..40 {
            program.push_with(&format!("step {step}"), Some(step * 10)).push("load");
            program.range("io/read", if (rank, step) == (2, 31) { 201 } else { 1 }).pop();
            program.push("forward");
            (0..10).for_each(|op| {
                _ = program.range(&"op".repeat(op + 1), if step < 3 { 50 } else { 2 })
            });
            program.pop().wait(if (rank, step) == (5, 20) { 100 } else { 0 }).pop();
        }
    })
}

#[test]
fn a_stall_is_listed_with_its_cause_despite_the_warm_ups() {
    let job = job();
    let calls =
        job.list("slowest", "step", "calls", "index rank duration_ns cause payload warm_up");
    assert_eq!(items(&calls).len(), 10);
    assert_eq!(calls[0], json!([0, 0, 501 * MS, "forward", 0, true]));
    assert_eq!(calls[8], json!([31, 2, 221 * MS, "read", 310, false]));
    assert_eq!(calls[9], json!([20, 5, 121 * MS, null, 200, false]));

    let table = job.command("slowest", "step --rank 2").quietly();
    assert!(table.contains("has 40 calls, and a typical one takes 21."), "{table}");
    assert!(table.contains("+200 ms in load > io:read (step 31; payload 310)"), "{table}");
    assert!(table.contains("in forward (warm-up; step 0"), "{table}");
}

#[test]
fn a_name_may_be_given_in_several_ways_and_a_wrong_one_is_told() {
    let job = job();
    for name in ["step #", "step 31", "ste"] {
        let mut slowest = job.command("slowest", "--rank 2 --from 1600ms --top 1 --format json");
        assert_eq!(json(&slowest.arg(name).quietly())["calls"][0]["name"], "step 31");
    }
    let table = job.command("slowest", "--rank 2").arg("step 31").quietly();
    assert!(table.contains("has 1 call,") && !table.contains("warm-up"), "{table}");
    assert!(table.contains("+200 ms in load > io:read"), "{table}");
    assert_eq!(job.list("slowest", "io:read --top 1", "calls", "index rank"), json!([[31, 2]]));
    assert_eq!(job.rows("--name io:read", "name count"), json!([["read", 320]]));
    let ran = job.command("slowest", "stop").finish();
    assert!(ran.status.code() == Some(2) && ran.stderr.contains("such as \"step #\""), "{ran:?}");
}

#[test]
fn the_index_counts_over_the_threads_of_a_process() {
    let job = Job::of(|program| {
        for thread in 0..5 {
            program.thread(thread, "").wait((10 * thread).into());
            program.range("request", if thread == 3 { 9 } else { 1 });
        }
    });
    assert_eq!(job.list("slowest", "request --top 1", "calls", "index tid"), json!([[3, 3]]));
}
