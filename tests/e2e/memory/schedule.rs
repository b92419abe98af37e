//! `memory schedule`, the notice at the start of a session, and `memory trend`.
//!
//! `systemctl` and `launchctl` are always stand-ins that record their arguments.

use std::fs;

use serde_json::json;

use crate::memory::note;
use crate::support::client::Client;
use crate::support::{Ran, Sandbox, binary, fake, tools};

const SYSTEMD: [&str; 4] = ["memory", "schedule", "--scheduler", "systemd"];
const RUN: [&str; 3] = ["memory", "schedule", "--run"];
const UNITS: [&str; 2] = [
    "~/.config/systemd/user/hookward-audit.service",
    "~/.config/systemd/user/hookward-audit.timer",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    for name in ["systemctl", "launchctl"] {
        sandbox.stand_in(name, r#"echo "$*" >>"$HOME/calls""#);
    }
    sandbox
}

/// Schedules from binaries and a config folder whose names need every kind of escaping.
fn schedule_from(sandbox: &Sandbox, folder: &str, scheduler: &str) {
    let folder = sandbox.home.join(folder);
    fs::create_dir_all(&folder).unwrap();
    fs::copy(binary("hookward"), folder.join("hookward")).unwrap();
    for name in ["secret-scan", "bash-guard", "memory-gate", "commit-scan"] {
        std::os::unix::fs::symlink(binary(name), folder.join(name)).unwrap();
    }
    // Through a shell, by which time no other test's child still holds the copy open.
    let mut command = sandbox.command("sh");
    command
        .args([
            "-c",
            r#"sleep 0.2; exec "$0" memory schedule --scheduler "$1""#,
        ])
        .arg(folder.join("hookward"));
    command
        .env("PATH", tools::path_with(&sandbox.path("~/stand-ins")))
        .env("CLAUDE_CONFIG_DIR", &folder);
    Ran::of(command.arg(scheduler), "").success();
}

#[test]
#[cfg(target_os = "linux")]
fn the_units_pass_systemds_own_check() {
    let of_system =
        Some(std::path::PathBuf::from("/usr/bin/systemd-analyze")).filter(|path| path.is_file());
    let Some(analyze) = of_system.or_else(|| tools::find("systemd-analyze")) else {
        return;
    };
    for folder in ["my bin 100%", "it's \"$HOME\" \\ %h"] {
        let sandbox = sandbox();
        schedule_from(&sandbox, folder, "systemd");
        let mut verify = sandbox.command(&analyze);
        verify
            .env("XDG_RUNTIME_DIR", &sandbox.project)
            .args(["verify", "--user", "--man=no"]);
        Ran::of(verify.args(UNITS.map(|unit| sandbox.path(unit))), "")
            .success()
            .never_says("hookward-audit");
        assert!(sandbox.read(UNITS[1]).contains("Persistent=true"));
    }
}

#[test]
fn the_launchd_agent_parses_and_names_the_binary() {
    let (sandbox, agent) = (sandbox(), "~/Library/LaunchAgents/hookward.audit.plist");
    schedule_from(&sandbox, "R&D <bin>", "launchd");
    let text = sandbox.read(agent);
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let plist = roxmltree::Document::parse_with_options(&text, options).unwrap();
    let value = |key| {
        plist
            .descendants()
            .find(|it| it.text() == Some(key))
            .unwrap()
            .next_sibling_element()
            .unwrap()
    };
    let words: Vec<_> = value("ProgramArguments")
        .children()
        .filter(|it| it.is_element())
        .flat_map(|it| it.text())
        .collect();
    assert_eq!(
        words,
        [
            sandbox.path("~/R&D <bin>/hookward").to_str().unwrap(),
            "memory",
            "schedule",
            "--run"
        ]
    );
    assert!(value("RunAtLoad").has_tag_name("true"));

    sandbox
        .with_stand_ins(&["memory", "schedule", "--remove"])
        .success();
    let calls = sandbox.read("~/calls");
    let verbs: Vec<_> = calls
        .lines()
        .flat_map(|call| call.split(' ').next())
        .collect();
    assert_eq!(
        (verbs, sandbox.path(agent).exists()),
        (vec!["bootout", "bootstrap", "bootout"], false)
    );
}

#[test]
fn the_timer_is_previewed_started_and_removed_by_either_command() {
    for removal in [&["memory", "schedule", "--remove"][..], &["uninstall"]] {
        let sandbox = sandbox();
        sandbox
            .with_stand_ins(&[&SYSTEMD[..], &["--dry-run"]].concat())
            .success()
            .says("OnCalendar");
        assert!(
            ["~/.config", "~/.local", "~/calls"]
                .iter()
                .all(|path| !sandbox.path(path).exists())
        );

        sandbox
            .with_stand_ins(&SYSTEMD)
            .success()
            .says("Daily, with probes");
        sandbox
            .with_stand_ins(&SYSTEMD)
            .success()
            .says("Nothing to change");
        assert!(
            sandbox
                .read("~/calls")
                .ends_with("--user enable --now hookward-audit.timer\n")
        );

        sandbox.with_stand_ins(removal).success();
        assert!(
            sandbox
                .read("~/calls")
                .ends_with("--user disable --now hookward-audit.timer\n")
        );
        assert!(
            !sandbox.path("~/.config").exists()
                && !sandbox
                    .path("~/.local/state/hookward/install.json")
                    .exists()
        );
    }
}

#[test]
fn a_timer_that_does_not_start_is_an_error_and_an_edited_unit_is_kept() {
    let sandbox = sandbox();
    sandbox.stand_in("systemctl", "echo no bus >&2; exit 1");
    sandbox
        .with_stand_ins(&SYSTEMD)
        .exits(2)
        .says("no bus")
        .says("systemctl --user enable");
    sandbox.write(UNITS[1], "# mine\n");
    sandbox.with_stand_ins(&SYSTEMD).says("was kept");
    sandbox
        .with_stand_ins(&["memory", "schedule", "--remove"])
        .says("was kept");
    assert_eq!(
        (
            sandbox.read(UNITS[1]).as_str(),
            sandbox.path(UNITS[0]).exists()
        ),
        ("# mine\n", false)
    );
}

#[test]
fn a_new_serious_finding_reaches_the_person_once() {
    let (sandbox, token) = (sandbox(), fake::github_token("scheduled"));
    let start = || {
        sandbox
            .hook(
                "memory-gate",
                &json!({"hook_event_name": "SessionStart", "cwd": sandbox.project}),
            )
            .passes()
    };
    sandbox.remember("bot.md", note(&format!("The bot uses {token}.")));
    sandbox.with_stand_ins(&SYSTEMD).success();
    assert_eq!(start().stdout, "");

    sandbox.hookward(&RUN).exits(1).says("1 serious and new");
    if let Some(client) = Client::find(&sandbox) {
        let run = client.hook("SessionStart", "", "memory-gate").run(&[]);
        assert!(
            run.client.stdout.contains("1 new serious problem")
                && !run.model_saw("scheduled audit")
        );
    }
    let answer = start().never_says(&token).json();
    let line = answer["systemMessage"].as_str().unwrap();
    assert!(
        line.contains("1 new serious problem ") && !line.contains('\n'),
        "{line}"
    );
    sandbox.hookward(&RUN).success().says("Nothing is due");

    let state = "~/.local/state/hookward/schedule.json";
    sandbox.write(
        state,
        sandbox.read(state).replace("\"daily\":", "\"daily\":-"),
    );
    sandbox.hookward(&RUN).exits(1).says("0 serious and new");
    assert_eq!(start().stdout, "");
}

#[test]
fn the_trend_plots_audits_and_flags_a_jump() {
    let sandbox = Sandbox::with_repository();
    sandbox
        .hookward(&["memory", "trend"])
        .success()
        .says("No audits");
    (0..3).for_each(|_| drop(sandbox.hookward(&["memory", "audit"]).success()));
    sandbox
        .hookward(&["memory", "trend"])
        .success()
        .says("3 runs")
        .never_says("spike");
    sandbox.remember("bare.md", "Mia runs the front desk.\n");
    sandbox.hookward(&["memory", "audit"]).exits(1);
    sandbox
        .hookward(&["memory", "trend"])
        .exits(1)
        .says("2 ████")
        .says("spike");
}

#[test]
fn a_schedule_alone_does_not_mean_that_notes_must_pass_the_gate() {
    let sandbox = sandbox();
    sandbox.with_stand_ins(&SYSTEMD).success();
    let record = fs::File::options()
        .write(true)
        .open(sandbox.path("~/.local/state/hookward/install.json"));
    record.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.remember("mia.md", note("Mia runs the front desk."));

    let report = sandbox
        .hookward(&["memory", "audit", "--format", "json"])
        .json();

    assert_eq!(
        super::summary(&report["findings"], ""),
        ["index-orphan mia.md:1"]
    );
}
