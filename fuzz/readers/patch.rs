//! The `apply_patch` format. The input is the first sections of a patch, whose last one adds a token.

use hookward_agents::Payload;
use serde_json::json;

use super::world::{TOKEN, World, assert_well_formed, planted_text};

pub fn check(input: &[u8]) {
    let (sections, token) = (planted_text(input), &*TOKEN);
    let patch =
        format!("*** Begin Patch\n{sections}\n*** Add File: last.py\n+{token}\n*** End Patch\n");
    let call = json!({
        "turn_id": "1", "hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": {"command": patch},
    });
    let payload = Payload::read(call.to_string().as_bytes()).ok().unwrap();
    World::with(|world| {
        assert_well_formed(&hookward_memory::gate::HOOK.answer(&payload, &world.env));
        let answer = hookward_policy::SECRET_SCAN.answer(&payload, &world.env);
        assert_well_formed(&answer);
        assert!(answer.denial.is_some(), "an earlier section hid the token");
    });
}
