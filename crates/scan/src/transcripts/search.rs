//! Reads every record, and gathers what is known of each value that looks secret.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use hookward_agents::places::records::Holds;
use hookward_agents::places::transcript::{self, CALL_SIGN, Route};
use hookward_base::files::{is_absent, open_regular};
use hookward_base::parallel;
use hookward_core::{Binary, Buffer, Confidence, Finding, Origin};
use jiff::Timestamp;
use memchr::memmem::{self, Finder};
use serde_json::Value;

use super::committed::{Excuse, excuse_in_file};
use super::inventory::{Inventory, Record};
use super::json_text::{JsonText, Strings};
use super::{Progress, Projects, Remark};
use crate::Policy;

/// A long transcript is shared among the threads in parts of this size.
const PART_BYTES: u64 = 32 << 20;
pub(super) const READ_BYTES: usize = 256 << 10;
/// A result follows its call within this many other calls.
const CALLS_KEPT: usize = 24;

/// All that was seen of one value.
pub(super) struct Sightings {
    /// The one that says the most.
    pub(super) finding: Finding,
    /// Indexes into the inventory.
    pub(super) records: BTreeSet<usize>,
    pub(super) projects: BTreeSet<usize>,
    pub(super) routes: BTreeSet<Route>,
    pub(super) dates: Dates,
    /// When it first came by a known route, and why that did not count, if it came from a file such as a test.
    pub(super) arrival: Option<(Timestamp, Option<Excuse>)>,
}

#[derive(Clone, Copy)]
pub(super) struct Dates {
    pub(super) first: Timestamp,
    pub(super) last: Timestamp,
    /// They are rows' own. Otherwise they are when a file last changed, which may be much later.
    is_stated: bool,
}

impl Dates {
    fn of(row: &Value, record: &Record) -> Self {
        let stated = match transcript::time_of(row) {
            Value::String(text) => text.parse().ok(),
            number => number
                .as_i64()
                .and_then(|it| Timestamp::from_millisecond(it).ok()),
        };
        let time = stated
            .or(record.modified.try_into().ok())
            .unwrap_or_default();
        Self {
            first: time,
            last: time,
            is_stated: stated.is_some(),
        }
    }

    fn joined(self, other: Self) -> Self {
        match (self.is_stated, other.is_stated) {
            (true, false) => self,
            (false, true) => other,
            _ => Self {
                first: self.first.min(other.first),
                last: self.last.max(other.last),
                ..self
            },
        }
    }
}

pub(super) type ByValue = HashMap<Vec<u8>, Sightings>;

impl Sightings {
    pub(super) fn absorb(&mut self, other: Self) {
        let merit = |it: &Finding| (it.confidence, it.rule.id().to_owned());
        if merit(&other.finding) > merit(&self.finding) {
            self.finding = other.finding;
        }
        self.records.extend(other.records);
        self.projects.extend(other.projects);
        self.routes.extend(other.routes);
        self.dates = self.dates.joined(other.dates);
        self.arrival = self.arrival.into_iter().chain(other.arrival).min();
    }
}

fn add(all: &mut ByValue, sightings: Sightings) {
    match all.get_mut(sightings.finding.value()) {
        Some(known) => known.absorb(sightings),
        None => drop(all.insert(sightings.finding.value().to_vec(), sightings)),
    }
}

/// Also returns the records that could not be read.
pub(super) fn in_records(
    inventory: &Inventory,
    projects: &Projects,
    progress: Progress,
) -> (ByValue, Vec<Remark>) {
    let mut parts = Vec::new();
    for (index, record) in inventory
        .records
        .iter()
        .enumerate()
        .filter(|(_, it)| it.is_history())
    {
        let step = if record.has_extension("jsonl") {
            PART_BYTES
        } else {
            record.size.max(1)
        };
        let starts = (0..record.size).step_by(step as usize);
        parts.extend(starts.map(|start| (index, start..record.size.min(start + step))));
    }
    let total: u64 = parts.iter().map(|(_, bytes)| bytes.end - bytes.start).sum();
    let done = AtomicU64::new(0);
    let results = parallel::share(&parts, |turns| {
        let (mut searcher, mut unreadable) = (Searcher::new(inventory, projects), Vec::new());
        for (_, (index, bytes)) in turns {
            // The client deletes old records as it starts.
            if let Err(error) = searcher.search(*index, bytes.clone())
                && !is_absent(&error)
            {
                unreadable.push((inventory.records[*index].path.clone(), error.to_string()));
            }
            let size = bytes.end - bytes.start;
            progress(
                ((done.fetch_add(size, Ordering::Relaxed) + size) >> 20) as usize,
                (total >> 20) as usize,
            );
        }
        (searcher.found, unreadable)
    });
    let (mut all, mut all_unreadable) = (ByValue::new(), Vec::new());
    for (found, unreadable) in results {
        found
            .into_values()
            .for_each(|sightings| add(&mut all, sightings));
        all_unreadable.extend(unreadable);
    }
    (all, all_unreadable)
}

/// One thread's share of the search.
struct Searcher<'a> {
    inventory: &'a Inventory,
    projects: &'a Projects<'a>,
    /// The project of the last record, and its rules.
    project: Option<usize>,
    policy: Policy<'a>,
    json: JsonText,
    /// The latest rows in which the model called a tool. One is parsed only if its result holds a secret.
    calls: VecDeque<Vec<u8>>,
    found: ByValue,
}

impl<'a> Searcher<'a> {
    fn new(inventory: &'a Inventory, projects: &'a Projects<'a>) -> Self {
        let policy = projects.policy(None);
        Self {
            inventory,
            projects,
            project: None,
            policy,
            json: JsonText::default(),
            calls: VecDeque::new(),
            found: ByValue::new(),
        }
    }

    fn search(&mut self, index: usize, bytes: Range<u64>) -> io::Result<()> {
        let record = &self.inventory.records[index];
        if record.project != self.project {
            (self.project, self.policy) = (record.project, self.projects.policy(record.project));
        }
        if record.has_extension("jsonl") {
            return self.search_rows(index, bytes);
        }
        if record.has_extension("json") {
            self.search_row(index, &record.read()?);
            return Ok(());
        }
        let (file, _) = open_regular(&record.path)?;
        let scanned = self.policy.scanner().scan_reader(
            file,
            Origin::TEXT,
            Binary::ScanForCertain,
            &mut Buffer::default(),
        )?;
        // A copy in the file history has lost its name, without which a guess cannot tell code from settings.
        let counts = |it: &Finding| {
            record.holds != Holds::FileHistory || it.confidence == Confidence::Certain
        };
        for finding in scanned
            .findings
            .into_iter()
            .map(|it| it.finding)
            .filter(counts)
        {
            let sightings = self.sighting(index, finding, &Value::Null);
            add(&mut self.found, sightings);
        }
        Ok(())
    }

    /// The rows that start within `bytes`.
    fn search_rows(&mut self, index: usize, bytes: Range<u64>) -> io::Result<()> {
        let (file, _) = open_regular(&self.inventory.records[index].path)?;
        let (mut reader, mut position) = (BufReader::with_capacity(READ_BYTES, file), bytes.start);
        if position > 0 {
            position =
                reader.seek(SeekFrom::Start(position - 1))? + reader.skip_until(b'\n')? as u64;
        }
        let (call_sign, mut line) = (Finder::new(CALL_SIGN), Vec::new());
        self.calls.clear();
        while position < bytes.end && reader.read_until(b'\n', &mut line)? > 0 {
            position += line.len() as u64;
            self.search_row(index, &line);
            if call_sign.find(&line).is_some() {
                self.calls.truncate(CALLS_KEPT);
                self.calls.push_front(line.clone());
            }
            line.clear();
        }
        Ok(())
    }

    fn search_row(&mut self, index: usize, line: &[u8]) {
        self.json.read(line, Strings::Content);
        let mut findings = self.policy.scanner().scan(&self.json.text, Origin::TEXT);
        if findings.is_empty() {
            return;
        }
        findings.sort_by(|one, other| one.value().cmp(other.value()));
        findings.dedup_by(|one, other| one.value() == other.value());
        let parse = |line: &[u8]| serde_json::from_slice::<Value>(line).unwrap_or_default();
        let row = parse(line);
        let call = transcript::answered_call(&row).and_then(|id| {
            self.calls
                .iter()
                .find(|call| memmem::find(call, id.as_bytes()).is_some())
        });
        let call = call.map_or(Value::Null, |line| parse(line));
        let route = transcript::route_of(&row, &call);
        let excuses = route
            .and_then(|(_, file)| file)
            .map(|file| excuse_in_file(&self.policy, self.in_project(file, &row), &self.json.text));
        let seen: Vec<_> = findings
            .into_iter()
            .map(|finding| {
                let excuse = excuses.as_ref().and_then(|excuse| excuse(&finding));
                let mut sightings = self.sighting(index, finding, &row);
                if let Some((route, _)) = route {
                    sightings.routes.insert(route);
                    sightings.arrival = Some((sightings.dates.first, excuse));
                }
                sightings
            })
            .collect();
        drop(excuses);
        seen.into_iter()
            .for_each(|sightings| add(&mut self.found, sightings));
    }

    /// Where a project is kept says nothing about its files. A worktree's folder may be gone by now.
    fn in_project<'p>(&self, file: &'p Path, row: &Value) -> &'p Path {
        let bases = [Some(self.policy.root()), transcript::folder_of(row)];
        let relative = bases
            .into_iter()
            .flatten()
            .find_map(|base| file.strip_prefix(base).ok());
        relative.or(file.file_name().map(Path::new)).unwrap_or(file)
    }

    fn sighting(&self, index: usize, finding: Finding, row: &Value) -> Sightings {
        let record = &self.inventory.records[index];
        let of_row = || {
            self.inventory
                .project_of
                .get(transcript::folder_of(row)?)
                .copied()
        };
        let route = match record.holds {
            Holds::Prompts => Some(Route::Prompt),
            Holds::FileHistory => Some(Route::Write),
            Holds::Output => Some(Route::CommandOutput),
            Holds::Conversation if record.has_extension("txt") => Some(Route::CommandOutput),
            _ => None,
        };
        Sightings {
            finding,
            records: [index].into(),
            projects: record.project.or_else(of_row).into_iter().collect(),
            routes: route.into_iter().collect(),
            dates: Dates::of(row, record),
            arrival: None,
        }
    }
}
