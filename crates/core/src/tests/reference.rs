//! Holds the fast path equal to plain, slow ways of doing the same.

use std::sync::LazyLock;

use proptest::prelude::*;
use regex::bytes::RegexBuilder;

use super::template::render;
use super::{contexts, entries};
use crate::builtin::Plan;
use crate::bytes::{is_token_byte, stretches};
use crate::formats::matcher::Matcher;
use crate::formats::{Candidate, starts_token};
use crate::grams::MIN_RUN;
use crate::randomness::is_jumbled;
use crate::tables::{RULES, SHAPES};
use crate::{Origin, Scanner};

/// For each rule, whether it is known by shape alone.
static SHAPE_RULES: LazyLock<Vec<bool>> = LazyLock::new(|| {
    entries()
        .iter()
        .map(|entry| entry.names.is_empty())
        .collect()
});
static TEMPLATES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let of_rules = entries()
        .into_iter()
        .flat_map(|entry| [entry.examples, entry.counter_examples].concat());
    // Repeated, so that they are drawn about as often as the rules' many examples.
    let of_contexts = (0..8)
        .flat_map(|_| contexts::cases())
        .map(|case| case.template);
    of_rules.chain(of_contexts).collect()
});

/// Asks every detector about every position, with no prefilter.
fn exhaustive(text: &[u8]) -> Plan {
    let all = || 0..text.len();
    let shapes = || {
        (0..SHAPES.len() as u16)
            .filter(|shape| SHAPE_RULES[usize::from(SHAPES[usize::from(*shape)].rule)])
    };
    Plan {
        candidates: all()
            .filter(|start| starts_token(text, *start))
            .flat_map(|start| shapes().map(move |shape| Candidate { start, shape }))
            .collect(),
        marks: all().collect(),
        escapes: all().collect(),
        jumbled_runs: stretches(text, all(), is_token_byte)
            .filter(|run| run.len() >= MIN_RUN && is_jumbled(&text[run.clone()]))
            .collect(),
        ..Plan::with_every_name(text)
    }
}

/// An example, perhaps with one byte replaced or its end cut off.
fn damaged_example() -> impl Strategy<Value = Vec<u8>> {
    let damage = prop::option::of((any::<prop::sample::Index>(), prop::option::of(any::<u8>())));
    (any::<prop::sample::Index>(), any::<u64>(), damage).prop_map(|(template, seed, damage)| {
        let mut text = render(&TEMPLATES[template.index(TEMPLATES.len())], seed).into_bytes();
        match damage.map(|(place, byte)| (place.index(text.len()), byte)) {
            Some((place, Some(byte))) => text[place] = byte,
            Some((place, None)) => text.truncate(place),
            None => {}
        }
        text
    })
}

proptest! {
    #[test]
    fn the_prefilter_loses_nothing(pieces in prop::collection::vec((damaged_example(), "[ \n\"=:,a_-]{0,3}"), 1..4)) {
        let text: Vec<u8> = pieces.into_iter().flat_map(|(piece, glue)| [piece, glue.into_bytes()].concat()).collect();
        let scanner = Scanner::builtin();
        let (fast, slow) = (scanner.scan(&text, Origin::TEXT), scanner.scan_planned(&text, Origin::TEXT, exhaustive));
        prop_assert_eq!(fast, slow, "{}", String::from_utf8_lossy(&text));
    }

    #[test]
    fn any_bytes_give_findings_inside_the_text(text in prop::collection::vec(prop_oneof![
        any::<u8>().prop_map(|byte| vec![byte]),
        "password|key|Secret|[\"'`|:=,<>(\\\\%@ \n]|\\*\\*|://| -p|[A-Za-z0-9]{16}".prop_map(String::into_bytes),
    ], 0..40).prop_map(|pieces| pieces.concat())) {
        for finding in Scanner::builtin().scan(&text, Origin::TEXT) {
            prop_assert!(finding.range.start < finding.range.end && finding.range.end <= text.len());
        }
    }
}

#[test]
fn compiled_shapes_accept_what_their_regex_accepts() {
    let mut random = fastrand::Rng::with_seed(1);
    for (entry, row) in entries().iter().zip(&RULES) {
        let Some(pattern) = &entry.pattern else {
            continue;
        };
        let anchored = format!("^(?:{pattern})(?:[^A-Za-z0-9]|$)");
        let regex = RegexBuilder::new(&anchored)
            .unicode(false)
            .size_limit(1 << 28)
            .build()
            .unwrap();
        for template in entry.examples.iter().chain(&entry.counter_examples) {
            for seed in 0..3 {
                let mut text = render(template, seed).into_bytes();
                if seed > 0 {
                    text.insert(
                        random.usize(..=text.len()),
                        *random.choice(b"aZ0-_. ").unwrap(),
                    );
                }
                for start in (0..text.len()).filter(|start| starts_token(&text, *start)) {
                    let mut matcher = Matcher::new(&text);
                    let by_table = SHAPES[row.shapes.range()]
                        .iter()
                        .any(|shape| matcher.at(shape, start).is_some());
                    assert_eq!(
                        by_table,
                        regex.is_match(&text[start..]),
                        "{} on {template}",
                        entry.id
                    );
                }
            }
        }
    }
}
