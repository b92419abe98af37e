//! Keeps a write from destroying a value that the agent was never shown.

use std::path::Path;

use hookward_agents::Verdict;
use hookward_core::secret_files::holds_secrets;
use hookward_core::{Origin, REDACTION_MARKER, holds_values};

use super::Call;
use super::write::Revision;
use crate::added::Known;

/// Denies a change that puts our marker where a secret was.
pub(super) fn marker_for_value(call: &Call, path: &Path, revision: &Revision) -> Option<Verdict> {
    if !revision.after().contains(REDACTION_MARKER) {
        return None;
    }
    let is_put_in = |marker: &str| {
        revision.after().matches(marker).count() > revision.before().matches(marker).count()
    };
    // The agent may have seen the file through Read, or through a command that knew nothing of its name.
    let line = [Origin::file(call.in_project(path)), Origin::TEXT]
        .into_iter()
        .find_map(|origin| {
            let locate = |text: &str| call.policy.scanner().locate(text.as_bytes(), origin);
            let mut lost = locate(revision.before());
            Known::from_iter(locate(revision.after())).remove_from(&mut lost);
            let first = lost.first()?;
            let own_marker = format!("{REDACTION_MARKER}{}]", first.finding.rule.id());
            (is_put_in(REDACTION_MARKER) || is_put_in(&own_marker)).then_some(first.line)
        })?;
    Some(Verdict::Deny(format!(
        "[redacted-value] This would put {REDACTION_MARKER}...] in the place of the real value at {}:{line}. The \
         marker is only in what you were shown.\nNothing was written. Use Edit on the text around the value and \
         leave the value itself out of old_string. To change or remove it, ask the user.",
        call.shown(path)
    )))
}

/// Asks before a Write replaces a secret file that has values in it.
pub(super) fn secret_file_replaced(
    call: &Call,
    path: &Path,
    revision: &Revision,
) -> Option<Verdict> {
    let is_replaced =
        || holds_values(revision.before()) && !revision.after().contains(revision.before().trim());
    (call.payload.tool() == "Write" && holds_secrets(path) && is_replaced()).then(|| {
        Verdict::Ask(format!(
            "[secret-loss] This replaces {}, whose values the agent cannot see and may be the only copy. \
             To add a variable, it can append with `>>` instead.",
            call.shown(path)
        ))
    })
}
