//! Env files are judged by what they hold, and `secrets.files` adds others by name.

use serde_json::json;

use crate::fixture::{Fixture, random};

const HARMLESS: &str =
    "# Local settings\nPORT=3000\nAPI_URL=http://localhost:8100\nAPI_KEY=<YOUR_API_KEY>\n";

fn tool_answers(fixture: &Fixture, file: &str) -> [String; 3] {
    [
        fixture.answer_to("Read", json!({"file_path": file})),
        fixture.answer_to(
            "Grep",
            json!({"pattern": ".", "path": file, "output_mode": "content"}),
        ),
        fixture.answer_to("Write", json!({"file_path": file, "content": "PORT=1\n"})),
    ]
}

#[test]
fn a_harmless_env_file_is_ordinary_to_every_tool_until_one_value_is_doubtful() {
    let fixture = Fixture::committed();
    let commands = "cat web/.env\ndiff web/.env .env.example\ngrep -r . web\ncp web/.env web.txt\ncp .env.example web/.env\nrm -r web";
    fixture.write("web/.env", HARMLESS);
    fixture.expect_all("pass", commands);
    fixture.expect("cp .env.example docs/.env && cat docs/.env", "pass");
    fixture.expect("cp .env docs/.env && cat docs/.env", "deny");
    assert_eq!(tool_answers(&fixture, "web/.env"), ["pass"; 3]);
    fixture.expect_all(
        "deny [secret-exposure]",
        "cat web/.env .env\ncat .env >> web/.env; cat web/.env\n./make-key >> web/.env; cat web/.env\ngit add -f web/.env\nssh host cat web/.env",
    );

    fixture.write("web/.env", &format!("{HARMLESS}THING={}\n", random(40, 24)));
    assert!(
        commands
            .lines()
            .all(|command| fixture.answer(command) != "pass")
    );
    let answers = tool_answers(&fixture, "web/.env");
    assert!(!answers.contains(&"pass".to_owned()), "{answers:?}");
    for refusal in [&answers[0], &answers[1], &fixture.answer("cat web/.env")] {
        assert!(refusal.contains("hookward env show"), "{refusal}");
    }
}

#[test]
fn a_template_vouches_for_a_value_only_once_it_is_committed() {
    let fixture = Fixture::committed();
    for file in ["web/.env", "web/.env.example"] {
        fixture.write(file, "DB_PASSWORD=sunflower\n");
    }
    fixture.expect("cat web/.env", "deny");
    fixture.prepare("git add web/.env.example; git commit -qm Template");
    fixture.expect("cat web/.env", "pass");
}

#[test]
fn git_is_judged_by_the_version_that_it_would_print() {
    let fixture = Fixture::committed();
    fixture.expect_all("pass", "git diff .env\ngit diff HEAD -- .env .env.local");
    fixture.expect_all(
        "deny",
        "git diff --no-index .env .env.example\ngit diff .env /dev/null",
    );
    fixture.prepare("cp .env .env.test; git add .env.test; git commit -qm Leak");
    fixture.write(".env.test", HARMLESS);
    fixture.expect_all("deny", "git diff .env.test\ngit show HEAD:.env.test");
    fixture.prepare("git commit -qam Clean; echo DEBUG=1 >> .env.test");
    fixture.expect_all("pass", "git diff .env.test\ngit show HEAD:.env.test");
    fixture.expect_all(
        "deny",
        "git diff HEAD~ .env.test\ngit show HEAD~:.env.test\ngit log -p .env.test",
    );
}

#[test]
fn listed_files_are_secret_whatever_they_hold() {
    let fixture = Fixture::committed();
    fixture.write(
        ".hookward.toml",
        "secrets.files = [\"config/*.local.{py,ini}\", \"vault/\", \".env.ci\"]",
    );
    fixture.write(
        "~/.config/hookward/config.toml",
        "secrets.files = [\"~/keys/**/*.txt\"]",
    );
    for file in [
        "config/site.local.py",
        "docs/vault/deep/a.md",
        ".env.ci",
        "~/keys/a/b.txt",
    ] {
        fixture.write(file, "colour = teal\n");
        fixture.expect_all(
            "deny [secret-exposure]",
            &format!("cat {file}\nhead -1 {file}\ngrep colour {file}"),
        );
        let answers = tool_answers(&fixture, file);
        assert!(!answers.contains(&"pass".to_owned()), "{file}: {answers:?}");
    }
    fixture.expect("grep -r teal config", "deny [secret-exposure]");
    fixture.write("config/site.py", "colour = teal\n");
    fixture.expect_all("pass", "cat config/site.py\ngrep -r shape config");
}
