//! A regular expression with Go's meaning, compiled only when a text might match it.

mod literals;
mod syntax;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;

use self::syntax::Token;
use hookward_base::config::{ConfigFile, ConfigProblem};

/// Room for a counted Unicode class.
const MAX_COMPILED_BYTES: usize = 64 << 20;

#[derive(Debug)]
pub(crate) struct Pattern {
    source: String,
    /// Where it stands, for when it does not compile.
    place: (Arc<ConfigFile>, usize),
    literals: OnceLock<Vec<String>>,
    compiled: OnceLock<Result<Regex, String>>,
}

impl Pattern {
    pub(crate) fn new(source: &str, file: &Arc<ConfigFile>, offset: usize) -> Self {
        let place = (Arc::clone(file), offset);
        Self {
            source: source.to_owned(),
            place,
            literals: OnceLock::new(),
            compiled: OnceLock::new(),
        }
    }

    /// The regex, unless the text whose lower case is given lacks something that every match has.
    pub(crate) fn regex_for(&self, lower_case: &[u8]) -> Option<&Regex> {
        let literals = self.literals.get_or_init(|| {
            syntax::tokens(&self.source)
                .map(|tokens| literals::required(&tokens))
                .unwrap_or_default()
        });
        (literals.is_empty() || holds_any(lower_case, literals)).then(|| self.regex())?
    }

    pub(crate) fn is_match(&self, text: &[u8]) -> bool {
        self.regex_for(&text.to_ascii_lowercase())
            .is_some_and(|regex| regex.is_match(&as_characters(text)))
    }

    pub(crate) fn regex(&self) -> Option<&Regex> {
        self.compiled
            .get_or_init(|| compile(&self.source))
            .as_ref()
            .ok()
    }

    /// Parsing takes far less time than compiling. Only a pattern that fails it is compiled, for the reason.
    pub(crate) fn is_valid(&self) -> bool {
        let parses = || {
            syntax::tokens(&self.source).is_ok_and(|tokens| {
                ParserBuilder::new()
                    .utf8(false)
                    .build()
                    .parse(&translate(&tokens))
                    .is_ok()
            })
        };
        (self.compiled.get().is_none() && parses()) || self.regex().is_some()
    }

    /// The regex, if anything has needed it yet.
    pub(crate) fn compiled(&self) -> Option<&Regex> {
        self.compiled.get()?.as_ref().ok()
    }

    pub(crate) fn problem(&self) -> Option<ConfigProblem> {
        let cause = self.compiled.get()?.as_ref().err()?;
        Some(self.problem_here(format!("this pattern cannot be used: {cause}")))
    }

    pub(crate) fn problem_here(&self, message: String) -> ConfigProblem {
        self.place.0.problem_at(self.place.1, message)
    }
}

pub(crate) fn holds_any(text: &[u8], needles: &[String]) -> bool {
    needles
        .iter()
        .any(|needle| memchr::memmem::find(text, needle.as_bytes()).is_some())
}

/// To Go a byte that is not UTF-8 is one unknown character. This puts one in its place, so offsets hold.
pub(crate) fn as_characters(text: &[u8]) -> Cow<'_, [u8]> {
    const SUBSTITUTE: u8 = 0x1a;
    if str::from_utf8(text).is_ok() {
        return Cow::Borrowed(text);
    }
    let mut repaired = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        repaired.extend_from_slice(chunk.valid().as_bytes());
        repaired.resize(repaired.len() + chunk.invalid().len(), SUBSTITUTE);
    }
    Cow::Owned(repaired)
}

fn compile(source: &str) -> Result<Regex, String> {
    let tokens = syntax::tokens(source).map_err(|error| error.to_string())?;
    RegexBuilder::new(&translate(&tokens))
        .size_limit(MAX_COMPILED_BYTES)
        .build()
        .map_err(|error| {
            // The lines before the last quote the pattern, which may hold an allowed secret.
            error
                .to_string()
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: ")
                .to_owned()
        })
}

fn translate(tokens: &[Token]) -> String {
    let spell = |token: &Token| match token {
        Token::Literal(literal) => syntax::escaped(*literal),
        Token::Translated(text) => text.to_string(),
        Token::Repeat { text, .. } => (*text).to_owned(),
        Token::Open { flags: None } => "(".to_owned(),
        Token::Open { flags: Some(flags) } => format!("(?{flags}:"),
        Token::Flags("") => String::new(),
        Token::Flags(flags) => format!("(?{flags})"),
        Token::Close => ")".to_owned(),
        Token::Or => "|".to_owned(),
    };
    tokens.iter().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(source: &str) -> Pattern {
        Pattern::new(source, &Arc::default(), 0)
    }

    #[test]
    fn patterns_mean_what_they_mean_in_go() {
        for (source, matching, other) in [
            (r"^\w+$", "a_1", "é"),
            (r"\bkey", "ékey", "akey"),
            (r"^a\sb", "a\x0cb", "a\x0bb"),
            (r"^.{2}$", "éß", "é"),
            (r"^[^a]$", "語", "a"),
            (r"(?i)пароль=[a-c]", "ПАРОЛЬ=B", "ПАРОЛЬ=D"),
            (r"(?i)^[^k]$", "x", "K"),
            (r"a(?i:b)c|(?i)d(?-i)e", "aBc", "aBC DE"),
            (r"^\p{Lu}\pL\PL$", "Éß1", "éß1"),
            (r"^\p{Han}\p{^Greek}$", "語a", "語σ"),
            (r"(?i)^kσ$", "\u{212a}ς", "kx"),
            (r"\Qa.b\E+", "a.bb", "axb"),
            (r"${x}|{{a}}|b{,2}", "b{,2}", "bb"),
            (r"\<a\>", "<a>", "a"),
            (r"^[a&&b[~~]+$", "&[~b", "c"),
            (r"^[]\w-.]+$", "]a-.", ","),
            (r"^[[:^alpha:]]\101\x42\x{43}$", "1ABC", "aABC"),
            (r"(?P<n>a)(?<m>b)(?s:.)c", "ab\nc", "abc"),
            (r"(?m)^a$", "x\na\n", "a\r\n"),
            (r"ab?c*(?:de)?f{0,2}g+h", "aggh", "ah"),
        ] {
            let pattern = pattern(source);
            assert!(
                pattern.is_match(matching.as_bytes()),
                "{source}: {:?}",
                pattern.problem()
            );
            assert!(!pattern.is_match(other.as_bytes()), "{source}");
        }
        assert!(pattern("^a.b$").is_match(b"a\xe9b"));
    }

    #[test]
    fn what_go_refuses_or_we_cannot_do_is_named() {
        for (source, cause) in [
            ("a(?=b)", "(?="),
            (r"(a)\1", r"\1"),
            ("a++", "++"),
            ("[a", "["),
            (r"\p{Elvish}", "not found"),
            ("(a", "unclosed"),
        ] {
            let pattern = pattern(source);
            assert!(
                pattern.regex().is_none() && pattern.problem().unwrap().message.contains(cause),
                "{source}"
            );
        }
    }

    #[test]
    fn nothing_is_compiled_for_a_text_that_cannot_match() {
        for source in [
            r"\b(ACME_[0-9a-f]{32})\b",
            r"(?i)(?:corp|acme)[-_]?\w+",
            r"\.p12$",
        ] {
            let pattern = pattern(source);
            assert!(
                !pattern.is_match(b"ordinary text") && pattern.compiled().is_none(),
                "{source}"
            );
        }
    }
}
