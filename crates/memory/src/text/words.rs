//! Splits a sentence into words, noting which are quoted or set as code and where clauses start.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Plain,
    Quoted,
    Code,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    pub(crate) setting: Setting,
    /// The punctuation between this word and the last; a full stop for the first word.
    pub(crate) pause: Option<char>,
}

/// Chinese, Japanese and Korean, and their full-width punctuation.
pub(crate) fn is_wide(character: char) -> bool {
    matches!(character, '\u{3000}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}')
}

/// A URL, a path, a flag, a date and a run of Chinese characters are each one word.
pub(crate) fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let (mut position, mut in_code, mut closer) = (0, false, None);
    std::iter::from_fn(move || {
        let mut pause = (position == 0).then_some('.');
        loop {
            let (start, rest) = (position, &text[position..]);
            let character = rest.chars().next()?;
            // Most words are plain letters between spaces, and the gate reads every note's.
            let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
            let is_simple = letters > 0 && rest.as_bytes().get(letters) == Some(&b' ');
            if character == ' ' {
                position += 1;
                continue;
            }
            let after_space = is_simple
                || start == 0
                || text[..start].ends_with(is_wide)
                || matches!(text.as_bytes()[start - 1], b' ' | b'`' | b'(' | b'<' | b'"');
            let length = match is_simple {
                true => letters,
                false => after_space
                    .then(|| literal_length(rest))
                    .flatten()
                    .unwrap_or_else(|| word_length(rest)),
            };
            if length > 0 {
                position += length;
                let setting = match (in_code, closer) {
                    (_, Some(_)) => Setting::Quoted,
                    (true, _) => Setting::Code,
                    _ => Setting::Plain,
                };
                return Some(Word {
                    text: &rest[..length],
                    start,
                    setting,
                    pause,
                });
            }
            position += character.len_utf8();
            match character {
                '`' => in_code = !in_code,
                _ if in_code => {}
                _ if closer == Some(character) => closer = None,
                '-' if after_space => pause = Some('—'),
                ',' | '，' | '、' => pause = pause.or(Some(',')),
                ';' | ':' | '—' | '–' | '(' | ')' | '|' | '>' | ']' | '!' | '；' | '：' | '（'
                | '）' => pause = Some(character),
                '.' if text[position..].starts_with(' ') => pause = Some('.'),
                _ if closer.is_none() && (after_space || !character.is_ascii()) => {
                    closer =
                        closing_quote(character).filter(|quote| text[position..].contains(*quote));
                }
                _ => {}
            }
        }
    })
}

pub(super) fn closing_quote(opening: char) -> Option<char> {
    match opening {
        '"' | '\'' => Some(opening),
        '“' => Some('”'),
        '‘' => Some('’'),
        '„' => Some('“'),
        '«' => Some('»'),
        '「' => Some('」'),
        _ => None,
    }
}

/// The length of the URL, path or flag that `text` starts with.
fn literal_length(text: &str) -> Option<usize> {
    let is_part = |byte: &u8| {
        byte.is_ascii_graphic()
            && !matches!(
                byte,
                b'`' | b'"' | b'\'' | b'(' | b')' | b'<' | b'>' | b',' | b';'
            )
    };
    let run =
        text[..text.bytes().take_while(is_part).count()].trim_end_matches(['.', ':', '!', '?']);
    let is_path = run.as_bytes().contains(&b'/') && run.contains('.');
    let is_flag_or_dotfile = matches!(
        run.as_bytes(),
        [b'-', b'-', b'a'..=b'z', ..] | [b'.', b'a'..=b'z', ..]
    );
    (is_path || is_flag_or_dotfile).then_some(run.len())
}

fn word_length(text: &str) -> usize {
    let wide = text.starts_with(is_wide);
    let mut characters = text.char_indices().peekable();
    let mut previous = ' ';
    while let Some((offset, character)) = characters.next() {
        let mut next_is =
            |test: fn(char) -> bool| characters.peek().is_some_and(|(_, next)| test(*next));
        let belongs = match character {
            '_' => !wide,
            '\'' | '’' => previous.is_alphabetic() && next_is(char::is_alphabetic),
            '.' | ',' | ':' | '-' => {
                previous.is_ascii_digit() && next_is(|next| next.is_ascii_digit())
            }
            _ => character.is_alphanumeric() && is_wide(character) == wide,
        };
        if !belongs {
            return offset;
        }
        previous = character;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_stay_whole_and_quotations_are_marked() {
        let found: Vec<_> =
            words("Don't pass `--no-verify` on 2026-01-02, see a/b.md or 'last week'.")
                .map(|it| (it.text, it.setting))
                .collect();
        let plain = |text| (text, Setting::Plain);
        assert_eq!(
            found[..3],
            [
                plain("Don't"),
                plain("pass"),
                ("--no-verify", Setting::Code)
            ]
        );
        assert_eq!(
            found[4..7],
            [plain("2026-01-02"), plain("see"), plain("a/b.md")]
        );
        assert_eq!(
            found[8..],
            [("last", Setting::Quoted), ("week", Setting::Quoted)]
        );
    }
}
