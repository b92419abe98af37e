//! Following values through statements and expressions.

use std::collections::BTreeMap;

use super::library::{Arguments, is_bare_call, prints};
use super::tokens::Token::{self, Group, Name, Operator, Text};
use super::tokens::{Language, tokens};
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
    subject: String,
    depth: usize,
}

fn position(tokens: &[Token], words: &str) -> Option<usize> {
    tokens.iter().position(|token| matches!(token, Name(word) | Operator(word) if listed(words, word)))
}

/// The tokens before and after the first of `words`.
fn around<'t, 'a>(tokens: &'t [Token<'a>], words: &str) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    position(tokens, words).map(|at| (&tokens[..at], &tokens[at + 1..]))
}

fn names<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let in_token = |token: &Token<'a>| match token {
        Name(name) if !listed("const let var my our local async", name) => vec![*name],
        Group(_, inner) => names(inner),
        _ => Vec::new(),
    };
    tokens.iter().flat_map(in_token).collect()
}

impl<'r, 's> Reader<'r, 's> {
    pub(super) fn new(shell: &'r mut Shell<'s>, language: Language, arguments: &[String]) -> Self {
        let variables =
            ["argv", "ARGV"].map(|name| (name.to_owned(), arguments.join(&ITEM_GAP.to_string()))).into();
        Self { shell, language, output: String::new(), variables, subject: String::new(), depth: 0 }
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
    fn block(&mut self, tokens: &[Token]) -> String {
        let statements =
            tokens.split(|token| matches!(token, Operator(";" | "\n"))).filter(|tokens| !tokens.is_empty());
        statements.map(|statement| self.expression(statement)).last().unwrap_or_default()
    }

    fn expression(&mut self, tokens: &[Token]) -> String {
        if self.depth >= MAX_DEPTH {
            return value::unknown();
        }
        self.depth += 1;
        let value = self.construct(tokens).unwrap_or_else(|| self.operation(tokens));
        self.depth -= 1;
        value
    }

    /// Whatever binds a name or chooses between values.
    fn construct(&mut self, tokens: &[Token]) -> Option<String> {
        let is_python = self.language == Language::Python;
        if let [Name("for" | "with" | "if" | "elif" | "else" | "while" | "try"), ..] = tokens
            && let Some((header, body)) = around(tokens, ":").filter(|_| is_python)
        {
            self.expression(header);
            return Some(self.expression(body));
        }
        match tokens {
            [Name("from"), .., Name(name), Name("as"), Name(alias)] => {
                let value = self.name(&[name], "");
                self.variables.insert((*alias).to_owned(), value);
                return Some(String::new());
            }
            [Name("import"), Group('{', imported), Name("from"), Text(module)]
                if module.ends_with("process") =>
            {
                for name in names(imported) {
                    let value = self.name(&["process", name], "");
                    self.variables.insert(name.to_owned(), value);
                }
                return Some(String::new());
            }
            [Operator("*"), spread @ ..] if is_python && matches!(spread.first(), Some(Name(_))) => {
                let items = self.expression(spread);
                return Some(if self.is_mapping(&items) { value::unknown() } else { items });
            }
            // The conversion in `f"{value!r}"`.
            [value @ .., Operator("!"), Name("r" | "s" | "a")] if is_python => {
                return Some(self.expression(value));
            }
            [Name("import" | "from" | "def" | "use"), ..] => return Some(String::new()),
            [Name("for" | "foreach"), Group('(', header), body @ ..] if !is_python => {
                self.loop_header(header);
                return Some(self.expression(body));
            }
            [Name("for"), header @ ..] => return Some(self.loop_header(header)),
            [Name("if" | "elif" | "while" | "unless" | "with"), rest @ ..] => {
                self.expression(rest);
                return Some(String::new());
            }
            [Operator("|"), rest @ ..] => {
                return around(rest, "|").map(|(names, body)| self.callback(names, body));
            }
            [Name(function), rest @ ..] if !is_python && is_bare_call(function, rest) => {
                let (arguments, header) = around(rest, "for foreach if unless or").unwrap_or((rest, &[]));
                self.expression(header);
                return Some(self.call(&[function], String::new(), arguments));
            }
            _ => {}
        }
        // `file_exists(".env") || copy(...)` does nothing to a file that is there.
        if let Some(([.., Name(test), Group('(', tested)], _)) = around(tokens, "|| or")
            && listed("exists file_exists existsSync isfile", test)
            && position(tokens, "! not").is_none()
            && matches!(&tested[..], [Text(file)] if self.shell.path(file).is_file())
        {
            return Some(String::new());
        }
        if let Some((targets, source)) = around(tokens, "= +=") {
            let value = self.expression(source);
            let is_plain = position(targets, ".").is_none() && !matches!(targets, [Name(_), Group('[', _)]);
            for name in names(targets).into_iter().filter(|_| is_plain).take(8) {
                // `const { KEY } = process.env`
                let picks = matches!(targets.last(), Some(Group('{', _)));
                let value = if picks { self.member(&value, name) } else { value.clone() };
                self.variables.insert(name.to_owned(), value);
            }
            return Some(value);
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
        if let Some((item, header)) = around(tokens, "for") {
            self.loop_header(around(header, "if").map_or(header, |(header, _)| header));
            return Some(self.expression(item));
        }
        if let Some((chosen, rest)) = around(tokens, "if") {
            let otherwise = around(rest, "else").map_or(&[][..], |(_, otherwise)| otherwise);
            return Some(self.expression(chosen) + &self.expression(otherwise));
        }
        let (condition, choices) = around(tokens, "? && and").filter(|(_, choices)| !choices.is_empty())?;
        self.expression(condition);
        Some(self.expression(choices))
    }

    fn loop_header(&mut self, header: &[Token]) -> String {
        let Some((targets, source)) = around(header, "in of") else { return self.expression(header) };
        let items = self.expression(source);
        // Looping over a mapping gives its keys.
        let items = if self.is_mapping(&items) { value::unknown() } else { items };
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
            self.variables
                .insert((*name).to_owned(), if is_key { value::unknown() } else { value.to_owned() });
        }
    }

    /// Operands joined by operators: strings add up, and a comparison gives nothing away.
    fn operation(&mut self, mut tokens: &[Token]) -> String {
        let is_test = position(tokens, "== != === !== ! not in is =~ defined exists keys typeof")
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
            Some(Group('[', items)) => {
                self.arguments(items).positional.iter().map(|item| format!("{ITEM_GAP}{item}")).collect()
            }
            Some(Group('{', inner))
                if position(inner, ":").is_some() && position(inner, "; for ?").is_none() =>
            {
                self.arguments(inner).all()
            }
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
                    return if matches!(path.last(), Some(&"each" | &"map")) { String::new() } else { value };
                }
                _ => return value,
            }
            *tokens = &tokens[1..];
        }
    }

    fn call(&mut self, path: &[&str], receiver: String, tokens: &[Token]) -> String {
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
        let value = self.library_call(path, &receiver, &arguments);
        if let (Language::Perl, ["open"], [handle, ..]) = (self.language, path, &names(tokens)[..]) {
            self.variables.insert((*handle).to_owned(), value.clone());
        }
        value
    }

    fn arguments(&mut self, tokens: &[Token]) -> Arguments {
        let mut arguments = Arguments::default();
        for argument in tokens.split(|token| *token == Operator(",")) {
            let start = argument.iter().take_while(|token| **token == Operator("\n")).count();
            match &argument[start..] {
                [] => {}
                [Name(name), Operator("=" | ":"), rest @ ..] if position(rest, "for").is_none() => {
                    let value = self.expression(rest);
                    arguments.named.push(((*name).to_owned(), value));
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
        let is_short = |digits: &str| {
            digits.parse().is_ok_and(|count: usize| count < crate::model::secret::TELLING_LENGTH)
        };
        match key {
            [.., Operator(":" | ","), Name(end)] | [Operator("-"), Name(end), Operator(":")]
                if is_short(end) =>
            {
                value::unknown()
            }
            // The name in `line.split("=")`.
            [Name("0")] if value.starts_with(value::UNKNOWN) => value::unknown(),
            [Name(digits)] if digits.parse::<usize>().is_ok() => value.to_owned(),
            [Name(word)]
                if self.language == Language::Perl && *word != "_" && !self.variables.contains_key(*word) =>
            {
                self.member(value, word)
            }
            _ => {
                let keys = self.expression(key);
                keys.split(ITEM_GAP)
                    .filter(|key| !key.is_empty())
                    .take(32)
                    .map(|key| self.member(value, key))
                    .collect()
            }
        }
    }
}
