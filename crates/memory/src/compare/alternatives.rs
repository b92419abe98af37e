//! Disagreements without a number or a "not": an opposite word, another choice, a waived condition.

use super::conflict::{Conflict, Strictness};
use super::{ratio, shared, sorted};
use crate::text::lexicon::{Class, Term, push_terms, term_of};
use crate::text::words::Setting;
use crate::text::{Sentence, Token};

/// Each word before a slash is the opposite of each word after it.
const OPPOSITES: &str = "enabled enable on/disabled disable off, required mandatory/optional, ascending/descending, \
    inclusive/exclusive, included include includes/excluded exclude excludes, synchronous synchronously/asynchronous asynchronously, \
    public/private, true/false, uppercase/lowercase, accepted accept accepts/rejected reject rejects refused, \
    manual manually/automatic automatically, tabs/spaces, shown visible displayed/hidden masked, \
    kept keep keeps retained/discarded discard dropped deleted purged, trust trusted honoured honored/ignore ignored, \
    encrypted/unencrypted plaintext, mutable editable/immutable, sensitive/insensitive, online/offline, \
    gross/net, sequentially serially/concurrently parallel, up/down";
/// These say the same when the words around them change places.
const ORDERINGS: &str = "before/after, newest/oldest, first/last, highest/lowest, earliest/latest";
const PLACED: &str = "is|are stored|hosted|tracked|served|handled|processed|managed|deployed|sent|built in|on|by|via|through|with";

pub(super) fn opposite_word(ours: &Sentence, theirs: &Sentence, strictness: Strictness) -> Option<Conflict> {
    let (our_size, their_size) = (ours.terms().len(), theirs.terms().len());
    let rest = shared(ours.terms(), theirs.terms()) + 1;
    let is_alike = ratio(rest, our_size.max(their_size)) >= 0.75;
    let is_excerpt =
        strictness == Strictness::Copy && rest >= 4 && ratio(rest, our_size.min(their_size)) >= 0.75;
    let lead = |sentence: &Sentence, at: usize| {
        sentence.tokens()[..at].iter().rev().find_map(|token| term_of(&token.word))
    };
    let search = |list: &'static str, is_ordering: bool| {
        let pairs = list.split(", ").filter_map(|pair| pair.split_once('/'));
        pairs.flat_map(|(a, b)| [(a, b), (b, a)]).find_map(|(our, their)| {
            let (here, there) = (position(ours, our)?, position(theirs, their)?);
            let is_one_sided = position(ours, their).is_none() && position(theirs, our).is_none();
            let is_in_place = lead(ours, here) == lead(theirs, there);
            let is_counterpart =
                if is_ordering { is_alike && is_in_place } else { is_excerpt || (is_alike && is_in_place) };
            (is_one_sided && is_counterpart).then(|| {
                Conflict::Value(ours.tokens()[here].word.clone(), theirs.tokens()[there].word.clone())
            })
        })
    };
    (is_alike || is_excerpt).then(|| search(OPPOSITES, false).or_else(|| search(ORDERINGS, true)))?
}

fn position(sentence: &Sentence, words: &str) -> Option<usize> {
    let tokens = sentence.tokens();
    (0..tokens.len()).find(|&at| {
        let ends_phrase =
            || tokens.get(at + 1).is_none_or(|next| next.pause.is_some() || next.is_among("by for to and"));
        tokens[at].is_among(words)
            && match tokens[at].word.as_str() {
                "on" | "off" => tokens.follows(at, "is are turned switched stays") && ends_phrase(),
                "up" | "down" => tokens.follows(at, "round rounds rounded"),
                _ => true,
            }
    })
}

/// "May merge without approval" against "needs approval to merge".
pub(super) fn waives(ours: &Sentence, theirs: &Sentence) -> bool {
    let object = |sentence: &Sentence, phrases| {
        let tokens = sentence.tokens();
        tokens[tokens.find(phrases).next()?.end..].iter().find_map(|token| term_of(&token.word))
    };
    let is_plain = |it: &Sentence| {
        !it.has_negator() && !it.says("rejected|refused|blocked|fails|unless|except|otherwise")
    };
    object(ours, "may|can .. without")
        .is_some_and(|waived| object(theirs, "need|needs|require|requires, only with|after") == Some(waived))
        && is_plain(ours)
        && is_plain(theirs)
}

/// "Scans are stored in Glacier" against "scans are stored in Wasabi".
pub(super) fn other_choice(ours: &Sentence, theirs: &Sentence) -> Option<Conflict> {
    let ((our_topic, our), (their_topic, their)) = (choice(ours)?, choice(theirs)?);
    let mentions = |sentence: &Sentence, name: &Token| sentence.text.to_lowercase().contains(&name.word);
    let shown = |sentence: &Sentence, name: &Token| sentence.text[name.span.clone()].to_owned();
    (our_topic == their_topic && !mentions(ours, their) && !mentions(theirs, our))
        .then(|| Conflict::Value(shown(ours, our), shown(theirs, their)))
}

/// The terms of a job, and the one thing that the sentence gives it to.
fn choice(sentence: &Sentence) -> Option<(Vec<Term>, &Token)> {
    let tokens = sentence.tokens();
    let is_name = |at: &usize| {
        tokens.get(*at).is_some_and(|it| {
            it.setting == Setting::Plain && sentence.text[it.span.clone()].starts_with(char::is_uppercase)
        })
    };
    let placed = tokens.find(PLACED).map(|words| words.end).find(is_name);
    let at = placed.or_else(|| {
        tokens.find("^ we|always? use").map(|words| words.end).find(|at| {
            tokens.get(at + 1).is_some_and(|next| next.word == "for") && tokens[*at].class == Class::Content
        })
    })?;
    let mut topic = Vec::new();
    for other in tokens.clause_at(at).filter(|other| *other != at) {
        push_terms(&tokens[other].word, &mut topic);
    }
    let is_sole = !sentence.has_negator() && !sentence.says("also|too|some|sometimes|or");
    (is_sole && topic.len() >= 2).then(|| (sorted(topic), &tokens[at]))
}
