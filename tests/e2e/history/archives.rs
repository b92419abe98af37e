//! Secrets inside archives, documents and databases, made by the programs that usually make them.

use std::io::{self, Write};

use super::commit;
use crate::support::fake::{alphanumeric, github_token};
use crate::support::{Ran, Sandbox, binary};

/// Runs `script` in `~/work`, where `$OUT` names a file of the project. `false` if it needs an absent program.
fn make(sandbox: &Sandbox, name: &str, script: &str) -> bool {
    sandbox.write("~/work/empty", "");
    let mut shell = sandbox.command("sh");
    shell
        .current_dir(sandbox.path("~/work"))
        .env("OUT", sandbox.path(name));
    let ran = Ran::of(shell.args(["-ec", script]), "");
    if ran.stderr.contains("not found") && std::env::var_os("HOOKWARD_TEST_REQUIRE_TOOLS").is_none()
    {
        io::stderr()
            .write_all(format!("SKIPPED {name}: {}", ran.stderr).as_bytes())
            .unwrap();
        return false;
    }
    ran.success();
    true
}

/// Asserts that a scan, a commit, a history scan and a push all exit with `code` and say `text`.
fn assert_everywhere(sandbox: &Sandbox, code: i32, text: &str) {
    sandbox.hookward(&["scan"]).exits(code).says(text);
    sandbox.git(&["add", "-A"]).success();
    Ran::of(&mut sandbox.command(binary("commit-scan")), "")
        .exits(code)
        .says(text);
    let id = commit(sandbox, "add", &[]);
    sandbox
        .hookward(&["scan", "--history"])
        .exits(code)
        .says(text);
    let refs = format!("main {id} main {}\n", "0".repeat(40));
    Ran::of(
        sandbox
            .command(binary("commit-scan"))
            .args(["pre-push", "origin", "."]),
        refs,
    )
    .exits(code)
    .says(text);
}

#[test]
fn a_token_is_found_in_each_format_whatever_its_name() {
    for (script, place) in [
        (
            "zip -qr out.zip conf; mv out.zip $OUT",
            "a!conf/app.py:2:5:",
        ),
        ("zip -qr - conf | cat > $OUT", "a!conf/app.py:2:5:"),
        (
            "zip -qr out.zip conf; (echo '#!/usr/bin/env python3'; cat out.zip) > $OUT",
            "a!conf/app.py:2:5:",
        ),
        (
            "zip -qr out.zip conf; (printf '#!/bin/sh\\nexit\\n'; cat out.zip) > in.zip; zip -qA in.zip; mv in.zip $OUT",
            "a!conf/app.py:2:5:",
        ),
        (
            "zip -q out.zip empty; (printf '#!/bin/sh'; cat conf/app.py out.zip) > $OUT",
            "a:2:5:",
        ),
        ("tar cf $OUT conf", "a!conf/app.py:2:5:"),
        ("tar czf $OUT conf", "a!conf/app.py:2:5:"),
        ("(gzip < empty; gzip < conf/app.py) > $OUT", "a:2:5:"),
        ("bzip2 < conf/app.py > $OUT", "a:2:5:"),
        ("tar cf - conf | xz > $OUT", "a!conf/app.py:2:5:"),
        ("(echo | zstd; zstd < conf/app.py) > $OUT", "a:3:5:"),
        (
            "zip -qr in.jar conf; tar czf $OUT in.jar",
            "a!in.jar!conf/app.py:2:5:",
        ),
    ] {
        let sandbox = Sandbox::with_repository();
        sandbox.write(
            "~/work/conf/app.py",
            format!("\nt = {}\n{}", github_token("packed"), "pass\n".repeat(99)),
        );
        if make(&sandbox, "a", script) {
            assert_everywhere(&sandbox, 1, &format!("{place} [github-pat]"));
        }
    }
}

#[test]
fn an_env_file_is_found_by_its_name_and_a_template_is_not() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("~/work/app/.env.example", "PORT=1\n");
    make(&sandbox, "backup.tgz", "tar czf $OUT app");
    sandbox.hookward(&["scan"]).success();
    make(
        &sandbox,
        "backup.tgz",
        "cp app/.env.example app/.env; tar czf $OUT app",
    );
    assert_everywhere(&sandbox, 1, "backup.tgz!app/.env:1:1: [env-file]");
    let finding = &sandbox.hookward(&["scan", "--format", "json"]).json()["findings"][0];
    assert_eq!(
        (&finding["file"], &finding["member"]),
        (&"backup.tgz".into(), &"app/.env".into())
    );
    sandbox
        .hookward(&["allow", finding["fingerprint"].as_str().unwrap()])
        .success();
    sandbox.hookward(&["scan"]).success();
}

#[test]
fn a_document_is_read_as_it_is_shown() {
    let (token, password) = (github_token("document"), alphanumeric("cell", 20));
    let (start, end) = token.split_at(11);
    let split = format!(
        "<w:body><w:p><w:r><w:t>R&amp;D: {start}</w:t></w:r><w:r><w:t>{end}</w:t></w:r></w:p><w:p><w:t>next</w:t></w:p></w:body>"
    );
    let strings = ["user", "password", "ann", &password]
        .map(|text| format!("<si><t>{text}</t></si>"))
        .concat();
    let row = |first: usize| {
        format!(
            "<row><c t=\"s\"><v>{first}</v></c><c t=\"s\"><v>{}</v></c></row>",
            first + 1
        )
    };
    for (parts, place) in [
        (
            vec![("word/document.xml", split)],
            "word/document.xml:1:6: [github-pat]",
        ),
        (
            vec![
                ("xl/sharedStrings.xml", strings),
                ("xl/sheet1.xml", row(0) + &row(2)),
            ],
            "xl/sheet1.xml:2:5:",
        ),
    ] {
        let sandbox = Sandbox::with_repository();
        for (name, xml) in parts {
            sandbox.write(&format!("~/work/{name}"), xml);
        }
        if make(&sandbox, "a.office", "zip -qr $OUT .") {
            assert_everywhere(&sandbox, 1, place);
        }
    }
}

#[test]
fn a_database_is_read_by_its_columns_and_across_its_pages() {
    let sandbox = Sandbox::with_repository();
    let insert = |index: usize| {
        let padding = "x ".repeat(index * 19);
        format!(
            "insert into t values ('ann', '{padding}{}', 'admin', {index});\n",
            github_token(&index.to_string())
        )
    };
    let rows: String = (0..60).map(insert).collect();
    sandbox.write(
        "~/work/a.sql",
        format!("pragma page_size = 512; create table t (a, b, c, d);\n{rows}"),
    );
    if make(&sandbox, "app.db", "sqlite3 $OUT < a.sql") {
        let report = sandbox.hookward(&["scan", "--format", "json"]).json();
        assert_eq!(report["findings"].as_array().unwrap().len(), 60);
        assert_everywhere(&sandbox, 1, "[github-pat]");
    }
}

#[test]
fn what_cannot_be_read_is_an_error_until_its_path_is_allowed() {
    for (script, cause) in [
        (
            "for n in 1 2 3 4 5 6 7; do gzip < text > next; mv next text; done; mv text $OUT",
            "limit of 6 archives",
        ),
        ("gzip < text | head -c 60 > $OUT", "cannot scan all of a: "),
        ("zip -qP word out.zip text; mv out.zip $OUT", "a: text: "),
    ] {
        let sandbox = Sandbox::with_repository();
        sandbox.write("~/work/text", alphanumeric("text", 400));
        if make(&sandbox, "a", script) {
            assert_everywhere(&sandbox, 2, cause);
            sandbox.write(".hookward.toml", "secrets.allow_paths = ['a']");
            sandbox.hookward(&["scan"]).success();
        }
    }
}
