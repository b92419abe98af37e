//! Scans content of any size in bounded memory, and gives each finding its line and column.

use std::io::{self, Read, Write};

use super::encoding::{as_utf8, is_binary, unify_old_mac_lines};
use super::named::sheet::Headings;
use super::places::private_key;
use super::scanner::{OVERLAP, WINDOW};
use super::{Buffer, Confidence, Finding, Origin, Rule, Scanner, Source, redact};

/// Allows the findings on its line.
pub const ALLOW_MARKER: &str = "hookward:allow";
/// In one file. More would take more memory than any report is worth.
const MAX_FINDINGS: usize = 200_000;

/// A finding with its place in a file. Its `range` is not meaningful once the text is gone.
#[derive(Debug, Clone)]
pub struct Located {
    pub finding: Finding,
    /// Both count from 1; the column is in characters.
    pub line: usize,
    pub column: usize,
    /// The line and column just after it.
    pub end: (usize, usize),
    /// The file inside an archive that the line and column refer to.
    pub member: Option<String>,
    /// An allow marker stands on the finding's line.
    pub is_marked: bool,
}

impl Located {
    /// A finding that is the file's name, and has no value.
    pub fn by_name(rule: Rule) -> Self {
        Self {
            finding: Finding::new(rule, Confidence::Likely, 0..0, b""),
            line: 1,
            column: 1,
            end: (1, 1),
            member: None,
            is_marked: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Skip,
    /// Report known formats and keys, which noise does not imitate.
    ScanForCertain,
}

#[derive(Debug, Default, Clone)]
pub struct Scanned {
    pub findings: Vec<Located>,
    /// What the allow lists took out of `findings`.
    pub allowed: Vec<Located>,
    pub is_skipped_binary: bool,
    /// Why part of an archive went unread.
    pub unread: Option<String>,
}

/// Counts lines and columns forwards through a text.
#[derive(Default, Clone, Copy)]
struct Cursor {
    offset: usize,
    line: usize,
    column: usize,
}

impl Cursor {
    fn advance(&mut self, text: &[u8], to: usize) {
        let mut passed = &text[self.offset.min(to)..to];
        if let Some(last_break) = memchr::memrchr(b'\n', passed) {
            self.line += memchr::memchr_iter(b'\n', passed).count();
            (self.column, passed) = (0, &passed[last_break + 1..]);
        }
        // Counting in bytes lets the compiler count many at once.
        let characters = |piece: &[u8]| {
            piece
                .iter()
                .map(|byte| u8::from(*byte & 0xc0 != 0x80))
                .sum::<u8>()
        };
        self.column += passed
            .chunks(128)
            .map(|piece| usize::from(characters(piece)))
            .sum::<usize>();
        self.offset = self.offset.max(to);
    }

    fn locate(&mut self, scanner: &Scanner, text: &[u8], findings: Vec<Finding>) -> Vec<Located> {
        if findings.is_empty() {
            return Vec::new();
        }
        let marked_lines = marked_lines(scanner, text);
        let locate = |finding: Finding| {
            self.advance(text, finding.range.start);
            let mut end = *self;
            end.advance(text, finding.range.end.min(text.len()));
            // A key that spans lines may carry the marker on its first or its last.
            let is_marked = [finding.range.start, finding.range.end]
                .iter()
                .any(|position| {
                    marked_lines
                        .get(marked_lines.partition_point(|line| line.end() < position))
                        .is_some_and(|line| line.contains(position))
                });
            Located {
                finding,
                line: self.line + 1,
                column: self.column + 1,
                end: (end.line + 1, end.column + 1),
                member: None,
                is_marked,
            }
        };
        findings.into_iter().map(locate).collect()
    }
}

fn marked_lines(scanner: &Scanner, text: &[u8]) -> Vec<std::ops::RangeInclusive<usize>> {
    let mut lines: Vec<std::ops::RangeInclusive<usize>> = Vec::new();
    for colon in memchr::memmem::find_iter(text, b":allow") {
        let is_marker = scanner
            .extra
            .iter()
            .map(|extra| extra.allow_marker())
            .chain([ALLOW_MARKER])
            .any(|marker| text[..colon + 6].ends_with(marker.as_bytes()));
        if is_marker && !lines.last().is_some_and(|line| line.contains(&colon)) {
            let start = memchr::memrchr2(b'\n', b'\r', &text[..colon]).map_or(0, |found| found + 1);
            lines.push(
                start
                    ..=memchr::memchr2(b'\n', b'\r', &text[colon..])
                        .map_or(text.len(), |found| colon + found),
            );
        }
    }
    lines
}

impl Scanner {
    /// The secrets in `text`, which is scanned as text whatever it holds.
    pub fn locate<'a>(&self, text: &[u8], source: impl Into<Source<'a>>) -> Vec<Located> {
        Cursor::default().locate(self, text, self.scan(text, source))
    }

    /// The secrets in a file's content, which is text or binary.
    pub fn scan_reader<'a>(
        &self,
        mut input: impl Read,
        source: impl Into<Source<'a>>,
        binary: Binary,
        buffer: &mut Buffer,
    ) -> io::Result<Scanned> {
        buffer.start(&mut input)?;
        self.scan_started(&mut input, source.into(), binary, buffer)
    }

    /// As [`Self::scan_reader`], for content whose [start](Buffer::start) is already in `buffer`.
    pub fn scan_started(
        &self,
        rest: &mut dyn Read,
        source: Source,
        binary: Binary,
        buffer: &mut Buffer,
    ) -> io::Result<Scanned> {
        let mut decoded;
        let rest: &mut dyn Read = match encoding_rs::Encoding::for_bom(buffer) {
            None => rest,
            Some(_) => {
                decoded = as_utf8(io::Cursor::new(buffer.to_vec()).chain(rest));
                buffer.start(&mut decoded)?;
                &mut decoded
            }
        };
        let mut scanned = Scanned::default();
        if private_key::is_binary_key(buffer) {
            scanned.findings =
                Cursor::default().locate(self, b"", vec![private_key::finding(0..0, buffer)]);
        } else if !is_binary(buffer) {
            if buffer.is_whole {
                unify_old_mac_lines(buffer);
            }
            scanned.findings = self.locate_windows(rest, source, buffer)?;
        } else if binary == Binary::ScanForCertain {
            scanned.findings = self.locate_windows(rest, source, buffer)?;
            scanned
                .findings
                .retain(|located| located.finding.confidence == Confidence::Certain);
        } else {
            scanned.is_skipped_binary = true;
        }
        Ok(scanned)
    }

    /// Copies `input` to `output` without its secrets, and says how many there were.
    pub fn redact_stream(&self, input: impl Read, mut output: impl Write) -> io::Result<usize> {
        let (mut count, mut redacted, mut copied) = (0, Vec::new(), 0);
        self.each_window(
            input,
            Origin::TEXT.into(),
            &mut Buffer::default(),
            |window| {
                copied = redact::splice(window.text, copied, &window.findings, &mut redacted);
                redacted.extend_from_slice(&window.text[copied.min(window.end)..window.end]);
                copied = copied.max(window.end) - window.dropped;
                count += window.findings.len();
                output.write_all(&redacted)?;
                redacted.clear();
                Ok(())
            },
        )?;
        Ok(count)
    }

    fn locate_windows(
        &self,
        input: impl Read,
        source: Source,
        buffer: &mut Buffer,
    ) -> io::Result<Vec<Located>> {
        let (mut cursor, mut located) = (Cursor::default(), Vec::new());
        self.each_window(input, source, buffer, |window| {
            located.extend(cursor.locate(self, window.text, window.findings));
            if located.len() > MAX_FINDINGS {
                return Err(io::Error::other(format!(
                    "it has more than the limit of {MAX_FINDINGS} findings"
                )));
            }
            if window.dropped > 0 {
                cursor.advance(window.text, window.end);
                cursor.offset -= window.dropped;
            }
            Ok(())
        })?;
        Ok(located)
    }

    /// `buffer` holds the start of the content, or nothing yet.
    fn each_window(
        &self,
        mut input: impl Read,
        source: Source,
        buffer: &mut Buffer,
        mut visit: impl FnMut(Window) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut start, mut headings) = (0, None);
        loop {
            buffer.fill(&mut input, start + WINDOW + OVERLAP)?;
            let is_whole = buffer.is_whole;
            let end = if is_whole {
                buffer.len()
            } else {
                start + WINDOW
            };
            let dropped = if is_whole { 0 } else { end - OVERLAP };
            visit(Window {
                text: buffer,
                end,
                dropped,
                findings: self.scan_within(buffer, start..end, source, headings.as_ref()),
            })?;
            if is_whole {
                return Ok(());
            }
            if start == 0 {
                headings = Headings::at_start_of(buffer, source.origin);
            }
            buffer.drop_first(dropped);
            start = OVERLAP;
        }
    }
}

struct Window<'a> {
    text: &'a [u8],
    /// The findings are those that start before `end` and were not in the last window.
    findings: Vec<Finding>,
    end: usize,
    /// How far the text moves before the next window. Zero for the last one.
    dropped: usize,
}
