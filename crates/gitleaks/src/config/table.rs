//! Reads TOML as loosely as gitleaks does (keys in any case, one text for a list), and names every key left unread.

use std::cell::RefCell;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::pattern::Pattern;
use hookward_base::config::{ConfigFile, ConfigProblem};
use hookward_core::redact;

type Value<'a> = Spanned<DeValue<'a>>;

#[derive(Debug, Default)]
pub(crate) struct Problems {
    /// What gitleaks would refuse to run with.
    pub(crate) errors: Vec<ConfigProblem>,
    pub(crate) unsupported: Vec<ConfigProblem>,
    /// Whether one of them has cost a rule.
    pub(crate) has_lost_rules: bool,
}

impl Problems {
    pub(crate) fn is_empty(&self) -> bool {
        self.errors.is_empty() && self.unsupported.is_empty()
    }
}

pub(crate) struct Table<'a> {
    file: &'a Arc<ConfigFile>,
    problems: &'a RefCell<Problems>,
    offset: usize,
    unread: Vec<(&'a Spanned<DeString<'a>>, &'a Value<'a>)>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        table: &'a DeTable<'a>,
        offset: usize,
        file: &'a Arc<ConfigFile>,
        problems: &'a RefCell<Problems>,
    ) -> Self {
        Self {
            file,
            problems,
            offset,
            unread: table.iter().collect(),
        }
    }

    /// A mistake in the table as a whole.
    pub(crate) fn error(&self, message: impl Into<String>) {
        self.problems
            .borrow_mut()
            .errors
            .push(self.file.problem_at(self.offset, message));
    }

    pub(crate) fn text(&mut self, key: &str) -> Option<&'a str> {
        self.one(key, "a string", |value| value.get_ref().as_str())
            .filter(|text| !text.is_empty())
    }

    pub(crate) fn texts(&mut self, key: &str) -> Vec<String> {
        self.many(key, "strings", |value| {
            value.get_ref().as_str().map(str::to_owned)
        })
    }

    pub(crate) fn flag(&mut self, key: &str) -> bool {
        let read = |value: &Value| {
            value
                .get_ref()
                .as_bool()
                .or_else(|| value.get_ref().as_str()?.parse().ok())
        };
        self.one(key, "true or false", read).unwrap_or(false)
    }

    pub(crate) fn number<T: std::str::FromStr>(&mut self, key: &str) -> Option<T> {
        self.one(key, "a number", |value| match value.get_ref() {
            DeValue::Integer(number) => number.as_str().parse().ok(),
            DeValue::Float(number) => number.as_str().parse().ok(),
            other => other.as_str()?.parse().ok(),
        })
    }

    pub(crate) fn pattern(&mut self, key: &str) -> Option<Pattern> {
        let (source, offset) = self.one(key, "a string", |value| {
            Some((value.get_ref().as_str()?, value.span().start))
        })?;
        (!source.is_empty()).then(|| Pattern::new(source, self.file, offset))
    }

    pub(crate) fn patterns(&mut self, key: &str) -> Vec<Pattern> {
        let file = self.file;
        self.many(key, "strings", |value| {
            Some(Pattern::new(
                value.get_ref().as_str()?,
                file,
                value.span().start,
            ))
        })
    }

    /// `[key]` or each `[[key]]`.
    pub(crate) fn tables(&mut self, key: &str) -> Vec<Self> {
        let (file, problems) = (self.file, self.problems);
        self.many(key, "tables", |value| {
            Some(Self::new(
                value.get_ref().as_table()?,
                value.span().start,
                file,
                problems,
            ))
        })
    }

    /// Names the keys that nothing has asked for.
    pub(crate) fn finish(self) {
        for (key, _) in &self.unread {
            let message = format!(
                "the key `{}` is not supported, and has no effect",
                redact(key.get_ref())
            );
            self.problems
                .borrow_mut()
                .unsupported
                .push(self.file.problem_at(key.span().start, message));
        }
    }

    fn take(&mut self, key: &str) -> Option<&'a Value<'a>> {
        let index = self
            .unread
            .iter()
            .position(|(name, _)| name.get_ref().eq_ignore_ascii_case(key))?;
        Some(self.unread.remove(index).1)
    }

    fn one<T>(
        &mut self,
        key: &str,
        kind: &str,
        read: impl Fn(&'a Value<'a>) -> Option<T>,
    ) -> Option<T> {
        let value = self.take(key)?;
        read(value).or_else(|| self.mistyped(key, kind, value))
    }

    fn many<T>(
        &mut self,
        key: &str,
        kind: &str,
        read: impl Fn(&'a Value<'a>) -> Option<T>,
    ) -> Vec<T> {
        let Some(value) = self.take(key) else {
            return Vec::new();
        };
        let items = value
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(value), |items| &items[..]);
        items
            .iter()
            .filter_map(|item| read(item).or_else(|| self.mistyped(key, kind, item)))
            .collect()
    }

    fn mistyped<T>(&self, key: &str, kind: &str, value: &Value) -> Option<T> {
        let problem = self
            .file
            .problem_at(value.span().start, format!("`{key}` must hold {kind}"));
        self.problems.borrow_mut().errors.push(problem);
        None
    }
}
