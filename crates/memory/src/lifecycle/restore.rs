//! Going back: undoing the last change, or returning to a backup.

use std::path::{Path, PathBuf};

use hookward_agents::places::memory::{Place, is_instruction_name, place_of};
use hookward_base::{Config, Environment};

use super::backup::{Backup, backups, home};
use super::change::Change;
use super::error::{At, Error};
use super::journal::{Journal, State};
use super::locations::Locations;
use super::snapshot::Snapshot;
use super::store::Lock;
use crate::locate::real_path;

#[derive(Debug)]
pub struct Restored {
    pub from: Backup,
    /// Files of memory that were put back, and that were taken away.
    pub written: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
    /// Files that were left alone, because they have changed since.
    pub skipped: Vec<PathBuf>,
    /// Holds what was displaced.
    pub backup: Option<Backup>,
}

/// Undoes the last change to these projects that has not been undone.
pub fn undo(env: &Environment, locations: &Locations) -> Result<Restored, Error> {
    let lock = Lock::take(env)?;
    let (from, journal) = last_change(env, locations)?;
    let (mut saved, mut change, mut skipped) =
        (from.contents()?, Change::new("restore"), Vec::new());
    let (archive, mut not_returned) = (env.data_dir()?.join("archive"), Vec::new());
    for entry in journal.steps.iter().rev() {
        let before = entry
            .before
            .as_ref()
            .and_then(|_| saved.remove(&entry.path));
        if before.as_ref().map(Snapshot::digest) != entry.before {
            return Err(Error::unusable(
                &from.folder,
                format!("it lacks {}", entry.path.display()),
            ));
        }
        let current = Snapshot::read(&entry.path).at(&entry.path)?;
        let found = current.as_ref().map(Snapshot::digest);
        if found == entry.after {
            change.plan(&entry.path, current, before);
        } else if found != entry.before {
            skipped.push(entry.path.clone());
            not_returned.push(&entry.before);
        }
    }
    // A note that cannot go back stays in the archive.
    let copies = journal
        .steps
        .iter()
        .filter(|entry| entry.path.starts_with(&archive));
    let kept: Vec<_> = copies
        .filter(|entry| not_returned.contains(&&entry.after))
        .map(|it| it.path.parent())
        .collect();
    change
        .steps
        .retain(|step| !kept.contains(&step.path.parent()));
    let restored = carry_out(change, from, &lock, env, State::Closed)?;
    journal.pass(State::Done, State::Closed)?;
    Ok(Restored {
        skipped,
        ..restored
    })
}

fn last_change(env: &Environment, locations: &Locations) -> Result<(Backup, Journal), Error> {
    for backup in backups(env, locations)? {
        let backup = backup?;
        if let Some(journal) = Journal::find(&backup.folder, State::Done)? {
            return Ok((backup, journal));
        }
    }
    Err(Error::Refused(
        "there is no change to undo; `hookward memory restore --list` shows the backups".into(),
    ))
}

/// Returns the folders of notes to their state in the backup that `name` identifies or leads to.
pub fn restore(
    env: &Environment,
    locations: &Locations,
    name: &Path,
    instructions: bool,
) -> Result<Restored, Error> {
    let from = find(env, name)?;
    let mut saved = from.contents()?;
    let is_own = real_path(&from.folder).starts_with(real_path(&home(env)?));
    if !is_own {
        check_foreign(&from, env, locations, instructions)?;
    }
    let in_folders = saved
        .iter()
        .filter(|(path, _)| from.locations.in_folder(path));
    let mut linked_notes: Vec<PathBuf> = in_folders
        .filter_map(|(path, file)| file.target_from(path))
        .collect();
    linked_notes.retain(|path| {
        !is_instruction_name(path) && (is_own || locations.instructions.contains(path))
    });
    saved.retain(|path, _| {
        let is_wanted = instructions || linked_notes.contains(path);
        from.locations.in_folder(path) || (is_wanted && from.locations.instructions.contains(path))
    });
    let (lock, mut change) = (
        Lock::take(env)?,
        Change::new(&format!("restore {}", from.id())),
    );
    for path in from
        .locations
        .folder_files()?
        .into_iter()
        .filter(|path| !saved.contains_key(path))
    {
        if saved.keys().any(|file| file.starts_with(&path)) {
            return Err(Error::unusable(
                &path,
                "the backup has a folder there; move it away first",
            ));
        }
        if let Some(current) = Snapshot::read(&path).at(&path)? {
            change.plan(&path, Some(current), None);
        }
    }
    for (path, file) in saved {
        let current = Snapshot::read(&path).at(&path)?;
        if current.as_ref() != Some(&file) {
            change.plan(&path, current, Some(file));
        }
    }
    carry_out(change, from, &lock, env, State::Done)
}

fn find(env: &Environment, name: &Path) -> Result<Backup, Error> {
    let candidates = [env.resolve(name, env.cwd()), home(env)?.join(name)];
    match candidates.iter().find(|path| path.exists()) {
        Some(path) if path.is_file() => Backup::open(path.parent().unwrap_or(path)),
        Some(path) => Backup::open(path),
        None => Err(Error::unusable(
            name,
            "there is no such backup; `hookward memory restore --list` shows them",
        )),
    }
}

/// A backup from elsewhere does not get to say what counts as memory.
fn check_foreign(
    backup: &Backup,
    env: &Environment,
    known: &Locations,
    instructions: bool,
) -> Result<(), Error> {
    let (config, claude_dir) = (Config::for_folder(env, env.cwd()), env.claude_dir()?);
    let place = |path: &Path| {
        let is_near = path.starts_with(&config.root) || path.starts_with(&claude_dir);
        is_near.then(|| place_of(path, env, &config))?
    };
    let is_notes = |folder: &&PathBuf| {
        place(&folder.join("MEMORY.md")) == Some(Place::Notes(folder.to_path_buf()))
    };
    let mut folders = backup
        .locations
        .folders
        .difference(&known.folders)
        .filter(|folder| !is_notes(folder));
    let mut files = backup
        .locations
        .instructions
        .difference(&known.instructions);
    match folders
        .next()
        .or_else(|| files.find(|file| instructions && place(file) != Some(Place::Instructions)))
    {
        Some(stray) => Err(Error::unusable(
            &backup.folder,
            format!(
                "{} is outside the memory locations; name a folder of notes with --memory-dir",
                stray.display()
            ),
        )),
        None => Ok(()),
    }
}

fn carry_out(
    change: Change,
    from: Backup,
    lock: &Lock,
    env: &Environment,
    ending: State,
) -> Result<Restored, Error> {
    let backup = (!change.is_empty())
        .then(|| change.commit_under(lock, env, &from.locations, ending))
        .transpose()?;
    let ours = [env.data_dir()?, env.state_dir()?];
    let paths = |is_written: bool| {
        let steps = change
            .steps
            .iter()
            .filter(|step| step.after.is_some() == is_written);
        let mut paths: Vec<_> = steps.map(|step| step.path.clone()).collect();
        paths.retain(|path| !ours.iter().any(|folder| path.starts_with(folder)));
        paths.sort();
        paths
    };
    Ok(Restored {
        written: paths(true),
        removed: paths(false),
        skipped: Vec::new(),
        from,
        backup,
    })
}
