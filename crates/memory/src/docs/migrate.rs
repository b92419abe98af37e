//! Moves documents to their buckets on a new branch: one commit a bucket, then one for the links.

use std::collections::BTreeSet;
use std::fs;

use hookward_base::Environment;
use hookward_base::files::{read_regular, write_atomic};
use hookward_base::text::count;
use hookward_git::Git;
use serde::Serialize;

use super::bucket::{self, Confidence, Placement};
use super::links::{self, Moves};
use super::{DOCS, DocsError, Tree, split};
use crate::lifecycle::store;
use crate::locate::real_path;
use crate::text::day_of;

const INDEX: &str = "docs/README.md";

#[derive(Debug, Default, Serialize)]
pub struct Migration {
    /// `None` when there was nothing to move.
    pub branch: Option<String>,
    pub moved: Vec<Placement>,
    /// The pages whose links were rewritten, and the index if it is new.
    pub written: Vec<String>,
}

/// Everything is worked out before the branch is made. A file whose bucket is unsure stops the
/// migration, or with `leave_unsure` stays where it is.
pub fn migrate(env: &Environment, leave_unsure: bool) -> Result<Migration, DocsError> {
    let tree = Tree::read(env)?;
    let git = tree
        .git
        .as_ref()
        .ok_or_else(|| DocsError::Refused("this is not a git repository".to_owned()))?;
    check_ready(&tree, git)?;
    let (sure, unsure): (Vec<_>, Vec<_>) = bucket::place_all(&tree)
        .into_iter()
        .partition(|it| it.confidence >= Confidence::Medium);
    if let (Some(first), false) = (unsure.first(), leave_unsure) {
        return Err(DocsError::Refused(format!(
            "the bucket of {} is unsure, {} first. Move such files yourself, or pass --leave-unsure",
            count(unsure.len(), "file"),
            first.file
        )));
    }
    let moved: Vec<_> = sure
        .iter()
        .filter(|it| it.destination.is_some())
        .cloned()
        .collect();
    if moved.is_empty() {
        return Ok(Migration::default());
    }
    let mut writes = rewrites(&tree, &moves(&tree, &moved)?)?;
    if !tree.has(INDEX) {
        writes.push((INDEX.to_owned(), index(&sure)));
    }

    let start = git.output(&["rev-parse", "--abbrev-ref", "HEAD"])?;
    let branch = format!("chore/docs-taxonomy-{}", day_of(store::now(env)));
    git.output(&["switch", "-q", "-c", &branch])?;
    carry_out(&tree, git, &moved, &writes).map_err(|cause| DocsError::Stopped {
        cause: Box::new(cause),
        start: String::from_utf8_lossy(&start).trim().to_owned(),
    })?;
    Ok(Migration {
        branch: Some(branch),
        moved,
        written: writes.into_iter().map(|(path, _)| path).collect(),
    })
}

fn check_ready(tree: &Tree, git: &Git) -> Result<(), DocsError> {
    if let Some(notice) = tree.notices.iter().find(|notice| notice.is_error) {
        return Err(DocsError::Refused(notice.message.clone()));
    }
    if !git
        .output(&["status", "--porcelain", "--untracked-files=normal"])?
        .is_empty()
    {
        return Err(DocsError::Refused(
            "the working tree is not clean; commit or stash your changes".to_owned(),
        ));
    }
    // Without a name and an address the first commit would fail.
    git.output(&["var", "GIT_COMMITTER_IDENT"])?;
    Ok(())
}

fn moves(tree: &Tree, moved: &[Placement]) -> Result<Moves, DocsError> {
    let mut moves: Moves = moved
        .iter()
        .filter_map(|it| Some((it.file.clone(), it.destination.clone()?)))
        .collect();
    let mut taken = BTreeSet::new();
    for (from, to) in &moves {
        if tree.has(to) || !taken.insert(to.to_lowercase()) {
            return Err(DocsError::Refused(format!(
                "{from} would land on another file, {to}; rename one"
            )));
        }
        if tree.root.join(from).is_symlink() {
            return Err(DocsError::Refused(format!(
                "{from} is a symbolic link, which a move would break"
            )));
        }
    }
    let folders: BTreeSet<_> = moved
        .iter()
        .map(|it| split(&it.file).0)
        .filter(|it| it.contains('/'))
        .collect();
    for folder in folders {
        let inside = tree.docs().filter(|file| split(file).0 == folder);
        let new: BTreeSet<_> = inside
            .map(|file| split(moves.get(file).map_or(file, String::as_str)).0)
            .collect();
        if let (Some(only), 1) = (new.first(), new.len()) {
            moves.insert(folder.to_owned(), (*only).to_owned());
        }
    }
    check_links(tree, &moves)?;
    Ok(moves)
}

/// A symbolic link anywhere in the project would dangle once its target has moved.
fn check_links(tree: &Tree, moves: &Moves) -> Result<(), DocsError> {
    let root = real_path(&tree.root);
    for link in tree
        .files
        .iter()
        .filter(|file| root.join(file).is_symlink())
    {
        let target = real_path(&root.join(link));
        if let Some(moving) = moves.keys().find(|from| root.join(from) == target) {
            return Err(DocsError::Refused(format!(
                "{link} is a symbolic link to {moving}, which a move would break"
            )));
        }
    }
    Ok(())
}

/// Each changed page's new path and text, made from its real bytes.
fn rewrites(tree: &Tree, moves: &Moves) -> Result<Vec<(String, String)>, DocsError> {
    let mut writes = Vec::new();
    for page in tree
        .pages
        .iter()
        .filter(|page| !crate::project::is_sample(&page.path) || page.path.starts_with(DOCS))
    {
        if links::rewritten(&page.path, &page.text, moves) == page.text {
            continue;
        }
        let path = tree.root.join(&page.path);
        let bytes = read_regular(&path, u64::MAX).map_err(|error| DocsError::Io(path, error))?;
        let text = String::from_utf8(bytes).map_err(|_| {
            DocsError::Refused(format!(
                "{} has links to rewrite, and is not UTF-8",
                page.path
            ))
        })?;
        writes.push((
            moves.get(&page.path).unwrap_or(&page.path).clone(),
            links::rewritten(&page.path, &text, moves),
        ));
    }
    Ok(writes)
}

fn index(placed: &[Placement]) -> String {
    let mut text = "# Documentation\n".to_owned();
    for name in bucket::names() {
        let paths = placed
            .iter()
            .filter(|it| it.bucket == Some(name))
            .map(|it| it.destination.as_ref().unwrap_or(&it.file));
        let entry = |path: &String| {
            let label =
                hookward_base::text::printable(split(path).1).replace(['[', ']', '<', '`'], " ");
            format!(
                "- [{label}]({})\n",
                crate::text::link_destination(&path[DOCS.len()..])
            )
        };
        let entries: BTreeSet<_> = paths.map(entry).collect();
        if !entries.is_empty() {
            text += &format!("\n## {name}\n\n{}", String::from_iter(entries));
        }
    }
    text
}

fn carry_out(
    tree: &Tree,
    git: &Git,
    moved: &[Placement],
    writes: &[(String, String)],
) -> Result<(), DocsError> {
    let commit = |message: &str| git.output(&["commit", "-q", "-m", message]);
    for name in bucket::names().filter(|name| moved.iter().any(|it| it.bucket == Some(name))) {
        for Placement {
            file, destination, ..
        } in moved.iter().filter(|it| it.bucket == Some(name))
        {
            let Some(to) = destination else { continue };
            let folder = tree.root.join(split(to).0);
            fs::create_dir_all(&folder).map_err(|error| DocsError::Io(folder, error))?;
            git.output(&["mv", "--", file, to])?;
            // Git leaves emptied folders behind. One that still holds something refuses to go.
            let above = std::path::Path::new(file).ancestors().skip(1);
            above
                .take_while(|folder| fs::remove_dir(tree.root.join(folder)).is_ok())
                .for_each(drop);
        }
        commit(&format!("Move documents to {DOCS}{name}"))?;
    }
    for (path, text) in writes {
        let whole = tree.root.join(path);
        write_atomic(&whole, text.as_bytes(), 0o644)
            .map_err(|error| DocsError::Io(whole, error))?;
        git.output(&["add", "--force", "--", &format!(":(literal){path}")])?;
    }
    if !writes.is_empty() {
        commit("Update links to the moved documents")?;
    }
    Ok(())
}
