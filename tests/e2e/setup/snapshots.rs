//! What install writes and what it and doctor print. `INSTA_UPDATE=always cargo test snapshots` accepts a change.

use insta::assert_snapshot;

use super::machine::{Machine, SETTINGS};

/// With a git that has config hooks, so that every file is written.
fn machine() -> Option<Machine> {
    let machine = Machine::with_tools(&["git"])?;
    machine.repository("app");
    machine.repository("scripted");
    machine.script("scripted/.git/hooks/pre-commit", "#!/bin/sh\nmake lint\n");
    // A template of the user's own spares us git's sample hooks, which differ between versions.
    machine.write("~/.gitconfig", "[init]\n\ttemplateDir = ~/template\n");
    Some(machine)
}

fn without_paths(machine: &Machine, text: &str) -> String {
    text.replace(machine.home.to_str().unwrap(), "@HOME@")
}

#[test]
fn installed_files() {
    let Some(machine) = machine() else { return };
    machine
        .hookward(&["install", "--bin-dir", "~/bin", "--repos", "app"])
        .success();
    let files = [
        SETTINGS,
        "~/.claude/CLAUDE.md",
        "~/.claude/skills/hookward-redact/.claude-plugin/plugin.json",
        "~/.claude/skills/hookward-redact/hooks/hooks.json",
        "~/.gitconfig",
        "~/.local/share/hookward/git/config",
        "~/.local/share/hookward/git/config-hooks",
        "app/.git/hooks/pre-commit",
        "app/.git/hooks/pre-push",
    ];
    let text = files
        .map(|file| format!("=== {file}\n{}", machine.read(file)))
        .concat();
    assert_snapshot!(
        without_paths(&machine, &text).replace(env!("CARGO_PKG_VERSION"), "@VERSION@")
    );
}

#[test]
fn reports() {
    let Some(machine) = machine() else { return };
    let mut session = String::new();
    for command in [
        "doctor --repos .",
        "install --bin-dir ~/bin --repos .",
        "doctor",
        "uninstall",
    ] {
        let ran = machine.hookward(&Vec::from_iter(command.split(' ')));
        session += &format!(
            "$ hookward {command}\n{}{}[exit {}]\n\n",
            ran.stdout, ran.stderr, ran.code
        );
    }
    let built = crate::support::binary("commit-scan");
    let session = session.replace(built.parent().unwrap().to_str().unwrap(), "@BUILD@");
    assert_snapshot!(without_paths(&machine, &session));
}
