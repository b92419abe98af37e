//! The entries of a Kubernetes Secret, whatever they are called.

use crate::Origin;
use crate::bytes::{Bytes, is_name_byte, words};
use crate::named::judge_secret;
use crate::named::read::literal::quoted_or_bare;
use crate::tables::KUBERNETES_SECRET_YAML;
use crate::verdict::Verdicts;

/// How far from `kind: Secret` its data is looked for. `kubectl` prints the data first.
const REACH: usize = 8192;
const ORDINARY_ENTRIES: &str = "user username host hostname port name database db id region bucket email namespace \
    crt cert ca pub public url endpoint type";

/// `kind` is the position of the word `Secret`.
pub(crate) fn inspect(text: &[u8], origin: Origin, kind: usize, verdicts: &mut Verdicts) {
    let line = text.line_around(kind);
    if text[line.clone()].trim_ascii() != b"kind: Secret" {
        return;
    }
    let (first, last) = (
        line.start.saturating_sub(REACH),
        text.len().min(line.end + REACH),
    );
    let (before, after) = (&text[first..line.start], &text[line.end..last]);
    // Stopping at the neighbouring `kind` as well keeps a file of nothing else linear.
    let [start, end]: [Option<usize>; 2] = [
        ["\n---", "\nkind:"]
            .iter()
            .filter_map(|mark| memchr::memmem::rfind(before, mark.as_bytes()))
            .max(),
        ["\n---", "kind: Secret"]
            .iter()
            .filter_map(|mark| memchr::memmem::find(after, mark.as_bytes()))
            .min(),
    ];
    let indent = text.skip_blanks(line.start) - line.start;
    let (mut position, mut in_data) = (start.map_or(first, |found| first + found + 1), false);
    while position < end.map_or(last, |found| line.end + found) {
        let (key, line_end) = (
            text.skip_blanks(position),
            text.skip(position, REACH, |byte| byte != b'\n'),
        );
        let key_end = text.skip(key, 253, is_name_byte);
        if key - position <= indent && key_end > key {
            in_data = text[key..key_end].is_one_of("data stringdata");
        } else if in_data
            && text.at(key_end) == b':'
            && !words(&text[key..key_end])
                .last()
                .is_some_and(|word| word.is_one_of(ORDINARY_ENTRIES))
            && let Some(value) = quoted_or_bare(text, text.skip_blanks(key_end + 1))
        {
            verdicts.add(judge_secret(
                KUBERNETES_SECRET_YAML,
                text,
                value.range,
                origin,
            ));
        }
        position = line_end + 1;
    }
}
