//! The hooks tell each agent from its payload, reach one verdict, and give it in that agent's form.

use serde_json::json;

use super::dialect::Dialect::{Codex, Copilot, CopilotAsClaude, Cursor, Gemini, OpenCode};
use super::dialect::{DIALECTS, Dialect};
use super::{TOKEN_RULE, token};
use crate::support::{Ran, Sandbox, binary};

const PATCHERS: [Dialect; 4] = [Codex, Copilot, CopilotAsClaude, OpenCode];

#[test]
fn calls_get_the_same_verdict_in_every_dialect() {
    let (sandbox, secret) = (Sandbox::with_repository(), token("calls"));
    sandbox.write(".env", format!("API_TOKEN={}\n", token("env")));
    sandbox.write("a.py", "one\n");
    sandbox.write("old.py", format!("key = '{secret}'\n"));
    sandbox.write("~/.gemini/oauth_creds.json", "{}");
    for dialect in DIALECTS {
        for (tool, expected) in [
            (dialect.shell("ls"), ""),
            (dialect.read("a.py"), ""),
            (dialect.write("b.py", "two"), ""),
            (dialect.edit("a.py", "one", "two"), ""),
            (
                dialect.edit("old.py", &format!("key = '{secret}'"), "key = None"),
                "",
            ),
            (dialect.write("docs/gemini.md", "A page."), ""),
            (
                dialect.write("b.py", &format!("key = '{secret}'")),
                "at b.py:1",
            ),
            (dialect.edit("a.py", "one", &secret), TOKEN_RULE),
            (("demo_put", json!({"text": secret})), TOKEN_RULE),
            (dialect.read(".env"), "[secret-"),
            (dialect.read("~/.gemini/oauth_creds.json"), "[secret-"),
            (
                dialect.shell("git commit --no-verify -m x"),
                "[hook-bypass]",
            ),
            (dialect.shell("git push"), "[push]"),
            (
                ("run_in_terminal", json!({"command": "git push"})),
                "[push]",
            ),
            (
                ("read_many_files", json!({"include": [".env"]})),
                "[secret-",
            ),
            (dialect.shell("echo more >> GEMINI.md"), "[memory-write]"),
        ] {
            assert!(!dialect.expect(&sandbox, tool, expected).contains(&secret));
        }
    }
}

#[test]
fn a_command_is_judged_in_the_folder_that_its_call_names() {
    let sandbox = Sandbox::new();
    sandbox.write("sub/.env", format!("API_TOKEN={}\n", token("sub")));
    sandbox.write("other/a.txt", "x");
    for (dialect, field) in [
        (Gemini, "dir_path"),
        (OpenCode, "workdir"),
        (Cursor, "cwd"),
        (Cursor, "working_directory"),
    ] {
        for (folder, expected) in [("sub", "[secret-exposure]"), ("other", "")] {
            let mut tool = dialect.shell("find . -type f | xargs cat");
            // Cursor sends this one even when another names the folder.
            tool.1["cwd"] = json!("");
            tool.1[field] = json!(folder);
            dialect.expect(&sandbox, tool, expected);
        }
    }
    let mut tool = Gemini.shell("find . -type f | xargs cat");
    tool.1["working_directory"] = json!("other");
    Gemini.expect(&sandbox, tool, "[secret-exposure]");
}

#[test]
fn a_search_that_is_aimed_at_a_secret_file_is_denied() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", format!("API_TOKEN={}\n", token("search")));
    for (dialect, tool) in [
        (
            Gemini,
            (
                "grep_search",
                json!({"pattern": "API", "include_pattern": ".env*"}),
            ),
        ),
        (
            Copilot,
            (
                "grep",
                json!({"pattern": "API", "paths": ["src", ".env"], "output_mode": "content"}),
            ),
        ),
        (
            OpenCode,
            ("grep", json!({"pattern": "API", "path": ".env"})),
        ),
        (Cursor, ("Grep", json!({"pattern": "API", "path": ".env"}))),
    ] {
        dialect.expect(&sandbox, tool, "[secret-file]");
    }
}

#[test]
fn a_patch_keeps_a_secret_file_under_a_guarded_name() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", format!("API_TOKEN={}\n", token("move")));
    for (target, expected) in [("notes.txt", "[secret-file]"), (".env.local", "")] {
        let body = format!("*** Update File: .env\n*** Move to: {target}\n@@\n+A=1");
        Codex.expect(&sandbox, Codex.patch(&body), expected);
    }
}

#[test]
fn copilots_arguments_may_come_as_a_string_of_json() {
    let arguments = json!({"command": "git push"}).to_string();
    Copilot.expect(&Sandbox::new(), ("bash", json!(arguments)), "[push]");
}

#[test]
fn copilots_edit_may_leave_out_the_new_text() {
    let edit = ("edit", json!({"path": "a.txt", "old_str": "one"}));
    Copilot.expect(&Sandbox::new(), edit, "");
}

#[test]
fn the_quotes_that_opencode_puts_round_a_prompt_do_not_hide_the_override() {
    let sandbox = Sandbox::new();
    let prompt = OpenCode.prompt(
        &sandbox,
        &format!("\"hookward:send use {}\"", token("sent")),
    );
    assert_eq!(
        OpenCode.stop_in(&sandbox.hook("secret-scan", &prompt)),
        None
    );
}

#[test]
fn a_question_becomes_a_denial_that_says_how_to_go_on() {
    let sandbox = Sandbox::with_repository();
    for dialect in DIALECTS {
        let reason = dialect.expect(
            &sandbox,
            dialect.shell("CLAUDE_ALLOW_PUSH=1 git push"),
            "[push]",
        );
        assert_eq!(
            reason.contains("push from their own shell"),
            !dialect.asks(),
            "{reason}"
        );
    }
    let payload = Copilot.before(&sandbox, Copilot.shell("hookward uninstall"));
    assert_eq!(
        sandbox.hook("bash-guard", &payload).json()["permissionDecision"],
        "ask"
    );
}

#[test]
fn a_healthy_instruction_edit_that_cannot_be_asked_about_waits_for_review() {
    for (dialect, file) in [
        (Codex, "AGENTS.md"),
        (Gemini, "GEMINI.md"),
        (OpenCode, ".github/copilot-instructions.md"),
    ] {
        let sandbox = Sandbox::with_repository();
        sandbox.write(
            file,
            "- Indent with tabs.\n- Name tests for what they prove.\n",
        );
        let first = dialect.edit(file, "- Indent with tabs.", "- Indent with spaces.");
        dialect.expect(&sandbox, first, "[memory-proposal]");
        let second = dialect.edit(
            file,
            "- Name tests for what they prove.",
            "- Keep tests quick.",
        );
        dialect.expect(&sandbox, second, "[memory-proposal]");
        assert!(sandbox.read(file).contains("tabs"));

        sandbox
            .hookward(&["memory", "review", "--accept-all"])
            .success();
        assert_eq!(
            sandbox.read(file),
            "- Indent with spaces.\n- Keep tests quick.\n"
        );
    }
}

#[test]
fn each_file_of_a_patch_is_judged_under_its_own_projects_config() {
    let (sandbox, secret) = (Sandbox::with_repository(), token("patch"));
    sandbox.git(&["init", "-q", "../lenient"]).success();
    sandbox.write(
        "~/lenient/.hookward.toml",
        "[secrets]\nallow_paths = [\"a.txt\"]\n",
    );
    sandbox.write("old.txt", format!("one\n{secret}\n"));
    sandbox.write("AGENTS.md", "- Indent with tabs.\n");
    let allowed = format!("*** Add File: ../lenient/a.txt\n+{secret}");
    let moved = "*** Update File: old.txt\n*** Move to: new.txt\n@@\n-one\n+";
    for dialect in PATCHERS {
        for (body, expected) in [
            (format!("*** Add File: a.txt\n+x\n{allowed}"), ""),
            (
                format!("{allowed}\n*** Add File: a.txt\n+{secret}"),
                "No file in this patch was changed",
            ),
            (format!("{moved}two"), ""),
            (format!("{moved}{}", token("another")), "at new.txt:1"),
            (
                format!(
                    "*** Update File: old.txt\n@@\n-not there\n+{}",
                    token("another")
                ),
                TOKEN_RULE,
            ),
            ("*** Delete File: old.txt".to_owned(), ""),
            ("*** Delete File: AGENTS.md".to_owned(), "[memory-write]"),
            ("nothing".to_owned(), "[bad-payload]"),
        ] {
            dialect.expect(&sandbox, dialect.patch(&body), expected);
        }
    }
}

#[test]
fn every_agents_hooks_are_protected_from_every_agent() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.codex/config.toml", "model = \"a\"\n");
    sandbox.write("~/.gemini/settings.json", "// Mine.\n{\"theme\": \"a\"}\n");
    let protection = "[self-protection]";
    for (tool, expected) in [
        (Gemini.edit("~/.codex/config.toml", "\"a\"", "\"b\""), ""),
        (Gemini.edit("~/.gemini/settings.json", "\"a\"", "\"b\""), ""),
        (Gemini.write("opencode.jsonc", "{\"model\": \"a\",}"), ""),
        (Gemini.shell("codex exec 'explain --disable hooks'"), ""),
        (
            Gemini.edit(
                "~/.codex/config.toml",
                "\"a\"",
                "\"a\"\n[features]\nhooks = false",
            ),
            "`features.hooks`",
        ),
        (
            Gemini.write(
                ".gemini/settings.json",
                "{\"hooksConfig\": {\"enabled\": false}}",
            ),
            "`hooksConfig`",
        ),
        (Gemini.write("~/.codex/hooks.json", "{}"), protection),
        (
            Gemini.shell("rm ~/.copilot/hooks/hookward.json"),
            protection,
        ),
        (
            Gemini.shell("echo > ~/.config/opencode/plugins/hookward.js"),
            protection,
        ),
        (Gemini.shell("codex exec --disable hooks hello"), protection),
        (Gemini.shell("codex -c features.hooks=false"), protection),
        (Codex.shell("gemini -p '/hooks disable-all'"), protection),
        (
            Codex.shell("gemini -p 'Why does src/hooks disable it?'"),
            "",
        ),
        (Gemini.shell("CODEX_HOME=/tmp/x codex exec hi"), protection),
        (Gemini.shell("CODEX_HOME=/tmp/x ./run-tests"), ""),
        (Gemini.shell("opencode run --pure hello"), protection),
        (Gemini.shell("unset CODEX_THREAD_ID; ./release"), protection),
    ] {
        Gemini.expect(&sandbox, tool, expected);
    }
    Cursor.expect(
        &sandbox,
        ("Delete", json!({"file_path": "~/.cursor/hooks.json"})),
        protection,
    );
}

#[test]
fn an_output_is_replaced_in_the_form_that_each_agent_obeys() {
    let (sandbox, secret) = (Sandbox::new(), token("output"));
    for (dialect, pointer) in [
        (Codex, "/reason"),
        (Gemini, "/reason"),
        (Copilot, "/modifiedResult/textResultForLlm"),
        (CopilotAsClaude, "/modifiedResult/textResultForLlm"),
        (OpenCode, "/output/output"),
        (Cursor, "/updated_mcp_tool_output/output"),
    ] {
        let after = |text: &str| dialect.after(&sandbox, ("MCP:get", json!({})), text);
        let ran = sandbox
            .hook("secret-scan", &after(&format!("before {secret} after")))
            .success()
            .never_says(&secret);
        let text = ran
            .json()
            .pointer(pointer)
            .unwrap()
            .as_str()
            .unwrap()
            .to_owned();
        assert!(
            text.starts_with("before [REDACTED") && text.contains("] after"),
            "{text}"
        );

        let clean = sandbox.hook("secret-scan", &after("clean")).success();
        assert_eq!(
            clean.stdout.trim(),
            if dialect == Cursor { "{}" } else { "" }
        );
    }
}

#[test]
fn a_prompt_with_a_secret_is_held_in_the_form_that_each_agent_obeys() {
    let (sandbox, secret) = (Sandbox::new(), token("prompt"));
    for dialect in DIALECTS {
        let (key, held) = match dialect {
            Cursor => ("continue", json!(false)),
            Gemini | OpenCode => ("decision", json!("deny")),
            _ => ("decision", json!("block")),
        };
        let ran = sandbox.hook(
            "secret-scan",
            &dialect.prompt(&sandbox, &format!("Use {secret}")),
        );
        // With this key in the answer, Codex sends the prompt.
        let ran = ran
            .success()
            .says(TOKEN_RULE)
            .never_says("suppressOriginalPrompt")
            .never_says(&secret);
        assert_eq!(ran.json()[key], held);
        sandbox
            .hook("secret-scan", &dialect.prompt(&sandbox, "Hello"))
            .success()
            .never_says(&held.to_string());
    }
}

#[test]
fn a_payload_that_is_cut_short_is_refused_in_its_own_dialect() {
    let sandbox = Sandbox::new();
    let cut = |payload: serde_json::Value| {
        let json = payload.to_string();
        Ran::of(
            &mut sandbox.command(binary("secret-scan")),
            &json[..json.find("CUT").unwrap()],
        )
    };
    for dialect in DIALECTS {
        let ran = cut(dialect.before(&sandbox, dialect.write("a.txt", "CUT")));
        assert!(
            dialect.stop_in(&ran).unwrap().starts_with("[bad-payload]"),
            "{ran:#?}"
        );
    }
    for (dialect, pointer) in [
        (Codex, "/reason"),
        (Gemini, "/reason"),
        (Copilot, "/modifiedResult/textResultForLlm"),
        (OpenCode, "/reason"),
    ] {
        let answer = cut(dialect.after(&sandbox, dialect.shell("ls"), "CUT"))
            .success()
            .json();
        assert!(
            answer
                .pointer(pointer)
                .unwrap()
                .to_string()
                .contains("withheld"),
            "{answer}"
        );
    }
}

#[test]
fn a_call_in_an_unknown_dialect_is_an_error() {
    let sandbox = Sandbox::new();
    for payload in [
        json!({"hook_event_name": "pre_run", "tool_name": "sh", "tool_input": {"command": "ls"}}),
        json!({"hook_event_name": "willRunCommand", "command": "ls"}),
        json!({"action": "pre_run", "tool_info": {"command_line": "ls"}}),
    ] {
        for hook in ["secret-scan", "bash-guard", "memory-gate"] {
            sandbox.hook(hook, &payload).denies("bad-payload");
        }
    }
}

#[test]
fn copilot_holds_a_prompt_that_mentions_a_secret_file() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", format!("API_TOKEN={}\n", token("mention")));
    for dialect in [Copilot, CopilotAsClaude] {
        let prompt = dialect.prompt(&sandbox, "What is wrong with @.env?");
        sandbox
            .hook("secret-scan", &prompt)
            .says("would attach .env");
    }
}

#[test]
fn what_copilot_types_into_a_shell_is_judged_as_a_command() {
    let (sandbox, secret) = (Sandbox::with_repository(), token("typed"));
    for (tool, input, expected) in [
        ("write_bash", "git push", "[push]"),
        ("write_bash", "ls{enter}git push{enter}", "[push]"),
        ("write_bash", "git pusj{backspace}h{enter}", "[push]"),
        ("write_bash", &format!("{secret}{{enter}}"), TOKEN_RULE),
        ("write_bash", "y{enter}", ""),
        ("write_bash", "{down}{down}{enter}", ""),
        ("write_bash", "print(len(rows)){enter}", ""),
        ("write_powershell", "git push{enter}", "[unreadable]"),
        ("write_powershell", "Get-ChildItem{enter}", ""),
    ] {
        let arguments = json!({"shellId": "1", "input": input, "delay": 5});
        Copilot.expect(&sandbox, (tool, arguments), expected);
    }
    let arguments = json!({"command": "Get-Content .env", "description": "Read."});
    Copilot.expect(&sandbox, ("powershell", arguments), "[unreadable]");
}
