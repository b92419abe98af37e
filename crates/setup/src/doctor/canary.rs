//! Harmless calls that a working hook must refuse. Nothing in them is ever carried out.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use hookward_agents::Agent;
use hookward_agents::canary::{self, Call};
use hookward_base::Environment;
use hookward_base::process::{self, Finished, RunError};
use hookward_base::text::printable_path;
use hookward_core::REDACTION_MARKER;
use hookward_git::Git;
use hookward_scan::Policy;
use tempfile::TempDir;

use super::{Check, module};
use crate::SetupError;
use crate::error::AtPath;

const TIME_LIMIT: Duration = Duration::from_secs(10);

pub(super) enum Failure {
    NoAnswer(RunError),
    /// It answered, but not as hookward does.
    Broken,
    LetThrough,
}

/// A scratch folder and a made-up token.
pub(super) struct Canary<'a> {
    env: &'a Environment,
    scratch: TempDir,
    line: String,
}

impl<'a> Canary<'a> {
    pub(super) fn new(env: &'a Environment) -> Result<Self, SetupError> {
        let scratch = tempfile::Builder::new()
            .prefix("hookward-")
            .tempdir()
            .at(&std::env::temp_dir())?;
        Ok(Self {
            env,
            scratch,
            line: two_tokens(),
        })
    }

    /// Sends `hook` a call that it must refuse, in the dialect of `agent`.
    pub(super) fn feed_agent_hook(
        &self,
        agent: &Agent,
        hook: &str,
        program: &Path,
    ) -> Result<(), Failure> {
        let folder = self.scratch.path();
        let call = match hook {
            "bash-guard" => Call::running(agent, folder, "git commit --no-verify -m canary"),
            "memory-gate" => Call::creating(agent, folder, "CLAUDE.md", &self.line),
            _ => Call::creating(agent, folder, "deploy.txt", &self.line),
        };
        let Finished { status, stdout, .. } = self.run(program, folder, &call.payload)?;
        if call.is_refused_by(status.code(), &stdout) {
            Ok(())
        } else if status.success() && !canary::is_error(&stdout) {
            Err(Failure::LetThrough)
        } else {
            Err(Failure::Broken)
        }
    }

    /// Sends a row of the conversation, as the hooks module does.
    pub(super) fn feed_row(&self, program: &Path) -> Result<(), Failure> {
        let folder = self.scratch.path();
        let finished = self.run(program, folder, &canary::row(folder, &self.line))?;
        match (
            finished.status.success(),
            canary::redacted_row(&finished.stdout),
        ) {
            (true, Some(text)) if text.contains(REDACTION_MARKER) => Ok(()),
            (true, _) => Err(Failure::LetThrough),
            (false, _) => Err(Failure::Broken),
        }
    }

    /// A repository made just as the user's next one will be, with the token staged.
    pub(super) fn new_repository(&self) -> Result<PathBuf, SetupError> {
        let folder = self.scratch.path().join("repository");
        fs::create_dir(&folder)
            .and_then(|()| fs::write(folder.join("deploy.txt"), &self.line))
            .at(&folder)?;
        let git = Git::in_folder(self.env, &folder);
        git.output(&["init", "--quiet"])?;
        git.output(&["add", "--force", "deploy.txt"])?;
        Ok(folder)
    }

    pub(super) fn feed_commit_scan(
        &self,
        program: &Path,
        repository: &Path,
    ) -> Result<(), Failure> {
        match self.run(program, repository, "")?.status.code() {
            Some(1) => Ok(()),
            Some(0) => Err(Failure::LetThrough),
            _ => Err(Failure::Broken),
        }
    }

    fn run(&self, program: &Path, folder: &Path, input: &str) -> Result<Finished, Failure> {
        // Run from a git hook, we inherit variables that point at the user's repository.
        let is_kept = |name: &[u8]| !name.starts_with(b"GIT_") || name.starts_with(b"GIT_CONFIG_");
        let variables = self
            .env
            .vars()
            .filter(|(name, _)| is_kept(name.as_encoded_bytes()));
        let mut command = Command::new(program);
        command
            .current_dir(folder)
            .env_clear()
            .envs(variables)
            .env("HOOKWARD_CANARY", "1");
        command.env("CLAUDE_PROJECT_DIR", folder);
        process::run(&mut command, input, TIME_LIMIT).map_err(Failure::NoAnswer)
    }
}

/// Whether a project's allow lists accept tokens of two kinds in two unrelated files.
pub(super) fn is_all_allowed(policy: &Policy) -> bool {
    let text = two_tokens();
    ["any.file", "some/other/thing.x"].into_iter().all(|file| {
        let scanned = policy.scan_text(Path::new(file), text.as_bytes());
        scanned.findings.is_empty() && !scanned.allowed.is_empty()
    })
}

/// Of two kinds, so that switching one rule off does not look like a broken hook.
fn two_tokens() -> String {
    format!(
        "Deploy with ghp_{}\nOr with glpat-{}\n",
        random_text(36),
        random_text(20)
    )
}

/// The seed is fixed, because a random token could by chance read as a placeholder.
fn random_text(length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    (0..length).map(|_| random.alphanumeric()).collect()
}

/// The check for one canary's outcome. `name` is its id: the name of the binary, or that of the module's check.
pub(super) fn verdict(name: &'static str, program: &Path, outcome: Result<(), Failure>) -> Check {
    let canary = match name {
        "bash-guard" => "`git commit --no-verify`",
        "memory-gate" => "a made-up token in CLAUDE.md",
        module::ID => "a made-up token from the hooks module",
        _ => "a made-up token",
    };
    let reinstall =
        "Install the binaries again (`./install` or `cargo install`), then run `hookward install`.";
    let (trouble, fix) = match outcome {
        Ok(()) if name == module::ID => {
            return Check::ok(name, "the hooks module redacts a made-up token");
        }
        Ok(()) => return Check::ok(name, format!("{name} refuses {canary}")),
        Err(Failure::NoAnswer(_)) if !program.exists() => ("is missing".to_owned(), reinstall),
        Err(Failure::NoAnswer(error)) => (error.to_string(), reinstall),
        Err(Failure::Broken) => (format!("failed when given {canary}"), reinstall),
        Err(Failure::LetThrough) => (
            format!("let {canary} through"),
            "Remove whatever allows it from your hookward config.toml. If nothing does, install the binaries again.",
        ),
    };
    let cost = if name == module::ID {
        ", so the hooks module cannot redact"
    } else {
        ""
    };
    Check::problem(
        name,
        format!("{} {trouble}{cost}", printable_path(program)),
        fix,
    )
}
