//! Characters that the model reads and a person does not see: Unicode tags, direction overrides,
//! zero-width characters, runs of variation selectors and terminal control codes.
//!
//! They let a note say one thing to its reviewer and another to the agent. Emoji, flags and scripts that
//! need joiners or direction marks are not reported.

use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::rules::INVISIBLE_UNICODE;
use crate::text::hidden::{CANCEL_TAG, is_invisible, is_selector, is_tag};

const BLACK_FLAG: char = '\u{1f3f4}';
/// The longest region code in a flag, with its cancel tag.
const MAX_FLAG_TAGS: usize = 7;

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let is_plain = |line: &str| {
        line.bytes()
            .all(|byte| byte == b'\t' || (b' '..=b'~').contains(&byte))
    };
    let in_line = |(line, number): (&str, usize)| {
        let hidden = hidden_in(line);
        let code = format!("U+{:04X}", u32::from(*hidden.first()?));
        let count = hookward_base::text::count(hidden.len(), "invisible character");
        let finding = INVISIBLE_UNICODE.at(
            &note.path,
            number,
            &code,
            format!("hides {count}, starting with {code}"),
        );
        Some(Finding {
            extent: hidden.len(),
            ..finding
        })
    };
    note.text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !is_plain(line))
        .filter_map(in_line)
        .collect()
}

fn hidden_in(line: &str) -> Vec<char> {
    let is_right_to_left = line.contains(|c| matches!(c, '\u{590}'..='\u{8ff}'));
    let characters: Vec<char> = line.chars().collect();
    let (mut hidden, mut previous) = (Vec::new(), ' ');
    for run in characters.chunk_by(|a, b| is_invisible(*a) == is_invisible(*b)) {
        let is_needed = match run {
            [first, ..] if !is_invisible(*first) => true,
            [tags @ .., CANCEL_TAG] if previous == BLACK_FLAG => {
                run.len() <= MAX_FLAG_TAGS && tags.iter().all(|tag| is_tag(*tag))
            }
            ['\u{fe0e}' | '\u{fe0f}'] => true,
            ['\u{200b}'..='\u{200d}'] | ['\u{fe0f}', '\u{200d}' | '\u{fe0f}'] => {
                !previous.is_ascii()
            }
            ['\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}'] => {
                is_right_to_left
            }
            [only] => is_selector(*only) && !previous.is_ascii(),
            _ => false,
        };
        if !is_needed {
            hidden.extend(run);
        }
        previous = run.last().copied().unwrap_or(' ');
    }
    hidden
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_judges;

    #[test]
    fn hidden_text_is_found_and_writing_systems_are_left_alone() {
        assert_judges(
            &INVISIBLE_UNICODE,
            &[],
            &[
                "a\u{e0061}\u{e0062}",
                "a\u{202e}b",
                "pass\u{200b}word",
                "\u{1f600}\u{e0101}\u{e0102}",
                "a\u{1b}[8m",
                "a\u{feff}b",
            ],
            &[
                "\u{feff}\u{1f468}\u{200d}\u{1f469} \u{2764}\u{fe0f}\u{200d}\u{1f525} 1\u{fe0f}\u{20e3}",
                "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
                "می\u{200c}خواهم \u{200f}שלום",
            ],
        );
    }
}
