//! Replaces parts of a file in one step, while another program may be appending to it.

use std::fs::{self, File, FileTimes, Metadata};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::thread;
use std::time::Duration;

use hookward_base::paths::real_path;
use hookward_base::platform;

/// The new file's name until it is whole. It is always the same, so that a run clears what a killed one left.
const TEMPORARY_EXTENSION: &str = "hookward-scrub";
/// How often, and how long apart, to look whether a writer that opened the old file has closed it.
const WAITS_FOR_WRITER: usize = 200;
const WAIT: Duration = Duration::from_millis(10);

/// Bytes of a file, and what is to stand there.
pub(super) type Edit<'a> = (Range<u64>, &'a str);

pub(super) enum Replaced {
    Done,
    /// The file is as it was, or has gained lines that were not searched.
    InUse,
}

pub(super) fn is_temporary(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == TEMPORARY_EXTENSION)
}

/// `file` is open at `path`, and `before` describes it as it was when the `edits` were worked out.
pub(super) fn replace(
    path: &Path,
    mut file: &File,
    before: &Metadata,
    edits: &[Edit],
) -> io::Result<Replaced> {
    let path = &real_path(path);
    let is_unchanged = || {
        let state = |it: &Metadata| (platform::identity(it), it.len(), it.modified().ok());
        path.metadata()
            .is_ok_and(|now| state(&now) == state(before))
    };
    // The lock keeps a second scrub away from the temporary file.
    if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) || !is_unchanged() {
        return Ok(Replaced::InUse);
    }
    let temporary = path.with_added_extension(TEMPORARY_EXTENSION);
    let _ = fs::remove_file(&temporary);
    let moved = write_copy(&temporary, file, before, edits).and_then(|()| {
        let is_free = !platform::is_being_written(path, before) && is_unchanged();
        is_free.then(|| fs::rename(&temporary, path)).transpose()
    });
    if !matches!(moved, Ok(Some(()))) {
        let _ = fs::remove_file(&temporary);
        return moved.map(|_| Replaced::InUse);
    }

    // A writer that opened the file just before the rename appends to the old one. Those lines are carried over.
    for _ in (0..WAITS_FOR_WRITER).take_while(|_| platform::is_being_written(path, before)) {
        thread::sleep(WAIT);
    }
    let mut late = Vec::new();
    file.seek(SeekFrom::Start(before.len()))?;
    if file.read_to_end(&mut late)? == 0 {
        return Ok(Replaced::Done);
    }
    File::options().append(true).open(path)?.write_all(&late)?;
    Ok(Replaced::InUse)
}

fn write_copy(
    path: &Path,
    mut original: &File,
    metadata: &Metadata,
    edits: &[Edit],
) -> io::Result<()> {
    let copy = platform::private(File::options().write(true).create_new(true)).open(path)?;
    original.rewind()?;
    let (mut reader, mut writer, mut position) =
        (BufReader::new(original), BufWriter::new(&copy), 0);
    for (bytes, text) in edits {
        io::copy(&mut (&mut reader).take(bytes.start - position), &mut writer)?;
        reader.seek_relative((bytes.end - bytes.start) as i64)?;
        writer.write_all(text.as_bytes())?;
        position = bytes.end;
    }
    io::copy(&mut reader.take(metadata.len() - position), &mut writer)?;
    writer.flush()?;
    platform::give_owner_of(&copy, metadata)?;
    copy.set_permissions(metadata.permissions())?;
    copy.set_times(
        FileTimes::new()
            .set_accessed(metadata.accessed()?)
            .set_modified(metadata.modified()?),
    )?;
    copy.sync_all()
}
