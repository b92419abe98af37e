//! `hookward env show` and `hookward env set`.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::shapeless;
use crate::support::{Ran, Sandbox, binary, fake};

fn set(sandbox: &Sandbox, args: &[&str], input: &str) -> Ran {
    Ran::of(
        sandbox
            .command(binary("hookward"))
            .args(["env", "set"])
            .args(args),
        input,
    )
}

#[test]
fn show_hides_all_but_the_harmless_and_cannot_be_written_back() {
    let (sandbox, token, password) = (
        Sandbox::with_repository(),
        fake::github_token("show"),
        shapeless("show"),
    );
    sandbox.write(".env", format!("# Shop\nPORT=3000\nNEXT_PUBLIC_X={token}\nDB_PASSWORD='{password}'\nURL=postgres://app:{password}@db/shop\nLATER=\n"));
    let shown = sandbox.hookward(&["env", "show"]).success().stdout;
    assert_eq!(
        shown.replace("[REDACTED:hidden]", "?"),
        "# Shop\nPORT=3000\nNEXT_PUBLIC_X=?\nDB_PASSWORD=?\nURL=?\nLATER=\n"
    );
    sandbox.try_write(".env", &shown).denies("redacted-value");

    sandbox.write("~/.pgpass", "db:5432:shop:app:walnut\n");
    sandbox
        .hookward(&["env", "show", "~/.pgpass"])
        .never_says("walnut");
    sandbox
        .hookward(&["env", "show", "gone.env"])
        .exits(2)
        .says("cannot read gone.env");
}

#[test]
fn a_prompt_may_attach_a_harmless_env_file_but_git_does_not_take_it() {
    let sandbox = Sandbox::with_commit_scan(&[]);
    sandbox.stage(".env", "PORT=3000\n").try_commit().exits(1);
    let prompt = json!({"hook_event_name": "UserPromptSubmit", "cwd": sandbox.project, "prompt": "see @.env"});
    sandbox.hook("secret-scan", &prompt).success();
    sandbox.write(".env", "DB_PASSWORD=sunflower\n");
    sandbox
        .hook("secret-scan", &prompt)
        .exits(2)
        .says("hookward env set");
}

#[test]
fn a_shell_reads_back_exactly_what_was_set() {
    let sandbox = Sandbox::new();
    set(&sandbox, &["FIRST"], "kept\n").success();
    assert_eq!(
        sandbox
            .path(".env")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
    for value in [
        "plain/+=",
        " two words # $HOME `id` \\ ",
        "it's \"$5\" `id` \\",
        "one\nFIRST=two\nthree",
        "=é",
    ] {
        set(&sandbox, &["KEY"], &format!("{value}\r\n"))
            .success()
            .never_says(value);
        let read = Ran::of(
            sandbox
                .command("sh")
                .args(["-c", ". ./.env; printf %s \"$FIRST$KEY\""]),
            "",
        );
        assert_eq!(read.stdout, format!("kept{value}"));
    }
    assert_eq!(sandbox.read(".env").lines().count(), 2);
}

#[test]
fn a_mistake_changes_nothing_and_repeats_no_value() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", "KEY=old\n");
    set(&sandbox, &["KEY"], "\n").exits(2).says("no value");
    set(&sandbox, &["KEY"], "[REDACTED:hidden]")
        .exits(2)
        .says("marker");
    set(&sandbox, &["KEY=walnut"], "x")
        .exits(2)
        .never_says("walnut");
    set(&sandbox, &["KEY", "walnut"], "x")
        .exits(2)
        .never_says("walnut");
    assert_eq!(sandbox.read(".env"), "KEY=old\n");
    sandbox.write("wide.env", b"\xff\xfeA\0=\0");
    set(&sandbox, &["KEY", "--file", "wide.env"], "x")
        .exits(2)
        .says("UTF-16");
}
