//! Our handlers in a JSON list of hooks, which may also hold the user's.

use std::path::{Path, PathBuf};

use hookward_agents::registration::{Form, Handler, HookList};
use serde_json::{Value, json};

use super::Target;
use crate::agent::registration::items;
use crate::binaries::AGENT_HOOKS;
use crate::edit::json::Document;
use crate::error::{AtPath, Malformed, SetupError};
use crate::places;
use crate::plan::{Part, Plan, SharedEdit};

/// One of our handlers in a file.
pub(crate) struct Found {
    pub(crate) event: String,
    /// The index of its entry within the event, and its own within the entry.
    pub(crate) position: (usize, usize),
    pub(crate) hook: &'static str,
    pub(crate) program: PathBuf,
    pub(crate) json: Value,
    /// Whether a matcher keeps some calls from it.
    pub(crate) is_narrowed: bool,
    /// The way to it in the file.
    path: Vec<String>,
}

impl Found {
    pub(crate) fn is(&self, wanted: &Handler) -> bool {
        self.event == wanted.event && self.hook == wanted.hook && !self.is_narrowed
    }

    fn path(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }
}

pub(crate) fn read(target: &Target) -> Result<Document, SetupError> {
    let content = places::read(&target.file).at(&target.file)?;
    parse(target, &content.unwrap_or_default()).at(&target.file)
}

fn parse(target: &Target, content: &[u8]) -> Result<Document, Malformed> {
    Document::parse_as(content, target.agent.places.settings.syntax)
}

pub(crate) fn ours(file: &Value, list: &HookList, bin_dirs: &[PathBuf]) -> Vec<Found> {
    let mut found = Vec::new();
    for (event, entries) in file["hooks"].as_object().into_iter().flatten() {
        for (number, entry) in items(entries).iter().enumerate() {
            let handlers = if list.is_grouped {
                items(&entry["hooks"])
            } else {
                std::slice::from_ref(entry)
            };
            for (index, handler) in handlers.iter().enumerate() {
                let Some((hook, program)) = our_program(handler, list, bin_dirs) else {
                    continue;
                };
                let mut path = vec!["hooks".to_owned(), event.clone(), number.to_string()];
                if list.is_grouped {
                    path.extend(["hooks".to_owned(), index.to_string()]);
                }
                let is_narrowed =
                    !matches!(entry["matcher"].as_str(), None | Some("" | "*" | ".*"));
                found.push(Found {
                    event: event.clone(),
                    position: (number, index),
                    hook,
                    program,
                    json: handler.clone(),
                    is_narrowed,
                    path,
                });
            }
        }
    }
    found
}

/// A user's own script may share a name with ours: outside `bin_dirs` it must have `hookward` beside it,
/// or be gone and have an entry just like ours.
fn our_program(
    handler: &Value,
    list: &HookList,
    bin_dirs: &[PathBuf],
) -> Option<(&'static str, PathBuf)> {
    let command = handler[list.command_key].as_str()?;
    let program = PathBuf::from(match command.strip_prefix('\'') {
        Some(quoted) => quoted.strip_suffix('\'')?.replace(r"'\''", "'"),
        None if command.contains(char::is_whitespace) => return None,
        None => command.to_owned(),
    });
    let hook = AGENT_HOOKS
        .into_iter()
        .find(|name| program.ends_with(name))?;
    let is_known = bin_dirs
        .iter()
        .any(|folder| program.parent() == Some(folder));
    let is_in_our_form = |folder: &Path| {
        list.handlers(folder)
            .iter()
            .any(|ours| ours.json == *handler)
    };
    let is_gone = !program.exists() && program.parent().is_some_and(is_in_our_form);
    let is_left_by_us =
        program.is_absolute() && (is_gone || program.with_file_name("hookward").exists());
    (is_known || is_left_by_us).then_some((hook, program))
}

pub(super) fn put(
    plan: &mut Plan,
    target: &Target,
    list: &HookList,
    bin_dirs: &[PathBuf],
) -> Result<(), SetupError> {
    plan.edit_shared(&target.file, |before, _| {
        let mut document = parse(target, before)?;
        let was_installed = !ours(document.value(), list, bin_dirs).is_empty();
        add(&mut document, list, bin_dirs)?;
        let mut alone = parse(target, b"")?;
        add(&mut alone, list, bin_dirs)?;
        Ok(SharedEdit {
            part: Part::Hooks {
                agent: target.agent.id.to_owned(),
            },
            after: document.into_bytes(),
            was_installed,
            snippet: String::from_utf8_lossy(&alone.into_bytes()).into_owned(),
        })
    })
}

/// A handler that is there keeps its position, and so do the user's: an agent's trust may be tied to that.
fn add(document: &mut Document, list: &HookList, bin_dirs: &[PathBuf]) -> Result<(), Malformed> {
    if let Some(version) = list
        .version
        .filter(|_| document.value()["version"].is_null())
    {
        document.set(&["version"], json!(version))?;
    }
    let mut spare = ours(document.value(), list, bin_dirs);
    for wanted in list.handlers(&bin_dirs[0]) {
        match spare
            .iter()
            .position(|found| found.is(&wanted))
            .map(|index| spare.remove(index))
        {
            Some(found) if found.json == wanted.json => {}
            Some(found) => document.set(&found.path(), wanted.json)?,
            None if list.is_grouped => {
                document.append(&["hooks", wanted.event], json!({"hooks": [wanted.json]}))?
            }
            None => document.append(&["hooks", wanted.event], wanted.json)?,
        }
    }
    take_out(document, &spare)
}

/// `content` without our handlers, and whether all that is left is what we would have started the file with.
pub(crate) fn without_ours(
    target: &Target,
    content: &[u8],
    bin_dirs: &[PathBuf],
) -> Result<(Vec<u8>, bool), Malformed> {
    let Form::List(list) = &target.registration.form else {
        return Ok((content.to_vec(), false));
    };
    let mut document = parse(target, content)?;
    let found = ours(document.value(), list, bin_dirs);
    if found.is_empty() {
        return Ok((content.to_vec(), false));
    }
    take_out(&mut document, &found)?;
    let rest = document.into_bytes();
    let start = list
        .version
        .map_or(json!({}), |version| json!({"version": version}));
    let is_blank = serde_json::from_slice::<Value>(&rest).is_ok_and(|value| value == start);
    Ok((rest, is_blank))
}

/// From the end, so that a removal does not shift the positions of the others.
fn take_out(document: &mut Document, handlers: &[Found]) -> Result<(), Malformed> {
    for found in handlers.iter().rev() {
        let (path, entry) = (
            found.path(),
            &document.value()["hooks"][&found.event][found.position.0],
        );
        let is_alone = items(&entry["hooks"]).len() <= 1;
        document.remove(if is_alone { &path[..3] } else { &path })?;
    }
    Ok(())
}
