//! What single words mean to a comparison: filler, negation, a number, or a term with a stem.
//!
//! English is covered best. German, French, Spanish and Portuguese have their commonest words, and
//! Chinese, Japanese and Korean are compared by pairs of characters.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::words::is_wide;

/// The hash of a word's stem.
pub(crate) type Term = u32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Content,
    /// A content word that is counted as another: an irregular form or a synonym.
    Like(Term),
    Filler,
    Preposition,
    Negator,
    Number(u32),
    Weekday,
    /// Starts with a digit.
    Digits,
}

const FILLERS: &str = "a an the and or but so nor as than then that this these those it its it's they them their \
    there here we we're we've our ours us i i'm i've i'll me my you your he she his her him herself himself itself \
    themselves who whom whose which what when whenever where while if unless until because since though although \
    is are was were be been being am do does did done has have had having will would shall should can could may \
    might must need needs needed get gets got go goes went use uses used using make makes made let lets \
    always ever also just only even still already too very really simply any all each every both either some \
    such other others own same more most much many once again anything something everything anyone someone \
    everyone thing things way that's there's they're what's of by per about up out off over down instead rather \
    without please etc e g s t why how apply hard rule note allowed allow permitted ok okay fine now yet however like else \
    der die das den dem des ein eine einen einem einer und oder aber ist sind wird werden wurde hat haben muss \
    müssen soll sollen darf dürfen kann können es sie wir ich von zu dass wenn als auch nur immer jede jeder jedes \
    le la les un une du de et ou est sont être doit doivent peut que qui il elle nous se ce cette au aux toujours \
    el los las una y o son ser debe deben puede del al lo su sus cada siempre os um uma é são da dos deve sempre";
const PREPOSITIONS: &str = "in on at for to from with into onto under inside within during through via across \
    against im auf für mit bei dans sur pour avec en para con por em na com";
const NEGATORS: &str = "not no never none nobody nothing neither cannot can't don't doesn't didn't won't isn't \
    aren't wasn't weren't hasn't haven't shouldn't mustn't couldn't wouldn't dont avoid forbidden prohibited \
    banned disallowed nicht nie niemals kein keine keinen verboten ne jamais aucun aucune interdit nunca ningún \
    ninguna prohibido não proibido не никогда нельзя";
const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen twenty";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday mondays tuesdays \
    wednesdays thursdays fridays saturdays sundays";
const TENS: &str = "thirty forty fifty sixty seventy eighty ninety hundred";
/// The first word of each group stands for the rest.
const ALIKE: &str = "send sent, keep kept retain retained retains, write wrote written, run ran, build built, \
    pay paid, hold held, take took taken, give gave given, show shown, choose chose chosen, find found, \
    tell told, leave left, lose lost, sell sold, buy bought, freeze froze frozen, break broke broken, \
    delete remove removes removed removing purge purged purges removal erase erased, maximum max cap caps capped ceiling, minimum min, \
    database db, repository repo, configuration config, production prod, start begin begins, \
    require mandatory, second sec secs, minute mins, hour hr hrs, person people, child children, edit modify modified modifies touch touches touching update updates updated updating, customer client clients, \
    store save saves saved persist persists persisted, hide hid hidden, \
    notify inform informs informed, document doc docs, application app apps, \
    dependency dep deps, environment env, message msg, large big bigger, percent pct, \
    verify validate validates validated, argument parameter parameters param params arg args, \
    reject refuse refuses refused, penalty penalise penalised penalize penalized, bound unbounded, fail failure failures, approve approval approvals";

static CLASSES: LazyLock<HashMap<&'static str, Class>> = LazyLock::new(|| {
    let mut classes = HashMap::with_capacity_and_hasher(512, Default::default());
    for (list, class) in [
        (FILLERS, Class::Filler),
        (PREPOSITIONS, Class::Preposition),
        (NEGATORS, Class::Negator),
    ] {
        classes.extend(list.split(' ').map(|word| (word, class)));
    }
    classes.extend(NUMBERS.split(' ').zip((0..).map(Class::Number)));
    classes.extend(
        TENS.split(' ')
            .zip((3..).map(|tens| Class::Number(tens * 10))),
    );
    classes.extend([("twice", Class::Number(2)), ("thrice", Class::Number(3))]);
    // Weekdays are compared as values.
    classes.extend(WEEKDAYS.split(' ').map(|day| (day, Class::Weekday)));
    for group in ALIKE.split(", ") {
        let (first, rest) = group.split_once(' ').unwrap_or_default();
        classes.extend(rest.split(' ').map(|word| (word, Class::Like(stem(first)))));
    }
    classes
});

pub(crate) fn sorted(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// `word` is in lower case.
pub(crate) fn class_of(word: &str) -> Class {
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        return Class::Digits;
    }
    CLASSES.get(word).copied().unwrap_or(Class::Content)
}

/// Adds the terms of one word, if it has any.
pub(crate) fn push_terms(word: &str, terms: &mut Vec<Term>) {
    if word.starts_with(is_wide) {
        let starts: Vec<usize> = word
            .char_indices()
            .map(|(at, _)| at)
            .chain([word.len()])
            .collect();
        terms.extend(
            starts
                .windows(3)
                .map(|pair| hash(&word.as_bytes()[pair[0]..pair[2]])),
        );
    } else if matches!(word, "PR" | "PRs" | "pr" | "prs") {
        terms.extend([stem("pull"), stem("request")]);
    } else if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        terms.extend(term_of(word));
    } else {
        terms.extend(term_of(&word.to_lowercase().replace('’', "'")));
    }
}

/// `word` is in lower case.
pub(crate) fn term_of(word: &str) -> Option<Term> {
    match class_of(word) {
        Class::Content if !word.is_empty() => Some(stem(word)),
        Class::Like(term) => Some(term),
        _ => None,
    }
}

fn stem(word: &str) -> Term {
    let word = word.strip_suffix("'s").unwrap_or(word);
    let is_ascii_word = word.bytes().all(|byte| byte.is_ascii_lowercase());
    if !is_ascii_word && !word.chars().all(char::is_alphabetic) {
        return hash(word.as_bytes());
    }
    let stem = without(word.as_bytes(), |word| match word {
        [.., _, _, _, b'i', b'e', b's' | b'd'] => 3,
        [.., b's'] => 1,
        _ => 0,
    });
    let stem = without(stem, |word| match word {
        [.., b'm', b'e', b'n', b't'] => 4,
        [.., b'i', b'n', b'g'] | [.., b'i', b'o', b'n'] => 3,
        [.., b'e', b'd'] | [.., b'l', b'y'] => 2,
        _ => 0,
    });
    let stem = without(stem, |word| usize::from(matches!(word, [.., b'e' | b'y'])));
    let stem = without(stem, |word| match word {
        [.., b'a', b't'] => 2,
        [.., before, last] if before == last => 1,
        _ => 0,
    });
    hash(stem)
}

/// `word` less as many letters as `ending` counts, if three or more are left.
fn without(word: &[u8], ending: impl Fn(&[u8]) -> usize) -> &[u8] {
    let kept = word.len() - ending(word);
    if kept >= 3 { &word[..kept] } else { word }
}

/// FNV-1a.
pub(crate) fn hash(bytes: &[u8]) -> Term {
    bytes.iter().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ Term::from(*byte)).wrapping_mul(0x0100_0193)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_share_a_term() {
        for forms in [
            "retry retries retried",
            "finalized finalization",
            "log logs logging",
            "merge merging",
            "send sent",
            "approve approval",
            "create creation created",
        ] {
            let terms: Vec<_> = forms.split(' ').map(term_of).collect();
            assert!(
                terms[0].is_some() && terms.iter().all(|term| *term == terms[0]),
                "{forms}"
            );
        }
        assert_ne!(term_of("staging"), term_of("production"));
        assert_ne!(term_of("internal"), term_of("international"));
        assert_eq!(term_of("the"), None);
    }
}
