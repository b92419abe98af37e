//! Walking lists, pipelines and compound commands. Each step returns what it prints.

use std::rc::Rc;

use super::secret::{Prints, Source};
use super::shell::STEP;
use super::value::{self, ITEM_GAP};
use super::{Shell, Sink};
use crate::syntax::{Command, Form, Piece, Pipeline, Script, Word, name_length};

impl Shell<'_> {
    pub(super) fn script(&mut self, script: &Script) -> String {
        let mut output = String::new();
        for pipeline in script {
            let before = self.status;
            let runs = pipeline
                .runs_after
                .map_or(Some(true), |needed| before.map(|status| status == needed));
            output += &self.branch(runs != Some(false), |shell| shell.pipeline(pipeline));
            self.status = match runs {
                Some(true) => self.status,
                Some(false) => before,
                None => None,
            };
        }
        output
    }

    /// A branch that cannot be taken is still walked, since the disk may change before the command runs.
    /// The variables and the folder that it sets do not outlast it.
    fn branch(&mut self, may_run: bool, walk: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.reachable;
        self.reachable &= may_run;
        let output = if may_run {
            walk(self)
        } else {
            self.subshell(walk)
        };
        self.reachable = outer;
        output
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> String {
        let Some((first, rest)) = pipeline.stages.split_first() else {
            return String::new();
        };
        let mut stream = match rest {
            [] => self.command(first),
            _ => self.captured(|shell| shell.command(first)),
        };
        for stage in rest {
            self.expose_if(
                &stream,
                |source| matches!(source, Source::Command(_, Prints::VaultItem)),
                Sink::Pipe,
            );
            if !self.spend(stream.len()) {
                stream = value::unknown();
            }
            stream = self.with_stdin(stream, |shell| shell.captured(|shell| shell.command(stage)));
        }
        self.status = self.status.map(|status| status != pipeline.negated);
        stream
    }

    fn command(&mut self, command: &Command) -> String {
        if self.repeating && !self.spend(STEP) {
            return value::unknown();
        }
        self.redirected(&command.redirects, |shell| match &command.form {
            Form::Simple { assignments, words } if words.is_empty() && assignments.is_empty() => {
                // `$(< file)`, and zsh's `< file`.
                if command
                    .redirects
                    .iter()
                    .any(|redirect| redirect.descriptor == 0)
                {
                    shell.take_stdin()
                } else {
                    String::new()
                }
            }
            Form::Simple { assignments, words } => shell.simple(assignments, words),
            Form::Test(words) => {
                let words: Vec<String> = words.iter().map(|word| shell.text(word)).collect();
                shell.trace(&words.concat());
                shell.status = (shell.programs.test_outcome)(shell, &words);
                String::new()
            }
            compound => shell.nested(|shell| shell.compound(compound)),
        })
    }

    fn compound(&mut self, form: &Form) -> String {
        match form {
            Form::Group(script) => self.script(script),
            Form::Subshell(script) => self.subshell(|shell| shell.script(script)),
            Form::If {
                branches,
                otherwise,
            } => self.conditional(branches, otherwise),
            Form::While { condition, body } => self.while_loop(condition, body),
            Form::For {
                variable,
                items,
                body,
            } => {
                let mut items = self.fields(items);
                if items.is_empty() {
                    items.push(value::unknown());
                }
                self.each(items, |shell, item| {
                    shell.set(variable, &item, false);
                    shell.script(body)
                })
            }
            Form::Case { words, arms } => {
                self.fields(words);
                arms.iter().map(|arm| self.script(arm)).collect()
            }
            Form::Function { name, body } => {
                self.functions.insert(name.clone(), Rc::clone(body));
                String::new()
            }
            Form::Simple { .. } | Form::Test(_) => String::new(),
        }
    }

    fn conditional(&mut self, branches: &[(Script, Script)], otherwise: &Script) -> String {
        let (mut output, mut is_open) = (String::new(), true);
        for (condition, body) in branches {
            output += &self.branch(is_open, |shell| shell.script(condition));
            let holds = self.status;
            output += &self.branch(is_open && holds != Some(false), |shell| shell.script(body));
            is_open &= holds != Some(true);
        }
        output += &self.branch(is_open, |shell| shell.script(otherwise));
        self.status = None;
        output
    }

    /// Goes round again only while `read` is working through known input.
    fn while_loop(&mut self, condition: &Script, body: &Script) -> String {
        let (mut output, outer) = (String::new(), self.repeating);
        loop {
            let unread = self.stdin.len();
            output += &self.script(condition);
            output += &self.script(body);
            self.repeating = true;
            if self.stdin.is_empty() || self.stdin.len() >= unread || !self.spend(unread / 16) {
                self.repeating = outer;
                return output;
            }
        }
    }

    /// Runs `walk` for each item, as far as the fuel goes.
    pub(crate) fn each<T>(
        &mut self,
        items: Vec<T>,
        walk: impl Fn(&mut Self, T) -> String,
    ) -> String {
        let (mut output, outer) = (String::new(), self.repeating);
        for item in items {
            output += &walk(self, item);
            self.repeating = true;
            if !self.spend(STEP) {
                break;
            }
        }
        self.repeating = outer;
        output
    }

    fn simple(&mut self, assignments: &[Word], words: &[Word]) -> String {
        let mut words = self.fields(words);
        let mut shadowed = Vec::new();
        for word in assignments {
            let assignment = self.text(word);
            let name = &assignment[..name_length(&assignment)];
            shadowed.push((name.to_owned(), self.variables.get(name).cloned()));
            self.assign(&assignment, !words.is_empty());
        }
        self.status = None;
        let Some(name) = words.first() else {
            let is_literal = assignments
                .iter()
                .flatten()
                .all(|part| matches!(part.piece, Piece::Text(_)));
            self.status = (is_literal && !assignments.is_empty()).then_some(true);
            return String::new();
        };
        words.iter().for_each(|word| self.trace(word));
        let output = match self.call_definition(name, &words) {
            Some(output) => output,
            None => self.run(&words),
        };
        for (name, variable) in shadowed.into_iter().rev() {
            self.variables.put(&name, variable);
        }
        self.last_word = words.pop().unwrap_or_default();
        output.replace(ITEM_GAP, " ")
    }

    /// Runs a function or an alias. It is set aside meanwhile, so that one that calls itself ends.
    fn call_definition(&mut self, name: &str, words: &[String]) -> Option<String> {
        let (function, alias) = (self.functions.remove(name), self.aliases.remove(name));
        if function.is_none() && alias.is_none() {
            return None;
        }
        let arguments = std::mem::replace(&mut self.scope.arguments, words.into());
        let repeating = std::mem::replace(&mut self.repeating, true);
        let mut output = String::new();
        if let Some(body) = function {
            output += &self.nested(|shell| shell.command(&body));
            self.functions.insert(name.to_owned(), body);
        }
        if let Some(text) = alias {
            output += &self.nested(|shell| shell.eval(&format!("{text} \"$@\"")));
            self.aliases.insert(name.to_owned(), text);
        }
        (self.scope.arguments, self.repeating) = (arguments, repeating);
        Some(output)
    }
}
