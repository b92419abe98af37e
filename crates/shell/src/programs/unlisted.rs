//! Programs that no table names: the user's wrappers, and what can be told from the arguments alone.

use hookward_agents::places::{memory, protected};
use hookward_core::secret_files;

use super::wrappers::run_with_assignments;
use crate::args::{Args, after_subcommand, any_listed, listed};
use crate::model::{Action, Call, Shell};

/// Programs whose name, as another's first operand, means that they are being run.
const OFTEN_WRAPPED: &str = "git cat head tail grep sed printenv sh bash zsh python node terraform tofu terragrunt \
    kubectl aws gcloud az gh op bw vault docker";
/// Programs that take another's name without running it.
const ONLY_NAME: &str = "man tldr info help type whatis whereis hash true false : touch mkdir wc stat file du pgrep pkill killall";
/// Programs that hand what follows `--` to the user's own code.
const PASS_ARGUMENTS: &str =
    "cargo npm pnpm yarn go dotnet bazel bazelisk stack cabal zig swift nx turbo nix";

pub(super) fn run(shell: &mut Shell, call: &Call) -> String {
    note_outputs(shell, &call.args);
    note_package_program(shell, call);
    note_commit(shell, call);
    super::fetching::note_pulled_env_file(shell, call);
    run_wrapped(shell, call).unwrap_or_else(|| super::network::transfer(shell, call))
}

/// `None` if the call does not seem to wrap anything.
fn run_wrapped(shell: &mut Shell, call: &Call) -> Option<String> {
    let named = shell
        .context
        .config
        .user
        .bash
        .wrappers
        .iter()
        .find_map(|entry| {
            let (program, subcommand) = entry.split_once(' ').unwrap_or((entry, ""));
            (super::name_of(program) == call.program)
                .then(|| after_subcommand(&call.args, subcommand))?
        });
    let command = named.map(named_command).or_else(|| guessed_command(call))?;
    Some(shell.subshell(|shell| match command {
        [script] if script.contains(' ') => shell.eval(script),
        _ => run_with_assignments(shell, command),
    }))
}

/// Records the guarded files that the usual output and in-place flags point at.
pub(super) fn note_outputs(shell: &mut Shell, words: &[String]) {
    const OUTPUT: &str = "-o --out --output --outfile --out-file --output-file";
    let may_be_guarded = |word: &String| {
        [".md", ".claude", ".hookward", ".env"]
            .iter()
            .any(|part| word.contains(part))
    };
    if !words.iter().any(may_be_guarded) {
        return;
    }
    let args = Args::parse(words, OUTPUT);
    let edited = args
        .operands
        .iter()
        .filter(|_| args.has("-I --in-place --inplace --write --fix"));
    let written = args.values(OUTPUT).map(|file| (file, Action::Replace));
    for (file, action) in written.chain(edited.map(|file| (*file, Action::Edit))) {
        let (path, context) = (shell.path(file), shell.context);
        if memory::is_memory_path(&path, context.env, context.config)
            || protected::classify(&path, context.env).is_some()
            || secret_files::is_env_file(&path)
        {
            shell.change(file, action);
        }
    }
}

/// `yarn prisma` runs a package's program. The word may as well be a script or a subcommand, so it is not followed.
fn note_package_program(shell: &mut Shell, call: &Call) {
    if listed("yarn pnpm", &call.program) {
        let words = after_subcommand(&call.args, "run").unwrap_or(&call.args);
        if let (_, [program, args @ ..]) = Args::leading(words, "-C -F --cwd --dir --filter") {
            shell.record_call(program, args);
        }
    }
}

/// A release or commit helper runs `git commit`, under the variables that it was given.
fn note_commit(shell: &mut Shell, call: &Call) {
    let subcommand = match call.program.as_str() {
        "npm" | "yarn" | "pnpm" | "lerna" => "version",
        "cz" | "czg" | "git-cz" | "standard-version" | "commit-and-tag-version" | "release-it" => {
            ""
        }
        _ => return,
    };
    if after_subcommand(&call.args, subcommand).is_some()
        && !any_listed("--no-git-tag-version --dry-run --help", &call.args)
    {
        shell.run(&["git", "commit"].map(str::to_owned));
    }
}

fn after_dashes(words: &[String]) -> Option<&[String]> {
    words
        .iter()
        .position(|word| word == "--")
        .map(|dashes| &words[dashes + 1..])
}

fn is_often_wrapped(word: &str) -> bool {
    listed(OFTEN_WRAPPED, &super::name_of(word))
}

/// Which of a wrapper's own words are values is not known, so a familiar program marks the start.
fn named_command(words: &[String]) -> &[String] {
    let is_familiar =
        |word: &String| is_often_wrapped(word) || super::role(&super::name_of(word)).is_some();
    let (_, rest) = Args::leading(words, "");
    let before_dashes = rest
        .iter()
        .take(4)
        .take_while(|word| *word != "--")
        .position(is_familiar);
    before_dashes
        .map(|start| &rest[start..])
        .or_else(|| after_dashes(rest))
        .unwrap_or(rest)
}

fn guessed_command(call: &Call) -> Option<&[String]> {
    let runner = after_subcommand(&call.args, "run|exec");
    let (_, rest) = Args::leading(runner.unwrap_or(&call.args), "");
    match rest {
        _ if listed(ONLY_NAME, &call.program) => None,
        [program, _, ..] if is_often_wrapped(program) => Some(rest),
        _ if listed(PASS_ARGUMENTS, &call.program) => None,
        _ => after_dashes(&call.args)
            .filter(|command| {
                runner.is_some() || command.first().is_some_and(|first| is_often_wrapped(first))
            })
            .or_else(|| unmistakable_command(&call.args)),
    }
}

/// A command that is told by its first two words, wherever it starts.
fn unmistakable_command(words: &[String]) -> Option<&[String]> {
    let start = words.windows(2).position(|pair| match pair[0].as_str() {
        "git" => listed("push commit", &pair[1]),
        "terraform" | "tofu" | "terragrunt" => listed("apply destroy", &pair[1]),
        "sh" | "bash" | "zsh" => listed("-c -lc", &pair[1]),
        _ => false,
    })?;
    let is_topic = any_listed("help search explain add", &words[..start]);
    (!is_topic).then(|| &words[start..])
}
