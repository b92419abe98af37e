//! Lists, pipelines and simple commands.

use std::rc::Rc;

use super::cursor::{Parser, Result};
use super::{Command, Error, Form, Piece, Pipeline, Script, Word, name_length};

impl Parser<'_> {
    /// Adds one `&&` and `||` list to `script`. False at the end of the text.
    pub(super) fn top_level_list(&mut self, script: &mut Script) -> Result<bool> {
        self.skip_lines()?;
        if self.peek().is_none() {
            return Ok(false);
        }
        let mut list = Script::new();
        self.list(&mut list)?;
        if self.eat("\n") {
            self.read_heredocs()?;
        }
        script.append(&mut list);
        Ok(true)
    }

    /// Commands up to a closing bracket or keyword, which is left unread.
    pub(super) fn script(&mut self) -> Result<Script> {
        self.nested(|parser| {
            let mut script = Script::new();
            loop {
                parser.skip_lines()?;
                if parser.at_closer() {
                    return Ok(script);
                }
                parser.list(&mut script)?;
            }
        })
    }

    fn at_closer(&self) -> bool {
        matches!(self.peek(), None | Some(b')'))
            || self.at_case_break()
            || matches!(
                self.keyword(),
                "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "}"
            )
    }

    fn at_case_break(&self) -> bool {
        matches!(self.rest().as_bytes(), [b';', b';' | b'&' | b'|', ..])
    }

    pub(super) fn list(&mut self, script: &mut Script) -> Result<()> {
        let mut runs_after = None;
        loop {
            script.push(self.pipeline(runs_after)?);
            runs_after = match self.rest().as_bytes() {
                [b'&', b'&', ..] => Some(true),
                [b'|', b'|', ..] => Some(false),
                _ => break,
            };
            self.take(2);
            self.skip_lines()?;
        }
        if !self.at_case_break() {
            let _ = self.eat(";") || self.eat("&!") || self.eat("&|") || self.eat("&");
        }
        Ok(())
    }

    fn pipeline(&mut self, runs_after: Option<bool>) -> Result<Pipeline> {
        let mut negated = false;
        loop {
            if self.eat_keyword("!") {
                negated = !negated;
            } else if self.eat_keyword("time") {
                self.eat_keyword("-p");
            } else {
                break;
            }
        }
        let mut stages = vec![self.command()?];
        while !self.rest().starts_with("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines()?;
            stages.push(self.command()?);
        }
        Ok(Pipeline {
            runs_after,
            negated,
            stages,
        })
    }

    pub(super) fn command(&mut self) -> Result<Command> {
        self.skip_blanks();
        self.count_word()?;
        if self.at_closer() {
            return Err(Error::Syntax);
        }
        let Some(form) = self.compound()? else {
            return self.simple();
        };
        let mut redirects = Vec::new();
        while self.redirect(&mut redirects)? {}
        Ok(Command { form, redirects })
    }

    fn simple(&mut self) -> Result<Command> {
        let (mut assignments, mut words, mut redirects) =
            (Vec::new(), Vec::<Word>::new(), Vec::new());
        loop {
            if self.redirect(&mut redirects)? {
                continue;
            }
            if let [name] = &words[..]
                && self.eat_empty_parentheses()
            {
                return Ok(Command {
                    form: self.function(plain_text(name))?,
                    redirects,
                });
            }
            // zsh closes a group without a semicolon.
            if !self.at_word() || (self.open_braces > 0 && self.keyword() == "}") {
                break;
            }
            if words.is_empty() && starts_assignment(self.rest()) {
                assignments.push(self.word()?);
            } else {
                words.push(self.word()?);
            }
        }
        let is_empty = assignments.is_empty() && words.is_empty() && redirects.is_empty();
        if is_empty || self.peek() == Some(b'(') {
            return Err(Error::Syntax);
        }
        Ok(Command {
            form: Form::Simple { assignments, words },
            redirects,
        })
    }

    pub(super) fn eat_empty_parentheses(&mut self) -> bool {
        self.skip_blanks();
        self.eat("()") || self.eat("( )")
    }

    pub(super) fn function(&mut self, name: String) -> Result<Form> {
        self.skip_lines()?;
        Ok(Form::Function {
            name,
            body: Rc::new(self.nested(Self::command)?),
        })
    }
}

/// A word's literal text, without its expansions.
fn plain_text(word: &Word) -> String {
    let texts = word.iter().map(|part| {
        if let Piece::Text(text) = &part.piece {
            text.as_str()
        } else {
            ""
        }
    });
    texts.collect()
}

fn starts_assignment(text: &str) -> bool {
    let (name, mut rest) = text.split_at(name_length(text));
    if rest.starts_with('[') {
        let close = rest.bytes().take(256).position(|byte| byte == b']');
        rest = close.map_or("", |close| &rest[close + 1..]);
    }
    !name.is_empty() && (rest.starts_with('=') || rest.starts_with("+="))
}
