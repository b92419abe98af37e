//! Picks the commits that are worth a patch. Making patches takes git far longer than reading the files takes us.

use hookward_base::parallel;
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
    let runs = Vec::from_iter(commits.chunks(COMMITS_AT_A_TIME));
    let parts = parallel::share(&runs, |turns| {
        let mut reader = Reader {
            objects: repository.objects(),
            scanner: Scanner::builtin(),
            bytes_scanned: 0,
        };
        let suspects = Vec::from_iter(turns.map(|(index, run)| {
            let suspects = run.iter().filter(|commit| !reader.is_clean(commit));
            (index, Vec::from_iter(suspects.map(|commit| commit.id)))
        }));
        (suspects, reader.bytes_scanned)
    });
    let mut by_run = Vec::from_iter(parts.iter().flat_map(|(suspects, _)| suspects));
    by_run.sort_unstable_by_key(|(index, _)| index);
    Suspects {
        commits: by_run
            .into_iter()
            .flat_map(|(_, ids)| ids)
            .copied()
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
