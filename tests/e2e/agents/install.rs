//! Setting the other agents up, checking them, and taking everything out again.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, binary};

const ALL: &str = "codex,gemini,copilot,opencode,cursor";
const CODEX: &str = "~/.codex/hooks.json";
const GEMINI: &str = "~/.gemini/settings.json";
const COPILOT: &str = "~/.copilot/hooks/hookward.json";
const OPENCODE: &str = "~/.config/opencode/plugins/hookward.js";
const CURSOR: &str = "~/.cursor/hooks.json";
const RULES: &str = "Never print a secret";

/// The agents that the developer has must not be found, so `PATH` holds only git.
fn hookward_with(sandbox: &Sandbox, variables: &[(&str, &str)], args: &[&str]) -> Ran {
    let folder = sandbox.home.with_file_name("bin");
    if fs::create_dir(&folder).is_ok() {
        let git = Ran::of(sandbox.command("sh").args(["-c", "command -v git"]), "").stdout;
        std::os::unix::fs::symlink(git.trim(), folder.join("git")).unwrap();
    }
    let mut command = sandbox.command(binary("hookward"));
    command
        .env("PATH", folder)
        .env("HOOKWARD_MANAGED_SETTINGS", sandbox.path("~/managed.json"));
    command.envs(
        variables
            .iter()
            .map(|(name, path)| (name, sandbox.path(path))),
    );
    Ran::of(command.args(args), "")
}

fn hookward(sandbox: &Sandbox, args: &[&str]) -> Ran {
    hookward_with(sandbox, &[], args)
}

fn json_in(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

/// The status and message of doctor's check with this id.
fn row(sandbox: &Sandbox, id: &str) -> String {
    let report = hookward(sandbox, &["doctor", "--format", "json"]).json();
    let checks = report["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["id"] == id);
    checks
        .map(|check| format!("{} {}", check["status"].as_str().unwrap(), check["message"]))
        .collect()
}

#[test]
fn only_the_agents_that_are_found_or_named_are_set_up() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("~/.gemini")).unwrap();
    hookward(&sandbox, &["install", "--dry-run"])
        .success()
        .says("BeforeTool");
    assert!(!sandbox.path(GEMINI).exists());

    hookward(&sandbox, &["install", "--agent", "cursor"]).success();
    assert!(!sandbox.path(GEMINI).exists() && !sandbox.path("~/.claude").exists());
    assert_eq!(
        json_in(&sandbox, CURSOR)["hooks"]["preToolUse"][0]["failClosed"],
        true
    );
    hookward(&sandbox, &["doctor"])
        .success()
        .says("--agent gemini");

    hookward(&sandbox, &["install"]).success();
    assert!(sandbox.read("~/.gemini/GEMINI.md").contains(RULES));
    assert!(sandbox.path("~/.claude/settings.json").exists() && !sandbox.path("~/.codex").exists());
    hookward(&sandbox, &["install"])
        .success()
        .says("Nothing to change");
    hookward(&sandbox, &["install", "--agent", "other"])
        .exits(2)
        .says("opencode");
    hookward(
        &sandbox,
        &["install", "--agent", "codex", "--scope", "project"],
    )
    .exits(2)
    .says("only be set up for the user");
}

#[test]
fn uninstall_gives_back_the_users_files_and_removes_ours() {
    let sandbox = Sandbox::new();
    let originals = [
        (
            CODEX,
            r#"{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"mine secret-scan"}]}]}}"#,
        ),
        (
            GEMINI,
            "{\r\n\t// Mine.\r\n\t\"hooks\": { /* none yet */ },\r\n\t\"theme\": \"dark\" // Easy on the eyes.\r\n}\r\n",
        ),
        (
            CURSOR,
            "{\"version\": 1, \"hooks\": {\"stop\": [{\"command\": \"./mine\"}]}}\n",
        ),
        ("~/.codex/AGENTS.override.md", "Be brief.\n"),
    ];
    for (file, text) in originals {
        sandbox.write(file, text);
    }
    hookward(&sandbox, &["install", "--agent", ALL]).success();
    assert!(
        ["// Mine.", "/* none yet */", "// Easy on"]
            .iter()
            .all(|comment| sandbox.read(GEMINI).contains(comment))
    );
    assert!(sandbox.read("~/.codex/AGENTS.override.md").contains(RULES));
    // Trust is the user's to give.
    assert!(!sandbox.path("~/.codex/config.toml").exists());

    sandbox.write(CURSOR, sandbox.read(CURSOR).replace("./mine", "./changed"));
    hookward(&sandbox, &["uninstall"]).success();
    for (file, text) in originals {
        assert_eq!(sandbox.read(file), text.replace("./mine", "./changed"));
    }
    for path in [
        "~/.copilot",
        "~/.config/opencode",
        "~/.gemini/GEMINI.md",
        "~/.codex/AGENTS.md",
    ] {
        assert!(!sandbox.path(path).exists(), "{path}");
    }
}

#[test]
fn uninstall_needs_no_record() {
    let sandbox = Sandbox::new();
    hookward(&sandbox, &["install", "--agent", ALL, "--skip", "git"]).success();
    fs::remove_file(sandbox.path("~/.local/state/hookward/install.json")).unwrap();
    hookward(&sandbox, &["uninstall"]).success();
    assert!(!sandbox.path(OPENCODE).exists());
    for file in [CODEX, GEMINI, COPILOT, CURSOR, "~/.gemini/GEMINI.md"] {
        assert!(!sandbox.read(file).contains("secret"), "{file}");
    }
}

#[test]
fn opencodes_own_instructions_are_not_created_where_they_would_displace_claudes() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/CLAUDE.md", "Be brief.\n");
    hookward(&sandbox, &["install", "--agent", "opencode"]).success();
    assert!(sandbox.read("~/.claude/CLAUDE.md").contains(RULES));
    assert!(!sandbox.path("~/.config/opencode/AGENTS.md").exists());

    sandbox.write("~/.config/opencode/AGENTS.md", "Be kind.\n");
    hookward(&sandbox, &["install"]).success();
    assert!(sandbox.read("~/.config/opencode/AGENTS.md").contains(RULES));
}

#[test]
fn an_empty_override_is_not_filled_and_a_users_missing_hook_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.codex/AGENTS.override.md", "");
    sandbox.write("~/.codex/AGENTS.md", "Be brief.\n");
    let own = r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "/gone/secret-scan"}]}]}}"#;
    sandbox.write(CODEX, own);
    hookward(&sandbox, &["install", "--agent", "codex"]).success();
    assert_eq!(sandbox.read("~/.codex/AGENTS.override.md"), "");
    assert!(sandbox.read("~/.codex/AGENTS.md").contains(RULES));
    assert!(sandbox.read(CODEX).contains("/gone/secret-scan"));
}

#[test]
fn doctor_notices_one_hook_that_is_switched_off() {
    let sandbox = Sandbox::new();
    hookward(&sandbox, &["install", "--agent", "gemini"]).success();
    let mut settings = json_in(&sandbox, GEMINI);
    let command = settings["hooks"]["BeforeTool"][1]["hooks"][0]["command"].clone();
    settings["hooksConfig"] = serde_json::json!({"disabled": [command]});
    sandbox.write(GEMINI, settings.to_string());
    assert!(row(&sandbox, "gemini").contains("does not run bash-guard"));

    // A hook that has a name is known by that alone, and a project's list adds to the user's.
    settings["hooks"]["BeforeTool"][1]["hooks"][0]["name"] = "guard".into();
    sandbox.write(GEMINI, settings.to_string());
    assert!(row(&sandbox, "gemini").starts_with("ok"));
    for (config, fault) in [
        (r#"{"disabled": ["guard"]}"#, "does not run bash-guard"),
        (r#"{"enabled": false}"#, "runs none"),
    ] {
        sandbox.write(
            ".gemini/settings.json",
            format!(r#"{{"hooksConfig": {config}}}"#),
        );
        assert!(row(&sandbox, "gemini").contains(fault));
    }
}

#[test]
fn a_file_that_cannot_be_used_is_left_alone_and_the_other_agents_are_set_up() {
    let sandbox = Sandbox::new();
    sandbox.write(GEMINI, "{broken");
    sandbox.write(OPENCODE, "// Mine.\n");
    hookward(&sandbox, &["install", "--agent", ALL])
        .exits(1)
        .says("Gemini CLI is not fully set up")
        .says("OpenCode was left out");
    assert_eq!(
        [sandbox.read(GEMINI), sandbox.read(OPENCODE)],
        ["{broken", "// Mine.\n"]
    );
    assert!(row(&sandbox, "copilot").starts_with("ok"));
}

#[test]
fn variables_move_the_agents_folders() {
    let sandbox = Sandbox::new();
    let variables = [
        ("CODEX_HOME", "~/a"),
        ("GEMINI_CLI_HOME", "~/b"),
        ("COPILOT_HOME", "~/c"),
        ("XDG_CONFIG_HOME", "~/d"),
    ];
    hookward_with(&sandbox, &variables, &["install", "--agent", ALL]).success();
    for file in [
        "~/a/hooks.json",
        "~/b/.gemini/settings.json",
        "~/c/hooks/hookward.json",
        "~/d/opencode/plugins/hookward.js",
    ] {
        assert!(sandbox.read(file).contains("bash-guard"), "{file}");
    }
}

/// Codex ties its trust to each entry's text and position.
#[test]
fn codexs_entries_keep_their_text_and_their_positions() {
    let sandbox = Sandbox::new();
    hookward(&sandbox, &["install", "--agent", "claude,codex,opencode"]).success();
    let mut file = json_in(&sandbox, CODEX);
    let mine = json!({"hooks": [{"type": "command", "command": "mine"}]});
    file["hooks"]["PreToolUse"]
        .as_array_mut()
        .unwrap()
        .push(mine.clone());
    sandbox.write(CODEX, file.to_string());

    hookward(
        &sandbox,
        &["install", "--agent", "cursor", "--bin-dir", "~/it's here"],
    )
    .success();
    let entries = &json_in(&sandbox, CODEX)["hooks"]["PreToolUse"];
    let command = format!(r"'{}/it'\''s here/bash-guard'", sandbox.home.display());
    assert_eq!(
        entries[1],
        json!({"hooks": [{"type": "command", "command": command, "timeout": 30, "onFailure": "block"}]})
    );
    assert_eq!((&entries[3], &entries[4]), (&mine, &Value::Null));
    for file in [OPENCODE, "~/.claude/settings.json"] {
        assert!(sandbox.read(file).contains("it's here"), "{file}");
    }
}

#[test]
fn doctor_has_a_row_for_each_agent_that_names_its_fault() {
    let sandbox = Sandbox::new();
    hookward(&sandbox, &["install", "--agent", ALL])
        .success()
        .says("/hooks");
    assert!(row(&sandbox, "untrusted").starts_with("problem \"Codex skips 7 of"));
    for (id, file, old, new, fault) in [
        (
            "gemini",
            GEMINI,
            "\"hooks\"",
            "\"hooksConfig\": {\"enabled\": false}, \"hooks\"",
            "hooksConfig.enabled",
        ),
        (
            "copilot",
            COPILOT,
            "postToolUse",
            "other",
            "on every postToolUse",
        ),
        ("opencode", OPENCODE, "export", "exprot", "changed"),
        (
            "cursor",
            CURSOR,
            "/bash-guard",
            "/gone/bash-guard",
            "is missing",
        ),
    ] {
        assert!(row(&sandbox, id).starts_with("ok"), "{id}");
        sandbox.write(file, sandbox.read(file).replacen(old, new, 1));
        let row = row(&sandbox, id);
        assert!(row.starts_with("problem") && row.contains(fault), "{row}");
    }
    fs::remove_file(sandbox.path(CODEX)).unwrap();
    assert!(row(&sandbox, "codex").starts_with("problem"));
}

#[test]
fn the_audit_reads_every_agents_instructions_and_finds_nothing_in_ours() {
    let sandbox = Sandbox::with_repository();
    hookward(&sandbox, &["install", "--agent", &format!("claude,{ALL}")]).success();
    for file in ["CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"] {
        sandbox.write(
            file,
            "- Indent with tabs, and keep each line under a hundred characters.\n",
        );
    }
    sandbox.write("docs/agents.md", super::token("manual"));
    hookward(&sandbox, &["memory", "audit"])
        .success()
        .never_says(".md:");

    let files = [
        "GEMINI.md",
        "web/GEMINI.md",
        ".github/copilot-instructions.md",
        ".github/instructions/web.instructions.md",
        "~/.codex/AGENTS.md",
        "~/.copilot/instructions/all.instructions.md",
    ];
    for file in files {
        sandbox.write(file, format!("- Deploy with {}\n", super::token(file)));
    }
    let report = hookward(&sandbox, &["memory", "audit"]).exits(1).stdout;
    for file in files {
        assert!(
            report.contains(file.trim_start_matches('~')),
            "{file} in {report}"
        );
    }
}
