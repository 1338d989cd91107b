use super::*;

fn training(program: &mut Program, steps: u32) {
    for step in 0..steps {
        program.push(&format!("step {step}"));
        for layer in 0..3 {
            let id = step * 3 + layer;
            let operator = format!("aten::mm, seq = {id}, op_id = {id}, sizes = [[{}]]", layer % 2);
            program.push(&format!("layer.{layer}")).range(&operator, 1).pop();
        }
        program.wait(1).pop().mark(&format!("done {step}"));
    }
}

#[test]
fn names_are_grouped_alike_on_all_ranks_and_exports_keep_them() {
    let job = Job::of_ranks(4, |program, _| training(program, 10));
    assert_eq!(
        job.rows("--sort name", "name count grouped"),
        json!([
            ["aten::mm", 120, true],
            ["layer.0", 40, false],
            ["layer.1", 40, false],
            ["layer.2", 40, false],
            ["step #", 40, true],
        ])
    );
    assert_eq!(job.list("stats", "", "marks", "name count"), json!([["done #", 40]]));
    assert_eq!(
        job.rows("--group shapes --name mm", "name count"),
        json!([["aten::mm, sizes = [[0]]", 80], ["aten::mm, sizes = [[1]]", 40]])
    );
    assert_eq!(
        job.rows(r"--group ^(layer|aten) --top 2 --sort count", "name")[1],
        json!(["layer"])
    );
    assert_eq!(items(&job.rows("--group none", "name")).len(), 10 + 3 + 30);
    assert!(job.command("stats", "").quietly().contains("grouped into rows such as \"step #\""));
    assert!(!job.command("stats", "--group none").quietly().contains("grouped"));
    assert!(job.command("export", "-o -").quietly().contains("aten::mm, seq = 29, op_id = 29"));
    assert!(job.command("stats", "").quietly().contains("rows such as \"step #\""));
    assert!(job.command("stats", "--name aten").quietly().contains("op_id, were dropped"));
    let ran = job.command("stats", "--group (").finish();
    assert!(ran.status.code() == Some(2) && ran.stderr.contains("--group"), "{ran:?}");
}

#[test]
fn the_whole_trace_decides_which_numbers_recur() {
    // The first events show each layer once, and no request.
    let job = Job::of(|program| {
        for _ in 0..2 {
            for layer in 0..4 {
                program.range(&format!("layer.{layer}"), 1);
            }
            (0..25_000).for_each(|_| _ = program.range("work", 1));
        }
        (0..10_000).for_each(|id| _ = program.range(&format!("request {:08x}", id * 7919), 0));
    });
    assert_eq!(
        job.rows("--sort count --top 3", "name count"),
        json!([["work", 50_000], ["request #", 10_000], ["layer.0", 2]])
    );
}

#[test]
fn a_total_counts_no_instant_twice_however_the_cores_share_a_thread() {
    let mut random = fastrand::Rng::with_seed(1);
    for closes_all in [true, false] {
        let mut covered = [0; 2];
        let job = Job::of(|program| {
            // Each open range's name and start, and the time of its name within it.
            let mut open = Vec::<(usize, i64, i64)>::new();
            for call in 0.. {
                let is_ending = call >= 40_000;
                if is_ending && (open.is_empty() || !closes_all) {
                    break;
                }
                program.wait(random.i64(0..3));
                if !is_ending && (open.len() < 5 || (open.len() < 30 && random.bool())) {
                    let name = if call == 0 { 0 } else { random.usize(..2) };
                    open.push((name, program.now_ns, covered[name]));
                    program.push(["a", "b"][name]);
                } else if let Some((name, start_ns, before_ns)) = open.pop() {
                    covered[name] = before_ns + program.now_ns - start_ns;
                    program.pop();
                }
            }
        });
        assert_eq!(job.rows("--sort name", "total_ns"), json!([[covered[0]], [covered[1]]]));
    }
}

#[test]
fn a_tree_has_shares_and_takes_a_depth_and_a_skip() {
    let job = Job::of(|program| {
        for load_ms in [500, 1, 1, 1] {
            program.push("step").range("load", load_ms);
            program.push("forward").range("mm", 1).range("mm", 1).wait(1).pop().pop();
        }
    });
    assert_eq!(
        job.rows("--tree --skip 1", "name count percent_of_parent"),
        json!([["step", 3, null], ["forward", 3, 75.0], ["mm", 7, 66.7], ["load", 3, 25.0]])
    );
    assert!(job.command("stats", "--tree --skip 1").quietly().contains(" 75.0% "));
    for flags in ["--tree --depth 2", "--depth 2"] {
        assert_eq!(job.rows(flags, "name"), json!([["step"], ["load"], ["forward"]]));
    }
    assert_eq!(job.rows("--skip 1 --top 1", "count max_ns"), json!([[3, 4 * MS]]));
}

#[test]
fn the_turns_of_a_loop_that_lacks_a_pop_share_a_row() {
    let job = Job::of(|program| {
        program.push("main");
        for step in 0..1000 {
            program.push(&format!("step {step}")).range("work", 1);
            if step % 10 != 0 {
                program.pop();
            }
        }
    });
    assert_eq!(
        job.rows("--tree", "depth name count total_ns"),
        json!([[0, "main", 0, 0], [1, "step #", 900, 900 * MS], [2, "work", 1000, 1000 * MS]])
    );
    let table = job.command("stats", "").quietly();
    assert!(
        table.contains("\"step #\" 100 times") && table.contains("open for at least 1.00 s"),
        "{table}"
    );
}

#[test]
fn processes_threads_marks_and_counters_get_rows() {
    let job = Job::new()
        .with_process(Some(0), |program| {
            program.range("work", 3).sample("loss", 2.0).wait(1).sample("loss", 0.5);
            program.thread(7, "loader").range("work", 2).mark("full").sample("loss", 3.5);
        })
        .with_process(Some(0), |program| _ = program.range("work", 1).mark("full"));
    assert_eq!(job.rows("--by-process", "rank pid count"), json!([[0, 100, 2], [0, 200, 1]]));
    assert_eq!(
        job.rows("--by-thread", "pid tid thread"),
        json!([[100, 100, null], [100, 7, "loader"], [200, 200, null]])
    );
    assert_eq!(
        job.list("stats", "", "marks", "name count first_ns last_ns"),
        json!([["full", 2, MS, 2 * MS]])
    );
    assert_eq!(
        job.list("stats", "", "counters", "count min mean max last"),
        json!([[3, 0.5, 2.0, 3.5, 0.5]])
    );
    let table = job.command("stats", "--by-thread").quietly();
    assert!(
        ["loader 7", "  full\n", "0.500  loss\n"].iter().all(|it| table.contains(it)),
        "{table}"
    );
}

#[test]
fn ranks_that_are_late_in_turn_are_named_with_the_cost() {
    let job = |compute_ms: fn(u32, u32) -> i64| {
        Job::of_ranks(4, |program, rank| {
            for step in 0..12 {
                let slowest_ms = (0..4).map(|rank| compute_ms(rank, step)).max().unwrap();
                let own_ms = compute_ms(rank, step);
                program.push(&format!("step {step}")).range("compute", own_ms);
                program.range("allreduce", slowest_ms - own_ms + 1).pop();
            }
        })
    };
    let in_turn = job(|rank, step| if step % 4 == rank { 40 } else { 10 });
    let expected = (0..4).map(|rank| json!([rank, "compute", 3, 90 * MS]));
    let found = in_turn.list("stats", "--by-rank", "stragglers", "rank name late_calls cost_ns");
    assert_eq!(found, Value::from_iter(expected));
    let table = in_turn.command("stats", "--by-rank --tree").quietly();
    assert!(table.contains("ranks 0-3 take turns") && table.contains("cost 360 ms"), "{table}");

    let healthy = job(|rank, step| 10 + i64::from((rank + step) % 3));
    assert!(healthy.command("stats", "--by-rank").quietly().contains("No rank lags"));
}

#[test]
fn one_delay_gets_one_line_however_many_ranges_are_around_it() {
    // The quoted names in each line: the host, the range, and the outermost range that it delays.
    let lines = |in_op: fn(u32, u32) -> i64, in_forward: i64, in_data: i64| {
        let job = Job::of_ranks(4, |program, rank| {
            let on_rank_1 = |ms| if rank == 1 { ms } else { 0 };
            for step in 0..12 {
                program.push("step").range("data", 10 + on_rank_1(in_data));
                program.push("forward").wait(on_rank_1(in_forward));
                program.push("linear").push("linear").range("addmm", 10 + in_op(rank, step));
                program.pop().pop().pop().pop();
            }
        });
        let table = job.command("stats", "--by-rank").quietly();
        let (_, lines) = table.split_once("Stragglers:\n").expect(&table);
        let names = |line: &str| Vec::from_iter(line.split('"').skip(1).step_by(2)).join(" ");
        Vec::from_iter(lines.lines().map(names))
    };
    let steady = |rank, _| if rank == 1 { 30 } else { 0 };
    assert_eq!(lines(steady, 0, 0), ["node addmm step"]);
    assert_eq!(lines(steady, 0, 20), ["node addmm step", "node data step"]);
    assert_eq!(lines(steady, 20, 0), ["node forward step", "node addmm linear"]);
    assert_eq!(lines(|rank, step| if step % 4 == rank { 60 } else { 0 }, 0, 0), ["addmm step"]);
}

#[test]
fn ranks_that_wait_are_not_blamed_when_a_call_is_missing() {
    let job = Job::of_ranks(4, |program, rank| {
        let compute_ms = if rank < 2 { 10 } else { 30 };
        for _ in 0..10 {
            program.range("compute", compute_ms).range("barrier", 31 - compute_ms);
        }
        if rank < 2 {
            program.range("compute", 0).range("barrier", 0);
        } else {
            program.push("compute");
        }
    });
    let found = job.list("stats", "--by-rank", "stragglers", "rank name");
    assert_eq!(found, json!([[2, "compute"], [3, "compute"]]));
}

#[test]
fn the_last_seconds_can_be_chosen_and_an_empty_choice_is_told() {
    let job = Job::of(|program| _ = program.range("early", 1).wait(9000).range("late", 1));
    assert_eq!(job.rows("--last 2s", "name"), json!([["late"]]));
    assert_eq!(job.command("export", "--last 2s -o -").quietly().lines().count(), 1);
    for (verb, flags, message) in [
        ("stats", "--from 1m", "no event in this window; its last call is at 9.00 s"),
        ("export", "--from 1s --to 2s -o -", "no event in this window"),
        ("stats", "--name lost", "no row's name contains \"lost\""),
        ("stats", "--skip 1", "no closed range"),
    ] {
        let stderr = job.command(verb, flags).succeed().stderr;
        assert!(stderr.contains(message) && stderr.lines().count() == 1, "{flags}: {stderr}");
    }
}
