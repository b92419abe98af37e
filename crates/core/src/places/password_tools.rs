//! Passwords that a program takes by position or through a pipe: `net user`, `htpasswd -b`, `chpasswd`, `sudo -S`.

use std::ops::Range;

use crate::Origin;
use crate::bytes::{Bytes, is_line_end, is_quote, is_word_byte};
use crate::named::judge_password;
use crate::named::read::command::{echoed, shell_words};
use crate::named::read::literal::{Tie, open_quote};
use crate::tables::COMMAND_LINE_PASSWORD;
use crate::verdict::Verdict;

/// How much of a command is read on either side of the program's name.
const REACH: usize = 200;

/// `echo USER:PASSWORD | chpasswd`, or `htpasswd -b FILE USER PASSWORD`.
pub(crate) fn inspect(text: &[u8], origin: Origin, program: Range<usize>) -> Option<Verdict> {
    if text[program.start] == b'c' {
        let pair = piped_to(text, program.start)?;
        let colon = memchr::memchr(b':', &text[pair.clone()])?;
        return Some(judge(text, origin, pair.start + colon + 1..pair.end));
    }
    let mut flags = arguments(text, program.end).filter(|word| text[word.start] == b'-');
    flags
        .any(|flag| text[flag].contains(&b'b'))
        .then(|| inspect_operands(text, origin, program))?
}

/// For a command whose password is its last operand, and never its first.
pub(crate) fn inspect_operands(
    text: &[u8],
    origin: Origin,
    command: Range<usize>,
) -> Option<Verdict> {
    if is_word_byte(text.before(command.start)) {
        return None;
    }
    let is_operand = |word: &Range<usize>| !b"-/\\".contains(&text[word.start]);
    let operands: Vec<_> = arguments(text, command.end).collect();
    let password = operands
        .into_iter()
        .filter(|word| text[word.start] != b'-')
        .skip(1)
        .filter(is_operand)
        .last()?;
    Some(judge(text, origin, password))
}

/// The words from `start` to the end of the command.
fn arguments(text: &[u8], start: usize) -> impl Iterator<Item = Range<usize>> {
    let quote = open_quote(text, start);
    let end = text.skip(start, REACH, |byte| {
        !is_line_end(byte) && Some(byte) != quote
    });
    let ends_command = |word: &[u8]| {
        matches!(
            word,
            [b'|' | b'>' | b'<' | b';', ..] | [b'2', b'>', ..] | b"&&" | b"&" | b"#"
        )
    };
    let mut is_over = false;
    shell_words(text, start..end)
        .map(|word| word.range)
        .filter(|word| !word.is_empty())
        .map_while(move |word| {
            let was_over = std::mem::replace(&mut is_over, text[word.end - 1] == b';');
            let word = word.start..word.end - usize::from(is_over && word.len() > 1);
            (!was_over && !ends_command(&text[word.clone()])).then_some(word)
        })
}

/// `echo PASSWORD | sudo -S`, from the flag that makes the program read it.
pub(crate) fn inspect_piped(text: &[u8], origin: Origin, flag: usize) -> Option<Verdict> {
    Some(judge(text, origin, piped_to(text, flag)?))
}

/// What `echo` or `printf` pipes to the command at `position`.
fn piped_to(text: &[u8], position: usize) -> Option<Range<usize>> {
    let start = text.skip_back(position, REACH, |byte| byte != b'\n');
    let pipe = start + memchr::memrchr(b'|', &text[start..position])?;
    echoed(text, pipe).map(|word| word.range)
}

/// `ConvertTo-SecureString "PASSWORD" -AsPlainText`, or the string piped to it, from the space before the flag.
pub(crate) fn inspect_plain_text(text: &[u8], origin: Origin, space: usize) -> Option<Verdict> {
    const PIPED: &str = " | ConvertTo-SecureString";
    let end = if text[..space].ends_with_folded(PIPED) {
        space - PIPED.len()
    } else {
        space
    };
    let quote = text.before(end);
    let is_string = is_quote(quote) && text[space..].starts_with_folded(" -AsPlainText");
    is_string.then(|| {
        judge(
            text,
            origin,
            text.skip_back(end - 1, REACH, |byte| byte != quote && byte != b'\n')..end - 1,
        )
    })
}

fn judge(text: &[u8], origin: Origin, password: Range<usize>) -> Verdict {
    judge_password(COMMAND_LINE_PASSWORD, text, password, Tie::Loose, origin)
}
