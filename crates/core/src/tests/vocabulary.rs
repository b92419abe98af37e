//! Runs the examples of `vocabulary/settings.toml`. The build runs those of the other files.

use std::path::Path;

use super::template::render;
use crate::{Origin, Scanner};

#[path = "../../build/vocabulary/files.rs"]
#[allow(dead_code, reason = "the build reads the other fields")]
mod files;

#[test]
fn each_example_gets_its_label() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("vocabulary/settings.toml");
    let mut wrong = Vec::new();
    for (list, entries) in files::read::<files::Tables>(&path).unwrap() {
        for (examples, is_secret) in [(entries.secret, true), (entries.harmless, false)] {
            let is_wrong = |example: &String| {
                (0..5).any(|seed| {
                    Scanner::builtin()
                        .scan(render(example, seed).as_bytes(), Origin::TEXT)
                        .is_empty()
                        == is_secret
                })
            };
            wrong.extend(
                examples
                    .into_iter()
                    .filter(is_wrong)
                    .map(|example| format!("{list:?}: {example}")),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
