//! A note that calls its work open ("Status: not started", "PR #12 is open") although git shows that the
//! project has moved on: a later commit merges or closes that pull request, issue or branch, or 30 commits
//! and two weeks have passed.
//!
//! The agent starts the work again, or waits for it. The finding names the likeliest commit, for you to confirm.

use hookward_git::history::Commit;

use crate::compare::shared;
use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Kind, Note, Workspace};
use crate::project::Removal;
use crate::rules::STALE_STATUS;
use crate::text::wording::list;
use crate::text::{Role, Sentence, day_at, days_between, find_date, is_among, shorten};

const WORDING: &str = include_str!("../../data/wording/stale-status.txt");
const OPEN: &str = list(WORDING, "open");
const UNSAVED: &str = list(WORDING, "unsaved");
const NOT_BEGUN: &str = list(WORDING, "not-begun");
const DONE: &str = list(WORDING, "done");
const NEXT: &str = list(WORDING, "next");
const CLOSING: &str = list(WORDING, "closing");
const MANY_COMMITS: usize = 30;
const QUIET_DAYS: i64 = 14;
/// How many words of a note's name a commit's subject must have, to be offered as the one that finished it.
const TOPIC_TERMS: usize = 2;

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let is_timeless = note
        .declared_type()
        .is_some_and(|it| is_among(it, "feedback user"));
    if note.kind != Kind::Note || is_timeless || !workspace.is_about_project(note) {
        return Vec::new();
    }
    let sentences = note
        .field_sentence("status")
        .into_iter()
        .chain(note.prose())
        .chain(note.field_sentence("description"));
    let mut open =
        sentences.filter(|it| it.role != Role::TableRow && (calls_open(it) || is_next_step(it)));
    Vec::from_iter(open.find_map(|sentence| judge(note, sentence, workspace)))
}

fn calls_open(sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    let open: Vec<_> = tokens.find(OPEN).collect();
    let is_done = || {
        tokens
            .find(DONE)
            .any(|done| !open.iter().any(|words| words.contains(&done.start)))
    };
    !open.is_empty()
        && !sentence.text.contains("~~")
        && !sentence.says("^ if|when|never|don't")
        && (sentence.says(UNSAVED) || !is_done())
}

fn is_next_step(sentence: &Sentence) -> bool {
    sentence.role == Role::Prose
        && sentence.tokens().find(NEXT).any(|words| words.start == 0)
        && sentence.text.contains(':')
}

fn judge(note: &Note, sentence: &Sentence, workspace: &Workspace) -> Option<Finding> {
    let written = written_at(note, sentence)?;
    let later: Vec<_> = workspace
        .project
        .history()
        .commits
        .iter()
        .filter(|it| it.time > written)
        .collect();
    let found = |message: String| {
        STALE_STATUS
            .at(&note.path, sentence.line, "status", message)
            .quoting(sentence)
    };
    let by = |commit: &Commit| Removal {
        commit: commit.clone(),
        path: String::new(),
        replacement: None,
    };
    if calls_open(sentence)
        && let Some((name, commit)) = closed_by(sentence, &later)
    {
        return Some(
            found(format!("calls {name} open, but {} finished it", by(commit)))
                .proved_by(by(commit)),
        );
    }
    let is_old = days_between(day_at(written), workspace.today()) >= QUIET_DAYS;
    if later.len() < MANY_COMMITS || !is_old || !is_status_line(note, sentence) {
        return None;
    }
    let topic = Sentence::of_name(file_stem(&note.path).trim_start_matches("project"));
    let overlap = |it: &Commit| {
        shared(
            topic.terms(),
            Sentence::new(&it.subject, 1, Role::Prose).terms(),
        )
    };
    let likeliest = later
        .iter()
        .rev()
        .take(MANY_COMMITS * 10)
        .find(|it| overlap(it) >= TOPIC_TERMS.max(topic.terms().len() * 2 / 3));
    let hint =
        likeliest.map(|it| format!(", among them {:.7} \"{}\"", it.id, shorten(&it.subject, 60)));
    let message = format!(
        "calls the work open as of {}, and {} commits have followed{}",
        day_at(written),
        later.len(),
        hint.unwrap_or_default()
    );
    Some(found(message))
}

/// Whether `sentence` gives the state of the note's work, and not of something that it mentions.
fn is_status_line(note: &Note, sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    let has_label = |it: &Sentence| {
        it.tokens()
            .iter()
            .take(2)
            .any(|word| word.is_among("status state"))
            && it.text.contains(':')
    };
    let opening = note.document.paragraph_of(sentence).first();
    let is_labelled =
        has_label(sentence) || opening.is_some_and(|it| has_label(it) && !it.says(DONE));
    let is_field = note
        .field_sentence("status")
        .is_some_and(|it| it.line == sentence.line);
    let is_summary = sentence.role == Role::Metadata
        || note.prose().take(2).any(|it| std::ptr::eq(it, sentence));
    let is_tag =
        || sentence.says(NOT_BEGUN) || tokens.find(OPEN).any(|words| sentence.is_shouted(words));
    // A later line that reports the end overrules an earlier one.
    let is_settled = || {
        note.prose().any(|it| {
            it.line > sentence.line
                && it
                    .tokens()
                    .find(DONE)
                    .any(|done| done.start <= 1 && it.is_shouted(done))
        })
    };
    let is_open = is_labelled
        || is_field
        || sentence.says(UNSAVED)
        || is_next_step(sentence)
        || (is_summary && is_tag());
    is_open && !is_settled()
}

/// The end of the day that the sentence gives, or else the time of the file.
fn written_at(note: &Note, sentence: &Sentence) -> Option<i64> {
    let opening = note.document.paragraph_of(sentence).first();
    let stated = find_date(&sentence.text)
        .or_else(|| find_date(&opening?.text))
        .and_then(|day| {
            jiff::tz::Offset::UTC
                .to_timestamp(day.at(23, 59, 59, 0))
                .ok()
        });
    stated
        .into_iter()
        .chain(note.modified)
        .min()
        .map(|time| time.as_second())
}

/// A pull request, issue or branch that `sentence` names, and the commit that merged or closed it.
fn closed_by<'a>(sentence: &'a Sentence, later: &[&'a Commit]) -> Option<(&'a str, &'a Commit)> {
    let is_number = |it: &str| {
        it.strip_prefix('#')
            .is_some_and(|digits| digits.parse::<u32>().is_ok())
    };
    let is_branch =
        |it: &str| sentence.says("branch") && it.contains(['/', '-']) && !it.contains('.');
    let mut names = sentence
        .literals()
        .map(|(it, _)| it.trim_start_matches("PR"))
        .filter(|it| is_number(it) || is_branch(it));
    names.find_map(|name| {
        let closes = |commit: &&&Commit| {
            let mut words = commit
                .subject
                .split(|c: char| c.is_whitespace() || "()',:".contains(c));
            let is_named = commit.subject.contains(name)
                && words.any(|word| word == name || word.ends_with(&format!("/{name}")));
            let is_squashed = commit.subject.ends_with(&format!("({name})"));
            is_named
                && (is_squashed || Sentence::new(&commit.subject, 1, Role::Prose).says(CLOSING))
                && !commit.subject.contains(&format!("into {name}"))
        };
        Some((name, *later.iter().find(closes)?))
    })
}
