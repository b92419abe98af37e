//! Scores the engine on the model-labelled development tables, and fails if a score drops.
//!
//! `cargo test --workspace --lib development -- --nocapture` prints the scores and each wrong case.

mod template;

use std::path::Path;

use serde::Deserialize;

use self::template::Renderer;
use crate::{Origin, Scanner, redact_findings};

/// The least share of secrets found and the greatest share of false alarms, in tenths of a percent.
const TABLES_BOUNDS: (usize, usize) = (995, 0);
const CALLS_BOUNDS: (usize, usize) = (990, 0);
/// A secret is shown if this many of its characters in a row are left.
const SHOWN: usize = 8;

#[derive(Default)]
struct Score {
    secrets: usize,
    found: usize,
    harmless: usize,
    false_alarms: usize,
}

impl Score {
    fn add(&mut self, case: &str, is_secret: bool, is_stopped: bool) {
        self.secrets += usize::from(is_secret);
        self.found += usize::from(is_secret && is_stopped);
        self.harmless += usize::from(!is_secret);
        self.false_alarms += usize::from(!is_secret && is_stopped);
        if is_secret != is_stopped {
            eprintln!(
                "{}: {case}",
                if is_secret { "missed" } else { "false alarm" }
            );
        }
    }

    fn check(&self, (least_found, most_false_alarms): (usize, usize)) {
        let Self {
            secrets,
            found,
            harmless,
            false_alarms,
        } = self;
        let score =
            format!("found {found} of {secrets}; false alarms {false_alarms} of {harmless}");
        eprintln!("{score}");
        assert!(found * 1000 >= secrets * least_found, "{score}");
        assert!(
            false_alarms * 1000 <= harmless * most_false_alarms,
            "{score}"
        );
    }
}

/// A section that starts with `=== id file=NAME takes=KINDS`.
struct Context {
    header: &'static str,
    body: &'static str,
}

impl Context {
    fn all(table: &'static str) -> impl Iterator<Item = Self> {
        let sections = table
            .split("\n=== ")
            .skip(1)
            .filter_map(|section| section.split_once('\n'));
        sections.map(|(header, body)| Self { header, body })
    }

    fn option(&self, key: &str) -> &'static str {
        self.header
            .split(' ')
            .find_map(|pair| pair.strip_prefix(key))
            .unwrap_or_default()
    }

    fn is_stopped(&self, renderer: &mut Renderer) -> bool {
        let line_end = if self.option("newline=") == "crlf" {
            "\r\n"
        } else {
            "\n"
        };
        let text = (renderer.render(self.body) + "\n").replace('\n', line_end);
        let content = match self.option("encoding=") {
            "utf-16" => format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            _ => text.into_bytes(),
        };
        let (origin, buffer) = (
            Origin::file(Path::new(self.option("file="))),
            &mut crate::Buffer::default(),
        );
        let scanned =
            Scanner::builtin().scan_reader(content.as_slice(), origin, crate::Binary::Skip, buffer);
        !scanned.unwrap().findings.is_empty()
    }
}

#[test]
fn every_format_in_every_context() {
    let mut score = Score::default();
    for (table, is_secret) in [
        (include_str!("formats.tsv"), true),
        (include_str!("lookalikes.tsv"), false),
    ] {
        for row in table.lines().filter(|row| !row.starts_with('#')).skip(1) {
            let [id, kind, variable, value] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            let takes_it = |context: &Context| {
                context
                    .option("takes=")
                    .split(',')
                    .any(|taken| taken == kind || taken == id)
            };
            for context in Context::all(include_str!("contexts.txt")).filter(takes_it) {
                let case = format!("{id} in {}", context.header);
                let mut renderer = Renderer::new(&case, 0);
                renderer.define(variable, &value.replace("\\n", "\n"));
                score.add(&case, is_secret, context.is_stopped(&mut renderer));
            }
        }
    }
    for negative in Context::all(include_str!("negatives.txt")) {
        for seed in 0..4 {
            score.add(
                negative.header,
                false,
                negative.is_stopped(&mut Renderer::new(negative.header, seed)),
            );
        }
    }
    score.check(TABLES_BOUNDS);
}

/// A file, or without a `path` a command or its output.
#[derive(Deserialize)]
struct Call {
    kind: String,
    secret: bool,
    path: Option<String>,
    text: String,
}

impl Call {
    fn is_stopped(&self, seed: u64) -> bool {
        let mut renderer = Renderer::new(&self.text, seed);
        let text = renderer.render(&self.text);
        let origin = self
            .path
            .as_ref()
            .map_or(Origin::TEXT, |path| Origin::file(Path::new(path)));
        let findings = Scanner::builtin().scan(text.as_bytes(), origin);
        let redacted = redact_findings(&text, &findings);
        let secret = renderer.variable("s").unwrap_or_default();
        let is_shown =
            (SHOWN..=secret.len()).any(|end| redacted.contains(&secret[end - SHOWN..end]));
        !findings.is_empty() && !is_shown
    }
}

#[test]
fn small_calls() {
    let mut score = Score::default();
    for line in include_str!("calls.jsonl").lines() {
        let call: Call = serde_json::from_str(line).unwrap();
        let stops = (0..5).filter(|seed| call.is_stopped(*seed)).count();
        score.add(
            &format!("{} {:?}", call.kind, call.text),
            call.secret,
            stops >= 3,
        );
    }
    score.check(CALLS_BOUNDS);
}
