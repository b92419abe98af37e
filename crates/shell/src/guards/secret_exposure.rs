//! A secret's value reaching the output, a file or another machine.

use super::{Case, Guard, Objection};
use crate::model::Sink;
use crate::model::secret::{Source, holds_variables};

pub(super) const GUARD: Guard = Guard {
    id: "secret-exposure",
    stops: "Denies a command by which a secret's value would reach the output, an ordinary file, a commit or an \
        upload. Secrets come from secret files, the environment, secret variables and tools that print them. \
        `bw get` and `op read` may not be piped anywhere. A search is denied only if it would print a secret line, \
        and a command on a whole folder only if a file in it holds one.",
    why: "What a command prints goes to the model and stays in the transcript, so the secret has to be rotated.",
    instead: "Hand the secret to the program that needs it, or read only names, counts or presence.",
    examples: (
        &[
            "cat .env",
            "env | sort",
            "echo \"$GITHUB_TOKEN\"",
            "gh auth token",
            "git add -f .env",
            "find . -type f | xargs cat",
            "set -x; source .env",
        ],
        &[
            "source .env && npm test",
            "cut -d= -f1 .env",
            "GH_TOKEN=$(gh auth token) npm run release",
            "op run -- npm test",
        ],
    ),
    check,
};

const LEAVE_OUT: &str = "Leave the secret files out (`--exclude='.env*'`, `! -name '.env*'`), or take only \
    the tracked files (`git ls-files`, `git archive HEAD`).";

fn check(case: &Case) -> Option<Objection> {
    let exposure = case.model.exposures.first()?;
    let secret = exposure.source.describe(case.context);
    let (finding, advice) = match &exposure.sink {
        Sink::Output => (
            format!("This would print {secret}."),
            safe_reading(&exposure.source),
        ),
        Sink::File(path) => (
            format!(
                "This would write {secret} to {}, which is not a secret file.",
                case.shown(path)
            ),
            "Keep secrets in a file such as .env or .env.local, or have the program read the variable when it runs.",
        ),
        Sink::Upload(program) if matches!(exposure.source, Source::Swept(_)) => (
            format!("This would send {secret} away with {program}."),
            LEAVE_OUT,
        ),
        Sink::Upload(program) => (
            format!("This would send {secret} away with {program}."),
            "Send a copy without the values, or ask the user to send it.",
        ),
        Sink::Trace(cause) => (
            format!("Under {cause} this would print {secret}."),
            "Run it without tracing or the verbose flag.",
        ),
        Sink::Pipe => (
            format!("This would pipe {secret}."),
            "Use `op run -- COMMAND`, or `NAME=$(...) COMMAND`, to hand it over.",
        ),
        Sink::Staged => (
            format!("This would put {secret} into git."),
            "Commit a template such as .env.example, with names and no values.",
        ),
    };
    Some(Objection::deny(finding).advising(advice))
}

fn safe_reading(source: &Source) -> &'static str {
    match source {
        Source::File(path) if !holds_variables(path) => {
            "Give its path to the program that needs it, or check it unseen (`test -s FILE`, `jq keys FILE`). \
            In a search, leave the file out or use `-l`."
        }
        Source::File(_) => {
            "List the names (`cut -d= -f1 .env`), test for one (`grep -q '^NAME=' .env`), or use the values unseen \
            (`source .env && COMMAND`). In a search, leave the file out (`--exclude='.env*'`) or use `-l`."
        }
        Source::Swept(_) => LEAVE_OUT,
        Source::Environment => {
            "List the names (`env | cut -d= -f1`), or print one that is not secret (`printenv PATH`)."
        }
        Source::Variable(_) => {
            "Test that it is set (`[ -n \"$NAME\" ] && echo set`), or pass it to the program that needs it."
        }
        Source::Command(name, _) if name.starts_with("gitleaks") => "Add `--redact`.",
        Source::Command(..) => {
            "Hand it straight to the program that needs it (`NAME=$(...) COMMAND`), or select only fields that are not secret."
        }
    }
}
