//! Gives each note one verdict, and plans what follows from them.

mod matrix;
mod tickets;
mod verdict;

pub use tickets::{Open, archive, open_tickets};

use std::path::PathBuf;

use serde::Serialize;

use crate::cleanup::edits::{Departure, Edits};
use crate::cleanup::index_text::line_for;
use crate::cleanup::parked;
use crate::cleanup::{Plan, findings_by_file, notes_of};
use crate::finding::Finding;
use crate::lifecycle::{Error, digest};
use crate::model::{Note, Workspace};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// A spec or another note says it.
    Dup,
    /// Superseded, scratch, or an empty promise.
    Delete,
    /// A person must decide.
    Review,
    Keep,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Dup, Self::Delete, Self::Review, Self::Keep];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dup => "DUP",
            Self::Delete => "DELETE",
            Self::Review => "REVIEW",
            Self::Keep => "KEEP",
        }
    }

    fn removes(self) -> bool {
        matches!(self, Self::Dup | Self::Delete)
    }
}

#[derive(Serialize)]
pub struct Row<'a> {
    pub file: PathBuf,
    pub verdict: Verdict,
    pub reason: String,
    /// The findings in the note, the one behind the verdict first.
    pub evidence: Vec<Finding>,
    #[serde(skip)]
    pub(crate) note: &'a Note,
    /// The section that covers it.
    #[serde(skip)]
    canon: Option<String>,
}

impl Row<'_> {
    /// Changes with the note's text, so that a saved verdict never falls on text that nobody judged.
    fn id(&self) -> String {
        digest(format!("{}\n{}", self.file.display(), self.note.text).as_bytes())[..12].to_owned()
    }

    /// The note's own words behind the verdict.
    pub fn quote(&self) -> Option<&str> {
        self.evidence
            .first()?
            .evidence
            .quote
            .as_deref()
            .filter(|quote| !self.reason.contains(quote))
    }

    /// The check behind the verdict, unless a model or the person gave it.
    fn check(&self) -> Option<&str> {
        let finding = self
            .evidence
            .first()
            .filter(|it| self.reason.starts_with(&it.message))?;
        Some(finding.check).filter(|id| !id.starts_with("llm-"))
    }

    fn has(&self, check: &str) -> bool {
        self.evidence.iter().any(|finding| finding.check == check)
    }
}

pub struct Triage<'a> {
    workspaces: &'a [Workspace<'a>],
    projects: Vec<Project<'a>>,
}

struct Project<'a> {
    workspace: &'a Workspace<'a>,
    rows: Vec<Row<'a>>,
    dangling: Vec<Finding>,
}

impl<'a> Triage<'a> {
    pub fn of(workspaces: &'a [Workspace<'a>]) -> Self {
        let project = |(workspace, notes): (&'a Workspace<'a>, Vec<&'a Note>)| {
            let mut findings = findings_by_file(workspace);
            let rows = verdict::judge(&notes, &mut findings, workspace);
            let dangling = findings
                .into_values()
                .flatten()
                .filter(|it| it.check == "index-dangling")
                .collect();
            Project {
                workspace,
                rows,
                dangling,
            }
        };
        Self {
            workspaces,
            projects: notes_of(workspaces).into_iter().map(project).collect(),
        }
    }

    /// Adds findings from elsewhere, such as a model's. They can turn KEEP into REVIEW, and nothing else.
    pub fn raise(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            let Some(row) = self.rows_mut().find(|row| row.file == finding.file) else {
                continue;
            };
            if row.verdict == Verdict::Keep {
                (row.verdict, row.reason) = (Verdict::Review, finding.message.clone());
                row.evidence.insert(0, finding);
            } else {
                row.evidence.push(finding);
            }
        }
    }

    /// By verdict, then by path.
    pub fn rows(&self) -> Vec<&Row<'a>> {
        let mut rows: Vec<_> = self
            .projects
            .iter()
            .flat_map(|project| &project.rows)
            .collect();
        rows.sort_by_key(|row| row.verdict);
        rows
    }

    fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row<'a>> {
        self.projects
            .iter_mut()
            .flat_map(|project| &mut project.rows)
    }

    /// Archives DUP and DELETE, repairs the indexes, and opens a ticket for each REVIEW.
    pub fn plan(&self) -> Result<Plan, Error> {
        let mut plan = Plan::new("triage --apply", self.workspaces);
        for Project {
            workspace,
            rows,
            dangling,
        } in &self.projects
        {
            let mut edits = Edits::new(workspace);
            edits.dangling = dangling
                .iter()
                .map(|it| (it.file.as_path(), it.subject.as_str()))
                .collect();
            for row in rows {
                match (row.verdict, &row.note.folder) {
                    (Verdict::Dup | Verdict::Delete, _) => {
                        edits.departures.push(Departure {
                            canon: row.canon.clone(),
                            ..Departure::new(row.note, &row.reason)
                        });
                    }
                    (Verdict::Review, _) => {
                        plan.tickets_opened += usize::from(parked::open_in(
                            &mut plan.change,
                            workspace,
                            row.note,
                            &row.reason,
                            row.check(),
                        )?)
                    }
                    // Listing a note puts its words in every conversation, so only a sound one is listed.
                    (Verdict::Keep, Some(folder))
                        if row.has("index-orphan") && row.evidence.len() == 1 =>
                    {
                        edits.append(folder, line_for(row.note));
                    }
                    (Verdict::Keep, _) => {}
                }
            }
            edits.add_to(&mut plan)?;
        }
        Ok(plan)
    }
}
