use super::*;
use std::collections::BTreeSet;

/// The rows of a trace in which each of `processes` uses these names in turn.
fn rows(grouping: &str, processes: usize, names: impl Iterator<Item = String>) -> Vec<String> {
    let names = Vec::from_iter(names);
    let grouping: Grouping = grouping.parse().unwrap();
    let nothing_known = Groups::new(&grouping);
    let mut grouper = Grouper::new(&nothing_known).with_census(true);
    for process in 0..processes {
        for (ns, name) in (0..).zip(&names) {
            grouper.count_text(name, process, ns);
        }
    }
    let groups = grouper.census.unwrap_or_default().groups(&grouping);

    let mut grouper = Grouper::new(&groups);
    for name in &names {
        let id = grouper.count_text(name, 0, 0);
        assert_eq!(**grouper.name(id), groups.of(name));
    }
    Vec::from_iter(BTreeSet::from_iter(names.iter().map(|name| groups.of(name).into_owned())))
}

fn auto(count: u64, name: impl Fn(u64) -> String) -> Vec<String> {
    rows("auto", 1, (0..count).map(name))
}

#[test]
fn numbers_that_count_are_replaced() {
    assert_eq!(auto(10, |i| format!("step {i}")), ["step #"]);
    assert_eq!(auto(20_000, |i| format!("iter{i}_fp16")), ["iter#_fp16"]);
    assert_eq!(auto(400, |i| format!("step {}", i / 4)), ["step #"]);
    assert_eq!(auto(3000, |i| format!("epoch {} batch {}", i / 1000, i % 1000)).len(), 1);
    assert_eq!(rows("auto", 8, (0..5).map(|i| format!("step {i}"))), ["step #"]);
}

#[test]
fn a_counter_that_begins_again_in_each_epoch_is_replaced() {
    for word in ["batch ", "TrainBatch_", "val/batch_idx=", "ITER ", "step "] {
        assert_eq!(auto(2000, |i| format!("{word}{}", i % 20)), [format!("{word}#")]);
    }
    assert_eq!(auto(30, |i| format!("batch {}/3", i % 3 + 1)), ["batch #/3"]);
    let layers = auto(1200, |i| format!("batch {} layer {}", i / 2 % 20, i % 2));
    assert_eq!(layers, ["batch # layer 0", "batch # layer 1"]);

    assert_eq!(auto(400, |i| format!("batch {}", 1 << (i % 4))).len(), 4);
    for word in ["step ", "writer ", "net.up_sample."] {
        assert_eq!(auto(400, |i| format!("{word}{}", i % 4)).len(), 4, "{word}");
    }
}

#[test]
fn ids_are_replaced() {
    let hash = |i: u64| (i + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    assert_eq!(auto(3000, |i| format!("request {:04x}", hash(i) >> 48)), ["request #"]);
    assert_eq!(auto(3000, |i| format!("free({:#x})", hash(i) >> (i % 60))), ["free(#)"]);
    let uuid = |i| format!("job {:08x}-beef-4{:03x}-a00f-{i:012X}", hash(i) >> 32, i % 4096);
    assert_eq!(auto(3000, uuid), ["job #"]);
}

#[test]
fn numbers_that_name_a_thing_are_kept() {
    assert_eq!(auto(150, |i| format!("layer.{}", i % 3)), ["layer.0", "layer.1", "layer.2"]);
    assert_eq!(auto(2 * 96, |i| format!("layer.{}", i % 96)).len(), 96);
    assert_eq!(auto(500, |i| format!("size {}", 1 << (i / 100))).len(), 5);
    assert_eq!(auto(2, |i| format!("phase {i}")), ["phase 0", "phase 1"]);
    assert_eq!(auto(3, |i| ["conv2d", "add", "face"][i as usize].into()).len(), 3);
}

#[test]
fn a_long_warm_up_does_not_merge_the_layers() {
    let nothing_known = Groups::new(&"auto".parse().unwrap());
    let mut grouper = Grouper::new(&nothing_known).with_census(true);
    for call in 0..240 {
        let ns = if call == 0 { 0 } else { 1_000_000 + call };
        grouper.count_text(&format!("layer.{}", call % 24), 0, ns);
    }
    let groups = grouper.census.unwrap_or_default().groups(&"auto".parse().unwrap());
    assert_eq!(groups.of("layer.17"), "layer.17");
}

#[test]
fn each_number_of_a_name_is_judged_apart() {
    for (steps, layers) in [(10, 32), (50, 4), (5000, 4)] {
        let rows = auto(steps * layers, |i| format!("step {} layer {}", i / layers, i % layers));
        assert_eq!((rows.len() as u64, &*rows[0]), (layers, "step # layer 0"));
    }
}

#[test]
fn pytorch_fields_are_dropped_but_for_the_sizes_on_request() {
    let names = || {
        (0..6).map(|i| match i % 2 {
            0 => format!(
                "aten::mm, seq = {i}, op_id = {i}, sizes = [[{i}]], input_op_ids = [({i},0)]"
            ),
            _ => format!("MmBackward0, op_id = {i}"),
        })
    };
    assert_eq!(rows("auto", 1, names()), ["MmBackward0", "aten::mm"]);
    let shapes = rows("shapes", 1, names());
    assert_eq!((shapes.len(), &*shapes[2]), (4, "aten::mm, sizes = [[2]]"));
    assert_eq!(rows("none", 1, names()).len(), 6);
}

#[test]
fn a_regex_keeps_what_it_captures_or_replaces_what_it_matches() {
    let names = || ["get /a 1", "get /b 2", "idle"].map(String::from).into_iter();
    assert_eq!(rows(r"^(\w+) /", 1, names()), ["get", "idle"]);
    assert_eq!(rows(r"/\w+ \d", 1, names()), ["get #", "idle"]);
}

#[test]
fn a_pattern_fits_names_with_any_number_for_its_signs() {
    assert!(fits("step # layer 3", "step 17 layer 3") && fits("aten::mm", "aten::mm, seq = 1"));
    assert!(!fits("step # layer 3", "step 17 layer 30") && !fits("step #", "step"));
}
