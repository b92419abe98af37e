//! A FIFO or a loop of links in the place of each file that we open.

use std::path::Path;

use serde_json::json;

use super::{Hardship, NOTE, STATE, make_fifo, make_link_loop};

const SPOILERS: [fn(&Path); 2] = [make_fifo, make_link_loop];
const USERS_FILES: [&str; 15] = [
    "~/.config/hookward/config.toml",
    "~/.claude/settings.json",
    "~/.claude/CLAUDE.md",
    "~/.claude/projects/shop/memory/MEMORY.md",
    "~/.claude/projects/shop/memory/other.md",
    "~/.netrc",
    ".hookward.toml",
    ".gitleaks.toml",
    ".gitleaksignore",
    ".env",
    ".npmrc",
    "CLAUDE.md",
    "package.json",
    "docs/spec.md",
    "app.py",
];

#[test]
fn verdicts_hold_whatever_stands_in_for_the_users_files() {
    for spoil in SPOILERS {
        let place = Hardship::new();
        USERS_FILES.iter().for_each(|file| spoil(&place.sandbox.path(file)));
        let edit = json!({"file_path": "app.py", "old_string": "x", "new_string": place.token});
        place.hook("secret-scan", "Edit", edit).denies("github-pat").says(".hookward.toml");
        place.hookward(&["install"]).exits(2).says("config.toml");
        place.hookward(&["memory", "audit"]).says("CLAUDE.md");

        place.write("secret-scan", "app.py", &place.token).denies("github-pat");
        place.bash("cat app.py; git push").denies("push");
        place.write_note(&format!("{NOTE}{}\n", place.token)).denies("secret");
        for ran in [place.run("commit-scan", &[], ""), place.hookward(&["scan"])] {
            assert_ne!(ran.says("leak.txt").says(".gitleaks.toml").code, 0);
        }
    }
}

#[test]
fn a_spoilt_install_record_is_named() {
    for spoil in SPOILERS {
        let place = Hardship::new();
        spoil(&place.sandbox.path(STATE).join("install.json"));
        place.hookward(&["install"]).says("install.json");
    }
}
