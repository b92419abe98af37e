//! A command that runs a script which the project once defined: `npm run`, pnpm, Yarn, Bun, Composer,
//! `deno task`, `make`, `just`, `task`, Rake, Gradle, Mix, `manage.py`, and Python's task runners.
//!
//! The agent runs it, fails, and guesses. Every manifest in the repository counts, so workspaces and
//! subfolders are no false alarm. A script that never existed may be planned or another project's, so it is
//! reported only as `npm run`, `pnpm run` or `yarn run`, in a plain statement about this one.

use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::project::scripts::Runner;
use crate::rules::MISSING_SCRIPT;
use crate::text::claim::{is_about_today, is_taken_for_granted};
use crate::text::{Role, Sentence, is_among};

/// Commands of pnpm, Yarn, Bun and Composer that run without a script of their name.
const BUILT_IN: &str = "install i add remove update upgrade dlx exec create init publish pack link audit outdated why \
    list test build start run require workspace workspaces version config";
/// Wording that may put a command in another source tree.
const ELSEWHERE: &str = "`cd|ssh|--prefix|--cwd|--dir|--if-present, repo|repository|project|vendor|sdk|template|app, ^ in|on|from|inside";

struct Call<'a> {
    runner: Runner,
    script: &'a str,
    /// Whether the command can only mean a script of `package.json`.
    is_certain: bool,
}

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let project = &workspace.project;
    let judge = |sentence: &Sentence,
                 Call {
                     runner,
                     script,
                     is_certain,
                 }| {
        let manifest = project
            .manifest_without(runner, script)
            .filter(|_| is_taken_for_granted(&note.document, sentence, script))?;
        let finding = |message| {
            MISSING_SCRIPT
                .at(&note.path, sentence.line, script, message)
                .quoting(sentence)
        };
        if let Some(removal) = project.removed_script(runner, script) {
            return Some(
                finding(format!(
                    "the script {script} was removed from {} in {removal}",
                    removal.path
                ))
                .proved_by(removal),
            );
        }
        let mut nearby = note
            .visible()
            .filter(|it| it.heading == sentence.heading && it.line <= sentence.line);
        let is_ours = is_certain
            && is_about_today(&note.document, sentence, script)
            && !nearby.any(|it| it.says(ELSEWHERE));
        is_ours.then(|| finding(format!("{} defines no script {script}", manifest.path)))
    };
    let sentences = note.visible().filter(|it| it.is_new);
    sentences
        .flat_map(|it| {
            calls(it)
                .into_iter()
                .filter_map(move |call| judge(it, call))
        })
        .collect()
}

fn calls(sentence: &Sentence) -> Vec<Call<'_>> {
    let commands = sentence.code().into_iter().flat_map(|code| {
        code.split(" #")
            .next()
            .unwrap_or_default()
            .split(['&', ';', '|'])
    });
    let mut found: Vec<_> = commands
        .filter_map(|command| call(&command.split_whitespace().collect::<Vec<_>>()))
        .collect();
    if sentence.role != Role::Code {
        found.extend(sentence.text.split('`').step_by(2).flat_map(calls_in_prose));
    }
    found
}

/// Outside code only "npm run x" is unmistakable. "Make sure" is English, so any other command must be
/// introduced as one or have a name that is no word.
fn calls_in_prose(text: &str) -> Vec<Call<'_>> {
    let words: Vec<_> = text
        .split_whitespace()
        .map(|word| word.trim_matches(['.', ',', ';', '(', ')']))
        .collect();
    let call_at = |at: usize| {
        let found = call(&words[at..words.len().min(at + 3)])?;
        let is_introduced = at > 0 && is_among(words[at - 1], "run running use using with via");
        (found.is_certain || is_introduced || found.script.contains(['-', ':', '_']))
            .then_some(found)
    };
    let is_runner = |at: &usize| {
        matches!(
            words[*at],
            "npm" | "pnpm" | "yarn" | "make" | "just" | "rake" | "task"
        )
    };
    (0..words.len())
        .filter(is_runner)
        .filter_map(call_at)
        .collect()
}

fn call<'a>(words: &[&'a str]) -> Option<Call<'a>> {
    let is_prefix = |word: &&str| word.contains('=') || is_among(word, "$ sudo time bundle exec");
    let (mut arguments, mut rest) = (Vec::new(), words.iter().copied().skip_while(is_prefix));
    while let Some(word) = rest.next() {
        match word {
            "--filter" | "-F" | "--workspace" | "--prefix" | "--cwd" | "--dir" | "-C" | "-j" => {
                _ = rest.next()
            }
            "-w" if arguments.first() == Some(&"npm") => _ = rest.next(),
            "-f" | "--file" | "--justfile" | "-t" | "--if-present" | "-g" => return None,
            _ if word.starts_with('-') || word.contains('=') => {}
            _ => arguments.push(word),
        }
    }
    let (runner, script) = match arguments[..] {
        [
            "npm" | "pnpm" | "yarn" | "bun",
            "run" | "run-script",
            script,
            ..,
        ] => (Runner::Node, script),
        ["pnpm" | "yarn" | "bun", script, ..] if !is_among(script, BUILT_IN) => {
            (Runner::Node, script)
        }
        ["composer", "run" | "run-script", script, ..] => (Runner::Composer, script),
        ["composer", script, ..] if !is_among(script, BUILT_IN) => (Runner::Composer, script),
        ["deno", "task", script, ..] => (Runner::Deno, script),
        ["make", script, ..] => (Runner::Make, script),
        ["just", script, ..] => (Runner::Just, script),
        ["task", script, ..] => (Runner::Task, script),
        ["rake" | "rails" | "bin/rails" | "bin/rake", script, ..] => (Runner::Rake, script),
        ["gradle" | "./gradlew" | "gradlew", task, ..] => {
            (Runner::Gradle, task.rsplit(':').next()?)
        }
        ["manage.py" | "./manage.py", command, ..]
        | [_, "manage.py", command, ..]
        | [_, "run", "manage.py", command, ..]
        | [_, "run", _, "manage.py", command, ..] => (Runner::Django, command),
        ["mix", script, ..] => (Runner::Mix, script),
        ["uv" | "poetry", "run", "poe", script, ..]
        | [
            "uv" | "poetry" | "pdm" | "hatch" | "pipenv" | "rye",
            "run",
            script,
            ..,
        ]
        | ["poe" | "tox" | "nox", script, ..] => (Runner::Python, script),
        _ => return None,
    };
    let is_in_name = |c: char| {
        c.is_ascii_alphanumeric() || "_-:".contains(c) || (c == '.' && runner == Runner::Mix)
    };
    let is_name = script.starts_with(char::is_lowercase) && script.chars().all(is_in_name);
    let is_placeholder =
        script.ends_with([':', '-']) || is_among(script, "env x xxx foo script target name");
    let is_certain = matches!(arguments[..], ["npm" | "pnpm" | "yarn", "run", ..]);
    (is_name && !is_placeholder).then_some(Call {
        runner,
        script,
        is_certain,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_judges;

    #[test]
    fn without_history_only_a_plain_run_of_an_unknown_script_is_reported() {
        assert_judges(
            &MISSING_SCRIPT,
            &[
                ("package.json", r#"{"scripts": {"lint": "x"}}"#),
                ("Makefile", "a:\n"),
            ],
            &["Use `CI=1 npm run check -- -x`.", "Then pnpm run check."],
            &[
                "`pnpm --filter web run lint`",
                "`pnpm prisma migrate`",
                "A `make snapshot` target could do that.",
                "`cd ../site && npm run x2`",
                "Don't use `npm run check`.",
                "In the scanner repo, `npm run image` writes the image.",
                "`npm run test:<name>`",
            ],
        );
    }
}
