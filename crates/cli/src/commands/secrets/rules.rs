//! `hookward rules`.

use hookward_base::text::printable;
use hookward_base::{Config, Environment};
use hookward_core::Rule;
use hookward_scan::Policy;
use hookward_scan::file_name_rules;
use serde_json::json;

use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style, warn_of_config};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Describe only this rule
    id: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: &Args, env: &Environment, out: &mut Output) -> CommandResult {
    let config = Config::for_folder(env, env.cwd());
    let policy = Policy::new(&config);
    warn_of_config("hookward", policy.all_problems());
    let by_name = file_name_rules()
        .into_iter()
        .filter(|rule| policy.scanner().is_enabled(rule));
    let mut rules: Vec<Rule> = policy.scanner().rules().chain(by_name).collect();
    rules.sort_by(|left, right| left.id().cmp(right.id()));
    if let Some(id) = &args.id {
        rules = vec![find(&rules, id).or_else(|error| guard_or_check(id).ok_or(error))?];
    }
    match (args.format, rules.as_slice()) {
        (Format::Json, _) => {
            let describe = |rule: &Rule| json!({"id": rule.id(), "description": rule.description(), "revoke": rule.revoke()});
            out.json(&json!({"rules": rules.iter().map(describe).collect::<Vec<_>>()}));
        }
        (Format::Text, [rule]) => {
            out.line(format_args!(
                "{}: {}",
                out.paint(Style::Bold, printable(rule.id())),
                printable(rule.description())
            ));
            if !rule.revoke().is_empty() {
                out.line(format_args!("Revoke it at: {}", printable(rule.revoke())));
            }
        }
        (Format::Text, _) => {
            let width = rules.iter().map(|rule| rule.id().len()).max().unwrap_or(0);
            rules.iter().for_each(|rule| {
                out.line(format_args!(
                    "{:width$}  {}",
                    printable(rule.id()),
                    printable(rule.description())
                ))
            });
        }
    }
    Ok(Outcome::Clean)
}

fn find(rules: &[Rule], id: &str) -> Result<Rule, String> {
    rules
        .iter()
        .find(|rule| rule.id() == id)
        .cloned()
        .ok_or_else(|| {
            let vendor = id.split('-').next().unwrap_or(id).to_lowercase();
            let similar: Vec<&str> = rules
                .iter()
                .map(Rule::id)
                .filter(|known| known.contains(&vendor))
                .take(12)
                .collect();
            match similar.is_empty() {
                true => format!(
                    "no rule is called `{}`; `hookward rules` lists them",
                    printable(id)
                ),
                false => {
                    format!(
                        "no rule is called `{}`; similar: {}",
                        printable(id),
                        printable(&similar.join(", "))
                    )
                }
            }
        })
}

/// Refusals and the log start with these ids too.
fn guard_or_check(id: &str) -> Option<Rule> {
    let guard = hookward_shell::GUARDS.iter().find(|guard| guard.id == id);
    let of_guard =
        guard.map(|guard| format!("A guard of bash-guard. {} {}", guard.stops, guard.instead));
    let of_check =
        || hookward_memory::checks::find(id).map(|check| format!("A memory check. {}", check.fix));
    Some(Rule::custom(id, &of_guard.or_else(of_check)?, ""))
}
