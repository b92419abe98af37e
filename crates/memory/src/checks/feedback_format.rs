//! A note of type `feedback` without its **Why:** and **How to apply:** lines.
//!
//! Without the reason the agent cannot judge an edge case, and applies the rule everywhere. Headings,
//! and the usual translations of the two labels, count as well.

use crate::finding::Finding;
use crate::model::{Kind, Note, Workspace};
use crate::rules::FEEDBACK_FORMAT;
use crate::text::Label;

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    if note.kind != Kind::Note
        || !note
            .declared_type()
            .is_some_and(|declared| declared.eq_ignore_ascii_case("feedback"))
    {
        return Vec::new();
    }
    let lacks = |label, name: &str| {
        !note.body().contains(&format!("**{name}"))
            && !note.prose().any(|sentence| sentence.label() == Some(label))
    };
    let labels = [(Label::Why, "Why"), (Label::How, "How to apply")];
    let missing: Vec<_> = labels
        .into_iter()
        .filter(|(label, name)| lacks(*label, name))
        .map(|(_, name)| name)
        .collect();
    if missing.is_empty() {
        return Vec::new();
    }
    let line = note.claims().next().map_or(1, |first| first.line);
    let message = format!("feedback has no \"{}\" line", missing.join("\" or \""));
    vec![Finding {
        extent: missing.len(),
        ..FEEDBACK_FORMAT.at(&note.path, line, "labels", message)
    }]
}
