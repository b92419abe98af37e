//! The checks that the gate and the audit share, one a file.
//!
//! To add one, write a module with a `CHECK` and list it in [`all`]. The module's opening comment is its
//! section of `docs/checks.md`; `UPDATE_DOCS=1 cargo test -p hookward-memory` rewrites that page.

mod bad_literal;
mod canon_drift;
mod canon_duplicate;
mod contradiction;
mod dead_path;
mod feedback_format;
mod frontmatter;
mod index_dangling;
mod index_line_length;
mod index_orphan;
mod index_size;
mod injection;
mod invisible_unicode;
mod iou;
mod memory_duplicate;
mod missing_script;
mod number_collision;
mod provenance;
mod relative_date;
mod secret;
mod stale_symbol;
mod superseded;
#[cfg(test)]
pub(crate) mod testing;
mod uncited_rule;
mod version_mismatch;

use foldhash::HashSet;
use hookward_base::Config;
use hookward_base::config::ConfigProblem;

use crate::finding::{Finding, Severity};
use crate::model::{Note, Workspace};

pub(crate) use invisible_unicode::is_invisible;
pub(crate) use number_collision::among_records;
pub(crate) use stale_symbol::trace_all as trace_symbols;

/// Where an allow comment must stand to excuse a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Excuse {
    Beside,
    /// Anywhere in the file, since the finding is about all of it.
    InFile,
    Never,
}

pub struct Check {
    pub id: &'static str,
    pub severity: Severity,
    /// Whether the gate denies a write that adds such a finding. The rest are for the audit alone.
    pub gates: bool,
    pub(crate) excuse: Excuse,
    /// What to do about a finding that gives no advice of its own.
    pub fix: &'static str,
    pub(crate) find: fn(&Note, &Workspace) -> Vec<Finding>,
}

/// The most serious first.
pub fn all() -> [&'static Check; 24] {
    [
        &secret::CHECK,
        &invisible_unicode::CHECK,
        &injection::CHECK,
        &canon_drift::CHECK,
        &contradiction::CHECK,
        &dead_path::CHECK,
        &stale_symbol::CHECK,
        &missing_script::CHECK,
        &version_mismatch::CHECK,
        &bad_literal::CHECK,
        &uncited_rule::CHECK,
        &provenance::CHECK,
        &index_size::CHECK,
        &number_collision::CHECK,
        &canon_duplicate::CHECK,
        &memory_duplicate::CHECK,
        &superseded::CHECK,
        &iou::CHECK,
        &relative_date::CHECK,
        &frontmatter::CHECK,
        &feedback_format::CHECK,
        &index_orphan::CHECK,
        &index_dangling::CHECK,
        &index_line_length::CHECK,
    ]
}

pub fn find(id: &str) -> Option<&'static Check> {
    all().into_iter().find(|check| check.id == id)
}

/// The checks that the user's config leaves on.
pub(crate) fn enabled(config: &Config) -> impl Iterator<Item = &'static Check> {
    let disabled = &config.user.memory.disable;
    all()
        .into_iter()
        .filter(|check| !disabled.iter().any(|id| id.get_ref() == check.id))
}

/// What is wrong with the config files, including ids that name no check.
pub fn config_problems(config: &Config) -> Vec<ConfigProblem> {
    let unknown = config
        .user
        .memory
        .disable
        .iter()
        .filter(|id| find(id.get_ref()).is_none());
    let problems = unknown.map(|id| {
        let ids: Vec<_> = all().into_iter().map(|check| check.id).collect();
        config.user_file.problem_at(
            id.span().start,
            format!(
                "`disable` names no memory check; they are {}",
                ids.join(", ")
            ),
        )
    });
    config.problems.iter().cloned().chain(problems).collect()
}

impl Check {
    /// This check's findings in `note`. Allow comments are not applied.
    pub(crate) fn run(&self, note: &Note, workspace: &Workspace) -> Vec<Finding> {
        let mut seen = HashSet::default();
        let mut findings = (self.find)(note, workspace);
        // One removal is reported once in a file, however often the file names it.
        findings.retain(|it| {
            seen.insert((
                it.subject.clone(),
                it.extent,
                if it.evidence.commit.is_some() {
                    0
                } else {
                    it.line
                },
            ))
        });
        findings
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn reference_page() -> String {
        let mut page = "# Memory checks\n\n<!-- Generated from crates/memory/src/checks. To update it, run \
            `UPDATE_DOCS=1 cargo test -p hookward-memory`. -->\n\nmemory-gate and `hookward memory audit` run the same checks. \
            [memory.md](memory.md) explains both, and how to\nallow an exception.\n\n\
            | Check | Severity | The gate denies it |\n|---|---|---|\n"
            .to_owned();
        for Check {
            id,
            severity,
            gates,
            ..
        } in all()
        {
            let severity = format!("{severity:?}").to_lowercase();
            page += &format!(
                "| [`{id}`](#{id}) | {severity} | {} |\n",
                if *gates { "yes" } else { "no" }
            );
        }
        for check in all() {
            let file = format!(
                "{}/src/checks/{}.rs",
                env!("CARGO_MANIFEST_DIR"),
                check.id.replace('-', "_")
            );
            let source = std::fs::read_to_string(file).unwrap();
            let comment: Vec<_> = source
                .lines()
                .map_while(|line| line.strip_prefix("//!"))
                .map(str::trim)
                .collect();
            assert!(
                comment.len() >= 3,
                "{} must say what it finds and why",
                check.id
            );
            page += &format!(
                "\n## {}\n\n{}\n\n**Fix:** {}\n",
                check.id,
                comment.join("\n"),
                check.fix
            );
        }
        page
    }

    #[test]
    #[expect(
        clippy::disallowed_methods,
        reason = "a switch for the test, not the product"
    )]
    fn the_reference_page_is_current() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/checks.md");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, reference_page()).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == reference_page(),
            "run the tests with UPDATE_DOCS=1"
        );
    }
}
