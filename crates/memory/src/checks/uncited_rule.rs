//! A note tagged HARD RULE that cites no decision record or spec section that exists.
//!
//! The agent will defend a hard rule against the person who asks otherwise, so it must come from
//! something that a person decided. A citation may stand anywhere in the note. An instruction file is the
//! person's own word, so it needs none.

use std::path::Path;

use crate::finding::Finding;
use crate::locate::{file_name, file_stem};
use crate::model::{CanonFile, Kind, Note, Workspace, section_number};
use crate::rules::UNCITED_RULE;
use crate::text;
use crate::text::lexicon::Class;
use crate::text::wording::list;
use crate::text::{Document, Role, Sentence, is_among};

const WORDING: &str = include_str!("../../data/wording/uncited-rule.txt");
const TAGS: &str = list(WORDING, "tags");
/// Before a tag in its clause, these leave open whether there is a rule.
const DOUBTS: &str = "if whether unless";
const SOURCES: &str = list(WORDING, "sources");
const RECORD_KINDS: &str = "adr dec decision rfc";

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !matches!(note.kind, Kind::Note | Kind::Added)
        || !note.text.to_ascii_lowercase().contains("hard")
    {
        return Vec::new();
    }
    let judge = |rule: &Sentence| {
        let mut nearby: Vec<_> = note.document.sentences.iter().collect();
        // With several rules in one note, each needs a source of its own.
        if note.prose().filter(|sentence| is_tagged(sentence)).count() > 1
            && rule.role == Role::Prose
        {
            nearby = note.document.paragraph_of(rule).iter().collect();
        }
        let citations: Vec<_> = nearby
            .into_iter()
            .flat_map(|sentence| citations(sentence, note, workspace))
            .collect();
        let message = match citations
            .iter()
            .find(|(_, exists)| *exists)
            .or(citations.first())
        {
            Some((_, true)) => return None,
            Some((cited, false)) => format!("a HARD RULE cites {cited}, which does not exist"),
            None => "a HARD RULE cites no decision or spec section".to_owned(),
        };
        Some(
            UNCITED_RULE
                .at(&note.path, rule.line, &rule.text, message)
                .quoting(rule),
        )
    };
    note.prose()
        .filter(|sentence| is_tagged(sentence))
        .filter_map(judge)
        .collect()
}

fn is_tagged(sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    // In the middle of a sentence, "the HARD RULE" refers to one that stands elsewhere.
    let is_shouted = tokens.find("hard rule").any(|words| {
        (words.start <= 1 || words.end == tokens.len())
            && !tokens.follows(words.start, "a no the each every as this that")
            && sentence.is_shouted(words)
    });
    let is_asserted = |start: usize| {
        let opening = (0..=start)
            .rfind(|at| tokens.pauses_at(*at) || tokens[*at].is_among("and but"))
            .unwrap_or(0);
        !tokens[opening..start]
            .iter()
            .any(|it| it.class == Class::Negator || it.is_among(DOUBTS))
    };
    is_shouted || tokens.find(TAGS).any(|tag| is_asserted(tag.start))
}

/// What `sentence` cites, each with whether it exists.
fn citations(sentence: &Sentence, note: &Note, workspace: &Workspace) -> Vec<(String, bool)> {
    let (canon, tokens) = (&workspace.canon().files, sentence.tokens());
    let section = cited_section(&sentence.text);
    let has_section = |document: &Document| section.is_none_or(|number| is_in(document, number));
    let with_section = |name: &str| {
        section.map_or_else(
            || name.to_owned(),
            |number| format!("{name} section {number}"),
        )
    };
    let mut found = Vec::new();
    for (kind, number) in tokens
        .iter()
        .zip(tokens.iter().skip(1))
        .filter(|(kind, _)| kind.is_among(RECORD_KINDS))
    {
        if let Ok(wanted) = number.word.parse::<u32>() {
            let cited = &sentence.text[kind.span.start..number.span.end];
            found.push((
                cited.to_owned(),
                canon
                    .iter()
                    .any(|file| file.record_number() == Some(wanted))
                    || is_defined(canon, cited),
            ));
        }
    }
    for (literal, _) in sentence.literals() {
        let (path, anchor) = literal.split_once('#').unwrap_or((literal, ""));
        let path = path.split([':', '§']).next().unwrap_or_default();
        let is_id = literal.starts_with(char::is_uppercase)
            && literal.ends_with(|c: char| c.is_ascii_digit())
            && !literal.contains(char::is_lowercase);
        if literal.contains("://") {
            // A record kept elsewhere cannot be refuted.
            let is_record = literal
                .split(|c: char| !c.is_alphabetic())
                .any(|word| is_among(word, "adr adrs rfc rfcs spec specs decisions standards"));
            found.extend(is_record.then(|| (literal.to_owned(), true)));
        } else if is_id && is_defined(canon, literal) {
            found.push((literal.to_owned(), true));
        } else if [".md", ".mdx", ".rst", ".adoc", ".txt"]
            .iter()
            .any(|ending| path.ends_with(ending))
        {
            let is_memory = workspace
                .notes
                .iter()
                .any(|other| other.folder.is_some() && other.path.ends_with(path));
            let holds = |document: &Document| {
                has_section(document) && (anchor.is_empty() || has_anchor(document, anchor))
            };
            let on_disk = [workspace.root(), note.path.parent().unwrap_or(&note.path)]
                .into_iter()
                .any(|base| {
                    let file = workspace.env.resolve(Path::new(path), base);
                    file != note.path
                        && text::read(&file)
                            .is_ok_and(|text| holds(CanonFile::new(file, text).document()))
                });
            let exists = on_disk
                || canon
                    .iter()
                    .any(|file| file.path.ends_with(path) && holds(file.document()));
            found.extend((!is_memory).then(|| (with_section(literal), exists)));
        }
    }
    // "Engineering standards §4" and "api spec, section 2" name a file by its stem.
    let is_named = |file: &&CanonFile| {
        file_stem(&file.path).split(['-', '_']).all(|word| {
            word.starts_with(|c: char| c.is_ascii_digit())
                || tokens
                    .iter()
                    .any(|token| token.word.eq_ignore_ascii_case(word))
        })
    };
    if section.is_some() && found.is_empty() {
        found.extend(canon.iter().filter(is_named).map(|file| {
            (
                with_section(file_name(&file.path)),
                has_section(file.document()),
            )
        }));
    }
    // "The server handbook, Releases" names a file and one of its headings.
    let has_named_heading = |file: &&CanonFile| {
        file.document().headings().skip(1).any(|heading| {
            let title = heading
                .text
                .trim_start_matches(|c: char| !c.is_alphabetic());
            !title.is_empty() && sentence.text.contains(title) && !sentence.text.starts_with(title)
        })
    };
    if found.is_empty() && sentence.says(SOURCES) {
        let named = canon.iter().filter(is_named).filter(has_named_heading);
        found.extend(named.map(|file| (file_name(&file.path).to_owned(), true)));
    }
    found
}

fn cited_section(text: &str) -> Option<&str> {
    let after = ["§", "section ", "Section ", "sec. "]
        .iter()
        .find_map(|mark| text.split_once(mark))?
        .1;
    section_number(after)
}

/// A numbered heading, or in a document that numbers none, a heading at that position.
fn is_in(document: &Document, number: &str) -> bool {
    let numbers: Vec<_> = document
        .headings()
        .filter_map(|heading| section_number(&heading.text))
        .collect();
    let is_subsection_of = |own: &&str| {
        number
            .strip_prefix(own)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    numbers.iter().any(is_subsection_of)
        || (numbers.is_empty()
            && number
                .parse()
                .is_ok_and(|at: usize| at <= document.headings().count()))
}

fn has_anchor(document: &Document, anchor: &str) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    anchor.starts_with('L')
        || document
            .headings()
            .any(|heading| letters(&heading.text).contains(&letters(anchor)))
}

/// Whether canon has an entry with this id, such as `DEC-PAY-004`.
fn is_defined(canon: &[CanonFile], id: &str) -> bool {
    let opens = |text: &str| {
        text.trim_start_matches(['`', '['])
            .strip_prefix(id)
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    canon.iter().any(|file| {
        opens(file_stem(&file.path))
            || (file.text.contains(id)
                && file.document().sentences.iter().any(|it| opens(&it.text)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_examples;

    #[test]
    fn a_citation_must_lead_somewhere() {
        assert_examples(
            &UNCITED_RULE,
            WORDING,
            &[
                ("docs/adr/0004-queues.md", "# Queues"),
                (
                    "specs/loans.md",
                    "# Loans\n\n## 2. Renewals\n\n- DEC-LOAN-001: no fees\n- L7: no fines",
                ),
            ],
        );
    }
}
