//! Many hooks at once, as parallel agents start them.

use std::sync::Barrier;

use serde_json::Value;

use super::{Hardship, NOTE, STATE};

const HOOKS: usize = 200;

#[test]
fn two_hundred_hooks_at_once_each_give_their_verdict_and_log_it_whole() {
    let (place, start) = (Hardship::new(), Barrier::new(HOOKS));
    let call = |number: usize| {
        start.wait();
        match number % 5 {
            0 => place
                .write("secret-scan", "app.py", &place.token)
                .denies("github-pat"),
            1 => place.bash("git push").denies("push"),
            2 => place
                .write_note(NOTE)
                .success()
                .says(r#""permissionDecision":"ask""#),
            3 => place.run("commit-scan", &[], "").exits(1).says("leak.txt"),
            _ => place.bash("ls").passes(),
        }
    };
    std::thread::scope(|scope| {
        (0..HOOKS).for_each(|number| drop(scope.spawn(move || call(number))))
    });

    let log = place.sandbox.read(&format!("{STATE}/log.jsonl"));
    let records: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    for hook in ["secret-scan", "bash-guard", "memory-gate", "commit-scan"] {
        assert_eq!(
            records
                .iter()
                .filter(|record| record["hook"] == hook)
                .count(),
            HOOKS / 5,
            "{hook}"
        );
    }
}
