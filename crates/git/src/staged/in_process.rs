//! Compares the index with HEAD through gix, which saves starting git. `None` means "ask git".

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use gix::bstr::{BString, ByteSlice};
use gix::index::entry::{Flags, Mode};
use gix::index::extension::Tree as CachedTree;
use gix::objs::tree::EntryKind;
use hookward_base::Environment;
use hookward_base::platform;

use super::{Change, Changes};

/// Deeper than any real tree, and well within the stack.
const MAX_DEPTH: usize = 256;
/// gix holds an object whole in memory. It refuses a larger one, which is then streamed from git.
const OBJECT_LIMIT: &str = "gitoxide.objects.allocLimit=16m";

pub(super) fn read(env: &Environment) -> Option<(PathBuf, gix::Repository, Changes)> {
    // gix does not follow these as git does.
    if ["GIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"]
        .iter()
        .any(|name| env.var(name).is_some())
    {
        return None;
    }
    let limited = |options: gix::open::Options, _| options.config_overrides([OBJECT_LIMIT]);
    let found = gix::ThreadSafeRepository::discover_with_environment_overrides_opts(
        env.cwd(),
        Default::default(),
        limited,
    );
    let mut repository = found.ok()?.to_thread_local();
    repository.objects.ignore_replacements = true;
    // Staged objects are loose, and for each one the list of packs would be read again.
    repository.objects.refresh_never();
    let root = env.resolve(repository.workdir()?, env.cwd());
    if repository.git_dir().join("MERGE_HEAD").exists() {
        return None;
    }
    // During `commit -a` and `commit PATH`, what counts is a temporary index.
    let index_path = env
        .var("GIT_INDEX_FILE")
        .map_or_else(|| repository.index_path(), |path| root.join(path));
    let skip_checksum = true;
    let options = gix::index::decode::Options {
        thread_limit: Some(1),
        ..Default::default()
    };
    let index =
        gix::index::File::at(index_path, repository.object_hash(), skip_checksum, options).ok()?;

    let mut head = Head {
        repository: &repository,
        index: &index,
        files: HashMap::new(),
        unchanged: Vec::new(),
    };
    if let Some(mut tip) = Some(repository.head().ok()?).filter(|tip| !tip.is_unborn()) {
        head.collect(
            tip.peel_to_commit().ok()?.tree_id().ok()?.detach(),
            BString::default(),
            index.tree(),
            0,
        )?;
    }
    let changes = head.compare()?;
    Some((root, repository, changes))
}

struct Head<'a> {
    repository: &'a gix::Repository,
    index: &'a gix::index::State,
    /// HEAD's files, but for those in unchanged folders.
    files: HashMap<BString, (gix::ObjectId, EntryKind)>,
    /// The index entries of the folders that are known to be as in HEAD, in order.
    unchanged: Vec<Range<usize>>,
}

impl Head<'_> {
    /// `prefix` is empty or ends in a slash. `cached` is what the index remembers of that folder.
    fn collect(
        &mut self,
        tree: gix::ObjectId,
        prefix: BString,
        cached: Option<&CachedTree>,
        depth: usize,
    ) -> Option<()> {
        let is_cached =
            cached.is_some_and(|cached| cached.num_entries.is_some() && cached.id == tree);
        let is_sparse = || {
            self.index
                .entry_by_path(prefix.as_bstr())
                .is_some_and(|entry| entry.id == tree)
        };
        if is_cached || (self.index.is_sparse() && is_sparse()) {
            let entries = self.index.entries();
            let start = entries.partition_point(|entry| entry.path(self.index) < prefix);
            let length = entries[start..]
                .partition_point(|entry| entry.path(self.index).starts_with(&prefix));
            self.unchanged.push(start..start + length);
            return Some(());
        }
        let tree = self
            .repository
            .find_tree(tree)
            .ok()
            .filter(|_| depth < MAX_DEPTH)?;
        for entry in tree.decode().ok()?.entries {
            let mut path = BString::from([prefix.as_slice(), entry.filename].concat());
            if entry.mode.is_tree() {
                path.push(b'/');
                let child = cached.and_then(|cached| {
                    cached
                        .children
                        .iter()
                        .find(|child| child.name[..] == entry.filename[..])
                });
                self.collect(entry.oid.to_owned(), path, child, depth + 1)?;
            } else if !entry.mode.is_commit() {
                self.files
                    .insert(path, (entry.oid.to_owned(), entry.mode.kind()));
            }
        }
        Some(())
    }

    fn compare(mut self) -> Option<Changes> {
        let (entries, mut changes, mut next) = (self.index.entries(), Changes::default(), 0);
        self.unchanged.push(entries.len()..entries.len());
        for skipped in &self.unchanged {
            for entry in entries.get(next..skipped.start)? {
                if entry.mode == Mode::DIR || entry.stage_raw() != 0 {
                    return None;
                }
                if entry.mode == Mode::COMMIT || entry.flags.contains(Flags::INTENT_TO_ADD) {
                    continue;
                }
                let (path, is_symlink) = (entry.path(self.index), entry.mode == Mode::SYMLINK);
                let old = self.files.remove(path);
                if old.is_none_or(|(id, kind)| {
                    id != entry.id || (kind == EntryKind::Link) != is_symlink
                }) {
                    let previous = old
                        .iter()
                        .filter(|(_, kind)| *kind != EntryKind::Link)
                        .map(|(id, _)| id.to_string());
                    changes.changed.push(Change {
                        path: to_path(path),
                        blob: entry.id.to_string(),
                        is_symlink,
                        previous: previous.collect(),
                    });
                }
            }
            next = skipped.end;
        }
        changes.deleted = self
            .files
            .iter()
            .map(|(path, (id, _))| (to_path(path), id.to_string()))
            .collect();
        changes.deleted.sort();
        Some(changes)
    }
}

fn to_path(bytes: &[u8]) -> PathBuf {
    platform::path_from_bytes(bytes).into()
}
