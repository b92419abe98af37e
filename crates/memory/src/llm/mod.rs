//! A model's cross-check: contradictions, stale facts, plans told as fact, and paraphrases of canon.

mod answer;
mod ask;
mod batch;
mod email;

use foldhash::HashSet;
use hookward_base::Environment;
use serde::Serialize;

use self::ask::Model;
use crate::finding::{Finding, Notice};
use crate::lifecycle::{self, Projects, Selection};
use crate::model::Workspace;

/// What asking the model came to.
#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Usage {
    pub batches_sent: usize,
    pub bytes_sent: usize,
    /// Batches whose answer was kept from an earlier run.
    pub batches_unchanged: usize,
    /// Findings whose quote is not in the file that they name.
    pub dropped: usize,
}

#[derive(Default)]
pub(crate) struct Reviewer {
    pub(crate) usage: Usage,
    has_failed: bool,
}

impl Reviewer {
    /// The model's findings. A failure becomes an error among the workspace's notices, and ends the asking.
    pub(crate) fn review(&mut self, workspace: &Workspace) -> Vec<Finding> {
        let model = Model::of(workspace);
        let (mut findings, mut seen) = (Vec::new(), HashSet::default());
        for batch in batch::all(workspace) {
            let claims = match model.remembered(&batch.prompt) {
                Some(claims) => {
                    self.usage.batches_unchanged += 1;
                    claims
                }
                None if self.has_failed => continue,
                None => self.ask(&model, &batch.prompt, workspace),
            };
            for claim in claims {
                match claim.verified(&batch) {
                    Some(finding)
                        if seen.insert((finding.file.clone(), finding.subject.clone())) =>
                    {
                        findings.push(finding);
                    }
                    Some(_) => {}
                    None => self.usage.dropped += 1,
                }
            }
        }
        findings
    }

    fn ask(&mut self, model: &Model, prompt: &str, workspace: &Workspace) -> Vec<answer::Claim> {
        match model.ask(prompt) {
            Ok(claims) => {
                self.usage.batches_sent += 1;
                self.usage.bytes_sent += prompt.len();
                claims
            }
            Err(error) => {
                self.has_failed = true;
                let message = workspace
                    .reader
                    .redact(&format!("the model's cross-check failed: {error}"));
                workspace.reader.notices.add(Notice::error(message));
                Vec::new()
            }
        }
    }
}

/// The model's findings that no comment excuses, or `None` if it failed, as the workspaces' notices then say.
pub fn findings(workspaces: &[Workspace]) -> Option<Vec<Finding>> {
    let (mut reviewer, mut findings) = (Reviewer::default(), Vec::new());
    for workspace in workspaces {
        findings.extend(
            reviewer
                .review(workspace)
                .into_iter()
                .filter(|it| workspace.stands(it)),
        );
    }
    (!reviewer.has_failed).then_some(findings)
}

/// What `--llm` would send.
#[derive(Debug, Default, Serialize)]
pub struct Preview {
    pub command: Vec<String>,
    /// Each goes to a run of the command, on its standard input.
    pub prompts: Vec<String>,
    pub bytes: usize,
    pub batches_unchanged: usize,
    pub notices: Vec<Notice>,
}

/// Runs nothing and writes nothing.
pub fn preview(env: &Environment, selection: &Selection) -> Result<Preview, lifecycle::Error> {
    let mut preview = Preview::default();
    for workspace in Projects::select(env, selection)?.one_by_one() {
        let workspace = &workspace?;
        let model = Model::of(workspace);
        for batch in batch::all(workspace) {
            if model.remembered(&batch.prompt).is_some() {
                preview.batches_unchanged += 1;
            } else if !preview.prompts.contains(&batch.prompt) {
                preview.bytes += batch.prompt.len();
                preview.prompts.push(batch.prompt);
            }
        }
        preview.command = model
            .command
            .iter()
            .map(|word| workspace.reader.redact(word))
            .collect();
        preview.notices.extend(
            model
                .check_config()
                .err()
                .map(|error| Notice::error(error.to_string())),
        );
        preview.notices.extend(workspace.notices());
    }
    Ok(preview)
}
