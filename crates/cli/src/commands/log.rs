//! `hookward log`: what the hooks stopped, and which rules do most of it.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use hookward_agents::log::{self, Decision, Record};
use hookward_base::Environment;
use hookward_base::config::USER_FILE;
use hookward_base::text::{count, printable, printable_path};
use hookward_policy::registry::switch_for;
use jiff::Timestamp;
use serde_json::json;

use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style, diagnostic};

const RECENT: Duration = Duration::from_secs(90 * 24 * 60 * 60);
const NOISIEST_SHOWN: usize = 5;
const ADVICE: &str = "
Each line switches its rule off everywhere; for one false alarm, `hookward allow` is narrower.
`secrets.disable_rules` means the key `disable_rules` under `[secrets]`. If the file has that section or
that list already, add to it: TOML takes each only once.";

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
        tally(&log.records),
    );
    if args.format == Format::Json {
        let decision = |record: &Record| {
            let Record {
                project,
                hook,
                decision,
                rule,
                ..
            } = record;
            let time = time(record).to_string();
            json!({"time": time, "project": project, "hook": hook, "decision": decision, "rule": rule})
        };
        let rule = |Tally { hook, rule, count }: &Tally| json!({"rule": rule, "hook": hook, "count": count, "quieten": switch_for(hook, rule)});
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
        out.line(format_args!(
            "  {}  {decision}  {hook:11}  {rule:width$}  {project}",
            time(record).strftime("%F %R")
        ));
    }
}

fn print_noisiest(tallies: &[Tally], config_file: &str, out: &mut Output) {
    out.line(format_args!(
        "\n{}, with the line for {config_file} that would quieten each",
        out.paint(Style::Bold, "Noisiest rules")
    ));
    // Several hooks may share a rule, and the line that quietens it.
    let mut rows: Vec<(usize, &str, Option<String>)> = Vec::new();
    for Tally { hook, rule, count } in tallies {
        let line = switch_for(hook, rule);
        match rows.iter_mut().find(|row| row.1 == *rule && row.2 == line) {
            Some(row) => row.0 += count,
            None => rows.push((*count, rule, line)),
        }
    }
    rows.sort_by_key(|row| std::cmp::Reverse(row.0));
    rows.truncate(NOISIEST_SHOWN);
    let width = rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
    for (count, rule, line) in rows {
        let line = line.unwrap_or_else(|| "(an error, which no setting silences)".into());
        out.line(format_args!(
            "  {count:5}  {:width$}  {}",
            printable(rule),
            printable(&line)
        ));
    }
    out.line(ADVICE);
}

/// The most frequent first.
fn tally(records: &[Record]) -> Vec<Tally<'_>> {
    let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    records
        .iter()
        .for_each(|record| *counts.entry((&record.rule, &record.hook)).or_default() += 1);
    let mut tallies: Vec<Tally> = counts
        .into_iter()
        .map(|((rule, hook), count)| Tally { hook, rule, count })
        .collect();
    tallies.sort_by_key(|tally| std::cmp::Reverse(tally.count));
    tallies
}

fn time(record: &Record) -> Timestamp {
    i64::try_from(record.time)
        .ok()
        .and_then(|second| Timestamp::from_second(second).ok())
        .unwrap_or_default()
}
