//! Values in sentences: "the admin password for staging is ...", "use ... as the token".

use super::Site;
use super::literal::{Literal, emphasised, is_setting};
use crate::bytes::{Bytes, is_blank, line_after};
use crate::vocabulary::{List, Lists};

const MAX_WORDS: usize = 9;

pub(super) fn read(site: &Site, values: &mut Vec<Literal>) {
    let (text, end) = (site.text, site.end());
    if !b" .,;\r\n".contains(&text.at(end)) {
        return;
    }
    if text.at(end) == b' ' {
        after_links(site, text.skip_blanks(end), values);
    }
    values.extend(before_name(text, site.name.start));
    if !site.origin.is_code && b" .".contains(&text.at(end)) {
        values.extend(announced_below(site));
    }
}

/// What follows each linking word or label in the rest of the sentence.
fn after_links(site: &Site, mut position: usize, values: &mut Vec<Literal>) {
    let text = site.text;
    if text.at(position) == b'(' {
        let aside = emphasised(text, position + 1);
        values.extend(aside.filter(|aside| text.at(aside.end()) == b')'));
    }
    // There are no lists of the words that follow a name in other scripts.
    let mut is_open = text.at(position) == b'(' || !site.word().is_ascii();
    for _ in 0..MAX_WORDS {
        let end = text.skip(position, 64, |byte| !byte.is_ascii_whitespace());
        let word = text.get(position..end).unwrap_or_default();
        let unmarked = word.strip_suffix(b"**").unwrap_or(word);
        let label = unmarked.strip_suffix(b":");
        let core = label.unwrap_or(unmarked);
        let lists = Lists::of(core);
        is_open |= lists.has(List::Link) || lists.has(List::Opener);
        if word.is_empty() || !is_open {
            return;
        }
        position = text.skip_blanks(end);
        // "The token for commit X: ..." and "The key is in file: ..." give something else.
        let labels_the_value =
            label.is_some() && (!lists.has(List::OtherThing) || lists.has(List::Owner));
        if labels_the_value || lists.has(List::Link) {
            values.extend(emphasised(text, position));
        } else if matches!(core.last(), Some(b'.' | b';'))
            || core.is_one_of("commit hash id sha fingerprint")
        {
            return;
        }
    }
}

/// The value in "use VALUE as the admin password", for the name at `name`.
fn before_name(text: &[u8], name: usize) -> Option<Literal> {
    let word_before = |position: usize| {
        let end = text.skip_back(position, 1, is_blank);
        (end < position).then(|| text.skip_back(end, 256, |byte| !byte.is_ascii_whitespace())..end)
    };
    let mut word = word_before(name)?;
    if &text[word.clone()] == b"as" {
        return emphasised(text, word_before(word.start)?.start);
    }
    for _ in 0..4 {
        let earlier = word_before(word.start)?;
        if let (b"as" | b"is", b"the" | b"our" | b"its" | b"your") =
            (&text[earlier.clone()], &text[word])
        {
            return emphasised(text, word_before(earlier.start)?.start);
        }
        word = earlier;
    }
    None
}

/// What a tool prints once, on a line of its own after a sentence about it: "Your new token is shown below:".
fn announced_below(site: &Site) -> Option<Literal> {
    let text = site.text;
    let line = text.trimmed(text.line_around(site.name.start));
    let ending = text.before(line.end);
    if !b":.!".contains(&ending) {
        return None;
    }
    let below = std::iter::successors(line_after(text, &text.line_around(line.end)), |line| {
        line_after(text, line)
    });
    let next = below
        .take(3)
        .map(|line| text.trimmed(line))
        .find(|line| !line.is_empty())?;
    let label = ["new value: ", "value: "]
        .into_iter()
        .find(|label| text[next.clone()].starts_with_folded(label));
    let value = emphasised(text, next.start + label.map_or(0, str::len))
        .filter(|value| value.end() == next.end)?;
    let is_setting = is_setting(&text[value.range.clone()]);
    let rest_of_sentence = &text[site.name.end.min(line.end)..line.end];
    let gives_something_else = crate::bytes::words(rest_of_sentence)
        .any(|word| word.is_one_of("commit hash id sha fingerprint file"));
    match ending {
        _ if is_setting || gives_something_else => None,
        b':' if site.word().ends_with_folded("password") => Some(value),
        _ if label.is_some() => Some(value),
        _ => Some(value.remote()),
    }
}
