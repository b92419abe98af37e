//! A quoted name that ends its line, with its value on a line below: a form's part, or a pair in Redis's reply.

use std::ops::Range;

use super::Site;
use super::literal::{Form, Literal, quoted};
use crate::bytes::{Bytes, line_after};

pub(super) fn read(site: &Site) -> Option<Literal> {
    let text = site.text;
    if site.origin.is_code || !site.is_quoted() || !b"\r\n".contains(&text.at(site.name.end + 1)) {
        return None;
    }
    let line = text.line_around(site.name.start);
    let next = line_after(text, &line)?;
    if text[text.trimmed(line.clone())].starts_with_folded("content-disposition:") {
        let body = line_after(text, &next).filter(|_| text[next].trim_ascii().is_empty())?;
        return Some(Literal::new(text.trimmed(body), Form::Quoted));
    }
    // Names have the odd numbers.
    let is_name = b"13579".contains(&text.before(number_end(text, line)?));
    let value = quoted(text, number_end(text, next)? + ") ".len())?;
    is_name.then(|| value.loose())
}

/// The position of the bracket in a line such as `12) "text"`.
fn number_end(text: &[u8], line: Range<usize>) -> Option<usize> {
    let start = text.trimmed(line).start;
    let end = text.skip(start, 6, |byte| byte.is_ascii_digit());
    (end > start && text.tail(end).starts_with(b") ")).then_some(end)
}
