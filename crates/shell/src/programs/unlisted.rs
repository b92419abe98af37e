//! Wrappers that no table names: the user's own, and those that can be told from their arguments.

use super::wrappers::run_with_assignments;
use crate::args::{Args, after_subcommand, listed};
use crate::model::{Call, Shell};

/// Programs whose name, as another's first operand, means that they are being run.
const OFTEN_WRAPPED: &str = "git cat head tail grep sed printenv sh bash zsh python node terraform tofu terragrunt \
    kubectl aws gcloud az gh op bw vault docker";
/// Programs that take another's name without running it.
const ONLY_NAME: &str = "man tldr info help type whatis whereis hash true false : touch mkdir wc stat file du pgrep pkill killall";
/// Programs that hand what follows `--` to the user's own code.
const PASS_ARGUMENTS: &str =
    "cargo npm pnpm yarn go dotnet bazel bazelisk stack cabal zig swift nx turbo nix";

/// `None` if the call does not seem to wrap anything.
pub(super) fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    let named = shell.context.config.user.bash.wrappers.iter().find_map(|entry| {
        let (program, subcommand) = entry.split_once(' ').unwrap_or((entry, ""));
        (super::name_of(program) == call.program).then(|| after_subcommand(&call.args, subcommand))?
    });
    let command = named.map(named_command).or_else(|| guessed_command(call))?;
    Some(shell.subshell(|shell| match command {
        [script] if script.contains(' ') => shell.eval(script),
        _ => run_with_assignments(shell, command),
    }))
}

fn after_dashes(words: &[String]) -> Option<&[String]> {
    words.iter().position(|word| word == "--").map(|dashes| &words[dashes + 1..])
}

fn is_often_wrapped(word: &str) -> bool {
    listed(OFTEN_WRAPPED, &super::name_of(word))
}

/// Which of a wrapper's own words are values is not known, so a familiar program marks the start.
fn named_command(words: &[String]) -> &[String] {
    let is_familiar = |word: &String| is_often_wrapped(word) || super::role(&super::name_of(word)).is_some();
    let (_, rest) = Args::leading(words, "");
    let before_dashes = rest.iter().take(4).take_while(|word| *word != "--").position(is_familiar);
    before_dashes.map(|start| &rest[start..]).or_else(|| after_dashes(rest)).unwrap_or(rest)
}

fn guessed_command(call: &Call) -> Option<&[String]> {
    let runner = after_subcommand(&call.args, "run|exec");
    let (_, rest) = Args::leading(runner.unwrap_or(&call.args), "");
    match rest {
        _ if listed(ONLY_NAME, &call.program) => None,
        [program, _, ..] if is_often_wrapped(program) => Some(rest),
        _ => after_dashes(runner.filter(|_| !listed(PASS_ARGUMENTS, &call.program))?),
    }
}
