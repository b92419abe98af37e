//! Destroying work of which git has no copy. The guard looks first, so the same command passes on a clean tree.

mod folders;
mod kinds;
mod ledger;
mod stash;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_agents::effect::{WorkAction, WorkStep};
use hookward_base::paths::repository_root;
use hookward_git::GitError;

use self::ledger::{Ledger, Loss};
use super::{Guard, Objection, OtherTools, gravest};
use crate::case::Case;

pub(super) const GUARD: Guard = Guard {
    id: "work-loss",
    stops: "Denies a command that would destroy changes to tracked files of which git has no copy: `git reset --hard`, \
        `checkout` and `restore` over paths, a forced `switch`, `git rm` or worktree removal, `git diff` piped \
            into `git apply -R` or `patch -R`, and `rm -r`. Asks before \
        `.git`, the project or the home folder is removed, before `git clean` removes untracked source files, and \
        before a stash is dropped whose changes are nowhere else. Build output and scratch files go freely.",
    why: "Uncommitted work may be yours, and nothing brings it back.",
    instead: "Stash it first (`git stash push -m WHY -- FILES`), then run the command again. Leave the stash for the user.",
    examples: (
        &["rm -rf .git", "rm -rf ~"],
        &[
            "git stash && git reset --hard",
            "rm -rf node_modules dist",
            "git restore --staged .",
        ],
    ),
    for_other_tools: OtherTools::Never,
    check,
};

const MAX_NAMED: usize = 8;

fn check(case: &Case) -> Option<Objection> {
    let steps = &case.effects().work;
    // Stashing first would not help where the repository itself goes.
    if let Some(question) = folders::check(case) {
        return Some(question);
    }
    let roots: BTreeSet<PathBuf> = steps
        .iter()
        .flat_map(|step| repositories_at_risk(case, step))
        .collect();
    gravest(roots.iter().flat_map(|root| {
        match Ledger::losses(case, root) {
            Ok(losses) => losses
                .into_iter()
                .map(|loss| worded(case, root, &loss))
                .collect(),
            Err(error) => Vec::from_iter(failed_look(case, root, &error)),
        }
    }))
}

/// Only for these is git asked.
fn repositories_at_risk(case: &Case, step: &WorkStep) -> Vec<PathBuf> {
    let places = match step.action {
        WorkAction::Remove | WorkAction::Clean => {
            let mut paths = paths_of(case, step);
            paths.retain(|path| {
                path.exists()
                    && !kinds::is_build_output(
                        repository_root(path)
                            .and_then(|root| path.strip_prefix(root).ok())
                            .unwrap_or(path),
                    )
            });
            paths
        }
        WorkAction::Restore | WorkAction::Reset | WorkAction::DropStash(_) if step.cwd.is_dir() => {
            vec![step.cwd.to_path_buf()]
        }
        _ => Vec::new(),
    };
    let roots = places.iter().filter_map(|place| repository_root(place));
    // A repository in a scratch folder may be thrown away whole. A linked worktree there is the project's own work.
    let is_thrown_away = |root: &Path| {
        step.action == WorkAction::Remove
            && root.join(".git").is_dir()
            && folders::is_scratch(case, root)
    };
    roots
        .filter(|root| !is_thrown_away(root))
        .map(Path::to_owned)
        .collect()
}

/// For a step that takes plain paths. Of a link, only the link goes.
fn paths_of(case: &Case, step: &WorkStep) -> Vec<PathBuf> {
    let words = step.pathspecs.iter().filter(|word| !word.is_empty());
    let paths = words.map(|word| case.project.env.resolve(Path::new(word), &step.cwd));
    paths.filter(|path| !path.is_symlink()).collect()
}

fn worded(case: &Case, root: &Path, loss: &Loss) -> Objection {
    let shown = loss
        .files
        .iter()
        .take(MAX_NAMED)
        .map(|file| case.shown(&root.join(file)));
    let mut files = shown.collect::<Vec<_>>().join(", ");
    if loss.files.len() > MAX_NAMED {
        files += &format!(" and {} more", loss.files.len() - MAX_NAMED);
    }
    let objection = match loss.action {
        WorkAction::Clean => Objection::ask(format!("This removes untracked source files, of which git has no copy: {files}."))
            .advising("`git stash -u` clears them away and keeps a copy. Approve it only if they are not needed."),
        WorkAction::DropStash(_) => Objection::ask(format!("This drops a stash with changes that are nowhere else, to {files}."))
            .advising("Keeping a stash costs nothing. Approve it only if those changes are not needed."),
        _ if loss.is_in_merge => Objection::deny(format!("This would destroy changes made during a merge, of which git has no copy, in {files}."))
            .advising("Git cannot stash now. Copy them first (`cp FILE FILE.mine && ...`), or stage them and finish the merge."),
        _ => Objection::deny(format!("This would destroy uncommitted changes, of which git has no copy, in {files}.")),
    };
    objection.about(
        case.project
            .subject(&root.join(loss.files.first().map_or(Path::new(""), PathBuf::as_path))),
    )
}

fn failed_look(case: &Case, root: &Path, error: &GitError) -> Option<Objection> {
    let finding = format!(
        "Whether this would lose uncommitted work in {} could not be checked: {error}.",
        case.shown(root)
    );
    let has_no_repository = finding.contains("not a git repository");
    (!has_no_repository)
        .then(|| Objection::ask(finding).advising("Approve it only if nothing there is needed."))
}
