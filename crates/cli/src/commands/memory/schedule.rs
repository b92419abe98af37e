//! `hookward memory schedule`.

use hookward_base::text::{count, printable_path};
use hookward_base::{Config, Environment};
use hookward_memory::schedule::{self, State};
use hookward_scan::transcripts::schedule as leaks;
use hookward_setup::schedule::{self as timer, Scheduler};

use super::findings;
use crate::commands::setup::report::Report;
use crate::outcome::{CommandResult, Outcome};
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Stop the timer, remove it, and forget its projects
    #[arg(long, conflicts_with_all = ["status", "run"])]
    remove: bool,
    /// Show what is scheduled, and when it last ran
    #[arg(long, conflicts_with = "run")]
    status: bool,
    /// Run the audits that are due, as the timer does
    #[arg(long)]
    run: bool,
    /// Show the changes and write nothing
    #[arg(long, conflicts_with_all = ["status", "run"])]
    dry_run: bool,
    /// [default: launchd on macOS, and otherwise systemd]
    #[arg(long, value_enum)]
    scheduler: Option<SchedulerName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchedulerName {
    Systemd,
    Launchd,
}

pub(super) fn run(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let Arguments {
        remove,
        status,
        run,
        dry_run,
        scheduler,
    } = *arguments;
    hookward_setup::refuse_another_users_home(env)?;
    if run {
        return run_due(env, out);
    } else if status {
        return print_status(env, out);
    }
    let scheduler = match scheduler {
        Some(SchedulerName::Systemd) => Scheduler::Systemd,
        Some(SchedulerName::Launchd) => Scheduler::Launchd,
        None => Scheduler::NATIVE,
    };
    // The project is enrolled first, since launchd runs the job as soon as it is loaded.
    match (dry_run, remove) {
        (true, _) => {}
        (false, true) => {
            schedule::forget(env)?;
            leaks::forget(env)?;
        }
        (false, false) => schedule::enrol(env)?,
    }
    let applied = if remove {
        timer::remove(env, dry_run)?
    } else {
        timer::install(env, scheduler, dry_run)?
    };
    let mut report = Report::new(env, out);
    report.applied(&applied);
    report.leftovers(&applied);
    match applied.manual.is_empty() {
        false => Ok(Outcome::Failed),
        true if dry_run || remove => Ok(Outcome::Clean),
        true => print_status(env, out),
    }
}

fn print_status(env: &Environment, out: &mut Output) -> CommandResult {
    if !timer::is_installed(env) {
        out.line(
            "No timer is installed. Run `hookward memory schedule` in each project to audit daily.",
        );
        return Ok(Outcome::Clean);
    }
    let state = State::load(env)?;
    let with_model = Config::for_folder(env, env.cwd()).user.memory.llm.weekly;
    let last = |time| match schedule::days_since(time, env) {
        None => "not run yet".to_owned(),
        Some(0) => "last run within a day".to_owned(),
        Some(days) => format!("last run {} ago", count(days, "day")),
    };
    for (project, runs) in &state.projects {
        out.line(format_args!(
            "Daily, with probes: {} ({})",
            printable_path(project),
            last(runs.daily)
        ));
        if with_model {
            out.line(format_args!(
                "Weekly, with the model: {} ({})",
                printable_path(project),
                last(runs.model)
            ));
        }
    }
    out.line(format_args!(
        "Monthly: all projects ({})",
        last(state.all_projects)
    ));
    if !with_model {
        out.line(
            "The model is not asked. To ask it weekly, set `weekly = true` under [memory.llm].",
        );
    }
    Ok(Outcome::Clean)
}

fn run_due(env: &Environment, out: &mut Output) -> CommandResult {
    let new_leaks = leaks::count_new(env)?;
    if new_leaks > 0 {
        out.line(schedule::tell_of_leaks(env, new_leaks)?);
    }
    let runs = schedule::run_due(env)?;
    if runs.is_empty() {
        out.line("Nothing is due.");
    }
    let (mut has_findings, mut notices) = (new_leaks > 0, Vec::new());
    for done in runs {
        let what = done.project.map_or_else(
            || "All projects".to_owned(),
            |project| printable_path(&project),
        );
        let total = count(done.report.findings.len(), "finding");
        out.line(format_args!(
            "{what}: {total}, {} serious and new.",
            done.new
        ));
        has_findings |= !done.report.findings.is_empty();
        notices.extend(
            done.report
                .notices
                .into_iter()
                .filter(|notice| notice.is_error),
        );
    }
    Ok(findings::conclude(has_findings, &notices, out))
}
