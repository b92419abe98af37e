//! A sentence reduced to what it says, so that two can be compared word for word.
//!
//! Only articles, punctuation, a label such as "Rule:" and the spelling of a number may differ. Any other word or
//! sign, however small, can turn a rule round: "with" and "without", "may" and "must", `<` and `>`.

use crate::text::lexicon::{Class, Term, hash};
use crate::text::{Role, Sentence, Token};

const ARTICLES: &str = "a an the";
const LABELS: &str = "hard rule note important reminder why how to apply";
const PUNCTUATION: &str = ".,;:!`()-–—，。：；";
/// Words in these may be meant otherwise, so they count, in whichever style.
const QUOTATION_MARKS: &str = "'\"‘’“”„«»「」";

/// Its words and signs, in order.
pub(super) fn wording(sentence: &Sentence) -> Vec<Term> {
    let text = &sentence.text;
    if sentence.role == Role::Code {
        return vec![hash(text.trim().as_bytes())];
    }
    let tokens = sentence.tokens();
    let label = label_length(tokens);
    let (mut parts, mut end) = (Vec::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        let (gap, written) = (&text[end..token.span.start], &text[token.span.clone()]);
        end = token.span.end;
        parts.extend(signs(gap));
        let is_negative = gap.ends_with(['-', '–']) && token.class == Class::Digits;
        parts.extend(is_negative.then(|| hash(b"-")));
        // The "A" of "plan A" is a name.
        let is_article = token.is_among(ARTICLES) && (at == label || written == token.word);
        if at >= label && !is_article {
            parts.push(word(token, written));
        }
    }
    parts.extend(signs(&text[end..]));
    parts
}

fn label_length(tokens: &[Token]) -> usize {
    let length = tokens.iter().take_while(|it| it.is_among(LABELS)).count();
    let is_set_off = |next: &Token| length > 0 && matches!(next.pause, Some(':' | '—' | '–'));
    match tokens.get(length).is_none_or(is_set_off) {
        true => length,
        false => 0,
    }
}

fn word(token: &Token, written: &str) -> Term {
    // "MB" is not "Mb", but "NOT" is "not".
    let has_inner_capital = written.chars().skip(1).any(char::is_uppercase);
    match token.class {
        Class::Number(number) => hash(number.to_string().as_bytes()),
        Class::Content | Class::Digits if has_inner_capital => hash(written.as_bytes()),
        _ => hash(token.word.as_bytes()),
    }
}

/// Characters that are no words and yet say something, such as `<`, `%` and a tick in a table.
fn signs(gap: &str) -> impl Iterator<Item = Term> {
    gap.chars()
        .filter(|c| !c.is_whitespace() && !PUNCTUATION.contains(*c))
        .map(|c| if QUOTATION_MARKS.contains(c) { '"' } else { c })
        .map(Term::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(ours: &str, theirs: &str) -> bool {
        let of = |text| wording(&Sentence::new(text, 1, Role::Prose));
        of(ours) == of(theirs)
    }

    #[test]
    fn small_words_signs_and_order_count() {
        for (ours, theirs) in [
            ("Run it without the flag.", "Run it with the flag."),
            ("Files > 10 MB and < 2 GB", "Files < 10 MB and > 2 GB"),
            ("It may be approved.", "It must be approved."),
            ("Copy to A from B.", "Copy from A to B."),
            ("Ask Mia and Omar.", "Ask Mia or Omar."),
            ("Tag before merging.", "Tag after merging."),
            ("The flag was on.", "The flag is on."),
            ("Keep it at -5 degrees.", "Keep it at 5 degrees."),
            ("The limit is 10 Mb.", "The limit is 10 MB."),
            ("Use plan A.", "Use plan."),
            ("Fees are flat?", "Fees are flat."),
            ("~~Fees are flat.~~", "Fees are flat."),
        ] {
            assert!(!are_alike(ours, theirs), "{ours}");
        }
        assert!(are_alike(
            "HARD RULE: The reader may NOT renew three times",
            "A reader may not renew 3 times."
        ));
    }
}
