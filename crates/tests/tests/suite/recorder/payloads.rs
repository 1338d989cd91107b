//! Payloads, counters and deferred events.

use super::events::assert_lines;
use super::*;

pub const FIELDS: [&str; 6] = [
    "Mark 0 data:title #ff0000ff {which=1 either={f=1.5} point={x=-1 y=0.5} list=[1 -2 3] \
     modes=['write' 'read|write'] pointed='far' handle='known' half=-2.5 precise=0.75}",
    "PushPop 0 data:both ends {text='αb' count=2 items=[7 8] last=-9 x=-1 y=0.5}",
    "Mark 0 data:too short {x=-1 y=null}",
    "Mark 0 data:cycle",
    "Mark 0 data:no schema",
    "Mark 0 data:raw '01fe'",
];

pub const COUNTERS: [&str; 6] = [
    "Counter 0 data:queue -2",
    "Counter 0 data:queue 0.5",
    "Counter 0 data:queue 0",
    "Counter 0 data:memory {used=3 free=4}",
    "Counter 0 data:queue 10",
    "Counter 0 data:queue 11",
];

pub const DEFERRED: [&str; 4] = [
    "StartEnd 0 data:one",
    "StartEnd 0 data:two",
    "StartEnd 0 data:device",
    "StartEnd 0 data:wall",
];

#[test]
fn schemas_decode_to_named_fields() {
    let (seen, _folder) = recorded("payloads", "fields", &[]);
    assert_lines(&seen, &FIELDS);
    let reasons = [
        "payloads that are too large or too deep",
        "payloads with an unknown schema",
        "schemas and enums that are not valid",
    ];
    assert_eq!(seen.unkept(), reasons.map(|reason| (reason, 1)));
}

#[test]
fn counters_keep_their_values_and_batch_times() {
    let (seen, _folder) = recorded("payloads", "counters", &[]);
    assert_eq!(seen.lines(), COUNTERS);
    assert_eq!(seen.rows[5].start_ns - seen.rows[4].start_ns, 500);
}

#[test]
fn deferred_events_keep_their_own_times() {
    let (seen, _folder) = recorded("payloads", "deferred", &[]);
    assert_eq!(seen.lines(), DEFERRED);
    let times =
        Vec::from_iter(seen.rows.iter().map(|row| (row.start_ns, row.duration_ns.unwrap())));
    assert_eq!(times[..3], [(0, 100), (50, 200), (1200, 200)]);
    assert!(times[3].0 > 100_000_000_000 && times[3].1 == 400, "{times:?}");
}

#[test]
fn lengths_and_padding_are_as_specified() {
    let (seen, _folder) = recorded("payloads", "layouts", &[]);
    let expected = [
        "Mark 0 data:nested {inner={a=1 b=2} next=3}",
        "Mark 0 data:negative length {count=-1 items=[] last=7}",
        "Mark 0 data:range id {last=6}",
        "Mark 0 data: {shape=[2 2] cells=[1 2 3 4] last=5}",
    ];
    assert_eq!(seen.lines(), expected);
}
