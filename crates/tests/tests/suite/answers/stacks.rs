use super::*;

fn hung(odd: fn(&mut Program)) -> Job {
    let job = Job::of_ranks(6, |program, rank| {
        (0..500).for_each(|step| _ = program.range(&format!("step {step}"), 1));
        if rank == 4 {
            odd(program);
        } else {
            program.push("step 500").wait(2).push(&format!("NCCL/allreduce, op_id = {rank}"));
            program.wait(6000).mark("timeout");
        }
    });
    job.with_process(None, |launcher| _ = launcher.push("launch"))
}

#[test]
fn equal_stacks_are_collapsed_and_the_odd_one_comes_first() {
    let job = hung(|program| _ = program.push("step 500").push("load"));
    assert_eq!(
        job.list("stacks", "", "stacks", "ranges ranks age_ns alive"),
        json!([
            [["step 500", "load"], [4], 0, false],
            [["step 500", "allreduce"], [0, 1, 2, 3, 5], 6000 * MS, false],
            [["launch"], [], 0, false],
        ])
    );
    let text = job.command("stacks", "").quietly();
    assert!(text.starts_with("rank 4, pid 500") && text.contains("ranks 0-3,5 ("), "{text}");
    assert!(text.contains("at least   6.00 s    NCCL:allreduce\n"), "{text}");
    let table = job.command("stats", "--by-rank").quietly();
    assert!(!table.contains("No rank lags") && table.contains("nvtxide stacks"), "{table}");
}

#[test]
fn a_rank_that_is_in_no_range_may_be_the_odd_one() {
    assert_eq!(
        hung(|_| {}).list("stacks", "--top 1", "stacks", "ranges ranks"),
        json!([[[], [4]]])
    );
    let finished = Job::of_ranks(2, |program, _| _ = program.range("step", 1));
    assert_eq!(finished.command("stacks", "").quietly(), "No range was left open.\n");
}

#[test]
fn a_loop_that_lacks_a_pop_takes_few_lines() {
    let job = Job::of(|program| (0..5000).for_each(|_| _ = program.push("step").wait(1)));
    let text = job.command("stacks", "").quietly();
    assert!(text.lines().count() == 2 && text.contains("step (the innermost of 5000)"), "{text}");
    assert_eq!(job.list("stacks", "", "stacks", "ranges"), json!([[vec!["step"; 5000]]]));
}

#[test]
fn a_started_range_is_listed_however_many_were_open_and_whoever_ends_the_others() {
    for is_ended_elsewhere in [false, true] {
        let job = Job::of(|program| {
            let (own, other) = (program.thread, program.writer.add_thread(2, ""));
            let [request, stuck] = ["request", "stuck"].map(|name| program.label(name));
            let writer = &mut program.writer;
            let ids = Vec::from_iter((0..100).map(|ns| writer.at(own, ns).start(request, None)));
            writer.at(own, 100).start(stuck, None);
            for id in ids {
                writer.at(if is_ended_elsewhere { other } else { own }, 200).end(0, id);
            }
            (0..5000).for_each(|_| _ = program.range("step", 1));
            program.push("idle");
        });
        assert_eq!(job.list("stacks", "", "stacks", "ranges"), json!([[["stuck", "idle"]]]));
    }
}
