//! Which files an output may have been drawn from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_agents::{Output, Passage, Subject, ToolUse};

use crate::project::Project;
use crate::wording::programs_of;

/// A sheet's later rows mean nothing without its headings.
const SHEET_ENDINGS: [&str; 2] = [".csv", ".tsv"];
/// So many lines of an output show what kind it is.
const SAMPLED_LINES: usize = 200;
/// A key's body is wrapped at 64 or 70 characters.
const KEY_LINE_BYTES: usize = 60;
const MAX_EXCERPTED: usize = 8;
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
    let lines = || {
        passages
            .iter()
            .flat_map(|passage| passage.text.lines())
            .take(SAMPLED_LINES)
    };
    let names_sheet = |text: &str| SHEET_ENDINGS.iter().any(|ending| text.contains(ending));
    let prints_from_sheet = || {
        lines().any(|line| {
            line.split_once(':')
                .is_some_and(|(file, _)| names_sheet(file))
        })
    };
    let sheets = || {
        let mut files = mentioned(passages, from, project);
        files.retain(|file| names_sheet(&file.to_string_lossy()));
        files
    };
    let mut files = match from {
        Some(ToolUse::Command(..) | ToolUse::Search(_)) if lines().any(may_be_line_of_key) => {
            mentioned(passages, from, project)
        }
        Some(ToolUse::Command(line, _)) if names_sheet(line) => sheets(),
        Some(ToolUse::Command(..) | ToolUse::Search(_)) if prints_from_sheet() => sheets(),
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

fn may_be_line_of_key(line: &str) -> bool {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    let end = line.trim_end().as_bytes().last_chunk::<KEY_LINE_BYTES>();
    end.is_some_and(|end| end.iter().all(is_base64) && end.iter().any(u8::is_ascii_uppercase))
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
            let arguments = calls
                .iter()
                .flat_map(|call| call.args.iter().map(|word| (word.as_str(), &*call.cwd)));
            let inputs = line
                .split('<')
                .skip(1)
                .filter_map(|rest| rest.split_whitespace().next());
            let words = arguments
                .chain(inputs.map(|word| (word.trim_matches(['"', '\'', ';']), project.cwd)));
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
