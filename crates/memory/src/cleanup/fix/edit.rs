//! Edits of a file's real text. Each keeps the line ends, the byte order mark and all that it is not about.

use crate::cleanup::index_text::is_continued;

/// `edit` gets each line's number and its text with the line end.
pub(super) fn lines(text: &str, edit: impl Fn(usize, &str) -> String) -> String {
    let body = text.trim_start_matches('\u{feff}');
    // Lines that end in a lone CR were numbered otherwise by the checks.
    if body.replace("\r\n", "").contains('\r') {
        return text.to_owned();
    }
    let edited: String = body
        .split_inclusive('\n')
        .zip(1..)
        .map(|(line, number)| edit(number, line))
        .collect();
    format!("{}{edited}", &text[..text.len() - body.len()])
}

/// Replaces `old` where it is a whole path or a whole leading folder, alone or after `./` or `root`.
pub(super) fn replace_path(line: &str, old: &str, new: &str, root: &str) -> String {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let (mut result, mut copied) = (String::new(), 0);
    for (start, _) in line.match_indices(old) {
        let (before, after) = (&line[..start], &line[start + old.len()..]);
        let before = before
            .strip_suffix("./")
            .or(before.strip_suffix(root))
            .unwrap_or(before);
        let is_whole = !before.ends_with(|c| is_in_name(c) || "./".contains(c))
            && !after
                .strip_prefix(['.', '/'])
                .unwrap_or(after)
                .starts_with(is_in_name);
        if is_whole {
            result.extend([&line[copied..start], new]);
            copied = start + old.len();
        }
    }
    result + &line[copied..]
}

/// Whether `line` is a list entry that opens with its link, and `next` does not continue it.
pub(super) fn is_lone_entry(line: &str, next: Option<&str>) -> bool {
    let rest = line
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit() || "-*+. ".contains(c));
    rest.starts_with('[') && !is_continued(line, next)
}

/// An index entry up to the end of its link, and the words after it.
pub(super) fn split_after_link(entry: &str) -> (&str, &str) {
    let end = entry
        .find("](")
        .and_then(|at| Some(at + entry[at..].find(')')? + 1));
    entry.split_at(end.unwrap_or(entry.len()))
}

pub(super) fn with_fields(text: &str, fields: &[(&str, String)], has_block: bool) -> String {
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let added: String = fields
        .iter()
        .map(|(key, value)| format!("{key}: {}{end}", scalar(value)))
        .collect();
    let body = text.trim_start_matches('\u{feff}');
    if has_block {
        let opening = text
            .find("---")
            .and_then(|at| Some(at + text[at..].find('\n')? + 1));
        return opening.map_or_else(
            || text.to_owned(),
            |at| format!("{}{added}{}", &text[..at], &text[at..]),
        );
    }
    format!(
        "{}---{end}{added}---{end}{end}{body}",
        &text[..text.len() - body.len()]
    )
}

/// A YAML value. A JSON string is one, for text that could be read as anything else.
fn scalar(value: &str) -> String {
    let is_plain = value.starts_with(char::is_alphabetic)
        && value
            .chars()
            .all(|c| c.is_alphanumeric() || " _-.,/".contains(c))
        && !crate::text::is_among(value, "true false null yes no on off");
    if is_plain {
        value.to_owned()
    } else {
        serde_json::Value::from(value).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_paths_are_replaced() {
        let line =
            "src/a.rs, ./src/a.rs:4, /p/src/a.rs. Not web/src/a.rs, src/a.rs.bak or ../src/a.rs";
        assert_eq!(
            replace_path(line, "src/a.rs", "b.rs", "/p/"),
            "b.rs, ./b.rs:4, /p/b.rs. Not web/src/a.rs, src/a.rs.bak or ../src/a.rs"
        );
    }
}
