//! The checks that the gate and the audit share, one a file.
//!
//! To add one, add its rule to `rules.rs`, write a module with a `find`, and list both in [`ALL`].
//! The module's opening comment is its section of `docs/checks.md`, which
//! `UPDATE_DOCS=1 cargo test -p hookward-memory` rewrites.

mod bad_literal;
mod canon_drift;
mod canon_duplicate;
mod contradiction;
mod copies;
mod dead_path;
mod dead_section;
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
mod orders;
mod provenance;
mod relative_date;
mod report;
mod secret;
mod stale_status;
mod stale_symbol;
mod stale_value;
mod superseded;
#[cfg(test)]
pub(crate) mod testing;
mod uncited_rule;
mod version_mismatch;

use foldhash::HashSet;
use hookward_base::Config;

use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::rules::{self, Rule};

pub use report::{Cost, Report};
pub(crate) use superseded::is_wholly_replaced;

/// What the gate does with a write that adds a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum AtGate {
    Denies,
    /// It denies a reference that a commit shows to be dead, and remarks on any other.
    DeniesIfProved,
    Remarks,
    /// Instruction files summarise docs on purpose, and have no format.
    RemarksOnNotes,
    Ignores,
}

pub(crate) struct Check {
    pub(crate) rule: &'static Rule,
    pub(crate) at_gate: AtGate,
    find: fn(&Note, &Workspace) -> Vec<Finding>,
}

/// The most serious first.
#[rustfmt::skip]
static ALL: &[Check] = {
    use AtGate::*;
    &[
        Check::new(&rules::SECRET, secret::find, Denies),
        Check::new(&rules::INVISIBLE_UNICODE, invisible_unicode::find, Denies),
        Check::new(&rules::INJECTION, injection::find, Denies),
        Check::new(&rules::CANON_DRIFT, canon_drift::find, Remarks),
        Check::new(&rules::CONTRADICTION, contradiction::find, Remarks),
        Check::new(&rules::DEAD_PATH, dead_path::find, DeniesIfProved),
        Check::new(&rules::STALE_SYMBOL, stale_symbol::find, DeniesIfProved),
        Check::new(&rules::MISSING_SCRIPT, missing_script::find, DeniesIfProved),
        Check::new(&rules::DEAD_SECTION, dead_section::find, Remarks),
        Check::new(&rules::STALE_STATUS, stale_status::find, Ignores),
        Check::new(&rules::STALE_VALUE, stale_value::find, Ignores),
        Check::new(&rules::VERSION_MISMATCH, version_mismatch::find, Remarks),
        Check::new(&rules::BAD_LITERAL, bad_literal::find, Remarks),
        Check::new(&rules::UNCITED_RULE, uncited_rule::find, RemarksOnNotes),
        Check::new(&rules::PROVENANCE, provenance::find, Ignores),
        Check::new(&rules::INDEX_SIZE, index_size::find, Denies),
        Check::new(&rules::NUMBER_COLLISION, number_collision::find, Remarks),
        Check::new(&rules::CANON_DUPLICATE, canon_duplicate::find, RemarksOnNotes),
        Check::new(&rules::MEMORY_DUPLICATE, memory_duplicate::find, RemarksOnNotes),
        Check::new(&rules::SUPERSEDED, superseded::find, Ignores),
        Check::new(&rules::IOU, iou::find, Remarks),
        Check::new(&rules::RELATIVE_DATE, relative_date::find, Remarks),
        Check::new(&rules::FRONTMATTER, frontmatter::find, RemarksOnNotes),
        Check::new(&rules::FEEDBACK_FORMAT, feedback_format::find, RemarksOnNotes),
        Check::new(&rules::INDEX_ORPHAN, index_orphan::find, Ignores),
        Check::new(&rules::INDEX_DANGLING, index_dangling::find, Ignores),
        Check::new(&rules::INDEX_LINE_LENGTH, index_line_length::find, Remarks),
    ]
};

/// The checks that the user's config leaves on.
pub(crate) fn enabled(config: &Config) -> impl Iterator<Item = &'static Check> {
    ALL.iter().filter(|check| check.rule.is_on(config))
}

/// What the checks of these rules find in `note`, apart from what it has an allow comment for.
pub(crate) fn run(wanted: &[Rule], note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let is_excused = |finding: &Finding| {
        note.allowances()
            .iter()
            .any(|it| it.excuses(finding, workspace.today()))
    };
    enabled(workspace.config)
        .filter(|check| wanted.iter().any(|rule| rule.id == check.rule.id))
        .flat_map(|check| check.run(note, workspace))
        .filter(|finding| !is_excused(finding))
        .map(|finding| workspace.redacted(finding))
        .collect()
}

impl Check {
    const fn new(
        rule: &'static Rule,
        find: fn(&Note, &Workspace) -> Vec<Finding>,
        at_gate: AtGate,
    ) -> Self {
        Self {
            rule,
            at_gate,
            find,
        }
    }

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
            [memory.md](memory.md) explains both, and how to\nallow an exception. \"Canon\" is your specs and other documents that outrank memory.\n\n\
            | Check | Severity | The gate |\n|---|---|---|\n"
            .to_owned();
        for Check { rule, at_gate, .. } in ALL {
            let (id, severity) = (rule.id, format!("{:?}", rule.severity).to_lowercase());
            let at_gate = match at_gate {
                AtGate::Denies => "denies",
                AtGate::DeniesIfProved => "denies, if a commit proves it",
                AtGate::Remarks => "remarks",
                AtGate::RemarksOnNotes => "remarks, but not in instruction files",
                AtGate::Ignores => "audit only",
            };
            page += &format!("| [`{id}`](#{id}) | {severity} | {at_gate} |\n");
        }
        for Check { rule: check, .. } in ALL {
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
                check.safe_way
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
