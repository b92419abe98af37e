//! Standard output for reports: colour only at a terminal, and no fuss over a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};

use anstyle::AnsiColor;
use hookward_base::Environment;
use hookward_base::text::inert;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Style {
    Bold,
    Dim,
    Red,
    Green,
    Yellow,
}

/// Remembers the first write error instead of returning it, so that `| head` cannot change an exit code.
pub(crate) struct Output {
    writer: BufWriter<Stdout>,
    colour: bool,
    error: Option<io::Error>,
}

impl Output {
    pub(crate) fn stdout(env: &Environment) -> Self {
        let wanted =
            env.var("NO_COLOR").is_none() && env.var("TERM").is_some_and(|term| term != "dumb");
        Self {
            writer: BufWriter::new(io::stdout()),
            colour: wanted && io::stdout().is_terminal(),
            error: None,
        }
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        if self.error.is_none() {
            self.error = self.writer.write_all(bytes).err();
        }
    }

    /// Text from outside goes through `hookward_base::text::printable` first.
    pub(crate) fn line(&mut self, line: impl Display) {
        self.bytes(inert(&format!("{line}\n")).as_bytes());
    }

    pub(crate) fn json(&mut self, report: &impl serde::Serialize) {
        match serde_json::to_string_pretty(report) {
            Ok(json) => self.line(json),
            Err(error) => self.error = Some(error.into()),
        }
    }

    pub(crate) fn paint(&self, style: Style, text: impl Display) -> String {
        let style = match style {
            _ if !self.colour => anstyle::Style::new(),
            Style::Bold => anstyle::Style::new().bold(),
            Style::Dim => anstyle::Style::new().dimmed(),
            Style::Red => AnsiColor::Red.on_default(),
            Style::Green => AnsiColor::Green.on_default(),
            Style::Yellow => AnsiColor::Yellow.on_default(),
        };
        format!("{style}{text}{style:#}")
    }

    /// Call before a diagnostic or a long wait, so that lines appear in order.
    pub(crate) fn flush(&mut self) {
        if self.error.is_none() {
            self.error = self.writer.flush().err();
        }
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.error
            .filter(|error| error.kind() != ErrorKind::BrokenPipe)
            .map_or(Ok(()), Err)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::flush(self);
        Ok(())
    }
}

/// A path for people to read, with `~` for the home folder.
pub(crate) fn short_path(path: &std::path::Path, env: &Environment) -> String {
    hookward_base::text::printable_path(&hookward_base::paths::with_tilde(path, env.home().ok()))
}

/// One line on stderr. Unlike `eprintln!`, it survives a closed stderr.
pub(crate) fn diagnostic(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", inert(&line.to_string()));
}

/// A broken config file does not stop a command.
pub(crate) fn warn_of_config(program: &str, problems: impl IntoIterator<Item = impl Display>) {
    for problem in problems {
        diagnostic(format_args!(
            "{program}: warning: config error in {problem}. The rest still applies."
        ));
    }
}
