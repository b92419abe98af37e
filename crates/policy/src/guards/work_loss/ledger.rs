//! Follows one repository's uncommitted files through a command's steps, so that `git stash && git reset --hard` passes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_agents::effect::{Reach, WorkAction, WorkStep};
use hookward_base::files::read_regular;
use hookward_base::paths::repository_root;
use hookward_git::GitError;
use hookward_git::uncommitted::{Changed, WorkTree};
use hookward_shell::{value, wildcard};

use super::{kinds, stash};
use crate::case::Case;

pub(super) const MAX_READ_BYTES: u64 = 8 << 20;

pub(super) struct Loss {
    pub action: WorkAction,
    /// Relative to the repository.
    pub files: Vec<PathBuf>,
    pub is_in_merge: bool,
}

/// Where a file's change is, at one step of the command.
#[derive(Clone, Copy, Default, PartialEq)]
struct Held {
    on_disk: bool,
    in_index: bool,
}

enum Stash {
    Existing(String),
    /// Made by this command: what it took of each file.
    New(Vec<Held>),
}

pub(super) struct Ledger<'a> {
    case: &'a Case<'a>,
    root: &'a Path,
    tree: WorkTree,
    files: Vec<Changed>,
    held: Vec<Held>,
    /// The latest first.
    stashes: Vec<Stash>,
    /// The existing stashes that this command has put back on disk.
    applied: BTreeSet<String>,
    /// The files that this command has overwritten or removed, which are no copy of a stash any more.
    discarded: BTreeSet<PathBuf>,
}

impl<'a> Ledger<'a> {
    pub(super) fn losses(case: &'a Case<'a>, root: &'a Path) -> Result<Vec<Loss>, GitError> {
        let steps = &case.effects().work;
        let any_step = |test: fn(WorkAction) -> bool| steps.iter().any(|step| test(step.action));
        let drops = any_step(|action| matches!(action, WorkAction::DropStash(_)));
        let tree = WorkTree::at(case.project.env, root);
        let files = tree.changes(drops || any_step(|action| action == WorkAction::Clean))?;
        let stashes = if drops || !files.is_empty() {
            tree.stashes()?
        } else {
            Vec::new()
        };
        // What a merge has staged, it can stage again.
        let is_in_merge = files.iter().any(|file| file.is_unmerged);
        let held = |file: &Changed| Held {
            on_disk: file.differs_from_index,
            in_index: file.staged.is_some() && !is_in_merge,
        };
        let mut ledger = Self {
            case,
            root,
            tree,
            held: files.iter().map(held).collect(),
            files,
            stashes: stashes.into_iter().map(Stash::Existing).collect(),
            applied: BTreeSet::new(),
            discarded: BTreeSet::new(),
        };
        let mut losses: Vec<Loss> = Vec::new();
        for (position, step) in steps.iter().enumerate() {
            if step.action == WorkAction::Save && ledger.copy_is_removed(step, &steps[position..]) {
                continue;
            }
            let files = ledger.apply(step)?;
            match losses.iter_mut().find(|loss| loss.action == step.action) {
                _ if files.is_empty() => {}
                Some(alike) => alike.files.extend(files),
                None => losses.push(Loss {
                    action: step.action,
                    files,
                    is_in_merge,
                }),
            }
        }
        Ok(losses)
    }

    /// A copy saves nothing if one of the `later` steps removes it.
    fn copy_is_removed(&self, save: &WorkStep, later: &[WorkStep]) -> bool {
        let Some(copy) = save.pathspecs.last() else {
            return false;
        };
        let copy = self.case.project.env.resolve(Path::new(copy), &save.cwd);
        let mut removals = later
            .iter()
            .filter(|step| matches!(step.action, WorkAction::Remove | WorkAction::Clean));
        removals.any(|step| Pathspecs::of(self.case, step, self.root).cover(&copy))
    }

    /// Returns the files whose changes the step loses.
    fn apply(&mut self, step: &WorkStep) -> Result<Vec<PathBuf>, GitError> {
        let goes_by_path = matches!(
            step.action,
            WorkAction::Save | WorkAction::Remove | WorkAction::Clean
        );
        if !goes_by_path && repository_root(&step.cwd) != Some(self.root) {
            return Ok(Vec::new());
        }
        match step.action {
            WorkAction::Unstash(position) => self.unstash(position),
            WorkAction::DropStash(position) => return self.drop_stashes(position),
            WorkAction::Stash(_) => {
                let taken = self.take(step);
                // With nothing to stash, git makes no entry, and a later `drop` hits an older one.
                if taken.iter().any(|held| *held != Held::default()) {
                    self.stashes.insert(0, Stash::New(taken));
                }
            }
            WorkAction::Stage(_) | WorkAction::Commit | WorkAction::Save => drop(self.take(step)),
            WorkAction::Restore | WorkAction::Reset | WorkAction::Remove | WorkAction::Clean => {
                let taken = self.take(step);
                return self.without_copy(&taken);
            }
        }
        Ok(Vec::new())
    }

    /// Takes from each file what the step moves or destroys, and returns that.
    fn take(&mut self, step: &WorkStep) -> Vec<Held> {
        let pathspecs = Pathspecs::of(self.case, step, self.root);
        let mut taken = vec![Held::default(); self.files.len()];
        for ((file, held), taken) in self.files.iter().zip(&mut self.held).zip(&mut taken) {
            let is_tracked = file.is_tracked || held.in_index;
            let is_reached = match step.action {
                WorkAction::Stage(reach) | WorkAction::Stash(reach) => {
                    is_tracked || reach == Reach::UntrackedToo
                }
                WorkAction::Save => true,
                WorkAction::Clean => !is_tracked,
                _ => is_tracked,
            };
            if !is_reached || !pathspecs.cover(&self.root.join(&file.path)) {
                continue;
            }
            let (on_disk, in_index) = match step.action {
                WorkAction::Commit => (false, true),
                WorkAction::Stage(_)
                | WorkAction::Restore
                | WorkAction::Remove
                | WorkAction::Clean => (true, false),
                _ => (true, true),
            };
            *taken = Held {
                on_disk: held.on_disk && on_disk,
                in_index: held.in_index && in_index,
            };
            held.on_disk &= !on_disk;
            held.in_index &= !in_index;
            match step.action {
                WorkAction::Stage(_) => held.in_index |= taken.on_disk,
                WorkAction::Restore
                | WorkAction::Reset
                | WorkAction::Remove
                | WorkAction::Clean => {
                    self.discarded.insert(file.path.clone());
                }
                _ => {}
            }
        }
        taken
    }

    fn unstash(&mut self, position: usize) {
        match self.stashes.get_mut(position) {
            Some(Stash::Existing(id)) => drop(self.applied.insert(id.clone())),
            Some(Stash::New(taken)) => {
                for (held, taken) in self.held.iter_mut().zip(std::mem::take(taken)) {
                    held.on_disk |= taken != Held::default();
                }
            }
            None => {}
        }
    }

    fn drop_stashes(&mut self, position: Option<usize>) -> Result<Vec<PathBuf>, GitError> {
        let dropped: Vec<Stash> = match position {
            Some(position) if position >= self.stashes.len() => Vec::new(),
            Some(position) => vec![self.stashes.remove(position)],
            None => std::mem::take(&mut self.stashes),
        };
        let mut lost = BTreeSet::new();
        for stash in dropped {
            match stash {
                Stash::Existing(id) if self.applied.contains(&id) => {}
                Stash::Existing(id) => lost.extend(stash::only_copies(
                    &self.tree,
                    self.root,
                    &id,
                    &self.existing_stashes(),
                    &self.discarded,
                )?),
                Stash::New(taken) => lost.extend(self.without_copy(&taken)?),
            }
        }
        Ok(Vec::from_iter(lost))
    }

    fn existing_stashes(&self) -> Vec<&str> {
        let ids = self.stashes.iter().filter_map(|stash| match stash {
            Stash::Existing(id) => Some(id.as_str()),
            Stash::New(..) => None,
        });
        ids.collect()
    }

    /// The files for which no commit or stash holds what was `taken`.
    fn without_copy(&self, taken: &[Held]) -> Result<Vec<PathBuf>, GitError> {
        let (mut on_disk, mut blobs) = (Vec::new(), Vec::new());
        for (file, taken) in self.files.iter().zip(taken) {
            if *taken == Held::default() || !is_work(file) {
                continue;
            }
            // This command may have staged or unstashed it, so either version may be the one that goes.
            if (taken.on_disk || file.differs_from_index) && self.has_own_content(file) {
                on_disk.push(file.path.as_path());
            }
            if let Some(staged) = file
                .staged
                .as_ref()
                .filter(|_| taken.in_index || !file.differs_from_index)
            {
                blobs.push((file.path.as_path(), staged.clone()));
            }
        }
        blobs.extend(on_disk.iter().copied().zip(self.tree.hashes(&on_disk)?));
        let committed: BTreeSet<&String> =
            self.files.iter().flat_map(|file| &file.committed).collect();
        blobs.retain(|(_, blob)| !committed.contains(blob));
        if blobs.is_empty() {
            return Ok(Vec::new());
        }
        let paths: Vec<&Path> = blobs.iter().map(|(path, _)| *path).collect();
        let copies = self.tree.copies(&paths, &self.existing_stashes())?;
        let lost = blobs.iter().filter(|(_, blob)| !copies.contains(blob));
        Ok(Vec::from_iter(BTreeSet::from_iter(
            lost.map(|(path, _)| path.to_path_buf()),
        )))
    }

    /// A file that is deleted or empty has nothing to lose, and conflict markers were written by git.
    fn has_own_content(&self, file: &Changed) -> bool {
        let path = self.root.join(&file.path);
        let has_markers = || {
            read_regular(&path, MAX_READ_BYTES)
                .is_ok_and(|content| String::from_utf8_lossy(&content).contains("<<<<<<< "))
        };
        path.symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
            && !(file.is_unmerged && has_markers())
    }
}

fn is_work(file: &Changed) -> bool {
    if file.is_tracked {
        !kinds::is_build_output(&file.path)
    } else {
        kinds::is_source(&file.path)
    }
}

/// A step's paths, made absolute.
struct Pathspecs {
    included: Vec<PathBuf>,
    excluded: Vec<PathBuf>,
}

impl Pathspecs {
    fn of(case: &Case, step: &WorkStep, root: &Path) -> Self {
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        if matches!(step.action, WorkAction::Remove | WorkAction::Clean) {
            return Self {
                included: super::paths_of(case, step),
                excluded,
            };
        }
        // A copy names its source, then where it goes.
        let count = if step.action == WorkAction::Save {
            1
        } else {
            usize::MAX
        };
        for word in step.pathspecs.iter().take(count) {
            // `:(top,exclude)path`, or in short `:/!path`.
            let (magic, path) = match word.strip_prefix(':') {
                Some(long) if long.starts_with('(') => long.split_once(')').unwrap_or((long, "")),
                Some(short) => {
                    short.split_at(short.len() - short.trim_start_matches(['/', '!', '^']).len())
                }
                None => ("", word.as_str()),
            };
            let is_from_top = magic.contains('/') || magic.contains("top");
            let is_exclusion = magic.contains(['!', '^']) || magic.contains("exclude");
            // A path that is only known when the command runs may be any.
            let path = if value::is_known(path) {
                case.project
                    .env
                    .resolve(Path::new(path), if is_from_top { root } else { &step.cwd })
            } else {
                root.to_owned()
            };
            if is_exclusion {
                &mut excluded
            } else {
                &mut included
            }
            .push(path);
        }
        if included.is_empty() {
            included.push(root.to_owned());
        }
        Self { included, excluded }
    }

    fn cover(&self, file: &Path) -> bool {
        let covers = |pathspec: &PathBuf| {
            file.starts_with(pathspec)
                || wildcard::matches(&pathspec.to_string_lossy(), &file.to_string_lossy())
        };
        self.included.iter().any(covers) && !self.excluded.iter().any(covers)
    }
}
