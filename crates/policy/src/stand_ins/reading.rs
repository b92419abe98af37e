//! Where a secret cannot be taken out of an output, the read that would show it is denied.

use std::path::{Path, PathBuf};

use hookward_agents::effect::Call;
use hookward_agents::{Passage, Reason, RuleId, TextToBeRead};
use hookward_base::files::read_regular;
use hookward_base::text::decode;
use hookward_core::Finding;
use hookward_shell::args::{Args, listed};

use crate::case::Case;
use crate::output;
use crate::wording::{headline, listing};

/// Programs that print from the files that they are given, and the flags with which they do not.
const PRINTERS: [(&str, &str); 3] = [
    (
        "cat tac nl head tail less more bat batcat awk gawk cut sort uniq paste column fold diff strings xxd od jq",
        "",
    ),
    ("sed yq", "-i --in-place --inplace"),
    (
        "grep egrep fgrep rg ag",
        "-l -c -q --files-with-matches --count --quiet",
    ),
];
const MAX_FILES: usize = 64;
/// Far more than fits in a conversation.
const MAX_READ_BYTES: u64 = 16 << 20;
const ADVICE: &str = "Nothing was read, since this agent cannot be given a file with its secrets taken out. \
    Run `hookward redact < FILE` to see the rest of it.";

pub(super) fn check(case: &Case, text_to_be_read: Option<TextToBeRead>) -> Option<Reason> {
    if !case.project.protect().output {
        return None;
    }
    let printers = case
        .effects()
        .calls
        .iter()
        .filter(|call| !call.remote && prints_its_files(call));
    let printed = printers.flat_map(|call| {
        call.args
            .iter()
            .map(|word| case.project.env.resolve(Path::new(word), &call.cwd))
    });
    let files: Vec<PathBuf> = case
        .read
        .iter()
        .cloned()
        .chain(printed)
        .take(MAX_FILES)
        .collect();
    let objection = |file: &PathBuf| match text_to_be_read {
        Some(TextToBeRead::Given(text)) => secret_in(case, file, text),
        _ => secret_in(
            case,
            file,
            &decode(&read_regular(file, MAX_READ_BYTES).ok()?),
        ),
    };
    listing(files.iter().filter_map(objection), ADVICE)
        .or_else(|| super::searching::check(case, text_to_be_read))
}

fn prints_its_files(call: &Call) -> bool {
    PRINTERS.iter().any(|(programs, silencers)| {
        listed(programs, &call.program)
            && (silencers.is_empty() || !Args::parse(&call.args, "").has(silencers))
    })
}

fn secret_in(case: &Case, file: &Path, text: &str) -> Option<Reason> {
    let findings = output::secrets(&[Passage::of_file(file, text)], None, case.project).concat();
    Some(would_show(case, file, findings.first()?))
}

pub(super) fn would_show(case: &Case, file: &Path, finding: &Finding) -> Reason {
    let text = headline(
        finding,
        &format!("in {}, which this would show", case.shown(file)),
    );
    Reason::new(RuleId::from(&finding.rule), &case.fit_to_show(&text))
}
