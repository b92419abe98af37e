//! Which instruction files the client loads for a project.

use std::path::{Path, PathBuf};

use hookward_base::Environment;

use super::imports::{MAX_HOPS, imports};
use crate::locate::{children, real_path};
use crate::text;
use crate::text::Document;

/// The real paths of the main instruction files, and of what they import.
pub(crate) fn loaded_instructions(env: &Environment, root: &Path) -> Vec<PathBuf> {
    let own = [
        "CLAUDE.md",
        "CLAUDE.local.md",
        "AGENTS.md",
        ".claude/CLAUDE.md",
    ]
    .map(|name| root.join(name));
    let users = env.claude_dir().map(|folder| folder.join("CLAUDE.md"));
    let mut files: Vec<PathBuf> = own
        .into_iter()
        .chain(users)
        .chain(children(&root.join(".claude/rules")))
        .filter(|file| file.exists())
        .collect();
    let mut loaded = Vec::new();
    for _ in 0..=MAX_HOPS {
        loaded.extend(files.iter().map(|file| real_path(file)));
        let imported_by = |file: &PathBuf| {
            let text = text::read(file).ok().filter(|text| text.contains('@'))?;
            Some(imports(file, &Document::parse(&text), env))
        };
        files = files
            .iter()
            .filter_map(imported_by)
            .flatten()
            .filter(|import| import.is_prose())
            .map(|import| import.path)
            .collect();
        files.sort();
        files.dedup();
    }
    loaded
}
