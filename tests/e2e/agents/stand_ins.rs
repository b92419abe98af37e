//! What is checked before a call because the agent would not let it be checked later.

use serde_json::json;

use super::dialect::Dialect::{Codex, Cursor, Gemini};
use super::{TOKEN_RULE, token};
use crate::support::{Ran, Sandbox, binary};

#[test]
fn under_gemini_a_commit_is_scanned_with_all_that_its_command_would_stage() {
    let (sandbox, secret) = (Sandbox::with_repository(), token("commit"));
    let expect = |command: &str, expected: &str| {
        assert!(
            !Gemini
                .expect(&sandbox, Gemini.shell(command), expected)
                .contains(&secret)
        )
    };
    sandbox.write("old.txt", token("old"));
    sandbox.write("tracked.txt", "one\n");
    sandbox.write(".gitignore", "ignored.txt\n");
    sandbox.git(&["add", "."]).success();
    sandbox.git(&["commit", "-qm", "first"]).success();
    sandbox.write("old.txt", format!("more\n{}", token("old")));
    sandbox.write("ignored.txt", &secret);
    expect("git add -A && git commit -m x", "");
    expect("git add -f ignored.txt && git commit -m x", TOKEN_RULE);

    sandbox.write("sub/new.txt", &secret);
    let objects = sandbox.git(&["count-objects"]).stdout;
    expect("git commit -am x", "");
    expect("git add old.txt not-yet.txt && git commit -m x", "");
    expect("git commit -m x && git add .", "");
    expect("git add . && git commit -m x", "at sub/new.txt:1");
    expect(
        "cd sub && git add new.txt; cd ..; git commit -m x",
        TOKEN_RULE,
    );
    expect("git add $(./list) && git commit -m x", TOKEN_RULE);
    Codex.expect(&sandbox, Codex.shell("git add . && git commit -m x"), "");
    assert_eq!(sandbox.git(&["count-objects"]).stdout, objects);
    assert_eq!(sandbox.git(&["diff", "--cached", "--name-only"]).stdout, "");

    sandbox.write("tracked.txt", &secret);
    expect("git commit -am x", "at tracked.txt:1");
    expect("git commit -m x tracked.txt", TOKEN_RULE);
    sandbox.git(&["add", "tracked.txt"]).success();
    sandbox.write("tracked.txt", "mended\n");
    expect("git commit -m x", TOKEN_RULE);
    expect("git add tracked.txt && git commit -m x", "");
}

#[test]
fn under_gemini_the_first_commit_of_a_repository_that_is_yet_to_be_made_is_scanned() {
    let sandbox = Sandbox::new();
    let command = || Gemini.shell("git init && git add . && git commit -m first");
    sandbox.write("a.txt", "clean\n");
    Gemini.expect(&sandbox, command(), "");
    sandbox.write(".env", "DEBUG=1\n");
    Gemini.expect(&sandbox, command(), ".env, which this would commit");
    assert!(!sandbox.path(".git").exists());
}

#[test]
fn under_cursor_a_read_that_would_show_a_secret_is_denied() {
    let (sandbox, secret) = (Sandbox::new(), token("read"));
    sandbox.write("app.py", format!("key = '{secret}'\n"));
    Cursor.expect(&sandbox, Cursor.read("app.py"), TOKEN_RULE);
    Cursor.expect(&sandbox, Cursor.shell("head -n 5 app.py"), TOKEN_RULE);
    for (command, expected) in [
        ("sed -n 1,5p app.py", TOKEN_RULE),
        ("grep -n key app.py", TOKEN_RULE),
        ("awk 1 app.py", TOKEN_RULE),
        ("grep -c key app.py", ""),
        ("sed -i s/key/k/ app.py", ""),
    ] {
        Cursor.expect(&sandbox, Cursor.shell(command), expected);
    }
    let search = ("Grep", json!({"pattern": "key", "path": "app.py"}));
    Cursor.expect(&sandbox, search, TOKEN_RULE);
    Cursor.expect(&sandbox, Cursor.shell("hookward redact < app.py"), "");
    Gemini.expect(&sandbox, Gemini.read("app.py"), "");

    for (content, is_denied) in [(secret.as_str(), true), ("clean", false)] {
        let payload = json!({
            "hook_event_name": "beforeReadFile", "cursor_version": "2.5.25", "workspace_roots": [sandbox.project],
            "file_path": sandbox.path("unsaved.py"), "content": content,
        });
        let ran = Ran::of(
            &mut sandbox.command(binary("secret-scan")),
            format!("\u{feff}{payload}"),
        );
        assert_eq!(
            Cursor.stop_in(&ran.never_says(&secret)).is_some(),
            is_denied
        );
    }
    let shown = Cursor.after(&sandbox, Cursor.shell("./run"), &secret);
    sandbox
        .hook("secret-scan", &shown)
        .success()
        .says("Rotate it now")
        .never_says(&secret);
}

#[test]
fn under_cursor_a_search_of_a_folder_is_denied_if_it_would_print_a_secret() {
    let (sandbox, secret) = (Sandbox::with_repository(), token("folder"));
    sandbox.write("src/app.py", format!("import os\nkey = '{secret}'\n"));
    sandbox.write("docs/keys.md", "Each key is in the vault.\n");
    sandbox.write(".gitignore", "dist/\n");
    sandbox.write("dist/app.js", format!("built = '{secret}'\n"));
    sandbox.write("lib/deep/main.rs", format!("let held = \"{secret}\";\n"));
    let shown = "in src/app.py, which this would show";
    for (arguments, expected) in [
        (json!({"pattern": "key"}), shown),
        (json!({"pattern": "KEY", "-i": true, "path": "src"}), shown),
        (json!({"pattern": "import", "-A": 1}), shown),
        (json!({"pattern": "key", "glob": "**/*.{py,js}"}), shown),
        (json!({"pattern": "import"}), ""),
        (json!({"pattern": "built"}), ""),
        (json!({"pattern": "built", "glob": "*.js"}), ""),
        (json!({"pattern": "key", "path": "docs"}), ""),
        (json!({"pattern": "key", "glob": "*.md"}), ""),
        (json!({"pattern": "key", "output_mode": "count"}), ""),
    ] {
        assert!(
            !Cursor
                .expect(&sandbox, ("Grep", arguments), expected)
                .contains(&secret)
        );
    }
    for (command, expected) in [
        ("grep -rn key .", shown),
        ("cd src && rg 'key|other'", shown),
        ("git grep key -- '*.py'", shown),
        ("grep -r built", "in dist/app.js"),
        ("rg -t rust held", "in lib/deep/main.rs"),
        ("rg held -g '**/deep/*.rs'", "in lib/deep/main.rs"),
        ("rg key -g 'src/**/*.py'", shown),
        ("rg key -g 'src/**' src", shown),
        ("ls | rg -e key src", shown),
        ("git grep --max-depth 1 key", shown),
        ("rg -t python held", ""),
        ("rg --version", ""),
        ("rg built", ""),
        ("rg -l key", ""),
        ("rg -o key", ""),
        ("ls | rg key", ""),
        ("rg key -g '!src/**'", ""),
        ("grep -r key --exclude=app.py .", ""),
    ] {
        Cursor.expect(&sandbox, Cursor.shell(command), expected);
    }
    Gemini.expect(&sandbox, Gemini.shell("grep -rn key ."), "");
}
