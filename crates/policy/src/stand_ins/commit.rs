//! Where the agent's shell switches git's hooks off, a commit is scanned before its command runs.

use std::path::Path;

use hookward_agents::effect::GitCall;
use hookward_agents::{Reason, RuleId};
use hookward_base::paths::repository_root;
use hookward_git::rehearsal::{Rehearsal, Untracked};
use hookward_scan::{Entry, Names, Report, ScanError, scan_staged};
use hookward_shell::args::{Args, listed};
use hookward_shell::{COMMIT_FLAGS, value};

use crate::case::Case;
use crate::wording::listing;

/// The pathspec for the whole work tree.
const EVERYTHING: &[&str] = &[":/"];
const ADVICE: &str = "Nothing was run. Take out what is listed above, and stage the file again or unstage it \
    in a command of its own. Then commit.";

pub(super) fn check(case: &Case) -> Option<Reason> {
    let calls = &case.effects().git_calls;
    let is_commit = |git: &GitCall| {
        git.subcommand == "commit"
            && git.cwd.is_dir()
            && !Args::parse(&git.args, COMMIT_FLAGS).has("--dry-run -h --help")
    };
    let mut commits = calls.iter().enumerate().filter(|(_, git)| is_commit(git));
    commits.find_map(
        |(index, commit)| match rehearse(case, &calls[..index], commit) {
            Ok(report) => listing(
                report.entries.iter().map(|entry| finding(case, entry)),
                ADVICE,
            ),
            Err(error) => {
                let text = format!(
                    "The commit could not be checked: {error}. This is an error, not a finding."
                );
                Some(Reason::new(
                    RuleId::INTERNAL_ERROR,
                    &case.fit_to_show(&text),
                ))
            }
        },
    )
}

/// Scans what `commit` would add, after the `earlier` calls of the same command have staged their files.
fn rehearse(case: &Case, earlier: &[GitCall], commit: &GitCall) -> Result<Report, ScanError> {
    let root = repository_root(&commit.cwd);
    if root.is_none() && !earlier.iter().any(|git| git.subcommand == "init") {
        return Ok(Report::default());
    }
    let rehearsal = Rehearsal::begin(case.project.env, &commit.cwd)?;
    let is_here = |folder: &Path| {
        folder.is_dir()
            && repository_root(folder) == root
            && folder.starts_with(root.unwrap_or(&commit.cwd))
    };
    for git in earlier
        .iter()
        .filter(|git| listed("add stage", &git.subcommand) && is_here(&git.cwd))
    {
        let args = Args::parse(&git.args, "--chmod --pathspec-from-file");
        let untracked = if args.has("-u --update") {
            Untracked::None
        } else if args.has("-f --force") {
            Untracked::All
        } else {
            Untracked::NotIgnored
        };
        let names_none = args.operands.is_empty();
        if !args.has("-n --dry-run") {
            rehearsal.add(
                &git.cwd,
                if names_none {
                    EVERYTHING
                } else {
                    pathspecs(&args)
                },
                untracked,
            )?;
        }
    }
    let args = Args::parse(&commit.args, COMMIT_FLAGS);
    if args.has("-a --all --pathspec-from-file") {
        rehearsal.add(&commit.cwd, EVERYTHING, Untracked::None)?;
    } else if !args.operands.is_empty() {
        rehearsal.add(&commit.cwd, pathspecs(&args), Untracked::None)?;
    }
    scan_staged(rehearsal.environment(), Names::Judge)
}

/// A path that is only known when the command runs could be any.
fn pathspecs<'a>(args: &'a Args) -> &'a [&'a str] {
    if args.operands.iter().all(|path| value::is_known(path)) {
        &args.operands
    } else {
        EVERYTHING
    }
}

fn finding(case: &Case, entry: &Entry) -> Reason {
    let (kind, file) = (entry.rule.description(), entry.in_project.display());
    let text = match &entry.masked {
        Some(masked) => format!(
            "{kind} at {file}:{} ({masked}), which this would commit",
            entry.line
        ),
        None => format!("{kind}: {file}, which this would commit"),
    };
    Reason::new(RuleId::from(&entry.rule), &case.fit_to_show(&text))
}
