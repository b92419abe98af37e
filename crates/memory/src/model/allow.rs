//! `<!-- hookward:allow CHECK: reason -->` comments, which explain a deliberate exception.

use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::Note;
use crate::finding::Finding;
use crate::rules::{Excuse, Rule};
use crate::text::{Lines, Role, find_date};

const MARKER: &str = "hookward:allow";

#[derive(Debug)]
pub(crate) struct Allowance {
    /// All that follows the marker.
    pub(crate) text: String,
    lines: RangeInclusive<usize>,
}

impl Allowance {
    pub(crate) fn all_in(note: &Note) -> Vec<Self> {
        if !note.text.contains(MARKER) {
            return Vec::new();
        }
        let (numbers, lines) = (Lines::of(&note.text), note.text.lines().collect::<Vec<_>>());
        let read = |(offset, _): (usize, &str)| {
            let before = note.text[..offset].trim_end().strip_suffix("<!--")?;
            let (text, after) = note.text[offset + MARKER.len()..].split_once("-->")?;
            let (first, last) = (
                numbers.at(before.len()),
                numbers.at(offset + MARKER.len() + text.len()),
            );
            let before = before.rsplit('\n').next().unwrap_or_default();
            let is_shown_as_code = before.matches('`').count() % 2 == 1
                || note
                    .document
                    .sentences
                    .iter()
                    .any(|it| it.line == first && it.role == Role::Code);
            let stands_alone = before.trim().is_empty()
                && after
                    .lines()
                    .next()
                    .is_none_or(|rest| rest.trim().is_empty());
            let is_text = |number: &usize| {
                lines
                    .get(number - 1)
                    .is_some_and(|line| !line.trim().is_empty())
            };
            // A finding is reported where its sentence starts, which may be some lines up.
            let sentence_start = |line: usize| {
                note.visible()
                    .map(|it| it.line)
                    .take_while(|start| *start <= line)
                    .last()
            };
            let lines = match stands_alone {
                true => {
                    let above = Some(first - 1)
                        .filter(|line| *line > 0 && is_text(line))
                        .and_then(sentence_start);
                    above.unwrap_or(first)..=(last + 1..=last + 2).find(is_text).unwrap_or(last)
                }
                false if before.trim().is_empty() => first..=last,
                false => sentence_start(first).unwrap_or(first)..=last,
            };
            (!is_shown_as_code).then(|| Self {
                text: text.trim().to_owned(),
                lines,
            })
        };
        note.text.match_indices(MARKER).filter_map(read).collect()
    }

    /// A comment without a reason excuses nothing, nor does one whose `until` date is past or malformed.
    pub(crate) fn excuses(&self, finding: &Finding, today: Date) -> bool {
        let Some((named, reason)) = self.text.split_once(':') else {
            return false;
        };
        let is_dated = |rest: &&str| {
            rest.trim_start_matches([' ', ':', '='])
                .starts_with(|c: char| c.is_ascii_digit())
        };
        let until = self.text.split("until").skip(1).find(is_dated);
        let is_in_place = match Rule::find(finding.check).map(|rule| rule.excuse) {
            Some(Excuse::Beside) => self.lines.contains(&finding.line),
            Some(Excuse::InFile) => true,
            Some(Excuse::Never) | None => false,
        };
        is_in_place
            && named.split([',', ' ']).any(|id| id == finding.check)
            && !reason.trim().is_empty()
            && until.is_none_or(|rest| find_date(rest).is_some_and(|last| today <= last))
    }
}
