//! `hookward explain`.

use crate::support::{Sandbox, fake};

#[test]
fn it_shows_what_runs_and_why_it_is_stopped() {
    let ran = Sandbox::new()
        .hookward(&["explain", "cd api && sudo cat .env | sort"])
        .exits(1);
    let expected = "\
runs     cd api
runs     sudo cat .env  (in api)
runs     cat .env  (in api)
runs     sort  (in api)
exposes  the secrets in api/.env to the output
verdict  deny
[secret-exposure] This would print the secrets in api/.env.";
    assert!(ran.stdout.starts_with(expected), "{}", ran.stdout);
}

#[test]
fn a_passing_command_exits_zero_and_is_not_run() {
    let sandbox = Sandbox::new();
    let report = sandbox
        .hookward(&["explain", "--format", "json", "echo a > made.txt"])
        .success()
        .json();
    assert_eq!(report["verdict"], "pass");
    assert_eq!(report["steps"][1]["text"], "overwrites made.txt");
    assert!(!sandbox.path("made.txt").exists());
}

#[test]
fn it_shows_no_secret_and_no_terminal_escape() {
    let (token, password) = (
        fake::github_token("explain"),
        fake::alphanumeric("explain", 24),
    );
    let command = format!("DB_PASSWORD={password}; login $DB_PASSWORD {token} $'\\x1b[2J'");
    Sandbox::new()
        .hookward(&["explain", &command])
        .exits(1)
        .says("login")
        .never_says(&token)
        .never_says(&password)
        .never_says("\x1b");
}

#[test]
fn a_mistake_in_the_arguments_does_not_print_a_secret_among_them() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("argument"));
    let own_value = &fake::github_token("own value")[4..28];
    sandbox.write(".env", format!("DB_PASSWORD={own_value}\n"));
    for secret in [token.as_str(), own_value] {
        let as_flag = format!("--{secret}");
        for args in [
            &[secret][..],
            &["explain", "echo", secret],
            &["scan", "--format", secret],
            &["log", &as_flag],
        ] {
            sandbox
                .hookward(args)
                .exits(2)
                .says("REDACTED")
                .never_says(secret);
        }
        sandbox
            .hookward(&["gitleaks", "dir", "--exit-code", secret])
            .exits(1)
            .says("REDACTED")
            .never_says(secret);
    }
    sandbox
        .hookward(&["scan", "--format", "xml"])
        .exits(2)
        .says("'xml'");
}
