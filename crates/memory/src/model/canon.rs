//! The project's specs, standards and decisions.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::canon_files::has_word;
use super::{Reader, Relevance};
use crate::compare::Library;
use crate::locate::file_stem;
use crate::text::{Document, Role, Sentence, find_date};

/// Reading stops here, so that a vast folder of documents cannot stall a run.
const MAX_BYTES: usize = 8 << 20;
const RETIRED: &str = "^ superseded|deprecated|rejected|withdrawn|obsolete";

#[derive(Debug)]
pub(crate) struct CanonFile {
    pub(crate) path: PathBuf,
    /// Its secrets are masked if it is in the library, and only then may it be quoted.
    pub(crate) text: String,
    document: OnceCell<Document>,
}

pub(crate) struct Canon {
    /// Sorted by path.
    pub(crate) files: Vec<CanonFile>,
    /// The passages of those that bind.
    pub(super) library: Library,
}

impl Canon {
    pub(super) fn read(
        paths: Vec<PathBuf>,
        reader: &Reader,
        relevance: Option<&Relevance>,
    ) -> Self {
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
            files.push(CanonFile::new(path, text));
        }
        let texts: Vec<_> = files.iter().map(|file| file.text.as_str()).collect();
        let compared =
            relevance.map_or_else(|| Vec::from_iter(0..files.len()), |it| it.choose(&texts));
        for at in &compared {
            files[*at].text = reader.mask(std::mem::take(&mut files[*at].text)).0;
        }
        let binding = compared.into_iter().filter(|at| !files[*at].is_retired());
        Self {
            library: Library::new(binding.map(|at| (at, files[at].document()))),
            files,
        }
    }

    pub(crate) fn file(&self, path: &Path) -> Option<&CanonFile> {
        let at = self
            .files
            .binary_search_by(|it| it.path.as_os_str().cmp(path.as_os_str()));
        Some(&self.files[at.ok()?])
    }
}

impl CanonFile {
    pub(crate) fn new(path: PathBuf, text: String) -> Self {
        Self {
            path,
            text,
            document: OnceCell::new(),
        }
    }

    pub(crate) fn document(&self) -> &Document {
        let as_markdown = |line: &str| match line.split_once(' ') {
            Some((marks, title)) if marks.bytes().all(|mark| mark == b'=') => {
                format!("{} {title}\n", "#".repeat(marks.len()))
            }
            _ => format!("{line}\n"),
        };
        self.document.get_or_init(
            || match self.path.extension().is_some_and(|it| it == "adoc") {
                true => Document::parse(&self.text.lines().map(as_markdown).collect::<String>()),
                false => Document::parse(&self.text),
            },
        )
    }

    /// The place of `line`: `docs/specs/api.md section 4`, or with the heading's words if it has no number.
    pub(crate) fn describe(&self, line: usize, root: &Path) -> String {
        let file = self.path.strip_prefix(root).unwrap_or(&self.path).display();
        let heading = self
            .document()
            .headings()
            .take_while(|it| it.line <= line)
            .last();
        match heading.map(|heading| (section_number(&heading.text), heading)) {
            Some((Some(number), _)) => format!("{file} section {number}"),
            Some((None, heading)) => format!("{file} section \"{}\"", heading.excerpt()),
            None => file.to_string(),
        }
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
        let opening = &self.document().sentences[..self.document().sentences.len().min(12)];
        let is_status = |sentence: &Sentence| {
            sentence
                .text
                .get(..6)
                .is_some_and(|it| it.eq_ignore_ascii_case("status"))
        };
        let status = self
            .document()
            .field("status")
            .map(|status| Sentence::new(status, 1, Role::Metadata));
        status.is_some_and(|status| status.says(RETIRED))
            || opening.iter().any(|it| {
                (is_status(it) || self.document().context_of(it).any(is_status)) && it.says(RETIRED)
            })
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
