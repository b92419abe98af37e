//! A tool call as the guards see it: its effects, whichever tool it was made with.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookward_agents::effect::{Effects, Exposure, Sink, Source};
use hookward_agents::places::links::Links;
use hookward_agents::{Action, Change, Dialect, Passage, Search, Subject, ToolCall, ToolUse};
use hookward_base::paths::is_source_code;
use hookward_base::text::{printable, shell_quote};
use hookward_core::secret_files::Secrecy;
use hookward_core::{Finding, Origin};
use hookward_shell::disk::Disk;
use hookward_shell::{Reading, value, wildcard};

use crate::project::Project;
use crate::wording::programs_of;

/// Reasons quote parts of the command, which may be huge.
const MAX_SHOWN_BYTES: usize = 600;
const JUDGED_OF_A_RUN: usize = 32;

pub(crate) struct Case<'a> {
    pub project: &'a Project<'a>,
    /// `None` for any tool but a shell.
    pub command: Option<&'a str>,
    /// Where the session started, which the working directory may have left.
    pub session_folder: &'a Path,
    pub arguments: Vec<Passage<'a>>,
    /// The local files that the call sends away whole.
    pub uploads: Vec<PathBuf>,
    /// The path from which a reading or searching tool shows text.
    pub read: Option<PathBuf>,
    reading: Reading,
    /// For each change, every name that its file goes by.
    names: Vec<Vec<PathBuf>>,
    secrets_in_command: OnceCell<Vec<Finding>>,
}

impl<'a> Case<'a> {
    pub(crate) fn of(
        call: ToolCall<'a>,
        session_folder: &'a Path,
        project: &'a Project<'a>,
    ) -> Self {
        let (mut reading, mut command, mut uploads) = (Reading::default(), None, Vec::new());
        let read = match &call.tool_use {
            ToolUse::Read(file) => Some(file.clone()),
            ToolUse::Search(search) => search.context_lines.map(|_| search.path.clone()),
            _ => None,
        };
        match call.tool_use {
            ToolUse::Command(line, dialect) => {
                command = Some(line);
                reading = hookward_shell::read(line, dialect, &project.shell());
            }
            ToolUse::Changes(changes) => {
                let moved = changes.iter().flat_map(|it| exposed_by_move(it, project));
                reading.effects.exposures = moved.collect();
                reading.effects.changes = changes;
            }
            ToolUse::Search(search) => {
                reading.effects.exposures = exposed_by_search(&search, project)
            }
            ToolUse::Read(file) => {
                reading.effects.exposures = exposed(&[file], &Sink::Output, project)
            }
            ToolUse::Other(files) => {
                reading.effects.exposures = exposed(&files, &Sink::Output, project)
            }
            ToolUse::Upload(paths) => {
                let mut disk = Disk::default();
                let inside = paths.iter().flat_map(|folder| {
                    disk.all_files_under(folder, |file| project.shell().has_secret_name(file))
                });
                uploads = paths.iter().cloned().chain(inside).collect();
                reading.effects.exposures =
                    exposed(&uploads, &Sink::Upload("this tool".into()), project);
            }
        }
        let names = names_of_changed(&reading.effects.changes, project);
        Self {
            project,
            command,
            session_folder,
            arguments: call.arguments,
            uploads,
            read,
            reading,
            names,
            secrets_in_command: OnceCell::new(),
        }
    }

    pub(crate) fn effects(&self) -> &Effects {
        &self.reading.effects
    }

    /// The changes that can happen, once for each name of the file.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (&Change, &Path)> {
        let named = self.effects().changes.iter().zip(&self.names);
        let real = named.filter(|(change, _)| change.reachable && change.action != Action::BackUp);
        real.flat_map(|(change, names)| names.iter().map(move |name| (change, name.as_path())))
    }

    pub(crate) fn secrets_in_command(&self) -> &[Finding] {
        let scan = |command: &str| {
            self.project
                .scanner()
                .scan(command.as_bytes(), Origin::TEXT)
        };
        self.secrets_in_command
            .get_or_init(|| self.command.map(scan).unwrap_or_default())
    }

    /// `path` as the user would type it.
    pub(crate) fn shown(&self, path: &Path) -> String {
        self.project.shell().shown(path)
    }

    /// What the call is about, where a guard does not say: the file that a tool changes, or a command's programs.
    pub(crate) fn subject(&self) -> Option<Subject> {
        match self.command {
            Some(_) => programs_of(self.effects()),
            None => Some(self.project.subject(&self.effects().changes.first()?.path)),
        }
    }

    /// "This overwrites CLAUDE.md".
    pub(crate) fn describe(&self, change: &Change, path: &Path) -> String {
        format!("This {} {}", change.action.verb(), self.shown(path))
    }

    /// Makes text from the call fit to show: one inert line with no secret in it.
    pub(crate) fn fit_to_show(&self, text: &str) -> String {
        let scanner = self.project.scanner();
        // Some secrets are known only by their surroundings in the command, which a quoted part may lack.
        let without = |text: String, secret: &Finding| {
            text.replace(&*String::from_utf8_lossy(secret.value()), "[REDACTED]")
        };
        let redacted = self
            .secrets_in_command()
            .iter()
            .fold(scanner.redact(text), without);
        let start = value::start_of(&redacted, MAX_SHOWN_BYTES);
        let spelled = self.reading.spelled_out(start, &self.project.shell());
        let cut = if start.len() < redacted.len() {
            "..."
        } else {
            ""
        };
        format!("{}{cut}", printable(&scanner.redact(&spelled)))
    }
}

/// The names of each changed file. A source file is guarded only for the folder that it is in, so of a long run of
/// edits in one folder, as by `sed -i`, the later ones get none.
fn names_of_changed(changes: &[Change], project: &Project) -> Vec<Vec<PathBuf>> {
    let (links, config) = (
        Links::new(project.env, &project.config.root),
        project.config,
    );
    let has_own_patterns =
        !config.user.memory.paths.is_empty() || !config.project.memory.paths.is_empty();
    let is_edit_of_source = |change: &Change| {
        change.action == Action::Edit && change.reachable && is_source_code(&change.path)
    };
    let are_alike = |one: &Change, next: &Change| {
        is_edit_of_source(one) && is_edit_of_source(next) && one.path.parent() == next.path.parent()
    };
    let in_runs = changes
        .chunk_by(are_alike)
        .flat_map(|run| run.iter().enumerate());
    let names_of = |(position, change): (usize, &Change)| {
        let is_repeat =
            position >= JUDGED_OF_A_RUN && !has_own_patterns && !change.path.is_symlink();
        if is_repeat {
            Vec::new()
        } else {
            links.names_of(&change.path, change.action.follows_links())
        }
    };
    in_runs.map(names_of).collect()
}

fn exposed(files: &[PathBuf], sink: &Sink, project: &Project) -> Vec<Exposure> {
    let secret = files
        .iter()
        .filter(|file| !file.is_dir() && project.shell().holds_secrets(file));
    secret
        .map(|file| Exposure {
            source: Source::File(file.clone()),
            sink: sink.clone(),
        })
        .collect()
}

/// A patch may give a secret file a name that nothing guards.
fn exposed_by_move(change: &Change, project: &Project) -> Vec<Exposure> {
    match &change.action {
        Action::MoveTo(target) if project.shell().secrecy(target).is_none() => exposed(
            std::slice::from_ref(&change.path),
            &Sink::File(target.clone()),
            project,
        ),
        _ => Vec::new(),
    }
}

/// A search that is aimed at secret files is tried as the `rg` command that it stands for. One that only comes
/// across them is left to redaction, which spares every search a walk through the project.
fn exposed_by_search(search: &Search, project: &Project) -> Vec<Exposure> {
    let is_aimed = search
        .glob
        .is_some_and(|globs| picks_secret_files(globs, project))
        || project.shell().holds_secrets(&search.path);
    let Some(context_lines) = search.context_lines.filter(|_| is_aimed) else {
        return Vec::new();
    };
    let (context, path) = (context_lines.to_string(), search.path.to_string_lossy());
    let mut words = vec!["rg", "--hidden", "-e", search.pattern];
    words.extend(search.ignores_case.then_some("-i"));
    words.extend(
        (context_lines > 0)
            .then_some(["-C", &context])
            .into_iter()
            .flatten(),
    );
    words.extend(
        search
            .glob
            .into_iter()
            .flat_map(str::split_whitespace)
            .flat_map(|glob| ["-g", glob]),
    );
    words.push(&path);
    let command = words
        .into_iter()
        .map(shell_quote)
        .collect::<Vec<_>>()
        .join(" ");
    hookward_shell::read(&command, Dialect::Posix, &project.shell())
        .effects
        .exposures
}

/// `.env*` and `**/*.env` do; `*` and `*.json` only come across them.
fn picks_secret_files(globs: &str, project: &Project) -> bool {
    let is_secret = |glob: String| {
        project.shell().secrecy(
            &project
                .cwd
                .join(glob.replace('*', "").trim_start_matches('/')),
        ) == Some(Secrecy::Always)
    };
    let included = globs
        .split_whitespace()
        .filter(|glob| !glob.starts_with('!'));
    included.flat_map(wildcard::expand_braces).any(is_secret)
}
