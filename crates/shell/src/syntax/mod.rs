//! The syntax tree of a bash or zsh command line.
//!
//! The parser is our own because the published ones can report success after dropping a command inside a
//! substitution. Here every byte either lands in the tree or is handed back as unparsed.

mod compound;
mod cursor;
mod list;
mod redirect;
mod word;

use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) use word::unescape;

use cursor::Parser;

pub(crate) const MAX_NESTING: usize = 64;
pub(crate) const MAX_WORDS: usize = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Limit {
    #[error("it nests deeper than the limit of {MAX_NESTING} levels")]
    Nesting,
    #[error("it is longer than the limit of {MAX_WORDS} words")]
    Words,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Error {
    Syntax,
    Limit(Limit),
}

pub(crate) type Script = Vec<Pipeline>;

#[derive(Debug)]
pub(crate) struct Pipeline {
    /// The status that the previous pipeline must have: `Some(true)` after `&&`, `Some(false)` after `||`.
    pub runs_after: Option<bool>,
    pub negated: bool,
    pub stages: Vec<Command>,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub form: Form,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub(crate) enum Form {
    Simple {
        assignments: Vec<Word>,
        words: Vec<Word>,
    },
    Group(Script),
    Subshell(Script),
    If {
        branches: Vec<(Script, Script)>,
        otherwise: Script,
    },
    While {
        condition: Script,
        body: Script,
    },
    For {
        variable: String,
        items: Vec<Word>,
        body: Script,
    },
    Case {
        words: Vec<Word>,
        arms: Vec<Script>,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
    /// `[[ ... ]]` and `(( ... ))`.
    Test(Vec<Word>),
}

#[derive(Debug)]
pub(crate) struct Redirect {
    pub descriptor: u32,
    pub mode: Mode,
    /// A heredoc's body arrives after the rest of its line has been parsed.
    pub target: Rc<OnceCell<Word>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    Write,
    Append,
    /// `<&` and `>&`.
    Duplicate,
    /// A heredoc or a here-string.
    Text,
}

pub(crate) type Word = Vec<Part>;

#[derive(Debug)]
pub(crate) struct Part {
    pub piece: Piece,
    pub quoted: bool,
}

#[derive(Debug)]
pub(crate) enum Piece {
    Text(String),
    Parameter(Box<Parameter>),
    Substitution(Script),
    Arithmetic(Word),
    /// `<(...)` and `>(...)`.
    Process(Script),
    Array(Vec<Word>),
}

#[derive(Debug, Default)]
pub(crate) struct Parameter {
    pub name: String,
    pub length: bool,
    pub indirect: bool,
    pub subscript: Word,
    /// Such as `:-` or `%%`; empty if there is none.
    pub operator: &'static str,
    pub operand: Word,
}

/// The commands before the first mistake, which a shell runs, and the text from there on.
pub(crate) struct Parsed<'a> {
    pub script: Script,
    pub failure: Option<(Error, &'a str)>,
}

/// Parses `text`, found `depth` levels inside another command.
pub(crate) fn parse(text: &str, depth: usize) -> Parsed<'_> {
    let mut parser = Parser::new(text, depth);
    let mut script = Script::new();
    loop {
        let start = parser.rest();
        match parser.top_level_list(&mut script) {
            Ok(true) => {}
            Ok(false) => {
                return Parsed {
                    script,
                    failure: None,
                };
            }
            Err(error) => {
                return Parsed {
                    script,
                    failure: Some((error, start)),
                };
            }
        }
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

/// The length of the variable name that `text` starts with.
pub(crate) fn name_length(text: &str) -> usize {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_forms_parse_whole() {
        for text in [
            "cat <<A <<-'B'; ls\none\nA\n\ttwo\n\tB\n",
            "x=$(case $a in (a|b) ls;; *) pwd;& esac)",
            "echo $(ls \\{}) `echo \\`pwd\\``",
            "((ls); (pwd)); (( a = (1 + 2) * 3 )); echo $(( (1) << 2 ))",
            "ls !(a|b) *.rs(.) <> file 2>&- {fd}>log",
            "[[ $a =~ ^(x|y)$ && ( -f b || a < b ) ]]",
            "git commit -m \"$(cat <<'EOF'\n1) it's :( \"\nEOF\n)\"",
            "a=(1 # one\n 2) b[1]+=x; declare -A m=([k]=v)",
            "for ((i = 0; i < 3; i++)); do :; done; select a in b; do :; done",
            "for f (a b) echo ${(U)f}; repeat 3 ls; { ls } always { pwd }; diff =(ls) b &!",
            "function f { ls; }; g() ( ls ); coproc name { ls; }; time ! ls |& cat",
        ] {
            assert_eq!(parse(text, 0).failure, None, "{text}");
        }
    }

    #[test]
    fn a_mistake_inside_a_substitution_is_not_dropped() {
        for text in [
            "echo $(if)",
            "echo `ls 'a`",
            "echo \"${a:-$(}\"",
            "cat <<A\n$(fi)\nA",
        ] {
            assert_eq!(parse(text, 0).failure, Some((Error::Syntax, text)));
        }
    }

    #[test]
    fn looking_far_ahead_again_and_again_is_given_up() {
        // Each `((` is searched for a `))` to the end of the text.
        let subshells = "((echo '(('); :); ";
        assert_eq!(parse(&subshells.repeat(100), 0).failure, None);
        assert_eq!(
            parse(&subshells.repeat(50_000), 0).failure.unwrap().0,
            Error::Syntax
        );
    }

    #[test]
    fn what_precedes_a_mistake_is_kept() {
        let parsed = parse("ls\necho 'open", 0);
        assert_eq!(parsed.script.len(), 1);
        assert_eq!(parsed.failure.unwrap().1.trim(), "echo 'open");
    }
}
