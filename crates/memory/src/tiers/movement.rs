//! Lessons that have earned a higher tier, and axioms that no longer earn theirs.

use std::path::PathBuf;

use super::item::{Item, covers, items};
use super::{LESSONS, Tiers, is_global, read};
use crate::compare::terms_of;
use crate::finding::Finding;
use crate::locate::children;
use crate::model::{Kind, Note};
use crate::rules::{self, Rule};
use crate::text::find_date;
use crate::text::lexicon::Term;

/// Calendar time, since someone with many clients can be away from one for many sessions.
const DISUSE_DAYS: i64 = 90;

/// What a note in any project speaks of.
struct Trace {
    path: PathBuf,
    project: Option<PathBuf>,
    age: i64,
    is_journal: bool,
    passages: Vec<Vec<Term>>,
}

pub(super) fn advise(tiers: &Tiers) -> Vec<Finding> {
    let traces = traces(tiers);
    let terms_in = |notes: &mut dyn Iterator<Item = &&Note>| -> Vec<Vec<Term>> {
        notes
            .flat_map(|note| items(note))
            .map(|item| item.terms())
            .collect()
    };
    let axioms = terms_in(&mut tiers.axioms.iter());
    let global = terms_in(
        &mut tiers
            .lessons
            .iter()
            .filter(|note| is_global(note, tiers.workspace)),
    );
    let mut advice = Vec::new();
    for note in &tiers.lessons {
        for lesson in items(note) {
            let gist = lesson.gist();
            let is_in = |tier: &[Vec<Term>]| tier.iter().any(|terms| covers(terms, &gist));
            let message = promotion(&lesson, &echoes(&gist, &traces), is_in(&global))
                .filter(|_| !is_in(&axioms));
            advice.extend(
                message.map(|message| suggest(&rules::TIER_PROMOTE, note, &lesson, message)),
            );
        }
    }
    for note in &tiers.axioms {
        for axiom in items(note) {
            let dates = axiom.sentences.iter().filter_map(|it| find_date(&it.text));
            let own = dates
                .map(|date| tiers.days_since(date))
                .min()
                .unwrap_or_else(|| tiers.age(note));
            let used = echoes(&axiom.gist(), &traces)
                .into_iter()
                .filter(|trace| trace.path != note.path);
            let idle = used.map(|trace| trace.age).fold(own, i64::min);
            let message =
                format!("no note in any project has touched on this axiom for {idle} days");
            advice.extend(
                (idle > DISUSE_DAYS).then(|| suggest(&rules::TIER_DEMOTE, note, &axiom, message)),
            );
        }
    }
    advice
}

fn promotion(lesson: &Item, echoes: &[&Trace], is_global: bool) -> Option<String> {
    let projects: foldhash::HashSet<_> = echoes
        .iter()
        .filter_map(|trace| trace.project.as_ref())
        .collect();
    let says_so = lesson.sentences.iter().any(|it| {
        it.says(
            "seen|hit|happened|bit|bitten .. twice|again, second|third time, recurred|recurs, seen # times",
        )
    });
    if projects.len() >= 3 && !is_global {
        Some(format!(
            "this lesson is in {} projects: a candidate for the global lessons.md",
            projects.len()
        ))
    } else if says_so || echoes.iter().filter(|trace| trace.is_journal).count() >= 2 {
        Some("this lesson was seen twice or more: a candidate for axioms.md".to_owned())
    } else {
        None
    }
}

fn suggest(rule: &Rule, note: &Note, item: &Item, message: String) -> Finding {
    rule.at(&note.path, item.title.line, item.title.excerpt(), message)
        .quoting(item.title)
}

fn echoes<'a>(gist: &[Term], traces: &'a [Trace]) -> Vec<&'a Trace> {
    traces
        .iter()
        .filter(|trace| trace.passages.iter().any(|terms| covers(terms, gist)))
        .collect()
}

/// This project's notes, and the lessons, feedback and journals of every other.
fn traces(tiers: &Tiers) -> Vec<Trace> {
    let workspace = tiers.workspace;
    let trace = |note: &Note, project: Option<PathBuf>| Trace {
        path: note.path.clone(),
        project,
        age: tiers.age(note),
        is_journal: note.is_checkpoint()
            || note
                .path
                .parent()
                .is_some_and(|it| it.ends_with("sessions")),
        passages: note
            .prose()
            .map(|it| terms_of(note.document.paragraph_of(it)))
            .collect(),
    };
    let own = workspace
        .notes
        .iter()
        .filter(|note| matches!(note.kind, Kind::Note | Kind::Journal));
    let mut traces: Vec<_> = own.map(|note| trace(note, note.folder.clone())).collect();
    let projects = workspace
        .env
        .claude_dir()
        .map(|it| children(&it.join("projects")))
        .unwrap_or_default();
    for folder in projects.into_iter().map(|project| project.join("memory")) {
        if workspace
            .notes
            .iter()
            .any(|note| note.folder.as_ref() == Some(&folder))
        {
            continue;
        }
        let is_wanted = |path: &PathBuf| {
            path.ends_with(LESSONS) || crate::locate::file_name(path).starts_with("feedback")
        };
        let paths = children(&folder)
            .into_iter()
            .filter(is_wanted)
            .chain(children(&folder.join("sessions")));
        traces.extend(
            paths
                .filter_map(|path| read(&path, workspace))
                .map(|it| trace(&it, Some(folder.clone()))),
        );
    }
    traces
}
