//! `hookward scan --history`, baselines, report formats and the push hook.

mod archives;
mod baseline;
mod formats;
mod framework;
mod push;
mod scan;

use crate::support::fake::github_token;
use crate::support::{Ran, Sandbox};

/// Writes the files, commits everything and returns the commit's id.
pub(crate) fn commit(sandbox: &Sandbox, message: &str, files: &[(&str, &str)]) -> String {
    for (path, content) in files {
        sandbox.write(path, content);
    }
    sandbox.git(&["add", "-A"]).success();
    sandbox
        .git(&["commit", "-q", "--allow-empty", "-m", message])
        .success();
    sandbox.git(&["rev-parse", "HEAD"]).stdout.trim().to_owned()
}

/// 200 commits, each of which changes one line of a file, and whose author is `A` and its number. Those in `leaking`
/// put a token of their own on the line of that number, and the next commit takes it away.
pub(crate) fn long_history(leaking: &[usize]) -> Sandbox {
    let sandbox = Sandbox::with_repository();
    let commits = (1..=200).map(|number| {
        let line = |line: usize| match line {
            _ if line == number && leaking.contains(&number) => github_token(&number.to_string()),
            _ if line <= number => format!("line {line} has been changed since the start"),
            _ => format!("this one is still as it was, at {line}"),
        };
        format!(
            "commit refs/heads/main\ncommitter A{number} <a@example.com> {number} +0000\ndata 0\n\
             M 100644 inline dir/file\ndata <<END\n{}\nEND\n",
            Vec::from_iter((1..=200).map(line)).join("\n")
        )
    });
    Ran::of(
        sandbox.command("git").args(["fast-import", "--quiet"]),
        commits.collect::<String>(),
    )
    .success();
    sandbox
}
