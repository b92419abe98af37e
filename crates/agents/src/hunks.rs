//! The part of a patch that updates one file, and applying it as the clients do.

pub(crate) const END_OF_FILE: &str = "*** End of File";

#[derive(Debug, Clone, Default)]
pub struct Hunks {
    /// All lines that are put in.
    pub(crate) added: String,
    pub(crate) removed: String,
    hunks: Vec<Hunk>,
}

#[derive(Debug, Clone, Default)]
struct Hunk {
    /// A line that comes somewhere before it, such as a function's first.
    landmark: Option<String>,
    old: Vec<String>,
    new: Vec<String>,
    is_at_end: bool,
}

/// The form in which two lines are compared.
type Form = fn(&str) -> &str;

impl Hunks {
    pub(crate) fn read(lines: &[&str]) -> Self {
        let (mut all, mut hunk) = (Self::default(), Hunk::default());
        let last = lines.iter().rposition(|line| !line.is_empty());
        for line in &lines[..last.map_or(0, |last| last + 1)] {
            if let Some(landmark) = line.strip_prefix("@@") {
                all.hunks.push(std::mem::take(&mut hunk));
                let landmark = landmark.strip_prefix(' ').unwrap_or(landmark);
                hunk.landmark = (!landmark.trim().is_empty()).then(|| landmark.to_owned());
            } else if let Some(text) = line.strip_prefix('+') {
                all.added.extend([text, "\n"]);
                hunk.new.push(text.to_owned());
            } else if let Some(text) = line.strip_prefix('-') {
                all.removed.extend([text, "\n"]);
                hunk.old.push(text.to_owned());
            } else if line.starts_with(END_OF_FILE) {
                hunk.is_at_end = true;
            } else {
                let text = line.strip_prefix(' ').unwrap_or(line);
                hunk.old.push(text.to_owned());
                hunk.new.push(text.to_owned());
            }
        }
        all.hunks.push(hunk);
        all
    }

    /// `None` when a hunk's lines cannot be found, even with the white space around them ignored.
    pub(crate) fn apply(&self, text: &str) -> Option<String> {
        let lines: Vec<&str> = text.lines().collect();
        let forms: [Form; 2] = [|line| line, str::trim];
        let result = forms
            .into_iter()
            .find_map(|form| self.apply_to(&lines, form))?;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Some(
            result
                .into_iter()
                .flat_map(|line| [line, newline])
                .collect(),
        )
    }

    fn apply_to<'a>(&'a self, lines: &[&'a str], form: Form) -> Option<Vec<&'a str>> {
        let file = Searchable::new(lines, form);
        let (mut result, mut appended) = (Vec::new(), Vec::new());
        let (mut copied, mut from) = (0, 0);
        for hunk in &self.hunks {
            if let Some(landmark) = &hunk.landmark {
                from = file.find(std::slice::from_ref(landmark), from)? + 1;
            }
            let new = hunk.new.iter().map(String::as_str);
            if hunk.old.is_empty() {
                appended.extend(new);
                continue;
            }
            if hunk.is_at_end {
                from = from.max(lines.len().saturating_sub(hunk.old.len()));
            }
            let start = file.find(&hunk.old, from)?;
            result.extend(&lines[copied..start]);
            result.extend(new);
            copied = start + hunk.old.len();
            from = copied;
        }
        Some([&result, &lines[copied..], &appended].concat())
    }
}

/// A file's lines as one text, each between two line breaks, so that a run of lines is found in linear time.
struct Searchable {
    text: String,
    /// The offset of the break before each line, and of the last break.
    starts: Vec<usize>,
    form: Form,
}

impl Searchable {
    fn new(lines: &[impl AsRef<str>], form: Form) -> Self {
        let (mut text, mut starts) = ("\n".to_owned(), vec![0]);
        for line in lines {
            text.extend([form(line.as_ref()), "\n"]);
            starts.push(text.len() - 1);
        }
        Self { text, starts, form }
    }

    /// The first line, at `from` or later, at which `wanted` starts.
    fn find(&self, wanted: &[String], from: usize) -> Option<usize> {
        let offset = *self.starts.get(from)?;
        let found = self.text[offset..].find(&Self::new(wanted, self.form).text)?;
        self.starts.binary_search(&(offset + found)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hunks_land_where_a_client_puts_them() {
        for (text, hunks, expected) in [
            ("a\nb\na\n", "-a\n+x", Some("x\nb\na\n")),
            ("a\nb\na\n", "@@ b\n-a\n+x", Some("a\nb\nx\n")),
            ("a\nb\na", "@@\n-a\n+x\n*** End of File", Some("a\nb\nx\n")),
            ("a\nb\na\n", "@@\n-a\n+x\n@@\n-a\n+y\n\n", Some("x\nb\ny\n")),
            ("a\n\nb\n", "@@\n a\n\n+x\n b", Some("a\n\nx\nb\n")),
            ("a\n", "@@\n+x", Some("a\nx\n")),
            ("  a\r\nb\r\n", "@@\n-a\n+x", Some("x\r\nb\r\n")),
            ("ab\n", "@@\n-a\n+x", None),
            ("a\n", "@@ missing\n-a\n+x", None),
        ] {
            let lines: Vec<_> = hunks.lines().collect();
            assert_eq!(
                Hunks::read(&lines).apply(text).as_deref(),
                expected,
                "{hunks}"
            );
        }
    }
}
