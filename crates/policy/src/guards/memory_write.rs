//! Changing memory or instruction files where the memory gate cannot see it.

use std::path::Path;

use hookward_agents::places::memory::is_memory_path;
use hookward_agents::{Action, Change};
use hookward_memory::gate::MemoryPaths;
use hookward_shell::disk::exists;

use super::{Guard, Objection, OtherTools, gravest};
use crate::case::Case;

pub(super) const GUARD: Guard = Guard {
    id: "memory-write",
    stops: "Denies writing to a memory or instruction file from the shell, or to a file that one imports. Asks before one is removed, renamed or \
        linked. Git's own checkout, merge and stash pass.",
    why: "The memory gate checks Write and Edit. A shell write would go round it.",
    instead: "To change memory, use Write or Edit, so that the memory gate sees the change.",
    examples: (
        &[
            "echo '- use pnpm' >> CLAUDE.md",
            "sed -i s/npm/pnpm/ CLAUDE.md",
            "rm CLAUDE.md",
        ],
        &["cat CLAUDE.md", "git checkout -- CLAUDE.md"],
    ),
    for_other_tools: OtherTools::Always,
    check,
};

fn check(case: &Case) -> Option<Objection> {
    // What an editing tool writes is the memory gate's to judge.
    let is_ungated = |change: &Change| case.command.is_some() || !change.action.writes();
    let mut changes = case
        .changes()
        .filter(|(change, _)| is_ungated(change))
        .peekable();
    changes.peek()?;
    let memory = MemoryPaths::new(case.project.env, case.project.config);
    let is_memory = |path: &Path| memory.contains(path);
    // A folder of notes, or the project's folder or the whole `projects` folder above one.
    let holds_notes = |folder: &Path| {
        ["memory", "any/memory"]
            .iter()
            .any(|notes| is_memory(&folder.join(notes)))
            && exists(folder)
    };
    gravest(changes.filter_map(|(change, path)| {
        // Removing a link to memory leaves the memory.
        let is_only_a_link = || {
            !change.action.follows_links()
                && path.is_symlink()
                && !is_memory_path(path, case.project.env, case.project.config)
        };
        let touches_memory = is_memory(path) || (change.action.takes_tree() && holds_notes(path));
        if !touches_memory || is_only_a_link() {
            return None;
        }
        let finding = format!(
            "{}, which the agent loads as memory.",
            case.describe(change, path)
        );
        match &change.action {
            Action::Disable | Action::Hide | Action::Restore | Action::Clean => None,
            Action::MoveFrom(source) if is_memory(source) => None,
            Action::Replace | Action::Append | Action::Edit | Action::MoveFrom(_) => {
                Some(Objection::deny(finding))
            }
            _ => Some(Objection::ask(finding).advising("Approve it if that is what you want.")),
        }
        .map(|objection| objection.about(case.project.subject(path)))
    }))
}
