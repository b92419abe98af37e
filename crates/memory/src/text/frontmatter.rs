//! The `key: value` block at the top of a note.
//!
//! It is read leniently and not as YAML: agents write unquoted colons, which YAML rejects, and `#`,
//! where YAML cuts the value. Nesting is flattened, since the client moves keys under `metadata`.

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) key: String,
    pub(crate) value: String,
    pub(crate) line: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frontmatter {
    pub(crate) fields: Vec<Field>,
    /// The offset at which the rest of the file starts.
    pub end: usize,
}

impl Frontmatter {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut lines = text.split_inclusive('\n').zip(1..);
        let (mut end, mut fields) = (0, Vec::<Field>::new());
        let (opening, _) = lines.find(|(line, _)| {
            end += line.len();
            !line.trim().is_empty()
        })?;
        if opening.trim_end() != "---" {
            return None;
        }
        let mut indent_of_last = 0;
        for (line, number) in lines {
            end += line.len();
            if matches!(line.trim_end(), "---" | "...") {
                return (!fields.is_empty()).then_some(Self { fields, end });
            }
            let indent = line.len() - line.trim_start().len();
            let continues =
                indent > indent_of_last && fields.last().is_some_and(|last| !last.value.is_empty());
            match (key_and_value(line), fields.last_mut()) {
                (Some((key, value)), _) if !continues => {
                    indent_of_last = indent;
                    match value
                        .strip_prefix('{')
                        .and_then(|inner| inner.strip_suffix('}'))
                    {
                        Some(inner) => fields.extend(
                            inner
                                .split(',')
                                .filter_map(key_and_value)
                                .map(|(key, value)| Field::new(key, value, number)),
                        ),
                        None => fields.push(Field::new(key, value, number)),
                    }
                }
                (_, Some(last)) => last.continue_with(line.trim()),
                (_, None) if line.trim().is_empty() || line.starts_with('#') => {}
                // A rule across the page, not frontmatter.
                (_, None) => return None,
            }
        }
        None
    }

    /// A key's value without its quotes, at any depth. An empty value counts as missing.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.field(key).map(Field::text)
    }

    pub(crate) fn field(&self, key: &str) -> Option<&Field> {
        self.fields
            .iter()
            .find(|field| field.key.eq_ignore_ascii_case(key) && !field.text().is_empty())
    }
}

impl Field {
    fn new(key: &str, value: &str, line: usize) -> Self {
        Self {
            key: key.to_owned(),
            value: value.to_owned(),
            line,
        }
    }

    fn continue_with(&mut self, more: &str) {
        if !self.value.is_empty() && !more.is_empty() {
            self.value.push(' ');
        }
        self.value.push_str(more);
    }

    pub(crate) fn text(&self) -> &str {
        let value = match self.value.strip_prefix(['>', '|']) {
            Some(block) => block.trim_start_matches(['-', '+']).trim(),
            None => &self.value,
        };
        let unquote = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
        unquote('"').or_else(|| unquote('\'')).unwrap_or(value)
    }
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim().trim_matches(['"', '\'']);
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_key.then(|| (key, value.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flat_nested_and_unquoted_forms_read_alike() {
        for block in [
            "description: RULE: see PR #12\ntype: user",
            "description: \"RULE: see PR #12\"\nmetadata: \n  node_type: memory\n  type: user",
            "description: >-\n  RULE: see\n  PR #12\nmetadata: {type: 'user'}",
        ] {
            let text = format!("---\n{block}\n---\nbody");
            let parsed = Frontmatter::parse(&text).unwrap();
            assert_eq!(
                (parsed.get("description"), parsed.get("type")),
                (Some("RULE: see PR #12"), Some("user"))
            );
            assert_eq!(&text[parsed.end..], "body");
        }
    }

    #[test]
    fn a_horizontal_rule_or_an_open_block_is_not_frontmatter() {
        assert_eq!(Frontmatter::parse("---\nSome prose here\n---\n"), None);
        assert_eq!(Frontmatter::parse("---\nname: a\n"), None);
    }
}
