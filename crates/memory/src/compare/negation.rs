//! Whether one sentence denies what another affirms.

use std::ops::Range;

use super::conflict::Strictness;
use super::statement::{Clause, Polarity, Statement};
use super::{ratio, shared};
use crate::text::lexicon::{Class, Term, term_of};
use crate::text::{Sentence, Token, terms_among};

/// Verbs that rule something out, as a negator does.
pub(super) const WITHHOLDING: &str = "exempt exempted exemption locked excluded exclude excludes excluding skip skips skipped reject rejects rejected \
    refuse refuses refused stop stops stopped blocked ignore ignores ignored omitted suppressed pause pauses paused \
    denied waived lifted disabled withheld barred";
/// Wording that insists on what it says, as a sentence does when it overturns a rule.
const INSISTING: &str = "still|even|also|too|always|can|may|allowed|permitted|continue|continues|regardless|anyway, \
    count|counts|counted|include|includes|included|including|apply|applies|respected|honoured|honored, as well, free to";
/// With one of these an affirmative sentence may be another way to state a ban.
const RESTRICTING: &str =
    "only|unless|except|without|until|once|instead|rather|immutable|frozen|final|locked|free";
const EXCEPTIONS: &str = "unless except without until";
/// What one party does with these, the other "gets".
const GIVING: &str = "give send pay refund return reimburse grant issue offer award credit provide";

/// Whether a clause of `denier` denies what a clause of `other` affirms.
pub(super) fn negates(denier: &Statement, other: &Statement, strictness: Strictness) -> bool {
    let mut denials = denier
        .with(Polarity::Denies)
        .chain(denier.with(Polarity::Rejects));
    denials.any(|denial| {
        let agrees = other
            .clauses
            .iter()
            .any(|it| it.polarity != Polarity::Affirms && denial.is_about(it));
        let mut claims = other
            .with(Polarity::Affirms)
            .filter(|claim| denial.is_about(claim));
        !agrees
            && claims.any(|claim| {
                rules_out((denier, denial), claim, strictness)
                    && !(denial.polarity == Polarity::Rejects
                        && draws_same_contrast(denier, other, claim))
            })
    })
}

/// "The kiosk scans chips, not barcodes" agrees with "the desk scans barcodes, while the kiosk scans chips":
/// another clause than `claim` is the one about the same thing.
fn draws_same_contrast(denier: &Statement, other: &Statement, claim: &Clause) -> bool {
    let agreement = |clause: &Clause| {
        denier
            .with(Polarity::Affirms)
            .map(|own| shared(&own.terms, &clause.terms))
            .max()
    };
    other
        .with(Polarity::Affirms)
        .any(|clause| agreement(clause) > agreement(claim))
}

/// "Late readers get the deposit back" against "the deposit is not refunded to late readers". The verbs differ,
/// so every other word must be the same.
pub(super) fn grants_what_is_denied(granter: &Sentence, denier: &Sentence) -> bool {
    if !granter.says("get|gets|receive|receives") || granter.says(RESTRICTING) {
        return false;
    }
    let apart_from = |clause: &Clause, verbs: &str| -> Vec<Term> {
        let is_verb = |term: &Term| verbs.split(' ').any(|verb| term_of(verb) == Some(*term));
        clause
            .terms
            .iter()
            .copied()
            .filter(|term| !is_verb(term))
            .collect()
    };
    Statement::of(denier).with(Polarity::Denies).any(|denial| {
        let rest = apart_from(denial, GIVING);
        (3..denial.terms.len()).contains(&rest.len())
            && Statement::of(granter)
                .with(Polarity::Affirms)
                .any(|it| apart_from(it, "receive back") == rest)
    })
}

fn rules_out(
    (denier, denial): (&Statement, &Clause),
    claim: &Clause,
    strictness: Strictness,
) -> bool {
    let common = shared(&denial.terms, &claim.terms);
    let in_sentence = claim.terms.iter().filter(|term| denier.has(term)).count();
    // "No emoji in the changelog" denies all of "use emoji in changelog entries".
    let is_wholly_denied = common == denial.terms.len()
        && in_sentence >= 2
        && in_sentence + usize::from(denier.clauses.len() == 1) >= claim.terms.len()
        && claim.lead.is_some_and(|lead| denier.has(&lead));
    // "Run unit tests first" and "never run load tests first" each have a word of their own.
    let has_own_word = |term: &Term| !claim.terms.contains(term) && Some(*term) != term_of("add");
    let are_variants = denial.terms.iter().any(has_own_word) && in_sentence < claim.terms.len();
    let is_enough = match (denial.polarity, strictness) {
        (Polarity::Rejects, _) => in_sentence >= 3 && in_sentence > common,
        (_, Strictness::Copy) => common >= 2 || (is_wholly_denied && in_sentence >= 4),
        (_, Strictness::Unrelated) => {
            is_wholly_denied || common >= if are_variants { 5 } else { 3 }
        }
    };
    // A sentence may affirm of one thing what it denies of another, and the claim be about the first.
    let is_affirmed_too = denier
        .clauses
        .iter()
        .filter(|own| denial.is_about(own))
        .any(|own| {
            let agreed = shared(&own.terms, &claim.terms);
            match own.polarity {
                Polarity::Affirms => agreed >= common || (agreed >= 2 && are_variants),
                Polarity::Unclear => agreed > common,
                Polarity::Denies | Polarity::Rejects => false,
            }
        });
    let (of_denial, of_claim) = if strictness == Strictness::Copy {
        (0.6, 0.45)
    } else {
        (0.75, 0.6)
    };
    is_enough
        && !is_affirmed_too
        && ratio(common, denial.terms.len()) >= of_denial
        && ratio(in_sentence, claim.terms.len()) >= of_claim
        && !(denial.is_narrower_than(claim) && claim.is_narrower_than(denial))
}

impl Clause {
    /// Whether `other` has the term that this clause denies.
    fn is_about(&self, other: &Self) -> bool {
        // "Don't write X" is about "use X", which has no verb that counts.
        let is_verbless = || other.lead.is_some_and(|lead| self.terms.contains(&lead));
        self.head.is_none_or(|head| {
            other.terms.contains(&head) || (Some(head) == term_of("add") && is_verbless())
        })
    }

    /// "Never mock in integration tests" and "mock in unit tests" can both hold.
    fn is_narrower_than(&self, other: &Self) -> bool {
        self.scopes.iter().any(|term| !other.terms.contains(term))
    }
}

/// "A, not B" against "B, not A".
pub(super) fn swaps_preference(one: &Statement, other: &Statement) -> bool {
    let affirms = |statement: &Statement, term: &Term| {
        statement
            .with(Polarity::Affirms)
            .any(|clause| clause.terms.contains(term))
    };
    let prefers_loser = |ours: &Statement, theirs: &Statement| {
        let mut losers = theirs
            .with(Polarity::Rejects)
            .filter_map(|clause| clause.head);
        losers.any(|head| affirms(ours, &head) && !affirms(theirs, &head))
    };
    prefers_loser(one, other) && prefers_loser(other, one)
}

/// Whether `lifter` insists on what `banner` rules out, whatever verb each uses: "payouts continue during a
/// chargeback" against "payouts are paused during a chargeback". `nearby` stand beside `banner`.
pub(super) fn lifts_a_ban(lifter: &Sentence, banner: &Sentence, nearby: &[&Sentence]) -> bool {
    let is_insisted_on = |banned: &[Term], subject: Term| {
        let common = shared(banned, lifter.terms());
        let is_allowed_nearby = nearby.iter().any(|other| {
            !other.tokens().iter().any(is_negative)
                && shared(other.terms(), lifter.terms()) > common + 1
                && shared(banned, other.terms()) >= common
        });
        common >= 2
            && ratio(common, banned.len()) >= 0.6
            && lifter.terms().contains(&subject)
            && !is_allowed_nearby
            && !insists_in_passing(lifter, banned)
    };
    let tokens = banner.tokens();
    insists(lifter)
        && segments(banner).any(|segment| {
            let end = segment
                .clone()
                .find(|at| tokens[*at].is_among(EXCEPTIONS))
                .unwrap_or(segment.end);
            let (rule, exception) = (
                &tokens[segment.start..end],
                tokens.terms_in(end..segment.end),
            );
            let plain = || rule.iter().filter(|token| !is_negative(token));
            let (banned, subject) = (
                terms_among(plain()),
                plain().find_map(|it| terms_among([it]).pop()),
            );
            let meets_exception = exception
                .iter()
                .any(|it| !banned.contains(it) && lifter.terms().contains(it));
            rule.iter().filter(|token| is_negative(token)).count() == 1
                && !meets_exception
                && shared(
                    &terms_among(rule.iter().filter(|token| is_negative(token))),
                    lifter.terms(),
                ) == 0
                && subject.is_some_and(|subject| is_insisted_on(&banned, subject))
        })
}

fn insists(sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    // "Is not lifted" insists as "still applies" does.
    let is_double =
        |pair: &[Token]| pair[0].class == Class::Negator && pair[1].is_among(WITHHOLDING);
    match tokens.iter().filter(|token| is_negative(token)).count() {
        0 => sentence.says(INSISTING) && !sentence.says(RESTRICTING),
        2 => tokens.windows(2).any(is_double),
        _ => false,
    }
}

/// The "also" of "lending also changes: ..." belongs to the introduction, and insists on nothing after it.
fn insists_in_passing(sentence: &Sentence, banned: &[Term]) -> bool {
    let tokens = sentence.tokens();
    let Some(colon) = tokens.iter().position(|token| token.pause == Some(':')) else {
        return false;
    };
    let last_cue = tokens.find(INSISTING).map(|cue| cue.start).max();
    last_cue.is_some_and(|cue| cue < colon) && shared(banned, &tokens.terms_in(0..colon)) == 0
}

fn is_negative(token: &Token) -> bool {
    token.class == Class::Negator || token.is_among(WITHHOLDING)
}

/// The runs of tokens between pauses and conjunctions.
fn segments(sentence: &Sentence) -> impl Iterator<Item = Range<usize>> {
    let tokens = sentence.tokens();
    let opens = |at: &usize| tokens.pauses_at(*at) || tokens[*at].is_among("and but so");
    (0..tokens.len())
        .filter(opens)
        .filter_map(move |start| Some(start..(start + 1..=tokens.len()).find(opens)?))
}
