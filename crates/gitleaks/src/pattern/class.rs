//! Go's character classes, spelt out as ranges, since `regex` is built without its Unicode tables.

/// No letter or digit comes after this one.
const LAST_NAMED: char = '\u{3ffff}';
/// Nor does any letter that has a case.
const LAST_CASED: char = '\u{1e943}';

pub(super) struct Class {
    pub(super) is_negated: bool,
    pub(super) members: Vec<Member>,
}

pub(super) enum Member {
    Range(char, char),
    /// The first and last character of each range.
    Ascii {
        bounds: &'static str,
        is_negated: bool,
    },
    Unicode {
        holds: fn(char) -> bool,
        is_negated: bool,
    },
}

impl Member {
    /// `\d`, `\s` or `\w`; a capital negates.
    pub(super) fn perl(letter: u8) -> Self {
        let bounds = match letter.to_ascii_lowercase() {
            b'd' => "09",
            b's' => "\t\n\x0c\r  ",
            _ => "09AZaz__",
        };
        Self::Ascii {
            bounds,
            is_negated: letter.is_ascii_uppercase(),
        }
    }

    pub(super) fn posix(name: &str) -> Option<Self> {
        let bounds = match name.trim_start_matches('^') {
            "alnum" => "09AZaz",
            "alpha" => "AZaz",
            "ascii" => "\0\x7f",
            "blank" => "\t\t  ",
            "cntrl" => "\0\x1f\x7f\x7f",
            "digit" => "09",
            "graph" => "!~",
            "lower" => "az",
            "print" => " ~",
            "punct" => "!/:@[`{~",
            "space" => "\t\r  ",
            "upper" => "AZ",
            "word" => "09AZaz__",
            "xdigit" => "09AFaf",
            _ => return None,
        };
        Some(Self::Ascii {
            bounds,
            is_negated: name.starts_with('^'),
        })
    }

    /// The classes that the standard library knows.
    pub(super) fn unicode(name: &str, is_negated: bool) -> Option<Self> {
        let holds: fn(char) -> bool = match name.trim_start_matches('^') {
            "L" => |c| c.is_alphabetic() && !c.is_numeric(),
            "Lu" => |c| c.is_uppercase() && !c.is_numeric(),
            "Ll" => |c| c.is_lowercase() && !c.is_numeric(),
            "N" => char::is_numeric,
            "Z" => |c| c.is_whitespace() && !c.is_control(),
            "Cc" => char::is_control,
            _ => return None,
        };
        Some(Self::Unicode {
            holds,
            is_negated: is_negated != name.starts_with('^'),
        })
    }

    fn write(&self, folds_case: bool, out: &mut String) {
        let (mut ranges, is_negated) = match *self {
            Self::Range(first, last) => (vec![(first, last)], false),
            Self::Ascii { bounds, is_negated } => {
                let pairs = bounds.as_bytes().chunks_exact(2);
                (
                    pairs.map(|pair| (pair[0].into(), pair[1].into())).collect(),
                    is_negated,
                )
            }
            Self::Unicode { holds, is_negated } => (
                ranges_of(('\0'..=LAST_NAMED).filter(|c| holds(*c))),
                is_negated,
            ),
        };
        if folds_case {
            let characters = ranges
                .iter()
                .flat_map(|(first, last)| *first..=LAST_CASED.min(*last));
            ranges.extend(ranges_of(characters.filter_map(other_case)));
        }
        out.push_str(if is_negated { "[^" } else { "[" });
        for (first, last) in ranges {
            write_character(first, out);
            out.push('-');
            write_character(last, out);
        }
        out.push(']');
    }
}

impl Class {
    pub(super) fn write(&self, folds_case: bool, out: &mut String) {
        out.push_str(if self.is_negated { "[^" } else { "[" });
        self.members
            .iter()
            .for_each(|member| member.write(folds_case, out));
        out.push(']');
    }
}

pub(super) fn write_literal(literal: char, folds_case: bool, out: &mut String) {
    match other_case(literal).filter(|_| folds_case) {
        Some(other) => out.extend(['[', literal, other, ']']),
        None => write_character(literal, out),
    }
}

fn write_character(character: char, out: &mut String) {
    match character.is_ascii_alphanumeric() {
        true => out.push(character),
        false => out.push_str(&format!("\\x{{{:x}}}", u32::from(character))),
    }
}

fn other_case(letter: char) -> Option<char> {
    let only = |cased: &mut dyn ExactSizeIterator<Item = char>| {
        cased.next().filter(|other| {
            cased.len() == 0 && *other != letter && other.is_ascii() == letter.is_ascii()
        })
    };
    only(&mut letter.to_lowercase()).or_else(|| only(&mut letter.to_uppercase()))
}

fn ranges_of(characters: impl Iterator<Item = char>) -> Vec<(char, char)> {
    let mut ranges: Vec<(char, char)> = Vec::new();
    for character in characters {
        match ranges.last_mut() {
            Some((_, last)) if u32::from(*last) + 1 == u32::from(character) => *last = character,
            _ => ranges.push((character, character)),
        }
    }
    ranges
}
