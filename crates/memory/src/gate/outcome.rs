//! What goes into the gate and what comes out, in terms of no particular agent.

use std::path::Path;

use hookward_base::config::ConfigProblem;

/// A write that the agent wants to make.
pub struct Change<'a> {
    /// Absolute, with links unresolved.
    pub path: &'a Path,
    /// Whether it gives the whole file, as opposed to replacing a part.
    pub is_whole: bool,
    /// The file afterwards, given its text before. `None` if that cannot be worked out.
    pub apply: &'a dyn Fn(&str) -> Option<String>,
    /// The pieces of text that it puts in.
    pub inserted: Vec<&'a str>,
    /// False if the agent has no way to put a question to the person.
    pub can_be_asked_about: bool,
    /// Whether a question about it would go to a program, and not to a person.
    pub is_headless: bool,
}

#[derive(Debug)]
pub struct Reason {
    /// The ids that the text names, the deciding one first. Never empty.
    pub ids: Vec<&'static str>,
    /// It starts with the first id, in brackets.
    pub text: String,
}

#[derive(Debug, Default)]
pub enum Decision {
    #[default]
    Pass,
    Ask(Reason),
    Deny(Reason),
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub decision: Decision,
    /// Lines shown to the person and never to the model.
    pub for_person: Vec<String>,
    /// Lines that reach the model beside the tool's result.
    pub for_agent: Vec<String>,
    pub config_problems: Vec<ConfigProblem>,
}
