//! No home, no room for records, and names that are not UTF-8.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use super::{Hardship, STATE};

#[test]
fn verdicts_hold_without_a_home() {
    let place = Hardship::new();
    let claude_dir = place.sandbox.path("~/.claude");
    let place = place.with(move |command| {
        command
            .env_remove("HOME")
            .env("CLAUDE_CONFIG_DIR", &claude_dir);
    });
    place.verdicts_hold();
    for command in ["install", "uninstall", "log"] {
        place.hookward(&[command]).exits(2).says("HOME is not set");
    }
}

/// A file in the folder's place stops root too, which a mode would not.
#[test]
fn verdicts_hold_when_the_state_folder_cannot_be_made() {
    let place = Hardship::new();
    place.sandbox.write(STATE, "");
    place.verdicts_hold();
    place
        .hookward(&["install"])
        .exits(2)
        .says(".local/state/hookward");
    assert!(!place.sandbox.path("~/.claude/settings.json").exists());
}

#[test]
fn verdicts_hold_among_variables_that_are_not_utf8() {
    let place = Hardship::new().with(|command| {
        let odd = OsStr::from_bytes(b"caf\xe9-\xff\xfe-0123456789");
        command
            .env(odd, "1")
            .env("DB_PASSWORD", odd)
            .env("HOOKWARD_MEMORY_MODE", odd);
    });
    place.verdicts_hold();
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "the file system refuses such names")]
fn verdicts_hold_in_folders_and_files_whose_names_are_not_utf8() {
    let place = Hardship::new();
    let odd = OsStr::from_bytes(b"caf\xe9");
    let project = place.sandbox.home.join(odd);
    fs::rename(&place.sandbox.project, &project).unwrap();
    fs::write(project.join(odd), &place.token).unwrap();
    assert!(
        place
            .sandbox
            .command("git")
            .current_dir(&project)
            .args(["add", "."])
            .status()
            .unwrap()
            .success()
    );
    let place = place.with(move |command| {
        command
            .current_dir(&project)
            .env("XDG_STATE_HOME", project.join(".git/state"));
    });

    place.verdicts_hold();
    place.run("commit-scan", &[], "").says("caf\u{fffd}:1");
    place.hookward(&["scan"]).says("caf\u{fffd}:1");
    place.hookward(&["log"]).success().says("github-pat");
}
