//! The `commit-scan` binary. It reads its few arguments by hand, since git waits for it on every commit.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use hookward_agents::log::{self, Decision};
use hookward_agents::{Cause, RuleId, Subject};
use hookward_base::Environment;
use hookward_base::text::printable_path;
use hookward_scan::{
    Entry, Names, PushVerdict, Report, ScanError, are_staged, judge_push, scan_range, scan_staged,
    scan_tracked,
};

use crate::commands::secrets::findings;
use crate::outcome::{self, CommandResult, Outcome};
use crate::output::{Output, diagnostic};

const HELP: &str = "\
commit-scan: refuses a commit or a push that adds a secret, a .env file or a private key file

Usage: commit-scan
       commit-scan pre-commit [FILE...]
       commit-scan pre-push REMOTE URL

Git runs it as the pre-commit and pre-push hooks; `hookward install` sets that up.
The pre-commit framework passes the files that it was asked to check.
Exit status: 0 clean, 1 findings, 2 error.

Options:
  -h, --help     Print help
  -V, --version  Print version";

const LOCKED: &str = "\
[push] commit-scan refused this push, because it came from inside an agent's session, where pushes have not been allowed.
If you typed it yourself, type: ! CLAUDE_ALLOW_PUSH=1 git push (with the same arguments), or push from another terminal.
An agent should tell the user what is ready.";

const REFUSED_COMMIT: &str =
    "commit-scan refused this commit. Take out what is listed above, stage again and commit.";

const FOUND_IN_TRACKED: &str =
    "commit-scan found what is listed above in the files or commits that it was asked to check.";

const REFUSED_PUSH: &str = "\
commit-scan refused this push, and nothing was sent. Take what is listed above out of the commit that brought it in
(git commit --amend, or git rebase -i) and push again. A later commit that deletes it is not enough.";

/// The whole `main` of the `commit-scan` binary.
pub fn commit_scan() -> ExitCode {
    outcome::exit_on_panic("commit-scan");
    let env = Environment::current();
    let mut out = Output::stdout(&env);
    let result = run(
        &std::env::args_os().skip(1).collect::<Vec<_>>(),
        &env,
        &mut out,
    );
    outcome::exit_code("commit-scan", result, out)
}

fn run(args: &[OsString], env: &Environment, out: &mut Output) -> CommandResult {
    match args.first().map(|first| first.to_string_lossy()).as_deref() {
        None => return pre_commit(None, env, out),
        Some("pre-commit") => return pre_commit(Some(&args[1..]), env, out),
        Some("pre-push") => return pre_push(&args[1..], env, out),
        Some("-h" | "--help") => out.line(HELP),
        Some("-V" | "--version") => out.line(concat!("commit-scan ", env!("CARGO_PKG_VERSION"))),
        Some(_) => return Err("unknown argument; see `commit-scan --help`".into()),
    }
    Ok(Outcome::Clean)
}

fn pre_commit(files: Option<&[OsString]>, env: &Environment, out: &mut Output) -> CommandResult {
    let unchecked = |error| format!("{error}. The commit was NOT checked.");
    let (report, refusal) = match scan_for_framework(files, env).map_err(unchecked)? {
        Some(report) if !report.entries.is_empty() || !report.errors.is_empty() => {
            (report, FOUND_IN_TRACKED)
        }
        _ => (
            scan_staged(env, Names::Judge).map_err(unchecked)?,
            REFUSED_COMMIT,
        ),
    };
    Ok(conclude(&report, refusal, env, out))
}

/// What `pre-commit run` asks to have checked besides the staged changes: `--from-ref`, `--all-files` or `--files`.
///
/// A hook entry that passes no names cannot say which was meant, so then every tracked file is scanned.
fn scan_for_framework(
    files: Option<&[OsString]>,
    env: &Environment,
) -> Result<Option<Report>, ScanError> {
    if let Some((from, to)) = env
        .var("PRE_COMMIT_FROM_REF")
        .zip(env.var("PRE_COMMIT_TO_REF"))
    {
        return scan_range(env, &format!("{}..{}", from.display(), to.display())).map(Some);
    }
    // Git names the index to the hooks of every commit.
    let is_run_by_hand = env.var("PRE_COMMIT").is_some() && env.var("GIT_INDEX_FILE").is_none();
    let files = files.map(|files| Vec::from_iter(files.iter().map(PathBuf::from)));
    match files {
        _ if !is_run_by_hand => Ok(None),
        Some(files) if are_staged(env, &files)? => Ok(None),
        files => scan_tracked(env, files.as_deref()).map(Some),
    }
}

fn pre_push(args: &[OsString], env: &Environment, out: &mut Output) -> CommandResult {
    let ([remote, url], false) = (args, io::stdin().is_terminal()) else {
        return Err(
            "pre-push takes REMOTE and URL, and git's list of refs on standard input".into(),
        );
    };
    let unchecked = |error: &dyn std::fmt::Display| format!("{error}. The push was NOT checked.");
    let mut refs = Vec::new();
    io::stdin()
        .read_to_end(&mut refs)
        .map_err(|error| unchecked(&error))?;
    let verdict = judge_push(
        env,
        &remote.to_string_lossy(),
        &url.to_string_lossy(),
        &refs,
    );
    let PushVerdict::Scanned(report) = verdict.map_err(|error| unchecked(&error))? else {
        diagnostic(LOCKED);
        let cause = Cause {
            about: Some(Subject::Program("git push".to_owned())),
            ..RuleId::built_in("push").into()
        };
        log::record(env, env.cwd(), "commit-scan", Decision::Deny, &[cause]);
        return Ok(Outcome::Findings);
    };
    Ok(conclude(&report, REFUSED_PUSH, env, out))
}

/// Prints and logs the findings, and `refusal` if there are any.
fn conclude(report: &Report, refusal: &str, env: &Environment, out: &mut Output) -> Outcome {
    findings::print_entries(report, env, out);
    let cause = |entry: &Entry| Cause {
        rule: RuleId::from(&entry.rule),
        about: Some(match entry.rule.variable() {
            Some(name) => Subject::Variable(name.to_owned()),
            None => Subject::File(printable_path(&entry.in_project)),
        }),
        fingerprint: Some(entry.fingerprint.clone()),
    };
    log::record(
        env,
        env.cwd(),
        "commit-scan",
        Decision::Deny,
        &Vec::from_iter(report.entries.iter().map(cause)),
    );
    if !report.entries.is_empty() {
        out.line(refusal);
    }
    findings::conclude("commit-scan", report, out)
}
