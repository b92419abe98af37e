//! gitleaks' files in the hooks and in `hookward scan`.

use serde_json::json;

use crate::support::fake::github_token;
use crate::support::{Ran, Sandbox, binary};

const CONFIG: &str =
    "[[rules]]\nid = 'acme'\nregex = 'acme-[0-9]{6}'\n[allowlist]\npaths = ['^samples/']\n";

/// Whether a write, a scan and a commit are stopped, which must be all three or none.
fn is_stopped(path: &str, content: &str) -> bool {
    let sandbox = Sandbox::with_repository();
    sandbox.write(".gitleaks.toml", CONFIG);
    sandbox.write(".gitleaksignore", "ignored:acme:1\n");
    let input = json!({"file_path": sandbox.path(path), "content": content});
    let write = sandbox.hook("secret-scan", &sandbox.payload("Write", input));
    sandbox.write(path, content);
    sandbox.git(&["add", "-A"]).success();
    let expected = write.code / 2;
    sandbox.hookward(&["scan"]).exits(expected);
    Ran::of(&mut sandbox.command(binary("commit-scan")), "").exits(expected);
    expected == 1
}

#[test]
fn rules_add_and_allowances_hold_wherever_files_are_scanned() {
    let token = github_token("everywhere");
    assert!(is_stopped("a", "acme-123456") && is_stopped("a", &token));
    assert!(!is_stopped("samples/a", "acme-123456") && !is_stopped("samples/a", &token));
    assert!(!is_stopped("ignored", "acme-123456") && is_stopped("ignored", "\nacme-123456"));
}

#[test]
fn a_broken_file_is_named_and_the_built_in_rules_still_run() {
    let sandbox = Sandbox::with_repository();
    sandbox.write(".gitleaks.toml", "title = 'x'\n[[rules\n");
    let input = json!({"file_path": sandbox.path("a"), "content": github_token("broken")});
    sandbox
        .hook("secret-scan", &sandbox.payload("Write", input))
        .denies("github-pat")
        .says(".gitleaks.toml:2");
}
