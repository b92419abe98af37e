//! OpenCode. It has no command hooks, so a plugin of ours starts them: both sides of this protocol are hookward's.

use serde_json::{Value, json};

use crate::agent::{Abilities, Agent, Places, Program, Settings, Syntax};
use crate::event::Prompt;
use crate::history::{History, Holds};
use crate::passages::with_texts;
use crate::payload::{Payload, PayloadError};
use crate::protocol::{Answer, EVENT_FIELD, Moment, Plain, Protocol, moment_named};
use crate::registration::{Form, Registration};
use crate::tools::{Resolve, Tool, Tools};
use crate::verdict::{Response, Verdict};

pub(super) static OPENCODE: Agent = Agent {
    id: "opencode",
    name: "OpenCode",
    abilities: Abilities {
        asks: false,
        replaces_output: true,
        runs_git_hooks: true,
    },
    program: Program {
        names: &["opencode"],
        child_marker: "OPENCODE",
        hooks_off: &["--pure"],
    },
    places: Places {
        folder: ".config/opencode",
        moved_by: Some(("XDG_CONFIG_HOME", "opencode")),
        settings: Settings {
            files: &[
                ".config/opencode",
                ".opencode",
                "opencode.json",
                "opencode.jsonc",
            ],
            syntax: Syntax::LooseJson,
            guarded_keys: &["plugin"],
        },
        hooks: &[
            ".config/opencode/plugins/",
            ".config/opencode/plugin/",
            ".opencode/plugins/",
            ".opencode/plugin/",
        ],
        project_instructions: &["AGENTS.md"],
        user_instructions: &["AGENTS.md"],
        memories: &[],
    },
    registration: Some(Registration {
        file: "plugins/hookward.js",
        form: Form::Script(include_str!(
            "../../../../hooks-config/opencode/hookward.js"
        )),
        switches: &[],
        disabled_list: None,
        project_settings: None,
        borrows_instructions: true,
        trust: None,
    }),
    history: Some(History {
        stores: &[],
        data_stores: &[
            ("opencode/*.db", Holds::Database),
            ("opencode/*.db-wal", Holds::Database),
            ("opencode/tool-output", Holds::Output),
            ("opencode/storage", Holds::Conversation),
        ],
        folder: None,
        route: |_| None,
    }),
    protocol: &OpenCode,
};

const BEFORE_TOOL: &str = "tool.execute.before";
const EVENTS: [(&str, Moment); 3] = [
    (BEFORE_TOOL, Moment::Call),
    ("tool.execute.after", Moment::Output),
    ("chat.message", Moment::Prompt),
];
const TOOLS: &Tools = &[
    ("bash", Tool::shell("command", &["workdir"])),
    (
        "write",
        Tool::Write {
            path: "filePath",
            content: "content",
        },
    ),
    (
        "edit",
        Tool::Edit {
            path: "filePath",
            old: "oldString",
            new: "newString",
            everywhere: "replaceAll",
            may_omit_new: false,
        },
    ),
    ("apply_patch", Tool::Patch { text: "patchText" }),
    ("read", Tool::Read { path: "filePath" }),
    (
        "grep",
        Tool::Search {
            path: "path",
            glob: "include",
            context_lines: |_| Some(0),
        },
    ),
    ("glob list", Tool::NoFiles { needs: None }),
];

struct OpenCode;

impl Protocol for OpenCode {
    fn recognises(&self, payload: &Payload) -> bool {
        self.moment(payload) != Moment::Unknown
    }

    fn moment(&self, payload: &Payload) -> Moment {
        moment_named(payload.text(EVENT_FIELD), &EVENTS, "")
    }

    fn tools(&self) -> &'static Tools {
        TOOLS
    }

    fn answer(&self, payload: &Payload, mut response: Response) -> Answer {
        let mut output = None;
        match std::mem::take(&mut response.verdict) {
            Verdict::Redact { texts, reason } => match payload.field("tool_response") {
                Some(result) if !result.is_null() => {
                    output = Some(with_texts(result, texts));
                    response.for_agent.insert(0, reason.message);
                }
                // The plugin throws a denial, and the model gets that in place of the result.
                _ => response.verdict = Verdict::Deny(reason),
            },
            verdict => response.verdict = verdict,
        }
        let Plain {
            denial,
            note,
            for_person,
            ..
        } = response.into();
        Answer::of(json!({
            "decision": denial.as_ref().map(|_| "deny"),
            "reason": denial,
            "output": output,
            "note": note,
            "notice": for_person,
        }))
    }

    /// `opencode run` puts its message in quotes, which would hide the prompt's first word.
    fn prompt<'a>(&self, payload: &'a Payload, _: Resolve) -> Result<Prompt<'a>, PayloadError> {
        let text = payload.required("prompt")?;
        Ok(Prompt {
            text: text.strip_prefix('"').unwrap_or(text),
            attachments: Vec::new(),
        })
    }

    fn announce(&self, folder: &str, tool: &str, input: Value) -> Value {
        json!({EVENT_FIELD: BEFORE_TOOL, "cwd": folder, "tool_name": tool, "tool_input": input})
    }
}
