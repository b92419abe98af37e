//! What the languages' standard names and functions give. They differ little, so one table serves them all.

use super::reader::Reader;
use super::tokens::Language;
use crate::args::listed;
use crate::model::line::is_few;
use crate::model::secret::{Source, may_hold_secret};
use crate::model::value::{self, ITEM_GAP, UNKNOWN};
use crate::programs::json;

/// Functions whose result holds what they were given.
const CARRIES: &str = "str repr dict format dumps dump stringify String join load loads safe_load parse entries values \
    items list sorted tuple b64encode btoa from pformat inspect json_encode implode sprintf trim resolve Path PosixPath \
    Pathname expanduser expand_path abspath realpath map filter enumerate next iter assign fromEntries";
/// Members of a secret that say only whether it is there, or how long.
const MEASURES: &str = "length size count keys key has_key include includes nil empty blank present startswith \
    startsWith start_with endswith endsWith hasOwnProperty test exists isdigit indexOf find sections returncode status";

#[derive(Default)]
pub(super) struct Arguments {
    pub positional: Vec<String>,
    pub named: Vec<(String, String)>,
    /// `NAME=value` for each variable that `env` spells out.
    pub exports: Vec<String>,
    /// The files given as the body of a request. One value picked from a file is being used, and is not here.
    pub attached: String,
}

impl Arguments {
    pub(super) fn at(&self, position: usize) -> &str {
        self.positional.get(position).map_or("", String::as_str)
    }

    pub(super) fn named(&self, name: &str) -> Option<&str> {
        self.named
            .iter()
            .find(|(found, _)| found == name)
            .map(|(_, value)| value.as_str())
    }

    pub(super) fn all(&self) -> String {
        self.positional
            .iter()
            .chain(self.named.iter().map(|(_, value)| value))
            .map(String::as_str)
            .collect()
    }
}

/// A call of a function or a method.
pub(super) struct Invocation<'a> {
    /// The names that lead up to the brackets, such as `os`, `path` and `join`.
    pub path: &'a [&'a str],
    /// The value of all but the last of those.
    pub receiver: &'a str,
    pub arguments: &'a Arguments,
}

impl Invocation<'_> {
    pub(super) fn function(&self) -> &str {
        self.path.last().copied().unwrap_or_default()
    }

    pub(super) fn is_of(&self, modules: &str) -> bool {
        self.path
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|module| listed(modules, module))
    }

    pub(super) fn is_method(&self) -> bool {
        !self.receiver.is_empty() && self.receiver != value::unknown()
    }

    /// The file that it acts on and the arguments after that, for both `Path("a").rename("b")` and `rename("a", "b")`.
    pub(super) fn file_and_rest(&self) -> (&str, &[String]) {
        let all = &self.arguments.positional[..];
        if self.is_method() {
            (self.receiver, all)
        } else {
            (self.arguments.at(0), all.get(1..).unwrap_or_default())
        }
    }
}

impl Reader<'_, '_> {
    /// A secret's mark with no line end after it stands for the whole secret, parsed.
    fn parsed_source(&self, value: &str) -> Option<&Source> {
        self.shell.secrets.source(value.parse().ok()?)
    }

    fn is_environment(&self, value: &str) -> bool {
        self.parsed_source(value) == Some(&Source::Environment)
    }

    /// Whether going through `value` gives names, and not values.
    pub(super) fn is_mapping(&self, value: &str) -> bool {
        matches!(
            self.parsed_source(value),
            Some(Source::Environment | Source::File(_))
        )
    }

    /// The value of the last name in `path`, a member of `receiver` unless it stands alone.
    pub(super) fn name(&mut self, path: &[&str], receiver: &str) -> String {
        match path {
            ["environ" | "ENV" | "ENVIRON" | "_ENV" | "_SERVER"]
            | [.., "environ"]
            | ["process" | "Deno" | "Bun", "env"] => self.shell.environment().trim_end().to_owned(),
            [.., "stdin" | "STDIN" | "ARGF"] => self.shell.take_stdin(),
            [name] | [_, name @ "argv"] => match self.variables.get(*name).cloned() {
                Some(value) if self.shell.spend(value.len()) => value,
                _ => value::unknown(),
            },
            [.., name] if listed(MEASURES, name) => value::unknown(),
            [.., name]
                if self.is_environment(receiver)
                    && name.contains(char::is_lowercase)
                    && self.language != Language::JavaScript =>
            {
                format!("{receiver}\n")
            }
            [.., name] => self.member(receiver, name),
            [] => value::unknown(),
        }
    }

    pub(super) fn member(&mut self, of: &str, key: &str) -> String {
        if self.is_environment(of) && value::is_known(key) {
            self.shell.variable(key)
        } else if value::has_secret(of) && !json::selects_no_secret(key) && !is_plain_variable(key)
        {
            value::marks(of).chain(['\n']).collect()
        } else {
            value::unknown()
        }
    }

    pub(super) fn library_call(&mut self, call: &Invocation) -> String {
        self.effect(call).unwrap_or_else(|| self.computed(call))
    }

    /// The result of a function that touches nothing outside the program.
    fn computed(&mut self, call: &Invocation) -> String {
        let Invocation {
            receiver,
            arguments,
            ..
        } = *call;
        let first = arguments.at(0);
        match call.function() {
            "getenv" if first.is_empty() => self.shell.environment(),
            "getenv" => items(first).map(|name| self.shell.variable(name)).collect(),
            "get" | "fetch" if value::has_secret(receiver) => {
                items(first).map(|key| self.member(receiver, key)).collect()
            }
            "home" | "homedir" => "~".to_owned(),
            "joinpath" => format!("{receiver}/{}", arguments.positional.join("/")),
            "join" if !call.is_method() => arguments.positional.join("/"),
            "slice" | "substring" | "substr" if is_few(arguments.at(1)) => value::unknown(),
            "split" if call.is_of("shlex") => first.to_owned(),
            "charAt" | "charCodeAt" => value::unknown(),
            // What comes first is a name.
            "split" | "partition" if first == "=" => format!("{UNKNOWN}{receiver}"),
            // A list of parts, of which the last is no single character.
            "split" | "rsplit" | "splitlines" | "readlines" | "partition"
                if value::has_secret(receiver) =>
            {
                format!("{receiver}{UNKNOWN}")
            }
            "list" | "sorted" if self.is_mapping(first) => value::unknown(),
            function if listed(MEASURES, function) => value::unknown(),
            function if listed(CARRIES, function) && !call.is_method() => arguments.all(),
            "expanduser" | "resolve" | "absolute" => receiver.to_owned(),
            "map" => arguments.all(),
            "format" | "join" => value::scrambled(&(arguments.all() + receiver)),
            _ if value::has_secret(receiver) => value::marks(receiver).chain(['\n']).collect(),
            _ => value::unknown(),
        }
    }
}

/// The first items of a list. Any other value is a list of one.
pub(super) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(ITEM_GAP)
        .filter(|item| !item.is_empty())
        .take(32)
}

/// `PORT`, picked from a parsed `.env`.
fn is_plain_variable(key: &str) -> bool {
    crate::syntax::is_name(key) && !key.contains(char::is_lowercase) && !may_hold_secret(key)
}
