//! The method's rates are measured in crates/stats. These are its verdicts as a user gets them.

use super::*;

/// The exit status, and the verdict on the first row.
fn diff(before: &Job, after: &Job, flags: &str) -> (i32, Value) {
    let mut diff = before.command("diff", flags);
    let ran = diff.arg(after.folder.path()).args(["--fail-above=10", "--format=json"]).finish();
    (ran.status.code().unwrap(), json(&ran.stdout)["ranges"][0]["verdict"].clone())
}

fn steps(ranks: u32, count: u32, ms: impl Fn(u32, u32) -> i64) -> Job {
    Job::of_ranks(ranks, |program, rank| {
        (0..count).for_each(|step| _ = program.range(&format!("step {step}"), ms(rank, step)))
    })
}

#[test]
fn a_rise_of_the_total_cost_fails_whichever_calls_bear_it() {
    let before = steps(8, 30, |_, _| 10);
    for after in [
        steps(8, 30, |_, _| 12),
        steps(8, 30, |_, step| if step % 10 == 9 { 30 } else { 10 }),
        steps(8, 30, |rank, _| if rank == 3 { 26 } else { 10 }),
        steps(8, 90, |_, step| if step == 0 { 900 } else { 12 }),
    ] {
        assert_eq!(diff(&before, &after, ""), (1, json!("REGRESSION")));
        assert_eq!(diff(&after, &before, ""), (0, json!("faster")));
    }
    assert_eq!(diff(&before, &steps(8, 60, |_, _| 10), ""), (0, json!("same")));
}

#[test]
fn what_may_be_chance_is_unclear() {
    let one_call = |ms| steps(1, 1, |_, _| ms);
    assert_eq!(diff(&one_call(4), &one_call(9), ""), (0, json!("unclear")));
    assert_eq!(diff(&one_call(100), &one_call(120), ""), (1, json!("REGRESSION")));

    let warm_up = |ms| steps(4, 20, |_, step| if step == 0 { ms } else { 10 });
    assert_eq!(diff(&warm_up(100), &warm_up(300), ""), (0, json!("unclear")));
    assert_eq!(diff(&warm_up(100), &warm_up(300), "--skip 1"), (0, json!("same")));
}

#[test]
fn a_vast_margin_keeps_to_its_column() {
    let (before, after) = (steps(1, 1, |_, _| 1), steps(1, 1, |_, _| 2));
    let table = before.command("diff", "").arg(after.folder.path()).quietly();
    assert!(table.contains(" mean >999% "), "{table}");
}

#[test]
fn a_single_call_is_judged_by_how_steady_the_longest_range_was() {
    let run = |load_ms, stall_ms| {
        Job::of(|program| {
            program.range("load", load_ms);
            (0..20)
                .for_each(|step| _ = program.range("step", if step == 7 { stall_ms } else { 10 }));
        })
    };
    assert_eq!(diff(&run(100, 10), &run(130, 10), "--name load").0, 1);
    assert_eq!(diff(&run(100, 10), &run(130, 60), "--name load"), (0, json!("unclear")));
    assert_eq!(diff(&run(100, 10), &run(200, 60), "--name load").0, 1);
}

#[test]
fn both_runs_get_the_same_rows() {
    let (short, long) = (steps(1, 2, |_, _| 100), steps(1, 50, |_, _| 200));
    assert_eq!(diff(&short, &long, ""), (1, json!("REGRESSION")));
}
