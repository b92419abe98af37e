//! What other processes are doing.

use std::fs::{self, Metadata};
use std::path::Path;
use std::process::{Command, Stdio};

const PROC: &str = "/proc";
const OWNER_MAY_WRITE: u32 = 0o200;

pub fn is_running(process: u64) -> bool {
    let id = process.to_string();
    if cfg!(target_os = "linux") {
        return Path::new(PROC).join(id).exists();
    }
    succeeds(Command::new("/bin/kill").args(["-0", &id]))
}

/// Whether a process has the file that `metadata` describes open for writing. It is, or just was, at the real
/// path `path`. On macOS only a file that is still there is seen.
pub fn is_being_written(path: &Path, metadata: &Metadata) -> bool {
    if !cfg!(target_os = "linux") {
        let others = format!("^{}", std::process::id());
        return succeeds(
            Command::new("/usr/sbin/lsof")
                .args(["-t", "-p", &others, "--"])
                .arg(path),
        );
    }
    let processes = fs::read_dir(PROC).into_iter().flatten().flatten();
    let descriptors = processes
        .flat_map(|it| fs::read_dir(it.path().join("fd")))
        .flatten()
        .flatten();
    descriptors.map(|it| it.path()).any(|link| {
        // The name is compared first, since asking about another's file can hang on a dead network mount.
        let has_name = |target: &Path| {
            target
                .as_os_str()
                .as_encoded_bytes()
                .starts_with(path.as_os_str().as_encoded_bytes())
        };
        fs::read_link(&link).is_ok_and(|target| has_name(&target))
            && link.metadata().is_ok_and(|it| super::identity(&it) == super::identity(metadata))
            // Such a link's own mode tells how the file was opened.
            && link.symlink_metadata().is_ok_and(|it| super::mode(&it) & OWNER_MAY_WRITE != 0)
    })
}

fn succeeds(command: &mut Command) -> bool {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.is_ok_and(|it| it.success())
}
