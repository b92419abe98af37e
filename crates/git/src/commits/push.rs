//! What a push would send, from the lines that git gives the pre-push hook.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use hookward_base::files::open_regular;
use hookward_base::{platform, process};

use super::{Id, Repository, Selection, lines, other_than_commits};
use crate::GitError;

const REMOTE_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
#[error(
    "line {0} of standard input is not `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID`, as git writes it"
)]
pub struct BadPushLine(usize);

#[derive(Debug, Default, PartialEq)]
pub struct Push {
    sent: Vec<Id>,
    /// What the remote's refs name now. This clone may not have it.
    replaced: Vec<Id>,
}

impl Push {
    pub fn parse(input: &[u8]) -> Result<Self, BadPushLine> {
        let mut push = Self::default();
        for (index, line) in lines(input).enumerate() {
            // The local ref is as it was typed, and may hold spaces.
            let words: Vec<&[u8]> = line
                .trim_ascii_end()
                .rsplitn(4, |byte| *byte == b' ')
                .collect();
            let [remote, _, local, _] = words[..] else {
                return Err(BadPushLine(index + 1));
            };
            for (hex, ids) in [(local, &mut push.sent), (remote, &mut push.replaced)] {
                let id = Id::from_hex(hex).map_err(|_| BadPushLine(index + 1))?;
                ids.extend((!id.is_null()).then_some(id));
            }
        }
        Ok(push)
    }

    /// No ref would be made, moved or deleted.
    pub fn is_empty(&self) -> bool {
        self.sent.is_empty() && self.replaced.is_empty()
    }

    pub fn sends_objects(&self) -> bool {
        !self.sent.is_empty()
    }
}

/// What a remote is taken to have, besides what the refs being replaced reach.
pub enum RemoteHas<'a> {
    NothingElse,
    /// What the remote-tracking refs of the remote with this name reach.
    Tracked(&'a str),
    Commits(Vec<Id>),
}

impl Repository {
    /// What `push` sends that the remote lacks.
    pub fn unpushed(&self, push: &Push, remote_has: &RemoteHas) -> Result<Selection, GitError> {
        let sent: String = push.sent.iter().map(|id| format!("{id}\n")).collect();
        let kinds = self
            .git
            .output_with_input(&["cat-file", "--batch-check"], sent.as_bytes())?;
        let (mut known, mut tracking) = (push.replaced.clone(), None);
        match remote_has {
            RemoteHas::NothingElse => {}
            RemoteHas::Tracked(remote) => tracking = Some(format!("--remotes={remote}/*")),
            RemoteHas::Commits(commits) => known.extend(commits),
        }
        let known: String = known.iter().map(|id| format!("^{id}\n")).collect();
        let mut args = vec!["--ignore-missing", "--stdin", "--not"];
        args.extend(tracking.as_deref());
        Ok(Selection {
            others: other_than_commits(&kinds)?,
            commits: self.commits(&args, (sent + &known).as_bytes())?,
        })
    }

    /// What the repository at `url` has of the history that the tracking refs of `remote` reach.
    ///
    /// Those refs may describe another address: git keeps them through `remote set-url`, and uses them for a
    /// `pushurl` too. So the remote is asked. Failing that, they count only if the last fetch was from `url`.
    pub fn ask_remote<'a>(&self, remote: &'a str, url: &str) -> RemoteHas<'a> {
        match self.common_commits(remote, url) {
            Some(commits) => RemoteHas::Commits(commits),
            None if self
                .last_fetched_from()
                .is_some_and(|last| address(&last) == address(url)) =>
            {
                RemoteHas::Tracked(remote)
            }
            None => RemoteHas::NothingElse,
        }
    }

    /// Only commit ids are exchanged, and nothing is fetched.
    fn common_commits(&self, remote: &str, url: &str) -> Option<Vec<Id>> {
        let tips = format!("--negotiation-tip=refs/remotes/{remote}/*");
        let mut command = self
            .git
            .command(&["fetch", "--negotiate-only", &tips, "--", url]);
        // ssh must fail rather than ask for a passphrase a second time.
        command.envs([("SSH_ASKPASS_REQUIRE", "force"), ("SSH_ASKPASS", "false")]);
        let answer = process::run(&mut command, "", REMOTE_TIMEOUT).ok()?;
        let ids = lines(answer.stdout.as_bytes()).filter_map(|line| Id::from_hex(line).ok());
        answer.status.success().then(|| ids.collect())
    }

    fn last_fetched_from(&self) -> Option<String> {
        let address_in = |file: &str, before: &str| {
            let path = self
                .git
                .output(&["rev-parse", "--path-format=absolute", "--git-path", file])
                .ok()?;
            let (file, _) = open_regular(platform::path_from_bytes(path.trim_ascii_end())).ok()?;
            let line = BufReader::new(file).lines().next()?.ok()?;
            Some(line.rsplit_once(before)?.1.to_owned())
        };
        address_in("FETCH_HEAD", "' of ").or_else(|| address_in("logs/HEAD", "clone: from "))
    }
}

/// As git records a URL: without the user's name or the ending.
fn address(url: &str) -> &str {
    let url = url.split_once("://").map_or(url, |(_, rest)| rest);
    let url = url
        .split_once('@')
        .filter(|(user, _)| !user.contains('/'))
        .map_or(url, |(_, rest)| rest);
    url.trim_end_matches('/').trim_end_matches(".git")
}
