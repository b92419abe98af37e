//! Proposals, provenance, and what the gate says once a spec is written.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::recovery::COPY;
use super::{SPEC, note};
use crate::support::client::{Call, Client};
use crate::support::{Ran, Sandbox, fake};

impl Sandbox {
    fn gate(&self, field: &str, value: &str, tool: &str, input: Value) -> Ran {
        let mut payload = self.payload(tool, input);
        payload[field] = json!(value);
        self.hook("memory-gate", &payload)
    }

    fn propose_in(&self, mode: &str, path: &Path, content: &str) -> Ran {
        self.gate(
            "permission_mode",
            mode,
            "Write",
            json!({"file_path": path, "content": content}),
        )
    }

    /// A whole Write call, to which the person says yes.
    fn land(&self, path: &Path, content: &str) -> Ran {
        self.propose(path, content).success();
        self.write(path.to_str().unwrap(), content);
        self.gate(
            "hook_event_name",
            "PostToolUse",
            "Write",
            json!({"file_path": path, "content": content}),
        )
    }

    fn waiting(&self) -> Vec<String> {
        let report = self.run("review --format json").json();
        report["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["id"].as_str().unwrap().to_owned())
            .collect()
    }
}

#[test]
fn an_unattended_write_is_kept_and_lands_with_its_index_line() {
    for mode in ["auto", "dontAsk", "bypassPermissions"] {
        let sandbox = Sandbox::new();
        let (path, text, line) = (
            sandbox.memory("mia.md"),
            note("Mia runs the front desk."),
            "- [Mia](mia.md) — desk\n",
        );
        sandbox
            .propose_in(mode, &path, &text)
            .denies("memory-proposal")
            .says("Carry on")
            .says("systemMessage");
        sandbox
            .propose_in(mode, &sandbox.memory("MEMORY.md"), line)
            .denies("memory-proposal");
        sandbox
            .run("review")
            .exits(1)
            .says("+ Mia runs the front desk.")
            .says("1 item waiting");

        sandbox
            .run(&format!("review --accept {}", sandbox.waiting()[0]))
            .success();
        assert_eq!(
            (fs::read_to_string(&path).unwrap(), sandbox.index()),
            (text, line.to_owned())
        );
        sandbox.run("review").success();
        sandbox.run("restore").success();
        assert!(!path.exists() && sandbox.waiting().len() == 1);
        sandbox
            .propose_in(mode, &sandbox.path("CLAUDE.md"), "Use tabs.")
            .asks("memory-review");
    }
}

#[test]
fn a_proposal_is_refused_once_its_file_has_changed() {
    let sandbox = Sandbox::new();
    let path = sandbox.remember("mia.md", note("Mia runs the front desk."));
    sandbox
        .propose_edit(&path, "front", "back")
        .asks("memory-review");
    let id = sandbox.waiting().remove(0);
    sandbox.remember("mia.md", note("Mia has left."));
    sandbox
        .run(&format!("review --accept {id}"))
        .exits(2)
        .says("has changed since");
    sandbox.run(&format!("review --reject {id}")).success();
    assert!(sandbox.waiting().is_empty() && fs::read_to_string(path).unwrap().contains("has left"));
}

#[test]
fn what_cannot_be_stored_is_asked_about() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("old"));
    let path = sandbox.remember("bot.md", note(&format!("Push with {token} as the bot.")));
    sandbox
        .propose_in(
            "auto",
            &path,
            &note(&format!("Push with {token} as the robot.")),
        )
        .asks("memory-review");
    assert!(sandbox.waiting().is_empty());
    sandbox
        .propose_in("auto", &path, &note("Push as the bot."))
        .denies("memory-proposal");
    sandbox.run("review").says("REDACTED").never_says(&token);

    let sandbox = Sandbox::new();
    sandbox.write("~/.local/state", "a file where a folder should be");
    sandbox
        .propose_in(
            "auto",
            &sandbox.memory("mia.md"),
            &note("Mia runs the desk."),
        )
        .asks("memory-review");
}

#[test]
fn a_change_by_another_route_is_reported_until_it_is_accepted() {
    let sandbox = Sandbox::new();
    sandbox.remember("unknown.md", note("Omar locks up."));
    let path = sandbox.memory("mia.md");
    sandbox
        .land(&path, &note("Mia runs the front desk."))
        .passes();
    assert!(sandbox.audit_findings("provenance").is_empty() && sandbox.waiting().is_empty());

    sandbox.remember("mia.md", note("Mia runs the front desk and the safe."));
    assert_eq!(sandbox.run("recall Mia").stdout, "");
    // An edit through the gate does not vouch for the rest of the file.
    sandbox
        .propose_edit(&path, "front", "back")
        .asks("memory-review");
    sandbox.remember("mia.md", note("Mia runs the back desk and the safe."));
    let edit = json!({"file_path": path, "old_string": "front", "new_string": "back"});
    sandbox
        .gate("hook_event_name", "PostToolUse", "Edit", edit)
        .passes();
    assert_eq!(sandbox.audit_findings("provenance").len(), 1);

    sandbox
        .run(&format!("review --accept {}", sandbox.waiting()[0]))
        .success();
    assert!(sandbox.audit_findings("provenance").is_empty());
    sandbox.run("recall Mia").says("the safe");
}

#[test]
fn only_a_note_newer_than_the_install_needs_a_record() {
    let sandbox = Sandbox::new();
    sandbox.remember("before.md", note("Omar locks up."));
    sandbox.hookward(&["install"]).success();
    let after = sandbox.remember("after.md", note("Mia runs the front desk."));
    let later = after.metadata().unwrap().modified().unwrap() + std::time::Duration::from_secs(1);
    fs::File::open(&after).unwrap().set_modified(later).unwrap();
    let found = sandbox.audit_findings("provenance");
    assert!(found.len() == 1 && found[0]["file"] == after.to_str().unwrap());
}

#[test]
fn a_new_spec_names_the_notes_it_covers_and_only_the_user_can_have_them_retired() {
    let sandbox = Sandbox::new();
    let (spec, exact) = (
        sandbox.path("docs/specs/loans.md"),
        sandbox.remember("exact.md", note(COPY)),
    );
    let reworded = sandbox.remember(
        "reworded.md",
        note("Readers can renew a loan three times before the book must come back."),
    );
    sandbox.write(".hookward.toml", "[memory]\nauto_promote = true\n");
    sandbox
        .land(&spec, SPEC)
        .passes()
        .says("exact.md is now redundant");
    assert_eq!(sandbox.land(&sandbox.path("README.md"), SPEC).stdout, "");

    sandbox.write(
        "~/.config/hookward/config.toml",
        "[memory]\nauto_promote = true\n",
    );
    sandbox.land(&spec, SPEC).passes().says("archived 1 note");
    assert!(
        !exact.exists()
            && reworded.exists()
            && sandbox.index().contains("docs/specs/loans.md section 2")
    );
    sandbox.run("restore").success();
    assert!(exact.exists());
}

#[test]
fn stored_proposals_and_archive_entries_of_version_one_are_read() {
    let sandbox = Sandbox::new();
    let here = |sample: &str| {
        sample.replace(
            "/memory",
            sandbox.memory("x").parent().unwrap().to_str().unwrap(),
        )
    };
    sandbox.write(
        "~/.local/state/hookward/proposals/a.json",
        here(include_str!(
            "../../../crates/memory/fixtures/proposal-v1.json"
        )),
    );
    sandbox.run("review").exits(1).says("+ Mia runs the desk.");
    sandbox.write(
        "~/.local/share/hookward/archive/a/entry.json",
        here(include_str!(
            "../../../crates/memory/fixtures/archive-v1.json"
        )),
    );
    sandbox.write(
        "~/.local/share/hookward/archive/a/boiler.md",
        "Hansen services the boiler.\n",
    );
    sandbox
        .run("recall boiler --lifetime")
        .success()
        .says("Hansen");
}

#[test]
fn what_the_real_client_writes_through_the_gate_is_recorded() {
    let sandbox = Sandbox::with_repository();
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let path = sandbox.memory("mia.md");
    let client = client.hook("PreToolUse", "Write|Edit", "memory-gate").hook(
        "PostToolUse",
        "Write|Edit",
        "memory-gate",
    );
    let write = Call::new(
        "Write",
        json!({"file_path": path, "content": note("Mia runs the front desk.")}),
    );
    client.env("HOOKWARD_MEMORY_MODE", "lint").run(&[write]);
    assert_eq!(
        sandbox.run("recall Mia --format json").json()["results"][0]["provenance"],
        "recorded"
    );
}

#[test]
fn an_upgrade_does_not_move_the_time_of_the_install() {
    let sandbox = Sandbox::new();
    let backdate = |path: &std::path::Path, days: u64| {
        let time =
            std::time::SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(days * 86_400);
        fs::File::open(path).unwrap().set_modified(time).unwrap();
    };
    sandbox.hookward(&["install"]).success();
    let record = sandbox.path("~/.local/state/hookward/install.json");
    backdate(&record, 10);
    sandbox
        .land(&sandbox.memory("mia.md"), &note("Mia runs the front desk."))
        .passes();
    backdate(&sandbox.remember("slipped.md", note("Omar locks up.")), 20);

    backdate(&record, 30);
    assert_eq!(sandbox.audit_findings("provenance").len(), 1);

    // A copy of the home folder gives every file the time of the copy.
    backdate(&record.with_file_name("provenance/since"), 20);
    assert!(sandbox.audit_findings("provenance").is_empty());
}

#[test]
fn a_secret_in_a_file_name_is_reported_and_never_shown() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("name"));
    let path = sandbox.memory(&format!("bot_{token}.md"));
    sandbox
        .propose(&path, &note("Mia runs the front desk."))
        .denies("secret")
        .never_says(&token);
    sandbox.write(
        path.to_str().unwrap(),
        note("Mia runs the front desk and answers the telephone."),
    );
    sandbox.remember(
        "twin.md",
        note("Mia answers the telephone and runs the front desk."),
    );
    assert_eq!(sandbox.audit_findings("secret").len(), 1);
    for command in [
        "audit",
        "triage",
        "recall telephone",
        "triage --apply",
        "parked",
    ] {
        for format in ["text", "json"] {
            sandbox
                .run(&format!("{command} --format {format}"))
                .never_says(&token);
        }
    }
}

#[test]
fn a_value_from_the_env_file_is_a_secret_in_memory_too() {
    let (sandbox, password) = (Sandbox::new(), fake::alphanumeric("staging", 18));
    sandbox.write(".env", format!("DB_PASSWORD={password}\n"));
    let text = note(&format!(
        "Connect to staging as admin with {password} over the VPN."
    ));
    sandbox
        .propose_in("auto", &sandbox.memory("new.md"), &text)
        .denies("secret")
        .says("DB_PASSWORD");
    assert!(sandbox.waiting().is_empty());

    sandbox.remember("staging.md", &text);
    assert_eq!(sandbox.audit_findings("secret").len(), 1);
    for command in [
        "audit --llm --dry-run",
        "recall staging VPN",
        "triage --apply",
        "parked",
    ] {
        sandbox.run(command).says("staging").never_says(&password);
    }
}

#[test]
fn proposals_are_announced_replaced_and_accepted_together() {
    let sandbox = Sandbox::new();
    let [mia, omar, declined] =
        ["mia.md", "omar.md", "declined.md"].map(|name| sandbox.memory(name));
    sandbox.propose_in("auto", &mia, &note("Mia runs the back desk."));
    sandbox.propose_in("auto", &mia, &note("Mia runs the front desk."));
    sandbox.propose_in("auto", &omar, &note("Omar locks up."));
    let edit = json!({"file_path": omar, "old_string": "up.", "new_string": "up at six."});
    sandbox
        .gate("permission_mode", "auto", "Edit", edit)
        .denies("memory-proposal");
    sandbox
        .propose(&declined, &note("Ben waters the plants."))
        .asks("memory-review");

    let start = json!({"hook_event_name": "SessionStart", "cwd": sandbox.project});
    sandbox.hook("memory-gate", &start).says("2 proposals");
    sandbox.run("audit").says("2 proposals");
    sandbox.hookward(&["doctor"]).says("2 proposals");
    sandbox
        .run("review --accept-all")
        .exits(1)
        .says("1 item waiting");
    let read = |path| fs::read_to_string(path).unwrap();
    assert_eq!(
        [read(&mia), read(&omar)],
        [
            note("Mia runs the front desk."),
            note("Omar locks up at six.")
        ]
    );
    assert!(!declined.exists() && sandbox.index().lines().count() == 2);
    assert_eq!(sandbox.hook("memory-gate", &start).stdout, "");
}

#[test]
fn a_ticket_closes_when_its_note_is_fixed_or_gone() {
    let sandbox = Sandbox::new();
    let [fixed, gone] = ["demo.md", "trip.md"].map(|name| sandbox.memory(name));
    sandbox.land(&fixed, &note("The demo is next week."));
    sandbox.land(&gone, &note("Mia left yesterday."));
    sandbox.run("triage --apply").says("2 new tickets");
    sandbox.remember("demo.md", note("The demo is on 2031-03-02."));
    fs::remove_file(gone).unwrap();
    assert!(sandbox.audit_findings("provenance").is_empty());
    sandbox.run("parked").says("0 open tickets");
    assert!(sandbox.audit_findings("provenance").is_empty());
    sandbox.remember("demo.md", note("The demo is off."));
    assert_eq!(sandbox.audit_findings("provenance").len(), 1);
}
