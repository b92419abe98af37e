//! A note without a `name`, a `description`, or a `type` of user, feedback, project or reference.
//!
//! The agent picks notes by their description. The keys may be flat or under `metadata`. A dated log of a
//! session under `sessions/` needs four sections instead. `lessons.md`, `axioms.md` and `README.md` need neither.

use crate::finding::Finding;
use crate::model::{Kind, Note, Workspace};
use crate::rules::FRONTMATTER;
use crate::text::{Role, is_among};

const TYPES: &str = "user feedback project reference";
const EXEMPT: &str = "lessons.md axioms.md README.md MEMORY.md";
const JOURNAL_SECTIONS: usize = 4;

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let finding =
        |line, subject: &str, message: String| FRONTMATTER.at(&note.path, line, subject, message);
    if note.kind == Kind::Journal {
        let sections = journal_sections(note);
        let message =
            format!("a session journal has {JOURNAL_SECTIONS} sections, and this has {sections}");
        let short = finding(1, "sections", message)
            .with_fix("Give it four headings, such as Goal, Done, Decisions and Next.");
        return (sections < JOURNAL_SECTIONS)
            .then_some(short)
            .into_iter()
            .collect();
    }
    if note.kind != Kind::Note || is_among(note.file_name(), EXEMPT) {
        return Vec::new();
    }
    let missing: Vec<_> = ["name", "description", "type"]
        .into_iter()
        .filter(|key| note.document.field(key).is_none())
        .collect();
    let wrong_type = note
        .declared_type()
        .filter(|declared| !is_among(declared, TYPES));
    let (line, message) = match (&note.document.frontmatter, wrong_type) {
        (None, _) => (1, "has no frontmatter".to_owned()),
        (Some(block), Some(declared)) => {
            let declared = crate::text::shorten(declared, 40);
            (
                block.field("type").map_or(1, |field| field.line),
                format!("its type is \"{declared}\", not user, feedback, project or reference"),
            )
        }
        _ if missing.is_empty() => return Vec::new(),
        _ => (
            1,
            format!("its frontmatter lacks {}", missing.join(" and ")),
        ),
    };
    vec![Finding {
        extent: missing.len() + usize::from(wrong_type.is_some()),
        ..finding(line, "keys", message)
    }]
}

/// Headings, or paragraphs that open with a bold label. A lone top heading is the title.
fn journal_sections(note: &Note) -> usize {
    let titles = note
        .document
        .headings()
        .filter(|heading| heading.role == Role::Heading(1))
        .count();
    let labels = note
        .body()
        .lines()
        .filter(|line| line.starts_with("**"))
        .count();
    note.document.headings().count() - usize::from(titles == 1) + labels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::messages;

    #[test]
    fn a_journal_needs_sections_and_a_note_needs_keys() {
        assert_eq!(
            messages(&FRONTMATTER, &[("notes/a.md", "---\nname: a\n---\nText")]),
            ["its frontmatter lacks description and type"]
        );
        let journal = "notes/sessions/2031-01-02-fines.md";
        assert!(
            messages(
                &FRONTMATTER,
                &[(journal, "# Fines\n## A\n## B\n## C\n## D\n")]
            )
            .is_empty()
        );
        assert_eq!(
            messages(&FRONTMATTER, &[(journal, "# Fines\n## A\n")]).len(),
            1
        );
    }
}
