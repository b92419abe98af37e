//! The text of the systemd units and of the launchd agent.

pub(super) const SERVICE: &str = "hookward-audit.service";
pub(super) const TIMER: &str = "hookward-audit.timer";
pub(super) const LABEL: &str = "hookward.audit";
const ARGUMENTS: [&str; 3] = ["memory", "schedule", "--run"];

/// What the scheduler is to run.
pub(super) struct Job<'a> {
    pub(super) program: &'a str,
    pub(super) variables: Vec<(&'a str, &'a str)>,
}

impl Job<'_> {
    pub(super) fn service(&self) -> String {
        let set = |(name, value): &(&str, &str)| {
            format!("Environment={}\n", quoted(&format!("{name}={value}")))
        };
        let variables: String = self.variables.iter().map(set).collect();
        // systemd refuses a program whose path has such a character, but not an argument.
        let program = match self
            .program
            .contains(|c: char| c.is_control() || "\"'\\$*?[".contains(c))
        {
            true => format!("/usr/bin/env {}", quoted(self.program).replace('$', "$$")),
            false => quoted(self.program),
        };
        format!(
            "[Unit]\nDescription=hookward memory audit\n\n[Service]\nType=oneshot\nExecStart={program} {}\n\
             {variables}SuccessExitStatus=1\nNice=10\nTimeoutStartSec=4h\n",
            ARGUMENTS.join(" ")
        )
    }

    /// launchd makes up for a run missed in sleep, and `RunAtLoad` for one missed while the machine was off.
    pub(super) fn agent(&self) -> String {
        let string = |text: &str| {
            format!(
                "<string>{}</string>",
                text.replace('&', "&amp;")
                    .replace('<', "&lt;")
                    .replace('>', "&gt;")
            )
        };
        let words: String = [self.program]
            .iter()
            .chain(&ARGUMENTS)
            .map(|it| format!("    {}\n", string(it)))
            .collect();
        let set =
            |(name, value): &(&str, &str)| format!("    <key>{name}</key>{}\n", string(value));
        let variables: String = self.variables.iter().map(set).collect();
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>{LABEL}</string>
  <key>ProgramArguments</key>
  <array>
{words}  </array>
  <key>EnvironmentVariables</key>
  <dict>
{variables}  </dict>
  <key>StartCalendarInterval</key>
  <dict>
    <key>Hour</key><integer>12</integer>
    <key>Minute</key><integer>0</integer>
  </dict>
  <key>RunAtLoad</key><true/>
  <key>ProcessType</key><string>Background</string>
</dict>
</plist>
"#
        )
    }
}

/// Noon, when the servers that notes speak of are likely to be up. `Persistent` makes up for a missed run.
pub(super) fn timer() -> String {
    "[Unit]\nDescription=Daily hookward memory audit\n\n[Timer]\nOnCalendar=*-*-* 12:00\nRandomizedDelaySec=10min\n\
     Persistent=true\n\n[Install]\nWantedBy=timers.target\n"
        .to_owned()
}

/// `text` as one word of a unit file.
fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '%' => "%%".to_owned(),
        _ if character.is_ascii_control() => format!("\\x{:02x}", character as u8),
        _ => character.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
