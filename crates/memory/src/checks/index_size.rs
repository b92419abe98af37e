//! A `MEMORY.md` of more than 200 lines or 25,000 characters, with the entries that are lost.
//!
//! Claude Code loads only that much, and the newest entries are the ones that it drops. Frontmatter and
//! block comments do not count. The gate lets an oversized index be edited, but not grow.

use hookward_base::text::count;

use crate::finding::Finding;
use crate::model::{Index, Note, Workspace};
use crate::rules::INDEX_SIZE;

const NAMED_ENTRIES: usize = 5;

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let Some((index, cut_at)) = note.index().and_then(|index| Some((index, index.cut_at?))) else {
        return Vec::new();
    };
    let entries: Vec<_> = index
        .entries
        .iter()
        .filter(|entry| entry.line >= cut_at)
        .map(|entry| entry.target.as_str())
        .collect();
    let lost = match entries.len() {
        0 => format!(
            "the {} from here on",
            count(index.lines - index.loaded.lines().count(), "line")
        ),
        1..=NAMED_ENTRIES => format!("the entries for {}", entries.join(", ")),
        all => format!(
            "the entries for {} and {} more",
            entries[..NAMED_ENTRIES].join(", "),
            all - NAMED_ENTRIES
        ),
    };
    let (lines, characters) = (index.lines, index.characters);
    let message = format!(
        "has {lines} lines and {characters} characters, but only {} lines or {} characters are loaded: the agent never sees {lost}",
        Index::MAX_LINES,
        Index::MAX_CHARACTERS,
    );
    let line_budget = Index::MAX_CHARACTERS / Index::MAX_LINES;
    let extent = lines.saturating_sub(Index::MAX_LINES) * line_budget
        + characters.saturating_sub(Index::MAX_CHARACTERS);
    vec![Finding {
        extent,
        ..INDEX_SIZE.at(&note.path, cut_at, "size", message)
    }]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::messages;

    #[test]
    fn the_limits_are_the_clients() {
        let found = |text: String| messages(&INDEX_SIZE, &[("notes/MEMORY.md", &text)]);
        let full = format!(
            "---\na: b\n---\n<!--\nnot counted\n-->\n{}",
            "- é\n".repeat(200)
        );
        assert!(found(full.clone()).is_empty() && found("é".repeat(25_000)).is_empty());
        assert!(found(full + "- [Z](z.md)\n")[0].ends_with("the entries for z.md"));
        assert_eq!(found("é".repeat(25_001)).len(), 1);
    }
}
