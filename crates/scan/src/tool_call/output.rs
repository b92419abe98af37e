//! Takes secrets out of a tool's result before the model sees it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use hookward_agents::{PayloadError, Response, Verdict, each_text, map_texts};
use hookward_base::text::{count, printable};
use hookward_core::{Confidence, Finding, REDACTION_MARKER, redact_findings};
use hookward_git::tracked::held_by_tracked_files;

use super::{Call, findings_in_field};

const MAX_NAMED: usize = 5;
/// More likely findings than this are not worth a search of the repository.
const MAX_SEARCHED: usize = 5000;

pub(super) fn decide(call: &Call) -> Result<Response, PayloadError> {
    if !call.config.user.protect.output {
        return Ok(Response::pass());
    }
    let original = call
        .payload
        .field("tool_response")
        .ok_or_else(|| PayloadError::Missing("tool_response".into()))?;

    let mut found: Vec<Vec<Finding>> = Vec::new();
    let mut likely: BTreeSet<&str> = BTreeSet::new();
    each_text(original, &mut |field, text| {
        let findings = match call.file {
            Some(file) => in_file(call, file, text),
            None => findings_in_field(call.policy.scanner(), field, text),
        };
        likely.extend(
            findings
                .iter()
                .filter_map(|finding| if_likely(finding, text)),
        );
        found.push(findings);
    });
    if found.iter().all(Vec::is_empty) {
        return Ok(Response::pass());
    }
    let tracked = tracked_guesses(call, call.file.unwrap_or(&call.config.root), likely);

    let (mut found, mut redacted) = (found.into_iter(), Vec::new());
    let output = map_texts(original, &mut |_, text| {
        let mut findings = found.next().unwrap_or_default();
        findings.retain(|finding| {
            !if_likely(finding, text).is_some_and(|written| tracked.contains(written))
        });
        let text = redact_findings(text, &findings);
        redacted.extend(findings);
        text
    });
    if redacted.is_empty() {
        return Ok(Response::pass());
    }
    Ok(Response {
        verdict: Verdict::ReplaceOutput(output),
        for_agent: vec![notice(&redacted)],
        ..Response::pass()
    })
}

/// The `likely` values that a tracked file holds. The agent cannot edit a line that it cannot see, and a guess
/// about a shared file is not worth that.
pub(super) fn tracked_guesses(
    call: &Call,
    within: &Path,
    likely: BTreeSet<&str>,
) -> HashSet<String> {
    match Vec::from_iter(likely) {
        texts if texts.is_empty() || texts.len() > MAX_SEARCHED => HashSet::new(),
        texts => held_by_tracked_files(call.env, within, &texts),
    }
}

/// What a file tool returns is that file's text, so the project's allow lists and markers apply to it.
pub(super) fn in_file(call: &Call, file: &Path, text: &str) -> Vec<Finding> {
    let located = call
        .policy
        .scan_text(call.in_project(file), text.as_bytes())
        .findings;
    located
        .into_iter()
        .filter(|found| !found.is_marked && !found.finding.range.is_empty())
        .map(|found| found.finding)
        .collect()
}

pub(super) fn if_likely<'a>(finding: &Finding, text: &'a str) -> Option<&'a str> {
    text.get(finding.range.clone())
        .filter(|written| finding.confidence == Confidence::Likely && !written.contains('\n'))
}

fn notice(redacted: &[Finding]) -> String {
    let mut rules: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for Finding { rule, .. } in redacted {
        rules
            .entry(rule.id())
            .or_default()
            .insert(rule.description());
    }
    let ids: String = rules
        .keys()
        .map(|id| format!("[{}]", printable(id)))
        .collect();
    let kinds: Vec<&str> = rules.values().flatten().copied().take(MAX_NAMED).collect();
    format!(
        "{ids} hookward put {REDACTION_MARKER}...] in the place of {} in this output ({}). The source still has the \
         real text: edit around it, and never write the marker back.",
        count(redacted.len(), "secret"),
        printable(&kinds.join("; ")),
    )
}
