//! End-to-end tests of secret-scan, commit-scan and the commands about secrets.

mod client;
mod commands;
mod commits;
mod config;
mod env_files;
mod exposure;
mod log;
mod own_values;
mod payloads;
mod planted;
mod protection;
mod refusals;
mod repositories;
mod routes;
mod steering;
mod writes;

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Ran, Sandbox, binary, fake};

const USER_CONFIG: &str = "~/.config/hookward/config.toml";

/// A password that nothing but its place in a `.env` file gives away.
fn shapeless(seed: &str) -> String {
    format!("quiet-{}", fake::alphanumeric(seed, 9))
}

impl Sandbox {
    fn try_write(&self, path: &str, content: &str) -> Ran {
        self.secret_scan(
            "Write",
            json!({"file_path": self.path(path), "content": content}),
        )
    }

    fn try_edit(&self, path: &str, old: &str, new: &str) -> Ran {
        self.secret_scan(
            "Edit",
            json!({"file_path": self.path(path), "old_string": old, "new_string": new}),
        )
    }

    fn secret_scan(&self, tool: &str, input: serde_json::Value) -> Ran {
        self.hook("secret-scan", &self.payload(tool, input))
    }

    /// A repository, made with `git init` and `options`, whose pre-commit hook is commit-scan.
    fn with_commit_scan(options: &[&str]) -> Self {
        let sandbox = Self::new();
        let hook = sandbox.write(
            "~/hooks/pre-commit",
            format!("#!/bin/sh\nexec '{}'\n", binary("commit-scan").display()),
        );
        std::fs::set_permissions(&hook, std::fs::Permissions::from_mode(0o755)).unwrap();
        sandbox.write(
            "~/.gitconfig",
            format!(
                "[core]\nhooksPath = {}\n",
                sandbox.path("~/hooks").display()
            ),
        );
        sandbox
            .git(&[&["init", "-q", "-b", "main"], options].concat())
            .success();
        sandbox
    }

    fn stage(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        self.write(path, content);
        self.git(&["add", "-f", "--", path]).success();
        self
    }

    fn try_commit(&self) -> Ran {
        self.git(&["commit", "-qm", "Change"])
    }

    /// Commits past the hook, as history that was there before hookward.
    fn commit_unchecked(&self) {
        self.git(&["commit", "-qm", "Before", "--no-verify"])
            .success();
    }
}

/// The fingerprints in the `hookward allow` lines of a refusal.
fn offered_fingerprints(refusal: &Ran) -> Vec<&str> {
    let lines = refusal
        .stderr
        .lines()
        .filter_map(|line| line.split_once("hookward allow "));
    lines
        .flat_map(|(_, fingerprints)| fingerprints.split(' '))
        .collect()
}
