//! A home that release 0.1.0 installed and used, under today's binaries.
//!
//! `fixtures/home-v1.txt` holds what that release wrote for `install --bin-dir ~/bin --repos ~/project`, a
//! `memory triage --apply` and an unattended write to memory, less git's template. Each file starts with `=== PATH`,
//! or is `=== PATH < FIXTURE`. `{{N PATH}}` stands for N digits of the SHA-256 of a file that names the home folder.

use std::fs;
use std::path::{Path, PathBuf};

use hookward_base::digest::sha256_hex;
use serde_json::json;

use super::machine::{Machine, SETTINGS};
use crate::support::{Ran, binary, fake};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const BINARIES: [&str; 5] = [
    "hookward",
    "secret-scan",
    "bash-guard",
    "memory-gate",
    "commit-scan",
];

fn fixture(path: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

fn slug(machine: &Machine) -> String {
    machine
        .project
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

fn note(machine: &Machine, name: &str) -> PathBuf {
    machine.path(&format!(
        "~/.claude/projects/{}/memory/{name}",
        slug(machine)
    ))
}

/// The old home, in which only the binaries have been replaced.
fn old_home() -> Machine {
    let machine = Machine::new();
    machine.repository(".");
    let relocate = |text: String| {
        text.replace("@HOME@", machine.home.to_str().unwrap())
            .replace("@SLUG@", &slug(&machine))
    };
    for section in relocate(fixture("tests/e2e/setup/fixtures/home-v1.txt"))
        .split("=== ")
        .skip(1)
    {
        let (heading, text) = section.split_once('\n').unwrap();
        match heading.split_once(" < ") {
            Some((path, name)) => machine.write(
                path,
                relocate(fixture(&format!("tests/e2e/setup/fixtures/{name}"))),
            ),
            None => machine.write(heading, with_digests(&machine, text)),
        };
    }
    pack_backup(&machine);
    rename_proposal(&machine);
    machine.sh(".", "chmod +x .git/hooks/pre-*; mkdir -p ~/bin ~/.local/share/hookward/git/template; cp -R .git/hooks ~/.local/share/hookward/git/template").success();
    for name in BINARIES {
        fs::copy(binary(name), machine.path(&format!("~/bin/{name}"))).unwrap();
    }
    machine
}

fn with_digests(machine: &Machine, text: &str) -> String {
    let Some((before, rest)) = text.split_once("{{") else {
        return text.to_owned();
    };
    let (inside, after) = rest.split_once("}}").unwrap();
    let (digits, path) = inside.split_once(' ').unwrap();
    let digest = sha256_hex(machine.read(path).as_bytes(), digits.parse().unwrap());
    format!("{before}{digest}{}", with_digests(machine, after))
}

/// A backup's archive holds absolute paths, so its members are packed again for this home.
fn pack_backup(machine: &Machine) {
    let mut backups = fs::read_dir(machine.path("~/.local/share/hookward/backups")).unwrap();
    let backup = backups.next().unwrap().unwrap().path();
    let pack = format!(
        "find * -type f | COPYFILE_DISABLE=1 tar -czf '{}/memory.tar.gz' -T -",
        backup.display()
    );
    machine.sh("~/../backed-up", &pack).success();
    let sum = |name| {
        format!(
            "{}  {name}\n",
            sha256_hex(&fs::read(backup.join(name)).unwrap(), 64)
        )
    };
    fs::write(
        backup.join("SHA256SUMS"),
        sum("memory.tar.gz") + &sum("manifest.json"),
    )
    .unwrap();
}

/// A proposal is named by the digest of its path, its description and its body.
fn rename_proposal(machine: &Machine) {
    let mut proposals = fs::read_dir(machine.path("~/.local/state/hookward/proposals")).unwrap();
    let file = proposals.next().unwrap().unwrap().path();
    let text = sha256_hex(b"Who runs the desk\nMia runs the front desk.", 64);
    let named = format!("{}\n{text}", note(machine, "mia.md").display());
    fs::rename(
        &file,
        file.with_file_name(sha256_hex(named.as_bytes(), 10) + ".json"),
    )
    .unwrap();
}

#[test]
fn its_hooks_still_protect_and_doctor_only_asks_for_an_install() {
    let machine = old_home();
    machine.assert_refuses_token(".");
    machine.commit_harmless(".").success();
    let write = json!({"file_path": machine.path("a.txt"), "content": fake::github_token("old")});
    let registered = machine.settings()["hooks"]["PreToolUse"][0]["hooks"][0]["command"].clone();
    let payload = machine.payload("Write", write).to_string();
    Ran::of(&mut machine.command(registered.as_str().unwrap()), payload).denies("github-pat");

    let doctor = machine
        .hookward(&["doctor"])
        .success()
        .never_says("PROBLEM");
    doctor
        .says("earlier release")
        .says("Run `hookward install`")
        .says("protected: 1 of 1");
}

#[test]
fn installing_again_gives_the_entries_of_a_new_install_and_uninstall_is_still_exact() {
    let [old, new] = [old_home(), Machine::new()].map(|machine| {
        machine
            .hookward(&["install", "--bin-dir", "~/bin"])
            .success();
        machine
            .hookward(&["doctor"])
            .success()
            .never_says("earlier release");
        let entries = machine
            .settings()
            .to_string()
            .replace(machine.home.to_str().unwrap(), "~");
        (
            serde_json::from_str::<serde_json::Value>(&entries).unwrap(),
            machine,
        )
    });
    assert_eq!(old.0, new.0);
    assert_eq!(old.1.read("~/.gitconfig").matches("[include]").count(), 1);

    for machine in [old.1, old_home()] {
        machine
            .hookward(&["uninstall"])
            .success()
            .never_says("was kept");
        assert_eq!(machine.read("~/.claude/CLAUDE.md"), "# Mine\n");
        for gone in [
            SETTINGS,
            "~/.gitconfig",
            "~/bin",
            "~/.claude/skills",
            ".git/hooks/pre-commit",
            ".git/hooks/pre-push",
        ] {
            assert!(!machine.path(gone).exists(), "{gone}");
        }
    }
}

#[test]
fn its_tickets_archive_backup_and_proposal_can_be_used() {
    let machine = old_home();
    machine
        .hookward(&["memory", "parked"])
        .says("the note says 10 days");
    machine
        .hookward(&["memory", "recall", "renew", "loan"])
        .success()
        .says("renewals.md");

    machine.hookward(&["memory", "restore"]).success();
    assert!(
        fs::read_to_string(note(&machine, "renewals.md"))
            .unwrap()
            .contains("renew a loan 3 times")
    );
    assert!(
        fs::read_to_string(note(&machine, "MEMORY.md"))
            .unwrap()
            .contains("renewals.md")
    );

    let waiting = machine
        .hookward(&["memory", "review", "--format", "json"])
        .json();
    let id = waiting["items"][0]["id"].as_str().unwrap();
    machine
        .hookward(&["memory", "review", "--accept", id])
        .success();
    assert!(
        fs::read_to_string(note(&machine, "mia.md"))
            .unwrap()
            .contains("Mia runs the front desk.")
    );
}

#[test]
fn its_config_log_and_baseline_are_read() {
    let machine = old_home();
    machine.write(
        "~/.config/hookward/config.toml",
        fixture("crates/base/src/config/fixtures/user-v1.toml"),
    );
    machine.write(
        ".hookward.toml",
        fixture("crates/base/src/config/fixtures/project-v1.toml"),
    );
    machine
        .hookward(&["doctor"])
        .success()
        .says("protect.reads");
    let publish = machine.payload("Bash", json!({"command": "npm publish --tag next"}));
    machine.hook("bash-guard", &publish).asks("no-publish");

    let log = fixture("tests/e2e/secrets/fixtures/log.v1.jsonl");
    machine.write("~/.local/state/hookward/log.jsonl", &log);
    let shown = machine.hookward(&["log", "--lifetime"]).success();
    for line in log.lines() {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(
            shown.stdout.contains(entry["rule"].as_str().unwrap()),
            "{shown:#?}"
        );
    }

    machine.write(".gitleaks.toml", "[[rules]]\nid = 'rule'\nregex = 'value'");
    machine.write("src/a.py", "value");
    machine.write("~/old.json", fixture("tests/e2e/history/report-v1.json"));
    machine
        .hookward(&["scan", "src", "--baseline", "../old.json"])
        .success()
        .says("1 in the baseline");
}
