//! What a check reports.

use std::path::{Path, PathBuf};

use hookward_base::config::ConfigProblem;
use serde::Serialize;

use crate::rules::{Rule, Severity};
use crate::text::Sentence;

/// The other place that a finding is about: a spec section, or another note.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Related {
    pub file: PathBuf,
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
}

/// What backs a finding, for programs as well as people.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Evidence {
    /// The note's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Related>,
    /// How much of the whole note the related place also says, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<u8>,
    /// The commit that made the note wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit_subject: Option<String>,
    /// What git shows to have taken the place of the subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replacement: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub severity: Severity,
    pub file: PathBuf,
    pub line: usize,
    pub message: String,
    pub fix: String,
    /// What the finding is about, such as a path or a phrase. It stays the same when the note is
    /// edited elsewhere, so with `check` and `file` it identifies the finding.
    pub subject: String,
    pub evidence: Evidence,
    /// How bad it is, for problems that come in sizes. The gate lets it shrink but not grow.
    #[serde(skip)]
    pub(crate) extent: usize,
}

impl Rule {
    /// A finding under this rule.
    pub(crate) fn at(
        &self,
        file: &Path,
        line: usize,
        subject: impl Into<String>,
        message: impl Into<String>,
    ) -> Finding {
        Finding {
            check: self.id,
            severity: self.severity,
            file: file.to_owned(),
            line,
            message: message.into(),
            fix: self.safe_way.to_owned(),
            subject: subject.into(),
            evidence: Evidence::default(),
            extent: 0,
        }
    }
}

impl Finding {
    pub(crate) fn quoting(mut self, sentence: &Sentence) -> Self {
        self.evidence.quote = Some(sentence.excerpt());
        self
    }

    pub(crate) fn related_to(
        mut self,
        file: &Path,
        line: usize,
        sentence: Option<&Sentence>,
    ) -> Self {
        let quote = sentence.map(Sentence::excerpt);
        self.evidence.related = Some(Related {
            file: file.to_owned(),
            line,
            section: None,
            quote,
        });
        self
    }

    pub(crate) fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = fix.into();
        self
    }

    pub(crate) fn related_file(&self) -> Option<&Path> {
        self.evidence
            .related
            .as_ref()
            .map(|related| related.file.as_path())
    }
}

/// Something that limited a run. It is said once, and is not a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Notice {
    pub message: String,
    /// A file went unchecked, so the run must not count as clean.
    pub is_error: bool,
}

impl Notice {
    pub(crate) fn error(message: String) -> Self {
        Self {
            message,
            is_error: true,
        }
    }
}

impl From<&ConfigProblem> for Notice {
    fn from(problem: &ConfigProblem) -> Self {
        Self::error(format!("config error in {problem}"))
    }
}

/// Collects notices from parts that are loaded on first need.
#[derive(Debug, Default, Clone)]
pub(crate) struct Notices(std::rc::Rc<std::cell::RefCell<Vec<Notice>>>);

impl Notices {
    pub(crate) fn limit(&self, message: impl Into<String>) {
        self.add(Notice {
            message: message.into(),
            is_error: false,
        });
    }

    pub(crate) fn unreadable(&self, path: &Path, error: &std::io::Error) {
        let path = hookward_core::redact(&hookward_base::text::printable_path(path));
        self.add(Notice::error(format!("{path} was not checked: {error}")));
    }

    pub(crate) fn add(&self, notice: Notice) {
        let mut notices = self.0.borrow_mut();
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub(crate) fn to_vec(&self) -> Vec<Notice> {
        self.0.borrow().clone()
    }
}
