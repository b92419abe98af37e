//! What to paste where, so that another hook or hook manager calls `commit-scan`.
//!
//! The shell lines do nothing where hookward is not installed, so they are safe in a tracked file.

use std::path::Path;

use hookward_base::Environment;
use hookward_base::paths::real_path;
use hookward_base::text::{printable, printable_path, shell_quote};

use super::Event;
use crate::plan::ManualStep;

pub(super) const LEFTHOOK_SCRIPT: &str = "hookward.sh";

const PRE_COMMIT_ENTRY: &str = "  - repo: local
    hooks:
      - id: commit-scan
        name: hookward
        entry: commit-scan pre-commit
        language: system
        require_serial: true
        always_run: true
        stages: [pre-commit]
";

pub(super) struct Snippets {
    /// The scanner's path as a shell word, with no user name in it if it is under the home folder.
    scanner: String,
}

impl Snippets {
    pub(super) fn new(env: &Environment, scanner: &str) -> Self {
        let under_home = env
            .home()
            .ok()
            .and_then(|home| Path::new(scanner).strip_prefix(home).ok()?.to_str());
        let scanner = match under_home {
            Some(rest) => format!("\"$HOME\"/{}", shell_quote(rest)),
            None => shell_quote(scanner).into_owned(),
        };
        Self { scanner }
    }

    pub(super) fn scanner(&self) -> &str {
        &self.scanner
    }

    /// For an existing hook. Appended lines would never run after its `exit`, so they go first.
    pub(super) fn insertion(&self, hook: &Path, text: &str, event: Event) -> ManualStep {
        let file = real_path(hook);
        let shown = printable_path(&file);
        let first_line = text.lines().next().unwrap_or_default();
        let is_shell = first_line
            .split(['/', ' '])
            .any(|word| ["sh", "bash", "dash", "zsh", "ksh"].contains(&word));
        if !is_shell {
            let arguments = if event == Event::Push {
                " pre-push` with the hook's arguments and input"
            } else {
                "`"
            };
            let command = printable(&self.scanner);
            return ManualStep::say(format!(
                "Make {shown} run `{command}{arguments}, and fail when that fails."
            ));
        }
        let mut lines = self.shell_lines(event);
        // One script may be linked under the names of several hooks.
        if hook.is_symlink() {
            let name = hook.file_name().unwrap_or_default().to_string_lossy();
            lines = format!("if [ \"${{0##*/}}\" = {name} ]; then\n{lines}fi\n");
        }
        ManualStep::paste(
            format!("Put this after the first line of {shown}:"),
            &file,
            lines,
        )
    }

    pub(super) fn new_script(&self, file: &Path, event: Event) -> ManualStep {
        let instruction = format!(
            "Save this as {}, and make it executable:",
            printable_path(file)
        );
        ManualStep::paste(
            instruction,
            file,
            format!("#!/bin/sh\n{}", self.shell_lines(event)),
        )
    }

    pub(super) fn husky(&self, script: &Path, event: Event) -> ManualStep {
        ManualStep::paste(
            format!("Put this at the top of {}:", printable_path(script)),
            script,
            self.shell_lines(event),
        )
    }

    /// A script rather than a command: lefthook skips commands when it sees no changed files.
    pub(super) fn lefthook(&self, folder: &Path, event: Event) -> Vec<ManualStep> {
        let script = folder
            .join(".lefthook-local")
            .join(event.name())
            .join(LEFTHOOK_SCRIPT);
        let config = folder.join("lefthook-local.yml");
        let input = if event == Event::Push {
            ", use_stdin: true"
        } else {
            ""
        };
        let entry = format!(
            "{}:\n  scripts:\n    {LEFTHOOK_SCRIPT}: {{runner: sh{input}}}\n",
            event.name()
        );
        vec![
            ManualStep::paste(
                format!("Save this as {}:", printable_path(&script)),
                &script,
                self.shell_lines(event),
            ),
            ManualStep::paste(
                format!("Add this to {}:", printable_path(&config)),
                &config,
                entry,
            ),
        ]
    }

    pub(super) fn pre_commit(&self, config: &Path) -> ManualStep {
        let instruction = format!(
            "With commit-scan on PATH, add this under `repos:` in {}, and stage that file:",
            printable_path(config)
        );
        ManualStep::paste(instruction, config, PRE_COMMIT_ENTRY.to_owned())
    }

    fn shell_lines(&self, event: Event) -> String {
        let call = match event {
            Event::Commit => "if [ -x \"$scan\" ]; then \"$scan\" || exit; fi\n",
            // The here-document gives the rest of the script the input that `cat` used up.
            Event::Push => concat!(
                "if [ -x \"$scan\" ] && refs=$(cat) && [ -n \"$refs\" ]; then\n",
                "  printf '%s\\n' \"$refs\" | \"$scan\" pre-push \"$@\" || exit\n",
                "  exec <<REFS\n$refs\nREFS\n",
                "fi\n",
            ),
        };
        format!(
            "scan=$(command -v commit-scan) || scan={}\n{call}",
            self.scanner
        )
    }
}
