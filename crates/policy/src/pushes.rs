//! What a `git push` would send where, worked out from the local repository alone. No remote is asked.

use std::collections::BTreeSet;

use hookward_agents::effect::GitCall;
use hookward_base::paths::repository_root;
use hookward_base::text::count;
use hookward_git::Git;
use hookward_shell::args::{Args, listed};
use hookward_shell::value;

use crate::case::Case;

pub(crate) const VALUED_FLAGS: &str = "-o --push-option --repo --receive-pack --exec";
const FORCING_FLAGS: &str = "-f --force --force-w[ith-lease] --mi[rror]";
/// Where the clone does not know the remote's default branch, any of these may be it.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];
const MAX_DESCRIBED: usize = 4;

pub(crate) struct Push {
    remote: String,
    /// False for an address given in place of a remote's name.
    is_named_remote: bool,
    updates: Vec<Update>,
    /// Whether the command commits before it pushes.
    has_new_commits: bool,
}

struct Update {
    target: Target,
    /// `None` for a deletion.
    source: Option<String>,
    is_forced: bool,
    /// Whether the target is the remote's default branch, or may be.
    may_be_default: bool,
}

enum Target {
    Branch(String),
    /// Tags, all branches or an unknown name, in words.
    Other(String),
}

/// Whether the push may overwrite or delete anything. This much is told without asking git.
pub(crate) fn may_destroy(git: &GitCall) -> bool {
    let args = Args::parse(&git.args, VALUED_FLAGS);
    args.has(FORCING_FLAGS)
        || args.has("-d --de[lete] --pru[ne]")
        || args
            .operands
            .iter()
            .any(|word| word.starts_with(['+', ':']))
}

impl Push {
    pub(crate) fn of(case: &Case, call: &GitCall) -> Self {
        let (args, repository) = (
            Args::parse(&call.args, VALUED_FLAGS),
            Repository::before(case, call),
        );
        let remote = args
            .operands
            .first()
            .copied()
            .or(args.value("--repo"))
            .map_or_else(|| repository.push_remote(), str::to_owned);
        let setting = |key: &str| repository.setting(&format!("remote.{remote}.{key}"));
        let is_mirror = args.has("--mi[rror]") || setting("mirror") == Some("true");
        let is_forced = is_mirror || args.has(FORCING_FLAGS);

        let mut refspecs = args.operands_from(1).to_vec();
        if is_mirror || args.has("--all --branches --pru[ne]") {
            refspecs = vec!["*"];
        } else if refspecs.is_empty() && !args.has("--tags") {
            refspecs.extend(repository.settings(&format!("remote.{remote}.push")));
        }
        if refspecs.is_empty() && !args.has("--tags") {
            refspecs.push(if repository.setting("push.default") == Some("matching") {
                "*"
            } else {
                "HEAD"
            });
        }
        let defaults = repository.default_branches(&remote);
        let update = |refspec: &str| {
            let mut update = repository.update(refspec, &defaults);
            update.is_forced |= is_forced;
            update.source.take_if(|_| args.has("-d --de[lete]"));
            update
        };
        let mut updates: Vec<Update> = refspecs.into_iter().map(update).collect();
        if args.has("--tags --follow-tags") {
            updates.push(Update {
                target: Target::Other("tags".to_owned()),
                source: Some(String::new()),
                is_forced,
                may_be_default: false,
            });
        }
        Self {
            is_named_remote: setting("url").is_some(),
            remote,
            updates,
            has_new_commits: repository.has_new_commits,
        }
    }

    /// Whether it only adds commits to branches other than the default one.
    pub(crate) fn is_plain(&self) -> bool {
        let is_plain = |update: &Update| {
            matches!(update.target, Target::Branch(_))
                && !update.may_be_default
                && !update.destroys()
        };
        self.is_named_remote && self.updates.iter().all(is_plain)
    }

    pub(crate) fn destroys_default_branch(&self) -> bool {
        self.updates
            .iter()
            .any(|update| update.may_be_default && update.destroys())
    }

    /// "This pushes 2 commits to main, the default branch, on origin, not forced."
    pub(crate) fn describe(&self, case: &Case, call: &GitCall) -> String {
        let remote = &self.remote;
        let describe = |update: &Update| {
            let force = if update.is_forced {
                "FORCED"
            } else {
                "not forced"
            };
            let default = if update.may_be_default {
                " (the default branch)"
            } else {
                ""
            };
            match (&update.target, &update.source) {
                (Target::Branch(name), None) => format!("deletes {name}{default} on {remote}"),
                (Target::Other(what), None) => format!("deletes {what} on {remote}"),
                (Target::Branch(name), Some(source)) => format!(
                    "pushes {} to {name}{default} on {remote}, {force}",
                    self.commits(case, call, source, name)
                ),
                (Target::Other(what), Some(_)) => format!("pushes {what} to {remote}, {force}"),
            }
        };
        let mut parts: Vec<String> = self
            .updates
            .iter()
            .take(MAX_DESCRIBED)
            .map(describe)
            .collect();
        if self.updates.len() > MAX_DESCRIBED {
            parts.push(format!(
                "changes {} more",
                self.updates.len() - MAX_DESCRIBED
            ));
        }
        format!("This {}.", parts.join("; and "))
    }

    /// How many commits the remote's `branch` lacks, as of the last fetch.
    fn commits(&self, case: &Case, call: &GitCall, source: &str, branch: &str) -> String {
        let git = Git::in_folder(case.project.env, &call.cwd);
        let ahead_of = |known: &str| {
            let answer = git
                .output(&["rev-list", "--count", source, "--not", known, "--"])
                .ok()?;
            String::from_utf8_lossy(&answer).trim().parse().ok()
        };
        let remote = &self.remote;
        let can_ask = !call.remote && !source.starts_with('-');
        let number = can_ask
            .then(|| {
                ahead_of(&format!("refs/remotes/{remote}/{branch}"))
                    .or_else(|| ahead_of(&format!("--remotes={remote}")))
            })
            .flatten();
        match (number, self.has_new_commits) {
            (Some(number), false) => count(number, "commit"),
            (Some(0) | None, true) => "what it has just committed".to_owned(),
            (Some(number), true) => {
                format!("{} and what it has just committed", count(number, "commit"))
            }
            (None, false) => "commits".to_owned(),
        }
    }
}

impl Update {
    fn destroys(&self) -> bool {
        self.is_forced || self.source.is_none()
    }
}

/// The repository as the push will find it, after the git commands that come before it.
struct Repository<'a> {
    case: &'a Case<'a>,
    /// `None` if the push runs on another machine.
    git: Option<Git>,
    /// Keys are in lower case.
    config: Vec<(String, String)>,
    /// `None` if that is not known.
    branch: Option<String>,
    tags: BTreeSet<String>,
    has_new_commits: bool,
}

impl<'a> Repository<'a> {
    fn before(case: &'a Case<'a>, push: &GitCall) -> Self {
        let git = (!push.remote).then(|| Git::in_folder(case.project.env, &push.cwd));
        let mut repository = Self {
            case,
            git,
            config: Vec::new(),
            branch: None,
            tags: BTreeSet::new(),
            has_new_commits: false,
        };
        let config = repository
            .ask(&[
                "config",
                "-z",
                "--get-regexp",
                r"^(remote|branch|push|init)\.",
            ])
            .unwrap_or_default();
        let entries = config
            .split('\0')
            .filter_map(|entry| entry.split_once('\n'));
        repository.config = entries
            .map(|(key, value)| (key.to_lowercase(), value.to_owned()))
            .chain(push.config.clone())
            .collect();
        repository.branch = repository.ask(&["symbolic-ref", "--quiet", "--short", "HEAD"]);
        let earlier = case
            .effects()
            .git_calls
            .iter()
            .take_while(|call| !std::ptr::eq(*call, push));
        for call in earlier.filter(|call| repository_root(&call.cwd) == repository_root(&push.cwd))
        {
            repository.follow(call);
        }
        repository
    }

    fn follow(&mut self, call: &GitCall) {
        const NEW_BRANCH: &str = "-b -B -c -C --create --force-create --orphan";
        let args = Args::parse(
            &call.args,
            if listed("checkout switch", &call.subcommand) {
                NEW_BRANCH
            } else {
                ""
            },
        );
        let known = |name: &str| {
            (value::is_known(name) && !listed("- HEAD", name) && !name.starts_with('@'))
                .then(|| name.to_owned())
        };
        match (call.subcommand.as_str(), &args.operands[..]) {
            ("checkout" | "switch", _) if args.has(NEW_BRANCH) => {
                self.branch = args.value(NEW_BRANCH).and_then(known)
            }
            ("checkout", [word])
                if call.args.iter().any(|word| word == "--")
                    || (call.cwd.join(word).exists() && !self.has_ref("heads", word)) => {}
            ("checkout" | "switch", [name]) if args.has("-t --track") => {
                self.branch = name.split_once('/').and_then(|(_, name)| known(name))
            }
            ("checkout" | "switch", [name]) | ("rebase", [_, name]) => self.branch = known(name),
            ("branch", [name]) if args.has("-m -M --move") => self.branch = known(name),
            ("tag", words) => self
                .tags
                .extend(words.iter().map(|word| (*word).to_owned())),
            ("commit" | "merge" | "cherry-pick" | "revert" | "am", _) => {
                self.has_new_commits = true
            }
            _ => {}
        }
    }

    fn ask(&self, question: &[&str]) -> Option<String> {
        let answer = self.git.as_ref()?.output(question).ok()?;
        Some(String::from_utf8_lossy(&answer).trim().to_owned())
    }

    fn has_ref(&self, kind: &str, name: &str) -> bool {
        self.ask(&["show-ref", "--verify", &format!("refs/{kind}/{name}")])
            .is_some()
    }

    fn settings(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        let key = key.to_lowercase();
        self.config
            .iter()
            .filter(move |(name, _)| *name == key)
            .map(|(_, value)| value.as_str())
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.settings(key).last()
    }

    fn push_remote(&self) -> String {
        let of_branch =
            |key: &str| self.setting(&format!("branch.{}.{key}", self.branch.as_ref()?));
        let named = of_branch("pushRemote")
            .or(self.setting("remote.pushDefault"))
            .or(of_branch("remote"));
        named.unwrap_or("origin").to_owned()
    }

    fn default_branches(&self, remote: &str) -> Vec<String> {
        let prefix = format!("refs/remotes/{remote}/");
        let head = self.ask(&["symbolic-ref", "--quiet", &format!("{prefix}HEAD")]);
        if let Some(name) = head.as_deref().and_then(|head| head.strip_prefix(&prefix)) {
            return vec![name.to_owned()];
        }
        // A remote that is a folder on this machine can be looked at.
        let address = self
            .setting(&format!("remote.{remote}.url"))
            .unwrap_or(remote)
            .trim_start_matches("file://");
        let is_folder = self.case.project.config.root.join(address).is_dir();
        let of_folder = is_folder
            .then(|| self.ask(&["-C", address, "symbolic-ref", "--quiet", "--short", "HEAD"]))
            .flatten();
        let usual = USUAL_DEFAULTS
            .into_iter()
            .chain(self.setting("init.defaultBranch"));
        usual.map(str::to_owned).chain(of_folder).collect()
    }

    fn update(&self, refspec: &str, defaults: &[String]) -> Update {
        let plain = refspec.trim_start_matches('+');
        let (source, written) = plain
            .split_once(':')
            .map_or((plain, None), |(source, target)| (source, Some(target)));
        let target = match written {
            _ if plain == ":" || plain.contains('*') => None,
            Some(name) => self.named(name),
            None => self
                .named(source)
                .map(|name| self.upstream_of(&name).unwrap_or(name)),
        };
        let is_tag = |name: &str| {
            self.tags.contains(name) || (self.has_ref("tags", name) && !self.has_ref("heads", name))
        };
        let (target, may_be_default) = match target {
            Some(name) if defaults.contains(&name) => (Target::Branch(name), true),
            Some(name) if name.starts_with("refs/") => (Target::Other(name), false),
            Some(name) if is_tag(&name) => (Target::Other(format!("the tag {name}")), false),
            Some(name) => (Target::Branch(name), false),
            None if plain.contains("refs/tags/") => (Target::Other("tags".to_owned()), false),
            None if plain == ":" || plain.contains('*') => {
                (Target::Other("every branch".to_owned()), true)
            }
            None => (
                Target::Other("a branch whose name is only known when it runs".to_owned()),
                true,
            ),
        };
        // A branch that this command is yet to make starts at HEAD.
        let source = match self.named(source) {
            _ if source.is_empty() && plain != ":" => None,
            Some(name) if Some(&name) == self.branch.as_ref() && !self.has_ref("heads", &name) => {
                Some("HEAD".to_owned())
            }
            name => Some(name.unwrap_or_else(|| source.to_owned())),
        };
        Update {
            target,
            source,
            is_forced: refspec.starts_with('+'),
            may_be_default,
        }
    }

    /// The branch that `word` names, or the word itself if it names something else.
    fn named(&self, word: &str) -> Option<String> {
        match word
            .trim_start_matches("refs/heads/")
            .trim_start_matches("heads/")
        {
            "HEAD" | "@" => self.branch.clone(),
            name => value::is_known(name).then(|| name.to_owned()),
        }
    }

    /// Only under `push.default = upstream` does a branch go to one of another name.
    fn upstream_of(&self, branch: &str) -> Option<String> {
        self.setting("push.default")
            .filter(|mode| listed("upstream tracking", mode))?;
        self.named(self.setting(&format!("branch.{branch}.merge"))?)
    }
}
