//! Drives the real Claude Code against a scripted model on loopback.
//!
//! ```ignore
//! let Some(client) = Client::find(&sandbox) else { return };
//! let run = client.hook("PreToolUse", "Bash", "bash-guard").allow("Bash").run(&[Call::bash("ls")]);
//! assert!(!run.results[0].is_error);
//! ```

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use hookward_base::text::shell_quote;
use serde_json::{Value, json};

use super::model::tool_results;
pub(crate) use super::model::{Call, Model, ToolResult};
use super::{Ran, Sandbox, binary, tools};

/// Each of these, set to 1, keeps the client from calling home.
const QUIET: [&str; 5] = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
];

/// The client, started in the sandbox's project. It reads its settings from the sandbox's `~/.claude`.
pub(crate) struct Client<'a> {
    sandbox: &'a Sandbox,
    program: PathBuf,
    prompt: String,
    permission_mode: String,
    args: Vec<String>,
    variables: Vec<(String, OsString)>,
    hooks: Value,
}

/// One finished conversation.
#[derive(Debug)]
pub(crate) struct Run {
    /// One for each call whose result reached the model, in order.
    pub(crate) results: Vec<ToolResult>,
    /// Every body that the client posted, in order.
    pub(crate) requests: Vec<Value>,
    /// The client's own exit code and output (`stream-json`).
    pub(crate) client: Ran,
}

impl Run {
    /// Whether `text` is anywhere in any request. The scripted calls' inputs are echoed there too.
    pub(crate) fn model_saw(&self, text: &str) -> bool {
        let quoted = json!(text).to_string();
        self.requests
            .iter()
            .any(|request| request.to_string().contains(&quoted[1..quoted.len() - 1]))
    }
}

impl<'a> Client<'a> {
    /// `None`, after saying that the test is skipped, when the client is not installed.
    pub(crate) fn find(sandbox: &'a Sandbox) -> Option<Self> {
        Some(Self {
            sandbox,
            program: tools::find("claude")?,
            prompt: "Run the scripted steps.".to_owned(),
            permission_mode: "acceptEdits".to_owned(),
            args: Vec::new(),
            variables: Vec::new(),
            hooks: json!({}),
        })
    }

    pub(crate) fn prompt(mut self, prompt: &str) -> Self {
        self.prompt = prompt.to_owned();
        self
    }

    /// The default is `acceptEdits`. The client refuses `bypassPermissions` to root: use [`Self::allow`].
    pub(crate) fn permission_mode(mut self, mode: &str) -> Self {
        self.permission_mode = mode.to_owned();
        self
    }

    /// Lets the comma-separated tools run without a permission prompt.
    pub(crate) fn allow(self, tools: &str) -> Self {
        self.args(&["--allowedTools", tools])
    }

    pub(crate) fn args(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().map(ToString::to_string));
        self
    }

    pub(crate) fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.push((name.to_owned(), value.into()));
        self
    }

    /// Registers one of the built binaries for this client alone. `*` matches every tool.
    pub(crate) fn hook(mut self, event: &str, matcher: &str, name: &str) -> Self {
        let mut groups = self.hooks[event].as_array().cloned().unwrap_or_default();
        let handler = json!({"type": "command", "command": binary(name), "args": []});
        groups.push(json!({"matcher": matcher, "hooks": [handler]}));
        self.hooks[event] = groups.into();
        self
    }

    /// Plays `calls`, one a turn.
    pub(crate) fn run(&self, calls: &[Call]) -> Run {
        let model = Model::playing(calls);
        let mut command = self.command(&model);
        command.args(["-p", "--output-format", "stream-json", "--verbose"]);
        command.args(["--permission-mode", &self.permission_mode]);
        command
            .arg("--settings")
            .arg(json!({"hooks": self.hooks}).to_string());
        let client = Ran::of(command.args(&self.args), &self.prompt);
        let requests = model.requests();
        let results = requests
            .iter()
            .map(tool_results)
            .max_by_key(Vec::len)
            .unwrap_or_default();
        Run {
            results,
            requests,
            client,
        }
    }

    /// The client with no arguments yet, for subcommands such as `plugin validate`.
    pub(crate) fn command(&self, model: &Model) -> Command {
        let mut command = self.sandbox.command(&self.program);
        command.envs(self.variables_for(model));
        command
    }

    /// A value for `PATH` on which `claude` is the real client, talking to `model`.
    pub(crate) fn on_path(&self, model: &Model) -> OsString {
        let export = |(name, value): (String, OsString)| {
            format!("export {name}={}\n", shell_quote(value.to_str().unwrap()))
        };
        let exports: String = self.variables_for(model).into_iter().map(export).collect();
        let program = shell_quote(self.program.to_str().unwrap());
        let script = self.sandbox.write(
            "~/../client/claude",
            format!("#!/bin/sh\n{exports}exec {program} \"$@\"\n"),
        );
        fs::set_permissions(&script, Permissions::from_mode(0o755)).unwrap();
        tools::path_with(script.parent().unwrap())
    }

    fn variables_for(&self, model: &Model) -> Vec<(String, OsString)> {
        let temporary = self.sandbox.home.with_file_name("tmp");
        fs::create_dir_all(&temporary).unwrap();
        let mut variables = Vec::new();
        let mut set = |names: &[&str], value: OsString| {
            variables.extend(names.iter().map(|name| (name.to_string(), value.clone())));
        };
        set(&QUIET, "1".into());
        set(
            &["TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"],
            temporary.into(),
        );
        set(&["SHELL"], "/bin/bash".into());
        set(&["ANTHROPIC_API_KEY"], "dummy".into());
        // As the proxy, the model refuses whatever is meant for another host.
        set(
            &["ANTHROPIC_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY"],
            model.url().into(),
        );
        set(&["NO_PROXY"], "127.0.0.1".into());
        variables.extend(self.variables.iter().cloned());
        variables
    }
}
