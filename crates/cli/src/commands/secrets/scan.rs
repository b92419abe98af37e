//! `hookward scan`.

use std::path::PathBuf;

use hookward_base::Environment;
use hookward_scan::{Baseline, Names, TreeOptions, scan_history, scan_paths, scan_staged};

use super::progress::Progress;
use super::{exports, findings, passed};
use crate::outcome::CommandResult;
use crate::output::{Output, diagnostic};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files and folders, or - for standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Scan what the next commit adds
    #[arg(long, conflicts_with_all = ["paths", "no_ignore"])]
    staged: bool,
    /// Scan the commits of every ref, or those in RANGE, such as origin/main..HEAD
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["paths", "no_ignore", "staged"])]
    history: Option<Option<String>>,
    /// Also scan the files that git ignores
    #[arg(long)]
    no_ignore: bool,
    /// Also list each candidate that passed, and why
    #[arg(long, conflicts_with_all = ["staged", "history"])]
    explain: bool,
    /// Leave out the findings of this earlier JSON report, hookward's or gitleaks'
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    Csv,
}

pub(super) fn run(args: Args, env: &Environment, out: &mut Output) -> CommandResult {
    let baseline = args
        .baseline
        .map(|path| Baseline::read(env, &path))
        .transpose()?;
    let mut report = {
        let bar = Progress::new(if args.history.is_some() {
            "commits"
        } else {
            "files"
        });
        let progress = &|done, total| bar.show(done, total);
        match args.history {
            Some(range) => scan_history(env, range.as_deref(), progress)?,
            None if args.staged => scan_staged(env, Names::Ignore)?,
            None => scan_paths(
                env,
                &args.paths,
                &TreeOptions {
                    honour_ignore: !args.no_ignore,
                    explain: args.explain,
                    progress,
                },
            ),
        }
    };
    if let Some(baseline) = baseline {
        baseline.apply(&mut report);
    }
    match args.format {
        Format::Text => {
            passed::print(&report, out);
            findings::print_entries(&report, env, out);
        }
        Format::Json if args.explain => {
            let mut json = findings::to_json(&report);
            json["passed"] = passed::to_json(&report);
            out.json(&json);
        }
        Format::Json => out.json(&findings::to_json(&report)),
        Format::Sarif => out.json(&exports::to_sarif(&report, env)),
        Format::Junit => out.bytes(exports::to_junit(&report).as_bytes()),
        Format::Csv => out.bytes(exports::to_csv(&report).as_bytes()),
    }
    let outcome = findings::conclude("hookward", &report, out);
    if args.format == Format::Text {
        diagnostic(findings::summary(&report));
    }
    Ok(outcome)
}
