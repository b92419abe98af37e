//! Editing other people's files. The input is tried as a settings file, and as a text that gets our block.

use hookward_setup::RoundTrip;
use serde_json::Value;

pub fn check(input: &[u8]) {
    if let Some(trip) = RoundTrip::of_settings(input) {
        check_settings(input, &trip);
    }
    RoundTrip::of_blocks(input).for_each(|trip| check_block(input, &trip));
}

fn check_settings(original: &[u8], trip: &RoundTrip) {
    assert!(parsed(&trip.added).unwrap()["hooks"]["PreToolUse"].is_array());
    assert_same(&trip.added_again, &trip.added);
    let after = parsed(&trip.removed).unwrap();

    // A blank file is taken as an empty object.
    let Some(before) = parsed(original) else {
        return assert_eq!(after, serde_json::json!({}));
    };
    let hooks = before["hooks"].to_string();
    let had_our_hooks = ["secret-scan", "bash-guard", "memory-gate"]
        .iter()
        .any(|name| hooks.contains(name));
    // A container that was empty goes with our entries: only the backup knows that it was there.
    let mut containers = vec![
        &before,
        &before["hooks"],
        &before["permissions"],
        &before["permissions"]["deny"],
    ];
    containers.extend(
        before["hooks"]
            .as_object()
            .into_iter()
            .flat_map(|events| events.values()),
    );
    if !had_our_hooks && !containers.into_iter().any(is_empty) {
        return assert_same(&trip.removed, original);
    }
    for (key, value) in before.as_object().unwrap() {
        assert!(
            key == "hooks" || key == "permissions" || after[key] == *value,
            "`{key}` changed"
        );
    }
}

fn check_block(original: &[u8], trip: &RoundTrip) {
    assert_same(&trip.added_again, &trip.added);
    if String::from_utf8_lossy(original).contains("hookward:") {
        return;
    }
    // An unfinished last line has to be ended before a block can follow it.
    let added_break = trip
        .removed
        .strip_prefix(original)
        .expect("the user's text changed");
    assert!(
        added_break.is_empty()
            || (!original.ends_with(b"\n") && matches!(added_break, b"\n" | b"\r\n"))
    );
}

fn parsed(text: &[u8]) -> Option<Value> {
    serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)).ok()
}

fn is_empty(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(|it| it.is_empty())
}

#[track_caller]
fn assert_same(left: &[u8], right: &[u8]) {
    assert_eq!(
        left.escape_ascii().to_string(),
        right.escape_ascii().to_string()
    );
}
