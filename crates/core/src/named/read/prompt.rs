//! A script that waits for a prompt and types the answer: `expect "Password:"`, then `send "..."`.

use super::Site;
use super::literal::{Literal, quoted};
use crate::bytes::{Bytes, is_word_byte};

/// How far before the name the call that waits can start, and how far after it the one that types.
const REACH_BEFORE: usize = 64;
const REACH_AFTER: usize = 128;

pub(super) fn read(site: &Site) -> Option<Literal> {
    let (text, name) = (site.text, &site.name);
    let prompt_end = text.skip(name.end, 4, |byte| b":?* ".contains(&byte));
    let ends_a_prompt = prompt_end > name.end && b"\"'".contains(&text.at(prompt_end));
    let before = || &text[name.start.saturating_sub(REACH_BEFORE)..name.start];
    if !ends_a_prompt || !before().holds("expect") {
        return None;
    }
    let after = &text[prompt_end..text.len().min(prompt_end + REACH_AFTER)];
    let send = prompt_end + memchr::memmem::find(after, b"send")?;
    if text[prompt_end..send].holds("expect") {
        return None;
    }
    // `sendline("`, `send -- "`
    let command_end = text.skip(send, "sendline".len(), is_word_byte);
    let mut answer = quoted(
        text,
        text.skip(command_end, 4, |byte| b"( -".contains(&byte)),
    )?;
    if let [.., b'\\', b'r' | b'n'] = text[answer.range.clone()] {
        answer.range.end -= 2;
    }
    Some(answer)
}
