//! What git's subcommands do to uncommitted work.

use hookward_agents::effect::{Reach, WorkAction, WorkStep};
use hookward_git::Git;

use super::git::{COMMIT_FLAGS, LOOKUP_FUEL};
use crate::args::Args;
use crate::model::disk::exists;
use crate::model::{Shell, value};
use crate::wildcard;

pub(super) fn record(shell: &mut Shell, subcommand: &str, words: &[String]) {
    let valued = match subcommand {
        "commit" => COMMIT_FLAGS,
        "checkout" | "switch" => {
            "-b -B -c -C --orphan --create --force-create --conflict --pathspec-from-file"
        }
        "restore" => "-s --so[urce] --conflict --pathspec-from-file",
        "stash" => "-m --message",
        "add" | "stage" | "reset" | "rm" | "checkout-index" | "read-tree" | "worktree" => "",
        _ => return,
    };
    let args = Args::parse(words, valued);
    // With nobody to answer, an interactive command does nothing.
    let is_interactive = args.has("-p --patch") && shell.stdin.is_empty();
    if is_interactive
        || args.has("-h --help --dry-run")
        || (args.has("-n") && subcommand != "commit")
    {
        return;
    }
    let (paths, is_forced) = (
        &args.operands[..],
        args.has("-f --f[orce] --discard-changes"),
    );
    match subcommand {
        "add" | "stage" if args.has("-N --intent-to-add") => {}
        "add" | "stage" if args.has("-u --update") => {
            shell.work(WorkAction::Stage(Reach::Tracked), paths)
        }
        "add" | "stage" => shell.work(WorkAction::Stage(Reach::UntrackedToo), paths),
        "commit" if !paths.is_empty() => shell.work(WorkAction::Save, paths),
        "commit" => {
            if args.has("-a --all") {
                shell.work(WorkAction::Stage(Reach::Tracked), &[]);
            }
            shell.work(WorkAction::Commit, &[]);
        }
        "stash" => stash(shell, &args),
        "reset" if args.has("--ha[rd]") => shell.work(WorkAction::Reset, &[]),
        "read-tree" if args.has("--reset") && args.has("-u") => shell.work(WorkAction::Reset, &[]),
        "switch" if is_forced => shell.work(WorkAction::Reset, &[]),
        "checkout" => checkout(shell, &args, words),
        "checkout-index" if is_forced && !args.has("--prefix") => {
            shell.work(WorkAction::Restore, paths)
        }
        "restore" => match (args.has("-S --st[aged]"), args.has("-W --w[orktree]")) {
            (true, true) => shell.work(WorkAction::Reset, paths),
            (true, false) => {}
            (false, _) => shell.work(WorkAction::Restore, paths),
        },
        // Without force, git itself refuses to lose a change.
        "rm" if is_forced && !args.has("--cached") => shell.work(WorkAction::Reset, paths),
        "worktree" if is_forced && args.operand(0) == "remove" => {
            remove_worktree(shell, args.operand(1))
        }
        _ => {}
    }
}

fn stash(shell: &mut Shell, args: &Args) {
    // `stash@{2}` or `2`. A name that is not known may be any stash's.
    let name = args.operand(1);
    let position = match name.trim_start_matches("stash@").trim_matches(['{', '}']) {
        "" | "stash" => Some(0),
        number => number.parse().ok(),
    };
    let reach = if args.has("-a --all -u --include-untracked") {
        Reach::UntrackedToo
    } else {
        Reach::Tracked
    };
    match args.operand(0) {
        "list" | "show" | "create" | "store" | "branch" | "export" | "import" => {}
        "apply" => shell.work(WorkAction::Unstash(position.unwrap_or(0)), &[]),
        "pop" => {
            shell.work(WorkAction::Unstash(position.unwrap_or(0)), &[]);
            shell.work(WorkAction::DropStash(position.or(Some(0))), &[]);
        }
        "drop" => shell.work(WorkAction::DropStash(position), &[]),
        "clear" => shell.work(WorkAction::DropStash(None), &[]),
        _ if args.has("-S --staged") => shell.work(WorkAction::Commit, &[]),
        "save" => shell.work(WorkAction::Stash(reach), &[]),
        "push" => shell.work(WorkAction::Stash(reach), args.operands_from(1)),
        _ => shell.work(WorkAction::Stash(reach), &args.operands),
    }
}

fn checkout(shell: &mut Shell, args: &Args, words: &[String]) {
    let revisions = count_revisions(shell, args, words, 1);
    let paths = args.operands_from(revisions);
    if !paths.is_empty() {
        shell.work(
            if revisions == 0 {
                WorkAction::Restore
            } else {
                WorkAction::Reset
            },
            paths,
        );
    } else if args.has("-f --f[orce] --pathspec-from-file") {
        shell.work(WorkAction::Reset, &[]);
    }
}

/// How many operands come before the paths, for a subcommand that takes up to `most` revisions.
pub(super) fn count_revisions(
    shell: &mut Shell,
    args: &Args,
    words: &[String],
    most: usize,
) -> usize {
    match words.iter().position(|word| word == "--") {
        Some(dashes) => args.operands.len().saturating_sub(words.len() - dashes - 1),
        None => args
            .operands
            .iter()
            .take(most)
            .take_while(|word| is_revision(shell, word))
            .count(),
    }
}

/// Git is asked only about a word that is also a path, so that changing branch costs nothing.
fn is_revision(shell: &mut Shell, word: &str) -> bool {
    if word == "." || word.starts_with(':') || wildcard::is_pattern(word) {
        return false;
    }
    let git = Git::in_folder(shell.context.env, &shell.scope.cwd);
    let names_commit = || {
        git.output(&[
            "rev-parse",
            "--verify",
            "--quiet",
            &format!("{word}^{{commit}}"),
        ])
        .is_ok()
    };
    !exists(&shell.path(word)) || (shell.spend(LOOKUP_FUEL) && names_commit())
}

/// A worktree is named by its path, or by the end of it.
fn remove_worktree(shell: &mut Shell, name: &str) {
    let mut folder = Some(name.to_owned()).filter(|name| shell.path(name).join(".git").is_file());
    if folder.is_none() && value::is_known(name) && shell.spend(LOOKUP_FUEL) {
        let git = Git::in_folder(shell.context.env, &shell.scope.cwd);
        let listing = git
            .output(&["worktree", "list", "--porcelain"])
            .unwrap_or_default();
        let listing = String::from_utf8_lossy(&listing);
        let mut paths = listing
            .lines()
            .filter_map(|line| line.strip_prefix("worktree "));
        folder = paths
            .find(|path| std::path::Path::new(path).ends_with(name))
            .map(str::to_owned);
    }
    if let Some(folder) = folder {
        shell.change_folder(&folder);
        shell.work(WorkAction::Reset, &[]);
    }
}

/// The steps from `first` on were walked here, but `git submodule foreach` runs them in each submodule.
pub(super) fn move_into_submodules(shell: &mut Shell, first: usize) {
    let steps = shell.effects.work.split_off(first);
    if steps.is_empty() || !shell.spend(LOOKUP_FUEL) {
        return;
    }
    let git = Git::in_folder(shell.context.env, &shell.scope.cwd);
    let listing = git
        .output(&["submodule", "--quiet", "foreach", "--recursive", "pwd"])
        .unwrap_or_default();
    for folder in String::from_utf8_lossy(&listing).lines() {
        let moved = |step: &WorkStep| WorkStep {
            cwd: shell.path(folder).into(),
            action: step.action,
            pathspecs: step.pathspecs.clone(),
        };
        let moved: Vec<WorkStep> = steps.iter().map(moved).collect();
        shell.effects.work.extend(moved);
    }
}
