//! Which of our built-in rules an id in one of gitleaks' files means.

use hookward_core::Rule;
use hookward_core::bytes::Bytes;

const GENERIC: &str = "generic-api-key";
/// Our rules that go by a name or a place, as gitleaks' generic rule does.
const BY_CONTEXT: &str =
    "generic-password connection-string-password authorization-header command-line-password";
/// The vendors and formats that gitleaks is sure to report under an id of their own.
const NEVER_GENERIC: &str = "private jwt aws github gitlab gcp stripe slack openai anthropic npm";

/// Whether `id`, in an allow list or among disabled rules, stands for `rule`.
pub(crate) fn names(id: &str, rule: &Rule) -> bool {
    id == rule.id()
        || rule.is_builtin()
            && match id {
                GENERIC => rule.id().as_bytes().is_one_of(BY_CONTEXT),
                "curl-auth-header" => rule.id() == "authorization-header",
                "curl-auth-user" => rule.id() == "command-line-password",
                _ => {
                    vendor(id) == vendor(rule.id()) && !Rule::builtins().any(|ours| ours.id() == id)
                }
            }
}

/// Whether gitleaks may have reported as `id` what we report under `rule`, in the same place.
pub(crate) fn is_reported_as(id: &str, rule: &Rule) -> bool {
    names(id, rule)
        || (id == GENERIC
            && rule.is_builtin()
            && !vendor(rule.id()).as_bytes().is_one_of(NEVER_GENERIC))
}

fn vendor(id: &str) -> &str {
    id.split('-').next().unwrap_or(id)
}
