//! Cuts memory into prompts. Editing one note changes few of them, so the rest need not be sent again.

use std::ops::Range;
use std::path::Path;

use foldhash::HashSet;

use super::email::cut_addresses;
use crate::compare::terms_of;
use crate::lifecycle::store::name_for;
use crate::model::{Among, Echo, Kind, Note, Workspace};
use crate::text::{Role, Sentence};

const INSTRUCTIONS: &str = include_str!("prompt.txt");
/// In bytes. With both kinds of context a prompt stays near 20,000 tokens, which a local model can take.
const NOTES_BUDGET: usize = 40_000;
const CANON_BUDGET: usize = 24_000;
const NEIGHBOURS_BUDGET: usize = 12_000;

/// A file or a part of one, as the model sees it.
#[derive(Clone)]
pub(super) struct Excerpt<'a> {
    pub(super) path: &'a Path,
    pub(super) name: String,
    /// `None` for canon.
    pub(super) note: Option<&'a Note>,
    /// Each with its number in the file.
    pub(super) lines: Vec<(usize, String)>,
}

pub(super) struct Batch<'a> {
    pub(super) excerpts: Vec<Excerpt<'a>>,
    pub(super) prompt: String,
}

pub(super) fn all<'a>(workspace: &'a Workspace) -> Vec<Batch<'a>> {
    let mut names = HashSet::default();
    let mut parts = Vec::new();
    for note in workspace
        .notes
        .iter()
        .filter(|it| it.kind != Kind::Journal && !it.text.trim().is_empty())
    {
        // Two folders of notes can each have a `MEMORY.md`.
        let mut name = name_of(&note.path, workspace);
        while !names.insert(name.clone()) {
            name.insert_str(0, "other/");
        }
        parts.extend(parts_of(note, &name));
    }
    let weights: Vec<_> = parts
        .iter()
        .map(|part| (name_for(&[&part.name]), part.size()))
        .collect();
    let batch = |range: Range<usize>| {
        let own = &parts[range];
        Batch::of(
            [
                own.to_vec(),
                neighbours(own, &parts, workspace),
                canon(own, workspace),
            ]
            .concat(),
        )
    };
    split(&weights, 0..parts.len())
        .into_iter()
        .map(batch)
        .collect()
}

/// Cuts before the part with the highest digest, so where the cuts fall depends on names and not on sizes.
fn split(parts: &[(String, usize)], range: Range<usize>) -> Vec<Range<usize>> {
    let size: usize = parts[range.clone()].iter().map(|(_, size)| size).sum();
    let margin = (range.len() / 4).max(1);
    let middle = (range.start + margin..(range.end + 1).saturating_sub(margin))
        .max_by_key(|at| &parts[*at].0);
    match middle.filter(|_| size > NOTES_BUDGET) {
        Some(at) => [split(parts, range.start..at), split(parts, at..range.end)].concat(),
        None => Some(range)
            .filter(|range| !range.is_empty())
            .into_iter()
            .collect(),
    }
}

fn parts_of<'a>(note: &'a Note, name: &str) -> Vec<Excerpt<'a>> {
    let (mut parts, mut room) = (Vec::<Excerpt>::new(), 0);
    for (mut rest, number) in cut_addresses(&note.text).lines().zip(1..) {
        loop {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(NOTES_BUDGET - 1));
            if piece.len() >= room {
                parts.push(Excerpt {
                    path: &note.path,
                    name: name.into(),
                    note: Some(note),
                    lines: vec![],
                });
                room = NOTES_BUDGET;
            }
            room -= piece.len() + 1;
            if let Some(part) = parts.last_mut() {
                part.lines.push((number, piece.to_owned()));
            }
            rest = after;
            if rest.is_empty() {
                break;
            }
        }
    }
    parts
}

/// The notes in other batches that are most like these, since a contradiction needs both sides.
fn neighbours<'a>(own: &[Excerpt], all: &[Excerpt<'a>], workspace: &Workspace) -> Vec<Excerpt<'a>> {
    let mut seen: HashSet<_> = own.iter().map(|part| part.path).collect();
    let closest = own
        .iter()
        .filter_map(|part| workspace.closest_note(part.note?));
    let outside = closest.filter(|note| seen.insert(&note.path));
    within(
        NEIGHBOURS_BUDGET,
        outside.filter_map(|note| all.iter().find(|it| it.path == note.path).cloned()),
    )
}

/// All of a small canon, since a paraphrase shares few words with its source; else the closest sections.
fn canon<'a>(own: &[Excerpt<'a>], workspace: &'a Workspace) -> Vec<Excerpt<'a>> {
    let canon = workspace.canon();
    let excerpt = |path: &'a Path, sentences: Vec<&Sentence>| {
        let shown = sentences.into_iter().filter(|it| it.role != Role::Comment);
        let lines = shown.map(|it| (it.line, cut_addresses(&it.text))).collect();
        Excerpt {
            path,
            name: name_of(path, workspace),
            note: None,
            lines,
        }
    };
    let sentences = canon
        .files
        .iter()
        .flat_map(|file| &file.document().sentences);
    if sentences.map(|it| it.text.len() + 1).sum::<usize>() <= CANON_BUDGET {
        return canon
            .files
            .iter()
            .map(|it| excerpt(&it.path, it.document().sentences.iter().collect()))
            .collect();
    }
    let mut seen = HashSet::default();
    let closest = |note: &Note| {
        workspace
            .echoes(Among::Specs, note, &terms_of(note.claims()), 0.0)
            .into_iter()
            .next()
    };
    let echoes = own
        .iter()
        .filter_map(|part| closest(part.note?))
        .filter(|it| seen.insert((it.path, it.sentences[0].heading)));
    let section = |echo: Echo<'a>| {
        let sentences = echo
            .document
            .sentences
            .iter()
            .filter(|it| it.heading == echo.sentences[0].heading);
        excerpt(echo.path, sentences.collect())
    };
    within(CANON_BUDGET, echoes.map(section))
}

fn within<'a>(mut room: usize, excerpts: impl Iterator<Item = Excerpt<'a>>) -> Vec<Excerpt<'a>> {
    excerpts
        .filter(|it| {
            room.checked_sub(it.size())
                .inspect(|left| room = *left)
                .is_some()
        })
        .collect()
}

fn name_of(path: &Path, workspace: &Workspace) -> String {
    hookward_base::text::printable(&cut_addresses(
        &workspace.reader.redact(&workspace.show(path)),
    ))
    .into()
}

impl Excerpt<'_> {
    fn size(&self) -> usize {
        self.lines.iter().map(|(_, line)| line.len() + 1).sum()
    }
}

impl<'a> Batch<'a> {
    fn of(excerpts: Vec<Excerpt<'a>>) -> Self {
        let mut prompt = INSTRUCTIONS.to_owned();
        for excerpt in &excerpts {
            let role = if excerpt.note.is_some() {
                "NOTE"
            } else {
                "CANON"
            };
            prompt += &format!("\n===== {role} {} =====\n", excerpt.name);
            prompt.extend(excerpt.lines.iter().flat_map(|(_, line)| [line, "\n"]));
        }
        Self { excerpts, prompt }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_is_in_one_batch_and_a_longer_note_moves_few_cuts() {
        let mut parts: Vec<_> = (0..300)
            .map(|number| (name_for(&[&number.to_string()]), 1500))
            .collect();
        let before = split(&parts, 0..300);
        assert!(before.iter().cloned().flatten().eq(0..300));
        assert!(
            before
                .iter()
                .all(|range| range.len() * 1500 <= NOTES_BUDGET)
        );

        parts[7].1 = 30_000;
        let after = split(&parts, 0..300);
        assert_eq!(
            before.iter().filter(|range| !after.contains(range)).count(),
            1
        );
        assert!(split(&[], 0..0).is_empty());
    }
}
