//! `hookward leaks`.

mod json;
mod text;

use hookward_base::Environment;
use hookward_base::text::printable_path;
use hookward_scan::transcripts::find_leaks;

use super::secrets::progress::Progress;
use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, diagnostic, warn_of_config};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Replace each listed secret with a marker, in transcripts, saved output and prompt history. No backup is kept
    #[arg(long)]
    scrub: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: &Args, env: &Environment, out: &mut Output) -> CommandResult {
    let progress = Progress::new("MB");
    let show = |done, total| progress.show(done, total);
    let found = find_leaks(env, &show)?;
    let scrubbed = args.scrub.then(|| found.scrub(&show));
    drop(progress);
    warn_of_config("hookward", &found.config_problems);
    match args.format {
        Format::Text => text::print(&found, scrubbed.as_ref(), env, out),
        Format::Json => out.json(&json::report(&found, scrubbed.as_ref())),
    }
    out.flush();
    let unread = found.unreadable.iter().map(|it| ("read", it));
    let failures: Vec<_> = unread
        .chain(
            scrubbed
                .iter()
                .flat_map(|it| &it.failed)
                .map(|it| ("scrub", it)),
        )
        .collect();
    for (verb, (path, cause)) in &failures {
        diagnostic(format_args!(
            "hookward: error: cannot {verb} {}: {cause}",
            printable_path(path)
        ));
    }
    Ok(Outcome::of_search(&failures, &found.leaks))
}
