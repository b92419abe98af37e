//! Runs the model's command, and keeps each answer so that the same prompt is never sent twice.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use hookward_base::NoHome;
use hookward_base::files::create_private_dir;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::answer::{self, BadAnswer, Claim};
use crate::lifecycle::store::{load, name_for, save};
use crate::model::Workspace;
use crate::text::shorten;
use hookward_base::process::{self, Finished, RunError};

const VERSION: u32 = 1;
const DEFAULT_TIMEOUT_SECONDS: u16 = 300;
const SYSTEM_PROMPT: &str = "You audit notes. Give your answer in the structured form asked for.";

#[derive(Debug, thiserror::Error)]
pub(super) enum AskError {
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error(
        "nothing is sent while a config file is broken: it may name another model, or more secrets"
    )]
    BrokenConfig,
    #[error("hookward's state folder cannot be written: {0}")]
    State(#[from] io::Error),
    #[error("`{0}` {1}")]
    NotRun(String, RunError),
    #[error("`{0}` failed: {1}")]
    Failed(String, String),
    #[error("`{0}` {1}")]
    Answer(String, BadAnswer),
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    findings: Vec<Claim>,
}

pub(super) struct Model<'a> {
    workspace: &'a Workspace<'a>,
    pub(super) command: Vec<String>,
}

impl<'a> Model<'a> {
    pub(super) fn of(workspace: &'a Workspace<'a>) -> Self {
        let named = &workspace.config.user.memory.llm.command;
        Self {
            workspace,
            command: if named.is_empty() {
                claude()
            } else {
                named.clone()
            },
        }
    }

    pub(super) fn check_config(&self) -> Result<(), AskError> {
        if self.workspace.config.problems.is_empty() {
            Ok(())
        } else {
            Err(AskError::BrokenConfig)
        }
    }

    pub(super) fn remembered(&self, prompt: &str) -> Option<Vec<Claim>> {
        let stored: Stored = load(&self.answer_file(prompt).ok()?).ok()?;
        (stored.version == VERSION).then_some(stored.findings)
    }

    pub(super) fn ask(&self, prompt: &str) -> Result<Vec<Claim>, AskError> {
        self.check_config()?;
        let Workspace {
            env,
            config,
            reader,
            ..
        } = self.workspace;
        let empty = env.state_dir()?.join("llm/empty");
        create_private_dir(&empty)?;
        let seconds = config
            .user
            .memory
            .llm
            .timeout
            .map_or(DEFAULT_TIMEOUT_SECONDS, Into::into);
        let program = &self.command[0];
        let finished = process::command(env, program, &empty).and_then(|mut command| {
            // Without this the client reads and sends any file that a note names after an `@`.
            command
                .args(&self.command[1..])
                .env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
            process::run(&mut command, prompt, Duration::from_secs(seconds.into()))
        });
        let finished = finished.map_err(|error| AskError::NotRun(program.clone(), error))?;
        if !finished.status.success() {
            return Err(AskError::Failed(
                program.clone(),
                shorten(&reader.redact(&cause(&finished)), 200),
            ));
        }
        let mut findings = answer::parse(&finished.stdout)
            .map_err(|error| AskError::Answer(program.clone(), error))?;
        findings
            .iter_mut()
            .for_each(|claim| claim.redact(|text| reader.redact(text)));
        let stored = Stored {
            version: VERSION,
            findings,
        };
        if let Err(error) = save(&self.answer_file(prompt)?, &stored) {
            reader.notices.limit(format!(
                "the model's answer could not be kept for the next run: {error}"
            ));
        }
        Ok(stored.findings)
    }

    fn answer_file(&self, prompt: &str) -> Result<PathBuf, NoHome> {
        let name = name_for(&[&self.command.join("\0"), prompt]);
        Ok(self
            .workspace
            .env
            .state_dir()?
            .join(format!("llm/{name}.json")))
    }
}

/// No tools, hooks, MCP servers, memory or transcript: the model gets the prompt and nothing else.
fn claude() -> Vec<String> {
    let flags =
        "claude -p --safe-mode --strict-mcp-config --no-session-persistence --output-format json";
    let valued = [
        "--tools",
        "",
        "--system-prompt",
        SYSTEM_PROMPT,
        "--json-schema",
        &answer::schema(),
    ];
    flags.split(' ').chain(valued).map(str::to_owned).collect()
}

/// Claude Code puts "not logged in" and the like in its result; other programs use stderr.
fn cause(finished: &Finished) -> String {
    let result = serde_json::from_str::<Value>(&finished.stdout).unwrap_or_default();
    let said = result["result"].as_str().unwrap_or(&finished.stderr).trim();
    if said.is_empty() {
        finished.status.to_string()
    } else {
        said.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_answer_is_read() {
        let stored: Stored =
            serde_json::from_str(include_str!("../../fixtures/llm-answer-v1.json")).unwrap();
        assert_eq!((stored.version, stored.findings.len()), (VERSION, 1));
    }
}
