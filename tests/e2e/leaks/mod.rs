//! `hookward leaks`.

mod client;
mod listing;
mod scrub;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, binary, fake};

const TRANSCRIPT: &str = "~/.claude/projects/-project/one.jsonl";

/// A password with no format, which only the user's `.env` gives away.
fn shapeless(seed: &str) -> String {
    format!("plum-{}-Orchard", fake::alphanumeric(seed, 9))
}

/// The rows of a conversation in the sandbox's project.
struct Session<'a> {
    sandbox: &'a Sandbox,
    rows: Vec<String>,
}

impl<'a> Session<'a> {
    fn new(sandbox: &'a Sandbox) -> Self {
        Self {
            sandbox,
            rows: Vec::new(),
        }
    }

    /// Each row is a day later than the one before.
    fn row(mut self, kind: &str, content: Value) -> Self {
        let time = format!("2025-03-{:02}T10:00:00.000Z", self.rows.len() + 1);
        let row = json!({"type": kind, "cwd": self.sandbox.project, "timestamp": time, "message": {"content": content}});
        self.rows.push(format!("{row}\n"));
        self
    }

    fn prompt(self, text: &str) -> Self {
        self.row("user", json!(text))
    }

    fn call(self, tool: &str, input: Value, result: &str) -> Self {
        let id = format!("toolu_{}", self.rows.len());
        self.row(
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]),
        )
        .row(
            "user",
            json!([{"type": "tool_result", "tool_use_id": id, "content": result}]),
        )
    }

    fn output(self, text: &str) -> Self {
        self.call("Bash", json!({"command": "./run"}), text)
    }

    fn read(self, file: &str, text: &str) -> Self {
        let input = json!({"file_path": self.sandbox.path(file)});
        self.call("Read", input, text)
    }

    fn save(self, path: &str) -> PathBuf {
        self.sandbox.write(path, self.rows.concat())
    }
}

fn leaks(sandbox: &Sandbox, args: &[&str]) -> Ran {
    let mut command = sandbox.command(binary("hookward"));
    command
        .env("TMPDIR", sandbox.home.with_file_name("tmp"))
        .current_dir(&sandbox.home);
    Ran::of(command.arg("leaks").args(args), "")
}

fn report(sandbox: &Sandbox) -> Value {
    leaks(sandbox, &["--format", "json"]).json()
}

/// Each leak's variable, or else its rule.
fn listed(sandbox: &Sandbox) -> Vec<String> {
    let label = |leak: &Value| {
        leak["name"]
            .as_str()
            .or(leak["rule"].as_str())
            .unwrap()
            .to_owned()
    };
    report(sandbox)["leaks"]
        .as_array()
        .unwrap()
        .iter()
        .map(label)
        .collect()
}

/// The files below `folder` that hold `text`.
fn holding(sandbox: &Sandbox, folder: &str, text: &str) -> Vec<String> {
    let found = Ran::of(
        sandbox
            .command("grep")
            .args(["-rlF", "-f-"])
            .arg(sandbox.path(folder)),
        text,
    );
    found.stdout.lines().map(str::to_owned).collect()
}
