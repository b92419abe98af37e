//! Judges what a file tool would add to a file, read in the context of that file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hookward_core::files::read_regular;
use hookward_core::paths::project_root_from;
use hookward_core::secrets::{Located, Policy};
use hookward_core::{Config, Environment};
use hookward_hook::{FileChange, Payload, PayloadError, Response, Verdict};
use serde_json::Value;

use super::reason;
use crate::change::{keep_added, known};

/// An edit to a larger file is judged by its fragments alone.
const MAX_CONTEXT_BYTES: u64 = 64 << 20;

pub(super) fn decide(payload: &Payload, env: &Environment) -> Result<Response, PayloadError> {
    let (cwd, change) = (payload.cwd(env), FileChange::of(payload, env)?);
    let path: PathBuf = match &change {
        Some(change) => change.path.clone(),
        None => env.resolve(Path::new(payload.required_input("notebook_path")?), &cwd),
    };
    let config = Config::for_root(env, project_root_from(path.parent().unwrap_or(&path), &cwd));
    let policy = Policy::new(&config);
    let in_project = path.strip_prefix(&config.root).unwrap_or(&path);
    let file = File { path: &path, in_project, policy: &policy };

    let added = match &change {
        Some(change) => file.added_by(change),
        None => file.added_to_notebook(payload)?,
    };
    let (marked, unmarked): (Vec<_>, Vec<_>) = added.into_iter().partition(|located| located.is_marked);
    let verdict = match (unmarked.is_empty(), marked.is_empty()) {
        (false, _) => Verdict::Deny(reason::for_write(in_project, &unmarked)),
        (true, false) => Verdict::Ask(reason::for_marked_write(in_project, &marked)),
        (true, true) => Verdict::Pass,
    };
    Ok(Response::from(verdict).with_problems(&policy.problems()))
}

struct File<'a> {
    path: &'a Path,
    in_project: &'a Path,
    policy: &'a Policy<'a>,
}

impl File<'_> {
    /// Empty for a file that is new or cannot be read, so that everything counts as added.
    fn content(&self) -> String {
        let bytes = read_regular(self.path, MAX_CONTEXT_BYTES).unwrap_or_default();
        hookward_core::secrets::decode_text(bytes)
    }

    /// The old text is read and scanned only if the new one has a secret.
    fn added<'t>(&self, after: &str, before: impl FnOnce() -> Cow<'t, str>) -> Vec<Located> {
        let mut found = self.policy.scan_text(self.in_project, after.as_bytes());
        if !found.findings.is_empty() {
            keep_added(&mut found, &mut known(self.policy.scan_text(self.in_project, before().as_bytes())));
        }
        found.findings
    }

    fn added_by(&self, change: &FileChange) -> Vec<Located> {
        if let Some(content) = change.whole_content() {
            return self.added(content, || self.content().into());
        }
        let before = self.content();
        match change.apply(&before) {
            Some(after) => self.added(&after, || before.as_str().into()),
            None => {
                change.fragments().into_iter().flat_map(|(old, new)| self.added(new, || old.into())).collect()
            }
        }
    }

    fn added_to_notebook(self, payload: &Payload) -> Result<Vec<Located>, PayloadError> {
        let argument = |name| payload.input(name).and_then(Value::as_str);
        if argument("edit_mode") == Some("delete") {
            return Ok(Vec::new());
        }
        let old_source = || match (argument("edit_mode"), argument("cell_id")) {
            (Some("insert"), _) | (_, None) => String::new(),
            (_, Some(id)) => cell_source(&self.content(), id).unwrap_or_default(),
        };
        Ok(self.added(payload.required_input("new_source")?, || old_source().into()))
    }
}

/// The client calls a cell that has no id `cell-N`.
fn cell_source(notebook: &str, id: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(notebook).ok()?;
    let cells = notebook.get("cells")?.as_array()?;
    let by_position = || cells.get(id.strip_prefix("cell-")?.parse::<usize>().ok()?);
    match cells.iter().find(|cell| cell["id"] == id).or_else(by_position)?.get("source")? {
        Value::Array(lines) => Some(lines.iter().filter_map(Value::as_str).collect()),
        source => source.as_str().map(str::to_owned),
    }
}
