//! A kill, a full disk and another writer, each injected at every step of a change and of its undo.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookward_base::Environment;

use super::snapshot::{Snapshot, digest};
use super::store::Lock;
use super::*;

struct Home {
    _top: tempfile::TempDir,
    env: Environment,
    notes: PathBuf,
    locations: Locations,
}

impl Home {
    fn new() -> Self {
        let top = tempfile::tempdir().unwrap();
        let (env, notes) = (
            Environment::empty(top.path()).with_var("HOME", top.path()),
            top.path().join("notes"),
        );
        fs::create_dir(&notes).unwrap();
        fs::write(notes.join("edited.md"), "old\r\n").unwrap();
        fs::write(notes.join("removed.md"), b"\xff not text").unwrap();
        std::os::unix::fs::symlink("edited.md", notes.join("link.md")).unwrap();
        let locations = Locations {
            projects: [notes.clone()].into(),
            folders: [notes.clone()].into(),
            ..Locations::default()
        };
        Self {
            _top: top,
            env,
            notes,
            locations,
        }
    }

    fn change(&self) -> Change {
        let mut change = Change::new("test");
        for (name, after) in [
            ("created.md", Some("new")),
            ("edited.md", Some("newer")),
            ("removed.md", None),
            ("link.md", None),
        ] {
            let path = self.notes.join(name);
            change.plan(
                &path,
                Snapshot::read(&path).unwrap(),
                after.map(Snapshot::new),
            );
        }
        change
    }

    fn commit(&self) -> Result<Option<Backup>, Error> {
        self.change().commit(&self.env, &self.locations)
    }

    fn undo(&self) -> Result<Restored, Error> {
        undo(&self.env, &self.locations)
    }

    fn state(&self) -> BTreeMap<PathBuf, Option<Snapshot>> {
        let files = self.locations.folder_files().unwrap();
        files
            .into_iter()
            .map(|path| (path.clone(), Snapshot::read(&path).unwrap()))
            .collect()
    }
}

/// Runs `action` with `fault` at its `step`th point, and after it too if `lasting`. False if there are fewer.
fn with_fault(
    step: usize,
    lasting: bool,
    fault: impl Fn() -> io::Result<()> + 'static,
    action: impl FnOnce(),
) -> bool {
    let reached = Rc::new(Cell::new(0));
    let counter = reached.clone();
    fault::inject(Some(Box::new(move || {
        let at = counter.replace(counter.get() + 1);
        if at == step || (lasting && at > step) {
            fault()
        } else {
            Ok(())
        }
    })));
    let ended = catch_unwind(AssertUnwindSafe(action));
    fault::inject(None);
    assert!(ended.err().is_none_or(|panic| panic.is::<Killed>()));
    reached.get() > step
}

struct Killed;

/// Nothing in this module cleans up on unwinding, so this leaves what a kill leaves.
fn kill() -> io::Result<()> {
    resume_unwind(Box::new(Killed))
}

fn fill_disk() -> io::Result<()> {
    Err(ErrorKind::StorageFull.into())
}

fn at_every_step(mut trial: impl FnMut(usize) -> bool) {
    assert!((0..).take_while(|step| trial(*step)).count() > 20);
}

#[test]
fn a_change_that_is_stopped_at_any_step_can_be_undone() {
    for fault in [kill, fill_disk] {
        at_every_step(|step| {
            let home = Home::new();
            let original = home.state();
            let was_hit = with_fault(step, true, fault, || drop(home.commit()));
            assert!(matches!(home.undo(), Ok(_) | Err(Error::Refused(_))));
            assert_eq!(home.state(), original, "step {step}");
            was_hit
        });
    }
}

#[test]
fn undoing_a_killed_change_leaves_the_change_before_it() {
    at_every_step(|step| {
        let home = Home::new();
        let (mut earlier, path) = (Change::new("earlier"), home.notes.join("earlier.md"));
        earlier.create(&path, "text").unwrap();
        earlier.commit(&home.env, &home.locations).unwrap();
        let original = home.state();
        let was_hit = with_fault(step, true, kill, || drop(home.commit()));
        if home.state() != original {
            home.undo().unwrap();
        }
        assert_eq!(home.state(), original, "step {step}");
        was_hit
    });
}

#[test]
fn a_failed_write_rolls_back_by_itself() {
    at_every_step(|step| {
        let home = Home::new();
        let (original, mut result) = (home.state(), Ok(None));
        let was_hit = with_fault(step, false, fill_disk, || result = home.commit());
        assert_eq!(result.is_err(), was_hit);
        assert_eq!(
            home.state() == original,
            matches!(result, Err(Error::Io { .. })),
            "step {step}"
        );
        was_hit
    });
}

#[test]
fn an_undo_that_is_stopped_at_any_step_can_be_finished() {
    for fault in [kill, fill_disk] {
        at_every_step(|step| {
            let home = Home::new();
            let original = home.state();
            home.commit().unwrap();
            let was_hit = with_fault(step, true, fault, || drop(home.undo()));
            assert_eq!(home.undo().is_ok(), was_hit);
            assert_eq!(home.state(), original, "step {step}");
            was_hit
        });
    }
}

#[test]
fn what_the_agent_writes_at_any_step_stays_in_memory() {
    fn append(path: &Path) -> io::Result<()> {
        fs::File::options()
            .create(true)
            .append(true)
            .open(path)?
            .write_all(b"agent")
    }
    fn rename_over(path: &Path) -> io::Result<()> {
        fs::write(path.with_extension("tmp"), "agent")?;
        fs::rename(path.with_extension("tmp"), path)
    }
    for name in ["created.md", "edited.md", "removed.md", "other.md"] {
        for write in [append, rename_over] {
            at_every_step(|step| {
                let home = Home::new();
                let path = home.notes.join(name);
                let was_hit = with_fault(step, false, move || write(&path), || drop(home.commit()));
                let _ = home.undo();
                assert_eq!(
                    fs::read(home.notes.join(name)).is_ok_and(|it| it.ends_with(b"agent")),
                    was_hit,
                    "{name} {step}"
                );
                was_hit
            });
        }
    }
}

#[test]
fn a_write_through_a_file_that_was_already_open_is_never_lost() {
    at_every_step(|step| {
        let home = Home::new();
        let file = fs::File::options()
            .append(true)
            .open(home.notes.join("removed.md"))
            .unwrap();
        let was_hit = with_fault(
            step,
            false,
            move || (&file).write_all(b"agent"),
            || drop(home.commit()),
        );
        drop(Lock::take(&home.env).unwrap());
        let everywhere = Locations {
            folders: [home.env.cwd().to_owned()].into(),
            ..Locations::default()
        };
        let holds_it = |path: &PathBuf| fs::read(path).is_ok_and(|bytes| bytes.ends_with(b"agent"));
        assert_eq!(
            everywhere.folder_files().unwrap().iter().any(holds_it),
            was_hit,
            "step {step}"
        );
        was_hit
    });
}

#[test]
fn an_archive_that_reaches_outside_memory_changes_nothing() {
    let home = Home::new();
    let backup = back_up(&home.env, &home.locations).unwrap();
    let outside = home.env.cwd().join("profile");
    for stray in [
        outside.clone(),
        home.notes.join("link.md/profile"),
        home.notes.join(".git/config"),
    ] {
        let mut packer = tarball::Packer::new();
        packer
            .add(&home.notes.join("link.md"), &Snapshot::link(".."))
            .unwrap();
        packer
            .add(&home.notes.join("edited.md"), &Snapshot::new("x"))
            .unwrap();
        packer.add(&stray, &Snapshot::new("x")).unwrap();
        fs::write(
            backup.folder.join("memory.tar.gz"),
            packer.finish().unwrap(),
        )
        .unwrap();
        let sum = |name| {
            format!(
                "{}  {name}\n",
                digest(&fs::read(backup.folder.join(name)).unwrap())
            )
        };
        fs::write(
            backup.folder.join("SHA256SUMS"),
            sum("memory.tar.gz") + &sum("manifest.json"),
        )
        .unwrap();

        let original = home.state();
        let refusal = restore(&home.env, &home.locations, &backup.folder, true)
            .unwrap_err()
            .to_string();
        assert!(
            refusal.contains("outside the memory") || refusal.contains("behind a link"),
            "{refusal}"
        );
        assert!(home.state() == original && !outside.exists());
    }
}

#[test]
fn the_stored_formats_are_stable() {
    fn assert_stable<T: serde::Serialize + serde::de::DeserializeOwned>(sample: &str) {
        let path = Path::new("sample");
        assert_eq!(
            store::encode(&store::decode::<T>(sample.as_bytes(), path).unwrap(), path).unwrap(),
            sample
        );
        assert!(
            store::decode::<T>(
                sample
                    .replace(r#""version": 1"#, r#""version": 2"#)
                    .as_bytes(),
                path
            )
            .is_err()
        );
    }
    assert_stable::<Backup>(include_str!("../../fixtures/manifest-v1.json"));
    assert_stable::<journal::Journal>(include_str!("../../fixtures/journal-v1.json"));
}

#[test]
fn a_version_1_backup_opens_whole() {
    let backup =
        Backup::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/backup-v1")).unwrap();
    let files = backup.contents().unwrap();
    let file = |name: &str| {
        &files[&Path::new("/home/user/.claude/projects/-home-user-project/memory").join(name)]
    };
    let written = std::time::UNIX_EPOCH + std::time::Duration::new(1_577_872_800, 123_456_789);
    let desk = file("desk.md");
    assert_eq!(
        (&desk.bytes[..], desk.mode, desk.modified),
        (&b"Mia runs the front desk.\n"[..], 0o600, Some(written))
    );
    assert!(file("link.md").is_link && file("link.md").bytes == b"desk.md");
    assert_eq!(
        files[Path::new("/home/user/project/CLAUDE.md")].bytes,
        b"Use tabs.\n"
    );
    assert_eq!(files.len(), 4);
}
