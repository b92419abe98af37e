//! The value of an operand: a string, a list, or a name with its members, calls and subscripts.

use super::effects::prints;
use super::library::{Arguments, Invocation, items};
use super::reader::Reader;
use super::tokens::Token::{self, Group, Name, Operator, Text};
use super::tokens::{Language, names, position, settings};
use crate::args::listed;
use crate::model::line::is_few;
use crate::model::value::{self, ITEM_GAP};

/// What gives a whole file, where a request's body is wanted.
const OPENS: &str = "open read_text read_bytes readFileSync createReadStream";

impl Reader<'_, '_> {
    /// Operands joined by operators: strings add up, and a comparison gives nothing away.
    pub(super) fn operation(&mut self, mut tokens: &[Token]) -> String {
        let is_test = position(
            tokens,
            "== != === !== ! not in is =~ defined exists keys typeof",
        )
        .is_some_and(|at| at == 0 || tokens[at - 1] != Operator("."));
        let mut value = String::new();
        while let Some(first) = tokens.first() {
            match first {
                Operator("/") => value.push('/'),
                Operator(_) | Name("new" | "await" | "return" | "or") => {}
                _ => {
                    value += &self.chain(&mut tokens);
                    continue;
                }
            }
            tokens = &tokens[1..];
        }
        if is_test { value::unknown() } else { value }
    }

    /// One operand with its members, calls and subscripts, such as `os.environ.get("KEY")`.
    fn chain(&mut self, tokens: &mut &[Token]) -> String {
        let mut path = Vec::new();
        let mut value = match tokens.split_off_first() {
            Some(Name(digits)) if digits.parse::<u32>().is_ok() => (*digits).to_owned(),
            Some(Name(name)) => {
                path.push(*name);
                self.name(&path, "")
            }
            Some(Text(text)) => text.clone(),
            Some(Group('[', items)) => self
                .arguments(items)
                .positional
                .iter()
                .map(|item| format!("{ITEM_GAP}{item}"))
                .collect(),
            Some(Group('{', inner)) if is_object(inner) => self.arguments(inner).all(),
            Some(Group('{', inner)) => self.block(inner),
            Some(Group(_, inner)) => self.expression(inner),
            _ => String::new(),
        };
        let mut receiver = String::new();
        loop {
            match *tokens {
                [Operator(dot @ ("." | "->" | "::" | "?.")), Name(name), ..]
                    if *dot != "." || !matches!(self.language, Language::Perl | Language::Php) =>
                {
                    path.push(name);
                    receiver = value;
                    value = self.name(&path, &receiver);
                    *tokens = &tokens[1..];
                }
                [Group('(', arguments), ..] => {
                    value = self.call(&path, std::mem::take(&mut receiver), arguments)
                }
                [Group('{', key), ..] if self.language == Language::Perl && !path.is_empty() => {
                    value = self.subscript(&value, key)
                }
                [Group('[', key), ..] => value = self.subscript(&value, key),
                [Group('{', _) | Name("do"), ..] => {
                    self.subject.clone_from(&value);
                    return if matches!(path.last(), Some(&"each" | &"map")) {
                        String::new()
                    } else {
                        value
                    };
                }
                _ => return value,
            }
            *tokens = &tokens[1..];
        }
    }

    pub(super) fn call(&mut self, path: &[&str], receiver: String, tokens: &[Token]) -> String {
        self.subject.clone_from(&receiver);
        match (path.last(), tokens) {
            // `.then(console.log)`
            (_, [Name("console"), Operator("."), Name(function)]) if prints(function) => {
                self.output += &receiver
            }
            // `readFile(path, (error, content) => ...)`
            (Some(&"readFile"), [Text(file), ..]) => self.subject = self.shell.read(file),
            _ => {}
        }
        let arguments = self.arguments(tokens);
        let value = self.library_call(&Invocation {
            path,
            receiver: &receiver,
            arguments: &arguments,
        });
        if let (Language::Perl, ["open"], [handle, ..]) = (self.language, path, &names(tokens)[..])
        {
            self.variables.insert((*handle).to_owned(), value.clone());
        }
        value
    }

    fn arguments(&mut self, tokens: &[Token]) -> Arguments {
        let mut arguments = Arguments::default();
        for argument in tokens.split(|token| *token == Operator(",")) {
            let start = argument
                .iter()
                .take_while(|token| **token == Operator("\n"))
                .count();
            match &argument[start..] {
                [] => {}
                [Name(name), Operator("=" | ":"), rest @ ..] if position(rest, "for").is_none() => {
                    let value = self.expression(rest);
                    if *name == "env" {
                        arguments.exports.extend(
                            settings(rest)
                                .iter()
                                .map(|(name, text)| format!("{name}={text}")),
                        );
                    } else if *name == "files"
                        || (listed("data content body", name) && position(rest, OPENS).is_some())
                    {
                        arguments.attached += &value;
                    }
                    arguments.named.push(((*name).to_owned(), value));
                }
                // JavaScript's options, after what the call acts on.
                [Group('{', options)] if !arguments.positional.is_empty() && is_object(options) => {
                    let options = self.arguments(options);
                    arguments.positional.push(options.all());
                    arguments = Arguments {
                        positional: arguments.positional,
                        ..options
                    };
                }
                // The first name of `for k, v in ...` is cut off by its comma.
                _ if position(argument, "for").is_some() && position(argument, "in").is_none() => {
                    arguments.positional = vec![self.expression(tokens)];
                    break;
                }
                argument => arguments.positional.push(self.expression(argument)),
            }
        }
        arguments
    }

    fn subscript(&mut self, value: &str, key: &[Token]) -> String {
        match key {
            [.., Operator(":" | ","), Name(end)] | [Operator("-"), Name(end), Operator(":")]
                if is_few(end) =>
            {
                value::unknown()
            }
            // The last character of a text, as in `key[-1]` or `key[key.length - 1]`.
            [.., Operator("-"), Name("1")]
                if value::marks(value).eq(value.chars()) && value.chars().count() == 1 =>
            {
                value::unknown()
            }
            // The name in `line.split("=")`.
            [Name("0")] if value.starts_with(value::UNKNOWN) => value::unknown(),
            [Name(digits)] if digits.parse::<usize>().is_ok() => value.to_owned(),
            [Name(word)]
                if self.language == Language::Perl
                    && *word != "_"
                    && !self.variables.contains_key(*word) =>
            {
                self.member(value, word)
            }
            _ => {
                let keys = self.expression(key);
                items(&keys).map(|key| self.member(value, key)).collect()
            }
        }
    }
}

/// Whether what stands in braces is a list of fields, and not a block.
fn is_object(inner: &[Token]) -> bool {
    position(inner, ":").is_some() && position(inner, "; for ?").is_none()
}
