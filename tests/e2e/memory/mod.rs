//! memory-gate and `hookward memory`.

mod audit;
mod client;
mod deep;
mod gate;
mod history;
mod recovery;
mod review;
mod verdicts;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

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
