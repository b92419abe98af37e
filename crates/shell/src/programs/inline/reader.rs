//! Following values through statements: imports, loops, assignments and choices.

use std::collections::BTreeMap;

use super::effects::is_bare_call;
use super::tokens::Token::{self, Group, Name, Operator, Text};
use super::tokens::{Language, around, names, position, settings, tokens};
use crate::args::listed;
use crate::model::Shell;
use crate::model::value::{self, ITEM_GAP};

const MAX_DEPTH: usize = 64;

pub(super) struct Reader<'r, 's> {
    pub shell: &'r mut Shell<'s>,
    pub language: Language,
    pub output: String,
    pub variables: BTreeMap<String, String>,
    /// The value that a callback's parameters are drawn from.
    pub subject: String,
    depth: usize,
}

impl<'r, 's> Reader<'r, 's> {
    pub(super) fn new(shell: &'r mut Shell<'s>, language: Language, arguments: &[String]) -> Self {
        let variables = ["argv", "ARGV"]
            .map(|name| (name.to_owned(), arguments.join(&ITEM_GAP.to_string())))
            .into();
        Self {
            shell,
            language,
            output: String::new(),
            variables,
            subject: String::new(),
            depth: 0,
        }
    }

    /// Returns what the code prints.
    pub(super) fn run(mut self, code: &str, prints_result: bool) -> String {
        if !self.shell.spend(code.len()) {
            return value::unknown();
        }
        let result = self.block(&tokens(code, self.language));
        value::scrambled(&(self.output + if prints_result { &result } else { "" }))
    }

    /// Returns the value of the last statement.
    pub(super) fn block(&mut self, tokens: &[Token]) -> String {
        let statements = tokens
            .split(|token| matches!(token, Operator(";" | "\n")))
            .filter(|tokens| !tokens.is_empty());
        statements
            .map(|statement| self.expression(statement))
            .last()
            .unwrap_or_default()
    }

    pub(super) fn expression(&mut self, tokens: &[Token]) -> String {
        if self.depth >= MAX_DEPTH {
            return value::unknown();
        }
        self.depth += 1;
        let value = self
            .import(tokens)
            .or_else(|| self.statement(tokens))
            .or_else(|| self.binding(tokens))
            .or_else(|| self.choice(tokens))
            .unwrap_or_else(|| self.operation(tokens));
        self.depth -= 1;
        value
    }

    /// An import or a definition, which has no value. An import may give a secret a new name.
    fn import(&mut self, tokens: &[Token]) -> Option<String> {
        let imported: Vec<(&str, String)> = match tokens {
            [Name("from"), .., Name(name), Name("as"), Name(alias)] => {
                vec![(alias, self.name(&[name], ""))]
            }
            [Name("import"), Group('{', list), Name("from"), Text(module)]
                if module.ends_with("process") =>
            {
                names(list)
                    .into_iter()
                    .map(|name| (name, self.name(&["process", name], "")))
                    .collect()
            }
            [Name("import" | "from" | "def" | "use"), ..] => Vec::new(),
            _ => return None,
        };
        self.variables.extend(
            imported
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value)),
        );
        Some(String::new())
    }

    /// Whatever is told by how it starts or ends.
    fn statement(&mut self, tokens: &[Token]) -> Option<String> {
        let is_python = self.language == Language::Python;
        if let [
            Name("for" | "with" | "if" | "elif" | "else" | "while" | "try"),
            ..,
        ] = tokens
            && let Some((header, body)) = around(tokens, ":").filter(|_| is_python)
        {
            self.expression(header);
            return Some(self.expression(body));
        }
        Some(match tokens {
            [Operator("*"), spread @ ..]
                if is_python && matches!(spread.first(), Some(Name(_))) =>
            {
                self.items(spread)
            }
            // The conversion in `f"{value!r}"`.
            [value @ .., Operator("!"), Name("r" | "s" | "a")] if is_python => {
                self.expression(value)
            }
            [Name("for" | "foreach"), Group('(', header), body @ ..] if !is_python => {
                self.loop_header(header);
                self.expression(body)
            }
            // `const a = 1, b = 2`
            [Name("const" | "let" | "var"), list @ ..] if self.language == Language::JavaScript => {
                list.split(|token| *token == Operator(","))
                    .map(|one| self.expression(one))
                    .last()?
            }
            [Name("for"), header @ ..] => self.loop_header(header),
            [Name("if" | "elif" | "while" | "unless" | "with"), rest @ ..] => {
                self.expression(rest);
                String::new()
            }
            [Operator("|"), rest @ ..] => {
                let (parameters, body) = around(rest, "|")?;
                self.callback(parameters, body)
            }
            [Name(function), rest @ ..] if !is_python && is_bare_call(function, rest) => {
                let (arguments, header) =
                    around(rest, "for foreach if unless or").unwrap_or((rest, &[]));
                self.expression(header);
                self.call(&[function], String::new(), arguments)
            }
            _ if self.is_skipped_for_present_file(tokens) => String::new(),
            _ => return None,
        })
    }

    /// `file_exists(".env") || copy(...)` does nothing to a file that is there.
    fn is_skipped_for_present_file(&self, tokens: &[Token]) -> bool {
        let Some(([.., Name(test), Group('(', tested)], _)) = around(tokens, "|| or") else {
            return false;
        };
        listed("exists file_exists existsSync isfile", test)
            && position(tokens, "! not").is_none()
            && matches!(&tested[..], [Text(file)] if self.shell.path(file).is_file())
    }

    /// An assignment, an `as`, an arrow function or a comprehension.
    fn binding(&mut self, tokens: &[Token]) -> Option<String> {
        if let Some((targets, source)) = around(tokens, "= +=") {
            return Some(self.assign(targets, source));
        }
        if let Some((source, targets)) = around(tokens, "as") {
            let value = self.expression(source);
            let (target, more) = around(targets, ",").unwrap_or((targets, &[]));
            self.bind(target, &value);
            return Some(self.expression(more));
        }
        if let Some((parameters, body)) =
            around(tokens, "=>").filter(|_| self.language == Language::JavaScript)
        {
            return Some(self.callback(parameters, body));
        }
        let (item, header) = around(tokens, "for")?;
        self.loop_header(around(header, "if").map_or(header, |(header, _)| header));
        Some(self.expression(item))
    }

    fn assign(&mut self, targets: &[Token], source: &[Token]) -> String {
        let value = self.expression(source);
        let is_plain =
            position(targets, ".").is_none() && !matches!(targets, [Name(_), Group('[', _)]);
        // `os.environ["HUSKY"] = "0"`, or a copy of it on its way to a child.
        match targets {
            [
                ..,
                Name("environ" | "env" | "ENV"),
                Operator("."),
                Name(name),
            ] => self.shell.set(name, &value, true),
            [.., Name("environ" | "env" | "ENV"), Group(_, key)] => match &key[..] {
                [Text(name)] => self.shell.set(name, &value, true),
                [Name(name)] => self.shell.set(name, &value, true),
                _ => {}
            },
            [Name("env")] => settings(source)
                .into_iter()
                .for_each(|(name, text)| self.shell.set(name, text, true)),
            _ => {}
        }
        // `const { KEY } = process.env`
        let picks_members = matches!(targets.last(), Some(Group('{', _)));
        for name in names(targets).into_iter().filter(|_| is_plain).take(8) {
            let value = if picks_members {
                self.member(&value, name)
            } else {
                value.clone()
            };
            self.variables.insert(name.to_owned(), value);
        }
        value
    }

    /// Either of the values that a condition chooses between.
    fn choice(&mut self, tokens: &[Token]) -> Option<String> {
        if let Some((chosen, rest)) = around(tokens, "if") {
            let otherwise = around(rest, "else").map_or(&[][..], |(_, otherwise)| otherwise);
            return Some(self.expression(chosen) + &self.expression(otherwise));
        }
        let (condition, choices) =
            around(tokens, "? && and").filter(|(_, choices)| !choices.is_empty())?;
        self.expression(condition);
        Some(self.expression(choices))
    }

    /// What going through `source` gives. For a mapping, that is only its keys.
    fn items(&mut self, source: &[Token]) -> String {
        let items = self.expression(source);
        if self.is_mapping(&items) {
            value::unknown()
        } else {
            items
        }
    }

    fn loop_header(&mut self, header: &[Token]) -> String {
        let Some((targets, source)) = around(header, "in of") else {
            return self.expression(header);
        };
        let items = self.items(source);
        self.bind(targets, &items);
        String::new()
    }

    fn callback(&mut self, parameters: &[Token], body: &[Token]) -> String {
        let subject = std::mem::take(&mut self.subject);
        self.bind(parameters, &subject);
        self.block(body)
    }

    /// Of two names, the first is a key.
    fn bind(&mut self, targets: &[Token], value: &str) {
        let names = names(targets);
        for (position, name) in names.iter().enumerate().take(8) {
            let is_key = position == 0 && names.len() > 1;
            self.variables.insert(
                (*name).to_owned(),
                if is_key {
                    value::unknown()
                } else {
                    value.to_owned()
                },
            );
        }
    }
}
