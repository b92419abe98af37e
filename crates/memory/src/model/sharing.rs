//! Whether one checkout's files may decide the fate of a note that others read too.

use std::path::Path;

use hookward_agents::places::memory::auto_memory_overrides;

use super::{Note, Workspace};
use crate::locate::{children, real_path};

impl Workspace<'_> {
    /// Why what this checkout has at `paths` does not hold for everybody who reads `note`, if it does not.
    pub(crate) fn other_readers(&self, note: &Note, paths: &[&Path]) -> Option<&'static str> {
        // Each checkout has its own copy of a note that is inside the project.
        if real_path(&note.path).starts_with(real_path(self.root())) && !self.is_users(&note.path) {
            return None;
        }
        if self.is_shared_by_projects(note) {
            return Some("other projects read it too");
        }
        let mut own = paths
            .iter()
            .filter_map(|path| path.strip_prefix(self.root()).ok());
        own.any(|path| !self.project.is_same_in_all_work_trees(path))
            .then_some("other work trees read it too, and not all have that committed")
    }

    pub(crate) fn is_shared_by_projects(&self, note: &Note) -> bool {
        let (Some(folder), Ok(claude_dir)) = (&note.folder, self.env.claude_dir()) else {
            return false;
        };
        let find_out = || {
            let projects = claude_dir.join("projects");
            let is_chosen = auto_memory_overrides(self.env, self.root()).contains(folder)
                && !folder.starts_with(self.root());
            let is_named = folder.starts_with(&projects)
                && self.env.var("CLAUDE_CODE_PROJECT_DIR_NAME").is_some();
            let real = real_path(folder);
            let linked = children(&projects)
                .into_iter()
                .filter(|it| real_path(&it.join("memory")) == real);
            folder.starts_with(claude_dir.join("agent-memory"))
                || is_chosen
                || is_named
                || linked.count() > 1
        };
        *self
            .shared
            .borrow_mut()
            .entry(folder.clone())
            .or_insert_with(find_out)
    }

    fn is_users(&self, path: &Path) -> bool {
        self.env
            .claude_dir()
            .is_ok_and(|folder| path.starts_with(folder))
    }
}
