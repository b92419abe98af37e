//! The hook protocol. The input is what a hook finds on stdin.

use hookward_agents::Payload;
use serde_json::Value;

use super::world::{TOKEN, World, assert_fit_to_show, assert_well_formed, planted};

pub fn check(input: &[u8]) {
    let input = planted(input);
    let strict = serde_json::from_slice::<Value>(&input).unwrap_or_default();
    let payload = match Payload::read(input.as_slice()) {
        Ok(payload) => payload,
        Err((error, _)) => {
            assert!(!strict.is_object(), "a valid payload was refused");
            return assert_fit_to_show(&error.to_string());
        }
    };
    World::with(|world| {
        for hook in [
            &hookward_policy::SECRET_SCAN,
            &hookward_policy::BASH_GUARD,
            &hookward_memory::gate::HOOK,
        ] {
            let answer = hook.answer(&payload, &world.env);
            assert_well_formed(&answer);
            let output = answer
                .stdout
                .as_ref()
                .and_then(|json| json["hookSpecificOutput"].get("updatedToolOutput"));
            if let (Some(original), Some(output)) = (strict.get("tool_response"), output) {
                assert_same_shape(original, output);
            }
        }
    });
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
