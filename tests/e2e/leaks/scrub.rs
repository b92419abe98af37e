//! What scrubbing changes, and all that it must not.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use super::{Session, TRANSCRIPT, holding, leaks, listed, shapeless};
use crate::support::fake::{alphanumeric, github_token};
use crate::support::{Sandbox, binary};

#[test]
fn only_the_value_changes_and_the_mode_and_time_stay() {
    let sandbox = Sandbox::new();
    let token = github_token("bytes");
    let text =
        format!("{{ \"n\": 1.50, \"a\":\"caf\\u00e9\\n{token}\\/\" }}\r\n\n{{\"cut\": \"{token}");
    let file = sandbox.write(TRANSCRIPT, &text);
    let long_ago = SystemTime::UNIX_EPOCH + Duration::new(1_600_000_000, 123);
    File::open(&file).unwrap().set_modified(long_ago).unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    leaks(&sandbox, &[]).exits(1);
    assert_eq!(sandbox.read(TRANSCRIPT), text);

    leaks(&sandbox, &["--scrub"])
        .exits(1)
        .says("Scrubbed 1 file");

    assert_eq!(
        sandbox.read(TRANSCRIPT),
        text.replace(&token, "[REDACTED:github-pat]")
    );
    let metadata = file.metadata().unwrap();
    assert_eq!(
        (
            metadata.permissions().mode() & 0o777,
            metadata.modified().unwrap()
        ),
        (0o640, long_ago)
    );
    assert_eq!(holding(&sandbox, "~/", &token), [""; 0]);
    leaks(&sandbox, &[]).success();
}

#[test]
fn every_copy_and_encoding_goes() {
    let sandbox = Sandbox::new();
    let (middle, named, short) = (
        alphanumeric("middle", 14),
        alphanumeric("named", 24),
        "Tq7x9Lm2w",
    );
    let own = format!("a\"b\\/{middle}&é 😀z");
    sandbox.write(".env", format!("DB_PASSWORD='{own}'\n"));
    let percent: String = own
        .bytes()
        .map(|it| {
            if it.is_ascii_alphanumeric() {
                char::from(it).into()
            } else {
                format!("%{it:02X}")
            }
        })
        .collect();
    let encoded = BASE64_STANDARD.encode(format!("user:{own}"));
    let hex: String = own.bytes().map(|byte| format!("{byte:02x}")).collect();
    let key_lines = ["1", "2", "3"].map(|seed| alphanumeric(seed, 64));
    let key = format!(
        "-----BEGIN RSA {0}-----\n{1}\n-----END RSA {0}-----",
        "PRIVATE KEY",
        key_lines.join("\n")
    );
    let numbered: String = key
        .lines()
        .enumerate()
        .map(|(index, line)| format!("{index:6}\t{line}\n"))
        .collect();
    Session::new(&sandbox)
        .output(&own)
        .output(&json!({"inner": own}).to_string())
        .output(&format!("https://host/?p={percent}"))
        .output(&format!("Basic {encoded}"))
        .output(&format!(
            "api_key = {named}\nmysql://app:{short}@db.internal/app"
        ))
        .output(&key)
        .output(&numbered)
        .row(
            "user",
            json!(Vec::from_iter(key.lines().map(|line| format!("+{line}")))),
        )
        .output(&own.replace('&', "&amp;").replace('"', "&quot;"))
        .output(&hex)
        .output(&format!("{}...", &named[..20]))
        .save(TRANSCRIPT);
    sandbox.write(
        "~/.claude/paste-cache/bare.txt",
        format!("try {named} or {short}\n{}", key_lines[1]),
    );
    assert_eq!(listed(&sandbox).len(), 4);

    leaks(&sandbox, &["--scrub"]).exits(1);

    for gone in [
        &middle,
        &named[..12],
        &hex,
        short,
        &encoded[12..28],
        &key_lines[1],
    ] {
        assert_eq!(holding(&sandbox, "~/.claude", gone), [""; 0], "{gone}");
    }
    assert!(
        sandbox
            .read(TRANSCRIPT)
            .lines()
            .all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok())
    );
    leaks(&sandbox, &[]).success();
}

#[test]
fn file_history_settings_notes_databases_and_linked_files_are_never_edited() {
    let sandbox = Sandbox::new();
    let password = shapeless("kept");
    let text = json!({"env": {"DB_PASSWORD": password}}).to_string();
    let env_file = sandbox.write(".env", format!("DB_PASSWORD={password}\n"));
    let kept = [
        "~/.claude/file-history/one/a@v1",
        "~/.claude/settings.json",
        "~/.claude/projects/-project/memory/a.md",
        "~/.claude/store.db",
    ];
    kept.iter()
        .for_each(|file| drop(sandbox.write(file, &text)));
    let transcript = Session::new(&sandbox).prompt(&password).save(TRANSCRIPT);
    symlink(env_file, transcript.with_file_name("output.txt")).unwrap();

    let ran = leaks(&sandbox, &["--scrub"])
        .exits(1)
        .says("Scrubbed 1 file");

    for file in kept {
        assert_eq!(sandbox.read(file), text);
        assert!(ran.stdout.contains(file), "{file}: {ran:#?}");
    }
    assert!(sandbox.read(".env").contains(&password));
}

#[test]
fn a_file_that_is_open_for_writing_is_skipped_and_named() {
    let sandbox = Sandbox::new();
    let file = Session::new(&sandbox)
        .prompt(&github_token("open"))
        .save(TRANSCRIPT);
    let (_writer, before) = (
        File::options().append(true).open(file).unwrap(),
        sandbox.read(TRANSCRIPT),
    );
    leaks(&sandbox, &["--scrub"])
        .says("It is in use")
        .says(TRANSCRIPT);
    assert_eq!(sandbox.read(TRANSCRIPT), before);
}

#[test]
fn no_line_that_is_appended_meanwhile_is_lost() {
    let sandbox = Sandbox::new();
    let (file, token, is_over) = (
        sandbox.write(TRANSCRIPT, ""),
        github_token("busy"),
        AtomicBool::new(false),
    );
    let appended = thread::scope(|scope| {
        let writer = scope.spawn(|| {
            let append = |number: &u64| {
                let line = format!("{}\n", json!({"number": number, "text": if number.is_multiple_of(5) { &token } else { "" }}));
                File::options().append(true).open(&file).unwrap().write_all(line.as_bytes()).unwrap();
                thread::sleep(Duration::from_millis(number % 8 * 8));
            };
            (0..).take_while(|_| !is_over.load(Ordering::SeqCst)).inspect(append).count()
        });
        (0..12).for_each(|_| drop(leaks(&sandbox, &["--scrub"])));
        is_over.store(true, Ordering::SeqCst);
        writer.join().unwrap()
    });
    assert_eq!(sandbox.read(TRANSCRIPT).lines().count(), appended);
}

#[test]
fn a_kill_at_any_point_leaves_each_file_whole_and_the_next_run_finishes() {
    let sandbox = Sandbox::new();
    let token = github_token("killed");
    let before = format!("{}\n", json!({"text": format!("use {token} here")})).repeat(20);
    let after = before.replace(&token, "[REDACTED:github-pat]");
    let files: Vec<_> = (0..30)
        .map(|n| sandbox.write(&format!("~/.claude/projects/-project/{n}.jsonl"), &before))
        .collect();
    let read = |file| fs::read_to_string(file).unwrap();
    let count_done = || files.iter().filter(|file| read(*file) == after).count();
    for _ in 0..5 {
        let mut command = sandbox.command(binary("hookward"));
        let done = count_done();
        let mut child = command
            .args(["leaks", "--scrub"])
            .env("TMPDIR", &sandbox.home)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while count_done() == done && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(
            files
                .iter()
                .all(|file| [&before, &after].contains(&&read(file)))
        );
    }
    leaks(&sandbox, &["--scrub"]);
    assert_eq!(count_done(), files.len());
    assert_eq!(
        files[0].parent().unwrap().read_dir().unwrap().count(),
        files.len()
    );
}

#[test]
fn a_value_whose_letters_a_program_escaped_is_listed_and_goes() {
    let (sandbox, middle) = (Sandbox::new(), shapeless("escaped"));
    sandbox.write(".env", format!("DB_PASSWORD=é{middle}\n"));
    Session::new(&sandbox)
        .output(&format!(r#"{{"got": "\u00e9{middle}"}}"#))
        .save(TRANSCRIPT);
    assert_eq!(listed(&sandbox), ["DB_PASSWORD"]);
    leaks(&sandbox, &["--scrub"]).says("Scrubbed 1 file");
    assert_eq!(holding(&sandbox, "~/.claude", &middle), [""; 0]);
}
