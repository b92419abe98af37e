//! The audit's model, probes, repairs, advice and schedule, and the audit of `docs/`.

mod advice;
mod docs;
mod fix;
mod llm;
mod probe;
mod schedule;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Ran, Sandbox, binary, tools};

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
