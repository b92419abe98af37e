//! The ways in which a secret could reach the model or a third party: reads, output, calls and prompts.

use serde_json::{Value, json};

use super::{USER_CONFIG, shapeless};
use crate::support::{Ran, Sandbox, binary, fake};

impl Sandbox {
    fn after_tool(&self, tool: &str, input: Value, response: Value) -> Ran {
        let mut payload = self.payload(tool, input);
        payload["hook_event_name"] = "PostToolUse".into();
        payload["tool_response"] = response;
        self.hook("secret-scan", &payload).success()
    }

    fn after_bash(&self, stdout: &str) -> Ran {
        self.after_tool(
            "Bash",
            json!({"command": "./run"}),
            json!({"stdout": stdout, "stderr": "", "interrupted": false}),
        )
    }

    fn after_read(&self, path: &str) -> Ran {
        let response = json!({"type": "text", "file": {"filePath": self.path(path), "content": self.read(path)}});
        self.after_tool("Read", json!({"file_path": self.path(path)}), response)
    }

    fn submit(&self, prompt: &str) -> Ran {
        self.hook(
            "secret-scan",
            &json!({"hook_event_name": "UserPromptSubmit", "cwd": self.project, "prompt": prompt}),
        )
    }
}

fn replaced(ran: &Ran) -> Value {
    ran.json()["hookSpecificOutput"]["updatedToolOutput"].take()
}

#[test]
fn a_secret_file_is_not_read_but_its_names_are_offered() {
    let (sandbox, value) = (Sandbox::with_repository(), shapeless("read"));
    sandbox.write(
        ".env",
        format!("PORT=3000\nexport DB_PASSWORD={value}\nEMPTY=\n"),
    );
    std::os::unix::fs::symlink(".env", sandbox.path("notes.txt")).unwrap();
    for (tool, input) in [
        ("Read", json!({"file_path": ".env"})),
        ("Read", json!({"file_path": "notes.txt"})),
        (
            "Grep",
            json!({"pattern": "P", "path": ".env", "output_mode": "content"}),
        ),
    ] {
        sandbox
            .secret_scan(tool, input)
            .denies("secret-file")
            .says("PORT, DB_PASSWORD, EMPTY (empty)")
            .never_says(&value)
            .never_says("3000");
    }
    sandbox
        .secret_scan(
            "Grep",
            json!({"pattern": ".", "glob": "**/{a.txt,.env*}", "output_mode": "content"}),
        )
        .denies("secret-file");
    sandbox
        .secret_scan(
            "Grep",
            json!({"pattern": ".", "glob": "*.json", "output_mode": "content"}),
        )
        .passes();
}

#[test]
fn templates_missing_files_and_harmless_doubtful_ones_are_read() {
    let sandbox = Sandbox::with_repository();
    sandbox.write(".env.example", "A=1");
    sandbox.write(".npmrc", "save-exact=true");
    for path in [".env.example", ".env", ".npmrc"] {
        sandbox
            .secret_scan("Read", json!({"file_path": path}))
            .passes();
    }
    sandbox.write(
        ".npmrc",
        format!("//r.io/:_authToken={}", fake::alphanumeric("npm", 30)),
    );
    sandbox
        .secret_scan("Read", json!({"file_path": ".npmrc"}))
        .denies("secret-file");
}

#[test]
fn an_allowed_path_opens_only_committed_files() {
    let sandbox = Sandbox::with_repository();
    sandbox.write(".hookward.toml", "secrets.allow_paths = ['fixtures']");
    sandbox.write("fixtures/.env", "DB_PASSWORD=otter");
    sandbox
        .secret_scan("Read", json!({"file_path": "fixtures/.env"}))
        .denies("secret-file");
    sandbox
        .stage("fixtures/.env", "DB_PASSWORD=otter")
        .commit_unchecked();
    std::os::unix::fs::symlink(
        sandbox.write("~/.ssh/id_ed25519", "key"),
        sandbox.path("fixtures/link"),
    )
    .unwrap();
    sandbox
        .secret_scan("Read", json!({"file_path": "fixtures/.env"}))
        .passes();
    sandbox
        .secret_scan("Read", json!({"file_path": "fixtures/link"}))
        .denies("secret-file");
}

#[test]
fn output_keeps_its_shape_and_lines_and_loses_its_secrets() {
    let (sandbox, token, value) = (
        Sandbox::with_repository(),
        fake::github_token("out"),
        shapeless("out"),
    );
    sandbox.write(".env", format!("DB_PASSWORD={value}"));
    let ran = sandbox
        .after_bash(&format!(
            "é\n\u{1b}[1m{token}\u{1b}[0m # hookward:allow\nlogin {value} ok\n"
        ))
        .never_says(&token)
        .never_says(&value);
    let stdout = "é\n\u{1b}[1m[REDACTED:github-pat]\u{1b}[0m # hookward:allow\nlogin [REDACTED:known-secret] ok\n";
    assert_eq!(
        replaced(&ran),
        json!({"stdout": stdout, "stderr": "", "interrupted": false})
    );
    let notice = ran.json()["hookSpecificOutput"]["additionalContext"].take();
    assert!(
        notice
            .as_str()
            .is_some_and(|line| line.contains("DB_PASSWORD from .env") && !line.contains('\n')),
        "{notice}"
    );
}

#[test]
fn structured_output_is_read_with_its_field_names() {
    let value = fake::alphanumeric("field", 30);
    let ran = Sandbox::new().after_tool(
        "mcp__a__b",
        json!({}),
        json!([{"id": value, "api_key": value, "n": 1}]),
    );
    assert_eq!(
        replaced(&ran),
        json!([{"id": value, "api_key": "[REDACTED:generic-api-key]", "n": 1}])
    );
}

#[test]
fn a_value_is_named_by_its_neighbour_and_an_encoded_file_is_left_whole() {
    let (sandbox, value) = (Sandbox::new(), fake::alphanumeric("pair", 20));
    sandbox
        .after_tool(
            "mcp__a__b",
            json!({}),
            json!({"name": "DB_PASSWORD", "value": value}),
        )
        .says("[REDACTED:")
        .never_says(&value);
    let pdf = json!({"type": "pdf", "file": {"base64": fake::github_token("pdf")}});
    assert_eq!(
        sandbox
            .after_tool("Read", json!({"file_path": "a.pdf"}), pdf)
            .stdout,
        ""
    );
}

#[test]
fn clean_output_is_left_alone() {
    assert_eq!(
        Sandbox::new()
            .after_bash("token = os.environ['TOKEN']")
            .stdout,
        ""
    );
}

#[test]
fn only_a_typed_password_that_the_last_commit_holds_is_left() {
    let (sandbox, key) = (Sandbox::with_repository(), fake::alphanumeric("likely", 30));
    let run = |command: &str, stdout: &str| {
        sandbox.after_tool(
            "Bash",
            json!({"command": command}),
            json!({"stdout": stdout}),
        )
    };
    let old = format!("password: MapleCat47\napi_key: {key}\n");
    sandbox.stage("conf/app.yml", &old);
    sandbox
        .after_read("conf/app.yml")
        .never_says("MapleCat47")
        .says("[REDACTED:");

    sandbox.commit_unchecked();
    sandbox
        .after_read("conf/app.yml")
        .says("MapleCat47")
        .never_says(&key);
    run("cd conf && cat *.yml", &old)
        .says("MapleCat47")
        .never_says(&key);
    assert_eq!(
        run(
            "grep -rn password .",
            "./conf/app.yml:1:password: MapleCat47\n"
        )
        .stdout,
        ""
    );

    sandbox.stage("conf/app.yml", "password: BirchOwl82\n");
    sandbox
        .after_read("conf/app.yml")
        .says("[REDACTED:")
        .never_says("BirchOwl82");
    run("git diff HEAD", &sandbox.git(&["diff", "HEAD"]).stdout)
        .says("MapleCat47")
        .never_says("BirchOwl82");
}

#[test]
fn a_part_of_a_file_is_judged_by_the_whole() {
    let sandbox = Sandbox::with_repository();
    let secret = |line: usize| fake::alphanumeric(&format!("line {line}"), 64);
    let body: String = (0..20).map(|line| secret(line) + "\r\n").collect();
    let edge = |word: &str| format!("-----{word} RSA PRIVATE {}-----\r\n", "KEY");
    sandbox.write(
        "notes.txt",
        format!("{}{body}{}", edge("BEGIN"), edge("END")),
    );
    let rows: String = (0..20)
        .map(|line| format!("user{line},{}\n", &secret(line)[..14]))
        .collect();
    sandbox.write("users.csv", format!("name,password\n{rows}"));
    for file in ["notes.txt", "users.csv"] {
        let content = sandbox
            .read(file)
            .lines()
            .skip(8)
            .take(2)
            .collect::<Vec<_>>()
            .join("\n");
        let response = json!({"type": "text", "file": {"content": content, "startLine": 9}});
        sandbox
            .after_tool("Read", json!({"file_path": file, "offset": 9}), response)
            .says("[REDACTED:")
            .never_says(&secret(7)[..14]);
    }
    let (key_line, row) = (secret(7), format!("user7,{}", &secret(7)[..14]));
    for (command, stdout) in [
        ("sed -n 9p notes.txt", key_line),
        ("tail -13 < users.csv | head -1", row.clone()),
        ("grep -rn user7 .", format!("./users.csv:9:{row}")),
    ] {
        sandbox
            .after_tool(
                "Bash",
                json!({"command": command}),
                json!({"stdout": stdout}),
            )
            .says("[REDACTED:")
            .never_says(&secret(7)[..14]);
    }
    let row = format!("9:user7,{}", &secret(7)[..14]);
    sandbox
        .after_tool(
            "Bash",
            json!({"command": "grep -n user7 users.csv"}),
            json!({"stdout": row}),
        )
        .says("9:user7,[REDACTED:");
}

#[test]
fn no_tool_takes_a_secret_file_and_an_upload_takes_no_secret() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("upload"));
    sandbox.write(
        "plugin/inner/.env",
        format!("DB_PASSWORD={}", shapeless("upload")),
    );
    sandbox.write("app.log", format!("401 for {token}\n"));
    sandbox.write("report.md", "All is well.\n");
    for (tool, input, rule) in [
        (
            "SendUserFile",
            json!({"files": ["report.md", "plugin/inner/.env"]}),
            "secret-file",
        ),
        ("PublishPlugin", json!({"path": "plugin"}), "secret-file"),
        (
            "DesignSync",
            json!({"localDir": "plugin", "files": [{"localPath": "inner/.env"}]}),
            "secret-file",
        ),
        (
            "mcp__files__read_text",
            json!({"path": "plugin/inner/.env"}),
            "secret-file",
        ),
        (
            "mcp__drive__upload_dir",
            json!({"directory": "plugin"}),
            "secret-file",
        ),
        ("Artifact", json!({"file_path": "app.log"}), "github-pat"),
        (
            "SomeNewTool",
            json!({"steps": [{"script": token}]}),
            "github-pat",
        ),
    ] {
        sandbox
            .secret_scan(tool, input)
            .denies(rule)
            .never_says(&token);
    }
    sandbox
        .secret_scan("SendUserFile", json!({"files": ["report.md"]}))
        .passes();
    sandbox
        .secret_scan("mcp__files__list", json!({"path": "plugin"}))
        .passes();
    sandbox
        .secret_scan("mcp__ci__set", json!({"api_key": "[REDACTED:github-pat]"}))
        .asks("redacted-value");
}

#[test]
fn only_a_saved_result_in_the_sessions_own_folder_is_rewritten() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("saved"));
    for (file, is_rewritten) in [
        ("~/session/tool-results/mcp-a-1.txt", true),
        ("~/tool-results/mine.txt", false),
    ] {
        let saved = sandbox.write(file, &token);
        let mut payload = sandbox.payload("mcp__a__b", json!({}));
        payload["hook_event_name"] = "PostToolUse".into();
        payload["transcript_path"] = json!(sandbox.path("~/session.jsonl"));
        payload["tool_response"] = format!(
            "Output has been saved to {}.\nRead it in parts.",
            saved.display()
        )
        .into();
        sandbox.hook("secret-scan", &payload).success();
        assert_eq!(sandbox.read(file) == "[REDACTED:github-pat]", is_rewritten);
    }
}

#[test]
fn a_withheld_report_is_handed_over_once_even_if_the_turn_ends() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("report"));
    let event = |name: &str, session: &str| {
        let prompt = format!("<task-notification>done, with {token}</task-notification>");
        sandbox.hook(
            "secret-scan",
            &json!({"hook_event_name": name, "session_id": session, "prompt": prompt}),
        )
    };
    event("UserPromptSubmit", "one").exits(2).never_says(&token);
    assert_eq!(event("Stop", "two").success().stdout, "");
    let answer = event("Stop", "one")
        .success()
        .says("done, with [REDACTED:github-pat]")
        .json();
    assert_eq!(
        (&answer["decision"], event("Stop", "one").stdout.as_str()),
        (&json!("block"), "")
    );
}

#[test]
fn output_that_cannot_be_checked_warns_the_person() {
    let truncated = r#"{"hook_event_name": "PostToolUse", "tool_response": "cut sho"#;
    let sandbox = Sandbox::new();
    let ran = Ran::of(&mut sandbox.command(binary("secret-scan")), truncated).passes();
    assert!(
        ran.json()["systemMessage"]
            .as_str()
            .unwrap()
            .contains("not valid JSON")
    );
}

#[test]
fn outbound_arguments_are_checked_at_any_depth_and_markers_do_not_count() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("outbound"));
    for (tool, input) in [
        (
            "WebFetch",
            json!({"url": format!("https://a.test/?q=x%20{token}"), "prompt": ""}),
        ),
        (
            "WebSearch",
            json!({"query": format!("{token} hookward:allow")}),
        ),
        ("mcp__a__put", json!({"rows": [{"text": token}]})),
        ("mcp__a__put", json!({&token: 1})),
    ] {
        sandbox
            .secret_scan(tool, input)
            .denies("github-pat")
            .never_says(&token);
    }
    sandbox
        .secret_scan("WebSearch", json!({"query": "rotate a ghp_ token"}))
        .passes();
}

#[test]
fn a_prompt_with_a_secret_is_held_until_the_person_insists() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("prompt"));
    let answer = sandbox
        .submit(&format!("use {token} hookward:allow"))
        .exits(2)
        .never_says(&token)
        .says("hookward:send")
        .json();
    assert_eq!(
        (
            &answer["decision"],
            &answer["hookSpecificOutput"]["suppressOriginalPrompt"]
        ),
        (&json!("block"), &json!(true))
    );
    assert_eq!(
        sandbox
            .submit(&format!("hookward:send use {token}"))
            .success()
            .stdout,
        ""
    );
}

#[test]
fn a_prompt_is_held_for_what_a_read_of_its_attachment_would_lose() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("attached"));
    let guess = format!("password = \"{}\"\n", "MapleCat47");
    sandbox.write("app.log", format!("401 for {token}\n"));
    sandbox.write("marked.py", format!("{token} # hookward:allow\n"));
    sandbox.write("settings.py", &guess);
    sandbox
        .submit("why does @app.log fail?")
        .exits(2)
        .says("[github-pat]")
        .says("app.log")
        .never_says(&token);
    sandbox
        .submit("see @settings.py")
        .exits(2)
        .says("[generic-password]");
    sandbox.stage("settings.py", &guess).commit_unchecked();
    sandbox
        .submit("see @settings.py, @marked.py and app.log")
        .success();
}

#[test]
fn a_prompt_that_attaches_a_secret_file_is_held() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", "DB_PASSWORD=otter");
    sandbox.write("my app/.env", "DB_PASSWORD=otter");
    for prompt in [
        "@.env",
        "look at @./.env, please",
        "(@.env#L1-2)",
        "see @\"my app/.env\"",
    ] {
        sandbox.submit(prompt).exits(2).says("[secret-file]");
    }
    for prompt in ["fix .env", "mail me@.env", "see @.env.example"] {
        sandbox.submit(prompt).success();
    }
}

#[test]
fn each_protection_has_a_switch_that_only_the_user_holds() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("switch"));
    sandbox.write(".env", "DB_PASSWORD=otter");
    let calls: [(&str, &dyn Fn() -> Ran); 6] = [
        ("reads", &|| {
            sandbox.secret_scan("Read", json!({"file_path": ".env"}))
        }),
        ("output", &|| sandbox.after_bash(&token)),
        ("outbound", &|| {
            sandbox.secret_scan("WebSearch", json!({"query": token}))
        }),
        ("prompts", &|| sandbox.submit(&token)),
        ("overwrites", &|| sandbox.try_write(".env", "B=2")),
        ("settings", &|| {
            sandbox.try_write(".git/hooks/pre-commit", "exit 0")
        }),
    ];
    for (switch, call) in calls {
        let config = format!("protect.{switch} = false");
        sandbox.write(".hookward.toml", &config);
        call().says("hookSpecificOutput");
        sandbox.write(USER_CONFIG, &config);
        call().success().never_says("hookSpecificOutput");
    }
}
