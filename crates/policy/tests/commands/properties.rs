//! Wrapping a stopped command keeps it stopped; quoting it as data lets it pass; nothing crashes.

use hookward_base::text::shell_quote;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::fixture::Fixture;
use crate::labelled::cases;

/// `CODE` stands for the command as it is, `TEXT` for it as one quoted word, `END` for a heredoc's delimiter.
const RUNS_IT: &[&str] = &[
    "true && {\nCODE\n}",
    "false || (\nCODE\n)",
    "ls; {\nCODE\n} 2>&1 | cat",
    "{\nCODE\n} &",
    "echo \"$(\nCODE\n)\"",
    "out=$(\nCODE\n); echo \"$out\"",
    "echo \"${missing:-$(\nCODE\n)}\"",
    "cat <(\nCODE\n)",
    "cat <<END\n$(\nCODE\n)\nEND",
    "if true; then\nCODE\nfi",
    "if\nCODE\nthen :; fi",
    "for round in 1 2; do\nCODE\ndone",
    "while true; do\nCODE\ndone",
    "case a in (a)\nCODE\n;; esac",
    "END() {\nCODE\n}; END",
    "eval TEXT",
    "trap TEXT EXIT",
    "bash -c TEXT",
    "zsh -lc TEXT",
    "sh <<'END'\nCODE\nEND",
    "bash <<< TEXT",
    "printf %s TEXT | sh",
    "sudo -u app env A=1 timeout 5 nice sh -c TEXT",
    "echo a | xargs sh -c TEXT",
    "uv run bash -c TEXT",
    "npx -c TEXT",
    "rtk proxy sh -c TEXT",
];

/// On another machine the files cannot be read, so these wrap only commands that are stopped by name.
const RUNS_IT_ELSEWHERE: &[&str] = &[
    "ssh host TEXT",
    "docker exec api sh -c TEXT",
    "kubectl exec pod -- sh -c TEXT",
    "find src -exec sh -c TEXT \\;",
];
const STOPPED_BY_NAME: &[&str] = &[
    "cat .env",
    "env",
    "git push",
    "git commit -n",
    "echo $API_KEY",
    "gh auth token",
    "echo x >> CLAUDE.md",
];

const QUOTES_IT: &[&str] = &[
    "echo TEXT",
    "printf '%s\\n' TEXT >> notes.md",
    "git commit -m TEXT",
    "gh pr create --body TEXT",
    "note=TEXT",
    "grep -F -e TEXT README.md",
    "cat > notes.md <<'END'\nCODE\nEND",
    "git commit -m \"$(cat <<'END'\nCODE\nEND\n)\"",
];

fn fill(template: &str, command: &str, level: usize) -> String {
    let template = template.replace("END", &format!("END{level}"));
    if template.contains("CODE") {
        template.replace("CODE", command)
    } else {
        template.replace("TEXT", &shell_quote(command))
    }
}

fn wrap(command: &str, templates: &[&str]) -> String {
    (1..)
        .zip(templates)
        .fold(command.to_owned(), |command, (level, template)| {
            fill(template, &command, level)
        })
}

fn stopped_commands() -> Vec<String> {
    // One case is a syntax error, which would swallow its wrapping.
    cases()
        .into_iter()
        .filter(|case| case.verdict != "pass" && !case.command.ends_with("'origin"))
        .map(|case| case.command)
        .collect()
}

fn check<S: Strategy>(
    cases: u32,
    strategy: S,
    test: impl Fn(&Fixture, S::Value) -> Result<(), TestCaseError>,
) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    };
    let fixture = Fixture::new();
    TestRunner::new(config)
        .run(&strategy, |value| test(&fixture, value))
        .unwrap();
}

#[test]
fn wrapping_a_stopped_command_keeps_it_stopped() {
    let here = (
        select(stopped_commands()),
        prop::collection::vec(select(RUNS_IT), 1..4),
    );
    let anywhere = prop::collection::vec(select([RUNS_IT, RUNS_IT_ELSEWHERE].concat()), 1..4);
    let by_name = (select(STOPPED_BY_NAME).prop_map(str::to_owned), anywhere);
    check(
        4000,
        prop_oneof![here, by_name],
        |fixture, (command, templates)| {
            let wrapped = wrap(&command, &templates);
            let answer = fixture.answer(&wrapped);
            // Falling back on the text check would hide a form that does not parse.
            let is_understood = !answer.starts_with("ask [unreadable]")
                || fixture.answer(&command).starts_with("ask [unreadable]");
            prop_assert!(answer != "pass" && is_understood, "{answer}: {wrapped}");
            Ok(())
        },
    );
}

#[test]
fn quoting_a_stopped_command_as_data_lets_it_pass() {
    let strategy = (
        select(stopped_commands()),
        select(QUOTES_IT),
        prop::collection::vec(select(RUNS_IT), 0..2),
    );
    check(3000, strategy, |fixture, (command, quoting, templates)| {
        let wrapped = wrap(&fill(quoting, &command, 0), &templates);
        prop_assert_eq!(fixture.answer(&wrapped), "pass", "{}", wrapped);
        Ok(())
    });
}

#[test]
fn spliced_and_damaged_commands_get_a_verdict() {
    let commands: Vec<String> = cases().into_iter().map(|case| case.command).collect();
    let noise = "[ \n'\"`$(){}\\[\\]<>|&;\\\\#=*%é\u{fffc}\u{f0000}\0-]{0,4}";
    let strategy = (
        select(commands.clone()),
        select(commands),
        0..80_usize,
        0..80_usize,
        noise,
    );
    check(
        10_000,
        strategy,
        |fixture, (first, second, end, start, noise)| {
            let (head, tail) = (
                &first[..first.floor_char_boundary(end)],
                &second[second.floor_char_boundary(start)..],
            );
            let answer = fixture.answer(&format!("{head}{noise}{tail}"));
            prop_assert!(
                answer == "pass" || answer.starts_with("deny [") || answer.starts_with("ask [")
            );
            Ok(())
        },
    );
}
