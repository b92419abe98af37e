//! The rules that the user's and the project's config add.

use hookward_agents::{RuleId, Subject};
use hookward_base::config::bash::Rule;
use hookward_shell::args::{Args, after_subcommand};

use super::{Guard, Objection, OtherTools, Remark, gravest};
use crate::case::Case;

pub(super) const GUARD: Guard = Guard {
    id: "own-rule",
    stops: "Denies or asks as a `[[bash.rules]]` entry in the config says. The reason starts with the rule's `id`, if it has one.",
    why: "Each team has commands of its own that an agent should not run.",
    instead: "Follow the rule's message.",
    examples: (&[], &[]),
    for_other_tools: OtherTools::Never,
    check,
};

fn check(case: &Case) -> Option<Objection> {
    let config = case.project.config;
    let rules = config
        .user
        .bash
        .rules
        .iter()
        .chain(&config.project.bash.rules);
    gravest(
        rules
            .filter(|rule| is_broken(rule, case))
            .map(|rule| Objection {
                stop: rule.verdict,
                findings: vec![Remark {
                    text: rule.message.clone(),
                    rule: rule.id.as_deref().map(RuleId::new),
                    about: Some(Subject::Program(rule.program.clone())),
                    fingerprint: None,
                }],
                advice: Some("".into()),
            }),
    )
}

fn is_broken(rule: &Rule, case: &Case) -> bool {
    let fits = |words: &[String]| {
        let has_flag = |flag: &String| gives_flag(words, flag);
        after_subcommand(words, &rule.subcommand).is_some()
            && (rule.flags.is_empty() || rule.flags.iter().any(has_flag))
    };
    match hookward_shell::name_of(&rule.program) {
        git if git == "git" => case
            .effects()
            .git_calls
            .iter()
            .any(|git| fits(&[std::slice::from_ref(&git.subcommand), &git.args].concat())),
        program => case
            .effects()
            .calls
            .iter()
            .any(|call| call.program == program && fits(&call.args)),
    }
}

/// `-rf` is also given by `-fr` and by `-r -f`.
fn gives_flag(words: &[String], flag: &str) -> bool {
    let is_spelled_out = words
        .iter()
        .any(|word| word == flag || word.split('=').next() == Some(flag));
    let has_letters = |letters: &str| {
        let args = Args::parse(words, "-m");
        letters
            .chars()
            .all(|letter| args.has(&format!("-{letter}")))
    };
    is_spelled_out
        || flag
            .strip_prefix('-')
            .filter(|rest| !rest.starts_with('-'))
            .is_some_and(has_letters)
}
