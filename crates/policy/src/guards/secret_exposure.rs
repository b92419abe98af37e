//! A secret's value reaching the output, a file or another machine.

use std::path::Path;

use hookward_agents::effect::{Exposure, Sink, Source};
use hookward_agents::{RuleId, Subject};
use hookward_base::files::{open_regular, read_regular};
use hookward_core::{Binary, Buffer, Located, variable_names};
use hookward_git::tracked::committed_content;
use hookward_shell::holds_variables;

use super::{Guard, Objection, OtherTools, gravest};
use crate::case::Case;
use crate::project::Project;

pub(super) const GUARD: Guard = Guard {
    id: "secret-exposure",
    stops: "Denies a command by which a secret's value would reach the output, an ordinary file, a commit or an \
        upload. Secrets come from secret files, the environment, secret variables and tools that print them. \
        `bw get` and `op read` may not be piped anywhere. A search is denied only if it would print a secret line, \
        and a command on a whole folder only if a file in it holds one. It asks if the folder is too large to look through.",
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
            "hookward env show",
            "cut -d= -f1 .env",
            "GH_TOKEN=$(gh auth token) npm run release",
            "op run -- npm test",
        ],
    ),
    for_other_tools: OtherTools::Always,
    check,
};

const LEAVE_OUT: &str = "Leave the secret files out (`--exclude='.env*'`, `! -name '.env*'`), or take only \
    the tracked files (`git ls-files`, `git archive HEAD`). `hookward env show FILE` prints an env file with its secrets hidden.";

/// The id under which a tool other than the shell is kept from a secret file.
pub(crate) const SECRET_FILE: RuleId = RuleId::built_in("secret-file");
pub(crate) const USE_UNSEEN: &str = "`hookward env show FILE` prints an env file with its secrets hidden. Let the program load the \
    file itself, or use a value without printing it (`source .env && npm test`). To add or change a variable, pipe \
    its value to `hookward env set NAME`, or ask the user to run that.";

const MAX_READ_BYTES: u64 = 16 << 20;
const MAX_NAMES: usize = 100;

fn check(case: &Case) -> Option<Objection> {
    let objection = |exposure: &Exposure| {
        let file = exposure.source.file();
        if let Some(question) =
            file.and_then(|file| Objection::of_unfinished_look(case, file, "expose"))
        {
            return Some(question);
        }
        match file {
            Some(file) if is_open(file, case.project) => None,
            _ if case.command.is_some() => Some(by_command(case, exposure)),
            _ => by_other_tool(case, file?, &exposure.sink),
        }
        .map(|objection| objection.about(subject(case, &exposure.source)))
    };
    let uploads = case
        .uploads
        .iter()
        .filter_map(|file| secret_in_upload(case, file));
    gravest(
        case.effects()
            .exposures
            .iter()
            .filter_map(objection)
            .chain(uploads),
    )
}

fn subject(case: &Case, source: &Source) -> Subject {
    match source {
        Source::File(path) | Source::Swept(path) => case.project.subject(path),
        Source::Variable(name) => Subject::Variable(name.clone()),
        Source::Command(name, _) => Subject::Program(name.clone()),
        Source::Environment => case
            .subject()
            .unwrap_or(Subject::Program("the shell".to_owned())),
    }
}

/// Whether a secret file has nothing to give away: it is empty, or a fixture that the project has allowed.
pub(crate) fn is_open(file: &Path, project: &Project) -> bool {
    let is_empty = file
        .metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0);
    // A clone may open its own fixtures, but not the user's `.env` beside them, nor their keys through a link.
    let is_allowed = || {
        let (real, root) = (
            file.canonicalize().ok()?,
            project.config.root.canonicalize().ok()?,
        );
        project
            .policy
            .allows_path(real.strip_prefix(root).ok()?)
            .then(|| committed_content(project.env, &real))?
    };
    is_empty || is_allowed().is_some()
}

/// Offers what the agent usually wanted: the names.
fn by_other_tool(case: &Case, file: &Path, sink: &Sink) -> Option<Objection> {
    let protect = case.project.protect();
    let (is_on, must_not) = match sink {
        Sink::Upload(_) => (protect.outbound, "be sent away"),
        Sink::File(_) => (protect.reads, "move to an ordinary file"),
        _ => (protect.reads, "enter this conversation"),
    };
    // A client must read a file before it writes it, even one that is not there yet.
    if !is_on || !file.exists() {
        return None;
    }
    let mut names = read_regular(file, MAX_READ_BYTES)
        .map(variable_names)
        .unwrap_or_default();
    let more = names.split_off(MAX_NAMES.min(names.len())).len();
    let offer = match (names.is_empty(), more) {
        (true, _) => String::new(),
        (false, 0) => format!("It sets: {}.\n", names.join(", ")),
        (false, _) => format!("It sets: {} and {more} more.\n", names.join(", ")),
    };
    let finding = format!(
        "{} holds secrets, which must not {must_not}.",
        case.shown(file)
    );
    Some(
        Objection::deny(finding)
            .by_rule(SECRET_FILE)
            .advising(offer + USE_UNSEEN),
    )
}

/// An ordinary file is redacted when it is read, but an upload takes it as it is.
fn secret_in_upload(case: &Case, file: &Path) -> Option<Objection> {
    let (input, _) = open_regular(file)
        .ok()
        .filter(|_| case.project.protect().outbound)?;
    let name = case.project.relative(file);
    let scanned = case
        .project
        .policy
        .scan_reader(name, input, Binary::ScanForCertain, &mut Buffer::default())
        .ok()?;
    let is_meant = |found: &&Located| !found.is_marked && !found.finding.looks_human_made();
    let secret = &scanned.findings.iter().find(is_meant)?.finding;
    let finding = crate::wording::headline(
        secret,
        &format!("in {}, which this would send away", case.shown(file)),
    );
    let advice =
        "Nothing was sent. Send a copy without the secret: `hookward redact < FILE > COPY`.";
    Some(
        Objection::deny(finding)
            .by_rule(RuleId::from(&secret.rule))
            .about(case.project.subject(file))
            .advising(advice),
    )
}

fn by_command(case: &Case, exposure: &Exposure) -> Objection {
    let secret = case.project.shell().describe(&exposure.source);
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
    Objection::deny(finding).advising(advice)
}

fn safe_reading(source: &Source) -> &'static str {
    match source {
        Source::File(path) if !holds_variables(path) => {
            "Give its path to the program that needs it, or check it unseen (`test -s FILE`, `jq keys FILE`). \
            In a search, leave the file out or use `-l`."
        }
        Source::File(_) => {
            "`hookward env show FILE` prints it with its secrets hidden. Or use the values unseen \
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
