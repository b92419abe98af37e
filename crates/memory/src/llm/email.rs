//! Cuts e-mail addresses to their domain.

/// `text` with the part of each address before its `@` replaced by `***`.
pub(super) fn cut_addresses(text: &str) -> String {
    let (mut cut, mut copied) = (String::with_capacity(text.len()), 0);
    for (at, _) in text.match_indices('@') {
        let before = &text[copied..at];
        let start = before.trim_end_matches(is_in_local_part).len();
        // Quotes and emphasis marks open a phrase more often than an address.
        let local = before[start..].trim_start_matches(['\'', '_', '.', '-']);
        if !local.is_empty() && starts_with_domain(&text[at + 1..]) {
            cut.extend([&before[..before.len() - local.len()], "***"]);
            copied = at;
        }
    }
    cut + &text[copied..]
}

fn is_in_local_part(character: char) -> bool {
    (character.is_alphanumeric() && !crate::text::words::is_wide(character))
        || "._%+-'\\".contains(character)
}

/// `react@18.2.0` has none.
fn starts_with_domain(text: &str) -> bool {
    let name = text
        .split(|c: char| !c.is_alphanumeric() && !".-".contains(c))
        .next()
        .unwrap_or_default();
    let top = name
        .trim_end_matches('.')
        .rsplit_once('.')
        .map_or("", |(_, top)| top);
    top.len() >= 2 && top.starts_with(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_domain_of_an_address_is_left() {
        for (text, expected) in [
            ("Ask mia.o'neil+x@example.com.", "Ask ***@example.com."),
            (
                "<a@example.org>,'josé@mail.example.net'",
                "<***@example.org>,'***@mail.example.net'",
            ),
            ("联系li@example.cn即可", "联系***@example.cn即可"),
            (
                "react@18.2.0, @docs/a.md, @types/node",
                "react@18.2.0, @docs/a.md, @types/node",
            ),
        ] {
            assert_eq!(cut_addresses(text), expected);
        }
    }
}
