//! The state of the imagined shell, and running a program or a script in it.

use std::collections::BTreeMap;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::disk::Disk;
use super::secret::Source;
use super::value::{self, UNKNOWN};
use super::variables::Variables;
use super::{Call, Context, Effects, Reading, Secrets, Sink};
use crate::args::listed;
use crate::syntax::{self, Command, Error, Limit, MAX_NESTING};

/// Loops, functions and variables can multiply a short command. Their work, counted in bytes, is capped.
const BASE_FUEL: usize = 4 << 20;
const FUEL_PER_BYTE: usize = 8;
/// What repeating one command costs.
pub(super) const STEP: usize = 256;

/// The programs whose output is worked out to the byte, and `sudo`, which only hands theirs on.
const PRINTS_EXACTLY: &str = "echo printf cat tee sudo";

/// What a subshell changes for itself alone, variables aside.
#[derive(Clone)]
pub(crate) struct Scope {
    pub cwd: Rc<Path>,
    pub previous_cwd: Rc<Path>,
    /// `$0`, `$1` and so on.
    pub arguments: Rc<[String]>,
    pub remote: bool,
    pub traces: bool,
    /// `set -v`: lines are printed as they are read, before any expansion.
    pub echoes_input: bool,
    pub exports_all: bool,
    pub globs_hidden: bool,
    /// Inside a wrapper such as `op run`, which puts secrets into the environment.
    pub is_given_secrets: bool,
    /// After `env -i`.
    pub environment_cleared: bool,
}

/// What the shell is told about programs. They in turn use the shell, so it cannot import them.
#[derive(Clone, Copy)]
pub(crate) struct Programs {
    pub name_of: fn(&str) -> String,
    /// Returns what the program prints.
    pub run: fn(&mut Shell, &Call) -> String,
    pub may_print_secret: fn(&Call) -> bool,
    pub run_written_script: fn(&mut Shell, &str, &[String]) -> String,
    pub test_outcome: fn(&Shell, &[String]) -> Option<bool>,
}

pub(crate) struct Shell<'a> {
    pub context: &'a Context<'a>,
    pub(super) programs: Programs,
    pub effects: Effects,
    pub secrets: Secrets,
    pub disk: Disk,
    pub scope: Scope,
    pub variables: Variables,
    pub stdin: String,
    /// Whether the last command succeeds, if that is certain.
    pub status: Option<bool>,
    /// Whether standard output feeds another command, so that a listing is worth making.
    pub is_captured: bool,
    pub folder_stack: Vec<Rc<Path>>,
    /// Shell aliases, and git's under `alias.NAME`, that the command itself defines.
    pub aliases: BTreeMap<String, String>,
    pub(super) functions: BTreeMap<String, Rc<Command>>,
    /// What the command has written so far, so that reading it back is followed.
    pub(super) files: BTreeMap<PathBuf, String>,
    /// The secret files that have been sourced.
    pub(super) sourced: Vec<char>,
    /// `$_`: the last word of the previous command.
    pub(super) last_word: String,
    /// Whether some program has handed on text that the model took for known, but may have changed.
    pub(crate) has_rough_text: bool,
    /// Whether output that may be a secret, although nothing says so, has been captured so far.
    pub(super) may_have_fetched: bool,
    /// Whether standard error goes where standard output does, and so through any filter that follows.
    pub(crate) merges_stderr: bool,
    /// For each file, where its changes are among the effects.
    pub(crate) changes_by_file: HashMap<OsString, Vec<usize>>,
    pub(super) reachable: bool,
    pub(crate) shows_stderr: bool,
    /// Whether commands are being walked more than once, and so cost fuel.
    pub(super) repeating: bool,
    depth: usize,
    fuel: Option<usize>,
}

impl<'a> Shell<'a> {
    pub(crate) fn run_command_line(
        command: &str,
        context: &'a Context<'a>,
        programs: Programs,
    ) -> Reading {
        let cwd: Rc<Path> = context.cwd.into();
        let mut shell = Self {
            context,
            programs,
            effects: Effects::default(),
            secrets: Secrets::default(),
            disk: Disk::default(),
            scope: Scope {
                previous_cwd: Rc::clone(&cwd),
                cwd,
                arguments: Rc::new([]),
                remote: false,
                traces: false,
                echoes_input: false,
                exports_all: false,
                globs_hidden: false,
                is_given_secrets: false,
                environment_cleared: false,
            },
            variables: Variables::default(),
            stdin: String::new(),
            status: None,
            is_captured: false,
            folder_stack: Vec::new(),
            aliases: BTreeMap::new(),
            functions: BTreeMap::new(),
            files: BTreeMap::new(),
            sourced: Vec::new(),
            last_word: String::new(),
            has_rough_text: false,
            may_have_fetched: false,
            merges_stderr: false,
            changes_by_file: HashMap::new(),
            reachable: true,
            shows_stderr: true,
            repeating: false,
            depth: 0,
            fuel: Some(BASE_FUEL + FUEL_PER_BYTE * command.len()),
        };
        let output = match value::has_secret(command) {
            // The command's own text may not pose as one of our marks.
            true => {
                shell.eval(&command.replace(|c| value::mark_index(c).is_some(), &value::unknown()))
            }
            false => shell.eval(command),
        };
        shell.expose(&output, Sink::Output);
        if shell.fuel.is_none() {
            shell.effects.unread.push(command.to_owned());
        }
        Reading {
            effects: shell.effects,
            secrets: shell.secrets,
        }
    }

    /// False once the fuel has run out: the caller then takes a cheaper, vaguer course.
    pub(crate) fn spend(&mut self, bytes: usize) -> bool {
        self.fuel = self.fuel.and_then(|fuel| fuel.checked_sub(bytes));
        self.fuel.is_some()
    }

    /// Runs `text` as a script in this shell. Like every step of the walk, it returns what is printed.
    pub(crate) fn eval(&mut self, text: &str) -> String {
        if self.depth > 0 && !self.spend(text.len()) {
            return value::unknown();
        }
        let parsed = syntax::parse(text, self.depth);
        match parsed.failure {
            Some((Error::Limit(limit), _)) => self.effects.exceeded = Some(limit.to_string()),
            Some((Error::Syntax, rest)) => self.effects.unread.push(rest.to_owned()),
            None => {}
        }
        self.script(&parsed.script)
    }

    /// Runs `text` as a script in a new shell.
    pub(crate) fn eval_apart(&mut self, text: &str) -> String {
        self.subshell(|shell| shell.eval(text))
    }

    /// Runs the program `words[0]`.
    pub(crate) fn run(&mut self, words: &[String]) -> String {
        let Some((path, args)) = words.split_first() else {
            return String::new();
        };
        if self.depth > 1 && !self.spend(words.iter().map(|word| word.len() + 16).sum()) {
            return value::unknown();
        }
        if !path.contains('=') {
            // "command not found" quotes the name.
            self.expose_if(
                path,
                |source| matches!(source, Source::Variable(_)),
                Sink::Output,
            );
        }
        let call = self.record_call(path, args);
        if call.program.contains(UNKNOWN) && !args.is_empty() {
            self.effects.unread.push(words.join(" "));
        }
        self.may_have_fetched |= self.is_captured && (self.programs.may_print_secret)(&call);
        self.status = None;
        let output =
            self.nested(
                |shell| match path.contains('/').then(|| shell.written(path)).flatten() {
                    Some(script) => (shell.programs.run_written_script)(shell, &script, words),
                    None => (shell.programs.run)(shell, &call),
                },
            );
        let is_text = !output.is_empty() && value::is_known(&output);
        self.has_rough_text |= is_text && !listed(PRINTS_EXACTLY, &call.program);
        output
    }

    /// Shows a call to the guards, without following what it does.
    pub(crate) fn record_call(&mut self, path: &str, args: &[String]) -> Rc<Call> {
        let call = Rc::new(Call {
            program: (self.programs.name_of)(path),
            args: args.to_vec(),
            cwd: Rc::clone(&self.scope.cwd),
            remote: self.scope.remote,
            has_input: !self.stdin.is_empty(),
        });
        self.effects.calls.push(Rc::clone(&call));
        call
    }

    pub(super) fn nested(&mut self, walk: impl FnOnce(&mut Self) -> String) -> String {
        // One more than the parser allows, for the program at the bottom.
        if self.depth > MAX_NESTING {
            self.effects.exceeded = Some(Limit::Nesting.to_string());
        }
        if self.effects.exceeded.is_some() {
            return String::new();
        }
        self.depth += 1;
        let output = walk(self);
        self.depth -= 1;
        output
    }

    pub(crate) fn subshell<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, checkpoint) = (self.scope.clone(), self.variables.checkpoint());
        let result = walk(self);
        self.variables.roll_back(checkpoint);
        self.scope = scope;
        result
    }

    /// Runs `walk` in a subshell whose output another command reads.
    pub(super) fn captured(&mut self, walk: impl FnOnce(&mut Self) -> String) -> String {
        let outer = std::mem::replace(&mut self.is_captured, true);
        // A `2>&1` further out sends errors to that command's output, not into this pipe.
        let merges_stderr = std::mem::take(&mut self.merges_stderr);
        let output = self.subshell(walk);
        (self.is_captured, self.merges_stderr) = (outer, merges_stderr);
        output
    }

    pub(crate) fn with_stdin<T>(&mut self, input: String, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.stdin, input);
        let result = walk(self);
        self.stdin = outer;
        result
    }

    pub(crate) fn take_stdin(&mut self) -> String {
        std::mem::take(&mut self.stdin)
    }

    /// `word` as an absolute path.
    pub(crate) fn path(&self, word: &str) -> PathBuf {
        self.context.env.resolve(Path::new(word), &self.scope.cwd)
    }

    pub(crate) fn change_folder(&mut self, word: &str) {
        /// No system accepts a longer path, so the `cd` fails.
        const MAX_PATH_BYTES: usize = 1024;
        let folder = self.path(word);
        if folder.as_os_str().len() <= MAX_PATH_BYTES {
            self.scope.previous_cwd = std::mem::replace(&mut self.scope.cwd, folder.into());
        }
    }
}
