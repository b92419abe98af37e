//! `hookward log`: what the hooks stopped, and which rules do most of it.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use hookward_agents::Subject;
use hookward_agents::log::{self, Decision, Record};
use hookward_base::config::USER_FILE;
use hookward_base::paths::project_root;
use hookward_base::text::{count, printable, printable_path};
use hookward_base::{Config, Environment};
use hookward_policy::remedy::{Remedy, remedies};
use jiff::Timestamp;
use serde_json::json;

use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style, diagnostic};

const RECENT: Duration = Duration::from_secs(90 * 24 * 60 * 60);
const NOISIEST_SHOWN: usize = 5;
const ADVICE: &str = "
A line such as `bash.push = ...` means the key `push` under `[bash]`. If the file has that section or that list
already, add to it: TOML takes each only once. For one awkward job, `hookward pause 10m` changes no setting.";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Look at everything that is kept, not only the last 90 days
    #[arg(long)]
    lifetime: bool,
    /// How many of the latest decisions to list
    #[arg(long, default_value_t = 20, value_name = "N")]
    limit: usize,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

struct Tally<'a> {
    hook: &'a str,
    rule: &'a str,
    count: usize,
    remedies: Vec<Remedy>,
}

pub(crate) fn run(args: &Args, env: &Environment, out: &mut Output) -> CommandResult {
    let mut log = log::read(env)?;
    let since = env
        .now()
        .duration_since(SystemTime::UNIX_EPOCH)?
        .saturating_sub(RECENT)
        .as_secs();
    log.records
        .retain(|record| args.lifetime || record.time >= since);
    if log.damaged_lines > 0 {
        diagnostic(format_args!(
            "hookward: warning: {} of the log could not be read",
            count(log.damaged_lines, "line")
        ));
    }
    let (latest, tallies) = (
        &log.records[log.records.len().saturating_sub(args.limit)..],
        tally(
            &log.records,
            &Config::for_root(env, project_root(env.cwd())),
        ),
    );
    if args.format == Format::Json {
        let decision = |record: &Record| {
            let Record {
                project,
                hook,
                decision,
                rule,
                about,
                ..
            } = record;
            let time = time(record).to_string();
            json!({"time": time, "project": project, "hook": hook, "decision": decision, "rule": rule, "about": about})
        };
        let rule = |Tally {
                        hook,
                        rule,
                        count,
                        remedies,
                    }: &Tally| {
            let setting = remedies
                .iter()
                .find(|remedy| matches!(remedy, Remedy::Setting(_)));
            let remedies: Vec<&str> = remedies.iter().map(Remedy::text).collect();
            json!({"rule": rule, "hook": hook, "count": count, "quieten": setting.map(Remedy::text), "remedies": remedies})
        };
        out.json(&json!({
            "total": log.records.len(),
            "decisions": latest.iter().map(decision).collect::<Vec<_>>(),
            "rules": tallies.iter().map(rule).collect::<Vec<_>>(),
        }));
        return Ok(Outcome::Clean);
    }
    let period = if args.lifetime {
        "in all"
    } else {
        "in the last 90 days"
    };
    out.line(format_args!(
        "{} {period}.",
        count(log.records.len(), "decision")
    ));
    if !log.records.is_empty() {
        print_latest(latest, out);
        print_noisiest(
            &tallies,
            &printable_path(&env.config_dir()?.join(USER_FILE)),
            out,
        );
    }
    Ok(Outcome::Clean)
}

fn print_latest(latest: &[Record], out: &mut Output) {
    out.line(format_args!(
        "\n{}",
        out.paint(Style::Bold, "Latest (times in UTC)")
    ));
    let width = latest
        .iter()
        .map(|record| record.rule.len())
        .max()
        .unwrap_or(0);
    for record in latest {
        let decision = match record.decision {
            Decision::Deny => out.paint(Style::Red, "deny  "),
            Decision::Ask => out.paint(Style::Yellow, "ask   "),
            Decision::Leak => out.paint(Style::Red, "leak  "),
            Decision::Redact => "redact".to_owned(),
        };
        let (hook, rule, project) = (
            printable(&record.hook),
            printable(&record.rule),
            printable(&record.project),
        );
        let about = record
            .about
            .as_ref()
            .map(|subject| format!("{}  in ", printable(subject.name())))
            .unwrap_or_default();
        out.line(format_args!(
            "  {}  {decision}  {hook:11}  {rule:width$}  {about}{project}",
            time(record).strftime("%F %R")
        ));
    }
}

fn print_noisiest(tallies: &[Tally], config_file: &str, out: &mut Output) {
    out.line(format_args!(
        "\n{}, with the narrowest remedy first (settings go in {config_file})",
        out.paint(Style::Bold, "Noisiest rules")
    ));
    // Several hooks may share a rule, and its remedies.
    let mut rows: Vec<(usize, &Tally)> = Vec::new();
    for tally in tallies {
        let is_alike = |other: &Tally| other.rule == tally.rule && other.remedies == tally.remedies;
        match rows.iter_mut().find(|(_, other)| is_alike(other)) {
            Some((count, _)) => *count += tally.count,
            None => rows.push((tally.count, tally)),
        }
    }
    rows.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    for (count, tally) in rows.into_iter().take(NOISIEST_SHOWN) {
        out.line(format_args!("  {count:5}  {}", printable(tally.rule)));
        let none = tally
            .remedies
            .is_empty()
            .then_some("(an error, which no setting silences)");
        for text in tally.remedies.iter().map(Remedy::text).chain(none) {
            out.line(format_args!("           {}", printable(text)));
        }
    }
    out.line(ADVICE);
}

/// The most frequent first.
fn tally<'a>(records: &'a [Record], config: &Config) -> Vec<Tally<'a>> {
    let mut groups: BTreeMap<(&str, &str), BTreeMap<Option<&Subject>, usize>> = BTreeMap::new();
    for record in records {
        let subjects = groups.entry((&record.rule, &record.hook)).or_default();
        *subjects.entry(record.about.as_ref()).or_default() += 1;
    }
    let mut tallies = Vec::new();
    for ((rule, hook), subjects) in groups {
        let commonest = subjects
            .iter()
            .rev()
            .max_by_key(|(_, count)| **count)
            .and_then(|(subject, _)| *subject);
        tallies.push(Tally {
            hook,
            rule,
            count: subjects.values().sum(),
            remedies: remedies(hook, rule, commonest, config),
        });
    }
    tallies.sort_by_key(|tally| std::cmp::Reverse(tally.count));
    tallies
}

fn time(record: &Record) -> Timestamp {
    i64::try_from(record.time)
        .ok()
        .and_then(|second| Timestamp::from_second(second).ok())
        .unwrap_or_default()
}
