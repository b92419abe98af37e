//! Rebuilds packed objects from their deltas.
//!
//! gix can, but it keeps neither a chain's base nor the steps on the way, and so unpacks most objects several times.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gix::odb::pack::Bundle;
use gix::odb::pack::data::Entry;
use gix::odb::pack::data::entry::Header;
use gix::zlib::Inflate;

use super::delta;
use super::objects::{Content, ENTRY_BYTES, MAX_IN_PROCESS_BYTES};
use super::{Id, Recent};

const CACHE_BYTES: usize = 8 << 20;
/// Git makes no longer chain. In a damaged pack, one may go round in a circle.
const MAX_DELTAS: usize = 10_000;

/// The index of a pack, and an offset in it.
type Place = (usize, u64);

/// A repository's own packs. All threads share what any of them has rebuilt.
pub(super) struct Packs {
    packs: Vec<Bundle>,
    rebuilt: Mutex<Recent<Place, Content>>,
}

impl Packs {
    /// A pack that cannot be opened is left out, and git is asked for its objects.
    pub(super) fn open(objects: &Path, hash: gix::hash::Kind) -> Self {
        let files = objects.join("pack").read_dir().into_iter().flatten();
        let mut packs: Vec<Bundle> = files
            .filter_map(|file| Some(file.ok()?.path()))
            .filter(|file| file.extension().is_some_and(|extension| extension == "idx"))
            .filter_map(|index| Bundle::at(index, hash).ok())
            .collect();
        packs.sort_by_key(|pack| std::cmp::Reverse(pack.index.num_objects()));
        Self {
            packs,
            rebuilt: Mutex::new(Recent::new(CACHE_BYTES)),
        }
    }

    /// `None` if it is in none of the packs, is large, or is damaged.
    pub(super) fn read(&self, id: Id, inflate: &mut Inflate) -> Option<Content> {
        let mut packs = self.packs.iter().enumerate();
        let (index, pack, mut offset) =
            packs.find_map(|(index, pack)| Some((index, pack, offset_of(pack, id)?)))?;
        let mut deltas = Vec::new();
        let mut content = loop {
            if let Some(content) = self.rebuilt().get(&(index, offset)) {
                break Arc::clone(content);
            }
            let entry = pack.pack.entry(offset).ok()?;
            let base = match entry.header {
                Header::OfsDelta { base_distance } => entry.checked_base_pack_offset(base_distance),
                Header::RefDelta { base_id } => offset_of(pack, base_id),
                // Most whole objects are the base of nothing, and would only crowd the others out.
                _ if deltas.is_empty() => return unpacked(pack, &entry, inflate).map(Arc::new),
                _ => break self.keep((index, offset), unpacked(pack, &entry, inflate)?),
            };
            deltas.push((offset, entry));
            offset = base.filter(|_| deltas.len() <= MAX_DELTAS)?;
        };
        for (offset, entry) in deltas.into_iter().rev() {
            let delta = unpacked(pack, &entry, inflate)?;
            let next = delta::apply(&content, &delta, MAX_IN_PROCESS_BYTES)?;
            content = self.keep((index, offset), next);
        }
        Some(content)
    }

    fn keep(&self, place: Place, content: Vec<u8>) -> Content {
        let content = Arc::new(content);
        let weight = content.len() + ENTRY_BYTES;
        self.rebuilt().insert(place, Arc::clone(&content), weight);
        content
    }

    fn rebuilt(&self) -> MutexGuard<'_, Recent<Place, Content>> {
        self.rebuilt.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn offset_of(pack: &Bundle, id: Id) -> Option<u64> {
    Some(pack.index.pack_offset_at_index(pack.index.lookup(id)?))
}

fn unpacked(pack: &Bundle, entry: &Entry, inflate: &mut Inflate) -> Option<Vec<u8>> {
    let size = usize::try_from(entry.decompressed_size).ok();
    let mut bytes = vec![0; size.filter(|size| *size <= MAX_IN_PROCESS_BYTES)?];
    pack.pack
        .decompress_entry(entry, inflate, &mut bytes)
        .ok()?;
    Some(bytes)
}
