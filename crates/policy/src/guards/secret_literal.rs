//! A secret written out in a call: in a file's new text, a command or an argument.

use std::path::Path;

use hookward_agents::{Action, Change, RuleId, Stop, Subject};
use hookward_base::paths::is_repository_root;
use hookward_base::text::printable;
use hookward_core::secret_files::{Secrecy, is_variables_file};
use hookward_core::{Confidence, Finding, Located, Rule};
use hookward_scan::{keep_added, known};

use super::{Guard, Objection, OtherTools, Remark, gravest};
use crate::case::Case;
use crate::wording::{MAX_LISTED, headline, variable_of};

pub(super) const GUARD: Guard = Guard {
    id: "secret-literal",
    stops: "Denies a call that has a secret written in it: in a file's new text, in a command, even in a comment, or \
        in any tool's arguments. Text for a file is judged by what it adds, under the project's allow lists. The \
        reason starts with the id of the secret's rule.",
    why: "Calls are kept in the transcript, commands show in the process list, and files get committed.",
    instead: "Refer to it by a variable, such as \"$API_KEY\", which the user can set with `hookward env set API_KEY`. \
        If it is no secret, the user can run the command, or list the rule under secrets.disable_rules.",
    examples: (&[], &["API_KEY=test npm test"]),
    for_other_tools: OtherTools::Always,
    check,
};

/// A loop can write one text to any number of files. Past this many, a command's own text is judged instead.
const MAX_FILES_OF_A_COMMAND: usize = 16;
/// What is appended to a larger file, such as a log, is read without that file.
const MAX_APPENDED_TO_BYTES: u64 = 256 << 10;

fn check(case: &Case) -> Option<Objection> {
    let has_text = |change: &&Change| {
        change.is_exact() && (case.command.is_none() || !change.written().is_empty())
    };
    let limit = case.command.map_or(usize::MAX, |_| MAX_FILES_OF_A_COMMAND);
    let writes: Vec<&Change> = case
        .effects()
        .changes
        .iter()
        .filter(has_text)
        .take(limit)
        .collect();
    let in_files = writes.iter().filter_map(|change| in_file(case, change));
    gravest(
        in_files
            .chain(in_command(case, &writes))
            .chain(in_arguments(case)),
    )
}

fn in_file(case: &Case, change: &Change) -> Option<Objection> {
    let file = case.project.relative(&change.path);
    let (marked, unmarked): (Vec<_>, Vec<_>) = added(case, change, file)
        .into_iter()
        .partition(|found| found.is_marked);
    let places = |found: &[Located]| {
        let place = |found: &Located| format!("at {}:{}", file.display(), found.line);
        found
            .iter()
            .map(|found| Remark {
                fingerprint: Some(found.finding.fingerprint(file)),
                ..line(&found.finding, &place(found), case.project.subject(file))
            })
            .collect()
    };
    if !unmarked.is_empty() {
        let advice = advice_for_file(case, file, &unmarked);
        return Some(Objection {
            stop: Stop::Deny,
            findings: places(&unmarked),
            advice: Some(advice.into()),
        });
    }
    let advice = "The line has an allow marker, and only you can vouch for that. Approve if the value is no secret.";
    (!marked.is_empty()).then(|| Objection {
        stop: Stop::Ask,
        findings: places(&marked),
        advice: Some(advice.into()),
    })
}

/// The old text is scanned only if the new one has a secret.
fn added(case: &Case, change: &Change, file: &Path) -> Vec<Located> {
    let scan = |text: &str| case.project.policy.scan_text(file, text.as_bytes());
    let is_large = || {
        change
            .path
            .metadata()
            .is_ok_and(|metadata| metadata.len() > MAX_APPENDED_TO_BYTES)
    };
    if change.action == Action::Append && is_large() {
        return scan(change.written()).findings;
    }
    let mut found = scan(change.after().unwrap_or_default());
    if !found.findings.is_empty() {
        keep_added(&mut found, &mut known(scan(change.before())).collect());
    }
    found.findings
}

/// A secret that only goes into `writes` has been judged as part of those files.
fn in_command(case: &Case, writes: &[&Change]) -> Option<Objection> {
    let command = case.command?;
    let only_goes_into_files = |finding: &&Finding| {
        let Some(secret) = command.get(finding.range.clone()) else {
            return false;
        };
        let in_files: usize = writes
            .iter()
            .map(|change| change.written().matches(secret).count())
            .sum();
        in_files >= command.matches(secret).count()
    };
    let finding = case
        .secrets_in_command()
        .iter()
        .find(|finding| !only_goes_into_files(finding))?;
    let line = 1 + command
        .bytes()
        .take(finding.range.start)
        .filter(|byte| *byte == b'\n')
        .count();
    let kind = finding.rule.description().trim_end_matches('.');
    let objection = Objection::deny(format!(
        "Line {line} of the command holds a secret: {kind}."
    ))
    .by_rule(RuleId::from(&finding.rule));
    Some(match variable_of(finding) {
        Some(variable) => objection.about(variable),
        None => objection,
    })
}

fn in_arguments(case: &Case) -> Option<Objection> {
    let mut findings = Vec::new();
    for argument in case
        .arguments
        .iter()
        .filter(|_| case.project.protect().outbound)
    {
        let place = || match argument.label {
            "" => "in the arguments".to_owned(),
            label => format!("in the argument `{label}`"),
        };
        findings.extend(case.project.secrets_in(argument).iter().map(|finding| {
            line(
                finding,
                &place(),
                Subject::Argument(argument.label.to_owned()),
            )
        }));
    }
    let advice = "Nothing was sent. Leave the value out, or put PLACEHOLDER_<SYSTEM>_<TYPE> in its place. A service \
        that needs it should get it from the MCP server's own config, or from a variable in a shell command.";
    (!findings.is_empty()).then(|| Objection {
        stop: Stop::Deny,
        findings,
        advice: Some(advice.into()),
    })
}

fn line(finding: &Finding, place: &str, subject: Subject) -> Remark {
    Remark {
        text: headline(finding, place),
        rule: Some(RuleId::from(&finding.rule)),
        about: variable_of(finding).or(Some(subject)),
        fingerprint: None,
    }
}

fn advice_for_file(case: &Case, file: &Path, found: &[Located]) -> String {
    let first = &found[0].finding;
    let placeholder = placeholder_for(&first.rule);
    let mut lines = vec![match case
        .project
        .shell()
        .secrecy(&case.project.config.root.join(file))
    {
        Some(_) if is_variables_file(file) => format!(
            "Nothing was written. Write {placeholder} there, and ask the user to run `hookward env set NAME{0}` in \
             their own terminal. For a new random value: `openssl rand -hex 32 | hookward env set NAME{0}`.",
            if file == Path::new(".env") {
                ""
            } else {
                " --file FILE"
            }
        ),
        Some(Secrecy::Always) => format!(
            "Nothing was written. Write {placeholder} there and ask the user to fill in the value."
        ),
        _ => format!(
            "Nothing was written. Read the value from an environment variable or a secret store, or say where it is \
             kept. In tests, docs and templates write {placeholder}, not a realistic fake."
        ),
    }];
    if first.confidence == Confidence::Certain && !first.rule.revoke().is_empty() {
        let place = printable(first.rule.revoke());
        lines.push(format!(
            "If it is real, it is now in this transcript: tell the user to revoke it at {place}."
        ));
    }
    lines.push(format!(
        "If it is no secret, the user can {}",
        way_to_allow(case, file, found)
    ));
    lines.join("\n")
}

fn way_to_allow(case: &Case, file: &Path, found: &[Located]) -> String {
    let allowable = found
        .iter()
        .take(MAX_LISTED)
        .filter(|found| !found.finding.rule.is_known_secret());
    let fingerprints: Vec<String> = allowable
        .map(|found| found.finding.fingerprint(file))
        .collect();
    // `hookward allow` writes to the project that it is run in, and auto memory is in none.
    let root = &case.project.config.root;
    let is_in_project =
        file.is_relative() && (case.project.cwd.starts_with(root) || is_repository_root(root));
    if fingerprints.is_empty() {
        "list the variable under secrets.ignore_names in their config.".into()
    } else if is_in_project {
        format!(
            "run in this project: hookward allow {}",
            fingerprints.join(" ")
        )
    } else {
        "list it under secrets.allow_values in their config.".into()
    }
}

fn placeholder_for(rule: &Rule) -> String {
    const NAMES_NO_VENDOR: [&str; 6] = [
        "generic-",
        "connection-",
        "authorization-",
        "command-line-",
        "kubernetes-",
        "jwt",
    ];
    if rule.is_builtin()
        && !NAMES_NO_VENDOR
            .iter()
            .any(|prefix| rule.id().starts_with(prefix))
    {
        format!("PLACEHOLDER_{}", rule.id().to_uppercase().replace('-', "_"))
    } else {
        "PLACEHOLDER_<SYSTEM>_<TYPE>".into()
    }
}
