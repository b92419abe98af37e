//! Disagreements without a number or a "not": an opposite word, another choice, a waived condition.

use super::conflict::{Conflict, Strictness};
use super::{ratio, shared};
use crate::text::lexicon::{Class, Term, term_of};
use crate::text::words::Setting;
use crate::text::{Sentence, Token, terms_among};

/// Each word before a slash is the opposite of each word after it.
const OPPOSITES: &str = "enabled enable on/disabled disable off, required mandatory/optional, ascending/descending, \
    inclusive/exclusive, included include includes/excluded exclude excludes, synchronous synchronously/asynchronous asynchronously, \
    public/private, true/false, uppercase/lowercase, accepted accept accepts/rejected reject rejects refused, \
    manual manually/automatic automatically, tabs/spaces, shown visible displayed/hidden masked, \
    kept keep keeps retained/discarded discard dropped deleted purged, trust trusted honoured honored respected observed/ignore ignored, \
    encrypted/unencrypted plaintext, mutable editable/immutable, sensitive/insensitive, online/offline, \
    gross/net, sequentially serially/concurrently parallel, up/down";
/// These say the same when the words around them change places.
const ORDERINGS: &str = "before/after, newest/oldest, first/last, highest/lowest, earliest/latest";
const PLACED: &str = "is|are stored|hosted|tracked|served|handled|processed|managed|deployed|sent|built|hashed|signed|encrypted|powered \
    in|on|by|via|through|with";

pub(super) fn opposite_word(
    ours: &Sentence,
    theirs: &Sentence,
    strictness: Strictness,
) -> Option<Conflict> {
    let (our_size, their_size) = (ours.terms().len(), theirs.terms().len());
    let rest = shared(ours.terms(), theirs.terms()) + 1;
    let is_alike = ratio(rest, our_size.max(their_size)) >= 0.75;
    let is_excerpt = strictness == Strictness::Copy
        && rest >= 4
        && ratio(rest, our_size.min(their_size)) >= 0.75;
    let lead = |sentence: &Sentence, at: usize| {
        sentence.tokens()[..at]
            .iter()
            .rev()
            .find_map(|token| term_of(&token.word))
    };
    let object = |sentence: &Sentence, at: usize| {
        sentence.tokens()[at + 1..]
            .iter()
            .find_map(|token| term_of(&token.word))
    };
    let search = |list: &'static str, is_ordering: bool| {
        let pairs = list.split(", ").filter_map(|pair| pair.split_once('/'));
        pairs
            .flat_map(|(a, b)| [(a, b), (b, a)])
            .find_map(|(our, their)| {
                let (here, there) = (position(ours, our)?, position(theirs, their)?);
                let is_one_sided =
                    position(ours, their).is_none() && position(theirs, our).is_none();
                let is_in_place = lead(ours, here) == lead(theirs, there);
                let is_like_placed = !is_ordering || object(ours, here) == object(theirs, there);
                // "Not before" is "after".
                let is_turned = is_ordering && ours.has_negator() != theirs.has_negator();
                let is_counterpart =
                    !is_turned && ((is_alike && is_in_place) || (is_excerpt && is_like_placed));
                (is_one_sided && is_counterpart).then(|| {
                    Conflict::Value(
                        ours.tokens()[here].word.clone(),
                        theirs.tokens()[there].word.clone(),
                    )
                })
            })
    };
    (is_alike || is_excerpt)
        .then(|| search(OPPOSITES, false).or_else(|| search(ORDERINGS, true)))?
}

fn position(sentence: &Sentence, words: &str) -> Option<usize> {
    let tokens = sentence.tokens();
    (0..tokens.len()).find(|&at| {
        let ends_phrase = || {
            tokens
                .get(at + 1)
                .is_none_or(|next| next.pause.is_some() || next.is_among("by for to and"))
        };
        tokens[at].is_among(words)
            && match tokens[at].word.as_str() {
                "on" | "off" => tokens.follows(at, "is are turned switched stays") && ends_phrase(),
                "up" | "down" => tokens.follows(at, "round rounds rounded"),
                _ => true,
            }
    })
}

/// "May merge without approval" against "needs approval to merge", and "even if" against "unless".
pub(super) fn waives(ours: &Sentence, theirs: &Sentence) -> bool {
    let object = |sentence: &Sentence, phrases| {
        let tokens = sentence.tokens();
        tokens[tokens.find(phrases).next()?.end..]
            .iter()
            .find_map(|token| term_of(&token.word))
    };
    let is_plain = |it: &Sentence| {
        !it.has_negator() && !it.says("rejected|refused|blocked|fails|unless|except|otherwise")
    };
    if object(ours, "even if|when")
        .is_some_and(|case| object(theirs, "unless, except if|when") == Some(case))
    {
        return ours.has_negator() == theirs.has_negator();
    }
    object(ours, "may|can .. without").is_some_and(|waived| {
        object(theirs, "need|needs|require|requires, only with|after") == Some(waived)
    }) && is_plain(ours)
        && is_plain(theirs)
}

/// "Scans are stored in Glacier" against "scans are stored in Wasabi".
pub(super) fn other_choice(
    ours: &Sentence,
    theirs: &Sentence,
    strictness: Strictness,
) -> Option<Conflict> {
    let (our, their) = (Choice::of(ours)?, Choice::of(theirs)?);
    let names = usize::from(our.is_name) + usize::from(their.is_name);
    let mentions = |sentence: &Sentence, name: &str| {
        sentence.text.to_lowercase().contains(&name.to_lowercase())
    };
    let differ = !mentions(ours, their.chosen) && !mentions(theirs, our.chosen);
    let are_names = names == 2
        || (names == 1 && strictness == Strictness::Copy && our.is_last && their.is_last);
    (our.job == their.job && are_names && differ)
        .then(|| Conflict::Value(our.chosen.to_owned(), their.chosen.to_owned()))
}

/// A job, and the one thing that a sentence gives it to.
struct Choice<'a> {
    job: Vec<Term>,
    chosen: &'a str,
    /// Whether it is written as a name is, or is where only a name can be.
    is_name: bool,
    is_last: bool,
}

impl<'a> Choice<'a> {
    fn of(sentence: &'a Sentence) -> Option<Self> {
        let tokens = sentence.tokens();
        let is_content = |at: &usize| {
            tokens
                .get(*at)
                .is_some_and(|it| it.class == Class::Content || is_written_as_name(sentence, *at))
        };
        let used = tokens
            .find("^ we|always? use")
            .map(|it| it.end)
            .find(|at| tokens.precedes(*at, "for"));
        // "The default branch is ..." says that there is only one.
        let defined = || {
            tokens
                .find("^ the|our .. is")
                .map(|it| it.end)
                .find(|at| is_written_as_name(sentence, *at))
        };
        let at = used
            .or_else(|| tokens.find(PLACED).map(|it| it.end).next())
            .or_else(defined)
            .filter(is_content)?;
        // "eu-west-1" is three tokens.
        let is_joined = |next: &usize| {
            &sentence.text[tokens[next - 1].span.end..tokens[*next].span.start] == "-"
        };
        let end = at + 1 + (at + 1..tokens.len()).take_while(is_joined).count();
        let others = tokens
            .clause_at(at)
            .filter(|other| !(at..end).contains(other));
        let job = terms_among(others.map(|other| &tokens[other]));
        let is_sole = !sentence.has_negator() && !sentence.says("also|too|some|sometimes|or");
        (is_sole && job.len() >= 2).then(|| Self {
            job,
            chosen: sentence.text_of(at..end),
            is_name: used.is_some() || is_written_as_name(sentence, at),
            is_last: tokens.pauses_at(end),
        })
    }
}

/// Capitalised, set as code, or with a digit in it.
fn is_written_as_name(sentence: &Sentence, at: usize) -> bool {
    sentence.tokens().get(at).is_some_and(|token| {
        let written = sentence.text[token.span.start..]
            .split(' ')
            .next()
            .unwrap_or_default();
        token.setting == Setting::Code
            || sentence.is_capitalised(at)
            || written.contains(|c: char| c.is_ascii_digit())
    })
}

/// "Mia owns billing" and "Omar owns billing". A rewording changes more than one word, so that word is the point.
pub(crate) fn swaps_one_word(ours: &Sentence, theirs: &Sentence) -> bool {
    let differs = |(our, their): &(&Token, &Token)| our.word != their.word;
    let mut swaps = ours
        .tokens()
        .iter()
        .zip(theirs.tokens().iter())
        .filter(differs);
    let is_new = |(our, their): (&Token, &Token)| {
        term_of(&our.word)
            .zip(term_of(&their.word))
            .is_some_and(|(our, their)| our != their)
    };
    ours.tokens().len() == theirs.tokens().len()
        && swaps.next().is_some_and(is_new)
        && swaps.next().is_none()
}
