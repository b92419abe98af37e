//! Pointing a command's input and output where its redirections say.

use super::streams::{Destination, destination};
use super::{Action, Shell};
use crate::syntax::{Mode, Redirect};

impl Shell<'_> {
    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        walk: impl FnOnce(&mut Self) -> String,
    ) -> String {
        if redirects.is_empty() {
            return walk(self);
        }
        let (mut input, mut stdout, mut stderr) = (None, Destination::Stdout, Destination::Stderr);
        for redirect in redirects {
            let word = redirect.target.get().map_or(&[][..], std::slice::from_ref);
            let target = match redirect.mode {
                Mode::Text => word.iter().map(|word| self.text(word)).collect(),
                _ => self.fields(word).into_iter().next().unwrap_or_default(),
            };
            let to = match (redirect.mode, target.as_str()) {
                (Mode::Read | Mode::Text, _) => {
                    let content = if redirect.mode == Mode::Read {
                        self.read_listed(&target)
                    } else {
                        target
                    };
                    match redirect.descriptor {
                        0 => input = Some(content),
                        other => drop(
                            self.files
                                .insert(format!("/dev/fd/{other}").into(), content),
                        ),
                    }
                    continue;
                }
                (Mode::Duplicate, other) if redirect.descriptor == 0 => {
                    input = Some(self.read(&format!("/dev/fd/{other}")));
                    continue;
                }
                (Mode::Duplicate, "1") => stdout.clone(),
                (Mode::Duplicate, "2") => stderr.clone(),
                (Mode::Duplicate, "-") => Destination::Nowhere,
                (Mode::Duplicate, number) if number.parse::<u32>().is_ok() => Destination::Stderr,
                (Mode::Append, path) => destination(path, Action::Append),
                (Mode::Write | Mode::Duplicate, path) => destination(path, Action::Replace),
            };
            let displaced = match redirect.descriptor {
                1 => std::mem::replace(&mut stdout, to),
                2 => std::mem::replace(&mut stderr, to),
                _ => to,
            };
            self.deliver(&displaced, "");
        }
        let (shows_stderr, merges_stderr) = (self.shows_stderr, self.merges_stderr);
        self.merges_stderr = stderr == Destination::Stdout && stdout == Destination::Stdout;
        self.shows_stderr &= stderr != Destination::Nowhere;
        let output = match input {
            Some(input) => self.with_stdin(input, walk),
            None => walk(self),
        };
        (self.shows_stderr, self.merges_stderr) = (shows_stderr, merges_stderr);
        if stderr != stdout {
            self.deliver(&stderr, "");
        }
        self.deliver(&stdout, &output)
    }

    fn deliver(&mut self, destination: &Destination, content: &str) -> String {
        match destination {
            Destination::Stdout => content.to_owned(),
            Destination::Stderr => self.write("/dev/stderr", content, Action::Append),
            Destination::Nowhere => String::new(),
            Destination::File(word, action) => self.write(word, content, action.clone()),
        }
    }
}
