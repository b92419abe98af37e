//! Removing the home folder, the project, or a repository's history.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_agents::effect::WorkAction;
use hookward_base::paths::project_root;
use hookward_git::uncommitted::WorkTree;

use super::{Objection, kinds, paths_of};
use crate::case::Case;

const TEMPORARY_FOLDERS: [&str; 5] = [
    "/tmp",
    "/var/tmp",
    "/private/tmp",
    "/private/var",
    "/var/folders",
];

pub(super) fn check(case: &Case) -> Option<Objection> {
    let removals = case
        .effects()
        .work
        .iter()
        .filter(|step| step.action == WorkAction::Remove);
    let removed: BTreeSet<PathBuf> = removals
        .flat_map(|step| paths_of(case, step))
        .filter(|path| path.exists())
        .collect();
    if removed.is_empty() {
        return None;
    }
    let own = [
        (case.project.env.home().ok(), "the home folder"),
        (Some(project_root(case.session_folder)), "the whole project"),
    ];
    let own = own.into_iter().find_map(|(folder, what)| {
        Some((folder.filter(|folder| is_emptied(folder, &removed))?, what))
    });
    let (path, what) = own.or_else(|| {
        removed
            .iter()
            .find_map(|path| Some((path.as_path(), history_in(case, path)?)))
    })?;
    let objection = Objection::ask(format!("This removes {what} ({}).", case.shown(path)));
    Some(
        objection
            .advising("Nothing brings it back. Approve it only if you asked for it.")
            .about(case.project.subject(path)),
    )
}

/// Whether `folder` goes, or all that `folder/*` names.
fn is_emptied(folder: &Path, removed: &BTreeSet<PathBuf>) -> bool {
    let all_entries_go = || {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut visible =
            entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        visible.all(|entry| removed.contains(&entry.path()) || entry.path().is_symlink())
    };
    let entries_named = removed
        .iter()
        .filter(|path| path.parent() == Some(folder))
        .count();
    folder.ancestors().any(|above| removed.contains(above))
        || (entries_named > 1 && all_entries_go())
}

fn history_in(case: &Case, path: &Path) -> Option<&'static str> {
    if is_scratch(case, path) {
        return None;
    }
    if [".git", ".git/objects", ".git/refs"]
        .iter()
        .any(|end| path.ends_with(end))
    {
        return Some("a repository's history");
    }
    if !path.join(".git").is_dir() {
        return None;
    }
    // A repository inside the project is as a rule one that the agent has made to try something out.
    let is_nested = path.starts_with(project_root(case.session_folder));
    let tree = WorkTree::at(case.project.env, path);
    let has_changes = tree.changes(false).is_ok_and(|changes| !changes.is_empty());
    (has_changes || (!is_nested && tree.has_unpushed().unwrap_or(false)))
        .then_some("a repository with work that is on no remote")
}

/// Whether `path` is in a temporary folder, the system's or the project's own.
pub(super) fn is_scratch(case: &Case, path: &Path) -> bool {
    let (env, project) = (case.project.env, project_root(case.session_folder));
    if let Ok(inside) = path.strip_prefix(project) {
        return kinds::is_scratch(inside) || kinds::is_build_output(inside);
    }
    // Where the project is kept in a temporary folder, what lies around it is not thrown away either.
    let mut temporary = TEMPORARY_FOLDERS
        .iter()
        .map(Path::new)
        .chain(env.var("TMPDIR").map(Path::new));
    temporary.any(|folder| {
        let top = path
            .ancestors()
            .find(|above| above.parent() == Some(folder));
        top.is_some_and(|top| {
            !project.starts_with(top) && !env.home().is_ok_and(|home| home.starts_with(top))
        })
    })
}
