//! Searches the notes and the archive, and returns only what is relevant, recent and of known origin.

use std::path::PathBuf;

use hookward_agents::places::memory::Place;
use jiff::civil::Date;
use serde::Serialize;

use crate::checks;
use crate::cleanup::age::Ages;
use crate::cleanup::archive::{Entry, Status};
use crate::cleanup::notes_of;
use crate::compare::{shared, terms_of};
use crate::lifecycle::provenance::{Provenance, Standing};
use crate::lifecycle::{At, Error, Locations, Snapshot};
use crate::locate::file_stem;
use crate::model::{Note, Workspace};
use crate::rules::{self, Rule};
use crate::text::lexicon::{Term, sorted};
use crate::text::{Role, Sentence, days_between, decode};

pub const RECENT_DAYS: i64 = 90;
/// The share of the query's weight that a note must have. A word weighs more the rarer it is.
const THRESHOLD: f32 = 0.5;
const POISON_CHECKS: [Rule; 2] = [rules::INJECTION, rules::INVISIBLE_UNICODE];

#[derive(Debug, Default, Serialize)]
pub struct Recalled {
    /// The most relevant first.
    pub results: Vec<Hit>,
    /// How many relevant notes were left out as old or retired, and as not to be trusted.
    pub older: usize,
    pub withheld: usize,
}

#[derive(Debug, Serialize)]
pub struct Hit {
    pub file: PathBuf,
    pub line: usize,
    /// `memory`, `archive` or `retired`.
    pub source: &'static str,
    pub provenance: Standing,
    pub age_days: i64,
    pub score: f32,
    pub excerpt: String,
    /// The spec section that has taken the note's place.
    pub see: Option<String>,
}

struct Candidate<'a> {
    workspace: &'a Workspace<'a>,
    note: &'a Note,
    terms: Vec<Term>,
    touched: Date,
    /// With whether the copy is still what was archived.
    entry: Option<(&'a Entry, bool)>,
}

/// With `lifetime`, old and retired notes are returned too.
pub fn recall(
    workspaces: &[Workspace],
    locations: &Locations,
    query: &str,
    lifetime: bool,
) -> Result<Recalled, Error> {
    let Some(own) = workspaces.first() else {
        return Ok(Recalled::default());
    };
    let mut archived = Vec::new();
    for entry in Entry::all(own.env, locations)? {
        let Some(copy) = Snapshot::read(&entry.copy()).at(&entry.copy())? else {
            continue;
        };
        let note = own.draft(
            &entry.file,
            &Place::Notes(entry.folder.clone()),
            &decode(&copy.bytes),
        );
        archived.push((note, copy.digest() == entry.digest, entry));
    }
    let mut candidates = Vec::new();
    for (workspace, notes) in notes_of(workspaces) {
        let ages = Ages::of(workspace);
        candidates.extend(
            notes
                .into_iter()
                .map(|note| Candidate::new(workspace, note, ages.touched(note).0, None)),
        );
    }
    for (note, is_intact, entry) in &archived {
        candidates.push(Candidate::new(
            own,
            note,
            entry.touched.parse().unwrap_or_default(),
            Some((entry, *is_intact)),
        ));
    }

    let (query, mut recalled) = (Query::new(query, &candidates), Recalled::default());
    for candidate in &candidates {
        let Some(hit) = query
            .score(&candidate.terms)
            .map(|score| candidate.hit(score, &query.terms))
        else {
            continue;
        };
        if hit.provenance.is_bypassed()
            || !checks::run(&POISON_CHECKS, candidate.note, candidate.workspace).is_empty()
        {
            recalled.withheld += 1;
        } else if !lifetime && (hit.age_days > RECENT_DAYS || hit.source == "retired") {
            recalled.older += 1;
        } else {
            recalled.results.push(hit);
        }
    }
    recalled.results.sort_by(|a, b| {
        b.score
            .total_cmp(&a.score)
            .then(a.age_days.cmp(&b.age_days))
    });
    Ok(recalled)
}

struct Query {
    terms: Vec<Term>,
    weights: Vec<f32>,
}

impl Query {
    fn new(text: &str, candidates: &[Candidate]) -> Self {
        let terms = terms_in(text);
        let weight = |term: &Term| {
            let holders = candidates
                .iter()
                .filter(|it| it.terms.binary_search(term).is_ok())
                .count();
            (1.0 + candidates.len() as f32 / holders.max(1) as f32).ln()
        };
        Self {
            weights: terms.iter().map(weight).collect(),
            terms,
        }
    }

    /// `None` below the threshold. One word in common is chance, unless it is the whole query.
    fn score(&self, terms: &[Term]) -> Option<f32> {
        let found = self
            .terms
            .iter()
            .zip(&self.weights)
            .filter(|(term, _)| terms.binary_search(term).is_ok());
        let score = found.map(|(_, weight)| weight).sum::<f32>() / self.weights.iter().sum::<f32>();
        (score >= THRESHOLD && shared(&self.terms, terms) >= self.terms.len().min(2))
            .then_some((score * 100.0).round() / 100.0)
    }
}

fn terms_in(text: &str) -> Vec<Term> {
    terms_of([&Sentence::new(text, 1, Role::Prose)])
}

impl<'a> Candidate<'a> {
    fn new(
        workspace: &'a Workspace<'a>,
        note: &'a Note,
        touched: Date,
        entry: Option<(&'a Entry, bool)>,
    ) -> Self {
        let name = file_stem(&note.path).replace(['_', '-'], " ");
        let titles = ["name", "description"]
            .into_iter()
            .filter_map(|key| note.document.field(key))
            .chain([name.as_str()]);
        let terms = sorted(
            titles
                .flat_map(terms_in)
                .chain(terms_of(note.visible()))
                .collect(),
        );
        Self {
            workspace,
            note,
            terms,
            touched,
            entry,
        }
    }

    fn hit(&self, score: f32, wanted: &[Term]) -> Hit {
        let best = self
            .note
            .visible()
            .min_by_key(|sentence| std::cmp::Reverse(shared(wanted, sentence.terms())));
        let (file, source, provenance) = match self.entry {
            None => {
                let standing = Provenance::new(self.workspace.env)
                    .standing(&self.note.path, self.workspace.config);
                (self.note.path.clone(), "memory", standing)
            }
            Some((entry, is_intact)) => (
                entry.copy(),
                if entry.status == Status::Retired {
                    "retired"
                } else {
                    "archive"
                },
                if is_intact {
                    entry.provenance
                } else {
                    Standing::Changed
                },
            ),
        };
        Hit {
            file,
            line: best.map_or(1, |sentence| sentence.line),
            source,
            provenance,
            age_days: days_between(self.touched, self.workspace.today()),
            score,
            excerpt: best.map(Sentence::excerpt).unwrap_or_default(),
            see: self.entry.and_then(|(entry, _)| entry.canon.clone()),
        }
    }
}
