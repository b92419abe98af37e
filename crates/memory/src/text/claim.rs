//! Whether a sentence claims that a thing it names is in the project now. Only such a claim can be out of date.

use std::ops::Range;

use super::tense::{NOT_YET, is_logged};
use crate::text::lexicon::Class;
use crate::text::wording::list;
use crate::text::words::Setting;
use crate::text::{Document, Role, Sentence, Token};

const WORDING: &str = include_str!("../../data/wording/claim.txt");
const GONE: &str = list(WORDING, "gone");
const NOT_NOW: &str = list(WORDING, "not-now");
const ILLUSTRATION: &str = list(WORDING, "illustration");
const ELSEWHERE: &str = list(WORDING, "elsewhere");
const ABSENT: &str = list(WORDING, "absent");
const CREATION: &str = list(WORDING, "creation");
const PAST_SECTION: &str = list(WORDING, "past-section");

/// Whether `name` is presented as being in this project today, and not as gone, planned, forbidden, an example
/// or somebody else's. Any hint anywhere in the sentence counts against it.
pub(crate) fn is_about_today(document: &Document, sentence: &Sentence, name: &str) -> bool {
    let (tokens, named) = (sentence.tokens(), sentence.tokens_of(name));
    is_taken_for_granted(document, sentence, name)
        && !tokens
            .find(NOT_YET)
            .any(|cue| !tokens.follows(cue.start, "you"))
        && !tokens
            .find(ILLUSTRATION)
            .any(|cue| !points_to_example(sentence, &cue, &named))
        && !document
            .context_of(sentence)
            .any(|it| !matches!(it.role, Role::Heading(_)) && it.says(NOT_YET))
        && !is_logged(document, sentence)
}

/// The same for a name that history shows to have been real. It is then no plan and seldom an example, so
/// only wording that bears on the name itself excuses it.
pub(crate) fn is_taken_for_granted(document: &Document, sentence: &Sentence, name: &str) -> bool {
    let (tokens, named) = (sentence.tokens(), sentence.tokens_of(name));
    let is_just_after = |phrases| {
        tokens
            .find(phrases)
            .any(|cue| cue.start <= named.start && named.start.saturating_sub(cue.end) <= 4)
    };
    !(says_gone(sentence, &named)
        || is_just_after(ILLUSTRATION)
        || is_just_after(CREATION)
        || sentence.says(ELSEWHERE)
        || sentence.text.contains("~~")
        || is_denied(sentence, &named)
        || is_hedged(sentence, &named)
        || points_to_successor(sentence, name)
        || is_taken_back(document, sentence)
        || stands_in_history(document, sentence))
}

fn is_denied(sentence: &Sentence, named: &Range<usize>) -> bool {
    // "Don't look for `a.py`, `b.py` or `c.py`" denies all three.
    let opens_clause = |token: &Token| {
        token
            .pause
            .is_some_and(|pause| pause != ',' || token.setting != Setting::Code)
    };
    let clause_start = sentence
        .tokens()
        .iter()
        .take(named.start + 1)
        .rposition(opens_clause);
    (clause_start.unwrap_or(0)..named.start).any(|at| denies_existence(sentence, at))
        || sentence.says(ABSENT)
}

/// "`a.py` -> `b.py`".
fn points_to_successor(sentence: &Sentence, name: &str) -> bool {
    sentence.text.split_once(name).is_some_and(|(_, rest)| {
        ["→", "->", "=>"]
            .iter()
            .any(|arrow| rest.trim_start_matches(['`', ' ']).starts_with(arrow))
    })
}

/// "It was removed in March" often follows the sentence that names it.
fn is_taken_back(document: &Document, sentence: &Sentence) -> bool {
    let paragraph = document.paragraph_of(sentence);
    let next = paragraph
        .iter()
        .skip_while(|other| !std::ptr::eq(*other, sentence))
        .nth(1);
    next.is_some_and(|next| {
        next.says("^ it|it's|this|that|they|both|now|since|removed|deleted, 已") && next.says(GONE)
    })
}

/// Whether its heading or introduction makes it a record of the past, an example or a prohibition.
fn stands_in_history(document: &Document, sentence: &Sentence) -> bool {
    let is_past = |context: &Sentence| match context.role {
        Role::Heading(_) => context.says(PAST_SECTION) || context.opens_with_date(),
        _ => [
            GONE,
            ILLUSTRATION,
            ELSEWHERE,
            "^ never|don't|avoid, ^ do not",
        ]
        .iter()
        .any(|it| context.says(it)),
    };
    document
        .paragraph_of(sentence)
        .first()
        .is_some_and(Sentence::opens_with_date)
        || document.context_of(sentence).any(is_past)
}

/// "Don't edit `a.py`" and "mail that can't be sent goes to `a.py`" take the file for granted.
fn denies_existence(sentence: &Sentence, at: usize) -> bool {
    let tokens = sentence.tokens();
    let is_adjective = tokens[at].word == "banned"
        && tokens
            .get(at + 1)
            .is_some_and(|next| next.setting == Setting::Plain && next.pause.is_none());
    tokens[at].class == Class::Negator
        && !is_adjective
        && !tokens.follows(at, "that which who")
        && !tokens
            .get(at + 1)
            .is_some_and(|verb| verb.is_among("edit touch modify change lower raise forget skip"))
}

/// Whether a word of removal is about the thing named, and not about what that thing does.
fn says_gone(sentence: &Sentence, named: &Range<usize>) -> bool {
    let tokens = sentence.tokens();
    let is_plain_word = |at: usize| {
        tokens.get(at).is_some_and(|it| {
            it.class == Class::Content
                && it.setting == Setting::Plain
                && it.word.is_ascii()
                && !named.contains(&at)
        })
    };
    tokens.find(GONE).any(|cue| {
        let next = tokens.get(cue.end).filter(|next| next.pause.is_none());
        // "Spam is removed in `filter.rs`", "`seed.sh` is used to fill the database".
        let is_routine = tokens.follows(cue.start, "is are be get gets")
            && (tokens[cue.start].word == "used"
                || (cue.end <= named.start && next.is_some_and(|next| next.is_among("in inside"))));
        // "`purge.py` skips archived rows".
        let is_adjective = cue.start > named.end
            && tokens[cue.start].pause.is_none()
            && tokens[cue.start].word.ends_with("ed")
            && (is_plain_word(cue.start - 1) || tokens.follows(cue.start, "for of on"))
            && is_plain_word(cue.end)
            && next.is_some_and(|next| next.word.ends_with('s'));
        // "Until the importer is replaced".
        let is_awaited = cue.start > named.end
            && tokens[named.end..cue.start]
                .iter()
                .any(|it| it.word == "until")
            && tokens.follows(cue.start, "is are gets");
        // "The count comes from `a.yaml` and gets reverted", "`a.py` decides which rows are dropped".
        let is_other_subject = tokens.follows(cue.start, "is are get gets")
            && tokens[cue.start].ends_in_ed()
            && tokens.get(named.end..cue.start).is_some_and(|between| {
                between
                    .iter()
                    .any(|it| it.is_among("where how when whether because if why what"))
                    || tokens.follows(cue.start, "get gets")
                    || (tokens.follows(cue.start, "are")
                        && cue.start > named.end + 2
                        && is_plain_word(cue.start - 2))
            });
        !is_routine && !is_adjective && !is_awaited && !is_other_subject
    })
}

/// "See `cart.ts` for an example" claims that the file is there.
fn points_to_example(sentence: &Sentence, cue: &Range<usize>, named: &Range<usize>) -> bool {
    cue.start >= named.end
        && sentence.tokens()[cue.start].word.starts_with("example")
        && sentence.says("for|has|as an|a|the .. example, for|has examples")
}

/// Whether a common word puts the name in another time. After the name it must follow closely.
fn is_hedged(sentence: &Sentence, named: &Range<usize>) -> bool {
    let tokens = sentence.tokens();
    let clause = tokens.clause_at(named.start);
    tokens
        .find(NOT_NOW)
        .filter(|cue| clause.contains(&cue.start))
        .any(|cue| {
            if cue.start < named.end {
                return !is_about_another(sentence, cue.start, named.start);
            }
            let is_contrast = cue.len() > 1;
            let is_joined = tokens[named.end..cue.start]
                .iter()
                .any(|token| token.is_among("and or with"));
            let is_aside = tokens[named.end..=cue.start]
                .iter()
                .any(|token| token.pause.is_some());
            !is_contrast
                && !is_joined
                && cue.start <= named.end + 2
                && (!is_aside || tokens[cue.start].is_among("old legacy dead stale"))
        })
}

/// Whether the word at `cue` belongs to something other than the name that follows at `named`.
fn is_about_another(sentence: &Sentence, cue: usize, named: usize) -> bool {
    let tokens = sentence.tokens();
    let between = tokens.get(cue + 1..named).unwrap_or_default();
    // "Old cards are read by `a.py`", "cards that were lost go through `a.py`".
    let is_put_to_work = || {
        let is_passive = |words: &[Token]| {
            words[0].is_among("is are")
                && words[1].ends_in_ed()
                && words[2].is_among("by with through via")
        };
        between.windows(3).any(is_passive)
            || tokens
                .find("go|goes through, ^ use|run")
                .any(|verb| cue < verb.start && verb.end <= named)
    };
    // "Rename a branch | `a.py`" gives the tool for a task.
    let is_task = tokens[cue].is_among("delete remove rename drop")
        && !between.is_empty()
        && tokens.get(named).is_some_and(|it| it.pause == Some('|'));
    tokens.follows(cue, "you")
        || is_task
        || ((tokens[cue].is_among("old legacy dead stale")
            || tokens.follows(cue, "that which who"))
            && is_put_to_work())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_claim(text: &str) -> bool {
        let document = Document::parse(text);
        is_about_today(&document, &document.sentences[0], "a/b.py")
    }

    #[test]
    fn a_word_about_something_else_excuses_nothing() {
        for text in [
            "Spam is removed in `a/b.py`.",
            "`a/b.py` is used to fill the database.",
            "`a/b.py` skips archived rows.",
            "See a/b.py for an example.",
            "If you want to add a branch library, edit `a/b.py`, otherwise nothing will load.",
            "Fines: a/b.py (it was hard to get right).",
            "`a/b.py` raises instead of returning.",
            "Mail that can't be sent goes to `a/b.py`.",
            "Don't edit `a/b.py`.",
            "When results look stale, run a/b.py.",
            "Use `a/b.py` until the importer is replaced.",
            "Use a/b.py and the old cable.",
            "You will find it in `a/b.py`.",
            "Old cards that were typed in are loaded by `a/b.py`.",
            "For legacy readers, use `a/b.py`.",
            "| Rename a shelf | `a/b.py` |\n|---|---|",
            "The count comes from `a/b.py`, so a manual change gets reverted.",
            "`a/b.py` decides when a hold is dropped.",
        ] {
            assert!(is_claim(text), "{text}");
        }
    }

    #[test]
    fn a_plan_or_a_date_beside_a_real_name_does_not_excuse_it() {
        for text in [
            "Fines are in `a/b.py`, and we plan to cache them.",
            "## Layout (checked 2031-01-02)\n\nSee a/b.py.",
        ] {
            let document = Document::parse(text);
            let sentence = document.sentences.last().unwrap();
            assert!(
                is_taken_for_granted(&document, sentence, "a/b.py"),
                "{text}"
            );
            assert!(!is_about_today(&document, sentence, "a/b.py"), "{text}");
        }
    }

    #[test]
    fn a_name_that_is_put_in_another_time_is_no_claim() {
        for text in [
            "`a/b.py` is removed.",
            "`a/b.py` used to fill the database.",
            "The `a/b.py` importer was slow.",
            "`a/b.py` (legacy)",
            "`a/b.py` went away with the fax.",
            "Older tickets mention a/b.py.",
            "Logs from before the move mention a/b.py.",
            "Old releases use `a/b.py`.",
            "| Delete | `a/b.py` |\n|---|---|",
            "Use `c.py` instead of `a/b.py`.",
            "Name it by its job, for example `a/b.py`.",
        ] {
            assert!(!is_claim(text), "{text}");
        }
    }
}
