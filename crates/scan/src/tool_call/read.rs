//! Keeps Read and Grep out of secret files, and offers what the agent usually wanted: the names.

use std::path::Path;

use hookward_agents::{PayloadError, Response, Verdict};
use hookward_base::files::read_regular;
use hookward_base::text::printable;
use hookward_core::secret_files::{Secrecy, classify, holds_secrets};
use hookward_core::variable_names;
use hookward_git::tracked::committed_content;
use serde_json::Value;

use super::Call;

const MAX_NAMED_BYTES: u64 = 1 << 20;
const MAX_NAMES: usize = 100;

pub(super) fn decide(call: &Call) -> Result<Response, PayloadError> {
    let argument = |name| call.payload.input(name).and_then(Value::as_str);
    let target = match call.payload.tool() {
        "Read" => call.payload.required_input("file_path")?,
        _ => call
            .payload
            .required_input("pattern")
            .map(|_| argument("path").unwrap_or("."))?,
    };
    if !call.config.user.protect.reads {
        return Ok(Response::pass());
    }
    let path = call.env.resolve(Path::new(target), call.cwd);
    let prints_lines = argument("output_mode") == Some("content");
    Ok(match argument("glob").filter(|glob| prints_lines && picks_secret_files(glob)) {
        Some(glob) => Verdict::Deny(format!(
            "[secret-file] The glob {} picks out secret files, and their lines would enter this conversation. \
             Use output_mode \"files_with_matches\" or \"count\" to see whether a name is set.",
            printable(&call.policy.scanner().redact(glob))
        )),
        None if is_off_limits(call, &path) => Verdict::Deny(refusal(call, &path)),
        None => Verdict::Pass,
    }
    .into())
}

/// `.env*` and `**/*.env` do; `*` and `*.json` only come across them, and redaction deals with that.
fn picks_secret_files(glob: &str) -> bool {
    let name = glob.rsplit('/').next().unwrap_or(glob);
    let (start, choices) = name.split_once('{').unwrap_or(("", name));
    let (choices, end) = choices.split_once('}').unwrap_or((choices, ""));
    let is_secret = |choice| {
        classify(Path::new(&format!("{start}{choice}{end}").replace('*', "")))
            == Some(Secrecy::Always)
    };
    !glob.starts_with('!') && choices.split(',').any(is_secret)
}

/// A missing or empty file has nothing to give away, and the client must read a file before it writes it.
pub(super) fn is_off_limits(call: &Call, path: &Path) -> bool {
    let has_content = || {
        path.metadata()
            .is_ok_and(|metadata| !metadata.is_dir() && (metadata.len() > 0 || !metadata.is_file()))
    };
    // A clone may open its own fixtures, but not the user's `.env` beside them, nor their keys through a link.
    let is_allowed = || {
        let real_root = call.config.root.canonicalize().unwrap_or_default();
        path.canonicalize().is_ok_and(|real| {
            real.strip_prefix(&real_root)
                .is_ok_and(|inside| call.policy.allows_path(inside))
                && committed_content(call.env, &real).is_some()
        })
    };
    has_content() && holds_secrets(path) && !is_allowed()
}

fn refusal(call: &Call, path: &Path) -> String {
    let mut names = read_regular(path, MAX_NAMED_BYTES)
        .map(variable_names)
        .unwrap_or_default();
    let more = names.split_off(MAX_NAMES.min(names.len())).len();
    let offer = match (names.is_empty(), more) {
        (true, _) => String::new(),
        (false, 0) => format!("\nIt sets: {}.", names.join(", ")),
        (false, _) => format!("\nIt sets: {} and {more} more.", names.join(", ")),
    };
    format!(
        "[secret-file] {} holds secrets, which must not enter this conversation.{offer}\n\
         Let the program load the file itself, or use a value without printing it (`source .env && npm test`). \
         To add a variable, append it with `>>`; to change or check one, ask the user.",
        call.shown(path)
    )
}
