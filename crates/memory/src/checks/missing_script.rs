//! A command that runs a script which the project does not define: `npm run`, pnpm, Yarn, Bun, Composer,
//! `deno task`, `make`, `just`, `task`, Rake, Gradle, Mix, `manage.py`, and Python's task runners.
//!
//! The agent runs it, fails, and guesses. Every manifest in the repository counts, so workspaces and
//! subfolders are no false alarm. Where the name could also be a program or a built-in command, it is
//! reported only if history shows that it was once a script.

use super::{Check, Excuse};
use crate::compare::claim::{is_about_today, is_taken_for_granted};
use crate::finding::{Finding, Severity};
use crate::model::{Note, Workspace};
use crate::project::scripts::{Lookup, Runner};
use crate::text::{Role, Sentence, is_among};

pub(super) const CHECK: Check = Check {
    id: "missing-script",
    severity: Severity::Warning,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Name a script that exists, or add this one to the project.",
    find,
};

/// Commands of pnpm, Yarn, Bun and Composer that run without a script of their name.
const BUILT_IN: &str = "install i add remove update upgrade dlx exec create init publish pack link audit outdated why \
    list test build start run require workspace workspaces version config";

/// Wording that puts a command in somebody else's source tree, or knows that it fails.
const NOT_OURS: &str = "^ on the, from source, vendor|vendor's|sdk, no rule|such, fails|errors with, keep|keeps typing|trying";

struct Call<'a> {
    runner: Runner,
    script: &'a str,
    /// Whether the command can only mean a script.
    is_certain: bool,
}

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let project = &workspace.project;
    let judge = |sentence: &Sentence, call: Call| {
        let (manifest, is_certain) = match project.look_up_script(call.runner, call.script) {
            Lookup::NotRefuted => return None,
            Lookup::Unlisted(manifest) => (manifest, false),
            Lookup::Missing(manifest) => (manifest, call.is_certain && !project.has(call.script)),
        };
        if !is_taken_for_granted(&note.document, sentence, call.script)
            || runs_elsewhere(note, sentence, workspace)
        {
            return None;
        }
        let script = call.script;
        let finding = |message| {
            Finding::new(&CHECK, &note.path, sentence.line, script, message).quoting(sentence)
        };
        match project.removed_script(call.runner, script) {
            Some(removal) => {
                let commit = project.describe_commit(&removal.commit);
                Some(
                    finding(format!(
                        "the script {script} was removed from {} in {commit}",
                        removal.path
                    ))
                    .proved_by(removal),
                )
            }
            None => (is_certain
                && is_about_today(&note.document, sentence, script)
                && !is_disowned(sentence))
            .then(|| finding(format!("{} defines no script {script}", manifest.path))),
        }
    };
    note.visible()
        .flat_map(|sentence| {
            calls(sentence)
                .into_iter()
                .filter_map(move |call| judge(sentence, call))
        })
        .collect()
}

/// "In the firmware repo" is another one, and "in the repo" is this one.
fn is_disowned(sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    sentence.says(NOT_OURS)
        || tokens.find("in|from the .. repo|repository").any(|words| {
            words.len() > 3 && !tokens.follows(words.end - 1, "the this same main git")
        })
}

/// Whether the command is for another machine, or follows a `cd` to a folder that is not in the project.
fn runs_elsewhere(note: &Note, sentence: &Sentence, workspace: &Workspace) -> bool {
    let same_block = |other: &&Sentence| {
        std::ptr::eq(*other, sentence)
            || (sentence.role == Role::Code
                && other.role == Role::Code
                && other.lead == sentence.lead)
    };
    note.visible()
        .filter(|other| other.line <= sentence.line)
        .filter(same_block)
        .any(|other| {
            let words: Vec<_> = other.literals().map(|(word, _)| word).collect();
            let leaves = |folder: &str| {
                folder.starts_with(['/', '~'])
                    || folder.starts_with("../")
                    || !workspace
                        .project
                        .has(folder.trim_start_matches("./").trim_end_matches('/'))
            };
            words.contains(&"ssh")
                || words
                    .windows(2)
                    .any(|pair| is_among(pair[0], "cd -C --prefix --cwd --dir") && leaves(pair[1]))
        })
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
/// introduced as one or have a name that is no word, and history must show that there was such a script.
fn calls_in_prose(text: &str) -> Vec<Call<'_>> {
    let words: Vec<_> = text
        .split_whitespace()
        .map(|word| word.trim_matches(['.', ',', ';', '(', ')']))
        .collect();
    let call_at = |at: usize| {
        let command = &words[at..words.len().min(at + 3)];
        let found = call(command)?;
        let is_certain = matches!(command, ["npm" | "pnpm" | "yarn", "run", _]) && found.is_certain;
        let is_introduced = at > 0 && is_among(words[at - 1], "run running use using with via");
        (is_certain || is_introduced || found.script.contains(['-', ':', '_'])).then_some(Call {
            is_certain,
            ..found
        })
    };
    (0..words.len())
        .filter(|at| {
            matches!(
                words[*at],
                "npm" | "pnpm" | "yarn" | "make" | "just" | "rake" | "task"
            )
        })
        .filter_map(call_at)
        .collect()
}

fn call<'a>(words: &[&'a str]) -> Option<Call<'a>> {
    let is_prefix = |word: &&str| word.contains('=') || is_among(word, "$ sudo time bundle exec");
    let words: Vec<_> = words.iter().copied().skip_while(is_prefix).collect();
    let mut arguments = Vec::new();
    let mut rest = words.iter().copied();
    while let Some(word) = rest.next() {
        match word {
            "--filter" | "-F" | "--workspace" | "--prefix" | "--cwd" | "--dir" | "-C" | "-j" => {
                _ = rest.next()
            }
            "-w" if words[0] == "npm" => _ = rest.next(),
            "-f" | "--file" | "--justfile" | "-t" | "--if-present" | "-g" => return None,
            _ if word.starts_with('-') || word.contains('=') => {}
            _ => arguments.push(word),
        }
    }
    let (runner, script, is_certain) = match arguments[..] {
        ["npm", "run" | "run-script", script, ..] | ["pnpm", "run", script, ..] => {
            (Runner::Node, script, true)
        }
        ["yarn" | "bun", "run", script, ..] => (Runner::Node, script, script.contains(':')),
        ["pnpm" | "yarn" | "bun", script, ..] if !is_among(script, BUILT_IN) => {
            (Runner::Node, script, script.contains(':'))
        }
        ["composer", "run" | "run-script", script, ..] => (Runner::Composer, script, true),
        ["composer", script, ..] if !is_among(script, BUILT_IN) => {
            (Runner::Composer, script, false)
        }
        ["deno", "task", script, ..] => (Runner::Deno, script, true),
        ["make", script, ..] => (Runner::Make, script, arguments.len() <= 3),
        ["just", script, ..] => (Runner::Just, script, arguments.len() <= 3),
        ["task", script, ..] => (Runner::Task, script, arguments.len() <= 2),
        ["rake" | "rails" | "bin/rails" | "bin/rake", script, ..] => (Runner::Rake, script, false),
        ["gradle" | "./gradlew" | "gradlew", task, ..] => {
            (Runner::Gradle, task.rsplit(':').next()?, false)
        }
        ["manage.py" | "./manage.py", command, ..]
        | [_, "manage.py", command, ..]
        | [_, "run", "manage.py", command, ..]
        | [_, "run", _, "manage.py", command, ..] => (Runner::Django, command, false),
        ["mix", script, ..] => (Runner::Mix, script, false),
        ["uv" | "poetry", "run", "poe", script, ..]
        | [
            "uv" | "poetry" | "pdm" | "hatch" | "pipenv" | "rye",
            "run",
            script,
            ..,
        ]
        | ["poe" | "tox" | "nox", script, ..] => (Runner::Python, script, false),
        _ => return None,
    };
    let is_name = script.starts_with(char::is_alphabetic)
        && script.chars().all(|c| {
            c.is_ascii_alphanumeric() || "_-:".contains(c) || (c == '.' && runner == Runner::Mix)
        });
    let is_placeholder = script.ends_with([':', '-'])
        || !script.contains(char::is_lowercase)
        || is_among(script, "env x xxx foo script target name");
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
    fn only_a_script_that_no_manifest_has_is_reported() {
        assert_judges(
            &CHECK,
            &[
                ("package.json", r#"{"scripts": {"lint": "x"}}"#),
                ("Makefile", "a b: c\n\techo d: e\n"),
                ("justfile", "@serve port='1':\n  x\n"),
            ],
            &[
                "Use `CI=1 npm run check -- -x`.",
                "Then pnpm run check.",
                "`yarn db:seed`",
                "```\nmake -j 4 d\n```",
                "`just x1`",
                "Run `make d` in the root of the repo.",
            ],
            &[
                "`pnpm --filter web run lint`",
                "`pnpm prisma migrate`",
                "Make sure: `make b && just serve`",
                "`cd ../site && npm run x2`",
                "Don't use `make d`.",
                "In the scanner repo, `make d` writes the image.",
                "Install the driver from source with `make d`.",
                "`make d` fails with an error about targets.",
                "`npm run test:<name>`",
            ],
        );
    }
}
