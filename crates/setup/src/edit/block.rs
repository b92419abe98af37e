//! Our lines in someone else's text file, between two marker lines. The file need not be UTF-8.

use std::ops::Range;

use crate::error::Malformed;

const BEGIN: &str = "hookward:begin";
const END: &str = "hookward:end";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Debug, Clone, Copy)]
pub(crate) enum Syntax {
    /// The block goes last, after a blank line.
    Markdown,
    /// Git's config and ignore files. The block goes first, because later lines win and the user's should.
    Git,
    /// The block goes last, after the `#!` line.
    Shell,
}

impl Syntax {
    /// `body` between its markers.
    pub(crate) fn wrap(self, body: &str) -> String {
        let note = "(`hookward install` rewrites this block)";
        match self {
            Self::Markdown => format!("<!-- {BEGIN} {note} -->\n{body}<!-- {END} -->\n"),
            Self::Git | Self::Shell => format!("# {BEGIN} {note}\n{body}# {END}\n"),
        }
    }
}

/// `text` with `body` as its block. `written` is as for [`remove`].
pub(crate) fn put(
    text: &[u8],
    syntax: Syntax,
    body: &str,
    written: &[String],
) -> Result<Vec<u8>, Malformed> {
    if text.contains(&0) {
        return Err(Malformed(
            "it holds NUL bytes, so it is UTF-16 or not text".to_owned(),
        ));
    }
    let old = find(text)?;
    let model = old.clone().map_or(text, |old| &text[old]);
    let uses_crlf = lines(model)
        .next()
        .is_some_and(|line| line.ends_with(b"\r\n"));
    let newline = if uses_crlf { "\r\n" } else { "\n" };
    let block = syntax.wrap(body).replace('\n', newline).into_bytes();
    if let Some(old) = old {
        let theirs = foreign_lines(&text[old.clone()], written);
        return Ok([&text[..old.start], &block, &theirs, &text[old.end..]].concat());
    }
    let (mark, content) = text.split_at(content_start(text));
    let breaks = match syntax {
        Syntax::Git => return Ok([mark, &block, content].concat()),
        _ if content.is_empty() => 0,
        Syntax::Markdown => 1 + usize::from(!content.ends_with(b"\n")),
        Syntax::Shell => usize::from(!content.ends_with(b"\n")),
    };
    Ok([text, newline.repeat(breaks).as_bytes(), &block].concat())
}

/// `text` without its block. When `written` lists the lines that we wrote, any others in the block are kept.
pub(crate) fn remove(text: &[u8], written: &[String]) -> Result<Vec<u8>, Malformed> {
    let Some(block) = find(text)? else {
        return Ok(text.to_vec());
    };
    let mut before = &text[..block.start];
    if text[block.clone()].starts_with(b"<!--") {
        let separator = lines(before)
            .next_back()
            .filter(|line| line.trim_ascii().is_empty());
        before = &before[..before.len() - separator.map_or(0, <[u8]>::len)];
    }
    Ok([
        before,
        &foreign_lines(&text[block.clone()], written),
        &text[block.end..],
    ]
    .concat())
}

/// Where the block is, markers included.
pub(crate) fn find(text: &[u8]) -> Result<Option<Range<usize>>, Malformed> {
    let mut offset = content_start(text);
    let (mut begins, mut ends) = (Vec::new(), Vec::new());
    for line in lines(&text[offset..]) {
        if is_marker(line, BEGIN) {
            begins.push(offset);
        }
        offset += line.len();
        if is_marker(line, END) {
            ends.push(offset);
        }
    }
    match (&begins[..], &ends[..]) {
        ([], []) => Ok(None),
        ([begin], [end]) if begin < end => Ok(Some(*begin..*end)),
        _ => Err(Malformed(format!(
            "it should have one `{BEGIN}` line followed by one `{END}` line"
        ))),
    }
}

fn foreign_lines(block: &[u8], written: &[String]) -> Vec<u8> {
    let is_ours = |line: &[u8]| {
        written.is_empty()
            || is_marker(line, BEGIN)
            || is_marker(line, END)
            || written
                .iter()
                .any(|ours| ours.as_bytes().trim_ascii() == line.trim_ascii())
    };
    let mut theirs: Vec<&[u8]> = lines(block).filter(|line| !is_ours(line)).collect();
    // `git config --add` puts a key under our section header, which the key then needs.
    if !theirs.is_empty() {
        theirs.splice(
            ..0,
            lines(block)
                .nth(1)
                .filter(|line| line.starts_with(b"[") && is_ours(line)),
        );
    }
    theirs.concat()
}

fn is_marker(line: &[u8], marker: &str) -> bool {
    let comment = line
        .strip_prefix(b"# ")
        .or_else(|| line.strip_prefix(b"<!-- "));
    comment.is_some_and(|comment| comment.starts_with(marker.as_bytes()))
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

fn content_start(text: &[u8]) -> usize {
    if text.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn putting_twice_is_putting_once_and_removing_undoes_it() {
        let texts: [&[u8]; 5] = [
            b"",
            b"a\n",
            b"a\r\nb\r\n",
            b"\xef\xbb\xbfa\n\n",
            b"caf\xe9\n",
        ];
        for syntax in [Syntax::Markdown, Syntax::Git, Syntax::Shell] {
            for text in texts {
                let once = put(text, syntax, "ours\n", &[]).unwrap();
                assert_eq!(put(&once, syntax, "ours\n", &[]).unwrap(), once);
                assert_eq!(remove(&once, &[]).unwrap(), text);
            }
        }
    }

    #[test]
    fn a_block_keeps_its_own_line_endings() {
        let once = put(b"a\rb\r", Syntax::Markdown, "ours\n", &[]).unwrap();
        assert_eq!(put(&once, Syntax::Markdown, "ours\n", &[]).unwrap(), once);
    }

    #[test]
    fn a_line_added_inside_the_block_survives_with_its_section() {
        let written = ["[include]".to_owned(), "path = ours".to_owned()];
        let text = Syntax::Git.wrap("[include]\npath = ours\npath = theirs\n");
        assert_eq!(
            remove(text.as_bytes(), &written).unwrap(),
            b"[include]\npath = theirs\n"
        );
    }

    #[test]
    fn a_block_without_its_end_is_refused() {
        assert!(remove(b"# hookward:begin\ntheirs\n", &[]).is_err());
    }
}
