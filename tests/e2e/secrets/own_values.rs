//! The user's own values: where they are taken from, and where they are looked for.

use serde_json::json;

use super::{USER_CONFIG, shapeless};
use crate::support::{Ran, Sandbox, binary};

fn with_env_file() -> (Sandbox, String) {
    let (sandbox, value) = (Sandbox::with_commit_scan(&[]), shapeless("own"));
    sandbox.write(
        ".env",
        format!("PORT=3000\r\nDB_PASSWORD=\"{value}\" # rotated\r\n"),
    );
    (sandbox, value)
}

#[test]
fn a_value_is_stopped_in_writes_commands_and_commits_and_its_source_is_named() {
    let (sandbox, value) = with_env_file();
    let source = "the value of DB_PASSWORD from .env";
    sandbox
        .try_write("notes.md", &format!("try {value}"))
        .denies("known-secret")
        .says(source)
        .never_says(&value);
    sandbox
        .try_write("~/.claude/CLAUDE.md", &value)
        .denies("known-secret");
    let command = sandbox.payload("Bash", json!({"command": format!("./login {value}")}));
    sandbox
        .hook("bash-guard", &command)
        .denies("known-secret")
        .says(source)
        .never_says(&value);
    sandbox
        .stage("notes.md", &value)
        .try_commit()
        .exits(1)
        .says(source)
        .never_says(&value)
        .never_says("hookward allow");
}

#[test]
fn encoded_values_are_matched() {
    let (sandbox, value) = with_env_file();
    let percent: String = value.bytes().map(|byte| format!("%{byte:02x}")).collect();
    sandbox.try_write("a.txt", &percent).denies("known-secret");
    for prefix in ["", "a", "app:+"] {
        let encoded = Ran::of(&mut sandbox.command("base64"), format!("{prefix}{value}")).stdout;
        sandbox
            .try_write("a.txt", &format!("blob/{encoded}"))
            .denies("known-secret");
    }
}

#[test]
fn values_come_from_parts_of_the_project_credential_files_and_the_environment() {
    let (sandbox, value) = (Sandbox::with_repository(), shapeless("sources"));
    for (file, content, source) in [
        (
            "apps/api/.env",
            format!("API_TOKEN={value}"),
            "API_TOKEN from apps/api/.env",
        ),
        (
            ".env.local",
            format!("URL=postgres://app:{value}@db/x"),
            "the secret in URL from .env.local",
        ),
        (
            "~/.aws/credentials",
            format!("[a]\naws_secret_access_key = {value}"),
            "from ~/.aws/credentials",
        ),
        (
            "~/.netrc",
            format!("machine h login u password {value}"),
            "from ~/.netrc",
        ),
    ] {
        let path = sandbox.write(file, content);
        sandbox
            .try_write("a.txt", &value)
            .denies("known-secret")
            .says(source);
        std::fs::remove_file(path).unwrap();
    }
    let payload = sandbox
        .payload("Write", json!({"file_path": "a.txt", "content": value}))
        .to_string();
    Ran::of(&mut sandbox.command(binary("secret-scan")), &payload).passes();
    Ran::of(
        sandbox
            .command(binary("secret-scan"))
            .env("ACME_TOKEN", &value),
        &payload,
    )
    .denies("known-secret")
    .says("ACME_TOKEN from the environment");
}

#[test]
fn what_is_not_secret_is_not_taken() {
    let sandbox = Sandbox::with_repository();
    let values = [
        "shortvalue",
        "change-me-in-production",
        "/etc/ssl/private/app",
        &shapeless("host"),
        "postgres_password",
    ];
    let names = [
        "A_TOKEN",
        "B_SECRET",
        "PRIVATE_KEY",
        "DB_HOST",
        "DB_PASSWORD",
    ];
    sandbox.write(
        ".env",
        names
            .iter()
            .zip(values)
            .map(|(name, value)| format!("{name}={value}\n"))
            .collect::<String>(),
    );
    sandbox.try_write("a.txt", &values.join("\n")).passes();
}

#[test]
fn settings_under_a_weak_name_are_not_taken_and_odd_passwords_are() {
    let sandbox = Sandbox::with_repository();
    for (name, value) in [
        ("STORAGE_KEY", "myapp_settings"),
        ("AUTH", "authentication"),
        ("TOKEN", "refresh_token"),
        ("SESSION_KEY", "connect.session"),
    ] {
        sandbox.write(".env", format!("{name}={value}"));
        sandbox.try_write("a.txt", value).passes();
    }
    for value in [
        "Hidden-Valley-8812",
        "$GraniteOtter47",
        "granite/Otter4471",
        "maple otter granite",
    ] {
        sandbox.write(".env", format!("DB_PASSWORD='{value}'"));
        sandbox.try_write("a.txt", value).denies("known-secret");
    }
}

#[test]
fn a_development_value_is_one_that_a_committed_template_holds() {
    let (sandbox, value) = with_env_file();
    sandbox
        .stage("compose.yaml", format!("x: {value}"))
        .try_commit()
        .exits(1)
        .says("[known-secret]");
    sandbox.try_write("a.txt", &value).denies("known-secret");
    sandbox.commit_unchecked();
    sandbox.try_write("a.txt", &value).passes();
}

#[test]
fn nothing_in_a_repository_can_allow_a_value_but_the_user_can() {
    let (sandbox, value) = with_env_file();
    sandbox.write(
        ".hookward.toml",
        format!("[secrets]\nallow_paths = ['*.txt']\nallow_values = ['{value}']\n"),
    );
    sandbox
        .try_write("a.txt", &format!("{value} # hookward:allow"))
        .denies("known-secret");
    for config in [
        "secrets.ignore_names = ['DB_PASSWORD']",
        "protect.own_values = false",
    ] {
        sandbox.write(USER_CONFIG, config);
        sandbox
            .try_write("a.md", &value)
            .passes()
            .never_says("config error");
    }
}

#[test]
fn the_env_file_itself_can_be_edited_around_its_values() {
    with_env_file()
        .0
        .try_edit(".env", "PORT=3000", "PORT=4000")
        .passes();
}

#[test]
fn a_pipe_is_never_opened() {
    let sandbox = Sandbox::with_repository();
    Ran::of(sandbox.command("mkfifo").args([".env", "../.netrc"]), "").success();
    sandbox.try_write("a.txt", "text").passes();
    sandbox
        .secret_scan("Read", json!({"file_path": ".env"}))
        .denies("secret-file");
}
