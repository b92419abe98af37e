//! `hookward allow`.

use hookward_base::Environment;
use hookward_base::config::PROJECT_FILE;
use hookward_base::paths::{has_project_file, project_root, relative_to, repository_root};
use hookward_base::text::printable_path;
use hookward_scan::record_allowance;

use crate::outcome::{CommandResult, Outcome};
use crate::output::{Output, diagnostic};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// As printed with the finding
    #[arg(required = true, value_name = "FINGERPRINT")]
    fingerprints: Vec<String>,
    /// Why it is no secret, for whoever reads the file
    #[arg(long)]
    reason: Option<String>,
}

pub(super) fn run(args: &Args, env: &Environment, out: &mut Output) -> CommandResult {
    let root = project_root(env.cwd());
    let file = printable_path(&relative_to(&root.join(PROJECT_FILE), env.cwd()));
    if repository_root(root).is_none() && !has_project_file(root) {
        diagnostic(
            "hookward: warning: this folder is in no repository. An allowance counts only in the project that the finding is in, so run this there.",
        );
    }
    for fingerprint in &args.fingerprints {
        match record_allowance(root, fingerprint, args.reason.as_deref())? {
            true => out.line(format_args!(
                "Allowed {fingerprint} in {file}. Commit that file to share the decision."
            )),
            false => out.line(format_args!("{fingerprint} is already allowed in {file}.")),
        }
    }
    Ok(Outcome::Clean)
}
