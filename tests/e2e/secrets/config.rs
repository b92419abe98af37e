//! Custom rules, allow lists and `hookward allow`.

use super::commands::found_files;
use super::{USER_CONFIG, offered_fingerprints};
use crate::support::{Ran, Sandbox, binary, fake};

#[test]
fn a_fingerprint_follows_its_line_and_covers_nothing_else() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("allowed"));
    let refusal = sandbox.try_write("src/a.py", &token).denies("github-pat");
    sandbox
        .hookward(&[
            "allow",
            offered_fingerprints(&refusal)[0],
            "--reason",
            "a \"revoked\" one\n",
        ])
        .success();

    let clone = Sandbox::with_repository();
    clone.write(".hookward.toml", sandbox.read(".hookward.toml"));
    clone
        .try_write("src/a.py", &format!("\n\nx = '{token}'"))
        .passes()
        .never_says("config error");
    clone
        .try_write(
            "src/a.py",
            &format!("{token} {}", fake::github_token("other")),
        )
        .denies("github-pat");
    clone.try_write("src/b.py", &token).denies("github-pat");
}

#[test]
fn allow_appends_once_and_keeps_the_rest_of_the_file() {
    let sandbox = Sandbox::with_repository();
    let original = "\u{feff}# Ours\r\n[secrets]\r\nallow_paths = [ 'a' ]";
    sandbox.write(".hookward.toml", original);
    sandbox.hookward(&["allow", "00000000000000ab"]).success();
    sandbox
        .hookward(&["allow", "00000000000000AB"])
        .success()
        .says("already");
    assert_eq!(
        sandbox.read(".hookward.toml"),
        format!("{original}\r\n\r\n[[secrets.allow]]\r\nfingerprint = \"00000000000000ab\"\r\n")
    );
}

#[test]
fn allow_refuses_what_it_cannot_do_safely() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("pasted"));
    sandbox
        .hookward(&["allow", &token])
        .exits(2)
        .says("not a fingerprint")
        .never_says(&token);
    for (content, cause) in [
        ("[secrets\n", ".hookward.toml:1"),
        ("secrets = { allow = [] }\n", "by hand"),
    ] {
        sandbox.write(".hookward.toml", content);
        sandbox
            .hookward(&["allow", "00000000000000ab"])
            .exits(2)
            .says(cause);
        assert_eq!(sandbox.read(".hookward.toml"), content);
    }
}

#[test]
fn paths_values_and_markers_allow() {
    let (sandbox, listed) = (Sandbox::with_repository(), fake::github_token("listed"));
    sandbox.write(
        ".hookward.toml",
        "[secrets]\nallow_paths = ['vendor/', '*.snap', 'docs/*.md']\n",
    );
    sandbox.write(
        USER_CONFIG,
        format!("[secrets]\nallow_values = ['{listed}']\n"),
    );
    for path in ["a/vendor/b/c.py", "a/b.snap", "docs/a.md", "docs/deep/a.md"] {
        sandbox.write(path, fake::github_token(path));
    }
    sandbox.write("listed.py", listed);
    sandbox.write(
        "marked.py",
        fake::github_token("marked") + " // hookward:allow",
    );
    assert_eq!(found_files(&sandbox, &[]), ["docs/deep/a.md"]);
}

#[test]
fn each_repository_under_a_folder_has_its_own_config() {
    let sandbox = Sandbox::new();
    for name in ["one", "two"] {
        sandbox.git(&["init", "-q", name]).success();
        sandbox.write(&format!("{name}/src/a.py"), fake::github_token(name));
    }
    sandbox.write(
        "one/.hookward.toml",
        "[secrets]\nallow_paths = ['src/a.py']\n",
    );
    assert_eq!(found_files(&sandbox, &[]), ["two/src/a.py"]);
}

#[test]
fn a_custom_rule_applies_everywhere() {
    let sandbox = Sandbox::with_commit_scan(&[]);
    sandbox.write(
        ".hookward.toml",
        "[[secrets.rules]]\nid = 'acme'\npattern = 'acme-\\d{6}'\nkeywords = ['ACME-']\n",
    );
    sandbox
        .try_write("a.txt", "acme-482913")
        .denies("acme")
        .never_says("482913");
    sandbox
        .stage("a.txt", "acme-482913")
        .try_commit()
        .exits(1)
        .says("[acme]");
    sandbox.hookward(&["rules", "acme"]).success();
}

#[test]
fn only_the_user_can_switch_a_rule_off() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("disabled"));
    let config = "[secrets]\ndisable_rules = ['github-pat']\n";
    sandbox.write(".hookward.toml", config);
    sandbox
        .try_write("a.py", &token)
        .denies("github-pat")
        .says(".hookward.toml:2");
    sandbox.write(USER_CONFIG, config);
    sandbox.try_write("a.py", &token).passes();
}

#[test]
fn broken_config_is_named_and_the_built_in_rules_still_run() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("broken"));
    for content in [
        "\n\n[secrets",
        "[[secrets.rules]]\nid = 'x'\npattern = '('",
        "[secrets]\n\nallow_paths = ['[']",
    ] {
        sandbox.write(".hookward.toml", content);
        let answer = sandbox
            .try_write("a.py", &token)
            .denies("github-pat")
            .json();
        assert!(
            answer["systemMessage"]
                .as_str()
                .unwrap()
                .contains(".hookward.toml:3"),
            "{answer}"
        );
        let code = if content.contains("pattern") { 2 } else { 0 };
        sandbox
            .hookward(&["scan"])
            .exits(code)
            .says(".hookward.toml:3");
    }
}

#[test]
fn a_mistake_costs_its_own_key_and_a_lost_rule_fails_the_scan() {
    for (file, header, key) in [
        (USER_CONFIG, "[[secrets.rules]]", "pattern"),
        (".hookward.toml", "[[secrets.rules]]", "pattern"),
        (".gitleaks.toml", "[[rules]]", "regex"),
    ] {
        let sandbox = Sandbox::with_commit_scan(&[]);
        let rule = format!("{header}\nid = 'acme'\nkeywords = ['acme']\n{key} = 'acme-[0-9]+'\n");
        for mistake in [
            "colour = 1",
            "[extend]\n[extend]",
            "title = \"open",
            "[allowlist]\ncondition = AND\npaths = ['.']",
        ] {
            sandbox.write(file, format!("{mistake}\n{rule}"));
            sandbox
                .try_write("a.txt", "acme-482913")
                .denies("acme")
                .says("config error");
            sandbox.hookward(&["scan"]).success().says("config error");
        }
        sandbox.stage("a.txt", "clean");
        for (right, wrong) in [
            ("+'", "+"),
            ("+'", "+('"),
            ("rules]]", "rule]]"),
            ("]]", "]"),
            (key, "match"),
        ] {
            sandbox.write(file, rule.replace(right, wrong));
            sandbox
                .hookward(&["scan"])
                .exits(2)
                .says("could not be read");
            Ran::of(&mut sandbox.command(binary("commit-scan")), "")
                .exits(2)
                .says("config error");
        }
    }
}

#[test]
fn one_item_in_the_place_of_a_list_is_a_list_of_one() {
    let rule = |program: &str| {
        format!("[bash.rules]\nprogram = '{program}'\nflags = '-f'\nmessage = 'Not here'\n")
    };
    let secret_rule = "[secrets.rules]\nid = 'acme'\npattern = 'acme-[0-9]+'\nkeywords = 'acme'\n";
    let inline = "bash.rules = { program = 'make', message = 'Not here' }\n";
    for rules in [
        rule("make"),
        rule("just") + &rule("make"),
        inline.to_owned(),
    ] {
        let sandbox = Sandbox::with_repository();
        sandbox.write(
            ".hookward.toml",
            format!("{rules}[secrets]\nallow_paths = 'b.txt'\n{secret_rule}"),
        );
        let call = sandbox.payload("Bash", serde_json::json!({"command": "make -f a"}));
        sandbox
            .hook("bash-guard", &call)
            .denies("own-rule")
            .never_says("config error");
        sandbox.try_write("a.txt", "acme-4471").denies("acme");
        sandbox.try_write("b.txt", "acme-4471").passes();
    }
}
