//! How an agent is told to run our hooks. This is only a description: the setup crate edits the files.

use std::path::Path;

use serde_json::Value;

use crate::protocol::Moment;

/// How long an agent waits for a hook.
pub(crate) const TIMEOUT_SECONDS: u32 = 30;

pub struct Registration {
    /// Relative to the agent's folder.
    pub file: &'static str,
    pub form: Form,
    /// Settings that switch hooks off: a file in the agent's folder, a key, and the value that does it.
    pub switches: &'static [(&'static str, &'static str, bool)],
    /// The key of a list, in the same file as the hooks, that switches single ones off: by name, or those that
    /// have none by command.
    pub disabled_list: Option<&'static str>,
    /// A project's settings file in which those switches and that list act on the user's hooks too.
    pub project_settings: Option<&'static str>,
    /// Whether it loads Claude Code's user instructions as long as the user has written none for it.
    pub borrows_instructions: bool,
    /// `None` where a hook runs as soon as it is registered.
    pub trust: Option<Trust>,
}

pub enum Form {
    List(HookList),
    /// A script that is wholly ours. Its line that starts with [`FOLDER_LINE_START`] gets the binaries' folder.
    Script(&'static str),
}

pub const FOLDER_LINE_START: &str = "const FOLDER = ";

/// JSON with an array of entries for each event, under the key `hooks`.
pub struct HookList {
    /// The value that the file's `version` key must have.
    pub version: Option<u32>,
    /// Whether an entry is `{"hooks": [HANDLER]}` and not the handler itself.
    pub is_grouped: bool,
    /// The handler's key for its shell command.
    pub command_key: &'static str,
    pub(crate) events: &'static [(&'static str, Moment)],
    pub(crate) handler: fn(command: &str, fails_closed: bool) -> Value,
}

/// One hook on one event.
pub struct Handler {
    pub event: &'static str,
    pub hook: &'static str,
    pub json: Value,
}

impl HookList {
    /// Our handlers, for the binaries in `folder`. They have no matcher, so that a tool's new name hides no call.
    pub fn handlers(&self, folder: &Path) -> Vec<Handler> {
        let mut handlers = Vec::new();
        for &(event, moment) in self.events {
            for &hook in hooks_at(moment) {
                let program = folder.join(hook).to_string_lossy().into_owned();
                let command = hookward_base::text::shell_quote(&program);
                let json = (self.handler)(&command, fails_closed(hook, moment));
                handlers.push(Handler { event, hook, json });
            }
        }
        handlers
    }
}

fn hooks_at(moment: Moment) -> &'static [&'static str] {
    match moment {
        Moment::Call => &["secret-scan", "bash-guard", "memory-gate"],
        Moment::Output => &["secret-scan", "memory-gate"],
        Moment::FileShown | Moment::Prompt => &["secret-scan"],
        Moment::SessionStart => &["memory-gate"],
        Moment::Other | Moment::Unknown => &[],
    }
}

/// On a prompt or at the start, a broken hook would lock the user out of the client.
fn fails_closed(hook: &str, moment: Moment) -> bool {
    match moment {
        Moment::Call | Moment::FileShown => true,
        Moment::Output => hook == "secret-scan",
        _ => false,
    }
}

/// A step that only the user may take before the agent runs a hook.
pub struct Trust {
    /// What the user must do.
    pub step: &'static str,
    /// The settings file that records it, relative to the agent's folder.
    pub file: &'static str,
    pub standing: fn(settings: &Value, &Listed) -> Standing,
}

/// A handler, and where it is in a list of hooks.
pub struct Listed<'a> {
    pub file: &'a Path,
    pub event: &'a str,
    /// The index of its entry within the event, and its own within the entry.
    pub position: (usize, usize),
    pub handler: &'a Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Trusted,
    /// It was trusted when it read differently.
    Changed,
    Untrusted,
    SwitchedOff,
}
