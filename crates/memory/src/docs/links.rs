//! Finds the places where a page names another file, and rewrites them when either of the two moves.

use std::collections::BTreeMap;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{DOCS, split};

/// Old path to new path, for files and for folders that move whole.
pub(super) type Moves = BTreeMap<String, String>;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// A Markdown or HTML link: relative to the page.
    Link,
    /// `[[folder/name]]`: from the project or from `docs/`, perhaps without `.md`.
    Wiki,
    /// `docs/name.md` in prose, in code or after `@`: from the project.
    Mention,
}

/// Where each destination is written, without its anchor, in order.
fn references(text: &str) -> Vec<(Range<usize>, Form)> {
    let mut found = Vec::new();
    let mut events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS)
        .into_offset_iter();
    // A destination follows the link's text, so it is sought from where that ended.
    let (mut open, mut text_end) = (Vec::new(), 0);
    let mut add = |within: Range<usize>, destination: &str, form| {
        let path = destination.split(['#', '?']).next().unwrap_or_default();
        let at = text
            .get(within.clone())
            .and_then(|source| source.find(path))
            .filter(|_| !path.is_empty());
        found.extend(at.map(|at| (within.start + at..within.start + at + path.len(), form)));
    };
    for (event, range) in events.by_ref() {
        match event {
            Event::Start(
                Tag::Link {
                    link_type,
                    dest_url,
                    ..
                }
                | Tag::Image {
                    link_type,
                    dest_url,
                    ..
                },
            ) => {
                open.push((link_type, dest_url));
                text_end = range.start;
                continue;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => match open.pop() {
                Some((LinkType::Inline, to)) => add(text_end..range.end, &to, Form::Link),
                Some((LinkType::WikiLink { .. }, to)) => add(range.clone(), &to, Form::Wiki),
                _ => {}
            },
            Event::Html(_) | Event::InlineHtml(_) => {
                for opening in ["href=\"", "src=\"", "href='", "src='"] {
                    for (at, _) in text[range.clone()].match_indices(opening) {
                        let value = range.start + at + opening.len()..range.end;
                        add(
                            value.clone(),
                            text[value].split(['"', '\'']).next().unwrap_or_default(),
                            Form::Link,
                        );
                    }
                }
            }
            _ => {}
        }
        text_end = range.end;
    }
    for (_, definition) in events.reference_definitions().iter() {
        let label = text[definition.span.clone()].find("]:").unwrap_or_default();
        add(
            definition.span.start + label..definition.span.end,
            &definition.dest,
            Form::Link,
        );
    }
    let is_in_path = |c: char| c.is_alphanumeric() || "/_-.".contains(c);
    for (start, _) in text.match_indices(DOCS) {
        let path = text[start..]
            .split(|c| !is_in_path(c))
            .next()
            .unwrap_or_default()
            .trim_end_matches('.');
        let before = text[..start].strip_suffix("./").unwrap_or(&text[..start]);
        if !before.ends_with(is_in_path) && !found.iter().any(|(range, _)| range.contains(&start)) {
            found.push((start..start + path.len(), Form::Mention));
        }
    }
    found.sort_by_key(|(range, _)| range.start);
    found
}

/// What `page` refers to: paths in the project, and the bare names of wiki links.
pub(super) fn targets(page: &str, text: &str) -> Vec<String> {
    let target = |(range, form): (Range<usize>, Form)| match form {
        Form::Link => resolve(page, &text[range]),
        Form::Wiki => Some(split(&text[range]).1.trim_end_matches(".md").to_owned()),
        Form::Mention => Some(text[range].to_owned()),
    };
    references(text)
        .into_iter()
        .filter_map(target)
        .filter(|target| target != page)
        .collect()
}

/// The path in the project that a link in `page` leads to. A leading `/` means the project's top.
pub(super) fn resolve(page: &str, written: &str) -> Option<String> {
    let path = percent_encoding::percent_decode_str(written.split(['#', '?']).next()?)
        .decode_utf8_lossy()
        .into_owned();
    if path.is_empty() || path.contains(':') || path.starts_with("//") {
        return None;
    }
    let mut names = Vec::new();
    let base = if path.starts_with('/') {
        ""
    } else {
        split(page).0
    };
    for name in base.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// `text`, which was at `page`, as it must read after `moves`. Every other byte is kept.
pub(super) fn rewritten(page: &str, text: &str, moves: &Moves) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (range, form) in references(text) {
        let written = &text[range.clone()];
        let bare = written.trim_end_matches('/');
        let new = match form {
            Form::Link => moved_link(page, written, moves),
            Form::Wiki => moved_wiki_link(bare, moves),
            Form::Mention => moves.get(bare).cloned(),
        };
        if let Some(new) = new.filter(|_| range.start >= copied) {
            result.extend([&text[copied..range.start], &new, &written[bare.len()..]]);
            copied = range.end;
        }
    }
    result + &text[copied..]
}

fn moved_link(page: &str, written: &str, moves: &Moves) -> Option<String> {
    let target = resolve(page, written)?;
    let page = moves.get(page).map_or(page, String::as_str);
    // Site generators let a link leave out `.md`.
    let without_extension = || moves.get(&format!("{target}.md"))?.strip_suffix(".md");
    let new = moves
        .get(&target)
        .map(String::as_str)
        .or_else(without_extension)
        .unwrap_or(&target);
    let path = if written.starts_with('/') {
        format!("/{new}")
    } else {
        relative(page, new)
    };
    (resolve(page, written).as_deref() != Some(new)).then(|| crate::text::link_destination(&path))
}

fn moved_wiki_link(written: &str, moves: &Moves) -> Option<String> {
    let ways = [("", ""), ("", ".md"), (DOCS, ""), (DOCS, ".md")];
    // A bare name finds its page wherever that is.
    ways.iter()
        .filter(|_| written.contains('/'))
        .find_map(|(prefix, suffix)| {
            let new = moves.get(&format!("{prefix}{written}{suffix}"))?;
            Some(new.strip_prefix(prefix)?.strip_suffix(suffix)?.to_owned())
        })
}

fn relative(page: &str, target: &str) -> String {
    let [from, to] =
        [split(page).0, target].map(|path| path.split_terminator('/').collect::<Vec<_>>());
    let common = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let names = [vec![".."; from.len() - common], to[common..].to_vec()].concat();
    if names.is_empty() {
        ".".to_owned()
    } else {
        names.join("/")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_follow_both_the_page_and_its_targets() {
        let moves = [
            ("docs/a.md", "docs/x/a.md"),
            ("docs/old/b c.md", "docs/y/b c.md"),
            ("docs/old", "docs/y"),
        ];
        let moves = moves
            .map(|(old, new)| (old.to_owned(), new.to_owned()))
            .into();
        for (page, before, after) in [
            (
                "README.md",
                "[a.md](docs/a.md#top \"a.md\")\r\n",
                "[a.md](docs/x/a.md#top \"a.md\")\r\n",
            ),
            (
                "README.md",
                "[docs/a.md](/docs/a.md) [o](docs/old/)",
                "[docs/x/a.md](/docs/x/a.md) [o](docs/y/)",
            ),
            (
                "README.md",
                "See `docs/a.md`, @docs/a.md. web/docs/a.md",
                "See `docs/x/a.md`, @docs/x/a.md. web/docs/a.md",
            ),
            ("README.md", "[[old/b c|B]] [[a]]", "[[y/b c|B]] [[a]]"),
            (
                "docs/a.md",
                "[![i](i.png)](old/b%20c.md) [s](#s)",
                "[![i](../i.png)](../y/b%20c.md) [s](#s)",
            ),
            (
                "docs/a.md",
                "[r]: ../src/m.rs\n\n<img src=\"i.png\">",
                "[r]: ../../src/m.rs\n\n<img src=\"../i.png\">",
            ),
            (
                "docs/a.md",
                "`[c](i.png)` [w](https://example.org/docs/a.md)",
                "`[c](i.png)` [w](https://example.org/docs/a.md)",
            ),
        ] {
            assert_eq!(rewritten(page, before, &moves), after);
        }
    }
}
