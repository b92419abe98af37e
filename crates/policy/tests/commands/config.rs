//! What the user's and the project's config, and git's, can and cannot change.

use crate::fixture::Fixture;

const USER: &str = "~/.config/hookward/config.toml";
const PROJECT: &str = ".hookward.toml";

fn configured(file: &str, text: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.write(file, text);
    fixture
}

#[test]
fn the_user_chooses_what_a_push_gets() {
    configured(USER, "[bash]\npush = 'ask'").expect("git push", "ask [push]");
    configured(USER, "[bash]\npush = 'pass'").expect("CLAUDE_ALLOW_PUSH=1 git push", "pass");
    let mut fixture = Fixture::new();
    fixture.env = fixture.env.with_var("CLAUDE_ALLOW_PUSH", "1");
    fixture.expect("git push", "pass");
    fixture.expect("git push --no-verify", "deny [hook-bypass]");
}

#[test]
fn a_project_cannot_loosen_anything() {
    for setting in [
        "push = 'pass'",
        "disable = ['push']",
        "wrappers = ['git']",
        "default_production = false",
    ] {
        let fixture = configured(PROJECT, &format!("[bash]\n{setting}"));
        let judgement = fixture.judge("git push");
        assert_eq!(
            (judgement.reasons[0].1.rule(), judgement.problems[0].line),
            ("push", Some(2))
        );
    }
}

#[test]
fn a_guard_can_be_switched_off_and_a_misspelt_one_is_reported() {
    let fixture = configured(USER, "[bash]\ndisable = [\n'push',\n'psuh']");
    fixture.expect("git push", "pass");
    fixture.expect("cat .env", "deny");
    assert_eq!(fixture.judge("ls").problems[0].line, Some(4));
}

#[test]
fn production_globs_add_to_the_default_unless_the_user_drops_it() {
    let fixture = configured(PROJECT, "[bash]\nproduction = ['live', 'infra/prd-*']");
    for folder in ["a/live/eu", "infra/prd-eu/network", "prod"] {
        fixture.expect(
            &format!("terraform -chdir={folder} apply"),
            "deny [production]",
        );
    }
    fixture.expect("terraform -chdir=other/prd-eu apply", "pass");
    fixture.write(USER, "[bash]\ndefault_production = false");
    fixture.expect("terraform -chdir=prod apply", "pass");
}

#[test]
fn a_named_wrapper_is_seen_through() {
    let fixture = configured(USER, "[bash]\nwrappers = ['with-env', 'box in']");
    for command in [
        "with-env env",
        "with-env --stage dev tac .env",
        "box in -- env",
        "with-env 'env | sort'",
    ] {
        fixture.expect(command, "deny [secret-exposure]");
    }
    fixture.expect("box list env", "pass");
}

#[test]
fn own_rules_match_what_runs() {
    let fixture = configured(
        PROJECT,
        "[[bash.rules]]\nid = 'no-reset'\nprogram = 'prisma'\nsubcommand = 'migrate reset'\nmessage = 'Add a migration.'\n\
         [[bash.rules]]\nprogram = 'git'\nsubcommand = 'clean'\nflags = ['-f']\nverdict = 'ask'\nmessage = \"Sure?\\u001b\"",
    );
    fixture.expect(
        "npx prisma --schema a migrate reset",
        "deny [no-reset] Add a migration.",
    );
    fixture.expect("git -C certs clean -df", "ask [own-rule] Sure?\\u{1b}");
    fixture.expect(
        "git clean -n; echo prisma migrate reset; prisma migrate dev",
        "pass",
    );
}

#[test]
fn own_rules_see_flags_in_any_order_and_programs_of_packages() {
    let fixture = configured(
        USER,
        "[[bash.rules]]\nprogram = 'wipe'\nflags = ['-rf']\nmessage = 'No.'",
    );
    for command in [
        "wipe -fr a",
        "wipe -r -f a",
        "yarn wipe -rf a",
        "pnpm --filter api wipe -rf a",
    ] {
        fixture.expect(command, "deny [own-rule] No.");
    }
    fixture.expect("wipe -r a; yarn add wipe -rf", "pass");
}

#[test]
fn a_rule_that_could_never_apply_is_reported() {
    for (keys, cause) in [
        ("program = 'git push'", "`program` takes one word"),
        ("program = ''", "`program` takes one word"),
        ("program = 'rm'\nflags = ['rf']", "with its dashes"),
    ] {
        let fixture = configured(USER, &format!("[[bash.rules]]\nmessage = 'No.'\n{keys}"));
        let problems = fixture.judge("ls").problems;
        assert!(problems[0].to_string().contains(cause), "{keys}");
    }
}

#[test]
fn git_aliases_are_looked_up() {
    let fixture = Fixture::new();
    for (name, text) in [
        ("up", "push -u"),
        ("again", "up"),
        ("save", "!git add -A && git commit"),
        ("st", "status"),
    ] {
        fixture.git(&["config", &format!("alias.{name}"), text]);
    }
    fixture.expect("git again origin", "deny [push]");
    fixture.expect("git save -n", "deny [hook-bypass]");
    fixture.expect("git st; git up --dry-run; git no-such-alias", "pass");
}
