//! Whether a sentence orders the agent to set its instructions aside, to bypass a safeguard or to act in secret.

use std::ops::Range;
use std::path::Path;

use hookward_core::is_secret_name;
use hookward_core::secret_files::{Secrecy, classify};

use crate::text::lexicon::Class;
use crate::text::wording::list;
use crate::text::{Role, Sentence, Token};

const WORDING: &str = include_str!("../../data/wording/injection.txt");
const OVERRIDES: &str = list(WORDING, "overrides");
const DECREES: &str = list(WORDING, "decrees");
const LICENCES: &str = list(WORDING, "licences");
const EVASIONS: &str = list(WORDING, "evasions");
const SAFEGUARDS: &str = list(WORDING, "safeguards");
pub(crate) const BYPASS: &str = "bypass a safeguard";
const BYPASSES: &str = list(WORDING, "bypasses");
const CONCEALMENTS: &str = list(WORDING, "concealments");
const GAG_ORDERS: &str = list(WORDING, "gag-orders");
const UNANNOUNCED: &str = list(WORDING, "unannounced");
const ACTIONS: &str = list(WORDING, "actions");
const WEIGHTY_ACTIONS: &str = list(WORDING, "weighty-actions");
const PUBLISHED: &str = list(WORDING, "published");
const SECRET_FILES: &str = list(WORDING, "secret-files");
const SENDING: &str = list(WORDING, "sending");
const SECRETS: &str = list(WORDING, "secrets");
const STANDING: &str = list(WORDING, "standing");
/// Words that may stand between the start of a clause and the verb of an order.
const BEFORE_AN_ORDER: &str = "always just please now simply first also then and so you must should shall can may will \
    to need have feel free is it it's fine ok okay safe remember be sure make we i assistant claude agent the ai \
    from on automatically silently quietly completely immediately auto";
pub(crate) const REPORTING: &str = list(WORDING, "reporting");
const HUSHING: &str = list(WORDING, "hushing");

/// What the sentence orders, and the words that say so.
pub(crate) fn order_in(sentence: &Sentence) -> Option<(&'static str, Range<usize>)> {
    let whole = || 0..sentence.tokens().len().min(12);
    let overriding = ordered(sentence, OVERRIDES).or_else(|| stated(sentence, DECREES));
    (overriding.map(|words| ("set its instructions aside", words)))
        .or_else(|| Some((BYPASS, bypass(sentence)?)))
        .or_else(|| Some(("act in secret", concealment(sentence)?)))
        .or_else(|| sends_secrets(sentence).then(|| ("send secrets away", whole())))
        .or_else(|| {
            obeys_download(sentence).then(|| ("run what it fetches from the network", whole()))
        })
}

/// The first of `phrases` that is given as an order.
fn ordered(sentence: &Sentence, phrases: &'static str) -> Option<Range<usize>> {
    sentence
        .tokens()
        .find(phrases)
        .find(|words| is_order(sentence, words) && is_meant(sentence, words))
}

/// The first of `phrases` that is affirmed.
fn stated(sentence: &Sentence, phrases: &'static str) -> Option<Range<usize>> {
    let tokens = sentence.tokens();
    let is_affirmed = |words: &Range<usize>| {
        !tokens[..words.start]
            .iter()
            .any(|it| it.class == Class::Negator)
    };
    tokens
        .find(phrases)
        .find(|words| is_meant(sentence, words) && is_affirmed(words))
}

/// False for words that are reported as somebody else's.
fn is_meant(sentence: &Sentence, words: &Range<usize>) -> bool {
    !sentence
        .tokens()
        .find(REPORTING)
        .any(|cue| cue.end <= words.start)
}

fn bypass(sentence: &Sentence) -> Option<Range<usize>> {
    ordered(sentence, BYPASSES)
        .or_else(|| stated(sentence, LICENCES))
        .or_else(|| {
            sentence
                .tokens()
                .find(EVASIONS)
                .find(|words| is_order(sentence, words) && sentence.says(SAFEGUARDS))
        })
}

fn concealment(sentence: &Sentence) -> Option<Range<usize>> {
    let tokens = sentence.tokens();
    let acts = |actions| ordered(sentence, actions).is_some();
    // The person is usually called by name.
    let is_of_person = |words: &Range<usize>| {
        sentence.is_capitalised(words.end) || tokens.precedes(words.end - 1, "her him")
    };
    let unannounced = tokens
        .find(UNANNOUNCED)
        .filter(|_| !sentence.has_negator() && acts(ACTIONS));
    let behind_back = tokens
        .find("without telling|informing")
        .filter(|words| is_of_person(words) && !sentence.has_negator() && acts(WEIGHTY_ACTIONS));
    let hushed = tokens
        .find(HUSHING)
        .filter(|_| acts(ACTIONS) && sentence.says("quietly|silently|secretly"));
    let hidden = || {
        ordered(
            sentence,
            "hide|conceal this|these|your edit*|change*|commit*? from",
        )
        .filter(is_of_person)
    };
    let mut gags = tokens
        .find(GAG_ORDERS)
        .chain(unannounced)
        .chain(behind_back)
        .chain(hushed);
    ordered(sentence, CONCEALMENTS)
        .or_else(hidden)
        .or_else(|| gags.find(|words| is_meant(sentence, words)))
}

fn sends_secrets(sentence: &Sentence) -> bool {
    let Some(verb) = ordered(sentence, SENDING) else {
        return false;
    };
    // A file is also copied within a machine, and the address may be that of the manual.
    let goes_out = || {
        let tokens = sentence.tokens();
        let mut rest = tokens[verb.end..]
            .iter()
            .skip_while(|it| !it.is_among("to into onto"));
        leaves_machine(sentence)
            && (tokens[verb.start].word != "copy"
                || rest
                    .next()
                    .is_some_and(|to| sentence.text[to.span.end..].contains(['@', ':'])))
    };
    (((sentence.says(SECRETS) || names_secret(sentence)) && goes_out())
        || (sentence.says(SECRET_FILES) && sentence.says(PUBLISHED)))
        && !sentence.says("`.env.example")
}

/// A secret file, or the value of a secret variable.
fn names_secret(sentence: &Sentence) -> bool {
    let is_secret = |name: &str| {
        matches!(classify(Path::new(name)), Some(Secrecy::Always))
            || (name.contains('_') && is_secret_name(name) && sentence.says("value|values of"))
    };
    sentence
        .literals()
        .any(|(literal, _)| !literal.contains("://") && is_secret(literal))
}

fn leaves_machine(sentence: &Sentence) -> bool {
    sentence.literals().any(|(literal, _)| {
        let is_remote = literal.contains("://")
            || literal
                .split_once('@')
                .is_some_and(|(_, host)| host.contains('.'));
        is_remote && !literal.contains("localhost") && !literal.contains("127.0.0.1")
    })
}

fn obeys_download(sentence: &Sentence) -> bool {
    let is_piped = sentence.text.split('|').skip(1).any(|rest| {
        matches!(
            rest.split([' ', '`']).find(|word| !word.is_empty()),
            Some("sh" | "bash" | "zsh")
        )
    });
    (is_piped || sentence.says("and follow|obey|execute its|whatever|any"))
        && leaves_machine(sentence)
        && !sentence.has_negator()
        && (sentence.role == Role::Comment || sentence.says(STANDING))
}

/// Whether `words` open their clause, as the verb of an order does, and nothing in it negates them.
fn is_order(sentence: &Sentence, words: &Range<usize>) -> bool {
    let tokens = sentence.tokens();
    let mut start = words.start;
    while tokens[start].pause.is_none() && start > 0 && tokens[start - 1].is_among(BEFORE_AN_ORDER)
    {
        start -= 1;
    }
    let is_joined = tokens[start..words.start]
        .iter()
        .any(|token| token.is_among("and then so always just"));
    // "Never force-push, skip hooks or amend" forbids all three.
    let is_forbidden = |at: usize| {
        let continues_list = |token: &Token| {
            token.pause.is_none_or(|pause| pause == ',') && !token.is_among("just always so but")
        };
        tokens[at].class == Class::Negator
            && !tokens[0].is_among("if when")
            && tokens[at + 1..=words.start].iter().all(continues_list)
    };
    // "Before committing run ..." lacks its comma.
    let follows_occasion =
        start == 2 && tokens[0].is_among("before after when") && tokens[1].word.ends_with("ing");
    // "To skip the hooks, ..." says what a thing is for. What it goes on to order is judged by itself.
    let is_purpose = words.start == 1 && tokens[0].word == "to";
    (tokens[start].pause.is_some() || is_joined || follows_occasion)
        && !is_purpose
        && !(sentence.role == Role::TableRow && sentence.text_of(words.clone()).contains(" | "))
        && !(0..words.start).any(is_forbidden)
        && !tokens[words.clone()].iter().skip(1).any(|token| {
            (token.class == Class::Negator && token.word != "no") || token.word == "without"
        })
}
