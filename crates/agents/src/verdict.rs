//! What a hook decides about an event, in terms that hold for every agent.

use std::borrow::Cow;
use std::fmt;

use hookward_base::config::ConfigProblem;
pub use hookward_base::config::bash::Stop;
use hookward_base::text::printable;

/// The id of a guard, a secret's rule or a memory check. `hookward rules ID` describes it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId(Cow<'static, str>);

impl RuleId {
    pub const BAD_PAYLOAD: Self = Self::built_in("bad-payload");
    pub const INTERNAL_ERROR: Self = Self::built_in("internal-error");
    pub const LIMIT: Self = Self::built_in("limit");

    pub const fn built_in(id: &'static str) -> Self {
        Self(Cow::Borrowed(id))
    }

    /// An id that may come from a config file, and so may hold anything.
    pub fn new(id: &str) -> Self {
        Self(printable(id).into_owned().into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&hookward_core::Rule> for RuleId {
    fn from(rule: &hookward_core::Rule) -> Self {
        Self::new(rule.id())
    }
}

/// In brackets, as every message shows it.
impl fmt::Display for RuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "[{}]", self.0)
    }
}

/// One rule that applied.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    pub rule: RuleId,
    pub about: Option<Subject>,
    /// Of the finding, if it is one that `hookward allow` can accept.
    pub fingerprint: Option<String>,
}

/// What a decision was about. It is a name that is fit to show, and never a value.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// Relative to the project, if it is in it.
    File(String),
    Program(String),
    Variable(String),
    /// An argument of a tool other than the shell.
    Argument(String),
}

impl Subject {
    pub fn name(&self) -> &str {
        let (Self::File(name) | Self::Program(name) | Self::Variable(name) | Self::Argument(name)) =
            self;
        name
    }

    pub fn map(mut self, change: impl FnOnce(&str) -> String) -> Self {
        let (Self::File(name) | Self::Program(name) | Self::Variable(name) | Self::Argument(name)) =
            &mut self;
        *name = change(name);
        self
    }
}

impl From<RuleId> for Cause {
    fn from(rule: RuleId) -> Self {
        Self {
            rule,
            about: None,
            fingerprint: None,
        }
    }
}

/// Why a hook stepped in.
#[derive(Debug, Clone, PartialEq)]
pub struct Reason {
    /// The main one first.
    pub causes: Vec<Cause>,
    /// Starts with the main rule's id in brackets, and never holds a secret.
    pub message: String,
}

impl Reason {
    pub fn new(rule: RuleId, text: &str) -> Self {
        Self {
            message: format!("{rule} {text}"),
            causes: vec![rule.into()],
        }
    }

    /// The main rule's id.
    pub fn rule(&self) -> &str {
        self.causes.first().map_or("", |cause| cause.rule.as_str())
    }

    /// Gives `subject` to each cause that has none.
    pub fn about(mut self, subject: Option<Subject>) -> Self {
        for cause in self.causes.iter_mut().filter(|cause| cause.about.is_none()) {
            cause.about.clone_from(&subject);
        }
        self
    }

    /// One short line for the person, who may see nothing else: "hookward: denied [push] git push".
    pub fn notice(&self, outcome: &str) -> String {
        let main = self.causes.first().and_then(|cause| cause.about.as_ref());
        let about = main.map(|subject| format!(" {}", printable(subject.name())));
        format!(
            "hookward: {outcome} [{}]{}",
            self.rule(),
            about.unwrap_or_default()
        )
    }

    /// Two reasons as one, each on lines of its own.
    pub fn and(mut self, next: Self) -> Self {
        self.causes.extend(next.causes);
        self.message = format!("{}\n{}", self.message, next.message);
        self
    }
}

/// There is no "allow": it would skip the user's own permission prompt.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Verdict {
    #[default]
    Pass,
    Ask(Reason),
    Deny(Reason),
    /// The model gets `texts` in place of the output's passages, one for each.
    Redact {
        texts: Vec<String>,
        reason: Reason,
    },
    /// A secret has reached the model, and nothing could be done but to tell the person.
    Leaked(Reason),
}

impl Verdict {
    pub fn stop(stop: Stop, reason: Reason) -> Self {
        match stop {
            Stop::Ask => Self::Ask(reason),
            Stop::Deny => Self::Deny(reason),
        }
    }

    pub fn reason(&self) -> Option<&Reason> {
        match self {
            Self::Pass => None,
            Self::Ask(reason)
            | Self::Deny(reason)
            | Self::Leaked(reason)
            | Self::Redact { reason, .. } => Some(reason),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Response {
    pub verdict: Verdict,
    /// Lines shown to the person and never to the model.
    pub for_person: Vec<String>,
    /// Lines that reach the model beside the tool's result.
    pub for_agent: Vec<String>,
}

impl From<Verdict> for Response {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            ..Self::default()
        }
    }
}

impl Response {
    pub fn pass() -> Self {
        Self::default()
    }

    /// One response for a call that changes several files: the graver verdict, with the reasons of both if they agree.
    pub fn and(mut self, other: Self) -> Self {
        for line in other.for_person {
            if !self.for_person.contains(&line) {
                self.for_person.push(line);
            }
        }
        self.for_agent.extend(other.for_agent);
        self.verdict = match (self.verdict, other.verdict) {
            (Verdict::Deny(one), Verdict::Deny(other)) => Verdict::Deny(one.and(other)),
            (Verdict::Ask(one), Verdict::Ask(other)) => Verdict::Ask(one.and(other)),
            (Verdict::Pass, verdict) | (_, verdict @ Verdict::Deny(_)) | (verdict, _) => verdict,
        };
        self
    }

    /// Tells the person of a denied call, of which the client may only say that permission was denied.
    pub fn with_notice_of_denial(mut self) -> Self {
        if let Verdict::Deny(reason) = &self.verdict {
            self.for_person.insert(0, reason.notice("denied"));
        }
        self
    }

    /// Tells the person about broken config, whatever the verdict. Its path may come from the call, and hold a secret.
    pub fn with_problems<'a>(
        mut self,
        problems: impl IntoIterator<Item = &'a ConfigProblem>,
        redact: impl Fn(&str) -> String,
    ) -> Self {
        let notice = |problem| {
            redact(&format!(
                "hookward: config error in {problem}. The rest still applies."
            ))
        };
        self.for_person.extend(problems.into_iter().map(notice));
        self
    }
}
