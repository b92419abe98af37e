//! Checks made before a call in place of later ones, which the agent would not let happen.

mod commit;
mod reading;
mod searching;

use hookward_agents::{Abilities, Response, TextToBeRead, Verdict};

use crate::case::Case;

pub(crate) fn check(
    case: &Case,
    abilities: Abilities,
    text_to_be_read: Option<TextToBeRead>,
) -> Response {
    let unredacted =
        || (!abilities.replaces_output).then(|| reading::check(case, text_to_be_read))?;
    let unscanned = || (!abilities.runs_git_hooks).then(|| commit::check(case))?;
    let denial = unredacted().or_else(unscanned);
    denial.map_or(Verdict::Pass, Verdict::Deny).into()
}
