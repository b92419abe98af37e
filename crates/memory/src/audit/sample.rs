//! Picks rules and in-progress notes for a person to read against the specs.

use std::path::PathBuf;

use serde::Serialize;

use crate::lifecycle::store::{DAY, name_for};
use crate::model::{Among, Kind, Note, Workspace};
use crate::text::Sentence;
use crate::text::tense;

const IN_PROGRESS: &str = "in progress|flight, wip|ongoing|underway|unfinished|todo, working|blocked|waiting on, \
    next step|steps, not yet, 进行中|待办";

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pick {
    /// `rule` or `in-progress`.
    pub kind: &'static str,
    pub file: PathBuf,
    pub line: usize,
    pub quote: String,
    /// The section of canon that is closest to it.
    pub read_with: Option<String>,
}

pub(super) fn candidates(workspace: &Workspace) -> Vec<Pick> {
    let mut picks = Vec::new();
    for note in workspace
        .notes
        .iter()
        .filter(|note| note.kind != Kind::Journal)
    {
        let pick = |kind, sentence: &Sentence| Pick {
            kind,
            file: note.path.clone(),
            line: sentence.line,
            quote: sentence.excerpt(),
            read_with: workspace
                .echoes(Among::Specs, note, sentence.terms(), 0.3)
                .first()
                .map(|it| workspace.place_of(it)),
        };
        let unfinished = note.prose().find(|it| it.says(IN_PROGRESS));
        match unfinished.or_else(|| note.claims().next().filter(|_| note.is_checkpoint())) {
            Some(sentence) if note.kind == Kind::Note => picks.push(pick("in-progress", sentence)),
            _ => picks.extend(
                rules(note)
                    .into_iter()
                    .map(|sentence| pick("rule", sentence)),
            ),
        }
    }
    picks
}

/// A note has one topic, so one sentence stands for it. An instruction file has many.
fn rules(note: &Note) -> Vec<&Sentence> {
    let mut rules = note
        .claims()
        .filter(|it| tense::is_directive(it) || it.says("hard rule"));
    let as_feedback = || {
        note.claims()
            .next()
            .filter(|_| note.declared_type() == Some("feedback"))
    };
    if note.kind == Kind::Note {
        rules.next().or_else(as_feedback).into_iter().collect()
    } else {
        let rules: Vec<_> = rules.collect();
        // An instruction file gives orders even when it never says "always" or "never".
        if rules.is_empty() && note.index().is_none() {
            note.claims().collect()
        } else {
            rules
        }
    }
}

/// The same picks all week and the next ones the week after, so that everything gets its turn.
pub(super) fn draw(mut picks: Vec<Pick>, size: usize, now: i64) -> Vec<Pick> {
    picks.sort_by_cached_key(|pick| name_for(&[&pick.file.to_string_lossy(), &pick.quote]));
    picks.dedup_by(|a, b| (&a.file, &a.quote) == (&b.file, &b.quote));
    let (size, week) = (
        size.min(picks.len()),
        usize::try_from(now / (7 * DAY)).unwrap_or_default(),
    );
    let start = (week * size).checked_rem(picks.len()).unwrap_or_default();
    picks.rotate_left(start);
    picks.truncate(size);
    picks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_candidate_gets_its_turn() {
        let pick = |line| Pick {
            kind: "rule",
            file: "a".into(),
            line,
            quote: format!("{line}"),
            read_with: None,
        };
        let all: Vec<_> = (0..6).map(pick).collect();
        let mut drawn: Vec<_> = (5..8)
            .flat_map(|week| draw(all.clone(), 2, week * 7 * DAY))
            .collect();
        drawn.sort_by_key(|pick| pick.line);
        assert_eq!(drawn, all);
        assert!(draw(Vec::new(), 3, 0).is_empty());
    }
}
