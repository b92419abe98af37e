//! Picks the commits that are worth a patch. Making patches takes git far longer than reading the files takes us.

use std::sync::atomic::{AtomicUsize, Ordering};

use hookward_base::parallel::on_each_core;
use hookward_core::{Origin, Scanner};
use hookward_git::commits::{COMMITS_AT_A_TIME, Commit, FileChange, Id, Objects, Repository};

/// Of a longer file, the changed lines are scanned sooner than the whole.
const MAX_FILE_BYTES: usize = 256 << 10;

pub(super) struct Suspects {
    /// Each leaves a file with a finding of a built-in rule, or one that was not looked at.
    pub(super) commits: Vec<Id>,
    pub(super) bytes_scanned: u64,
}

/// Keeps the order of `commits`.
pub(super) fn among(commits: &[Commit], repository: &Repository) -> Suspects {
    let next = AtomicUsize::new(0);
    let parts = on_each_core(commits.len().div_ceil(COMMITS_AT_A_TIME), || {
        let mut reader = Reader {
            objects: repository.objects(),
            scanner: Scanner::builtin(),
            bytes_scanned: 0,
        };
        let starts =
            std::iter::repeat_with(|| next.fetch_add(COMMITS_AT_A_TIME, Ordering::Relaxed));
        let indexes = starts
            .flat_map(|start| start..start + COMMITS_AT_A_TIME)
            .take_while(|index| *index < commits.len());
        let suspects = Vec::from_iter(indexes.filter(|index| !reader.is_clean(&commits[*index])));
        (suspects, reader.bytes_scanned)
    });
    let mut indexes = Vec::from_iter(parts.iter().flat_map(|(suspects, _)| suspects));
    indexes.sort_unstable();
    Suspects {
        commits: indexes
            .into_iter()
            .map(|index| commits[*index].id)
            .collect(),
        bytes_scanned: parts.iter().map(|(_, bytes)| bytes).sum(),
    }
}

struct Reader<'a> {
    objects: Objects<'a>,
    scanner: Scanner,
    bytes_scanned: u64,
}

impl Reader<'_> {
    fn is_clean(&mut self, commit: &Commit) -> bool {
        // `git log` shows no patch for a merge.
        let is_merge = commit.parents.len() > 1;
        is_merge
            || (self.objects.changes_in(commit))
                .is_ok_and(|changes| changes.iter().all(|change| self.is_clean_file(change)))
    }

    fn is_clean_file(&mut self, change: &FileChange) -> bool {
        let Some(content) = self.objects.in_process(change.blob) else {
            return false;
        };
        let is_short_text =
            content.len() <= MAX_FILE_BYTES && memchr::memchr(0, &content).is_none();
        let origin = Origin::file(&change.path);
        let is_clean = is_short_text && self.scanner.scan(&content, origin).is_empty();
        self.bytes_scanned += if is_clean { content.len() as u64 } else { 0 };
        is_clean
    }
}
