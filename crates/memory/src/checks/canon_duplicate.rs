//! A note, or a whole paragraph of one, that repeats a section of a spec, a standard or a decision.
//!
//! The spec will change and the copy will not, and the agent trusts its own notes. Verbatim and lightly
//! reworded copies are found; a paraphrase in other words is not. A note on the same topic that says
//! something new, such as an exception with a value of its own, is not reported.

use super::{Check, Excuse};
use crate::compare::{Coverage, Quantity, Value, ratio, tense, terms_of};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Match, Note, Workspace};
use crate::text::{Role, Sentence};

pub(super) const CHECK: Check = Check {
    id: "canon-duplicate",
    severity: Severity::Minor,
    gates: true,
    excuse: Excuse::InFile,
    fix: "Point to the spec in place of copying it, and keep only what the spec does not say.",
    find,
};

/// The least evidence for a copy: the share of its terms that a section has, and their number. The closer the
/// wording, the fewer terms it takes.
type Evidence = &'static [(f32, usize)];

const WHOLE_NOTE: Evidence = &[(0.55, 6), (0.7, 5), (0.9, 4)];
/// One paragraph of a longer file has less to offer.
const PARAGRAPH: Evidence = &[(0.8, 9), (0.9, 8)];
/// A note that has this share of its section's terms needs only half of its own to be there.
const MOST_OF_SECTION: f32 = 0.55;

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let faithful = copies(note, workspace)
        .into_iter()
        .filter(|copy| super::canon_drift::differences(copy).is_empty());
    let report = |copy: Match| {
        let (ours, theirs) = *copy.coverage.repeated.first()?;
        let section = copy.section.describe(workspace.root());
        let finding = Finding::new(
            &CHECK,
            &note.path,
            ours.line,
            &section,
            format!("repeats {section}"),
        );
        Some(finding.copied_from(note, &copy, (ours, theirs)))
    };
    faithful.filter_map(report).collect()
}

/// The sections that the whole of `note`, or else single paragraphs of it, were copied from.
pub(super) fn copies<'a>(note: &'a Note, workspace: &'a Workspace) -> Vec<Match<'a>> {
    let claims: Vec<_> = note.claims().collect();
    if claims.is_empty() || !workspace.is_about_project(note) {
        return Vec::new();
    }
    let canon = workspace.canon();
    // An instruction file may import a spec, which is then read as both.
    if canon
        .files
        .iter()
        .any(|file| file.path.as_os_str() == note.path.as_os_str())
    {
        return Vec::new();
    }
    let copy_of = |sentences: &[&'a Sentence], evidence: Evidence| {
        let size: usize = sentences
            .iter()
            .map(|sentence| sentence.terms().len())
            .sum();
        let (least_share, fewest_terms) = (evidence.first()?.0, evidence.last()?.1);
        let found =
            (size >= fewest_terms).then(|| canon.closest(sentences, least_share * 0.8))??;
        let values = if evidence == WHOLE_NOTE {
            shared_values(sentences, &found.section.text())
        } else {
            0
        };
        let terms = found.coverage.shared_terms + values;
        let share = ratio(terms, found.coverage.total_terms + values);
        let retells_section = || {
            let section = terms_of(
                found
                    .section
                    .text()
                    .into_iter()
                    .filter(|it| it.role == Role::Prose),
            );
            evidence == WHOLE_NOTE
                && share >= 0.5
                && terms >= 5
                && ratio(terms, section.len()) >= MOST_OF_SECTION
        };
        (evidence
            .iter()
            .any(|least| share >= least.0 && terms >= least.1)
            || retells_section())
        .then_some(found)
    };
    let is_one_topic = matches!(note.kind, Kind::Note | Kind::Added);
    if let Some(whole) = is_one_topic.then(|| copy_of(&claims, WHOLE_NOTE)).flatten() {
        return vec![whole];
    }
    // A list is tried as a whole, and then item by item.
    let same_paragraph = |a: &&Sentence, b: &&Sentence| a.paragraph == b.paragraph;
    let in_block = |block: &[&'a Sentence]| match copy_of(block, PARAGRAPH) {
        Some(copy) => vec![copy],
        None if block[0].lead.is_none() => Vec::new(),
        None => block
            .chunk_by(same_paragraph)
            .filter_map(|item| copy_of(item, PARAGRAPH))
            .collect(),
    };
    claims
        .chunk_by(|a, b| same_paragraph(a, b) || (a.lead.is_some() && a.lead == b.lead))
        // A line that introduces a list is a title, and may well be the spec's.
        .filter(|block| !matches!(block, [only] if only.text.ends_with(':')))
        .flat_map(in_block)
        .collect()
}

/// How many of the values in `ours` are also in `source`. In a rule, each is as good evidence as a word.
fn shared_values(ours: &[&Sentence], source: &[&Sentence]) -> usize {
    let values = |sentences: &[&Sentence]| {
        sentences
            .iter()
            .flat_map(|it| Quantity::all_in(it))
            .collect::<Vec<_>>()
    };
    if ours.iter().any(|it| tense::is_particular(it)) {
        return 0;
    }
    let theirs = values(source);
    // A number with no unit is in every text, so it must also follow the same word.
    let is_shared = |our: &Quantity, their: &Quantity| {
        let is_bare = our.unit.is_none() && matches!(our.value, Value::Number(_));
        our.agrees_with(their) && (!is_bare || our.is_same_measure(their))
    };
    values(ours)
        .iter()
        .filter(|our| !our.is_weak && theirs.iter().any(|their| is_shared(our, their)))
        .count()
}

impl Finding {
    pub(super) fn copied_from(
        self,
        note: &Note,
        copy: &Match,
        (ours, theirs): (&Sentence, &Sentence),
    ) -> Self {
        let mut finding =
            self.quoting(ours)
                .related_to(&copy.section.file.path, theirs.line, Some(theirs));
        let whole = Coverage::of(&note.claims().collect::<Vec<_>>(), &copy.section.text());
        finding.evidence.coverage = Some((whole.share() * 100.0).round() as u8);
        if let Some(related) = &mut finding.evidence.related {
            related.section = copy.section.heading.map(Sentence::excerpt);
        }
        finding
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::{assert_judges, messages};

    #[test]
    fn a_number_that_counts_something_else_is_no_evidence() {
        let spec = "Kiosks upload scans with protocol 1 and queue loans on disk while offline. The server merges by kiosk id and batch counter.";
        let note = "When a kiosk is swapped, its batch counter restarts at 1 and merging drops its first loans.";
        assert_judges(&CHECK, &[("docs/kiosks.md", spec)], &[], &[note]);
    }

    #[test]
    fn a_title_is_no_copy() {
        let title = "Nightly shelf audit across city branch libraries, annex rooms and mobile vans";
        let (spec, rules) = (
            format!("## {title}\n\nIt counts books."),
            format!("{title}:\n\n- `make audit`"),
        );
        assert!(messages(&CHECK, &[("CLAUDE.md", &rules), ("docs/audit.md", &spec)]).is_empty());
    }

    #[test]
    fn copies_are_found_and_notes_on_the_same_topic_are_not() {
        let spec = "# Loans\n\n## Holds\n\nA held book waits at the desk for seven days. After that the hold lapses \
                    and the next reader in the queue is notified by text message.\n";
        assert_judges(
            &CHECK,
            &[("docs/specs/loans.md", spec)],
            &[
                "Held books wait 7 days at the desk, then the hold lapses and we notify the next reader in the queue.",
            ],
            &[
                "The text messages about holds go through a vendor whose contract Mia renews each spring.",
                "In Oslo and Bergen a held book waits at the desk for ten days before the hold lapses, as ferries are slow.",
                "About half of the held books wait seven days.",
                "A held book waits at the desk for ten days. After that the hold lapses.",
            ],
        );
    }
}
