//! A date that depends on when the note was written: "yesterday", "next Thursday", "three weeks ago".
//!
//! The note is read months later, as if it were today. Quoted labels, habits ("each night it loads the
//! last week") and sentences that also give the date are not reported.

use std::ops::Range;

use super::{Check, Excuse};
use crate::compare::tense;
use crate::finding::{Finding, Severity};
use crate::model::locate::file_stem;
use crate::model::{Kind, Note, Workspace};
use crate::text::{Sentence, find_date};

pub(super) const CHECK: Check = Check {
    id: "relative-date",
    severity: Severity::Minor,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Write the date itself, as YYYY-MM-DD.",
    find,
};

const RELATIVE: &str = "yesterday|tonight, last night, earlier|later today, the other day $, \
    next|last|this coming? week|weekend|month|quarter|sprint|monday|tuesday|wednesday|thursday|friday|saturday|sunday, \
    next|last tue|tues|wed|thu|thurs|fri, until|till monday|tuesday|wednesday|thursday|friday $, \
    as of today|tomorrow, week|month after next $, later|earlier this year, for the next #|few|couple of? weeks|months, \
    tomorrow at|morning|afternoon|evening|night, starting|effective today|tomorrow, #|few|couple of? days|weeks|months back $, \
    next|last year|spring|summer|autumn|winter, this morning|afternoon|evening, \
    #|a|few|couple|several|some of? hours|nights|day|days|week|weeks|month|months|year|years|sprints|fortnight ago, \
    till|until the? end of the week|month|quarter|sprint, by the? end of the? week|sprint, \
    in|over|for|within the coming days|weeks|months, ist|sind|bis|ab morgen, \
    day|days|week|weeks|month|months from now|today, \
    gestern|vorgestern|übermorgen|demain|ayer|anteayer|ontem|amanhã|вчера|завтра, \
    nächste*|letzte* woche|monat|montag|dienstag|mittwoch|donnerstag|freitag, \
    semaine|mois|lundi|mardi|mercredi|jeudi|vendredi prochain*|derni*, próxima|próximo semana|mes|mês, semana|mes|mês pasad*|passad*, \
    昨天|明天|前天|下周|上周|下个月|上个月|昨日|来週|先週|来月|先月";
/// These are dates only when something is said to happen then.
const IF_AN_EVENT: &str =
    "tomorrow|tomorrow's, in about|roughly? #|a couple|few? of? weeks|days|months|week|month|fortnight";
const IF_PAST: &str = "today|recently, just now, over|at the weekend, the past week|month|few";
const EVENT: &str = "will|due|deadline|until|by|happens|starts|begins|ends|ships|lands|launches|arrives|leaves|returns, \
    joins|opens|moves|visits|resumes|finishes|meeting|demo|cutover|we'll|i'll, should arrive|land|ship|finish, \
    should be .. ready|done|back|here, tomorrow's release|patch|deploy|call|launch, \
    go|goes|going live|out|to, is|are|we're|i'm|he's|she's .. tomorrow|back|scheduled|planned, is|are in #|a, scheduled|planned|expected";
const HABITUAL: &str = "every|each|daily|nightly|weekly|monthly|whenever|always|never|usually, ^ if|when, e g, such as, \
    shows|compares|default|defaults|means|displays|filters|covers|offers, picker|preset|presets|dropdown, 每";
/// After these a period is a part of something, as in "the last week of term".
const DETERMINERS: &str = "the a its their his her your our than vs versus most least";

fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    if note.kind == Kind::Journal || find_date(file_stem(&note.path)).is_some() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for sentence in note.prose() {
        for words in relative_dates(sentence) {
            let is_anchored =
                find_date(&sentence.text).is_some() || tense::is_logged(&note.document, sentence);
            if !is_anchored
                && !sentence.text.ends_with(['?', '？'])
                && (!sentence.says(HABITUAL) || tense::is_past(sentence))
            {
                let words = crate::text::shorten(sentence.text_of(words), 30);
                let message = format!("\"{words}\" will mean another day when this is read");
                findings.push(
                    Finding::new(&CHECK, &note.path, sentence.line, words.to_lowercase(), message)
                        .quoting(sentence),
                );
            }
        }
    }
    findings
}

fn relative_dates(sentence: &Sentence) -> impl Iterator<Item = Range<usize>> {
    let tokens = sentence.tokens();
    let events = tokens.find(IF_AN_EVENT).filter(|_| sentence.says(EVENT));
    // "Recently used" and "recently added files" describe things.
    let is_adverb = |words: &Range<usize>| {
        tokens[words.start].word != "recently"
            || tokens.get(words.end).is_none_or(|next| next.pause.is_some())
            || words.start == 0
            || tokens[words.start - 1].is_among("we i has have was were")
    };
    let past = tokens.find(IF_PAST).filter(move |words| is_adverb(words) && tense::is_past(sentence));
    tokens.find(RELATIVE).chain(events).chain(past).filter(|words| {
        let follows_determiner = words.start > 0
            && tokens[words.end - 1].word != "ago"
            && tokens[words.start].pause.is_none()
            && tokens[words.start].is_among("next last this yesterday tomorrow tomorrow's today recently")
            && (tokens[words.start - 1].is_among(DETERMINERS)
                || is_possessive(&tokens[words.start - 1].word));
        let is_part = tokens.get(words.end).is_some_and(|next| next.word == "of" && next.pause.is_none());
        let is_label = tokens[words.start].pause.is_none()
            && sentence.text[tokens[words.start].span.start..].starts_with(char::is_uppercase);
        // "Readers who came yesterday get a stamp" holds on any day.
        let picks_out = tokens[tokens.clause_at(words.start).start..words.start]
            .iter()
            .any(|token| token.is_among("who whose") && token.pause.is_none());
        !follows_determiner && !is_part && !is_label && !picks_out
    })
}

fn is_possessive(word: &str) -> bool {
    word.strip_suffix("'s").is_some_and(|owner| !crate::text::is_among(owner, "it that he she"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_judges;

    #[test]
    fn dates_are_found_and_other_uses_of_the_words_are_not() {
        assert_judges(
            &CHECK,
            &[],
            &[
                "The cutover starts in two weeks.",
                "Mia is back tomorrow.",
                "We moved hosts a couple of months ago.",
                "I fixed it today.",
                "Training is the week after next.",
                "Mia is away for the next two weeks.",
                "The scanners should arrive in about a month.",
                "As of today the annex is closed.",
                "We moved the shelves over the weekend.",
                "Mia wants it by end of week.",
                "She asked two days back.",
                "Der Umzug ist nächste Woche.",
                "我们下周发布。",
            ],
            &[
                "Fines are settled in the last week of term.",
                "The export covers yesterday's loans.",
                "Links expire in 7 days.",
                "The clerk's next Monday shift comes from the rota.",
                "Readers who came yesterday get a stamp.",
                "The annex is closed over the weekend.",
                "On 2031-01-05 Mia said that it ships next week.",
                "Evict the least recently used entry.",
                "Shortcuts pay off today but none pay tomorrow.",
                "The Last Month tab is slow.",
                "Reports default to this month.",
            ],
        );
    }
}
