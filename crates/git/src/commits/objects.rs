//! Reads objects through gix, and through `git cat-file` where gix cannot or the object is large.

use std::io::{self, Read};
use std::rc::Rc;

use gix::bstr::ByteSlice;
use gix::objs::Find;
pub use gix::objs::Kind;
use gix::odb::pack::cache::DecodeEntry;

use super::{Id, Recent, Repository, utc_date};
use crate::BlobReader;

/// gix holds an object whole in memory.
const MAX_IN_PROCESS_BYTES: usize = 8 << 20;
/// The total for all threads.
const DELTA_CACHE_BYTES: usize = 32 << 20;
const TREE_CACHE_BYTES: usize = 1 << 20;
/// Roughly what a cache spends on an entry besides its content.
const ENTRY_BYTES: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum ObjectError {
    #[error("the object {0} is not in this clone")]
    Missing(Id),
    #[error("the object {0} is damaged")]
    Damaged(Id),
    #[error("the object {0} cannot be read: {1}")]
    Unreadable(Id, #[source] io::Error),
}

/// A commit or an annotated tag.
pub struct Message {
    content: Rc<[u8]>,
    /// A commit's tree, or what a tag names.
    pub target: (Id, Kind),
}

impl Message {
    pub fn text(&self) -> &[u8] {
        self.content
            .split_once_str("\n\n")
            .map_or(&[], |(_, text)| text)
    }

    /// The name, the address and the date in UTC.
    pub fn author(&self) -> [String; 3] {
        let line = header(&self.content, "author ").or_else(|| header(&self.content, "tagger "));
        let line = line.unwrap_or_default().to_str_lossy();
        let (name, rest) = line.split_once('<').unwrap_or((&line, ""));
        let (address, time) = rest.rsplit_once('>').unwrap_or((rest, ""));
        [
            name.trim().to_owned(),
            address.to_owned(),
            utc_date(time.split_whitespace().next().unwrap_or_default()),
        ]
    }
}

fn header<'a>(content: &'a [u8], name: &str) -> Option<&'a [u8]> {
    content
        .lines()
        .take_while(|line| !line.is_empty())
        .find_map(|line| line.strip_prefix(name.as_bytes()))
}

pub struct Objects<'a> {
    pub(super) repository: &'a Repository,
    store: Option<gix::odb::Handle>,
    stream: BlobReader,
    buffer: Vec<u8>,
    /// Trees and commits, most of which are read once as a child and once as a parent.
    recent: Recent<Id, Rc<[u8]>>,
}

impl<'a> Objects<'a> {
    pub(super) fn open(repository: &'a Repository, readers: usize) -> Self {
        let options = gix::odb::store::init::Options {
            alloc_limit_bytes: Some(MAX_IN_PROCESS_BYTES),
            ..Default::default()
        };
        let store = gix::odb::at_opts(&repository.objects, repository.hash, None, options)
            .ok()
            .map(|mut store| {
                store.prevent_pack_unload();
                store.with_pack_cache(move || {
                    Box::new(Deltas(Recent::new(DELTA_CACHE_BYTES / readers)))
                })
            });
        Self {
            repository,
            store,
            stream: BlobReader::new(repository.git.clone()),
            buffer: Vec::new(),
            recent: Recent::new(TREE_CACHE_BYTES),
        }
    }

    pub fn message(&mut self, id: Id) -> Result<Message, ObjectError> {
        let content = self.whole(id)?;
        let target = match header(&content, "tree ") {
            Some(tree) => Id::from_hex(tree).ok().zip(Some(Kind::Tree)),
            None => header(&content, "object ")
                .and_then(|object| Id::from_hex(object).ok())
                .zip(header(&content, "type ").and_then(|kind| Kind::from_bytes(kind).ok())),
        };
        Ok(Message {
            target: target.ok_or(ObjectError::Damaged(id))?,
            content,
        })
    }

    /// Hands the object's content to `consume`.
    pub fn read<T>(
        &mut self,
        id: Id,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T, ObjectError> {
        match self
            .store
            .as_ref()
            .and_then(|store| store.try_find(&id, &mut self.buffer).ok()?)
        {
            Some(mut object) => {
                consume(&mut object.data).map_err(|error| ObjectError::Unreadable(id, error))
            }
            None => self.read_from_git(id, consume),
        }
    }

    /// Whether `first` is packed before `second`. A delta comes after its base, so reading in that order is faster.
    pub fn is_packed_before(&mut self, first: Id, second: Id) -> bool {
        let mut offset = |id: Id| {
            let location =
                gix::odb::pack::Find::location_by_oid(self.store.as_ref()?, &id, &mut self.buffer);
            Some(location.ok()??.pack_offset)
        };
        offset(first) < offset(second)
    }

    pub(super) fn whole(&mut self, id: Id) -> Result<Rc<[u8]>, ObjectError> {
        if let Some(content) = self.recent.get(&id) {
            return Ok(Rc::clone(content));
        }
        let content: Rc<[u8]> = match self
            .store
            .as_ref()
            .and_then(|store| store.try_find(&id, &mut self.buffer).ok()?)
        {
            Some(object) => object.data.into(),
            None => self.read_from_git(id, |content| {
                let mut whole = Vec::new();
                content.read_to_end(&mut whole).map(|_| whole.into())
            })?,
        };
        self.recent
            .insert(id, Rc::clone(&content), content.len() + ENTRY_BYTES);
        Ok(content)
    }

    fn read_from_git<T>(
        &mut self,
        id: Id,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<T, ObjectError> {
        let result = self
            .stream
            .read(&id.to_string(), consume)
            .map_err(|error| ObjectError::Unreadable(id, error))?;
        result.ok_or(ObjectError::Missing(id))
    }
}

/// Objects lately rebuilt from deltas, by pack and offset. The next version is usually one delta further.
struct Deltas(Recent<(u32, u64), (Vec<u8>, Kind, usize)>);

impl DecodeEntry for Deltas {
    fn put(&mut self, pack: u32, offset: u64, content: &[u8], kind: Kind, packed_size: usize) {
        self.0.insert(
            (pack, offset),
            (content.to_vec(), kind, packed_size),
            content.len() + ENTRY_BYTES,
        );
    }

    fn get(&mut self, pack: u32, offset: u64, out: &mut Vec<u8>) -> Option<(Kind, usize)> {
        let (content, kind, packed_size) = self.0.get(&(pack, offset))?;
        out.clone_from(content);
        Some((*kind, *packed_size))
    }
}
