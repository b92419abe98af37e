//! Snapshots of what people read from a scan, and of the help. `INSTA_UPDATE=always cargo test` renews them.

use crate::support::{Ran, Sandbox, binary, fake};

/// A staged token, a password by its name and an environment file.
fn project() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    let (token, password) = (
        fake::github_token("report"),
        fake::alphanumeric("report", 24),
    );
    sandbox.write(
        "src/app.py",
        format!("import os\nclient = connect(\"{token}\")\n"),
    );
    sandbox.write("settings.yml", format!("db_password: {password}\n"));
    sandbox.write(".env", "PORT=3000\n");
    sandbox.git(&["add", "-A"]).success();
    sandbox
}

/// Fingerprints depend on the generated secrets, and the version on the release.
fn shown(sandbox: &Sandbox, ran: &Ran) -> String {
    let report = sandbox.hookward(&["scan", "--format", "json"]).json();
    let mut text = format!(
        "exit {}\n--- stdout\n{}--- stderr\n{}",
        ran.code, ran.stdout, ran.stderr
    );
    for finding in report["findings"].as_array().unwrap() {
        text = text.replace(finding["fingerprint"].as_str().unwrap(), "FINGERPRINT");
    }
    text.replace(&format!("\"{}\"", env!("CARGO_PKG_VERSION")), "\"VERSION\"")
}

#[test]
fn a_scan_in_each_format() {
    let sandbox = project();
    for format in ["text", "json", "sarif"] {
        let ran = sandbox.hookward(&["scan", "--format", format]);
        insta::assert_snapshot!(format!("scan_{format}"), shown(&sandbox, &ran));
    }
}

#[test]
fn a_refused_commit() {
    let sandbox = project();
    let ran = Ran::of(&mut sandbox.command(binary("commit-scan")), "");
    insta::assert_snapshot!(shown(&sandbox, &ran));
}

/// Adds the help of `command`, and of each subcommand that it lists.
fn add_help(sandbox: &Sandbox, program: &str, command: &[&str], all: &mut String) {
    let help = Ran::of(
        sandbox.command(binary(program)).args(command).arg("--help"),
        "",
    )
    .success()
    .stdout;
    *all += &format!(
        "$ {} --help\n{help}\n",
        [&[program], command].concat().join(" ")
    );
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for name in listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
    {
        add_help(sandbox, program, &[command, &[name]].concat(), all);
    }
}

#[test]
fn every_help() {
    let (sandbox, mut all) = (Sandbox::new(), String::new());
    for program in [
        "hookward",
        "commit-scan",
        "secret-scan",
        "bash-guard",
        "memory-gate",
    ] {
        add_help(&sandbox, program, &[], &mut all);
    }
    insta::assert_snapshot!(all);
}
