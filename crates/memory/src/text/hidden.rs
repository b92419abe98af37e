//! Characters that a reader cannot see, and text made safe to show.

pub(crate) const CANCEL_TAG: char = '\u{e007f}';

/// One line for a terminal, with hidden characters spelt out. Those that emoji are made of stay.
pub(crate) fn visible(line: &str) -> String {
    let spell = |character: char| match character {
        '\t' => "    ".to_owned(),
        '\u{200c}' | '\u{200d}' | '\u{fe0f}' => character.to_string(),
        _ if is_invisible(character) => character.escape_unicode().to_string(),
        _ => character.to_string(),
    };
    hookward_base::text::printable(&line.chars().map(spell).collect::<String>()).into_owned()
}

/// Whether a character shows as nothing, whatever surrounds it.
pub(crate) fn is_invisible(character: char) -> bool {
    is_tag(character)
        || is_selector(character)
        || (character.is_control() && !character.is_whitespace())
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(
            character,
            '\u{feff}' | '\u{180e}' | '\u{3164}' | '\u{115f}' | '\u{1160}' | '\u{ffa0}' | '\u{34f}'
        )
}

pub(crate) fn is_tag(character: char) -> bool {
    matches!(character, '\u{e0000}'..=CANCEL_TAG)
}

pub(crate) fn is_selector(character: char) -> bool {
    matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}
