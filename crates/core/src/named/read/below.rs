//! A name that ends its line, with its value on a line below: a form's part, Redis's reply, a debugger's answer.

use std::ops::Range;

use super::Site;
use super::literal::{Form, Literal, quoted};
use crate::bytes::{Bytes, is_line_end, line_after};

pub(super) fn read(site: &Site) -> Option<Literal> {
    let text = site.text;
    let ends_line = is_line_end(text.at(site.name.end + usize::from(site.is_quoted())));
    if site.origin.is_code || !ends_line {
        return None;
    }
    let line = text.line_around(site.name.start);
    let next = line_after(text, &line)?;
    if !site.is_quoted() {
        return debuggers_answer(text, next);
    }
    if text[text.trimmed(line.clone())].starts_with_folded("content-disposition:") {
        let body = line_after(text, &next).filter(|_| text[next].trim_ascii().is_empty())?;
        return Some(Literal::new(text.trimmed(body), Form::Quoted));
    }
    // Names have the odd numbers.
    let is_name = b"13579".contains(&text.before(number_end(text, line)?));
    let value = quoted(text, number_end(text, next)? + ") ".len())?;
    is_name.then(|| value.loose())
}

/// The string in `$1 = 0x4006f4 "..."`, or in lldb's `(char *) $0 = "..."`.
fn debuggers_answer(text: &[u8], line: Range<usize>) -> Option<Literal> {
    let find = |byte, from| Some(from + memchr::memchr(byte, text.get(from..line.end)?)?);
    let digits = find(b'$', line.start)? + 1;
    let end = text.skip(digits, 6, |byte| byte.is_ascii_digit());
    let is_answer = end > digits && text.tail(end).starts_with(b" = ");
    quoted(text, find(b'"', end).filter(|_| is_answer)?)
}

/// The position of the bracket in a line such as `12) "text"`.
fn number_end(text: &[u8], line: Range<usize>) -> Option<usize> {
    let start = text.trimmed(line).start;
    let end = text.skip(start, 6, |byte| byte.is_ascii_digit());
    (end > start && text.tail(end).starts_with(b") ")).then_some(end)
}

#[cfg(test)]
mod tests {
    use crate::Scanner;

    #[test]
    fn an_answer_that_straddles_the_end_of_the_longest_line_is_passed() {
        for padding in 8180..8200 {
            let text = format!("db_password\n{}$123456 = \"x\"\n", "-".repeat(padding));
            assert_eq!(Scanner::scan_builtin(text.as_bytes()), []);
        }
    }
}
