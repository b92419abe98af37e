//! Pushing without the person's leave.

use hookward_agents::Subject;
use hookward_agents::effect::{Call, GitCall};
use hookward_base::config::bash::{ALLOW_PUSH, PushPolicy};
use hookward_shell::args::{Args, after_subcommand, any_listed};

use super::{Guard, Objection, OtherTools};
use crate::case::Case;
use crate::pushes::{Push, VALUED_FLAGS};

pub(super) const GUARD: Guard = Guard {
    id: "push",
    stops: "Denies `git push` unless `CLAUDE_ALLOW_PUSH=1` is in the environment that Claude Code was started with. \
        Asks when a command sets that variable itself. The `push` setting can choose `ask` or `pass` instead, or \
        `branches`, which asks about all but a plain push of a branch other than the default. A dry run passes here, \
        but git shows it to the push hook as a push.",
    why: "A push is public, starts deployments and cannot be taken back.",
    instead: "Leave the push to the user. If they asked for it, run it as `CLAUDE_ALLOW_PUSH=1 git push ...`, and they will be asked to approve.",
    examples: (
        &[
            "git push",
            "git -C . push",
            "CLAUDE_ALLOW_PUSH=1 make release",
        ],
        &["git push --dry-run", "git stash push"],
    ),
    for_other_tools: OtherTools::Never,
    check,
};

const APPROVAL: &str = "Approve it only if you want this pushed.";
/// Each look starts git several times, and a loop may push any number of times.
pub(super) const MAX_LOOKED_AT: usize = 16;
const TOWN_PUSHES: &str = "sync|propose|ship";

/// Whether the person has allowed pushes, in the config or in the hook's own environment.
pub(super) fn is_allowed(case: &Case) -> bool {
    case.project.config.user.bash.push == PushPolicy::Pass
        || case
            .project
            .env
            .var(ALLOW_PUSH)
            .is_some_and(|value| value == "1")
}

fn check(case: &Case) -> Option<Objection> {
    let (effects, policy) = (case.effects(), case.project.config.user.bash.push);
    if is_allowed(case) {
        return None;
    }
    let allows_itself = effects.assignments.iter().any(|(name, value)| {
        name == ALLOW_PUSH && !matches!(value.as_deref(), None | Some("" | "0"))
    });
    let by_git: Vec<&GitCall> = effects
        .git_calls
        .iter()
        .filter(|git| git_pushes(git))
        .collect();
    let by_tool = effects.calls.iter().find(|call| tool_pushes(call));
    let program = by_git
        .first()
        .map(|git| format!("git {}", git.subcommand))
        .or(by_tool.map(|call| call.program.clone()));
    let Some(program) = program else {
        return allows_itself.then(|| {
            Objection::ask(format!("The command sets {ALLOW_PUSH} for itself.")).advising(APPROVAL)
        });
    };
    if policy == PushPolicy::Deny && !allows_itself {
        return Some(
            Objection::deny("This pushes to a remote, which the user has not allowed.")
                .about(Subject::Program(program)),
        );
    }
    let mut sentences = Vec::from_iter(
        by_tool.map(|call| format!("This pushes to a remote with {}.", call.program)),
    );
    for (index, git) in by_git.into_iter().enumerate() {
        if git.subcommand != "push" || index >= MAX_LOOKED_AT {
            sentences.push(format!(
                "This pushes to a remote with `git {}`.",
                git.subcommand
            ));
            continue;
        }
        let push = Push::of(case, git);
        if policy != PushPolicy::Branches || !push.is_plain() {
            sentences.push(push.describe(case, git));
        }
    }
    sentences.dedup();
    (!sentences.is_empty()).then(|| {
        Objection::ask(sentences.join(" "))
            .advising(APPROVAL)
            .about(Subject::Program(program))
    })
}

pub(super) fn git_pushes(git: &GitCall) -> bool {
    let sends = match git.subcommand.as_str() {
        "push" | "send-pack" | "http-push" => true,
        "subtree" | "lfs" | "subrepo" => after_subcommand(&git.args, "push").is_some(),
        "review" => !Args::parse(&git.args, "").has("-d -l -s -x -m --download --list --setup"),
        "svn" => after_subcommand(&git.args, "dcommit").is_some(),
        "p4" => after_subcommand(&git.args, "submit").is_some(),
        "town" => after_subcommand(&git.args, TOWN_PUSHES).is_some(),
        "flow" => after_subcommand(&git.args, "* publish").is_some(),
        _ => false,
    };
    sends && !is_rehearsal(&git.args)
}

fn tool_pushes(call: &Call) -> bool {
    let runs = |subcommand| after_subcommand(&call.args, subcommand).is_some();
    let sends = match call.program.as_str() {
        "git-push" | "gh-pages" => true,
        "git-town" => runs(TOWN_PUSHES),
        "mkdocs" => runs("gh-deploy"),
        "jj" => runs("git push"),
        "gt" => runs("** submit|ss"),
        "sl" => runs("push"),
        "gh" | "glab" => runs("repo|mr create") && any_listed("--push", &call.args),
        _ => false,
    };
    sends && !is_rehearsal(&call.args)
}

fn is_rehearsal(words: &[String]) -> bool {
    let args = Args::parse(words, VALUED_FLAGS);
    args.has("-h --help --version --no-push")
        || (args.has("-n --dr[y-run]") && !args.has("--no-dr[y-run]"))
}
