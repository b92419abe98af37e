//! The example at the end of each command's help.

use clap::Command;

/// What follows `hookward`, and what it does.
const EXAMPLES: &[(&str, &str)] = &[
    (
        "install --repos ~/code --dry-run",
        "Show what an install would change, in existing repositories too",
    ),
    (
        "retrofit ~/code",
        "Add the git hooks to the repositories under ~/code",
    ),
    ("doctor", "Test whether you are protected in this folder"),
    ("uninstall --dry-run", "Show what would be removed"),
    ("completions zsh", "Print the completion script for zsh"),
    (
        "scan --history main..HEAD",
        "Scan the commits of this branch",
    ),
    ("redact < build.log", "Print a log without its secrets"),
    (
        "allow 7e951806b3f665d9 --reason fixture",
        "Accept one finding in this project",
    ),
    (
        "env show web/.env.local",
        "Print an env file with its secrets hidden",
    ),
    (
        "env set STRIPE_KEY",
        "Type a value at a hidden prompt, and save it in .env",
    ),
    (
        "rules secret-loss",
        "Say what a refusal's id means, and how to switch it off",
    ),
    ("leaks", "List what to rotate, and change nothing"),
    (
        "explain 'cat .env | sort'",
        "Show why a command would be stopped",
    ),
    (
        "memory audit",
        "Check this project's notes and instruction files",
    ),
    (
        "memory triage",
        "Show which notes can go, and change nothing",
    ),
    (
        "memory parked",
        "List the tickets for notes that need a decision",
    ),
    (
        "memory promote",
        "Show the notes that a spec already states",
    ),
    (
        "memory bulk-archive",
        "Show the old notes that would be archived",
    ),
    (
        "memory reprocess-archive",
        "Look through the archive again for notes that still matter",
    ),
    (
        "memory review --accept-all",
        "Save the notes that were kept while nobody could be asked",
    ),
    (
        "memory recall rate limit",
        "Search the notes and the archive",
    ),
    ("memory backup", "Back up this project's memory"),
    ("memory restore --list", "List the backups"),
    ("memory schedule", "Audit this project daily"),
    ("memory trend", "Show how the audit's findings have changed"),
    (
        "docs audit",
        "Check this project's documents and decision records",
    ),
    ("log --limit 50", "Show the latest fifty decisions"),
    ("pause 10m", "Switch the agent's guards off for ten minutes"),
    ("resume", "End a pause early"),
];

/// `command` and those below it, each with its example. `path` is the words that lead to it, with a space after each.
pub(crate) fn with_examples(command: Command, path: &str) -> Command {
    let is_own = |(words, _): &&(&str, &str)| format!("{words} ").starts_with(path);
    let example = EXAMPLES
        .iter()
        .find(is_own)
        .map(|(words, effect)| format!("Example:\n  # {effect}\n  hookward {words}"));
    let last_words = example
        .into_iter()
        .chain(command.get_after_help().map(ToString::to_string));
    let after_help = last_words.collect::<Vec<_>>().join("\n\n");
    command.after_help(after_help).mut_subcommands(|inner| {
        let path = format!("{path}{} ", inner.get_name());
        with_examples(inner, &path)
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::Cli;

    #[test]
    fn every_example_parses() {
        for (example, _) in EXAMPLES {
            let (words, quoted) = example
                .split_once(" '")
                .map_or((*example, None), |(words, quoted)| (words, Some(quoted)));
            let words = words
                .split(' ')
                .take_while(|word| *word != "<")
                .chain(quoted);
            let parsed = Cli::command().try_get_matches_from(["hookward"].into_iter().chain(words));
            assert!(parsed.is_ok(), "{example}: {parsed:?}");
        }
    }

    #[test]
    fn every_command_has_one() {
        let mut waiting = vec![with_examples(Cli::command(), "")];
        // gitleaks has a command line and a help of its own.
        while let Some(command) = waiting.pop() {
            let has_example = command
                .get_after_help()
                .unwrap()
                .to_string()
                .starts_with("Example");
            assert!(
                has_example || command.get_name() == "gitleaks",
                "{}",
                command.get_name()
            );
            waiting.extend(command.get_subcommands().cloned());
        }
    }
}
