//! A secret written out in the command.

use hookward_core::Origin;

use super::{Case, Guard, Objection};

pub(super) const GUARD: Guard = Guard {
    id: "secret-literal",
    stops: "Denies a command that has a secret written in it, even in a comment or a heredoc. The reason starts \
        with the id of the secret's rule.",
    why: "Commands are kept in the transcript and show in the process list.",
    instead: "Refer to it by a variable, such as \"$API_KEY\", and ask the user to set the value. \
        If it is no secret, the user can run the command, or list the rule under secrets.disable_rules.",
    examples: (&[], &["API_KEY=test npm test"]),
    check,
};

fn check(case: &Case) -> Option<Objection> {
    let findings = case
        .context
        .scanner
        .scan(case.command.as_bytes(), Origin::TEXT);
    let finding = findings.first()?;
    let line = 1 + case
        .command
        .bytes()
        .take(finding.range.start)
        .filter(|byte| *byte == b'\n')
        .count();
    let objection = Objection::deny(format!(
        "Line {line} of the command holds a secret: {}.",
        finding.rule.description().trim_end_matches('.')
    ));
    Some(Objection {
        rule: Some(finding.rule.id().to_owned()),
        ..objection
    })
}
