//! The lines that past commits removed, read as a stream so that a long history costs no memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::ops::ControlFlow;
use std::process::Stdio;

use super::History;
use crate::GitError;

/// One run of changed lines in one file.
#[derive(Debug, Default, Clone)]
pub struct Hunk {
    pub commit: String,
    pub path: String,
    pub removed: String,
    pub added: String,
}

/// How a walk through history ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Walk {
    /// At the oldest commit, or because the visitor had seen enough.
    Finished,
    OutOfBudget,
}

impl History {
    /// Shows `visit` each hunk that removes lines from a file matching `pathspecs`, newest first,
    /// reading at most `budget` bytes of patches.
    pub fn removals(
        &self,
        pathspecs: &[String],
        budget: u64,
        visit: impl FnMut(&Hunk) -> ControlFlow<()>,
    ) -> Result<Walk, GitError> {
        let args = [
            "--stdin",
            "-p",
            "-U0",
            "--no-renames",
            "--diff-filter=MD",
            "--",
        ];
        let mut command = self.diff_tree(&args);
        command
            .args(pathspecs)
            .stdin(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().map_err(GitError::NotRun)?;
        let (Some(mut stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) else {
            return Err(GitError::Unexpected("diff-tree"));
        };
        std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(&self.commits));
            let mut patches = BufReader::new(stdout.take(budget));
            let satisfied = read_hunks(&mut patches, visit).is_break();
            if satisfied || patches.get_ref().limit() == 0 {
                let _ = child.kill().and_then(|()| child.wait());
                return Ok(if satisfied {
                    Walk::Finished
                } else {
                    Walk::OutOfBudget
                });
            }
            match child.wait().map_err(GitError::NotRun)? {
                status if status.success() => Ok(Walk::Finished),
                status => Err(GitError::Failed {
                    command: "diff-tree".into(),
                    status: status.code(),
                    message: "an object could not be read".into(),
                }),
            }
        })
    }
}

fn read_hunks(
    patches: &mut impl BufRead,
    mut visit: impl FnMut(&Hunk) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (mut hunk, mut in_hunk, mut bytes) = (Hunk::default(), false, Vec::new());
    loop {
        bytes.clear();
        let at_end = !patches
            .read_until(b'\n', &mut bytes)
            .is_ok_and(|length| length > 0);
        let line = String::from_utf8_lossy(&bytes);
        match (in_hunk, line.split_at_checked(1)) {
            (true, Some(("-", text))) => hunk.removed.push_str(text),
            (true, Some(("+", text))) => hunk.added.push_str(text),
            (true, Some(("\\", _))) => {}
            _ => {
                if !hunk.removed.is_empty() {
                    visit(&hunk)?;
                }
                hunk.removed.clear();
                hunk.added.clear();
                in_hunk = line.starts_with("@@");
                let line = line.trim_end();
                if let Some(path) = line.strip_prefix("--- ") {
                    hunk.path = path
                        .trim_matches('"')
                        .strip_prefix("a/")
                        .unwrap_or(path)
                        .to_owned();
                } else if line.len() >= 40 && line.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                    hunk.commit = line.to_owned();
                }
            }
        }
        if at_end {
            return ControlFlow::Continue(());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removed_line_that_looks_like_a_header_stays_in_its_hunk() {
        let commit = "a".repeat(40);
        let patch = format!(
            "{commit}\ndiff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -1 +1 @@\n--- old\n+new\n"
        );
        let mut seen = Vec::new();
        let _ = read_hunks(&mut patch.as_bytes(), |hunk| {
            seen.push([&hunk.commit, &hunk.path, &hunk.removed, &hunk.added].map(String::clone));
            ControlFlow::Continue(())
        });
        assert_eq!(seen, [[commit.as_str(), "q.sql", "-- old\n", "new\n"]]);
    }
}
