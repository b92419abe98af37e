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

#[test]
fn a_value_is_read_out_of_every_form_of_line() {
    let (sandbox, value) = (Sandbox::with_repository(), shapeless("forms"));
    for line in [
        "export DB_PASSWORD=@;",
        "export\tDB_PASSWORD=@ ; # old",
        "export PORT=1 DB_PASSWORD=@ HOST=db",
        "PORT=1; export DB_PASSWORD='@';",
        "DB_PASSWORD=@ && export PORT=1",
        "export X_TOKEN=@ && echo ok",
        "export X_TOKEN=@||exit 1",
        "export X_TOKEN=@; echo all is well",
        "cd app && export X_TOKEN=@ > /dev/null",
        "API_KEYS=aaaaBBB1234xx;@",
        "API_KEYS=\"one; @; three\"",
        "API_KEYS=\"one @\"",
        "API_KEYS=one|@",
        "declare -x DB_PASSWORD=\"@\"",
        "typeset -gx DB_PASSWORD=$'@'",
        "readonly DB_PASSWORD=@",
        "set -gx DB_PASSWORD @",
        "setenv DB_PASSWORD \"@\"",
        "set \"DB_PASSWORD=@\"",
        "$env:DB_PASSWORD = '@'",
        "DB_PASSWORD ?= @",
        "DB_PASSWORD=${DB_PASSWORD:-@}",
        "export DB_PASSWORD=\"${OTHER-${THIRD:=@}}\";",
        ": \"${DB_PASSWORD:=@}\"",
        "DB={\"host\": \"db\", \"login\": {\"password\": \"@\"}}",
        "DB=\"{\\\"password\\\":\\\"@\\\"}\"",
        "DB='{\n  \"password\": \"@\"\n}'",
        "DB_PASSWORDS='{\"live\":\"@\"}'",
        "API_TOKENS=[\"one\", \"@\"]",
        "API_KEYS=one,@,three",
        "API_TOKENS=\"one, @\"",
        "USER_PASSWORDS=ann:@,bob:other",
        "API_TOKENS=(one '@')",
        "BROKERS=amqp://a:@\u{1}one,amqp://b:other\u{1}two",
    ] {
        sandbox.write(".env", line.replace('@', &value).replace('\u{1}', "@"));
        let ran = sandbox.try_write("a.txt", &format!("try {value} now"));
        assert!(ran.stderr.starts_with("[known-secret]"), "{line}: {ran:?}");
    }
    sandbox.write(".env", "CREDENTIALS={\"project\":\"harbour-lights-4471\",\"secret\":\"x\"}\nHOSTS=db-primary-4471,b");
    sandbox
        .try_write("a.txt", "harbour-lights-4471 db-primary-4471")
        .passes();
}

#[test]
fn a_worktree_and_a_nested_repository_know_the_values_of_their_project() {
    let (sandbox, value) = with_env_file();
    sandbox
        .git(&["commit", "-qm", "Start", "--allow-empty"])
        .success();
    sandbox
        .git(&["worktree", "add", "-q", "../beside"])
        .success();
    sandbox
        .git(&["worktree", "add", "-q", ".claude/worktrees/inside"])
        .success();
    sandbox.git(&["init", "-q", "vendor/nested"]).success();
    for folder in ["~/beside", ".claude/worktrees/inside", "vendor/nested"] {
        let mut payload = sandbox.payload("Write", json!({"file_path": "a.txt", "content": value}));
        payload["cwd"] = json!(sandbox.path(folder));
        sandbox.hook("secret-scan", &payload).denies("known-secret");
        sandbox.write(&format!("{folder}/a.txt"), &value);
        let git = |args: &[&str]| {
            Ran::of(
                sandbox
                    .command("git")
                    .current_dir(sandbox.path(folder))
                    .args(args),
                "",
            )
        };
        git(&["add", "a.txt"]).success();
        git(&["commit", "-qm", "Leak"])
            .exits(1)
            .says("[known-secret]");
    }
}

#[test]
fn every_package_of_a_monorepo_is_a_source() {
    for group in ["packages", "lambdas", "packages/@acme"] {
        let sandbox = Sandbox::with_repository();
        let values = Vec::from_iter((0..120).map(|index| shapeless(&index.to_string())));
        for (index, value) in values.iter().enumerate() {
            sandbox.write(
                &format!("{group}/p{index}/.env.staging"),
                format!("DB_PASSWORD={value}"),
            );
        }
        let redacted = Ran::of(
            sandbox.command(binary("hookward")).arg("redact"),
            values.join("\n"),
        );
        assert_eq!(
            redacted.stdout.matches("known-secret").count(),
            values.len(),
            "{group}"
        );
    }
}

#[test]
fn the_env_file_of_every_part_is_read_when_the_parts_are_too_large_to_list() {
    let sandbox = Sandbox::with_repository();
    // Some 20 parts are listed, so whatever their order, both names are among the rest.
    let values = Vec::from_iter((0..50).map(|index| shapeless(&index.to_string())));
    for (index, value) in values.iter().enumerate() {
        let name = [".env", ".env.local"][index % 2];
        sandbox.write(
            &format!("packages/p{index}/{name}"),
            format!("DB_PASSWORD={value}"),
        );
        (0..50).for_each(|file| drop(sandbox.write(&format!("packages/p{index}/{file}.js"), "")));
    }
    let redacted = Ran::of(
        sandbox.command(binary("hookward")).arg("redact"),
        values.join("\n"),
    );
    assert_eq!(
        redacted.stdout.matches("known-secret").count(),
        values.len()
    );
}

#[test]
fn the_last_file_of_a_large_commit_meets_the_env_file_beside_it() {
    let (sandbox, value) = (Sandbox::with_commit_scan(&[]), shapeless("large"));
    (0..250).for_each(|index| drop(sandbox.write(&format!("a/{index}/file"), "text")));
    sandbox.git(&["add", "-A"]).success();
    sandbox.write("z/y/x/w/.env", format!("DB_PASSWORD={value}"));
    sandbox
        .stage("z/y/x/w/notes.md", &value)
        .try_commit()
        .exits(1)
        .says("[known-secret]");
}

#[test]
fn hidden_folders_and_the_usual_deep_places_are_sources() {
    for folder in [
        ".devcontainer",
        ".secrets",
        ".docker/php",
        "backend/config",
        "backend/src/main/resources",
    ] {
        let (sandbox, value) = (Sandbox::with_repository(), shapeless(folder));
        sandbox.write("backend/pom.xml", "");
        sandbox.write("backend/README.md", "");
        sandbox.write(&format!("{folder}/.env"), format!("DB_PASSWORD={value}"));
        sandbox
            .try_write("a.txt", &format!("got {value}"))
            .denies("known-secret")
            .says(folder);
    }
}

#[test]
fn a_commit_knows_the_values_of_the_whole_tree_but_not_those_of_fixtures() {
    let (sandbox, value) = (Sandbox::with_commit_scan(&[]), shapeless("deep"));
    let line = format!("DB_PASSWORD={value}");
    sandbox.write("one/two/three/tests/.env", &line);
    sandbox.write("one/node_modules/two/.env", &line);
    sandbox.stage("a.txt", &value).try_commit().success();
    sandbox.write("one/two/three/four/.five/.env", &line);
    sandbox
        .stage("b.txt", &value)
        .try_commit()
        .exits(1)
        .says("[known-secret]");
}

#[test]
fn a_value_is_matched_with_its_letters_escaped() {
    let (sandbox, middle) = (Sandbox::with_repository(), shapeless("letters"));
    sandbox.write(".env", format!("DB_PASSWORD='é\"{middle}😀'"));
    for text in [
        format!(r#"\u00e9\"{middle}\ud83d\ude00"#),
        format!(r"\u00E9\u0022{middle}\uD83D\uDE00"),
        format!(r#"\\u00e9\\\"{middle}\\ud83d\\ude00"#),
        format!(r#"\xc3\xa9"{middle}\xf0\x9f\x98\x80"#),
    ] {
        let redacted = Ran::of(
            sandbox.command(binary("hookward")).arg("redact"),
            format!("got {text} now"),
        );
        assert_eq!(redacted.stdout, "got [REDACTED:known-secret] now");
    }
}

#[test]
fn the_settings_and_commands_beside_a_value_are_not_taken() {
    let (sandbox, value) = (Sandbox::with_repository(), shapeless("beside"));
    sandbox.write(
        ".env",
        format!("DB_SECRET=Server=harbour-4471;Database=Lights-8812;Password={value}\nX_TOKEN={value}; run Harbour-4471x"),
    );
    sandbox
        .try_write(
            "a.txt",
            "Server=harbour-4471 Database=Lights-8812 run Harbour-4471x",
        )
        .passes();
}

#[test]
fn a_marker_in_a_cell_is_a_lost_value_whatever_the_other_cells_say() {
    for row in ["a,@,b", "a\t@\tfor the build", "the bot of the team,\"@\""] {
        let row = row.replace('@', &format!("[{}:github-pat]", "REDACTED"));
        Sandbox::with_commit_scan(&[])
            .stage("a.csv", &row)
            .try_commit()
            .exits(1)
            .says("[redacted-value]");
    }
}
