//! What is listed, what is left out, and in which order.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::json;

use super::{Session, TRANSCRIPT, leaks, listed, report, shapeless};
use crate::support::fake::{alphanumeric, github_token};
use crate::support::{Ran, Sandbox, binary};

#[test]
fn a_home_with_no_records_is_clean_and_stays_empty() {
    let sandbox = Sandbox::new();
    leaks(&sandbox, &["--scrub"])
        .success()
        .says("0 secrets to rotate");
    assert_eq!(sandbox.home.read_dir().unwrap().count(), 1);
}

#[test]
fn each_secret_has_one_row_and_those_in_use_come_first() {
    let sandbox = Sandbox::new();
    let (own, old, likely) = (
        github_token("own"),
        github_token("old"),
        alphanumeric("likely", 24),
    );
    sandbox.write(".env", format!("GH_TOKEN={own}\n"));
    sandbox.write("~/.claude/.gitignore", "projects/\n");
    sandbox.git(&["init", "-q", "../.claude"]).success();
    Session::new(&sandbox)
        .prompt(&own)
        .output(&own)
        .prompt(&old)
        .output(&format!("api_key = {likely}"))
        .save(TRANSCRIPT);
    sandbox.write("~/.claude/paste-cache/a.txt", &own);

    let report = report(&sandbox);
    let rows = report["leaks"].as_array().unwrap();
    assert_eq!(rows.len(), 3);
    assert_eq!(
        (&rows[1]["name"], &rows[2]["confidence"]),
        (&json!(null), &json!("likely"))
    );
    for (key, value) in [
        ("rule", json!("github-pat")),
        ("name", json!("GH_TOKEN")),
        (
            "in_use",
            json!([{"name": "GH_TOKEN", "file": sandbox.path(".env")}]),
        ),
        ("projects", json!([sandbox.project])),
        ("routes", json!(["prompt", "command-output"])),
        (
            "files",
            json!([
                sandbox.path("~/.claude/paste-cache/a.txt"),
                sandbox.path(TRANSCRIPT)
            ]),
        ),
        ("first", json!("2025-03-01T10:00:00Z")),
        ("last", json!("2025-03-03T10:00:00Z")),
    ] {
        assert_eq!(rows[0][key], value, "{key}");
    }
    let text = leaks(&sandbox, &[])
        .exits(1)
        .never_says(&own)
        .never_says(&old)
        .never_says(&likely);
    insta::assert_snapshot!(text.stdout);
}

#[test]
fn own_values_come_from_any_project_the_home_folder_and_the_environment() {
    let sandbox = Sandbox::new();
    let [other, home, variable] = ["other", "home", "variable"].map(shapeless);
    sandbox.write(
        "~/other/.env",
        format!("DATABASE_URL=postgres://app:{other}@db.internal/app\n"),
    );
    let row = json!({"display": "hello", "project": sandbox.path("~/other"), "timestamp": 1_700_000_000_000_u64});
    sandbox.write("~/.claude/history.jsonl", format!("{row}\n"));
    sandbox.write("~/.env", format!("VPN_PASSWORD={home}\n"));
    Session::new(&sandbox)
        .prompt(&other)
        .prompt(&home)
        .prompt(&variable)
        .save(TRANSCRIPT);

    let mut command = sandbox.command(binary("hookward"));
    command
        .env("SMTP_PASSWORD", &variable)
        .env("TMPDIR", &sandbox.home);
    let ran = Ran::of(command.arg("leaks"), "").exits(1).says("3 secrets");
    ran.says("DATABASE_URL")
        .says("~/other/.env")
        .says("VPN_PASSWORD")
        .says("SMTP_PASSWORD")
        .says("the environment");
}

#[test]
fn every_place_is_searched_and_a_damaged_line_as_text() {
    let sandbox = Sandbox::new();
    let user = std::os::unix::fs::MetadataExt::uid(&sandbox.home.metadata().unwrap());
    let places = [
        "~/.claude/projects/-project/one/subagents/agent-a.jsonl".to_owned(),
        "~/.claude/projects/-project/one/tool-results/a.txt".to_owned(),
        "~/.claude/projects/-project/one/workflows/a.json".to_owned(),
        "~/.claude/file-history/one/abc@v1".to_owned(),
        "~/.claude/history.jsonl".to_owned(),
        "~/.claude/debug/one.txt".to_owned(),
        "~/.cache/claude-cli-nodejs/-project/mcp-logs-a/b.jsonl".to_owned(),
        format!("~/../tmp/claude-{user}/-project/one/tasks/a.output"),
    ];
    for place in &places {
        sandbox.write(
            place,
            format!("{{\"text\": \"cut short\\n{}", github_token(place)),
        );
    }
    sandbox.write(
        &format!("~/../tmp/claude-{user}/-of-another-home/two/tasks/a.output"),
        github_token("not ours"),
    );
    assert_eq!(listed(&sandbox).len(), places.len());
}

#[test]
fn fixtures_allowed_findings_and_expired_tokens_are_only_counted() {
    let sandbox = Sandbox::with_repository();
    let [fixture, marked, allowed, unsaved, real, committed] =
        ["a", "b", "c", "d", "e", "f"].map(github_token);
    sandbox.write("tests/data.txt", &fixture);
    sandbox.write("src/a.txt", format!("{marked} hookward:allow\n"));
    sandbox.write("src/deploy.txt", &committed);
    sandbox.write(
        ".hookward.toml",
        format!("secrets.allow_values = ['{allowed}']\n"),
    );
    sandbox.git(&["add", "src", "tests"]).success();
    sandbox.git(&["commit", "-qm", "Start"]).success();
    let jwt = |expiry: u64| {
        let parts = [
            json!({"alg": "HS256"}),
            json!({"sub": "mia", "exp": expiry}),
        ];
        let [header, claims] = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()));
        format!("{header}.{claims}.{}", alphanumeric("signature", 43))
    };
    Session::new(&sandbox)
        .output(
            &[
                fixture,
                marked,
                allowed,
                jwt(1_600_000_000),
                jwt(9_000_000_000),
                committed,
            ]
            .join("\n"),
        )
        .read("tests/new.txt", &unsaved)
        .prompt(&real)
        .read("tests/copied.txt", &real)
        .save(TRANSCRIPT);

    assert_eq!(listed(&sandbox), ["github-pat", "github-pat", "jwt"]);
    let report = report(&sandbox);
    assert_eq!(
        report["leaks"][0]["in_use"][0]["file"],
        json!(sandbox.path("src/deploy.txt"))
    );
    assert_eq!(
        report["left_out"],
        json!({"fixtures": 2, "allowed": 2, "expired": 1})
    );
}

#[test]
fn secrets_in_settings_are_listed_apart_and_the_clients_own_login_is_not() {
    let sandbox = Sandbox::new();
    let (token, password) = (github_token("mcp"), alphanumeric("rule", 20));
    let servers = json!({"hub": {"command": "hub", "env": {"HUB_TOKEN": token, "OTHER_TOKEN": "${OTHER_TOKEN}"}}});
    let settings = json!({"primaryApiKey": github_token("login"), "projects": {sandbox.project.to_str().unwrap(): {"mcpServers": servers}}});
    sandbox.write("~/.claude.json", settings.to_string());
    let rules = json!({"permissions": {"allow": ["Bash(ls)", format!("Bash(DB_PASSWORD={password} ./deploy.sh *)")]}});
    sandbox.write(".claude/settings.local.json", rules.to_string());

    let report = report(&sandbox);
    assert_eq!(
        (
            report["leaks"].clone(),
            report["settings"].as_array().unwrap().len()
        ),
        (json!([]), 2)
    );
    let ran = leaks(&sandbox, &[])
        .success()
        .never_says(&token)
        .never_says(&password);
    ran.says("mcpServers.hub.env.HUB_TOKEN")
        .says("Write ${NAME}")
        .says("permissions.allow")
        .says("Delete this rule");
}

#[test]
fn a_scheduled_run_tells_of_a_new_leak_once() {
    let sandbox = Sandbox::new();
    let run = || sandbox.hookward(&["memory", "schedule", "--run"]);
    let start =
        json!({"hook_event_name": "SessionStart", "cwd": sandbox.project, "session_id": "s"});
    Session::new(&sandbox)
        .prompt(&github_token("first"))
        .save(TRANSCRIPT);
    run().exits(1).says("1 secret reached an agent");
    sandbox
        .hook("memory-gate", &start)
        .says("1 secret reached an agent")
        .says("hookward leaks");

    // The transcript has changed, and its leak is an old one.
    Session::new(&sandbox)
        .prompt(&github_token("first"))
        .prompt("Thanks.")
        .save(TRANSCRIPT);
    run().success();
    sandbox.hook("memory-gate", &start).never_says("secret");
    sandbox.write("~/.claude/paste-cache/a.txt", github_token("second"));
    run().says("1 secret reached an agent");
}

#[test]
fn a_secret_is_in_use_under_any_name_and_in_any_file() {
    let token = github_token("in use");
    let key = |lines: &[&str]| {
        let body: String = lines
            .iter()
            .map(|seed| crate::support::fake::alphanumeric(seed, 64) + "\n")
            .collect();
        format!(
            "-----BEGIN {0}-----\n{body}-----END {0}-----\n",
            "PRIVATE KEY"
        )
    };
    for (file, content, name) in [
        (".env", format!("GH={token}\n"), json!("GH")),
        ("one/two/three/.env", format!("GH={token}\n"), json!("GH")),
        ("app/config.py", format!("hub = '{token}'\n"), json!(null)),
        ("id_x.pem", key(&["1", "2", "3"]), json!(null)),
        ("keys/short.pem", key(&["4"]), json!(null)),
    ] {
        let sandbox = Sandbox::with_repository();
        sandbox.write(".gitignore", "*.pem\n");
        let path = sandbox.write(file, &content);
        Session::new(&sandbox).output(&content).save(TRANSCRIPT);
        assert_eq!(
            report(&sandbox)["leaks"][0]["in_use"],
            json!([{"name": name, "file": path}]),
            "{file}"
        );
        std::fs::remove_file(path).unwrap();
        leaks(&sandbox, &[]).says("Not in your files now");
    }
}
