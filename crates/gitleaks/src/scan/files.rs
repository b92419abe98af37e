//! `gitleaks dir` and `gitleaks stdin`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::patches::CommitDetails;
use hookward_base::parallel;
use hookward_base::paths::normalize;
use hookward_core::text_reader;
use ignore::WalkBuilder;

use super::{Findings, Place, Scan};

const CHUNK: u64 = 1 << 20;
/// How far past its size a chunk goes to end at a blank line, so that a key is not cut in two.
const SEARCH: u64 = 64 << 10;

impl Scan<'_> {
    pub(super) fn stdin(&self) -> Findings {
        let mut findings = Findings::default();
        if let Err(error) = self.add_stream(Path::new(""), io::stdin().lock(), &mut findings) {
            findings.add_error(Path::new("standard input"), error);
        }
        findings
    }

    /// No ignore file of git's is consulted.
    pub(super) fn files(&self, follow_symlinks: bool, report: Option<&Path>) -> Findings {
        let report = report.and_then(|path| path.canonicalize().ok());
        let is_report = |path: &Path| {
            report.as_ref().is_some_and(|report| {
                path.file_name() == report.file_name()
                    && path.canonicalize().is_ok_and(|path| path == *report)
            })
        };
        let (mut findings, mut files) = (Findings::default(), Vec::new());
        let mut walk = WalkBuilder::new(&self.source);
        for entry in walk
            .standard_filters(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .build()
        {
            match entry {
                Ok(entry) if entry.path_is_symlink() && !follow_symlinks => {}
                Ok(entry) if is_report(entry.path()) => {}
                Ok(entry) if entry.path().is_file() => {
                    files.push((normalize(entry.path()), entry.path_is_symlink()))
                }
                Ok(_) => {}
                Err(error) => findings.errors.push(error.into()),
            }
        }
        let parts = parallel::share(&files, |turns| {
            let mut part = Findings::default();
            for (_, (path, is_symlink)) in turns {
                if let Err(error) = self.add_file(path, *is_symlink, &mut part) {
                    part.add_error(path, error);
                }
            }
            part
        });
        for part in parts {
            findings.absorb(part);
        }
        findings.records.sort_by(|left, right| {
            (&left.file, &left.symlink_file).cmp(&(&right.file, &right.symlink_file))
        });
        findings
    }

    fn add_file(&self, path: &Path, is_symlink: bool, findings: &mut Findings) -> io::Result<()> {
        let target: PathBuf = match is_symlink {
            true => normalize(&hookward_base::files::link_target(path)?),
            false => path.to_owned(),
        };
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        findings.files_skipped += usize::from(size > self.max_file_bytes);
        if size == 0 || size > self.max_file_bytes || self.is_own_file(Path::new(""), &target) {
            return Ok(());
        }
        let (place, earlier) = (
            Place {
                path: &target,
                commit: &CommitDetails::default(),
            },
            findings.records.len(),
        );
        self.add(
            place,
            self.detector.leaks_by_path(&place.source()),
            1,
            findings,
        );
        self.add_stream(&target, file, findings)?;
        for record in findings.records[earlier..]
            .iter_mut()
            .filter(|_| is_symlink)
        {
            record.symlink_file = path.to_string_lossy().into_owned();
        }
        Ok(())
    }

    fn add_stream(&self, path: &Path, input: impl Read, findings: &mut Findings) -> io::Result<()> {
        let (input, _) = text_reader(input)?;
        let place = Place {
            path,
            commit: &CommitDetails::default(),
        };
        each_chunk(input, |text, line| {
            self.add_text(place, text, line, findings)
        })
    }
}

/// Calls `visit` with each part of the text, and the number of its first line.
pub(super) fn each_chunk(input: impl Read, mut visit: impl FnMut(&[u8], usize)) -> io::Result<()> {
    let (mut input, mut chunk, mut line) = (BufReader::new(input), Vec::new(), 1);
    while input.by_ref().take(CHUNK).read_to_end(&mut chunk)? > 0 {
        let mut search = input.by_ref().take(SEARCH);
        while !chunk.ends_with(b"\n\n") && search.read_until(b'\n', &mut chunk)? > 0 {}
        if !chunk.ends_with(b"\n") {
            input.by_ref().take(CHUNK).read_until(b'\n', &mut chunk)?;
        }
        visit(&chunk, line);
        line += memchr::memchr_iter(b'\n', &chunk).count();
        chunk.clear();
    }
    Ok(())
}
