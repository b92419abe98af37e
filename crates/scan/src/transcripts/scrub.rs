//! Replaces the listed secrets with their markers, in every record that may be edited.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use hookward_agents::places::records::Holds;
use hookward_agents::places::transcript::running_session;
use hookward_base::files::{is_absent, open_regular};
use hookward_base::{parallel, platform};
use hookward_core::{Origin, OwnValues, REDACTION_MARKER, Scanner};
use memchr::memmem;

use super::inventory::Record;
use super::json_text::{JsonText, Strings};
use super::replace::{Edit, Replaced, replace};
use super::search::READ_BYTES;
use super::{Leaks, Progress, Remark, spellings};

const IN_USE: &str = "It is in use. Close that session, and scrub again.";
/// The scanner searches exactly only for values of this length or more.
const SHORT_VALUE: usize = 12;

#[derive(Default)]
pub struct Scrubbed {
    pub files: Vec<PathBuf>,
    /// The records that still hold a secret, each with what to do.
    pub skipped: Vec<Remark>,
    /// Those that could not be read or written, each with the cause.
    pub failed: Vec<Remark>,
}

enum Outcome {
    Clean,
    Changed,
    Skipped(&'static str),
}

impl Leaks {
    /// Reads every record again: a value that was known by its name in one has bare copies in others.
    pub fn scrub(&self, progress: Progress) -> Scrubbed {
        let mut scrubbed = Scrubbed::default();
        if self.leaks.is_empty() {
            return scrubbed;
        }
        let (finder, running) = (Finder::new(self), self.running_sessions());
        let records: Vec<_> = self
            .inventory
            .records
            .iter()
            .filter(|it| it.is_history())
            .collect();
        let (total, done) = (
            records.iter().map(|it| it.size).sum::<u64>(),
            AtomicU64::new(0),
        );
        let outcomes = parallel::map(&records, |record| {
            let is_running = record
                .names
                .session
                .as_ref()
                .and_then(|id| id.to_str())
                .is_some_and(|id| running.contains(id));
            let outcome = finder.scrub(record, is_running);
            progress(
                ((done.fetch_add(record.size, Ordering::Relaxed) + record.size) >> 20) as usize,
                (total >> 20) as usize,
            );
            outcome
        });
        for (record, outcome) in records.iter().zip(outcomes) {
            let path = record.path.clone();
            match outcome {
                Ok(Outcome::Clean) => {}
                Ok(Outcome::Changed) => scrubbed.files.push(path),
                Ok(Outcome::Skipped(remedy)) => scrubbed.skipped.push((path, remedy.to_owned())),
                Err(error) if is_absent(&error) => {}
                Err(error) => scrubbed.failed.push((path, error.to_string())),
            }
        }
        scrubbed
    }

    /// Such a session has the old text in memory, and would write it again.
    fn running_sessions(&self) -> HashSet<String> {
        let records = self
            .inventory
            .records
            .iter()
            .filter(|it| it.holds == Holds::RunningSessions);
        let id_if_running = |record: &Record| {
            let json = record.json()?;
            let (process, id) = running_session(&json)?;
            platform::is_running(process).then(|| id.to_owned())
        };
        records.filter_map(id_if_running).collect()
    }
}

/// Finds the listed values, in any encoding that the scanner reads.
struct Finder {
    scanner: Scanner,
    markers: HashMap<Vec<u8>, String>,
    /// Short values that are no words, and so can be replaced wherever they stand alone.
    short: Vec<Vec<u8>>,
}

impl Finder {
    fn new(leaks: &Leaks) -> Self {
        let mut markers = HashMap::new();
        for leak in &leaks.leaks {
            let id = leak
                .rule
                .id()
                .replace(|c: char| c.is_control() || "\"\\".contains(c), "-");
            for value in leak.values.iter().filter(|it| !it.is_empty()) {
                let marked = |spelling| (spelling, format!("{REDACTION_MARKER}{id}]"));
                markers.extend(spellings::of(value).into_iter().map(marked));
            }
        }
        let is_word = |value: &[u8]| {
            value.iter().all(u8::is_ascii_alphabetic) || value.iter().all(u8::is_ascii_digit)
        };
        let short = markers
            .keys()
            .filter(|it| it.len() < SHORT_VALUE && !is_word(it))
            .cloned()
            .collect();
        let values = OwnValues::exactly(markers.keys().filter_map(|it| str::from_utf8(it).ok()));
        Self {
            scanner: Scanner::builtin().with_own_values(values),
            markers,
            short,
        }
    }

    fn scrub(&self, record: &Record, is_running: bool) -> io::Result<Outcome> {
        let (file, _) = open_regular(&record.path)?;
        let before = file.metadata()?;
        let edits = self.edits(record, (&file).take(before.len()))?;
        if edits.is_empty() {
            return Ok(Outcome::Clean);
        }
        if let Some(remedy) = record
            .holds
            .manual_remedy()
            .or(is_running.then_some(IN_USE))
        {
            return Ok(Outcome::Skipped(remedy));
        }
        Ok(match replace(&record.path, &file, &before, &edits)? {
            Replaced::Done => Outcome::Changed,
            Replaced::InUse => Outcome::Skipped(IN_USE),
        })
    }

    fn edits(&self, record: &Record, content: io::Take<&File>) -> io::Result<Vec<Edit<'_>>> {
        let mut reader = BufReader::with_capacity(READ_BYTES, content);
        let (mut json, mut edits, mut part, mut offset) =
            (JsonText::default(), Vec::new(), Vec::new(), 0);
        let has_rows = record.has_extension("jsonl");
        loop {
            part.clear();
            let length = if has_rows {
                reader.read_until(b'\n', &mut part)?
            } else {
                reader.read_to_end(&mut part)?
            };
            if length == 0 {
                return Ok(edits);
            }
            json.read(&part, Strings::All);
            for (range, marker) in json.sources(&part, &self.find(&json.text)) {
                edits.push((
                    offset + range.start as u64..offset + range.end as u64,
                    marker,
                ));
            }
            offset += length as u64;
        }
    }

    /// In order, and without overlaps.
    fn find(&self, text: &[u8]) -> Vec<(Range<usize>, &str)> {
        let findings = self.scanner.scan(text, Origin::TEXT).into_iter();
        let mut found: Vec<_> = findings
            .filter_map(|it| Some((it.range.clone(), self.markers.get(it.value())?.as_str())))
            .collect();
        let is_word_byte = |at: Option<usize>| {
            at.and_then(|at| text.get(at))
                .is_some_and(u8::is_ascii_alphanumeric)
        };
        for value in &self.short {
            let ranges = memmem::find_iter(text, value).map(|start| start..start + value.len());
            let alone = ranges
                .filter(|it| !is_word_byte(it.start.checked_sub(1)) && !is_word_byte(Some(it.end)));
            found.extend(alone.map(|range| (range, self.markers[value].as_str())));
        }
        found.sort_by_key(|(range, _)| range.start);
        found.dedup_by(|(later, _), (earlier, _)| {
            let overlaps = later.start < earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        found
    }
}
