//! Compares a tree with those of its commit's parents, all at once, so that a merge shows only what it adds.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Commit, Id, ObjectError, Objects, Repository, Selection};
use hookward_base::platform;

/// A file whose content is in none of the parents at that path.
#[derive(Debug)]
pub struct FileChange {
    pub path: PathBuf,
    pub blob: Id,
    pub is_symlink: bool,
    /// What each parent has as a regular file at this path.
    pub previous: Vec<Id>,
}

impl Repository {
    /// Each file that the selected commits change, by its absolute path, with the blob that it had before them.
    /// A commit that cannot be read is left for the scan to report.
    pub fn versions_before(&self, selection: &Selection) -> BTreeMap<PathBuf, Option<Id>> {
        let (mut objects, mut before) = (self.objects(), BTreeMap::new());
        for commit in &selection.commits {
            let changes = objects.changes_in(commit);
            // Older commits come later, and overwrite.
            for change in changes.into_iter().flatten() {
                before.insert(
                    self.root.join(change.path),
                    change.previous.first().copied(),
                );
            }
        }
        before
    }
}

impl Objects<'_> {
    pub fn changes_in(&mut self, commit: &Commit) -> Result<Vec<FileChange>, ObjectError> {
        let parents = self.trees_before(commit)?;
        let tree = self.tree_of(commit.id)?;
        self.changes(tree, &parents)
    }

    /// The tree of each parent.
    pub fn trees_before(&mut self, commit: &Commit) -> Result<Vec<Id>, ObjectError> {
        let parents = commit.parents.iter();
        parents.map(|parent| self.tree_of(*parent)).collect()
    }

    /// With no parents, every file of the tree.
    pub fn changes(&mut self, tree: Id, parents: &[Id]) -> Result<Vec<FileChange>, ObjectError> {
        let id_length = self.repository.hash.len_in_bytes();
        let (mut changes, mut folders) =
            (Vec::new(), vec![(PathBuf::new(), tree, parents.to_vec())]);
        while let Some((folder, tree, parents)) = folders.pop() {
            let content = self.whole(tree)?;
            let old: Vec<_> = parents
                .iter()
                .map(|parent| self.whole(*parent))
                .collect::<Result<_, _>>()?;
            let mut old: Vec<Entries> =
                old.iter().map(|rest| Entries { rest, id_length }).collect();
            let mut new = Entries {
                rest: &content,
                id_length,
            };
            let mut may_have_caught_up = true;
            if let [old] = &mut old[..] {
                new.pass_those_shared_with(old);
            }
            while !new.rest.is_empty() {
                if may_have_caught_up && old.iter().any(|old| old.rest == new.rest) {
                    break;
                }
                let entry = new.peek().ok_or(ObjectError::Damaged(tree))?;
                new.pass(&entry);
                let previous = old.iter_mut().map(|old| old.differing_from(&entry));
                let previous: Option<Vec<Entry>> = previous
                    .filter_map(Result::transpose)
                    .collect::<Result<_, Same>>()
                    .ok();
                may_have_caught_up = previous.is_some();
                let Some(previous) = previous else { continue };
                let path = folder.join(platform::path_from_bytes(entry.name));
                let ids_of = |kind| {
                    previous
                        .iter()
                        .filter(|old| old.kind == kind)
                        .map(Entry::id)
                        .collect()
                };
                match entry.kind {
                    EntryKind::Folder => {
                        folders.push((path, entry.id(), ids_of(EntryKind::Folder)))
                    }
                    EntryKind::Submodule => {}
                    kind => changes.push(FileChange {
                        path,
                        blob: entry.id(),
                        is_symlink: kind == EntryKind::Symlink,
                        previous: ids_of(EntryKind::File),
                    }),
                }
            }
        }
        Ok(changes)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum EntryKind {
    Folder,
    File,
    Symlink,
    Submodule,
}

struct Entry<'a> {
    bytes: &'a [u8],
    kind: EntryKind,
    name: &'a [u8],
    id: &'a [u8],
}

impl Entry<'_> {
    fn id(&self) -> Id {
        Id::from_bytes_or_panic(self.id)
    }

    /// Git sorts a folder as if its name ended in a slash.
    fn sort_key(&self) -> impl Iterator<Item = &u8> {
        self.name
            .iter()
            .chain((self.kind == EntryKind::Folder).then_some(&b'/'))
    }
}

/// The entry is unchanged: a parent has the same one.
struct Same;

/// What is left of a tree object: a mode, a space, a name, a NUL and an id, again and again.
struct Entries<'a> {
    rest: &'a [u8],
    id_length: usize,
}

impl<'a> Entries<'a> {
    fn peek(&self) -> Option<Entry<'a>> {
        let end = self.rest.iter().position(|byte| *byte == 0)?;
        let space = self.rest[..end].iter().position(|byte| *byte == b' ')?;
        let kind = match &self.rest[..space] {
            b"40000" | b"040000" => EntryKind::Folder,
            b"120000" => EntryKind::Symlink,
            b"160000" => EntryKind::Submodule,
            _ => EntryKind::File,
        };
        let bytes = self.rest.get(..end + 1 + self.id_length)?;
        Some(Entry {
            bytes,
            kind,
            name: &bytes[space + 1..end],
            id: &bytes[end + 1..],
        })
    }

    fn pass(&mut self, entry: &Entry) {
        self.rest = &self.rest[entry.bytes.len()..];
    }

    /// Skips the entries that both start with. In a large folder, that is far quicker than comparing each.
    fn pass_those_shared_with(&mut self, other: &mut Self) {
        const STEP: usize = 32;
        let steps = self.rest.as_chunks::<STEP>().0.iter();
        let equal = steps
            .zip(other.rest.as_chunks().0)
            .take_while(|(ours, theirs)| ours == theirs);
        let (shared, mut passed) = (&self.rest[..equal.count() * STEP], 0);
        while let Some(name_end) = shared
            .get(passed..)
            .and_then(|rest| memchr::memchr(0, rest))
            && passed + name_end + self.id_length < shared.len()
        {
            passed += name_end + 1 + self.id_length;
        }
        (self.rest, other.rest) = (&self.rest[passed..], &other.rest[passed..]);
    }

    /// Moves on to the entry with the name of `new`, and returns it if there is one.
    fn differing_from(&mut self, new: &Entry) -> Result<Option<Entry<'a>>, Same> {
        if let Some(rest) = self.rest.strip_prefix(new.bytes) {
            self.rest = rest;
            return Err(Same);
        }
        while let Some(old) = self.peek() {
            let order = old.sort_key().cmp(new.sort_key());
            if order == Ordering::Greater {
                break;
            }
            self.pass(&old);
            if order == Ordering::Equal {
                return if (old.kind, old.id) == (new.kind, new.id) {
                    Err(Same)
                } else {
                    Ok(Some(old))
                };
            }
        }
        Ok(None)
    }
}
