//! Triage, the archive and the way back.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{SPEC, note};
use crate::support::{Ran, Sandbox, binary, fake};

pub(super) const COPY: &str =
    "A reader may renew a loan 3 times before the book must come back to the desk.";
const INDEX: &str = "# Index\r\n- [Copy](copy.md) — renewals\r\n- [Drift](drift.md)\r\n- [More](more.md)\r\n\
                     - [Gone](gone.md)\r\n- [Old](old.md)\r\n- [Mia](mia.md) — front desk\r\n";

/// Each file's bytes, time and mode.
fn state(folder: &Path) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime, u32)> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("memory.lock"))
    {
        let metadata = path.metadata().unwrap();
        if metadata.is_dir() {
            files.extend(state(&path));
        } else {
            files.insert(
                path.clone(),
                (
                    fs::read(path).unwrap(),
                    metadata.modified().unwrap(),
                    metadata.permissions().mode(),
                ),
            );
        }
    }
    files
}

fn backdate(path: &Path, days: u32) {
    let now = path.metadata().unwrap().modified().unwrap();
    fs::File::open(path)
        .unwrap()
        .set_modified(now - Duration::from_secs(86_400) * days)
        .unwrap();
}

impl Sandbox {
    fn rotted() -> Self {
        let sandbox = Self::with_repository();
        sandbox.write("docs/specs/loans.md", SPEC);
        sandbox.write("CLAUDE.md", "Use British spelling.\n");
        sandbox.remember("MEMORY.md", INDEX);
        sandbox.remember("copy.md", note(COPY));
        sandbox.remember("drift.md", note(&COPY.replace('3', "5")));
        sandbox.remember(
            "more.md",
            note(&format!(
                "{COPY} Overdue books cannot be renewed. Omar waives fines for pensioners."
            )),
        );
        sandbox.remember(
            "old.md",
            note("OBSOLETE since the move to queues.\n\nPoll the table."),
        );
        backdate(
            &sandbox.remember(
                "mia.md",
                note("Mia runs the front counter and orders the stationery."),
            ),
            30,
        );
        sandbox
    }

    pub(super) fn run(&self, words: &str) -> Ran {
        self.hookward(
            &["memory"]
                .into_iter()
                .chain(words.split(' '))
                .collect::<Vec<_>>(),
        )
    }

    pub(super) fn index(&self) -> String {
        fs::read_to_string(self.memory("MEMORY.md")).unwrap()
    }

    fn verdict(&self, name: &str) -> String {
        let report = self.run("triage --format json").json();
        let is_it = |row: &&serde_json::Value| row["file"] == self.memory(name).to_str().unwrap();
        report["files"]
            .as_array()
            .unwrap()
            .iter()
            .find(is_it)
            .unwrap()["verdict"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

#[test]
fn a_preview_changes_nothing_and_restore_brings_back_every_byte() {
    for command in ["triage", "promote", "bulk-archive", "reprocess-archive"] {
        let sandbox = Sandbox::rotted();
        if command == "reprocess-archive" {
            sandbox.run("bulk-archive --older-than 0 --apply").success();
        }
        let (home, memory) = (state(&sandbox.home), state(&sandbox.memory("")));
        sandbox.run(command).exits(1).says("preview");
        assert!(state(&sandbox.home) == home, "{command}");

        sandbox.run(&format!("{command} --apply")).success();
        assert!(state(&sandbox.memory("")) != memory, "{command}");
        sandbox
            .run(&format!("{command} --apply"))
            .success()
            .says("Nothing to change");

        sandbox.run("restore").success();
        let mut after = state(&sandbox.home);
        after.retain(|path, _| {
            home.contains_key(path) || !path.iter().any(|name| name == "backups")
        });
        assert!(after == home, "{command}");
    }
}

#[test]
fn triage_removes_only_what_is_said_elsewhere_or_replaced() {
    let sandbox = Sandbox::rotted();
    sandbox.remember("todo.md", note("TODO: document the returns trolley."));
    sandbox.remember(
        "half.md",
        note("The kiosk reboots when the printer jams. TODO: document the rest."),
    );
    sandbox.remember(
        "pinned.md",
        note("SUPERSEDED by the new rota.").replace("type:", "pinned: true\ntype:"),
    );
    sandbox.remember("scratch_3.md", "shelves 1-4 done\n");
    for (name, verdict) in [
        ("copy.md", "DUP"),
        ("drift.md", "REVIEW"),
        ("more.md", "REVIEW"),
        ("old.md", "DELETE"),
        ("mia.md", "KEEP"),
        ("todo.md", "REVIEW"),
        ("half.md", "REVIEW"),
        ("pinned.md", "REVIEW"),
        ("scratch_3.md", "REVIEW"),
    ] {
        assert_eq!(sandbox.verdict(name), verdict, "{name}");
    }
    sandbox
        .run("triage --apply")
        .success()
        .says("6 new tickets");
    assert_eq!(
        sandbox.index(),
        "# Index\r\n- [Drift](drift.md)\r\n- [More](more.md)\r\n- [Mia](mia.md) — front desk\r\n"
    );
}

#[test]
fn of_identical_notes_one_stays() {
    let sandbox = Sandbox::new();
    let paths = ["a.md", "b.md", "c.md"].map(|name| {
        sandbox.remember(
            name,
            note("Send the weekly circulation report to Mia as a spreadsheet."),
        )
    });
    sandbox.run("triage --apply").success();
    assert_eq!(paths.iter().filter(|path| path.exists()).count(), 1);
}

#[test]
fn instruction_files_are_never_archived() {
    let sandbox = Sandbox::new();
    let files = [
        sandbox.write("CLAUDE.md", "@notes/rules.md\n"),
        sandbox.write("notes/rules.md", "OBSOLETE\n"),
        sandbox.write("notes/AGENTS.md", ""),
    ];
    let other = sandbox.write("notes/other.md", "A note.\n");
    sandbox
        .run("bulk-archive --older-than 0 --memory-dir notes --apply")
        .success();
    assert!(files.iter().all(|file| file.exists()) && !other.exists());
}

#[test]
fn an_edited_table_is_obeyed_except_for_notes_that_changed_since() {
    let sandbox = Sandbox::rotted();
    sandbox.run("triage --save plan.md").exits(1);
    sandbox.run("triage --save plan.md").exits(2).says("exists");
    sandbox.write(
        "plan.md",
        sandbox
            .read("plan.md")
            .replace("| DUP", "| keep")
            .replace("| KEEP", "| DELETE"),
    );
    sandbox.remember("old.md", note("OBSOLETE, but read this first."));
    sandbox
        .run("triage --from plan.md --apply")
        .exits(1)
        .says("skipped old.md");
    assert_eq!(
        ["copy.md", "old.md", "mia.md"].map(|name| sandbox.memory(name).exists()),
        [true, true, false]
    );
}

#[test]
fn a_secret_survives_in_place_and_reaches_no_report_or_ticket() {
    let (sandbox, token) = (Sandbox::rotted(), fake::github_token("note"));
    sandbox.remember("MEMORY.md", format!("{INDEX}Push with {token}\r\n"));
    sandbox.remember("=bot.md", note(&format!("=SUM(A1) needs {token} to push.")));
    sandbox.run("triage --apply").success().never_says(&token);
    assert!(sandbox.index().contains(&token));
    sandbox
        .run("recall push")
        .success()
        .says("REDACTED")
        .never_says(&token);
    sandbox
        .run("parked --format csv")
        .success()
        .says("\"Review =bot.md: ")
        .never_says("\"=")
        .never_says(&token);
}

#[test]
fn a_failed_check_archives_nothing_and_closes_no_ticket() {
    let sandbox = Sandbox::rotted();
    let before = state(&sandbox.memory(""));
    sandbox.user_config("[memory");
    for command in [
        "triage --apply",
        "promote --apply",
        "bulk-archive --apply",
        "reprocess-archive --apply",
        "audit --fix",
    ] {
        sandbox.run(command).exits(2).says("nothing was changed");
        assert!(state(&sandbox.memory("")) == before, "{command}");
    }
    sandbox.user_config("");
    sandbox.run("triage --apply").success();
    let spec = sandbox.path("docs/specs/loans.md");
    fs::remove_file(&spec).unwrap();
    symlink("unmounted.md", &spec).unwrap();
    sandbox.run("parked").says("drift.md");
}

#[test]
fn tickets_are_listed_overdue_first_and_stay_closed() {
    let sandbox = Sandbox::rotted();
    sandbox.run("triage --apply").success();
    sandbox.remember("freeze.md", note("Due next week."));
    let late = include_str!("../../../crates/memory/fixtures/ticket-v1.json");
    sandbox.write(
        "~/.local/share/hookward/parked/late.json",
        late.replace("/memory", sandbox.memory("").to_str().unwrap()),
    );
    let tickets = sandbox.run("parked --format json").json()["tickets"].clone();
    assert!(tickets[0]["overdue"] == true && tickets[1]["overdue"] == false);
    sandbox
        .run(&format!(
            "parked --close {}",
            tickets[1]["id"].as_str().unwrap()
        ))
        .success();
    sandbox.run("parked").says("2 open tickets, 1 overdue");
    sandbox.run("parked --close nonesuch").exits(2);
    sandbox.run("triage --apply").success();
    sandbox
        .run("parked")
        .never_says(tickets[1]["id"].as_str().unwrap());
}

#[test]
fn undo_skips_and_names_what_changed_since() {
    let sandbox = Sandbox::rotted();
    sandbox.run("triage --apply").success();
    let (copy, new) = (
        sandbox.remember("copy.md", "Written since."),
        sandbox.remember("new.md", "Also new."),
    );
    sandbox
        .run("restore")
        .exits(1)
        .says("copy.md: it has changed since");
    assert!(
        fs::read(copy).unwrap() == b"Written since." && new.exists() && sandbox.index() == INDEX
    );
    sandbox.run("recall renew loan").says("archive");
    sandbox.run("restore").exits(2).says("no change to undo");
}

#[test]
fn a_backup_is_verifiable_and_restores_exactly() {
    let sandbox = Sandbox::rotted();
    sandbox.remember(&format!("deep/{}.bin", "é".repeat(90)), [0, 255]);
    symlink("mia.md", sandbox.memory("link.md")).unwrap();
    let original = state(&sandbox.memory(""));
    let backup = sandbox.run("backup --format json").success().json()["backup"].clone();
    let (id, folder) = (
        backup["id"].as_str().unwrap(),
        Path::new(backup["path"].as_str().unwrap()),
    );
    Ran::of(
        sandbox
            .command("shasum")
            .args(["-c", "SHA256SUMS"])
            .current_dir(folder),
        "",
    )
    .success();
    Ran::of(
        sandbox
            .command("tar")
            .args(["-tzf", "memory.tar.gz"])
            .current_dir(folder),
        "",
    )
    .success()
    .says("CLAUDE.md");

    fs::remove_dir_all(sandbox.memory("")).unwrap();
    let later = sandbox.remember("later/note.md", "Later.");
    sandbox.write("CLAUDE.md", "Changed.\n");
    sandbox.run(&format!("restore {id}")).success();
    assert!(state(&sandbox.memory("")) == original && sandbox.memory("link.md").is_symlink());
    assert!(sandbox.read("CLAUDE.md") == "Changed.\n" && !sandbox.memory("later").exists());
    sandbox.run("restore").success();
    assert!(later.exists());
    sandbox
        .run(&format!("restore {id} --instructions"))
        .success();
    assert_eq!(sandbox.read("CLAUDE.md"), "Use British spelling.\n");

    fs::write(folder.join("memory.tar.gz"), "damaged").unwrap();
    let later = sandbox.remember("later.md", "Later.");
    sandbox
        .run(&format!("restore {id}"))
        .exits(2)
        .says("checksum");
    assert!(later.exists());
    sandbox.run("restore --list").success().says(id);
}

#[test]
fn a_write_that_the_system_refuses_changes_nothing() {
    let sandbox = Sandbox::rotted();
    let original = state(&sandbox.memory(""));
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" memory triage --apply";
    Ran::of(
        sandbox
            .command("sh")
            .args(["-c", script])
            .arg(binary("hookward")),
        "",
    )
    .exits(2)
    .says("too large");
    assert!(state(&sandbox.memory("")) == original);
}

#[test]
fn a_pointer_follows_its_spec() {
    let sandbox = Sandbox::rotted();
    sandbox
        .run("promote --apply")
        .success()
        .says("leave    drift.md")
        .says("Omar waives");
    assert!(
        sandbox
            .index()
            .starts_with("# Index\r\n- note — see docs/specs/loans.md section 2\r\n- [Drift]")
    );
    fs::rename(
        sandbox.path("docs/specs/loans.md"),
        sandbox.path("docs/specs/lending.md"),
    )
    .unwrap();
    sandbox
        .run("reprocess-archive --apply")
        .success()
        .says("repoint");
    assert!(
        sandbox.index().contains("lending.md section 2") && !sandbox.index().contains("loans.md")
    );
    sandbox.write("docs/specs/lending.md", SPEC.replace("3 times", "9 times"));
    sandbox
        .run("reprocess-archive --apply")
        .success()
        .says("retire");
}

#[test]
fn age_comes_from_the_note_or_git_before_the_file() {
    let sandbox = Sandbox::with_repository();
    let dated = note("Dated.").replace("type:", "modified: 2020-01-01T10:00:00Z\ntype:");
    let edited = sandbox.write("notes/edited.md", note("First."));
    let old = [
        sandbox.write("notes/committed.md", note("Committed.")),
        sandbox.remember("dated.md", &dated),
    ];
    sandbox.git(&["add", "-A"]).success();
    sandbox
        .git(&["commit", "-qm", "Notes", "--date", "2020-01-01T10:00:00Z"])
        .success();
    fs::write(&edited, note("Second.")).unwrap();
    let kept = [
        edited,
        sandbox.remember("me.md", dated.replace("project", "user")),
        sandbox.remember("pin.md", dated.replace("type:", "pinned: true\ntype:")),
    ];
    sandbox
        .run("bulk-archive --memory-dir notes --apply")
        .success()
        .says("according to git");
    assert!(kept.iter().all(|path| path.exists()) && !old.iter().any(|path| path.exists()));
}

#[test]
fn recall_returns_only_what_is_relevant_and_recent() {
    let sandbox = Sandbox::rotted();
    backdate(
        &sandbox.remember("boiler.md", note("The boiler is serviced by Hansen.")),
        200,
    );
    sandbox.run("bulk-archive --apply").success();
    sandbox
        .run("recall who orders stationery")
        .success()
        .says("mia.md:7 (archive, 30 days old)");
    for query in [
        "kubernetes ingress timeout",
        "mortgage loan",
        "boiler",
        "the",
    ] {
        assert_eq!(sandbox.run(&format!("recall {query}")).success().stdout, "");
    }
    sandbox.run("recall boiler --lifetime").says("Hansen");
}

#[test]
fn a_linked_note_gets_its_text_back_and_a_linked_instruction_file_does_not() {
    let (sandbox, text) = (Sandbox::rotted(), note("The printer is on floor two."));
    sandbox.write("~/dot/printer.md", &text);
    symlink("../../../../dot/printer.md", sandbox.memory("printer.md")).unwrap();
    symlink(sandbox.path("CLAUDE.md"), sandbox.memory("rules.md")).unwrap();
    let id = sandbox.run("backup --format json").success().json()["backup"]["id"].clone();
    sandbox.write("CLAUDE.md", "Changed.\n");
    let restore = format!("restore {}", id.as_str().unwrap());

    sandbox.write("~/dot/printer.md", "Wrecked.\n");
    sandbox.run(&restore).success();
    assert_eq!(
        (sandbox.read("~/dot/printer.md"), sandbox.read("CLAUDE.md")),
        (text.clone(), "Changed.\n".into())
    );
    fs::remove_file(sandbox.path("~/dot/printer.md")).unwrap();
    sandbox.run(&restore).success();
    assert_eq!(sandbox.read("~/dot/printer.md"), text);
}

#[test]
fn the_tier_files_are_not_archived_for_their_age() {
    let sandbox = Sandbox::new();
    for name in ["axioms.md", "lessons.md", "mia.md"] {
        backdate(&sandbox.remember(name, "Mia runs the front desk.\n"), 100);
    }
    sandbox
        .run("bulk-archive")
        .says("mia.md")
        .never_says("axioms")
        .never_says("lessons");
}

#[test]
fn a_saved_table_is_never_replaced() {
    let sandbox = Sandbox::rotted();
    sandbox.write("table.md", "Mine.");
    sandbox
        .run("triage --save table.md")
        .exits(2)
        .says("may hold your edits");
    assert_eq!(sandbox.read("table.md"), "Mine.");
}

#[test]
fn a_dangling_line_that_states_a_fact_loses_only_its_link() {
    for command in ["triage --apply", "audit --fix"] {
        let sandbox = Sandbox::new();
        sandbox.remember("MEMORY.md", "- [Safe](safe.md) — Omar has the key\n- [Gone](gone.md)\n- [Never lend maps](maps.md)\n\
            - [Staging port is 8443](port.md)\n- [Prefers tabs](prefers-tabs.md)\n- [Key](key.md \"locker 4\")\n");
        sandbox.run(command).success();
        assert_eq!(
            sandbox.index(),
            "- Safe — Omar has the key\n- Never lend maps\n- Staging port is 8443\n- Prefers tabs\n- Key \"locker 4\"\n"
        );
    }
}
