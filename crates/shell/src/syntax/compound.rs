//! Groups, conditions and loops, with zsh's short forms.

use super::cursor::{Parser, Result, ends_word};
use super::{Error, Form, Parameter, Part, Piece, Script, Word, name_length};

impl Parser<'_> {
    /// `None` if a simple command comes next.
    pub(super) fn compound(&mut self) -> Result<Option<Form>> {
        if let Some(expression) = self.arithmetic()? {
            return Ok(Some(Form::Test(vec![expression])));
        }
        if self.eat_empty_parentheses() {
            // An anonymous zsh function runs at once.
            return self.short_body().map(|body| Some(Form::Group(body)));
        }
        if self.eat("(") {
            return self
                .parenthesized()
                .map(|script| Some(Form::Subshell(script)));
        }
        let keyword = self.keyword();
        let parse = match keyword {
            "{" => Self::group,
            "if" => Self::conditional,
            "while" | "until" => Self::while_loop,
            "for" | "select" | "foreach" => Self::for_loop,
            "repeat" => Self::repeat,
            "case" => Self::case,
            "function" => Self::named_function,
            "coproc" => Self::coprocess,
            "[[" => Self::test,
            _ => return Ok(None),
        };
        self.take(keyword.len());
        self.skip_blanks();
        parse(self).map(Some)
    }

    /// The script after an opening parenthesis.
    pub(super) fn parenthesized(&mut self) -> Result<Script> {
        let open_braces = std::mem::take(&mut self.open_braces);
        let script = self.script()?;
        self.open_braces = open_braces;
        self.expect(")")?;
        Ok(script)
    }

    fn script_until(&mut self, keyword: &str) -> Result<Script> {
        let script = self.script()?;
        self.expect_keyword(keyword)?;
        Ok(script)
    }

    fn group(&mut self) -> Result<Form> {
        self.open_braces += 1;
        let mut script = self.script_until("}")?;
        if self.eat_keyword("always") {
            self.expect_keyword("{")?;
            script.append(&mut self.script_until("}")?);
        }
        self.open_braces -= 1;
        Ok(Form::Group(script))
    }

    fn conditional(&mut self) -> Result<Form> {
        let mut branches = Vec::new();
        loop {
            let condition = self.script()?;
            if !self.eat_keyword("then") {
                // zsh's `if [[ ... ]] { ... }` has been read whole, as a list.
                let last = condition.last().and_then(|pipeline| pipeline.stages.last());
                let is_short = condition.len() > 1
                    && last.is_some_and(|last| matches!(last.form, Form::Group(_)));
                return if is_short && branches.is_empty() {
                    Ok(Form::Group(condition))
                } else {
                    Err(Error::Syntax)
                };
            }
            branches.push((condition, self.script()?));
            if !self.eat_keyword("elif") {
                break;
            }
        }
        let otherwise = if self.eat_keyword("else") {
            self.script()?
        } else {
            Script::new()
        };
        self.expect_keyword("fi")?;
        Ok(Form::If {
            branches,
            otherwise,
        })
    }

    fn while_loop(&mut self) -> Result<Form> {
        Ok(Form::While {
            condition: self.script_until("do")?,
            body: self.script_until("done")?,
        })
    }

    fn for_loop(&mut self) -> Result<Form> {
        if let Some(header) = self.arithmetic()? {
            return Ok(Form::For {
                variable: String::new(),
                items: vec![header],
                body: self.loop_body()?,
            });
        }
        let variable = self.take(name_length(self.rest())).to_owned();
        self.skip_lines()?;
        let items = if self.eat("(") {
            self.words_in_parentheses()?
        } else if self.eat_keyword("in") {
            self.words()?
        } else {
            let arguments = Parameter {
                name: "@".to_owned(),
                ..Parameter::default()
            };
            vec![vec![Part {
                piece: Piece::Parameter(Box::new(arguments)),
                quoted: true,
            }]]
        };
        Ok(Form::For {
            variable,
            items,
            body: self.loop_body()?,
        })
    }

    fn repeat(&mut self) -> Result<Form> {
        Ok(Form::For {
            variable: String::new(),
            items: vec![self.word()?],
            body: self.loop_body()?,
        })
    }

    fn loop_body(&mut self) -> Result<Script> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if self.eat_keyword("do") {
            self.script_until("done")
        } else {
            self.short_body()
        }
    }

    fn short_body(&mut self) -> Result<Script> {
        let mut body = Script::new();
        self.nested(|parser| parser.list(&mut body))?;
        Ok(body)
    }

    fn case(&mut self) -> Result<Form> {
        let (mut words, mut arms) = (vec![self.word()?], Vec::new());
        self.skip_lines()?;
        self.expect_keyword("in")?;
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(Form::Case { words, arms });
            }
            self.eat("(");
            words.append(&mut self.words()?);
            while self.eat("|") {
                words.append(&mut self.words()?);
            }
            self.expect(")")?;
            arms.push(self.script()?);
            let _ = self.eat(";;&") || self.eat(";;") || self.eat(";&") || self.eat(";|");
        }
    }

    fn named_function(&mut self) -> Result<Form> {
        let name = self.take_until(ends_word).to_owned();
        self.eat_empty_parentheses();
        self.function(name)
    }

    fn coprocess(&mut self) -> Result<Form> {
        let name = name_length(self.rest());
        if self.rest()[name..].starts_with(" {") {
            self.take(name);
        }
        self.short_body().map(Form::Subshell)
    }

    fn test(&mut self) -> Result<Form> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("]]") {
                return Ok(Form::Test(words));
            }
            words.push(match self.peek() {
                None | Some(b';') => return Err(Error::Syntax),
                _ if self.at_word() => self.word()?,
                _ => vec![Part {
                    piece: Piece::Text(self.take(1).to_owned()),
                    quoted: true,
                }],
            });
        }
    }

    fn words(&mut self) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        self.skip_blanks();
        while self.at_word() {
            words.push(self.word()?);
            self.skip_blanks();
        }
        Ok(words)
    }

    /// The items of an array, after its opening parenthesis.
    pub(super) fn words_in_parentheses(&mut self) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat(")") {
                return Ok(words);
            }
            words.push(self.nested(Self::word)?);
        }
    }
}
