//! Copying one folder over another, which replaces or removes files that the command never names.

use std::path::Path;

use hookward_agents::places::memory::is_instruction_name;
use hookward_base::files::read_regular;

use super::files::exclusions;
use crate::args::Args;
use crate::model::disk::exists;
use crate::model::line::MAX_FILE_BYTES;
use crate::model::tree::excludes;
use crate::model::{Action, Shell};

/// Records what the copy does to the secret and instruction files that are already in `to`.
pub(super) fn overlay(shell: &mut Shell, from: &str, to: &str, args: &Args) {
    let (from, to, excluded) = (shell.path(from), shell.path(to), exclusions(args));
    // Elsewhere it is a backup or a scratch copy, which is there to be replaced.
    if shell.scope.remote || !to.starts_with(&shell.context.config.root) || !from.is_dir() {
        return;
    }
    let content = |file: &Path| read_regular(file, MAX_FILE_BYTES).ok();
    for file in shell.disk.all_files_under(&to, |file| {
        shell.context.has_secret_name(file) || is_instruction_name(file)
    }) {
        let relative = file.strip_prefix(&to).unwrap_or(&file);
        let counterpart = from.join(relative);
        let action = match exists(&counterpart) {
            _ if excluded
                .iter()
                .any(|pattern| excludes(pattern, &relative.to_string_lossy())) =>
            {
                continue;
            }
            true if content(&counterpart) != content(&file) => Action::Replace,
            false if args.has("--del[ete-after] --delete-before --delete-during") => Action::Remove,
            _ => continue,
        };
        shell.change(&file.to_string_lossy(), action);
    }
}
