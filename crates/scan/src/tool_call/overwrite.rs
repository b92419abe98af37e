//! Keeps a write from destroying a value that the agent was never shown.

use std::path::Path;

use hookward_core::paths::secret_files::holds_secrets;
use hookward_core::secrets::{Origin, REDACTION_MARKER, holds_values};
use hookward_hook::Verdict;

use super::write::Revision;
use super::{Call, reason};

/// Denies a change that puts our marker where a secret was.
pub(super) fn marker_for_value(call: &Call, path: &Path, revision: &Revision) -> Option<Verdict> {
    let markers = |text: &str| memchr::memmem::find_iter(text.as_bytes(), REDACTION_MARKER).count();
    if markers(revision.after()) == 0 || markers(revision.after()) <= markers(revision.before()) {
        return None;
    }
    let locate = |text: &str| call.policy.scanner().locate(text.as_bytes(), Origin::TEXT);
    let mut lost = locate(revision.before());
    crate::added::remove_known(&mut lost, &mut locate(revision.after()));
    let line = lost.first()?.line;
    Some(Verdict::Deny(format!(
        "[redacted-value] This would put {REDACTION_MARKER}...] in the place of the real value at {}:{line}. The \
         marker is only in what you were shown.\nNothing was written. Use Edit on the text around the value and \
         leave the value itself out of old_string. To change or remove it, ask the user.",
        reason::shown(call.in_project(path))
    )))
}

/// Asks before a Write replaces a secret file that has values in it.
pub(super) fn secret_file_replaced(call: &Call, path: &Path, revision: &Revision) -> Option<Verdict> {
    let is_replaced =
        || holds_values(revision.before()) && !revision.after().contains(revision.before().trim());
    (call.payload.tool() == "Write" && holds_secrets(path) && is_replaced()).then(|| {
        Verdict::Ask(format!(
            "[secret-loss] This replaces {}, whose values the agent cannot see and may be the only copy. \
             To add a variable, it can append with `>>` instead.",
            reason::shown(call.in_project(path))
        ))
    })
}
