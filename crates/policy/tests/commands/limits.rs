//! Huge, deep and self-multiplying commands, and awkward file systems.

use std::os::unix::fs::symlink;

use hookward_base::Environment;

use crate::fixture::Fixture;

#[test]
fn nesting_past_the_limit_is_refused_by_name() {
    let fixture = Fixture::new();
    for (open, close) in [
        ("$(", ")"),
        ("( ", " )"),
        ("{ ", "; }"),
        ("${a:-", "}"),
        ("$((", "))"),
        ("if ", "; then :; fi"),
        ("sudo ", ""),
        ("eval ", ""),
    ] {
        fixture.expect(
            &format!("{}ls{}", open.repeat(2_000), close.repeat(2_000)),
            "deny [limit]",
        );
    }
    fixture.expect(
        &format!(
            "echo {}cat .env{}",
            "$(echo ".repeat(20) + "$(",
            ")".repeat(21)
        ),
        "deny [secret-exposure]",
    );
}

#[test]
fn a_command_after_a_huge_one_is_still_seen() {
    let fixture = Fixture::new();
    for filler in [
        format!(
            "cat > a.txt <<EOF\n{}EOF\n",
            "line of $text\n".repeat(50_000)
        ),
        "a=1; ls | wc; ".repeat(10_000),
    ] {
        fixture.expect(&filler, "pass");
        fixture.expect(&format!("{filler}git push"), "deny [push]");
    }
}

#[test]
fn a_command_that_multiplies_itself_ends_and_falls_back_on_the_text_check() {
    let fixture = Fixture::new();
    let functions: String = (0..28)
        .map(|n| format!("f{n}() {{ f{0}; f{0}; }}; ", n + 1))
        .collect();
    let loops = "for a in 1 2 3 4 5 6 7 8; do ".repeat(20) + "ls" + &"; done".repeat(20);
    for bomb in [
        functions + "f0",
        loops,
        "a=x".to_owned() + &"; a=$a$a".repeat(60),
        "f() { f | f; }; f".to_owned(),
    ] {
        fixture.expect(&bomb, "pass");
        assert_ne!(
            fixture.answer(&format!("{bomb}; file=.env; cat $file")),
            "pass"
        );
    }
}

#[test]
fn thousands_of_exclusions_and_members_do_not_hide_a_secret_file() {
    let fixture = Fixture::new();
    let members = "src/a ".repeat(5000) + &"a/".repeat(20_000);
    fixture.expect(
        &format!("tar c {} {members} .env", "--exclude=abc ".repeat(5000)),
        "deny [secret-exposure]",
    );
}

#[test]
fn links_are_followed_and_loops_of_them_end() {
    let fixture = Fixture::new();
    for (target, link) in [
        (".env", "plain"),
        ("CLAUDE.md", "rules"),
        ("gcp/environments/prod", "live"),
        ("loop", "loop"),
        (".", "src/again"),
    ] {
        symlink(target, fixture.project.join(link)).unwrap();
    }
    fixture.expect("cat plain", "deny [secret-exposure]");
    fixture.expect("echo x > plain", "ask [secret-loss]");
    fixture.expect("echo x >> rules", "deny [memory-write]");
    fixture.expect("cd live && terraform apply", "deny [production]");
    fixture.expect(
        "rm plain rules; cat loop > loop; grep -r API_KEY src",
        "pass",
    );
}

#[test]
fn a_fifo_is_judged_by_its_name_and_never_opened() {
    let fixture = Fixture::new();
    let made = std::process::Command::new("mkfifo")
        .args(["src/.env", "src/.npmrc"])
        .current_dir(&fixture.project)
        .status();
    assert!(made.unwrap().success());
    fixture.expect("grep KEY src/.env", "deny [secret-exposure]");
    fixture.expect(
        "cat src/.npmrc; grep -r TODO src; source src/.env; echo $PORT",
        "pass",
    );
}

#[test]
fn verdicts_hold_without_a_home() {
    let mut fixture = Fixture::new();
    fixture.env = Environment::empty("/");
    fixture.expect("cat ~/.aws/credentials", "deny [secret-exposure]");
    fixture.expect("rm $HOME/.claude/settings.json", "ask [self-protection]");
    fixture.expect("cd; ls", "pass");
}
