//! Each call that breaks a rule has a defined result.

use super::*;

const BAD_CALLS: &str = "robustness/bad_calls";

fn each_way(scenario: &str, check: impl Fn(Seen)) {
    for way in Way::ALL {
        let folder = scratch();
        way.host(BAD_CALLS, &folder).arg(scenario).quietly();
        check(Seen::of(&folder));
    }
}

#[test]
fn a_struct_is_read_as_far_as_its_size() {
    let short = [" ", "  #00000007", "  #00000007 32", "  #00000007 40"];
    let whole = [48, 56, 4096, 0].map(|size| format!(" whole #00000007 {size}"));
    let expected = short.into_iter().chain(whole.iter().map(String::as_str));
    let expected = Vec::from_iter(expected.map(|rest| format!("Mark 0{rest}")));
    each_way("sizes", |seen| assert_eq!(seen.lines(), expected));
}

#[test]
fn stale_handles_and_stray_calls_touch_nothing_else() {
    let expected = [
        "StartEnd 0 first",
        "Mark 0 gone:still known",
        "StartEnd 0 second open",
        "PushPop 0 after stray pops",
    ];
    each_way("stale_handles", |seen| {
        assert_eq!(seen.lines(), expected);
        assert_eq!(seen.findings.strays.iter().filter(|stray| stray.is_pop).count(), 2);
    });
}

#[test]
fn names_of_megabytes_are_whole_up_to_the_limit() {
    each_way("long_names", |seen| {
        let lengths = Vec::from_iter(seen.rows.iter().map(|row| row.label.len()));
        assert_eq!(lengths, [1 << 20, 1 << 20, 2 << 20, 3 << 20, (4 << 20) + 1, (16 << 20) - 64]);
        assert_eq!(seen.unkept(), [("the ends of strings over 16 MiB", 1)]);
    });
}

#[test]
fn a_million_levels_of_nesting() {
    let folder = scratch();
    let mut run = Way::Linked.host(BAD_CALLS, &folder);
    assert_eq!(assert_steps_kept(run.args(["nesting", "1000000"]), &folder).0, 0);
}

#[test]
fn domains_past_the_limit_share_one() {
    let (seen, _folder) = recorded(BAD_CALLS, "many_domains", &[]);
    let label = |index| match index {
        ..4093 => format!("{index}:{index}"),
        _ => format!("(further domains):{index}"),
    };
    assert!(seen.rows.into_iter().map(|row| row.label).eq((0..5000).map(label)));
}

#[test]
fn wild_calls_leave_the_host_and_the_trace_sound() {
    for (seed, way) in (1..).zip(Way::ALL.repeat(sized(2, 60))) {
        let folder = scratch();
        let mut run = way.host(BAD_CALLS, &folder);
        run.args(["wild_calls", "10000", &seed.to_string()]).quietly();
        let (mut steps, mut payloads) = (0, 0);
        let findings = each_event(&folder, |event| {
            steps += u32::from(event.name.as_str() == "step" && event.end_ns.is_some());
            payloads += u32::from(matches!(event.payload, Some(Value::Fields(_))));
        });
        assert!(steps == 1 && payloads > 100, "{steps} {payloads} {run:?}");
        assert_eq!(findings.losses, [], "{run:?}");
    }
}
