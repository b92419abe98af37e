//! `memory audit --fix`.

use std::fs;

use super::summary;
use crate::memory::note;
use crate::support::{Sandbox, fake};

const FIX: [&str; 5] = ["memory", "audit", "--fix", "--format", "json"];

#[test]
fn certain_repairs_keep_every_other_byte_and_are_undone_by_restore() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("fix"));
    sandbox.write("src/loans.rs", "pub fn renew() {}\n");
    sandbox.commit_everything();
    sandbox
        .git(&["mv", "src/loans.rs", "src/lending.rs"])
        .success();
    sandbox.commit_everything();
    let code = |path: &str| {
        note(&format!(
            "Renewals are in `{path}`.\n\nThe bot uses {token}.\n\nFines used to be in `src/loans.rs`."
        ))
        .replace('\n', "\r\n")
    };
    let before = [
        ("MEMORY.md", "- [Code](code.md)\r\n- [Gone](gone.md)\r\n- [Mia](mia.md)\r\nDesk hours: 9 to 5, see [h](h.md).".to_owned()),
        ("code.md", code("src/loans.rs")),
        ("people/mia.md", note("Mia runs the front desk.")),
        ("reference_maps.md", "Maps: third floor.\n".to_owned()),
        ("unlisted.md", note(&format!("The kiosk uses {token}."))),
    ];
    before
        .iter()
        .for_each(|(name, text)| drop(sandbox.remember(name, text)));
    let read = |name: &str| fs::read_to_string(sandbox.memory(name)).unwrap();

    let report = sandbox.hookward(&FIX).exits(1).never_says(&token).json();

    assert_eq!(read("code.md"), code("src/lending.rs"));
    assert_eq!(
        read("reference_maps.md"),
        "---\nname: reference_maps\ndescription: \"Maps: third floor.\"\ntype: reference\n---\n\nMaps: third floor.\n"
    );
    assert_eq!(
        read("MEMORY.md"),
        "- [Code](code.md)\r\n- [Mia](people/mia.md)\r\nDesk hours: 9 to 5, see [h](h.md).\r\n\
         - [reference_maps](reference_maps.md) — Maps: third floor.\r\n"
    );
    assert_eq!(
        summary(&report["findings"], "index"),
        ["index-dangling MEMORY.md:3", "index-orphan unlisted.md:1"]
    );
    assert!(
        report["fixed"]["backup"].is_string()
            && sandbox.hookward(&FIX).json()["fixed"]["backup"].is_null()
    );

    sandbox.hookward(&["memory", "restore"]).success();
    assert!(before.iter().all(|(name, text)| read(name) == *text));
}

#[test]
fn an_index_is_started_but_never_overfilled() {
    let sandbox = Sandbox::with_repository();
    sandbox.remember("mia.md", note("Mia runs the front desk."));
    sandbox
        .hookward(&FIX[..3])
        .success()
        .says("listed it in MEMORY.md")
        .says("memory restore");

    let full = sandbox.remember("MEMORY.md", "- Shelf\n".repeat(200));
    sandbox.hookward(&FIX[..3]).says("MEMORY.md is full");
    assert_eq!(fs::read_to_string(full).unwrap().lines().count(), 200);
}

#[test]
fn a_repair_copies_neither_a_dead_path_nor_a_secret_in_a_file_name() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("name"));
    sandbox.write("src/loans.rs", "pub fn renew() {}\n");
    sandbox.commit_everything();
    sandbox
        .git(&["mv", "src/loans.rs", "src/lending.rs"])
        .success();
    sandbox.commit_everything();
    let code = sandbox.remember("project_code.md", "Renewals are in `src/loans.rs`.\n");
    let named = sandbox.remember(&format!("{token}.md"), "Mia runs the front desk.\n");

    sandbox.hookward(&FIX);

    assert_eq!(
        fs::read_to_string(sandbox.memory("MEMORY.md"))
            .unwrap()
            .trim(),
        "- [project_code](project_code.md) — Renewals are in `src/lending.rs`."
    );
    assert_eq!(
        fs::read_to_string(code)
            .unwrap()
            .matches("src/lending.rs")
            .count(),
        2
    );
    assert_eq!(
        fs::read_to_string(named).unwrap(),
        "Mia runs the front desk.\n"
    );
}
