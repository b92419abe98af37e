//! The verdicts as a Markdown table that a person edits and feeds back.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use foldhash::HashMap;
use hookward_base::text::printable;

use super::{Triage, Verdict};
use crate::lifecycle::{At, Error};
use crate::text;

const FORMAT: &str = "<!-- hookward-triage 1 -->";
const OPENING: &str = "Change any verdict to DUP, DELETE, REVIEW or KEEP, and leave the Id as it is. Then run\n\
    `hookward memory triage --from THIS_FILE --apply`. A note without a row is kept.\n\n\
    | Verdict | Note | Reason | Id |\n|---|---|---|---|\n";

impl Triage<'_> {
    /// Refuses to replace a file, which may hold somebody's edits.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let mut text = format!("{FORMAT}\n# Memory triage\n\n{OPENING}");
        for row in self.rows() {
            let name = self
                .workspaces
                .first()
                .map(|own| own.show(&row.file))
                .unwrap_or_default();
            text += &format!(
                "| {} | {} | {} | {} |\n",
                row.verdict.name(),
                cell(&name),
                cell(&row.reason),
                row.id()
            );
        }
        match File::create_new(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Error::unusable(
                path,
                "it exists, and may hold your edits; remove it or choose another name",
            )),
            file => file
                .and_then(|mut file| file.write_all(text.as_bytes()))
                .at(path),
        }
    }

    /// Takes the verdicts of a saved matrix. Returns the notes of the rows that no longer apply, because
    /// the note has changed or gone.
    pub fn load(&mut self, path: &Path) -> Result<Vec<String>, Error> {
        let text = text::read(path).at(path)?;
        let mut saved = parse(&text).map_err(|problem| Error::unusable(path, problem))?;
        for row in self.rows_mut() {
            match saved.remove(row.id().as_str()) {
                Some((verdict, _)) if verdict == row.verdict => {}
                Some((verdict, _)) => {
                    (row.verdict, row.reason) = (verdict, "you chose this".to_owned())
                }
                None => {
                    (row.verdict, row.reason) =
                        (Verdict::Keep, "has no row, or has changed since".to_owned())
                }
            }
        }
        let mut stale: Vec<_> = saved
            .into_values()
            .map(|(_, name)| hookward_core::redact(name))
            .collect();
        stale.sort();
        Ok(stale)
    }
}

/// Text that stays text in a Markdown table.
fn cell(text: &str) -> String {
    printable(text)
        .replace('|', "&#124;")
        .replace('<', "&lt;")
        .replace("](", "]\\(")
}

/// Each row's verdict and note, by id.
fn parse(text: &str) -> Result<HashMap<&str, (Verdict, &str)>, String> {
    if !text.lines().any(|line| line.trim() == FORMAT) {
        return Err(format!(
            "it lacks the line {FORMAT}; make one with `hookward memory triage --save FILE`"
        ));
    }
    let mut rows = HashMap::default();
    for (line, number) in text
        .lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| line.contains('|'))
    {
        let cells: Vec<_> = line
            .trim_matches('|')
            .split('|')
            .map(|cell| cell.trim_matches([' ', '\t', '*', '`']))
            .collect();
        let [word, name, .., id] = cells[..] else {
            return Err(format!("line {number} has too few cells"));
        };
        if id.eq_ignore_ascii_case("id") || id.starts_with(['-', ':']) {
            continue;
        }
        let verdict = Verdict::ALL
            .into_iter()
            .find(|verdict| verdict.name().eq_ignore_ascii_case(word));
        let verdict = verdict.ok_or_else(|| {
            format!("line {number}: the verdict must be DUP, DELETE, REVIEW or KEEP")
        })?;
        if rows
            .insert(id, (verdict, name))
            .is_some_and(|(earlier, _)| earlier != verdict)
        {
            return Err(format!("line {number} gives a note a second verdict"));
        }
    }
    let has_row_without_pipes = text.lines().zip(1..).find(|(line, _)| {
        let mut words = line
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        !line.contains('|')
            && words
                .next_back()
                .is_some_and(|id| id.len() == 12 && id.chars().all(|c| c.is_ascii_hexdigit()))
    });
    match has_row_without_pipes {
        Some((_, number)) => Err(format!(
            "line {number} has an id, but no | between its cells"
        )),
        None => Ok(rows),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_matrix_is_read_and_a_mistake_is_placed() {
        let sample = include_str!("../../fixtures/triage-v1.md");
        assert_eq!(
            parse(sample).unwrap()["0123456789ab"],
            (Verdict::Dup, "renewals.md")
        );
        assert_eq!(
            parse(&sample.replace("| DUP", "|  **keep**")).unwrap()["0123456789ab"].0,
            Verdict::Keep
        );
        let without_outer_pipes: String = sample
            .lines()
            .flat_map(|line| [line.trim_matches('|'), "\n"])
            .collect();
        assert_eq!(parse(&without_outer_pipes), parse(sample));
        assert!(
            parse(&sample.replace('|', "\t"))
                .unwrap_err()
                .contains("no | between")
        );
        assert!(
            parse(&sample.replace("| DUP", "| DROP"))
                .unwrap_err()
                .starts_with("line 6")
        );
    }
}
