//! The push hook: whether the agent may push at all, and what the commits that would leave hold.

use hookward_base::config::bash::{ALLOW_PUSH, PushPolicy};
use hookward_base::{Config, Environment, pause};
use hookward_git::Git;
use hookward_git::commits::{Push, RemoteHas, Repository, Selection};

use crate::history::scan_outgoing;
use crate::{Report, ScanError};

/// Scanning more than this takes longer than asking the remote whether it has them.
const MAX_COMMITS_IN_DOUBT: usize = 1000;

pub enum PushVerdict {
    /// Git was started from the agent's session, and pushes have not been allowed. A command that the person types
    /// there after `!` has the same environment, parents and descriptors, so it cannot be told from the agent's.
    Locked,
    Scanned(Report),
}

/// `remote` and `url` are the hook's arguments, and `refs` is its standard input.
pub fn judge_push(
    env: &Environment,
    remote: &str,
    url: &str,
    refs: &[u8],
) -> Result<PushVerdict, ScanError> {
    let push = Push::parse(refs)?;
    if push.is_empty() {
        return Ok(PushVerdict::Scanned(Report::default()));
    }
    let repository = Repository::open(Git::inherited(env))?;
    let config = Config::for_root(env, repository.root());
    if is_locked(env, config.user.bash.push, url) {
        return Ok(PushVerdict::Locked);
    }
    if !push.sends_objects() {
        return Ok(PushVerdict::Scanned(Report::default()));
    }
    let scan = |selection: &Selection| scan_outgoing(env, &repository, selection, &config);
    let at_most = repository.unpushed(&push, &RemoteHas::NothingElse)?;
    let at_least = repository.unpushed(&push, &RemoteHas::Tracked(remote))?;
    if at_least.commits.len() == at_most.commits.len() {
        return Ok(PushVerdict::Scanned(scan(&at_most)));
    }
    // If the commits in doubt are clean, it does not matter whether the remote has them.
    if at_most.commits.len() <= MAX_COMMITS_IN_DOUBT {
        let report = scan(&at_most);
        if report.entries.is_empty() && report.errors.is_empty() {
            return Ok(PushVerdict::Scanned(report));
        }
    }
    let lacking = repository.unpushed(&push, &repository.ask_remote(remote, url))?;
    Ok(PushVerdict::Scanned(scan(&lacking)))
}

fn is_locked(env: &Environment, setting: PushPolicy, url: &str) -> bool {
    hookward_agents::is_started_by_agent(env)
        && env.var(ALLOW_PUSH).is_none_or(|value| value != "1")
        && setting == PushPolicy::Deny
        && !is_local(url)
        && pause::remaining(env).is_none()
}

/// As git reads it, an address names a host only if a colon comes before any slash.
fn is_local(url: &str) -> bool {
    url.starts_with("file://")
        || !url
            .split('/')
            .next()
            .is_some_and(|start| start.contains(':'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_from_hosts() {
        for url in [
            "/srv/a.git",
            "../a",
            ".",
            "a.git",
            "./with:colon",
            "file:///srv/a.git",
        ] {
            assert!(is_local(url), "{url}");
        }
        for url in [
            "https://host/a",
            "git@host:a/b.git",
            "host:a",
            "ssh://localhost/a",
            "codecommit::eu://a",
        ] {
            assert!(!is_local(url), "{url}");
        }
    }
}
