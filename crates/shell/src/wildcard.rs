//! Shell-style patterns, matched without building anything.

pub fn is_pattern(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'['))
}

/// Whether `pattern` (`*`, `?`, `[a-z]`) covers the whole of `text`.
pub fn matches(pattern: &str, text: &str) -> bool {
    // A walk tries `*.py` on every file.
    if let Some(ending) = pattern.strip_prefix('*').filter(|rest| !is_pattern(rest)) {
        return text.ends_with(ending);
    }
    let (mut pattern, mut text) = (pattern, text);
    let mut last_star = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            last_star = Some((rest, text));
            continue;
        }
        let Some(character) = text.chars().next() else {
            return pattern.is_empty();
        };
        if let Some(rest) = step(pattern, character) {
            (pattern, text) = (rest, &text[character.len_utf8()..]);
            continue;
        }
        let Some((after_star, swallowed)) = last_star else {
            return false;
        };
        let mut swallowed = swallowed.chars();
        swallowed.next();
        (pattern, text) = (after_star, swallowed.as_str());
        last_star = Some((pattern, text));
    }
}

/// What is left of `pattern` once its first element has accepted `character`.
fn step(pattern: &str, character: char) -> Option<&str> {
    if let Some((class, rest)) = pattern
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'))
    {
        let members: Vec<char> = class
            .strip_prefix(['!', '^'])
            .unwrap_or(class)
            .chars()
            .collect();
        let in_range = members
            .windows(3)
            .any(|range| range[1] == '-' && (range[0]..=range[2]).contains(&character));
        let is_member = in_range || members.contains(&character);
        return (is_member != class.starts_with(['!', '^'])).then_some(rest);
    }
    pattern.strip_prefix(['?', character])
}

/// Whether the path `pattern`, in which `**` spans folders, covers the first of `segments` or more.
pub fn matches_start(pattern: &str, segments: &[&str]) -> bool {
    // `reached[n]`: the pattern so far can cover exactly the first n segments.
    let mut reached = vec![false; segments.len() + 1];
    reached[0] = true;
    for part in pattern.split('/').filter(|part| !matches!(*part, "" | ".")) {
        let first = reached.iter().position(|reached| *reached);
        for count in (0..reached.len()).rev() {
            reached[count] = match part {
                "**" => first.is_some_and(|first| first <= count),
                _ => count > 0 && reached[count - 1] && matches(part, segments[count - 1]),
            };
        }
    }
    reached.contains(&true)
}

/// The words that `a{b,c}` stands for, or as many of them as is reasonable.
pub fn expand_braces(word: &str) -> Vec<String> {
    const MAX_WORDS: usize = 256;
    let (mut pending, mut words) = (vec![word.to_owned()], Vec::new());
    while let Some(word) = pending.pop() {
        match innermost_choice(&word).filter(|_| words.len() + pending.len() < MAX_WORDS) {
            Some((before, choices, after)) => {
                pending.extend(
                    choices
                        .rsplit(',')
                        .map(|choice| format!("{before}{choice}{after}")),
                );
            }
            None => words.push(word),
        }
    }
    words
}

fn innermost_choice(word: &str) -> Option<(&str, &str, &str)> {
    word.match_indices('{').find_map(|(open, _)| {
        let (choices, after) = word[open + 1..].split_once('}')?;
        (choices.contains(',') && !choices.contains('{')).then_some((&word[..open], choices, after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_cover_whole_names() {
        assert!(matches(".e?[m-o]*", ".e_nv") && matches("*.md", "é.md") && matches("[!a]*", "b"));
        assert!(!matches("*.md", "a.mdx") && !matches("[!a]*", "a") && !matches("?", ""));
    }

    #[test]
    fn a_folder_pattern_covers_what_lies_below_it() {
        assert!(matches_start("**/live", &["infra", "live", "eu"]));
        assert!(matches_start("infra/prd-*/**", &["infra", "prd-eu"]));
        assert!(!matches_start("live", &["infra", "live"]));
    }

    #[test]
    fn braces_expand_in_order() {
        assert_eq!(expand_braces("a{,.b}"), ["a", "a.b"]);
        assert_eq!(expand_braces("{}"), ["{}"]);
    }
}
