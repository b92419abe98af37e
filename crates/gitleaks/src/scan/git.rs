//! `gitleaks git`: the lines that commits, the index or the work tree add.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use super::detector::Leak;
use super::patches::{Addition, CommitDetails, Patches};
use hookward_core::text_reader;
use hookward_git::{BlobReader, Git};

use super::files::each_chunk;
use super::{Findings, Place, Record, Scan};

/// The date that gitleaks gives to what is not committed.
const NO_DATE: &str = "0001-01-01T00:00:00Z";

impl Scan<'_> {
    pub(super) fn history(&self, log_options: &str, platform: Option<&str>) -> Findings {
        let mut options: Vec<&str> = log_options.split_whitespace().collect();
        if options.is_empty() {
            options = vec!["--full-history", "--all"];
        }
        let mut findings = self.patches(&Patches::Log(&options));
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
