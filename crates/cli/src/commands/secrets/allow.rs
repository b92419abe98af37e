//! `hookward allow`.

use std::cell::LazyCell;
use std::path::Path;

use hookward_agents::{Subject, log};
use hookward_base::Environment;
use hookward_base::config::PROJECT_FILE;
use hookward_base::paths::{has_project_file, project_root, relative_to, repository_root};
use hookward_base::text::printable_path;
use hookward_scan::{
    Names, Report, TreeOptions, record_allowance, scan_history, scan_paths, scan_staged,
};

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
    let at_top = &env.clone().with_cwd(root);
    let staged = LazyCell::new(|| scan_staged(at_top, Names::Judge).ok());
    let on_disk = LazyCell::new(|| {
        let options = TreeOptions {
            honour_ignore: true,
            explain: false,
            progress: &|_, _| {},
        };
        // A whole home folder is too much to scan for a note.
        let is_project = repository_root(root).is_some() || root != env.home().ok()?;
        is_project.then(|| scan_paths(at_top, &[root.to_owned()], &options))
    });
    let in_history = LazyCell::new(|| scan_history(at_top, None, &|_, _| {}).ok());
    for fingerprint in &args.fingerprints {
        let digits = &fingerprint.to_ascii_lowercase();
        let rule_and_file = || {
            let found = in_report(&staged, digits)
                .or_else(|| in_report(&on_disk, digits))
                .or_else(|| in_log(env, root, digits))
                .or_else(|| in_report(&in_history, digits));
            if found.is_none() {
                diagnostic(format_args!(
                    "hookward: warning: no finding here has the fingerprint {digits}, so its rule and file are not recorded."
                ));
            }
            found
        };
        match record_allowance(root, fingerprint, args.reason.as_deref(), rule_and_file)? {
            true => out.line(format_args!(
                "Allowed {fingerprint} in {file}. Commit that file to share the decision."
            )),
            false => out.line(format_args!("{fingerprint} is already allowed in {file}.")),
        }
    }
    Ok(Outcome::Clean)
}

fn in_report(report: &Option<Report>, fingerprint: &str) -> Option<(String, String)> {
    let entry = report
        .as_ref()?
        .entries
        .iter()
        .find(|entry| entry.fingerprint == fingerprint)?;
    Some((
        entry.rule.id().to_owned(),
        printable_path(&entry.in_project),
    ))
}

/// A refused write is nowhere on disk, so only the log knows of it.
fn in_log(env: &Environment, root: &Path, fingerprint: &str) -> Option<(String, String)> {
    log::read(env)
        .ok()?
        .records
        .into_iter()
        .rev()
        .find_map(|record| {
            let is_same =
                Path::new(&record.project) == root && fingerprint.starts_with(&record.finding?);
            match record.about {
                Some(Subject::File(file)) if is_same => Some((record.rule, file)),
                _ => None,
            }
        })
}
