//! A temporary home with a project as people have them, and the calls to time in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const COMMAND: &str = "cd src && grep -rn 'token' . | head -20; git add -A && git commit -m \"$(cat <<'EOF'\nFix totals (1)\nEOF\n)\"";
/// Ordinary source that is full of the words a scanner stops at.
const FUNCTION: &str = r#"def refresh(session, password=None):
    """Return a new token for the session, or raise if the password has expired."""
    if session.expires_at > clock.now():
        return session.token
    response = client.post(settings.LOGIN_URL, data={"user": session.user, "password": password})
    for key, value in response.headers.items():
        logger.debug("header %s has %d characters\n", key, len(value))
    return response.json()["access_token"]

"#;

pub(crate) struct Work {
    pub(crate) name: &'static str,
    pub(crate) command: Vec<String>,
    pub(crate) floor: Vec<String>,
    pub(crate) stdin: PathBuf,
    /// In instructions: about half as much again as it takes now.
    pub(crate) budget: u64,
}

pub(crate) struct Fixture {
    pub(crate) scratch: TempDir,
    binaries: PathBuf,
    home: PathBuf,
    pub(crate) project: PathBuf,
    pub(crate) memory: PathBuf,
}

impl Fixture {
    pub(crate) fn build(binaries: &Path) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().canonicalize().unwrap().join("home");
        let project = home.join("project");
        let slug = project
            .to_str()
            .unwrap()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let memory = home.join(".claude/projects").join(slug).join("memory");
        // Copied, as the installer does and as fresh as the floor: how a file came into the page cache shows.
        let installed = scratch.path().join("bin");
        fs::create_dir(&installed).unwrap();
        for name in [
            "hookward",
            "secret-scan",
            "bash-guard",
            "memory-gate",
            "commit-scan",
        ] {
            fs::copy(binaries.join(name), installed.join(name)).unwrap();
        }
        let fixture = Self {
            scratch,
            binaries: installed,
            home,
            project,
            memory,
        };
        fixture.write_files();
        fixture
    }

    fn write_files(&self) {
        (0..200).for_each(|number| {
            write(
                self.project
                    .join(format!("src/part{}/module{number}.py", number % 5)),
                format!("# {number}\n"),
            )
        });
        self.git("init -q");
        self.git("add -A");
        self.git("commit -qm Start");
        (0..10).for_each(|number| {
            write(
                self.project.join(format!("new{number}.py")),
                format!("# {number}\n{}", source(4096)),
            )
        });
        self.git("add -A");

        let mut random = fastrand::Rng::with_seed(1);
        let mut letters =
            |length: usize| -> String { (0..length).map(|_| random.lowercase()).collect() };
        let settings = (0..10).map(|number| {
            format!(
                "SERVICE_{number}_TOKEN={}\nSERVICE_{number}_PORT=300{number}\n",
                letters(32)
            )
        });
        write(self.project.join(".env"), settings.collect());
        self.write_notes(50);

        write(self.home.join("empty.rs"), "fn main() {}".into());
        let compiled = Command::new("rustc")
            .args(["-O", "-Cstrip=symbols", "--out-dir"])
            .args([&self.home, &self.home.join("empty.rs")])
            .status();
        assert!(compiled.unwrap().success());
    }

    pub(crate) fn write_notes(&self, count: usize) {
        let mut random = fastrand::Rng::with_seed(2);
        let mut letters =
            |length: usize| -> String { (0..length).map(|_| random.lowercase()).collect() };
        let mut index = String::new();
        for number in 0..count {
            let words: Vec<String> = (0..60).map(|_| letters(6)).collect();
            write(
                self.memory.join(format!("note{number}.md")),
                note(&format!("note-{number}"), &words.join(" ")),
            );
            index += &format!("- [Note {number}](note{number}.md) - {}\n", words[0]);
        }
        write(self.memory.join("MEMORY.md"), index);
    }

    pub(crate) fn git(&self, args: &str) {
        let identity = [
            "-c",
            "user.name=Benchmark",
            "-c",
            "user.email=benchmark@example.com",
        ];
        assert!(
            self.command("git")
                .args(identity)
                .args(args.split(' '))
                .output()
                .unwrap()
                .status
                .success()
        );
    }

    pub(crate) fn binary(&self, name: &str) -> String {
        self.binaries.join(name).to_str().unwrap().to_owned()
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.project)
            .env_clear()
            .env("HOME", &self.home)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("PATH", std::env::var_os("PATH").unwrap());
        command
    }

    pub(crate) fn work(&self) -> Vec<Work> {
        let write = json!({"tool_name": "Write", "tool_input": {"file_path": self.project.join("a.py"), "content": source(4096)}});
        let bash = json!({"tool_name": "Bash", "tool_input": {"command": COMMAND}});
        let content = note(
            "invoices",
            "Finance reads the invoice export by column position.",
        );
        let remember = json!({"tool_name": "Write", "tool_input": {"file_path": self.memory.join("invoices.md"), "content": content}});
        let leaky = format!(
            "{}ghp_{}\n",
            log(1 << 20),
            std::iter::repeat_with(fastrand::alphanumeric)
                .take(36)
                .collect::<String>()
        );
        let output = json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": {"stdout": leaky}});
        let git_diff = ["git", "diff", "--cached", "-U0"]
            .map(String::from)
            .to_vec();
        vec![
            self.call("secret-scan, 4 KB Write", "secret-scan", &write, 1_300_000),
            self.call(
                "secret-scan, redact 1 MB",
                "secret-scan",
                &output,
                105_000_000,
            ),
            self.call("bash-guard", "bash-guard", &bash, 950_000),
            self.call("memory-gate, another file", "memory-gate", &write, 450_000),
            self.call(
                "memory-gate, a note among 50",
                "memory-gate",
                &remember,
                13_000_000,
            ),
            Work {
                floor: git_diff,
                ..self.call(
                    "commit-scan, ten files",
                    "commit-scan",
                    &json!({}),
                    9_500_000,
                )
            },
        ]
    }

    pub(crate) fn call(&self, name: &'static str, hook: &str, call: &Value, budget: u64) -> Work {
        let mut payload = json!({"session_id": "benchmark", "cwd": self.project, "permission_mode": "default", "hook_event_name": "PreToolUse"});
        payload
            .as_object_mut()
            .unwrap()
            .extend(call.as_object().unwrap().clone());
        let stdin = self.scratch.path().join(name);
        fs::write(&stdin, payload.to_string()).unwrap();
        let floor = vec![self.home.join("empty").to_str().unwrap().to_owned()];
        Work {
            name,
            command: vec![self.binary(hook)],
            floor,
            stdin,
            budget,
        }
    }
}

fn write(path: PathBuf, content: String) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub(crate) fn source(length: usize) -> String {
    FUNCTION.repeat(length / FUNCTION.len() + 1)[..length].to_owned() + "\n"
}

/// A server's log, with an id on every fourth line.
fn log(length: usize) -> String {
    let (mut random, mut log) = (fastrand::Rng::with_seed(1), String::new());
    while log.len() < length {
        let (user, id) = (random.u16(..), random.u64(..));
        log += &format!("2026-01-31T09:30:00Z INFO GET /api/users/{user} 200 in 12 ms\n").repeat(3);
        log += &format!(
            "2026-01-31T09:30:01Z WARN slow query for user {user}, request_id={id:016x}\n"
        );
    }
    log
}

pub(crate) fn note(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\ntype: reference\n---\n\n{body}\n")
}
