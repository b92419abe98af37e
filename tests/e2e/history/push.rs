//! The push hook, run by real pushes to repositories on this disk.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::commit;
use crate::support::fake::{alphanumeric, github_token};
use crate::support::{Ran, Sandbox, binary};

const AGENT: (&str, &str) = ("CLAUDE_CODE_CHILD_SESSION", "1");

/// A repository with the hook, whose one commit is on `origin` and holds an old secret.
fn pushed() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    commit(&sandbox, "start", &[("old", &github_token("old"))]);
    add_remote(&sandbox, "origin");
    sandbox.git(&["push", "-q", "origin", "main"]).success();
    script(
        &sandbox,
        ".git/hooks/pre-push",
        &format!("exec '{}' pre-push \"$@\"", binary("commit-scan").display()),
    );
    sandbox
}

fn add_remote(sandbox: &Sandbox, name: &str) {
    let path = format!("../{name}.git");
    sandbox.git(&["init", "-q", "--bare", &path]).success();
    sandbox.git(&["remote", "add", name, &path]).success();
}

fn script(sandbox: &Sandbox, path: &str, line: &str) {
    fs::set_permissions(
        sandbox.write(path, format!("#!/bin/sh\n{line}\n")),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
}

fn push(sandbox: &Sandbox, args: &[&str]) -> Ran {
    sandbox.git(&[&["push"], args].concat())
}

#[test]
fn a_secret_in_any_outgoing_commit_stops_the_push() {
    let (sandbox, token) = (pushed(), github_token("new"));
    let added = commit(&sandbox, "add", &[("a", &token)]);
    commit(&sandbox, "remove", &[("a", "clean")]);
    for refspec in [
        "main",
        "main:new-branch",
        "HEAD^{/add|no such}:refs/heads/typed",
        "--mirror",
    ] {
        push(&sandbox, &["origin", refspec])
            .exits(1)
            .says("[github-pat]")
            .says(&added[..12])
            .never_says(&token);
    }
    let refusal = push(&sandbox, &["origin", "main"]).never_says("old:");
    let fingerprint = &refusal.stdout.split("hookward allow ").nth(1).unwrap()[..16];
    sandbox.hookward(&["allow", fingerprint]).success();
    push(&sandbox, &["origin", "main"]).success();
}

#[test]
fn what_the_remote_already_has_is_not_held_against_a_push() {
    let sandbox = pushed();
    commit(
        &sandbox,
        "edit",
        &[("old", &format!("\n{}", github_token("old")))],
    );
    for refspec in ["main", "main", "main:other", ":other", "+main~1:main"] {
        push(&sandbox, &["origin", refspec]).success();
    }
    push(&sandbox, &["../origin.git", "main"]).success();
    add_remote(&sandbox, "public");
    push(&sandbox, &["public", "main"]).exits(1).says("old:1:1");
}

#[test]
fn a_remote_that_has_moved_is_no_error() {
    let sandbox = pushed();
    let theirs = sandbox.git(&[
        "-C",
        "../origin.git",
        "commit-tree",
        "-m",
        "theirs",
        "-p",
        "main",
        "main^{tree}",
    ]);
    sandbox
        .git(&[
            "-C",
            "../origin.git",
            "update-ref",
            "refs/heads/main",
            theirs.stdout.trim(),
        ])
        .success();
    commit(&sandbox, "clean", &[("a", "clean")]);
    push(&sandbox, &["--force", "--dry-run", "origin", "main"]).success();
    commit(&sandbox, "secret", &[("a", &github_token("forced"))]);
    push(&sandbox, &["--force", "origin", "main"])
        .exits(1)
        .says("[github-pat]");
}

#[test]
fn tags_notes_messages_and_file_names_are_judged() {
    let sandbox = pushed();
    let blob = Ran::of(
        sandbox
            .command("git")
            .args(["hash-object", "-w", "--stdin"]),
        github_token("blob"),
    );
    sandbox.git(&["tag", "blob", blob.stdout.trim()]).success();
    sandbox
        .git(&["tag", "-am", &github_token("tag"), "annotated"])
        .success();
    sandbox.git(&["tag", "-am", "clean", "clean"]).success();
    sandbox
        .git(&["notes", "add", "-m", &github_token("note")])
        .success();
    commit(&sandbox, &github_token("message"), &[(".env", "PORT=1")]);

    push(&sandbox, &["origin", "clean"]).success();
    push(&sandbox, &["origin", "blob"])
        .exits(1)
        .says("(tagged blob)");
    push(&sandbox, &["origin", "annotated"])
        .exits(1)
        .says("(tag message)");
    push(&sandbox, &["origin", "refs/notes/commits"])
        .exits(1)
        .says("[github-pat]");
    push(&sandbox, &["origin", "main"])
        .exits(1)
        .says("(commit message)")
        .says("[env-file]");
}

#[test]
fn input_that_is_not_gits_is_an_error() {
    let sandbox = pushed();
    let hook = |args: &[&str], input: &str| {
        Ran::of(sandbox.command(binary("commit-scan")).args(args), input)
    };
    let unknown = format!("a {} b {}\n", "1".repeat(40), "0".repeat(40));
    hook(&["pre-push", "origin", "."], "").success();
    hook(&["pre-push", "origin", "."], "nonsense\n")
        .exits(2)
        .says("NOT checked");
    hook(&["pre-push", "origin", "."], &unknown)
        .exits(2)
        .says("is missing");
    hook(&["pre-push"], "").exits(2).says("REMOTE and URL");
}

#[test]
fn the_agent_cannot_push_to_a_host_unless_allowed() {
    let sandbox = pushed();
    // Stands in for ssh, and runs the remote's command here.
    script(&sandbox, "~/ssh", "exec sh -c \"$2\"");
    let hosted = format!("host.invalid:{}", sandbox.home.join("origin.git").display());
    let push_with = |remote: &str, variables: &[(&str, &str)]| {
        commit(&sandbox, "more", &[]);
        let mut git = sandbox.command("git");
        git.env("GIT_SSH", sandbox.path("~/ssh"))
            .env("GIT_SSH_VARIANT", "simple")
            .envs(variables.iter().copied());
        Ran::of(git.args(["push", remote, "main"]), "")
    };
    push_with(&hosted, &[AGENT]).exits(1).says("[push]");
    push_with(&hosted, &[AGENT, ("CLAUDE_ALLOW_PUSH", "0")]).exits(1);
    push_with(&hosted, &[AGENT, ("CLAUDE_ALLOW_PUSH", "1")]).success();
    push_with(&hosted, &[("CLAUDECODE", "1")]).success();
    push_with("origin", &[AGENT]).success();
    sandbox.write(".hookward.toml", "[bash]\npush = 'pass'");
    push_with(&hosted, &[AGENT]).exits(1).says("[push]");
    for setting in ["ask", "pass"] {
        sandbox.write(
            "~/.config/hookward/config.toml",
            format!("[bash]\npush = '{setting}'"),
        );
        push_with(&hosted, &[AGENT]).success();
    }
}

#[test]
fn history_is_news_to_a_new_address_of_the_same_remote() {
    for option in [&["origin"][..], &["--push", "origin"]] {
        let sandbox = pushed();
        sandbox
            .git(&["init", "-q", "--bare", "../public.git"])
            .success();
        sandbox
            .git(&[&["remote", "set-url"], option, &["../public.git"]].concat())
            .success();
        for refspec in ["main", "main:other"] {
            push(&sandbox, &["origin", refspec])
                .exits(1)
                .says("old:1:1");
        }
        sandbox
            .git(&["checkout", "-q", "--orphan", "unrelated"])
            .success();
        sandbox.git(&["rm", "-qf", "old"]).success();
        commit(&sandbox, "readme", &[]);
        push(&sandbox, &["../public.git", "unrelated:main"]).success();
        push(&sandbox, &["--force", "origin", "main"])
            .exits(1)
            .says("old:1:1");
    }
}

#[test]
fn a_remote_that_cannot_be_asked_has_only_what_was_fetched_from_its_address() {
    let sandbox = pushed();
    // Only version 2 of git's protocol can answer.
    sandbox.git(&["config", "protocol.version", "0"]).success();
    sandbox.git(&["fetch", "-q", "origin"]).success();
    push(&sandbox, &["origin", "main:other"]).success();
    sandbox
        .git(&["init", "-q", "--bare", "../public.git"])
        .success();
    sandbox
        .git(&["remote", "set-url", "origin", "../public.git"])
        .success();
    push(&sandbox, &["origin", "main"]).exits(1).says("old:1:1");
}

#[test]
fn the_users_own_value_stops_a_push_unless_the_remotes_template_holds_it() {
    let (sandbox, value) = (pushed(), format!("quiet-{}", alphanumeric("pushed", 9)));
    sandbox.write(".git/info/exclude", ".env");
    sandbox.write("a/b/c/d/.env", format!("DB_PASSWORD={value}"));
    commit(
        &sandbox,
        "leak",
        &[("a/b/c/d/notes.md", &value), ("compose.yaml", &value)],
    );
    push(&sandbox, &["origin", "main"])
        .exits(1)
        .says("[known-secret]")
        .never_says(&value);
    push(&sandbox, &["--no-verify", "origin", "main"]).success();
    commit(
        &sandbox,
        "again",
        &[
            ("a/b/c/d/more.md", &value),
            ("compose.yaml", &format!("x: {value}")),
        ],
    );
    push(&sandbox, &["origin", "main"]).success();
}
