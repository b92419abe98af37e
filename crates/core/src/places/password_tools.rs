//! Passwords that a program takes by position or through a pipe: `htpasswd -b`, `chpasswd`, `sudo -S`.

use std::ops::Range;

use crate::bytes::{Bytes, is_quote, stretches};
use crate::named::is_password;
use crate::named::literal::Tie;
use crate::tables::COMMAND_LINE_PASSWORD;
use crate::{Confidence, Finding, Origin};

/// How much of a command is read on either side of the program's name.
const REACH: usize = 200;

/// `echo USER:PASSWORD | chpasswd`, or `htpasswd -b FILE USER PASSWORD`.
pub(crate) fn inspect(text: &[u8], origin: Origin, program: Range<usize>) -> Option<Finding> {
    let password = if text[program.start] == b'c' {
        let pair = echoed(text, program.start)?;
        text.skip(pair.start, pair.len(), |byte| byte != b':') + 1..pair.end
    } else {
        let end = text.skip(program.end, REACH, |byte| !b"\n|;>".contains(&byte));
        let words: Vec<_> = words_in(text, program.end..end)
            .take_while(|word| &text[word.clone()] != b"&&")
            .collect();
        let (flags, operands): (Vec<_>, Vec<_>) =
            words.into_iter().partition(|word| text[word.start] == b'-');
        let is_batch = flags.into_iter().any(|flag| text[flag].contains(&b'b'));
        operands
            .last()
            .filter(|_| is_batch && operands.len() >= 2)?
            .clone()
    };
    judge(text, origin, password)
}

/// `echo PASSWORD | sudo -S`, from the flag that makes the program read it.
pub(crate) fn inspect_piped(text: &[u8], origin: Origin, flag: usize) -> Option<Finding> {
    judge(text, origin, echoed(text, flag)?)
}

/// The last word that `echo` or `printf` pipes to the command at `position`.
fn echoed(text: &[u8], position: usize) -> Option<Range<usize>> {
    let start = text.skip_back(position, REACH, |byte| byte != b'\n');
    let pipe = start
        + text[start..position]
            .iter()
            .rposition(|byte| *byte == b'|')?;
    let words: Vec<_> = words_in(text, start..pipe).collect();
    let is_echoed = words
        .iter()
        .rev()
        .take(4)
        .any(|word| text[word.clone()].is_one_of("echo printf"));
    words.last().filter(|_| is_echoed).cloned()
}

/// `ConvertTo-SecureString "PASSWORD" -AsPlainText`, from the space before the flag.
pub(crate) fn inspect_plain_text(text: &[u8], origin: Origin, space: usize) -> Option<Finding> {
    let quote = text.before(space);
    if !is_quote(quote) || !text[space..].starts_with_folded(" -AsPlainText") {
        return None;
    }
    judge(
        text,
        origin,
        text.skip_back(space - 1, REACH, |byte| byte != quote && byte != b'\n')..space - 1,
    )
}

fn words_in(text: &[u8], within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    stretches(text, within, |byte| {
        byte.is_ascii_graphic() && !is_quote(byte)
    })
}

fn judge(text: &[u8], origin: Origin, password: Range<usize>) -> Option<Finding> {
    is_password(text.get(password.clone())?, Tie::Loose, origin)
        .then(|| Finding::builtin(COMMAND_LINE_PASSWORD, Confidence::Likely, text, password))
}
