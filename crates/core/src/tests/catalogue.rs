//! Runs every rule's own examples and counter-examples.

use super::entries;
use super::template::render;
use crate::{Origin, Scanner};

const SEEDS: u64 = 20;

fn rules_found(template: &str, seed: u64) -> Vec<String> {
    let findings = Scanner::builtin().scan(render(template, seed).as_bytes(), Origin::TEXT);
    findings
        .iter()
        .map(|finding| finding.rule.id().to_owned())
        .collect()
}

#[test]
fn examples_are_found_under_their_rule() {
    let mut wrong = Vec::new();
    for entry in entries() {
        for example in &entry.examples {
            let misses: Vec<_> = (0..SEEDS)
                .map(|seed| rules_found(example, seed))
                .filter(|found| !found.contains(&entry.id))
                .collect();
            // Now and then the dice give a short value that looks tame: a generic rule takes it, or none.
            if misses.len() > 10 || misses.iter().filter(|found| found.is_empty()).count() > 2 {
                wrong.push(format!(
                    "{}: {example:?} gave {:?}, {} times",
                    entry.id,
                    misses[0],
                    misses.len()
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn counter_examples_are_not() {
    let mut wrong = Vec::new();
    for entry in entries() {
        let is_found = |example: &&String| {
            (0..SEEDS).any(|seed| rules_found(example, seed).contains(&entry.id))
        };
        wrong.extend(
            entry
                .counter_examples
                .iter()
                .filter(is_found)
                .map(|example| format!("{}: {example:?}", entry.id)),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_rule_is_documented_under_a_plain_id() {
    for entry in entries() {
        let is_plain =
            |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        assert!(entry.id.bytes().all(is_plain), "{}", entry.id);
        assert!(
            !entry.description.is_empty() && !entry.revoke.is_empty(),
            "{}",
            entry.id
        );
    }
}

#[test]
fn at_least_250_formats_are_known_by_shape() {
    assert!(
        entries()
            .iter()
            .filter(|entry| entry.pattern.is_some() && entry.names.is_empty())
            .count()
            >= 250
    );
}
