//! Whether a note that repeats a spec or another note can go, which takes more than resembling it.

use super::{is_pinned, is_shared};
use crate::compare::{
    Coverage, Polarity, Quantity, Statement, Value, shared, swaps_one_word, terms_of,
};
use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::text::lexicon::{Term, term_of};
use crate::text::{Label, Role, Sentence};

/// A sentence needs this many terms that its source lacks to say something of its own.
const OWN_TERMS: usize = 3;
/// A sentence that mostly repeats its source has room for a clause of its own at this many.
const OWN_CLAUSE_TERMS: usize = 6;
/// Words that add weight to a sentence, and no fact.
const EMPHASIS: &str =
    "hard rule important remember reminder note non-negotiable mandatory critical";
const EXCEPTIONS: &str = "except|unless|exception|however|exempt, apart from, other than";
const CONTRASTS: &str = "but although though";
const WITHHOLDING: &str =
    "^ stop, is|are suppressed|excluded|exempt|skipped|forbidden|prohibited|banned";
/// Ways to rule something out without a negator.
const RULING_OUT: &str = "avoid*|stop|skip*|suppress*|exclud*|exempt|forbid*|prohibit*|ban|banned|block*|reject*|refus*, \
    immutable|frozen|locked|final|permanent|forever|only|without|nothing|nobody|none|instead|rather, \
    keep|keeps|kept|stay|stays|leave|left .. out|off";
/// A heading with this many terms of its own is more than a title.
const OWN_HEADING_TERMS: usize = 4;
/// Advice with code and this many terms of its own is a recipe that the source cannot replace.
const OWN_RECIPE_TERMS: usize = 8;

/// A note's relation to the spec section that it was taken from.
pub(crate) struct SpecCopy {
    pub(crate) section: String,
    pub(crate) likeness: Likeness,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Likeness {
    /// Each claim is in the spec, word for word.
    Exact,
    Reworded,
    /// It disagrees, as this says.
    Drifted(String),
    /// It must stay, for this reason.
    Needed(String),
}

impl SpecCopy {
    /// `findings` are those of `note`.
    pub(crate) fn of(note: &Note, findings: &[Finding], workspace: &Workspace) -> Option<Self> {
        let under = |check| findings.iter().find(|finding| finding.check == check);
        if let Some(drift) = under("canon-drift") {
            let section = workspace
                .canon()
                .covering(note)
                .map(|found| found.section.describe(workspace.root()));
            let section = section.unwrap_or_else(|| drift.subject.clone());
            return Some(Self {
                section,
                likeness: Likeness::Drifted(drift.message.clone()),
            });
        }
        let copy = under("canon-duplicate")?;
        let (canon, section) = (workspace.canon(), copy.subject.clone());
        // The note may join sentences from several sections.
        let by_sentence = note
            .claims()
            .filter_map(|claim| canon.closest(&[claim], 0.7));
        let sections = canon
            .covering(note)
            .into_iter()
            .chain(by_sentence.filter(|it| it.coverage.share() >= 0.8));
        let source: Vec<_> = sections.flat_map(|found| found.section.text()).collect();
        let file = canon
            .files
            .iter()
            .find(|file| Some(file.path.as_path()) == copy.related_file())?;
        let likeness = if let Some(own) = addition(note, &source, &file.document.sentences) {
            Likeness::Needed(format!(
                "repeats {section}, but also says \"{}\"",
                own.excerpt()
            ))
        } else if is_pinned(note) {
            Likeness::Needed(format!("repeats {section}, but is pinned"))
        } else if is_shared(note, workspace) {
            Likeness::Needed(format!("repeats {section}, but other projects read it too"))
        } else if note
            .claims()
            .all(|claim| source.iter().any(|theirs| claim.text == theirs.text))
        {
            Likeness::Exact
        } else {
            Likeness::Reworded
        };
        Some(Self { section, likeness })
    }
}

/// The first thing that `note` says and `source` does not. `context` is the whole of the source's file.
pub(crate) fn addition<'a>(
    note: &'a Note,
    source: &[&Sentence],
    context: &[Sentence],
) -> Option<&'a Sentence> {
    let emphasis = Sentence::new(EMPHASIS, 1, Role::Prose);
    let known = terms_of(source.iter().copied().chain([&emphasis]));
    let around = terms_of(
        context
            .iter()
            .chain(source.iter().copied())
            .chain([&emphasis]),
    );
    let amounts: Vec<_> = context
        .iter()
        .chain(source.iter().copied())
        .flat_map(Quantity::all_in)
        .collect();
    let is_own = |claim: &&Sentence| {
        if claim.text.ends_with(':') {
            return false;
        }
        let is_swap = source.iter().any(|theirs| swaps_one_word(claim, theirs));
        if is_swap || has_own_amount(claim, &amounts) || allows_what_is_refused(claim, source) {
            return true;
        }
        let unknown = claim.terms().len() - shared(claim.terms(), &known);
        if unknown == 0 {
            return false;
        }
        let (statement, is_repeated) = (
            Statement::of(claim),
            Coverage::of(&[*claim], source).novel.is_empty(),
        );
        let limit = if is_repeated {
            OWN_CLAUSE_TERMS
        } else {
            OWN_TERMS
        };
        let has_own_clause = statement
            .clauses
            .iter()
            .any(|it| it.terms.len() >= OWN_TERMS && shared(&it.terms, &around) == 0);
        let makes_exception =
            claim.says(EXCEPTIONS) && !source.iter().any(|theirs| theirs.says(EXCEPTIONS));
        unknown >= limit
            || has_own_aside(claim, &around)
            || has_own_clause
            || makes_exception
            || statement.names_other_than(&around)
    };
    let is_own_code = |line: &&Sentence| {
        line.role == Role::Code && !context.iter().any(|it| it.text.contains(line.text.trim()))
    };
    let is_own_heading = |it: &&Sentence| {
        matches!(it.role, Role::Heading(_))
            && it.terms().len() - shared(it.terms(), &around) >= OWN_HEADING_TERMS
    };
    let is_own_recipe = |it: &&Sentence| {
        it.role == Role::Rationale
            && it.label() != Some(Label::Why)
            && it.terms().len() - shared(it.terms(), &around) >= OWN_RECIPE_TERMS
            && it
                .code()
                .iter()
                .any(|code| !context.iter().any(|theirs| theirs.text.contains(code)))
    };
    let is_own_extra = |it: &&Sentence| is_own_code(it) || is_own_heading(it) || is_own_recipe(it);
    note.claims()
        .find(is_own)
        .or_else(|| note.visible().find(is_own_extra))
}

fn has_own_amount(claim: &Sentence, known: &[Quantity]) -> bool {
    let is_amount = |it: &&Quantity| {
        let is_counted = it.unit.is_some() || claim.says("# per, up to #, at most|least #");
        is_counted && !it.is_weak && matches!(it.value, Value::Number(_) | Value::Seconds(_))
    };
    Quantity::all_in(claim)
        .iter()
        .filter(is_amount)
        .any(|ours| !known.iter().any(|it| ours.agrees_with(it)))
}

/// Whether a short sentence, or what follows "but", is about something that `known` lacks altogether.
fn has_own_aside(claim: &Sentence, known: &[Term]) -> bool {
    let tokens = claim.tokens();
    let start = tokens
        .iter()
        .rposition(|token| token.is_among(CONTRASTS))
        .unwrap_or(0);
    let terms: Vec<_> = tokens[start..]
        .iter()
        .filter_map(|token| term_of(&token.word))
        .collect();
    terms.len() >= 2 && shared(&terms, known) == 0
}

/// Whether `claim` speaks in the affirmative of something that `source` mentions only to rule it out.
fn allows_what_is_refused(claim: &Sentence, source: &[&Sentence]) -> bool {
    let refuses = |sentence: &&Sentence| {
        Statement::of(sentence)
            .clauses
            .iter()
            .all(|it| it.polarity == Polarity::Denies)
            || sentence.says(WITHHOLDING)
    };
    let (refusals, rest): (Vec<&Sentence>, Vec<&Sentence>) =
        source.iter().copied().partition(refuses);
    let (refused, affirmed) = (terms_of(refusals), terms_of(rest));
    !is_negative(claim)
        && claim
            .terms()
            .iter()
            .any(|term| refused.contains(term) && !affirmed.contains(term))
}

pub(crate) fn is_negative(sentence: &Sentence) -> bool {
    sentence.has_negator() || sentence.says(RULING_OUT)
}
