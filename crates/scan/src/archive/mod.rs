//! Scans what is inside archives, compressed files, office documents and databases. Nothing is written to disk.

mod format;
mod office;
mod sqlite;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::io::{self, Cursor, Read};
use std::path::Path;

use hookward_base::text::printable;
use hookward_core::{Binary, Buffer, Located, Origin, Scanned, Scanner, Source};
use zip::ZipArchive;

pub(crate) use self::format::Format;
use crate::file_names::rule_for_name;

/// Formats inside each other. A `.tar.gz` is two.
const MAX_DEPTH: usize = 6;
const MAX_UNPACKED_BYTES: u64 = 512 << 20;
/// A zip file or a database is not read from front to back, so it is held in memory.
const MAX_HELD_BYTES: u64 = 128 << 20;
const MAX_MEMBERS: usize = 100_000;
const MAX_FINDINGS: usize = 200_000;
/// Two secrets that start with so many equal bytes are taken for one.
const DISTINCT_START: usize = 16;
/// Stands between the name of an archive and that of a file in it.
pub const MEMBER_SEPARATOR: char = '!';

#[derive(Debug, thiserror::Error)]
enum Limit {
    #[error("it nests more than the limit of {MAX_DEPTH} archives")]
    Depth,
    #[error("it unpacks to more than the limit of {} MiB", MAX_UNPACKED_BYTES >> 20)]
    Unpacked,
    #[error("it is larger than the limit of {} MiB for its format", MAX_HELD_BYTES >> 20)]
    Held,
    #[error("it holds more than the limit of {MAX_MEMBERS} files or {MAX_FINDINGS} findings")]
    Count,
}

impl From<Limit> for io::Error {
    fn from(limit: Limit) -> Self {
        Self::other(limit)
    }
}

/// Scans a file of `format`, whose start is in `buffer`. Each secret is reported once, where it first stands.
pub(crate) fn scan(
    scanner: &Scanner,
    format: Format,
    rest: &mut dyn Read,
    source: Source,
    buffer: &mut Buffer,
) -> Scanned {
    let progress = Progress::default();
    let mut unpacker = Unpacker {
        scanner,
        source,
        buffer,
        progress: &progress,
        members: 0,
        seen: HashSet::new(),
        findings: Vec::new(),
    };
    let name = source
        .path
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy();
    if let Err(error) = unpacker.open(
        format,
        rest,
        &Member {
            place: "",
            name: &name,
            depth: 0,
        },
    ) {
        progress.note("", &error);
    }
    Scanned {
        findings: unpacker.findings,
        unread: progress.trouble.take(),
        ..Scanned::default()
    }
}

/// One file on the way down.
#[derive(Clone, Copy)]
struct Member<'a> {
    /// As it is reported. Empty for the outermost file.
    place: &'a str,
    /// What tells the kind of its content: its own path, without the ending of a compression that was undone.
    name: &'a str,
    depth: usize,
}

/// What the readers of all layers share.
#[derive(Default)]
struct Progress {
    unpacked: Cell<u64>,
    /// The first thing that could not be read.
    trouble: RefCell<Option<String>>,
}

impl Progress {
    fn note(&self, place: &str, error: &dyn std::error::Error) {
        let cause = if place.is_empty() {
            error.to_string()
        } else {
            format!("{place}: {error}")
        };
        self.trouble
            .borrow_mut()
            .get_or_insert_with(|| printable(&cause).into_owned());
    }

    fn is_spent(&self) -> bool {
        self.unpacked.get() > MAX_UNPACKED_BYTES
    }

    fn count<'a, R>(&'a self, input: R, place: &'a str) -> Unpacked<'a, R> {
        Unpacked {
            input: Some(input),
            place,
            progress: self,
        }
    }
}

/// Counts what is unpacked. Damage or the limit is noted and ends the content, so what came before is still scanned.
struct Unpacked<'a, R> {
    input: Option<R>,
    place: &'a str,
    progress: &'a Progress,
}

impl<R: Read> Read for Unpacked<'_, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let result = match &mut self.input {
            None => Ok(0),
            Some(_) if self.progress.is_spent() => Err(Limit::Unpacked.into()),
            Some(input) => input.read(output),
        };
        let count = result.unwrap_or_else(|error| {
            self.progress.note(self.place, &error);
            self.input = None;
            0
        });
        self.progress.unpacked.update(|total| total + count as u64);
        Ok(count)
    }
}

struct Unpacker<'a> {
    scanner: &'a Scanner,
    /// The outermost file, which allow lists and fingerprints go by.
    source: Source<'a>,
    buffer: &'a mut Buffer,
    progress: &'a Progress,
    members: usize,
    /// Each value, and whether it was allowed where it stood.
    seen: HashSet<(Vec<u8>, bool)>,
    findings: Vec<Located>,
}

impl Unpacker<'_> {
    fn read(&mut self, mut input: &mut dyn Read, member: &Member) -> io::Result<()> {
        self.buffer.start(&mut input)?;
        match Format::of(self.buffer) {
            Some(format) => self.open(format, input, member),
            None => self.scan_started(input, member),
        }
    }

    /// The start of the content is in the buffer.
    fn open(&mut self, format: Format, rest: &mut dyn Read, member: &Member) -> io::Result<()> {
        if member.depth == MAX_DEPTH {
            return Err(Limit::Depth.into());
        }
        let inner = Member {
            depth: member.depth + 1,
            ..*member
        };
        let mut input = Cursor::new(self.buffer.to_vec()).chain(rest);
        match format {
            Format::Compressed(compression) => {
                let name = member
                    .name
                    .rsplit_once('.')
                    .map_or(member.name, |(stem, _)| stem);
                let inner = Member { name, ..inner };
                self.judge_name(&inner);
                self.read(
                    &mut self
                        .progress
                        .count(compression.decoder(input), member.place),
                    &inner,
                )
            }
            Format::Tar => self.open_tar(&mut input, &inner),
            Format::Zip => self.open_zip(&held(input)?, &inner),
            Format::ScriptAndZip(script_length) => {
                let content = held(input)?;
                self.scan(&mut &content[..script_length], member)?;
                self.open_zip(&content, &inner)
            }
            Format::Sqlite => self.open_database(&held(input)?, &inner),
            Format::PlainStrings => self.scan(&mut input, member),
        }
    }

    fn open_database(&mut self, database: &[u8], file: &Member) -> io::Result<()> {
        let (rows, member) = (
            sqlite::rows(database),
            Member {
                name: "rows.txt",
                ..*file
            },
        );
        self.scan(&mut &rows[..], &member)?;
        // A deleted row stays in the raw bytes. So do the others, cut short or run into their next column.
        let start_of = |located: &Located| {
            located
                .finding
                .value()
                .first_chunk::<DISTINCT_START>()
                .copied()
        };
        let mut known = std::mem::take(&mut self.findings);
        let starts: HashSet<_> = known.iter().filter_map(start_of).collect();
        let result = self.scan(&mut &database[..], &member);
        self.findings
            .retain(|located| !start_of(located).is_some_and(|start| starts.contains(&start)));
        known.append(&mut self.findings);
        self.findings = known;
        result
    }

    fn open_tar(&mut self, input: &mut dyn Read, archive: &Member) -> io::Result<()> {
        let mut tar = tar::Archive::new(input);
        // Archives that were joined end to end have zeros between them.
        tar.set_ignore_zeros(true);
        for entry in tar.entries()? {
            let mut entry = entry?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let kind = entry.header().entry_type();
            if kind.is_gnu_sparse() {
                self.visit(archive, &name, |this, member| {
                    this.read(&mut this.progress.count(entry, member.place), member)
                })?;
            } else if kind.is_file() || kind.is_contiguous() {
                self.visit(archive, &name, |this, member| this.read(&mut entry, member))?;
            }
        }
        Ok(())
    }

    fn open_zip(&mut self, content: &[u8], archive: &Member) -> io::Result<()> {
        let mut zip = ZipArchive::new(Cursor::new(content))?;
        self.scan(&mut zip.comment(), archive)?;
        let strings = match zip.by_name(office::SHARED_STRINGS) {
            Ok(file) => office::shared_strings(&held(self.progress.count(file, archive.place))?)?,
            Err(_) => Vec::new(),
        };
        let is_document = office::SIGNS
            .iter()
            .any(|name| zip.index_for_name(name).is_some());
        for index in 0..zip.len() {
            let name = zip
                .name_for_index(index)
                .and_then(Result::ok)
                .unwrap_or_default()
                .into_owned();
            if name.ends_with('/') {
                continue;
            }
            self.visit(archive, &name, |this, member| {
                let mut file = this.progress.count(zip.by_index(index)?, member.place);
                // Shared strings are read in their cells. As a list, they would pass for one column.
                let is_page =
                    is_document && name.ends_with(".xml") && name != office::SHARED_STRINGS;
                if !is_page {
                    return this.read(&mut file, member);
                }
                let xml = held(file)?;
                let text = office::text(&xml, &strings)?;
                this.scan(
                    &mut text.as_bytes(),
                    &Member {
                        name: "text.txt",
                        ..*member
                    },
                )?;
                // Links and data connections are attributes.
                this.scan(&mut &xml[..], member)
            })?;
        }
        Ok(())
    }

    /// Has `read` scan the file `name` of `archive`. Trouble with one file does not keep the others from being read.
    fn visit(
        &mut self,
        archive: &Member,
        name: &str,
        read: impl FnOnce(&mut Self, &Member) -> io::Result<()>,
    ) -> io::Result<()> {
        self.members += 1;
        if self.members > MAX_MEMBERS || self.findings.len() > MAX_FINDINGS {
            return Err(Limit::Count.into());
        }
        if self.progress.is_spent() {
            return Err(Limit::Unpacked.into());
        }
        let place = match archive.place {
            "" => name.to_owned(),
            outer => format!("{outer}{MEMBER_SEPARATOR}{name}"),
        };
        let member = Member {
            place: &place,
            name,
            ..*archive
        };
        self.judge_name(&member);
        if let Err(error) = read(self, &member) {
            self.progress.note(&place, &error);
        }
        Ok(())
    }

    fn judge_name(&mut self, member: &Member) {
        let rule =
            rule_for_name(Path::new(member.name)).filter(|rule| self.scanner.is_enabled(rule));
        self.findings
            .extend(rule.map(|rule| member.locate(Located::by_name(rule))));
    }

    fn scan(&mut self, mut input: &mut dyn Read, member: &Member) -> io::Result<()> {
        self.buffer.start(&mut input)?;
        self.scan_started(input, member)
    }

    fn scan_started(&mut self, rest: &mut dyn Read, member: &Member) -> io::Result<()> {
        let outer = self.source.path.unwrap_or(Path::new(""));
        let origin = Origin::file(&outer.join(member.name.trim_start_matches('/')));
        let scanned = self.scanner.scan_started(
            rest,
            Source {
                origin,
                ..self.source
            },
            Binary::ScanForCertain,
            self.buffer,
        )?;
        for located in scanned.findings {
            let is_allowed = located.is_marked || located.finding.is_allowed;
            if self
                .seen
                .insert((located.finding.value().to_vec(), is_allowed))
            {
                self.findings.push(member.locate(located));
            }
        }
        Ok(())
    }
}

impl Member<'_> {
    fn locate(&self, located: Located) -> Located {
        Located {
            member: (!self.place.is_empty()).then(|| self.place.to_owned()),
            ..located
        }
    }
}

fn held(input: impl Read) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    if input.take(MAX_HELD_BYTES + 1).read_to_end(&mut content)? as u64 > MAX_HELD_BYTES {
        return Err(Limit::Held.into());
    }
    Ok(content)
}
