//! After the agent has written a spec: says which notes that made redundant, and may retire them.

use std::path::Path;

use hookward_agents::Response;
use hookward_agents::places::memory::Place;
use hookward_base::text::{count, printable};
use hookward_base::{Config, Environment};

use crate::checks;
use crate::cleanup::edits::Edits;
use crate::cleanup::promote::{SPEC_CHECKS, promotion};
use crate::cleanup::redundant::{Likeness, SpecCopy};
use crate::cleanup::{Plan, notes_of};
use crate::lifecycle::{Error, Locations};
use crate::locate::auto_memory_folder;
use crate::model::{Note, Relevance, Workspace, canon_files};

const MAX_NAMED: usize = 5;

pub(super) fn after_writing(path: &Path, env: &Environment, config: &Config) -> Response {
    let mut response = Response::pass();
    if !canon_files::includes(path, &config.root, &canon_files::configured(env, config)) {
        return response;
    }
    let Some(folder) = auto_memory_folder(env, &config.root)
        .ok()
        .filter(|folder| folder.is_dir())
    else {
        return response;
    };
    let workspaces = [Workspace::around(
        env,
        config,
        path,
        &Place::Notes(folder),
        Relevance::of("", &crate::text::read(path).unwrap_or_default()),
    )];
    let (workspace, mut retiring, mut named) = (&workspaces[0], Vec::new(), Vec::new());
    for note in notes_of(&workspaces)
        .into_iter()
        .flat_map(|(_, notes)| notes)
    {
        let found = checks::run(&SPEC_CHECKS, note, workspace);
        let is_concerned = found
            .iter()
            .any(|finding| finding.related_file() == Some(path));
        let Some(copy) = is_concerned
            .then(|| SpecCopy::of(note, &found, workspace))
            .flatten()
        else {
            continue;
        };
        let name = workspace.show(&note.path);
        match copy.likeness {
            Likeness::Covered if copy.is_verbatim && config.user.memory.auto_promote => {
                retiring.push((note, copy.section))
            }
            Likeness::Covered => {
                named.push(format!("{name} is now redundant: {} says it", copy.section))
            }
            Likeness::Drifted(how) => {
                named.push(format!("{name} now disagrees with the spec: {how}"))
            }
            Likeness::Needed(why) => named.push(format!("{name} now {why}")),
        }
    }
    let mut lines = Vec::new();
    if !retiring.is_empty() {
        let names: Vec<_> = retiring
            .iter()
            .take(MAX_NAMED)
            .map(|(note, _)| workspace.show(&note.path))
            .collect();
        let notes = format!(
            "{} that the spec now covers ({})",
            count(retiring.len(), "note"),
            names.join(", ")
        );
        lines.push(match retire(retiring, workspace) {
            Ok(()) => format!("archived {notes}; `hookward memory restore` undoes that"),
            Err(error) => format!("could not archive {notes}: {error}"),
        });
    }
    if !named.is_empty() {
        let more = named.len().saturating_sub(MAX_NAMED);
        named.truncate(MAX_NAMED);
        named.extend((more > 0).then(|| format!("and {more} more")));
        lines.push(format!(
            "{}. `hookward memory promote` shows what can be retired",
            named.join("; ")
        ));
    }
    response.for_person = lines
        .iter()
        .map(|line| format!("hookward: {}.", printable(line)))
        .collect();
    response.for_agent = lines
        .iter()
        .map(|line| format!("[memory-promote] {}.", printable(line)))
        .collect();
    response
}

fn retire<'a>(notes: Vec<(&'a Note, String)>, workspace: &'a Workspace<'a>) -> Result<(), Error> {
    let (mut plan, mut edits) = (Plan::new("auto_promote", &[]), Edits::new(workspace));
    edits.departures = notes
        .into_iter()
        .map(|(note, section)| promotion(note, section))
        .collect();
    edits.add_to(&mut plan)?;
    plan.apply(workspace.env, &Locations::of(workspace)?)
        .map(drop)
}
