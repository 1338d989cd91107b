use super::{Recording, SCRIPTED, columns, items, perfetto_rows};
use nvtxide_tests::{Run, sqlite_rows};
use serde_json::{Value, json};

fn rows(recording: &Recording, flags: &str, keys: &str) -> Value {
    columns(items(&recording.stats(flags)["ranges"]), keys)
}

#[test]
fn figures_agree_with_the_events() {
    let recording =
        Recording::of_script(&format!("thread {}", "push outer nest 30 pop ".repeat(200)));
    let events = recording.events("");
    let stats = recording.stats("--sort count");
    assert_eq!(
        columns(items(&stats["ranges"]), "name count"),
        json!([["level", 12000], ["outer", 400]])
    );

    for row in items(&stats["ranges"]) {
        let ns = |object: &Value, key: &str| object[key].as_u64().unwrap();
        let own = || events.iter().filter(|event| event["name"] == row["name"]);
        let mut durations =
            Vec::from_iter(own().map(|event| ns(event, "end_ns") - ns(event, "start_ns")));
        durations.sort_unstable();
        let count = durations.len();
        let outermost = own().filter(|event| ns(event, "depth") <= 1);
        let total = outermost.map(|event| ns(event, "end_ns") - ns(event, "start_ns")).sum::<u64>();
        assert_eq!(ns(row, "total_ns"), total);
        assert_eq!(ns(row, "self_ns"), own().map(|event| ns(event, "self_ns")).sum::<u64>());
        assert_eq!([ns(row, "min_ns"), ns(row, "max_ns")], [durations[0], durations[count - 1]]);
        assert!(ns(row, "mean_ns").abs_diff(durations.iter().sum::<u64>() / count as u64) <= 1);
        let median = durations[count / 2 - 1].midpoint(durations[count / 2]);
        for (key, exact) in [("median_ns", median), ("p99_ns", durations[count * 99 / 100 - 1])] {
            assert!(ns(row, key).abs_diff(exact) <= exact / 100, "{key} of {row} is {exact}");
        }
    }
    let [level, outer] = items(&stats["ranges"]) else { unreachable!() };
    assert_eq!(
        level["self_ns"].as_u64().unwrap() + outer["self_ns"].as_u64().unwrap(),
        outer["total_ns"]
    );
}

#[test]
fn csv_has_the_rows_of_json() {
    let recording = Recording::of_every_kind();
    let csv = recording.command("stats", "--format csv").succeed();
    let header = "domain,name,count,total_ns,self_ns,mean_ns,median_ns,p99_ns,min_ns,max_ns";
    let mut expected = format!("{header}\n");
    for row in items(&rows(&recording, "", &header.replace(',', " "))) {
        expected += &row.to_string().replace("null", "").replace(['[', '"'], "").replace(']', "\n");
    }
    assert_eq!(csv.stdout, expected);
    assert!(csv.stderr.contains("never popped"), "{}", csv.stderr);
}

#[test]
fn a_tree_has_a_row_for_each_path() {
    let recording =
        Recording::of_script("push b push x pop push x pop pop push a push y push x pop pop pop");
    assert_eq!(
        rows(&recording, "--tree --sort name", "depth name count"),
        json!([[0, "a", 1], [1, "y", 1], [2, "x", 1], [0, "b", 1], [1, "x", 2]])
    );
    assert_eq!(rows(&recording, "--tree --name y", "name"), json!([["a"], ["y"]]));
    assert_eq!(rows(&recording, "--tree --sort count --top 1", "name"), json!([["b"], ["x"]]));
    assert_eq!(rows(&recording, "--sort count --top 2", "name count"), json!([["x", 3], ["a", 1]]));
    let table = recording.command("stats", "--tree --sort name").quietly();
    assert!(table.contains("s  a\n") && table.contains("s      x\n"), "{table}");
}

#[test]
fn a_very_deep_tree_stays_small() {
    let table = Recording::of_script("nest 100000").command("stats", "--tree").quietly();
    assert_eq!(table.lines().count(), 1 + 100_000);
    assert!(table.ends_with("[99999] level\n") && table.lines().all(|line| line.len() < 200));
}

#[test]
fn unclosed_ranges_and_stray_pops_are_named_and_in_no_figure() {
    let recording = Recording::of_script(
        "push step pop pop pop push step push inner pop sleep 5 mark late kill",
    );
    let stats = recording.stats("--sort name");
    assert_eq!(columns(items(&stats["ranges"]), "name count"), json!([["inner", 1], ["step", 1]]));
    let tid = &recording.events("")[0]["tid"];
    assert_eq!(columns(items(&stats["unclosed"]), "name count tid"), json!([["step", 1, tid]]));
    assert_eq!(
        columns(items(&stats["strays"]), "call after count tid"),
        json!([["pop", "step", 2, tid]])
    );

    for text in [&recording.command("stats", "").quietly(), &recording.summary] {
        assert!(text.contains(&format!("\"step\" on thread {tid}")), "{text}");
        assert!(text.contains(&format!("2 pops on thread {tid}")), "{text}");
    }
    let killed = Recording::of_script("push main push step pop kill");
    assert_eq!(rows(&killed, "--tree", "name count max_ns")[0], json!(["main", 0, null]));
}

#[test]
fn ranks_are_apart_and_the_straggler_is_named() {
    let usual = "took compute 10 10000000 took io 1 50000000";
    let recording =
        Recording::of_ranks(&[usual, usual, "took compute 10 20000000 took io 1 52000000", usual]);
    assert_eq!(rows(&recording, "--name compute", "count"), json!([[40]]));
    assert_eq!(
        rows(&recording, "--by-rank --name compute --top 1", "rank count"),
        json!([[2, 10]])
    );
    assert_eq!(
        rows(&recording, "--by-rank --rank 0,2-3 --name io --sort name", "rank"),
        json!([[0], [2], [3]])
    );
    assert_eq!(
        columns(items(&recording.stats("--by-rank")["stragglers"]), "rank name"),
        json!([[2, "compute"]])
    );
    let table = recording.command("stats", "--by-rank").quietly();
    assert!(table.contains("spent 200 ms in \"compute\", against 100 ms"), "{table}");
    assert!(recording.summary.contains("nvtxide stats trace --by-rank"), "{}", recording.summary);
}

#[test]
fn a_window_or_a_domain_selects_rows() {
    let recording = Recording::of_every_kind();
    assert_eq!(
        rows(&recording, "--domain net", "domain name"),
        json!([["net", "exchange"], ["net", "send"]])
    );

    let recording =
        Recording::of_script("push early pop sleep 1 mark middle sleep 1 push late pop");
    let middle = &recording.events("")[1]["start_ns"];
    assert_eq!(rows(&recording, &format!("--from {middle}ns"), "name"), json!([["late"]]));
    assert_eq!(rows(&recording, &format!("--to {middle}ns"), "name"), json!([["early"]]));
}

#[test]
fn a_mistaken_selection_is_explained() {
    let recording = Recording::of_every_kind();
    for (flags, status, cause) in [
        ("--from 5", 2, "unit"),
        ("--from 2s --to 1s", 2, "--from is later than --to"),
        ("--rank 7", 2, "no process of the chosen ranks"),
        ("--rank 3-1", 2, "lower rank"),
        ("--rank mine", 2, "not started by MPI"),
        ("--domain nett", 0, "no domain \"nett\"; it has default, net"),
    ] {
        let ran = recording.command("stats", flags).finish();
        assert!(
            ran.status.code() == Some(status) && ran.stderr.contains(cause),
            "{flags}: {ran:?}"
        );
    }
}

#[test]
fn the_summary_shows_the_top_ranges_or_why_there_are_none() {
    let summary = Recording::of_script("took slow 3 1000000000 distinct 50 mark done").summary;
    assert!(summary.contains("53 ranges, 1 mark from 1 process"), "{summary}");
    assert!(summary.contains("3.00 s    3.00 s          3    1.00 s  slow"), "{summary}");
    assert!(
        summary.lines().count() < 20 && summary.contains("Next: nvtxide stats trace"),
        "{summary}"
    );
    let summary = Recording::of_script("distinct 1100000").summary;
    assert!(
        summary.contains("1100000 ranges") && summary.contains("such as \"name #\""),
        "{summary}"
    );
    let summary = Recording::with_flags("--group none", &*SCRIPTED, ["distinct", "5"]).summary;
    assert!(summary.contains("  name 4\n") && !summary.contains("grouped"), "{summary}");
    assert!(Recording::of("true", [""; 0]).summary.contains("NVTX_DISABLE"));
}

#[test]
fn cut_ranges_are_in_no_figure_and_are_flagged_in_exports() {
    // The flight recorder keeps the last pop, but not its push.
    let script = "push main distinct 100000 push step pop pop".split(' ');
    let recording = Recording::with_flags("--max-size 1M --keep-newest", &*SCRIPTED, script);
    let ran = recording.command("stats", "--format json").succeed();
    assert!(ran.stderr.contains("events are missing"), "{}", ran.stderr);
    let stats = super::json(&ran.stdout);
    let names =
        Vec::from_iter(items(&stats["ranges"]).iter().map(|row| row["name"].as_str().unwrap()));
    assert!(
        names.contains(&"step")
            && names.iter().all(|name| *name == "step" || name.starts_with("name "))
    );
    assert_eq!(stats["left_out"][0]["what"], "cut ranges");

    let cut = json!([[stats["left_out"][0]["count"]]]);
    for name in ["cut.sqlite", "cut.pftrace"] {
        recording.command("export", "-o").arg(name).succeed();
    }
    let query = "select count(*) from NVTX_EVENTS e join NVTXIDE_CUT_RANGES on e.rowid = eventRowId
        where text in ('main', '(unknown)')";
    assert_eq!(sqlite_rows(&recording.path("cut.sqlite"), query), cut);
    let query = "select count(*) from slice where extract_arg(arg_set_id, 'debug.cut')";
    assert_eq!(perfetto_rows(&recording.path("cut.pftrace"), [query]), [cut]);
}
