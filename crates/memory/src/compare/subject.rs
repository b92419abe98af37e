//! Whether two sentences that share their words are about different things, so that a "not" in one denies
//! nothing in the other.

use crate::text::Sentence;
use crate::text::lexicon::Class;

/// After "this", these mean the same in every file of a project.
const WHOLE_PROJECT: &str =
    "project repo repository codebase code app application service team company user machine";
/// A longer opening is a clause, and says something itself.
const LABEL_WORDS: usize = 4;

pub(crate) fn differ_in_subject(ours: &Sentence, theirs: &Sentence) -> bool {
    let is_apart = |one: &Sentence, other: &Sentence| {
        points_elsewhere(one, other)
            || (one.says("by default") && other.text.contains("`--"))
            || denies_in_a_case(one)
            || (has_label(one) && ends_in_remark(other))
    };
    name_other_code(ours, theirs) || is_apart(ours, theirs) || is_apart(theirs, ours)
}

/// Each names something in code, and neither mentions the other's.
fn name_other_code(ours: &Sentence, theirs: &Sentence) -> bool {
    let has_only_its_own = |one: &Sentence, other: &Sentence| {
        let spans = one.code();
        !spans.is_empty() && !spans.iter().any(|span| other.text.contains(span))
    };
    has_only_its_own(ours, theirs) && has_only_its_own(theirs, ours)
}

/// "This feature" is whichever one the text around it describes.
fn points_elsewhere(sentence: &Sentence, other: &Sentence) -> bool {
    let tokens = sentence.tokens();
    tokens.find("this|these").any(|pointer| {
        let noun = tokens
            .get(pointer.end)
            .filter(|it| it.pause.is_none() && it.class == Class::Content);
        tokens.clause_at(pointer.start).start == 0
            && noun.is_some_and(|noun| !noun.is_among(WHOLE_PROJECT))
            && !other.says("this|these")
    })
}

/// "No linked ticket: closed at once" says what happens without one, and forbids nothing.
fn denies_in_a_case(sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    let outcome = tokens.iter().skip(1).find(|token| token.pause.is_some());
    tokens.first().is_some_and(|first| first.word == "no")
        && outcome
            .is_some_and(|it| it.pause != Some(',') && (it.ends_in_ed() || it.is_among("then")))
}

/// "Offline mode: ..." names a field of a record, and asserts nothing.
fn has_label(sentence: &Sentence) -> bool {
    let tokens = sentence.tokens();
    let end = tokens
        .iter()
        .take(LABEL_WORDS + 1)
        .position(|token| token.pause == Some(':'));
    end.is_some_and(|end| {
        !tokens[..end]
            .iter()
            .any(|it| matches!(it.class, Class::Filler | Class::Negator))
    })
}

/// In "Label printing — no offline mode", the denial is about what stands before it.
fn ends_in_remark(sentence: &Sentence) -> bool {
    let last_part = sentence
        .tokens()
        .iter()
        .skip(1)
        .rfind(|token| token.pause.is_some());
    last_part.is_some_and(|opening| opening.word == "no")
}
