//! The ways that a listed value may be written, beyond the encodings that the scanner decodes by itself.

use super::keys::KeyBody;

/// Two thirds of a shorter value could be any word.
const SHORTEST_TO_CUT: usize = 24;
const HTML_ESCAPES: [(&str, &str); 4] = [
    ("&", "&amp;"),
    ("<", "&lt;"),
    (">", "&gt;"),
    ("\"", "&quot;"),
];
/// What `printf %q` and `set -x` leave without a backslash, beside letters and digits.
const PLAIN_IN_SHELL: &str = "%+-./:=@_";

/// `value` itself comes first.
pub(super) fn of(value: &[u8]) -> Vec<Vec<u8>> {
    let mut spellings = vec![value.to_vec()];
    if let Some(key) = KeyBody::of(value) {
        spellings.extend(key.lines().map(<[u8]>::to_vec));
        return spellings;
    }
    let hex: String = value.iter().map(|byte| format!("{byte:02x}")).collect();
    let text = String::from_utf8_lossy(value).into_owned();
    let html = HTML_ESCAPES
        .iter()
        .fold(text.clone(), |text, (plain, escaped)| {
            text.replace(plain, escaped)
        });
    let for_shell = |c: char| {
        let is_plain = c.is_alphanumeric() || PLAIN_IN_SHELL.contains(c);
        (!is_plain).then_some('\\').into_iter().chain([c])
    };
    let shell = text.chars().flat_map(for_shell).collect();
    spellings.extend(
        [
            hex.to_uppercase(),
            hex,
            html.replace('\'', "&#39;"),
            html,
            shell,
        ]
        .map(String::into_bytes),
    );
    // The client cuts long prompts and output short, at any byte.
    if value.len() >= SHORTEST_TO_CUT {
        let third = value.len() / 3;
        spellings.extend([&value[..value.len() - third], &value[third..]].map(<[u8]>::to_vec));
    }
    spellings
}
