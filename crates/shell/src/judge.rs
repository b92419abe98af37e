//! Running the guards over a command, and wording their reasons.

use std::path::Path;

use hookward_agents::Verdict;
use hookward_base::config::ConfigProblem;
use hookward_base::config::bash::Stop;
use hookward_base::text::printable;
use hookward_base::{Config, Environment};
use hookward_core::{Origin, Reach};
use hookward_scan::Policy;

use crate::guards::{Case, GUARDS};
use crate::model::value::{self, ITEM_GAP, UNKNOWN};
use crate::model::{Context, Model};

/// Reasons quote parts of the command, which may be huge.
const MAX_SHOWN_BYTES: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// bash or zsh.
    Posix,
    /// Not parsed: it gets the text check.
    PowerShell,
}

#[derive(Debug)]
pub struct Reason {
    pub stop: Stop,
    pub rule: String,
    /// Starts with the rule in brackets.
    pub message: String,
}

#[derive(Debug)]
pub struct Judgement {
    /// One for each guard that objects, denials first.
    pub reasons: Vec<Reason>,
    pub problems: Vec<ConfigProblem>,
}

impl Judgement {
    pub fn verdict(&self) -> Verdict {
        // The person approves the whole command, so they are shown every reason to ask.
        let messages = |stop| {
            self.reasons
                .iter()
                .filter(move |reason| reason.stop == stop)
                .map(|reason| reason.message.as_str())
        };
        match self.reasons.first().map(|reason| reason.stop) {
            None => Verdict::Pass,
            Some(Stop::Ask) => Verdict::Ask(messages(Stop::Ask).collect::<Vec<_>>().join("\n")),
            Some(Stop::Deny) => Verdict::Deny(messages(Stop::Deny).collect::<Vec<_>>().join("\n")),
        }
    }
}

/// Judges `command` as if it ran in the absolute folder `cwd`.
pub fn judge(command: &str, dialect: Dialect, cwd: &Path, env: &Environment) -> Judgement {
    examine(command, dialect, cwd, env, |_| ()).0
}

/// Also returns what `inspect` makes of the case.
pub(crate) fn examine<T>(
    command: &str,
    dialect: Dialect,
    cwd: &Path,
    env: &Environment,
    inspect: impl FnOnce(&Case) -> T,
) -> (Judgement, T) {
    let config = Config::for_folder(env, cwd);
    let policy = Policy::new(&config).with_own_values(
        env,
        Reach {
            folders: &[cwd],
            ..Reach::default()
        },
    );
    let context = Context {
        env,
        config: &config,
        scanner: policy.scanner(),
        cwd,
    };
    let model = match dialect {
        Dialect::Posix => Model::of(command, &context),
        Dialect::PowerShell => Model {
            unread: vec![command.to_owned()],
            ..Model::default()
        },
    };
    let case = Case {
        command,
        model: &model,
        context: &context,
    };
    (
        Judgement {
            reasons: reasons(&case),
            problems: problems(&context),
        },
        inspect(&case),
    )
}

fn reasons(case: &Case) -> Vec<Reason> {
    if let Some(limit) = case.model.exceeded {
        let message = format!(
            "[limit] The command could not be checked: {limit}. Split it into simpler commands."
        );
        return vec![Reason {
            stop: Stop::Deny,
            rule: "limit".to_owned(),
            message,
        }];
    }
    let disabled = &case.context.config.user.bash.disable;
    let enabled = GUARDS
        .iter()
        .filter(|guard| !disabled.iter().any(|id| id.get_ref() == guard.id));
    let mut reasons: Vec<Reason> = enabled
        .filter_map(|guard| {
            let objection = (guard.check)(case)?;
            let rule = objection
                .rule
                .map_or_else(|| guard.id.to_owned(), |rule| printable(&rule).into_owned());
            let finding = Display::of(case).line(&objection.finding);
            let message = format!(
                "[{rule}] {finding} {}",
                objection.advice.unwrap_or(guard.instead)
            );
            Some(Reason {
                stop: objection.stop,
                rule,
                message: message.trim_end().to_owned(),
            })
        })
        .collect();
    reasons.sort_by_key(|reason| reason.stop != Stop::Deny);
    reasons
}

fn problems(context: &Context) -> Vec<ConfigProblem> {
    config_problems(context.config)
        .into_iter()
        .chain(context.scanner.problems(false))
        .collect()
}

/// What is wrong with the config files, including ids that name no guard.
pub fn config_problems(config: &hookward_base::Config) -> Vec<ConfigProblem> {
    let unknown = config
        .user
        .bash
        .disable
        .iter()
        .filter(|id| !GUARDS.iter().any(|guard| guard.id == id.get_ref()));
    let unknown = unknown.map(|id| {
        let ids: Vec<_> = GUARDS.iter().map(|guard| guard.id).collect();
        config.user_file.problem_at(
            id.span().start,
            format!("`disable` names no guard; they are {}", ids.join(", ")),
        )
    });
    config.problems.iter().cloned().chain(unknown).collect()
}

/// Makes text from the model fit to show: one inert line with no secret in it.
pub(crate) struct Display<'a> {
    case: &'a Case<'a>,
    /// Some secrets are known only by their surroundings in the command, which a quoted part may lack.
    literals: Vec<String>,
}

impl<'a> Display<'a> {
    pub(crate) fn of(case: &'a Case<'a>) -> Self {
        let findings = case
            .context
            .scanner
            .scan(case.command.as_bytes(), Origin::TEXT);
        let literals = findings
            .iter()
            .map(|finding| String::from_utf8_lossy(finding.value()).into_owned());
        Self {
            case,
            literals: literals.collect(),
        }
    }

    pub(crate) fn line(&self, text: &str) -> String {
        let context = self.case.context;
        let redacted = context.scanner.redact(text);
        let redacted = self.literals.iter().fold(redacted, |text, literal| {
            text.replace(literal, "[REDACTED]")
        });
        let start = value::start_of(&redacted, MAX_SHOWN_BYTES);
        let mut shown = String::new();
        for character in start.chars() {
            match (character, self.case.model.secrets.source(character)) {
                (_, Some(source)) => shown += &format!("<{}>", source.describe(context)),
                (UNKNOWN, _) => shown += "<?>",
                (ITEM_GAP, _) => shown.push(' '),
                _ => shown.push(character),
            }
        }
        printable(&context.scanner.redact(&shown)).into_owned()
            + if start.len() < redacted.len() {
                "..."
            } else {
                ""
            }
    }
}
