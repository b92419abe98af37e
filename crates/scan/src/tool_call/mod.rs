//! The `secret-scan` hook: which of the agent's calls it looks at.

mod outbound;
mod output;
mod overwrite;
mod prompt;
mod read;
mod reason;
mod settings;
mod write;

use std::path::{Path, PathBuf};

use hookward_agents::{Event, Hook, Payload, PayloadError, Response};
use hookward_base::paths::project_root_from;
use hookward_base::text::printable_path;
use hookward_base::{Config, Environment};
use hookward_core::{Finding, Origin, Reach, Scanner};

use crate::Policy;

pub static HOOK: Hook = Hook {
    name: "secret-scan",
    about: "keeps secrets out of files, out of the model's sight and out of outgoing calls",
    guards_output: true,
    decide,
};

/// Everything that a judge of one call may ask.
struct Call<'a> {
    payload: &'a Payload,
    env: &'a Environment,
    cwd: &'a Path,
    /// The file that the tool names, if it names one. Absolute.
    file: Option<&'a Path>,
    config: &'a Config,
    policy: &'a Policy<'a>,
}

type Judge = fn(&Call) -> Result<Response, PayloadError>;

fn decide(payload: &Payload, env: &Environment) -> Result<Response, PayloadError> {
    let judge: Judge = match (payload.event(), payload.tool()) {
        (Event::PreToolUse, "Write" | "Edit" | "MultiEdit" | "NotebookEdit") => write::decide,
        (Event::PreToolUse, "Read" | "Grep") => read::decide,
        (Event::PreToolUse, tool) if outbound::is_outbound(tool) => outbound::decide,
        (Event::PostToolUse, _) => output::decide,
        (Event::UserPromptSubmit, _) => prompt::decide,
        _ => return Ok(Response::pass()),
    };
    let cwd = payload.cwd(env);
    let file = file_named(payload, env, &cwd);
    let folder = file.as_deref().and_then(Path::parent).unwrap_or(&cwd);
    let config = Config::for_root(env, project_root_from(folder, &cwd));
    // A note outside the project may still be given a value from the project's `.env`.
    let session_root = if cwd.starts_with(&config.root) {
        &config.root
    } else {
        project_root_from(&cwd, &cwd)
    };
    let reach = Reach {
        folders: &[folder, &cwd, session_root],
        ..Reach::default()
    };
    let policy = Policy::new(&config).with_own_values(env, reach);
    let call = Call {
        payload,
        env,
        cwd: &cwd,
        file: file.as_deref(),
        config: &config,
        policy: &policy,
    };
    Ok(judge(&call)?.with_problems(&policy.problems()))
}

fn file_named(payload: &Payload, env: &Environment, cwd: &Path) -> Option<PathBuf> {
    let argument = match payload.tool() {
        "Read" | "Write" | "Edit" | "MultiEdit" => "file_path",
        "NotebookEdit" => "notebook_path",
        _ => return None,
    };
    Some(env.resolve(Path::new(payload.input(argument)?.as_str()?), cwd))
}

impl Call<'_> {
    /// A file's name for a message. A name can hold a secret too.
    fn shown(&self, path: &Path) -> String {
        self.policy
            .scanner()
            .redact(&printable_path(self.in_project(path)))
    }

    fn in_project<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.config.root).unwrap_or(path)
    }
}

/// The secrets in one string of structured data, whose field may be the only thing that names it.
fn findings_in_field(scanner: &Scanner, field: &str, text: &str) -> Vec<Finding> {
    let findings = scanner.scan(text.as_bytes(), Origin::TEXT);
    if !findings.is_empty() || text.len() > 512 || text.contains(['"', '\n']) {
        return findings;
    }
    let mut named = scanner.scan(format!("\"{field}\": \"{text}\"").as_bytes(), Origin::TEXT);
    let offset = field.len() + 5;
    named.retain(|finding| finding.range.start >= offset);
    for finding in &mut named {
        finding.range = (finding.range.start - offset).min(text.len())
            ..(finding.range.end - offset).min(text.len());
    }
    named
}
