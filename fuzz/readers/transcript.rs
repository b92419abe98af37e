//! Transcripts. The input is the rows of one, which is searched for leaks and then scrubbed.

use std::fs;

use hookward_scan::transcripts::find_leaks;
use serde_json::{Value, json};

use super::world::{TOKEN, World, planted};

const TRANSCRIPT: &str = "~/.claude/projects/shop/one.jsonl";

pub fn check(input: &[u8]) {
    let prompt = json!({"type": "user", "timestamp": 0, "message": {"content": *TOKEN}});
    let before = [format!("{prompt}\n").into_bytes(), planted(input)].concat();
    let after = World::with(|world| {
        world.write(TRANSCRIPT, &before);
        // Agents keep records in the temporary folder too, and the machine's own must be left alone.
        let env = world
            .env
            .clone()
            .with_var("TMPDIR", world.project.join("tmp"));
        let found = find_leaks(&env, &|_, _| {}).unwrap();
        assert!(found.unreadable.is_empty() && !found.leaks.is_empty());
        assert!(found.scrub(&|_, _| {}).failed.is_empty());
        fs::read(env.resolve(TRANSCRIPT.as_ref(), &world.project)).unwrap()
    });
    assert!(
        !String::from_utf8_lossy(&after).contains(&*TOKEN),
        "a copy was left"
    );
    let rows = |text: &[u8]| -> Vec<bool> {
        let rows = text.split(|byte| *byte == b'\n');
        rows.map(|row| serde_json::from_slice::<Value>(row).is_ok())
            .collect()
    };
    let (before, after) = (rows(&before), rows(&after));
    assert_eq!(before.len(), after.len());
    assert!(
        before
            .iter()
            .zip(after)
            .all(|(was_valid, is_valid)| is_valid || !was_valid),
        "a row was damaged"
    );
}
