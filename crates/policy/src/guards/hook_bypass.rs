//! Skipping, redirecting or removing git's hooks.

use hookward_agents::Subject;
use hookward_agents::effect::{Call, GitCall};
use hookward_git::Git;
use hookward_shell::COMMIT_FLAGS;
use hookward_shell::args::{Args, after_subcommand, any_listed, listed};

use super::{Guard, Objection, OtherTools, gravest};
use crate::case::Case;

pub(super) const GUARD: Guard = Guard {
    id: "hook-bypass",
    stops: "Denies `--no-verify` in any spelling; `core.hooksPath` and `hook.*` overrides by flag, config or \
        environment; `HUSKY=0`, `SKIP=` and `LEFTHOOK=0` on a git command that runs hooks; and removing \
        or disarming a hook file, or overwriting it with text that cannot be seen. Asks before `core.hooksPath` is pointed at a tracked folder, and \
        before any other change to a hook, or one that takes something out of git's or a hook manager's config.",
    why: "The hooks are the last check before a secret or a broken change enters history.",
    instead: "Fix what the hook reports and run the command again. If the hook is wrong, tell the user.",
    examples: (
        &[
            "git commit -nm wip",
            "git -c core.hooksPath=/dev/null commit",
            "HUSKY=0 git commit",
            "rm .git/hooks/pre-commit",
        ],
        &[
            "git commit -m \"never use --no-verify\"",
            "HUSKY=0 npm ci",
            "git config --get core.hooksPath",
        ],
    ),
    for_other_tools: OtherTools::Unless("settings", |protect| protect.settings),
    check,
};

const RUNS_HOOKS: &str = "commit push merge pull rebase am cherry-pick revert cz";

fn check(case: &Case) -> Option<Objection> {
    let by_git = case.effects().git_calls.iter().filter_map(|git| {
        match git.subcommand.as_str() {
            "config" => config_change(case, git),
            subcommand if listed(RUNS_HOOKS, subcommand) => skipped_hooks(git),
            _ => None,
        }
        .map(|objection| objection.about(Subject::Program(format!("git {}", git.subcommand))))
    });
    let by_manager = case
        .effects()
        .calls
        .iter()
        .filter_map(|call| tool_bypass(call));
    gravest(
        by_git.chain(by_manager).chain(
            case.changes()
                .filter_map(|(change, path)| super::hook_files::check(case, change, path)),
        ),
    )
}

fn skipped_hooks(git: &GitCall) -> Option<Objection> {
    let is_commit = git.subcommand == "commit";
    let args = Args::parse(
        &git.args,
        if is_commit {
            COMMIT_FLAGS
        } else {
            "-m -F -o -x --message --exec --push-option"
        },
    );
    // A dry run of a push still runs its hook.
    if is_commit && args.has("--dry-run") {
        return None;
    }
    let has_flag =
        args.has("--no-veri[fy]") || (args.has("-n") && (is_commit || git.subcommand == "am"));
    let variable = git.variables.iter().find(|(name, value)| match *name {
        "HUSKY" | "LEFTHOOK" => matches!(&**value, "0" | "false"),
        _ => !matches!(&**value, "" | "0"),
    });
    let key = git
        .config
        .iter()
        .map(|(key, _)| key.as_str())
        .find(|key| steers_hooks(key));
    let cause = has_flag
        .then_some("--no-verify (-n)")
        .or(variable.map(|(name, _)| *name))
        .or(key)?;
    Some(Objection::deny(format!(
        "With {cause}, `git {}` skips its hooks.",
        git.subcommand
    )))
}

fn steers_hooks(key: &str) -> bool {
    key == "core.hookspath" || key == "hook" || key.starts_with("hook.")
}

fn config_change(case: &Case, git: &GitCall) -> Option<Objection> {
    let args = Args::parse(&git.args, "-f --file --type --default --comment");
    let has_verb = listed(
        "set unset get list remove-section rename-section",
        args.operand(0),
    );
    let (verb, operands) = if has_verb {
        (args.operand(0), args.operands_from(1))
    } else {
        ("", &args.operands[..])
    };
    let removes = args.has("--unset --unset-all --remove-section --rename-section")
        || !matches!(verb, "" | "set" | "get" | "list");
    let reads = args.has("--get --get-all --get-regexp -l --list")
        || verb == "get"
        || (operands.len() < 2 && !removes);
    let key = operands.first().filter(|_| !reads)?.to_ascii_lowercase();
    let value = operands.get(1).copied().unwrap_or_default();
    let changes = |effect: &str| format!("This changes {} in git's config, {effect}.", operands[0]);
    match key.as_str() {
        "core.hookspath" if removes || is_tracked_folder(case, git, value) => {
            Some(Objection::ask(changes("so other hooks will run")))
        }
        _ if steers_hooks(&key) => Some(Objection::deny(changes("which switches hooks off"))),
        "init.templatedir" | "include.path" | "include" => {
            Some(Objection::ask(changes("through which hooks are installed")))
        }
        _ if key.starts_with("alias.") && value.contains("--no-verify") => {
            Some(Objection::deny(changes("to an alias that skips hooks")))
        }
        _ => None,
    }
}

fn is_tracked_folder(case: &Case, git: &GitCall, folder: &str) -> bool {
    let folder = folder.trim_end_matches("/_");
    let tracked = || {
        Git::in_folder(case.project.env, &git.cwd).output(&[
            "-c",
            "core.fsmonitor=false",
            "ls-files",
            "--",
            folder,
        ])
    };
    // A folder of the usual name may be one that this very command creates.
    listed(
        ".githooks .husky .git-hooks",
        folder.trim_start_matches("./").trim_end_matches('/'),
    ) || (!folder.is_empty()
        && git.cwd.join(folder).is_dir()
        && tracked().is_ok_and(|files| !files.is_empty()))
}

/// The flag by which a program that commits for the user leaves the hooks out.
fn skipping_flag(program: &str) -> Option<&'static str> {
    match program {
        "npm" | "yarn" | "pnpm" | "lerna" => Some("--no-commit-hooks"),
        "cz" | "czg" | "git-cz" | "gt" | "standard-version" | "commit-and-tag-version" => {
            Some("--no-verify")
        }
        _ => None,
    }
}

fn tool_bypass(call: &Call) -> Option<Objection> {
    if let Some(flag) = skipping_flag(&call.program) {
        let finding = || format!("With {flag}, {} skips git's hooks.", call.program);
        return any_listed(flag, &call.args).then(|| Objection::deny(finding()));
    }
    let subcommand = match call.program.as_str() {
        "pre-commit" | "prek" | "lefthook" | "husky" => "uninstall",
        "overcommit" if any_listed("-u --uninstall", &call.args) => "",
        _ => return None,
    };
    after_subcommand(&call.args, subcommand)?;
    Some(Objection::deny(format!(
        "This removes the git hooks that {} installed.",
        call.program
    )))
}
