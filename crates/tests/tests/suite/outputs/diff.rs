use super::{Recording, columns, items, json};
use nvtxide_tests::{Ran, Run};
use serde_json::json;

fn diff(before: &Recording, after: &Recording, flags: &str) -> Ran {
    before.command("diff", flags).arg(after.path("trace")).finish()
}

#[test]
fn a_regression_fails_and_every_change_is_named() {
    let before = Recording::of_script(
        "took slow 20 10000000 took mild 20 10000000 took fast 20 10000000 took steady 20 1000000 took old 1 5000",
    );
    let after = Recording::of_script(
        "took slow 20 15000000 took mild 20 10500000 took fast 20 5000000 took steady 90 1000000 took young 1 5000",
    );
    let ran = diff(&before, &after, "--fail-above 10 --format json");
    assert_eq!(ran.status.code(), Some(1));
    assert_eq!(
        columns(items(&json(&ran.stdout)["ranges"]), "name verdict change_percent after_count"),
        json!([
            ["slow", "REGRESSION", 50.0, 20],
            ["mild", "slower", 5.0, 20],
            ["fast", "faster", -50.0, 20],
            ["young", "new", null, 1],
            ["old", "gone", null, 0],
            ["steady", "same", 0.0, 90],
        ])
    );
    for flags in ["", "--fail-above 60", "--fail-above 10% --name fast --name mild"] {
        assert!(diff(&before, &after, flags).status.success(), "{flags}");
    }
    let markdown = diff(&before, &after, "--fail-above 10 --format markdown").stdout;
    assert!(
        markdown.contains("|--:|:--|\n| REGRESSION | +50.0% | 10.0 ms | 15.0 ms |"),
        "{markdown}"
    );
    assert!(
        markdown.contains("2 slower, 1 faster, 1 new, 1 gone, 1 within the noise"),
        "{markdown}"
    );

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let unread =
        before.command("diff", "--fail-above 10").arg(after.path("trace")).stdout(writer).status();
    assert_eq!(unread.unwrap().code(), Some(1));
}

#[test]
fn a_stall_a_tiny_range_or_an_unclosed_one_fails_nothing() {
    let before = Recording::of_script(
        "took step 50 1000000 took tiny 5000 30 took once 1 200000 push end pop",
    );
    let after = Recording::of_script(
        "took step 49 1000000 took step 1 90000000 took tiny 5000 60 took once 1 900000 push end sleep 20 mark late",
    );
    let ran = diff(&before, &after, "--fail-above 0");
    assert!(ran.status.success() && ran.stdout.contains("0 slower"), "{ran:?}");
    assert!(ran.stderr.contains("1 unclosed range"), "{ran:?}");
}

#[test]
fn a_check_that_compares_nothing_is_an_error() {
    let ran = diff(
        &Recording::of_script("push step pop"),
        &Recording::of_script("push step kill"),
        "--fail-above 10",
    );
    assert!(ran.status.code() == Some(2) && ran.stderr.contains("nothing was checked"), "{ran:?}");
}
