//! Whether a sentence gives an order, reports an event, tells of a plan or is an entry in a log.

use crate::text::lexicon::Class;
use crate::text::{Document, Sentence, find_date};

pub(super) const NOT_YET: &str = "planned|planning|proposed|proposal|future|upcoming|eventually|todo|someday|roadmap, \
    plan|plans|going|want|wants to, not .. yet, consider*|evaluat*, 计划|将来|尚未|未来, geplant|prévu|previsto";
const IRREGULAR_PAST: &str = "was were had did went said took broke ran got saw told sent made came found gave left \
    lost met paid wrote threw hit began spoke agreed fell chose bought brought became caught thought heard \
    won flew drove froze spent knew forgot grew";
const SUBORDINATORS: &str = "what that which who when if because once after before";

/// Whether `sentence` is worded as a rule.
pub(crate) fn is_directive(sentence: &Sentence) -> bool {
    sentence.says("^ always|never|don't|avoid|prefer|use|no|stop, ^ do not, must|should|mustn't|shouldn't, we always|never|don't")
}

/// Whether `sentence` reports an event.
pub(crate) fn is_past(sentence: &Sentence) -> bool {
    past_verb(sentence).is_some()
}

/// The position of the verb with which the main clause reports an event.
pub(crate) fn past_verb(sentence: &Sentence) -> Option<usize> {
    let tokens = sentence.tokens();
    // "Is signed" and "the signed file" are not events; "we signed" and "Ana signed" are.
    let follows_subject = |at: usize| {
        let is_adjective = tokens[at - 1].word.ends_with('s')
            && !tokens.pauses_at(at + 1)
            && tokens[at + 1].class == Class::Content
            && tokens[at + 1].word.ends_with('s');
        tokens.follows(
            at,
            "we i he she they it has have we've i've been just recently already",
        ) || (matches!(tokens[at - 1].class, Class::Content | Class::Digits)
            && !is_adjective
            && !tokens[..at]
                .iter()
                .any(|it| it.is_among("is are be get gets don't doesn't will can must should")))
    };
    // "Mail goes through Postfix, hosted in Oslo."
    let is_aside = |at: usize| {
        tokens[at].pause == Some(',')
            && tokens.precedes(at, "in on at by across")
            && !tokens[..at].iter().any(|it| it.pause == Some(','))
    };
    let is_past = |at: &usize| match *at {
        _ if tokens[*at].is_among(IRREGULAR_PAST) => !tokens.follows(*at, "is are be get gets"),
        _ if !tokens[*at].ends_in_ed() => false,
        _ if is_aside(*at) => false,
        // "The newly painted annex".
        at if at > 1
            && tokens[at - 1].word.ends_with("ly")
            && tokens.follows(at - 1, "the a an") =>
        {
            false
        }
        0 => find_date(&sentence.text).is_some(),
        at => follows_subject(at),
    };
    let mut main_clause =
        (0..tokens.len()).take_while(|at| *at == 0 || !tokens[*at].is_among(SUBORDINATORS));
    // In "Notices are still sent" and "Loans, maps included, are free" the verb is "are".
    let is_present = main_clause
        .clone()
        .any(|at| tokens[at].is_among("is are must should can may"));
    let is_verb = |at: &usize| {
        !is_present
            || tokens[*at].is_among("was were had did")
            || tokens.follows(*at, "we i he she they")
    };
    main_clause
        .find(|at| is_past(at) && is_verb(at))
        .filter(|_| !is_directive(sentence))
}

/// Whether `sentence` is an entry in a log: it, its paragraph or its heading starts with a date.
pub(crate) fn is_logged(document: &Document, sentence: &Sentence) -> bool {
    let heading = sentence.heading.map(|index| &document.sentences[index]);
    document
        .paragraph_of(sentence)
        .first()
        .is_some_and(Sentence::opens_with_date)
        || heading.is_some_and(|heading| find_date(&heading.text).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Role;

    #[test]
    fn an_event_is_told_from_a_description() {
        let is_event = |text| is_past(&Sentence::new(text, 1, Role::Prose));
        for text in [
            "Mia signed the lease.",
            "We agreed on a date.",
            "The tests passed.",
            "Phase 4 added a kiosk.",
            "The broker fell over.",
        ] {
            assert!(is_event(text), "{text}");
        }
        for text in [
            "The lease is signed.",
            "Mia wants detailed reports.",
            "Mia doesn't want detailed reports.",
            "Bills are sent.",
            "Bills are still sent.",
            "Loans, maps included, are free.",
            "Mail goes through Postfix, hosted in Oslo.",
        ] {
            assert!(!is_event(text), "{text}");
        }
    }
}
