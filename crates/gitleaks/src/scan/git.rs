//! `gitleaks git`: the lines that commits, the index or the work tree add.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use super::detector::Leak;
use super::patches::{Addition, CommitDetails, Patches};
use hookward_base::parallel;
use hookward_core::text_reader;
use hookward_git::commits::Repository;
use hookward_git::{BlobReader, Git};

use super::files::each_chunk;
use super::{Findings, Place, Record, Scan, suspects};

/// The date that gitleaks gives to what is not committed.
const NO_DATE: &str = "0001-01-01T00:00:00Z";
const MAX_COMMITS_IN_A_COMMAND: usize = 512;

impl Scan<'_> {
    pub(super) fn history(&self, log_options: &str, platform: Option<&str>) -> Findings {
        let options: Vec<&str> = log_options.split_whitespace().collect();
        let mut findings = if options.is_empty() {
            self.suspect_commits()
                .unwrap_or_else(|| self.patches(&Patches::Log(&["--full-history", "--all"])))
        } else {
            self.patches(&Patches::Log(&options))
        };
        if let Some(site) = findings
            .records
            .first()
            .and_then(|_| self.web_address(platform))
        {
            findings
                .records
                .iter_mut()
                .for_each(|record| record.link = site.link(record));
        }
        findings
    }

    /// The whole history, with patches of only those commits in which the built-in rules may find something.
    /// `None` where that would not do, or the commits cannot be listed: `git log` then gets as far as it can.
    fn suspect_commits(&self) -> Option<Findings> {
        // A rule of the user's may match an added line and not the file that holds it, as `^` does.
        if self.detector.own_rules().next().is_some() {
            return None;
        }
        // `git log` follows replacement refs, and so shows other changes than the stored ones that we read.
        if !self.git().output(&["replace", "--list"]).ok()?.is_empty() {
            return None;
        }
        let repository = Repository::open(self.git()).ok()?;
        let commits = repository.all_commits().ok()?;
        let suspects = suspects::among(&commits, &repository);
        let ids = Vec::from_iter(suspects.commits.iter().map(ToString::to_string));
        let share = ids.len().div_ceil(parallel::cores());
        let groups = Vec::from_iter(ids.chunks(share.clamp(1, MAX_COMMITS_IN_A_COMMAND)));
        let parts = parallel::map(&groups, |ids| {
            let ids = ids.iter().map(String::as_str);
            let options = ["--no-walk=unsorted"].into_iter().chain(ids).chain(["--"]);
            self.patches(&Patches::Log(&Vec::from_iter(options)))
        });
        let mut findings = Findings {
            commits: Some(commits.len()),
            bytes: suspects.bytes_scanned,
            ..Findings::default()
        };
        parts.into_iter().for_each(|part| findings.absorb(part));
        Some(findings)
    }

    pub(super) fn uncommitted(&self, patches: Patches) -> Findings {
        let mut findings = self.patches(&patches);
        findings
            .records
            .iter_mut()
            .for_each(|record| record.date = NO_DATE.to_owned());
        Findings {
            commits: Some(0),
            ..findings
        }
    }

    fn git(&self) -> Git {
        // In a hook, the calling git's variables name the index that counts.
        match self.env.resolve(&self.source, self.env.cwd()) {
            folder if folder == self.env.cwd() => Git::inherited(self.env),
            folder => Git::in_folder(self.env, &folder),
        }
    }

    fn patches(&self, patches: &Patches) -> Findings {
        let (mut findings, mut blobs) = (Findings::default(), BlobReader::new(self.git()));
        let mut last: (String, PathBuf) = Default::default();
        let read = patches.read(
            &self.git(),
            &mut |commit: &CommitDetails, path, addition| {
                let place = Place { path, commit };
                if self.is_own_file(&self.source, path) {
                    return;
                }
                if matches!(addition, Addition::Lines { .. })
                    && (&last.0, last.1.as_path()) != (&commit.id, path)
                {
                    last = (commit.id.clone(), path.to_owned());
                    self.add(
                        place,
                        self.detector.leaks_by_path(&place.source()),
                        0,
                        &mut findings,
                    );
                }
                match addition {
                    Addition::Lines { text, .. } if text.len() as u64 > self.max_file_bytes => {
                        findings.files_skipped += 1
                    }
                    Addition::Lines { first, text } => {
                        self.add_text(place, text, first, &mut findings)
                    }
                    Addition::Hidden { old, new } => {
                        if let Err(error) =
                            self.add_hidden(place, [old, new], &mut blobs, &mut findings)
                        {
                            findings.add_error(path, error);
                        }
                    }
                }
            },
        );
        findings.commits = read
            .map_err(|error| findings.errors.push(error.into()))
            .ok();
        findings
    }

    /// Text that git shows no lines of: UTF-16, or a file marked `-diff`. Its old secrets are not repeated.
    fn add_hidden(
        &self,
        place: Place,
        [old, new]: [&str; 2],
        blobs: &mut BlobReader,
        findings: &mut Findings,
    ) -> io::Result<()> {
        let added = match blobs.read(new, |content| self.leaks_in(place, content))? {
            Some(leaks) => leaks,
            // What is not staged is not an object yet.
            None => self.leaks_in(place, &mut File::open(self.source.join(place.path))?)?,
        };
        let Some(added) = added else {
            findings.files_skipped += 1;
            return Ok(());
        };
        let before = blobs
            .read(old, |content| self.leaks_in(place, content))?
            .flatten()
            .unwrap_or_default();
        let known: HashSet<String> = before.into_iter().map(|(leak, _)| leak.secret).collect();
        for (leak, first_line) in added
            .into_iter()
            .filter(|(leak, _)| !known.contains(&leak.secret))
        {
            self.add(place, vec![leak], first_line, findings);
        }
        Ok(())
    }

    /// Each with the first line of the part that it is in. `None` for binary content.
    fn leaks_in(
        &self,
        place: Place,
        content: &mut dyn Read,
    ) -> io::Result<Option<Vec<(Leak, usize)>>> {
        let (text, false) = text_reader(content)? else {
            return Ok(None);
        };
        let mut leaks = Vec::new();
        each_chunk(text, |chunk, line| {
            leaks.extend(
                self.detector
                    .leaks(chunk, &place.source())
                    .into_iter()
                    .map(|leak| (leak, line)),
            );
        })?;
        Ok(Some(leaks))
    }

    fn web_address(&self, platform: Option<&str>) -> Option<Site> {
        // This only reads the config; it does not reach the remote.
        let url = self
            .git()
            .output(&["ls-remote", "--quiet", "--get-url"])
            .ok()?;
        Site::of(String::from_utf8_lossy(&url).trim(), platform)
    }
}

/// A repository's pages on GitHub or GitLab.
struct Site {
    address: String,
    is_github: bool,
}

impl Site {
    fn of(url: &str, platform: Option<&str>) -> Option<Self> {
        let (authority, path) = url
            .split_once("://")
            .map_or(url.split_once(':'), |(_, rest)| rest.split_once('/'))?;
        // What stands before an `@` may be a password.
        let host = authority.rsplit('@').next()?;
        let host = if url.starts_with("http") {
            host
        } else {
            host.split(':').next()?
        };
        let platform = platform
            .or(host.strip_suffix(".com"))
            .filter(|name| ["github", "gitlab"].contains(name))?;
        Some(Self {
            address: format!("https://{host}/{}", path.trim_end_matches(".git")),
            is_github: platform == "github",
        })
    }

    fn link(&self, record: &Record) -> String {
        let file = record.file.replace('%', "%25").replace(' ', "%20");
        let is_rendered = self.is_github && (file.ends_with(".md") || file.ends_with(".ipynb"));
        let lines = match (record.start_line, record.end_line) {
            (0, _) => String::new(),
            (first, last) if first == last => format!("#L{first}"),
            (first, last) => format!("#L{first}-{}{last}", if self.is_github { "L" } else { "" }),
        };
        format!(
            "{}/blob/{}/{file}{}{lines}",
            self.address,
            record.commit,
            if is_rendered { "?plain=1" } else { "" }
        )
    }
}
