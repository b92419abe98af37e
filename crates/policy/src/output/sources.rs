//! Which files an output may have been drawn from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_agents::{Output, Passage, Subject, ToolUse};

use crate::project::Project;
use crate::wording::programs_of;

/// Files whose later lines mean nothing without their first: a sheet has its headings there, a key its header.
const NEEDS_ITS_START: [&str; 5] = [".csv", ".tsv", ".pem", ".key", ".asc"];
const MAX_EXCERPTED: usize = 4;
const MAX_MENTIONED: usize = 200;

/// The file or the programs that `output` came from.
pub(super) fn subject(output: &Output, project: &Project) -> Option<Subject> {
    match &output.from {
        Some(ToolUse::Command(line, dialect)) => {
            programs_of(&hookward_shell::read(line, *dialect, &project.shell()).effects)
        }
        Some(ToolUse::Search(search)) => Some(project.subject(&search.path)),
        _ => Some(
            project.subject(
                output
                    .passages
                    .iter()
                    .find_map(|passage| passage.file.as_ref())?,
            ),
        ),
    }
}

/// The files of which the output may show only a part.
pub(super) fn excerpted(
    passages: &[Passage],
    from: Option<&ToolUse>,
    project: &Project,
) -> Vec<PathBuf> {
    let needs_start = |name: &str| NEEDS_ITS_START.iter().any(|ending| name.contains(ending));
    let mut files = match from {
        Some(ToolUse::Command(line, _)) if needs_start(line) => {
            let mut named = named_by(from, project);
            named.retain(|file| needs_start(&file.to_string_lossy()));
            named
        }
        Some(ToolUse::Search(search)) => vec![search.path.clone()],
        Some(ToolUse::Read(file)) => vec![file.clone()],
        Some(_) => Vec::new(),
        None => passages
            .iter()
            .filter_map(|passage| passage.file.clone())
            .collect(),
    };
    files.dedup();
    files.truncate(MAX_EXCERPTED);
    files
}

/// The files that the call names, then those that its output does, as `grep -r` and `git diff` do.
pub(super) fn mentioned(
    passages: &[Passage],
    from: Option<&ToolUse>,
    project: &Project,
) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = passages
        .iter()
        .filter_map(|passage| passage.file.clone())
        .collect();
    files.extend(named_by(from, project));
    let lines = passages
        .iter()
        .filter(|passage| passage.file.is_none())
        .flat_map(|passage| passage.text.lines());
    let names: BTreeSet<&str> = lines.filter_map(path_at_start).collect();
    let folders = BTreeSet::from([project.cwd, &project.config.root]);
    let paths = names.iter().flat_map(|name| {
        folders
            .iter()
            .map(|folder| project.env.resolve(Path::new(name), folder))
    });
    files.extend(paths.filter(|path| path.is_file()).take(MAX_MENTIONED));
    files.truncate(2 * MAX_MENTIONED);
    files
}

fn named_by(from: Option<&ToolUse>, project: &Project) -> Vec<PathBuf> {
    match from {
        Some(ToolUse::Search(search)) => vec![search.path.clone()],
        Some(ToolUse::Command(line, dialect)) => {
            let calls = hookward_shell::read(line, *dialect, &project.shell())
                .effects
                .calls;
            let words = calls
                .iter()
                .flat_map(|call| call.args.iter().map(|word| (word, &call.cwd)));
            // git takes `REVISION:path`.
            let paths = words.map(|(word, cwd)| {
                project
                    .env
                    .resolve(Path::new(word.rsplit(':').next().unwrap_or(word)), cwd)
            });
            paths
                .filter(|path| path.is_file())
                .take(MAX_MENTIONED)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The path in `--- a/path`, `path:12:text`, or a line of its own.
fn path_at_start(line: &str) -> Option<&str> {
    let in_diff = line
        .strip_prefix("--- a/")
        .or_else(|| line.strip_prefix("+++ b/"));
    let path = in_diff.unwrap_or(line).split([':', '\t']).next()?.trim();
    let could_be_path = path.contains(['.', '/']) && !path.contains(['=', '(', '"']);
    could_be_path.then_some(path)
}
