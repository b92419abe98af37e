//! The words at the top of a note that say it has been replaced.
//!
//! The same words also describe parts, prices and browsers, so a mark must be a label, a fragment with no
//! subject of its own, or a sentence about "this note".

use std::ops::Range;

use super::{NOTE_WORDS, refers_to_note};
use crate::compare::tense::has_past_form;
use crate::model::{Kind, Note};
use crate::text::lexicon::Class;
use crate::text::words::Setting;
use crate::text::{Sentence, Token, find_date};

/// As a label, these can only be about the text that follows.
const PLAIN_MARKS: &str = "superseded|obsolete|obsoleted|outdated|deprecated|veraltet|überholt|obsolète|obsoleto, out of date, \
    no longer current|valid|applies|accurate|relevant|true|used, historical only, 已废弃|已过时|已被取代|已作废";
/// These are marks only in capitals, or when said of "this note".
const WEAK_MARKS: &str = "stale|retired|replaced|archived|abandoned|historical|scrapped";
const DISMISSALS: &str = "^ ignore|disregard this note|file|plan $, ^ ignore|disregard the rest of this, ^ abandoned|dropped in favour|favor, \
    ^ do not use $ superseded|replaced|obsolete|outdated, kept|left|here .. for history|historical|posterity, kept|left .. for the record";
/// Wording that sends the reader elsewhere, or tells of the decision that ended the note.
const TURNS_AWAY: &str = "superseded|ignore|disregard|below|history|posterity, ^ see|read|use|follow .. instead, ^ see|read, \
    please see|read, kept|left .. for, ^ dropped|abandoned|scrapped|shelved|rejected in favour|favor, \
    this note|memory|file|plan|approach|design|is|was, we went|ended|chose|decided|switched|moved|dropped|abandoned|no, \
    we .. instead";
/// After a label, wording that makes the note its subject.
const OF_THE_NOTE: &str = "^ see|read|ignore|disregard|kept|replaced, superseded by, \
    this|below|note|plan|idea|draft|design|approach|proposal";
/// Beside a mark, this shows that part of the note holds.
const LIVES_ON: &str = "still|must|except|partly|partially, the rest holds|stands|applies";
const AUXILIARIES: &str = "is was has have been now since all";
const ROUTINE: &str = "every|each|whenever|when|if|automatically";

pub(crate) struct Mark<'a> {
    pub(crate) sentence: &'a Sentence,
    /// False for "Deprecated: the v1 API", which may be news worth keeping.
    pub(crate) is_certain: bool,
}

impl<'a> Mark<'a> {
    pub(crate) fn on(note: &'a Note) -> Option<Self> {
        if note.kind != Kind::Note {
            return None;
        }
        let sentences = &note.document.sentences;
        let field = |key: &str| {
            let line = note.document.frontmatter.as_ref()?.field(key)?.line;
            sentences.iter().find(|sentence| sentence.line == line)
        };
        if let Some(sentence) = field("superseded_by").or_else(|| field("superseded-by")) {
            return Some(Self {
                sentence,
                is_certain: true,
            });
        }
        let opening = || note.prose().take(3);
        let is_about_itself = || {
            opening()
                .next()
                .is_some_and(|first| first.says("^ this is|was|has"))
        };
        let candidates = ["status", "description"]
            .into_iter()
            .filter_map(field)
            .chain(opening());
        let (sentence, form) = candidates
            .filter_map(|it| Some((it, form_of(it)?)))
            .find(|(_, form)| !matches!(form, Form::Pronoun) || is_about_itself())?;
        let is_certain = match form {
            _ if note
                .document
                .paragraph_of(sentence)
                .iter()
                .any(|it| it.says(LIVES_ON)) =>
            {
                false
            }
            Form::News => false,
            Form::Label { is_alone: true } | Form::Statement | Form::Pronoun => true,
            Form::Fragment { is_shouted } if is_shouted || refers_to_note(&sentence.text) => true,
            _ => [sentence]
                .into_iter()
                .chain(opening())
                .any(|it| it.says(TURNS_AWAY)),
        };
        Some(Self {
            sentence,
            is_certain,
        })
    }
}

enum Form {
    /// "OBSOLETE: ...".
    Label { is_alone: bool },
    /// "Deprecated: the v1 feed" is about the feed, whatever the sentences after it say.
    News,
    /// "Superseded by the queue design."
    Fragment { is_shouted: bool },
    /// "This plan was replaced."
    Statement,
    /// "It has since been replaced", which is a mark only in a note that opens with "This".
    Pronoun,
}

fn form_of(sentence: &Sentence) -> Option<Form> {
    let tokens = sentence.tokens();
    let plain = tokens.find(PLAIN_MARKS).map(|words| (words, true));
    let mut marks = plain.chain(tokens.find(WEAK_MARKS).map(|words| (words, false)));
    let marked = marks.find_map(|(words, is_plain)| {
        let opens = tokens[..words.start]
            .iter()
            .all(|it| it.is_among("status update note") || find_date(&it.word).is_some())
            || sentence.text[..tokens[words.start].span.start]
                .trim_end()
                .ends_with("~~");
        if opens {
            as_opening(sentence, words, is_plain)
        } else {
            as_predicate(sentence, words, is_plain)
        }
    });
    marked.or_else(|| {
        tokens
            .find(DISMISSALS)
            .any(|words| is_of_itself(sentence, words.start))
            .then_some(Form::Statement)
    })
}

fn as_opening(sentence: &Sentence, words: Range<usize>, is_plain: bool) -> Option<Form> {
    let tokens = sentence.tokens();
    let is_shouted = sentence.is_shouted(words.clone());
    let end = words.end + usize::from(tokens.precedes(words.end - 1, "note plan"));
    // "Out of date, a certificate blanks the kiosk" goes on to name its subject.
    let has_subject = tokens[end..].iter().any(|it| {
        it.pause == Some(',')
            && (it.is_among("a an the any they it") || it.setting == Setting::Code)
    });
    if (has_subject && !is_shouted)
        || (tokens.find(ROUTINE).any(|it| it.start >= end) && !tokens.pauses_at(end))
    {
        return None;
    }
    // "Deprecated as of v4: the sync client" names its subject last.
    let has_subject_later = !is_shouted
        && tokens[(end + 1).min(tokens.len())..]
            .iter()
            .any(|it| it.pause == Some(':') && it.word == "the");
    let goes_on = tokens.precedes(end - 1, "by since as on after now see")
        || tokens
            .get(end)
            .is_some_and(|it| find_date(&it.word).is_some());
    if tokens.pauses_at(end) {
        let is_news = end == words.end && names_a_part(sentence, end);
        let form = if is_news {
            Form::News
        } else {
            Form::Label {
                is_alone: end == tokens.len(),
            }
        };
        return (is_plain || is_shouted).then_some(form);
    }
    (goes_on && !has_subject_later && (is_plain || is_shouted || names_successor(sentence, end)))
        .then_some(Form::Fragment { is_shouted })
}

/// Whether the label that ends at `end` is followed by a subject other than the note.
fn names_a_part(sentence: &Sentence, end: usize) -> bool {
    let tokens = sentence.tokens();
    let is_subject = |it: &Token| {
        it.is_among("the a an our all") || (it.class == Class::Content && !it.ends_in_ed())
    };
    // "Superseded" is seldom said of a part, so a whole clause after it gives the reason.
    let gives_reason = tokens.follows(end, "superseded")
        && (tokens.get(end).is_some_and(|it| it.class == Class::Content)
            || tokens[end..]
                .iter()
                .any(|it| has_past_form(it) || it.is_among("is are has have now")));
    tokens.get(end).is_some_and(is_subject) && !gives_reason && !sentence.says(OF_THE_NOTE)
}

fn as_predicate(sentence: &Sentence, words: Range<usize>, is_plain: bool) -> Option<Form> {
    let tokens = sentence.tokens();
    let verb = (0..words.start)
        .rev()
        .take_while(|at| tokens[*at].is_among(AUXILIARIES))
        .last()?;
    let is_past = tokens[verb..words.start]
        .iter()
        .any(|it| it.is_among("was been now"));
    if sentence.says(ROUTINE) || !(is_plain || is_past || tokens.pauses_at(words.end)) {
        return None;
    }
    let start = tokens[..verb]
        .iter()
        .rposition(|token| token.pause.is_some())?;
    let form = match &tokens[start..verb] {
        [pronoun] if pronoun.is_among("this it") => Form::Pronoun,
        [this, noun] | [this, _, noun] if this.word == "this" && noun.is_among(NOTE_WORDS) => {
            Form::Statement
        }
        _ => return None,
    };
    // "This is deprecated in v4" and "this plan is outdated in one respect" leave the note standing.
    (is_past || !tokens.precedes(words.end - 1, "in for regarding")).then_some(form)
}

/// Whether what follows "replaced" is another note or design, and not "by hand".
fn names_successor(sentence: &Sentence, from: usize) -> bool {
    let rest = &sentence.tokens()[from..];
    rest.first()
        .is_some_and(|by| by.word == "by" && refers_to_note(&sentence.text[by.span.end..]))
        || rest
            .iter()
            .any(|token| token.is_among(NOTE_WORDS) || token.is_among("adr spec decision"))
}

/// "Kept for history" has no subject but the note, and "invoices are kept for the record" has.
fn is_of_itself(sentence: &Sentence, at: usize) -> bool {
    let before = &sentence.tokens()[..at];
    let subject = &before[before
        .iter()
        .rposition(|it| it.pause.is_some())
        .unwrap_or(0)..];
    sentence.tokens().pauses_at(at)
        || subject.iter().all(|it| {
            it.is_among("this the it it's is only just now and") || it.is_among(NOTE_WORDS)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::with_note;

    #[test]
    fn a_mark_is_certain_only_when_it_is_about_the_whole_note() {
        for (text, expected) in [
            ("Outdated, see the rota in the calendar instead.", true),
            ("OBSOLETE: dropped in favour of kiosks.", true),
            ("Obsolete: we went with kiosks.", true),
            ("SUPERSEDED: fees are flat now.", true),
            (
                "Deprecated: the paper feed. Partners should call the new one instead.",
                false,
            ),
            (
                "Out of date: the hall thermostat. See Omar for readings.",
                false,
            ),
            ("Superseded: the 2019 lending guideline.", false),
            ("Superseded: the kiosk took over.", true),
            (
                "No longer used: paper cards. See Omar for the leftovers.",
                false,
            ),
            (
                "Deprecated since v4. Readers see a banner on the old form.",
                false,
            ),
            (
                "OBSOLETE: we moved to chips. Scanners must accept cards.",
                false,
            ),
        ] {
            let found = with_note(&[("notes/a.md", text)], |note, _| {
                Mark::on(note).map(|it| it.is_certain)
            });
            assert_eq!(found, Some(expected), "{text}");
        }
    }
}
