//! Whether text is already in a repository, and so is no news to anybody who has a clone.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use hookward_base::Environment;
use hookward_base::files::read_regular;
use hookward_base::paths::repository_root;

use crate::Git;

/// A hook that times out lets the original output through, so a slow search counts as "not tracked".
const SEARCH_PATIENCE: Duration = Duration::from_secs(2);
const MAX_BYTES: u64 = 8 << 20;

/// The file at the absolute `path` as HEAD has it, or outside a repository as it is on disk.
pub fn committed_content(env: &Environment, path: &Path) -> Option<Vec<u8>> {
    let Some(root) = repository_root(path) else {
        return read_regular(path, MAX_BYTES).ok();
    };
    let mut object = OsString::from("HEAD:");
    object.push(path.strip_prefix(root).ok()?);
    Git::in_folder(env, root)
        .output(&[OsStr::new("cat-file"), OsStr::new("blob"), &object])
        .ok()
}

/// Those of `texts` that a tracked file holds: the file at `within`, or any below that folder.
pub fn held_by_tracked_files(env: &Environment, within: &Path, texts: &[&str]) -> HashSet<String> {
    search(env, within, texts)
        .unwrap_or_default()
        .lines()
        .map(str::to_owned)
        .collect()
}

fn search(env: &Environment, within: &Path, texts: &[&str]) -> Option<String> {
    let args = [
        "-c",
        "core.fsmonitor=false",
        "--literal-pathspecs",
        "grep",
        "-ohIF",
        "--no-color",
        "--no-line-number",
        "--no-column",
        "-f-",
        "--",
    ];
    let mut command = Git::in_folder(env, repository_root(within)?).command(&args);
    // The texts go through a pipe: arguments are visible to every user of the machine.
    let mut child = command
        .arg(within)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let (mut stdin, stdout, patterns) =
        (child.stdin.take()?, child.stdout.take()?, texts.join("\n"));
    let (sender, receiver) = mpsc::channel();
    let exchange = move || {
        let mut matches = Vec::new();
        let written = stdin.write_all(patterns.as_bytes());
        drop(stdin);
        sender.send(
            written
                .and_then(|()| stdout.take(MAX_BYTES).read_to_end(&mut matches))
                .map(|_| matches),
        )
    };
    let answer = std::thread::Builder::new()
        .spawn(exchange)
        .ok()
        .and_then(|_| receiver.recv_timeout(SEARCH_PATIENCE).ok());
    let _ = child.kill();
    let _ = child.wait();
    Some(String::from_utf8_lossy(&answer?.ok()?).into_owned())
}
