//! `patch` and `git apply`: the files that a patch edits, and the work that goes when a diff is undone.

use hookward_agents::effect::WorkAction;
use hookward_base::paths::repository_root;

use super::git_work::count_revisions;
use crate::args::Args;
use crate::model::{Action, Call, Shell, value};

pub(super) fn patch(shell: &mut Shell, call: &Call) -> String {
    let args = Args::parse(
        &call.args,
        "-p -i -d -o -r --input --strip --directory --output",
    );
    if !args.has("--dry-run --check") {
        let file = args.value("-i --input").or(args.operands.get(1).copied());
        shell.subshell(|shell| {
            args.values("-d --directory")
                .for_each(|folder| shell.change_folder(folder));
            shell.change(args.operand(0), Action::Edit);
            apply(shell, file.unwrap_or("-"), &args);
        });
    }
    value::unknown()
}

/// Applies the patch in `file`, as far as the command itself supplies it.
pub(super) fn apply(shell: &mut Shell, file: &str, args: &Args) {
    let text = shell.read(file);
    for header in text.lines().filter_map(|line| line.strip_prefix("+++ ")) {
        let path = header.split('\t').next().unwrap_or_default();
        shell.change(path.strip_prefix("b/").unwrap_or(path), Action::Edit);
    }
    if text.contains(value::GIT_DIFF) && !keeps_copy(shell, args) {
        undo_diff(shell, args);
    }
}

/// Whether the changes outlast their undoing: in a file that the diff went to, or because the originals stay.
fn keeps_copy(shell: &Shell, args: &Args) -> bool {
    let mut changes = shell.effects.changes.iter();
    args.has("-b -o --backup --output")
        || changes.any(|change| change.written().contains(value::GIT_DIFF))
}

/// Records what is discarded if the latest `git diff` is of this work tree, and is applied backwards.
fn undo_diff(shell: &mut Shell, apply: &Args) {
    let mut calls = shell.effects.git_calls.iter();
    let Some(call) = calls.rfind(|git| git.subcommand == "diff") else {
        return;
    };
    let (words, cwd) = (call.args.clone(), call.cwd.clone());
    let diff = Args::parse(&words, "-S -G -O --diff-filter");
    let is_backwards = apply.has("-R --reverse") != diff.has("-R");
    let is_of_this_tree = !call.remote
        && !diff.has("--no-index")
        && repository_root(&cwd) == repository_root(&shell.scope.cwd);
    if !is_backwards || !is_of_this_tree {
        return;
    }
    let action = match (apply.has("--index"), diff.has("--cached --staged")) {
        (true, _) => WorkAction::Reset,
        (false, false) => WorkAction::Restore,
        // The index keeps what is undone on disk.
        (false, true) => return,
    };
    // A patch changes nothing outside the folder in which it is applied.
    let here = shell.scope.cwd.to_string_lossy().into_owned();
    shell.subshell(|shell| {
        shell.scope.cwd = cwd;
        let (revisions, paths) = diff
            .operands
            .split_at(count_revisions(shell, &diff, &words, 2));
        let is_range = |word: &&str| word.contains("..") || word.ends_with("^!");
        let compares_commits = revisions.len() > 1 || revisions.iter().any(is_range);
        if compares_commits {
            return;
        }
        let included: Vec<String> = apply
            .values("--include")
            .map(|path| format!(":/{path}"))
            .collect();
        let excluded: Vec<String> = apply
            .values("--exclude")
            .map(|path| format!(":/!{path}"))
            .collect();
        let mut pathspecs = match (&included[..], paths) {
            ([], []) => vec![here.as_str()],
            ([], paths) => paths.to_vec(),
            (included, _) => included.iter().map(String::as_str).collect(),
        };
        pathspecs.extend(excluded.iter().map(String::as_str));
        shell.work(action, &pathspecs);
    });
}
