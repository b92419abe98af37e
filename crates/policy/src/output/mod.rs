//! Takes secrets out of text before the model sees it, or tells the person when that cannot be done.

mod committed;
mod excerpt;
mod sources;
mod told;

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use hookward_agents::{Output, Passage, Reason, Response, ToolUse, Verdict};
use hookward_base::files::{open_regular, replace_atomic};
use hookward_base::text::{count, printable, printable_path};
use hookward_core::{Finding, REDACTION_MARKER, redact_findings};

use crate::project::Project;
use crate::wording::{MAX_LISTED, summary};

pub(crate) fn judge(output: &Output, conversation: Option<&str>, project: &Project) -> Response {
    if !project.protect().output {
        return Response::pass();
    }
    let mut response = Response::pass();
    if let Some(path) = &output.saved_copy
        && let Err(error) = redact_saved_copy(path, project)
    {
        let path = printable_path(path);
        response.for_person.push(format!(
            "hookward: the saved output in {path} could not be checked for secrets: {error}."
        ));
    }
    let found = secrets(&output.passages, output.from.as_ref(), project);
    let all = found.concat();
    if all.is_empty() {
        return response;
    }
    let subject = sources::subject(output, project)
        .map(|subject| subject.map(|name| project.scanner().redact(name)));
    response.verdict = if output.is_replaceable {
        let news = told::only_news(&all, conversation, project.env);
        if !news.is_empty() {
            let reason = summary(&news, |_| String::new()).about(subject.clone());
            let outcome = format!("hid {} from the model:", count(news.len(), "secret"));
            response.for_person.push(reason.notice(&outcome));
        }
        let redacted = output
            .passages
            .iter()
            .zip(&found)
            .map(|(passage, findings)| redact_findings(passage.text, findings));
        Verdict::Redact {
            texts: redacted.collect(),
            reason: notice_of_redaction(&all).about(subject),
        }
    } else {
        Verdict::Leaked(notice_of_leak(&all).about(subject))
    };
    response
}

/// What must not be shown of each passage. `from` is the call that printed them.
pub(crate) fn secrets(
    passages: &[Passage],
    from: Option<&ToolUse>,
    project: &Project,
) -> Vec<Vec<Finding>> {
    let mut found: Vec<_> = passages
        .iter()
        .map(|passage| project.secrets_in(passage))
        .collect();
    for file in sources::excerpted(passages, from, project) {
        excerpt::add_secrets_of(&file, passages, &mut found, project);
    }
    if found.iter().flatten().any(Finding::looks_human_made) {
        committed::spare(
            &mut found,
            &sources::mentioned(passages, from, project),
            project,
        );
    }
    found
}

/// The file is rewritten only if it holds a secret.
fn redact_saved_copy(path: &Path, project: &Project) -> io::Result<()> {
    let redact = |output: &mut dyn io::Write| {
        project
            .scanner()
            .redact_stream(open_regular(path)?.0, output)
    };
    if redact(&mut io::sink())? == 0 {
        return Ok(());
    }
    replace_atomic(path, 0o600, |file| redact(file).map(drop))
}

fn notice_of_redaction(findings: &[Finding]) -> Reason {
    summary(findings, |kinds| {
        format!(
            "hookward put {REDACTION_MARKER}...] in the place of {} in this output ({kinds}). The source still has \
             the real text: edit around it, and never write the marker back.",
            count(findings.len(), "secret"),
        )
    })
}

fn notice_of_leak(findings: &[Finding]) -> Reason {
    let places = findings
        .iter()
        .map(|finding| finding.rule.revoke())
        .filter(|place| !place.is_empty());
    let places: Vec<&str> = BTreeSet::from_iter(places)
        .into_iter()
        .take(MAX_LISTED)
        .collect();
    let at = if places.is_empty() {
        String::new()
    } else {
        format!(": {}", printable(&places.join("; ")))
    };
    summary(findings, |kinds| {
        format!(
            "hookward: a secret reached the model in an output that could not be changed ({kinds}). Rotate it now{at}."
        )
    })
}
