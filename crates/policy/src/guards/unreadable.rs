//! The text check for whatever was not understood.

use std::path::Path;

use hookward_agents::places::{memory, protected};
use hookward_base::config::bash::ALLOW_PUSH;
use hookward_shell::args::listed;
use hookward_shell::value::{self, UNKNOWN, base_name};
use hookward_shell::{may_hold_secret, printed_secret};

use super::push::is_allowed;
use super::self_protection::own_command;
use super::{Guard, Objection, OtherTools};
use crate::case::Case;

pub(super) const GUARD: Guard = Guard {
    id: "unreadable",
    stops: "Asks when text that will run could not be understood and it names something that another guard protects. \
        This covers PowerShell, syntax errors, and a program whose name is only known when it runs.",
    why: "A check that failed is not a clean one.",
    instead: "Write it as plain bash commands, which can be checked.",
    examples: (
        &["pwsh -c 'Get-Content .env'", "$(pick-tool) .env"],
        &["pwsh -c 'Get-ChildItem src'"],
    ),
    for_other_tools: OtherTools::Never,
    check,
};

/// How many words after a program are taken for its arguments.
const ARGUMENTS: usize = 8;

fn check(case: &Case) -> Option<Objection> {
    let named = case
        .effects()
        .unread
        .iter()
        .find_map(|text| guarded_thing(case, text))?;
    Some(Objection::ask(format!(
        "Part of this command could not be understood, and it names {named}."
    )))
}

fn guarded_thing(case: &Case, text: &str) -> Option<String> {
    let is_gap = |c: char| c.is_whitespace() || "\"'`;|&()<>{},=".contains(c);
    let text = text.replace('\\', "/").replace("${", "$");
    let words: Vec<String> = text
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect();
    (0..words.len()).find_map(|at| {
        let following = &words[at + 1..words.len().min(at + 1 + ARGUMENTS)];
        guarded_command(case, &words[at], following)
            .or_else(|| guarded_word(case, &words[at], following))
    })
}

fn guarded_command(case: &Case, word: &str, following: &[String]) -> Option<String> {
    let program = base_name(word)
        .trim_end_matches(".exe")
        .to_ascii_lowercase();
    let has = |words: &str| following.iter().find(|word| listed(words, word));
    let may_push = is_allowed(case);
    let argument = match program.as_str() {
        "git" if has("commit").is_some() && has("-n -nm -an -anm").is_some() => has("commit"),
        "git" => has("push").filter(|_| !may_push),
        "terraform" | "tofu" | "terragrunt" => has("apply destroy"),
        "hookward" => following
            .first()
            .filter(|first| *first == "gitleaks" || own_command(following).is_some()),
        _ if program.ends_with(UNKNOWN) => following
            .first()
            .filter(|first| *first == "push" && !may_push),
        // Too ordinary a word to go by.
        "pass" => None,
        _ => {
            return printed_secret(&program, following).map(|(name, _)| format!("`{name}`"));
        }
    };
    argument.map(|argument| format!("`{program} {argument}`"))
}

fn guarded_word(case: &Case, word: &str, following: &[String]) -> Option<String> {
    let (project, lowered) = (case.project, word.to_ascii_lowercase());
    let variable = if lowered.starts_with("$env:") {
        word.get(5..)
    } else {
        word.strip_prefix('$').or(word.strip_prefix("env:"))
    };
    let is_guarded_text = listed(
        "printenv env: env:/ env:* --no-verify core.hookspath",
        &lowered,
    ) || lowered.contains("getenvironmentvariable")
        || word.ends_with(ALLOW_PUSH)
        || (listed("HUSKY LEFTHOOK", variable.unwrap_or(word))
            && following.first().is_some_and(|value| value == "0"))
        || variable.is_some_and(may_hold_secret);
    let is_guarded_path = || {
        let path = project.env.resolve(Path::new(word), project.cwd);
        project.shell().secrecy(&path).is_some() && !lowered.ends_with("process.env")
            || protected::classify(&path, project.env).is_some()
            || memory::is_memory_path(&path, project.env, project.config)
    };
    let looks_like_path =
        (word.contains(['.', '/']) || word.starts_with("id_")) && value::is_known(base_name(word));
    (is_guarded_text || (looks_like_path && is_guarded_path())).then(|| format!("`{word}`"))
}
