//! Pushing without the person's leave.

use hookward_agents::effect::{Call, GitCall};
use hookward_base::config::bash::{ALLOW_PUSH, PushPolicy};
use hookward_shell::args::{Args, after_subcommand, any_listed};

use super::{Guard, Objection, OtherTools};
use crate::case::Case;

pub(super) const GUARD: Guard = Guard {
    id: "push",
    stops: "Denies `git push` unless `CLAUDE_ALLOW_PUSH=1` is in the environment that Claude Code was started with. \
        Asks when a command sets that variable itself. The `push` setting can choose `ask` or `pass` instead.",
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
    let pushes = effects.git_calls.iter().any(git_pushes)
        || effects.calls.iter().any(|call| tool_pushes(call));
    let approval = "Approve it only if you want this pushed.";
    if allows_itself {
        Some(
            Objection::ask(format!("The command sets {ALLOW_PUSH} for itself.")).advising(approval),
        )
    } else if policy == PushPolicy::Ask {
        pushes.then(|| Objection::ask("This pushes to a remote.").advising(approval))
    } else {
        pushes.then(|| Objection::deny("This pushes to a remote, which the user has not allowed."))
    }
}

fn git_pushes(git: &GitCall) -> bool {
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
    let args = Args::parse(words, "-o --push-option --repo --receive-pack --exec");
    args.has("-h --help --version --no-push")
        || (args.has("-n --dr[y-run]") && !args.has("--no-dr[y-run]"))
}
