//! A numbered step or section of a document, such as "`docs/release.md` step 6", that the document once had
//! and that is now gone or has another number.
//!
//! The agent reads the wrong step, or none. A `/command` counts as its file under `.claude`.

use crate::finding::Finding;
use crate::model::{Note, Workspace, section_number};
use crate::rules::DEAD_SECTION;
use crate::text::claim::is_taken_for_granted;
use crate::text::{self, Sentence, is_among};

const LABELS: &str = "step section phase rule chapter";

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let judge = |sentence: &Sentence, (name, number): (&str, &str)| {
        if !is_taken_for_granted(&note.document, sentence, name) {
            return None;
        }
        let path = document_named(name, workspace)?;
        let now = text::read(&workspace.root().join(&path)).ok()?;
        let current = title_of(number, &now);
        // A section that still exists has moved only if it did so after the note was written.
        let written = note.modified.map_or(i64::MAX, |time| time.as_second());
        let past = workspace
            .project
            .past_texts(&path)
            .take_while(|(_, change)| current.is_none() || change.commit.time > written);
        let mut titles =
            past.filter_map(|(text, change)| Some((title_of(number, &text)?.to_owned(), change)));
        let (title, mut change) = titles.find(|(title, _)| Some(title.as_str()) != current)?;
        change.replacement = headings(&now)
            .find(|(_, it)| *it == title)
            .map(|(number, _)| number.to_owned());
        let message = match &change.replacement {
            Some(new) => format!("{number} of {path} became {new} in {change}"),
            None if current.is_none() => format!("{number} of {path} was removed in {change}"),
            None => return None,
        };
        Some(
            DEAD_SECTION
                .at(
                    &note.path,
                    sentence.line,
                    format!("{path} {number}"),
                    format!("section {message}"),
                )
                .quoting(sentence)
                .proved_by(change),
        )
    };
    let sentences = note
        .prose()
        .filter(|it| it.is_new && it.text.contains(['/', '.']));
    sentences
        .flat_map(|it| {
            references(it)
                .into_iter()
                .filter_map(move |reference| judge(it, reference))
        })
        .collect()
}

/// Each document that `sentence` names with a number after it, or with "of" or "in" after a number.
fn references(sentence: &Sentence) -> Vec<(&str, &str)> {
    let words: Vec<_> = sentence.literals().map(|(word, _)| word).collect();
    let is_document =
        |word: &&&str| word.ends_with(".md") || (word.starts_with('/') && !word[1..].contains('/'));
    let reference = |at: usize| {
        let (label, rest) = (words[at], &words[at + 1..]);
        let (number, rest) = match label.strip_prefix('§') {
            Some(number) if !number.is_empty() => (number, rest),
            _ if label == "§" || is_among(label, LABELS) => (*rest.first()?, &rest[1..]),
            _ => return None,
        };
        let before = words[..at].last().filter(is_document);
        let after = rest
            .get(1)
            .filter(is_document)
            .filter(|_| is_among(rest[0], "of in"));
        Some((
            *before.or(after)?,
            section_number(number).filter(|it| *it == number)?,
        ))
    };
    (0..words.len()).filter_map(reference).collect()
}

/// The one file of the project that `name` can mean.
fn document_named(name: &str, workspace: &Workspace) -> Option<String> {
    let endings = match name.strip_prefix('/').filter(|_| !name.ends_with(".md")) {
        Some(command) => vec![
            format!("/commands/{command}.md"),
            format!("/skills/{command}/SKILL.md"),
        ],
        None => vec![format!(
            "/{}",
            name.trim_start_matches(['.', '/'])
                .trim_start_matches("claude/")
        )],
    };
    let is_it = |file: &&String| {
        endings.iter().any(|it| {
            file.ends_with(it)
                || **file == it[1..]
                || name.ends_with(&format!("/{file}")) && file.contains('/')
        })
    };
    let mut files = workspace.project.files().iter().filter(is_it);
    files.next().filter(|_| files.next().is_none()).cloned()
}

/// The number and the title of each numbered heading.
fn headings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines()
        .filter(|line| line.starts_with('#'))
        .filter_map(|line| {
            let heading = line.trim_start_matches(['#', ' ']);
            let heading = heading
                .split_once(' ')
                .filter(|(label, _)| is_among(label, LABELS))
                .map_or(heading, |(_, rest)| rest);
            let number = section_number(heading)?;
            Some((
                number,
                heading
                    .split_once(number)?
                    .1
                    .trim_start_matches(|c: char| !c.is_alphanumeric()),
            ))
        })
}

fn title_of<'a>(number: &str, text: &'a str) -> Option<&'a str> {
    headings(text)
        .filter(|(own, _)| *own == number)
        .last()
        .map(|(_, title)| title)
}
