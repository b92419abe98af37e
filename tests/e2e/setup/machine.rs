//! A sandbox with what the setup tests need: a choice of outside tools, repositories, and snapshots.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::ops::Deref;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Ran, Sandbox, binary, fake, tools};

pub(super) const SETTINGS: &str = "~/.claude/settings.json";
pub(super) const BACKUPS: &str = "~/.local/share/hookward/install-backups";

pub(super) struct Machine(Sandbox);

impl Deref for Machine {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Machine {
    pub(super) fn new() -> Self {
        let machine = Self(Sandbox::new());
        fs::create_dir(machine.tool_folder()).unwrap();
        machine
    }

    /// With these outside tools first on PATH, or `None` if one is absent.
    pub(super) fn with_tools(names: &[&str]) -> Option<Self> {
        let machine = Self::new();
        for name in names {
            machine.put_on_path(&tools::find(name)?, name);
        }
        Some(machine)
    }

    pub(super) fn put_on_path(&self, program: &Path, name: &str) {
        symlink(program, self.tool_folder().join(name)).unwrap();
    }

    pub(super) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = self.0.command(program);
        command.env("PATH", tools::path_with(&self.tool_folder()));
        command.env("HOOKWARD_MANAGED_SETTINGS", self.path("~/managed.json"));
        command
    }

    pub(super) fn hookward(&self, args: &[&str]) -> Ran {
        Ran::of(self.command(binary("hookward")).args(args), "")
    }

    /// Runs a shell script in a folder.
    pub(super) fn sh(&self, folder: &str, script: &str) -> Ran {
        Ran::of(
            self.command("sh")
                .args(["-ec", script])
                .current_dir(self.path(folder)),
            "",
        )
    }

    /// A repository with one commit, and with no hooks unless the template has them.
    pub(super) fn repository(&self, folder: &str) {
        self.write(&format!("{folder}/README.md"), "# Example\n");
        self.sh(
            folder,
            "git init -q -b main; git add .; git commit -q -m first",
        )
        .success();
    }

    pub(super) fn script(&self, path: &str, text: &str) {
        self.write(path, text);
        self.chmod(path, 0o755);
    }

    pub(super) fn chmod(&self, path: &str, mode: u32) {
        fs::set_permissions(self.path(path), Permissions::from_mode(mode)).unwrap();
    }

    pub(super) fn settings(&self) -> Value {
        serde_json::from_str(self.read(SETTINGS).trim_start_matches('\u{feff}')).unwrap()
    }

    /// Tries to commit a token, and takes it away again.
    pub(super) fn commit_token(&self, folder: &str) -> Ran {
        self.write(&format!("{folder}/deploy.txt"), fake::github_token(folder));
        let ran = self.sh(folder, "git add deploy.txt; git commit -q -m token");
        self.sh(folder, "git rm -qf deploy.txt").success();
        ran
    }

    #[track_caller]
    pub(super) fn assert_refuses_token(&self, folder: &str) {
        self.commit_token(folder).exits(1).says("github-pat");
    }

    pub(super) fn commit_harmless(&self, folder: &str) -> Ran {
        self.sh(
            folder,
            "echo more >>README.md; git commit -q -m harmless README.md",
        )
    }

    /// What doctor says about the one repository in `folder`.
    pub(super) fn diagnose(&self, folder: &str) -> Value {
        self.hookward(&["doctor", "--format", "json", "--repos", folder])
            .json()["repositories"][0]
            .clone()
    }

    /// Does what doctor's snippets say, as a user would.
    pub(super) fn paste_snippets(&self, folder: &str) {
        let report = self.diagnose(folder);
        let steps = report["fix"].as_array().unwrap();
        assert!(!steps.is_empty(), "{report:#}");
        for step in steps.iter().filter(|step| !step["snippet"].is_null()) {
            let [file, text] = ["file", "text"].map(|key| step["snippet"][key].as_str().unwrap());
            let instruction = step["instruction"].as_str().unwrap();
            let old = fs::read_to_string(file).unwrap_or_default();
            let at = match instruction {
                _ if instruction.contains("after the first line") => old.find('\n').unwrap() + 1,
                _ if instruction.contains("at the top") => 0,
                _ => old.len(),
            };
            self.write(file, [&old[..at], text, &old[at..]].concat());
            if instruction.contains("make it executable") {
                self.chmod(file, 0o755);
            }
        }
    }

    /// The mode and content of every file and link in the home, less the backups and the log.
    pub(super) fn snapshot(&self) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![self.home.clone()]);
        while let Some(path) = pending.pop() {
            let metadata = path.symlink_metadata().unwrap();
            if !metadata.is_dir() {
                let target =
                    fs::read_link(&path).map(|target| target.into_os_string().into_encoded_bytes());
                let content = target.or_else(|_| fs::read(&path)).unwrap();
                files.insert(path, (metadata.permissions().mode(), content));
            } else if path != self.path(BACKUPS) {
                pending.extend(
                    fs::read_dir(&path)
                        .unwrap()
                        .map(|entry| entry.unwrap().path()),
                );
            }
        }
        files.remove(&self.path("~/.local/state/hookward/log.jsonl"));
        files
    }

    #[track_caller]
    pub(super) fn assert_is(&self, before: &BTreeMap<PathBuf, (u32, Vec<u8>)>) {
        let now = self.snapshot();
        let changed: Vec<_> = now
            .keys()
            .chain(before.keys())
            .filter(|it| now.get(*it) != before.get(*it))
            .collect();
        assert!(changed.is_empty(), "{changed:#?}");
    }

    fn tool_folder(&self) -> PathBuf {
        self.home.with_file_name("tools")
    }
}
