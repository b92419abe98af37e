//! The project's specs, standards and decisions, cut into sections that a note can be held against.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::canon_files::has_word;
use super::locate::file_stem;
use super::{Note, Reader};
use crate::compare::{Coverage, TermIndex, terms_of};
use crate::text::{Document, Role, Sentence, find_date};

/// Reading stops here, so that a vast folder of documents cannot stall the gate.
const MAX_BYTES: usize = 8 << 20;
/// How many sections are compared sentence by sentence.
const CANDIDATES: usize = 5;
const RETIRED: &str = "^ superseded|deprecated|rejected|withdrawn|obsolete";
/// Sections of a decision record that describe what was not decided.
const BACKGROUND: &str =
    "^ context|background|alternatives|options|considered|rejected|history|changelog|motivation";

#[derive(Debug)]
pub(crate) struct CanonFile {
    pub(crate) path: PathBuf,
    pub(crate) document: Document,
}

/// A heading and what stands under it, up to the next heading.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Section<'a> {
    pub(crate) file: &'a CanonFile,
    pub(crate) heading: Option<&'a Sentence>,
    sentences: &'a [Sentence],
}

/// A section, and how far it covers the sentences that were asked about.
#[derive(Debug)]
pub(crate) struct Match<'a> {
    pub(crate) section: Section<'a>,
    pub(crate) coverage: Coverage<'a>,
}

pub(crate) struct Canon {
    pub(crate) files: Vec<CanonFile>,
    /// A file, and a range of its sentences.
    sections: Vec<(usize, Range<usize>)>,
    search: TermIndex,
}

impl Canon {
    pub(super) fn read(paths: Vec<PathBuf>, reader: &Reader) -> Self {
        let (mut files, mut bytes) = (Vec::new(), 0);
        for path in paths {
            let Some(text) = reader.read(&path) else {
                continue;
            };
            bytes += text.len();
            if bytes > MAX_BYTES {
                reader.notices.limit(format!(
                    "only the first {} MiB of specs were compared",
                    MAX_BYTES >> 20
                ));
                break;
            }
            files.push(CanonFile::new(path, &reader.mask(text).0));
        }
        Self::new(files)
    }

    /// Canon made of these files alone, such as a spec that is about to be written.
    pub(crate) fn new(files: Vec<CanonFile>) -> Self {
        let mut sections = Vec::new();
        for (number, file) in files
            .iter()
            .enumerate()
            .filter(|(_, file)| !file.is_retired())
        {
            let mut start = 0;
            for run in file
                .document
                .sentences
                .chunk_by(|_, next| !matches!(next.role, Role::Heading(_)))
            {
                sections.push((number, start..start + run.len()));
                start += run.len();
            }
        }
        let terms = sections
            .iter()
            .map(|(file, range)| terms_of(Section::new(&files[*file], range.clone()).text()));
        Self {
            search: TermIndex::new(terms),
            files,
            sections,
        }
    }

    /// The section that covers most of what `note` claims.
    pub(crate) fn covering<'a>(&'a self, note: &'a Note) -> Option<Match<'a>> {
        self.closest(&note.claims().collect::<Vec<_>>(), 0.2)
    }

    /// The section that covers most of `sentences`, among those that have at least `share` of their terms.
    pub(crate) fn closest<'a>(
        &'a self,
        sentences: &[&'a Sentence],
        share: f32,
    ) -> Option<Match<'a>> {
        let terms = terms_of(sentences.iter().copied());
        let candidates = self.search.closest(
            &terms,
            ((terms.len() as f32 * share) as usize).max(3),
            CANDIDATES,
        );
        let matches = candidates.into_iter().rev().map(|found| {
            let (file, range) = &self.sections[found];
            let section = Section::new(&self.files[*file], range.clone());
            Match {
                coverage: Coverage::of(sentences, &section.text()),
                section,
            }
        });
        matches
            .filter(|found| found.coverage.shared_terms > 0)
            .max_by_key(|found| found.coverage.shared_terms)
    }
}

impl CanonFile {
    pub(crate) fn new(path: PathBuf, text: &str) -> Self {
        let document = if path
            .extension()
            .is_some_and(|extension| extension == "adoc")
        {
            let as_markdown = |line: &str| match line.split_once(' ') {
                Some((marks, title)) if marks.bytes().all(|mark| mark == b'=') => {
                    format!("{} {title}\n", "#".repeat(marks.len()))
                }
                _ => format!("{line}\n"),
            };
            Document::parse(&text.lines().map(as_markdown).collect::<String>())
        } else {
            Document::parse(text)
        };
        Self { path, document }
    }

    /// The number in the name of a decision record: 3 for `0003-outbox.md` and `ADR-3-outbox.md`.
    pub(crate) fn record_number(&self) -> Option<u32> {
        let stem = file_stem(&self.path);
        let folder = self.path.parent().map(file_stem).unwrap_or_default();
        let (prefix, rest) = stem.split_at(stem.find(|c: char| c.is_ascii_digit())?);
        let kinds = "adr adrs dec decision decisions rfc rfcs";
        let is_prefix = crate::text::is_among(prefix.trim_end_matches(['-', '_']), kinds);
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        let is_padded = digits.len() >= 4 && digits.starts_with('0');
        let is_short_id = prefix.len() <= 4 && prefix.ends_with('-');
        let is_record = is_prefix
            || (prefix.is_empty() && is_padded)
            || ((prefix.is_empty() || is_short_id) && has_word(folder, kinds));
        (is_record && digits.len() <= 5 && find_date(stem).is_none())
            .then(|| digits.parse().ok())?
    }

    /// Whether its status says that it no longer binds.
    fn is_retired(&self) -> bool {
        let opening = &self.document.sentences[..self.document.sentences.len().min(12)];
        let is_status = |sentence: &Sentence| {
            sentence
                .text
                .get(..6)
                .is_some_and(|it| it.eq_ignore_ascii_case("status"))
        };
        let status = self
            .document
            .field("status")
            .map(|status| Sentence::new(status, 1, Role::Metadata));
        status.is_some_and(|status| status.says(RETIRED))
            || opening.iter().any(|it| {
                (is_status(it) || self.document.context_of(it).any(is_status)) && it.says(RETIRED)
            })
    }
}

impl<'a> Section<'a> {
    fn new(file: &'a CanonFile, range: Range<usize>) -> Self {
        let sentences = &file.document.sentences[range];
        Self {
            file,
            heading: sentences
                .first()
                .filter(|first| matches!(first.role, Role::Heading(_))),
            sentences,
        }
    }

    /// Its heading and prose.
    pub(crate) fn text(&self) -> Vec<&'a Sentence> {
        self.sentences
            .iter()
            .filter(|it| !matches!(it.role, Role::Code | Role::Comment | Role::Metadata))
            .collect()
    }

    pub(crate) fn line(&self) -> usize {
        self.sentences.first().map_or(1, |first| first.line)
    }

    pub(crate) fn is_background(&self) -> bool {
        self.heading.is_some_and(|heading| heading.says(BACKGROUND))
    }

    /// `docs/specs/api.md section 4`, or with the heading's words if it has no number.
    pub(crate) fn describe(&self, root: &Path) -> String {
        let file = self
            .file
            .path
            .strip_prefix(root)
            .unwrap_or(&self.file.path)
            .display();
        match self
            .heading
            .map(|heading| (section_number(&heading.text), heading))
        {
            Some((Some(number), _)) => format!("{file} section {number}"),
            Some((None, heading)) => format!("{file} section \"{}\"", heading.excerpt()),
            None => file.to_string(),
        }
    }
}

/// The "4.2" of "4.2. Retries" or "§4.2 Retries".
pub(crate) fn section_number(heading: &str) -> Option<&str> {
    let heading = heading
        .strip_prefix("Section")
        .unwrap_or(heading)
        .trim_start_matches(['§', ' ']);
    let number = heading
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?
        .trim_end_matches('.');
    (!number.is_empty()).then_some(number)
}
