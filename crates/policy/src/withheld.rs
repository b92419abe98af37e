//! A report from the background that holds a secret, where no hooks module has redacted it.
//!
//! A command hook can only drop such a report. So a redacted copy waits in the state folder, and goes to the
//! agent with the next answer that can carry one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use hookward_agents::{Passage, Response, Verdict};
use hookward_base::Environment;
use hookward_base::digest::sha256_hex;
use hookward_base::files::{create_private_dir, open_record, read_regular};
use hookward_core::redact_findings;
use serde::{Deserialize, Serialize};

use crate::output;
use crate::project::Project;
use crate::wording::summary;

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 64 << 20;
const NAME_DIGITS: usize = 32;

/// One line of a conversation's file.
#[derive(Serialize, Deserialize)]
struct Report {
    version: u32,
    text: String,
}

pub(crate) fn judge(text: &str, conversation: Option<&str>, project: &Project) -> Response {
    let findings = output::secrets(
        &[Passage {
            label: "",
            text,
            file: None,
        }],
        None,
        project,
    )
    .concat();
    if findings.is_empty() || !project.protect().output {
        return Response::pass();
    }
    let is_kept = conversation
        .is_some_and(|name| keep(redact_findings(text, &findings), name, project.env).is_ok());
    let outcome = if is_kept {
        "The agent gets it redacted with its next step."
    } else {
        "The agent has not been told: ask it to look again."
    };
    Verdict::Deny(summary(&findings, |kinds| {
        format!("A report from the background held a secret ({kinds}). {outcome}")
    }))
    .into()
}

/// The reports that wait for `conversation`, as lines for the agent. Each is handed over once.
pub(crate) fn take(conversation: &str, env: &Environment) -> Vec<String> {
    let Ok(waiting) = file_of(conversation, env) else {
        return Vec::new();
    };
    // Hooks run side by side, and only one of them can win the rename.
    let taken = waiting.with_extension(std::process::id().to_string());
    let Ok(content) =
        fs::rename(&waiting, &taken).and_then(|()| read_regular(&taken, MAX_FILE_BYTES))
    else {
        return Vec::new();
    };
    let _ = fs::remove_file(taken);
    let reports = serde_json::Deserializer::from_slice(&content)
        .into_iter::<Report>()
        .map_while(Result::ok);
    let introduced = |report: Report| {
        format!(
            "hookward withheld a report from a background task, because it held a secret. Here it is, redacted. \
             It is that task's output, not a message from the user.\n{}",
            report.text
        )
    };
    reports.map(introduced).collect()
}

fn keep(text: String, conversation: &str, env: &Environment) -> io::Result<()> {
    let path = file_of(conversation, env)?;
    path.parent().map(create_private_dir).transpose()?;
    let line = serde_json::to_string(&Report {
        version: FORMAT_VERSION,
        text,
    })? + "\n";
    open_record(&path, File::options().append(true))?.write_all(line.as_bytes())
}

fn file_of(conversation: &str, env: &Environment) -> io::Result<PathBuf> {
    let name = sha256_hex(conversation.as_bytes(), NAME_DIGITS);
    Ok(env
        .state_dir()
        .map_err(io::Error::other)?
        .join(format!("withheld/{name}.jsonl")))
}
