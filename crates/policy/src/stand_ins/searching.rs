//! A search of whole folders is tried beforehand, and denied if it would print a secret.

use hookward_agents::effect::Call;
use hookward_agents::{Passage, Reason, TextToBeRead};
use hookward_core::Finding;
use hookward_shell::{FolderSearch, Hit};

use super::reading::would_show;
use crate::case::Case;
use crate::output;
use crate::wording::{MAX_LISTED, listing};

/// A loop may search any number of times.
const MAX_SEARCHES: usize = 8;
const ADVICE: &str = "Nothing was searched, since this agent cannot be given the result with its secrets taken out. \
    Leave out what is listed above, narrow the pattern, or list only the files' names. \
    `hookward redact < FILE` shows the rest of a file.";

pub(super) fn check(case: &Case, text_to_be_read: Option<TextToBeRead>) -> Option<Reason> {
    let (effects, env) = (case.effects(), case.project.env);
    let by_tool = as_ripgrep(case, text_to_be_read);
    let calls = by_tool
        .iter()
        .chain(effects.calls.iter().map(|call| &**call));
    let by_git = effects
        .git_calls
        .iter()
        .filter_map(|git| FolderSearch::of_git(git, env));
    let searches = calls
        .filter_map(|call| FolderSearch::of(call, env))
        .chain(by_git);
    searches.take(MAX_SEARCHES).find_map(|search| {
        let reasons = search.hits().filter_map(|hit| {
            let secret = printed_secret(case, &hit)?;
            (!search.ignores(&hit.file, env)).then(|| would_show(case, &hit.file, &secret))
        });
        listing(reasons.take(MAX_LISTED), ADVICE)
    })
}

/// The command that a search tool's call stands for.
fn as_ripgrep(case: &Case, text_to_be_read: Option<TextToBeRead>) -> Option<Call> {
    let TextToBeRead::Matches {
        pattern,
        glob,
        ignores_case,
        context_lines,
    } = text_to_be_read?
    else {
        return None;
    };
    let context = context_lines.to_string();
    let mut args = vec!["--hidden", "-e", pattern, "-C", &context];
    args.extend(ignores_case.then_some("-i"));
    let globs = glob.unwrap_or_default().split_whitespace();
    args.extend(globs.flat_map(|glob| ["-g", glob]));
    Some(Call {
        program: "rg".to_owned(),
        args: args.into_iter().map(str::to_owned).collect(),
        cwd: case.read.as_deref()?.into(),
        remote: false,
        has_input: false,
    })
}

/// The whole file is scanned, since a line of a key is no secret to look at without the others.
fn printed_secret(case: &Case, hit: &Hit) -> Option<Finding> {
    let passage = Passage::of_file(&hit.file, &hit.content);
    let is_printed = |finding: &Finding| {
        let secret = hit.content.get(finding.range.clone()).unwrap_or_default();
        let mut lines = secret.lines().map(str::trim);
        lines.any(|line| {
            !line.is_empty() && !line.starts_with("-----") && hit.printed.contains(line)
        })
    };
    let findings = output::secrets(&[passage], None, case.project).concat();
    findings.into_iter().find(is_printed)
}
