//! Steps on a registry or a code host that cannot be taken back.

use hookward_agents::Subject;
use hookward_agents::effect::Call;
use hookward_shell::args::{Args, after_subcommand, any_listed, listed};
use hookward_shell::value;

use super::push::{MAX_LOOKED_AT, git_pushes};
use super::{Guard, Objection, OtherTools};
use crate::case::Case;
use crate::pushes::{Push, may_destroy};

pub(super) const GUARD: Guard = Guard {
    id: "irreversible",
    stops: "Asks before a package is published or unpublished, a repository or a release is deleted, a pull request is \
        merged past its required checks, or the default branch is force-pushed or deleted, even where pushes are \
        allowed. Dry runs pass, and so does publishing to a registry on this machine or to TestPyPI.",
    why: "Other people get the result at once, and it cannot be taken back.",
    instead: "It cannot be taken back. Approve it only if you asked for it.",
    examples: (
        &[
            "npm publish",
            "cargo publish -p shop",
            "gh repo delete acme/shop --yes",
            "gh pr merge 12 --admin",
        ],
        &[
            "npm publish --dry-run",
            "npm pack",
            "gh pr merge 12 --squash",
        ],
    ),
    for_other_tools: OtherTools::Never,
    check,
};

const PUBLISHES: &str = "publishes a package";
const UNPUBLISHES: &str = "takes a package off its registry";
const DELETES_REPOSITORY: &str = "deletes a repository";
const DELETES_RELEASE: &str = "deletes a release or a part of one";

/// Programs, their subcommand, and what that does.
const STEPS: [(&str, &str, &str); 21] = [
    (
        "npm pnpm yarn bun lerna changeset deno jsr vsce ovsx cargo wasm-pack",
        "publish",
        PUBLISHES,
    ),
    ("poetry uv hatch flit pdm rye maturin", "publish", PUBLISHES),
    ("yarn", "npm publish", PUBLISHES),
    ("yarn", "workspace * publish", PUBLISHES),
    ("yarn", "workspace|workspaces ** npm publish", PUBLISHES),
    ("cargo", "+*|workspaces|ws publish", PUBLISHES),
    ("twine maturin cabal stack anaconda", "upload", PUBLISHES),
    ("gem nuget choco helm", "push", PUBLISHES),
    ("dotnet", "nuget push", PUBLISHES),
    ("pod", "trunk push", PUBLISHES),
    ("dart flutter", "pub publish", PUBLISHES),
    ("mix", "hex.publish", PUBLISHES),
    ("mvn mvnw", "** deploy|release:perform", PUBLISHES),
    (
        "gradle gradlew sbt",
        "** publish|*:publish|publishPlugins|publishToSonatype|publish*MavenCentral*|publish*Repository|publishSigned",
        PUBLISHES,
    ),
    ("goreleaser rake", "release", PUBLISHES),
    ("semantic-release np release-it", "", PUBLISHES),
    ("nx", "release publish", PUBLISHES),
    ("npm pnpm vsce", "unpublish", UNPUBLISHES),
    ("gem", "yank", UNPUBLISHES),
    ("gh glab", "repo|project delete", DELETES_REPOSITORY),
    ("gh glab", "release delete|delete-asset", DELETES_RELEASE),
];

fn check(case: &Case) -> Option<Objection> {
    let by_tool = case.effects().calls.iter().find_map(|call| {
        let step = step_of(call).filter(|_| !is_rehearsal(case, call))?;
        let words = call
            .args
            .iter()
            .take_while(|word| value::is_known(word))
            .take(6);
        let line: Vec<&str> = [&call.program]
            .into_iter()
            .chain(words)
            .map(String::as_str)
            .collect();
        Some(
            Objection::ask(format!("This {step}: `{}`.", line.join(" ")))
                .about(Subject::Program(call.program.clone())),
        )
    });
    by_tool.or_else(|| {
        let calls = case.effects().git_calls.iter();
        let risky =
            calls.filter(|git| git.subcommand == "push" && git_pushes(git) && may_destroy(git));
        risky.take(MAX_LOOKED_AT).find_map(|git| {
            let push = Some(Push::of(case, git)).filter(Push::destroys_default_branch)?;
            Some(
                Objection::ask(push.describe(case, git))
                    .about(Subject::Program("git push".to_owned())),
            )
        })
    })
}

fn step_of(call: &Call) -> Option<&'static str> {
    let runs = |subcommand| after_subcommand(&call.args, subcommand).is_some();
    match call.program.as_str() {
        "gh" if runs("pr merge") && any_listed("--admin --admin=true", &call.args) => {
            Some("merges past the required checks")
        }
        // Without the flag it only rehearses.
        "cargo" if runs("release") && any_listed("-x --execute", &call.args) => Some(PUBLISHES),
        // To gh, a project is a board.
        "gh" if runs("project") => None,
        "gh" | "glab" | "curl" if runs("api") || call.program == "curl" => deletion_by_api(call),
        program => STEPS
            .iter()
            .find(|(programs, subcommand, _)| listed(programs, program) && runs(subcommand))
            .map(|row| row.2),
    }
}

fn deletion_by_api(call: &Call) -> Option<&'static str> {
    let args = Args::parse(&call.args, "-X --method --request -H --header");
    args.value("-X --method --request")
        .filter(|method| method.eq_ignore_ascii_case("delete"))?;
    args.operands.iter().find_map(|word| {
        let path = match call.program.as_str() {
            "curl" => word.split_once("api.github.com/")?.1,
            _ => word.trim_start_matches("https://api.github.com"),
        };
        match path.trim_matches('/').split('/').collect::<Vec<_>>()[..] {
            ["repos", _, _] | ["projects", _] => Some(DELETES_REPOSITORY),
            ["repos", _, _, "releases", ..] | ["projects", _, "releases", ..] => {
                Some(DELETES_RELEASE)
            }
            ["repos", _, _, "git", "refs", "heads", "main" | "master"] => {
                Some("deletes the default branch")
            }
            _ => None,
        }
    })
}

fn is_rehearsal(case: &Case, call: &Call) -> bool {
    let short_flag = match call.program.as_str() {
        "cargo" | "dart" | "flutter" | "rake" => "-n",
        "gradle" | "gradlew" => "-m",
        "semantic-release" | "release-it" => "-d -v --version",
        "np" => "--preview --no-publish --version",
        _ => "",
    };
    let by_flag = any_listed(
        "--dry-run --dry-run=true --dryRun --dry --snapshot --help -h",
        &call.args,
    ) || any_listed(short_flag, &call.args);
    let by_variable = case.effects().assignments.iter().any(|(name, value)| {
        name.eq_ignore_ascii_case("npm_config_dry_run") && value.as_deref() == Some("true")
    });
    let is_test_registry = |word: &String| {
        ["://localhost", "://127.0.0.1", "testpypi", "test.pypi.org"]
            .iter()
            .any(|place| word.contains(place))
    };
    by_flag || by_variable || call.args.iter().any(is_test_registry)
}
