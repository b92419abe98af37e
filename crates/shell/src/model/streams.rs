//! Reading and writing files, and recording where a secret ends up.

use std::path::{Path, PathBuf};

use hookward_agents::effect::{Exposure, WorkAction, WorkStep};
use hookward_agents::{Change, NewText};
use hookward_base::paths::is_source_code;
use hookward_core::secret_files::Secrecy;

use super::line::Line;
use super::secret::{Source, hints_at_secret};
use super::{Action, Shell, Sink, disk, value};
use crate::wildcard;

/// Of text that is not known exactly, guards look only at the start.
const KEPT_CONTENT_BYTES: usize = 4096;

#[derive(Clone, PartialEq)]
pub(super) enum Destination {
    Stdout,
    Stderr,
    Nowhere,
    File(String, Action),
}

impl Shell<'_> {
    pub(crate) fn secret(&mut self, source: Source) -> String {
        self.secrets.mark(source, self.scope.remote).to_string()
    }

    /// What a dump of the environment prints.
    pub(crate) fn environment(&mut self) -> String {
        if self.scope.environment_cleared {
            value::unknown()
        } else {
            self.secret(Source::Environment) + "\n"
        }
    }

    pub(crate) fn expose(&mut self, text: &str, sink: Sink) {
        self.expose_if(text, |_| true, sink);
    }

    /// Records the first secret in `text` that `counts` as reaching `sink`.
    pub(crate) fn expose_if(&mut self, text: &str, counts: impl Fn(&Source) -> bool, sink: Sink) {
        let mut sources = value::marks(text).filter_map(|mark| self.secrets.source(mark));
        let source = sources.find(|source| counts(source)).cloned();
        self.effects
            .exposures
            .extend(source.map(|source| Exposure { source, sink }));
    }

    /// What this command has written to `word` so far.
    pub(crate) fn written(&mut self, word: &str) -> Option<String> {
        let content =
            (!self.files.is_empty()).then(|| self.files.get(&self.path(word)).cloned())??;
        Some(if self.spend(content.len()) {
            content
        } else {
            value::unknown()
        })
    }

    /// The content of the file `word`, as far as it matters: known text, a secret, or unknown.
    pub(crate) fn read(&mut self, word: &str) -> String {
        if matches!(word, "-" | "/dev/stdin" | "/dev/fd/0") {
            return self.take_stdin();
        }
        let path = self.path(word);
        self.may_have_fetched |= self.is_captured && hints_at_secret(word);
        let written = self.written(word);
        let is_new_and_known =
            written.as_deref().is_some_and(value::is_known) && !disk::exists(&path);
        if path.starts_with("/proc") && path.ends_with("environ") {
            self.environment()
        } else if !is_new_and_known && self.is_secret_file(&path) {
            self.secret(Source::File(path)) + "\n"
        } else {
            written.unwrap_or_else(value::unknown)
        }
    }

    /// The files one after another, or standard input if there are none.
    pub(crate) fn read_all(&mut self, words: &[&str]) -> String {
        if words.is_empty() {
            self.take_stdin()
        } else {
            words.iter().map(|word| self.read_listed(word)).collect()
        }
    }

    pub(crate) fn is_secret_file(&self, path: &Path) -> bool {
        if !self.is_kept_for_secrets(path) {
            return false;
        }
        let indexes = self
            .changes_by_file
            .get(path.as_os_str())
            .into_iter()
            .flatten();
        let mut changes = indexes.map(|index| &self.effects.changes[*index]);
        let may_have_gained_secrets = changes.any(|change| {
            let is_seen = change.is_exact() || !change.written().is_empty();
            !(is_seen && value::is_known(change.written()))
        });
        self.scope.remote
            || may_have_gained_secrets
            || !path.exists()
            || self.context.holds_secrets(path)
    }

    /// Whether `path` is a secret file, or an env file that is harmless for now.
    pub(crate) fn is_kept_for_secrets(&self, path: &Path) -> bool {
        let on_disk = if self.scope.remote {
            None
        } else {
            path.symlink_metadata().ok()
        };
        match on_disk {
            // A loop may read thousands of these, and one question about each is enough.
            Some(metadata) if metadata.is_file() && is_source_code(path) => {
                return self.context.is_listed_or_linked(path);
            }
            Some(_) if path.exists() => {
                return !path.is_dir() && self.context.is_kept_for_secrets(path);
            }
            _ => {}
        }
        // A pattern that matches nothing here may match there, or by the time that it runs.
        let spelled = path.to_string_lossy();
        let plain = if wildcard::is_pattern(&spelled) {
            spelled.replace('*', "").into()
        } else {
            path.to_owned()
        };
        match self.context.secrecy(&plain) {
            Some(Secrecy::Always) => true,
            Some(Secrecy::ByContent) => {
                let name = value::base_name(&spelled);
                let is_usually_secret = ["key", "credential", "tfstate", "kubeconfig"]
                    .iter()
                    .any(|word| name.contains(word));
                let is_elsewhere = self.scope.remote || !value::is_known(&spelled);
                (is_usually_secret && !name.contains("pub"))
                    || (is_elsewhere && !name.ends_with(".pem"))
            }
            None => false,
        }
    }

    /// Writes `content` to the file `word`. Returns what reaches standard output instead.
    pub(crate) fn write(&mut self, word: &str, content: &str, action: Action) -> String {
        match destination(word, action) {
            Destination::Stdout => return content.to_owned(),
            Destination::Stderr if self.shows_stderr || word == "/dev/tty" => {
                self.expose(content, Sink::Output)
            }
            Destination::Stderr | Destination::Nowhere => {}
            Destination::File(_, action) => {
                let path = self.path(word);
                if value::has_secret(content) && self.context.secrecy(&path).is_none() {
                    self.expose_if(
                        content,
                        |source| !source.may_be_saved(),
                        Sink::File(path.clone()),
                    );
                }
                self.remember(&path, content, &action);
                // An edit is given its script, not its result.
                let is_rough = action == Action::Edit || self.has_rough_text;
                let is_exact = !is_rough && value::is_known(content) && self.spend(content.len());
                let text = if is_exact {
                    NewText::Known(content.into())
                } else {
                    NewText::Unknown(value::start_of(content, KEPT_CONTENT_BYTES).to_owned())
                };
                self.record(path, action, text);
            }
        }
        String::new()
    }

    /// Edits `files` in place by `script`, which may put a secret in them.
    pub(crate) fn edit(&mut self, files: &[&str], script: &str) -> String {
        files
            .iter()
            .map(|file| self.write(file, script, Action::Edit))
            .collect()
    }

    /// Whether `content` was drawn from the secret file `word`, so that putting it back there is an edit.
    pub(crate) fn is_drawn_from(&self, content: &str, word: &str) -> bool {
        value::marks(content).any(|mark| {
            matches!(self.secrets.source(mark), Some(Source::File(file)) if *file == self.path(word))
        })
    }

    /// Writes `content` to `word` only after all input has been read, as `sponge` and `sort -o` do.
    pub(crate) fn write_back(&mut self, word: &str, content: &str) -> String {
        let action = if self.is_drawn_from(content, word) {
            Action::Edit
        } else {
            Action::Replace
        };
        self.write(word, content, action)
    }

    fn remember(&mut self, path: &Path, content: &str, action: &Action) {
        if *action == Action::Edit || !self.spend(content.len()) {
            return;
        }
        let file = self.files.entry(path.to_owned()).or_default();
        if *action != Action::Append {
            file.clear();
        }
        file.push_str(content);
    }

    /// Records a change to `word` that writes no content.
    pub(crate) fn change(&mut self, word: &str, action: Action) {
        if !word.is_empty() {
            self.record(self.path(word), action, NewText::Unknown(String::new()));
        }
    }

    /// Records a step that saves or discards uncommitted work here.
    pub(crate) fn work(&mut self, action: WorkAction, pathspecs: &[&str]) {
        if self.reachable && !self.scope.remote {
            self.effects.work.push(WorkStep {
                cwd: self.scope.cwd.clone(),
                action,
                pathspecs: pathspecs.iter().map(|path| (*path).to_owned()).collect(),
            });
        }
    }

    /// Makes `link` another name for `target`.
    pub(crate) fn link(&mut self, target: &str, link: &str) {
        let content = self.read(target);
        self.files.insert(self.path(link), content);
        self.change(target, Action::LinkTarget);
    }

    fn record(&mut self, path: PathBuf, action: Action, text: NewText) {
        let indexes = self.changes_by_file.entry(path.clone().into()).or_default();
        indexes.push(self.effects.changes.len());
        let mut change = Change::new(path, action, text);
        change.reachable = self.reachable;
        self.effects.changes.push(change);
    }

    /// Passes the lines of each secret in `text` through `filter`, and keeps the secrets that come out.
    pub(crate) fn filter(&mut self, text: &str, filter: impl Fn(Vec<Line>) -> Vec<Line>) -> String {
        let mut output = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let mut marks = value::marks(line);
            let only = marks.next().filter(|_| marks.next().is_none());
            let lines = only.and_then(|mark| self.secrets.lines(mark, self.context));
            match only
                .zip(lines)
                .filter(|(_, lines)| self.spend(lines.len() * (16 + line.len())))
            {
                Some((mark, lines)) => {
                    let in_place = |secret: &Line| {
                        secret.with_text(line.trim_end().replace(mark, &secret.text))
                    };
                    output.push(
                        self.secrets
                            .narrowed(mark, filter(lines.iter().map(in_place).collect())),
                    );
                    output.push('\n');
                }
                None => output.push_str(line),
            }
        }
        output
    }
}

pub(super) fn destination(word: &str, action: Action) -> Destination {
    match word {
        "/dev/null" | "" => Destination::Nowhere,
        "-" | "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1" => Destination::Stdout,
        "/dev/stderr" | "/dev/fd/2" | "/proc/self/fd/2" | "/dev/tty" => Destination::Stderr,
        _ => Destination::File(word.to_owned(), action),
    }
}
