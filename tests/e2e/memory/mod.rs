//! memory-gate and `hookward memory`.

mod advice;
mod audit;
mod client;
mod docs;
mod fix;
mod llm;
mod probe;
mod schedule;
mod sharing;
mod tables;
mod wording;

mod gate;
mod history;
mod recovery;
mod review;
mod verdicts;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, binary, tools};

const SPEC: &str = "# Loans\n\n## 2. Renewals\n\nA reader may renew a loan 3 times before the book must come back to \
                    the desk. Overdue books cannot be renewed.\n";

/// A well-formed note.
fn note(body: &str) -> String {
    format!("---\nname: note\ndescription: A note\ntype: project\n---\n\n{body}\n")
}

impl Sandbox {
    /// A file in the project's auto memory.
    fn memory(&self, name: &str) -> PathBuf {
        let slug = self
            .project
            .to_str()
            .unwrap()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        self.home
            .join(".claude/projects")
            .join(slug)
            .join("memory")
            .join(name)
    }

    fn remember(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        self.write(self.memory(name).to_str().unwrap(), content)
    }

    fn propose(&self, path: &Path, content: &str) -> Ran {
        self.hook(
            "memory-gate",
            &self.payload("Write", json!({"file_path": path, "content": content})),
        )
    }

    fn propose_edit(&self, path: &Path, old: &str, new: &str) -> Ran {
        self.hook(
            "memory-gate",
            &self.payload(
                "Edit",
                json!({"file_path": path, "old_string": old, "new_string": new}),
            ),
        )
    }

    fn commit_everything(&self) {
        self.git(&["add", "-A"]).success();
        self.git(&["commit", "-qm", "Change"]).success();
    }

    /// The audit's findings under one check.
    fn audit_findings(&self, check: &str) -> Vec<Value> {
        let report = self
            .hookward(&["memory", "audit", "--format", "json"])
            .json();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["check"] == check)
            .cloned()
            .collect()
    }
}

impl Sandbox {
    /// A shell script that [`Self::with_stand_ins`] puts first on `PATH`.
    fn stand_in(&self, name: &str, script: &str) -> PathBuf {
        let path = self.write(
            &format!("~/stand-ins/{name}"),
            format!("#!/bin/sh\n{script}\n"),
        );
        fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
        path
    }

    fn with_stand_ins(&self, args: &[&str]) -> Ran {
        let path = tools::path_with(&self.path("~/stand-ins"));
        Ran::of(
            self.command(binary("hookward"))
                .env("PATH", path)
                .args(args),
            "",
        )
    }

    fn user_config(&self, text: &str) {
        self.write("~/.config/hookward/config.toml", text);
    }
}

/// "check file:line" for each entry of `list` whose check starts with `prefix`, sorted.
fn summary(list: &Value, prefix: &str) -> Vec<String> {
    let describe = |entry: &Value| {
        let (check, file) = (
            entry["check"].as_str()?,
            entry["file"].as_str()?.rsplit('/').next()?,
        );
        check
            .starts_with(prefix)
            .then(|| format!("{check} {file}:{}", entry["line"]))
    };
    let mut found: Vec<_> = list
        .as_array()
        .unwrap()
        .iter()
        .filter_map(describe)
        .collect();
    found.sort();
    found
}

#[expect(
    clippy::disallowed_methods,
    reason = "the binaries under test read the real clock too"
)]
fn today() -> jiff::civil::Date {
    let now = jiff::Timestamp::try_from(std::time::SystemTime::now()).unwrap();
    jiff::tz::Offset::UTC.to_datetime(now).date()
}
