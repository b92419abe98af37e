//! `hookward scan`.

use std::path::PathBuf;

use hookward_core::Environment;
use hookward_scan::{Names, TreeOptions, scan_paths, scan_staged};

use super::findings;
use super::progress::Progress;
use crate::outcome::CommandResult;
use crate::output::{Format, Output, diagnostic};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files and folders, or - for standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Scan what the next commit adds
    #[arg(long, conflicts_with_all = ["paths", "no_ignore"])]
    staged: bool,
    /// Also scan the files that git ignores
    #[arg(long)]
    no_ignore: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: Args, env: &Environment, out: &mut Output) -> CommandResult {
    let report = if args.staged {
        scan_staged(env, Names::Ignore)?
    } else {
        let progress = Progress::new("files");
        let options = TreeOptions {
            honour_ignore: !args.no_ignore,
            progress: &|done, total| progress.show(done, total),
        };
        scan_paths(env, &args.paths, &options)
    };
    match args.format {
        Format::Json => out.json(&findings::to_json(&report)),
        Format::Text => findings::print_entries(&report, env, out),
    }
    let outcome = findings::conclude("hookward", &report, out);
    if args.format == Format::Text {
        diagnostic(findings::summary(&report));
    }
    Ok(outcome)
}
