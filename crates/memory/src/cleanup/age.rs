//! When a note was last touched. A copy or a checkout resets a file's time, so that is the last resort.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use hookward_base::platform;
use hookward_git::Git;
use jiff::Timestamp;
use jiff::civil::Date;

use crate::model::{Note, Workspace};
use crate::text::{day_of, find_date};

const DATE_FIELDS: [&str; 7] = [
    "modified",
    "updated",
    "last_updated",
    "last-updated",
    "last_verified",
    "date",
    "created",
];
/// Wording that dates the note itself, and not something that it tells of.
const DATELINES: &str = "^ last? updated|modified|verified|reviewed|written|recorded|date|created, ^ as of, ^ checkpoint|status";

pub(crate) struct Ages {
    today: Date,
    /// The last commit of each note that has not changed since.
    committed: HashMap<PathBuf, Date>,
}

impl Ages {
    pub(crate) fn of(workspace: &Workspace) -> Self {
        let mut folders: Vec<_> = workspace
            .notes
            .iter()
            .filter_map(|note| note.folder.as_deref())
            .collect();
        folders.dedup();
        folders.retain(|folder| folder.ancestors().any(|above| above.join(".git").exists()));
        let committed = folders
            .into_iter()
            .filter_map(|folder| last_commits(workspace, folder))
            .flatten()
            .collect();
        Self {
            today: workspace.today(),
            committed,
        }
    }

    /// The day, and where it comes from.
    pub(crate) fn touched(&self, note: &Note) -> (Date, &'static str) {
        let fields = DATE_FIELDS
            .into_iter()
            .filter_map(|key| note.document.field(key));
        let datelines = note
            .prose()
            .filter(|it| it.says(DATELINES))
            .map(|it| it.text.as_str());
        let stated = fields
            .chain([note.file_name()])
            .chain(datelines)
            .filter_map(find_date);
        let committed = self.committed.get(&note.path).map(|date| (*date, "git"));
        let by_file = || (note.modified.map_or(self.today, day_of), "the file's time");
        let known = stated
            .map(|date| (date.min(self.today), "the note"))
            .chain(committed)
            .max()
            .unwrap_or_else(by_file);
        // A note cannot be older than a past day that it tells of.
        let mentioned = note
            .body()
            .split_whitespace()
            .filter_map(find_date)
            .filter(|date| *date <= self.today);
        mentioned
            .max()
            .filter(|date| *date > known.0)
            .map_or(known, |date| (date, "the note"))
    }
}

fn last_commits(workspace: &Workspace, folder: &Path) -> Option<HashMap<PathBuf, Date>> {
    let git = Git::in_folder(workspace.env, folder);
    let log = git
        .output(&[
            "log",
            "--no-show-signature",
            "--format=/%at",
            "--name-only",
            "--relative",
            "-z",
            "--",
            ".",
        ])
        .ok()?;
    let changed = git
        .output(&["diff", "--name-only", "--relative", "-z", "HEAD", "--", "."])
        .ok()?;
    let (mut dates, mut date) = (HashMap::default(), None);
    for item in log.split(|byte| *byte == 0).map(<[u8]>::trim_ascii_start) {
        match item.strip_prefix(b"/") {
            Some(seconds) => {
                date = Timestamp::from_second(str::from_utf8(seconds).ok()?.parse().ok()?).ok()
            }
            None => drop(
                dates
                    .entry(folder.join(platform::path_from_bytes(item)))
                    .or_insert(day_of(date?)),
            ),
        }
    }
    for name in changed.split(|byte| *byte == 0) {
        dates.remove(&folder.join(platform::path_from_bytes(name)));
    }
    Some(dates)
}
