//! The model-labelled commands in `cases/`, and the guards' own examples.
//!
//! A case is `deny [rule]`, `ask [rule]` or `pass`, a space and the command. Further lines of it start with `   | `.

use std::fs;
use std::path::Path;

use hookward_policy::GUARDS;

use crate::fixture::{Fixture, MEMORY};

pub(crate) struct Case {
    pub(crate) verdict: String,
    pub(crate) command: String,
}

pub(crate) fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/commands/cases");
    let mut files: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    let mut cases = Vec::<Case>::new();
    for file in files {
        let text = fs::read_to_string(file)
            .unwrap()
            .replace("{{memory}}", MEMORY);
        for line in text
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            if let Some(more) = line.strip_prefix("   |") {
                cases.last_mut().unwrap().command +=
                    &format!("\n{}", more.strip_prefix(' ').unwrap_or(more));
            } else {
                let end = if line.starts_with("pass ") {
                    "pass".len()
                } else {
                    line.find(']').unwrap() + 1
                };
                let (verdict, command) = (&line[..end], &line[end + 1..]);
                cases.push(Case {
                    verdict: verdict.to_owned(),
                    command: command.to_owned(),
                });
            }
        }
    }
    cases
}

#[test]
fn every_labelled_command_gets_its_verdict() {
    let (fixture, cases) = (Fixture::committed(), cases());
    let answers = cases
        .iter()
        .map(|case| (case, fixture.answer(&case.command)));
    let wrong = answers.filter(|(case, answer)| !answer.starts_with(&case.verdict));
    let report: Vec<_> = wrong
        .map(|(case, answer)| format!("{} {}\n    got {answer}", case.verdict, case.command))
        .collect();
    assert!(
        cases.len() > 1000 && report.is_empty(),
        "{}",
        report.join("\n")
    );
}

#[test]
fn each_guard_treats_its_examples_as_documented() {
    let fixture = Fixture::new();
    for guard in &GUARDS {
        let (stopped, passing) = guard.examples;
        for command in stopped {
            assert!(
                fixture.answer(command).contains(&format!("[{}]", guard.id)),
                "{command}"
            );
        }
        passing
            .iter()
            .for_each(|command| fixture.expect(command, "pass"));
    }
}

#[test]
fn a_folder_copied_over_the_project_is_judged_by_what_it_replaces() {
    let fixture = Fixture::new();
    fixture.write("starter/.env", "PORT=1\n");
    fixture.expect("cp -r starter/. .", "ask [secret-loss]");
    fixture.expect(
        "cp -rn starter/. .; cp -r starter docs; rsync -a --exclude .env starter/ .",
        "pass",
    );
    fixture.write("starter/CLAUDE.md", "# Other\n");
    fixture.expect("rsync -a starter/ backend", "deny [memory-write]");
}

#[test]
fn a_file_is_not_rewritten_with_the_marker_that_hid_its_secret() {
    let fixture = Fixture::new();
    fixture.write(
        "app.yml",
        &format!("token: {}\n", fixture.env.var("TOKEN").unwrap().display()),
    );
    let seen = "token: [REDACTED:generic-api-key]";
    for command in [
        format!("cat > app.yml <<'END'\nport: 1\n{seen}\nEND"),
        format!("echo '{seen}' | tee app.yml"),
        format!("echo '{seen}' > new.yml && mv new.yml app.yml"),
        format!("python3 -c \"open('app.yml', 'w').write('{seen}')\""),
    ] {
        fixture.expect(&command, "deny [redacted-value]");
    }
    fixture.expect(&format!("echo '{seen}' > copy.yml"), "ask [redacted-value]");
    fixture.expect(
        "curl -H 'Authorization: Bearer [REDACTED:github-pat]' localhost",
        "ask [redacted-value]",
    );
    fixture.expect(
        "echo 'Tokens show as `[REDACTED:github-pat]` in output.' >> notes.md",
        "pass",
    );
}
