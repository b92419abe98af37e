//! A date that depends on when the note was written: "yesterday", "next Thursday", "three weeks ago".
//!
//! The note is read months later, as if it were today. Quoted labels, habits ("each night it loads the
//! last week") and sentences or notes whose title also gives the date are not reported.

use std::ops::Range;

use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Kind, Note, Workspace};
use crate::rules::RELATIVE_DATE;
use crate::text::tense;
use crate::text::wording::list;
use crate::text::{Role, Sentence, find_date, is_among, shorten};

const WORDING: &str = include_str!("../../data/wording/relative-date.txt");
const RELATIVE: &str = list(WORDING, "relative");
const IF_AN_EVENT: &str = list(WORDING, "if-an-event");
const IF_PAST: &str = list(WORDING, "if-past");
const IF_ONCE: &str = list(WORDING, "if-once");
const ONE_OCCASION: &str = list(WORDING, "one-occasion");
const EVENT: &str = list(WORDING, "event");
const HABITUAL: &str = list(WORDING, "habitual");
/// After these a period is a part of something, as in "the last week of term".
const DETERMINERS: &str = "the a its their his her your our than vs versus most least";

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let titles = [
        Some(file_stem(&note.path)),
        note.document.field("name"),
        note.document.field("description"),
    ];
    if note.kind == Kind::Journal
        || titles
            .into_iter()
            .flatten()
            .any(|it| find_date(it).is_some())
    {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for sentence in note
        .prose()
        .filter(|it| it.is_new && it.role != Role::TableRow)
    {
        for words in candidates(sentence).filter(|words| is_date(sentence, words)) {
            let is_anchored =
                find_date(&sentence.text).is_some() || tense::is_logged(&note.document, sentence);
            if is_anchored || holds_on_any_day(sentence) {
                break;
            }
            let words = shorten(sentence.text_of(words), 30);
            let message = format!("\"{words}\" will mean another day when this is read");
            findings.push(
                RELATIVE_DATE
                    .at(&note.path, sentence.line, words.to_lowercase(), message)
                    .quoting(sentence),
            );
        }
    }
    findings
}

fn holds_on_any_day(sentence: &Sentence) -> bool {
    let is_conditional = || sentence.says("if|unless") && !sentence.says("i|we|i'll|we'll|will");
    // A list of the choices in a menu.
    let is_legend = sentence
        .tokens()
        .find("^ today|yesterday $, ^ last|this|next week|month|year $")
        .count()
        >= 3;
    is_legend
        || sentence.text.ends_with(['?', '？'])
        || (is_conditional() && sentence.tokens()[0].word == "if")
        || (sentence.says(HABITUAL) && !tense::is_past(sentence))
        || (is_conditional() && sentence.says("today") && sentence.says("tomorrow"))
}

/// The wording that is a date in a sentence of this tense.
fn candidates(sentence: &Sentence) -> impl Iterator<Item = Range<usize>> {
    let tokens = sentence.tokens();
    // "Deploy it tomorrow", but not "tabs for today and tomorrow".
    let closes_order = |words: &Range<usize>| {
        tokens[words.start].word == "tomorrow"
            && words.end == tokens.len()
            && !tokens.follows(words.start, "for of and or about")
            && !sentence.has_negator()
            && !sentence.says("today")
    };
    let events = tokens
        .find(IF_AN_EVENT)
        .filter(move |words| sentence.says(EVENT) || closes_order(words));
    // "Recently used" and "recently added files" describe things.
    let is_adverb = |words: &Range<usize>| {
        tokens[words.start].word != "recently"
            || tokens.pauses_at(words.end)
            || words.start == 0
            || tokens.follows(words.start, "we i has have we've i've was were")
    };
    let past = tokens
        .find(IF_PAST)
        .filter(move |words| is_adverb(words) && tense::is_past(sentence));
    let once = tokens.find(IF_ONCE).filter(|words| {
        let follows_event = tense::past_verb(sentence).is_some_and(|verb| {
            (verb + 1..verb + 5).contains(&words.start)
                && !tokens[verb].is_among("said told agreed decided asked confirmed")
        });
        sentence.role == Role::Prose && (follows_event || sentence.says(ONE_OCCASION))
    });
    tokens.find(RELATIVE).chain(events).chain(past).chain(once)
}

/// False for a part of something, a label, and a description that picks things out.
fn is_date(sentence: &Sentence, words: &Range<usize>) -> bool {
    let (tokens, start) = (sentence.tokens(), words.start);
    let runs_on = !tokens.pauses_at(start);
    let follows_determiner = runs_on
        && tokens[words.end - 1].word != "ago"
        && tokens[start].is_among("next last this yesterday tomorrow tomorrow's today recently")
        && (tokens.follows(start, DETERMINERS) || is_possessive(&tokens[start - 1].word));
    // "Readers who came yesterday get a stamp" and "a card issued a year ago is void" hold on any day.
    let clause = tokens.clause_at(start);
    let picks_out = tokens[clause.start..start].iter().any(|it| {
        it.pause.is_none()
            && (it.is_among("who whose")
                || (it.word == "that" && tokens[clause.start].is_among("a an any")))
    }) || (tokens[clause.start].is_among("a an any")
        && runs_on
        && tokens[start - 1].ends_in_ed()
        && tokens.precedes(words.end - 1, "is"));
    let is_label = runs_on
        && (sentence.is_capitalised(start)
            || sentence.text[..tokens[start].span.start].ends_with('-'));
    !follows_determiner && !tokens.precedes(words.end - 1, "of") && !is_label && !picks_out
}

fn is_possessive(word: &str) -> bool {
    word.strip_suffix("'s")
        .is_some_and(|owner| !is_among(owner, "it that he she"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_examples;

    #[test]
    fn dates_are_found_and_other_uses_of_the_words_are_not() {
        assert_examples(&RELATIVE_DATE, WORDING, &[]);
    }
}
