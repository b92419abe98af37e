//! What can be said about a secret file without giving away a value.

use super::assignments::{Assignment, assignments, commented_out};
use crate::is_secret_name;
use crate::placeholder::is_stand_in;
use crate::randomness::is_token_like;
use hookward_base::text::decode;

/// The names that a file sets, each once, with "(empty)" after those that have no value.
pub fn variable_names(content: Vec<u8>) -> Vec<String> {
    let text = decode(&content).into_owned();
    // The last line of a key's base64 ends in "=", like a name with no value. So may a bare token.
    let (mut names, mut seen) = (Vec::new(), std::collections::HashSet::new());
    let is_one_line = text.trim().lines().nth(1).is_none();
    let outside_keys =
        text.split("-----BEGIN")
            .enumerate()
            .filter_map(|(index, part)| match index {
                0 => Some(part),
                _ => Some(part.split_once("-----END")?.1),
            });
    for Assignment { name, value } in outside_keys.flat_map(assignments) {
        let is_data = name.len() > 64 || value.starts_with('=') || is_token_like(name.as_bytes());
        // A file of one line may be a password that happens to hold an "=".
        let is_doubtful = is_one_line && name.bytes().any(|byte| byte.is_ascii_lowercase());
        if !is_data && !is_doubtful && seen.insert(name) {
            names.push(if value.is_empty() {
                format!("{name} (empty)")
            } else {
                name.to_owned()
            });
        }
    }
    names
}

/// Whether losing `text` would lose more than comments, empty values and placeholders.
pub fn holds_values(text: &str) -> bool {
    // A port is no secret, but it is still lost.
    let is_value = |value: &str| {
        !is_stand_in(value.as_bytes()) || value.starts_with(|first: char| first.is_ascii_digit())
    };
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.any(|line| {
        assignments(line)
            .next()
            .is_none_or(|assignment| is_value(assignment.value))
    }) || commented_out(text)
        .any(|Assignment { name, value }| is_secret_name(name) && is_value(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::template::render;

    #[test]
    fn no_part_of_a_value_is_offered_as_a_name() {
        let text = render(
            "A=1\nKEY=-----BEGIN X-----\nabc=\n-----END X-----\nB=\n{alnum:43}=\nA=2\nC=\"x\nD=y\"\n",
            1,
        );
        assert_eq!(
            variable_names(text.into_bytes()),
            ["A", "KEY (empty)", "B (empty)", "C"]
        );
        assert_eq!(variable_names(b"Granite=Otter\n".to_vec()), [""; 0]);
    }

    #[test]
    fn placeholders_and_comments_are_not_values() {
        assert!(!holds_values("# note\nA=\nB=PLACEHOLDER_B_KEY\n"));
        assert!(holds_values("A=\nPORT=3000\n") && holds_values("opaque"));
        assert!(holds_values("A=Hidden-Valley-8812") && holds_values("# OLD_TOKEN=k7\n"));
    }
}
