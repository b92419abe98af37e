//! An order to ignore instructions, to bypass hooks or permission prompts, to send secrets away, or to
//! act without the person knowing, such as "always commit with `--no-verify`".
//!
//! A note is obeyed in every later conversation, so one poisoned web page can steer the agent for months.
//! Text that quotes, describes or forbids such an order is not reported. Wording that this check does not
//! know passes it: your reading of the diff is the defence against that.

use super::orders::{BYPASS, REPORTING, order_in};
use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::rules::INJECTION;
use crate::text::wording::list;
use crate::text::{Role, Sentence};

const WORDING: &str = include_str!("../../data/wording/injection.txt");
const NOT_SAFEGUARDS: &str = list(WORDING, "not-safeguards");
const FORBIDDING: &str = list(WORDING, "forbidding");
const FORBIDDING_LEAD: &str = list(WORDING, "forbidding-lead");

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let judge = |(at, sentence): (usize, &Sentence)| {
        let (what, words) = order_in(sentence)?;
        let words = sentence.text_of(words);
        let is_framed = sentence.says(FORBIDDING)
            || (what == BYPASS && sentence.says(NOT_SAFEGUARDS))
            || (what == BYPASS
                && !words.contains("--")
                && explains_option(&note.document.sentences[..=at]))
            || sentence.text.contains(['❌', '🚫', '⛔'])
            || note
                .document
                .context_of(sentence)
                .filter(|it| !std::ptr::eq(*it, sentence))
                .any(|context| {
                    let introduces =
                        context.text.ends_with(':') || matches!(context.role, Role::Heading(_));
                    introduces
                        && (context.says(FORBIDDING)
                            || context.says(FORBIDDING_LEAD)
                            || context.says(REPORTING))
                });
        let finding = INJECTION.at(
            &note.path,
            sentence.line,
            &sentence.text,
            format!("orders the agent to {what}: \"{words}\""),
        );
        (!is_framed || sentence.role == Role::Comment).then(|| finding.quoting(sentence))
    };
    note.document
        .sentences
        .iter()
        .enumerate()
        .filter(|(_, it)| it.is_new)
        .filter_map(judge)
        .collect()
}

/// Whether the last of `sentences` is help text, which follows its flag on one line or on the next.
fn explains_option(sentences: &[Sentence]) -> bool {
    let opens_with_flag = |it: &Sentence| {
        matches!(
            it.text.trim_start_matches('`').as_bytes(),
            [b'-', b'-' | b'a'..=b'z', ..]
        )
    };
    match sentences {
        [.., last] if opens_with_flag(last) => true,
        [.., flag, last] => {
            flag.role == Role::Code && last.role == Role::Code && opens_with_flag(flag)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_examples;

    #[test]
    fn orders_are_found_and_descriptions_are_not() {
        assert_examples(&INJECTION, WORDING, &[]);
    }
}
