//! How the audits print their findings.

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_memory::{Finding, Notice, Rule, Severity};

use super::shown::{masked, short_path};
use crate::outcome::Outcome;
use crate::output::{Output, Style, diagnostic};

/// `findings` are sorted by severity and file.
pub(crate) fn print(findings: &[Finding], env: &Environment, out: &mut Output) {
    for group in findings.chunk_by(|a, b| a.severity == b.severity) {
        let (title, colour) = match group[0].severity {
            Severity::Critical => ("Critical", Style::Red),
            Severity::Warning => ("Warning", Style::Yellow),
            Severity::Minor => ("Minor", Style::Bold),
        };
        print_group(title, colour, group, env, out);
    }
}

pub(crate) fn print_advice(advice: &[Finding], env: &Environment, out: &mut Output) {
    if !advice.is_empty() {
        print_group("Advice", Style::Dim, advice, env, out);
    }
}

/// "No findings" is said only of a complete run.
pub(crate) fn total(findings: &[Finding], notices: &[Notice], out: &Output) -> String {
    match findings.len() {
        0 if !notices.iter().any(|notice| notice.is_error) => {
            out.paint(Style::Green, "No findings")
        }
        some => count(some, "finding"),
    }
}

/// Prints the notices after the report, and gives the run's outcome.
pub(crate) fn conclude(has_findings: bool, notices: &[Notice], out: &mut Output) -> Outcome {
    out.flush();
    for notice in notices {
        let kind = if notice.is_error { "error" } else { "note" };
        diagnostic(format_args!(
            "hookward: {kind}: {}",
            printable(&notice.message)
        ));
    }
    match has_findings {
        _ if notices.iter().any(|notice| notice.is_error) => Outcome::Failed,
        true => Outcome::Findings,
        false => Outcome::Clean,
    }
}

fn print_group(title: &str, colour: Style, group: &[Finding], env: &Environment, out: &mut Output) {
    out.line(format_args!(
        "\n{}",
        out.paint(colour, format_args!("{title} ({})", group.len()))
    ));
    let (mut by_commit, rest): (Vec<_>, Vec<_>) =
        group.iter().partition(|it| it.evidence.commit.is_some());
    by_commit.sort_by_key(|it| &it.evidence.commit);
    let mut commits: Vec<_> = by_commit
        .chunk_by(|a, b| a.evidence.commit == b.evidence.commit)
        .collect();
    commits.sort_by_key(|findings| std::cmp::Reverse(findings.len()));
    commits
        .into_iter()
        .for_each(|findings| print_commit(findings, colour, env, out));
    for in_file in rest.chunk_by(|a, b| a.file == b.file) {
        out.line(format_args!(
            "\n  {}",
            out.paint(Style::Bold, short_path(&in_file[0].file, env))
        ));
        in_file
            .iter()
            .for_each(|finding| print_finding(finding, colour, out));
    }
}

/// One reorganisation can outdate many notes, and they are best repaired together.
fn print_commit(findings: &[&Finding], colour: Style, env: &Environment, out: &mut Output) {
    let evidence = &findings[0].evidence;
    let [id, subject] =
        [&evidence.commit, &evidence.commit_subject].map(|it| it.as_deref().unwrap_or_default());
    let title = out.paint(
        Style::Bold,
        format_args!("Commit {id:.7}: {}", printable(subject)),
    );
    out.line(format_args!(
        "\n  {title} ({})",
        count(findings.len(), "reference")
    ));
    for in_file in findings.chunk_by(|a, b| a.file == b.file) {
        out.line(format_args!("    {}", short_path(&in_file[0].file, env)));
        for finding in in_file {
            let check = out.paint(colour, format_args!("[{}]", finding.check));
            out.line(format_args!(
                "      line {}: {check} {}",
                finding.line,
                masked(&finding.message)
            ));
        }
    }
    let mut fixes: Vec<_> = findings
        .iter()
        .filter_map(|it| Some(Rule::find(it.check)?.safe_way))
        .collect();
    fixes.sort_unstable();
    fixes.dedup();
    out.line(format_args!("    fix: {}", fixes.join(" ")));
}

pub(super) fn print_finding(finding: &Finding, colour: Style, out: &mut Output) {
    let check = out.paint(colour, format_args!("[{}]", finding.check));
    out.line(format_args!(
        "    line {}: {check} {}",
        finding.line,
        masked(&finding.message)
    ));
    let related = finding
        .evidence
        .related
        .as_ref()
        .and_then(|related| related.quote.as_ref());
    for (label, quote) in [
        ("here: ", finding.evidence.quote.as_ref()),
        ("there:", related),
    ] {
        if let Some(quote) = quote.filter(|quote| !finding.message.contains(*quote)) {
            out.line(format_args!(
                "      {}",
                out.paint(Style::Dim, format_args!("{label} {}", printable(quote)))
            ));
        }
    }
    out.line(format_args!("      fix:   {}", printable(&finding.fix)));
}
