//! Shell variables: those that the command sets, and what is assumed of the others.

use std::collections::BTreeMap;
use std::rc::Rc;

use hookward_base::files::read_regular;
use hookward_core::Origin;

use super::line::MAX_FILE_BYTES;
use super::secret::{Source, is_connection_name, is_secret_variable};
use super::value::{self, ITEM_GAP, UNKNOWN};
use super::{Shell, Sink};
use crate::syntax::name_length;

#[derive(Clone)]
pub(crate) struct Variable {
    pub value: Rc<str>,
    pub exported: bool,
}

/// Keeps a journal of changes, so that leaving a subshell costs no more than what it changed.
#[derive(Default)]
pub(crate) struct Variables {
    current: BTreeMap<String, Variable>,
    journal: Vec<(String, Option<Variable>)>,
}

impl Variables {
    pub(crate) fn get(&self, name: &str) -> Option<&Variable> {
        self.current.get(name)
    }

    pub(crate) fn exported(&self, name: &str) -> Option<Rc<str>> {
        self.get(name)
            .filter(|variable| variable.exported)
            .map(|variable| Rc::clone(&variable.value))
    }

    pub(super) fn put(&mut self, name: &str, variable: Option<Variable>) {
        let before = self.replace(name.to_owned(), variable);
        self.journal.push((name.to_owned(), before));
    }

    fn replace(&mut self, name: String, variable: Option<Variable>) -> Option<Variable> {
        match variable {
            Some(variable) => self.current.insert(name, variable),
            None => self.current.remove(&name),
        }
    }

    pub(super) fn checkpoint(&self) -> usize {
        self.journal.len()
    }

    pub(super) fn roll_back(&mut self, checkpoint: usize) {
        for (name, before) in self.journal.split_off(checkpoint).into_iter().rev() {
            self.replace(name, before);
        }
    }
}

impl Shell<'_> {
    pub(crate) fn set(&mut self, name: &str, value: &str, export: bool) {
        let exported = export || self.scope.exports_all || self.variables.exported(name).is_some();
        let value: Rc<str> = value.into();
        self.effects
            .assignments
            .push((name.to_owned(), Some(Rc::clone(&value))));
        self.variables.put(name, Some(Variable { value, exported }));
    }

    pub(crate) fn unset(&mut self, name: &str) {
        self.effects.assignments.push((name.to_owned(), None));
        self.variables.put(
            name,
            Some(Variable {
                value: "".into(),
                exported: false,
            }),
        );
    }

    /// Carries out `NAME=value`, `NAME+=value` or `NAME[index]=value`.
    pub(crate) fn assign(&mut self, assignment: &str, export: bool) {
        let Some((target, text)) = assignment.split_once('=') else {
            return;
        };
        let name = &target[..name_length(target)];
        self.trace(text);
        let value = if name != target && self.variables.get(name).is_some() {
            let is_item = target.contains('[') || text.starts_with(ITEM_GAP);
            format!(
                "{}{}{text}",
                self.variable(name),
                if is_item { "\u{1f}" } else { "" }
            )
        } else if self.may_have_fetched && text.chars().eq([UNKNOWN]) && names_fetched_secret(name)
        {
            self.secret(Source::Variable(name.to_owned()))
        } else {
            text.to_owned()
        };
        self.set(name, &value, export);
    }

    pub(crate) fn variable(&mut self, name: &str) -> String {
        if let Some(value) = self
            .variables
            .get(name)
            .map(|variable| Rc::clone(&variable.value))
        {
            return if self.spend(value.len()) {
                value.to_string()
            } else {
                value::unknown()
            };
        }
        let arguments = Rc::clone(&self.scope.arguments);
        let value = match (name, name.parse::<usize>()) {
            ("PWD", _) => self.scope.cwd.to_string_lossy().into_owned(),
            ("_", _) => self.last_word.clone(),
            ("IFS", _) => " ".to_owned(),
            ("OLDPWD", _) => self.scope.previous_cwd.to_string_lossy().into_owned(),
            ("@" | "*", _) if !arguments.is_empty() => arguments[1..].join(&ITEM_GAP.to_string()),
            (_, Ok(position)) if !arguments.is_empty() => {
                arguments.get(position).cloned().unwrap_or_default()
            }
            _ => self.inherited(name),
        };
        if self.spend(value.len()) {
            value
        } else {
            value::unknown()
        }
    }

    /// The value of the variable whose name `text` starts with.
    pub(crate) fn variable_at_start_of(&mut self, text: &str) -> String {
        self.variable(&text[..name_length(text)])
    }

    /// `${!name}` or `printenv "$name"`. A name that is not known may be any variable's.
    pub(crate) fn variable_named_by(&mut self, name: &str) -> String {
        match name {
            _ if value::is_known(name) => self.variable(name),
            _ if name.contains(UNKNOWN) => self.secret(Source::Environment),
            secret => secret.to_owned(),
        }
    }

    fn inherited(&mut self, name: &str) -> String {
        let context = self.context;
        let own = context
            .env
            .var(name)
            .filter(|_| !self.scope.remote)
            .map(|value| value.to_string_lossy());
        let holds_secret = |value: &str| {
            !context
                .scanner
                .scan(value.as_bytes(), Origin::TEXT)
                .is_empty()
        };
        if let Some(path) = usual_path(name) {
            return own.map_or_else(|| path.to_owned(), String::from);
        }
        let is_secret = is_secret_variable(name)
            || own
                .as_deref()
                .map_or_else(|| is_connection_name(name), holds_secret)
            || self.is_sourced_secret(name);
        if is_secret {
            return self.secret(Source::Variable(name.to_owned()));
        }
        own.map_or_else(value::unknown, String::from)
    }

    /// Notes that the secrets in `content` have become variables.
    pub(crate) fn source_secrets(&mut self, content: &str) {
        self.trace(content);
        let room = 16_usize.saturating_sub(self.sourced.len());
        self.sourced.extend(value::marks(content).take(room));
    }

    fn is_sourced_secret(&mut self, name: &str) -> bool {
        let files = self
            .sourced
            .iter()
            .filter_map(|mark| self.secrets.lines(*mark, self.context));
        files.into_iter().any(|lines| {
            lines.iter().any(|line| {
                line.assignment().is_some_and(|(found, _)| found == name) && line.leaks()
            })
        })
    }

    /// Under `set -x`, a script that is not known prints whichever of the secrets in its environment it uses.
    pub(crate) fn trace_script(&mut self, file: &str) {
        if !self.scope.traces {
            return;
        }
        let exported = self
            .variables
            .current
            .values()
            .filter(|variable| variable.exported);
        let mut given: String = exported
            .flat_map(|variable| value::marks(&variable.value))
            .collect();
        given.extend(&self.sourced);
        if self.scope.is_given_secrets {
            given += &self.environment();
        }
        // Every session inherits some secret, so those count only if the script names them.
        let script = read_regular(&self.path(file), MAX_FILE_BYTES).unwrap_or_default();
        for rest in String::from_utf8_lossy(&script).split('$').skip(1) {
            let rest = rest.trim_start_matches('{');
            if self.context.env.var(&rest[..name_length(rest)]).is_some() {
                given += &self.variable_at_start_of(rest);
            }
        }
        self.trace(&given);
    }

    /// Under `set -x` the shell prints every word that it has expanded.
    pub(super) fn trace(&mut self, text: &str) {
        if self.scope.traces {
            self.expose(text, Sink::Trace("set -x".to_owned()));
        }
    }
}

/// Whether `NAME=$(./fetch)` is taken for a secret. Scripts also count passes, and list the names
/// of secrets.
fn names_fetched_secret(name: &str) -> bool {
    is_secret_variable(name)
        && !["pass", "secrets"]
            .iter()
            .any(|word| name.eq_ignore_ascii_case(word))
}

/// Variables that hold a path, and what to assume when the hook's environment lacks them.
fn usual_path(name: &str) -> Option<&'static str> {
    Some(match name {
        "HOME" => "~",
        "CLAUDE_CONFIG_DIR" => "~/.claude",
        "XDG_CONFIG_HOME" => "~/.config",
        "KUBECONFIG" => "~/.kube/config",
        "AWS_SHARED_CREDENTIALS_FILE" => "~/.aws/credentials",
        "GOOGLE_APPLICATION_CREDENTIALS" => "~/.config/gcloud/application_default_credentials.json",
        _ => return None,
    })
}
