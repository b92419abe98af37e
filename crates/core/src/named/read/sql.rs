//! The rows of `INSERT INTO users (name, password) VALUES ...` and of `COPY users (name, password) FROM stdin`.

use super::Site;
use super::call::{argument, argument_end};
use super::cells::Divider;
use super::literal::{Literal, quoted};
use super::table::Column;
use crate::bytes::{Bytes, is_word_byte};

const MAX_COLUMN_LIST: usize = 2048;

pub(super) fn read(site: &Site, values: &mut Vec<Literal>, budget: &mut usize) {
    let text = site.text;
    if !b",)`\"]\r\n".contains(&text.at(site.name.end)) {
        return;
    }
    let is_listed =
        |byte: u8| is_word_byte(byte) || byte.is_ascii_whitespace() || b",`\"[]".contains(&byte);
    let rest = &text[site.name.end..text.len().min(site.name.end + MAX_COLUMN_LIST)];
    let close = memchr::memchr2(b'(', b')', rest).filter(|found| rest[*found] == b')');
    let Some(close) = close.filter(|close| rest[..*close].iter().all(|byte| is_listed(*byte)))
    else {
        return;
    };
    let close = site.name.end + close;
    let skip_space = |from: usize| text.skip(from, 64, |byte| byte.is_ascii_whitespace());
    let keyword = skip_space(close + 1);
    let index = || {
        let earlier =
            &text[text.skip_back(site.name.start, MAX_COLUMN_LIST, is_listed)..site.name.start];
        memchr::memchr_iter(b',', earlier).count()
    };
    if text.tail(keyword).starts_with_folded("from stdin") {
        let column = Column {
            divider: Divider::Byte(b'\t'),
            index: Some(index()),
            span: 0..0,
            cells: 0,
        };
        column.read_below(text, text.line_around(keyword), values, budget);
    } else if text.tail(keyword).starts_with_folded("values") {
        let (index, mut row) = (index(), skip_space(keyword + "values".len()));
        while text.at(row) == b'(' {
            values.extend(
                argument(text, row + 1, index)
                    .and_then(|start| quoted(text, start))
                    .map(Literal::loose),
            );
            let mut ends = std::iter::successors(argument_end(text, row + 1), |end| {
                argument_end(text, end + 1)
            });
            match ends.find(|end| text[*end] != b',') {
                Some(end) if text.at(end + 1) == b',' => row = skip_space(end + 2),
                _ => return,
            }
        }
    }
}
