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
use crate::text::{Role, Sentence, find_date, is_among, shorten};

pub(super) const CHECK: Check = Check {
    id: "relative-date",
    severity: Severity::Minor,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Write the date itself, as YYYY-MM-DD.",
    find,
};

const RELATIVE: &str = "yesterday|tonight|tonight's, last night, earlier|later today, the other day|week $, # mondays|tuesdays|wednesdays|thursdays|fridays ago, \
    next|last|this coming? week|weekend|month|quarter|sprint|monday|tuesday|wednesday|thursday|friday|saturday|sunday, \
    next|last tue|tues|wed|thu|thurs|fri, until|till monday|tuesday|wednesday|thursday|friday next? $, \
    upcoming|coming monday|tuesday|wednesday|thursday|friday|weekend, # days|weeks|months away $, for the rest of the week|month|sprint, \
    next|last january|february|march|april|june|july|august|september|october|november|december, \
    as of today|tomorrow, week|month after next $, later|earlier this year, for the next #|few|couple of? weeks|months, in|within|over the next few|couple of? days|weeks|months, \
    tomorrow at|morning|afternoon|evening|night, starting|effective today|tomorrow, #|few|couple of? hours|days|weeks|months back $, \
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
const IF_AN_EVENT: &str = "tomorrow|tomorrow's, in about|roughly? #|a couple|few? of? weeks|days|months|week|month|fortnight";
const IF_PAST: &str = "today|recently|yesterday's|today's, last|this week's|month's|night's|morning's, just now, \
    over|at the weekend, the past week|month|few";
/// These are dates when they belong to one occasion, and a timetable otherwise.
const IF_ONCE: &str = "on|by monday|tuesday|wednesday|thursday|friday|saturday|sunday, at|by the? end of the week|month|quarter";
const ONE_OCCASION: &str = "i'll|we'll|he'll|she'll, i|we|he|she will, i|we|he|she need|needs|want|wants, is|are|be back, back from|on";
const EVENT: &str = "will|due|deadline|until|by|happens|starts|begins|ends|ships|lands|launches|arrives|leaves|returns, \
    joins|opens|closes|moves|visits|resumes|finishes|meeting|demo|cutover|we'll|i'll|he'll|she'll|he'd|she'd, should arrive|land|ship|finish, \
    should be .. ready|done|back|here, tomorrow's release|patch|deploy|call|launch, \
    go|goes|going live|out|to, is|are|we're|i'm|he's|she's .. tomorrow|back|scheduled|planned, is|are in #|a, scheduled|planned|expected";
const HABITUAL: &str = "every|each|daily|nightly|weekly|monthly|whenever|always|never|usually|mostly|often|typically, ^ if|when, e g, such as, \
    shows|compare|compares|default|defaults|means|displays|filters|covers|offers|treats, \
    is|are shown|listed|generated|highlighted|counted, reader|someone|anyone|whoever .. from now, someone|anyone|whoever reading|reads, picker|preset|presets|dropdown, 每, \
    template|macro|banner|subject|label|tooltip|wording .. says|reads|promises|tells";
/// After these a period is a part of something, as in "the last week of term".
const DETERMINERS: &str = "the a its their his her your our than vs versus most least";

fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    if note.kind == Kind::Journal || find_date(file_stem(&note.path)).is_some() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for sentence in note.prose() {
        for words in candidates(sentence).filter(|words| is_date(sentence, words)) {
            let is_anchored =
                find_date(&sentence.text).is_some() || tense::is_logged(&note.document, sentence);
            if is_anchored || holds_on_any_day(sentence) {
                break;
            }
            let words = shorten(sentence.text_of(words), 30);
            let message = format!("\"{words}\" will mean another day when this is read");
            findings.push(
                Finding::new(
                    &CHECK,
                    &note.path,
                    sentence.line,
                    words.to_lowercase(),
                    message,
                )
                .quoting(sentence),
            );
        }
    }
    findings
}

fn holds_on_any_day(sentence: &Sentence) -> bool {
    let is_conditional = || sentence.says("if|unless") && !sentence.says("i|we|i'll|we'll|will");
    // A row that explains a value, and a list of the choices in a menu.
    let is_legend = (sentence.role == Role::TableRow && sentence.text.starts_with('`'))
        || sentence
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
    let picks_out = tokens[clause.start..start]
        .iter()
        .any(|it| it.is_among("who whose") && it.pause.is_none())
        || (tokens[clause.start].is_among("a an any")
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
                "The stocktake ran on Tuesday and took four hours.",
                "We need the fix by Friday.",
                "Omar said he'd reply in a few days.",
                "Yesterday's deploy broke the kiosk.",
                "Deploy the fix tomorrow.",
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
                "Backups run on Sunday at 02:00.",
                "Mia said that releases go out on Thursday.",
                "The template says that we will reply tomorrow.",
                "Reports default to this month.",
                "The statement for last month is generated on the 3rd.",
                "Readers mostly ask about yesterday.",
                "Ranges: today, yesterday, last week.",
                "Run the due-this-week query.",
                "Name things so that a reader two years from now can follow.",
                "| Value | Meaning |\n|---|---|\n| `7d` | last week |",
                "Today, the newly painted annex holds the maps.",
            ],
        );
    }
}
