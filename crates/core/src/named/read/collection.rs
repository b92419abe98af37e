//! Several values under one name: a list, a map, or the bytes of a key.

use super::Site;
use super::literal::{Form, Literal, bare, is_setting, quoted_or_bare, wrapped};
use super::record::{Field, fields_below, fields_within};
use crate::bytes::{Bytes, is_line_end, is_word_byte, line_after, words};
use crate::named::name::Head;
use crate::randomness::is_jumbled;
use crate::vocabulary::List;

const MAX_ITEMS: usize = 64;
/// Under a name in the singular, a shorter entry is more likely a setting.
const MIN_ENTRY: usize = 24;

/// `position` is where the name's value starts.
pub(super) fn read(site: &Site, position: usize, values: &mut Vec<Literal>) {
    let text = site.text;
    let is_plural = site.word().ends_with_folded("s") && !site.word().ends_with_folded("ss");
    if is_line_end(text.at(position)) {
        dashed_items(text, position, values);
        if is_plural {
            values.extend(
                fields_below(text, site.name.start)
                    .iter()
                    .filter_map(|field| entry(site, field, true)),
            );
        }
        return;
    }
    // The list may have a type: `new byte[] {`, `&[`, `bytes([`.
    let opening = text.skip(position, 24, |byte| {
        is_word_byte(byte) || b" &!.".contains(&byte)
    });
    if !b"([{".contains(&text.at(opening)) {
        return;
    }
    values.extend(byte_list(text, opening));
    if opening == position {
        items(site, position + 1, values);
    }
    if text.at(position) == b'{' {
        let entries = fields_within(text, position + 1).take(if is_plural { MAX_ITEMS } else { 1 });
        values.extend(entries.filter_map(|field| entry(site, &field, is_plural)));
    }
}

/// The leading strings of a call, tuple or list.
pub(super) fn items(site: &Site, mut position: usize, values: &mut Vec<Literal>) {
    let text = site.text;
    let is_flow_list = text.before(position) == b'[' && !site.origin.is_code;
    for _ in 0..MAX_ITEMS {
        position = text.skip(position, 128, |byte| byte.is_ascii_whitespace());
        let unquoted = || {
            bare(text, position)
                .filter(|_| is_flow_list)
                .map(Literal::remote)
        };
        let Some(item) = wrapped(text, position).or_else(unquoted) else {
            return;
        };
        position = item.end() + 1;
        let next = text.before(position);
        values.extend((next != b':').then(|| item.loose()));
        if next != b',' {
            return;
        }
    }
}

fn dashed_items(text: &[u8], line_end: usize, values: &mut Vec<Literal>) {
    let lines = std::iter::successors(line_after(text, &(line_end..line_end)), |line| {
        line_after(text, line)
    });
    for line in lines.take(MAX_ITEMS).map(|line| text.trimmed(line)) {
        if !text[line.clone()].starts_with(b"- ") {
            return;
        }
        let item = quoted_or_bare(text, line.start + 2).filter(|item| {
            let is_setting = item.form == Form::Bare && is_setting(&text[item.range.clone()]);
            let is_alone = item.end() == line.end
                || text.tail(text.skip_blanks(item.end())).starts_with(b"# ");
            is_alone && !is_setting
        });
        values.extend(item.map(Literal::loose));
    }
}

/// An entry that is named after its owner or its use: `passwords: { admin: "..." }`.
fn entry(site: &Site, field: &Field, is_plural: bool) -> Option<Literal> {
    let (text, label) = (site.text, &site.text[field.label.clone()]);
    if words(label).any(|word| List::OtherThing.has(word)) || Head::of(label).is_some() {
        return None;
    }
    let value = quoted_or_bare(text, text.skip_blanks(field.value))?.loose();
    let is_telling = match is_plural {
        true => {
            Head::of(site.word()) == Some(Head::Password) || is_jumbled(&text[value.range.clone()])
        }
        false => value.form == Form::Quoted && value.range.len() >= MIN_ENTRY,
    };
    is_telling.then_some(value)
}

/// `{ 0x2b, 0x7e, ... }`, from its first bracket.
fn byte_list(text: &[u8], opening: usize) -> Option<Literal> {
    let start = text.skip(opening, 64, |byte| {
        byte.is_ascii_whitespace() || b"([]{".contains(&byte)
    });
    // Past the size in `new byte[16] {` and the type in `[]byte{`.
    let brace = text.skip(start, 10, |byte| {
        is_word_byte(byte) || b"] ".contains(&byte)
    });
    let start = if text.at(brace) == b'{' {
        text.skip(brace + 1, 64, |byte| byte.is_ascii_whitespace())
    } else {
        start
    };
    let is_part = |byte: u8| {
        byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || b",-()".contains(&byte)
    };
    let is_number = text.at(start).is_ascii_digit()
        || text.at(start) == b'-'
        || text.tail(start).starts_with(b"byte)");
    let end = is_number.then(|| text.skip(start, 1024, is_part))?;
    b"]}"
        .contains(&text.at(end))
        .then(|| Literal::new(text.trimmed(start..end), Form::Bytes))
}
