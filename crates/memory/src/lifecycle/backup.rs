//! A backup: a folder with a tar.gz of memory, a manifest, and the checksums of both.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use hookward_base::files::{create_private_dir, read_regular};
use hookward_base::{Environment, NoHome};
use serde::{Deserialize, Serialize};

use super::change::Change;
use super::error::{At, Error};
use super::locations::Locations;
use super::snapshot::{MAX_BYTES, Snapshot, digest};
use super::store::{self, Lock};
use super::tarball::{Packer, unpack};
use crate::locate::{children, file_name};

const ARCHIVE: &str = "memory.tar.gz";
const MANIFEST: &str = "manifest.json";
const SUMS: &str = "SHA256SUMS";
/// A backup has this name until it is whole.
pub(super) const UNFINISHED: &str = ".unfinished";

#[derive(Debug, Serialize, Deserialize)]
pub struct Backup {
    #[serde(skip)]
    pub folder: PathBuf,
    /// In RFC 3339, in UTC.
    pub created: String,
    /// The command that took it.
    pub command: String,
    pub files: usize,
    #[serde(flatten)]
    pub(super) locations: Locations,
    /// Other files that the command was about to change, such as tickets.
    pub(super) others: BTreeSet<PathBuf>,
}

pub(super) fn home(env: &Environment) -> Result<PathBuf, NoHome> {
    Ok(env.data_dir()?.join("backups"))
}

/// Takes a backup and changes nothing else.
pub fn back_up(env: &Environment, locations: &Locations) -> Result<Backup, Error> {
    Backup::take(env, locations, &Change::new("backup"), &Lock::take(env)?)
}

/// The backups of these projects, the newest first. One whose manifest is damaged is an error in its place.
pub fn backups(
    env: &Environment,
    locations: &Locations,
) -> Result<Vec<Result<Backup, Error>>, Error> {
    let is_ours = |backup: &Backup| !backup.locations.folders.is_disjoint(&locations.projects);
    let found = numbered(&home(env)?)
        .into_values()
        .rev()
        .map(|folder| Backup::open(&folder));
    Ok(found
        .filter(|backup| backup.as_ref().map_or(true, is_ours))
        .collect())
}

/// Backups are ordered by a number, since the clock can go back.
fn numbered(home: &Path) -> BTreeMap<u64, PathBuf> {
    let number =
        |folder: PathBuf| Some((file_name(&folder).split_once('-')?.0.parse().ok()?, folder));
    children(home).into_iter().filter_map(number).collect()
}

impl Backup {
    pub fn id(&self) -> &str {
        file_name(&self.folder)
    }

    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        Ok(Self {
            folder: folder.to_owned(),
            ..store::read(&folder.join(MANIFEST))?
        })
    }

    /// The files that `change` touches are saved as it saw them.
    pub(super) fn take(
        env: &Environment,
        locations: &Locations,
        change: &Change,
        _: &Lock,
    ) -> Result<Self, Error> {
        let mut files = BTreeMap::new();
        for path in locations
            .folder_files()?
            .into_iter()
            .chain(locations.instructions.iter().cloned())
        {
            files.extend(Snapshot::read(&path).at(&path)?.map(|file| (path, file)));
        }
        let mut others = BTreeSet::new();
        for step in &change.steps {
            let Some(before) = &step.before else { continue };
            if !locations.in_folder(&step.path) && !locations.instructions.contains(&step.path) {
                others.insert(step.path.clone());
            }
            files.insert(step.path.clone(), before.clone());
        }
        let (home, now) = (home(env)?, store::now(env));
        let number = numbered(&home)
            .keys()
            .last()
            .map_or(1, |last| last.saturating_add(1));
        let backup = Self {
            folder: home.join(format!("{number:04}-{}", now.strftime("%Y%m%dT%H%M%SZ"))),
            created: format!("{now:.0}"),
            command: change.command.clone(),
            files: files.len() - others.len(),
            locations: locations.clone(),
            others,
        };
        let (manifest, unfinished) = (
            store::encode(&backup, &backup.folder)?,
            home.join(UNFINISHED),
        );
        let written = backup.write(&files, manifest, &unfinished);
        if written.is_err() {
            let _ = fs::remove_dir_all(&unfinished);
        }
        written.at(&backup.folder).map(|()| backup)
    }

    fn write(
        &self,
        files: &BTreeMap<PathBuf, Snapshot>,
        manifest: String,
        unfinished: &Path,
    ) -> io::Result<()> {
        let mut packer = Packer::new();
        files
            .iter()
            .try_for_each(|(path, file)| packer.add(path, file))?;
        create_private_dir(unfinished)?;
        let mut sums = String::new();
        for (name, bytes) in [
            (ARCHIVE, packer.finish()?),
            (MANIFEST, manifest.into_bytes()),
        ] {
            sums += &format!("{}  {name}\n", digest(&bytes));
            Snapshot::new(bytes).write_new(&unfinished.join(name), true)?;
        }
        Snapshot::new(sums).write_new(&unfinished.join(SUMS), true)?;
        fs::rename(unfinished, &self.folder)?;
        self.folder
            .ancestors()
            .take(2)
            .try_for_each(|folder| File::open(folder)?.sync_all())
    }

    /// Its files, once the checksums and every path have been verified.
    pub(super) fn contents(&self) -> Result<BTreeMap<PathBuf, Snapshot>, Error> {
        let read = |name: &str| {
            read_regular(&self.folder.join(name), MAX_BYTES).at(&self.folder.join(name))
        };
        let (sums, archive) = (
            String::from_utf8_lossy(&read(SUMS)?).into_owned(),
            read(ARCHIVE)?,
        );
        for (name, bytes) in [(ARCHIVE, &archive), (MANIFEST, &read(MANIFEST)?)] {
            let expected = format!("{}  {name}", digest(bytes));
            if !sums.lines().any(|line| line == expected) {
                return Err(Error::unusable(
                    &self.folder,
                    format!("{name} does not match its checksum in {SUMS}"),
                ));
            }
        }
        let files = unpack(&archive).map_err(|error| Error::unusable(&self.folder, error))?;
        let is_listed = |path: &PathBuf| {
            self.locations.in_folder(path)
                || self.locations.instructions.contains(path)
                || self.others.contains(path)
        };
        if let Some(stray) = files.keys().find(|path| !is_listed(path)) {
            return Err(Error::unusable(
                &self.folder,
                format!("{} is outside the memory locations", stray.display()),
            ));
        }
        if files.len() != self.files + self.others.len() {
            return Err(Error::unusable(
                &self.folder,
                "it does not hold the files that its manifest counts",
            ));
        }
        Ok(files)
    }
}
