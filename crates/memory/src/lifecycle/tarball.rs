//! Snapshots in a tar.gz that any `tar` can read. A member's name is its absolute path without the slash.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use tar::{Archive, Builder, Entry, EntryType, Header};

use super::snapshot::{MAX_BYTES, Snapshot};
use hookward_base::platform;

pub(super) struct Packer(Builder<GzEncoder<Vec<u8>>>);

impl Packer {
    pub(super) fn new() -> Self {
        Self(Builder::new(GzEncoder::new(
            Vec::new(),
            Compression::fast(),
        )))
    }

    pub(super) fn add(&mut self, path: &Path, file: &Snapshot) -> io::Result<()> {
        let name = path.strip_prefix("/").unwrap_or(path);
        let time = file
            .modified
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
            .unwrap_or_default();
        let mut header = Header::new_gnu();
        header.set_mode(file.mode);
        header.set_mtime(time.as_secs());
        header.set_uid(0);
        header.set_gid(0);
        if file.is_link {
            header.set_entry_type(EntryType::Symlink);
            header.set_size(0);
            return self
                .0
                .append_link(&mut header, name, platform::path_from_bytes(&file.bytes));
        }
        let exact = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
        self.0
            .append_pax_extensions([("mtime", exact.as_bytes())])?;
        header.set_entry_type(EntryType::Regular);
        header.set_size(file.bytes.len() as u64);
        self.0.append_data(&mut header, name, &file.bytes[..])
    }

    pub(super) fn finish(self) -> io::Result<Vec<u8>> {
        self.0.into_inner()?.finish()
    }
}

/// Nothing is written. A member that could lead out of its folder is an error.
pub(super) fn unpack(packed: &[u8]) -> io::Result<BTreeMap<PathBuf, Snapshot>> {
    let mut archive = Archive::new(GzDecoder::new(packed).take(MAX_BYTES));
    let mut files = BTreeMap::new();
    for entry in archive.entries()? {
        let mut entry = entry?;
        let name = entry.path()?.into_owned();
        let refuse = |why: &str| Err(io::Error::other(format!("{} {why}", name.display())));
        if !name
            .components()
            .all(|part| matches!(part, Component::Normal(name) if name != ".git"))
        {
            return refuse("is outside the memory locations");
        }
        let file = match entry.header().entry_type() {
            EntryType::Regular => regular(&mut entry)?,
            EntryType::Symlink => Snapshot::link(entry.link_name_bytes().unwrap_or_default()),
            _ => return refuse("is neither a file nor a link"),
        };
        files.insert(Path::new("/").join(name), file);
    }
    // Only at the end of the stream does gzip check its checksum.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    match files.keys().find(|path| {
        path.ancestors()
            .skip(1)
            .any(|above| files.contains_key(above))
    }) {
        Some(path) => Err(io::Error::other(format!(
            "{} lies behind a link",
            path.display()
        ))),
        None => Ok(files),
    }
}

fn regular(entry: &mut Entry<impl Read>) -> io::Result<Snapshot> {
    let exact = entry
        .pax_extensions()?
        .into_iter()
        .flatten()
        .flatten()
        .find(|it| it.key() == Ok("mtime"));
    let nanoseconds = exact
        .and_then(|it| it.value().ok()?.split_once('.')?.1.parse().ok())
        .unwrap_or(0u32);
    let since_epoch = Duration::new(entry.header().mtime()?, nanoseconds.min(999_999_999));
    let (mode, mut bytes) = (entry.header().mode()? & 0o777, Vec::new());
    entry.read_to_end(&mut bytes)?;
    Ok(Snapshot {
        bytes,
        is_link: false,
        mode,
        modified: UNIX_EPOCH.checked_add(since_epoch),
    })
}
