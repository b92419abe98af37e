//! `echo` and `printf`.

use crate::args::Args;
use crate::model::line::is_few;
use crate::model::value;
use crate::model::{Call, Shell};
use crate::syntax::unescape;

pub(super) fn echo(shell: &mut Shell, call: &Call) -> String {
    if call.program != "printf" {
        let is_flag = |word: &&String| {
            word.strip_prefix('-')
                .is_some_and(|rest| rest.chars().all(|c| "neErl-".contains(c)))
        };
        let (flags, words) = call
            .args
            .split_at(call.args.iter().take_while(is_flag).count());
        let ends_line = !flags.iter().any(|flag| flag.contains('n'));
        let text = words.join(" ") + if ends_line { "\n" } else { "" };
        return if flags.iter().any(|flag| flag.contains('e')) {
            unescape(&text)
        } else {
            text
        };
    }
    let (flags, words) = Args::leading(&call.args, "-v");
    let Some((format, values)) = words
        .split_first()
        .filter(|(format, _)| shell.spend(format.len() * words.len()))
    else {
        return call.args.join(" ");
    };
    let text = printf(&unescape(format), values);
    let Some(variable) = flags.value("-v") else {
        return text;
    };
    shell.set(variable, &text, false);
    String::new()
}

/// The format is used again until the values run out.
fn printf(format: &str, mut values: &[String]) -> String {
    let mut text = String::new();
    loop {
        let (mut rest, unused) = (format, values.len());
        while let Some((before, after)) = rest.split_once('%') {
            text.push_str(before);
            let (options, conversion) = after.split_at(
                after
                    .find(|c: char| c.is_ascii_alphabetic() || c == '%')
                    .unwrap_or(after.len()),
            );
            rest = conversion.get(1..).unwrap_or_default();
            if conversion.starts_with('%') {
                text.push('%');
            }
            let Some(value) = (!conversion.starts_with('%'))
                .then(|| values.split_off_first())
                .flatten()
            else {
                continue;
            };
            match options.split_once('.') {
                Some((_, precision)) if is_few(precision) => text.push(value::UNKNOWN),
                _ => text.push_str(value),
            }
        }
        text.push_str(rest);
        if values.is_empty() || values.len() == unused {
            return text;
        }
    }
}
