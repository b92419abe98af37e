//! Reads a TOML file that has mistakes, so that each costs only its own key.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{ConfigFile, ConfigProblem, without_values};

/// A file with more mistakes is not a config file, and the rest of it is left out.
const MAX_MISTAKES: usize = 100;
/// How many lines that look like keys one value may span.
const MAX_INNER_KEYS: usize = 100;
/// Each mistake has text parsed again. This bounds that work, so that no file can hold a hook up.
const MAX_REPARSED_BYTES: usize = 8 << 20;
/// What a line inside a list starts with.
const IN_LIST_STARTS: &str = "\"'{}],#0123456789";
/// The lists of tables, as people write their headers by mistake.
const LIST_HEADERS: [&str; 3] = ["[bash.rules]", "[secrets.rules]", "[secrets.allow]"];
/// A rule still stops what it names without these, so they get a stand-in.
const LABELS: [(&str, &str); 2] = [
    ("id", "own-rule"),
    ("message", "One of your own rules stops this command."),
];

/// A file's text with spaces in place of each statement that is not TOML, so that all else keeps its offset.
pub struct Salvaged<'a> {
    file: &'a ConfigFile,
    text: String,
    problems: Vec<ConfigProblem>,
    /// The header line of each table that lost something.
    pub damaged_tables: Vec<&'a str>,
}

impl<'a> Salvaged<'a> {
    /// A table whose header `is_indivisible` would allow more with a key missing, so it is left out whole.
    pub fn new(file: &'a ConfigFile, is_indivisible: fn(&str) -> bool) -> Self {
        let mut salvaged = Self {
            file,
            text: file.text.clone(),
            problems: Vec::new(),
            damaged_tables: Vec::new(),
        };
        let text = file.text.as_str();
        let starts = statement_starts(text);
        let is_header = |start: &usize| text[*start..].trim_start().starts_with('[');
        let (mut table, mut index, mut reparsed) = (0, 0, 0);
        while let [start, ends @ ..] = &starts[index..]
            && !ends.is_empty()
        {
            if is_header(start) {
                table = *start;
            }
            let is_whole = |end: &usize| {
                let is_first_try = *end == ends[0];
                reparsed += if is_first_try { 0 } else { end - start };
                (is_first_try || reparsed < MAX_REPARSED_BYTES)
                    && DeTable::parse(&text[*start..*end]).is_ok()
            };
            if let Some(inner_keys) = ends.iter().take(MAX_INNER_KEYS).position(is_whole) {
                index += inner_keys + 1;
                continue;
            }
            if let Err(error) = DeTable::parse(&text[*start..ends[0]]) {
                let last = text[..ends[0]].trim_end().len().max(*start);
                let offset = start + error.span().map_or(0, |span| span.start);
                salvaged
                    .problems
                    .push(file.problem_at(offset.min(last), without_values(error.message())));
            }
            let header = text[table..]
                .trim_start()
                .lines()
                .next()
                .unwrap_or_default();
            let table_end = ends.iter().copied().find(is_header).unwrap_or(text.len());
            let lost = if salvaged.problems.len() >= MAX_MISTAKES {
                *start..text.len()
            } else if is_header(start) || (is_header(&table) && is_indivisible(header)) {
                // Without their header, the keys would join the table before.
                table..table_end
            } else {
                *start..ends[0]
            };
            index = starts.partition_point(|start| *start < lost.end);
            salvaged.blank(lost);
            salvaged.damaged_tables.push(header);
        }
        salvaged
    }

    /// What is left, and all mistakes. Repeated tables are merged, and of a repeated key the first counts.
    pub fn document(&self) -> (Spanned<DeTable<'_>>, Vec<ConfigProblem>) {
        let (document, repeats) = DeTable::parse_recoverable(&self.text);
        let repeats = repeats
            .iter()
            .take(MAX_MISTAKES)
            .map(|error| self.file.problem_of(error));
        (
            document,
            self.problems.iter().cloned().chain(repeats).collect(),
        )
    }

    fn blank(&mut self, range: Range<usize>) {
        let spaces = self.text[range.clone()]
            .bytes()
            .map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        self.text.replace_range(range, &spaces.collect::<String>());
    }
}

/// Where each line starts that is not plainly the middle of a list, and then the end of the text.
fn statement_starts(text: &str) -> Vec<usize> {
    let (mut starts, mut offset) = (Vec::new(), 0);
    let mut is_after_whole_line = true;
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        let looks_like_start = content.starts_with(|first: char| !IN_LIST_STARTS.contains(first));
        if looks_like_start || is_after_whole_line && (offset == 0 || !content.is_empty()) {
            starts.push(offset);
            is_after_whole_line = content.starts_with('[') || DeTable::parse(line).is_ok();
        }
        offset += line.len();
    }
    starts.push(text.len());
    starts
}

/// All that can be read of `file` as a `T`, and its mistakes.
pub(super) fn read<T: DeserializeOwned + Default>(file: &ConfigFile) -> (T, Vec<ConfigProblem>) {
    let salvaged = Salvaged::new(file, |_| false);
    let (mut document, mut problems) = salvaged.document();
    for _ in 0..(MAX_REPARSED_BYTES / file.text.len()).clamp(2, MAX_MISTAKES) {
        let error = match T::deserialize(Deserializer::from(document.clone())) {
            Ok(config) => return (config, problems),
            Err(error) => error,
        };
        let wants_list = error.message().ends_with("expected a sequence");
        if wants_list
            && error
                .span()
                .is_some_and(|span| make_list(document.get_mut(), &span))
        {
            continue;
        }
        problems.push(file.problem_of(&error));
        if !error
            .span()
            .is_some_and(|span| mend(document.get_mut(), &span, error.message()))
        {
            break;
        }
    }
    (T::default(), problems)
}

/// `text` with both brackets around each header of a list, so that a second such table is not a repeat.
pub(super) fn with_list_headers(text: &str) -> String {
    let mend_line = |line: &str| {
        let header = LIST_HEADERS
            .iter()
            .find(|header| line.trim_start().starts_with(**header));
        header.map_or_else(
            || line.to_owned(),
            |header| line.replacen(header, &format!("[{header}]"), 1),
        )
    };
    text.split_inclusive('\n').map(mend_line).collect()
}

/// Makes the string or table at `span` a list of one.
fn make_list(table: &mut DeTable, span: &Range<usize>) -> bool {
    table.iter_mut().any(|(_, value)| {
        let is_single = matches!(value.get_ref(), DeValue::String(_) | DeValue::Table(_));
        if is_single && value.span() == *span {
            *value.get_mut() = DeValue::Array([value.clone()].into_iter().collect());
            return true;
        }
        match value.get_mut() {
            DeValue::Table(inner) => make_list(inner, span),
            DeValue::Array(items) => {
                (0..items.len()).any(|index| match items.as_mut()[index].get_mut() {
                    DeValue::Table(inner) => make_list(inner, span),
                    _ => false,
                })
            }
            _ => false,
        }
    })
}

/// Takes out the innermost key, or table in a list, that the mistake at `span` is in.
fn mend(table: &mut DeTable, span: &Range<usize>, message: &str) -> bool {
    let mut mistaken = None;
    for (key, value) in table.iter_mut() {
        let is_here = key.span() == *span || value.span().contains(&span.start);
        let is_mended = match value.get_mut() {
            DeValue::Table(inner) => mend(inner, span, message),
            DeValue::Array(items) => mend_list(items, span, message),
            _ => false,
        };
        if is_mended {
            return true;
        }
        if is_here {
            mistaken = Some(key.clone());
        }
    }
    mistaken.is_some_and(|key| table.remove(&key).is_some())
}

fn mend_list(items: &mut toml::de::DeArray, span: &Range<usize>, message: &str) -> bool {
    let label = LABELS
        .iter()
        .find(|(key, _)| message == format!("missing field `{key}`"));
    for index in 0..items.len() {
        let is_here = items[index].span() == *span;
        let DeValue::Table(table) = items.as_mut()[index].get_mut() else {
            continue;
        };
        match label {
            Some((key, stand_in)) if is_here => {
                let value = DeValue::String((*stand_in).into());
                table.insert(Spanned::new(0..0, (*key).into()), Spanned::new(0..0, value));
            }
            _ if is_here => {
                let others = items.iter().filter(|item| item.span() != *span);
                *items = others.cloned().collect();
            }
            _ if mend(table, span, message) => {}
            _ => continue,
        }
        return true;
    }
    false
}
