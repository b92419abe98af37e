//! The hook protocol. The input is what a hook finds on stdin.

use hookward_agents::{Event, FileChange, Payload, Verdict};
use serde_json::Value;

use super::world::{TOKEN, World, assert_fit_to_show, assert_well_formed, planted};

pub fn check(input: &[u8]) {
    let input = planted(input);
    let strict = serde_json::from_slice::<Value>(&input).ok();
    let payload = match Payload::read(input.as_slice()) {
        Ok(payload) => payload,
        Err((error, event)) => {
            assert!(
                !strict.is_some_and(|value| value.is_object()),
                "a valid payload was refused"
            );
            assert_ne!(event, Event::Other, "a broken payload would pass");
            return assert_fit_to_show(&error.to_string());
        }
    };
    for (name, value) in strict.iter().filter_map(Value::as_object).flatten() {
        assert_eq!(payload.field(name), Some(value));
    }
    World::with(|world| {
        if let Ok(Some(change)) = FileChange::of(&payload, &world.env) {
            check_change(&change);
        }
        for hook in [
            &hookward_scan::HOOK,
            &hookward_shell::HOOK,
            &hookward_memory::gate::HOOK,
        ] {
            match (hook.decide)(&payload, &world.env) {
                Ok(response) => {
                    assert_well_formed(&response);
                    if let Verdict::ReplaceOutput(output) = &response.verdict {
                        assert_same_shape(payload.field("tool_response").unwrap(), output);
                    }
                }
                Err(error) => assert_fit_to_show(&error.to_string()),
            }
        }
    });
}

/// The last text that a change puts in is in its result.
fn check_change(change: &FileChange) {
    assert!(change.path.is_absolute());
    let fragments = change.fragments();
    let before: String = fragments
        .iter()
        .map(|(old, _)| old.replace('\n', "\r\n"))
        .collect();
    if let (Some(after), Some((_, new))) = (change.apply(&before), fragments.last()) {
        assert!(after.contains(new));
    }
}

/// The client ignores a replacement of another shape, and shows the secret.
fn assert_same_shape(original: &Value, redacted: &Value) {
    match (original, redacted) {
        (Value::String(_), Value::String(_)) => {}
        (Value::Array(original), Value::Array(redacted)) => {
            assert_eq!(original.len(), redacted.len());
            original
                .iter()
                .zip(redacted)
                .for_each(|(before, after)| assert_same_shape(before, after));
        }
        (Value::Object(original), Value::Object(redacted)) => {
            assert!(original.keys().eq(redacted.keys()));
            original
                .iter()
                .for_each(|(name, before)| assert_same_shape(before, &redacted[name]));
            let stdout = redacted.get("stdout").and_then(Value::as_str);
            assert!(
                !stdout.is_some_and(|text| text.contains(&*TOKEN)),
                "the token was left in the output"
            );
        }
        _ => assert_eq!(original, redacted),
    }
}
