//! `hookward scan --history`, baselines, report formats and the push hook.

mod archives;
mod baseline;
mod formats;
mod framework;
mod push;
mod scan;

use crate::support::Sandbox;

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
