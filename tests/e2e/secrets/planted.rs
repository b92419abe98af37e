//! One secret, planted everywhere, must come out of no command, no hook and none of our records.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::support::{Sandbox, fake};

const COMMANDS: &str = "install --dry-run; install --repos .; doctor; scan; scan --format json; scan --format sarif; \
    scan --format csv; scan --format junit; scan --staged; scan --history; gitleaks git --redact -v; rules; \
    memory audit; memory audit --format json; memory audit --llm --dry-run; memory audit --sample 5; \
    memory audit --fix; memory triage; memory triage --format json; memory review; memory recall deploy; \
    memory promote; memory triage --apply; memory parked; memory bulk-archive --older-than 0 --apply; \
    memory reprocess-archive; memory recall deploy; memory restore --list; memory restore; memory trend; \
    docs audit; log; log --format json; uninstall --dry-run; uninstall";

#[test]
fn a_planted_secret_is_in_no_output_or_record() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("planted"));
    let body = &token[4..];
    let slug = sandbox
        .project
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let memory = format!("~/.claude/projects/{slug}/memory");
    let sentence = format!("HARD RULE: deploy with {token} next week.\n");
    let note = format!(
        "---\nname: deploy\ndescription: Deploy with {token}\ntype: project\n---\n\n{sentence}"
    );
    for path in [
        "app.py",
        "CLAUDE.md",
        "docs/specs/deploy.md",
        "~/.claude/CLAUDE.md",
    ] {
        sandbox.write(path, &sentence);
    }
    sandbox.write(&format!("{memory}/deploy.md"), &note);
    sandbox.write(&format!("{memory}/copy.md"), &note);
    sandbox.write(
        &format!("{memory}/MEMORY.md"),
        format!("- [Deploy {token}](deploy.md)\n- [{token}](gone.md)\n"),
    );
    sandbox.write(
        "~/.claude/settings.json",
        json!({"env": {"GH_TOKEN": token}}).to_string(),
    );
    sandbox.git(&["add", "-A"]).success();
    sandbox.git(&["commit", "-qm", &sentence]).success();
    sandbox
        .stage("new.py", &sentence)
        .write(".env", format!("GH_TOKEN={token}\n"));

    let write = json!({"file_path": sandbox.path(&format!("{memory}/new.md")), "content": note});
    let edit = json!({"file_path": sandbox.path("CLAUDE.md"), "old_string": "HARD RULE: deploy", "new_string": "Deploy"});
    for (hook, tool, input) in [
        ("secret-scan", "Write", &write),
        ("secret-scan", "Read", &json!({"file_path": ".env"})),
        ("memory-gate", "Write", &write),
        ("memory-gate", "Edit", &edit),
        (
            "bash-guard",
            "Bash",
            &json!({"command": format!("git push https://{token}@git.test/a")}),
        ),
    ] {
        for mode in ["default", "bypassPermissions"] {
            let mut payload = sandbox.payload(tool, input.clone());
            payload["permission_mode"] = mode.into();
            sandbox
                .hook(hook, &payload)
                .says("permissionDecision")
                .never_says(body);
        }
    }
    sandbox
        .hookward(&["explain", &format!("echo {token}")])
        .exits(1)
        .never_says(body);
    for command in COMMANDS.split("; ") {
        let ran = sandbox
            .hookward(&command.split(' ').collect::<Vec<_>>())
            .never_says(body);
        assert!(ran.code < 2, "{command}: {ran:#?}");
    }

    // Backups and the archive are exact copies.
    let is_copy = |path: &PathBuf| {
        ["backups", "install-backups", "archive"]
            .iter()
            .any(|name| path.iter().any(|part| part == *name))
    };
    let records: Vec<PathBuf> = files_below(&sandbox.path("~/.local"))
        .into_iter()
        .filter(|path| !is_copy(path))
        .collect();
    assert!(records.iter().any(|path| path.ends_with("log.jsonl")));
    for path in records {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(body),
            "{}",
            path.display()
        );
    }
}

fn files_below(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| files_below(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.to_owned()],
    }
}
