//! Two lessons in one file, or two decision records in one folder, with the same number.
//!
//! "See lesson 41" and "ADR-0003" then mean two things. Gaps are fine, and so is a list that starts
//! again at 1 under a new heading.

use foldhash::HashMap;

use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Note, Workspace};
use crate::rules::NUMBER_COLLISION;
use crate::text::{Role, Sentence};

const NUMBERED: &str = "lesson learning decision gotcha pitfall axiom incident adr";

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let speaks_of_lessons = |text: &str| {
        NUMBERED
            .split(' ')
            .any(|word| text.to_lowercase().contains(word))
    };
    let is_archive = speaks_of_lessons(file_stem(&note.path))
        || note
            .document
            .headings()
            .take(1)
            .any(|title| speaks_of_lessons(&title.text));
    let (mut first_with, mut findings) = (HashMap::<(u8, String), usize>::default(), Vec::new());
    let mut previous_level = 0;
    for heading in note.document.headings() {
        let Role::Heading(level) = heading.role else {
            continue;
        };
        let opens_list = std::mem::replace(&mut previous_level, level) < level;
        let Some(number) = number_of(heading, is_archive) else {
            continue;
        };
        if opens_list && number == "1" {
            first_with.retain(|(other, _), _| *other < level);
        }
        let first = *first_with
            .entry((level, number.clone()))
            .or_insert(heading.line);
        if first != heading.line {
            let message = format!("number {number} is already used on line {first}");
            findings.push(
                NUMBER_COLLISION
                    .at(&note.path, heading.line, number, message)
                    .quoting(heading),
            );
        }
    }
    if is_archive {
        findings.extend(in_lists(note).into_iter().chain(in_paragraphs(note)));
    }
    findings
}

/// An item of a numbered list that has the number of the item before it. Markdown lets all be "1.".
fn in_lists(note: &Note) -> Vec<Finding> {
    let (mut previous, mut findings) = (None, Vec::new());
    for (text, line) in note.text.lines().zip(1..) {
        let number = text
            .split_once(". ")
            .and_then(|(number, _)| number.parse::<u32>().ok());
        let Some(number) = number else {
            previous = previous.filter(|_| !text.starts_with(['#', '`']));
            continue;
        };
        if let Some((_, first)) = previous.filter(|(last, _)| *last == number && number > 1) {
            let message = format!("number {number} is already used on line {first}");
            findings.push(NUMBER_COLLISION.at(&note.path, line, number.to_string(), message));
        }
        previous = Some((number, line));
    }
    findings
}

/// Paragraphs that open with the same label, as in "**L-05.** ..." and "Lesson 5: ...".
fn in_paragraphs(note: &Note) -> Vec<Finding> {
    let mut first_with = HashMap::default();
    let report = |opening: &Sentence| {
        let tokens = opening.tokens();
        let is_label = tokens.len() >= 2 && !tokens[0].is_number() && tokens.pauses_at(2);
        let number = number_of(opening, true).filter(|_| is_label)?;
        let first = *first_with
            .entry((opening.heading, tokens[0].word.clone(), number.clone()))
            .or_insert(opening.line);
        let message = format!("number {number} is already used on line {first}");
        (first != opening.line).then(|| {
            NUMBER_COLLISION
                .at(&note.path, opening.line, number, message)
                .quoting(opening)
        })
    };
    let opens_paragraph = |it: &&Sentence| std::ptr::eq(*it, &note.document.paragraph_of(it)[0]);
    note.claims()
        .filter(opens_paragraph)
        .filter_map(report)
        .collect()
}

/// The number of "Lesson 4: ..." and "L4 ...", and in an archive of lessons also of "4. ...".
fn number_of(heading: &Sentence, is_archive: bool) -> Option<String> {
    let number = match &heading.tokens()[..] {
        [label, number, ..]
            if label.is_among(NUMBERED)
                || (is_archive
                    && label.word.len() <= 3
                    && heading.text[label.span.end..].starts_with('-')) =>
        {
            number.word.as_str()
        }
        [number, ..] if is_archive => number.word.trim_start_matches('l'),
        _ => return None,
    };
    let is_number = number.starts_with(|c: char| c.is_ascii_digit())
        && number.len() <= 5
        && !number.contains(['-', ':']);
    is_number.then(|| number.trim_start_matches('0').to_owned())
}

/// Decision records are canon and not notes, so the audit asks for them apart.
pub(crate) fn among_records(workspace: &Workspace) -> Vec<Finding> {
    let (mut first_with, mut findings) = (HashMap::default(), Vec::new());
    for file in &workspace.canon().files {
        let Some(number) = file.record_number() else {
            continue;
        };
        let stem = file_stem(&file.path);
        let kind = stem.split(|c: char| c.is_ascii_digit()).next();
        let first = *first_with
            .entry((file.path.parent(), kind, number))
            .or_insert(&file.path);
        // `0003-outbox.fr.md` and `0003-outbox-appendix.md` belong to `0003-outbox.md`.
        let [ours, theirs] =
            [stem, file_stem(first)].map(|stem| stem.split('.').next().unwrap_or(stem));
        if !ours.starts_with(theirs) && !theirs.starts_with(ours) {
            let message = format!(
                "number {number} is already used by {}",
                workspace.show(first)
            );
            findings.push(
                NUMBER_COLLISION
                    .at(&file.path, 1, number.to_string(), message)
                    .related_to(first, 1, None),
            );
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_judges;

    #[test]
    fn a_repeated_number_collides_unless_the_list_starts_again() {
        assert_judges(
            &NUMBER_COLLISION,
            &[],
            &[
                "## Lesson 7: a\n## Lesson 7: b",
                "# Lessons\n1. a\n2. b\n2. c",
                "# Lessons\n\n**L-05. Wrap early.** a\n\n**L-05. Sort by locale.** b",
                "# Lessons\n## Git\n### 1. a\n### 2. b\n## CI\n### 2. c",
            ],
            &[
                "# Lessons\n1. a\n1. b",
                "# Lessons\n### 4. a\n### 4b. b\n### 9. c",
                "# Lessons\n## Git\n### 1. a\n## CI\n### 1. b",
                "# Lessons\n## 2031-01-02\n## 2031-01-02",
            ],
        );
    }
}
