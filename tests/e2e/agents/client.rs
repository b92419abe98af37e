//! Drives the real Codex, Gemini CLI, Copilot CLI or OpenCode against a scripted model on loopback.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::dialect::{Dialect, Tool};
use super::wire::Api;
use crate::support::client::Model;
use crate::support::{Ran, Sandbox, binary, tools};

/// With this model Codex calls its tools itself. With the other, it writes JavaScript that calls them.
pub(super) const CODEX_PLAIN: &str = "gpt-5.5";
pub(super) const CODEX_CODE: &str = "gpt-6-sol";

const CODEX_QUIET: [&str; 9] = [
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    "otel.metrics_exporter=\"none\"",
    "web_search=\"disabled\"",
    "features.plugins=false",
    "features.apps=false",
    "features.daemon_auto_start=false",
    "features.daemon_updates=false",
];
/// These have no flags.
const GEMINI_SETTINGS: &str = r#"{
  // A comment, which Gemini CLI allows.
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}}
}
"#;

/// A client with a sandbox of its own, whose project is a repository.
pub(super) struct Client {
    pub(super) sandbox: Sandbox,
    pub(super) dialect: Dialect,
    model: &'static str,
    program: PathBuf,
}

#[derive(Debug)]
pub(super) struct Run {
    /// What the model was told about each call. Empty if it never got an answer.
    pub(super) results: Vec<String>,
    /// Every body that the client posted.
    pub(super) sent: String,
    pub(super) client: Ran,
}

impl Client {
    /// `None`, after saying that the test is skipped, when the client is not installed.
    pub(super) fn find(dialect: Dialect, model: &'static str) -> Option<Self> {
        let program = tools::find(&format!("{dialect:?}").to_lowercase())?;
        let sandbox = Sandbox::with_repository();
        fs::create_dir(sandbox.path("~/tmp")).unwrap();
        fs::create_dir(sandbox.path("~/bin")).unwrap();
        std::os::unix::fs::symlink(
            &program,
            sandbox.path("~/bin").join(program.file_name().unwrap()),
        )
        .unwrap();
        if dialect == Dialect::Gemini {
            sandbox.write("~/.gemini/settings.json", GEMINI_SETTINGS);
        }
        Some(Self {
            sandbox,
            dialect,
            model,
            program,
        })
    }

    /// Runs `hookward` with the client on its `PATH`.
    pub(super) fn hookward(&self, args: &[&str]) -> Ran {
        let mut command = self.sandbox.command(binary("hookward"));
        command.env("PATH", tools::path_with(&self.sandbox.path("~/bin")));
        Ran::of(
            command
                .env(
                    "HOOKWARD_MANAGED_SETTINGS",
                    self.sandbox.path("~/managed.json"),
                )
                .args(args),
            "",
        )
    }

    /// Plays `calls`, one a turn. They are given as a hook would see them.
    pub(super) fn run(&self, prompt: &str, calls: Vec<Tool>) -> Run {
        let api = match self.dialect {
            Dialect::Codex => Api::Responses,
            Dialect::Gemini => Api::Gemini,
            _ => Api::ChatCompletions,
        };
        let ids: Vec<_> = (0..calls.len())
            .map(|number| format!("call_{number}"))
            .collect();
        let steps: Vec<_> = ids
            .iter()
            .cloned()
            .zip(calls.into_iter().map(|call| self.as_the_model_makes(call)))
            .collect();
        let model = Model::replying(move |request| {
            let answered = api.results(request);
            let next = steps.iter().find(|(id, _)| !answered.contains_key(id));
            let reply = api.reply(next.map_or("end", |(id, _)| id), next.map(|(_, call)| call));
            ("text/event-stream", reply)
        });
        let client = Ran::of(self.headless(&model).arg(prompt), "");
        let requests = model.requests();
        // What counts is the first time that a result was sent.
        let mut results: BTreeMap<_, _> = requests
            .iter()
            .rev()
            .flat_map(|request| api.results(request))
            .collect();
        Run {
            results: ids
                .iter()
                .map(|id| results.remove(id).unwrap_or_default())
                .collect(),
            sent: requests.iter().map(Value::to_string).collect(),
            client,
        }
    }

    /// Does what the user does in Codex's `/hooks`, with the keys and digests that Codex itself gives.
    pub(super) fn trust_codex_hooks(&self) {
        let model = Model::playing(&[]);
        let mut command = self.command(&model);
        command
            .arg("app-server")
            .args(CODEX_QUIET.iter().flat_map(|setting| ["-c", setting]));
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut input = server.stdin.take().unwrap();
        for message in [
            json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}),
            json!({"method": "initialized"}),
            json!({"id": 2, "method": "hooks/list", "params": {"cwds": [self.sandbox.project]}}),
        ] {
            writeln!(input, "{message}").unwrap();
        }
        let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
        let parsed =
            |line: std::io::Result<String>| serde_json::from_str::<Value>(&line.unwrap()).unwrap();
        let answer = output
            .by_ref()
            .map(parsed)
            .find(|message| message["id"] == 2)
            .unwrap();
        drop(input);
        server.wait().unwrap();
        let trust = |hook: &Value| {
            format!(
                "[hooks.state.{}]\ntrusted_hash = {}\n",
                hook["key"], hook["currentHash"]
            )
        };
        let hooks = answer["result"]["data"][0]["hooks"]
            .as_array()
            .unwrap_or_else(|| panic!("{answer}"));
        self.sandbox.write(
            "~/.codex/config.toml",
            hooks.iter().map(trust).collect::<String>(),
        );
    }

    /// Only Codex shows its hooks something else than the model's own call.
    fn as_the_model_makes(&self, (name, input): Tool) -> Tool {
        let (name, input) = match (self.dialect, name) {
            (Dialect::Codex, "Bash") => ("exec_command", json!({"cmd": input["command"]})),
            (Dialect::Codex, _) => (name, input["command"].clone()),
            _ => (name, input),
        };
        if self.model == CODEX_CODE {
            ("exec", json!(format!("text(await tools.{name}({input}))")))
        } else {
            (name, input)
        }
    }

    fn command(&self, model: &Model) -> Command {
        let mut command = self.sandbox.command(&self.program);
        command.envs([
            ("SHELL", "/bin/bash"),
            ("NO_COLOR", "1"),
            ("NO_PROXY", "127.0.0.1"),
        ]);
        command.envs(["TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, self.sandbox.path("~/tmp"))));
        // As the proxy, the model refuses whatever is meant for another host.
        command.envs(["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, model.url())));
        command
    }

    /// With the model as its own, and with no telemetry, updates or questions. The prompt comes next.
    fn headless(&self, model: &Model) -> Command {
        let (mut command, url) = (self.command(model), model.url());
        match self.dialect {
            Dialect::Codex => {
                let provider =
                    format!("model_providers.mock={{name=\"mock\",base_url=\"{url}/v1\"}}");
                let settings = CODEX_QUIET
                    .into_iter()
                    .chain(["model_provider=\"mock\"", &provider]);
                command.args([
                    "exec",
                    "--model",
                    self.model,
                    "--sandbox",
                    "danger-full-access",
                ]);
                command.args(settings.flat_map(|setting| ["-c", setting]));
            }
            Dialect::Gemini => {
                command.envs([
                    ("GEMINI_API_KEY", "dummy"),
                    ("GOOGLE_GEMINI_BASE_URL", url.as_str()),
                    ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
                ]);
                command.args(["--model", self.model, "--approval-mode", "yolo", "--prompt"]);
            }
            Dialect::OpenCode => {
                let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": format!("{url}/v1")}, "models": {self.model: {}}});
                let settings = json!({"provider": {"mock": provider}, "enabled_providers": ["mock"], "autoupdate": false, "share": "disabled"});
                command
                    .env("OPENCODE_CONFIG_CONTENT", settings.to_string())
                    .env("npm_config_offline", "true");
                let unwanted = [
                    "AUTOUPDATE",
                    "MODELS_FETCH",
                    "LSP_DOWNLOAD",
                    "DEFAULT_PLUGINS",
                ];
                command.envs(unwanted.map(|name| (format!("OPENCODE_DISABLE_{name}"), "1")));
                command.args([
                    "run",
                    "--model",
                    &format!("mock/{}", self.model),
                    "--title",
                    "Test",
                    "--auto",
                ]);
            }
            _ => {
                command.env("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1"));
                command.envs([
                    ("COPILOT_OFFLINE", "true"),
                    ("COPILOT_AUTO_UPDATE", "false"),
                    ("COPILOT_ALLOW_ALL", "true"),
                ]);
                command.args([
                    "--model",
                    self.model,
                    "--allow-all-tools",
                    "--allow-all-paths",
                    "--prompt",
                ]);
            }
        }
        command
    }
}
