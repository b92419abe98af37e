//! `hookward pause` and `hookward resume`.

use std::time::Duration;

use hookward_base::{Environment, pause};
use jiff::SignedDuration;

use crate::outcome::{CommandResult, Outcome};
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as 90s, 10m or 1h30m, and 8h at most
    #[arg(value_parser = length)]
    duration: Duration,
}

fn length(text: &str) -> Result<Duration, &'static str> {
    let length = text
        .parse::<SignedDuration>()
        .ok()
        .and_then(|length| Duration::try_from(length).ok());
    length
        .filter(|length| (Duration::from_secs(1)..=pause::LONGEST).contains(length))
        .ok_or("give a time between 1s and 8h, such as 10m or 1h30m")
}

pub(crate) fn pause(args: &Args, env: &Environment, out: &mut Output) -> CommandResult {
    pause::start(env, args.duration)
        .map_err(|error| format!("cannot record the pause: {error}"))?;
    out.line(format_args!(
        "Paused the guards and the memory gate for {}, in every session. `hookward resume` ends it sooner.\n\
         The agent can now push, and write a secret into a file. Secrets are still redacted, held in prompts and refused at commit and push.",
        pause::in_words(args.duration)
    ));
    Ok(Outcome::Clean)
}

pub(crate) fn resume(env: &Environment, out: &mut Output) -> CommandResult {
    let was_paused = pause::remaining(env).is_some();
    pause::end(env).map_err(|error| format!("cannot end the pause: {error}"))?;
    out.line(if was_paused {
        "The guards and the memory gate are on again."
    } else {
        "hookward was not paused."
    });
    Ok(Outcome::Clean)
}
