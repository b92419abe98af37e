//! `hookward explain`.

use std::io::{self, Read};

use hookward_agents::{Dialect, Verdict};
use hookward_base::{Environment, pause};
use hookward_policy::{Explanation, explain};
use serde_json::json;

use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style, diagnostic, warn_of_config};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if the command passes, 1 if it is denied or asked about, 2 on error."
)]
pub(crate) struct Args {
    /// The command line, in single quotes; `-` reads it from stdin
    command: String,
    /// Judge it as the PowerShell tool's command
    #[arg(long)]
    powershell: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: &Args, env: &Environment, out: &mut Output) -> CommandResult {
    let mut command = args.command.clone().into_bytes();
    if args.command == "-" {
        command.clear();
        io::stdin()
            .read_to_end(&mut command)
            .map_err(|error| format!("cannot read stdin: {error}"))?;
    }
    let dialect = if args.powershell {
        Dialect::PowerShell
    } else {
        Dialect::Posix
    };
    let Explanation { steps, judgement } =
        explain(&String::from_utf8_lossy(&command), dialect, env.cwd(), env);
    warn_of_config("hookward", &judgement.problems);
    if let Some(remaining) = pause::remaining(env) {
        diagnostic(format_args!(
            "hookward: paused for {} more. Until then the hooks enforce only self-protection.",
            pause::in_words(remaining)
        ));
    }
    let (verdict, style, outcome) = match judgement.verdict() {
        Verdict::Deny(_) => ("deny", Style::Red, Outcome::Findings),
        Verdict::Ask(_) => ("ask", Style::Yellow, Outcome::Findings),
        _ => ("pass", Style::Green, Outcome::Clean),
    };
    if args.format == Format::Json {
        let reasons = judgement
            .reasons
            .iter()
            .map(|(_, reason)| json!({"rule": reason.rule(), "message": reason.message}));
        out.json(
            &json!({"verdict": verdict, "reasons": reasons.collect::<Vec<_>>(), "steps": steps}),
        );
        return Ok(outcome);
    }
    for step in &steps {
        out.line(format_args!(
            "{} {}",
            out.paint(Style::Dim, format_args!("{:<8}", step.kind)),
            step.text
        ));
    }
    out.line(format_args!(
        "{} {}",
        out.paint(Style::Bold, "verdict "),
        out.paint(style, verdict)
    ));
    judgement
        .reasons
        .iter()
        .for_each(|(_, reason)| out.line(&reason.message));
    Ok(outcome)
}
