//! A temporary home with one project in it. Nothing that runs here inherits the real environment.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// The path of one of the five built binaries.
pub(crate) fn binary(name: &str) -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_hookward")).with_file_name(name)
}

pub(crate) struct Sandbox {
    _folder: TempDir,
    pub(crate) home: PathBuf,
    /// `home/project`, where commands run. It is not a repository until `git init`.
    pub(crate) project: PathBuf,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap().join("home");
        let project = home.join("project");
        fs::create_dir_all(&project).unwrap();
        Self {
            _folder: folder,
            home,
            project,
        }
    }

    /// A sandbox whose project is an empty repository on `main`.
    pub(crate) fn with_repository() -> Self {
        let sandbox = Self::new();
        sandbox.git(&["init", "-q", "-b", "main"]).success();
        sandbox
    }

    /// Writes a file, creating its folders. `path` is relative to the project, or starts with `~/`.
    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/")
            .map_or_else(|| self.project.join(path), |rest| self.home.join(rest))
    }

    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.project).env_clear();
        command
            .env("HOME", &self.home)
            .env("PATH", std::env::var_os("PATH").unwrap());
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    pub(crate) fn git(&self, args: &[&str]) -> Ran {
        Ran::of(self.command("git").args(args), "")
    }

    pub(crate) fn hookward(&self, args: &[&str]) -> Ran {
        Ran::of(self.command(binary("hookward")).args(args), "")
    }

    /// A PreToolUse payload as the client sends it.
    pub(crate) fn payload(&self, tool: &str, input: Value) -> Value {
        json!({
            "session_id": "test", "cwd": self.project, "permission_mode": "default",
            "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input,
        })
    }

    pub(crate) fn hook(&self, name: &str, payload: &Value) -> Ran {
        Ran::of(&mut self.command(binary(name)), payload.to_string())
    }
}

/// A finished process.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command, stdin: impl AsRef<[u8]>) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut pipe, input) = (child.stdin.take().unwrap(), stdin.as_ref());
        let output = std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let code = output.status.code().expect("killed by a signal");
        Self {
            code,
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn success(self) -> Self {
        self.exits(0)
    }

    /// Asserts that `text` is on stdout or stderr.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    /// Asserts that a hook passed the call: exit 0 and no decision.
    #[track_caller]
    pub(crate) fn passes(self) -> Self {
        self.success().never_says("permissionDecision")
    }

    #[track_caller]
    pub(crate) fn asks(self, rule: &str) -> Self {
        self.decides("ask", rule).success()
    }

    #[track_caller]
    pub(crate) fn denies(self, rule: &str) -> Self {
        assert!(self.stderr.starts_with(&format!("[{rule}]")), "{self:#?}");
        self.decides("deny", rule).exits(2)
    }

    #[track_caller]
    fn decides(self, decision: &str, rule: &str) -> Self {
        let answer = &self.json()["hookSpecificOutput"];
        assert_eq!(answer["permissionDecision"], decision, "{self:#?}");
        let reason = answer["permissionDecisionReason"].as_str().unwrap();
        assert!(reason.starts_with(&format!("[{rule}]")), "{self:#?}");
        self
    }
}
