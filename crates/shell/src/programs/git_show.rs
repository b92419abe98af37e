//! What `git diff`, `show`, `log` and `blame` print of a secret file. That is git's version, not the one on disk.

use std::path::Path;

use hookward_base::paths::repository_root;
use hookward_base::text::decode;
use hookward_core::secret_files::is_variables_file;
use hookward_git::Git;

use super::git::LOOKUP_FUEL;
use crate::args::{Args, listed};
use crate::model::secret::Source;
use crate::model::{Shell, value};

/// What git prints of the files named, as `path` or `revision:path`.
pub(super) fn show(shell: &mut Shell, subcommand: &str, args: &Args) -> String {
    let is_summary = args
        .has("--stat --numstat --shortstat --name-only --name-status --quiet --no-patch --raw -s")
        || (subcommand == "cat-file" && args.has("-e -t"));
    let has_patch = args.has("-p -u --patch -L");
    if !has_patch && (is_summary || matches!(subcommand, "log" | "whatchanged")) {
        return value::unknown();
    }
    let is_exclusion = |word: &str| {
        [":!", ":^", ":(exclude"]
            .iter()
            .any(|start| word.starts_with(start))
    };
    let words = args.operands.iter().copied().chain(args.values("-L"));
    let content: String = words
        .filter(|word| !is_exclusion(word))
        .map(|word| printed(shell, subcommand, args, word))
        .collect();
    let mut shown: String = value::marks(&content).chain(['\n']).collect();
    shown.extend((subcommand == "diff").then_some(value::GIT_DIFF));
    shown + &value::unknown()
}

fn printed(shell: &mut Shell, subcommand: &str, args: &Args, word: &str) -> String {
    let name = word.rsplit(':').next().unwrap_or(word);
    let path = shell.path(name);
    let reads_disk = listed("blame annotate", subcommand) && args.operands.len() == 1;
    if !shell.is_kept_for_secrets(&path) || reads_disk || args.has("--no-index") {
        return shell.read(name);
    }
    let can_ask = !shell.scope.remote && shell.spend(LOOKUP_FUEL);
    let git = Git::in_folder(shell.context.env, &shell.scope.cwd);
    let is_safe = can_ask
        && match subcommand {
            "show" | "cat-file" if name != word => {
                is_harmless_version(shell, &git, word, &path) == Some(true)
            }
            "diff" if name == word => is_safe_diff(shell, &git, args, &path),
            _ => false,
        };
    if is_safe {
        value::unknown()
    } else {
        shell.secret(Source::File(path))
    }
}

/// A diff shows nothing of a file that neither side has, and an env file may be harmless on every side.
fn is_safe_diff(shell: &Shell, git: &Git, args: &Args, path: &Path) -> bool {
    let Some(root) = repository_root(&shell.scope.cwd) else {
        return !shell.is_secret_file(path);
    };
    // With a path outside the repository, git compares the files on disk.
    let compares_files = args
        .operands
        .iter()
        .any(|word| !shell.path(word).starts_with(root));
    let may_be_added = shell
        .effects
        .git_calls
        .iter()
        .any(|earlier| listed("add stage update-index", &earlier.subcommand));
    let is_known = args.operands.iter().all(|word| value::is_known(word));
    if !is_known || ((compares_files || may_be_added) && shell.is_secret_file(path)) {
        return false;
    }
    let relative = path.strip_prefix(root).unwrap_or(path).display();
    let revisions = args
        .operands
        .iter()
        .filter(|word| !shell.path(word).exists());
    let revisions = revisions
        .flat_map(|word| word.split(".."))
        .map(|name| name.trim_start_matches('.'));
    // The empty revision is the index.
    let versions: Vec<bool> = revisions
        .chain(["", "HEAD"])
        .filter_map(|revision| {
            is_harmless_version(shell, git, &format!("{revision}:{relative}"), path)
        })
        .collect();
    let is_untracked = versions.is_empty() && path.is_file();
    is_untracked || (!versions.contains(&false) && !shell.is_secret_file(path))
}

/// `None` if git has no such `object`.
fn is_harmless_version(shell: &Shell, git: &Git, object: &str, path: &Path) -> Option<bool> {
    let content = git.output(&["cat-file", "blob", "--", object]).ok()?;
    Some(
        is_variables_file(path)
            && shell
                .context
                .env_file(path, &decode(&content))
                .is_harmless(),
    )
}
