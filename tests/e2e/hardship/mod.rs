//! Hostile surroundings and damaged input: verdicts hold and nothing hangs.

mod crowd;
mod properties;
mod special_files;
mod surroundings;

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, binary, fake};

const STATE: &str = "~/.local/state/hookward";
const NOTE_PATH: &str = "~/.claude/projects/shop/memory/tea.md";
const NOTE: &str =
    "---\nname: tea\ndescription: Drinks\ntype: user\n---\nThe user likes green tea.\n";
/// Only a hang takes this long. It is Perl because macOS has no `timeout`.
const UNDER_AN_ALARM: [&str; 2] = ["-e", "alarm 120; exec @ARGV"];

/// A repository with a secret staged in it, and what is wrong with the place where our binaries run.
struct Hardship {
    sandbox: Sandbox,
    token: String,
    adjust: Box<dyn Fn(&mut Command) + Sync>,
}

impl Hardship {
    fn new() -> Self {
        let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("hardship"));
        sandbox.write("leak.txt", &token);
        sandbox.git(&["add", "leak.txt"]).success();
        Self {
            sandbox,
            token,
            adjust: Box::new(|_| ()),
        }
    }

    fn with(self, adjust: impl Fn(&mut Command) + Sync + 'static) -> Self {
        Self {
            adjust: Box::new(adjust),
            ..self
        }
    }

    /// Fails, as killed by a signal, if the program hangs.
    fn run(&self, name: &str, args: &[&str], stdin: &str) -> Ran {
        let mut command = self.sandbox.command("perl");
        (self.adjust)(command.args(UNDER_AN_ALARM).arg(binary(name)).args(args));
        Ran::of(&mut command, stdin)
            .never_says(&self.token)
            .never_says("panicked")
            .never_says("internal-error")
    }

    fn hookward(&self, args: &[&str]) -> Ran {
        self.run("hookward", args, "")
    }

    /// The payload names no folder, so the process's own counts.
    fn hook(&self, name: &str, tool: &str, input: Value) -> Ran {
        self.run(
            name,
            &[],
            &json!({"tool_name": tool, "tool_input": input}).to_string(),
        )
    }

    fn write(&self, hook: &str, path: &str, content: &str) -> Ran {
        self.hook(
            hook,
            "Write",
            json!({"file_path": path, "content": content}),
        )
    }

    fn bash(&self, command: &str) -> Ran {
        self.hook("bash-guard", "Bash", json!({"command": command}))
    }

    fn write_note(&self, content: &str) -> Ran {
        self.write(
            "memory-gate",
            self.sandbox.path(NOTE_PATH).to_str().unwrap(),
            content,
        )
    }

    /// Each binary stops what it should and passes what it should.
    fn verdicts_hold(&self) {
        self.write("secret-scan", "app.py", &self.token)
            .denies("github-pat");
        self.write("secret-scan", "app.py", "x = 1\n").passes();
        let output =
            json!({"hook_event_name": "PostToolUse", "tool_response": {"stdout": self.token}});
        self.run("secret-scan", &[], &output.to_string())
            .success()
            .says("[REDACTED:github-pat]");
        self.bash("git push").denies("push");
        self.bash("ls").passes();
        self.write_note(&format!("{NOTE}{}\n", self.token))
            .denies("secret");
        self.write_note(NOTE)
            .success()
            .says(r#""permissionDecision":"ask""#);
        self.write("memory-gate", "app.py", "x = 1\n").passes();
        self.run("commit-scan", &[], "").exits(1).says("leak.txt");
        self.hookward(&["scan"]).exits(1).says("leak.txt");
    }
}

/// Puts a FIFO in the place of whatever is at `path`.
fn make_fifo(path: &Path) {
    clear(path);
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

fn make_link_loop(path: &Path) {
    clear(path);
    std::os::unix::fs::symlink(path, path).unwrap();
}

fn clear(path: &Path) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let _ = std::fs::remove_file(path);
}
