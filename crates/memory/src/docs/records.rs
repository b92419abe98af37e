//! Decision records: their numbers, titles, sections, two-way supersedes links and index.

use std::collections::BTreeMap;

use super::bucket::record_number;
use super::{DOCS, Page, Tree, split};
use crate::compare::{similarity, terms_of};
use crate::finding::Finding;
use crate::rules::{self, Rule};
use crate::text::{Role, Sentence, is_among};

const MAX_WITHOUT_INDEX: usize = 10;

struct Record<'a> {
    number: u32,
    page: &'a Page,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Supersedes,
    SupersededBy,
}

struct Series<'a> {
    tree: &'a Tree,
    records: Vec<Record<'a>>,
}

/// The findings and the advice. Each folder numbers its records by itself.
pub(super) fn check(tree: &Tree) -> (Vec<Finding>, Vec<Finding>) {
    let mut folders = BTreeMap::<&str, Vec<Record>>::new();
    for page in tree
        .pages
        .iter()
        .filter(|page| !crate::project::is_sample(&page.path))
    {
        let (folder, name) = split(&page.path);
        let is_for_records = folder
            .split('/')
            .any(|it| is_among(it, "adr adrs decisions architecture-decisions"));
        // `0003-outbox.fr.md` is a translation.
        let is_translation = name
            .rsplit('.')
            .nth(1)
            .is_some_and(|it| it.len() == 2 && it.chars().all(char::is_alphabetic));
        let is_record = (is_for_records || page.path.starts_with(DOCS))
            && !is_translation
            && !name.ends_with("template.md");
        if let Some(number) = record_number(name).filter(|_| is_record) {
            folders
                .entry(folder)
                .or_default()
                .push(Record { number, page });
        }
    }
    let (mut findings, mut advice) = (Vec::new(), Vec::new());
    for (folder, mut records) in folders {
        records.sort_by_key(|record| record.number);
        let series = Series { tree, records };
        findings.extend(
            series
                .numbers()
                .into_iter()
                .chain(series.duplicates())
                .chain(series.index(folder)),
        );
        advice.extend(series.gaps());
        for record in series.records.iter().filter(|record| !record.is_stub()) {
            findings.extend(
                series
                    .title(record)
                    .into_iter()
                    .chain(series.sections(record))
                    .chain(series.links(record)),
            );
            advice.extend(series.follow_up(record));
        }
    }
    (findings, advice)
}

impl Series<'_> {
    fn report(&self, rule: &Rule, record: &Record, line: usize, message: String) -> Finding {
        rule.at(
            &self.tree.root.join(&record.page.path),
            line,
            record.number.to_string(),
            message,
        )
    }

    fn numbers(&self) -> Vec<Finding> {
        let runs = self.records.chunk_by(|a, b| a.number == b.number);
        let later = runs.flat_map(|run| run[1..].iter().map(move |record| (&run[0], record)));
        let next = self
            .records
            .last()
            .map_or(1, |last| u64::from(last.number) + 1);
        let report = |((first, record), free): ((&Record, &Record), u64)| {
            let message = format!("has the number of {}; {free:04} is free", first.name());
            self.report(&rules::ADR_NUMBER, record, 1, message)
        };
        later.zip(next..).map(report).collect()
    }

    fn gaps(&self) -> impl Iterator<Item = Finding> {
        self.records
            .windows(2)
            .filter(|pair| pair[1].number - pair[0].number > 1)
            .map(|pair| {
                self.report(
                    &rules::ADR_GAP,
                    &pair[1],
                    1,
                    format!("follows {:04} after a gap", pair[0].number),
                )
            })
    }

    fn title(&self, record: &Record) -> Option<Finding> {
        let Some(title) = record
            .page
            .document
            .headings()
            .next()
            .filter(|it| it.role == Role::Heading(1))
        else {
            let is_untitled = record.page.document.field("title").is_none();
            return is_untitled
                .then(|| self.report(&rules::ADR_TITLE, record, 1, "has no title".to_owned()));
        };
        let lower = title.text.to_lowercase();
        let rest = lower
            .strip_prefix("adr")
            .unwrap_or(&lower)
            .trim_start_matches(['-', ' ', '#', ':']);
        let (digits, after) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_digit())
                .unwrap_or(rest.len()),
        );
        // "3 replicas for the queue" has no number.
        let is_label =
            rest.len() < lower.len() || digits.starts_with('0') || after.starts_with([':', '.']);
        let stated = digits
            .parse::<u32>()
            .ok()
            .filter(|stated| is_label && *stated != record.number)?;
        let message = format!(
            "its title says {stated:04}, and its name {:04}",
            record.number
        );
        Some(self.report(&rules::ADR_TITLE, record, title.line, message))
    }

    fn sections(&self, record: &Record) -> Option<Finding> {
        let missing: Vec<_> = ["Status", "Context", "Decision"]
            .into_iter()
            .filter(|it| !record.has(it))
            .collect();
        (!missing.is_empty()).then(|| {
            self.report(
                &rules::ADR_SECTIONS,
                record,
                1,
                format!("lacks {}", missing.join(" and ")),
            )
        })
    }

    fn follow_up(&self, record: &Record) -> Option<Finding> {
        let text = &record.page.text;
        let has_change = ["/pull/", "/merge_requests/", "PR #", "PR#", "(#"]
            .iter()
            .any(|mark| text.contains(mark));
        let parts = [
            (record.has("Confirmation"), "Confirmation section"),
            (has_change, "link to a pull request"),
        ];
        let missing: Vec<_> = parts
            .into_iter()
            .filter(|(has, _)| !has)
            .map(|(_, part)| part)
            .collect();
        (!missing.is_empty()).then(|| {
            self.report(
                &rules::ADR_FOLLOW_UP,
                record,
                1,
                format!("has no {}", missing.join(" and no ")),
            )
        })
    }

    fn links(&self, record: &Record) -> Vec<Finding> {
        let judge = |(direction, number, line): (Direction, u32, usize)| {
            let mut others = self
                .records
                .iter()
                .filter(|other| other.number == number)
                .peekable();
            let is_returned = |other: &Record| {
                other
                    .links()
                    .iter()
                    .any(|it| it.0 != direction && it.1 == record.number)
            };
            let trouble = match others.peek() {
                None => "does not exist",
                Some(_) => Some("does not say so").filter(|_| !others.any(is_returned))?,
            };
            let verb = if direction == Direction::Supersedes {
                "supersedes"
            } else {
                "is superseded by"
            };
            Some(self.report(
                &rules::ADR_SUPERSEDES,
                record,
                line,
                format!("{verb} {number:04}, which {trouble}"),
            ))
        };
        record.links().into_iter().filter_map(judge).collect()
    }

    fn duplicates(&self) -> Vec<Finding> {
        let prose = |record: &Record| {
            terms_of(
                record
                    .page
                    .document
                    .sentences
                    .iter()
                    .filter(|it| it.role == Role::Prose),
            )
        };
        let terms: Vec<_> = self.records.iter().map(prose).collect();
        let copy = |(at, record): (usize, &Record)| {
            let first = terms[..at]
                .iter()
                .position(|other| other.len() >= 8 && similarity(other, &terms[at]) >= 0.9)?;
            let is_successor = record
                .links()
                .iter()
                .any(|link| link.1 == self.records[first].number);
            let message = format!("says nearly the same as {}", self.records[first].name());
            (!is_successor && !record.is_stub())
                .then(|| self.report(&rules::ADR_DUPLICATE, record, 1, message))
        };
        self.records.iter().enumerate().filter_map(copy).collect()
    }

    fn index(&self, folder: &str) -> Vec<Finding> {
        let lists = |page: &Page, record: &Record| {
            page.text.contains(record.name())
                || page.text.contains(&format!("{:04}", record.number))
        };
        let is_index = |page: &&Page| {
            let (place, name) = split(&page.path);
            let listed = || {
                self.records
                    .iter()
                    .filter(|record| lists(page, record))
                    .count()
            };
            is_among(name, "README.md index.md _index.md toc.md")
                && if place == folder {
                    listed() > 0
                } else {
                    place == split(folder).0 && listed() * 2 > self.records.len()
                }
        };
        match self
            .tree
            .pages
            .iter()
            .filter(is_index)
            .max_by_key(|page| page.path.len())
        {
            Some(index) => (self.records.iter().filter(|record| !lists(index, record)))
                .map(|record| {
                    self.report(
                        &rules::ADR_INDEX,
                        record,
                        1,
                        format!("is not listed in {}", index.path),
                    )
                })
                .collect(),
            None if self.records.len() > MAX_WITHOUT_INDEX => {
                let message = format!("has {} records and no index", self.records.len());
                vec![rules::ADR_INDEX.at(&self.tree.root.join(folder), 1, folder, message)]
            }
            None => Vec::new(),
        }
    }
}

impl Record<'_> {
    fn name(&self) -> &str {
        split(&self.page.path).1
    }

    /// As a heading, a label or a frontmatter key.
    fn has(&self, section: &str) -> bool {
        let opens_with = |line: &str| {
            let rest = line.trim_start_matches(|c: char| !c.is_alphabetic());
            let is_named = rest
                .get(..section.len())
                .is_some_and(|word| word.eq_ignore_ascii_case(section));
            is_named
                && (line.starts_with(['#', '*', '|'])
                    || rest[section.len()..]
                        .trim_start_matches('*')
                        .starts_with(':'))
        };
        self.page.text.lines().any(opens_with)
            || self
                .page
                .document
                .headings()
                .any(|it| opens_with(&format!("#{}", it.text)))
    }

    fn is_stub(&self) -> bool {
        let is_skipped = |it: &Sentence| {
            is_among(
                it.text
                    .trim_start_matches("Status:")
                    .trim_matches([' ', '.']),
                "skipped",
            )
        };
        self.page.document.sentences.iter().any(is_skipped)
    }

    /// Each record that this one says it supersedes or is superseded by, with the line.
    fn links(&self) -> Vec<(Direction, u32, usize)> {
        let mut links = Vec::new();
        for (line, number) in self.page.text.lines().zip(1..) {
            let lower = line.to_lowercase().replace("superced", "supersed");
            for clause in lower.split("supersed").skip(1) {
                let direction = match clause {
                    _ if clause.starts_with("es") => Direction::Supersedes,
                    _ if clause
                        .get(..5)
                        .is_some_and(|it| is_among(&it.replace([' ', '_'], "-"), "ed-by")) =>
                    {
                        Direction::SupersededBy
                    }
                    _ => continue,
                };
                for other in numbers_in(clause.split(". ").next().unwrap_or(clause)) {
                    if other != self.number
                        && !links
                            .iter()
                            .any(|(known, to, _)| (*known, *to) == (direction, other))
                    {
                        links.push((direction, other, number));
                    }
                }
            }
        }
        links
    }
}

/// The numbers written as `adr-7`, `adr 7` or `0007`. Years and counts are neither.
fn numbers_in(text: &str) -> Vec<u32> {
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let number = |(at, word): (usize, &&str)| {
        let is_labelled = word.starts_with("adr") || (at > 0 && words[at - 1] == "adr");
        (is_labelled || (word.len() >= 3 && word.starts_with('0')))
            .then(|| word.trim_start_matches("adr").parse().ok())?
    };
    words.iter().enumerate().filter_map(number).collect()
}
