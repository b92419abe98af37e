//! Scans each blob once, however many commits and threads ask about it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use hookward_core::{Binary, Buffer, Origin, Scanned, Source};
use hookward_git::commits::{Id, ObjectError, Objects, Recent, Repository};

use crate::Names;
use crate::Policy;

/// How many findings a thread remembers, to compare the next version of a file with.
const REMEMBERED_FINDINGS: usize = 20_000;

pub(super) struct SharedScan<'a> {
    repository: &'a Repository,
    pub(super) policy: &'a Policy<'a>,
    pub(super) names: Names,
    /// The blobs scanned so far, and whether anything was found in each.
    scanned: Mutex<HashMap<(Id, Origin), bool>>,
}

impl<'a> SharedScan<'a> {
    pub(super) fn new(repository: &'a Repository, policy: &'a Policy<'a>, names: Names) -> Self {
        Self {
            repository,
            policy,
            names,
            scanned: Mutex::default(),
        }
    }

    fn scanned(&self) -> MutexGuard<'_, HashMap<(Id, Origin), bool>> {
        self.scanned.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Blobs<'a> {
    shared: &'a SharedScan<'a>,
    pub(super) objects: Objects<'a>,
    buffer: Buffer,
    recent: Recent<(Id, PathBuf), Scanned>,
    /// How many blobs this thread was the first to scan.
    pub(super) first_scans: usize,
}

impl<'a> Blobs<'a> {
    pub(super) fn new(shared: &'a SharedScan<'a>) -> Self {
        Self {
            shared,
            objects: shared.repository.objects(),
            buffer: Buffer::default(),
            recent: Recent::new(REMEMBERED_FINDINGS),
            first_scans: 0,
        }
    }

    /// A partial clone may lack it, and then all of the new version counts as added.
    pub(super) fn old_version(&mut self, blob: Id, path: &Path) -> Scanned {
        self.scan_once(blob, path).unwrap_or_default()
    }

    pub(super) fn scan(
        &mut self,
        blob: Id,
        path: &Path,
        commit: &str,
    ) -> Result<Scanned, ObjectError> {
        match self.scan_once(blob, path)? {
            scanned if scanned.findings.is_empty() || !self.shared.policy.names_commit(commit) => {
                Ok(scanned)
            }
            _ => self.read_and_scan(blob, Source::file(path).in_commit(commit)),
        }
    }

    fn scan_once(&mut self, blob: Id, path: &Path) -> Result<Scanned, ObjectError> {
        let source = Source::file(path);
        let had_findings = self.shared.scanned().get(&(blob, source.origin)).copied();
        if had_findings == Some(false) && !self.shared.policy.depends_on_path() {
            return Ok(Scanned::default());
        }
        if let Some(scanned) = had_findings.and_then(|_| self.recent.get(&(blob, path.to_owned())))
        {
            return Ok(scanned.clone());
        }
        let scanned = self.read_and_scan(blob, source)?;
        let findings =
            scanned.findings.len() + scanned.allowed.len() + usize::from(scanned.unread.is_some());
        if findings > 0 {
            self.recent
                .insert((blob, path.to_owned()), scanned.clone(), findings);
        }
        let is_first = self
            .shared
            .scanned()
            .insert((blob, source.origin), findings > 0)
            .is_none();
        self.first_scans += usize::from(is_first);
        Ok(scanned)
    }

    fn read_and_scan(&mut self, blob: Id, source: Source) -> Result<Scanned, ObjectError> {
        let policy = self.shared.policy;
        self.objects.read(blob, |content| {
            policy.scan_reader(source, content, Binary::ScanForCertain, &mut self.buffer)
        })
    }
}
