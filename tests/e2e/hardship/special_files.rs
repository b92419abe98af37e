//! A FIFO or a loop of links in the place of each file that we open.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Hardship, NOTE, NOTE_PATH, STATE, make_fifo, make_link_loop};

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
        USERS_FILES
            .iter()
            .for_each(|file| spoil(&place.sandbox.path(file)));
        let edit = json!({"file_path": "app.py", "old_string": "x", "new_string": place.token});
        place
            .hook("secret-scan", "Edit", edit)
            .denies("github-pat")
            .says(".hookward.toml");
        place.hookward(&["install"]).exits(2).says("config.toml");
        place.hookward(&["memory", "audit"]).says("CLAUDE.md");

        place
            .write("secret-scan", "app.py", &place.token)
            .denies("github-pat");
        place.bash("cat app.py; git push").denies("push");
        place
            .write_note(&format!("{NOTE}{}\n", place.token))
            .denies("secret");
        for ran in [place.run("commit-scan", &[], ""), place.hookward(&["scan"])] {
            assert_ne!(ran.says("leak.txt").says(".gitleaks.toml").code, 0);
        }
    }
}

#[test]
fn verdicts_hold_whatever_stands_in_for_our_records() {
    for spoil in SPOILERS {
        let place = Hardship::new();
        let note = place.sandbox.write(NOTE_PATH, NOTE);
        let landing = json!({
            "hook_event_name": "PostToolUse", "tool_name": "Write",
            "tool_input": {"file_path": note, "content": NOTE},
        });
        let keep_records = || {
            place.run("memory-gate", &[], &landing.to_string()).passes();
            place.hookward(&["memory", "audit"]);
        };
        keep_records();
        place.bash("git push").denies("push");

        let mut records = files_below(&place.sandbox.path(STATE));
        assert!(records.len() >= 3, "{records:?}");
        let of_commands = [
            "~/.local/state/hookward/install.lock",
            "~/.local/share/hookward/memory.lock",
        ];
        records.extend(of_commands.map(|file| place.sandbox.path(file)));
        records.iter().for_each(|record| spoil(record));

        keep_records();
        fs::remove_file(&note).unwrap();
        place.verdicts_hold();
        place.hookward(&["log"]).exits(2).says("log.jsonl");
        place.hookward(&["install"]).exits(2).says("state/hookward");
        place
            .hookward(&["memory", "backup"])
            .exits(2)
            .says("memory.lock");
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

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_below(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}
