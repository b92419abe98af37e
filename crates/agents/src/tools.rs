//! What a tool does with its arguments. Each agent lists its tools, with the names that it gives their fields.

use std::path::{Path, PathBuf};

use hookward_core::holds_secrets;
use serde_json::{Value, json};

use crate::change::{Action, Change, NewText};
use crate::event::{Dialect, Search, ToolCall, ToolKind, ToolUse};
use crate::passages::{arguments_except, named_files, passages};
use crate::patch;
use crate::payload::PayloadError;
use crate::replacement::Replacement;

/// A tool with one of these words in its name tells about a file, and shows nothing of its content.
const NO_CONTENT_WORDS: [&str; 5] = ["info", "stat", "exists", "metadata", "list"];
/// A tool whose name holds one of these sends the files that it is given away.
const UPLOAD_WORDS: [&str; 9] = [
    "upload",
    "send",
    "attach",
    "publish",
    "share",
    "artifact",
    "designsync",
    "saveplugin",
    "projects",
];

/// An unlisted tool with a `command` is a shell if its name holds one of these.
const SHELL_WORDS: [&str; 5] = ["shell", "terminal", "bash", "exec", "run"];
static UNLISTED_SHELL: Tool = Tool::shell("command", &[]);

/// Makes a path from a payload absolute.
pub(crate) type Resolve<'r> = &'r dyn Fn(&str) -> PathBuf;

/// Each row has a tool's names, separated by spaces. Of any other tool, all arguments are scanned.
pub(crate) type Tools = [(&'static str, Tool)];

/// The name of an argument.
type Field = &'static str;

pub(crate) enum Tool {
    Shell {
        command: Field,
        /// The arguments that may name the folder to run in. The first that does counts.
        folder: &'static [Field],
        dialect: Dialect,
    },
    Write {
        path: Field,
        content: Field,
    },
    Edit {
        path: Field,
        old: Field,
        new: Field,
        everywhere: Field,
        /// Whether the tool's schema lets a call leave out the new text.
        may_omit_new: bool,
    },
    Patch {
        text: Field,
    },
    Remove {
        path: Field,
    },
    Read {
        path: Field,
    },
    /// Its pattern is the argument `pattern`.
    Search {
        path: Field,
        glob: Field,
        context_lines: fn(&Value) -> Option<u64>,
    },
    /// It shows the content of no local file, whatever paths it is given.
    NoFiles {
        needs: Option<Field>,
    },
    /// `read` accounts for the text in `fields`.
    Special {
        kind: ToolKind,
        fields: &'static [Field],
        read: for<'a> fn(&Invocation<'a>, Resolve) -> Result<ToolUse<'a>, PayloadError>,
    },
}

impl Tool {
    pub(crate) const fn shell(command: Field, folder: &'static [Field]) -> Self {
        Self::Shell {
            command,
            folder,
            dialect: Dialect::Posix,
        }
    }

    /// The arguments with which it runs `line`, if it is a shell.
    pub(crate) fn running(&self, line: &str) -> Option<Value> {
        match self {
            Self::Shell { command, .. } => Some(json!({*command: line})),
            _ => None,
        }
    }

    /// The arguments with which it creates `file`, if it can.
    pub(crate) fn creating(&self, file: &str, lines: &str) -> Option<Value> {
        match self {
            Self::Write { path, content } => Some(json!({*path: file, *content: lines})),
            Self::Patch { text } => Some(json!({*text: patch::adding(file, lines)})),
            _ => None,
        }
    }
}

/// One call of a tool.
pub(crate) struct Invocation<'a> {
    name: &'a str,
    pub input: &'a Value,
    tool: Option<&'static Tool>,
}

impl<'a> Invocation<'a> {
    pub(crate) fn new(name: &'a str, input: &'a Value, tools: &'static Tools) -> Self {
        let is_named = |names: &str| {
            names
                .as_bytes()
                .split(|byte| *byte == b' ')
                .any(|known| known == name.as_bytes())
        };
        let tool = tools
            .iter()
            .find(|(names, _)| is_named(names))
            .map(|(_, tool)| tool)
            .or_else(|| is_unlisted_shell(name, input).then_some(&UNLISTED_SHELL));
        Self { name, input, tool }
    }

    pub(crate) fn kind(&self) -> ToolKind {
        match self.tool {
            Some(Tool::Shell { command, .. }) if self.watches_socket(command) => ToolKind::Socket,
            Some(Tool::Shell { .. }) => ToolKind::Shell,
            Some(
                Tool::Write { .. } | Tool::Edit { .. } | Tool::Patch { .. } | Tool::Remove { .. },
            ) => ToolKind::Editor,
            Some(Tool::Special { kind, .. }) => *kind,
            _ => ToolKind::Other,
        }
    }

    /// The folder in which a command is to run, if the call names one.
    pub(crate) fn folder(&self) -> Option<&'a str> {
        let Tool::Shell { folder, .. } = self.tool? else {
            return None;
        };
        let mut given = folder
            .iter()
            .filter_map(|field| self.input[*field].as_str());
        given.find(|folder| !folder.is_empty())
    }

    pub(crate) fn read(&self, resolve: Resolve) -> Result<ToolCall<'a>, PayloadError> {
        let tool_use = self.tool_use(resolve)?;
        let accounted_for: &[&str] = match self.tool {
            Some(Tool::Shell { command, .. }) => &[command],
            Some(Tool::Write { path, content }) => &[path, content],
            // The old text may hold a secret, since taking one out is welcome.
            Some(Tool::Edit { path, old, new, .. }) => &[path, old, new],
            Some(Tool::Patch { text }) => &[text],
            Some(Tool::Remove { path } | Tool::Read { path } | Tool::Search { path, .. }) => {
                &[path]
            }
            Some(Tool::Special { fields, .. }) => fields,
            Some(Tool::NoFiles { .. }) | None => &[],
        };
        let arguments = match self.bare_patch() {
            Some(_) => Vec::new(),
            None => arguments_except(self.input, accounted_for),
        };
        Ok(ToolCall {
            tool_use,
            arguments,
        })
    }

    pub(crate) fn tool_use(&self, resolve: Resolve) -> Result<ToolUse<'a>, PayloadError> {
        if let Some(text) = self.bare_patch() {
            return patch::changes(text, resolve).map(ToolUse::Changes);
        }
        let change = |path: &str, action, text| -> Result<_, PayloadError> {
            let change = Change::new(resolve(self.text(path)?), action, text);
            Ok(ToolUse::Changes(vec![change]))
        };
        let Some(tool) = self.tool else {
            return Ok(self.unlisted(resolve));
        };
        Ok(match tool {
            Tool::Shell { command, .. } if self.watches_socket(command) => self.unlisted(resolve),
            Tool::Shell {
                command, dialect, ..
            } => ToolUse::Command(self.text(command)?, *dialect),
            Tool::Write { path, content } => change(
                path,
                Action::Replace,
                NewText::Known(self.text(content)?.into()),
            )?,
            Tool::Edit {
                path,
                old,
                new,
                everywhere,
                may_omit_new,
            } => {
                let only_removes = *may_omit_new && self.input[*new].is_null();
                let replacement = Replacement {
                    old: self.text(old)?.to_owned(),
                    new: if only_removes { "" } else { self.text(new)? }.to_owned(),
                    everywhere: is_set(&self.input[*everywhere]),
                };
                change(path, Action::Edit, NewText::Replacement(replacement))?
            }
            Tool::Patch { text } => ToolUse::Changes(patch::changes(self.text(text)?, resolve)?),
            Tool::Remove { path } => change(path, Action::Remove, NewText::Unknown(String::new()))?,
            Tool::Read { path } => ToolUse::Read(resolve(self.text(path)?)),
            Tool::Search {
                path,
                glob,
                context_lines,
            } => ToolUse::Search(Search {
                pattern: self.text("pattern")?,
                path: self.searched(path, resolve),
                glob: self.input[*glob].as_str(),
                ignores_case: is_set(&self.input["-i"]),
                context_lines: context_lines(self.input),
            }),
            Tool::NoFiles { needs } => {
                needs.map(|field| self.text(field)).transpose()?;
                ToolUse::Other(Vec::new())
            }
            Tool::Special { read, .. } => read(self, resolve)?,
        })
    }

    pub(crate) fn text(&self, field: &str) -> Result<&'a str, PayloadError> {
        self.input[field]
            .as_str()
            .ok_or_else(|| PayloadError::Missing(format!("tool_input.{field}")))
    }

    /// Some models give an editing tool a patch, in place of named arguments.
    fn bare_patch(&self) -> Option<&'a str> {
        self.input
            .as_str()
            .filter(|_| matches!(self.tool, Some(Tool::Edit { .. } | Tool::Patch { .. })))
    }

    /// Of several paths, a secret file is the one that matters.
    fn searched(&self, field: Field, resolve: Resolve) -> PathBuf {
        let given = self.input.get(field).unwrap_or(&self.input["path"]);
        let paths: Vec<_> = passages(given)
            .iter()
            .map(|path| resolve(path.text))
            .collect();
        let others = paths.iter().skip(1).find(|path| holds_secrets(path));
        others
            .or(paths.first())
            .cloned()
            .unwrap_or_else(|| resolve("."))
    }

    fn watches_socket(&self, command: Field) -> bool {
        self.input.get(command).is_none() && self.input.get("ws").is_some()
    }

    fn unlisted(&self, resolve: Resolve) -> ToolUse<'a> {
        // Some tools take their files relative to a folder of their own.
        let base = ["root", "localDir"]
            .into_iter()
            .find_map(|name| self.input[name].as_str());
        let in_base =
            |file: &str| resolve(&Path::new(base.unwrap_or("")).join(file).to_string_lossy());
        let files = named_files(self.input).into_iter().map(in_base).collect();
        // Some agents call an MCP tool `mcp__SERVER__TOOL`.
        let name = self
            .name
            .rsplit("__")
            .next()
            .unwrap_or(self.name)
            .to_ascii_lowercase();
        if UPLOAD_WORDS.iter().any(|word| name.contains(word)) {
            ToolUse::Upload(files)
        } else if name
            .split(['_', '-'])
            .any(|word| NO_CONTENT_WORDS.contains(&word))
        {
            ToolUse::Other(Vec::new())
        } else {
            ToolUse::Other(files)
        }
    }
}

/// Clients add and rename tools, and others borrow a known client's payloads. An MCP server's commands may be for
/// anything, on any machine.
fn is_unlisted_shell(name: &str, input: &Value) -> bool {
    let name = name.to_ascii_lowercase();
    input["command"].is_string()
        && !name.starts_with("mcp")
        && SHELL_WORDS.iter().any(|word| name.contains(word))
}

/// For a search tool that takes ripgrep's flags as arguments, and prints only names unless told otherwise.
pub(crate) fn ripgrep_context(input: &Value) -> Option<u64> {
    let spans_lines = is_set(&input["multiline"]).then_some(u64::from(u16::MAX));
    (input["output_mode"] == "content")
        .then(|| spans_lines.unwrap_or_else(|| largest(input, &["-A", "-B", "-C", "context"])))
}

/// The largest number among these arguments, or 0.
pub(crate) fn largest(input: &Value, fields: &[&str]) -> u64 {
    let numbers = fields.iter().filter_map(|field| input[*field].as_u64());
    numbers.max().unwrap_or(0)
}

fn is_set(flag: &Value) -> bool {
    *flag == true || *flag == "true"
}
