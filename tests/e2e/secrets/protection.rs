//! Writes that add no secret and still need a stop: ones that lose a value, or loosen the protection.

use serde_json::json;

use super::USER_CONFIG;
use crate::support::{Sandbox, fake};

#[test]
fn the_marker_may_not_take_the_place_of_a_value() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("redacted"));
    sandbox.write("app.conf", format!("retries = 1\ntoken = {token}\n"));
    sandbox
        .try_write("app.conf", "retries = 2\ntoken = [REDACTED:github-pat]\n")
        .denies("redacted-value")
        .says("app.conf:2");
    sandbox
        .try_edit("app.conf", &token, "[REDACTED:github-pat]")
        .denies("redacted-value")
        .never_says(&token);
    sandbox
        .try_edit(
            "app.conf",
            "retries = 1",
            "# shown as [REDACTED:rule]\nretries = 2",
        )
        .passes();
    sandbox
        .try_write("README.md", "Secrets show as [REDACTED:rule].")
        .passes();
}

#[test]
fn the_marker_is_noticed_in_a_file_of_one_value_and_beside_an_old_marker() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("api_token", fake::alphanumeric("alone", 30));
    sandbox
        .try_write("api_token", "[REDACTED:generic-api-key]")
        .denies("redacted-value");
    sandbox.write(
        "a.txt",
        format!("[REDACTED:old]\n{}", fake::github_token("beside")),
    );
    sandbox
        .try_write("a.txt", "[REDACTED:github-pat]")
        .denies("redacted-value");
}

#[test]
fn replacing_a_secret_file_with_values_is_an_ask() {
    let sandbox = Sandbox::with_repository();
    sandbox.try_write(".env", "PORT=1\n").passes();
    sandbox.write(".env", "# Fill in\nAPI_KEY=\n");
    sandbox.try_write(".env", "PORT=1\n").passes();
    sandbox.write(".env", "API_KEY=k7\n");
    sandbox.try_write(".env", "PORT=1\n").asks("secret-loss");
}

#[test]
fn settings_ask_only_when_hooks_env_or_deny_rules_change() {
    let sandbox = Sandbox::with_repository();
    let base =
        json!({"hooks": {"Stop": []}, "permissions": {"deny": ["Read(.env)"]}, "model": "a"});
    let with = |key: &str, value| {
        let mut settings = base.clone();
        settings[key] = value;
        settings.to_string()
    };
    for path in ["~/.claude/settings.json", ".claude/settings.local.json"] {
        sandbox.write(path, base.to_string());
        for loosened in [
            with("hooks", json!({})),
            with("env", json!({"A": "1"})),
            with("disableAllHooks", json!(true)),
            with("permissions", json!({})),
            format!("{base},"),
        ] {
            sandbox.try_write(path, &loosened).asks("self-protection");
        }
        sandbox
            .try_write(
                path,
                &with(
                    "permissions",
                    json!({"deny": ["Read(.env)"], "allow": ["Bash(ls)"]}),
                ),
            )
            .passes();
        sandbox.try_edit(path, "\"a\"", "\"b\"").passes();
    }
}

#[test]
fn settings_kept_in_dotfiles_are_still_settings() {
    let sandbox = Sandbox::new();
    let real = sandbox.write("~/dotfiles/claude.json", "{}");
    std::fs::create_dir(sandbox.path("~/.claude")).unwrap();
    std::os::unix::fs::symlink(real, sandbox.path("~/.claude/settings.json")).unwrap();
    sandbox
        .try_write("~/dotfiles/claude.json", r#"{"disableAllHooks": true}"#)
        .asks("self-protection");
}

#[test]
fn config_allow_lists_and_git_hooks_ask() {
    let sandbox = Sandbox::with_repository();
    for (path, rule) in [
        (USER_CONFIG, "self-protection"),
        (".hookward.toml", "self-protection"),
        (".gitleaksignore", "self-protection"),
        (".git/hooks/pre-commit", "hook-bypass"),
        (".husky/pre-commit", "hook-bypass"),
    ] {
        sandbox.try_write(path, "# changed\n").asks(rule);
    }
    sandbox
        .try_write("src/hooks/use_cart.ts", "export {}\n")
        .passes();
}
